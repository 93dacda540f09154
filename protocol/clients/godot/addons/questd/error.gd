class_name QuestdError
extends RefCounted
## A refusal. Branch on [member code], show [member message], translate from [member details].

## No reply came. A request that was sent may or may not have run.
const DISCONNECTED := "disconnected"
## The client is closed. A request that was sent may or may not have run.
const CLOSED := "closed"

## One of the two above, or of the ERROR_ constants in [QuestdProtocol], or a newer server's own.
var code: String
var message: String
var details: Dictionary


func _init(its_code: String, its_message: String, its_details: Dictionary = {}) -> void:
	code = its_code
	message = its_message
	details = its_details


func _to_string() -> String:
	return "%s: %s" % [code, message]


## Whether the server declined to look at the request, so that the same one may succeed later.
func is_passing() -> bool:
	return code in [QuestdProtocol.ERROR_RATE_LIMITED, QuestdProtocol.ERROR_STORAGE_UNAVAILABLE]
