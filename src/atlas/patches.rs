//! Applies merge patches ahead of their transaction, so that other writes need not wait for that.

use std::collections::HashSet;
use std::sync::Arc;

use super::Atlas;
use super::transaction::Transaction;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::zone::{Definitions, MergePatch, WorldName, Zone};

/// Reading a patch takes about one step for this many bytes.
const BYTES_PER_STEP: usize = 2;

/// Patches to one zone or to several, each applied to the zone as it was in some snapshot.
pub struct Patches {
    patches: Vec<Applied>,
    /// Whether they came as `{"zones":[…]}`.
    is_list: bool,
}

struct Applied {
    /// Kept so that it can be applied again, if another write changes the zone first.
    json: Box<str>,
    base: Arc<Zone>,
    patched: Zone,
}

impl Patches {
    pub fn of_one(atlas: &Atlas, world: &str, id: &str, json: &str, budget: &mut Budget) -> Result<Self> {
        let base = atlas.zone_to_change(world, id)?;
        let patch = MergePatch::from_json(json, Some(atlas.limits()))?;
        let applied = Applied::new(atlas, world, base, patch, json, budget)?;
        Ok(Self { patches: vec![applied], is_list: false })
    }

    /// Reads `{"zones":[…]}`, in which each patch has the `id` of its zone.
    pub fn of_list(atlas: &Atlas, world: Option<&WorldName>, json: &str, budget: &mut Budget) -> Result<Self> {
        let (list @ Definitions::Many(_), in_body) = Definitions::split(json, atlas.limits())? else {
            return Err(Error::invalid("zones", r#"zones is required: send {"zones": [{"id": …, what changes}]}"#));
        };
        let world = WorldName::agreed(in_body, world)?;
        let mut names = HashSet::new();
        let patches = list.try_map(|json| {
            let patch = MergePatch::from_json(json, Some(atlas.limits()))?;
            let id = patch.id().ok_or_else(|| Error::invalid("id", "id is required: it names the zone to change"))?;
            let world = WorldName::agreed(patch.world().cloned(), world.as_ref())?;
            let name = WorldName::or_default(&world);
            let base = atlas.zone_to_change(name, id.as_str()).map_err(|error| error.at("id"))?;
            let applied = Applied::new(atlas, name, base, patch, json, budget)?;
            if !names.insert((applied.patched.written_to().clone(), base.id())) {
                let detail = format!("an earlier patch of this request is for \"{}\" too; merge the two", base.id());
                return Err(Error::invalid("id", detail));
            }
            Ok(applied)
        })?;
        Ok(Self { patches, is_list: true })
    }

    pub fn count(&self) -> usize {
        self.patches.len()
    }

    /// Puts the patched zones. One that has changed since the snapshot is patched again, which spends from `budget`.
    pub fn make_in(&self, transaction: &mut Transaction, budget: &mut Budget) -> Result<()> {
        self.patches.iter().enumerate().try_for_each(|(index, applied)| {
            let made = applied.make_in(transaction, budget);
            made.map_err(|error| if self.is_list { Definitions::blame(index, error) } else { error })
        })
    }
}

impl Applied {
    fn new(
        atlas: &Atlas,
        world: &str,
        base: &Arc<Zone>,
        patch: MergePatch,
        json: &str,
        budget: &mut Budget,
    ) -> Result<Self> {
        budget.allocate(json.len())?;
        let patched = base.patched(patch, atlas.existing_world(world)?.name(), atlas.limits(), budget)?;
        Ok(Self { json: json.into(), base: base.clone(), patched })
    }

    fn make_in(&self, transaction: &mut Transaction, budget: &mut Budget) -> Result<()> {
        let (world, limits) = (self.patched.written_to(), transaction.before().limits());
        let latest = transaction.zone(world.as_str(), self.patched.id().as_str())?;
        let patched = if std::ptr::eq(latest, &*self.base) {
            self.patched.clone()
        } else {
            budget.spend(self.json.len() / BYTES_PER_STEP)?;
            latest.patched(MergePatch::from_json(&self.json, Some(limits))?, world, limits, budget)?
        };
        transaction.put(patched);
        Ok(())
    }
}
