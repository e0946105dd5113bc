class_name Look
## The game's colours, and the few kinds of widget that it is made of.

const SCREEN := Vector2(1280, 720)
const INK := Color("23203a")
const PANEL := Color("353255")
const PAPER := Color("f6f1e4")
const GOLD := Color("f5c04a")
const RED := Color("e0524d")
const GREEN := Color("7fd67c")
const BLUE := Color("5a9be6")


static func box(fill: Color, radius: int = 10, edge: Color = Color.TRANSPARENT) -> StyleBoxFlat:
	var style := StyleBoxFlat.new()
	style.bg_color = fill
	style.set_corner_radius_all(radius)
	style.set_border_width_all(3 if edge.a > 0 else 0)
	style.border_color = edge
	return style


static func theme() -> Theme:
	var made := Theme.new()
	made.default_font_size = 19
	var fills := {"normal": PANEL, "hover": PANEL.lightened(0.2), "pressed": INK, "disabled": INK}
	for state: String in fills:
		var style := box(fills[state], 10, PANEL if state == "disabled" else GOLD.darkened(0.25))
		style.content_margin_left = 20
		style.content_margin_right = 20
		style.content_margin_top = 9
		style.content_margin_bottom = 9
		made.set_stylebox(state, "Button", style)
	var tooltip := box(INK, 6, PANEL)
	tooltip.set_content_margin_all(10)
	made.set_stylebox("panel", "TooltipPanel", tooltip)
	made.set_font_size("font_size", "TooltipLabel", 16)
	return made


## Centred in `rect`, if it is given one.
static func label(parent: Node, text: String, font_size: int, rect: Rect2 = Rect2()) -> Label:
	var made := Label.new()
	made.text = text
	made.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	made.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	made.add_theme_font_size_override("font_size", font_size)
	made.add_theme_color_override("font_color", PAPER)
	made.add_theme_color_override("font_outline_color", INK)
	made.add_theme_constant_override("outline_size", 4)
	return _place(parent, made, rect)


static func badge(parent: Node, text: String, fill: Color, rect: Rect2) -> Label:
	var made := label(parent, text, int(rect.size.y * 0.55), rect)
	made.add_theme_stylebox_override("normal", box(fill, int(rect.size.y), INK))
	return made


static func button(parent: Node, text: String, action: Callable, rect: Rect2 = Rect2()) -> Button:
	var made := Button.new()
	made.text = text
	made.focus_mode = Control.FOCUS_NONE
	made.pressed.connect(action)
	return _place(parent, made, rect)


static func picture(parent: Node, texture: Texture2D, rect: Rect2) -> TextureRect:
	var made := TextureRect.new()
	made.texture = texture
	made.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	made.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_COVERED
	made.mouse_filter = Control.MOUSE_FILTER_IGNORE
	return _place(parent, made, rect)


## A status, relic or potion, with a figure in its corner and its text as a tooltip.
static func icon(parent: Node, bundle: CardwaveBundle, thing: Dictionary, figure: Variant) -> TextureRect:
	var made := picture(parent, bundle.picture(thing.art), Rect2(0, 0, 36, 36))
	made.mouse_filter = Control.MOUSE_FILTER_PASS
	made.tooltip_text = "%s\n%s" % [thing.name, thing.text]
	if made.texture == null:
		badge(made, thing.name.left(1), PANEL, Rect2(0, 0, 36, 36))
	if figure != null:
		label(made, str(figure), 16, Rect2(20, 18, 20, 20))
	return made


static func is_click(event: InputEvent, which: MouseButton = MOUSE_BUTTON_LEFT) -> bool:
	return event is InputEventMouseButton and event.pressed and event.button_index == which


static func clear(parent: Node) -> void:
	for child in parent.get_children():
		parent.remove_child(child)
		child.queue_free()


static func _place(parent: Node, made: Control, rect: Rect2) -> Control:
	made.position = rect.position
	made.custom_minimum_size = rect.size
	parent.add_child(made)
	return made
