@tool
@icon("icons/animator.svg")
class_name BossAnimator
extends Node
## Plays each call of an [code]extern act[/code] on an [AnimationPlayer].
##
## The call ends when its animation finishes, and the animation stops when the script cancels the
## call. If something else takes the player over, the call ends then. An animation that loops plays
## until one of those two.

## The fight that calls the act.
@export var fight: BossFight:
	set(value):
		if is_instance_valid(fight):
			fight._call_offered.disconnect(_on_call_offered)
		fight = value
		if fight:
			fight._call_offered.connect(_on_call_offered)
		notify_property_list_changed()
		update_configuration_warnings()
## The player of the animations. To keep it in step with the fight, set its
## [member AnimationMixer.callback_mode_process] to physics.
@export var player: AnimationPlayer:
	set(value):
		if is_instance_valid(player):
			player.animation_finished.disconnect(_on_finished)
			player.animation_started.disconnect(_on_started)
		player = value
		if player:
			player.animation_finished.connect(_on_finished)
			player.animation_started.connect(_on_started)
		update_configuration_warnings()
## The name of the act. [code]animate[/code] plays the calls of every actor, and
## [code]Knight.animate[/code] those of one kind.
@export var act := &"":
	set(value):
		act = value
		update_configuration_warnings()
## The animation to play. If this is empty, it is the act's first argument when that is an enum's
## case or a text, and otherwise the act's name.
@export var animation := &""
## The number of the actor whose calls it plays, or 0 for any. [signal BossFight.actor_spawned]
## gives it.
@export var actor := 0

## What a call ends with, if the act has a result. The game may set it while the animation plays.
var result: Variant

var _call: BossCall
var _playing := &""


func _exit_tree() -> void:
	_end()


## The call that is playing, or null.
func get_call() -> BossCall:
	return _call


func _validate_property(property: Dictionary) -> void:
	if property.name == "act" and is_instance_valid(fight):
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(fight._surface.list_acts())


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	if not player:
		warnings.append("Give it a player: the AnimationPlayer that has the animations.")
	if not fight:
		warnings.append("Give it a fight.")
	elif fight.boss_script and fight.boss_script.is_valid():
		var acts := fight._surface.list_acts()
		if not Array(acts).any(_has_my_name):
			warnings.append("Set act to one of the script's extern acts: %s" % ", ".join(acts))
	return warnings


# Kinds are not compared, since one may inherit the act from another.
func _has_my_name(other: String) -> bool:
	return other.split(".")[-1] == act.split(".")[-1]


func _plays(began: BossCall) -> bool:
	var by_kind := "%s.%s" % [fight.get_actor_kind(began.actor), began.act]
	return actor in [0, began.actor] and act in [began.act, began._full_name, by_kind]


func _on_call_offered(began: BossCall) -> void:
	if not _plays(began):
		return
	began._is_taken = true
	_end()
	var wanted := _animation_for(began)
	if not is_instance_valid(player) or not player.has_animation(wanted):
		push_error("bosskit: %s has no animation `%s` for the act `%s`" % [name, wanted, act])
		began.end(result)
		return
	player.stop(true)
	_call = began
	_playing = wanted
	began.cancelled.connect(_on_cancelled.bind(began.id))
	player.play(wanted)


func _animation_for(began: BossCall) -> StringName:
	if animation:
		return animation
	var first: Variant = began.arguments[0] if began.arguments else null
	if first is Dictionary:
		first = first.get("case")
	return first if first is StringName or first is String else act


func _end() -> void:
	var ending := _call
	_call = null
	if ending:
		ending.end(result)


func _on_cancelled(id: int) -> void:
	if not _call or _call.id != id:
		return
	_call = null
	if is_instance_valid(player) and player.current_animation == _playing:
		player.stop(true)


func _on_finished(finished: StringName) -> void:
	if finished == _playing:
		_end()


func _on_started(started: StringName) -> void:
	if started != _playing:
		_end()
