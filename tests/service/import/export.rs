use serde_json::json;

use super::*;

/// Zones with every field and shape, in two worlds.
fn varied() -> TestApp {
    let app = TestApp::start();
    let file = r#"{"zones":[
        {"id":"ramp","name":"Рампа","tags":["b","a"],"priority":-3,"properties":{"z":1.10,"name":7,"big":123456789012345678901},
         "polygon":[[0,0,0],[0.1,0,1],[0.1,0.3,1]],"height":{"min":0,"max":5},"transform":{"rotation":33,"position":[1,2,3]}},
        {"id":"bow","name":"Bow","source":"hand.json","polygon":[[0,0],[2,2],[2,0],[0,2]],"tags":["a"]},
        {"id":"disc","world":"other","plane":"xz","circle":{"center":[1,2,3],"radius":4,"segments":7}},
        {"id":"bow","world":"other","plane":"xz","wkt":"POLYGON((0 0,1 0,0 1))"}]}"#;
    upload(&app, "", file).expect(200);
    import(&app, &level("tiled/market.tmx"), &[]).unwrap();
    app
}

#[test]
fn export_then_import_loses_nothing_in_either_format() {
    let app = varied();
    assert_eq!(app.get("/export?world=*").expect(200)["zones"].as_array().unwrap().len(), 9);
    for format in ["zones", "geojson"] {
        let copy = TestApp::start();
        upload(&copy, "", app.get(&format!("/export?world=*&format={format}")).body).expect(200);
        assert_eq!(exported(&copy), exported(&app), "{format}");
    }
}

#[test]
fn an_export_imported_into_its_own_server_changes_nothing() {
    let (app, folder) = (varied(), tempfile::tempdir().unwrap());
    let (before, path) = (exported(&app), folder.path().join("backup.json"));
    run(&app, &["export", "--world", "*", "--output", path.to_str().unwrap()]).unwrap();
    assert_eq!(text(&path), before);
    assert!(import(&app, &path, &[]).unwrap().contains("(0 new, 0 changed)"));
    assert_eq!(exported(&app), before);
}

#[test]
fn an_export_is_of_one_world_and_of_the_tags_asked_for() {
    let app = varied();
    assert_eq!(each(&app.get("/export?tag=b&tag=water").expect(200)["zones"], "id"), ["ramp", "пруд"]);
    assert_eq!(each(&app.get("/export?world=other").expect(200)["zones"], "id"), ["bow", "disc"]);
    assert_eq!(app.get("/export?world=none&format=geojson").expect(200)["features"], json!([]));
    app.get("/export?format=wkt").expect_error(400, "invalid_request");
}

#[test]
fn exported_geometry_stands_alone_with_each_hole_in_its_own_polygon() {
    let app = TestApp::start();
    let square = |x: u32, y: u32, side: u32| json!([[x, y], [x + side, y], [x + side, y + side], [x, y + side]]);
    // Two frames one above the other, so that their rings interleave, and an island with a pool in the first.
    let paths =
        [(0, 0, 20), (1, 30, 20), (2, 2, 16), (3, 32, 4), (5, 5, 10), (7, 7, 2)].map(|(x, y, side)| square(x, y, side));
    upload(&app, "", json!({"id": "a", "paths": paths, "transform": {"position": [100, 0]}}).to_string()).expect(200);
    let geometry = app.get("/export?format=geojson").expect(200)["features"][0]["geometry"].take();
    let starts =
        |polygon: &Value| -> Value { polygon.as_array().unwrap().iter().map(|ring| ring[0].clone()).collect() };
    let starts: Value = geometry["coordinates"].as_array().unwrap().iter().map(starts).collect();
    assert_eq!(starts, json!([[[100, 0], [102, 2]], [[101, 30], [103, 32]], [[105, 5], [107, 7]]]));
    assert_shape(&upload(&app, "", geometry.to_string()).expect(200)["zones"][0], [100.0, 0.0, 121.0, 50.0], 624.0);
}

#[test]
fn edits_that_another_program_makes_to_exported_geojson_win() {
    let app = varied();
    let mut file = app.get("/export?format=geojson&tag=a").expect(200);
    file["features"][0]["properties"] = json!({"name": "Tie", "knots": 2});
    file["features"][1]["geometry"]["coordinates"] = json!([[[0, 0], [8, 0], [0, 8], [0, 0]]]);
    upload(&app, "", file.to_string()).expect(200);
    let (bow, ramp) = (zone(&app, "bow"), zone(&app, "ramp"));
    assert_eq!((&bow["name"], &bow["properties"]), (&json!("Tie"), &json!({"knots": 2})));
    assert_shape(&ramp, [0.0, 0.0, 8.0, 8.0], 32.0);
    assert_eq!((&ramp["priority"], &ramp["definition"]["height"]), (&json!(-3), &json!({"min": 3, "max": 8})));
}

#[test]
fn a_large_export_arrives_whole() {
    let app = TestApp::start();
    let objects: Vec<_> = (1..=4000).map(|id| (id, "wall", 1)).collect();
    upload(&app, "", map_of(&objects)).expect(200);
    let reply = app.get("/export?format=geojson");
    assert!(reply.body.len() > 1 << 20 && reply.header("content-length").is_none());
    assert_eq!(reply.expect(200)["features"].as_array().unwrap().len(), 4000);
}

#[test]
fn a_restore_gives_the_same_definitions_over_edits_and_deletes_nothing() {
    let (original, app) = (varied(), TestApp::start());
    let definitions = |app: &TestApp| app.get("/export?world=*").expect(200)["zones"].take();
    let backup = exported(&original);
    // What a store of format 1 or 2 exported.
    let bare = format!("{}]}}\n", backup.split_once(r#"],"worlds""#).unwrap().0);
    for file in [backup, bare, original.get("/export?world=*&format=geojson").text()] {
        upload(&app, "source=backup.json", file.clone()).expect(200);
        assert_eq!(definitions(&app), definitions(&original));

        app.patch("/zones/ramp", &json!({"priority": 1})).expect(200);
        app.put("/zones/stall", &json!({"circle": {"radius": 1}})).expect(200);
        assert_eq!(upload(&app, "source=backup.json", file).expect(200)["overwritten"], json!(["ramp", "stall"]));
        upload(&app, "source=backup.json", original.get("/export?tag=b").body).expect(200);
        assert_eq!(definitions(&app), definitions(&original));
    }
}

#[test]
fn an_export_of_some_tags_or_of_one_copy_restores_what_it_has() {
    let original = varied();
    original.put("/worlds/match", &json!({"copy_of": "default", "ttl": 600})).expect(201);
    original.patch("/zones/bow?world=match", &json!({"tags": []})).expect(200);
    let ids_in =
        |app: &TestApp, world: &str| each(&app.get(&format!("/zones?world={world}")).json()["zones"], "id").join(" ");

    let tagged = TestApp::start();
    upload(&tagged, "", original.get("/export?world=*&tag=a").body).expect(200);
    assert_eq!([ids_in(&tagged, "default"), ids_in(&tagged, "match")], ["bow ramp", "ramp"]);

    let (single, file) = (TestApp::start(), original.get("/export?world=match").body);
    upload(&single, "", file.clone()).expect(200);
    upload(&single, "world=kept", file).expect(200);
    assert_eq!([ids_in(&single, "match"), ids_in(&single, "kept")], [(); 2].map(|()| ids_in(&original, "match")));
    let worlds = single.get("/worlds").expect(200)["worlds"].take();
    assert_eq!([0, 1].map(|index| worlds[index]["expires_at"].is_string()), [false, true]);

    let whole = original.get("/export?world=*").json();
    assert_eq!(single.post("/zones", &whole).expect_error(400, "invalid_request")["field"], "worlds");
    assert_eq!(single.post("/import?world=one", &whole).expect_error(400, "invalid_request")["field"], "world");
}

#[test]
fn worlds_that_make_no_sense_refuse_the_file_and_name_the_cause() {
    let app = TestApp::start();
    for (worlds, cause) in [
        (json!({}), "worlds cannot be read"),
        (json!([{"name": "a", "tll": 1}]), "tll"),
        (json!([{"name": "a"}, {"name": "a"}]), "twice"),
        (json!([{"name": "a", "copy_of": "a"}]), "itself"),
        (json!([{"name": "a", "ttl": 1e300}]), "ttl"),
        (json!([{"name": "a", "like": "default"}]), "copy_of"),
        (json!([{"name": "a", "copy_of": "b", "like": "b"}, {"name": "b", "copy_of": "a"}]), "listed before"),
    ] {
        let file = json!({"zones": [{"id": "z", "circle": {"radius": 1}}], "worlds": worlds});
        let problem = app.post("/import", &file).expect_error(422, "invalid_file");
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{problem}");
    }
    assert_eq!(app.get("/ready").expect(200)["revision"], 0);
}
