//! One suite for all three back ends. Writes and reads go to different replicas where there can be several.

mod backups;
mod matches;
mod sequences;

use std::sync::Barrier;
use std::thread;

use serde_json::json;

use self::backups::*;
use self::matches::*;
use self::sequences::*;
use super::postgres::Database;
use super::{StoreFile, awkward, ids, portrait, revision, square, squares, stop};
use crate::harness::{Reply, TestApp};

enum Backend {
    Memory,
    Sqlite(StoreFile),
    Postgres(Database),
}

struct Servers(Vec<TestApp>);

impl Backend {
    fn start(&self, flags: &[&str]) -> Servers {
        let (store, count) = match self {
            Self::Memory => ("memory".into(), 1),
            Self::Sqlite(file) => (file.path.clone(), 1),
            Self::Postgres(database) => (database.url(), 2),
        };
        Servers((0..count).map(|_| TestApp::with_flags(&[&["--store", &store], flags].concat())).collect())
    }

    /// Leaves the memory store running, since it keeps nothing.
    fn restart(&self, servers: Servers, flags: &[&str]) -> Servers {
        if matches!(self, Self::Memory) {
            return servers;
        }
        servers.0.into_iter().for_each(stop);
        self.start(flags)
    }
}

impl Servers {
    fn get(&self, turn: usize) -> &TestApp {
        &self.0[turn % self.0.len()]
    }

    /// A server that has caught up with `write`.
    fn after(&self, write: &Reply) -> &TestApp {
        let least = revision(write).to_string();
        self.get(1).request("GET", "/worlds").header("Zonekeeper-Min-Revision", &least).send().expect(200);
        self.get(1)
    }

    /// Makes eight requests at once, and gives their replies in order of status.
    fn race(&self, request: impl Fn(&TestApp, usize) -> Reply + Sync) -> Vec<Reply> {
        let (start, request) = (&Barrier::new(8), &request);
        let racer = move |turn| {
            start.wait();
            request(self.get(turn), turn)
        };
        let mut replies: Vec<_> = thread::scope(|scope| {
            let racers: Vec<_> = (0..8).map(|turn| scope.spawn(move || racer(turn))).collect();
            racers.into_iter().map(|racer| racer.join().unwrap()).collect()
        });
        replies.sort_by_key(|reply| reply.status);
        replies
    }
}

fn statuses(replies: &[Reply]) -> Vec<u16> {
    replies.iter().map(|reply| reply.status).collect()
}

fn a_zone_comes_back_exactly_as_it_was_written(backend: Backend) {
    let servers = backend.start(&[]);
    let id = "%E6%B1%A0:1";
    let write = servers.get(0).put(&format!("/zones/{id}"), &awkward());
    let written = portrait(servers.get(0), id);
    assert_eq!(portrait(servers.after(&write), id), written);
    let servers = backend.restart(servers, &[]);
    assert_eq!(portrait(servers.get(0), id), written);
    assert_eq!(revision(&servers.get(1).put(&format!("/zones/{id}"), &awkward())), revision(&write));
}

fn a_link_leads_where_it_did_after_a_restart_and_in_a_copy(backend: Backend) {
    let servers = backend.start(&[]);
    let ferry = json!({"id": "ferry", "link": {"from": [1, 0.5], "to": [2, 0.5], "one_way": true, "cost": 7}});
    servers.get(0).post("/zones", &json!({"zones": [{"id": "banks", "tiles": {"rows": ["#.#"]}}, ferry]})).expect(201);
    let copied = servers.get(0).put("/worlds/match", &json!({"copy_of": "default"}));
    let crossing = "/zones/banks/path?world=match&links=true&from_x=0&from_y=0.5&to_x=3&to_y=0.5";
    assert_eq!(servers.after(&copied).get(crossing).expect(200)["cost"], 9.0);
    assert_eq!(backend.restart(servers, &[]).get(0).get(crossing).expect(200)["cost"], 9.0);
}

fn revisions_only_grow_even_when_the_last_write_was_a_deletion(backend: Backend) {
    let servers = backend.start(&[]);
    assert_eq!(revision(&servers.get(0).put("/zones/a", &square(1))), 1);
    assert_eq!(revision(&servers.get(1).put("/zones/a", &square(2))), 2);
    assert_eq!(revision(&servers.get(0).put("/zones/a", &square(2))), 2);
    assert_eq!(revision(&servers.get(1).delete("/zones/a")), 3);
    let servers = backend.restart(servers, &[]);
    servers.get(0).get("/zones/a").expect_error(404, "zone_not_found");
    assert_eq!(revision(&servers.get(1).put("/zones/a", &square(2))), 4);
}

fn a_bulk_write_is_stored_wholly_or_not_at_all(backend: Backend) {
    let servers = backend.start(&[]);
    servers.get(0).put("/zones/a-2", &square(1)).expect(201);
    servers.get(1).post("/zones", &squares("a", 4)).expect_error(409, "zone_exists");
    let write = servers.get(0).post("/zones", &squares("b", 2));
    assert_eq!(ids(servers.after(&write)), ["a-2", "b-0", "b-1"]);
    assert_eq!(ids(backend.restart(servers, &[]).get(0)), ["a-2", "b-0", "b-1"]);
}

fn of_racing_writes_with_one_if_match_exactly_one_wins(backend: Backend) {
    let servers = backend.start(&[]);
    let mut last = servers.get(0).put("/zones/a", &square(1));
    for round in 1..=10 {
        let tag = last.header("etag").unwrap();
        let mut replies = servers.race(|app, turn| {
            app.request("PUT", "/zones/a").header("If-Match", tag).json(&square(10 * round + turn)).send()
        });
        assert_eq!(statuses(&replies), [200, 412, 412, 412, 412, 412, 412, 412]);
        last = replies.swap_remove(0);
        assert_eq!(servers.after(&last).get("/zones/a").expect(200)["area"], last.json()["area"]);
    }
}

fn of_racing_creations_exactly_one_wins(backend: Backend) {
    let replies = backend.start(&[]).race(|app, _| app.post("/zones", &squares("a", 3)));
    assert_eq!(statuses(&replies), [201, 409, 409, 409, 409, 409, 409, 409]);
}

fn racing_writes_to_one_zone_each_get_a_revision_and_the_last_stays(backend: Backend) {
    let servers = backend.start(&[]);
    let mut replies = servers.race(|app, turn| app.put("/zones/a", &square(turn + 1)));
    replies.sort_by_key(revision);
    assert_eq!(replies.iter().map(revision).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6, 7, 8]);
    let servers = backend.restart(servers, &[]);
    assert_eq!(servers.get(0).get("/zones/a").expect(200)["area"], replies[7].json()["area"]);
}

fn racing_writes_cannot_pass_a_limit_on_all_zones(backend: Backend) {
    let servers = backend.start(&["--max-zones", "3"]);
    let replies = servers.race(|app, turn| app.put(&format!("/zones/z{turn}"), &square(1)));
    assert_eq!(statuses(&replies), [201, 201, 201, 413, 413, 413, 413, 413]);
    assert!(replies[7].text().contains("--max-zones"));
}

fn the_vertices_and_bytes_of_all_zones_are_limited(backend: Backend) {
    let servers = backend.start(&["--max-total-vertices", "8", "--max-total-bytes", "2000"]);
    servers.get(0).post("/zones", &squares("a", 2)).expect(201);
    let refusal = |reply: Reply| reply.expect_error(413, "too_large")["detail"].to_string();
    assert!(refusal(servers.get(1).put("/zones/b", &square(1))).contains("--max-total-vertices"));
    assert!(refusal(servers.get(1).put("/zones/a-0", &super::padded("x".repeat(2000)))).contains("--max-total-bytes"));
    servers.get(0).delete("/zones/a-0").expect(204);
    servers.get(1).put("/zones/b", &square(1)).expect(201);
}

fn a_world_has_one_plane_which_its_only_zone_may_change(backend: Backend) {
    let servers = backend.start(&[]);
    let upright = json!({"plane": "xz", "polygon": [[0, 0], [1, 0], [0, 1]]});
    servers.get(0).post("/zones", &squares("a", 2)).expect(201);
    servers.get(1).put("/zones/b", &upright).expect_error(409, "plane_mismatch");
    servers.get(1).put("/zones/a-0", &upright).expect_error(409, "plane_mismatch");
    servers.get(0).delete("/zones/a-1").expect(204);
    let write = servers.get(0).put("/zones/a-0", &upright);
    assert_eq!(servers.after(&write).get("/worlds").expect(200)["worlds"][0]["plane"], "xz");
}

fn zones_outlast_the_limits_that_let_them_in(backend: Backend) {
    let servers = backend.start(&[]);
    servers.get(0).put("/zones/awkward", &awkward()).expect(201);
    servers.get(0).post("/zones", &squares("a", 3)).expect(201);
    let written = servers.get(0).get("/zones/awkward").text();
    let lowered = [
        ["--max-zones", "1"],
        ["--max-vertices", "3"],
        ["--max-crossings", "0"],
        ["--max-total-vertices", "1"],
        ["--max-total-bytes", "1"],
        ["--max-properties", "1"],
        ["--max-tags", "1"],
    ];
    let servers = backend.restart(servers, lowered.as_flattened());
    assert_eq!(servers.get(0).get("/zones/awkward").text(), written);
    servers.get(0).delete("/zones/a-0").expect(204);
    servers.get(1).put("/zones/a-1", &json!({"polygon": [[0, 0], [1, 0], [0, 1]]})).expect(200);
}

macro_rules! on_every_back_end {
    ($($test:ident,)*) => {$(
        mod $test {
            use super::*;

            #[test]
            fn memory() {
                $test(Backend::Memory);
            }

            #[test]
            fn sqlite() {
                $test(Backend::Sqlite(StoreFile::new()));
            }

            #[test]
            #[ignore = "needs PostgreSQL"]
            fn postgres() {
                $test(Backend::Postgres(Database::new()));
            }
        }
    )*};
}

on_every_back_end! {
    a_zone_comes_back_exactly_as_it_was_written,
    a_link_leads_where_it_did_after_a_restart_and_in_a_copy,
    revisions_only_grow_even_when_the_last_write_was_a_deletion,
    a_bulk_write_is_stored_wholly_or_not_at_all,
    of_racing_writes_with_one_if_match_exactly_one_wins,
    of_racing_creations_exactly_one_wins,
    racing_writes_to_one_zone_each_get_a_revision_and_the_last_stays,
    racing_writes_cannot_pass_a_limit_on_all_zones,
    the_vertices_and_bytes_of_all_zones_are_limited,
    a_world_has_one_plane_which_its_only_zone_may_change,
    zones_outlast_the_limits_that_let_them_in,
    any_sequence_of_copies_and_writes_leaves_each_world_its_own_zones,
    copies_share_their_zones_and_cached_areas_and_do_not_count_against_the_limits,
    a_world_is_deleted_when_its_time_runs_out_even_across_a_restart,
    an_acknowledged_heartbeat_keeps_its_world_for_the_whole_time,
    a_write_to_a_world_that_has_expired_is_refused_until_its_name_is_freed,
    copies_come_back_as_copies_with_the_time_that_they_had_left,
    a_restore_that_is_cut_off_or_refused_leaves_the_store_as_it_was,
    no_acknowledged_write_vanishes_unless_a_later_command_names_it,
    racing_copies_make_one_world,
    racing_bulk_patches_each_take_one_revision_and_lose_nothing,
    a_cursor_is_good_on_any_replica_and_after_a_restart_but_in_no_other_store,
}
