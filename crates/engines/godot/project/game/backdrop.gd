extends Node2D
## A road at dusk.

const HORIZON: float = 350.0
const SKY_TOP := Color("1f2147")
const SKY_LOW := Color("a8587a")


func _draw() -> void:
	var width := Look.SCREEN.x
	var corners := [Vector2.ZERO, Vector2(width, 0), Vector2(width, HORIZON), Vector2(0, HORIZON)]
	draw_polygon(corners, [SKY_TOP, SKY_TOP, SKY_LOW, SKY_LOW])
	var dice := RandomNumberGenerator.new()
	dice.seed = 3
	for star in 50:
		var place := Vector2(dice.randf_range(0, width), dice.randf_range(50, 220))
		draw_circle(place, dice.randf_range(0.7, 1.6), Color(Look.PAPER, 0.6), true, -1, true)
	draw_circle(Vector2(540, 262), 58, Color("f2b880"), true, -1, true)
	_hills(268, 30, 0.007, Color("5a4274"))
	_hills(308, 20, 0.011, Color("41365f"))
	draw_rect(Rect2(0, HORIZON, width, Look.SCREEN.y), Color("353a55"))
	draw_rect(Rect2(0, HORIZON + 14, width, 48), Color("57506c"))
	draw_rect(Rect2(0, 505, width, Look.SCREEN.y), Color("282842"))


func _hills(height: float, swell: float, frequency: float, colour: Color) -> void:
	var outline: PackedVector2Array = [Vector2(Look.SCREEN.x, HORIZON), Vector2(0, HORIZON)]
	for x in range(0, int(Look.SCREEN.x) + 1, 8):
		outline.append(Vector2(x, height + swell * sin(x * frequency + height)))
	draw_colored_polygon(outline, colour)
