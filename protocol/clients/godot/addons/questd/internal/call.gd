extends RefCounted
## One request, through however many sendings.

signal finished(reply: QuestdReply)

## A message may have 64 KiB, and the id takes some.
const BODY_BYTES_MAX := 65536 - 32
## Half the time for which the server keeps a key.
const RETRY_SECONDS_MAX := 12 * 3600
## A keyed request waits for the disk, and these are stale by the time that a connection is back.
const HASTY_OPS: Array[String] = [QuestdProtocol.OP_MOVE, QuestdProtocol.OP_CAST]

var op: String
var fields := {}
var repeatable: bool
## Its id on the present connection, or 0 while it waits to be sent.
var id := 0
var sent_at := 0.0
## An earlier sending went unanswered, so it may have run.
var in_doubt := false
## Takes the reply to a request of the addon's own.
var handler: Callable

var _body: String
var _made_at := Time.get_unix_time_from_system()


func _init(its_op: String, its_fields: Dictionary, key: Variant) -> void:
	op = its_op
	for field: Variant in its_fields:
		var value: Variant = its_fields[field]
		fields[str(field)] = [value.x, value.y] if value is Vector2 or value is Vector2i else value
	if key == null:
		key = fields.get("key", _takes_key(op))
	fields.erase("id")
	fields.erase("key")
	fields["op"] = op
	if key:
		fields["key"] = random_text() if key is bool else str(key)
	repeatable = fields.has("key") or op == QuestdProtocol.OP_CHARACTER_ENTER
	_body = JSON.stringify(fields, "", true, true)


## 128 random bits, in hex.
static func random_text() -> String:
	return Crypto.new().generate_random_bytes(16).hex_encode()


static func _takes_key(name: String) -> bool:
	if QuestdProtocol.OPS.has(name):
		return QuestdProtocol.OPS[name]["keyed"] and name not in HASTY_OPS
	return name.begins_with("game.")


func is_too_big() -> bool:
	return _body.to_utf8_buffer().size() > BODY_BYTES_MAX


func is_too_old() -> bool:
	return Time.get_unix_time_from_system() - _made_at > RETRY_SECONDS_MAX


func text() -> String:
	return '{"id":%d,%s' % [id, _body.substr(1)]
