extends SceneTree
# Loads every script of the project. override.cfg makes each of the analyser's warnings an error.


func _init() -> void:
	quit(1 if count_bad_scripts("res://") > 0 else 0)


func count_bad_scripts(folder: String) -> int:
	var count := 0
	for inner: String in DirAccess.get_directories_at(folder):
		count += count_bad_scripts(folder.path_join(inner))
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			var script: GDScript = load(folder.path_join(file))
			count += 0 if script and script.can_instantiate() else 1
	return count
