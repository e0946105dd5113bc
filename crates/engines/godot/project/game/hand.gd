extends Control
## The player's cards, fanned out. They fly in from the deck, and off to the discard pile.

signal picked(card: int)

const DECK_PILE := Vector2(-20, 540)
const DISCARD_PILE := Vector2(1140, 540)
const WIDTH: float = 830.0

## The card that waits for a target.
var raised: int

var _views: Dictionary[int, CardView] = {}
var _order: Array[int] = []
var _hovered: int


func show_cards(bundle: CardwaveBundle, cards: Array) -> void:
	_order.clear()
	for card: Dictionary in cards:
		_order.append(card.entity)
		var view: CardView = _views[card.entity] if card.entity in _views else _deal(card.entity)
		view.show_card(bundle, card)
		view.move_to_front()
		# Every card is refused while a wave runs, and greying them all would flicker.
		if card.refusal_code != "busy":
			view.modulate = Color.WHITE if card.refusal == null else Color(0.6, 0.6, 0.68)
	for card: int in _views.keys():
		if card not in _order:
			_send_off(card, DISCARD_PILE)


## Shows a card with its figures against a target.
func show_aimed(bundle: CardwaveBundle, card: Dictionary) -> void:
	if card.entity in _views:
		_views[card.entity].show_card(bundle, card)


func throw(card: int) -> void:
	if card in _views:
		_send_off(card, Vector2((Look.SCREEN.x - CardView.SIZE.x) / 2, 110))


func _process(delta: float) -> void:
	var spacing := minf(CardView.SIZE.x + 4, WIDTH / maxi(_order.size(), 1))
	var ease_by := 1.0 - exp(-14.0 * delta)
	for place in _order.size():
		var card := _order[place]
		if card not in _views:
			continue
		var offset := place - (_order.size() - 1) / 2.0
		var is_up := card == raised or (card == _hovered and raised == 0)
		var goal := Vector2((Look.SCREEN.x - CardView.SIZE.x) / 2 + offset * spacing, 496)
		goal.y += 0.0 if is_up else 8 + offset * offset * 1.6
		var view := _views[card]
		view.position = view.position.lerp(goal, ease_by)
		view.rotation = lerpf(view.rotation, 0.0 if is_up else offset * 0.025, ease_by)
		view.scale = view.scale.lerp(Vector2.ONE * (1.15 if is_up else 1.0), ease_by)
		view.z_index = int(is_up)


func _deal(card: int) -> CardView:
	var view := CardView.new()
	view.position = DECK_PILE
	view.scale = Vector2.ONE * 0.2
	view.clicked.connect(picked.emit.bind(card))
	view.mouse_entered.connect(_hover.bind(view, true))
	view.mouse_exited.connect(_hover.bind(view, false))
	add_child(view)
	_views[card] = view
	return view


func _hover(view: CardView, is_over: bool) -> void:
	view.outline(is_over)
	_hovered = view.entity if is_over else 0


func _send_off(card: int, goal: Vector2) -> void:
	var view := _views[card]
	_views.erase(card)
	view.mouse_filter = Control.MOUSE_FILTER_IGNORE
	var tween := view.create_tween().set_parallel().set_ease(Tween.EASE_OUT).set_trans(Tween.TRANS_CUBIC)
	tween.tween_property(view, "position", goal, 0.35)
	tween.tween_property(view, "scale", Vector2.ONE * 0.5, 0.35)
	tween.tween_property(view, "modulate:a", 0.0, 0.2).set_delay(0.2)
	tween.chain().tween_callback(view.queue_free)
