//! Brings back the worlds that an export describes.
//!
//! A copy that is missing is made again, and shares its zones as it did. A world that exists keeps its time and its other
//! zones, and gets the export's definitions. Either way the work follows the differences between worlds, not their size.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, SystemTime};

use imbl::OrdMap;

use super::{WorldEntry, contents};
use crate::atlas::{ImportRecord, Transaction, World};
use crate::budget::Budget;
use crate::error::Result;
use crate::import::incoming::{Effects, check_source, has_same_definition};
use crate::limits::Limits;
use crate::zone::{WorldName, Zone, ZoneId};

const STEPS_PER_RUN: usize = 64;
const STEPS_PER_ZONE: usize = 256;

pub struct Restorer<'a> {
    /// The zones that each world has in the export.
    wanted: HashMap<WorldName, OrdMap<ZoneId, &'a Zone>>,
    /// For the worlds that have been restored, the ids that they have besides.
    extra: HashMap<WorldName, Vec<ZoneId>>,
    is_backup: bool,
    now: Option<SystemTime>,
    /// Bounds the work that is not in proportion to the file, during which all other writes wait.
    budget: Budget,
    zones_put: usize,
}

impl<'a> Restorer<'a> {
    pub fn new(
        entries: &[WorldEntry],
        zones: &'a [Zone],
        is_backup: bool,
        now: Option<SystemTime>,
        limits: &Limits,
    ) -> Self {
        let is_needed = entries.iter().any(|entry| entry.sources().next().is_some());
        let written =
            zones.iter().filter(|_| is_needed).map(|zone| (zone.written_to().clone(), zone.id().clone(), zone));
        let budget = Budget::new(limits.work.max.max(Limits::default().work.max) as u64);
        Self { wanted: contents(entries, written), extra: HashMap::new(), is_backup, now, budget, zones_put: 0 }
    }

    /// Gives a copy the zones that it shares. Those that are written under it are for the caller to put afterwards, and
    /// the worlds that it shares them with must have been restored. Says whether the copy had to be made.
    pub fn restore_copy(
        &mut self,
        entry: &WorldEntry,
        transaction: &mut Transaction,
        effects: &mut Effects,
    ) -> Result<bool> {
        let WorldEntry { name, copy_of: Some(original), .. } = entry else { return Ok(false) };
        let atlas = transaction.so_far()?.clone();
        let like = entry.like.as_ref().and_then(|like| atlas.world(like.as_str()));
        let mut unwanted = like.map_or(Ok(Vec::new()), |like| self.extra_in(like))?;
        unwanted.extend_from_slice(&entry.without);
        self.budget
            .spend(unwanted.len() * STEPS_PER_ZONE + like.map_or(0, |it| it.serials().run_count()) * STEPS_PER_RUN)?;

        let Some(stored) = atlas.world(name.as_str()) else {
            let is_exported =
                |(id, from): &(&ZoneId, &WorldName)| self.wanted.get(*from).is_some_and(|it| it.contains_key(*id));
            let shared = entry.shared().filter(is_exported).map(|(id, from)| (id.clone(), from.clone()));
            transaction.restore_copy(name, original, like.map_or(name, World::name), unwanted, shared)?;
            self.extra.insert(name.clone(), Vec::new());
            return Ok(true);
        };
        // Where it has the very zone that `like` has, and the export says the same, it is right already.
        let mut suspects: BTreeSet<ZoneId> =
            unwanted.into_iter().chain(entry.shared().map(|(id, _)| id.clone())).collect();
        let like = like.unwrap_or(atlas.empty_world());
        for (one, other) in [(stored, like), (like, stored)] {
            self.budget.spend(one.serials().run_count() * STEPS_PER_RUN)?;
            for run in one.serials().missing_from(other.serials()) {
                self.budget.spend(run.count() as usize * STEPS_PER_ZONE)?;
                suspects.extend(one.serials().ids_in(run).cloned());
            }
        }
        self.mend(stored, suspects, transaction, effects)?;
        Ok(false)
    }

    /// Gives the world its time, if it was missing, and the records of the files that it knows nothing of.
    pub fn restore_details(&mut self, entry: &WorldEntry, transaction: &mut Transaction) -> Result<()> {
        let (name, before) = (&entry.name, transaction.before());
        if let Some((seconds, now)) = entry.ttl.filter(|&seconds| seconds > 0.0).zip(self.now)
            && before.world(name.as_str()).is_none()
        {
            transaction.restore_expiry(name, now + Duration::from_millis((seconds * 1000.0).ceil() as u64))?;
        }
        let world = before.world_or_empty(name.as_str());
        let known =
            Vec::from_iter(before.imports_in(name).map(|(_, record)| record).filter(|record| !record.is_spent(world)));
        let is_of_one_file = |one: &ImportRecord, other: &ImportRecord| {
            let has_its_place = one.location == other.location && one.options.prefix == other.options.prefix;
            one.source == other.source && (has_its_place || one.made.keys().any(|id| other.made.contains_key(id)))
        };
        self.budget.spend(known.len().saturating_mul(entry.imports.len()))?;
        for record in entry.imports.iter().filter(|record| !known.iter().any(|known| is_of_one_file(record, known))) {
            transaction.record_import(name, None, Some(ImportRecord::clone(record)))?;
        }
        Ok(())
    }

    /// Puts the export's zone for each of `ids` that `stored` lacks or has otherwise.
    fn mend(
        &mut self,
        stored: &World,
        ids: BTreeSet<ZoneId>,
        transaction: &mut Transaction,
        effects: &mut Effects,
    ) -> Result<()> {
        let (name, mut extra) = (stored.name(), Vec::new());
        for id in ids {
            match (self.wanted.get(name).and_then(|zones| zones.get(&id)), stored.get(id.as_str())) {
                (None, present) => extra.extend(present.map(|_| id)),
                (Some(zone), _) if zone.written_to() == name => {}
                (Some(zone), Some(present)) if has_same_definition(zone, present) => {}
                (Some(zone), present) => {
                    self.zones_put += 1;
                    stored.limits().zones.check(self.zones_put)?;
                    let zone = zone.moved_to(name, &mut self.budget)?;
                    if let Some(present) = present {
                        if !self.is_backup {
                            check_source(&zone, present)?;
                        }
                        effects.overwritten.push((name.clone(), id.clone()));
                    }
                    effects.mended.push((name.clone(), id));
                    transaction.put(zone);
                }
            }
        }
        self.extra.insert(name.clone(), extra);
        Ok(())
    }

    fn extra_in(&mut self, world: &World) -> Result<Vec<ZoneId>> {
        if let Some(known) = self.extra.get(world.name()) {
            return Ok(known.clone());
        }
        let wanted = self.wanted.get(world.name()).cloned().unwrap_or_default();
        let mut extra = Vec::new();
        // It has every zone that is wanted, so with as many it has no other.
        if world.len() != wanted.len() {
            self.budget.spend(world.len() * STEPS_PER_ZONE)?;
            extra.extend(world.zones().map(|zone| zone.id()).filter(|id| !wanted.contains_key(*id)).cloned());
        }
        self.extra.insert(world.name().clone(), extra.clone());
        Ok(extra)
    }
}
