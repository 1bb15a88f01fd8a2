//! A writer that remembers what it was promised, for tests that break things under it.

mod matches;

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub use self::matches::Matches;
use super::{square, squares};
use crate::harness::{Reply, TestApp};

/// The zones in each bulk write.
const GROUP: usize = 8;

/// Older groups are deleted, so that the store stays small however long the test.
const GROUPS_KEPT: usize = 10;

/// Creates groups of zones, deletes them, and counts up in a zone that it keeps replacing.
#[derive(Default)]
pub struct Ledger {
    name: String,
    steps: u64,
    /// Whether each group exists. `None`: its last write got no answer, or a 503.
    groups: BTreeMap<String, Option<bool>>,
    /// The last count that was acknowledged.
    count: Option<u64>,
    revision: u64,
    pub acknowledged: usize,
    pub in_doubt: usize,
}

impl Ledger {
    pub fn new(number: usize) -> Self {
        Self { name: format!("w{number}"), ..Self::default() }
    }

    /// Makes one write, and says whether it was acknowledged.
    pub fn write(&mut self, app: &TestApp) -> bool {
        self.steps += 1;
        let mut present = self.groups.iter().filter(|(_, exists)| **exists == Some(true)).map(|(group, _)| group);
        let (call, group) = if self.steps.is_multiple_of(3) {
            let mut counter = square(1);
            counter["properties"] = json!({"count": self.steps});
            (app.request("PUT", &format!("/zones/{}", self.name)).json(&counter), None)
        } else if let Some(oldest) = present.nth_back(GROUPS_KEPT) {
            (app.request("DELETE", &format!("/zones?tag={oldest}")), Some((oldest.clone(), false)))
        } else {
            let group = format!("{}.{:06}", self.name, self.steps);
            (app.request("POST", "/zones").json(&squares(&group, GROUP)), Some((group, true)))
        };
        let reply = call.try_send().ok().filter(|reply| reply.status != 503);
        match &reply {
            Some(reply) => self.acknowledge(reply),
            None => self.in_doubt += 1,
        }
        match group {
            Some((group, exists)) => drop(self.groups.insert(group, reply.as_ref().map(|_| exists))),
            None if reply.is_some() => self.count = Some(self.steps),
            None => {}
        }
        reply.is_some()
    }

    fn acknowledge(&mut self, reply: &Reply) {
        let revision = super::revision(reply);
        assert!(revision > self.revision, "revision {revision} came after {}", self.revision);
        self.revision = revision;
        self.acknowledged += 1;
    }

    /// Asserts that `zones` has every acknowledged write and half of none. What was in doubt is then known.
    pub fn check(&mut self, zones: &[Value]) {
        let mut sizes = BTreeMap::new();
        for group in zones.iter().filter_map(|zone| zone["tags"][0].as_str()) {
            *sizes.entry(group).or_insert(0) += 1;
        }
        for (group, exists) in &mut self.groups {
            let size = sizes.get(group.as_str()).copied().unwrap_or(0);
            assert!(size == 0 || size == GROUP, "{group} is half there");
            assert_eq!(*exists.get_or_insert(size > 0), size > 0, "an acknowledged write to {group} is lost");
        }
        let count =
            zones.iter().find(|zone| zone["id"] == self.name).and_then(|zone| zone["properties"]["count"].as_u64());
        assert!(count >= self.count, "{} counted to {:?}, but has {count:?}", self.name, self.count);
    }
}

/// Asserts that the test did break writes, and did let others through, and reports how many.
pub fn assert_eventful(ledgers: &[Ledger], at_least: usize) {
    let acknowledged: usize = ledgers.iter().map(|ledger| ledger.acknowledged).sum();
    let in_doubt: usize = ledgers.iter().map(|ledger| ledger.in_doubt).sum();
    println!("{acknowledged} writes acknowledged, {in_doubt} in doubt");
    assert!(acknowledged >= at_least && in_doubt >= at_least);
}

#[test]
#[should_panic(expected = "is lost")]
fn the_ledger_notices_a_lost_write() {
    let mut ledger = Ledger::new(0);
    ledger.write(&TestApp::start());
    ledger.check(&[]);
}

#[test]
#[should_panic(expected = "half there")]
fn the_ledger_notices_half_a_write() {
    let (mut ledger, app) = (Ledger::new(0), TestApp::start());
    ledger.write(&app);
    ledger.check(&super::summaries(&app)[1..]);
}
