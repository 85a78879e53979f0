extends Node2D
## The game's side of the Smith. The Animator node plays his moves, with no code here.

const Hero := preload("hero.gd")
const Hud := preload("res://hud.gd")
const WALK_SPEED := 150.0

@onready var fight: BossFight = $Fight
@onready var hero: Hero = $Hero
@onready var smith: Node2D = $Smith
@onready var moves: AnimationPlayer = $Smith/Moves
@onready var _hud: Hud = $Hud


func _ready() -> void:
	fight.connect("animate", _on_animate)


func _physics_process(delta: float) -> void:
	if moves.current_animation == "walk":
		smith.position.x += smith.scale.x * WALK_SPEED * delta
	fight.set_input("gap", roundi(absf(hero.position.x - smith.position.x)))
	fight.set_input("player_hp", hero.hp)
	var hp: Variant = fight.get_value("Smith.hp")
	_hud.show_state(hp / 100.0 if hp else 0.0, "Health %d" % hero.hp)


# He turns to the player as each move begins. One that is cut short must not leave him dangerous.
func _on_animate(began: BossCall, _clip: StringName) -> void:
	smith.scale.x = 1.0 if hero.position.x > smith.position.x else -1.0
	began.cancelled.connect($Smith/Body/Arm/Hammer.set_deferred.bind("monitoring", false))


func _on_hero_struck() -> void:
	fight.post("hit", [10])
	create_tween().tween_property(smith, "modulate", Color.WHITE, 0.2).from(Color(3, 3, 3))


func _on_hammer_body_entered(body: Node2D) -> void:
	if body == hero:
		hero.hurt(20)
