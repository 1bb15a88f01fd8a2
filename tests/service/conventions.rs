//! The spellings that game engines produce are all read, and the ambiguous ones are refused.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::harness::TestApp;

/// A zone whose corners are at (-2, -1) and (1e7, 1).
fn with_strip() -> TestApp {
    let app = TestApp::start();
    app.put("/zones/strip", &json!({"rect": {"min": [-2, -1], "max": [1e7, 1]}})).expect(201);
    app
}

#[track_caller]
fn assert_says(problem: &Value, field: &str, words: &str) {
    assert!(problem["field"] == field && problem["detail"].as_str().unwrap().contains(words), "{problem}");
}

#[test]
fn a_point_has_many_spellings() {
    let app = with_strip();
    let spellings = |x: f64| {
        json!([
            [x, 1], [x, 1, 99], {"x": x, "y": 1}, {"Y": 1, "X": x, "Z": 0}, format!("({x}, 1)"), format!("({x},1,5)"),
            {"x": x, "y": 1, "z": null, "magnitude": 2.2, "normalized": {"x": 77, "y": [77]}},
        ])
    };
    for (x, inside) in [(-2.0, true), (-2.0000000000000004, false)] {
        let reply = app.post("/zones/strip/contains", &json!({"points": spellings(x)})).expect(200);
        assert_eq!(reply["inside"], json!(vec![inside; 7]));
    }
}

#[test]
fn numbers_in_a_query_are_read_as_dotnet_writes_them() {
    let app = with_strip();
    for query in
        ["x=1E+07&y=0", "x=1e%2B7&y=0", "x=%E2%88%922&y=0", "x=0&y=10E%E2%88%9201", "X=+3&Y=1.&z=", "&x=0&y=1&"]
    {
        assert_eq!(app.get(&format!("/zones/strip/contains?{query}")).expect(200)["location"], "boundary", "{query}");
    }
    for (x, words) in [
        ("1,234", "could mean 1.234 or 1234; format numbers with the invariant culture"),
        ("1,234.5", "invariant culture"),
        ("NaN", "finite"),
        ("-Infinity", "finite"),
        ("%E2%88%9E", "finite"),
        ("1e999", "finite"),
        ("1.1e15", "1e15"),
        ("1+2", "not a number"),
        ("1&x=2", "more than once"),
        ("", "required"),
    ] {
        assert_says(&app.get(&format!("/zones/strip/contains?y=0&x={x}")).expect(400), "x", words);
    }
}

#[test]
fn a_count_may_be_written_as_a_float() {
    let app = with_strip();
    let circle = |segments: Value| app.put("/zones/c", &json!({"circle": {"radius": 1, "segments": segments}}));
    assert_eq!(circle(json!(200.0)).expect(201)["vertex_count"], 200);
    assert_says(&circle(json!(200.5)).expect(400), "circle.segments", "whole number");
    assert_eq!(app.get("/zones?limit=1.0").expect(200)["next"], "c");
    assert_says(&app.get("/zones?limit=-1").expect(400), "limit", "negative");
}

#[test]
fn decimal_commas_in_a_body_are_refused() {
    let app = with_strip();
    for point in [r#"{"x":1,5,"y":2}"#, "[1,5,2,5]", r#""(1,5, 2)""#, r#""(1,5, 2,5)""#] {
        let reply = app.request("POST", "/zones/strip/contains").body(format!(r#"{{"points":[{point}]}}"#)).send();
        assert_says(&reply.expect(400), "points[0]", "invariant culture");
    }
}

#[test]
fn a_body_is_read_in_every_encoding_whatever_its_content_type() {
    let app = TestApp::start();
    let text = "\r\n{\"name\": \"Пруд 🦆 1+1=2&%41\",\t\"polygon\": [[0, 0], [1e+1, 0], [0, 10]]}\r\n";
    let marked = format!("\u{feff}{text}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let escaped = utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    let bodies = [
        text.into(),
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        escaped.replace("%20", "+").replace("%7B", "%7b").into(),
        escaped.into(),
        text.replace('🦆', "\\ud83e\\udd86").replace("name", "n\\u0061me").into(),
    ];
    for (body, kind) in bodies.into_iter().zip(["text/plain", "application/x-www-form-urlencoded"].iter().cycle()) {
        let summary = app.request("PUT", "/zones/a").header("Content-Type", kind).body(body).send().json();
        assert!(
            summary["name"] == "Пруд 🦆 1+1=2&%41" && summary["area"] == 50.0 && summary["revision"] == 1,
            "{summary}"
        );
    }
    let latin1 = app.request("PUT", "/zones/a").body(&b"{\n\"name\": \"\xe9\"}"[..]).send();
    assert!(latin1.expect(400)["detail"].as_str().unwrap().contains("UTF-8 text at line 2"));
}

#[test]
fn names_work_in_any_case_and_blank_fields_are_absent() {
    let app = TestApp::start();
    let from_unity = json!({
        "Id": "", "name": null, "sourceObject": "7", "World": "", "Tags": [], "priority": null, "properties": [],
        "Polygon": [], "Points": [{"x": 0, "y": 0}, {"x": 2, "y": 0}, {"x": 0, "y": 2}], "holes": [ ], "paths": [],
        "fill": "", "geometry": null, "wkt": "", "rect": null, "circle": [], "plane": "",
        "Transform": {"Position": null, "Rotation": null, "Scale": ""}, "Height": {"Min": null},
    });
    app.put("/zones/a?World=w", &from_unity).expect(201);
    let expected = json!({"id": "a", "source_object": "7", "world": "w", "polygon": [[0, 0], [2, 0], [0, 2]]});
    assert_eq!(app.get("/zones/a?world=w").json()["definition"], expected);
}

#[test]
fn a_shape_that_json_utility_filled_with_zeros_is_absent_beside_another() {
    let (app, zero) = (TestApp::start(), json!({"x": 0, "y": 0}));
    let unused = json!({"rect": {"min": zero, "max": zero}, "circle": {"center": zero, "radius": 0, "segments": 0}});
    for (field, shape) in [("polygon", json!([[0, 0], [4, 0], [0, 1]])), ("rect", json!({"min": zero, "max": [2, 1]}))]
    {
        let mut definition = unused.clone();
        definition[field] = shape;
        assert_eq!(app.post("/zones", &definition).expect(201)["area"], 2.0);
    }
    app.post("/zones", &json!({"rect": unused["rect"]})).expect_error(422, "invalid_geometry");
}

#[test]
fn a_bulk_body_may_name_the_world_of_all_its_zones() {
    let app = TestApp::start();
    let bulk = |own: Value| json!({"world": "moon", "zones": [{"world": own, "circle": {"radius": 1}}]});
    for (route, status) in [("/zones", 201), ("/import", 200)] {
        assert_eq!(app.post(route, &bulk(Value::Null)).expect(status)["zones"][0]["world"], "moon");
        assert_says(&app.post(route, &bulk(json!("mars"))).expect(400), "zones[0].world", "agree");
    }
    assert_says(&app.post("/zones?world=mars", &bulk(Value::Null)).expect(400), "world", "agree");
}

#[test]
fn url_encoded_wkt_is_imported() {
    let app = TestApp::start();
    for wkt in
        ["POLYGON%20((0%200%2C4%200%2C0%201))", "polygon%28%280+0%2c4+0%2c0+1%29%29", "POLYGON((0 0,+4 0,0 1e+0))"]
    {
        let reply = app.request("POST", "/import?dry_run").body(wkt).send().expect(200);
        assert_eq!(reply["zones"][0]["area"], 2.0, "{wkt}");
    }
}

#[test]
fn common_slips_are_met_with_the_way_to_mend_them() {
    let app = with_strip();
    assert_says(&app.get("/zones/strip/sample?near=1,1&radius=2").expect(400), "near", "near_x and near_y");
    let described = app.get("/zones/strip").expect(200);
    assert_says(&app.put("/zones/strip", &described).expect(400), "definition", "send only");
}

#[test]
fn an_unknown_name_is_refused_with_the_nearest_known_one() {
    let app = with_strip();
    for (body, field, suggestion) in [
        (json!({"polgon": []}), "polgon", "\"polygon\""),
        (json!({"tag": "water"}), "tag", "\"tags\""),
        (json!({"transform": {"rotate": 3}}), "transform.rotate", "\"rotation\""),
        (json!({"circle": {"centre": [0, 0]}}), "circle.centre", "\"center\""),
        (json!({"holes": [{"pionts": []}]}), "holes[0].pionts", "\"points\""),
        (json!({"height": {"top": 3}}), "height.top", "min, max"),
        (json!({"plane": "zx"}), "plane", "xy, xz, yz"),
    ] {
        assert_says(&app.post("/zones", &body).expect_error(400, "invalid_request"), field, suggestion);
    }
    assert_says(&app.get("/zones/strip/contains?x=0&y=0&metod=angle").expect(400), "metod", "\"method\"");
    assert_says(&app.get("/worlds?wrold=a").expect(400), "wrold", "\"world\"");
}

#[test]
fn replies_hold_no_list_directly_inside_a_list() {
    let app = with_strip();
    for path in ["/zones?rings=true", "/zones/strip/mesh", "/worlds"] {
        let text = app.get(path).text();
        assert!(text.starts_with('{') && text.contains("\"x\":") && !text.contains("[["), "{text}");
    }
}
