//! `zonekeeper import`, `zonekeeper export` and `--zones`.

use serde_json::json;

use super::*;

#[test]
fn the_farm_is_served_from_the_start() {
    let (farm, market) = (repository("examples/farm.json"), level("tiled/market.tmx"));
    let app = TestApp::with_flags(&["--zones", farm.to_str().unwrap(), "--zones", market.to_str().unwrap()]);
    for (point, zones) in [("x=15&y=20", json!(["pond", "ground"])), ("x=25&y=22", json!(["ground"]))] {
        assert_eq!(app.get(&format!("/locate?{point}")).expect(200)["zones"], zones);
    }
    assert!(stored_ids(&app).iter().all(|id| zone(&app, id)["warnings"] == json!([])));
    assert_eq!(zone(&app, "stall")["source"], "market.tmx");
}

#[test]
fn a_file_that_cannot_be_imported_stops_the_start() {
    let refusal = TestApp::refusal(&["--zones", repository("Cargo.toml").to_str().unwrap()]);
    assert!(refusal.contains("--zones") && refusal.contains("Cargo.toml"), "{refusal}");
}

#[test]
fn import_has_a_flag_for_each_parameter_and_prints_what_it_did() {
    let (app, shapes) =
        (TestApp::with_flags(&["--write-key", "a-key-that-is-long-enough"]), level("godot4/shapes.tscn"));
    let flags = "--key a-key-that-is-long-enough --format godot --world w --tag t --plane xz --prefix p- --source s";
    let flags: Vec<&str> = flags.split(' ').collect();
    let pond = || app.request("GET", "/zones/p-Pond?world=w").key(flags[1]).send();

    assert!(import(&app, &shapes, &[&flags[..], &["--dry-run"]].concat()).unwrap().contains("nothing was written"));
    pond().expect(404);
    let table = import(&app, &shapes, &flags).unwrap();
    let row = |start: &str, end: &str| table.lines().any(|line| line.starts_with(start) && line.ends_with(end));
    assert!(row("stored   p-Pond", "4 vertices, area 400, tags: water, fish, physics-1, trigger, t"), "{table}");
    assert!(
        row("skipped  Shut", "to import it") && row("", "7 zones (7 new, 0 changed), 0 deleted, 3 skipped"),
        "{table}"
    );
    let pond = pond().expect(200);
    assert_eq!([&pond["plane"], &pond["source"]], ["xz", "s"]);
}

#[test]
fn a_file_that_fails_is_named_and_the_others_are_still_imported() {
    let app = TestApp::start();
    let failure = import(&app, Path::new("no-such.tmx"), &[repository("examples/farm.json").to_str().unwrap()]);
    assert!(failure.unwrap_err().starts_with("error: no-such.tmx: "));
    zone(&app, "pond");
}

#[test]
fn files_that_would_replace_each_other_are_refused() {
    let app = TestApp::start();
    assert!(run(&app, &["import", "a/level.tmx", "b/level.tmx"]).unwrap_err().contains("have one name"));
    assert!(run(&app, &["import", "a.tmx", "b.tmx", "--source", "s"]).unwrap_err().contains("--source"));
}

#[test]
fn names_cannot_steer_the_terminal() {
    let (app, folder) = (TestApp::start(), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.json");
    fs::write(&path, r#"{"id":"a","tags":["\u001b[2J"],"rect":{"min":[0,0],"max":[1,1]}}"#).unwrap();
    assert!(import(&app, &path, &[]).unwrap().contains(r"\u{1b}[2J"));
}

#[test]
fn export_prints_the_file_and_a_failure_leaves_an_old_one_alone() {
    let (app, folder) = (TestApp::start(), tempfile::tempdir().unwrap());
    import(&app, &repository("examples/farm.json"), &[]).unwrap();
    let printed = run(&app, &["export", "--format", "geojson", "--tag", "water"]).unwrap();
    assert_eq!(each(&serde_json::from_str::<Value>(&printed).unwrap()["features"], "id"), ["pond"]);

    let path = folder.path().join("old.json");
    fs::write(&path, "old").unwrap();
    run(&app, &["export", "--world", "no/such", "-o", path.to_str().unwrap()]).unwrap_err();
    assert_eq!(text(&path), "old");
}

#[test]
fn a_mistaken_export_fails_and_leaves_a_good_backup_alone() {
    let (app, folder) = (TestApp::start(), tempfile::tempdir().unwrap());
    import(&app, &repository("examples/farm.json"), &["--world", "island"]).unwrap();
    let path = folder.path().join("backup.json");
    let export = |app: &TestApp, flags: &[&str]| run(app, &[&["export", "-o", path.to_str().unwrap()], flags].concat());
    export(&app, &["--world", "island"]).unwrap();
    let good = text(&path);

    for flags in [&["--world", "islnd"][..], &[]] {
        let refusal = export(&app, flags).unwrap_err();
        assert!(refusal.contains("it has island") && refusal.contains("--world '*'"), "{refusal}");
    }
    assert!(export(&app, &["--world", "island", "--tag", "watr"]).unwrap_err().contains("no zones"));
    assert!(export(&TestApp::start(), &["--world", "*"]).unwrap_err().contains("no zones"));
    assert_eq!((text(&path), fs::read_dir(&folder).unwrap().count()), (good, 1));
}

#[test]
#[cfg(unix)]
fn a_private_backup_stays_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let [store, export, backup] = ["zones.db", "export.json", "backup.db"].map(|name| folder.path().join(name));
    let app = TestApp::with_flags(&["--store", store.to_str().unwrap()]);
    fs::write(&export, "").unwrap();
    [&store, &export]
        .into_iter()
        .try_for_each(|path| fs::set_permissions(path, fs::Permissions::from_mode(0o600)))
        .unwrap();

    run(&app, &["export", "-o", export.to_str().unwrap()]).unwrap();
    let output = TestApp::command(&["backup", backup.to_str().unwrap(), "--store", store.to_str().unwrap()]).output();
    assert!(output.unwrap().status.success());
    assert_eq!([export, backup].map(|path| path.metadata().unwrap().permissions().mode() & 0o777), [0o600; 2]);
}

#[test]
fn a_file_too_large_for_one_request_is_still_one_write_that_deletes_what_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level.json");
    let save = |count: usize| {
        let zone = |n: usize| json!({"id": format!("z{n}"), "circle": {"radius": n + 1, "segments": 16}});
        fs::write(&file, json!({"zones": Value::from_iter((0..count).map(zone))}).to_string()).unwrap();
    };
    for limit in [["--max-body", "1500"], ["--max-work", "60000"]] {
        let app = TestApp::with_flags(&limit);
        save(60);
        upload(&app, "", text(&file)).expect_error(413, "too_large");
        assert!(import(&app, &file, &["--prefix", "p"]).unwrap().contains("60 zones (60 new"));
        save(59);
        assert!(import(&app, &file, &["--prefix", "p"]).unwrap().contains("1 deleted"));
        assert_eq!(app.get("/ready").expect(200)["revision"], 2);
        upload(&app, "large=true", map_of(&[(1, "pond", 1)])).expect_error(400, "invalid_request");
    }
}

#[test]
fn the_export_of_an_empty_world_imports_as_nothing() {
    let app = TestApp::start();
    for format in ["zones", "geojson"] {
        let export = app.get(&format!("/export?format={format}")).text();
        assert_eq!(upload(&app, "source=empty", export).expect(200)["zones"], json!([]));
    }
}

#[test]
fn an_export_replaces_neither_another_kind_of_file_nor_one_of_more_worlds() {
    let (app, folder) = (TestApp::start(), tempfile::tempdir().unwrap());
    for world in ["default", "cave"] {
        upload(&app, &format!("world={world}"), map_of(&[(1, "pond", 2)])).expect(200);
    }
    let file = folder.path().join("backup");
    let export = |flags: &[&str]| run(&app, &[&["export", "--output", file.to_str().unwrap()], flags].concat());
    for other in ["SQLite format 3\0", r#"{"type": "FeatureCollection", "features": [{"type": "Feature"}]}"#] {
        fs::write(&file, other).unwrap();
        assert!(export(&["--world", "*"]).unwrap_err().contains("not an export"));
        assert_eq!(text(&file), other);
    }
    fs::remove_file(&file).unwrap();
    for format in ["zones", "geojson", "zones"] {
        export(&["--world", "*", "--format", format]).unwrap();
        let whole = text(&file);
        assert!(export(&[]).unwrap_err().contains("--world '*'"));
        assert_eq!(text(&file), whole);
    }
}
