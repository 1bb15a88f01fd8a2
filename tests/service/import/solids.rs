//! 3D shapes, which become their shadows on the ground.

use serde_json::json;

use super::*;

#[track_caller]
fn assert_solid(zone: &Value, bounds: [f64; 4], area: f64, heights: [f64; 2], tag: &str) {
    assert_shape(zone, bounds, area);
    let found = ["min", "max"].map(|end| zone["definition"]["height"][end].as_f64().unwrap());
    assert!(found.iter().zip(heights).all(|(found, right)| (found - right).abs() < 1e-4), "{found:?}");
    assert_eq!((&zone["plane"], zone["tags"].as_array().unwrap().last()), (&json!("xz"), Some(&json!(tag))));
}

#[test]
fn unity_colliders_have_their_shadows_their_heights_and_their_roles() {
    let app = TestApp::start();
    let reply = upload(&app, "", text(&level("unity/Assets/Scenes/Arena.unity"))).expect(200);
    assert_solid(&zone(&app, "Wall"), [4.5, -4.0, 5.5, 4.0], 8.0, [0.0, 2.0], "solid");
    assert_solid(&zone(&app, "Ball"), [-6.0, -6.0, -4.0, -4.0], PI, [0.0, 2.0], "body");
    assert_solid(&zone(&app, "Beam"), [-6.0, 4.5, -2.0, 5.5], 3.0 + PI / 4.0, [0.5, 1.5], "trigger");
    assert!(reply["warnings"][0].as_str().unwrap().starts_with(r#""Beam" is round, tilted"#), "{reply}");
}

#[test]
fn a_navigation_mesh_is_one_zone_with_all_its_floors() {
    let app = TestApp::start();
    upload(&app, "", text(&level("godot4/bridge.tscn"))).expect(200);
    assert_solid(&zone(&app, "Post"), [6.0, 6.0, 8.0, 8.0], PI, [1.0, 3.0], "solid");
    assert_solid(&zone(&app, "Hero"), [0.5, 0.5, 1.5, 1.5], PI / 4.0, [1.0, 3.0], "body");
    assert_shape(&zone(&app, "Paths"), [0.0, 0.0, 20.0, 10.0], 212.0);
    for point in app.get("/zones/Paths/sample?n=200&seed=1").expect(200)["points"].as_array().unwrap() {
        let [x, y] = ["x", "y"].map(|axis| point[axis].as_f64().unwrap());
        let is_on_the_bridge = (2.0..4.0).contains(&x) && y > 3.0;
        assert!(is_on_the_bridge || (y - 1.0 - (x - 10.0).max(0.0) / 5.0).abs() < 1e-9, "{point}");
    }
}

#[test]
fn a_level_with_both_kinds_of_shape_is_2d_unless_the_plane_says_otherwise() {
    let app = TestApp::start();
    let sign = "[node name=\"Sign\" type=\"Polygon2D\" parent=\".\"]\npolygon = PackedVector2Array(0, 0, 4, 0, 0, 3)\n";
    let scene = text(&level("godot4/bridge.tscn")) + sign;
    let flat = upload(&app, "dry_run=true", scene.clone()).expect(200);
    assert_eq!(each(&flat["zones"], "id"), ["Sign"]);
    assert_skipped(&flat, "Post", "--plane xz");
    let deep = upload(&app, "dry_run=true&plane=xz", scene).expect(200);
    assert_eq!(each(&deep["zones"], "id"), ["Paths", "Ground", "Post", "Hero"]);
    assert_skipped(&deep, "Sign", "--plane xy");
}
