extends SceneTree
## Makes the moves of the C example: godot --headless -s tests/trace.gd -- BUNDLE SETUP_JSON SEEDS

const CONCEDED_SEED: int = 3
const CONCEDED_MOVE: int = 2

var _battle := CardwaveBattle.new()
var _seed: int
var _moves: int
var _is_over: bool


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var is_imported := arguments[0].begins_with("res://")
	_battle.bundle = load(arguments[0]) if is_imported else CardwaveBundle.from_file(arguments[0])
	_battle.viewer = 0
	_battle.happened.connect(func(event: Dictionary) -> void: _tell([event]))
	_battle.input_needed.connect(_decide.bind({}))
	_battle.choice_needed.connect(_decide)
	_battle.finished.connect(func(_outcome: String) -> void: _is_over = true)
	for next in int(arguments[2]):
		_seed = next
		_moves = 0
		# Godot's JSON makes every number a float, which a setup takes.
		_is_over = not _battle.start(JSON.parse_string(arguments[1]), _seed)
		while not _is_over:
			_battle.advance(0.25)
		_tell(_battle.state())
		_tell(_battle.carry_over())
	_battle.free()
	quit()


func _decide(choice: Dictionary) -> void:
	var actions := _battle.actions()
	if _moves == 0 and not choice and _battle.think(100).action not in actions:
		_tell("the bot's action is not legal")
	if _seed == CONCEDED_SEED and _moves == CONCEDED_MOVE:
		_battle.concede(1)
	elif choice:
		_battle.load_save(_battle.save())
		_battle.choose(range(choice.fewest))
	else:
		_battle.act(actions[_moves % maxi(actions.size() - 1, 1)])
	_moves += 1


func _tell(value: Variant) -> void:
	print(JSON.stringify(value))
