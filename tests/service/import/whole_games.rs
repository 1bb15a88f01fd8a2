//! `--world-per-file`, and what the command line's report puts first.

use serde_json::json;

use super::*;

const TILE_SET: &str = r#"<tileset name="walls" tilewidth="8" tileheight="8" tilecount="2">
    <tile id="1"><objectgroup><object width="8" height="4"/></objectgroup></tile></tileset>"#;

fn map(objects: &str) -> String {
    format!(
        r#"<map width="2" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="walls.tsx"/>
        <layer name="Grass"><data encoding="csv">1,1</data></layer><layer name="Rocks"><data encoding="csv">0,2</data></layer>
        <objectgroup>{objects}</objectgroup></map>"#
    )
}

#[test]
fn a_bad_file_among_two_hundred_fails_alone() {
    let (app, folder) = (TestApp::start(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("walls.tsx"), TILE_SET).unwrap();
    let paths = Vec::from_iter((0..200).map(|number| folder.path().join(format!("map {number}.tmx"))));
    paths.iter().for_each(|path| fs::write(path, map("")).unwrap());
    fs::write(&paths[7], map(r#"<object name="Spawn" x="1" y="1"><point/></object>"#)).unwrap();
    let names = Vec::from_iter(paths.iter().map(|path| path.to_str().unwrap()));
    let command = [&["import", "--world-per-file", "--walkable"], &names[..]].concat();
    let printed = run(&app, &command).unwrap();
    let lines = Vec::from_iter(printed.lines());
    assert!(lines[0].starts_with("skipped  map 7.tmx: Spawn") && lines[1].contains("decoration: 200"), "{printed}");
    assert_eq!(lines[2..], ["200 worlds: 600 zones (600 new, 0 changed), 0 deleted, 201 skipped"]);
    assert_eq!(app.get("/zones/walkable?world=map-199").expect(200)["area"], 96.0);

    let before = app.get("/export?world=map-100").text();
    fs::write(&paths[100], &map("")[..150]).unwrap();
    fs::write(&paths[101], map("").replace("0,2", "2,2")).unwrap();
    let complaint = run(&app, &command).unwrap_err();
    assert!(complaint.lines().count() == 1 && complaint.contains("map 100.tmx: line"), "{complaint}");
    assert_eq!(app.get("/export?world=map-100").text(), before);
    assert_eq!(app.get("/zones/walkable?world=map-101").expect(200)["area"], 64.0);

    let twice = run(&app, &["import", "--world-per-file", "a/town.tmx", "b/town.json"]).unwrap_err();
    assert!(twice.contains("would share the world \"town\""), "{twice}");
}

#[test]
fn a_dry_run_does_not_say_stored() {
    let printed = import(&TestApp::start(), &level("tiled/yard.tmx"), &["--dry-run"]).unwrap();
    assert!(printed.contains("store    ") && !printed.contains("stored"), "{printed}");
}

#[test]
fn punctuation_at_the_end_of_a_name_is_dropped_unless_its_id_is_stored() {
    let (app, map) = (TestApp::start(), map_of(&[(1, "Boss room (north)", 5)]));
    assert_eq!(each(&upload(&app, "source=a", map.clone()).expect(200)["zones"], "id"), ["Boss-room-north"]);

    let stored = json!([{"id": "Boss-room-north-", "name": "Boss room (north)", "source_object": "1", "rect": {"min": [0, 0], "max": [1, 1]}}]);
    upload(&app, "source=a&world=old", stored.to_string()).expect(200);
    let again = upload(&app, "source=a&world=old&same_file=true", map).expect(200);
    assert_eq!((each(&again["zones"], "id"), &again["deleted"]), (vec!["Boss-room-north-"], &json!([])));
}

#[test]
fn a_dry_run_of_files_that_would_clash_fails_as_the_import_does() {
    let (app, folder) = (TestApp::start(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("walls.tsx"), TILE_SET).unwrap();
    let paths = ["a.tmx", "b.tmx"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    paths.iter().for_each(|path| fs::write(path, map("")).unwrap());
    for more in [&["--dry-run"][..], &[]] {
        let complaint = run(&app, &[&["import", &paths[0], &paths[1]], more].concat()).unwrap_err();
        assert!(complaint.contains("b.tmx") && complaint.contains("Rocks"), "{complaint}");
    }
}
