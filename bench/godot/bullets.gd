extends SceneTree
## Times a frame of 20,000 bullets, with the addon and in plain GDScript. See docs/guides/godot.md.

const PlainBullets := preload("plain_bullets.gd")
const ROUNDS := 15
const FRAMES := 20
const PLAYER := Vector2(2150, 2000)
const RADIUS := 20.0

var _fight := BossFight.new()
var _bullets := BossBullets.new()


func _initialize() -> void:
	_fight.boss_script = BossScript.open("res://bench/swarm.boss")
	_fight.recording = BossFight.Recording.NEVER
	_fight.start()
	_bullets.fight = _fight
	for frame: int in 20:
		_fight.step()
	var plain := PlainBullets.new()
	var sides: Array[Callable] = [_run_frame, plain.run_frame]
	var times: Array[Array] = [[], []]
	var hits: Array[int] = [0, 0]
	for turn: int in 2 * ROUNDS:
		var side := turn % 2
		var started := _microseconds_used()
		for frame: int in FRAMES:
			hits[side] += sides[side].call(PLAYER, RADIUS)
		times[side].append((_microseconds_used() - started) / FRAMES)
	var ours := _median(times[0])
	var theirs := _median(times[1])
	var drawn := _bullets.get_multimesh("Dot").visible_instance_count
	print("bosskit   %6.0f us a frame, %d bullets, %d hits" % [ours, drawn, hits[0]])
	print("GDScript  %6.0f us a frame, %d bullets, %d hits" % [theirs, plain.positions.size(), hits[1]])
	print("%.1fx the speed" % (theirs / ours))
	_fight.free()
	_bullets.free()
	# Floats and fixed point round apart, so a few bullets at the circle's edge may differ.
	quit(0 if drawn == plain.positions.size() and absi(hits[0] - hits[1]) * 100 < hits[1] else 1)


func _run_frame(player: Vector2, radius: float) -> int:
	_fight.step()
	_bullets.redraw()
	return _fight.hits(player, radius)


# This thread's processor time, which a busy machine does not add to. Linux counts it up on a sleep.
func _microseconds_used() -> float:
	OS.delay_usec(1)
	var counts := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line()
	return counts.get_slice(" ", 0).to_int() / 1000.0


func _median(times: Array) -> float:
	times.sort()
	return times[times.size() >> 1]
