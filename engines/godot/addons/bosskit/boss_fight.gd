@tool
@icon("icons/fight.svg")
class_name BossFight
extends Node
## Runs a [BossScript], one frame in each physics tick.
##
## Give it inputs and messages, read its variables, and connect to its events:
## [codeblock]
## func _ready():
##     $Fight.roar.connect(_on_roar)  # event roar(volume: num)
##
## func _physics_process(_delta):
##     $Fight.set_input("player", $Player.position)
##     $Boss.position = $Fight.get_value("Ogre.pos")
## [/codeblock]
## Each [code]event[/code] is a signal with the event's fields. Each [code]extern act[/code] is a
## signal with a [BossCall] and then the act's arguments. If the node already has something of that
## name, the signal is [code]event_NAME[/code]. Each [code]param[/code] is a property
## [code]params/NAME[/code].
## [br][br]
## A [code]num[/code] is a [float], an [code]angle[/code] a float in radians, a [code]vec2[/code] a
## [Vector2], a struct a [Dictionary], an enum's case its name, and an actor its number. Where a
## method takes an actor, 0 is the first that fits. If several kinds have a name, give an actor, or
## write [code]"Ogre.hit"[/code]. A mistaken call prints an error and changes nothing.

## A frame has run, and its events have been emitted.
signal stepped
## The script has finished. [param ending] is empty after [method abort].
signal finished(ending: StringName)
## The script has faulted, which stops this fight alone. The report, which is also printed, names
## the line.
signal faulted(report: String)
## The fight has jumped: it was started, reloaded after an edit, or restored from a snapshot.
## Anything that the game keeps in step with it should be read again.
signal replaced
## Any event, after its own signal.
signal event_emitted(event: StringName, fields: Array, actor: int)
## A call of any [code]extern act[/code], after its own signal.
signal call_began(began: BossCall)
## An actor has appeared, as those that are there from the start also do. This comes before any of
## its events and calls, so it is the time to make its node.
signal actor_spawned(actor: int, kind: StringName)
## An actor that was spawned is gone: it despawned, or the fight has stopped or jumped.
signal actor_despawned(actor: int, kind: StringName)
# For animators, each of which marks the calls that it plays.
signal _call_offered(began: BossCall)

enum Status {
	RUNNING,  ## The fight goes on.
	FINISHED,  ## See [method get_ending].
	FAULTED,  ## See [signal faulted].
	STOPPED,  ## There is no fight.
}
enum Recording {
	IN_DEBUG_BUILDS,  ## In the editor and in debug exports.
	ALWAYS,  ## In release exports too.
	NEVER,  ## An edit then starts the fight again.
}

const _Roster := preload("roster.gd")
const _Surface := preload("surface.gd")
const _SECONDS_BETWEEN_LOOKS := 0.3
const _TICKS_SETTING := "physics/common/physics_ticks_per_second"

## The script to play.
@export var boss_script: BossScript:
	set = _set_boss_script
## The same seed and inputs give the same fight on every machine.
@export var random_seed := 0
## Call [method start] when the node is ready.
@export var autostart := true
## Call [method step] in each physics tick. If the project does not have 60 of those to a second,
## tell the script so: [code]settings { rate: 120 }[/code]. It warns if the two differ.
@export var autostep := true:
	set(value):
		autostep = value
		update_configuration_warnings()
@export_group("Development")
## Reload the fight when one of its files is saved. Only debug builds look.
@export var live_reload := true
## When to keep what [method save_replay] and reloading need: every input, and up to 256 MiB of
## snapshots.
@export var recording := Recording.IN_DEBUG_BUILDS
## Run the body of each [code]extern act[/code] in place of waiting for the game.
@export var stand_ins := false
## One of the script's bots, to play the game's part.
@export var bot := ""
@export_group("")

## While an event's signal is being emitted: the actor that it came from, or 0 if that is gone.
var event_actor := 0

var _world: BossWorld
var _surface := _Surface.new()
var _roster := _Roster.new()
var _params: Dictionary[String, Variant] = {}  # those that the game has set
var _answers: Dictionary[String, Callable] = {}
var _calls: Dictionary[int, BossCall] = {}
var _events := []  # taken from the world, and yet to be emitted
var _unanswered := PackedStringArray()  # the acts that it has warned of
var _rate_warning := ""  # the last that it gave
var _is_emitting := false
var _is_answering := false
var _has_told_end := false
var _records := false
var _wants_start := false  # it is to start as soon as the script has no errors
var _since_look := 0.0


# Notifications reach this class even when a script that extends it has a _ready of its own.
func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_READY:
			set_physics_process(true)
			set_process(true)
			if autostart and boss_script and not _world:
				start()
		NOTIFICATION_PHYSICS_PROCESS:
			if autostep:
				step()
		NOTIFICATION_PROCESS:
			_look_for_edits(get_process_delta_time())


## Makes a new fight with the params, in place of any other. The script begins at the next step,
## message or use of an actor, so inputs that are set before then are there from its first line.
func start() -> bool:
	if _is_answering:
		return _complain("an answer may not start the fight")
	stop()
	_wants_start = true
	if not boss_script:
		return _complain("there is no boss_script to start")
	if not boss_script._get_program():
		return false
	_records = (
		recording == Recording.ALWAYS
		or (recording == Recording.IN_DEBUG_BUILDS and OS.is_debug_build())
	)
	var world := BossWorld.new()
	if not world.open(boss_script._get_program(), random_seed, _records, stand_ins):
		return _complain(world.problem())
	_world = world
	_has_told_end = false
	_warn_of_rate()
	for param: String in _params:
		if _surface.has_param(param):
			_checked(world.set_value(param, _params[param], 0))
	if bot:
		_checked(world.start_bot(bot))
	if _answers:
		world.set_answerer(_answer)
	replaced.emit()
	return true


## Drops the fight at once, and cancels its calls.
func stop() -> void:
	if _is_answering:
		_complain("an answer may not stop the fight")
		return
	_world = null
	_wants_start = false
	_events.clear()
	_match_calls()
	_emit_all()


## Runs one frame, and emits its events.
func step() -> void:
	if get_status() == Status.RUNNING and _changed(_world.step()):
		stepped.emit()


## Ends the fight with no ending, running each [code]defer[/code].
func abort() -> void:
	if _world:
		_changed(_world.abort())


## Whether the fight is running, and if not, why.
func get_status() -> Status:
	return _world.status() if _world else Status.STOPPED


## The number of the next frame to run, from 0.
func get_frame() -> int:
	return _world.frame() if _world else 0


## What the script gave to [code]finish[/code], or an empty name.
func get_ending() -> StringName:
	return _world.ending() if _world else &""


## A hash of the fight's state, as the [code]bosskit[/code] command prints it.
func get_hash() -> String:
	return _world.hash() if _world else ""


## What each track of the script waits on, and where: the first thing to print when a boss stalls.
func get_wait_report() -> String:
	return _world.waits() if _world else ""


## Sets an [code]input[/code]. Before the script begins, it also sets a [code]saved var[/code].
func set_input(input: String, value: Variant, actor := 0) -> bool:
	return _has_world() and _changed(_world.set_value(input, value, actor))


## Sets a [code]param[/code] for each fight from now on, and for this one if it has not begun.
func set_param(param: String, value: Variant) -> bool:
	if not _surface.has_param(param):
		return _complain("the script has no param `%s`" % param)
	_params[param] = value
	if not _world or _world.set_value(param, value, 0):
		return true
	return _world.is_too_late() or _checked(false)


## Reads any variable, such as [code]"hp"[/code] or [code]"Ogre.hp"[/code]. An actor's variable is
## null while there is no such actor.
func get_value(variable: String, actor := 0) -> Variant:
	if not _has_world():
		return null
	var value: Variant = _world.get_value(variable, actor)
	if value == null and _world.lacks_actor() and get_frame() == 0 and _changed(_world.start()):
		value = _world.get_value(variable, actor) if _world else null
	if value == null and _world and not _world.lacks_actor():
		_complain(_world.problem())
	return value


## Sends a message with its fields, as an [Array] or by name in a [Dictionary]. Its handler runs,
## and its events are emitted, before this returns.
func post(message: String, fields: Variant = [], actor := 0) -> bool:
	return _has_world() and _changed(_world.post(message, fields, actor))


## Lets [param answerer] answer an [code]extern fn[/code], from its arguments. [member event_actor]
## is the actor that asks. It may read the fight, but not change it. An extern fn that has no
## answerer, or whose answerer gives null, runs its own body.
func set_answerer(extern_fn: String, answerer: Callable) -> void:
	if boss_script and boss_script.is_valid() and not _surface.has_question(extern_fn):
		_complain("the script has no extern fn `%s`" % extern_fn)
	_answers[extern_fn] = answerer
	if _world:
		_world.set_answerer(_answer)


## Creates an actor, and returns its number; 0 if it could not.
func spawn(kind: String) -> int:
	var actor: Variant = _world.spawn(kind) if _has_world() else 0
	return actor if _changed(actor != null) else 0


## Removes an actor, running its defers.
func despawn(actor: int) -> bool:
	return _has_world() and _changed(_world.despawn(actor))


## Stops an actor's clock for some frames: hit stop.
func pause_actor(actor: int, frames: int) -> bool:
	return _has_world() and _changed(_world.pause(actor, frames))


## The numbers of the living actors of a kind, or of all kinds.
func get_actors(kind := "") -> PackedInt32Array:
	return _or(_world.actors(kind), PackedInt32Array()) if _world else PackedInt32Array()


## An actor's kind, or an empty name once it is gone.
func get_actor_kind(actor: int) -> StringName:
	return _world.actor_kind(actor) if _world else &""


## How many harmful bullets touch a circle, in the script's coordinates. A [param kind] includes
## those that extend it.
func hits(at: Vector2, radius: float, kind := "") -> int:
	return _or(_world.hits(kind, at, radius), 0) if _world else 0


## The bullets that [method hits] counts. Each has a [code]kind[/code], [code]position[/code],
## [code]angle[/code], [code]radius[/code] and, if its kind is [code]tracked[/code], an
## [code]id[/code] above 0.
func list_hits(at: Vector2, radius: float, kind := "") -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	if _world:
		found.assign(_or(_world.list_hits(kind, at, radius), []))
	return found


## Removes the bullets that touch a circle, as a bomb does, and returns how many.
func cancel_bullets(at: Vector2, radius: float, kind := "") -> int:
	var count: Variant = _world.cancel_bullets(kind, at, radius) if _has_world() else 0
	return count if _changed(count != null) else 0


## The whole state of the fight, for [method restore].
func snapshot() -> PackedByteArray:
	return _world.snapshot() if _has_world() else PackedByteArray()


## Goes to a snapshot of the same script, made by the same release of bosskit. Calls that it lacks
## are cancelled, and those that it has begin again. A snapshot from this fight's past takes the
## recording back with it; any other ends the recording.
func restore(state: PackedByteArray) -> bool:
	if not _has_world() or not _checked(_world.restore(state)):
		return false
	_after_jump()
	return true


## The fight so far as a replay, or "" if it is not being recorded.
func get_replay() -> String:
	return _or(_world.replay(), "") if _has_world() else ""


## Writes a replay that [code]bosskit play[/code] and [code]bosskit check --replay[/code] accept.
## The file is replaced whole or not at all.
func save_replay(path: String) -> Error:
	var replay := get_replay()
	if not replay:
		return ERR_UNAVAILABLE
	for source: String in boss_script.get_files():
		if ProjectSettings.globalize_path(source) == ProjectSettings.globalize_path(path).simplify_path():
			_complain("the replay would replace %s, a file of the script" % path)
			return ERR_ALREADY_EXISTS
	var partial := "%s.%d.part" % [path, OS.get_process_id()]
	var file := FileAccess.open(partial, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	var is_whole := file.store_string(replay)
	file.close()
	var error := DirAccess.rename_absolute(partial, path) if is_whole else ERR_FILE_CANT_WRITE
	if error != OK:
		DirAccess.remove_absolute(partial)
	return error


# ---- The script's own properties and signals ----


func _set_boss_script(value: BossScript) -> void:
	if value == boss_script:
		return
	stop()
	if boss_script:
		boss_script.changed.disconnect(_on_script_changed)
	boss_script = value
	if boss_script:
		boss_script.changed.connect(_on_script_changed)
	_describe_script()


func _describe_script() -> void:
	_surface.describe(self, boss_script._get_program() if boss_script else null)
	notify_property_list_changed()
	update_configuration_warnings()


func _get_property_list() -> Array[Dictionary]:
	return _surface.list_properties(_params)


func _get(property: StringName) -> Variant:
	if property.begins_with("params/"):
		var param := property.trim_prefix("params/")
		return _params.get(param, _surface.default_of(param))
	if has_user_signal(property):
		return Signal(self, property)
	return null


func _set(property: StringName, value: Variant) -> bool:
	if not property.begins_with("params/"):
		return false
	# A param that is left at its default follows the script when that is edited.
	var param := property.trim_prefix("params/")
	if _surface.is_default(param, value):
		_params.erase(param)
	else:
		_params[param] = value
	return true


func _property_can_revert(property: StringName) -> bool:
	return property.begins_with("params/")


func _property_get_revert(property: StringName) -> Variant:
	return _surface.default_of(property.trim_prefix("params/"))


func _get_configuration_warnings() -> PackedStringArray:
	if not boss_script:
		return ["Give it a boss_script: a .boss or BulletML file."]
	var warnings := boss_script._list_errors()
	# In the editor, the engine runs at a rate of its own.
	var mismatch := _describe_mismatch(ProjectSettings.get_setting(_TICKS_SETTING))
	if mismatch:
		warnings.append(mismatch)
	return warnings


# ---- Reloading ----


func _look_for_edits(seconds: float) -> void:
	_since_look += seconds
	if live_reload and boss_script and OS.is_debug_build() and _since_look > _SECONDS_BETWEEN_LOOKS:
		_since_look = 0.0
		boss_script.refresh()


func _on_script_changed() -> void:
	_describe_script()
	if _world and _records and _world.reload(boss_script._get_program()):
		_warn_of_rate()
		_after_jump()
	elif _wants_start:
		start()


func _after_jump() -> void:
	_events.clear()
	_world.take_events()
	_has_told_end = false
	_match_calls()
	replaced.emit()
	_changed(true)


# Makes the calls that the game is doing those that the world waits for.
func _match_calls() -> void:
	var old := _calls
	var missing := []
	_calls = {}
	for event: Array in _world.open_calls() if _world else []:
		var running: BossCall = old.get(event[2])
		if running and running.act == _surface.name_of(event[0]) and running.arguments == event[3]:
			running._event = event[0]
			_calls[running.id] = running
			old.erase(running.id)
		else:
			missing.append(event)
	_events.append_array(missing)
	for dropped: BossCall in old.values():
		dropped._cancel()


# ---- Events ----


# Follows each call that may have run the script. A handler may make such a call in its turn, whose
# events then wait behind those that are here already.
func _changed(is_ok: bool) -> bool:
	if not _world or not _checked(is_ok):
		return false
	_events.append_array(_world.take_events())
	_emit_all()
	if _world and get_status() != Status.RUNNING and not _has_told_end and not _is_emitting:
		_tell_end()
	return true


func _emit_all() -> void:
	var follows_actors := actor_spawned.has_connections() or actor_despawned.has_connections()
	if follows_actors:
		_roster.look_at(_world)
	if _is_emitting:
		return
	_is_emitting = true
	while true:
		var change := _roster.take_change(not _events.is_empty()) if follows_actors else []
		if change:
			(actor_spawned if change[0] else actor_despawned).emit(change[1], change[2])
		elif _events:
			_emit(_events.pop_front())
		else:
			break
	_is_emitting = false


func _emit(event: Array) -> void:
	var id: int = event[0]
	var fields: Array = event[3]
	var event_name := _surface.name_of(id)
	var actor: int = event[1]
	event_actor = actor
	match _surface.role_of(id):
		"act":
			var began := _begin_call(event)
			var own_signal := _surface.signal_of(id)
			began._is_taken = has_connections(own_signal) or call_began.has_connections()
			emit_signal.callv([own_signal, began] + fields)
			_call_offered.emit(began)
			call_began.emit(began)
			if began.is_running() and not began._is_taken:
				_warn_unanswered(began._full_name)
		"cancel":
			var dropped: BossCall = _calls.get(event[2])
			if _calls.erase(event[2]):
				dropped._cancel()
		_:
			emit_signal.callv([_surface.signal_of(id)] + fields)
			event_emitted.emit(event_name, fields, actor)
	event_actor = 0


func _begin_call(event: Array) -> BossCall:
	var began := BossCall.new()
	began._event = event[0]
	began.act = _surface.name_of(event[0])
	began._full_name = _surface.full_name_of(event[0])
	began.actor = event[1]
	began.id = event[2]
	began.arguments = event[3]
	# With stand-ins the script ends its own calls, and the game only hears of them.
	if not stand_ins:
		began._end = _end_call
		_calls[began.id] = began
	return began


func _end_call(ended: BossCall, result: Variant) -> bool:
	if not _checked(_world.end_call(ended._event, ended.id, result)):
		return false
	_calls.erase(ended.id)
	return true


func _answer(id: int, actor: int, arguments: Array) -> Variant:
	var answerer: Callable = _answers.get(
		_surface.full_name_of(id), _answers.get(_surface.name_of(id), Callable())
	)
	var outer := event_actor
	event_actor = actor
	_is_answering = true
	var reply: Variant = answerer.callv(arguments) if answerer.is_valid() else null
	_is_answering = false
	event_actor = outer
	return reply


func _tell_end() -> void:
	_has_told_end = true
	if get_status() == Status.FINISHED:
		finished.emit(get_ending())
		return
	var fault: Dictionary = _world.fault()
	var report: String = fault.report.strip_edges()
	var file := boss_script.source_path.get_base_dir().path_join(fault.file).simplify_path()
	boss_script._get_program().print_at(true, report, file, fault.line)
	var dropped := _calls.values()
	_calls = {}
	for running: BossCall in dropped:
		running._cancel()
	faulted.emit(report)


# ---- Mistakes ----


# A script with errors has been reported once, and is not to be drowned by each frame's inputs.
func _has_world() -> bool:
	return _world != null or (not _wants_start and _complain("the fight has not been started"))


func _warn_unanswered(act: String) -> void:
	if not act in _unanswered:
		_unanswered.append(act)
		var cure := "add a BossAnimator for it, connect to its signal, or turn on stand_ins"
		push_warning("bosskit: %s: nothing will end the extern act `%s`: %s" % [name, act, cure])


func _warn_of_rate() -> void:
	var mismatch := _describe_mismatch(Engine.physics_ticks_per_second)
	if mismatch and mismatch != _rate_warning:
		push_warning("bosskit: %s: %s" % [name, mismatch])
	_rate_warning = mismatch


# Why the boss would run at the wrong speed with so many physics ticks a second, or "".
func _describe_mismatch(ticks: int) -> String:
	var program := boss_script._working
	if not autostep or not program or program.rate() == ticks:
		return ""
	var problem := "The script is for %d frames a second, but the project has %d physics ticks."
	var cure := " Write `settings { rate: %d }` in it, or turn off autostep and call step yourself."
	return (problem + cure) % [program.rate(), ticks, ticks]


func _checked(is_ok: bool) -> bool:
	return is_ok or _complain(_world.problem())


func _or(value: Variant, otherwise: Variant) -> Variant:
	return value if _checked(value != null) else otherwise


func _complain(problem: String) -> bool:
	push_error("bosskit: %s: %s" % [name, problem])
	return false
