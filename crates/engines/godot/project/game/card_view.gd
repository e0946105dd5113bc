class_name CardView
extends Panel
## A card, relic or potion, face up.

signal clicked

const SIZE := Vector2(156, 216)

var entity: int


func _init() -> void:
	custom_minimum_size = SIZE
	pivot_offset = Vector2(SIZE.x / 2, SIZE.y)
	mouse_default_cursor_shape = Control.CURSOR_POINTING_HAND
	outline(false)


func show_card(bundle: CardwaveBundle, card: Dictionary) -> void:
	entity = card.entity
	Look.clear(self)
	var is_item := card.has("is_potion")
	Look.picture(self, bundle.picture(card.art), Rect2(38, 12, 80, 80) if is_item else Rect2(6, 6, 144, 90))
	var title: String = card.name + "+".repeat(card.get("upgrades", 0))
	Look.label(self, title, 17, Rect2(0, 96, SIZE.x, 26)).modulate = (
		Look.GREEN if card.get("upgrades", 0) else Color.WHITE
	)
	_write(card.get("parts", [{"text": card.text, "number": null}]), card.text.length())
	var explained: Array = card.keywords.map(func(it: Dictionary) -> String: return it.name + ": " + it.text)
	tooltip_text = "\n".join(explained)
	if not is_item and str(card.cost) != "unplayable":
		Look.badge(self, str(card.cost).to_upper(), Look.GOLD.darkened(0.2), Rect2(-9, -9, 38, 38))


func outline(is_lit: bool) -> void:
	var style := Look.box(Look.PANEL, 10, Look.GOLD if is_lit else Look.PANEL.lightened(0.25))
	style.shadow_color = Color(0, 0, 0, 0.35)
	style.shadow_size = 6
	add_theme_stylebox_override("panel", style)


func _gui_input(event: InputEvent) -> void:
	if Look.is_click(event):
		clicked.emit()


## A figure that a modifier has raised is green, one that it has lowered is red, and a keyword is gold.
func _write(parts: Array, length: int) -> void:
	var text := RichTextLabel.new()
	text.position = Vector2(9, 122)
	text.size = Vector2(SIZE.x - 18, 88)
	text.scroll_active = false
	text.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	text.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	text.mouse_filter = Control.MOUSE_FILTER_IGNORE
	text.add_theme_font_size_override("normal_font_size", 15 if length < 56 else 12)
	for part: Dictionary in parts:
		var shift: int = signi(part.number.value - part.number.printed) if part.number else 0
		var plain := Look.GOLD if part.get("link") else Look.PAPER
		text.push_color([Look.RED.lightened(0.3), plain, Look.GREEN][shift + 1])
		text.add_text(part.text)
		text.pop()
	add_child(text)
