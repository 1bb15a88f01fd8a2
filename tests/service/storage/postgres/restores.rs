//! A database that goes back to an older backup under running replicas.

use std::process::Command;

use tempfile::NamedTempFile;

use super::proxy::Mode;
use super::replicas::events;
use super::{Database, administer};
use crate::harness::{TestApp, eventually};
use crate::storage::{UNAVAILABLE, ids, revision, run, square, summaries};

struct Backup(NamedTempFile);

impl Backup {
    fn of(database: &Database) -> Self {
        let file = NamedTempFile::new().unwrap();
        run(Command::new("pg_dump").args(["--format=custom", &database.url(), "--file"]).arg(file.path()));
        Self(file)
    }

    fn restore(&self, database: &Database, flags: &[&str]) {
        run(Command::new("pg_restore").args(["--dbname", &database.url()]).args(flags).arg(self.0.path()));
    }
}

/// Stores `kept`, takes a backup, and then makes three writes that restoring it will undo.
fn write_past_a_backup(database: &Database, replica: &TestApp) -> Backup {
    replica.allow_warning(UNAVAILABLE);
    replica.put("/zones/kept", &square(1)).expect(201);
    let backup = Backup::of(database);
    replica.put("/zones/kept", &square(2)).expect(200);
    replica.put("/zones/undone", &square(1)).expect(201);
    assert_eq!(revision(&replica.put("/zones/undone", &square(2))), 4);
    backup
}

#[test]
#[ignore = "needs PostgreSQL"]
fn replicas_go_back_with_the_database_and_revisions_still_grow() {
    let database = Database::new();
    let replica = database.replica();
    let backup = write_past_a_backup(&database, &replica);
    let mut events = events(&replica);
    backup.restore(&database, &["--clean"]);

    assert_eq!(events.next().unwrap(), "reset");
    assert_eq!(ids(&replica), ["kept"]);
    let kept = replica.request("GET", "/zones/kept").header("Zonekeeper-Min-Revision", "4").send();
    assert_eq!(kept.expect(200)["area"], 1.0);
    assert!(revision(&replica.put("/zones/later", &square(1))) > 4);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_replica_sees_the_restore_though_the_database_has_since_reached_or_passed_its_revision() {
    for writes_since in [3, 6] {
        let database = Database::new();
        let proxy = database.proxy();
        let absent = database.replica_behind(&proxy);
        let backup = write_past_a_backup(&database, &absent);
        proxy.set(Mode::Cut);
        backup.restore(&database, &["--clean"]);

        // `kept` gets revision 2 again, with another shape, and there are as many zones as before.
        let fresh = database.replica();
        assert_eq!(revision(&fresh.put("/zones/kept", &square(3))), 2);
        let revisions = (1..writes_since).map(|side| revision(&fresh.put("/zones/later", &square(side))));
        assert_eq!(revisions.last(), Some(1 + writes_since as u64));

        proxy.set(Mode::Open);
        eventually("the replicas agree", || summaries(&absent) == summaries(&fresh));
        assert_eq!(absent.get("/zones/kept").expect(200)["area"], 9.0);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_step_of_a_restore_is_taken_for_an_empty_store() {
    let database = Database::new();
    let replica = database.replica();
    let backup = write_past_a_backup(&database, &replica);
    let assert_waiting = || {
        replica.put("/zones/early", &square(1)).expect_error(503, "store_unavailable");
        assert_eq!(ids(&replica), ["kept", "undone"]);
    };

    administer(&format!("DROP DATABASE {} WITH (FORCE)", database.name));
    assert_waiting();
    administer(&format!("CREATE DATABASE {}", database.name));
    assert_waiting();
    backup.restore(&database, &["--section=pre-data"]);
    assert_waiting();
    backup.restore(&database, &["--data-only", "--table=zonekeeper_changes", "--table=zonekeeper_head"]);
    assert_waiting();
    backup.restore(&database, &["--data-only", "--table=zonekeeper_zones"]);
    backup.restore(&database, &["--section=post-data"]);
    replica.put("/zones/later", &square(1)).expect(201);
    assert_eq!(ids(&replica), ["kept", "later"]);
}
