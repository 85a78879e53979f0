extends Node
# Uses the addon as a game would. Each function whose name starts with test_ is a test.

const OGRE := preload("res://fights/ogre.boss")
const PACK := """
	enum Clip { bite, howl }
	actor Hound {
	  capacity: 2
	  input at: vec3
	  var hp = 9
	  extern act animate(clip: Clip) { wait 5 }
	  input on hit(damage: 1..9) { hp -= damage; if hp <= 0 { emit yelp; despawn } }
	  act main { animate(bite) }
	}
	actor Matron {
	  input at: vec3
	  var hp = 500
	  extern act animate(clip: Clip) { wait 5 }
	  input on hit(damage: 1..9, impact: int) { hp -= damage }
	  act main { wait 2; spawn Hound; spawn Hound; animate(howl) }
	}
	event yelp"""
const BLOW := {damage = 10, from = Vector2(1, 2)}

var failures := 0
var heard := []


func _ready():
	for method in get_script().get_script_method_list():
		if method.name.begins_with("test_"):
			var before := failures
			heard = []
			# A test that is cut short by an error gives null.
			expect(await call(method.name), true)
			print("ok: " if failures == before else "FAILED: ", "Godot: ", method.name.substr(5))
			for child in get_children():
				if child.name != "Saved":
					child.free()
	if failures == 0:
		print("passed: all", ", exported" if OS.has_feature("template") else "")
	get_tree().quit(1 if failures else 0)


func expect(found, wanted):
	if typeof(found) != typeof(wanted) or found != wanted:
		failures += 1
		printerr("expected %s, found %s at %s" % [var_to_str(wanted), var_to_str(found), get_stack()])


func make_fight(script: BossScript, settings := {}) -> BossFight:
	var fight := BossFight.new()
	fight.boss_script = script
	fight.autostep = false
	fight.recording = BossFight.Recording.ALWAYS
	for key in settings:
		fight.set(key, settings[key])
	add_child(fight)
	return fight


func step(fight: BossFight, frames: int):
	for i in frames:
		fight.step()


func ticks(count: int):
	for i in count:
		await get_tree().physics_frame


func write(path: String, text: String):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func make_animator(fight: BossFight, act: StringName, clip_names: Array) -> BossAnimator:
	var clips := AnimationLibrary.new()
	for clip_name in clip_names:
		clips.add_animation(clip_name, Animation.new())
		clips.get_animation(clip_name).length = 0.5
	var player := AnimationPlayer.new()
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	player.add_animation_library("", clips)
	add_child(player)
	var animator := BossAnimator.new()
	animator.fight = fight
	animator.player = player
	animator.act = act
	add_child(animator)
	return animator


func _on_saved_roar(volume: float, mood: StringName, at: Vector2):
	heard.append([volume, mood, at, $Saved.event_actor > 0])


func test_the_cheese_has_the_native_hash():
	var cheese := load("res://fights/cheese/cheese.boss")
	var fight := make_fight(cheese, {random_seed = 1, bot = "hero", autostep = true})
	expect(await fight.finished, &"won")
	expect(fight.get_hash(), OS.get_environment("CHEESE_HASH"))
	expect(fight.save_replay("user://cheese.replay"), OK)
	await ticks(1)
	return true


func test_a_scene_keeps_params_and_connections():
	$Saved.step()
	expect(heard, [[2.0, &"angry", Vector2(240, 100), true]])
	var properties := {}
	for property in $Saved.get_property_list():
		properties[property.name] = property
	expect(properties["params/rank"].hint_string, "1,5")
	expect(properties["params/temper"].hint_string, "calm,angry")
	expect(properties["params/lean"].usage & PROPERTY_USAGE_STORAGE, 0)
	expect(is_equal_approx($Saved.get("params/lean"), PI / 2), true)
	expect($Saved.property_get_revert("params/rank"), 2)
	var roar = $Saved.get_signal_list().filter(func(about): return about.name == "roar")[0]
	expect(roar.args.map(func(arg): return arg.type), [TYPE_FLOAT, TYPE_STRING_NAME, TYPE_VECTOR2])
	return true


func test_values_are_godots_own():
	var fight := make_fight(OGRE)
	expect(fight.set_param("rank", 5), true)
	expect(fight.get_value("Ogre.hp"), 100)
	expect(fight.get_value("rank"), 5)
	for pair in [
		["player", Vector2(1.5, -2), Vector2(1.5, -2)],
		["player", Vector2i(3, 4), Vector2(3, 4)],
		["next", {case = "leap", height = 3}, {"case": &"leap", "height": 3}],
		["next", "rest", {"case": &"rest"}],
		["weights", PackedFloat32Array([1, 0.25, 3]), [1.0, 0.25, 3.0]],
		["line", "", ""],
		["line", &"grr", "grr"],
		["tint", Color.RED, -16776961],
		["tint", 7.0, 7],
	]:
		expect(fight.set_input(pair[0], pair[1]), true)
		expect(fight.get_value(pair[0]), pair[2])
	fight.struck.connect(func(blow): heard.append(blow))
	fight.event_ready.connect(func(): heard.append("ready"))
	expect(fight.post("hit", [BLOW]) and fight.post("Ogre.hit", {blow = [5, Vector2.ONE]}), true)
	fight.step()
	expect(heard, [{"damage": 10, "from": Vector2(1, 2)}, {"damage": 5, "from": Vector2.ONE}, "ready"])
	expect(fight.get_actor_kind(fight.get_actors("Ogre")[0]), &"Ogre")
	return true


func test_a_kinds_name_picks_its_first_actor():
	var text := """
		abstract actor Foe { var hp = 9; input on hit { hp -= 1 } }
		actor Imp extends Foe { pos: vec2(1, 2) }
		actor Orc extends Foe { pos: vec2(3, 4) }
		act main { wait 9 }"""
	var fight := make_fight(BossScript.from_text(text))
	expect([fight.get_value("Orc.pos"), fight.get_value("Imp.pos")], [Vector2(3, 4), Vector2(1, 2)])
	fight.post("Orc.hit")
	expect([fight.get_value("Orc.hp"), fight.get_value("Imp.hp")], [8, 9])
	fight.despawn(fight.get_actors("Orc")[0])
	expect(fight.get_value("Orc.hp"), null)
	return true


func test_an_actor_tells_which_name_is_meant():
	var fight := make_fight(BossScript.from_text(PACK), {stand_ins = true})
	step(fight, 4)
	var hounds := fight.get_actors("Hound")
	var matron := fight.get_actors("Matron")[0]
	expect(fight.post("hit", [2], hounds[1]) and fight.post("hit", [3, 0], matron), true)
	expect([hounds[0], hounds[1], matron].map(func(who): return fight.get_value("hp", who)), [9, 7, 497])
	expect(fight.set_input("at", Vector3.ONE, hounds[1]), true)
	expect([fight.get_value("at", hounds[1]), fight.get_value("at", matron)], [Vector3.ONE, Vector3.ZERO])
	fight.despawn(hounds[1])
	expect(fight.get_value("hp", hounds[1]), null)
	return true


func test_actors_are_heard_to_come_and_go():
	var fight := make_fight(BossScript.from_text(PACK))
	fight.actor_spawned.connect(func(actor, kind): heard.append("+%s%d" % [kind, actor]))
	fight.actor_despawned.connect(func(actor, kind): heard.append("-%s%d" % [kind, actor]))
	fight.yelp.connect(func(): heard.append("yelp"))
	fight.animate.connect(func(began, clip): heard.append("%s%d" % [clip, began.actor]))
	step(fight, 1)
	var early := fight.snapshot()
	step(fight, 3)
	expect(heard, ["+Matron1", "+Hound2", "+Hound3", "howl1", "bite2", "bite3"])
	heard = []
	fight.post("hit", [9], 2)
	fight.restore(early)
	fight.stop()
	expect(heard, ["yelp", "-Hound2", "-Hound3", "-Matron1"])
	return true


func test_each_animator_plays_its_own_actor():
	var fight := make_fight(BossScript.from_text(PACK))
	var animators := [make_animator(fight, "Matron.animate", ["howl"])]
	var on_spawned := func(actor, kind):
		if kind == "Hound":
			animators.append(make_animator(fight, "animate", ["bite"]))
			animators[-1].actor = actor
	fight.actor_spawned.connect(on_spawned)
	step(fight, 4)
	expect(animators.map(func(each): return each.get_call().actor), [1, 2, 3])
	expect(animators[0]._get_configuration_warnings().size(), 0)
	animators[0].act = "animat"
	expect(animators[0]._get_configuration_warnings()[0].contains("Matron.animate"), true)
	return true


# steps.sh looks for the warning.
func test_an_act_that_nothing_ends_is_reported():
	var fight := make_fight(BossScript.from_text(PACK), {name = "Forgetful"})
	make_animator(fight, "Matron.animate", ["howl"])
	step(fight, 4)
	expect(fight.get_wait_report().count("awaits `animate.done`"), 3)
	return true


# steps.sh looks for one warning, from the first fight.
func test_a_script_for_another_rate_is_reported():
	var slow := BossScript.from_text("settings { rate: 30 }\nact main { wait 1s }")
	var fight := make_fight(slow, {name = "Hasty", autostep = true})
	fight.start()
	expect(fight._get_configuration_warnings().size(), 1)
	fight.autostep = false
	expect(fight._get_configuration_warnings().size(), 0)
	make_fight(slow, {name = "Stepped"})
	Engine.physics_ticks_per_second = 30
	make_fight(slow, {name = "Matched", autostep = true})
	Engine.physics_ticks_per_second = 60
	return true


func test_the_inspector_lists_a_scripts_names():
	if OS.has_feature("editor"):
		var inspector := load("res://addons/bosskit/editor/inspector.gd")
		var listed: String = inspector.describe(BossScript.from_text(PACK))
		for line in ["Hound.at: vec3", "Matron.hit(damage: 1..9, impact: int)", "yelp"]:
			expect(line in listed.replace("  ", "").split("\n"), true)
		expect(listed.contains("hp") or listed.contains(".done"), false)
		expect(inspector.describe(load("res://fights/broken.boss")).contains("stepp"), true)
	return true


func test_mistakes_change_nothing():
	var fight := make_fight(OGRE, {name = "Mistaken"})
	fight.step()
	var before := fight.get_hash()
	for pair in [
		["palyer", Vector2.ONE],
		["player", Vector3.ONE],
		["player", Vector2(1e6, 0)],
		["player", Vector2(NAN, 0)],
		["next", "leap"],
		["next", {case = "leap", height = 10}],
		["next", "fly"],
		["weights", [1, 2]],
		["line", "unheard of"],
		["tint", 1.5],
		["tint", 1 << 40],
		["tint", null],
		["landed", 1],
	]:
		expect(fight.set_input(pair[0], pair[1]), false)
	expect(fight.post("hit") or fight.post("hit", [BLOW], 99) or fight.post("hit", [self]), false)
	expect(fight.restore(PackedByteArray()) or fight.restore(fight.snapshot().slice(0, 40)), false)
	expect(fight.hits(Vector2.ZERO, 5, "Pebble") + fight.spawn("Imp"), 0)
	expect(fight.save_replay("res://fights/ogre.boss"), ERR_ALREADY_EXISTS)
	expect(fight.get_hash(), before)
	return true


func test_the_game_answers_questions():
	var fight := make_fight(OGRE, {name = "Mistaken"})
	fight.set_answerer("ground", func(x): return 0.0 if fight.start() else x * 2)
	fight.step()
	expect(fight.get_value("floor_at"), 6.0)
	var unanswered := make_fight(OGRE)
	unanswered.step()
	expect(unanswered.get_value("floor_at"), 7.0)
	return true


func test_an_act_plays_on_an_animation_player():
	var fight := make_fight(OGRE, {autostep = true})
	var animator := make_animator(fight, "swing", ["calm"])
	var player := animator.player
	animator.result = true
	fight.swing.connect(func(began, _mood): heard.append(began))

	await ticks(40)
	expect([fight.get_value("landed"), heard.size(), player.is_playing()], [1, 2, true])
	expect("swing" in fight.get_wait_report(), true)
	var early := fight.snapshot()
	fight.post("stagger")
	await ticks(3)
	expect([player.is_playing(), heard[1].is_running()], [false, false])
	await ticks(15)
	heard[1].end(true)
	await ticks(2)
	expect([fight.get_value("landed"), animator.get_call().id], [1, 3])
	fight.restore(early)
	expect([heard[2].is_running(), animator.get_call().id, player.is_playing()], [false, 2, true])
	await ticks(40)
	expect(fight.get_value("landed"), 2)
	fight.post("hit", [BLOW])
	expect(fight.save_replay("user://ogre.replay"), OK)
	return true


func test_a_snapshot_brings_the_fight_back():
	var fight := make_fight(OGRE)
	step(fight, 10)
	var early := fight.snapshot()
	step(fight, 30)
	var later := fight.get_hash()
	fight.post("hit", [BLOW])
	expect(fight.restore(early), true)
	step(fight, 30)
	expect(fight.get_hash(), later)
	expect(fight.get_replay().contains("hit"), false)
	expect(OGRE.check("", fight.get_replay(), 2000).verdict != "error", true)
	return true


func test_an_edit_is_reloaded():
	var text := FileAccess.get_file_as_string("res://fights/ogre.boss")
	write("user://part.boss", text)
	write("user://edited.boss", 'use "part.boss"')
	var script := BossScript.open("user://edited.boss")
	var fight := make_fight(script, {autostep = true})
	fight.post("hit", [BLOW])
	await ticks(5)
	fight.replaced.connect(func(): heard.append(fight.get_value("hp")))
	for edit in ["* oops", "* 3"]:
		write("user://part.boss", text.replace("* 1", edit))
		if not OS.is_debug_build():
			script.refresh()
		await ticks(30)
	expect([heard, fight.get_frame() > 60], [[70], true])
	return true


func test_a_fault_stops_its_fight_alone():
	var fight := make_fight(OGRE)
	fight.faulted.connect(func(report): heard.append(report))
	fight.swing.connect(func(began, _mood): began.cancelled.connect(heard.append.bind("cancelled")))
	fight.step()
	fight.set_input("divisor", 0)
	step(fight, 5)
	expect([fight.get_status(), heard.size(), heard[0]], [BossFight.Status.FAULTED, 2, "cancelled"])
	expect(heard[1].contains("share = 10 / divisor"), true)
	expect(fight.start() and fight.get_status() == BossFight.Status.RUNNING, true)
	return true


func test_bullets_fill_a_multimesh():
	var fight := make_fight(OGRE)
	var bullets := BossBullets.new()
	bullets.fight = fight
	bullets.position = Vector2(100, 0)
	bullets.color = Color.BLUE
	add_child(bullets)
	step(fight, 2)
	bullets.redraw(0.25)
	var rock := bullets.get_multimesh("Rock")
	expect(rock.visible_instance_count, 1)
	expect(Array(rock.buffer.slice(0, 11)), [9.0, 0.0, 0.0, 240.0, 0.0, 9.0, 0.0, 105.0, 1.0, 0.0, 0.0])
	expect(is_equal_approx(rock.buffer[11], 128 / 255.0), true)
	expect(bullets.get_multimesh("Beam").buffer[11] < 0.5, true)
	expect(bullets.hits(Vector2(500, 100), 1), 0)
	step(fight, 8)
	bullets.redraw()
	var beam := Array(bullets.get_multimesh("Beam").buffer.slice(0, 12))
	expect(beam, [104.0, 0.0, 0.0, 340.0, 0.0, 4.0, 0.0, 100.0, 0.0, 0.0, 1.0, 1.0])
	expect(bullets.hits(Vector2(500, 100), 1), 1)
	var beside := Vector2(355, 140)
	expect([bullets.hits(beside, 2), bullets.hits(beside, 10)], [0, 1])
	expect([bullets.grazes(beside, 10), bullets.grazes(beside, 10)], [1, 0])
	expect(fight.list_hits(Vector2(240, 140), 1)[0].position, Vector2(240, 140))
	expect(fight.cancel_bullets(Vector2(240, 140), 500, "Rock"), 1)
	bullets.redraw()
	expect(rock.visible_instance_count, 0)
	return true


func test_bulletml_is_imported():
	var fight := make_fight(load("res://fights/ring.xml"))
	step(fight, 5)
	expect(fight.hits(Vector2.ZERO, 2000), 12)
	expect(FileAccess.get_file_as_string("res://fights/levels.xml").contains("not a pattern"), true)
	return true


func test_a_script_is_checked():
	expect(BossScript.from_text("act main { wait 3; finish won }").check().verdict, "proved")
	var stuck := BossScript.from_text("var x = 0\nact main { until x == 1; finish won }").check()
	expect([stuck.verdict, stuck.replay != ""], ["fault", true])
	var found := (load("res://fights/broken.boss") as BossScript).get_diagnostics()[0]
	expect([found.code, found.file, found.line], ["unknown-name", "res://fights/broken_part.boss", 2])
	return true
