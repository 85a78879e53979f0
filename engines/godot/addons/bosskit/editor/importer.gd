@tool
extends EditorImportPlugin
# Makes a BossScript of each file, and shows the errors of the fights that the file is part of.
#
# The resource holds only the file's path. A fight is compiled from its files when it is loaded, so
# it cannot go stale when one of the files that it uses is edited.

var _fights: Dictionary[String, BossScript] = {}


func _get_importer_name() -> String:
	return "bosskit.script"


func _get_visible_name() -> String:
	return "Boss Script"


func _get_recognized_extensions() -> PackedStringArray:
	return ["boss", "xml"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "Resource"


# Below the default, so that another addon's importer of XML comes first.
func _get_priority() -> float:
	return 0.5


func _get_import_order() -> int:
	return 0


func _get_preset_count() -> int:
	return 0


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _can_import_threaded() -> bool:
	return false


func _import(
	path: String, saved: String, _options: Dictionary, _a: Array[String], _b: Array[String]
) -> Error:
	if is_script(path):
		_report_on(path)
	return ResourceSaver.save(BossScript.open(path), saved + "." + _get_save_extension())


# A project may have XML files that are not BulletML.
static func is_script(path: String) -> bool:
	if path.get_extension().to_lower() != "xml":
		return true
	# Without its zeros, UTF-16 reads as ASCII too.
	var head := Array(FileAccess.get_file_as_bytes(path).slice(0, 4096))
	var letters := PackedByteArray(head.filter(func(byte: int) -> bool: return byte > 0))
	return letters.get_string_from_ascii().contains("bulletml")


static func find_scripts(folder: String) -> PackedStringArray:
	var found := PackedStringArray()
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return found
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension().to_lower() == "boss":
			found.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		found.append_array(find_scripts(folder.path_join(inner)))
	return found


# A file that another one uses is seldom a whole fight, and would have false errors on its own.
func _report_on(path: String) -> void:
	var outermost := path
	var whole := PackedStringArray()
	var scripts := find_scripts("res://")
	var seen := PackedStringArray([path])
	var next := 0
	while next < seen.size():
		var used := seen[next]
		var users := _users_of(used, scripts)
		next += 1
		outermost = used
		if users.is_empty():
			whole.append(used)
		for user: String in users:
			if not user in seen:
				seen.append(user)
	# Files that all use each other have no outermost one.
	for fight: String in whole if whole else PackedStringArray([outermost]):
		# An open scene's own copy reports as it is refreshed, so a second would say it all twice.
		var shown: BossScript = load(fight) if ResourceLoader.has_cached(fight) else _fresh(fight)
		shown.refresh()
		shown.report()


func _users_of(used: String, scripts: PackedStringArray) -> PackedStringArray:
	var users := PackedStringArray()
	for other: String in scripts:
		if other == used or not _may_name(other, used.get_file()):
			continue
		if used in _fresh(other).get_files():
			users.append(other)
	return users


# Saves compiling every script. A file that is not UTF-8 is compiled to be sure.
static func _may_name(path: String, file: String) -> bool:
	var bytes := FileAccess.get_file_as_bytes(path)
	return 0 in bytes or bytes.hex_encode().contains(file.to_utf8_buffer().hex_encode())


func _fresh(path: String) -> BossScript:
	if not path in _fights or _fights[path].is_stale():
		_fights[path] = BossScript.open(path)
	return _fights[path]
