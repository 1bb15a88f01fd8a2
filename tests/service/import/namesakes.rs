//! Which zones are a file's own, and how it is told from another file of its name.

use serde_json::json;
use tempfile::TempDir;

use super::*;

/// Writes a file of squares, each an id and a side, and makes the folders above it.
pub fn save(folder: &TempDir, path: &str, zones: &[(&str, u32)]) -> PathBuf {
    let zone = |(id, side): &(&str, u32)| json!({"id": id, "rect": {"min": [0, 0], "max": [side, side]}});
    write(folder, path, &json!({"zones": Value::from_iter(zones.iter().map(zone))}).to_string())
}

fn write(folder: &TempDir, path: &str, content: &str) -> PathBuf {
    let path = folder.path().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

#[test]
fn files_of_one_name_with_prefixes_keep_their_own_zones() {
    let (app, folder) = (TestApp::start(), TempDir::new().unwrap());
    let zones = [("ground", 9), ("spawn", 1)];
    import(&app, &save(&folder, "forest/level.json", &zones), &["--prefix", "forest-"]).unwrap();
    import(&app, &save(&folder, "cave/level.json", &zones), &["--prefix", "cave-"]).unwrap();
    import(&app, &save(&folder, "forest/level.json", &zones[..1]), &["--prefix", "forest-"]).unwrap();
    assert_eq!(stored_ids(&app), ["cave-ground", "cave-spawn", "forest-ground"]);

    upload(&app, "source=level.json&prefix=hill-", text(&folder.path().join("cave/level.json"))).expect(200);
    import(&app, &folder.path().join("cave/level.json"), &["--prefix", "den-"]).unwrap();
    assert_eq!(stored_ids(&app), ["den-ground", "den-spawn", "forest-ground", "hill-ground", "hill-spawn"]);
}

#[test]
fn another_file_of_the_same_name_adds_its_zones_and_replaces_none() {
    for marker in ["notes.txt", ".git/HEAD", "project.godot"] {
        let (app, folder) = (TestApp::start(), TempDir::new().unwrap());
        write(&folder, marker, "");
        import(&app, &save(&folder, "forest/level.json", &[("ground", 9), ("oak", 1)]), &[]).unwrap();
        let before = exported(&app);

        let refusal = import(&app, &save(&folder, "cave/level.json", &[("ground", 5), ("oak", 1)]), &[]).unwrap_err();
        assert!(["forest/level.json", "--same-file", "prefix"].iter().all(|text| refusal.contains(text)), "{refusal}");
        assert_eq!(exported(&app), before);
        import(&app, &save(&folder, "cave/level.json", &[("rock", 2)]), &[]).unwrap();
        assert_eq!(stored_ids(&app), ["ground", "oak", "rock"]);
    }
}

#[test]
fn the_same_file_in_another_checkout_is_the_same_file() {
    for marker in ["notes.txt", ".git/HEAD", "project.godot", "ProjectSettings/ProjectVersion.txt"] {
        let (app, folder) = (TestApp::start(), TempDir::new().unwrap());
        for checkout in ["ann", "ci"] {
            write(&folder, &format!("{checkout}/{marker}"), "");
        }
        import(&app, &save(&folder, "ann/maps/level.json", &[("a", 1), ("b", 2), ("c", 3)]), &[]).unwrap();
        let report = import(&app, &save(&folder, "ci/maps/level.json", &[("a", 1), ("b", 7)]), &[]).unwrap();
        assert!(report.contains("(0 new, 1 changed), 1 deleted"), "{marker}: {report}");
        assert!(!exported(&app).contains(folder.path().to_str().unwrap()), "a full path is not given out");
    }
}

#[test]
fn the_same_path_in_another_game_is_another_file() {
    let (app, folder) = (TestApp::start(), TempDir::new().unwrap());
    write(&folder, "ducks/project.godot", "[application]\nconfig/name=\"Ducks\"\n");
    write(&folder, "cats/project.godot", "[application]\nconfig/name=\"Cats\"\n");
    import(&app, &save(&folder, "ducks/main.json", &[("ground", 1), ("pond", 2)]), &[]).unwrap();
    assert!(
        import(&app, &save(&folder, "cats/main.json", &[("ground", 3)]), &[]).unwrap_err().contains("Ducks:main.json")
    );
}

#[test]
fn a_file_that_has_moved_or_is_wholly_new_goes_on_once_it_is_said_to_be_the_same() {
    let (app, folder) = (TestApp::start(), TempDir::new().unwrap());
    import(&app, &save(&folder, "old/level.json", &[("a", 1), ("b", 2)]), &[]).unwrap();
    let moved = save(&folder, "new/level.json", &[("a", 5)]);
    import(&app, &moved, &[]).unwrap_err();
    import(&app, &moved, &["--same-file"]).unwrap();
    assert_eq!(stored_ids(&app), ["a"]);

    let unlike = text(&save(&folder, "unlike.json", &[("x", 3)]));
    let problem = upload(&app, "source=level.json", unlike.clone()).expect_error(409, "zone_exists");
    assert!(problem["detail"].as_str().unwrap().contains("same_file=true"));
    assert_eq!(upload(&app, "source=level.json&same_file=true", unlike).expect(200)["deleted"], json!(["a"]));
}

#[test]
fn a_duplicate_is_not_deleted_with_its_file_and_edits_that_are_replaced_are_named() {
    let app = TestApp::start();
    let import_map = |objects: &[_]| upload(&app, "source=a.tmx", map_of(objects)).expect(200);
    import_map(&[(1, "pond", 1), (2, "barn", 1), (3, "well", 1), (4, "yard", 1)]);
    let mut duplicate = zone(&app, "pond")["definition"].take();
    duplicate["id"] = json!("pond-copy");
    app.post("/zones", &duplicate).expect(201);
    app.patch("/zones/barn", &json!({"priority": 1})).expect(200);
    app.put("/zones/well", &json!({"circle": {"radius": 1}})).expect(200);

    let reply = import_map(&[(2, "barn", 1), (3, "well", 1), (4, "yard", 2)]);
    assert_eq!([&reply["deleted"], &reply["overwritten"]], [&json!(["pond"]), &json!(["barn", "well"])]);
    assert_eq!(import_map(&[(1, "pond", 2), (4, "yard", 2)])["overwritten"], json!([]));
    assert_eq!(stored_ids(&app), ["pond", "pond-copy", "yard"]);
    assert_eq!(zone(&app, "pond-copy")["area"], 1.0);
}

#[test]
fn a_file_can_be_imported_again_into_a_copy_of_its_world() {
    let app = TestApp::start();
    upload(&app, "source=a.tmx", map_of(&[(1, "pond", 1), (2, "barn", 1)])).expect(200);
    app.put("/worlds/trial", &json!({"copy_of": "default"})).expect(201);
    let reply = upload(&app, "source=a.tmx&world=trial", map_of(&[(1, "pond", 2)])).expect(200);
    assert_eq!([&reply["deleted"], &reply["overwritten"]], [&json!(["barn"]), &json!([])]);
    assert_eq!(stored_ids(&app), ["barn", "pond"]);

    app.delete("/worlds/trial").expect(204);
    assert_eq!(each(&app.get("/export?world=*").expect(200)["worlds"], "name"), ["default"]);
}

#[test]
fn walkable_and_tile_layers_are_kept_until_they_are_forgotten() {
    let (app, yard) = (TestApp::start(), level("tiled/yard.tmx"));
    import(&app, &yard, &[]).unwrap();
    let plain = stored_ids(&app);
    import(&app, &yard, &["--walkable", "--tile-layer", "*"]).unwrap();
    let (all, before) = (stored_ids(&app), exported(&app));
    assert!(all.len() > plain.len() + 2, "{all:?}");
    import(&app, &yard, &[]).unwrap();
    assert_eq!(exported(&app), before);
    import(&app, &yard, &["--forget-options"]).unwrap();
    assert_eq!(stored_ids(&app), plain);

    let map = map_of(&[(1, "pond", 4)]);
    upload(&app, "source=m&world=w&walkable=true", map.clone()).expect(200);
    let again = upload(&app, "source=m&world=w", map.clone()).expect(200);
    assert_eq!([&again["deleted"], &again["earlier_options"]["walkable"]], [&json!([]), &json!(true)]);
    let without = upload(&app, "source=m&world=w&walkable=false", map).expect(200);
    assert_eq!(without["deleted"], json!(["walkable", "walkable-extent"]));
}

#[test]
fn an_upload_that_shares_one_id_with_a_larger_namesake_deletes_nothing() {
    let (app, folder) = (TestApp::start(), TempDir::new().unwrap());
    let send = |zones: &[(&str, u32)]| upload(&app, "source=level.json", text(&save(&folder, "level.json", zones)));
    send(&[("spawn", 1), ("tree", 2), ("pond", 3)]).expect(200);
    send(&[("spawn", 4), ("bat", 5)]).expect_error(409, "zone_exists");

    app.patch("/zones/pond", &json!({"name": "Lake"})).expect(200);
    let warnings = send(&[("spawn", 1), ("tree", 2)]).expect(200)["warnings"].to_string();
    assert!(warnings.contains("pond") && warnings.contains("edited"), "{warnings}");
}
