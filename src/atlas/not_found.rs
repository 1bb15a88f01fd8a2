//! The errors for a zone or a world that does not exist, which guess what was meant.

use std::sync::Arc;

use super::{Atlas, World};
use crate::error::{Code, Error, Result};
use crate::input::{nearest, quoted};
use crate::zone::{WorldName, Zone};

/// How many other worlds are searched for the zone that was asked for.
const WORLDS_SEARCHED: usize = 32;

impl World {
    /// As [`Self::get`], or an error that guesses what was meant.
    pub(crate) fn existing(&self, id: &str) -> Result<&Arc<Zone>> {
        self.get(id).ok_or_else(|| {
            let advice = suggestion(id, self.zones.resembling(id));
            Error::new(Code::ZoneNotFound, format!("no zone {}{advice}", quoted(id)))
        })
    }
}

impl Atlas {
    #[cold]
    pub(super) fn zone_not_found(&self, world: &str, id: &str) -> Error {
        let home = self.world(world);
        let place = if home.is_some() && world == WorldName::DEFAULT {
            String::new()
        } else {
            format!(" in world {}", quoted(world))
        };
        let elsewhere = || self.worlds().take(WORLDS_SEARCHED).find(|other| other.get(id).is_some());
        let advice = if self.expired_at(world).is_some() {
            ", which has expired".into()
        } else if let Some(other) = elsewhere() {
            format!("; world {0:?} has one, so did you mean world={0}?", other.name().as_str())
        } else if let Some(home) = home {
            suggestion(id, home.zones.resembling(id))
        } else {
            format!(", which has no zones{}", suggestion(world, self.worlds.resembling(world)))
        };
        Error::new(Code::ZoneNotFound, format!("no zone {}{place}{advice}", quoted(id)))
    }

    #[cold]
    pub(super) fn world_not_found(&self, name: &str) -> Error {
        let advice = suggestion(name, self.worlds.resembling(name));
        Error::new(Code::WorldNotFound, format!("no world {}{advice}", quoted(name)))
    }
}

pub(super) fn suggestion<'a>(typo: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    nearest(typo, candidates).map(|name| format!("; did you mean {name:?}?")).unwrap_or_default()
}
