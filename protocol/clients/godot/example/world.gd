extends Node2D
## Draws the zone from the catalogue and the actors from the state, with the player in the middle.

const TILE := 36.0
const RADIUS := 12.0
const NAME_WIDTH := 200.0
const GROUND := Color("33483a")
const SOLID := Color("1f2a26")
const SELF := Color("f2c14e")
const OTHER := Color("8fb8de")

var client: QuestdClient
var catalog := {}


func _process(_delta: float) -> void:
	if client and not client.me.is_empty():
		position = get_viewport_rect().size / 2.0 - client.position_of(client.actor) * TILE
	queue_redraw()


func _draw() -> void:
	if catalog.is_empty() or client.me.is_empty():
		return
	_draw_zone(catalog["zones"].get(client.me["zone"], {}))
	for id: String in client.state["actors"]:
		# A party's members are in the state from any zone.
		if client.find_actor(id).get("zone") == client.me["zone"]:
			_draw_actor(id)


## The point of the zone that is at a point of the window.
func point_at(pixel: Vector2) -> Vector2:
	return to_local(pixel) / TILE


func _draw_zone(zone: Dictionary) -> void:
	var size := QuestdMotion.to_vector(zone.get("size", [0, 0]))
	var origin := QuestdMotion.to_vector(zone.get("origin", [0, 0]))
	draw_rect(Rect2(origin * TILE, size * TILE), GROUND)
	for layer: Dictionary in zone.get("solid", []):
		var offset := QuestdMotion.to_vector(layer["offset"])
		var rows: Array = layer["rows"]
		for y in rows.size():
			var row: String = rows[y]
			for x in row.length():
				if row[x] == "#":
					draw_rect(Rect2((offset + Vector2(x, y)) * TILE, Vector2.ONE * TILE), SOLID)


func _draw_actor(id: String) -> void:
	var actor := client.find_actor(id)
	var at := client.position_of(id) * TILE
	var color := SELF if id == client.actor else OTHER
	draw_circle(at, RADIUS, color.darkened(0.6) if actor.has("dead") else color)
	draw_line(at, at + Vector2.from_angle(actor.get("facing", 0.0)) * RADIUS, SOLID, 3.0)
	var corner := at - Vector2(NAME_WIDTH / 2.0, RADIUS + 6.0)
	var title: String = actor.get("name", "")
	draw_string(ThemeDB.fallback_font, corner, title, HORIZONTAL_ALIGNMENT_CENTER, NAME_WIDTH, 14)
