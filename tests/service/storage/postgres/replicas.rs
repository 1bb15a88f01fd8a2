//! Replicas on a healthy database.

use std::thread;

use serde_json::json;

use super::Database;
use super::proxy::Mode;
use crate::events::Listener;
use crate::harness::{TestApp, eventually};
use crate::storage::{StoreFile, UNAVAILABLE, awkward, ids, padded, portrait, revision, square, squares, summaries};

/// The changes that `/events` announces from now on, as `revision change id`, and any later `reset`.
pub fn events(app: &TestApp) -> impl Iterator<Item = String> + use<> {
    let mut listener = Listener::open(app, "");
    let mut events = std::iter::repeat_with(move || listener.next()).map(|event| match event["id"].as_str() {
        Some(id) => format!("{} {} {id}", event["revision"], event["change"].as_str().unwrap()),
        None => "reset".into(),
    });
    assert_eq!(events.next().unwrap(), "reset");
    events
}

#[test]
#[ignore = "needs PostgreSQL"]
fn replicas_that_start_together_on_an_empty_database_share_one_store() {
    let database = Database::new();
    let replicas: Vec<_> = thread::scope(|scope| {
        let starting: Vec<_> = (0..6).map(|_| scope.spawn(|| database.replica())).collect();
        starting.into_iter().map(|replica| replica.join().unwrap()).collect()
    });
    for (replica, turn) in replicas.iter().zip(1..) {
        assert_eq!(revision(&replica.put(&format!("/zones/z{turn}"), &square(1))), turn);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_replica_announces_every_change_in_order_even_those_made_while_it_was_away() {
    let database = Database::new();
    let proxy = database.proxy();
    let (writer, reader) = (database.replica(), database.replica_behind(&proxy));
    let mut events = events(&reader);
    writer.post("/zones", &squares("a", 2)).expect(201);
    assert_eq!(events.by_ref().take(2).collect::<Vec<_>>(), ["1 put a-0", "1 put a-1"]);

    proxy.set(Mode::Cut);
    writer.put("/zones/a-0", &square(2)).expect(200);
    writer.delete("/zones?tag=a").expect(200);
    let upright = |side| json!({"plane": "xz", "polygon": [[0, 0], [side, 0], [0, side]]});
    writer.put("/zones/a-0", &upright(1)).expect(200);
    writer.put("/zones/b", &upright(1)).expect(201);
    writer.put("/zones/a-0", &upright(2)).expect(200);
    proxy.set(Mode::Open);
    assert_eq!(events.take(5).collect::<Vec<_>>(), ["2 put a-0", "3 delete a-1", "4 put a-0", "5 put b", "6 put a-0"]);
    assert_eq!(summaries(&reader), summaries(&writer));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_replica_that_hears_no_notification_finds_the_change_by_polling() {
    let database = Database::new();
    let replica = database.replica();
    database.sql("UPDATE zonekeeper_head SET revision = 41");
    eventually("the replica polls", || replica.get("/ready").expect(200)["revision"] == 41);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_record_of_changes_is_bounded_and_a_replica_from_before_it_reads_everything() {
    let database = Database::new();
    let proxy = database.proxy();
    let (writer, reader) = (database.replica(), database.replica_behind(&proxy));
    reader.post("/zones", &squares("old", 2)).expect(201);
    let mut events = events(&reader);

    proxy.set(Mode::Cut);
    writer.delete("/zones/old-0").expect(204);
    // A commit that fills the record, which would take long to make through HTTP.
    database.sql(
        "INSERT INTO zonekeeper_changes
            SELECT n, stamp, 3, 'default', 'z' || n, 'delete' FROM zonekeeper_head, generate_series(4, 100000) n;
        UPDATE zonekeeper_head SET revision = 3, position = 100000, stamp = 1",
    );
    writer.post("/zones", &squares("brief", 3)).expect(201);
    writer.delete("/zones?tag=brief").expect(200);
    writer.put("/zones/new", &square(1)).expect(201);
    assert_eq!(database.sql("SELECT count(*), min(position) FROM zonekeeper_changes"), "100000|8");

    proxy.set(Mode::Open);
    assert_eq!(events.next().unwrap(), "reset");
    assert_eq!(ids(&reader), ["new", "old-1"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_bulk_write_of_many_statements_reaches_another_replica_all_at_once() {
    let database = Database::new();
    let (writer, reader) = (database.replica(), database.replica());
    let zones = vec![padded("x".repeat(60_000)); 60];
    thread::scope(|scope| {
        scope.spawn(|| writer.post("/zones", &json!({"zones": zones})).expect(201));
        eventually("the zones arrive", || {
            let count = reader.get("/worlds").expect(200)["worlds"][0]["zone_count"].as_u64();
            count.inspect(|&count| assert_eq!(count, 60)).is_some()
        });
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_newer_format_is_refused_at_start_and_not_written_to_by_a_running_replica() {
    let database = Database::new();
    let replica = database.replica();
    replica.allow_warning(UNAVAILABLE);
    database.sql("UPDATE zonekeeper_head SET format = 999");
    replica.put("/zones/a", &square(1)).expect_error(503, "store_unavailable");
    assert!(TestApp::refusal(&["--store", &database.url()]).contains("format 999"));
    assert_eq!(database.sql("SELECT format, revision FROM zonekeeper_head"), "999|0");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn zones_move_from_sqlite_by_export_and_import() {
    let (file, database) = (StoreFile::new(), Database::new());
    let (old, new, other) = (file.serve(), database.replica(), database.replica());
    old.put("/zones/awkward", &awkward()).expect(201);
    old.post("/zones?world=cave", &squares("a", 3)).expect(201);
    let export = |app: &TestApp| app.get("/export?world=*").text();
    new.request("POST", "/import").body(export(&old)).send().expect(200);
    eventually("the other replica has them", || export(&other) == export(&old));
    assert_eq!(portrait(&other, "awkward")[1..], portrait(&old, "awkward")[1..]);
}
