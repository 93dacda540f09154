class_name QuestdReply
extends RefCounted
## What an awaited call gives: a [member result] or an [member error].

## Empty after a failure.
var result: Dictionary
## Null after a success.
var error: QuestdError
var ok: bool:
	get:
		return error == null


static func success(its_result: Dictionary = {}) -> QuestdReply:
	var reply := QuestdReply.new()
	reply.result = its_result
	return reply


static func failure(code: String, message: String, details: Dictionary = {}) -> QuestdReply:
	var reply := QuestdReply.new()
	reply.error = QuestdError.new(code, message, details)
	return reply
