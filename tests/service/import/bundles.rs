//! A level that is uploaded with the files that it refers to.

use std::fs;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};

use super::{import, level, upload};
use crate::harness::TestApp;

fn files_under(folder: &Path, prefix: &str, files: &mut Map<String, Value>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().to_str().unwrap());
        if entry.path().is_dir() {
            files_under(&entry.path(), &format!("{name}/"), files);
        } else {
            files.insert(name, STANDARD.encode(fs::read(entry.path()).unwrap()).into());
        }
    }
}

fn zones_of(app: &TestApp) -> Value {
    app.get("/export").expect(200)["zones"].clone()
}

#[test]
fn a_folder_gives_the_zones_that_the_command_line_does() {
    for path in ["unity/Assets/Scenes/Valley.unity", "godot3/village.tscn", "tiled/market.tmx", "ldtk/keep.ldtk"] {
        let [by_command, by_upload, alone] = [(); 3].map(|()| TestApp::start());
        import(&by_command, &level(path), &[]).unwrap();
        let ((folder, _), name) = (path.split_once('/').unwrap(), path.rsplit('/').next().unwrap());
        let mut files = Map::new();
        files_under(&level(folder), &format!("{folder}/"), &mut files);
        upload(&by_upload, &format!("file={path}&source={name}"), json!({"files": files}).to_string()).expect(200);
        upload(&alone, &format!("source={name}"), fs::read(level(path)).unwrap()).expect(200);
        assert_eq!(zones_of(&by_upload), zones_of(&by_command), "{path}");
        assert_ne!(zones_of(&alone), zones_of(&by_command), "{path}");
    }
}

fn scene_with_instances(path: &str) -> String {
    let head = format!("[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"{path}\" id=\"1\"]\n");
    let nodes = "[node name=\"Level\" type=\"Node2D\"]\n[node name=\"Hut\" parent=\".\" instance=ExtResource(\"1\")]\n";
    STANDARD.encode(head + nodes)
}

#[test]
fn a_file_with_no_folder_is_found_by_its_name_and_none_on_the_server_is() {
    let (app, hut) = (TestApp::start(), level("godot3/parts/hut.tscn"));
    let files = json!({"a.tscn": scene_with_instances("res://parts/hut.tscn"), "hut.tscn": STANDARD.encode(fs::read(&hut).unwrap())});
    assert!(upload(&app, "file=a.tscn", json!({"files": files}).to_string()).expect(200)["created"].as_u64() > Some(0));
    let files = json!({"a.tscn": scene_with_instances(hut.to_str().unwrap())});
    let reply = upload(&app, "file=a.tscn&world=other", json!({"files": files}).to_string());
    assert!(reply.text().contains("it needs hut.tscn"), "{}", reply.text());
}

#[test]
fn a_faulty_upload_says_why() {
    let app = TestApp::start();
    for (query, body, status, words) in [
        ("file=a.tmx", json!("<map/>"), 400, "the body is"),
        ("file=a.tmx", json!({"files": {"b.tmx": ""}}), 400, "not among the files"),
        ("file=a.tmx", json!({"files": {"a.tmx": "<map/>"}}), 422, "is not base64"),
        ("file=a.tmx", json!({"files": {"a/".repeat(40): ""}}), 413, "folders above"),
        ("file=a.tmx&large=true", json!({"files": {"a.tmx": ""}}), 400, "large"),
        ("file=a.tscn", json!({"files": {"a.tscn": scene_with_instances("a.tscn")}}), 422, "cycle"),
    ] {
        let problem = upload(&app, query, body.to_string()).expect(status);
        assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
    }
}
