//! The SQLite file: what is refused, backups, and the files of earlier releases.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use rusqlite::Connection;

use super::workload::Ledger;
use super::{
    StoreFile, UNAVAILABLE, assert_answers_as_released, awkward, copy_and_leave, ids, portrait, released_stores, run,
    serve, square, squares, stop, summaries,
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
fn a_backup_clears_what_killed_ones_left_and_nothing_else() {
    let (store, target) = (filled(), StoreFile::new());
    let beside = |name: &str| target.folder.path().join(name);
    let [dead, running] = ["monday.db.zonekeeper-0123abcd.partial", "tuesday.db.zonekeeper-4567abcd.partial"];
    let locks = [dead, running].map(|name| {
        fs::create_dir(beside(name)).unwrap();
        fs::write(beside(name).join("copy"), "half").unwrap();
        fs::File::create(beside(name).join("lock")).unwrap()
    });
    locks[1].lock().unwrap();
    fs::write(beside("film.partial"), "half").unwrap();
    run(&mut TestApp::command(&["backup", &target.path, "--store", &store.path]));
    let mut names: Vec<_> = fs::read_dir(&target.folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["film.partial", running, "zones.db"]);
}

#[test]
#[cfg(unix)]
fn a_store_in_a_read_only_folder_is_backed_up_with_what_its_log_holds() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;
    let set_mode =
        |file: &StoreFile, mode| fs::set_permissions(&file.folder, fs::Permissions::from_mode(mode)).unwrap();

    let (closed, crashed) = (filled(), filled());
    crashed.serve().put("/zones/in-the-log", &square(1)).expect(201);
    fs::remove_file(format!("{}-shm", crashed.path)).unwrap();
    for (store, zones) in [(closed, 200), (crashed, 201)] {
        let target = StoreFile::new();
        let mut command = TestApp::command(&["backup", &target.path, "--store", &store.path]);
        // Root may write anywhere, so another user runs it, from a folder that it can reach.
        if fs::metadata(&store.path).unwrap().uid() == 0 {
            let binary = target.folder.path().join("zonekeeper");
            fs::hard_link(command.get_program(), &binary)
                .or_else(|_| fs::copy(command.get_program(), &binary).map(drop))
                .unwrap();
            let mut as_nobody = std::process::Command::new(binary);
            as_nobody.args(command.get_args()).uid(NOBODY).gid(NOBODY);
            command = as_nobody;
        }
        set_mode(&target, 0o777);
        set_mode(&store, 0o555);
        run(&mut command);
        set_mode(&store, 0o755);
        assert_eq!(ids(&target.serve()).len(), zones);
    }
}

#[test]
fn a_copy_whose_zones_are_missing_is_damage() {
    let file = filled();
    let app = file.serve();
    app.put("/worlds/match", &serde_json::json!({"copy_of": "default"})).expect(201);
    stop(app);
    Connection::open(&file.path).unwrap().execute_batch("DELETE FROM zones WHERE id = 'a-7'").unwrap();
    assert_refused_untouched(&file, "is damaged");
}

#[test]
fn the_zones_that_only_copies_held_leave_the_file_with_the_last_of_them() {
    let file = filled();
    let app = file.serve();
    let rows = |table: &str| -> u32 {
        let count = format!("SELECT count(*) FROM {table}");
        Connection::open(&file.path).unwrap().query_one(&count, [], |row| row.get(0)).unwrap()
    };
    for name in ["one", "two"] {
        app.put(&format!("/worlds/{name}"), &serde_json::json!({"copy_of": "default"})).expect(201);
    }
    assert_eq!(["zones", "retired", "worlds"].map(rows), [200, 0, 2]);
    app.delete("/worlds/default").expect(204);
    app.delete("/zones/a-0?world=one").expect(204);
    app.delete("/worlds/two").expect(204);
    assert_eq!(["zones", "retired", "worlds"].map(rows), [0, 199, 1]);
    app.delete("/worlds/one").expect(204);
    assert_eq!(["zones", "retired", "worlds"].map(rows), [0; 3]);
}

#[test]
fn a_cursor_from_after_a_backup_is_a_reset_once_that_is_restored() {
    let (file, backup) = (filled(), StoreFile::new());
    run(&mut TestApp::command(&["backup", &backup.path, "--store", &file.path]));
    let (original, restored) = (file.serve(), backup.serve());
    let cursor = || original.get("/changes?world=none").expect(200)["cursor"].as_str().unwrap().to_owned();
    let before = cursor();
    original.put("/zones/lost", &square(1)).expect(201);
    restored.put("/zones/other", &square(1)).expect(201);
    let resets =
        [before, cursor()].map(|cursor| restored.get(&format!("/changes?after={cursor}")).expect(200)["reset"].clone());
    assert_eq!(resets, [false, true]);
}

#[test]
fn the_stores_of_earlier_releases_open_and_give_the_same_answers() {
    for fixture in released_stores("db") {
        let file = StoreFile::new();
        fs::copy(&fixture, &file.path).unwrap();
        let app = serve(&file.path);
        assert_answers_as_released(&app, &fixture);
        let copy = copy_and_leave(&app);
        stop(app);
        assert_eq!(serve(&file.path).get("/export?world=new").text(), copy);
    }
}
