extends RefCounted
## Reads JSON whose shape cannot be taken on trust.


## Empty unless the text is an object. Unlike JSON.parse_string, it logs nothing.
static func parse_object(text: String) -> Dictionary:
	var json := JSON.new()
	return as_object(json.data) if json.parse(text) == OK else {}


static func as_object(value: Variant) -> Dictionary:
	return value if value is Dictionary else {}


static func member(value: Variant, key: String) -> Variant:
	return value.get(key) if value is Dictionary else null


## GDScript's == is an error between unlike types.
static func same(a: Variant, b: Variant) -> bool:
	return typeof(a) == typeof(b) and a == b
