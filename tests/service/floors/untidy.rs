//! Meshes as engines really bake them.

use super::*;

/// The warnings of a mesh, and the path from the first tile to the one east of it.
fn crossing(faces: &[[Point; 4]], options: Value) -> (String, Value) {
    let (app, mut zone) = (TestApp::start(), mesh_of(faces));
    zone["mesh"]["step"] = options["step"].clone();
    zone["weld"] = options["weld"].clone();
    let warnings = app.put("/zones/it", &zone).expect(201)["warnings"].to_string();
    (warnings, trips(&app, "/zones/it/path", &[[[5.0, 0.0, 5.0], [15.0, 0.0, 5.0]]], json!({})).remove(0))
}

fn west() -> [Point; 4] {
    deck([0, 0, 0], [10, 0, 10])
}

fn east(gap: f64, rise: f64) -> [Point; 4] {
    deck([10, 0, 0], [20, 0, 10]).map(|[x, y, z]| [x + gap, y + rise, z])
}

#[test]
fn each_fault_is_mended_and_named() {
    let upright = [[10.0, 0.0, 0.0], [10.0, 3.0, 0.0], [10.0, 3.0, 10.0], [10.0, 0.0, 10.0]];
    let mut turned = east(0.0, 0.0);
    turned.reverse();
    for (faces, warning) in [
        (vec![west(), deck([10, 0, 3], [20, 0, 7])], "T-junction"),
        (vec![west(), east(1e-5, 0.0)], "across a gap"),
        (vec![west(), east(0.0, 0.4)], "step in height"),
        (vec![west(), east(0.0, 0.0), upright], "upright"),
        (vec![west(), turned], "turned round"),
        (vec![west(), east(0.0, 0.0), west()], "overlap"),
        (vec![west(), east(-1.0, 0.0)], "overlap"),
    ] {
        let (warnings, path) = crossing(&faces, json!({}));
        assert!(warnings.contains(warning), "{warning} is not in {warnings}");
        assert_near(&path["length"], 10.0);
    }
    assert_eq!(crossing(&[west(), east(0.0, 0.0)], json!({})).0, "[]");
}

#[test]
fn step_and_weld_say_how_far_apart_tiles_may_be() {
    for (tile, options) in [
        (east(0.0, 0.6), json!({"step": 0.7})),
        (east(0.05, 0.0), json!({"weld": 0.1})),
        (east(-0.05, 0.05), json!({"weld": 0.1})),
    ] {
        assert_eq!(crossing(&[west(), tile], json!({})).1["found"], false);
        assert_near(&crossing(&[west(), tile], options).1["length"], 10.0);
    }
}
