//! Bad input gets an error that names the field and the cause.

use serde_json::json;

use super::{app_with, pond};
use crate::harness::TestApp;

#[test]
fn each_bad_parameter_has_its_own_error_on_both_routes() {
    let app = app_with(json!([pond()]));
    for (query, status, field, cause) in [
        ("n=-1", 400, "n", "negative"),
        ("n=1.5", 400, "n", "whole"),
        ("n=1000001", 413, "n", "--max-points"),
        ("n=100001&min_distance=1", 413, "n", "--max-spaced-points"),
        ("margin=-1", 400, "margin", "negative"),
        ("margin=1e16", 400, "margin", "at most 1e15"),
        ("margin=NaN", 400, "margin", "NaN"),
        ("margin=0,5", 400, "margin", "invariant culture"),
        ("min_distance=-0.5", 400, "min_distance", "negative"),
        ("min_distance=1e300", 400, "min_distance", "at most 1e15"),
        ("near_x=1&near_y=1&radius=-2", 400, "radius", "negative"),
        ("near_x=1&near_y=1&radius=1e99", 400, "radius", "at most 1e15"),
        ("radius=2", 400, "near", "radius needs near"),
        ("near_x=1&near_y=1", 400, "radius", "near needs radius"),
        ("near_x=1&near_z=1&radius=2", 400, "near.y", "y is required"),
        ("exclude=pnod", 404, "exclude", "did you mean \"pond\""),
        ("precision=f16", 400, "precision", "f32"),
        ("format=xml", 400, "format", "json"),
        ("format=binary&dims=4", 400, "dims", "2 for the plane's axes"),
        ("dims=3", 400, "dims", "format=binary"),
        ("margn=1", 400, "margn", "margin"),
        ("avoid=1", 400, "avoid", "avoid"),
    ] {
        for path in ["/zones/pond/sample", "/sample"] {
            let problem = app.get(&format!("{path}?{query}")).expect(status);
            assert_eq!(problem["field"], field, "{query}: {problem}");
            assert!(problem["detail"].as_str().unwrap().contains(cause), "{query}: {problem}");
        }
    }
    assert_eq!(app.get("/sample?format=csv").expect_error(400, "invalid_request")["field"], "format");
    assert_eq!(app.get("/zones/pond/sample?tag=water").expect_error(400, "invalid_request")["field"], "tag");
    app.get("/zones/pnod/sample").expect_error(404, "zone_not_found");
}

#[test]
fn a_bad_body_names_the_entry_at_fault() {
    let app = TestApp::with_flags(&["--max-avoid", "2"]);
    app.post("/zones", &pond()).expect(201);
    let good = json!({"point": [1, 1], "radius": 1});
    for (body, status, field) in [
        (json!({"avoid": [good, {"point": [1, 1], "radius": -1}]}), 400, "avoid[1].radius"),
        (json!({"avoid": [good, {"point": [1, 1]}]}), 400, "avoid[1].radius"),
        (json!({"avoid": [{"point": {"x": 1}, "radius": 1}]}), 400, "avoid[0].point.y"),
        (json!({"avoid": [good, good, good]}), 413, "avoid"),
        (json!({"near": [1, 1], "near_x": 2, "radius": 1}), 400, "near"),
        (json!({"seed": "s".repeat(1025)}), 413, "seed"),
        (json!({"n": 3}), 400, "n"),
    ] {
        assert_eq!(app.post("/zones/pond/sample?n=2", &body).expect(status)["field"], field, "{body}");
    }
}

#[test]
fn too_much_work_is_refused_before_the_first_byte() {
    let app = TestApp::with_flags(&["--max-work", "100000"]);
    app.post("/zones", &pond()).expect(201);
    let problem = app.get("/zones/pond/sample?n=1000000&margin=1&format=binary").expect_error(413, "too_large");
    assert!(problem["detail"].as_str().unwrap().contains("--max-work"));
}
