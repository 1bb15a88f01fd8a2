//! Compiles the new zones of a write ahead of its transaction, so that other writes need not wait for that.

use std::collections::{HashMap, HashSet};

use super::commit::check_plane;
use super::transaction::{Transaction, zone_exists};
use super::{Atlas, World};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::zone::{Definition, Definitions, Plane, WorldName, Zone};

/// Compiles many zones for one atlas, within a budget of memory.
///
/// A few bytes can define a large zone, and a fault in the last zone refuses the whole write. So once the budget is
/// nearly full, each further zone is compiled only to check it, and then dropped. When all have passed, those are
/// compiled again. Since they will now be stored, they count against the limits on all zones and not against the budget.
pub struct ZoneCompiler<'a> {
    atlas: &'a Atlas,
    /// The plane that a zone of each world takes if it gives none.
    planes: HashMap<WorldName, Plane>,
    zones: Vec<Slot>,
    /// The budget as it was at the start, for compiling a zone again. Absent if every zone must count.
    second_budget: Option<Budget>,
}

enum Slot {
    Compiled(Zone),
    /// The canonical definition.
    Checked(Box<str>),
}

impl<'a> ZoneCompiler<'a> {
    pub fn new(atlas: &'a Atlas, budget: &Budget) -> Self {
        Self { second_budget: Some(budget.clone()), ..Self::for_dry_run(atlas) }
    }

    /// For zones that will not be stored, all of which count against the budget.
    pub fn for_dry_run(atlas: &'a Atlas) -> Self {
        Self { atlas, planes: HashMap::new(), zones: Vec::new(), second_budget: None }
    }

    /// Compiles a zone and adds it to the list. The result is for the caller's own checks: drop it after them.
    pub fn add(&mut self, mut definition: Definition, budget: &mut Budget) -> Result<Zone> {
        let world = definition.world.clone().unwrap_or_default();
        let of_stored = self.atlas.world(world.as_str()).and_then(World::plane_of_zones);
        definition.plane = definition.plane.or(of_stored).or_else(|| self.planes.get(&world).copied());

        let held_before = budget.bytes_held();
        let zone = Zone::compile(definition, self.atlas.limits(), budget)?;
        let bytes = budget.bytes_held().saturating_sub(held_before);
        self.planes.entry(world).or_insert(zone.plane());

        let stored = self.atlas.get(zone.written_to().as_str(), zone.id().as_str());
        if let Some(same) = stored.filter(|stored| stored.definition_json() == zone.definition_json()) {
            budget.release(bytes);
            self.zones.push(Slot::Compiled(Zone::clone(same)));
        } else if self.second_budget.is_some() && budget.is_nearly_full() {
            budget.release(bytes);
            budget.allocate(zone.definition_json().len())?;
            self.zones.push(Slot::Checked(zone.definition_json().into()));
        } else {
            self.zones.push(Slot::Compiled(zone.clone()));
        }
        Ok(zone)
    }

    /// Whether some zones have only been checked. The caller should then make sure that the write will be accepted.
    pub fn is_large(&self) -> bool {
        self.zones.iter().any(|slot| matches!(slot, Slot::Checked(_)))
    }

    /// The zones, in the order in which they were added.
    pub fn finish(self) -> Result<Vec<Zone>> {
        let compile = |slot| match slot {
            Slot::Compiled(zone) => Ok(zone),
            Slot::Checked(json) => {
                let mut budget = self.second_budget.clone().unwrap_or_else(Budget::unlimited);
                Zone::compile(Definition::from_json(&json, None)?, self.atlas.limits(), &mut budget)
            }
        };
        self.zones.into_iter().map(compile).collect()
    }
}

/// The zones of a request to create one or several.
pub struct NewZones {
    pub zones: Vec<Zone>,
    /// Whether they came as `{"zones":[…]}`.
    pub is_list: bool,
}

impl Atlas {
    /// Compiles one zone. If it gives no plane, it takes that of its world.
    pub(crate) fn compile(&self, definition: Definition, budget: &mut Budget) -> Result<Zone> {
        ZoneCompiler::for_dry_run(self).add(definition, budget)
    }
}

impl NewZones {
    /// Compiles one definition, or `{"zones":[…]}`. A zone with no id and no name gets an id from `random_bits`.
    pub fn compile(
        atlas: &Atlas,
        json: &str,
        world: Option<&WorldName>,
        random_bits: impl Fn() -> u64,
        budget: &mut Budget,
    ) -> Result<Self> {
        let limits = atlas.limits();
        let (definitions, in_body) = Definitions::split(json, limits)?;
        let (world, is_list) = (WorldName::agreed(in_body, world)?, matches!(definitions, Definitions::Many(_)));
        let mut compiler = ZoneCompiler::new(atlas, budget);
        let (mut totals, mut names) = (atlas.totals(), HashSet::new());
        // What the transaction would refuse, unless another write changes the atlas first.
        let mut conflict = Ok(());
        definitions.try_map(|json| {
            let definition = Definition::from_json(json, Some(limits))?.in_world(world.as_ref())?;
            let zone = compiler.add(definition.or_new_id(&random_bits), budget)?;
            totals.add(&zone);
            limits.total_vertices.check(totals.vertices)?;
            let (world, index) = (zone.written_to(), names.len());
            if !names.insert((world.clone(), zone.id().clone())) {
                let detail = format!("an earlier zone of this request has the id \"{}\" too", zone.id());
                return Err(Error::new(Code::ZoneExists, detail).at("id"));
            }
            if conflict.is_ok() {
                let stored = atlas.world_or_empty(world.as_str());
                let plane = stored.plane_of_zones().or(compiler.planes.get(world).copied()).unwrap_or_default();
                conflict = match stored.get(zone.id().as_str()) {
                    Some(_) => Err(Definitions::blame(index, zone_exists(&zone))),
                    None => check_plane(world, &zone, plane),
                };
            }
            Ok(())
        })?;
        if compiler.is_large() {
            conflict?;
            limits.zones.check(totals.zones)?;
            limits.total_bytes.check(totals.bytes)?;
        }
        Ok(Self { zones: compiler.finish()?, is_list })
    }

    pub fn create_in(&self, transaction: &mut Transaction) -> Result<()> {
        self.zones.iter().enumerate().try_for_each(|(index, zone)| {
            let created = transaction.create(zone.clone());
            created.map_err(|error| if self.is_list { Definitions::blame(index, error) } else { error })
        })
    }
}
