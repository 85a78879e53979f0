@tool
extends EditorExportPlugin
# Godot leaves imported files out of a game, and exports what they became. A BossScript needs its
# files themselves, so this puts them back.

const Importer := preload("importer.gd")

var _added: Dictionary[String, bool] = {}


func _get_name() -> String:
	return "bosskit"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	_added.clear()


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	var settings := ConfigFile.new()
	if settings.load(path + ".import") != OK:
		return
	if settings.get_value("remap", "importer", "") != "bosskit.script":
		return
	_add(path)
	if Importer.is_script(path):
		for file: String in BossScript.open(path).get_files():
			_add(file)


func _add(path: String) -> void:
	if not path in _added and FileAccess.file_exists(path):
		_added[path] = true
		add_file(path, FileAccess.get_file_as_bytes(path), false)
