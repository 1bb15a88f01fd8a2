//! Every shape, the transform, the planes and heights.

use serde_json::{Value, json};

use crate::harness::TestApp;
use crate::zones::square;

/// Stores the zone, and checks that the definition given back is the same zone.
#[track_caller]
fn put(app: &TestApp, definition: &Value) -> Value {
    let reply = app.put("/zones/a", definition);
    assert!(reply.status < 300, "{}", reply.text());
    assert_eq!(app.put("/zones/a", &app.get("/zones/a").json()["definition"]).expect(200), reply.json());
    reply.json()
}

/// The mesh's vertices as sorted `[x, y, z]`, with `null` for an absent axis.
fn vertices(app: &TestApp) -> Value {
    let mesh = app.get("/zones/a/mesh").expect(200);
    let axes = |vertex: &Value| ["x", "y", "z"].map(|axis| vertex[axis].as_f64());
    let mut vertices: Vec<_> = mesh["vertices"].as_array().unwrap().iter().map(axes).collect();
    vertices.sort_by(|a, b| a.partial_cmp(b).unwrap());
    json!(vertices)
}

fn samples(app: &TestApp) -> Vec<Value> {
    app.get("/zones/a/sample?n=200&seed=1").expect(200)["points"].as_array().unwrap().clone()
}

#[test]
fn every_shape_gives_its_area() {
    let app = TestApp::start();
    let (big, small) = (square(4), square(2));
    let polygon =
        json!({"coordinates": [[[0, 0, 1, 9], [4, 0, 1, 9], [0, 4, 1, 9]]], "bbox": [0, 0, 4, 4], "type": "Polygon"});
    let apart = json!({"type": "MultiPolygon", "coordinates": [[[[9, 0], [10, 0], [9, 2]]], []]});
    for (definition, area) in [
        (json!({"vertices": {"points": big}, "holes": [{"Points": small}, []]}), 12.0),
        (json!({"paths": [big, small]}), 12.0),
        (json!({"paths": [big, {"points": small}], "fill": "NonZero"}), 16.0),
        (json!({"geometry": polygon}), 8.0),
        (json!({"geometry": {"type": "Feature", "properties": {"type": 1}, "geometry": polygon}}), 8.0),
        (json!({"geometry": {"type": "GeometryCollection", "geometries": [polygon, apart]}}), 9.0),
        (json!({"wkt": "polygon((0 0,4 0,0 4e0))"}), 8.0),
        (json!({"wkt": "SRID=3857;MULTIPOLYGON(EMPTY,((0 0 1,4 0 1,0 4 1,0 0 1)))"}), 8.0),
        (json!({"wkt": "GeometryCollection (POLYGON ZM ((0 0 1 2, 4 0 1 2, 0 4 1 2)),\r\nPOLYGON EMPTY)"}), 8.0),
        (json!({"rect": {"min": [-1, -2], "max": {"x": 1, "y": 2}}}), 8.0),
        (json!({"circle": {"center": [5, 5], "radius": 2, "segments": 4.0}}), 8.0),
    ] {
        let summary = put(&app, &definition);
        assert_eq!(summary["area"], area, "{definition}");
    }
    let circle = put(&app, &json!({"circle": {"radius": 1}}));
    assert_eq!((&circle["vertex_count"], &circle["bounds"]["max"]), (&json!(128), &json!({"x": 1.0, "y": 1.0})));
    assert!((circle["area"].as_f64().unwrap() - 64.0 * (std::f64::consts::TAU / 128.0).sin()).abs() < 1e-14);
    put(&app, &json!({"wkt": "POLYGON M ((0 0 7, 1 0 7, 0 1 7))"}));
    assert_eq!(vertices(&app)[0], json!([0.0, 0.0, null]));
}

#[test]
fn repairs_are_reported_and_cut_short() {
    let app = TestApp::start();
    let bow_tie = put(&app, &json!({"polygon": [[0, 0], [4, 4], [4, 0], [0, 4]]}));
    assert!(bow_tie["area"] == 8.0 && bow_tie["warnings"][0].as_str().unwrap().contains("(2, 2)"), "{bow_tie}");

    let paths: Vec<_> = [square(4)].into_iter().chain((0..30).map(|x| json!([[x, 1], [x, 2]]))).collect();
    let warnings = put(&app, &json!({"paths": paths}))["warnings"].take();
    assert_eq!(warnings[0], "paths[1] has 2 distinct points, so it was left out");
    assert_eq!((&warnings[19], &warnings[20]), (&json!("and 11 more warnings"), &Value::Null));
}

#[test]
fn valid_rings_keep_their_bits() {
    let app = TestApp::start();
    let ring = [[0.1 + 0.2, 5e-324], [1e15, 1.0 / 3.0], [2.2250738585072014e-308, 91.42451918914252]];
    put(&app, &json!({"polygon": ring}));
    assert_eq!(vertices(&app), json!([ring[2], ring[0], ring[1]].map(|[x, y]| [Some(x), Some(y), None])));
}

#[test]
fn a_transform_offsets_then_scales_then_rotates_then_moves() {
    let app = TestApp::start();
    let triangle = json!([[0, 0, 1], [2, 0, 1], [0, 1, 1]]);
    for rotation in [90, 450, -270] {
        let transform =
            json!({"offset": [1, 0, 1], "scale": {"x": -2, "z": 3}, "rotation": rotation, "position": [10, 20, 30]});
        put(&app, &json!({"polygon": triangle, "transform": transform}));
        assert_eq!(vertices(&app), json!([[9.0, 18.0, 36.0], [10.0, 14.0, 36.0], [10.0, 18.0, 36.0]]));
    }
    let turned = put(&app, &json!({"polygon": square(1), "transform": {"rotation": 30, "scale": 2}}));
    assert!((turned["bounds"]["max"]["x"].as_f64().unwrap() - 3.0_f64.sqrt()).abs() < 1e-15);
    assert!((turned["bounds"]["min"]["x"].as_f64().unwrap() + 1.0).abs() < 1e-15);
}

#[test]
fn each_plane_turns_its_own_way_and_answers_in_its_own_axes() {
    let app = TestApp::start();
    for (plane, turned, inside, missing) in [
        ("xy", json!([[-1.0, 0.0, null], [0.0, 0.0, null], [0.0, 2.0, null]]), "x=-0.1&y=1", ("x=0&z=0", "y")),
        ("xz", json!([[0.0, null, -2.0], [0.0, null, 0.0], [1.0, null, 0.0]]), "x=0.1&z=-1", ("x=0&y=0", "z")),
        ("yz", json!([[null, -1.0, 0.0], [null, 0.0, 0.0], [null, 0.0, 2.0]]), "y=-0.1&z=1", ("x=0&z=0", "y")),
    ] {
        put(&app, &json!({"plane": plane, "polygon": [[0, 0], [2, 0], [0, 1]], "transform": {"rotation": 90}}));
        assert_eq!(vertices(&app), turned, "{plane}");
        assert_eq!(app.get(&format!("/zones/a/contains?{inside}")).expect(200)["location"], "interior");
        assert_eq!(app.get(&format!("/zones/a/contains?{}", missing.0)).expect(400)["field"], missing.1);
    }
}

#[test]
fn a_range_of_heights_binds_only_points_that_give_one_and_moves_with_the_zone() {
    let app = TestApp::start();
    let transform = json!({"position": {"y": 10}, "scale": {"y": -1}});
    put(&app, &json!({"plane": "xz", "polygon": square(4), "height": {"min": 1, "max": 3}, "transform": transform}));
    let points = json!({"points": [[1, 1], [1, 6.9, 1], [1, 7, 1], [1, 9, 1], [1, 9.1, 1], {"x": 1, "z": 1}]});
    assert_eq!(app.post("/zones/a/contains", &points).json()["inside"], json!([true, false, true, true, false, true]));
    for method in ["grid", "angle"] {
        assert_eq!(app.get(&format!("/zones/a/contains?x=1&y=0&z=1&method={method}")).json()["location"], "exterior");
    }
    assert_eq!(vertices(&app)[0], json!([0.0, 7.0, 0.0]));
    put(&app, &json!({"plane": "xz", "polygon": square(4), "height": {"max": 3}}));
    assert_eq!(vertices(&app)[0], json!([0.0, 3.0, 0.0]));
}

#[test]
fn points_lie_on_a_ramp_even_where_it_was_repaired_or_a_hole_has_no_heights() {
    let app = TestApp::start();
    let ramp = |x: f64, z: f64| 5.0 + x / 2.0 - z / 4.0;
    let lifted = |ring: [[f64; 2]; 4]| ring.map(|[x, z]| [x, ramp(x, z), z]);
    let (bow_tie, block) =
        ([[0.0, 0.0], [8.0, 7.0], [8.0, 0.0], [0.0, 3.0]], [[0.0, 0.0], [8.0, 0.0], [8.0, 8.0], [0.0, 8.0]]);
    for (ring, holes, max) in
        [(bow_tie, json!([]), 99.0), (block, json!([[[1, 1], [9, 2], [3, 5]]]), 99.0), (block, json!([]), 6.0)]
    {
        put(&app, &json!({"plane": "xz", "polygon": lifted(ring), "holes": holes, "height": {"max": max}}));
        let mesh = app.get("/zones/a/mesh").json();
        for point in samples(&app).iter().chain(mesh["vertices"].as_array().unwrap()) {
            let [x, y, z] = ["x", "y", "z"].map(|axis| point[axis].as_f64().unwrap());
            assert!((y - ramp(x, z).min(max)).abs() < 1e-12, "{point}");
        }
    }
}

#[test]
fn vertex_heights_never_affect_membership() {
    let app = TestApp::start();
    put(&app, &json!({"polygon": [[0, 0, 1], [4, 0, 2], [0, 4, 3]]}));
    assert_eq!(app.get("/zones/a/contains?x=1&y=1&z=-500").expect(200)["inside"], true);
}
