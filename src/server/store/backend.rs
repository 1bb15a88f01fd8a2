//! What the write path asks of a place that keeps definitions.

use std::error::Error;
use std::fmt;
use std::time::{Duration, SystemTime};

use super::history::StampedAtlas;
use super::published::Event;
use crate::atlas::{Atlas, Commit};

/// Why a back end failed, for the log. Callers of the service are told only that it did.
#[derive(Debug)]
pub struct Fault(pub String);

impl<E: Error> From<E> for Fault {
    fn from(error: E) -> Self {
        let mut text = error.to_string();
        for cause in std::iter::successors(error.source(), |&cause| cause.source()) {
            let cause = cause.to_string();
            if !text.contains(&cause) {
                text = format!("{text}: {cause}");
            }
        }
        Self(text)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Refuses a store that a later release has migrated. Returns the migrations that `format` still lacks.
pub fn migrations_after<'a>(format: i64, migrations: &'a [&'a str]) -> Result<&'a [&'a str], Fault> {
    usize::try_from(format).ok().and_then(|done| migrations.get(done..)).ok_or_else(|| {
        let known = migrations.len();
        Fault(format!("it has format {format}, and this release reads up to {known}; run a newer zonekeeper"))
    })
}

/// What other replicas have done.
pub struct Update {
    pub stamped: StampedAtlas,
    /// With `Reset`, the snapshot may not follow from the last.
    pub event: Event,
}

/// Every `begin` that succeeds is followed by one `commit` or `abandon`. The defaults suit a store with one server.
pub trait Backend {
    /// How often to call `refresh`, if others can write.
    fn refresh_interval(&self) -> Option<Duration> {
        None
    }

    /// Brings `atlas`, the latest that this back end has seen or committed, up to date.
    fn refresh(&mut self, _atlas: &Atlas) -> Result<Option<Update>, Fault> {
        Ok(None)
    }

    /// Shuts out all other writers, and then does as `refresh` does.
    fn begin(&mut self, _atlas: &Atlas) -> Result<Option<Update>, Fault> {
        Ok(None)
    }

    /// The time by the store's clock, which decides when worlds expire.
    fn now(&self) -> SystemTime {
        SystemTime::now()
    }

    /// Durably stores all of `commit`, which was made on `before`, or none of it. A fault can mean either. `stamp` names
    /// the new state.
    fn commit(&mut self, before: &Atlas, commit: &Commit, stamp: i64) -> Result<(), Fault>;

    /// Ends a write that changes nothing.
    fn abandon(&mut self) {}
}

/// Keeps nothing: the snapshot is the only copy.
pub struct Memory;

impl Backend for Memory {
    fn commit(&mut self, _: &Atlas, _: &Commit, _: i64) -> Result<(), Fault> {
        Ok(())
    }
}
