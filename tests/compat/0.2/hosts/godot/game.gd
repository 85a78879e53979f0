extends Node2D
# A game written against this release's addon. It uses all that the addon documents, and is the
# script of saved.tscn, which Godot saved with each exported property changed from its default.

const KNIGHT: BossScript = preload("res://knight.boss")
const BLOW := {damage = 40, from = Vector2(1, 2)}


func _ready() -> void:
	use_saved_scene()
	show_defaults()
	use_scripts()
	use_values()
	use_calls()
	use_actors()
	use_bullets()
	use_history()
	use_animator()
	get_tree().quit()


# This form tells a StringName from a String, and a whole float from an int.
func tell(what: String, values: Array) -> void:
	print(what, " ", var_to_str(values).replace("\n", " "))


func read(from: Object, properties: Array[String]) -> Array:
	return properties.map(func(property: String) -> Variant: return from.get(property))


# A later release may add keys.
func pick(from: Dictionary, keys: Array[String]) -> Array:
	return keys.map(func(key: String) -> Variant: return from[key])


func make_fight(script := KNIGHT) -> BossFight:
	var fight := BossFight.new()
	fight.boss_script = script
	fight.autostep = false
	fight.random_seed = 5
	fight.call_began.connect(func(_began: BossCall) -> void: pass)
	add_child(fight)
	return fight


func write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func show_properties(fight: BossFight, bullets: BossBullets, animator: BossAnimator) -> void:
	tell("fight", read(fight, ["random_seed", "autostart", "autostep", "live_reload"]))
	tell("development", read(fight, ["recording", "stand_ins", "bot", "event_actor"]))
	tell("bullets", read(bullets, ["kinds", "color", "size_scale", "turn_to_angle", "smooth"]))
	tell("animator", read(animator, ["act", "animation", "actor", "result"]))
	var links := [fight.boss_script, bullets.fight, bullets.texture, animator.fight, animator.player]
	tell("links", links.map(is_instance_valid))


func use_saved_scene() -> void:
	var fight: BossFight = $Fight
	show_properties(fight, $Bullets, $Animator)
	tell("params", read(fight, ["params/rank", "params/temper", "params/lean"]))
	tell("not started", [fight.get_status() == BossFight.Status.STOPPED, fight.start()])
	for frame in 100:
		fight.step()
	tell("the bot", [fight.get_frame(), fight.get_ending(), fight.get_hash()])
	var resource: BossScript = load("res://saved.tres")
	tell("resource", [resource.source_path, resource.is_valid()])


func _on_saved_roar(volume: float, mood: StringName, at: Vector2) -> void:
	tell("saved connection", [volume, mood, at])


# A scene leaves out each property that is at its default, so the defaults are part of its format.
func show_defaults() -> void:
	var nodes: Array[Node] = [BossFight.new(), BossBullets.new(), BossAnimator.new()]
	show_properties(nodes[0], nodes[1], nodes[2])
	for node in nodes:
		node.free()
	tell("Status", pick(BossFight.Status, ["RUNNING", "FINISHED", "FAULTED", "STOPPED"]))
	tell("Recording", pick(BossFight.Recording, ["IN_DEBUG_BUILDS", "ALWAYS", "NEVER"]))


func use_scripts() -> void:
	tell("files", [KNIGHT.source_path, KNIGHT.get_files()])
	tell("BulletML", [load("res://one.xml").is_valid()])
	var typo := BossScript.from_text("var speed = 1\nact main { wait sped }", "res://typo.boss")
	var found: Dictionary = typo.get_diagnostics()[0]
	tell("typo", [typo.is_valid()] + pick(found, ["is_error", "code", "file", "line", "column"]))
	tell("its words", [found.message is String, found.hint is String])
	KNIGHT.report()

	var stuck := BossScript.open("res://stuck.boss")
	var findings := stuck.check()
	tell("check", [findings.verdict, findings.report != "", findings.replay != ""])
	tell("with a bot", [stuck.check("patient").verdict, stuck.check("nobody").verdict])
	tell("from a replay", [stuck.check("patient", findings.replay, 1000).verdict])


func use_values() -> void:
	var fight := make_fight()
	tell("params", [fight.set_param("rank", 4), fight.set_input("visits", 2)])
	fight.set_answerer("ground", func(x: float) -> float: return x * 2)
	fight.connect("event_ready", func() -> void: tell("event_ready", []))
	fight.roar.connect(
		func(volume: float, mood: StringName, at: Vector2) -> void:
			tell("roar", [volume, mood, at, fight.get_actor_kind(fight.event_actor)])
	)
	fight.event_emitted.connect(
		func(event: StringName, fields: Array, actor: int) -> void:
			tell("event_emitted", [event, fields, actor])
	)
	fight.stepped.connect(func() -> void: tell("stepped", [fight.get_frame()]))
	fight.step()
	for pair: Array in [
		["player", Vector2(1.5, 2)],
		["player", Vector2i(3, 4)],
		["camera", Vector3(1, 2, 3)],
		["camera", Vector3i(4, 5, 6)],
		["next", {"case": &"leap", "height": 3}],
		["next", "rest"],
		["weights", [1, 0.5, 2]],
		["weights", PackedFloat32Array([3, 2, 1])],
		["line", "take that"],
		["guarding", true],
		["tint", 7.0],
		["tint", Color(0, 0, 1, 1)],
		["divisor", "refused"],
	]:
		tell(pair[0], [fight.set_input(pair[0], pair[1]), fight.get_value(pair[0])])
	for variable: String in ["rank", "visits", "temper", "floor_at", "rest_left", "squire", "luck"]:
		tell(variable, [fight.get_value(variable)])
	tell("lean", [is_equal_approx(fight.get_value("lean"), PI / 2)])
	tell("posts", [fight.post("hit", [BLOW]), fight.post("Knight.hit", {blow = [1, Vector2.ONE]})])
	tell("hp", [fight.get_value("Knight.hp"), fight.get_value("Imp.age")])


func use_calls() -> void:
	var fight := make_fight()
	var calls: Array[BossCall] = []
	fight.swing.connect(
		func(began: BossCall, mood: StringName) -> void:
			tell("swing", [mood] + read(began, ["id", "act", "actor", "arguments"]))
			began.cancelled.connect(func() -> void: tell("cancelled", [calls.size()]))
			calls.append(began)
	)
	fight.bow.connect(func(began: BossCall) -> void: began.end())
	fight.call_began.connect(func(began: BossCall) -> void: tell("call_began", [began.act]))
	fight.finished.connect(func(ending: StringName) -> void: tell("finished", [ending]))
	fight.step()
	tell("waiting", [calls[0].is_running(), "swing" in fight.get_wait_report()])
	calls[0].end(true)
	calls[0].end(true)
	fight.step()
	tell("ended", [calls[0].is_running(), fight.get_value("landed")])
	fight.post("stagger")
	fight.step()
	for blow in 3:
		fight.post("hit", [BLOW])
	for frame in 5:
		fight.step()
	tell("won", [fight.get_status(), fight.get_frame(), fight.get_hash()])
	fight.start()
	fight.abort()
	tell("aborted", [fight.get_status(), fight.get_ending()])


func use_actors() -> void:
	var fight := make_fight()
	fight.actor_spawned.connect(
		func(actor: int, kind: StringName) -> void: tell("actor_spawned", [actor, kind])
	)
	fight.actor_despawned.connect(
		func(actor: int, kind: StringName) -> void: tell("actor_despawned", [actor, kind])
	)
	fight.step()
	fight.post("call_squire")
	var imp := fight.spawn("Imp")
	tell("actors", [fight.get_value("squire"), imp, fight.get_actors("Imp"), fight.get_actors()])
	tell("told", [fight.set_input("push", 3, imp), fight.pause_actor(imp, 2)])
	for frame in 5:
		fight.step()
	tell("imp", [fight.get_value("push", imp), fight.get_value("age", imp)])
	tell("kicked", [fight.post("kick", [], imp), fight.get_actor_kind(imp)])
	tell("despawned", [fight.despawn(fight.get_value("squire"))])
	fight.stop()
	tell("stopped", [fight.get_status()])


func use_bullets() -> void:
	var fight := make_fight()
	var bullets := BossBullets.new()
	bullets.fight = fight
	bullets.position = Vector2(1000, 0)
	add_child(bullets)
	fight.step()
	var at := Vector2(240, 100)
	tell("hits", [fight.hits(at, 5), fight.hits(at, 5, "Beam"), bullets.hits(at, 5, "Rock")])
	var hit: Dictionary = fight.list_hits(at, 5, "Rock")[0]
	tell("list_hits", pick(hit, ["kind", "position", "radius"]) + [hit.id > 0])
	tell("its angle", [is_equal_approx(hit.angle, PI / 2), fight.list_hits(Vector2.ZERO, 1).size()])
	var near := bullets.to_global(at)
	tell("near", [bullets.hits(near, 5), bullets.grazes(near, 9, "Rock"), bullets.grazes(near, 9)])
	bullets.redraw()
	bullets.redraw(0.5)
	var mesh: MultiMesh = bullets.get_multimesh("Rock")
	tell("drawn", [mesh.visible_instance_count, bullets.get_multimesh("Nothing")])
	tell("bomb", [fight.cancel_bullets(at, 9, "Beam"), fight.cancel_bullets(at, 9)])


func use_history() -> void:
	write("res://edited.boss", 'use "knight.boss"')
	var script := BossScript.open("res://edited.boss")
	var fight := make_fight(script)
	fight.replaced.connect(func() -> void: tell("replaced", [fight.get_frame()]))
	fight.faulted.connect(func(report: String) -> void: tell("faulted", ["10 / divisor" in report]))
	fight.step()
	var state: PackedByteArray = fight.snapshot()
	fight.set_input("divisor", 0)
	fight.step()
	tell("restored", [fight.get_status(), fight.restore(state), fight.get_status()])
	fight.post("hit", [BLOW])
	fight.step()
	tell("replay", [fight.get_replay() != "", fight.save_replay("res://game.replay"), fight.get_hash()])
	tell("unchanged", [script.is_stale(), script.refresh()])
	write("res://edited.boss", 'use "knight.boss"\nvar added = 41')
	tell("edited", [script.is_stale(), script.refresh()])
	tell("reloaded", [fight.get_value("added"), fight.get_value("hp")])


func use_animator() -> void:
	var fight := make_fight()
	var clips := AnimationLibrary.new()
	clips.add_animation("calm", Animation.new())
	var player := AnimationPlayer.new()
	player.add_animation_library("", clips)
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	add_child(player)
	var animator := BossAnimator.new()
	animator.fight = fight
	animator.player = player
	animator.act = &"Knight.swing"
	animator.result = true
	add_child(animator)
	fight.step()
	tell("playing", [player.current_animation == "calm", animator.get_call().id])
	player.advance(0)
	player.advance(2)
	fight.step()
	tell("played", [fight.get_value("landed"), animator.get_call().id])
