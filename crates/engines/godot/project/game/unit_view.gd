class_name UnitView
extends Control
## A player or an enemy, with its health, statuses and intent.

signal clicked

const SIZE := Vector2(180, 250)
const BAR := Rect2(20, 222, 140, 18)
const INTENT_COLOURS: Dictionary[String, Color] = {
	"attack": Look.RED, "defend": Look.BLUE, "buff": Color("3f8556"), "debuff": Color("8a5fc9")
}

var _figure: TextureRect
var _details := Control.new()
var _forecast: Label
var _hp: int
var _max_hp: int
## The share of the bar that is filled, which follows the HP.
var _shown_share: float = 1.0
var _age: float = randf() * TAU


func _init() -> void:
	size = SIZE
	_figure = Look.picture(self, null, Rect2(0, 36, 180, 180))
	_figure.pivot_offset = Vector2(90, 180)
	add_child(_details)
	_forecast = Look.label(self, "", 30, Rect2(0, 100, SIZE.x, 40))
	_forecast.add_theme_constant_override("outline_size", 10)


func show_unit(bundle: CardwaveBundle, unit: Dictionary) -> void:
	_figure.texture = bundle.picture(unit.art)
	_hp = unit.hp
	_max_hp = unit.max_hp
	tooltip_text = unit.name
	Look.clear(_details)
	if _figure.texture == null:
		Look.badge(_details, unit.name.left(1), Look.PANEL, Rect2(40, 110, 100, 100))
	if unit.block > 0:
		Look.badge(_details, str(unit.block), Look.BLUE, Rect2(-4, 214, 34, 34))
	if unit.intent:
		_show_intent(unit.intent)
	for place: int in unit.statuses.size():
		var status: Dictionary = unit.statuses[place]
		Look.icon(_details, bundle, status, status.stacks).position = Vector2(16 + 38 * place, 248)


## What the card under the pointer would do to it. Empty for nothing.
func show_forecast(text: String) -> void:
	_forecast.text = text


func lunge(distance: float) -> void:
	var tween := create_tween()
	tween.tween_property(_figure, "position:x", distance, 0.12)
	tween.tween_property(_figure, "position:x", 0.0, 0.2)


func flash(colour: Color) -> void:
	_figure.modulate = colour * 2.0
	create_tween().tween_property(_figure, "modulate", Color.WHITE, 0.3)


## Moves the bar ahead of the next state, in time with an animation.
func change_hp(amount: int) -> void:
	_hp = clampi(_hp + amount, 0, _max_hp)


func _show_intent(intent: Dictionary) -> void:
	var words: String = "?" if intent.is_hidden else intent.name
	if intent.damage != null:
		words += " %d" % intent.damage + (" × %d" % intent.hits if intent.hits > 1 else "")
	var colour: Color = INTENT_COLOURS.get(intent.look, Look.PANEL)
	Look.badge(_details, words, colour, Rect2(15, 0, 150, 32))
	if intent.text:
		tooltip_text += "\n" + intent.text


func _process(delta: float) -> void:
	_age += delta
	_figure.scale.y = 1.0 + 0.015 * sin(_age * 2.2)
	_shown_share = move_toward(_shown_share, float(_hp) / maxi(_max_hp, 1), delta * 1.5)
	queue_redraw()


func _draw() -> void:
	draw_style_box(Look.box(Color(0, 0, 0, 0.25), 12), Rect2(30, 202, 120, 16))
	draw_style_box(Look.box(Look.INK, 9), BAR.grow(2))
	draw_style_box(Look.box(Look.RED, 8), Rect2(BAR.position, BAR.size * Vector2(_shown_share, 1)))
	var words := "%d / %d" % [_hp, _max_hp]
	var start := BAR.position + Vector2(0, 14)
	draw_string(get_theme_default_font(), start, words, HORIZONTAL_ALIGNMENT_CENTER, BAR.size.x, 14)


func _gui_input(event: InputEvent) -> void:
	if Look.is_click(event):
		clicked.emit()
