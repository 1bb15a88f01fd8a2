//! A writer of matches that remembers what it was promised: copies, their times, and bulk patches to them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::harness::{Reply, TestApp, eventually};
use crate::storage::squares;

const ZONES: usize = 8;

/// Older matches are left to expire.
const MATCHES_KEPT: usize = 3;

/// Keeps patching all the zones of a map, copying it, patching the copies, and ending them.
#[derive(Default)]
pub struct Matches {
    steps: u64,
    /// The map, and each match that was acknowledged and has not been told to end.
    worlds: BTreeMap<String, Promise>,
    /// Matches whose last moment was acknowledged.
    expiring: Vec<String>,
    pub acknowledged: usize,
}

/// Every zone of a world has one count in its properties.
#[derive(Default)]
struct Promise {
    /// The count that was last acknowledged.
    count: u64,
    /// The counts of later patches, which got no answer.
    in_doubt: Vec<u64>,
    expires_at: Value,
}

const MAP: &str = "map";

impl Matches {
    pub fn on(app: &TestApp) -> Self {
        app.post(&format!("/zones?world={MAP}"), &squares("m", ZONES)).expect(201);
        Self { worlds: BTreeMap::from([(MAP.into(), Promise::default())]), ..Self::default() }
    }

    /// Makes one write, and says whether it was acknowledged.
    pub fn write(&mut self, app: &TestApp) -> bool {
        self.steps += 1;
        let send = |method, path: String, body: Value| -> Option<Reply> {
            let reply = app.request(method, &path).json(&body).try_send().ok().filter(|reply| reply.status != 503)?;
            // A replica that lags does not know a new match yet, and refuses to patch it.
            assert!(reply.status < 300 || (method == "PATCH" && reply.status == 404), "{path}: {}", reply.text());
            Some(reply).filter(|reply| reply.status < 300)
        };
        let oldest = self.worlds.keys().find(|name| *name != MAP).filter(|_| self.worlds.len() > 1 + MATCHES_KEPT);
        let reply = if let Some(name) = oldest.cloned() {
            self.worlds.remove(&name);
            send("PUT", format!("/worlds/{name}"), json!({"ttl": 0.02})).inspect(|_| self.expiring.push(name))
        } else if self.steps.is_multiple_of(3) {
            let name = format!("match-{:06}", self.steps);
            let reply = send("PUT", format!("/worlds/{name}"), json!({"copy_of": MAP, "ttl": 3600}));
            reply.inspect(|reply| {
                let Promise { count, in_doubt, .. } = &self.worlds[MAP];
                let expires_at = reply.json()["expires_at"].clone();
                self.worlds.insert(name, Promise { count: *count, in_doubt: in_doubt.clone(), expires_at });
            })
        } else {
            let turn = self.steps as usize / 2 % self.worlds.len();
            let (name, promise) = self.worlds.iter_mut().nth(turn).unwrap();
            let patch = |n| json!({"id": format!("m-{n}"), "properties": {"count": self.steps}});
            let reply = send(
                "PATCH",
                format!("/zones?world={name}"),
                json!({"zones": (0..ZONES).map(patch).collect::<Vec<_>>()}),
            );
            match reply {
                Some(_) => (promise.count, promise.in_doubt) = (self.steps, Vec::new()),
                None => promise.in_doubt.push(self.steps),
            }
            reply
        };
        self.acknowledged += usize::from(reply.is_some());
        reply.is_some()
    }

    /// Asserts that `app` has every acknowledged write and half of none, and that what was to expire does.
    pub fn check(&mut self, app: &TestApp) {
        for name in self.expiring.drain(..) {
            eventually("the match expires", || app.get(&format!("/worlds/{name}")).status == 404);
        }
        for (name, promise) in &self.worlds {
            assert_eq!(app.get(&format!("/worlds/{name}")).expect(200)["expires_at"], promise.expires_at, "{name}");
            let zones = app.get(&format!("/zones?world={name}")).expect(200);
            let counts: Vec<_> = zones["zones"]
                .as_array()
                .unwrap()
                .iter()
                .map(|zone| zone["properties"]["count"].as_u64().unwrap_or(0))
                .collect();
            assert_eq!(counts, [counts[0]; ZONES], "{name} is half there");
            assert!(counts[0] == promise.count || promise.in_doubt.contains(&counts[0]), "a write to {name} is lost");
        }
    }
}

#[test]
#[should_panic(expected = "is lost")]
fn the_ledger_of_matches_notices_a_lost_patch() {
    let (app, other) = (TestApp::start(), TestApp::start());
    let mut matches = Matches::on(&app);
    Matches::on(&other);
    assert!(matches.write(&app));
    matches.check(&other);
}
