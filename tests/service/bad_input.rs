//! Each bad definition gets the error that names its field, and changes nothing.

use serde_json::{Value, json};

use crate::harness::TestApp;
use crate::zones::square;

/// Sends each body to every route that takes a definition.
#[track_caller]
fn assert_refused(flags: &[&str], (status, code): (u16, &str), cases: &[(String, &str, &str)]) {
    let app = TestApp::with_flags(flags);
    app.put("/zones/a", &json!({"wkt": "POLYGON ((0 0, 1 0, 0 1))"})).expect(201);
    let before = app.get("/zones").json();
    for (body, field, words) in cases {
        for (method, path) in [("POST", "/zones"), ("PUT", "/zones/a"), ("PATCH", "/zones/a")] {
            let problem = app.request(method, path).body(body.as_str()).send().json();
            let detail = problem["detail"].as_str().unwrap_or_default();
            let found = (problem["status"].as_u64(), problem["code"].as_str(), problem["field"].as_str().unwrap_or(""));
            assert_eq!(found, (Some(status.into()), Some(code), *field), "{method} {body:.200}: {problem}");
            assert!(detail.contains(words) && detail.len() < 500, "{method} {body:.200}: {detail:.600}");
        }
    }
    assert_eq!(app.get("/zones").json(), before);
}

/// A sound definition with one more field.
fn with(field: &str, value: Value) -> String {
    json!({"polygon": square(4), field: value}).to_string()
}

fn only(field: &str, value: Value) -> String {
    json!({field: value}).to_string()
}

const INVALID: (u16, &str) = (400, "invalid_request");

#[test]
fn broken_json_is_placed_by_line_and_field() {
    let cases = [
        ("{\"polygon\": [[0, 0],\n[1,", "polygon[1][1]", "line 2"),
        (r#"{"polygon": [[0, 0],]}"#, "polygon[1]", "remove the comma"),
        (r#"{"name": "a",}"#, "", "remove the comma"),
        ("// a\n{}", "", "no comments"),
        (r#"{"name": "a"} {}"#, "", "trailing"),
        (r#"{'name': 'a'}"#, "", "double quotes"),
        (r#"{"priority": 01}"#, "", "not valid JSON"),
        (r#"{"polygon": [[0, NaN]]}"#, "polygon[0][1]", "NaN"),
        (r#"{"polygon": [{"x": -Infinity}]}"#, "polygon[0].x", "infinity"),
        (r#"{"polygon": [[nan, 0]]}"#, "polygon[0][0]", "NaN"),
        (r#"{"polygon": [[0, 1e999]]}"#, "polygon[0][1]", "finite"),
        (r#"{"name": "\ud800"}"#, "name", "half of a character"),
        (r#"{"name": "a", "Name": "b"}"#, "name", "more than once"),
        (r#"{"wkt": "POLYGON ((0 0, 1 0, 0 1))", "properties": {"a": "\ud800"}}"#, "properties", "every client"),
        ("[]", "", "list"),
        ("null", "", "must be an object"),
    ];
    assert_refused(&[], INVALID, &cases.map(|(body, field, words)| (body.to_owned(), field, words)));
}

#[test]
fn a_wrong_type_or_value_is_named() {
    let cases = [
        (only("polygon", json!("square")), "polygon", "must be a list of points, not the text \"square\""),
        (only("polygon", json!([0, 0, 1, 1])), "polygon[0]", "must be a point"),
        (only("polygon", json!([[0, 0], [1]])), "polygon[1]", "2 or 3 numbers"),
        (only("polygon", json!([[0, 0], [1, null]])), "polygon[1][1]", "must be a number, not null"),
        (only("polygon", json!([[0, 0], {"x": 1}, [0, 1]])), "polygon[1].y", "required"),
        (only("polygon", json!([[0, 2e15]])), "polygon[0][1]", "1e15"),
        (with("holes", json!([{"x": 1, "y": 1}])), "holes[0]", "list of points"),
        (with("tags", json!(["a", 7])), "tags[1]", "must be text, not 7"),
        (with("priority", json!("x".repeat(9000))), "priority", "must be a number"),
        (with("priority", json!(1e30)), "priority", "out of range"),
        (with("properties", json!([1])), "properties", "must be an object"),
        (with("id", json!("a b")), "id", "has ' '"),
        (with("id", json!("..")), "id", "dots alone"),
        (with("world", json!("w".repeat(129))), "world", "too long"),
        (with("circle", json!({"radius": 1})), "circle", "one shape"),
        (with("points", square(1)), "points", "give only one"),
        (with("fill", json!("nonzero")), "fill", "goes with paths"),
        (with("height", json!({"min": 2, "max": 1})), "height", "above"),
        (with("height", json!({"min": -1e16})), "height", "1e15"),
        (with("transform", json!({"scale": 1e308})), "transform", "1e15"),
        (with("transform", json!({"scale": true})), "transform.scale", "a number or a point"),
        (only("wkt", json!(null)), "polygon", "needs a shape"),
        (only("wkt", json!("POLYGON ((0 0, 1 0, 0 NaN))")), "wkt", "finite"),
        (only("rect", json!({"min": [0, 0]})), "rect.max", "required"),
        (only("circle", json!({"radius": -1})), "circle.radius", "above 0"),
        (only("circle", json!({"radius": 1e300})), "circle", "1e15"),
        (only("circle", json!({"radius": 1, "segments": 4097})), "circle.segments", "3 to 4096"),
        (only("geometry", json!({"coordinates": []})), "geometry", "GeoJSON object"),
        (
            only("geometry", json!({"type": "Polygon", "coordinates": square(1)})),
            "geometry.coordinates[0][0]",
            "a point",
        ),
    ];
    assert_refused(&[], INVALID, &cases);
}

#[test]
fn deep_nesting_is_refused_wherever_it_is() {
    let nest = |open: &str, core: &str, close: &str| open.repeat(100_000) + core + &close.repeat(100_000);
    let lists = nest("[", "", "]");
    let collections = nest(r#"{"type":"GeometryCollection","geometries":["#, "", "]}");
    let (deepest_ring, deepest_member) =
        (format!("polygon{}", ".points".repeat(31)), format!("geometry{}", ".geometries[0]".repeat(9)));
    let cases = [
        (format!(r#"{{"polygon": {lists}}}"#), "polygon[0][0]", "must be a number"),
        (format!(r#"{{"polygon": {}}}"#, nest(r#"{"points":"#, "[]", "}")), &deepest_ring, "too deeply"),
        (format!(r#"{{"wkt": "POLYGON EMPTY", "properties": {{"a": {lists}}}}}"#), "properties", "nested"),
        (format!(r#"{{"geometry": {collections}}}"#), &deepest_member, "too deeply"),
    ];
    assert_refused(&[], INVALID, &cases);
}

#[test]
fn a_shape_with_no_area_is_unprocessable() {
    let cases = [
        (only("polygon", json!([[0, 0], [1, 1], [0, 0]])), "polygon", "2 distinct points; a ring needs at least 3"),
        (with("holes", json!([square(1), [[2, 2], [3, 3]]])), "holes[1]", "holes[1] has 2 distinct points"),
        (only("polygon", json!([[0, 0], [1, 1], [2, 2]])), "polygon", "no area"),
        (only("polygon", json!([[0, 0, 0], [1, 0, 0], [2, 0, 5]])), "polygon", "check `plane`"),
        (only("polygon", json!([[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1]])), "polygon", "check `plane`"),
        (with("holes", json!([square(5)])), "polygon", "no area"),
        (with("transform", json!({"scale": {"x": 0}})), "polygon", "scale"),
        (only("paths", json!([[[0, 0], [1, 1]]])), "paths", "paths[0] has 2 distinct points"),
        (only("rect", json!({"min": [0, 0], "max": [0, 1]})), "rect", "no area"),
        (only("circle", json!({"radius": 0})), "circle.radius", "above 0"),
        (only("geometry", json!({"type": "Point", "coordinates": [0, 0]})), "geometry", "needs a Polygon"),
        (only("wkt", json!("POLYGON EMPTY")), "wkt", "no area"),
        (only("wkt", json!("LINESTRING (0 0, 1 1)")), "wkt", "expected POLYGON"),
        (only("wkt", json!("POLYGON ((0 0, 1 0, 0 1)")), "wkt", "its end at character 25"),
        (only("wkt", json!("POLYGON ((0 0, 1 0, 0 1)) POLYGON EMPTY")), "wkt", "nothing more"),
        (only("wkt", json!("GEOMETRYCOLLECTION(".repeat(100_000))), "wkt", "nesting"),
    ];
    assert_refused(&[], (422, "invalid_geometry"), &cases);
}

#[test]
fn a_limit_is_named_with_its_flag() {
    let parabola = |count: i32| (0..count).map(|x| [x, x * x]).collect::<Vec<_>>();
    let scribble: Vec<_> = (0..99).map(|index| [index * 37 % 101, index * index % 103]).collect();
    let wkt =
        format!("POLYGON (({}))", parabola(102).iter().map(|[x, y]| format!("{x} {y}")).collect::<Vec<_>>().join(","));
    let part = json!({"type": "Polygon", "coordinates": [parabola(60)]});
    let cases = [
        (only("polygon", json!(parabola(101))), "polygon", "100, set by --max-vertices"),
        (only("polygon", json!(parabola(5000))), "polygon", "--max-vertices"),
        (only("paths", json!(vec![parabola(40); 9])), "paths[2]", "--max-vertices"),
        (only("wkt", json!(wkt)), "wkt", "--max-vertices"),
        (
            only("geometry", json!({"type": "GeometryCollection", "geometries": [part, part]})),
            "geometry",
            "--max-vertices",
        ),
        (only("circle", json!({"radius": 1})), "circle", "--max-vertices"),
        (only("polygon", json!(scribble)), "polygon", "50, set by --max-crossings"),
        (with("tags", json!((0..65).map(|tag| tag.to_string()).collect::<Vec<_>>())), "tags", "--max-tags"),
        (with("tags", json!(["x".repeat(1025)])), "tags[0]", "1024"),
        (with("name", json!("é".repeat(513))), "name", "1024"),
        (with("properties", json!({"a": "x".repeat(65_530)})), "properties", "--max-properties"),
        (with("holes", json!(vec![[0; 0]; 80_000])), "holes", "--max-body"),
    ];
    assert_refused(
        &["--max-vertices", "100", "--max-crossings", "50", "--max-body", "250000"],
        (413, "too_large"),
        &cases,
    );
}

#[test]
fn a_zone_just_at_the_limit_on_vertices_may_be_closed() {
    let app = TestApp::with_flags(&["--max-vertices", "6"]);
    let paths = json!({"paths": [[[0, 0], [1, 0], [0, 1], [0, 0]], [[5, 0], [6, 0], [5, 1], [5, 0]]]});
    assert_eq!(app.post("/zones", &paths).expect(201)["vertex_count"], 6);
}

#[test]
fn an_unknown_id_suggests_a_known_one_and_a_count_past_its_limit_is_named() {
    let app = TestApp::start();
    app.put("/zones/pond", &json!({"polygon": square(1)})).expect(201);
    for path in ["/zones/pnod", "/zones/pnod/mesh", "/zones/pnod/contains?x=0&y=0"] {
        assert!(app.get(path).expect_error(404, "zone_not_found")["detail"].as_str().unwrap().contains("\"pond\""));
    }
    for n in ["1000001", "1e30"] {
        assert_eq!(app.get(&format!("/zones/pond/sample?n={n}")).expect_error(413, "too_large")["field"], "n");
    }
}

#[test]
fn a_list_of_tags_or_excluded_zones_has_a_limit() {
    let app = TestApp::start();
    for field in ["tag", "exclude", "exclude_tag"] {
        let refusal = app.post("/sample", &json!({field: vec!["a"; 10_001]})).expect_error(413, "too_large");
        assert_eq!(refusal["field"], field);
    }
}

#[test]
fn an_import_with_too_many_rings_or_a_guard_that_cannot_apply_stores_nothing() {
    let app = TestApp::with_flags(&["--max-points", "100"]);
    let file = json!({"zones": [{"id": "round", "circle": {"radius": 1, "segments": 101}}]});
    assert_eq!(app.post("/import?rings=true", &file).expect_error(413, "too_large")["field"], "rings");
    app.request("POST", "/import")
        .header("If-Match", "\"1\"")
        .json(&file)
        .send()
        .expect_error(412, "revision_mismatch");
    app.get("/zones/round").expect_error(404, "zone_not_found");
    app.post("/import", &file).expect(200);
}
