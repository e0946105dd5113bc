extends Control
## Joins the battle to the screen. The rules are all in the bundle.

const SAVE_FILE := "user://road.save"

const Stage := preload("stage.gd")
const Hand := preload("hand.gd")
const Hud := preload("hud.gd")
const Aim := preload("aim.gd")
const Overlay := preload("overlay.gd")

## What New Game starts.
@export var setup: Dictionary = {"campaign": "first_road"}

## Events that have yet to be shown.
var _story: Array[Dictionary] = []
## The card or potion that waits for a target.
var _aiming: int

@onready var _battle: CardwaveBattle = $Battle
@onready var _stage: Stage = $Stage
@onready var _hand: Hand = $Hand
@onready var _hud: Hud = $Hud
@onready var _aim: Aim = $Aim
@onready var _overlay: Overlay = $Overlay


func _ready() -> void:
	theme = Look.theme()
	_battle.happened.connect(_story.append)
	_battle.state_changed.connect(_tell_story.unbind(1))
	_battle.cue.connect(_on_cue)
	_battle.refused.connect(_on_refused)
	_battle.input_needed.connect(_save)
	_battle.choice_needed.connect(_save.unbind(1))
	_battle.finished.connect(func(_outcome: String) -> void: DirAccess.remove_absolute(SAVE_FILE))
	_hand.picked.connect(_pick)
	_hud.potion_picked.connect(_pick)
	_hud.potion_dropped.connect(_battle.discard_potion)
	_hud.turn_ended.connect(_end_turn)
	_hud.pile_opened.connect(_open_pile)
	_stage.unit_clicked.connect(_target)
	_stage.unit_hovered.connect(_forecast)
	_overlay.answered.connect(_answer)
	_overlay.visibility_changed.connect(func() -> void: _hud.is_covered = _overlay.visible)
	_aim.hide()
	_hud.hide()
	_show_menu(ProjectSettings.get_setting("application/config/name"))


func _input(event: InputEvent) -> void:
	if Look.is_click(event, MOUSE_BUTTON_RIGHT) or event.is_action_pressed("ui_cancel"):
		_set_aiming(0)


func _show_menu(title: String) -> void:
	var buttons: Dictionary[String, Callable] = {}
	if FileAccess.file_exists(SAVE_FILE):
		buttons["Continue"] = func() -> void:
			_begin(_battle.load_save(FileAccess.get_file_as_string(SAVE_FILE)))
	buttons["New Game"] = func() -> void: _begin(_battle.start(setup))
	_overlay.show_menu(title, buttons)


func _begin(has_begun: bool) -> void:
	if not has_begun:
		_overlay.show_menu("That game cannot be played", {"Back": _show_menu.bind("")})
		return
	_overlay.hide()
	_hud.show()
	_stage.clear()


func _save() -> void:
	# A crash while writing then leaves the last save whole.
	var file := FileAccess.open(SAVE_FILE + ".new", FileAccess.WRITE)
	if file == null or not file.store_string(_battle.save()):
		_hud.announce("The game could not be saved")
		return
	file.close()
	DirAccess.rename_absolute(SAVE_FILE + ".new", SAVE_FILE)


## The battle waits while its events are shown one by one, and then the screen takes up its state.
func _tell_story() -> void:
	_battle.is_paused = true
	while not _story.is_empty():
		var seconds := _animate(_story.pop_front())
		if seconds > 0.0:
			await get_tree().create_timer(seconds).timeout
	_battle.is_paused = false
	_show_state(_battle.state())


func _animate(event: Dictionary) -> float:
	match event.type:
		"card_played":
			_hand.throw(event.card)
		"item_gained":
			_hud.announce("You gain " + _battle.entity(event.item).name)
		"fight_began", "fight_ended":
			_stage.clear()
			_hand.show_cards(_battle.bundle, [])
		"ended":
			return 0.6
	return _stage.animate(event)


func _show_state(state: Dictionary) -> void:
	_stage.show_units(_battle.bundle, state)
	_hand.show_cards(_battle.bundle, _hand_of(state))
	_hud.show_state(_battle.bundle, state)
	if state.choice:
		_overlay.show_choice(_battle.bundle, state.choice, state.wares)
	elif state.outcome and state.awaiting == "input":
		_show_menu("The road is yours" if state.outcome == "win" else "The road ends here")


## With one enemy left, the cards show their figures against it.
func _hand_of(state: Dictionary) -> Array:
	var cards: Array = state.units[0].zones.hand
	var enemies: Array = state.units.filter(
		func(unit: Dictionary) -> bool: return unit.side == "enemy" and unit.is_alive
	)
	if enemies.size() != 1:
		return cards
	return cards.map(
		func(card: Dictionary) -> Dictionary: return _battle.entity(card.entity, enemies[0].entity)
	)


func _on_cue(_name: String, _at: int, gate: String) -> void:
	if gate:
		_battle.hold_until(gate, _stage.drop_comet().finished)


func _on_refused(message: String, code: String) -> void:
	if code != "busy":
		_hud.announce(message.left(1).to_upper() + message.substr(1))


## A card or potion is used at once, unless it has several targets to pick from.
func _pick(subject: int) -> void:
	if _battle.is_paused:
		return
	var ways := _battle.actions().filter(func(action: Dictionary) -> bool: return action.subject == subject)
	_set_aiming(subject if ways.size() > 1 and subject != _aiming else 0)
	if ways.size() <= 1:
		_use(subject, 0)


func _target(unit: int) -> void:
	if _aiming and _use(_aiming, unit):
		_set_aiming(0)


func _use(subject: int, target: int) -> bool:
	if _battle.entity(subject).has("is_potion"):
		return _battle.use_potion(subject, target)
	return _battle.play(subject, target)


func _set_aiming(subject: int) -> void:
	_forecast(0)
	_aiming = subject
	_hand.raised = subject
	_aim.visible = subject != 0
	_aim.origin = get_global_mouse_position()


func _forecast(unit: int) -> void:
	_stage.show_preview(_battle.preview(_aiming, unit) if _aiming and unit else {})
	if _aiming:
		_hand.show_aimed(_battle.bundle, _battle.entity(_aiming, unit))


func _end_turn() -> void:
	_set_aiming(0)
	if not _battle.is_paused:
		_battle.end_turn()


func _answer(picks: PackedInt32Array) -> void:
	if _battle.choose(picks):
		_overlay.hide()


func _open_pile(zone: String) -> void:
	var cards: Array = _battle.deck() if zone == "deck" else _battle.state().units[0].zones[zone]
	_overlay.show_pile(_battle.bundle, zone.capitalize(), cards)
