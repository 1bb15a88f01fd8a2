//! The names of the worlds that have lately expired.
//!
//! A game server that has not noticed the end of its match goes on writing to it. That would make an ordinary world of
//! the same name, which never expires and which no heartbeat can make a match again. So such writes are refused.

use std::time::{Duration, SystemTime};

use imbl::{OrdMap, OrdSet};

use super::Atlas;
use crate::error::{Code, Error, Result};
use crate::zone::WorldName;

const REMEMBERED_FOR: Duration = Duration::from_secs(24 * 60 * 60);

/// Past this many, the oldest are forgotten early, so that they take a bounded amount of memory.
const MOST_NAMES: usize = 1_000_000;

#[derive(Clone, Default)]
pub struct Expired {
    by_name: OrdMap<WorldName, SystemTime>,
    by_time: OrdSet<(SystemTime, WorldName)>,
}

impl Expired {
    pub fn len(&self) -> usize {
        self.by_name.len()
    }

    pub fn insert(&mut self, name: &WorldName, time: SystemTime) {
        self.remove(name);
        self.by_name.insert(name.clone(), time);
        self.by_time.insert((time, name.clone()));
    }

    pub fn remove(&mut self, name: &WorldName) {
        if let Some(time) = self.by_name.remove(name) {
            self.by_time.remove(&(time, name.clone()));
        }
    }

    /// Each name with the time from which it is to be forgotten, soonest first.
    pub fn deadlines(&self) -> impl Iterator<Item = (SystemTime, &WorldName)> {
        let excess = self.len().saturating_sub(MOST_NAMES);
        self.by_time.iter().enumerate().map(move |(index, (expired_at, name))| {
            (if index < excess { *expired_at } else { *expired_at + REMEMBERED_FOR }, name)
        })
    }
}

impl Atlas {
    /// When the world of this name was deleted for having expired, if that is still remembered.
    pub(crate) fn expired_at(&self, name: &str) -> Option<SystemTime> {
        self.expired.by_name.get(name).copied()
    }

    /// Refuses the name of a world that has expired.
    pub(crate) fn check_not_expired(&self, name: &str) -> Result<()> {
        if self.expired_at(name).is_none() {
            return Ok(());
        }
        let detail = format!(
            "world \"{name}\" has expired; copy a world to that name to begin again, or delete the world to free the name"
        );
        Err(Error::new(Code::WorldNotFound, detail))
    }
}
