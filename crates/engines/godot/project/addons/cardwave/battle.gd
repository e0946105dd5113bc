class_name CardwaveBattle
extends Node
## One battle or campaign, which runs by itself each frame until it needs a player.
##
## Entities are ints, and 0 is none. States, cards and events are dictionaries with the fields of
## Cardwave's JSON. An input returns false, and emits [signal refused], if it is not allowed.

## The wave is over, and [method actions] has what the player can do.
signal input_needed
## Answer it with [method choose].
signal choice_needed(choice: Dictionary)
## The battle, or the whole campaign, is over.
signal finished(outcome: String)
## It comes after the signals of the events that led to it.
signal state_changed(state: Dictionary)
signal refused(message: String, code: String)
## The wave has stopped at a gate that is held.
signal gate_reached(gate: String)
## Every event, before its own signal below if it has one.
signal happened(event: Dictionary)
signal turn_started(turn: int, unit: int)
signal card_played(card: int, target: int)
## A zone is empty for none.
signal card_moved(card: int, from: String, to: String)
signal damaged(source: int, target: int, amount: int, blocked: int)
signal healed(target: int, amount: int)
signal block_gained(target: int, amount: int)
signal status_changed(holder: int, status: int, from: int, to: int)
signal acted(unit: int)
signal died(unit: int)
## Start an animation. If it has a gate, give that to [method hold_until].
signal cue(name: String, at: int, gate: String)
signal fight_began(number: int, encounter: String)
signal fight_ended(outcome: String)

## The fields of each event that its signal has.
const SIGNAL_FIELDS: Dictionary[String, Array] = {
	"turn_started": ["turn", "unit"],
	"card_played": ["card", "target"],
	"card_moved": ["card", "from", "to"],
	"damaged": ["source", "target", "amount", "blocked"],
	"healed": ["target", "amount"],
	"block_gained": ["target", "amount"],
	"status_changed": ["holder", "status", "from", "to"],
	"acted": ["unit"],
	"died": ["unit"],
	"cue": ["name", "at", "gate"],
	"fight_began": ["number", "encounter"],
	"fight_ended": ["outcome"],
}

## Setting it during a battle moves that onto the new cards. If they do not fit, it stays as it was.
@export var bundle: CardwaveBundle:
	set(value):
		if not _has_begun or (_is_sound(value) and _succeeded(_game.reload(value.content()))):
			bundle = value
## The unit whose eyes the state and the events are for. The player is 1, and 0 sees everything.
@export var viewer: int = 1
## One of the bundle's languages, or "pseudo". Empty for the one that it is written in.
@export var language: String = "":
	set(value):
		if not _has_begun or _succeeded(_game.set_language(value)):
			language = value
## In a debug build, lets the Cardwave editor attach to this game.
@export var live_link: bool = false

## Stops the battle from running, as while an animation plays.
var is_paused: bool = false

var _game := CardwaveGame.new()
var _has_begun: bool = false
## What the last signal asked for, until an input is given.
var _announced: String = ""
## The signals that each gate is held for.
var _holders: Dictionary = {}


func _ready() -> void:
	if live_link and OS.is_debug_build():
		_succeeded(CardwaveContent.open_link(ProjectSettings.get_setting("application/config/name")))


func _process(delta: float) -> void:
	advance(delta)


## Begins with a setup such as `{"enemies": ["brute"]}` or `{"campaign": "first_road"}`.
func start(setup: Dictionary, random_seed: int = randi()) -> bool:
	return _is_sound(bundle) and _begun(_game.start(bundle.content(), JSON.stringify(setup), random_seed))


## Goes on from what [method save] gave. Gates that were held then are released.
func load_save(text: String) -> bool:
	if not _is_sound(bundle) or not _begun(_game.load_save(bundle.content(), text)):
		return false
	for gate: String in state().held_gates:
		release(gate)
	return true


func save() -> String:
	return _game.save()


## A scenario that plays the battle again up to now. Empty unless its setup had `"record": true`.
func recording() -> String:
	return _game.recording()


## All that lasts, as a setup that needs only its enemies.
func carry_over() -> Dictionary:
	return _dictionary(_game.carry_over())


## Lets time pass and runs the wave, which it does by itself each frame.
func advance(seconds: float) -> void:
	if is_paused or not _has_begun:
		return
	var awaiting: String = _game.run(seconds)
	var events := _dictionaries(_game.take_events(viewer))
	var is_new := awaiting != _announced
	_announced = awaiting
	for event in events:
		_emit(event)
	if not events.is_empty() or (is_new and awaiting != "steps"):
		state_changed.emit(state())
	if is_new and _announced == awaiting:
		_announce(awaiting)


func state() -> Dictionary:
	return _dictionary(_game.state(viewer))


## A unit, card, status, relic or potion, with a card's text against a target. Empty if it is hidden.
func entity(id: int, target: int = 0) -> Dictionary:
	return _dictionary(_game.entity(viewer, id, target))


## The cards that a unit has yet to draw, by name.
func deck() -> Array[Dictionary]:
	return _dictionaries(_game.deck(viewer))


## Ending the turn comes last. There are none during a wave, or once the battle is over.
func actions() -> Array[Dictionary]:
	return _dictionaries(_game.actions())


## Whom a card or potion would hit, and for how much. Empty if it cannot be played so.
func preview(subject: int, target: int = 0) -> Dictionary:
	return _dictionary(_game.preview(subject, target))


## The bot's best move so far, for whoever is to decide. Call it each frame until `is_done`.
## It plays out `slice` more moves of its `budget`. Empty during a wave.
func think(budget: int = 0, slice: int = 0) -> Dictionary:
	return _dictionary(_game.think(budget, slice))


## Takes one of the [method actions]. With a `player`, it is refused unless it is theirs.
func act(action: Dictionary, player: int = 0) -> bool:
	return _accepted(_game.act(JSON.stringify(action), player))


func play(card: int, target: int = 0) -> bool:
	return act({"kind": "play", "subject": card, "target": target})


func use_potion(potion: int, target: int = 0) -> bool:
	return act({"kind": "use_potion", "subject": potion, "target": target})


func end_turn() -> bool:
	return act({"kind": "end_turn"})


## Answers with places among the options, from 0. With none, it skips.
func choose(picks: PackedInt32Array, player: int = 0) -> bool:
	return _accepted(_game.choose(picks, player))


func concede(player: int = viewer) -> bool:
	return _accepted(_game.concede(player))


func discard_potion(potion: int) -> bool:
	return _accepted(_game.discard_potion(potion))


## Moves a relic or potion to a place among its like, from 0.
func move_item(item: int, place: int) -> bool:
	return _accepted(_game.move_item(item, place))


## Holds a gate, so that a Wait on it pauses until it is released, or for five seconds at most.
func hold(gate: String) -> void:
	_game.hold(gate)


func release(gate: String) -> void:
	_game.release(gate)
	if _announced == "gate":
		_announced = ""


## Holds a gate until a signal comes, such as a tween's `finished`. It can be awaited.
func hold_until(gate: String, done: Signal) -> void:
	hold(gate)
	var waiting: Array = _holders.get_or_add(gate, [])
	waiting.append(done)
	await done
	waiting.erase(done)
	# A battle that has begun since has lists of its own.
	if waiting.is_empty() and is_same(waiting, _holders.get(gate)):
		release(gate)


func _emit(event: Dictionary) -> void:
	happened.emit(event)
	var type: String = event.type
	if type in ["fault", "question_fault"]:
		push_error(event.text)
	if type in SIGNAL_FIELDS:
		var arguments: Array = [type]
		for field: String in SIGNAL_FIELDS[type]:
			arguments.append("" if event[field] == null else event[field])
		callv("emit_signal", arguments)


func _announce(awaiting: String) -> void:
	match awaiting:
		"choice":
			choice_needed.emit(state().choice)
		"gate":
			gate_reached.emit(state().gate)
		"input" when state().outcome != null:
			finished.emit(state().outcome)
		"input":
			input_needed.emit()


func _is_sound(given: CardwaveBundle) -> bool:
	return _succeeded("" if given else "this battle was given no bundle") and given.content() != null


func _begun(error: String) -> bool:
	if not error:
		_has_begun = true
		_holders.clear()
		_succeeded(_game.set_language(language))
		_announced = ""
	return _succeeded(error)


func _succeeded(error: String) -> bool:
	if error:
		push_error(error)
	return error.is_empty()


func _accepted(refusal: String) -> bool:
	if refusal:
		refused.emit(refusal, _game.refusal_code)
	else:
		_announced = ""
	return refusal.is_empty()


static func _dictionary(found: Variant) -> Dictionary:
	return {} if found == null else found


static func _dictionaries(found: Variant) -> Array[Dictionary]:
	var all: Array[Dictionary] = []
	if found != null:
		all.assign(found)
	return all
