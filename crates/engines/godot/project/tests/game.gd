extends SceneTree
## Plays the game to its end through its own screen: godot --headless -s tests/game.gd

var _main: Control
var _pictures: int


func _initialize() -> void:
	Engine.time_scale = 50.0
	seed(2)
	_main = load("res://game/main.tscn").instantiate()
	root.add_child(_main)
	_play.call_deferred()


func _play() -> void:
	var battle: CardwaveBattle = _main.get_node("Battle")
	var overlay: Control = _main.get_node("Overlay")
	_buttons(overlay).back().pressed.emit()
	while battle.state().outcome == null:
		await process_frame
		var actions := battle.actions()
		if battle.is_paused:
			continue
		if overlay.visible:
			_answer(overlay)
		elif actions.size() == 1:
			_main.get_node("Hud").turn_ended.emit()
		elif actions:
			_main.get_node("Hand").picked.emit(actions[0].subject)
			_main.get_node("Stage").unit_clicked.emit(actions[0].target)
	for card in battle.bundle.cards():
		_pictures += int(battle.bundle.picture(card.art) != null)
	print("%d fights, %d pictures" % [battle.state().campaign.fights, _pictures])
	_main.free()
	quit()


func _answer(overlay: Control) -> void:
	for view: Node in overlay.find_children("*", "Panel", true, false):
		if view is CardView and view.clicked.has_connections():
			view.clicked.emit()
			return
	_buttons(overlay)[0].pressed.emit()


func _buttons(overlay: Control) -> Array[Node]:
	return overlay.find_children("*", "Button", true, false)
