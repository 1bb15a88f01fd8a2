//! Decides which world each zone of an export is written under, and describes the copies.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::SystemTime;

use super::WorldEntry;
use crate::atlas::{Atlas, MAX_TTL_SECONDS, Run, Tags, World};
use crate::budget::Budget;
use crate::error::Result;
use crate::import::ExportOptions;
use crate::zone::{WorldName, Zone, ZoneId};

const STEPS_PER_RUN: usize = 8;
const STEPS_PER_ZONE: usize = 64;
const BYTES_PER_ZONE: usize = 96;
const STEPS_PER_WORLD: usize = 64;
const BYTES_PER_WORLD: usize = 2 * (size_of::<WorldEntry>() + size_of::<Section>());

/// The shortest time that a store keeps. A `ttl` of 0 would mean for ever.
const LEAST_TTL_SECONDS: f64 = 0.001;

/// The zones that are written under one world.
pub struct Section {
    pub world: WorldName,
    /// In order. `None` means all that have the export's tags.
    pub ids: Option<Vec<ZoneId>>,
}

/// The sections and the entries of an export. Copies come last, in the order in which they were made.
pub fn describe(
    atlas: &Atlas,
    options: &ExportOptions,
    budget: &mut Budget,
) -> Result<(Vec<Section>, Vec<WorldEntry>)> {
    let count = if options.world.is_some() { 1 } else { atlas.world_count() + atlas.import_count() };
    budget.spend(count * STEPS_PER_WORLD)?;
    budget.allocate(count * BYTES_PER_WORLD)?;
    let mut worlds: Vec<&World> = match &options.world {
        Some(name) => atlas.world(name.as_str()).into_iter().collect(),
        None => atlas.worlds().collect(),
    };
    worlds.sort_by_key(|world| world.origin().map(|origin| origin.serial));

    let tags = Tags::any_of(options.tags.clone());
    let mut describer =
        Describer { atlas, tags, described: HashSet::new(), homes: HashMap::new(), latest: HashMap::new() };
    let entry_for = |name: &WorldName| {
        // A record is of all of a file's zones, so it does not go with some of them.
        let records = atlas.imports_in(name).filter(|_| options.tags.is_empty());
        WorldEntry { name: name.clone(), imports: records.map(|(_, it)| it.clone()).collect(), ..WorldEntry::default() }
    };
    let (mut sections, mut entries) = (Vec::new(), Vec::new());
    for world in worlds {
        let ttl = world.expires_at().zip(options.now).map(|(end, now)| seconds_left(end, now));
        let mut entry = WorldEntry { copy_of: world.copy_of().cloned(), ttl, ..entry_for(world.name()) };
        let ids = entry.copy_of.is_some().then(|| describer.describe_copy(world, &mut entry, budget)).transpose()?;
        describer.described.insert(world.name());
        sections.push(Section { world: world.name().clone(), ids });
        entries.push(entry);
    }

    // A world that was deleted must not come back at the first start after a restore.
    let is_exported = |name: &&WorldName| options.world.as_ref().is_none_or(|only| only == *name);
    for name in atlas.imports().map(|(name, _)| name).filter(is_exported) {
        entries.extend(describer.described.insert(name).then(|| entry_for(name)));
    }
    entries.retain(|entry| entry.copy_of.is_some() || entry.ttl.is_some() || !entry.imports.is_empty());
    Ok((sections, entries))
}

fn seconds_left(end: SystemTime, now: SystemTime) -> f64 {
    let millis = end.duration_since(now).unwrap_or_default().as_millis();
    (millis as f64 / 1000.0).clamp(LEAST_TTL_SECONDS, MAX_TTL_SECONDS)
}

struct Describer<'a> {
    atlas: &'a Atlas,
    tags: Tags,
    described: HashSet<&'a WorldName>,
    /// By serial number, the zones that are written under a copy, each with that copy.
    homes: HashMap<u64, &'a WorldName>,
    /// The last copy of each family to have been described.
    latest: HashMap<&'a WorldName, &'a WorldName>,
}

/// How a copy differs from another world.
struct Difference<'a> {
    like: &'a World,
    added: Vec<Run>,
    removed: Vec<Run>,
}

impl<'a> Describer<'a> {
    /// Fills in what `copy` shares, and returns the ids of the zones that are written under it.
    fn describe_copy(&mut self, copy: &'a World, entry: &mut WorldEntry, budget: &mut Budget) -> Result<Vec<ZoneId>> {
        let difference = self.least_difference(copy, budget)?;
        let added = difference.as_ref().map_or_else(|| copy.serials().runs().collect(), |it| it.added.clone());
        let (mut written, mut shares) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for zone in self.tagged(copy, &added, budget)? {
            match self.home_of(zone) {
                Some(home) => shares.entry(home.clone()).or_default().push(zone.id().clone()),
                None => {
                    self.homes.insert(zone.serial(), copy.name());
                    written.push(zone.id().clone());
                }
            }
        }
        entry.shares = shares;
        if let Some(Difference { like, removed, .. }) = difference {
            entry.like = Some(like.name().clone());
            for zone in self.tagged(like, &removed, budget)? {
                let successor = copy.get(zone.id().as_str());
                if !successor.map_or(Ok(false), |successor| self.tags.admit(successor, budget))? {
                    entry.without.push(zone.id().clone());
                }
            }
        }
        self.latest.extend(copy.origin().map(|origin| (&origin.family, copy.name())));
        Ok(written)
    }

    /// From its original, from the world that its family began with, or from the copy before it: whichever is nearest.
    /// `None` if it is shorter to list all of its zones.
    fn least_difference(&self, copy: &World, budget: &mut Budget) -> Result<Option<Difference<'a>>> {
        let Some(origin) = copy.origin() else { return Ok(None) };
        let names = [Some(&origin.copy_of), Some(&origin.family), self.latest.get(&origin.family).copied()];
        let (mut least, mut fewest) = (None, copy.len() as u64);
        for name in names.into_iter().flatten().filter(|name| self.described.contains(name)) {
            let like = self.atlas.world_or_empty(name.as_str());
            budget.spend((like.serials().run_count() + copy.serials().run_count()) * STEPS_PER_RUN)?;
            let (added, removed) =
                (copy.serials().missing_from(like.serials()), like.serials().missing_from(copy.serials()));
            let count = added.iter().chain(&removed).map(|run| run.count()).sum();
            if count < fewest {
                (least, fewest) = (Some(Difference { like, added, removed }), count);
            }
        }
        Ok(least)
    }

    /// The zones of `world` in `runs` that have the export's tags, in order of id.
    fn tagged(&self, world: &'a World, runs: &[Run], budget: &mut Budget) -> Result<Vec<&'a Arc<Zone>>> {
        let mut zones = Vec::new();
        for zone in runs.iter().flat_map(|&run| world.zones_in(run)) {
            budget.spend(STEPS_PER_ZONE)?;
            if self.tags.admit(zone, budget)? {
                budget.allocate(BYTES_PER_ZONE)?;
                zones.push(zone);
            }
        }
        zones.sort_unstable_by_key(|zone| zone.id());
        Ok(zones)
    }

    /// The world that `zone` is written under, if that has been described.
    fn home_of(&self, zone: &Arc<Zone>) -> Option<&'a WorldName> {
        let owner = self.atlas.world(zone.written_to().as_str()).filter(|world| self.described.contains(world.name()));
        let owner = owner.filter(|world| world.get(zone.id().as_str()).is_some_and(|held| Arc::ptr_eq(held, zone)));
        self.homes.get(&zone.serial()).copied().or(owner.map(World::name))
    }
}
