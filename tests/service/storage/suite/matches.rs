//! Copies of worlds, their expiry, and bulk patches.

use std::collections::BTreeMap;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{Backend, Servers, statuses};
use crate::harness::{TestApp, eventually};
use crate::storage::{revision, square, squares};

fn copy_of(original: &str) -> Value {
    json!({"copy_of": original})
}

/// The area of each zone of each world.
type Areas = BTreeMap<String, BTreeMap<String, f64>>;

fn areas(app: &TestApp) -> Areas {
    let list = |path: &str, field: &str| app.get(path).expect(200)[field].as_array().unwrap().clone();
    let of_world = |world: Value| {
        let name = world["name"].as_str().unwrap();
        let zones = list(&format!("/zones?world={name}"), "zones").into_iter();
        let zones = zones.inspect(|zone| assert_eq!(zone["world"], name));
        (name.into(), zones.map(|zone| (zone["id"].as_str().unwrap().into(), zone["area"].as_f64().unwrap())).collect())
    };
    list("/worlds", "worlds").into_iter().map(of_world).collect()
}

/// Each write gives its zone an area that no other has, so the model also knows which zones are shared.
pub(super) fn any_sequence_of_copies_and_writes_leaves_each_world_its_own_zones(backend: Backend) {
    let (mut servers, mut rng) = (backend.start(&[]), StdRng::seed_from_u64(1));
    let (mut model, mut originals) = (Areas::new(), BTreeMap::new());
    for step in 1..=240 {
        let [world, other] = [(); 2].map(|()| format!("w{}", rng.random_range(0..5)));
        let (id, app) = (format!("z{}", rng.random_range(0..4)), servers.get(step / 20));
        let (zone_path, world_path) = (format!("/zones/{id}?world={world}"), format!("/worlds/{world}"));
        match rng.random_range(0..10) {
            0..4 => {
                let replaced = model.entry(world.clone()).or_default().insert(id, (step * step) as f64);
                app.put(&zone_path, &square(step)).expect(if replaced.is_some() { 200 } else { 201 });
            }
            4 => {
                let removed = model.get_mut(&world).and_then(|zones| zones.remove(&id));
                app.delete(&zone_path).expect(if removed.is_some() { 204 } else { 404 });
            }
            5..8 => {
                let status = match (model.contains_key(&world), model.get(&other).cloned()) {
                    _ if world == other => 400,
                    (true, _) if originals.get(&world) == Some(&other) => 200,
                    (true, _) => 409,
                    (false, None) => 404,
                    (false, Some(zones)) => {
                        model.insert(world.clone(), zones);
                        originals.insert(world, other.clone());
                        201
                    }
                };
                app.put(&world_path, &copy_of(&other)).expect(status);
            }
            _ => {
                originals.remove(&world);
                app.delete(&world_path).expect(if model.remove(&world).is_some() { 204 } else { 404 });
            }
        }
        model.retain(|world, zones| !zones.is_empty() || originals.contains_key(world));

        if step % 20 == 0 {
            if step % 60 == 0 {
                servers = backend.restart(servers, &[]);
            }
            let distinct: std::collections::BTreeSet<_> =
                model.values().flatten().map(|(_, area)| *area as u64).collect();
            for app in &servers.0 {
                eventually("the replicas agree", || {
                    servers.0.iter().all(|other| revision_of(other) == revision_of(app))
                });
                assert_eq!(areas(app), model, "step {step}");
                assert_eq!(app.metric("zonekeeper_zones"), Some(distinct.len() as f64), "step {step}");
                assert!(!app.log().contains("read every zone again"), "a replica lost its way in the log");
            }
        }
    }
}

fn revision_of(app: &TestApp) -> Value {
    app.get("/ready").expect(200)["revision"].clone()
}

pub(super) fn copies_share_their_zones_and_cached_areas_and_do_not_count_against_the_limits(backend: Backend) {
    let flags = ["--max-zones", "4", "--max-total-vertices", "16", "--max-copies", "2"];
    let servers = backend.start(&flags);
    servers.get(0).post("/zones?world=island", &squares("a", 3)).expect(201);
    servers.get(1).put("/worlds/one", &copy_of("island")).expect(201);
    servers.get(0).put("/worlds/two", &copy_of("one")).expect(201);
    servers.get(1).put("/worlds/three", &copy_of("island")).expect_error(413, "too_large");
    servers.get(0).put("/zones/own?world=two", &square(1)).expect(201);
    servers.get(1).put("/zones/own?world=one", &square(1)).expect_error(413, "too_large");
    let last = servers.get(0).delete("/worlds/island");
    let before = servers.after(&last).get("/zones/a-0?world=one");
    assert_eq!((before.etag_revision(), &before.json()["definition"]["world"]), (Some("2"), &json!("one")));

    let servers = backend.restart(servers, &flags);
    let app = servers.after(&last);
    assert_eq!(app.get("/zones/a-0?world=one").text(), before.text());
    let cached_after_a_path_in = |world: &str| {
        let query = "margin=0.1&exclude=a-1&from_x=0.2&from_y=0.5&to_x=0.8&to_y=0.5";
        assert_eq!(app.get(&format!("/zones/a-0/path?world={world}&{query}")).expect(200)["found"], true);
        app.metric("zonekeeper_area_cache_bytes").unwrap()
    };
    let cached = cached_after_a_path_in("one");
    assert!(cached > 0.0);
    assert_eq!(cached_after_a_path_in("two"), cached);
}

pub(super) fn a_world_is_deleted_when_its_time_runs_out_even_across_a_restart(backend: Backend) {
    let servers = backend.start(&[]);
    let app = servers.get(0);
    app.post("/zones?world=island", &squares("a", 2)).expect(201);
    let lasting = app.put("/worlds/lasting", &json!({"copy_of": "island", "ttl": 3600})).expect(201);
    app.put("/worlds/spared", &json!({"copy_of": "island", "ttl": 3600})).expect(201);
    assert!(app.put("/worlds/spared", &json!({"ttl": 0})).expect(200).get("expires_at").is_none());
    let brief = app.put("/worlds/brief", &json!({"copy_of": "island", "ttl": 0.01}));
    let assert_expiry = |servers: &Servers, after: u64, worlds: &[&str]| {
        for app in &servers.0 {
            eventually("the world is deleted", || revision_of(app).as_u64() > Some(after));
            assert_eq!(areas(app).keys().collect::<Vec<_>>(), worlds);
            assert_eq!(revision_of(app), after + 1, "one write deletes it");
            assert_eq!(app.get("/worlds/lasting").expect(200), lasting);
        }
    };
    assert_expiry(&servers, revision(&brief), &["island", "lasting", "spared"]);

    let doomed = servers.get(1).put("/worlds/island", &json!({"ttl": 0.3}));
    assert_expiry(&backend.restart(servers, &[]), revision(&doomed), &["lasting", "spared"]);
}

/// Heartbeats race the deadline here, so some come too late. One that was answered 200 must have saved the world.
pub(super) fn an_acknowledged_heartbeat_keeps_its_world_for_the_whole_time(backend: Backend) {
    let servers = backend.start(&[]);
    servers.get(0).put("/zones/a?world=island", &square(1)).expect(201);
    for turn in 0..20 {
        let beat = |turn, ttl: f64| servers.get(turn).put("/worlds/match", &json!({"copy_of": "island", "ttl": ttl}));
        beat(turn, 0.001 * (1 + turn * turn) as f64);
        let renewed = beat(turn + 1, 3600.0);
        // A later write has given the store every chance to delete it.
        let later = servers.get(turn).put("/zones/a?world=island", &square(turn + 2));
        assert_eq!(servers.after(&later).get("/worlds/match").expect(200), renewed.json());
    }
}

pub(super) fn racing_copies_make_one_world(backend: Backend) {
    let servers = backend.start(&[]);
    servers.get(0).put("/zones/a?world=island", &square(1)).expect(201);
    let replies = servers.race(|app, _| app.put("/worlds/match", &json!({"copy_of": "island", "ttl": 3600})));
    let statuses = statuses(&replies);
    assert!(statuses.iter().filter(|&&status| status != 200).eq([&201]), "{statuses:?}");
}

pub(super) fn racing_bulk_patches_each_take_one_revision_and_lose_nothing(backend: Backend) {
    let servers = backend.start(&[]);
    servers.get(0).post("/zones?world=island", &squares("a", 20)).expect(201);
    servers.after(&servers.get(0).put("/worlds/match", &copy_of("island")));
    let replies = servers.race(|app, racer| {
        let patch = |n| json!({"id": format!("a-{n}"), "properties": {racer.to_string(): true}});
        app.patch("/zones?world=match", &json!({"zones": (0..20).map(patch).collect::<Vec<_>>()}))
    });
    assert!(replies.iter().all(|reply| reply.expect(200) == json!({"changed": 20})));
    let last = replies.iter().max_by_key(|reply| revision(reply)).unwrap();
    assert_eq!(revision(last), 2 + replies.len() as u64);

    let servers = backend.restart(servers, &[]);
    for (world, racers) in [("match", replies.len()), ("island", 0)] {
        let zones = servers.after(last).get(&format!("/zones?world={world}")).expect(200);
        let counts =
            zones["zones"].as_array().unwrap().iter().map(|zone| zone["properties"].as_object().unwrap().len());
        assert_eq!(counts.collect::<Vec<_>>(), [racers; 20], "{world}");
    }
}

pub(super) fn a_cursor_is_good_on_any_replica_and_after_a_restart_but_in_no_other_store(backend: Backend) {
    let servers = backend.start(&[]);
    let changes = |app: &TestApp, last: &Value| {
        app.get(&format!("/changes?after={}", last["cursor"].as_str().unwrap())).expect(200)
    };
    servers.get(0).post("/zones", &squares("a", 2)).expect(201);
    let first = servers.get(0).get("/changes").expect(200);
    servers.get(0).delete("/zones/a-0").expect(204);
    let written = servers.get(0).put("/zones/b", &square(1));
    let second = changes(servers.get(0), &first);
    assert_eq!(
        (&second["reset"], &second["put"][0]["id"], &second["deleted"]),
        (&json!(false), &json!("b"), &json!(["a-0"]))
    );
    assert_eq!(changes(servers.get(1), &second)["cursor"], second["cursor"], "a replica that lags catches up first");
    let mut on_another = changes(servers.after(&written), &first);
    // Each replica says how stale it is itself.
    on_another["staleness"] = second["staleness"].clone();
    assert_eq!(on_another, second);

    let servers = backend.restart(servers, &[]);
    assert_eq!(changes(servers.get(0), &second)["reset"], false);
    // Only PostgreSQL keeps the log of edits.
    assert_eq!(changes(servers.get(0), &first)["reset"], matches!(backend, Backend::Sqlite(_)));

    let stranger = TestApp::start();
    stranger.post("/zones", &squares("a", 2)).expect(201);
    assert_eq!(changes(servers.get(0), &stranger.get("/changes").expect(200))["reset"], true);
    stranger.post("/zones", &squares("b", 9)).expect(201);
    assert_eq!(changes(servers.get(0), &stranger.get("/changes").expect(200))["reset"], true);
}
