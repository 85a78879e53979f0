@tool
extends EditorPlugin
# Teaches the editor to import, show and export scripts. The nodes work without it.

const Importer := preload("importer.gd")
const Exporter := preload("exporter.gd")
const Inspector := preload("inspector.gd")

var _importer: Importer
var _exporter: Exporter
var _inspector: Inspector


func _enter_tree() -> void:
	_importer = Importer.new()
	_exporter = Exporter.new()
	_inspector = Inspector.new()
	add_import_plugin(_importer)
	add_export_plugin(_exporter)
	add_inspector_plugin(_inspector)


func _exit_tree() -> void:
	remove_import_plugin(_importer)
	remove_export_plugin(_exporter)
	remove_inspector_plugin(_inspector)
	_importer = null
	_exporter = null
	_inspector = null
