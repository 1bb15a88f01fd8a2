//! Three replicas take writes while they are killed, their connections are cut, and the database crashes.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::proxy::Mode;
use super::{Database, restart_cluster};
use crate::harness::{TestApp, eventually};
use crate::storage::workload::{Ledger, Matches, assert_eventful};
use crate::storage::{awkward, portrait, revision, square, summaries};

const ROUNDS: usize = 18;

#[test]
#[ignore = "needs PostgreSQL"]
fn three_replicas_agree_in_the_end_and_have_every_acknowledged_write() {
    let database = Database::with_cluster_to_itself();
    let proxies = [(); 3].map(|()| database.proxy());
    let replicas = proxies.each_ref().map(|proxy| Mutex::new(Arc::new(database.replica_behind(proxy))));
    let replica = |turn: usize| -> Arc<TestApp> { replicas[turn % 3].lock().unwrap().clone() };
    replica(0).put("/zones/awkward", &awkward()).expect(201);
    let original = portrait(&replica(0), "awkward");

    let acknowledged = AtomicUsize::new(0);
    let let_writes_through = || {
        let before = acknowledged.load(Ordering::Relaxed);
        eventually("writes get through", || acknowledged.load(Ordering::Relaxed) > before + 30);
    };
    let wreak_havoc = || {
        for round in 0..ROUNDS {
            let victim = round / 3 % 3;
            let_writes_through();
            match round % 3 {
                0 => {
                    replica(victim).signal("KILL");
                    let_writes_through();
                    let restarted = database.replica_behind(&proxies[victim]);
                    *replicas[victim].lock().unwrap() = restarted.into();
                }
                1 => {
                    proxies[victim].set(Mode::Cut);
                    let_writes_through();
                    proxies[victim].set(Mode::Open);
                }
                _ => restart_cluster(),
            }
        }
        let_writes_through();
    };
    let mut ledgers: Vec<_> = (0..6).map(Ledger::new).collect();
    let mut matches = Matches::on(&replica(0));
    thread::scope(|scope| {
        let havoc = Arc::new(scope.spawn(wreak_havoc));
        let (matches, replica, during) = (&mut matches, &replica, havoc.clone());
        scope.spawn(move || {
            for turn in (0..).take_while(|_| !during.is_finished()) {
                if !matches.write(&replica(turn / 2)) {
                    thread::sleep(Duration::from_millis(20));
                }
            }
        });
        for (first, ledger) in ledgers.iter_mut().enumerate() {
            let (havoc, acknowledged) = (havoc.clone(), &acknowledged);
            scope.spawn(move || {
                for turn in (first..).take_while(|_| !havoc.is_finished()) {
                    if ledger.write(&replica(turn)) {
                        acknowledged.fetch_add(1, Ordering::Relaxed);
                    } else {
                        thread::sleep(Duration::from_millis(20));
                    }
                }
            });
        }
    });
    assert_eventful(&ledgers, ROUNDS);
    assert!(matches.acknowledged >= ROUNDS);
    matches.check(&database.replica());
    // A last moment that got no answer may have been set all the same, and must pass before the revisions are compared.
    thread::sleep(Duration::from_millis(100));

    let tag = replica(0).put("/zones/prize", &square(1)).header("etag").unwrap().to_owned();
    let claim =
        |turn| replica(turn).request("PUT", "/zones/prize").header("If-Match", &tag).json(&square(turn + 1)).send();
    let mut claims =
        thread::scope(|scope| [1, 2].map(|turn| scope.spawn(move || claim(turn))).map(|racer| racer.join().unwrap()));
    claims.sort_by_key(|reply| reply.status);
    assert_eq!(claims.each_ref().map(|reply| reply.status), [200, 412]);

    let newcomer = database.replica();
    let zones = summaries(&newcomer);
    ledgers.iter_mut().for_each(|ledger| ledger.check(&zones));
    for replica in (0..3).map(replica) {
        eventually("the replica catches up", || replica.get("/ready").expect(200)["revision"] == revision(&claims[0]));
        assert_eq!(summaries(&replica), zones);
        assert_eq!(portrait(&replica, "awkward"), original);
        // The rest of an export has the time that is left, which changes.
        assert_eq!(replica.get("/export?world=*").json()["zones"], newcomer.get("/export?world=*").json()["zones"]);
        for path in ["/worlds", "/sample?n=100&seed=chaos"] {
            assert_eq!(replica.get(path).expect(200), newcomer.get(path).expect(200), "{path}");
        }
    }
}
