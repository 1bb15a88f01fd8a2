# Pushes the mover of gates.tscn along each of its eight lanes, and prints whether it was stopped, as one JSON list.
extends SceneTree


func _initialize() -> void:
	call_deferred("run")


func run() -> void:
	var scene: Node = load("res://gates.tscn").instance()
	root.add_child(scene)
	for _frame in 3:
		yield(self, "physics_frame")
	var mover: KinematicBody2D = scene.get_node("Mover")
	var answers := []
	for lane in 8:
		answers.append(mover.test_move(Transform2D(0, Vector2(0, lane * 100)), Vector2(100, 0)))
	print(to_json(answers))
	quit()
