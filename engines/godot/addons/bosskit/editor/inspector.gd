@tool
extends EditorInspectorPlugin
# Shows what a BossScript offers the game, which neither the Signals dock nor completion can know.

const _HEADINGS: Dictionary[String, String] = {
	"input": "Inputs, for set_input",
	"message": "Messages, for post",
	"event": "Events, which are signals",
	"act": "Extern acts, for a BossAnimator",
	"question": "Extern fns, for set_answerer",
}


func _can_handle(object: Object) -> bool:
	return object is BossScript


func _parse_begin(object: Object) -> void:
	var shown := object as BossScript
	var open := Button.new()
	open.text = "Open in External Program"
	open.pressed.connect(OS.shell_open.bind(ProjectSettings.globalize_path(shown.source_path)))
	add_custom_control(open)
	var label := RichTextLabel.new()
	label.fit_content = true
	label.selection_enabled = true
	label.text = describe(shown)
	add_custom_control(label)


static func describe(shown: BossScript) -> String:
	var errors := shown._list_errors()
	if errors:
		return "\n".join(errors)
	var names: Array = shown._working.names()
	var sections := PackedStringArray()
	for role: String in _HEADINGS:
		var lines := PackedStringArray([_HEADINGS[role]])
		for about: Dictionary in names:
			if about.role == role:
				lines.append("  " + _declaration_of(about))
		if lines.size() > 1:
			sections.append("\n".join(lines))
	return "\n\n".join(sections)


static func _declaration_of(about: Dictionary) -> String:
	var full_name: String = "{owner}.{name}".format(about) if about.owner else about.name
	if about.role == "input":
		return "%s: %s" % [full_name, about.type_name]
	var fields := PackedStringArray()
	for field: Dictionary in about.fields:
		fields.append("{name}: {type_name}".format(field))
	return "%s(%s)" % [full_name, ", ".join(fields)] if fields else full_name
