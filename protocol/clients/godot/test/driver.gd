extends Node
## The addon's driver for the conformance cases. Godot's web build has no stdin, so driver.js
## passes the lines over a websocket, whose address is the first user argument.

var _harness := WebSocketPeer.new()
var _client: QuestdClient


func _ready() -> void:
	_harness.outbound_buffer_size = 1 << 22
	_harness.connect_to_url(OS.get_cmdline_user_args()[0])


func _process(_delta: float) -> void:
	_harness.poll()
	while _harness.get_available_packet_count() > 0:
		_run(JSON.parse_string(_harness.get_packet().get_string_from_utf8()))
	if _harness.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		get_tree().quit()


func _say(message: Dictionary) -> void:
	_harness.send_text(JSON.stringify(message, "", false, true))


func _run(command: Dictionary) -> void:
	var answer := {"n": command["n"], "ok": true}
	var reply: QuestdReply
	match command["do"]:
		"new":
			_replace_client(command)
		"connect":
			reply = await _client.open()
		"close":
			_client.close()
		"request":
			var fields: Dictionary = command.get("fields", {})
			reply = await _client.request(command["op"], fields, command.get("key"))
			answer["state"] = _client.state
		"state":
			answer["value"] = _client.state
		"now":
			answer["value"] = _client.now()
		"position":
			var at := _client.position_of(command["actor"])
			if command.has("t"):
				at = QuestdMotion.position_at(_client.find_actor(command["actor"]), command["t"])
			answer["value"] = [at.x, at.y]
		"catalog":
			reply = await _client.fetch_catalog()
	if reply and reply.ok:
		answer["value"] = reply.result
	elif reply:
		var error := reply.error
		answer["ok"] = false
		answer["error"] = {"code": error.code, "message": error.message, "details": error.details}
	_say(answer)


func _replace_client(options: Dictionary) -> void:
	if _client:
		_client.close()
		_client.queue_free()
	_client = QuestdClient.new()
	_client.url = options["url"]
	_client.backoff_first_ms = int(options["firstMs"])
	_client.backoff_max_ms = int(options["maxMs"])
	_client.heartbeat_ms = int(options["heartbeatMs"])
	_client.storage_folder = ""
	_client.status_changed.connect(_on_status_changed)
	_client.state_changed.connect(_on_state_changed)
	_client.event_received.connect(_on_event_received)
	add_child(_client)


func _on_status_changed(status: QuestdClient.Status, details: Dictionary) -> void:
	var notice := {"notice": "status", "status": QuestdClient.Status.keys()[status].to_lower()}
	notice["code"] = details.get("code")
	notice["retryInMs"] = details.get("retry_in_ms")
	_say(notice)


func _on_state_changed(path: PackedStringArray, value: Variant, _previous: Variant) -> void:
	_say({"notice": "change", "path": path, "value": value})


func _on_event_received(_kind: String, event: Dictionary) -> void:
	_say({"notice": "event", "event": event})
