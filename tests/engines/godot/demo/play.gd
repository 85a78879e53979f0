extends SceneTree
# Plays both of the demo's fights by pressing keys. With `-- FOLDER` and a display, it also saves a
# picture there every second.

const MOST_FRAMES := 6000


func _init() -> void:
	await play("shooter", fly)
	await play("melee", duel)
	quit()


func play(game: String, choose_keys: Callable) -> void:
	change_scene_to_file("res://%s/%s.tscn" % [game, game])
	await scene_changed
	var fight: BossFight = current_scene.fight
	while fight.get_status() == BossFight.Status.RUNNING and fight.get_frame() < MOST_FRAMES:
		choose_keys.call(current_scene)
		await physics_frame
		if fight.get_frame() % 60 == 0 and OS.get_cmdline_user_args():
			var picture := "%s/%s-%04d.png" % [OS.get_cmdline_user_args()[0], game, fight.get_frame()]
			root.get_texture().get_image().save_png(picture)
	print("%s: %s after %d frames" % [game, fight.get_ending(), fight.get_frame()])


func hold(way: Vector2, attacks: bool) -> void:
	var keys := {
		ui_left = way.x < 0, ui_right = way.x > 0, ui_up = way.y < 0, ui_down = way.y > 0, ui_accept = attacks
	}
	for action: String in keys:
		if keys[action]:
			Input.action_press(action)
		else:
			Input.action_release(action)


func fly(game: Node) -> void:
	var best := Vector2.ZERO
	var least := INF
	for x: int in [0, -1, 1]:
		for y: int in [0, -1, 1]:
			var at: Vector2 = game.ship.position + Vector2(x, y) * 10
			var cost := at.distance_to(Vector2(game.moth.position.x, 440))
			for radius: int in [8, 16, 26]:
				cost += 400.0 / radius * game.fight.hits(at, radius)
			if cost < least:
				least = cost
				best = Vector2(x, y)
	hold(best, true)


func duel(game: Node) -> void:
	var gap: float = game.smith.position.x - game.hero.position.x
	hold(Vector2(gap if absf(gap) > 100 else 0.0, 0), absf(gap) < 130)
