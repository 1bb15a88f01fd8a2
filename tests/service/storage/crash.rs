//! SIGKILL at any moment loses nothing that was acknowledged.

use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use super::workload::{Ledger, Matches, assert_eventful};
use super::{StoreFile, awkward, portrait, summaries};
use crate::harness::{TestApp, eventually};

fn survive_kills(kills: usize) {
    let file = StoreFile::new();
    let mut ledgers: Vec<_> = (0..4).map(Ledger::new).collect();
    kill_while_starting(&file, 0);
    let mut app = file.serve();
    app.put("/zones/awkward", &awkward()).expect(201);
    let original = portrait(&app, "awkward");
    let mut matches = Matches::on(&app);
    for kill in 0..kills {
        let (acknowledged, match_writes) = (AtomicUsize::new(0), AtomicUsize::new(0));
        thread::scope(|scope| {
            for ledger in &mut ledgers {
                scope.spawn(|| {
                    while ledger.write(&app) {
                        acknowledged.fetch_add(1, Ordering::Relaxed);
                    }
                });
            }
            scope.spawn(|| {
                while matches.write(&app) {
                    match_writes.fetch_add(1, Ordering::Relaxed);
                }
            });
            eventually("writes are under way", || {
                acknowledged.load(Ordering::Relaxed) > kill * 7 % 40 && match_writes.load(Ordering::Relaxed) > 2
            });
            app.signal("KILL");
        });
        drop(app);
        kill_while_starting(&file, kill);
        app = file.serve();
        let zones = summaries(&app);
        ledgers.iter_mut().for_each(|ledger| ledger.check(&zones));
        matches.check(&app);
        assert_eq!(portrait(&app, "awkward"), original);
    }
    assert_eventful(&ledgers, kills);
}

/// Interrupts the creation or the recovery of the store, at a moment that differs from turn to turn.
fn kill_while_starting(file: &StoreFile, turn: usize) {
    let mut server = TestApp::command(&["--store", &file.path]).stderr(Stdio::null()).spawn().unwrap();
    thread::sleep(Duration::from_millis((4 + turn as u64) % 25));
    server.kill().unwrap();
    server.wait().unwrap();
}

#[test]
fn acknowledged_writes_survive_8_kills() {
    survive_kills(8);
}

#[test]
#[ignore = "needs a minute"]
fn acknowledged_writes_survive_200_kills() {
    survive_kills(200);
}
