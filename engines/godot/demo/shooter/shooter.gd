extends Node2D
## The game's side of the Moth: the ship, its shots, its lives and its score.

const Hud := preload("res://hud.gd")
const SPEED := 260.0
const HIT_RADIUS := 3.0
const GRAZE_RADIUS := 22.0
const MOTH_RADIUS := 48.0
const FULL_HP := 240.0

var lives := 5
var grazes := 0
var title := ""

var _safe_frames := 0
var _shots: Array[Vector2] = []

@onready var fight: BossFight = $Fight
@onready var ship: Node2D = $Ship
@onready var moth: Node2D = $Moth
@onready var _bullets: BossBullets = $Bullets
@onready var _hud: Hud = $Hud


func _ready() -> void:
	fight.connect("phase", func(new_title: String) -> void: title = new_title)


func _physics_process(delta: float) -> void:
	if fight.get_status() == BossFight.Status.RUNNING:
		_move_ship(delta)
		_take_hits()
		fight.set_input("player", ship.position)
		fight.set_input("lives", lives)
		moth.position = fight.get_value("Moth.pos")
	_move_shots(delta)
	var hp: Variant = fight.get_value("Moth.hp")
	_hud.show_state(hp / FULL_HP if hp else 0.0, "%s\nLives %d   Grazes %d" % [title, lives, grazes])
	queue_redraw()


func _draw() -> void:
	for shot: Vector2 in _shots:
		draw_line(shot, shot + Vector2(0, 14), Color(0.5, 0.9, 1.0, 0.7), 3.0)


func _move_ship(delta: float) -> void:
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	var speed := SPEED / 2 if Input.is_key_pressed(KEY_SHIFT) else SPEED
	ship.position = (ship.position + way * speed * delta).clamp(Vector2(10, 10), Vector2(950, 510))
	if Input.is_action_pressed("ui_accept") and fight.get_frame() % 5 == 0:
		_shots.append(ship.position)


func _move_shots(delta: float) -> void:
	var flying: Array[Vector2] = []
	for shot: Vector2 in _shots:
		if shot.distance_to(moth.position) < MOTH_RADIUS:
			fight.post("hit")
		elif shot.y > -20:
			flying.append(shot + Vector2(0, -800 * delta))
	_shots = flying


func _take_hits() -> void:
	grazes += _bullets.grazes(ship.global_position, GRAZE_RADIUS)
	_safe_frames = maxi(_safe_frames - 1, 0)
	ship.modulate.a = 0.4 if _safe_frames % 8 > 3 else 1.0
	if _safe_frames == 0 and _bullets.hits(ship.global_position, HIT_RADIUS) > 0:
		lives -= 1
		_safe_frames = 120
		fight.cancel_bullets(ship.position, 120)
