extends RefCounted
## The peer: the same bullets in typed GDScript, as packed arrays that one loop goes over.

var positions := PackedVector2Array()
var velocities := PackedVector2Array()
var radii := PackedFloat32Array()
var colors := PackedColorArray()
var mesh := MultiMesh.new()

var _buffer := PackedFloat32Array()


func _init() -> void:
	for volley: int in 20:
		for i: int in 1000:
			var velocity := Vector2.from_angle(TAU * i / 1000) * (0.5 + volley / 20.0)
			positions.append(Vector2(2000, 2000) + velocity * (20 - volley))
			velocities.append(velocity)
			radii.append(3 + i % 4)
			colors.append(Color("#ff4080") if volley % 2 == 0 else Color("#40c0ff"))
	mesh.use_colors = true
	mesh.mesh = QuadMesh.new()
	mesh.custom_aabb = AABB(Vector3.ZERO, Vector3(4000, 4000, 1))
	mesh.instance_count = positions.size()
	_buffer.resize(12 * positions.size())


## Moves them, drops those that leave the field, fills the mesh, and counts those that touch.
func run_frame(player: Vector2, player_radius: float) -> int:
	var field := Rect2(0, 0, 4000, 4000)
	var hits := 0
	var kept := 0
	for i: int in positions.size():
		var at := positions[i] + velocities[i]
		if not field.has_point(at):
			continue
		var radius := radii[i]
		var color := colors[i]
		positions[kept] = at
		if kept != i:
			velocities[kept] = velocities[i]
			radii[kept] = radius
			colors[kept] = color
		if at.distance_to(player) < radius + player_radius:
			hits += 1
		var first := 12 * kept
		_buffer[first] = radius
		_buffer[first + 3] = at.x
		_buffer[first + 5] = radius
		_buffer[first + 7] = at.y
		_buffer[first + 8] = color.r
		_buffer[first + 9] = color.g
		_buffer[first + 10] = color.b
		_buffer[first + 11] = color.a
		kept += 1
	positions.resize(kept)
	mesh.buffer = _buffer
	mesh.visible_instance_count = kept
	return hits
