//! A database that is away, and connections that hang.

use super::Database;
use super::proxy::Mode;
use crate::harness::eventually;
use crate::storage::{awkward, ids, padded, portrait, revision, square};

fn serve_on_and_catch_up(outage: Mode) {
    let database = Database::new();
    let proxy = database.proxy();
    let (healthy, cut_off) = (database.replica(), database.replica_behind(&proxy));
    cut_off.put("/zones/awkward", &awkward()).expect(201);
    let original = portrait(&cut_off, "awkward");
    let staleness = || cut_off.metric("zonekeeper_store_staleness_seconds").unwrap();

    proxy.set(outage);
    let missed = revision(&healthy.put("/zones/missed", &square(1))).to_string();
    let read_missed = || cut_off.request("GET", "/zones/missed").header("Zonekeeper-Min-Revision", &missed).send();
    cut_off.put("/zones/refused", &square(1)).expect_error(503, "store_unavailable");
    read_missed().expect_error(503, "not_ready");
    assert_eq!(portrait(&cut_off, "awkward"), original);
    cut_off.get("/ready").expect(200);
    assert_eq!(cut_off.metric("zonekeeper_store_available"), Some(0.0));
    assert!(staleness() >= 2.0);

    proxy.set(Mode::Open);
    eventually("the replica catches up by itself", || ids(&cut_off) == ["awkward", "missed"]);
    eventually("it is fresh", || staleness() < 2.0 && cut_off.metric("zonekeeper_store_available") == Some(1.0));
    read_missed().expect(200);
    cut_off.put("/zones/refused", &square(1)).expect(201);
    assert_eq!(cut_off.log().matches("WARN").count(), 1, "an outage is reported once");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn while_connections_are_refused_queries_go_on_and_writes_get_503() {
    serve_on_and_catch_up(Mode::Cut);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn while_connections_hang_queries_go_on_and_writes_get_503() {
    serve_on_and_catch_up(Mode::Silent);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_connection_that_broke_while_idle_costs_no_write() {
    let database = Database::new();
    let proxy = database.proxy();
    let replica = database.replica_behind(&proxy);
    for side in 1..=5 {
        proxy.set(Mode::Cut);
        proxy.set(Mode::Open);
        assert_eq!(revision(&replica.put("/zones/a", &square(side))), side as u64);
    }
}

/// Cuts a write off after `text`, and gives the zones once another replica has written too.
fn zones_after_a_write_hangs_at(text: &'static str) -> Vec<String> {
    let database = Database::new();
    let proxy = database.proxy();
    let (healthy, cut_off) = (database.replica(), database.replica_behind(&proxy));
    proxy.go_silent_after(text);
    cut_off.put("/zones/hung", &padded("the padding".into())).expect_error(503, "store_unavailable");
    healthy.put("/zones/other", &square(1)).expect(201);
    eventually("the replicas agree", || ids(&cut_off) == ids(&healthy));
    ids(&cut_off)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_replica_that_hangs_with_the_write_lock_loses_it() {
    assert_eq!(zones_after_a_write_hangs_at("FOR UPDATE\0"), ["other"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_replica_that_hangs_in_the_middle_of_a_statement_loses_the_write_lock() {
    assert_eq!(zones_after_a_write_hangs_at("the padding"), ["other"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_commit_whose_answer_is_lost_is_found_later() {
    assert_eq!(zones_after_a_write_hangs_at("COMMIT\0"), ["hung", "other"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_write_waits_out_a_long_one_elsewhere() {
    let database = Database::new();
    let replica = database.replica();
    std::thread::scope(|scope| {
        scope.spawn(|| database.sql("BEGIN; SELECT FROM zonekeeper_head FOR UPDATE; SELECT pg_sleep(7); COMMIT"));
        let sleepers =
            "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
        eventually("the lock is taken", || database.sql(sleepers) == "1");
        replica.put("/zones/a", &square(1)).expect(201);
    });
}
