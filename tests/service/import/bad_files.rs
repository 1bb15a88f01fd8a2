//! Files that are refused, with the cause, and with nothing stored.

use super::*;

const TENT: &str = "unity/Assets/Prefabs/Tent.prefab";

#[track_caller]
fn assert_refused(app: &TestApp, file: impl Into<Vec<u8>>, words: &[&str]) {
    let problem = upload(app, "", file).expect_error(422, "invalid_file");
    assert!(words.iter().all(|word| problem["detail"].as_str().unwrap().contains(word)), "{problem}");
    assert!(stored_ids(app).is_empty());
}

/// `file` up to the end of `last`.
fn cut<'a>(file: &'a str, last: &str) -> &'a str {
    &file[..file.find(last).unwrap() + last.len()]
}

#[test]
fn a_file_that_is_cut_short_is_refused_with_its_line() {
    let app = TestApp::start();
    for (path, last, line) in [
        (level(TENT), "- {x: 2, y", "line 28"),
        (level(TENT), "- {x: 2, y: 2}\n", "line 3"),
        (level("unity/Assets/Scenes/Valley.unity"), "value: North Camp\n", "line 18"),
        (level("godot4/shapes.tscn"), "polygon = PackedVector2Array(0, 0, 10", "line 44"),
        (level("godot4/shapes.tscn"), "[node name=\"Shut", "line 43"),
        (level("godot4/shapes.tscn"), "disab", "line 45"),
        (level("tiled/market.tmx"), "</group>\n", "line 27"),
        (level("tiled/market.tmx"), "<polygon points=\"0,0", "line 29"),
        (level("tiled/market.tmj"), "\"fields\"", "line 14"),
        (repository("examples/farm.json"), "\"Ground\"", "line 5"),
        (repository("fuzz/seeds/any_file/null-and-z.geojson"), "[[[3, 2", "line 6"),
        (repository("fuzz/seeds/any_file/lakes.wkt"), "0 4 3", "line 3"),
    ] {
        assert_refused(&app, cut(&text(&path), last), &[&format!("{line}:"), "cut short"]);
    }
}

#[test]
fn a_file_that_is_not_a_level_is_told_what_it_is() {
    let app = TestApp::start();
    assert_refused(&app, *b"\0\0\0\0\0\0\0\0\0\0\0\x16\0\0\0\x002022.3.1f1\0\xff\xff", &["binary", "Force Text"]);
    assert_refused(&app, *b"RSRC\0\0\0\0\x04", &["binary Godot", "cut short"]);
    assert_refused(&app, *b"<map>\n<objectgroup name=\"\xef\xf0\xf3\xe4\"/></map>", &["line 2", "UTF-8"]);
    assert_refused(&app, " \n", &["empty"]);
    assert_refused(&app, "id,x,y\n1,2,3", &["id,x,y"]);
    assert_refused(&app, "<svg/>", &["<svg>"]);
    assert_refused(&app, "POLYGON((0 0,1 0,0 1))\nPOLYGON((0 0,1 x,0 1))", &["line 2", "number"]);
    assert_refused(&app, r#"{"type":"FeatureCollection","features":[]}"#, &["no zone"]);
    assert_refused(&app, map_of(&[(1, "dot", 0)]), &["no zone", "dot", "no area"]);
    for format in ["geojson", "wkt", "tiled", "godot", "zones"] {
        upload(&app, &format!("format={format}"), text(&level(TENT))).expect_error(422, "invalid_file");
    }
}

#[test]
fn a_cycle_of_parents_is_refused() {
    let app = TestApp::start();
    assert_refused(
        &app,
        text(&level(TENT)).replace("m_Father: {fileID: 0}", "m_Father: {fileID: 11}"),
        &["cycle", "Tent"],
    );
    let scene = "[gd_scene format=3]\n[node name=\"R\" type=\"Node2D\"]\n\
        [node name=\"A\" type=\"Polygon2D\" parent=\"B\"]\n[node name=\"B\" type=\"Node2D\" parent=\"A\"]\n";
    assert_refused(&app, scene, &["cycle", "line 3"]);
}

#[test]
fn xml_entities_and_yaml_aliases_are_refused() {
    let (app, map, tent) = (TestApp::start(), map_of(&[(1, "&a;", 1)]), text(&level(TENT)));
    assert_refused(&app, format!("\n<!DOCTYPE map [<!ENTITY a \"ha\">]>{map}"), &["entities", "line 2"]);
    assert_refused(&app, map, &["entity"]);
    let aliased = tent.replace("- - {x: 0", "- - &p {x: 0").replace("- {x: 2, y: 2}", "- *p");
    assert_refused(&app, aliased, &["alias", "line 29"]);
    let elsewhere = "--- !u!20 &9\nCamera:\n  a: &a [1, 1]\n  b: [*a, *a]\n--- !u!4";
    assert_refused(&app, tent.replace("--- !u!4", elsewhere), &["alias"]);
}

#[test]
fn one_bad_definition_refuses_a_file_of_zones() {
    let app = TestApp::start();
    let good = r#"{"id":"a","rect":{"min":[0,0],"max":[1,1]}}"#;
    let problem = upload(&app, "", format!(r#"[{good},{{"polygon":[[0,0],[1,1],[2,2]]}}]"#));
    assert_eq!(problem.expect_error(422, "invalid_geometry")["field"], "zones[1].polygon");
    assert_refused(&app, format!("[{good},{good}]"), &["two zones", "\"a\""]);
}

#[test]
fn deep_nesting_is_refused_or_skipped_without_recursion() {
    let (app, deep) = (TestApp::start(), |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000));
    upload(&app, "", format!("<map>{}</map>", deep("<group>", "</group>"))).expect_error(413, "too_large");
    upload(&app, "", deep(r#"{"layers":["#, "]}")).expect_error(413, "too_large");
    assert_refused(&app, format!("--- !u!4 &1\nTransform:\n{}1", "- ".repeat(100_000)), &["nested"]);
    assert_refused(&app, deep(r#"{"type":"GeometryCollection","geometries":["#, "]}"), &["nested"]);
    assert_refused(&app, deep("GEOMETRYCOLLECTION(", ")"), &["nesting"]);
    let node = "[gd_scene]\n[node name=\"A\" type=\"Polygon2D\"]\npolygon = PackedVector2Array(0, 0, 1, 0, 0, 1)";
    upload(&app, "", format!("{node}\nmetadata/a = {}", deep("[", "]"))).expect_error(413, "too_large");
}

#[test]
fn limits_refuse_the_whole_file_and_name_their_flag() {
    let app = TestApp::with_flags(&["--max-zones", "200", "--max-vertices", "100", "--max-work", "1000000"]);
    let wall = map_of(&[(1, "wall", 2)]);
    // Each object repeats its layer's name, so that the zones are far larger than the file.
    let inherited =
        map_of(&[(1, "wall", 2); 100]).replace("<objectgroup", &format!("<objectgroup name=\"{}\"", "a".repeat(9999)));
    for (file, flag) in [
        (map_of(&[(1, "wall", 2); 201]), "--max-zones"),
        (wall.replace("\"/>", "\"><ellipse/></object>"), "--max-vertices"),
        (inherited, "--max-work"),
    ] {
        let problem = upload(&app, "", file).expect_error(413, "too_large");
        assert!(problem["detail"].as_str().unwrap().contains(flag), "{problem}");
    }
}

/// Godot scenes `0.tscn`, `1.tscn`…, each with `copies` instances of the scene that `next` gives.
fn nested_scenes(count: usize, copies: usize, next: impl Fn(usize) -> usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for index in 0..count {
        let mut scene = format!("[gd_scene]\n[ext_resource path=\"res://{}.tscn\" id=1]\n", next(index));
        scene += "[node name=\"R\" type=\"Node2D\"]\n";
        scene.extend((0..copies).map(|copy| format!("[node name=\"{copy}\" parent=\".\" instance=ExtResource(1)]\n")));
        fs::write(folder.path().join(format!("{index}.tscn")), scene).unwrap();
    }
    folder
}

#[test]
fn scenes_that_nest_in_a_cycle_too_deeply_or_to_billions_of_nodes_are_refused() {
    let app = TestApp::start();
    for (folder, cause) in [
        (nested_scenes(2, 1, |index| 1 - index), "cycle: 0.tscn → 1.tscn → 0.tscn"),
        (nested_scenes(100, 1, |index| index + 1), "nested in one another"),
        (nested_scenes(4, 200, |index| index + 1), "too many objects"),
    ] {
        let failure = import(&app, &folder.path().join("0.tscn"), &[]).unwrap_err();
        assert!(failure.contains(cause), "{failure}");
    }
}

#[test]
fn a_prefab_that_contains_itself_is_refused() {
    let (app, folder) = (TestApp::start(), tempfile::tempdir().unwrap());
    let path = folder.path().join("Camp.prefab");
    fs::copy(level("unity/Assets/Prefabs/Camp.prefab"), &path).unwrap();
    fs::copy(level("unity/Assets/Prefabs/Tent.prefab.meta"), folder.path().join("Camp.prefab.meta")).unwrap();
    let failure = import(&app, &path, &[]).unwrap_err();
    assert!(failure.contains("cycle: Camp.prefab → Camp.prefab"), "{failure}");
}

#[test]
fn a_list_too_long_to_hold_is_refused() {
    let items = vec!["{}"; 2_000_001].join(",");
    let app = TestApp::start();
    assert_refused(&app, format!(r#"{{"type":"FeatureCollection","features":[{items}]}}"#), &["2000000 items"]);
    assert_refused(&app, format!(r#"{{"type":"map","tiledversion":"1.10","layers":[{items}]}}"#), &["2000000 items"]);
}
