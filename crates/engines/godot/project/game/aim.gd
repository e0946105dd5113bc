extends Node2D
## The arc from a card or potion to the pointer, while it waits for a target.

const DOTS: int = 16

var origin: Vector2


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var tip := get_global_mouse_position()
	var bend := Vector2(origin.x, tip.y - 60)
	for dot in range(1, DOTS + 1):
		var place := origin.bezier_interpolate(bend, bend, tip, float(dot) / DOTS)
		draw_circle(place, 3.0 + dot * 0.35, Look.GOLD, true, -1, true)
