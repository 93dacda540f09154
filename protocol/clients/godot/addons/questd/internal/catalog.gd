extends HTTPRequest
## Keeps the latest catalogue, in memory and on disk.

signal _fetched

const Json := preload("json.gd")
const Storage := preload("storage.gd")

const FILE := "catalog.json"
const BYTES_MAX := 64 << 20
const SECONDS_MAX := 60.0

var _latest := {}
## The hash that was asked for. After a reload, the server sends content with a newer one.
var _latest_for := ""
var _fetching := false


func _init() -> void:
	body_size_limit = BYTES_MAX
	timeout = SECONDS_MAX
	# A browser unpacks the body itself.
	accept_gzip = not OS.has_feature("web")


func _exit_tree() -> void:
	if _fetching:
		cancel_request()
		request_completed.emit(RESULT_REQUEST_FAILED, 0, PackedStringArray(), PackedByteArray())


func obtain(socket_url: String, wanted: String, folder: String) -> QuestdReply:
	while _fetching:
		await _fetched
	if not _latest.is_empty() and _latest_for == wanted:
		return QuestdReply.success(_latest)
	_fetching = true
	var reply := QuestdReply.success(Json.parse_object(Storage.read(folder, FILE)))
	if not Json.same(reply.result.get("hash"), wanted):
		reply = await _fetch(_address(socket_url), folder)
	if reply.ok:
		_latest = reply.result
		_latest_for = wanted
	_fetching = false
	_fetched.emit()
	return reply


static func _address(socket_url: String) -> String:
	var parts := ("http" + socket_url.substr("ws".length())).split("?", true, 1)
	parts[0] = parts[0].path_join("catalog")
	return "?".join(parts)


func _fetch(address: String, folder: String) -> QuestdReply:
	if not is_inside_tree() or request(address) != OK:
		return QuestdReply.failure(QuestdError.DISCONNECTED, "cannot ask for %s" % address)
	var response: Array = await request_completed
	var body: PackedByteArray = response[3]
	var text := body.get_string_from_utf8()
	var catalog := Json.parse_object(text)
	if response[0] != RESULT_SUCCESS or response[1] != HTTPClient.RESPONSE_OK or catalog.is_empty():
		var details := {"result": response[0], "status": response[1]}
		return QuestdReply.failure(QuestdError.DISCONNECTED, "no catalogue at " + address, details)
	# A full disk costs only a fetch next time.
	Storage.write(folder, FILE, text)
	return QuestdReply.success(catalog)
