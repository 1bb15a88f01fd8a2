//! Small levels, each of which turns on one rule of an engine that is easy to get wrong.

use serde_json::json;

use super::*;

fn imported(path: &str) -> TestApp {
    let app = TestApp::start();
    import(&app, &repository("tests/cases/levels").join(path), &[]).unwrap();
    app
}

#[test]
fn a_collision_layer_is_solid() {
    let wall = zone(&imported("tiled-collision-layer/m.tmx"), "Collision");
    assert_shape(&wall, [0.0, 0.0, 64.0, 32.0], 2048.0);
    assert_eq!(wall["tags"], json!(["Collision", "solid"]));
}

#[test]
fn a_tiled_id_may_be_written_with_a_fraction() {
    let map = r#"{"layers": [{"id": 2.0, "objects": [{"id": 1.0, "width": 2, "height": 3}]}]}"#;
    assert_eq!(each(&upload(&TestApp::start(), "", map).expect(200)["zones"], "id"), ["zone-1"]);
}

#[test]
fn unity_boxes_and_circles_are_sized_as_unity_sizes_them() {
    assert_shape(&zone(&imported("unity-box-auto-tiling.unity"), "Floor"), [-10.0, -0.5, 10.0, 0.5], 20.0);
    assert_shape(&zone(&imported("unity-circle-lossy-scale.unity"), "Aura"), [-2.5, -2.5, 2.5, 2.5], 6.25 * PI);
}

#[test]
fn a_composite_combines_its_members() {
    let app = imported("unity-composite-hole.unity");
    assert_eq!(stored_ids(&app), ["Yard"]);
    assert_shape(&zone(&app, "Yard"), [-5.0, -5.0, 5.0, 5.0], 84.0);
    assert_shape(&zone(&imported("unity-composite-offset-radius.unity"), "Yard"), [99.0, -1.0, 101.0, 1.0], 4.0);
    assert_eq!(stored_ids(&imported("unity-composite-first-or-alone.unity")), ["First", "NoComposite", "Plain"]);

    let yard = text(&repository("tests/cases/levels/unity-composite-hole.unity"));
    let yard = yard.replace("m_Size: {x: 4, y: 4}", "m_Size: {x: 20, y: 4}");
    // Intersect, flip and merge. Members that are only merged stay zones of their own too.
    for (operation, area, zones) in [("2", 40.0, 1), ("4", 100.0, 1), ("1", 140.0, 3)] {
        let file = yard.replace("m_CompositeOperation: 3", &format!("m_CompositeOperation: {operation}"));
        let reply = upload(&app, "dry_run=true&world=other", file).expect(200);
        let found = reply["zones"].as_array().unwrap();
        assert_eq!((found.len(), found[zones - 1]["area"].as_f64()), (zones, Some(area)));
    }
}

#[test]
fn script_fields_are_read_as_unity_saves_them() {
    let expected = json!({
        "m_Damage": 25, "Heat": 3, "<Heat>k__BackingField": 3, "note": "",
        "waves": "1e000000", "levels": 10_000_000, "spots": "0100000002000000",
    });
    assert_eq!(zone(&imported("unity-script-fields.unity"), "Lava")["properties"], expected);
}

#[test]
fn an_override_of_another_prefab_or_of_a_reference_changes_nothing() {
    let pen = zone(&imported("unity-stale-override/Assets/Level.unity"), "Pen");
    assert_shape(&pen, [4.0, -1.0, 6.0, 1.0], 4.0);
    assert_eq!(pen["properties"], json!({"label": ""}));
}

#[test]
fn godot_finds_a_moved_file_and_a_renamed_node() {
    let app = imported("godot-uid/level.tscn");
    assert_eq!(["Shape", "Rim"].map(|id| zone(&app, id)["area"].as_f64()), [Some(100.0), Some(16.0)]);
    assert_shape(&zone(&imported("godot-unique-id/level.tscn"), "Water"), [295.0, -5.0, 305.0, 5.0], 100.0);
}

#[test]
fn godot_classes_are_not_guessed_from_their_names() {
    let app = imported("godot-class-by-suffix.tscn");
    assert_shape(&zone(&app, "UnderTouch"), [100.0, 0.0, 110.0, 10.0], 100.0);
    assert_shape(&zone(&app, "UnderCheck"), [200.0, 0.0, 210.0, 10.0], 100.0);
    assert_shape(&zone(&app, "UnderRatio"), [-50.0, -50.0, -30.0, -30.0], 400.0);
}

#[test]
fn godot_4_unites_outlines() {
    assert_shape(&zone(&imported("godot-nav-outlines.tscn"), "Walk"), [0.0, 0.0, 150.0, 100.0], 15_000.0);
}

#[test]
fn a_shape_has_the_variables_and_the_role_of_its_owner() {
    let app = imported("godot-instance-variables/map.tscn");
    let gate = zone(&app, "Gate");
    assert_eq!(
        (&gate["properties"], &gate["tags"]),
        (&json!({"door_id": 3, "to_map": "cave"}), &json!(["physics-1", "trigger"]))
    );
    assert_eq!(zone(&app, "Wall")["tags"], json!(["physics-1", "solid"]));

    let scene = "[gd_scene format=3]\n[node name=\"Arena\" type=\"Node2D\" groups=[\"pvp\"]]\n\
        script = ExtResource(\"1\")\nlevel = 4\n[node name=\"Polygon2D\" type=\"Polygon2D\" parent=\".\"]\n\
        polygon = PackedVector2Array(0, 0, 4, 0, 0, 3)\n";
    let outline = upload(&app, "", scene).expect(200)["zones"][0].take();
    assert_eq!((&outline["properties"], &outline["tags"]), (&json!({"level": 4}), &json!(["pvp"])));
}

#[test]
fn a_ring_may_be_the_text_of_a_packed_vector_array() {
    let app = TestApp::start();
    assert_eq!(app.put("/zones/a", &json!({"polygon": "[(0, 0), (200, 0), (0, 100)]"})).expect(201)["area"], 10_000.0);
    app.put("/zones/b", &json!({"polygon": "[(0, 0), (200, 0), (0,5, 100)]"})).expect_error(400, "invalid_request");
}
