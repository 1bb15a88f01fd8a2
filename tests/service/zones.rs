//! Creating, reading, listing and deleting zones, and their revisions.

use serde_json::{Value, json};

use crate::harness::TestApp;

pub fn square(side: i32) -> Value {
    json!([[0, 0], [side, 0], [side, side], [0, side]])
}

fn ids(page: &Value) -> Vec<&str> {
    page["zones"].as_array().unwrap().iter().map(|zone| zone["id"].as_str().unwrap()).collect()
}

#[test]
fn a_new_zone_is_summarised_and_can_be_read_back() {
    let app = TestApp::start();
    let definition = json!({
        "id": "pond", "name": "The pond", "polygon": square(10), "holes": [[[4, 4], [6, 4], [6, 6], [4, 6]]],
        "tags": ["water"], "priority": -2, "properties": {"depth": 3}, "transform": {"position": {"x": 100, "y": 50}},
    });
    let reply = app.post("/zones", &definition);
    let mut summary = json!({
        "id": "pond", "name": "The pond", "world": "default", "plane": "xy", "tags": ["water"], "priority": -2,
        "properties": {"depth": 3}, "area": 96.0, "bounds": {"min": {"x": 100.0, "y": 50.0}, "max": {"x": 110.0, "y": 60.0}},
        "vertex_count": 8, "triangle_count": 8, "revision": 1, "warnings": [],
    });
    assert_eq!(reply.expect(201), summary);
    let headers = ["location", "zonekeeper-revision"].map(|name| reply.header(name).unwrap());
    assert_eq!(headers, ["/zones/pond", "1"]);
    assert_eq!(reply.etag_revision(), Some("1"));

    summary["definition"] = definition.clone();
    summary["definition"]["world"] = json!("default");
    assert_eq!(app.get("/zones/pond").expect(200), summary);
    assert_eq!(app.post("/zones", &definition).expect_error(409, "zone_exists")["field"], "id");
}

#[test]
fn an_id_is_made_from_the_name_or_generated() {
    let app = TestApp::start();
    for (name, id) in [("Duck  pond, north", "Duck-pond-north"), ("池 1", "池-1"), ("น้ำ", "น้ำ"), ("a/b", "a-b")]
    {
        let reply = app.post("/zones?world=%D0%BC%D0%B8%D1%80", &json!({"name": name, "polygon": square(1)}));
        assert_eq!(reply.expect(201)["id"], id);
        assert_eq!(app.get(reply.header("location").unwrap()).expect(200)["name"], name);
    }
    let long = app.post("/zones", &json!({"name": "é".repeat(500), "polygon": square(1)})).expect(201);
    assert_eq!(long["id"], "é".repeat(128));
    for name in ["", "..", ".."] {
        app.post("/zones", &json!({"name": name, "polygon": square(1)})).expect(201);
    }
    assert_eq!(ids(&app.get("/zones").expect(200)).len(), 4);
}

#[test]
fn a_bulk_write_creates_all_or_none() {
    let app = TestApp::start();
    let zone = |id: &str| json!({"id": id, "polygon": square(1)});
    let created = app.post("/zones", &json!({"Zones": [zone("b"), zone("a")]})).expect(201);
    assert_eq!(ids(&created), ["b", "a"]);
    assert_eq!(created["zones"][1]["revision"], 1);
    for (second, status, field) in [
        (zone("a"), 409, "zones[1].id"),
        (zone("c"), 409, "zones[1].id"),
        (json!({"polygon": [[0, 0], [1, 1]]}), 422, "zones[1].polygon"),
        (json!({"polygon": [[0, 0], [1, "1"], [0, 1]]}), 400, "zones[1].polygon[1][1]"),
        (json!(7), 400, "zones[1]"),
    ] {
        assert_eq!(app.post("/zones", &json!({"zones": [zone("c"), second]})).expect(status)["field"], field);
    }
    assert_eq!(ids(&app.get("/zones").expect(200)), ["a", "b"]);
}

#[test]
fn writing_the_same_definition_in_another_spelling_changes_no_revision() {
    let app = TestApp::start();
    app.put("/zones/a", &json!({"polygon": square(2)})).expect(201);
    app.put("/zones/b", &json!({"polygon": square(2)})).expect(201);
    let same =
        json!({"Points": [{"x": 0.0, "y": 0}, "(2, 0)", [2, 2], [0, 2]], "priority": 0, "plane": "XY", "tags": []});
    let reply = app.put("/zones/a", &same);
    assert_eq!((reply.expect(200)["revision"].as_u64(), reply.header("zonekeeper-revision")), (Some(1), Some("2")));
    assert_eq!(app.put("/zones/a", &json!({"polygon": square(3)})).expect(200)["revision"], 3);
}

#[test]
fn writes_honour_if_match() {
    let app = TestApp::start();
    let write = |method, path, header, tag, side| {
        app.request(method, path).header(header, tag).json(&json!({"polygon": square(side)})).send()
    };
    write("PUT", "/zones/a", "If-Match", "*", 1).expect_error(412, "revision_mismatch");
    write("PUT", "/zones/a", "If-None-Match", "*", 1).expect(201);
    write("PUT", "/zones/a", "If-None-Match", "*", 2).expect_error(412, "revision_mismatch");
    for (method, path) in
        [("PUT", "/zones/a"), ("PATCH", "/zones/a"), ("DELETE", "/zones/a"), ("DELETE", "/zones?world=default")]
    {
        for stale in ["\"2\"", "nonsense", ""] {
            write(method, path, "If-Match", stale, 9).expect_error(412, "revision_mismatch");
        }
    }
    assert_eq!(app.get("/zones/a").etag_revision(), Some("1"));
    write("PUT", "/zones/a", "If-Match", "\"7\", \"1\"", 2).expect(200);
    write("PATCH", "/zones/a", "If-Match", "2", 3).expect(200);
    write("PATCH", "/zones/a", "If-Match", "*", 4).expect(200);
    write("DELETE", "/zones/a", "If-Match", "W/\"4\"", 0).expect(204);
    app.delete("/zones/a").expect_error(404, "zone_not_found");
}

#[test]
fn a_listing_comes_in_pages_by_id() {
    let app = TestApp::start();
    let tags =
        |index: i32| [(2, "two"), (3, "three")].into_iter().filter(move |(n, _)| index % n == 0).map(|(_, tag)| tag);
    let zone =
        |index| json!({"id": format!("z{index:04}"), "polygon": square(1), "tags": tags(index).collect::<Vec<_>>()});
    app.post("/zones", &json!({"zones": (0..1001).rev().map(zone).collect::<Vec<_>>()})).expect(201);

    let first = app.get("/zones").expect(200);
    assert_eq!((ids(&first).len(), &first["next"]), (1000, &json!("z0999")));
    let last = app.get("/zones?after=z0999&limit=1").expect(200);
    assert_eq!((ids(&last), last.get("next")), (vec!["z1000"], None));
    let tagged = app.get("/zones?tag=two&tag=three&tag=two&limit=4&after=z0002x").expect(200);
    assert_eq!((ids(&tagged), &tagged["next"]), (vec!["z0003", "z0004", "z0006", "z0008"], &json!("z0008")));
    assert_eq!(ids(&app.get("/zones?limit=1e30&tag=&after=").expect(200)).len(), 1001);
    assert_eq!(app.get("/zones?world=elsewhere").expect(200), json!({"zones": []}));
    assert_eq!(
        app.get("/zones?limit=1&rings=true").expect(200)["zones"][0]["rings"],
        app.get("/zones/z0000/mesh").json()["rings"]
    );
    app.get("/zones?limit=0").expect_error(400, "invalid_request");
}

#[test]
fn worlds_keep_their_zones_and_planes_apart() {
    let app = TestApp::start();
    app.put("/zones/a", &json!({"polygon": square(1)})).expect(201);
    app.put("/zones/a", &json!({"polygon": square(2), "world": "cave", "plane": "xz"})).expect(201);
    app.put("/zones/b?world=cave", &json!({"polygon": square(3), "plane": "xy"})).expect_error(409, "plane_mismatch");
    assert_eq!(
        app.put("/zones/b?world=cave", &json!({"polygon": square(3), "world": "sky"})).expect(400)["field"],
        "world"
    );
    assert_eq!(app.put("/zones/b", &json!({"polygon": square(3), "id": "c"})).expect(400)["field"], "id");
    let worlds = json!([
        {"name": "cave", "plane": "xz", "zone_count": 1, "bounds": {"min": {"x": 0.0, "z": 0.0}, "max": {"x": 2.0, "z": 2.0}}},
        {"name": "default", "plane": "xy", "zone_count": 1, "bounds": {"min": {"x": 0.0, "y": 0.0}, "max": {"x": 1.0, "y": 1.0}}},
    ]);
    assert_eq!(app.get("/worlds").expect(200)["worlds"], worlds);
}

#[test]
fn deleting_many_needs_a_world_or_a_tag_spelled_out() {
    let app = TestApp::start();
    for (path, tag) in
        [("/zones/a", "water"), ("/zones/b", "sand"), ("/zones/c", "ice"), ("/zones/a?world=cave", "water")]
    {
        app.put(path, &json!({"polygon": square(1), "tags": [tag]})).expect(201);
    }
    for query in ["", "?world=", "?world=default&tag=", "?tag=water&world=", "?world=default&tga=ice"] {
        app.delete(&format!("/zones{query}")).expect_error(400, "invalid_request");
    }
    for (query, count) in [("tag=water&tag=ice", 2), ("tag=water", 0), ("world=cave", 1), ("world=cave", 0)] {
        assert_eq!(app.delete(&format!("/zones?{query}")).expect(200), json!({"deleted": count}), "{query}");
    }
    assert_eq!(ids(&app.get("/zones").expect(200)), ["b"]);
    assert_eq!(app.get("/worlds").expect(200)["worlds"].as_array().unwrap().len(), 1);
}

#[test]
fn properties_are_returned_as_given() {
    let app = TestApp::start();
    let properties = r#"{"z":123456789012345678901234567890,"a":[1.10,null,{"":"\u0000 \" }"}],"Polygon":""}"#;
    let body = format!(r#"{{"properties": {}, "polygon": {}}}"#, properties.replace(',', " ,\n"), square(1));
    assert!(app.request("PUT", "/zones/a").body(body).send().text().contains(properties));
    assert_eq!(app.get("/zones/a").text().matches(properties).count(), 2);
}
