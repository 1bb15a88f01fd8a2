//! Which worlds share zones.
//!
//! A copy of a world points to the same zones as the original, so a zone can be in many worlds. It is the *own* zone
//! of the world that it was written to, and a *shared* zone in the others. Zones are only ever shared within a *family*:
//! a world that is not a copy, with its copies, their copies, and so on.

use imbl::{OrdMap, OrdSet};

use crate::zone::{WorldName, Zone};

/// How a world began as a copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub copy_of: WorldName,
    /// The name of the world that its family began with, which may be gone.
    pub family: WorldName,
    /// The revision at which the copy was made.
    pub revision: u64,
    /// The serial number of the edit that made it. Its shared zones have lower ones, and its own zones higher ones.
    pub serial: u64,
}

impl Origin {
    /// Whether the copy was made before `zone` was written. If so, and the copy holds it, it is the copy's own.
    pub fn is_older_than(&self, zone: &Zone) -> bool {
        self.serial < zone.serial()
    }
}

/// The families that have a copy, by the name of the world that each began with.
#[derive(Clone, Default)]
pub struct Families(OrdMap<WorldName, Family>);

#[derive(Clone, Default)]
struct Family {
    copies: OrdSet<WorldName>,
    /// No zone with a higher serial number is shared, which spares most writes a search through the copies.
    newest_shared: u64,
}

impl Families {
    /// Adds a copy, none of whose shared zones has a serial number above `newest_shared`.
    pub fn join(&mut self, family: &WorldName, copy: &WorldName, newest_shared: u64) {
        let family = self.0.entry(family.clone()).or_default();
        family.copies.insert(copy.clone());
        family.newest_shared = family.newest_shared.max(newest_shared);
    }

    pub fn leave(&mut self, name: &WorldName, copy: &WorldName) {
        if let Some(family) = self.0.get_mut(name) {
            family.copies.remove(copy);
            if family.copies.is_empty() {
                self.0.remove(name);
            }
        }
    }

    /// The copies in `family` that may hold `zone`.
    pub fn copies_that_may_hold(&self, family: &WorldName, zone: &Zone) -> impl Iterator<Item = &WorldName> {
        let family = self.0.get(family).filter(|family| zone.serial() <= family.newest_shared);
        family.into_iter().flat_map(|family| &family.copies)
    }
}
