@tool
@icon("icons/bullets.svg")
class_name BossBullets
extends Node2D
## Draws a [BossFight]'s bullets, with a [MultiMesh] for each kind, and tests what they touch.
##
## The script's coordinates are this node's own, so move or scale the node to place the field. Each
## bullet has its own colour and size, and is drawn between its last two positions, so that it moves
## smoothly at any frame rate. One that is not yet harmful is faint.

const _SHADER := preload("bullet.gdshader")
const _FLOATS_PER_INSTANCE := 12
const _EVERYWHERE := AABB(Vector3(-32768, -32768, -1), Vector3(65536, 65536, 2))

## The fight whose bullets it draws.
@export var fight: BossFight:
	set(value):
		fight = value
		update_configuration_warnings()
## The kinds to draw, by their own names. If this is empty, it draws all. Use a node for each look.
@export var kinds := PackedStringArray():
	set(value):
		kinds = value
		_shown = null
## A picture of a bullet that flies to the right, stretched over its shape. Without one, bullets
## glow. A [member CanvasItem.material] on this node takes the place of the built-in shader.
@export var texture: Texture2D:
	set(value):
		texture = value
		_shown = null
## The colour of a bullet that the script gives none.
@export var color := Color.WHITE
## How much thicker a bullet looks than it is.
@export var size_scale := 1.0
## Turn each [member texture] to its bullet's angle.
@export var turn_to_angle := true
## Draw between physics ticks, which shows the fight up to one tick late.
@export var smooth := true

var _shown: RefCounted  # the fight's world, when the layers were made
var _shown_script: RefCounted
var _layers: Array[_Layer] = []
var _grazed: Dictionary[int, bool] = {}
var _untracked := PackedStringArray()  # the kinds that `grazes` has warned of
var _frame := -1
var _frame_tick := 0  # the physics tick in which that frame was first seen


class _Layer:
	var index := 0
	var node := MultiMeshInstance2D.new()
	var buffer := PackedFloat32Array()


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		set_process(not Engine.is_editor_hint())
	elif what == NOTIFICATION_PROCESS and is_visible_in_tree():
		redraw(_blend())


func _get_configuration_warnings() -> PackedStringArray:
	return PackedStringArray([] if fight else ["Give it a fight, whose bullets it will draw."])


## Fills the meshes, with each bullet [param blend] of the way from its last position to its
## present one. The node does this in each frame.
func redraw(blend := 1.0) -> void:
	var world := fight._world if is_instance_valid(fight) else null
	var program := fight.boss_script._working if world else null
	if world != _shown or program != _shown_script:
		_make_layers(world)
		_shown = world
		_shown_script = program
	var turns := turn_to_angle and (texture != null or material != null)
	for layer: _Layer in _layers:
		var mesh := layer.node.multimesh
		var count: int = world.fill(layer.buffer, layer.index, blend, size_scale, turns, color)
		if count > mesh.instance_count:
			mesh.instance_count = count + (count >> 3) + 16
			layer.buffer.resize(mesh.instance_count * _FLOATS_PER_INSTANCE)
			count = world.fill(layer.buffer, layer.index, blend, size_scale, turns, color)
		if count > 0:
			mesh.buffer = layer.buffer
		mesh.visible_instance_count = count


## The mesh that draws a kind, once [method redraw] has made it; else null.
func get_multimesh(kind: String) -> MultiMesh:
	for layer: _Layer in _layers:
		if layer.node.get_meta("kind") == kind:
			return layer.node.multimesh
	return null


## How many harmful bullets touch a circle whose centre is in global coordinates. The radius is in
## the script's. A [param kind] includes those that extend it; an empty one is every kind.
func hits(global_at: Vector2, radius: float, kind := "") -> int:
	return fight.hits(to_local(global_at), radius, kind)


## How many bullets have come within [param radius] since the last call, to score each graze once.
## It counts only kinds that are [code]tracked: true[/code], whose bullets can be told apart, and
## warns of any other.
func grazes(global_at: Vector2, radius: float, kind := "") -> int:
	var before := _grazed
	_grazed = {}
	var count := 0
	for bullet: Dictionary in fight.list_hits(to_local(global_at), radius, kind):
		if bullet.id > 0:
			_grazed[bullet.id] = true
			count += 0 if bullet.id in before else 1
		elif bullet.kind not in _untracked:
			_untracked.append(bullet.kind)
			push_warning("bosskit: grazes cannot count `%s` without `tracked: true`" % bullet.kind)
	return count


# A fight that did not step in the latest tick stands still.
func _blend() -> float:
	var frame := fight.get_frame() if is_instance_valid(fight) else 0
	if frame != _frame:
		_frame = frame
		_frame_tick = Engine.get_physics_frames()
	if smooth and _frame_tick == Engine.get_physics_frames():
		return Engine.get_physics_interpolation_fraction()
	return 1.0


func _make_layers(world: BossWorld) -> void:
	for layer: _Layer in _layers:
		layer.node.free()
	_layers.clear()
	_grazed.clear()
	if not world:
		return
	var unknown := Array(kinds)
	var all: Array = world.bullet_kinds()
	for index: int in all.size():
		var kind: String = all[index].name
		if kinds.is_empty() or kind in kinds:
			_layers.append(_make_layer(index, kind, all[index].shape))
			unknown.erase(kind)
	if unknown:
		push_error("bosskit: %s: the script fires no bullet `%s`" % [name, unknown[0]])


func _make_layer(index: int, kind: String, shape: int) -> _Layer:
	var layer := _Layer.new()
	var mesh := MultiMesh.new()
	mesh.use_colors = true
	mesh.mesh = _make_square()
	# Otherwise Godot measures every instance in each frame.
	mesh.custom_aabb = _EVERYWHERE
	layer.index = index
	layer.node.multimesh = mesh
	layer.node.texture = texture
	layer.node.set_meta("kind", kind)
	layer.node.use_parent_material = texture != null or material != null
	if not layer.node.use_parent_material:
		var glow := ShaderMaterial.new()
		glow.shader = _SHADER
		glow.set_shader_parameter("shape", shape)
		layer.node.material = glow
	add_child(layer.node, false, INTERNAL_MODE_FRONT)
	return layer


# A QuadMesh is made for 3D, and would show a texture upside down.
static func _make_square() -> Mesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	var corners := PackedVector2Array([Vector2(0, 0), Vector2(1, 0), Vector2(0, 1), Vector2(1, 1)])
	arrays[Mesh.ARRAY_VERTEX] = Transform2D(0, Vector2(2, 2), 0, -Vector2.ONE) * corners
	arrays[Mesh.ARRAY_TEX_UV] = corners
	arrays[Mesh.ARRAY_INDEX] = PackedInt32Array([0, 1, 2, 2, 1, 3])
	var square := ArrayMesh.new()
	square.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return square
