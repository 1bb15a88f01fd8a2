//! The parameters of an import, and what importing a file a second time does.

use serde_json::json;

use super::*;

fn import_map(app: &TestApp, objects: &[(u32, &str, u32)]) -> Value {
    upload(app, "source=a.tmx", map_of(objects)).expect(200)
}

#[test]
fn an_unchanged_file_changes_nothing() {
    let (app, file) = (TestApp::start(), map_of(&[(1, "wall", 1), (2, "wall", 1), (3, "", 1)]));
    let [first, second] = [(); 2].map(|()| upload(&app, "source=a.tmx", file.clone()));
    assert_eq!(first.header("zonekeeper-revision"), second.header("zonekeeper-revision"));
    let (first, second) = (first.expect(200), second.expect(200));
    assert_eq!(each(&first["zones"], "id"), ["wall-1", "wall-2", "zone-3"]);
    assert_eq!(first["zones"], second["zones"]);
    assert_eq!([&first["created"], &second["created"], &second["changed"]], [3, 0, 0]);
}

#[test]
fn objects_that_share_a_key_keep_their_zones() {
    let (app, mut objects) = (TestApp::start(), Vec::from_iter((1..=12).map(|size| (5, "", size))));
    objects.extend([(5, "wall", 1), (5, "wall", 2), (5, "pond", 3)]);
    let [first, second] = [(); 2].map(|()| import_map(&app, &objects));
    assert_eq!(first["zones"], second["zones"]);
    assert_eq!([&first["created"], &second["created"], &second["changed"]], [15, 0, 0]);
}

#[test]
fn a_zone_keeps_its_id_when_its_name_becomes_repeated_or_unique() {
    let app = TestApp::start();
    import_map(&app, &[(5, "pond", 1), (6, "wall", 1), (7, "wall", 1)]);
    let reply = import_map(&app, &[(8, "pond", 1), (5, "pond", 2), (7, "wall", 1)]);
    assert_eq!(each(&reply["zones"], "id"), ["pond-8", "pond", "wall-7"]);
    assert_eq!(reply["deleted"], json!(["wall-6"]));
    assert_eq!([&reply["created"], &reply["changed"]], [1, 1]);
}

#[test]
fn a_dry_runs_plan_imports_exactly_what_it_listed_or_nothing() {
    let (app, file) = (TestApp::start(), map_of(&[(1, "pond", 2), (3, "lake", 1), (4, "yard", 1)]));
    import_map(&app, &[(1, "pond", 1), (2, "wall", 1), (4, "yard", 1)]);
    let dry_run = || upload(&app, "source=a.tmx&dry_run=true", file.clone()).expect(200);
    let following = |dry_run: &Value| format!("source=a.tmx&plan={}", dry_run["plan"].as_str().unwrap());
    let first = dry_run();
    assert_eq!(first["format"], "tiled");
    let changes = json!([
        {"world": "default", "id": "pond", "change": "changed", "replaces": 1},
        {"world": "default", "id": "lake", "change": "created"},
        {"world": "default", "id": "wall", "change": "deleted", "replaces": 1},
    ]);
    assert_eq!(first["changes"], changes);
    upload(&app, &following(&first), map_of(&[(1, "pond", 3), (3, "lake", 1), (4, "yard", 1)]))
        .expect_error(412, "revision_mismatch");

    let zone = |id: &str| json!({"id": id, "source": "a.tmx", "polygon": [[0, 0], [1, 0], [0, 1]]});
    for id in ["pond", "lake", "wall", "yard"] {
        let earlier = dry_run();
        assert!(app.put(&format!("/zones/{id}"), &zone(id)).status < 300);
        upload(&app, &following(&earlier), file.clone()).expect_error(412, "revision_mismatch");
    }
    let last = dry_run();
    app.post("/zones?world=elsewhere", &zone("pond")).expect(201);
    app.post("/zones", &zone("unlisted")).expect(201);
    assert_eq!(upload(&app, &following(&last), file.clone()).expect(200)["changes"], last["changes"]);
    assert_eq!(stored_ids(&app), ["lake", "pond", "unlisted", "yard"]);
}

#[test]
fn a_renamed_object_gets_a_new_id() {
    let app = TestApp::start();
    import_map(&app, &[(1, "pond", 1)]);
    assert_eq!(import_map(&app, &[(1, "lake", 1)])["deleted"], json!(["pond"]));
    assert_eq!(stored_ids(&app), ["lake"]);
}

#[test]
fn long_names_that_start_alike_get_ids_of_their_own() {
    let (app, long) = (TestApp::start(), "й".repeat(200));
    let objects = [(1, &*long, 1), (2, &*long, 1), (3, &*format!("{long}!"), 1)];
    let first = import_map(&app, &objects);
    assert_eq!(stored_ids(&app).len(), 3);
    assert_eq!(import_map(&app, &objects[1..])["deleted"], json!([first["zones"][0]["id"]]));
}

#[test]
fn a_skipped_object_keeps_its_zone() {
    let app = TestApp::start();
    import_map(&app, &[(1, "wall", 1), (2, "wall", 1)]);
    assert_skipped(&import_map(&app, &[(1, "wall", 0), (2, "wall", 1)]), "wall", "no area");
    assert_eq!(stored_ids(&app), ["wall-1", "wall-2"]);
}

#[test]
fn a_skipped_line_keeps_its_zone_and_its_place_in_the_count() {
    let app = TestApp::start();
    upload(&app, "source=a", "POLYGON((0 0,1 0,0 1))\nPOLYGON((0 0,2 0,0 2))").expect(200);
    let before = exported(&app);
    for broken in ["POINT(0 0)", "POLYGON((0 0,1 0,2 0))"] {
        upload(&app, "source=a", format!("{broken}\nPOLYGON((0 0,2 0,0 2))")).expect(200);
        assert_eq!(exported(&app), before);
    }
}

#[test]
fn only_zones_of_the_same_source_and_world_are_deleted() {
    let app = TestApp::start();
    for (query, name) in
        [("source=a.tmx", "old"), ("source=b.tmx", "b"), ("source=a.tmx&world=w", "w"), ("", "c"), ("", "d")]
    {
        upload(&app, query, map_of(&[(1, name, 1)])).expect(200);
    }
    import_map(&app, &[(1, "new", 1)]);
    assert_eq!(stored_ids(&app), ["b", "c", "d", "new"]);
    app.get("/zones/w?world=w").expect(200);
}

#[test]
fn an_id_from_another_source_is_a_conflict_that_a_prefix_avoids() {
    let (app, file) = (TestApp::start(), map_of(&[(1, "first", 1), (2, "pond", 1)]));
    import_map(&app, &[(1, "pond", 1)]);
    for query in ["source=b.tmx", "", "source=b.tmx&dry_run=true"] {
        let problem = upload(&app, query, file.clone()).expect_error(409, "zone_exists");
        assert!(problem["detail"].as_str().unwrap().contains("prefix"));
    }
    assert_eq!(stored_ids(&app), ["pond"]);
    upload(&app, "source=b.tmx&prefix=b:", file.clone()).expect(200);
    assert_eq!(stored_ids(&app), ["b:first", "b:pond", "pond"]);
    assert_eq!(upload(&app, "prefix=a/b", file).expect_error(400, "invalid_request")["field"], "prefix");
}

#[test]
fn world_tags_and_plane_apply_to_every_zone() {
    let app = TestApp::start();
    upload(&app, "world=w&tag=a&tag=b&plane=xz", map_of(&[(1, "pond", 2)])).expect(200);
    assert_eq!(app.get("/zones/pond?world=w").expect(200)["tags"], json!(["a", "b"]));
    assert_eq!(app.get("/zones/pond/contains?world=w&x=2&z=0.5").expect(200)["inside"], true);
    upload(&app, "world=w&plane=xy", map_of(&[(1, "flat", 2)])).expect_error(409, "plane_mismatch");
    assert_eq!(upload(&app, "world=w", map_of(&[(1, "flat", 2)])).expect(200)["zones"][0]["plane"], "xz");
}

#[test]
fn a_dry_run_answers_in_full_and_stores_nothing() {
    let app = TestApp::start();
    import_map(&app, &[(1, "old", 1)]);
    let reply = upload(&app, "source=a.tmx&dry_run=true&rings=true", map_of(&[(1, "new", 1)])).expect(200);
    assert_eq!(reply["deleted"], json!(["old"]));
    assert_eq!(reply["zones"][0]["rings"][0]["points"].as_array().unwrap().len(), 4);
    assert_eq!(stored_ids(&app), ["old"]);
}

#[test]
fn a_file_as_people_save_it_gives_the_same_zones() {
    let app = TestApp::start();
    let wkt = "POLYGON ((0 0, 2 0, 0 2, 0 0))\nMULTIPOLYGON (((0 0, 3 0, 0 3, 0 0)))\n";
    let levels = ["tiled/market.tmx", "tiled/market.tmj", "godot4/shapes.tscn", "unity/Assets/Prefabs/Tent.prefab"];
    let others = ["examples/farm.json", "fuzz/seeds/any_file/null-and-z.geojson"];
    let paths = levels.map(level).into_iter().chain(others.map(repository));
    let zones = |file: Vec<u8>| upload(&app, "dry_run=true&rings=true", file).expect(200)["zones"].take();
    for file in paths.map(|path| text(&path)).chain([wkt.into()]) {
        let file = file.replace("Tent", "天幕").replace("Pond", "Пруд");
        let marked = format!("\u{feff}{file}");
        let variants = [
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            file.replace('\n', "\r\n").into(),
            format!("\n\n{}\n\n", file.replace("\n-", "\n\n-").replace("\nM", "\n \nM")).into(),
            file.replace('\n', "\r").into(),
            file.trim_end().into(),
        ];
        let clean = zones(file.into());
        variants.into_iter().for_each(|variant| assert_eq!(zones(variant), clean));
    }
    assert_eq!(zones(wkt.to_lowercase().into()), zones(wkt.into()));
}
