extends Node
## What the shared cases do not reach. Each check prints a line of JSON, for the test to judge.
## The first user argument is a server of the conformance game.

const Patch := preload("../addons/questd/internal/patch.gd")
const Watchers := preload("../addons/questd/internal/watchers.gd")

const FOLDER := "user://checks"

var _seen := []


func _ready() -> void:
	_report("watchers", _watchers())
	_report("freed watcher", _freed_watcher())
	_report("projectiles", _projectiles())
	_report("bad calls", await _bad_calls())
	_report("storage", await _storage())
	_report("actors", await _actors())
	_report("reopening", await _reopening())
	_report("scene tree", await _scene_tree())


func _report(check: String, value: Variant) -> void:
	print(JSON.stringify({"check": check, "value": value}))
	_seen = []


func _new_client(folder := "") -> QuestdClient:
	var client := QuestdClient.new()
	client.url = OS.get_cmdline_user_args()[0]
	client.storage_folder = folder
	add_child(client)
	return client


func _playing(character: String) -> QuestdClient:
	var client := _new_client()
	await client.open()
	await client.login_as_guest()
	var made := await client.request(QuestdProtocol.OP_CHARACTER_CREATE, {"name": character})
	await client.enter(made.result["character"])
	return client


func _see(path: PackedStringArray, value: Variant, previous: Variant) -> void:
	_seen.append([".".join(path)] if value is Dictionary else [".".join(path), value, previous])


func _watchers() -> Array:
	var state := {}
	var watchers := Watchers.new()
	watchers.add("actors.*.pools.hp", _see)
	watchers.add("wallet", _see)
	for patch: Dictionary in [
		{"actors": {"7": {"pools": {"hp": 5}}}, "wallet": {"gold": 1}},
		{"actors": {"7": {"level": 2, "pools": {"hp": 4}}}, "wallet": {"gold": 2, "gems": 1}},
		{"actors": {"7": null}},
	]:
		watchers.tell(state, Patch.apply(state, [patch], false))
	watchers.remove("wallet", _see)
	watchers.tell(state, Patch.apply(state, [{"wallet": {"gold": 3}}], false))
	return _seen


func _freed_watcher() -> Array:
	var state := {}
	var watchers := Watchers.new()
	var gone := Node.new()
	watchers.add("a", Callable(gone, "set_meta"))
	watchers.add("a", _see)
	gone.free()
	watchers.tell(state, Patch.apply(state, [{"a": 1}], false))
	return _seen


func _projectiles() -> Array:
	var straight := {"pos": [1, 1], "start": 0, "ends": 2000, "speed": 3, "heading": PI / 2}
	var curved := {"pos": [0, 0], "start": 0, "speed": PI, "heading": 0, "curve": PI / 2}
	for at: Vector2 in [
		QuestdMotion.projectile_at(straight, 1000),
		QuestdMotion.projectile_at(straight, 9000),
		QuestdMotion.projectile_at(curved, 1000),
	]:
		_seen.append([roundi(at.x * 100), roundi(at.y * 100)])
	return _seen


func _bad_calls() -> Array:
	var client := _new_client()
	var url := client.url
	client.url = "localhost"
	_seen.append((await client.open()).error.message)
	_seen.append((await client.request(QuestdProtocol.OP_PING)).error.code)
	client.url = url
	await client.open()
	var long := {"text": "é".repeat(40000)}
	_seen.append((await client.request(QuestdProtocol.OP_CHAT, long)).error.message)
	_seen.append((await client.request(QuestdProtocol.OP_PING)).ok)
	_seen.append(client.position_of("404") == Vector2.INF)
	return _seen


func _storage() -> Array:
	var accounts := []
	for folder: String in [FOLDER, FOLDER, ""]:
		var client := _new_client(folder)
		await client.open()
		await client.login_as_guest()
		accounts.append(client.account)
		var catalog := (await client.fetch_catalog()).result
		_seen.append(catalog["game"]["name"])
		# Only a client that reads the file will see this name.
		catalog["game"]["name"] = "From disk"
		var file := FileAccess.open(FOLDER.path_join("catalog.json"), FileAccess.WRITE)
		file.store_string(JSON.stringify(catalog))
		file.close()
	return _seen + [accounts[0] == accounts[1], accounts[0] == accounts[2]]


func _actors() -> Array:
	var ada := await _playing("Ada")
	_playing("Bea")
	var id: String = await ada.actor_appeared
	_seen.append(ada.find_actor(id)["name"])
	await ada.request(QuestdProtocol.OP_MOVE, {"to": Vector2(5, 18.5)})
	_seen.append(ada.me["motion"]["to"] if ada.me.has("motion") else ada.me["pos"])
	var gone := []
	ada.actor_vanished.connect(func(other: String) -> void: gone.append(other))
	await ada.request(QuestdProtocol.OP_CHARACTER_LEAVE)
	return _seen + [gone.size(), id in gone, ada.me]


## An awaiting caller goes on inside the client's signal, where it may close and open it.
func _reopening() -> Array:
	var client := await _playing("Cy")
	client.close()
	var reply := await client.open()
	return [reply.ok, client.status == QuestdClient.Status.ONLINE, client.me["name"]]


func _scene_tree() -> Array:
	var client := await _playing("Di")
	get_tree().paused = true
	_seen.append((await client.request(QuestdProtocol.OP_PING)).ok)
	get_tree().paused = false
	client.queue_free()
	_seen.append((await client.request(QuestdProtocol.OP_PING)).error.code)
	return _seen
