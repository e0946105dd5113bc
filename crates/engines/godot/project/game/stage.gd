extends Control
## The units, and what happens to them.

signal unit_clicked(unit: int)
signal unit_hovered(unit: int)

const TOP: float = 172.0
const MIDDLES: Dictionary[String, float] = {"player": 270.0, "enemy": 910.0}

var _views: Dictionary[int, UnitView] = {}


func show_units(bundle: CardwaveBundle, state: Dictionary) -> void:
	var standing := {}
	for unit: Dictionary in state.units:
		if unit.entity in state.line:
			standing[unit.entity] = unit
	for unit: int in _views.keys():
		if unit not in standing:
			_dismiss(unit)
	for side in MIDDLES:
		var line: Array = state.line.filter(func(unit: int) -> bool: return standing[unit].side == side)
		var spacing := minf(200.0, 680.0 / maxi(line.size(), 1))
		for place in line.size():
			var x := MIDDLES[side] + (place - (line.size() - 1) / 2.0) * spacing - UnitView.SIZE.x / 2
			_view_at(line[place], Vector2(x, TOP)).show_unit(bundle, standing[line[place]])


## Each fight numbers its units afresh.
func clear() -> void:
	for unit: int in _views.keys():
		_dismiss(unit)


func show_preview(preview: Dictionary) -> void:
	for view: UnitView in _views.values():
		view.show_forecast("")
	for hit: Dictionary in preview.get("hits", []):
		if hit.unit in _views:
			var most := "" if hit.damage == hit.most_damage else " to %d" % hit.most_damage
			_views[hit.unit].show_forecast("%d%s%s" % [hit.damage, most, ", kills" if hit.kills else ""])


## Shows an event, and gives the seconds to wait before the next.
func animate(event: Dictionary) -> float:
	var view: UnitView = _views.get(event.get("target", event.get("unit", 0)))
	if view == null:
		return 0.0
	match event.type:
		"damaged":
			if event.kind == "attack" and event.source in _views:
				_views[event.source].lunge(50.0 * signf(view.position.x - _views[event.source].position.x))
			view.flash(Look.RED if event.lost else Look.BLUE)
			view.change_hp(-event.lost)
			_float(view, str(-event.lost) if event.lost else "Blocked", Look.RED if event.lost else Look.BLUE)
		"healed" when event.amount > 0:
			view.change_hp(event.amount)
			_float(view, "+%d" % event.amount, Look.GREEN)
		"block_gained":
			view.flash(Look.BLUE)
			_float(view, "+%d block" % event.amount, Look.BLUE)
		"acted":
			view.flash(Look.PAPER)
		"died", "left":
			_dismiss(event.unit)
		_:
			return 0.0
	return 0.28


## The starter's one cue. The battle waits at its gate until this has landed.
func drop_comet() -> Tween:
	var comet := Look.badge(self, "", Look.GOLD, Rect2(300, -90, 80, 80))
	var tween := create_tween().set_ease(Tween.EASE_IN).set_trans(Tween.TRANS_QUAD)
	tween.tween_property(comet, "position", Vector2(MIDDLES.enemy - 40, TOP + 130), 0.6)
	tween.tween_callback(comet.queue_free)
	return tween


func _view_at(unit: int, place: Vector2) -> UnitView:
	if unit not in _views:
		var view := UnitView.new()
		view.position = place
		view.modulate.a = 0.0
		view.clicked.connect(unit_clicked.emit.bind(unit))
		view.mouse_entered.connect(unit_hovered.emit.bind(unit))
		view.mouse_exited.connect(unit_hovered.emit.bind(0))
		add_child(view)
		view.create_tween().tween_property(view, "modulate:a", 1.0, 0.3)
		_views[unit] = view
	_views[unit].create_tween().tween_property(_views[unit], "position", place, 0.2)
	return _views[unit]


func _dismiss(unit: int) -> void:
	var view := _views[unit]
	_views.erase(unit)
	view.mouse_filter = Control.MOUSE_FILTER_IGNORE
	view.create_tween().tween_property(view, "modulate:a", 0.0, 0.4).finished.connect(view.queue_free)


func _float(view: UnitView, text: String, colour: Color) -> void:
	var label := Look.label(
		self, text, 34, Rect2(view.position + Vector2(0, 90), Vector2(UnitView.SIZE.x, 40))
	)
	label.add_theme_color_override("font_color", colour.lightened(0.35))
	label.add_theme_constant_override("outline_size", 10)
	var tween := label.create_tween().set_parallel()
	tween.tween_property(label, "position:y", label.position.y - 60, 0.8)
	tween.tween_property(label, "modulate:a", 0.0, 0.3).set_delay(0.5)
	tween.chain().tween_callback(label.queue_free)
