//! Takes one zone from the definition that a caller saw to another, which may create, rename or delete it.
//!
//! All is decided and compiled on a snapshot, so that other writes need not wait for that. The transaction only checks that
//! the zones concerned are still the same ones.

use std::sync::Arc;

use super::transaction::{Transaction, zone_exists};
use super::{Atlas, World};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::zone::{Definition, WorldName, Zone, ZoneId, ZoneShape};

pub struct Replacement {
    world: WorldName,
    /// The zone's ids before and after.
    from: Option<ZoneId>,
    to: Option<ZoneId>,
    /// What [`Self::concerned`] gave in the snapshot.
    seen: Vec<Arc<Zone>>,
    deleted: Option<ZoneId>,
    put: Vec<Zone>,
}

impl Replacement {
    /// A replacement that has been made already changes nothing, and is no error.
    pub fn prepare(
        atlas: &Atlas,
        world: WorldName,
        from: Option<Definition>,
        to: Option<Definition>,
        budget: &mut Budget,
    ) -> Result<Self> {
        atlas.check_not_expired(world.as_str())?;
        let zones = atlas.world_or_empty(world.as_str());
        let from_id = from.as_ref().map(Definition::required_id).transpose().map_err(|error| error.within("from"))?;
        let to = to.map(|to| atlas.compile(to.in_world(Some(&world))?, budget)).transpose();
        let to = to.map_err(|error| error.within("to"))?;
        let to_id = to.as_ref().map(|zone| zone.id().clone());
        let mut new = Self { world, from: from_id, to: to_id, seen: Vec::new(), deleted: None, put: Vec::new() };
        new.seen = new.concerned(zones).cloned().collect();

        let left_id = new.from.clone().filter(|_| new.from != new.to);
        let in_the_way = to.as_ref().and_then(|to| zones.get(to.id().as_str()));
        let has_arrived = in_the_way.map(|stored| stored.definition_in(&new.world)).as_deref()
            == to.as_ref().map(Zone::definition_json);
        if has_arrived && left_id.as_ref().is_none_or(|id| zones.get(id.as_str()).is_none()) {
            return Ok(new);
        }
        if let Some((from, id)) = from.zip(new.from.as_ref())
            && !atlas.zone(new.world.as_str(), id.as_str())?.is_defined_by(from, atlas.limits(), budget)?
        {
            let detail = format!("zone \"{id}\" is no longer as `from` has it; read it again");
            return Err(Error::new(Code::RevisionMismatch, detail).at("from"));
        }
        if let Some(to) = to.as_ref().filter(|_| in_the_way.is_some() && new.from != new.to) {
            return Err(zone_exists(to).within("to"));
        }
        new.put = new.users(zones).map(|user| new.following(user, atlas, budget)).collect::<Result<_>>()?;
        new.put.extend(to);
        new.deleted = left_id;
        Ok(new)
    }

    /// Returns false, and changes nothing, if another write has changed a zone that it was prepared on.
    pub fn make_in(self, transaction: &mut Transaction) -> Result<bool> {
        let latest = transaction.before().world_or_empty(self.world.as_str());
        if !self.concerned(latest).map(Arc::as_ptr).eq(self.seen.iter().map(Arc::as_ptr)) {
            return Ok(false);
        }
        // Taking back the deletion of a step must work even if its part has gone.
        transaction.allow_missing_parts();
        self.deleted.iter().try_for_each(|id| transaction.delete(self.world.as_str(), id.as_str()))?;
        self.put.into_iter().for_each(|zone| transaction.put(zone));
        Ok(true)
    }

    fn renaming(&self) -> Option<(&ZoneId, &ZoneId)> {
        self.from.as_ref().zip(self.to.as_ref()).filter(|(from, to)| from != to)
    }

    /// For a renaming, the composed zones whose steps name either id.
    fn users<'a>(&'a self, world: &'a World) -> impl Iterator<Item = &'a Arc<Zone>> {
        let naming = |(from, to)| world.composed_zones().filter(move |zone| zone.has_part(from) || zone.has_part(to));
        self.renaming().into_iter().flat_map(naming)
    }

    fn concerned<'a>(&'a self, world: &'a World) -> impl Iterator<Item = &'a Arc<Zone>> {
        self.from.iter().chain(&self.to).filter_map(|id| world.get(id.as_str())).chain(self.users(world))
    }

    /// A composed zone, with the part's new id in its steps.
    fn following(&self, user: &Zone, atlas: &Atlas, budget: &mut Budget) -> Result<Zone> {
        let mut definition = Definition { world: Some(self.world.clone()), ..user.definition()? };
        if let (Some((from, to)), ZoneShape::Composed(composition)) = (self.renaming(), &mut definition.shape) {
            // Renaming it back could not tell that step from the others.
            if user.has_part(to) {
                let detail = format!("\"{}\" still has a step for a deleted \"{to}\"; remove that first", user.id());
                return Err(Error::new(Code::ZoneExists, detail).at("to.id"));
            }
            composition.ids_mut().filter(|id| *id == from.as_str()).for_each(|id| *id = to.to_string());
        }
        atlas.compile(definition, budget)
    }
}
