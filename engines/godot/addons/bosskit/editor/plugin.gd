@tool
extends EditorPlugin
# Teaches the editor to import and export scripts. The nodes work without it.

const Importer := preload("importer.gd")
const Exporter := preload("exporter.gd")

var _importer: Importer
var _exporter: Exporter


func _enter_tree() -> void:
	_importer = Importer.new()
	_exporter = Exporter.new()
	add_import_plugin(_importer)
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	remove_import_plugin(_importer)
	remove_export_plugin(_exporter)
	_importer = null
	_exporter = null
