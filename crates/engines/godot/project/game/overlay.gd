extends ColorRect
## What covers the battle: a Choice, a shop, a pile of cards or a menu.

signal answered(picks: PackedInt32Array)

const MOST_COLUMNS: int = 6

var _picks: PackedInt32Array = []


func _ready() -> void:
	size = Look.SCREEN
	color = Color(Look.INK, 0.78)


## `buttons` has what each does, by its words.
func show_menu(title: String, buttons: Dictionary[String, Callable]) -> void:
	var column := _open(title, 56)
	for words in buttons:
		_centred_button(column, words, buttons[words])


func show_pile(bundle: CardwaveBundle, title: String, cards: Array) -> void:
	var column := _open(title, 30)
	var grid := _grid(column, cards.size())
	for card: Dictionary in cards:
		_card(grid, bundle, card)
	var back := _centred_button(column, "Back", hide)
	back.shortcut = Shortcut.new()
	back.shortcut.events = InputMap.action_get_events("ui_cancel")


## A shop shows all its wares, and those that are no options cannot be bought.
func show_choice(bundle: CardwaveBundle, choice: Dictionary, wares: Array) -> void:
	_picks.clear()
	var column := _open(choice.prompt, 30)
	var shown: Array = choice.options if wares.is_empty() else wares
	var faces := shown.filter(func(option: Dictionary) -> bool: return option.card or option.item)
	var grid := _grid(column, faces.size())
	for index in shown.size():
		var option: Dictionary = shown[index]
		var place: int = index if wares.is_empty() else choice.options.find(option)
		if option in faces:
			_offer(grid, bundle, option, place, choice)
		else:
			_centred_button(column, option.name, _pick.bind(place, choice, null))
	if choice.fewest < choice.most:
		_centred_button(column, "Done", func() -> void: answered.emit(_picks))
	if choice.can_skip:
		_centred_button(column, "Leave" if wares else "Skip", answered.emit.bind(PackedInt32Array()))


func _offer(
	grid: Control, bundle: CardwaveBundle, option: Dictionary, place: int, choice: Dictionary
) -> void:
	var view := _card(grid, bundle, option.card if option.card else option.item)
	if option.price != null:
		Look.badge(view, "%d gold" % option.price, Look.GOLD.darkened(0.3), Rect2(33, 206, 90, 28))
	if place < 0:
		view.modulate = Color(0.55, 0.55, 0.6)
		return
	view.clicked.connect(_pick.bind(place, choice, view))
	view.mouse_entered.connect(view.outline.bind(true))
	view.mouse_exited.connect(func() -> void: view.outline(place in _picks))


func _pick(place: int, choice: Dictionary, view: CardView) -> void:
	if place in _picks:
		_picks.erase(place)
	else:
		_picks.append(place)
	if view:
		view.outline(place in _picks)
	if _picks.size() == choice.most:
		answered.emit(_picks)


func _open(title: String, font_size: int) -> Control:
	Look.clear(self)
	show()
	var scroll := ScrollContainer.new()
	scroll.position = Vector2(0, 52)
	scroll.size = Look.SCREEN - scroll.position
	add_child(scroll)
	var column := VBoxContainer.new()
	column.alignment = BoxContainer.ALIGNMENT_CENTER
	column.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	column.size_flags_vertical = Control.SIZE_EXPAND_FILL
	column.add_theme_constant_override("separation", 26)
	scroll.add_child(column)
	Look.label(column, title, font_size)
	return column


func _grid(column: Control, count: int) -> Control:
	var grid := GridContainer.new()
	grid.columns = clampi(count, 1, MOST_COLUMNS)
	grid.visible = count > 0
	grid.size_flags_horizontal = Control.SIZE_SHRINK_CENTER
	grid.add_theme_constant_override("h_separation", 26)
	grid.add_theme_constant_override("v_separation", 30)
	column.add_child(grid)
	return grid


func _card(grid: Control, bundle: CardwaveBundle, card: Dictionary) -> CardView:
	var view := CardView.new()
	view.mouse_filter = Control.MOUSE_FILTER_PASS
	grid.add_child(view)
	view.show_card(bundle, card)
	return view


func _centred_button(column: Control, words: String, action: Callable) -> Button:
	var button := Look.button(column, words, action, Rect2(0, 0, 260, 0))
	button.size_flags_horizontal = Control.SIZE_SHRINK_CENTER
	return button
