@tool
extends RefCounted
# Works out which actors have come and gone since the game was last told.

# Each is a kind, by the actor's number.
var _living: Dictionary[int, StringName] = {}
var _told: Dictionary[int, StringName] = {}


# With no world, nobody is alive.
func look_at(world: BossWorld) -> void:
	_living.clear()
	for actor: int in world.actors("") if world else PackedInt32Array():
		_living[actor] = world.actor_kind(actor)


# The next thing to tell, as [is_spawned, actor, kind], or []. An actor's own events belong between
# its coming and its going, so none goes while events wait.
func take_change(do_events_wait: bool) -> Array:
	for actor: int in _living:
		if not actor in _told:
			_told[actor] = _living[actor]
			return [true, actor, _living[actor]]
		# After a reload, a number may have passed to an actor of another kind.
		if _told[actor] != _living[actor]:
			return _take_gone(actor)
	for actor: int in _told:
		if not do_events_wait and not actor in _living:
			return _take_gone(actor)
	return []


func _take_gone(actor: int) -> Array:
	var kind := _told[actor]
	_told.erase(actor)
	return [false, actor, kind]
