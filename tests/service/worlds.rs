//! Copies of worlds, and patches to many zones. `storage::suite` tests both on every store.

use serde_json::{Value, json};

use crate::events::Listener;
use crate::harness::TestApp;

/// An island in the `xz` plane, with a wall across most of its ground.
fn with_island() -> TestApp {
    let app = TestApp::start();
    let zones = json!([
        {"id": "ground", "plane": "xz", "rect": {"min": [0, 0], "max": [10, 10]}},
        {"id": "wall", "tags": ["solid"], "name": "a,\"world\":\"island\"", "rect": {"min": [4, 0], "max": [6, 8]}},
    ]);
    app.post("/zones?world=island", &json!({"zones": zones})).expect(201);
    app
}

fn everything(app: &TestApp) -> [String; 3] {
    // An export's `worlds` has the time that is left, which changes. `/worlds` has the end.
    [app.get("/export?world=*").json()["zones"].to_string(), app.get("/worlds").text(), app.get("/ready").text()]
}

#[test]
fn a_copy_answers_as_its_original_did_under_its_own_name() {
    let app = with_island();
    let copy = app.put("/worlds/match", &json!({"copy_of": "island"})).expect(201);
    let bounds = json!({"min": {"x": 0.0, "z": 0.0}, "max": {"x": 10.0, "z": 10.0}});
    assert_eq!(copy, json!({"name": "match", "plane": "xz", "zone_count": 2, "bounds": bounds, "copy_of": "island"}));
    assert_eq!(app.get("/worlds").expect(200)["worlds"][1], copy);

    let queries = [
        "/zones/ground/path?exclude_tag=solid&from_x=1&from_z=1&to_x=9&to_z=1&",
        "/zones/ground/sample?exclude=wall&n=5&seed=1&",
        "/sample?tag=solid&n=5&seed=1&",
        "/locate?x=5&z=5&",
    ];
    let answers = |world: &str| queries.map(|query| app.get(&format!("{query}world={world}")).expect(200));
    let original = answers("island");
    app.delete("/zones/wall?world=island").expect(204);
    assert_eq!(answers("match"), original);

    assert_eq!(app.get("/locate?x=5&z=5&details=true&world=match").expect(200)["details"][0]["world"], "match");
    let wall = app.get("/zones/wall?world=match").expect(200);
    assert_eq!([&wall["world"], &wall["definition"]["world"]], ["match"; 2]);
    assert_eq!(wall["definition"]["name"], "a,\"world\":\"island\"");
    assert_eq!(app.get("/export?world=match").expect(200)["zones"][1], wall["definition"]);
    let unchanged = app.put("/zones/wall?world=match", &wall["definition"]);
    assert_eq!(unchanged.expect(200)["revision"], wall["revision"]);
}

#[test]
fn a_heartbeat_moves_the_time_and_nothing_else_even_in_a_match_with_no_zones_left() {
    let app = with_island();
    let beat = |ttl: u32| app.put("/worlds/match", &json!({"copy_of": "island", "ttl": ttl}));
    let first = beat(1000).expect(201);
    app.delete("/zones/wall?world=match").expect(204);
    app.delete("/zones/ground?world=match").expect(204);
    app.delete("/worlds/island").expect(204);
    let second = beat(2000).expect(200);
    assert_eq!(second["zone_count"], 0);
    assert!(second["expires_at"].as_str() > first["expires_at"].as_str());
    assert_eq!(app.put("/worlds/match", &json!({"copy_of": "island"})).expect(200), second);

    assert_eq!(app.delete("/zones?world=match").expect(200)["deleted"], 0);
    app.get("/worlds/match").expect_error(404, "world_not_found");
}

#[test]
fn listeners_hear_of_each_zone_that_a_copy_brings_and_that_expiry_takes() {
    let app = with_island();
    let mut listener = Listener::open(&app, "?world=match");
    listener.next();
    app.put("/worlds/match", &json!({"copy_of": "island", "ttl": 0.01})).expect(201);
    for (revision, change, id) in
        [(2, "put", "ground"), (2, "put", "wall"), (3, "delete", "ground"), (3, "delete", "wall")]
    {
        assert_eq!(listener.next(), json!({"revision": revision, "world": "match", "id": id, "change": change}));
    }
}

#[test]
fn a_bad_request_about_a_world_says_why_and_changes_nothing() {
    let app = with_island();
    app.put("/worlds/match", &json!({"copy_of": "island", "ttl": 1000})).expect(201);
    let before = everything(&app);
    for (name, body, status, code, cause) in [
        ("new", json!({"copy_of": "islnad", "ttl": 5}), 404, "world_not_found", "did you mean \"island\""),
        ("new", json!({"ttl": 5}), 404, "world_not_found", "no world \"new\""),
        ("new", json!({"copy_of": "new"}), 400, "invalid_request", "itself"),
        ("island", json!({"copy_of": "island"}), 400, "invalid_request", "itself"),
        ("island", json!({"copy_of": "match", "ttl": 5}), 409, "world_exists", "not made from"),
        ("new", json!({"copy_of": "island", "ttl": -1}), 400, "invalid_request", "ttl is -1"),
        ("match", json!({"ttl": 1e300}), 400, "invalid_request", "ttl"),
        ("match", json!({"ttl": "soon"}), 400, "invalid_request", "ttl"),
        ("match", json!({"tll": 5}), 400, "invalid_request", "ttl"),
        ("match", json!({}), 400, "invalid_request", "copy_of"),
        ("a%20b", json!({"copy_of": "island"}), 400, "invalid_request", "letters"),
    ] {
        let problem = app.put(&format!("/worlds/{name}"), &body).expect_error(status, code);
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{name} {body}: {problem}");
    }
    app.delete("/worlds/new").expect_error(404, "world_not_found");
    app.request("DELETE", "/worlds/match").header("If-Match", "2").send().expect_error(412, "revision_mismatch");
    assert_eq!(everything(&app), before);
}

#[test]
fn a_bulk_patch_changes_every_zone_in_one_revision_or_none_at_all() {
    let app = TestApp::start();
    let list = |item: &dyn Fn(usize) -> Value| json!({"zones": (0..1000).map(item).collect::<Vec<_>>()});
    app.post("/zones", &list(&|n| json!({"id": format!("z{n}"), "polygon": [[0, 0], [1, 0], [0, 1]]}))).expect(201);
    let moved = |n: usize| json!({"id": format!("z{n}"), "transform": {"position": [2 * n, 0]}});

    let before = everything(&app);
    for (bad, status, field) in [
        (json!({"id": "z999", "transform": {"scale": 0}}), 422, "zones[999].polygon"),
        (json!({"id": "z999", "tag": 5, "priority": "high"}), 400, "zones[999]"),
        (json!({"id": "z1000"}), 404, "zones[999].id"),
        (json!({"id": "z999", "world": "cave"}), 404, "zones[999].id"),
        (json!({"priority": 1}), 400, "zones[999].id"),
        (json!({"id": "z7", "priority": 1}), 400, "zones[999].id"),
        (json!({"id": "z999", "plane": "xz"}), 409, "plane"),
    ] {
        let problem = app.patch("/zones", &list(&|n| if n == 999 { bad.clone() } else { moved(n) })).expect(status);
        assert!(problem["field"].as_str().unwrap().starts_with(field), "{problem}");
    }
    assert_eq!(app.patch("/zones", &moved(1)).expect(400)["field"], "zones");
    assert_eq!(app.patch("/zones", &json!({"zones": []})).expect(200)["changed"], 0);
    assert_eq!(everything(&app), before);

    let patched = app.patch("/zones", &list(&moved));
    assert_eq!((patched.expect(200), patched.header("zonekeeper-revision")), (json!({"changed": 1000}), Some("2")));
    assert_eq!(app.get("/locate?x=1000.1&y=0.1").expect(200)["zones"], json!(["z500"]));
    let again = app.patch("/zones", &list(&moved));
    assert_eq!((again.expect(200), again.header("zonekeeper-revision")), (json!({"changed": 0}), Some("2")));
}

#[test]
fn a_read_is_answered_304_if_the_caller_has_the_zone_and_412_if_it_expects_another() {
    let app = with_island();
    let get = |header: &str, tag: &str| app.request("GET", "/zones/wall?world=island").header(header, tag).send();
    let cached = get("If-None-Match", "\"7\", W/\"1\"");
    assert_eq!((cached.status, cached.etag_revision(), cached.body.len()), (304, Some("1"), 0));
    get("If-Match", "\"1\"").expect(200);
    app.patch("/zones/wall?world=island", &json!({"priority": 1})).expect(200);
    get("If-None-Match", "\"1\"").expect(200);
    get("If-Match", "\"1\"").expect_error(412, "revision_mismatch");
}
