//! The store: what is written stays written, on every back end and through every failure.

mod crash;
mod full_disk;
mod postgres;
mod released_imports;
mod sqlite;
mod suite;
mod workload;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Reply, TestApp};
use crate::release::keeps;

/// The warning at the start of an outage.
const UNAVAILABLE: &str = "the store is unavailable";

/// The name of a SQLite store in a folder of its own, which goes when this does.
struct StoreFile {
    folder: TempDir,
    path: String,
}

impl StoreFile {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { path: folder.path().join("zones.db").to_str().unwrap().into(), folder }
    }

    fn serve(&self) -> TestApp {
        serve(&self.path)
    }
}

fn serve(store: &str) -> TestApp {
    TestApp::with_flags(&["--store", store])
}

/// Stops a server as an operator would.
fn stop(mut app: TestApp) {
    app.signal("TERM");
    assert!(app.wait().success());
}

/// Runs a program that must succeed, and gives its output.
#[track_caller]
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

#[track_caller]
fn required(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("set {variable}, or run this suite's script in .ci/"))
}

fn square(side: usize) -> Value {
    json!({"rect": {"min": [0, 0], "max": [side, side]}})
}

/// A bulk write of `{prefix}-0` and onward, all tagged `prefix`.
fn squares(prefix: &str, count: usize) -> Value {
    let zone = |n| json!({"id": format!("{prefix}-{n}"), "tags": [prefix], "rect": {"min": [n, 0], "max": [n + 1, 1]}});
    json!({"zones": (0..count).map(zone).collect::<Vec<_>>()})
}

/// A square whose definition is padded with `text`.
fn padded(text: String) -> Value {
    let mut zone = square(1);
    zone["properties"] = json!({"padding": text});
    zone
}

/// A definition that any loss in storing or reading it would change: repaired, turned, and full of awkward values.
fn awkward() -> Value {
    json!({
        "name": "Étang 'du' \"nord\" \u{0} 🐸",
        "tags": ["水", "a\\b", "{x,y}", "NULL"],
        "properties": {"z": 1, "a": [null, "\u{0}", 0.1, u64::MAX], "m": {}},
        "polygon": [[0.1, 0.2], [10.000000000000002, 9.7], [10.3, -1e-300], [-0.0, 10.0 / 3.0]],
        "transform": {"position": [1e9 + 0.1, 1.0 / 3.0], "rotation": 33.3, "scale": -1.7},
    })
}

#[track_caller]
fn revision(reply: &Reply) -> u64 {
    reply.header("zonekeeper-revision").unwrap_or_else(|| panic!("not written: {}", reply.text())).parse().unwrap()
}

/// The summaries of the default world's zones.
fn summaries(app: &TestApp) -> Vec<Value> {
    let mut zones = Vec::new();
    let mut path = "/zones".to_owned();
    loop {
        let page = app.get(&path).expect(200);
        zones.extend_from_slice(page["zones"].as_array().unwrap());
        let Some(next) = page["next"].as_str() else { return zones };
        path = format!("/zones?after={next}");
    }
}

fn ids(app: &TestApp) -> Vec<String> {
    summaries(app).iter().map(|zone| zone["id"].as_str().unwrap().into()).collect()
}

/// All that can be seen of one zone: its summary, definition, mesh and seeded samples.
fn portrait(app: &TestApp, id: &str) -> [String; 3] {
    ["", "/mesh", "/sample?n=20&seed=portrait"].map(|route| {
        let reply = app.get(&format!("/zones/{id}{route}"));
        reply.expect(200);
        reply.text()
    })
}

/// The stores that releases wrote, as files with this `extension`.
fn released_stores(extension: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/stores");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let stores: Vec<_> = files.filter(|path| path.extension().is_some_and(|kind| kind == extension)).collect();
    assert!(!stores.is_empty());
    stores
}

/// The `.json` file beside a released `store` lists requests, with what that release replied.
fn assert_answers_as_released(app: &TestApp, store: &Path) {
    let pinned: serde_json::Map<String, Value> =
        serde_json::from_slice(&std::fs::read(store.with_extension("json")).unwrap()).unwrap();
    for (path, fields) in &pinned {
        let reply = if path == "/export?world=*" { export_with_copies_in_full(app) } else { app.get(path).expect(200) };
        keeps(fields, &reply, path).unwrap();
    }
    app.put("/zones/new", &square(1)).expect(201);
}

/// An export of all worlds has a shared zone once, but one of a single world has all of its zones.
fn export_with_copies_in_full(app: &TestApp) -> Value {
    let zones_of = |world: &Value| app.get(&format!("/export?world={}", world["name"].as_str().unwrap())).expect(200);
    let exports = Vec::from_iter(app.get("/worlds").expect(200)["worlds"].as_array().unwrap().iter().map(zones_of));
    json!({"zones": Vec::from_iter(exports.iter().flat_map(|export| export["zones"].as_array().unwrap()))})
}

/// Copies the default world of a released store, and changes the original. Returns what the copy must go on holding.
fn copy_and_leave(app: &TestApp) -> String {
    app.put("/worlds/new", &json!({"copy_of": "default"})).expect(201);
    app.delete("/zones/pond").expect(204);
    app.get("/export?world=new").text()
}
