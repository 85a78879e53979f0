extends CharacterBody2D
## The player: an ordinary Godot character, who knows nothing of bosskit.

signal struck

const SPEED := 280.0
const JUMP := 720.0
const GRAVITY := 1900.0

var hp := 100

@onready var _figure: Node2D = $Figure
@onready var _moves: AnimationPlayer = $Moves


func _physics_process(delta: float) -> void:
	var way := Input.get_axis("ui_left", "ui_right") if hp > 0 else 0.0
	velocity = Vector2(way * SPEED, velocity.y + GRAVITY * delta)
	if way != 0:
		_figure.scale.x = signf(way)
	if hp > 0 and is_on_floor() and Input.is_action_pressed("ui_up"):
		velocity.y = -JUMP
	if hp > 0 and not _moves.is_playing() and Input.is_action_pressed("ui_accept"):
		_moves.play("cut")
	move_and_slide()
	position.x = clampf(position.x, 20, 940)


func hurt(damage: int) -> void:
	hp = maxi(hp - damage, 0)
	create_tween().tween_property(self, "modulate", Color.WHITE, 0.3).from(Color.RED)


func _on_sword_area_entered(_area: Area2D) -> void:
	struck.emit()
