//! An immutable snapshot of every zone, and the questions that span many zones.
//!
//! A clone shares all of its structure with the original, and a change copies only the paths that it touches, so
//! readers keep the snapshot that they began with while the store builds the next.

mod directory;
mod index;
mod lists;
mod locate;
mod tags;
mod transitions;
mod world;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::directory::Directory;
pub use self::lists::Lists;
pub use self::tags::Tags;
pub use self::transitions::{Move, Tracker, Transition};
pub use self::world::World;
use crate::error::{Code, Error, Result};
use crate::input::{nearest, quoted};
use crate::zone::{WorldName, Zone};

/// How many other worlds a 404 looks in for the zone that was asked for.
const WORLDS_SEARCHED: usize = 32;

#[derive(Clone, Default)]
pub struct Atlas {
    revision: u64,
    worlds: Directory<WorldName, Arc<World>>,
    totals: Totals,
}

/// What the limits on all zones together count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub zones: usize,
    pub vertices: usize,
    /// The size of the definitions.
    pub bytes: usize,
}

impl Totals {
    fn exchange(&mut self, added: Option<&Zone>, removed: Option<&Zone>) {
        let size = |zone: &Zone| [1, zone.vertex_count(), zone.definition_json().len()];
        let [added, removed] = [added, removed].map(|zone| zone.map(size).unwrap_or_default());
        for (at, total) in [&mut self.zones, &mut self.vertices, &mut self.bytes].into_iter().enumerate() {
            *total = *total + added[at] - removed[at];
        }
    }
}

impl Atlas {
    pub fn from_zones(zones: impl IntoIterator<Item = Arc<Zone>>) -> Self {
        let mut atlas = Self::default();
        atlas.insert_all(zones);
        atlas
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn set_revision(&mut self, revision: u64) {
        self.revision = revision;
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// A world exists for as long as it has a zone.
    #[inline]
    pub fn world(&self, name: &str) -> Option<&World> {
        self.worlds.get(name).map(Arc::as_ref)
    }

    /// In order of name.
    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        self.worlds.after(None).map(Arc::as_ref)
    }

    #[inline]
    pub fn get(&self, world: &str, id: &str) -> Option<&Arc<Zone>> {
        self.world(world)?.get(id)
    }

    /// As [`Self::get`], or a 404 that guesses what was meant.
    #[inline]
    pub fn zone(&self, world: &str, id: &str) -> Result<&Arc<Zone>> {
        self.get(world, id).ok_or_else(|| self.not_found(world, id))
    }

    /// Adds each of `zones` to its world, which takes on its plane, in place of any zone with its id.
    pub fn insert_all(&mut self, zones: impl IntoIterator<Item = Arc<Zone>>) {
        let mut by_world = BTreeMap::<_, Vec<_>>::new();
        for zone in zones {
            by_world.entry(zone.world().clone()).or_default().push(zone);
        }
        for (name, zones) in by_world {
            if let (None, Some(first)) = (self.world(name.as_str()), zones.first()) {
                self.worlds.insert(&name, Arc::new(World::around(first)));
            }
            if let Some(world) = self.worlds.get_mut(name.as_str()) {
                Arc::make_mut(world).insert_all(zones, |zone, replaced| self.totals.exchange(Some(zone), replaced));
            }
        }
    }

    pub fn remove(&mut self, world: &str, id: &str) -> Option<Arc<Zone>> {
        let home = Arc::make_mut(self.worlds.get_mut(world)?);
        let removed = home.remove(id)?;
        if home.len() == 0 {
            self.worlds.remove(world);
        }
        self.totals.exchange(None, Some(&removed));
        Some(removed)
    }

    #[cold]
    fn not_found(&self, world: &str, id: &str) -> Error {
        let home = self.world(world);
        let place = if home.is_some() && world == WorldName::DEFAULT {
            String::new()
        } else {
            format!(" in world {}", quoted(world))
        };
        let elsewhere = || self.worlds().take(WORLDS_SEARCHED).find(|other| other.get(id).is_some());
        let advice = if let Some(other) = elsewhere() {
            format!("; world {0:?} has one, so did you mean world={0}?", other.name().as_str())
        } else if let Some(home) = home {
            nearest(id, home.zones.resembling(id)).map(|id| format!("; did you mean {id:?}?")).unwrap_or_default()
        } else {
            let meant = nearest(world, self.worlds.resembling(world));
            format!(", which has no zones{}", meant.map(|name| format!("; did you mean {name:?}?")).unwrap_or_default())
        };
        Error::new(Code::ZoneNotFound, format!("no zone {}{place}{advice}", quoted(id)))
    }
}

#[cfg(test)]
mod tests;
