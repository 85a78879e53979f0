@tool
extends RefCounted
# What a script adds to a BossFight: a property for each param, and a signal for each event.

const _INT_LOW := -2147483648
const _INT_HIGH := 2147483647

var _names := []  # by id
var _signals: Dictionary[int, StringName] = {}
var _params: Dictionary[String, Dictionary] = {}
var _defaults: Dictionary[String, Variant] = {}


# Signals that the fight has already are kept, with their connections.
func describe(fight: Node, program: BossProgram) -> void:
	_names = program.names() if program else []
	_signals.clear()
	_params.clear()
	_defaults.clear()
	for id: int in _names.size():
		var about: Dictionary = _names[id]
		if about.role == "param":
			_params[about.name] = about
		elif about.role in ["event", "act"]:
			_signals[id] = _add_signal(fight, about)
	var world := BossWorld.new()
	if _params and world.open(program, 0, false, false):
		for param: String in _params:
			_defaults[param] = world.get_value(param, 0)


func name_of(id: int) -> StringName:
	return _names[id].name


func full_name_of(id: int) -> String:
	return "{owner}.{name}".format(_names[id]) if _names[id].owner else _names[id].name


func role_of(id: int) -> String:
	return _names[id].role


func signal_of(id: int) -> StringName:
	return _signals[id]


func list_acts() -> PackedStringArray:
	var acts := PackedStringArray()
	for id: int in _names.size():
		if role_of(id) == "act":
			acts.append(full_name_of(id))
	return acts


func has_param(param: String) -> bool:
	return param in _params


func has_question(wanted: String) -> bool:
	for id: int in _names.size():
		if role_of(id) == "question" and wanted in [_names[id].name, full_name_of(id)]:
			return true
	return false


func default_of(param: String) -> Variant:
	return _defaults.get(param)


func is_default(param: String, value: Variant) -> bool:
	var default: Variant = default_of(param)
	if default is StringName and value is String:
		return default == value
	return typeof(default) == typeof(value) and default == value


# A value whose param is gone is still saved, since the script may only be half edited.
func list_properties(values: Dictionary) -> Array[Dictionary]:
	var properties: Array[Dictionary] = []
	for param: String in _params:
		var property := _property_for(_params[param])
		property.usage = PROPERTY_USAGE_DEFAULT if param in values else PROPERTY_USAGE_EDITOR
		properties.append(property)
	for param: String in values:
		if not param in _params:
			var type := typeof(values[param])
			properties.append({name = "params/" + param, type = type, usage = PROPERTY_USAGE_STORAGE})
	return properties


static func _property_for(about: Dictionary) -> Dictionary:
	var property := {name = "params/" + about.name, type = about.type}
	if about.type == TYPE_STRING_NAME:
		property.merge({hint = PROPERTY_HINT_ENUM, hint_string = ",".join(about.cases)})
	elif about.type == TYPE_INT and (about.low > _INT_LOW or about.high < _INT_HIGH):
		property.merge({hint = PROPERTY_HINT_RANGE, hint_string = "{low},{high}".format(about)})
	elif about.type_name == "angle":
		property.merge(
			{hint = PROPERTY_HINT_RANGE, hint_string = "-360,360,0.1,radians_as_degrees"}
		)
	return property


static func _add_signal(fight: Node, about: Dictionary) -> StringName:
	var signal_name: String = about.name
	if not fight.has_user_signal(signal_name) and signal_name in fight:
		signal_name = "event_" + signal_name
	if not fight.has_user_signal(signal_name):
		var arguments := [{name = "began", type = TYPE_OBJECT}] if about.role == "act" else []
		for field: Dictionary in about.fields:
			arguments.append({name = field.name, type = field.type})
		fight.add_user_signal(signal_name, arguments)
	return signal_name
