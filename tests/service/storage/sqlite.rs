//! The SQLite file: what is refused, backups, and the files of earlier releases.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use rusqlite::Connection;

use super::workload::Ledger;
use super::{
    StoreFile, UNAVAILABLE, assert_answers_as_released, awkward, ids, portrait, released_stores, run, serve, square,
    squares, stop, summaries,
};
use crate::harness::TestApp;

/// A store of several pages, closed cleanly.
fn filled() -> StoreFile {
    let file = StoreFile::new();
    let app = file.serve();
    app.post("/zones", &squares("a", 200)).expect(201);
    stop(app);
    file
}

fn edit(file: &StoreFile, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(&file.path).unwrap();
    change(&mut bytes);
    fs::write(&file.path, bytes).unwrap();
}

#[track_caller]
fn assert_refused_untouched(file: &StoreFile, cause: &str) {
    let contents = || ["", "-wal"].map(|suffix| fs::read(format!("{}{suffix}", file.path)).ok());
    let before = contents();
    let refusal = TestApp::refusal(&["--store", &file.path]);
    assert!(refusal.contains(cause) && refusal.contains(&file.path), "{refusal}");
    assert!(contents() == before, "the file has changed");
}

#[test]
fn the_default_store_is_one_file_in_the_working_folder() {
    let file = StoreFile::new();
    let mut command = TestApp::command(&[]);
    command.env_remove("ZONEKEEPER_STORE").current_dir(&file.folder);
    let app = TestApp::spawn(command);
    app.put("/zones/a", &square(1)).expect(201);
    stop(app);
    fs::copy(file.folder.path().join("zonekeeper.db"), &file.path).unwrap();
    assert_eq!(ids(&file.serve()), ["a"]);
}

#[test]
fn an_empty_file_becomes_a_store() {
    let file = StoreFile::new();
    fs::write(&file.path, "").unwrap();
    file.serve().put("/zones/a", &square(1)).expect(201);
}

#[test]
fn a_newer_format_is_refused_even_if_only_the_log_has_it() {
    let file = filled();
    let newer = Connection::open(&file.path).unwrap();
    newer.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    newer.pragma_update(None, "user_version", 999).unwrap();
    drop(newer);
    assert_refused_untouched(&file, "format 999");
    Connection::open(&file.path).unwrap().execute_batch("PRAGMA wal_checkpoint").unwrap();
    assert_refused_untouched(&file, "run a newer zonekeeper");
}

#[test]
fn a_damaged_file_is_refused() {
    fn change_one_digit(bytes: &mut [u8]) {
        let at = bytes.windows(4).rposition(|text| text == b"[151").unwrap();
        bytes[at + 2] = b'4';
    }
    let damages: [fn(&mut Vec<u8>); 6] = [
        |bytes| bytes.truncate(50),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes[16..24].fill(0xff),
        |bytes| bytes[100..4096].fill(0xff),
        |bytes| bytes[5 * 4096..6 * 4096].fill(0),
        |bytes| change_one_digit(bytes),
    ];
    let original = filled();
    for damage in damages {
        let file = StoreFile::new();
        fs::copy(&original.path, &file.path).unwrap();
        edit(&file, damage);
        assert_refused_untouched(&file, "is damaged");
    }
}

#[test]
fn a_file_that_is_not_a_store_is_refused_and_nothing_is_put_beside_it() {
    let (text, database) = (StoreFile::new(), StoreFile::new());
    fs::write(&text.path, r#"{"zones": []}"#).unwrap();
    Connection::open(&database.path).unwrap().execute_batch("CREATE TABLE zones (id)").unwrap();
    for file in [text, database] {
        assert_refused_untouched(&file, "not a zonekeeper store");
        assert_eq!(fs::read_dir(&file.folder).unwrap().count(), 1);
    }
}

#[test]
fn a_log_whose_file_is_gone_is_not_thrown_away() {
    let file = StoreFile::new();
    file.serve().put("/zones/a", &square(1)).expect(201);
    fs::remove_file(&file.path).unwrap();
    assert_refused_untouched(&file, "its log is not");
}

#[test]
fn a_folder_or_a_missing_folder_is_named_as_such() {
    let file = StoreFile::new();
    assert!(TestApp::refusal(&["--store", file.folder.path().to_str().unwrap()]).contains("is a folder"));
    assert!(TestApp::refusal(&["--store", &format!("{}/zones.db", file.path)]).contains("there is no folder"));
}

#[test]
fn a_second_server_is_refused_and_the_first_goes_on() {
    let file = StoreFile::new();
    let first = file.serve();
    first.put("/zones/a", &square(1)).expect(201);
    assert_refused_untouched(&file, "in use by another zonekeeper");
    #[cfg(unix)]
    {
        let link = StoreFile::new();
        std::os::unix::fs::symlink(&file.path, &link.path).unwrap();
        assert_refused_untouched(&link, "in use by another zonekeeper");
    }
    first.put("/zones/b", &square(1)).expect(201);
    drop(first);
    assert_eq!(ids(&file.serve()), ["a", "b"]);
}

#[test]
fn a_server_does_not_write_over_what_another_program_has_changed() {
    let file = filled();
    let app = file.serve();
    app.allow_warning(UNAVAILABLE);
    Connection::open(&file.path).unwrap().execute_batch("UPDATE head SET revision = 7").unwrap();
    app.put("/zones/b", &square(1)).expect_error(503, "store_unavailable");
}

#[test]
fn a_backup_of_a_busy_server_has_all_that_was_acknowledged_before_it() {
    let file = StoreFile::new();
    let app = file.serve();
    app.put("/zones/awkward", &awkward()).expect(201);
    let done = AtomicBool::new(false);
    let (mut busy, mut settled) = (Ledger::new(0), Ledger::new(1));
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
            while !done.load(Ordering::Relaxed) && busy.acknowledged < 10_000 {
                assert!(busy.write(&app), "a backup must not hold up writes");
            }
        });
        for _ in 0..3 {
            (0..5).for_each(|_| assert!(settled.write(&app)));
            let backup = StoreFile::new();
            run(&mut TestApp::command(&["backup", &backup.path, "--store", &file.path]));
            assert_eq!(fs::read_dir(&backup.folder).unwrap().count(), 1);
            let restored = backup.serve();
            settled.check(&summaries(&restored));
            assert_eq!(portrait(&restored, "awkward"), portrait(&app, "awkward"));
        }
        done.store(true, Ordering::Relaxed);
        writer.join().unwrap();
    });
}

#[test]
fn a_backup_that_cannot_be_made_says_why_and_leaves_no_file() {
    let (good, damaged, missing, target) = (filled(), filled(), StoreFile::new(), StoreFile::new());
    Connection::open(&damaged.path).unwrap().execute_batch("UPDATE zones SET definition = '{}'").unwrap();
    for (store, target, cause) in [
        (good.path.as_str(), &damaged, "exists already"),
        (&damaged.path, &target, "is damaged"),
        (&missing.path, &target, "no such store"),
        ("postgres://ann:hunter2@127.0.0.1:1/zones", &target, "pg_dump"),
    ] {
        let output = TestApp::command(&["backup", &target.path, "--store", store]).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(cause) && !message.contains("hunter2"), "{message}");
    }
    assert_eq!(fs::read_dir(&target.folder).unwrap().count(), 0);
}

#[test]
fn the_stores_of_earlier_releases_open_and_give_the_same_answers() {
    for fixture in released_stores("db") {
        let file = StoreFile::new();
        fs::copy(&fixture, &file.path).unwrap();
        assert_answers_as_released(&serve(&file.path), &fixture);
    }
}
