@tool
extends EditorImportPlugin
## Makes a resource of each bundle. Godot would leave a .ron file out of an exported game.


func _get_importer_name() -> String:
	return "cardwave.bundle"


func _get_visible_name() -> String:
	return "Cardwave Bundle"


func _get_recognized_extensions() -> PackedStringArray:
	return ["ron"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "Resource"


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _import(
	source: String, saved: String, _options: Dictionary, _variants: Array[String], _made: Array[String]
) -> Error:
	var bundle := CardwaveBundle.from_file(source)
	if bundle == null or bundle.content() == null:
		return ERR_PARSE_ERROR
	return ResourceSaver.save(bundle, saved + "." + _get_save_extension())
