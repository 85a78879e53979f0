@tool
@icon("icons/script.svg")
class_name BossScript
extends Resource
## A fight's script: a [code].boss[/code] or BulletML file, with the files that it uses.
##
## Load one as any resource, and give it to a [BossFight]. It is compiled when it is first needed,
## and emits [signal Resource.changed] when [method refresh] has compiled an edit.

## Where its main file is.
@export_storage var source_path := ""

var _text := ""  # stands for the main file, if it is not empty
var _latest: BossProgram  # the last attempt to compile
var _working: BossProgram  # the last that had no errors
var _read: Dictionary[String, String] = {}  # the MD5 of each file that the last attempt asked for
var _reported := false


## A script from a file that was not imported, such as one in [code]user://[/code].
static func open(path: String) -> BossScript:
	var opened := BossScript.new()
	opened.source_path = path
	return opened


## A script from text. Its [code]use[/code] lines find files as if it were at [param path].
static func from_text(text: String, path := "res://script.boss") -> BossScript:
	var made := open(path)
	made._text = text + "\n"
	return made


## Whether it can be played. After an edit with errors, its last good version still can.
func is_valid() -> bool:
	_compile_once()
	return _working != null


## Its errors and warnings. Each has [code]is_error[/code], [code]code[/code], [code]file[/code],
## [code]line[/code], [code]column[/code], [code]message[/code] and [code]hint[/code].
func get_diagnostics() -> Array[Dictionary]:
	_compile_once()
	var all: Array[Dictionary] = []
	all.assign(_latest.diagnostics())
	for found: Dictionary in all:
		found.file = _locate(found.file)
	return all


## Prints its errors and warnings in Godot's output, once for each version of its files.
func report() -> void:
	var all := get_diagnostics()
	if _reported:
		return
	_reported = true
	for found: Dictionary in all:
		var words: String = found.message + (" (%s)" % found.hint if found.hint else "")
		_latest.print_at(found.is_error, words, found.file, found.line)


## The path of every file that it needs.
func get_files() -> PackedStringArray:
	_compile_once()
	return PackedStringArray(Array(_latest.files()).map(_locate))


## Whether one of its files has changed since it was compiled.
func is_stale() -> bool:
	for path: String in _read:
		if _read[path] != _md5_of_file(path):
			return true
	return false


## Compiles it again if it is stale, and reports any errors. Returns whether there is a new version.
## Each [BossFight] that plays it then reloads.
func refresh() -> bool:
	if not is_stale():
		return false
	_latest = null
	report()
	if _working != _latest:
		return false
	emit_changed()
	return true


## Searches the fight for softlocks, as [code]bosskit check[/code] does, and waits for the result.
## That has a [code]verdict[/code] ("proved", "fault", "suspected", "none-found" or "error"), a
## [code]report[/code] to print, and a [code]replay[/code] that leads to what was found.
## [param bot] plays the game's part, and the search starts from the end of [param replay].
func check(bot := "", replay := "", states := 200_000) -> Dictionary:
	_compile_once()
	return _latest.check(bot, replay, states)


func _list_errors() -> PackedStringArray:
	var errors := PackedStringArray()
	for found: Dictionary in get_diagnostics():
		if found.is_error:
			errors.append("{file}:{line}: {message}".format(found))
	return errors


func _get_program() -> BossProgram:
	report()
	return _working


func _compile_once() -> void:
	if _latest:
		return
	_latest = BossProgram.new()
	_read.clear()
	_reported = false
	if _latest.compile(source_path.trim_prefix(_root()), _read_file):
		_working = _latest


# The compiler takes plain paths, so it is given what follows "res://" or "user://".
func _root() -> String:
	return source_path.get_slice("://", 0) + "://" if "://" in source_path else ""


func _locate(path: String) -> String:
	return path if path.is_absolute_path() else (_root() + path).simplify_path()


func _read_file(path: String) -> Variant:
	var located := _locate(path)
	if _text and located == source_path:
		return _text.to_utf8_buffer()
	_read[located] = _md5_of_file(located)
	var file := FileAccess.open(located, FileAccess.READ)
	if not file:
		return null
	return file.get_buffer(file.get_length())


static func _md5_of_file(path: String) -> String:
	return FileAccess.get_md5(path) if FileAccess.file_exists(path) else ""
