extends RefCounted
## One websocket connection: it counts frames, joins the parts of a message, and notices silence.

signal opened
signal text_received(text: String)
## [param last] is the message's last frame, which has its time and any reply.
signal message_received(reset: bool, patches: Array, events: Array, last: Dictionary)
signal frame_lost
## Nothing has come for a while; a request would show whether the server is there.
signal went_quiet
signal closed(code: int)

const Json := preload("json.gd")

## The standard's code for a connection that ended with no close frame.
const CLOSE_ABNORMAL := 1006
const MESSAGE_PARTS_MAX := 4096
## The engine's 64 KiB hold one full frame, and a large state comes as many at once.
const BUFFER_BYTES := 4 << 20
const QUEUED_FRAMES_MAX := 8192

var _socket := WebSocketPeer.new()
var _heartbeat_ms: int
var _beat_at := Time.get_ticks_msec()
var _ended := false
var _broken := false
var _opened := false
var _heard := false
var _asked := false
var _seq := 0
var _parts := 0
var _reset := false
var _patches := []
var _events := []


func _init(url: String, heartbeat_ms: int) -> void:
	_heartbeat_ms = heartbeat_ms
	_socket.supported_protocols = PackedStringArray(["questd.v1"])
	_socket.inbound_buffer_size = BUFFER_BYTES
	_socket.outbound_buffer_size = BUFFER_BYTES
	_socket.max_queued_packets = QUEUED_FRAMES_MAX
	_broken = _socket.connect_to_url(url) != OK


func poll() -> void:
	_socket.poll()
	if not _opened and _socket.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_opened = true
		_heard = true
		opened.emit()
	while not _ended and _socket.get_available_packet_count() > 0:
		_receive(_socket.get_packet().get_string_from_utf8())
	if _socket.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		var code := _socket.get_close_code()
		_lose(code if code > 0 else CLOSE_ABNORMAL)
	elif _broken:
		_lose(CLOSE_ABNORMAL)
	elif not _ended and Time.get_ticks_msec() - _beat_at >= _heartbeat_ms:
		_beat()


## A failure shows at the next poll, as a lost connection.
func send(text: String) -> void:
	if _socket.get_ready_state() == WebSocketPeer.STATE_OPEN and not _broken:
		_broken = _socket.send_text(text) != OK


## No signal is emitted after this.
func end() -> void:
	if not _ended and _socket.get_ready_state() != WebSocketPeer.STATE_CLOSED:
		_socket.close()
	_ended = true


func _lose(code: int) -> void:
	if not _ended:
		end()
		closed.emit(code)


## It counts beats and not time, so a game that was suspended asks before it gives up.
func _beat() -> void:
	_beat_at = Time.get_ticks_msec()
	if _heard:
		_heard = false
	elif _asked or not _opened:
		_lose(CLOSE_ABNORMAL)
	else:
		_asked = true
		went_quiet.emit()


func _receive(text: String) -> void:
	_heard = true
	_asked = false
	text_received.emit(text)
	var frame := Json.parse_object(text)
	# One that cannot be read is as good as lost, and the next shows the gap.
	if not frame.get("seq") is float:
		return
	var lost := int(frame["seq"]) != _seq + 1
	_seq = int(frame["seq"])
	if lost or frame.get("reset"):
		_reset = Json.same(frame.get("reset"), true)
		_patches = []
	if lost:
		frame_lost.emit()
	_parts += 1
	if _parts > MESSAGE_PARTS_MAX:
		_lose(CLOSE_ABNORMAL)
	if not _ended:
		_join(frame)


func _join(frame: Dictionary) -> void:
	if frame.get("state") is Dictionary:
		_patches.append(frame["state"])
	if frame.get("events") is Array:
		for event: Variant in frame["events"]:
			if event is Dictionary:
				_events.append(event)
	if frame.get("more"):
		return
	message_received.emit(_reset, _patches, _events, frame)
	_parts = 0
	_reset = false
	_patches = []
	_events = []
