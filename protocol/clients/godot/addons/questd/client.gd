class_name QuestdClient
extends Node
## A player's connection to questd, which outlives any one socket.
##
## It works while it is in the scene tree, paused or not, and closes when it leaves.

## [param details] may have a close [code]code[/code], [code]retry_in_ms[/code] and, when closed,
## the [code]error[/code]. It is emitted again for each failed try.
signal status_changed(status: Status, details: Dictionary)
## Something was added, removed or replaced, at the highest path where that is so. Null is absent.
signal state_changed(path: PackedStringArray, value: Variant, previous: Variant)
signal actor_appeared(id: String)
signal actor_vanished(id: String)
## [param kind] is one of the EVENT_ constants in [QuestdProtocol], or a newer server's own.
signal event_received(kind: String, event: Dictionary)
## The server's content has changed, so [method fetch_catalog] has something new.
signal catalog_changed
signal frame_passed(outgoing: bool, text: String)
signal _open_finished(reply: QuestdReply)

enum Status { CLOSED, CONNECTING, ONLINE, RECONNECTING }

const Call := preload("internal/call.gd")
const Catalog := preload("internal/catalog.gd")
const Clock := preload("internal/clock.gd")
const Json := preload("internal/json.gd")
const Link := preload("internal/link.gd")
const Patch := preload("internal/patch.gd")
const Storage := preload("internal/storage.gd")
const Watchers := preload("internal/watchers.gd")

const CALLS_MAX := 1024
## In a row, with no entry into the world between them.
const REDIRECTS_MAX := 8
## A connection that lasted this long starts the backoff anew.
const STEADY_MS := 5000
## The name of both an error and an event.
const REDIRECT := "redirect"
const DEVICE_FILE := "device"

@export var url := "ws://127.0.0.1:7350"
## Your client's version, for the server's lowest build. Empty sends none.
@export var build := ""
## The pause before reconnecting starts here, and doubles up to [member backoff_max_ms].
@export var backoff_first_ms := 250
@export var backoff_max_ms := 10000
## A silent server is pinged after this long, and left after as long again.
@export var heartbeat_ms := 15000
## Where the catalogue and a guest's device are kept. Empty keeps nothing.
@export var storage_folder := "user://questd"

var status := Status.CLOSED
## The copy of what the player may see. It is changed in place, and is kept while reconnecting.
var state := {}
var account := ""
## A secret to keep for [code]auth.resume[/code].
var session := ""
## The id of the character that is in the world, or empty.
var actor := ""
## That character's part of the state, or empty.
var me: Dictionary:
	get:
		return find_actor(actor)

var _catalog := Catalog.new()
var _catalog_hash := ""
var _clock := Clock.new()
var _watchers := Watchers.new()
## Its own, so that a game that seeds the global one does not put its clients in step.
var _jitter := RandomNumberGenerator.new()
var _subscriptions := {}
var _link: Link
## Where a redirect led, or empty for [member url].
var _away := ""
## The caller's unsettled requests, oldest first.
var _calls: Array[Call] = []
## All that await a reply on this link, the addon's own too, in the order sent.
var _sent: Array[Call] = []
var _last_id := 0
## Patches are of no use between a gap and the next reset.
var _stale := false
var _failures := 0
var _redirects := 0
var _online_at := INF
## When to dial or, with a link, to send what is waiting.
var _retry_at := INF
## The game's code may call back in, so it is run only between steps, from this queue.
var _notices: Array[Callable] = []
var _notifying := false


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	add_child(_catalog, false, Node.INTERNAL_MODE_FRONT)
	_watchers.add("actors.*", _on_actor_changed)


## Unlike _process, this still runs in a script that extends the client and has its own.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			set_process(true)
		NOTIFICATION_PROCESS:
			_poll()
		NOTIFICATION_EXIT_TREE:
			close()


## Returns once online, however many tries that takes. After a close, it resumes and enters again.
func open() -> QuestdReply:
	if status == Status.ONLINE:
		return QuestdReply.success()
	if status == Status.CLOSED:
		if not _is_socket_url(url):
			var why := "'%s' is not a ws:// or wss:// address" % url
			return QuestdReply.failure(QuestdError.CLOSED, why)
		_failures = 0
		_redirects = 0
		_retry_at = 0.0
		_set_status(Status.CONNECTING)
	var reply: QuestdReply = await _open_finished
	# A handler of the last close may have called this before that close was announced.
	while not reply.ok and status != Status.CLOSED:
		reply = await _open_finished
	return reply


func close() -> void:
	if status != Status.CLOSED:
		_finish(QuestdReply.failure(QuestdError.CLOSED, "the client was closed"))
		_notify()


## Returns with the reply, by when [member state] is current. A request with a key is sent again
## after a lost connection, and runs once. Each op that takes a key gets one, but for move and cast.
## [param key] may be your own, true to have one made, or false for none.
func request(op: String, fields: Dictionary = {}, key: Variant = null) -> QuestdReply:
	var pending := Call.new(op, fields, key)
	if pending.is_too_big():
		return QuestdReply.failure(QuestdProtocol.ERROR_BAD_REQUEST, op + " is over 64 KiB")
	if status == Status.CLOSED:
		return QuestdReply.failure(QuestdError.CLOSED, op + " needs a connection: call open()")
	if status == Status.RECONNECTING and not pending.repeatable:
		var why := op + " was not sent, since the connection is down"
		return QuestdReply.failure(QuestdError.DISCONNECTED, why)
	if _calls.size() >= CALLS_MAX:
		var why := "%d requests are already waiting for replies" % CALLS_MAX
		return QuestdReply.failure(QuestdProtocol.ERROR_LIMIT_REACHED, why)
	_calls.append(pending)
	if status == Status.ONLINE:
		_send(pending)
	return await pending.finished


## [param device] is a secret of 16 or more characters. By default, one is made and kept.
func login_as_guest(device := "") -> QuestdReply:
	if device.is_empty():
		device = Storage.read(storage_folder, DEVICE_FILE)
	if device.is_empty():
		device = Call.random_text()
		if not Storage.write(storage_folder, DEVICE_FILE, device):
			push_warning("questd: cannot write to %s, so this guest will be lost" % storage_folder)
	return await request(QuestdProtocol.OP_AUTH_GUEST, {"device": device})


func enter(character: String) -> QuestdReply:
	return await request(QuestdProtocol.OP_CHARACTER_ENTER, {"character": character})


## What clients may know of the game. It is fetched only when no copy has the server's hash.
func fetch_catalog() -> QuestdReply:
	if _catalog_hash.is_empty():
		var opened := await open()
		if not opened.ok:
			return opened
	return await _catalog.obtain(_away if _away else url, _catalog_hash, storage_folder)


## The server's game time, as estimated, in milliseconds.
func now() -> float:
	return _clock.now()


## An actor's part of the state, or empty if it is not in view.
func find_actor(id: String) -> Dictionary:
	return Json.as_object(Json.member(state.get("actors"), id))


## Where an actor is now, or [constant Vector2.INF] if it is not in view.
func position_of(id: String) -> Vector2:
	var found := find_actor(id)
	return QuestdMotion.position_at(found, now()) if found.has("pos") else Vector2.INF


## Calls [code]watcher(path, value, previous)[/code] for changes at, above or below a path such as
## [code]actors.*.pools.hp[/code]. For a change inside a dictionary, both are that dictionary.
func watch(pattern: String, watcher: Callable) -> void:
	_watchers.add(pattern, watcher)


func unwatch(pattern: String, watcher: Callable) -> void:
	_watchers.remove(pattern, watcher)


static func _is_socket_url(text: Variant) -> bool:
	return text is String and (text.match("ws://?*") or text.match("wss://?*"))


func _poll() -> void:
	if Clock.local() >= _retry_at:
		_retry_at = INF
		if _link:
			_send_waiting()
		else:
			_dial()
	# This reference keeps the link alive if a handler drops it.
	var link := _link
	if link:
		link.poll()
	_notify()


func _notify() -> void:
	if _notifying:
		return
	_notifying = true
	while not _notices.is_empty():
		var batch := _notices
		_notices = []
		for notice in batch:
			notice.call()
	_notifying = false


func _set_status(new_status: Status, details: Dictionary = {}) -> void:
	status = new_status
	_notices.append(func() -> void: status_changed.emit(new_status, details))


func _send(pending: Call) -> void:
	_last_id += 1
	pending.id = _last_id
	pending.sent_at = Clock.local()
	_sent.append(pending)
	var text := pending.text()
	_link.send(text)
	_notices.append(func() -> void: frame_passed.emit(true, text))


## Sends a request of the addon's own. The handler is not called if the link ends first.
func _ask(op: String, fields: Dictionary = {}, handler := Callable()) -> void:
	var pending := Call.new(op, fields, false)
	pending.handler = handler
	_send(pending)


func _settle(pending: Call, reply: QuestdReply) -> void:
	if pending in _calls:
		_calls.erase(pending)
		_notices.append(func() -> void: pending.finished.emit(reply))
	elif pending.handler.is_valid():
		pending.handler.call(reply)


func _unanswered(pending: Call) -> void:
	pending.id = 0
	pending.in_doubt = true
	if not pending.repeatable or pending not in _calls:
		var why := "no reply came to %s, which may or may not have run" % pending.op
		_settle(pending, QuestdReply.failure(QuestdError.DISCONNECTED, why))


func _send_waiting() -> void:
	if status != Status.ONLINE:
		return
	for pending: Call in _calls.duplicate():
		if pending.id != 0:
			continue
		if pending.is_too_old():
			var why := pending.op + " has waited too long to retry"
			_settle(pending, QuestdReply.failure(QuestdError.DISCONNECTED, why))
		else:
			_send(pending)


func _dial() -> void:
	_clock.forget()
	_stale = false
	_link = Link.new(_away if _away else url, heartbeat_ms)
	_link.opened.connect(_on_opened)
	_link.text_received.connect(_on_text_received)
	_link.message_received.connect(_on_message_received)
	_link.frame_lost.connect(_on_frame_lost)
	_link.went_quiet.connect(_ask.bind(QuestdProtocol.OP_PING))
	_link.closed.connect(_on_closed)


## Takes a new link to where the last one was: hello, the session, the character.
func _on_opened() -> void:
	var hello := {"protocol": QuestdProtocol.VERSION}
	if build:
		hello["build"] = build
	_ask(QuestdProtocol.OP_HELLO, hello, _on_greeted.bind(QuestdProtocol.OP_HELLO))


func _on_greeted(reply: QuestdReply, op: String) -> void:
	if not reply.ok:
		_turned_away(reply, op)
	elif op == QuestdProtocol.OP_HELLO and session:
		var next := QuestdProtocol.OP_AUTH_RESUME
		_ask(next, {"session": session}, _on_greeted.bind(next))
	elif op == QuestdProtocol.OP_AUTH_RESUME and actor:
		var next := QuestdProtocol.OP_CHARACTER_ENTER
		_ask(next, {"character": actor}, _on_greeted.bind(next))
	else:
		_arrive()


func _turned_away(reply: QuestdReply, op: String) -> void:
	if reply.error.is_passing() or reply.error.code in [QuestdError.DISCONNECTED, REDIRECT]:
		_on_closed(Link.CLOSE_ABNORMAL)
		return
	if op == QuestdProtocol.OP_AUTH_RESUME:
		session = ""
		account = ""
	if op != QuestdProtocol.OP_HELLO:
		actor = ""
		_subscriptions.clear()
		_apply([], true)
	_finish(reply)


func _arrive() -> void:
	_online_at = Clock.local()
	_set_status(Status.ONLINE)
	_send_waiting()
	for id: String in _subscriptions:
		_ask(QuestdProtocol.OP_SUBSCRIBE, {"actor": id}, _on_subscribed.bind(id))
	_notices.append(func() -> void: _open_finished.emit(QuestdReply.success()))


func _on_subscribed(reply: QuestdReply, id: String) -> void:
	if not reply.ok and reply.error.code == QuestdProtocol.ERROR_NOT_FOUND:
		_subscriptions.erase(id)


func _on_frame_lost() -> void:
	var entering := false
	for pending in _sent:
		entering = entering or pending.op == QuestdProtocol.OP_CHARACTER_ENTER
	# Whether it got in cannot be known.
	if entering or status != Status.ONLINE:
		_on_closed(Link.CLOSE_ABNORMAL)
		return
	_stale = not actor.is_empty()
	# Any reply shows which earlier ones were lost.
	_ask(QuestdProtocol.OP_RESYNC if _stale else QuestdProtocol.OP_PING, {}, _on_resynced)


func _on_resynced(reply: QuestdReply) -> void:
	if _stale and not reply.ok and reply.error.code != QuestdError.DISCONNECTED:
		_on_closed(Link.CLOSE_ABNORMAL)


func _on_text_received(text: String) -> void:
	_notices.append(func() -> void: frame_passed.emit(false, text))


func _on_message_received(reset: bool, patches: Array, events: Array, last: Dictionary) -> void:
	var link := _link
	var answered := _answered_by(last)
	if last.get("t") is float:
		if answered:
			_clock.sample(last["t"], answered.sent_at)
		_clock.observe(last["t"])
	if reset:
		_stale = false
	if not _stale:
		_apply(patches, reset)
	for event: Dictionary in events:
		if Json.same(event.get("ev"), "reloaded") and event.get("catalog") is String:
			_note_catalog(event["catalog"])
		_notices.append(func() -> void: event_received.emit(str(event.get("ev")), event))
	if answered:
		_take_reply(answered, _reply_in(last))
	for event: Dictionary in events:
		var is_redirect := Json.same(event.get("ev"), REDIRECT)
		if is_redirect and _is_socket_url(event.get("url")) and link == _link:
			_follow(event["url"])
	_notify()


## Replies come in order, so one whose id could not be read is to the oldest request.
func _answered_by(frame: Dictionary) -> Call:
	if frame.has("ok"):
		for pending in _sent:
			if frame.get("id") == null or Json.same(frame["id"], float(pending.id)):
				return pending
	return null


static func _reply_in(frame: Dictionary) -> QuestdReply:
	if frame["ok"]:
		return QuestdReply.success(Json.as_object(frame.get("result")))
	var error := Json.as_object(frame.get("error"))
	var details := Json.as_object(error.get("details"))
	return QuestdReply.failure(str(error.get("code", "")), str(error.get("message", "")), details)


func _apply(patches: Array, reset: bool) -> void:
	var changes := Patch.apply(state, patches, reset)
	if not changes.is_empty():
		_notices.append(func() -> void: _announce(changes))


func _announce(changes: Array[Patch.Change]) -> void:
	_watchers.tell(state, changes)
	for change in changes:
		state_changed.emit(change.path, change.value, change.previous)


func _on_actor_changed(path: PackedStringArray, value: Variant, previous: Variant) -> void:
	if previous == null and value != null:
		actor_appeared.emit(path[1])
	elif previous != null and value == null:
		actor_vanished.emit(path[1])


func _take_reply(pending: Call, reply: QuestdReply) -> void:
	var link := _link
	var skipped := _sent.slice(0, _sent.find(pending))
	for _index in skipped.size() + 1:
		_sent.pop_front()
	for lost: Call in skipped:
		_unanswered(lost)
	if reply.ok:
		_remember(pending, reply.result)
		_settle(pending, reply)
	else:
		_take_refusal(pending, reply)
	if not skipped.is_empty() and link == _link:
		_send_waiting()


func _take_refusal(pending: Call, reply: QuestdReply) -> void:
	var error := reply.error
	if error.code == REDIRECT:
		if _is_socket_url(error.details.get("url")) and _redirects < REDIRECTS_MAX:
			pending.id = 0
			_follow(error.details["url"])
			return
		_redirects = 0
	if pending.in_doubt and error.is_passing():
		# To pass this on would say that nothing happened, though the first sending may have run.
		pending.id = 0
		_retry_at = Clock.local() + _pause()
	else:
		_settle(pending, reply)


## Notes what a new link must be brought back to.
func _remember(pending: Call, result: Dictionary) -> void:
	if pending.op.begins_with("auth.") and result.has("session"):
		account = str(result.get("account", ""))
		session = str(result["session"])
	match pending.op:
		QuestdProtocol.OP_HELLO:
			_note_catalog(str(result.get("catalog", "")))
		QuestdProtocol.OP_CHARACTER_ENTER:
			actor = str(result.get("actor", ""))
			_redirects = 0
		QuestdProtocol.OP_CHARACTER_LEAVE:
			actor = ""
			_subscriptions.clear()
		QuestdProtocol.OP_SUBSCRIBE:
			_subscriptions[str(pending.fields.get("actor"))] = true
		QuestdProtocol.OP_UNSUBSCRIBE:
			_subscriptions.erase(str(pending.fields.get("actor")))


func _note_catalog(latest: String) -> void:
	if _catalog_hash and _catalog_hash != latest:
		_notices.append(func() -> void: catalog_changed.emit())
	_catalog_hash = latest


func _follow(node_url: String) -> void:
	_redirects += 1
	_away = node_url
	_reconnect({"retry_in_ms": 0})


func _on_closed(code: int) -> void:
	if code in QuestdProtocol.FINAL_CLOSE_CODES:
		var why := "the server closed the connection with %d" % code
		_finish(QuestdReply.failure(QuestdError.CLOSED, why, {"code": code}), {"code": code})
		return
	# A node that cannot be reached may be gone for good, and the first knows who has its zones now.
	if status != Status.ONLINE:
		_away = ""
	if Clock.local() - _online_at >= STEADY_MS:
		_failures = 0
	_redirects = 0
	_reconnect({"code": code, "retry_in_ms": _pause()})


## From half to all of a doubling limit, so that a server's clients do not all come back at once.
func _pause() -> int:
	var limit := minf(backoff_max_ms, backoff_first_ms * pow(2.0, _failures))
	_failures += 1
	return roundi(limit * _jitter.randf_range(0.5, 1.0))


func _reconnect(details: Dictionary) -> void:
	_end_link()
	_retry_at = Clock.local() + details["retry_in_ms"]
	_set_status(Status.CONNECTING if status == Status.CONNECTING else Status.RECONNECTING, details)


func _end_link() -> void:
	_retry_at = INF
	_online_at = INF
	if _link:
		_link.end()
		_link = null
	for pending in _sent:
		if pending in _calls:
			_unanswered(pending)
	_sent.clear()


func _finish(reply: QuestdReply, details: Dictionary = {}) -> void:
	var closed := reply
	if reply.error.code != QuestdError.CLOSED:
		var cause := {"cause": reply.error.code}
		closed = QuestdReply.failure(QuestdError.CLOSED, reply.error.message, cause)
	for pending: Call in _calls.duplicate():
		_settle(pending, closed)
	_end_link()
	_away = ""
	_notices.append(func() -> void: _open_finished.emit(reply))
	details["error"] = reply.error
	_set_status(Status.CLOSED, details)
