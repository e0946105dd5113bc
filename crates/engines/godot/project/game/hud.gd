extends Control
## Around the battle: gold, relics and potions above, and energy, the piles and End Turn below.

signal potion_picked(potion: int)
signal potion_dropped(potion: int)
signal pile_opened(zone: String)
signal turn_ended

## While the overlay is up, only the bar at the top can be used.
var is_covered: bool:
	set(value):
		is_covered = value
		_below.visible = _is_fighting and not is_covered

var _is_fighting: bool
var _top := Control.new()
var _below := Control.new()
var _energy: Label
var _end_turn: Button
var _piles: Dictionary[String, Button] = {}


func _ready() -> void:
	# The bar stays above a shop, where a potion can be dropped to make room.
	_top.z_index = 11
	add_child(_top)
	add_child(_below)
	_energy = Look.badge(_below, "", Look.GOLD.darkened(0.2), Rect2(44, 550, 110, 64))
	_end_turn = Look.button(_below, "End Turn", turn_ended.emit, Rect2(1100, 554, 156, 56))
	_piles.deck = Look.button(_below, "", pile_opened.emit.bind("deck"), Rect2(24, 650, 150, 0))
	_piles.discard = Look.button(_below, "", pile_opened.emit.bind("discard"), Rect2(1100, 650, 156, 0))


func show_state(bundle: CardwaveBundle, state: Dictionary) -> void:
	var player: Dictionary = state.units[0]
	_is_fighting = state.turn > 0 and state.outcome == null
	_below.visible = _is_fighting and not is_covered
	_energy.text = "%d/%d" % [player.energy, player.max_energy]
	_end_turn.disabled = state.awaiting != "input"
	for zone in _piles:
		_piles[zone].text = "%s  %d" % [zone.capitalize(), player.zones[zone].size()]

	Look.clear(_top)
	Look.label(_top, "", 1, Rect2(0, 0, Look.SCREEN.x, 52)).add_theme_stylebox_override(
		"normal", Look.box(Look.INK, 0)
	)
	Look.label(_top, "%d / %d HP" % [player.hp, player.max_hp], 19, Rect2(10, 0, 130, 52)).modulate = (
		Look.RED.lightened(0.35)
	)
	Look.label(_top, "%d gold" % state.variables.get("gold", 0), 19, Rect2(140, 0, 110, 52)).modulate = (
		Look.GOLD
	)
	if state.campaign:
		var where: String = "Fight %d" % state.campaign.fights if state.campaign.encounter else "In camp"
		Look.label(_top, where, 19, Rect2(1150, 0, 120, 52))
	_show_items(bundle, state)


## A few words that fade.
func announce(text: String) -> void:
	var label := Look.label(self, text, 26, Rect2(0, 92, Look.SCREEN.x, 40))
	label.z_index = 12
	var tween := label.create_tween()
	tween.tween_property(label, "position:y", 62.0, 1.0)
	tween.tween_property(label, "modulate:a", 0.0, 0.3)
	tween.tween_callback(label.queue_free)


func _show_items(bundle: CardwaveBundle, state: Dictionary) -> void:
	for slot: int in state.belt:
		Look.badge(_top, "", Look.PANEL, Rect2(268 + 48 * slot, 4, 44, 44))
	for slot: int in state.potions.size():
		var potion: Dictionary = state.potions[slot]
		var icon := Look.icon(_top, bundle, potion, null)
		icon.position = Vector2(272 + 48 * slot, 8)
		icon.tooltip_text += "\nClick to use it, or right-click to drop it."
		icon.gui_input.connect(_on_potion_input.bind(potion.entity))
	for place: int in state.relics.size():
		var relic: Dictionary = state.relics[place]
		Look.icon(_top, bundle, relic, relic.counter).position = Vector2(300 + 48 * (state.belt + place), 8)


func _on_potion_input(event: InputEvent, potion: int) -> void:
	if Look.is_click(event):
		potion_picked.emit(potion)
	elif Look.is_click(event, MOUSE_BUTTON_RIGHT):
		potion_dropped.emit(potion)
