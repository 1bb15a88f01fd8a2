//! Part of the migration to format 3: works out, from the zones of an earlier format, which imports made them.
//!
//! Those formats kept only each zone's `source`, which a duplicate carries too. An import wrote its zones in one
//! revision, where an edit or a duplicate usually has a revision to itself. A zone that is in doubt is not taken for the
//! file's, so no import deletes it.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::backend::Fault;
use super::load::Stored;
use super::rows::ImportRow;
use crate::atlas::{Fingerprint, ImportRecord};
use crate::zone::{WorldName, ZoneId};

/// The first format that records imports.
pub const FORMAT: i64 = 3;

/// Takes the stored zones one at a time.
#[derive(Default)]
pub struct Adoption(BTreeMap<WorldName, BTreeMap<String, Vec<Candidate>>>);

/// A zone with a `source`.
struct Candidate {
    id: ZoneId,
    revision: u64,
    fingerprint: Fingerprint,
    labels: Labels,
}

#[derive(Deserialize)]
struct Labels {
    name: Option<String>,
    source: Option<String>,
    source_object: Option<String>,
    compose: Option<IgnoredAny>,
}

impl Adoption {
    pub fn push(&mut self, Stored { world, id, revision, definition, .. }: Stored) -> Result<(), Fault> {
        let mut labels: Labels = serde_json::from_str(&definition)
            .map_err(|cause| Fault(format!("zone {id:?} of world {world:?} cannot be read: {cause}")))?;
        let Some(source) = labels.source.take() else { return Ok(()) };
        let (world, id) = (WorldName::parse(&world)?, ZoneId::parse(&id)?);
        let candidate =
            Candidate { id, revision, fingerprint: Fingerprint::of_definition(&definition, &world), labels };
        self.0.entry(world).or_default().entry(source).or_default().push(candidate);
        Ok(())
    }

    pub fn into_rows(self) -> Result<Vec<ImportRow>, Fault> {
        let mut rows = Vec::new();
        for (world, sources) in self.0 {
            for (number, (source, zones)) in (0..).zip(sources) {
                rows.push(ImportRow::of(&world, number, Some(&record_of(source, zones)))?);
            }
        }
        Ok(rows)
    }
}

fn record_of(source: String, mut zones: Vec<Candidate>) -> ImportRecord {
    zones.sort_by_key(|zone| (zone.revision, zone.id.as_str().len()));
    let mut zones_in_revision = HashMap::<u64, usize>::new();
    zones.iter().for_each(|zone| *zones_in_revision.entry(zone.revision).or_default() += 1);
    let first_revision = zones.first().map(|zone| zone.revision);

    let mut record = ImportRecord { source, ..ImportRecord::default() };
    let mut objects = HashSet::new();
    for Candidate { id, revision, fingerprint, labels } in zones {
        let is_untouched = Some(revision) == first_revision;
        // An edited zone of a level is still the only one from its object, and still has the id that its name gave it.
        let is_own = match labels.source_object {
            Some(object) => {
                let plain = labels.name.as_deref().and_then(ZoneId::from_name);
                plain.is_none_or(|plain| id.as_str().contains(plain.as_str())) && objects.insert(object)
            }
            None => zones_in_revision[&revision] > 1,
        };
        if is_untouched || is_own {
            record.options.walkable |= labels.compose.is_some() && id.as_str().ends_with("walkable");
            record.made.insert(id, if is_untouched { fingerprint } else { Fingerprint::UNKNOWN });
        }
    }
    record
}
