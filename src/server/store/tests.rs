//! What cannot be arranged through HTTP: which writes meet in one commit.

use std::sync::mpsc;

use futures_util::future::join_all;
use serde_json::json;

use super::*;
use crate::atlas::{Changed, ChangedZones};
use crate::budget::Budget;
use crate::zone::{Definition, WorldName, Zone, ZoneId};

pub fn square(id: &str, side: u32) -> Zone {
    let definition = json!({"id": id, "rect": {"min": [0, 0], "max": [side, side]}}).to_string();
    Zone::compile(Definition::from_json(&definition, None).unwrap(), &Limits::default(), &mut Budget::unlimited())
        .unwrap()
}

type Plan = Box<dyn FnOnce(&mut Transaction) -> Result<()> + Send>;

fn changing(changes: Vec<Plan>) -> Plan {
    Box::new(|transaction| changes.into_iter().try_for_each(|change| change(transaction)))
}

fn put(id: &str, side: u32) -> Plan {
    let zone = square(id, side);
    Box::new(|transaction| {
        transaction.put(zone);
        Ok(())
    })
}

fn delete(id: &'static str) -> Plan {
    Box::new(|transaction| transaction.delete("default", id))
}

fn require(id: &'static str) -> Plan {
    Box::new(|transaction| transaction.before().zone("default", id).map(drop))
}

async fn open(location: StoreLocation) -> Store {
    Store::open(location, Arc::default(), MemoryCap::new(1 << 20)).await.unwrap()
}

async fn write(store: &Store, plan: Plan) -> Result<Written> {
    Ok(store.write(|transaction, _| plan(transaction)).await?.0)
}

/// Submits `plans` while the writer is busy, and gives the revision or error code of each.
async fn write_together(store: &Store, plans: Vec<Plan>) -> Vec<Result<u64, Code>> {
    let (report_busy, busy) = oneshot::channel();
    let (release, released) = mpsc::channel();
    let blocker = store.write(move |_, _| {
        report_busy.send(()).unwrap();
        released.recv().unwrap();
        Ok(())
    });
    let writes = async {
        busy.await.unwrap();
        let writes = join_all(plans.into_iter().map(|plan| write(store, plan)));
        tokio::join!(biased; writes, async { release.send(()).unwrap() }).0
    };
    let (_, outcomes) = tokio::join!(blocker, writes);
    outcomes.into_iter().map(|outcome| outcome.map(|written| written.revision).map_err(|error| error.code)).collect()
}

fn areas(store: &Store) -> Vec<(String, f64)> {
    let atlas = store.snapshot();
    let zones = atlas.worlds().flat_map(|world| world.zones_after(None));
    zones.map(|zone| (zone.id().as_str().to_owned(), zone.region().area())).collect()
}

#[tokio::test]
async fn writes_that_wait_share_one_commit_and_each_sees_those_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let location = StoreLocation::Sqlite(folder.path().join("zones.db"));
    let store = open(location.clone()).await;
    let plans = vec![
        changing(vec![put("a", 1), put("b", 1)]),
        changing(vec![require("a"), put("a", 2)]),
        changing(vec![delete("b")]),
        changing(vec![require("b"), put("b", 2)]),
        Box::new(|_: &mut Transaction| panic!("a faulty plan")),
        changing(vec![put("a", 2), put("never", 1), delete("never")]),
        changing(vec![put("c", 3)]),
    ];
    let outcomes = write_together(&store, plans).await;
    assert_eq!(outcomes, [Ok(1), Ok(2), Ok(3), Err(Code::ZoneNotFound), Err(Code::Internal), Ok(3), Ok(4)]);
    assert_eq!(store.health().commits, 1);

    store.close().await;
    assert_eq!(write(&store, changing(vec![put("d", 1)])).await.err().unwrap().code, Code::StoreUnavailable);
    let store = open(location).await;
    assert_eq!(areas(&store), [("a".into(), 4.0), ("c".into(), 9.0)]);
    assert_eq!(store.snapshot().revision(), 4);
}

#[tokio::test]
async fn of_several_changes_to_one_zone_the_last_counts_and_is_announced_once() {
    let store = open(StoreLocation::Memory).await;
    let mut events = store.subscribe();
    let changes = vec![put("a", 1), put("b", 1), delete("a"), delete("b"), put("b", 2)];
    write(&store, changing(changes)).await.unwrap();
    assert_eq!(areas(&store), [("b".into(), 4.0)]);
    let zones = ChangedZones::One(ZoneId::parse("b").unwrap());
    assert_eq!(events.peek(10), Ok(vec![Changed { revision: 1, world: WorldName::default(), zones, deleted: false }]));
}

#[tokio::test]
async fn a_rehearsal_shows_the_outcome_and_takes_no_revision() {
    let store = open(StoreLocation::Memory).await;
    let (rehearsed, ()) = store.rehearse(|transaction, _| put("a", 1)(transaction)).await.unwrap();
    assert!(rehearsed.after.get("default", "a").is_some());
    assert_eq!((rehearsed.revision, store.snapshot().revision(), areas(&store)), (0, 0, vec![]));
}
