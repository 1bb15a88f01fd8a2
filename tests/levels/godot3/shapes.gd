# Prints the global outline of each shape in village.tscn, as one JSON object a line.
extends SceneTree


func _initialize() -> void:
	call_deferred("run")


func run() -> void:
	var scene: Node = load("res://village.tscn").instance()
	root.add_child(scene)
	report(scene, scene)
	quit()


func report(scene: Node, node: Node) -> void:
	var points := []
	for point in outline(node):
		var placed: Vector2 = node.to_global(point)
		points.append([placed.x, placed.y])
	if points:
		print(to_json({"path": str(scene.get_path_to(node)), "points": points}))
	for child in node.get_children():
		report(scene, child)


func outline(node: Node) -> Array:
	var points := []
	if node is CollisionPolygon2D:
		points = Array(node.polygon)
	elif node is Polygon2D:
		for index in node.polygon.size() - node.internal_vertex_count:
			points.append(node.polygon[index] + node.offset)
	elif node is NavigationPolygonInstance:
		points = Array(node.navpoly.get_vertices())
	elif node is CollisionShape2D and node.shape is CircleShape2D:
		for index in 128:
			points.append(Vector2(node.shape.radius, 0).rotated(TAU * index / 128))
	elif node is CollisionShape2D:
		for corner in [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]:
			points.append(node.shape.extents * corner)
	return points
