//! The member `worlds` of an export: what the list of zones cannot say of a world.
//!
//! A zone that many worlds share is written once, under the first of them. A copy is described by how it differs from a
//! world that comes before it, so its entry is about as long as the changes that were made to it.

mod describe;
mod restore;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use imbl::OrdMap;
use serde::{Deserialize, Serialize};

pub use self::describe::{Section, describe};
pub use self::restore::Restorer;
use super::json;
use super::refusal::invalid_file;
use crate::atlas::{ImportRecord, MAX_TTL_SECONDS};
use crate::budget::Budget;
use crate::error::Result;
use crate::zone::{WorldName, ZoneId};

/// What reading the entries takes, for each byte of their text.
const STEPS_PER_BYTE: usize = 8;
const BYTES_PER_BYTE: usize = 8;

/// A world that is a copy, that expires, or that files were imported into.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorldEntry {
    pub name: WorldName,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy_of: Option<WorldName>,
    /// The seconds that it had left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ttl: Option<f64>,
    /// A copy has the zones of this world, less the ids in `without`, plus those in `shares`, plus those that name it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub like: Option<WorldName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<ZoneId>,
    /// The ids that it shares with each other world.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub shares: BTreeMap<WorldName, Vec<ZoneId>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imports: Vec<Arc<ImportRecord>>,
}

impl WorldEntry {
    /// The worlds that it takes zones from.
    pub fn sources(&self) -> impl Iterator<Item = &WorldName> {
        self.like.iter().chain(self.shares.keys())
    }

    fn shared(&self) -> impl Iterator<Item = (&ZoneId, &WorldName)> {
        self.shares.iter().flat_map(|(from, ids)| ids.iter().map(move |id| (id, from)))
    }
}

/// Reads the member's JSON.
pub fn read(text: &str, budget: &mut Budget) -> Result<Vec<WorldEntry>> {
    budget.spend(text.len().saturating_mul(STEPS_PER_BYTE))?;
    budget.allocate(text.len().saturating_mul(BYTES_PER_BYTE))?;
    let entries: Vec<WorldEntry> = serde_json::from_str(text)
        .map_err(|cause| invalid_file(format!("worlds cannot be read: {}", json::message(&cause))).at("worlds"))?;

    let mut copies_to_come: HashSet<_> = entries.iter().filter(|it| it.copy_of.is_some()).map(|it| &it.name).collect();
    let mut names = HashSet::new();
    for (index, entry) in entries.iter().enumerate() {
        let WorldEntry { name, copy_of, ttl, .. } = entry;
        let fault = if !names.insert(name) {
            "is listed twice".into()
        } else if copy_of.as_ref() == Some(name) {
            "cannot be a copy of itself".into()
        } else if ttl.is_some_and(|ttl| !(0.0..=MAX_TTL_SECONDS).contains(&ttl)) {
            format!("must have a ttl from 0 to {MAX_TTL_SECONDS} seconds")
        } else if copy_of.is_none() && entry.sources().next().is_some() {
            "shares zones, so it needs copy_of".into()
        } else if let Some(later) = entry.sources().find(|source| copies_to_come.contains(source)) {
            format!("shares zones with \"{later}\", which must be listed before it")
        } else {
            copies_to_come.remove(name);
            continue;
        };
        return Err(invalid_file(format!("world \"{name}\" {fault}")).at(format!("worlds[{index}]")));
    }
    Ok(entries)
}

/// All the zones of each world of an export, from those that are written under each. The maps share their memory.
pub fn contents<T: Clone>(
    entries: &[WorldEntry],
    written: impl IntoIterator<Item = (WorldName, ZoneId, T)>,
) -> HashMap<WorldName, OrdMap<ZoneId, T>> {
    let mut worlds = HashMap::<_, OrdMap<_, _>>::new();
    for (world, id, zone) in written {
        worlds.entry(world).or_default().insert(id, zone);
    }
    for entry in entries.iter().filter(|entry| entry.copy_of.is_some()) {
        let mut zones = entry.like.as_ref().and_then(|like| worlds.get(like)).cloned().unwrap_or_default();
        for id in &entry.without {
            zones.remove(id);
        }
        zones.extend(entry.shared().filter_map(|(id, from)| Some((id.clone(), worlds.get(from)?.get(id)?.clone()))));
        zones.extend(worlds.remove(&entry.name).unwrap_or_default());
        worlds.insert(entry.name.clone(), zones);
    }
    worlds
}
