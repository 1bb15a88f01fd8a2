//! Files in and out: each format, importing again, exporting, the commands, and files that are broken.

mod again;
mod bad_files;
mod blocking;
mod bundles;
mod cases;
mod commands;
mod corpus;
mod engine_rules;
mod engines;
mod export;
mod games;
mod gis;
mod godot;
mod links;
mod namesakes;
mod navigation_meshes;
mod solids;
mod start_up;
mod surfaces;
mod tables;
mod tiled;
pub mod tiles;
mod unity;
mod walkable;
mod whole_games;

use std::f64::consts::PI;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::harness::{Reply, TestApp};

/// A path in the repository.
fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn level(path: &str) -> PathBuf {
    repository("tests/levels").join(path)
}

fn case(path: &str) -> PathBuf {
    repository("tests/cases/levels").join(path)
}

/// A server that has a case imported with `walkable`, and what the command printed.
fn with_walkable(path: &str, flags: &[&str]) -> (TestApp, String) {
    let app = TestApp::start();
    let printed = import(&app, &case(path), &[&["--walkable"], flags].concat()).unwrap();
    (app, printed)
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))
}

fn upload(app: &TestApp, query: &str, file: impl Into<Vec<u8>>) -> Reply {
    app.request("POST", &format!("/import?{query}")).body(file).send()
}

/// Runs a command against `app`. Gives its standard output, or if it fails its standard error.
fn run(app: &TestApp, arguments: &[&str]) -> Result<String, String> {
    let output = TestApp::command(arguments).args(["--url", &app.url()]).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// `zonekeeper import`.
fn import(app: &TestApp, path: &Path, flags: &[&str]) -> Result<String, String> {
    run(app, &[&["import", path.to_str().unwrap()], flags].concat())
}

fn exported(app: &TestApp) -> String {
    app.get("/export?world=*").text()
}

/// One field of each object in a list.
fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

fn stored_ids(app: &TestApp) -> Vec<String> {
    each(&app.get("/zones").expect(200)["zones"], "id").into_iter().map(Into::into).collect()
}

fn zone(app: &TestApp, id: &str) -> Value {
    app.get(&format!("/zones/{}", form_urlencoded::byte_serialize(id.as_bytes()).collect::<String>())).expect(200)
}

fn bounds(summary: &Value) -> [f64; 4] {
    let bounds = &summary["bounds"];
    let second = if bounds["min"]["y"].is_null() { "z" } else { "y" };
    [("min", "x"), ("min", second), ("max", "x"), ("max", second)]
        .map(|(end, axis)| bounds[end][axis].as_f64().unwrap())
}

fn holds(app: &TestApp, id: &str, [x, y]: [f64; 2]) -> bool {
    app.get(&format!("/zones/{id}/contains?x={x}&y={y}")).expect(200)["inside"] == true
}

/// Bounds are least x and y, then greatest. The area of a curve falls 0.04% short.
#[track_caller]
fn assert_shape(summary: &Value, expected: [f64; 4], area: f64) {
    let (id, found) = (&summary["id"], bounds(summary));
    assert!(
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3),
        "{id} is at {found:?}"
    );
    assert!((summary["area"].as_f64().unwrap() / area - 1.0).abs() < 5e-4, "{id} has the area {}", summary["area"]);
}

#[track_caller]
fn assert_skipped(reply: &Value, name: &str, reason: &str) {
    let skipped = &reply["skipped"];
    let is_it = |entry: &Value| entry["name"] == name && entry["reason"].as_str().unwrap().contains(reason);
    assert!(skipped.as_array().unwrap().iter().any(is_it), "{name} ({reason}) is not in {skipped}");
}

/// A Tiled map of these objects, each an id, a name and a width.
fn map_of(objects: &[(u32, &str, u32)]) -> String {
    let object = |(id, name, width): &(u32, &str, u32)| {
        format!(r#"<object id="{id}" name="{name}" x="{id}" width="{width}" height="1"/>"#)
    };
    format!("<map><objectgroup>{}</objectgroup></map>", objects.iter().map(object).collect::<String>())
}
