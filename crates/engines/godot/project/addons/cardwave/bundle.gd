@tool
class_name CardwaveBundle
extends Resource
## The cards that Cardwave has exported. A .ron file in the project loads as one of these.

@export_storage var text: String:
	set(value):
		text = value
		_content = null
## Where the pictures' paths start from.
@export_storage var folder: String

var _content: CardwaveContent


## Reads a bundle that Godot has not imported, such as a mod. Null if it cannot be read.
static func from_file(path: String) -> CardwaveBundle:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		push_error("%s: %s" % [path, error_string(FileAccess.get_open_error())])
		return null
	var bundle := CardwaveBundle.new()
	bundle.text = file.get_as_text()
	bundle.folder = path.get_base_dir()
	return bundle


## What a battle is started with. Null, with an error in the log, if the bundle cannot be played.
func content() -> CardwaveContent:
	if _content == null:
		var compiled := CardwaveContent.new()
		var error := compiled.compile(text)
		if error:
			push_error(error)
			return null
		_content = compiled
	return _content


## The cards of a deck as in a setup, as they are printed. With null, every card.
func cards(deck: Variant = null, language: String = "") -> Array[Dictionary]:
	var all: Array[Dictionary] = []
	var found: Variant = content().cards("" if deck == null else JSON.stringify(deck), language)
	if found is String:
		push_error(found)
	else:
		all.assign(found)
	return all


## The tags of its languages, first the one that it is written in.
func languages() -> PackedStringArray:
	return content().languages()


## The picture that an `art` field names. Null if it names none.
func picture(art: String) -> Texture2D:
	if art.is_empty():
		return null
	var path := folder.path_join(art)
	if ResourceLoader.exists(path):
		return load(path)
	var image := Image.load_from_file(path)
	return ImageTexture.create_from_image(image) if image else null
