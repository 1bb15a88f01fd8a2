use std::f64::consts::FRAC_1_SQRT_2;

use serde_json::json;

use super::*;

fn shapes() -> (TestApp, Value) {
    let app = TestApp::start();
    let reply = upload(&app, "", text(&level("godot4/shapes.tscn"))).expect(200);
    (app, reply)
}

#[test]
fn a_shape_with_a_default_name_takes_the_name_groups_and_fields_of_its_area() {
    let pond = zone(&shapes().0, "Pond");
    assert_shape(&pond, [80.0, -5.0, 120.0, 5.0], 400.0);
    assert_eq!(pond["tags"], json!(["water", "fish", "physics-1", "trigger"]));
    let fields = json!({"depth": 2.5, "position_hint": [1, 2], "owner": "Ann \"the net\"", "stock": {"carp": 3}});
    assert_eq!(pond["properties"], fields);
}

#[test]
fn each_shape_is_what_the_engine_draws() {
    let (app, _) = shapes();
    assert_shape(&zone(&app, "Oval"), [80.0, -10.0, 120.0, 10.0], PI * 200.0);
    let lean = 10.0 * FRAC_1_SQRT_2;
    assert_shape(&zone(&app, "Leaning"), [-lean, 0.0, 10.0, lean], 10.0 * lean);
    assert_shape(&zone(&app, "Frame"), [99.0, -1.0, 111.0, 11.0], 44.0);
    assert_shape(&zone(&app, "Faces"), [100.0, 0.0, 110.0, 10.0], 50.0);
    assert_shape(&zone(&app, "Unbaked"), [100.0, 0.0, 110.0, 10.0], 100.0);
    // In Godot 3, an outline inside another is a hole.
    upload(&app, "prefix=old-", text(&level("godot4/shapes.tscn")).replace("format=3", "format=2")).expect(200);
    assert_shape(&zone(&app, "old-Unbaked"), [100.0, 0.0, 110.0, 10.0], 96.0);
    let capsule_area = |id| zone(&app, id)["area"].as_f64().unwrap().round();
    assert_eq!(["Pill", "old-Pill"].map(capsule_area), [200.0 + 314.0, 400.0 + 314.0]);
}

#[test]
fn what_is_not_imported_is_listed_with_its_reason() {
    let (_, reply) = shapes();
    assert_eq!(each(&reply["skipped"], "name"), ["Shut", "Flat", "Elsewhere"]);
    assert_skipped(&reply, "Shut", "disabled");
    assert_skipped(&reply, "Flat", "no area");
    assert_skipped(&reply, "Elsewhere", "command line");
}

/// The `engines` suite holds the whole of this scene to Godot's own reading.
#[test]
fn instanced_and_inherited_scenes_are_followed_with_their_overrides() {
    let app = TestApp::start();
    import(&app, &level("godot3/village.tscn"), &[]).unwrap();
    let north = zone(&app, "North");
    assert_shape(&north, [1100.0, 100.0, 1140.0, 130.0], 1000.0);
    assert_eq!(
        (&north["tags"], &north["properties"]),
        (&json!(["shelter", "physics-1", "trigger"]), &json!({"beds": 2}))
    );
    assert_eq!(zone(&app, "Inn")["tags"], json!(["shelter", "trade", "physics-1", "trigger"]));
    assert_shape(&zone(&app, "Door-North-Porch"), [1156.0, 94.0, 1164.0, 106.0], 96.0);
    assert!((zone(&app, "Door-Inn-Porch")["area"].as_f64().unwrap() - 3600.0).abs() < 1e-6);
    assert_shape(&zone(&app, "Street"), [1005.0, 5.0, 1095.0, 45.0], 3600.0);
    assert_eq!(zone(&app, "Street")["warnings"], json!([]));
    assert_shape(&zone(&app, "Adrift"), [7.0, 9.0, 17.0, 19.0], 50.0);
}

#[test]
fn an_upload_keeps_the_zones_of_instances_and_deletes_what_the_scene_itself_lost() {
    let app = TestApp::start();
    let village = level("godot3/village.tscn");
    import(&app, &village, &[]).unwrap();
    let edited = text(&village).replace(r#""Adrift" type="Polygon2D""#, r#""Adrift" type="Node2D""#);
    let reply = upload(&app, "source=village.tscn", edited).expect(200);
    assert_eq!(each(&reply["skipped"], "name"), ["North", "Inn", "Stable"]);
    assert_eq!(reply["deleted"], json!(["Adrift"]));
}
