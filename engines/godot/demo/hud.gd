extends CanvasLayer
## What both fights share: the boss's health, a line of status, the ending, and the keys.

@export var fight: BossFight
@export var help := ""
@export_file("*.tscn") var other_scene := ""

@onready var _health: ProgressBar = $Health
@onready var _status: Label = $Status
@onready var _banner: Label = $Banner


func _ready() -> void:
	($Help as Label).text = help + "   R: again   Tab: other boss   F5: save a replay"
	fight.finished.connect(func(ending: StringName) -> void: _banner.text = "You %s" % ending)
	fight.faulted.connect(func(report: String) -> void: _banner.text = report.get_slice("\n", 0))
	fight.replaced.connect(func() -> void: _banner.text = "")


func show_state(boss_health: float, status: String) -> void:
	_health.value = boss_health
	_status.text = status


func _input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key or not key.pressed or key.echo:
		return
	match key.keycode:
		KEY_R:
			get_tree().reload_current_scene.call_deferred()
		KEY_TAB:
			get_tree().change_scene_to_file.call_deferred(other_scene)
		KEY_F5:
			var path := ProjectSettings.globalize_path("user://last.replay")
			print(path, ": ", error_string(fight.save_replay(path)))
