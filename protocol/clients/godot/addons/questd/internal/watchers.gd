extends RefCounted
## Watchers are kept in a tree of paths, so that a change finds its own directly.

const Json := preload("json.gd")
const Patch := preload("patch.gd")

var _top := Branch.new()


class Branch:
	var watchers: Array[Callable] = []
	var below := {}

	func matching(key: String) -> Array:
		var found := [below[key]] if below.has(key) else []
		if key != "*" and below.has("*"):
			found.append(below["*"])
		return found


func add(pattern: String, watcher: Callable) -> void:
	var branch := _top
	for key in pattern.split("."):
		if not branch.below.has(key):
			branch.below[key] = Branch.new()
		branch = branch.below[key]
	if watcher not in branch.watchers:
		branch.watchers.append(watcher)


func remove(pattern: String, watcher: Callable) -> void:
	_remove(_top, pattern.split("."), watcher)


## Tells the watchers of what one message changed.
func tell(root: Dictionary, changes: Array[Patch.Change]) -> void:
	var told := {}
	for change in changes:
		_tell_above(_top, change, 0, root, told)


func _remove(branch: Branch, keys: PackedStringArray, watcher: Callable) -> void:
	if keys.is_empty():
		branch.watchers.erase(watcher)
	elif branch.below.has(keys[0]):
		_remove(branch.below[keys[0]], keys.slice(1), watcher)
		_prune(branch, keys[0])


func _prune(branch: Branch, key: String) -> void:
	var next: Branch = branch.below.get(key)
	if next and next.watchers.is_empty() and next.below.is_empty():
		branch.below.erase(key)


## Follows a change's path down. Each dictionary on the way is reported once for each message.
func _tell_above(
	branch: Branch, change: Patch.Change, depth: int, value: Variant, told: Dictionary
) -> void:
	if depth == change.path.size():
		_tell_below(branch, change.value, change.previous, change.path)
		return
	if not branch.watchers.is_empty():
		var path := change.path.slice(0, depth)
		if not told.has([branch, path]):
			told[[branch, path]] = true
			_call(branch, path, value, value)
	var key := change.path[depth]
	for next: Branch in branch.matching(key):
		_tell_above(next, change, depth + 1, Json.member(value, key), told)
	_prune(branch, key)


func _tell_below(
	branch: Branch, value: Variant, previous: Variant, path: PackedStringArray
) -> void:
	if Json.same(value, previous):
		return
	_call(branch, path, value, previous)
	if branch.below.is_empty():
		return
	var keys := Json.as_object(value).duplicate()
	keys.merge(Json.as_object(previous))
	for key: String in keys:
		var deeper := path + PackedStringArray([key])
		for next: Branch in branch.matching(key):
			_tell_below(next, Json.member(value, key), Json.member(previous, key), deeper)
		_prune(branch, key)


## A watcher whose object has been freed is dropped, as a signal's connection would be.
func _call(branch: Branch, path: PackedStringArray, value: Variant, previous: Variant) -> void:
	for watcher: Callable in branch.watchers.duplicate():
		if watcher.is_valid():
			watcher.call(path, value, previous)
		else:
			branch.watchers.erase(watcher)
