use super::*;

#[test]
fn each_bad_parameter_is_named() {
    let app = yard(&[]);
    for (query, status, code, field, cause) in [
        ("nearest?x=1", 400, "invalid_request", "y", "y is required"),
        ("nearest?x=1&y=2e15", 400, "invalid_request", "y", "1e15"),
        ("nearest?x=1&y=1&margin=-1", 400, "invalid_request", "margin", "negative"),
        ("nearest?x=1&y=1&margin=1e300", 400, "invalid_request", "margin", "at most"),
        ("nearest?x=1&y=1&precision=f16", 400, "invalid_request", "precision", "f32"),
        ("nearest?x=1&y=1&exclude=pnod", 404, "zone_not_found", "exclude", "pond"),
        ("raycast?from_x=1&from_y=1&to_x=2", 400, "invalid_request", "to_y", "to_y is required"),
        ("raycast?from_x=-0.002&from_y=1&to_x=2&to_y=2", 422, "outside_zone", "from", "snap"),
        ("path?from_x=1&from_y=1&to_x=10&to_y=4", 422, "outside_zone", "to", "yard"),
        ("path?from_x=1&from_y=1&to_x=2&to_y=2&snap=-1", 400, "invalid_request", "snap", "negative"),
        ("wander?x=1&y=1&radius=-2", 400, "invalid_request", "radius", "negative"),
        ("wander?x=1&y=1&radius=1e99", 400, "invalid_request", "radius", "at most"),
        ("wander?x=1&y=1&raduis=2", 400, "invalid_request", "raduis", "radius"),
    ] {
        let problem = app.get(&format!("/zones/yard/{query}")).expect_error(status, code);
        assert!(problem["field"] == field && problem["detail"].as_str().unwrap().contains(cause), "{query}: {problem}");
    }
    app.get("/zones/yrad/nearest?x=1&y=1").expect_error(404, "zone_not_found");
}

#[test]
fn a_malformed_query_refuses_its_batch() {
    let app = yard(&[]);
    let field =
        |body: Value| app.post("/zones/yard/path?margin=1", &body).expect_error(400, "invalid_request")["field"].take();
    let good = json!({"from": [1, 1], "to": [2, 2]});
    assert_eq!(field(json!({})), "queries");
    assert_eq!(field(json!({"queries": [good, {"from": [1, 1]}]})), "queries[1].to");
    assert_eq!(field(json!({"queries": [good, {"from": {"x": 1, "z": 1}, "to": [2, 2]}]})), "queries[1].from.y");
    assert_eq!(field(json!({"queries": [good], "margin": 2})), "margin");
}

#[test]
fn no_allowed_area_is_no_room() {
    let app = yard(&[]);
    app.get("/zones/yard/nearest?x=1&y=1&margin=6").expect_error(422, "no_room");
    app.get("/zones/yard/wander?x=1&y=1&exclude=yard").expect_error(422, "no_room");
    app.post("/zones/yard/path", &json!({"margin": 1e15, "queries": []})).expect_error(422, "no_room");

    app.put("/zones/far", &json!({"rect": {"min": [1_000_000_001, 0], "max": [1_000_000_002, 1]}})).expect(201);
    for route in ["nearest", "wander"] {
        let query = format!("/zones/far/{route}?x=1000000001&y=0");
        app.get(&query).expect(200);
        let problem = app.get(&format!("{query}&precision=f32")).expect_error(422, "no_room");
        assert!(problem["detail"].as_str().unwrap().contains("f64"));
    }
}

#[test]
fn a_batch_is_held_to_the_limits() {
    let app = yard(&["--max-queries", "400", "--max-points", "20", "--max-work", "20000"]);
    for (count, to, flag) in
        [(401, [4, 4], "--max-queries"), (6, [16, 3], "--max-points"), (400, [40, 3], "--max-work")]
    {
        let body = json!({"queries": vec![json!({"from": [4, 3], "to": to}); count], "snap": 50});
        let route = if flag == "--max-work" { "raycast" } else { "path" };
        let problem = app.post(&format!("/zones/yard/{route}"), &body).expect_error(413, "too_large");
        assert!(problem["detail"].as_str().unwrap().contains(flag), "{problem}");
    }
}
