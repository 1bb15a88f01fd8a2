# Asks the physics engine about each point of probes.json in level.tscn, and prints the answers as one JSON list.
#
# In 2D an answer is whether a shape holds the point. In 3D a point is x and z, and its answer is the lowest and the
# highest y at which a shape is, or null.
extends SceneTree

const FAR := 100.0


func _initialize() -> void:
	call_deferred("run")


func run() -> void:
	var scene: Node = load("res://level.tscn").instance()
	root.add_child(scene)
	for _frame in 3:
		yield(self, "physics_frame")
	var file := File.new()
	file.open("res://probes.json", File.READ)
	var answers := []
	for point in parse_json(file.get_as_text()):
		if scene is Spatial:
			answers.append(heights(scene.get_world().direct_space_state, point[0], point[1]))
		else:
			answers.append(not scene.get_world_2d().direct_space_state.intersect_point(Vector2(point[0], point[1])).empty())
	print(to_json(answers))
	quit()


func heights(space: PhysicsDirectSpaceState, x: float, z: float):
	var lowest := space.intersect_ray(Vector3(x, -FAR, z), Vector3(x, FAR, z))
	var highest := space.intersect_ray(Vector3(x, FAR, z), Vector3(x, -FAR, z))
	return [lowest.position.y, highest.position.y] if lowest and highest else null
