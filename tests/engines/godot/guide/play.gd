extends SceneTree
# Makes the scene that the guide has its reader make in the editor, and clicks until the boss falls.


func _init() -> void:
	var game := Node2D.new()
	game.set_script(load("res://game.gd"))
	var fight := BossFight.new()
	fight.name = "BossFight"
	fight.boss_script = load("res://golem.boss")
	game.add_child(fight)
	var bullets := BossBullets.new()
	bullets.name = "BossBullets"
	bullets.fight = fight
	game.add_child(bullets)
	root.add_child.call_deferred(game)
	for frame in 300:
		await physics_frame
		if frame % 20 == 0:
			var click := InputEventMouseButton.new()
			click.button_index = MOUSE_BUTTON_LEFT
			click.pressed = true
			root.push_input(click)
	quit()
