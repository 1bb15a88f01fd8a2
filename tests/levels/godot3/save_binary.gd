# Saves each scene of this project in Godot's binary format, plain and compressed, beside its text.
extends SceneTree


func _init() -> void:
	for name in ["village", "solids", "tiles"]:
		var scene: PackedScene = load("res://%s.tscn" % name)
		ResourceSaver.save("res://%s-plain.scn" % name, scene)
		ResourceSaver.save("res://%s-compressed.scn" % name, scene, ResourceSaver.FLAG_COMPRESS)
	quit()
