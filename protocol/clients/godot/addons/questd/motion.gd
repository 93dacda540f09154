class_name QuestdMotion
extends RefCounted
## Where things in the state are at a game time, in the game's units.


## It stops at the last point that the server has sent.
static func position_at(actor: Dictionary, time: float) -> Vector2:
	var at := to_vector(actor["pos"])
	if not actor.has("motion"):
		return at
	var motion: Dictionary = actor["motion"]
	var left: float = motion["speed"] * maxf(0.0, time - motion["start"]) / 1000.0
	for point: Array in [motion["to"]] + motion.get("then", []):
		var corner := to_vector(point)
		var length := at.distance_to(corner)
		if left < length:
			return at.lerp(corner, left / length)
		left -= length
		at = corner
	return at


static func projectile_at(projectile: Dictionary, time: float) -> Vector2:
	var until := minf(time, projectile.get("ends", INF))
	var seconds := maxf(0.0, until - projectile["start"]) / 1000.0
	var from := to_vector(projectile["pos"])
	var speed: float = projectile["speed"]
	var heading := Vector2.from_angle(projectile["heading"])
	var curve: float = projectile.get("curve", 0.0)
	if curve == 0.0:
		return from + heading * speed * seconds
	return from + (heading.rotated(curve * seconds) - heading).orthogonal() * speed / curve


static func to_vector(point: Array) -> Vector2:
	return Vector2(point[0], point[1])
