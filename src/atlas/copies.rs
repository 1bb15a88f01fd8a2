//! Which zones the copies of worlds share, and when such a zone is let go.
//!
//! A copy of a world points to the same zones as the original, so a zone can be in many worlds. It is the *own* zone
//! of the world that it was written to, and a *shared* zone in the others. A zone that leaves its own world while a copy
//! still holds it is *retired*, until the last such copy lets go of it.

use std::sync::Arc;

use super::serials::Run;
use super::{Atlas, Commit, World};
use crate::zone::{WorldName, Zone};

/// How a world began as a copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub copy_of: WorldName,
    /// The world that is no copy, and that this one descends from. It may be gone.
    pub family: WorldName,
    /// The revision at which the copy was made.
    pub revision: u64,
    /// The serial number of the edit that made it. Its shared zones have lower ones, and its own zones higher ones.
    pub serial: u64,
}

impl World {
    /// Whether `zone`, which this world holds or has held, was written to it and is not shared from another.
    pub(crate) fn owns(&self, zone: &Zone) -> bool {
        self.origin().is_none_or(|origin| origin.serial < zone.serial())
    }

    /// The serial numbers of its shared zones.
    pub(crate) fn shared_runs(&self) -> impl Iterator<Item = Run> {
        let copied_at = self.origin().map_or(0, |origin| origin.serial);
        self.serials().runs().take_while(move |run| run.last < copied_at)
    }

    pub(crate) fn zones_in(&self, run: Run) -> impl Iterator<Item = &Arc<Zone>> + use<'_> {
        self.serials().ids_in(run).filter_map(|id| self.get(id.as_str()))
    }

    fn own_zones(&self) -> impl Iterator<Item = &Arc<Zone>> {
        self.zones_in(Run { first: self.origin().map_or(0, |origin| origin.serial), last: u64::MAX })
    }
}

impl Atlas {
    pub(super) fn add_copy(&mut self, mut copy: World, origin: Origin) {
        copy.origin = Some(Arc::new(origin));
        copy.shared_runs().for_each(|run| self.holders.add(run));
        self.totals.copies += 1;
        self.worlds.insert(&copy.name().clone(), Arc::new(copy));
    }
}

impl Commit {
    /// Notes that `zone` has left a world, which had it as its own or as a shared zone.
    pub(super) fn release_zone(&mut self, zone: Arc<Zone>, was_own: bool) {
        if !was_own {
            self.release_shared(Run::of_one(zone.serial()));
        } else if self.atlas.holders.is_held(zone.serial()) {
            self.atlas.retired.insert(zone.serial(), zone.clone());
            self.retired.push(zone);
        } else {
            self.atlas.totals.subtract(&zone);
        }
    }

    /// Notes that `world` is gone, with all of its zones.
    pub(super) fn release_world(&mut self, world: &World) {
        self.atlas.totals.copies -= usize::from(world.origin().is_some());
        world.shared_runs().for_each(|run| self.release_shared(run));
        world.own_zones().for_each(|zone| self.release_zone(zone.clone(), true));
    }

    fn release_shared(&mut self, run: Run) {
        for unheld in self.atlas.holders.remove(run) {
            let forgotten =
                Vec::from_iter(self.atlas.retired.range(unheld.first..=unheld.last).map(|(_, zone)| zone.clone()));
            for zone in forgotten {
                self.atlas.retired.remove(&zone.serial());
                self.atlas.totals.subtract(&zone);
                self.forgotten.push(zone.serial());
            }
        }
    }
}
