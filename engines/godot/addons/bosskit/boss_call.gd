class_name BossCall
extends RefCounted
## One call of an [code]extern act[/code]: work, such as an animation, that the script waits for.
##
## A [BossFight] gives it with the act's signal. Do the work and call [method end], or stop on
## [signal cancelled]. [BossAnimator] does both for an [AnimationPlayer].

## The script has dropped the call, or the fight has stopped or gone to a moment without it.
signal cancelled

## Its identity: a number that the fight gives out, from 1.
var id := 0
## The name of the act.
var act := &""
## The number of the actor that called it.
var actor := 0
## Its arguments, in the script's order.
var arguments := []

var _event := 0
var _full_name := ""  # with the kind that declares the act, if one does
var _is_taken := false  # the game listens for it
var _end := Callable()  # null once it is over


## Whether the script still waits for it.
func is_running() -> bool:
	return _end.is_valid()


## Lets the script go on, with [param result] if the act has one. Once the call is over this does
## nothing, so a report that comes late or twice is harmless.
func end(result: Variant = null) -> void:
	if is_running() and _end.call(self, result):
		_end = Callable()


func _cancel() -> void:
	_end = Callable()
	cancelled.emit()
