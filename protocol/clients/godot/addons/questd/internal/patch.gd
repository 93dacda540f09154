extends RefCounted
## Changes the state copy in place, and lists what changed.

const Json := preload("json.gd")


## Something added, removed or replaced, at the highest path where that is so. Null is absent.
class Change:
	var path: PackedStringArray
	var value: Variant
	var previous: Variant


## Applies the parts of one message. A reset is reported as its differences.
static func apply(root: Dictionary, patches: Array, reset: bool) -> Array[Change]:
	var changes: Array[Change] = []
	if reset:
		var whole := {}
		for patch: Dictionary in patches:
			_absorb(whole, patch)
		_replace(root, whole, [], changes)
	else:
		for patch: Dictionary in patches:
			_merge(root, patch, [], changes)
	return changes


## A JSON Merge Patch (RFC 7396). It visits only what the patch names.
static func _merge(
	tree: Dictionary, patch: Dictionary, path: Array, changes: Array[Change]
) -> void:
	for key: String in patch:
		var given: Variant = patch[key]
		if not given is Dictionary:
			_put(tree, key, given, path, changes)
		elif tree.get(key) is Dictionary:
			_merge(tree[key], given, path + [key], changes)
		else:
			_put(tree, key, _absorb({}, given), path, changes)


## The same, where nobody needs the changes.
static func _absorb(tree: Dictionary, patch: Dictionary) -> Dictionary:
	for key: String in patch:
		var given: Variant = patch[key]
		if given == null:
			tree.erase(key)
		elif given is Dictionary:
			tree[key] = _absorb(Json.as_object(tree.get(key)), given)
		else:
			tree[key] = given
	return tree


static func _replace(
	tree: Dictionary, wanted: Dictionary, path: Array, changes: Array[Change]
) -> void:
	for key: String in tree.keys():
		if not wanted.has(key):
			_put(tree, key, null, path, changes)
	for key: String in wanted:
		if wanted[key] is Dictionary and tree.get(key) is Dictionary:
			_replace(tree[key], wanted[key], path + [key], changes)
		else:
			_put(tree, key, wanted[key], path, changes)


static func _put(
	tree: Dictionary, key: String, value: Variant, path: Array, changes: Array[Change]
) -> void:
	if Json.same(value, tree.get(key)):
		return
	var change := Change.new()
	change.path = PackedStringArray(path + [key])
	change.value = value
	change.previous = tree.get(key)
	changes.append(change)
	if value == null:
		tree.erase(key)
	else:
		tree[key] = value
