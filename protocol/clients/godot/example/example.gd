extends Node
## Joins a game as a guest. A click walks there, and the box at the bottom chats.

const World := preload("world.gd")

const LOG_LINES_MAX := 6

var _lines: Array[String] = []

@onready var _client: QuestdClient = $Client
@onready var _world: World = $World
@onready var _status: Label = $Status
@onready var _log: Label = $Log
@onready var _chat: LineEdit = $Chat


func _ready() -> void:
	if not OS.get_cmdline_user_args().is_empty():
		_client.url = OS.get_cmdline_user_args()[0]
	_world.client = _client
	_client.status_changed.connect(_on_status_changed)
	_client.event_received.connect(_on_event_received)
	_client.catalog_changed.connect(_load_catalog)
	_client.watch("wallet.*", _on_wallet_changed)
	_chat.text_submitted.connect(_on_chat_submitted)
	if _succeeded(await _join()):
		await _load_catalog()
		_note("You are %s. Click to walk." % _client.me.get("name"))


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		var to := _world.point_at(click.position)
		_succeeded(await _client.request(QuestdProtocol.OP_MOVE, {"to": to}))


func _join() -> QuestdReply:
	var reply := await _client.open()
	if reply.ok:
		reply = await _client.login_as_guest()
	if reply.ok:
		reply = await _client.request(QuestdProtocol.OP_CHARACTER_LIST)
	if not reply.ok:
		return reply
	var characters: Array = reply.result["characters"]
	if not characters.is_empty():
		return await _client.enter(characters[0]["character"])
	var fields := {"name": "Guest" + _client.account}
	reply = await _client.request(QuestdProtocol.OP_CHARACTER_CREATE, fields)
	if reply.ok:
		reply = await _client.enter(reply.result["character"])
	return reply


func _load_catalog() -> void:
	var reply := await _client.fetch_catalog()
	if _succeeded(reply):
		_world.catalog = reply.result


func _succeeded(reply: QuestdReply) -> bool:
	if not reply.ok:
		_note(reply.error.message)
	return reply.ok


## A Label shows text as it is, so what players type cannot be markup.
func _note(line: String) -> void:
	print(line)
	_lines.append(line)
	if _lines.size() > LOG_LINES_MAX:
		_lines.pop_front()
	_log.text = "\n".join(_lines)


func _on_status_changed(status: QuestdClient.Status, details: Dictionary) -> void:
	_status.text = "%s: %s" % [str(QuestdClient.Status.keys()[status]).capitalize(), _client.url]
	if details.has("error"):
		_status.text += "\n" + details["error"].message


func _on_event_received(kind: String, event: Dictionary) -> void:
	if kind == QuestdProtocol.EVENT_CHAT:
		_note("%s: %s" % [event.get("name", "Server"), event["text"]])


func _on_wallet_changed(path: PackedStringArray, value: Variant, _previous: Variant) -> void:
	_note("You have %d %s." % [value if value else 0, path[1]])


func _on_chat_submitted(text: String) -> void:
	_chat.clear()
	_succeeded(await _client.request(QuestdProtocol.OP_CHAT, {"text": text}))
