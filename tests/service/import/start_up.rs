//! What `--zones` does to a store that it has loaded before.

use serde_json::json;
use tempfile::TempDir;

use super::namesakes::save;
use super::*;

const CLASH: &str = "clashes with";

fn serve(folder: &TempDir, file: &Path) -> TestApp {
    let store = folder.path().join("zones.db");
    TestApp::with_flags(&["--store", store.to_str().unwrap(), "--zones", file.to_str().unwrap()])
}

fn areas(app: &TestApp) -> Value {
    stored_ids(app).into_iter().map(|id| (id.clone(), zone(app, &id)["area"].take())).collect()
}

#[test]
fn edits_deletions_duplicates_and_replacements_outlast_a_restart_and_a_restore() {
    let (folder, farm) = (TempDir::new().unwrap(), repository("examples/farm.json"));
    let app = serve(&folder, &farm);
    app.put("/zones/pond", &json!({"circle": {"radius": 3}})).expect(200);
    app.patch("/zones/ground", &json!({"priority": 7})).expect(200);
    app.delete("/zones/barn").expect(204);
    let mut field = zone(&app, "meadow")["definition"].take();
    field["id"] = json!("my-field");
    app.post("/zones", &field).expect(201);
    let (written, revision) = (exported(&app), app.get("/ready").text());
    drop(app);

    let app = serve(&folder, &farm);
    assert_eq!((exported(&app), app.get("/ready").text()), (written.clone(), revision));

    let elsewhere = TempDir::new().unwrap();
    let empty = TestApp::with_flags(&["--store", elsewhere.path().join("zones.db").to_str().unwrap()]);
    upload(&empty, "", written.clone()).expect(200);
    drop(empty);
    assert_eq!(exported(&serve(&elsewhere, &farm)), written);
}

#[test]
fn changes_to_the_file_are_applied_and_each_clash_is_logged_by_id() {
    let folder = TempDir::new().unwrap();
    let ids = ["changed", "dropped", "edited", "edited-and-dropped", "deleted"];
    let app =
        serve(&folder, &save(&folder, "v1/level.json", &[ids.map(|id| (id, 1)).as_slice(), &[("same", 1)]].concat()));
    for id in ["edited", "edited-and-dropped"] {
        app.patch(&format!("/zones/{id}"), &json!({"rect": {"max": [3, 3]}})).expect(200);
    }
    app.put("/zones/taken", &json!({"rect": {"min": [0, 0], "max": [3, 3]}})).expect(201);
    app.delete("/zones/deleted").expect(204);
    drop(app);

    // A deployment has put the next version in another folder.
    let zones = [("changed", 2), ("edited", 2), ("deleted", 2), ("taken", 2), ("new", 2), ("same", 1)];
    let app = serve(&folder, &save(&folder, "v2/level.json", &zones));
    app.allow_warning(CLASH);
    let expected =
        json!({"changed": 4.0, "edited": 9.0, "edited-and-dropped": 9.0, "new": 4.0, "same": 1.0, "taken": 9.0});
    assert_eq!(areas(&app), expected);
    let log = app.log();
    let clashes =
        log.lines().filter(|line| line.contains(CLASH)).map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(each(&clashes.collect(), "id"), ["edited", "deleted", "taken", "edited-and-dropped"]);
}

#[test]
fn a_restart_undoes_no_import_of_another_version_or_with_other_options() {
    let (folder, yard) = (TempDir::new().unwrap(), level("tiled/yard.tmx"));
    let app = serve(&folder, &yard);
    import(&app, &yard, &["--walkable", "--tag", "yard"]).unwrap();
    let written = app.get("/export").expect(200)["zones"].take();
    drop(app);
    assert_eq!(serve(&folder, &yard).get("/export").expect(200)["zones"], written);

    let folder = TempDir::new().unwrap();
    let deployed = save(&folder, "server/maps/level.json", &[("a", 1), ("b", 1), ("c", 1)]);
    let app = serve(&folder, &deployed);
    import(&app, &save(&folder, "laptop/maps/level.json", &[("a", 1), ("b", 2), ("d", 2)]), &[]).unwrap();
    drop(app);
    assert_eq!(areas(&serve(&folder, &deployed)), json!({"a": 1.0, "b": 4.0, "d": 4.0}));
}

#[test]
fn a_world_that_was_deleted_or_made_anew_stays_so_and_the_server_starts() {
    let folder = TempDir::new().unwrap();
    let file = save(&folder, "level.json", &[("a", 1)]);
    serve(&folder, &file).delete("/worlds/default").expect(204);
    let app = serve(&folder, &file);
    assert_eq!(areas(&app), json!({}));
    app.put("/zones/b", &json!({"plane": "xz", "rect": {"min": [0, 0], "max": [1, 1]}})).expect(201);
    drop(app);

    fs::write(&file, r#"{"zones": [{"id": "c", "plane": "xy", "circle": {"radius": 1}}]}"#).unwrap();
    let app = serve(&folder, &file);
    app.allow_warning(CLASH);
    assert_eq!(areas(&app), json!({"b": 1.0}));
    assert!(app.log().contains(r#"is in plane xy"#), "{}", app.log());
}

#[test]
fn a_backup_brings_its_matches_to_an_empty_store_once() {
    let (original, folder) = (TestApp::start(), TempDir::new().unwrap());
    import(&original, &save(&folder, "level.json", &[("a", 1), ("b", 1)]), &[]).unwrap();
    original.put("/worlds/match", &json!({"copy_of": "default", "ttl": 3600})).expect(201);
    let backup = folder.path().join("backup.json");
    fs::write(&backup, exported(&original)).unwrap();

    let app = serve(&folder, &backup);
    assert_eq!(app.get("/zones/a?world=match").expect(200)["source"], "level.json");
    app.delete("/worlds/match").expect(204);
    app.delete("/zones/b").expect(204);
    drop(app);
    let app = serve(&folder, &backup);
    app.get("/worlds/match").expect(404);
    assert_eq!(stored_ids(&app), ["a"]);
}

#[test]
fn an_export_that_is_loaded_at_every_start_leaves_each_level_its_own_zones() {
    let (folder, first) = (TempDir::new().unwrap(), TestApp::start());
    import(&first, &save(&folder, "level.json", &[("a", 1), ("b", 1)]), &[]).unwrap();
    let export = folder.path().join("export.json");
    fs::write(&export, exported(&first)).unwrap();
    drop(serve(&folder, &export));
    let app = serve(&folder, &export);
    import(&app, &save(&folder, "level.json", &[("a", 2)]), &[]).unwrap();
    assert_eq!(areas(&app), json!({"a": 4.0}));
}
