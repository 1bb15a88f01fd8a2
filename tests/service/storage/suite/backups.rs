//! Restoring an export, and what is left when that fails.

use std::fs;
use std::process::Output;

use serde_json::{Value, json};

use super::Backend;
use crate::harness::{TestApp, Wire, eventually};
use crate::storage::{square, squares};

/// A level of 200 zones, with 55 copies: of two versions of it, each with a change of its own.
fn island_with_matches() -> TestApp {
    let app = TestApp::start();
    app.post("/zones?world=island", &squares("a", 200)).expect(201);
    for number in 0..55 {
        if number == 30 {
            let patches = Value::from_iter((0..200).map(|n| json!({"id": format!("a-{n}"), "priority": 1})));
            app.patch("/zones?world=island", &json!({"zones": patches})).expect(200);
        }
        app.put(&format!("/worlds/match-{number}"), &json!({"copy_of": "island", "ttl": 1000 + number})).expect(201);
        app.delete(&format!("/zones/a-{number}?world=match-{number}")).expect(204);
        app.put(&format!("/zones/a-{}?world=match-{number}", number + 1), &square(number + 1)).expect(200);
    }
    app
}

/// Each world's definitions and original, and whether it expires.
fn portrait_of_worlds(app: &TestApp) -> Vec<Value> {
    let portrait = |world: &Value| {
        let zones = app.get(&format!("/changes?world={}", world["name"].as_str().unwrap())).expect(200)["put"].take();
        json!([world["name"], world["copy_of"], world["expires_at"].is_string(), zones])
    };
    app.get("/worlds").expect(200)["worlds"].as_array().unwrap().iter().map(portrait).collect()
}

fn restore(app: &TestApp, backup: &[u8]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("backup.json");
    fs::write(&path, backup).unwrap();
    TestApp::command(&["import", path.to_str().unwrap(), "--url", &app.url()]).output().unwrap()
}

pub(super) fn copies_come_back_as_copies_with_the_time_that_they_had_left(backend: Backend) {
    let original = island_with_matches();
    let (backup, distinct) = (original.get("/export?world=*").body, original.metric("zonekeeper_zones").unwrap());
    // The file is past each limit on one request, and just within that on all zones.
    let flags = ["--max-zones", &distinct.to_string(), "--max-body", "2000", "--max-work", "200000"];
    let servers = backend.start(&flags);
    let output = restore(servers.get(0), &backup);
    assert!(output.status.success(), "{output:?}");

    eventually("the other replica has it", || servers.get(1).get("/worlds/match-54").status == 200);
    assert_eq!(portrait_of_worlds(servers.get(1)), portrait_of_worlds(&original));
    let servers = backend.restart(servers, &flags);
    let app = servers.get(0);
    assert_eq!(portrait_of_worlds(app), portrait_of_worlds(&original));
    assert_eq!(app.metric("zonekeeper_zones"), Some(distinct));
    let left = app.get("/export?world=match-54").expect(200)["worlds"][0]["ttl"].as_f64().unwrap();
    assert!((900.0..1054.0).contains(&left), "{left}");
    app.put("/worlds/match-54", &json!({"copy_of": "island", "ttl": 60})).expect(200);

    let revision = app.get("/ready").expect(200)["revision"].take();
    assert!(restore(app, &backup).status.success());
    assert_eq!(app.get("/ready").expect(200)["revision"], revision, "restoring it again changes nothing");
    for number in 0..55 {
        app.delete(&format!("/worlds/match-{number}")).expect(204);
    }
    assert_eq!(app.metric("zonekeeper_zones"), Some(200.0));
}

pub(super) fn a_restore_that_is_cut_off_or_refused_leaves_the_store_as_it_was(backend: Backend) {
    let backup = island_with_matches().get("/export?world=*").body;
    let flags = ["--max-body", "2000", "--max-copies", "54"];
    let servers = backend.start(&flags);
    let app = servers.get(0);
    app.put("/zones/a-0?world=island", &square(7)).expect(201);
    let before = portrait_of_worlds(app);
    let refusal = || {
        let output = restore(app, &backup);
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };

    // An upload that stops halfway keeps the one turn for a large import, so the next one meets a 503.
    let mut stalled = Wire::begin(app, "POST /import?large=true", &[&format!("Content-Length: {}", backup.len())]);
    stalled.send(&backup[..backup.len() / 2]).unwrap();
    eventually("the upload has begun", || app.metric("zonekeeper_in_flight_bytes") > Some(1e6));
    let busy = refusal();
    assert!(busy.contains("(overloaded)") && busy.contains("nothing was stored"), "{busy}");
    drop(stalled);

    let too_many = refusal();
    assert!(too_many.contains("--max-copies") && too_many.contains("nothing was stored"), "{too_many}");
    assert_eq!(portrait_of_worlds(app), before);
    assert_eq!(portrait_of_worlds(backend.restart(servers, &flags).get(1)), before);
}

pub(super) fn a_write_to_a_world_that_has_expired_is_refused_until_its_name_is_freed(backend: Backend) {
    let servers = backend.start(&[]);
    servers.get(0).put("/zones/a?world=island", &square(1)).expect(201);
    for name in ["copied", "deleted"] {
        servers.get(0).put(&format!("/worlds/{name}"), &json!({"copy_of": "island", "ttl": 0.001})).expect(201);
    }
    eventually("both expire", || servers.get(0).get("/worlds").json()["worlds"].as_array().unwrap().len() == 1);
    eventually("the log says so", || servers.0.iter().any(|app| app.log().contains("time had run out")));

    let servers = backend.restart(servers, &[]);
    let app = servers.get(1);
    let replies = [
        app.put("/zones/a?world=copied", &square(2)),
        app.post("/zones?world=copied", &squares("b", 2)),
        app.patch("/zones/a?world=copied", &square(2)),
        app.patch("/zones?world=copied", &json!({"zones": [{"id": "a", "priority": 1}]})),
        app.delete("/zones/a?world=copied"),
        app.delete("/zones?world=copied&tag=t"),
        app.post("/import?world=copied&source=s", &squares("b", 2)),
        app.put("/worlds/copied", &json!({"ttl": 60})),
        app.put("/worlds/another", &json!({"copy_of": "copied"})),
    ];
    for reply in replies {
        assert!(reply.expect_error(404, "world_not_found")["detail"].as_str().unwrap().contains("has expired"));
    }
    app.put("/worlds/copied", &json!({"copy_of": "island", "ttl": 60})).expect(201);
    app.delete("/worlds/deleted").expect(204);

    let servers = backend.restart(servers, &[]);
    servers.get(0).put("/zones/b?world=copied", &square(2)).expect(201);
    servers.get(0).put("/zones/b?world=deleted", &square(2)).expect(201);
}
