//! Turns one write's changes into the next snapshot, enforcing the rules that span zones.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Changed;
use crate::atlas::Atlas;
use crate::error::{Code, Error, Result};
use crate::limits::Limits;
use crate::zone::{Plane, WorldName, Zone, ZoneId};

/// What a write asks for. Of several changes to one zone, the last counts.
#[derive(Clone)]
pub enum Change {
    Put(Zone),
    Delete(WorldName, ZoneId),
}

/// A change that has its revision.
pub struct Edit {
    pub changed: Changed,
    /// What to put in its place, if anything.
    pub zone: Option<Arc<Zone>>,
}

/// The snapshot after `plan`, and the edits that lead there. With no edits it is `before` itself.
pub fn stage(
    before: &Arc<Atlas>,
    plan: impl FnOnce(&Atlas) -> Result<Vec<Change>>,
    limits: &Limits,
) -> Result<(Arc<Atlas>, Vec<Edit>)> {
    let edits = edits(before, plan(before)?);
    if edits.is_empty() {
        return Ok((before.clone(), edits));
    }
    let after = apply(before, &edits, before.revision() + 1)?;
    check_totals(before, &after, limits)?;
    Ok((Arc::new(after), edits))
}

/// One edit for each zone that really changes, in the order given.
fn edits(atlas: &Atlas, changes: Vec<Change>) -> Vec<Edit> {
    let revision = atlas.revision() + 1;
    let mut seen = HashSet::with_capacity(changes.len());
    let mut edits = Vec::with_capacity(changes.len());
    for change in changes.into_iter().rev() {
        let (world, id, zone) = match change {
            Change::Put(zone) => (zone.world().clone(), zone.id().clone(), Some(zone)),
            Change::Delete(world, id) => (world, id, None),
        };
        let stored = atlas.get(world.as_str(), id.as_str()).map(|zone| zone.definition_json());
        if seen.insert((world.clone(), id.clone())) && stored != zone.as_ref().map(Zone::definition_json) {
            let changed = Changed { revision, world, id, deleted: zone.is_none() };
            edits.push(Edit { changed, zone: zone.map(|zone| Arc::new(zone.with_revision(revision))) });
        }
    }
    edits.reverse();
    edits
}

/// `before` with `edits` made. An edit that brings a zone must be the last that names it.
pub fn apply(before: &Atlas, edits: &[Edit], revision: u64) -> Result<Atlas> {
    let mut atlas = before.clone();
    // Only the outcome must agree on a plane, so a write may move a whole world to another: what leaves goes first.
    for Edit { changed: Changed { world, id, .. }, zone } in edits {
        if zone.as_ref().is_none_or(|zone| zone.plane() != plane_for(&atlas, zone)) {
            atlas.remove(world.as_str(), id.as_str());
        }
    }
    let (zones, mut planes) = (edits.iter().filter_map(|edit| edit.zone.as_ref()), HashMap::new());
    for zone in zones.clone() {
        check_plane(zone, *planes.entry(zone.world()).or_insert_with(|| plane_for(&atlas, zone)))?;
    }
    atlas.insert_all(zones.cloned());
    atlas.set_revision(revision);
    Ok(atlas)
}

/// The plane of the zone's world, or its own if it would be the first there.
fn plane_for(atlas: &Atlas, zone: &Zone) -> Plane {
    atlas.world(zone.world().as_str()).map_or(zone.plane(), |world| world.plane())
}

fn check_plane(zone: &Zone, shared: Plane) -> Result<()> {
    let (id, world, plane) = (zone.id().as_str(), zone.world().as_str(), zone.plane());
    if plane == shared {
        return Ok(());
    }
    let detail = format!(
        "zone \"{id}\" is in plane {plane}, but the zones of world \"{world}\" are in {shared}; \
         set plane to {shared}, or use another world"
    );
    Err(Error::new(Code::PlaneMismatch, detail).at("plane"))
}

/// Only growth is refused, so a store that is over a lowered limit can still be edited and cut down.
fn check_totals(before: &Atlas, after: &Atlas, limits: &Limits) -> Result<()> {
    let (before, after) = (before.totals(), after.totals());
    [
        (&limits.zones, before.zones, after.zones),
        (&limits.total_vertices, before.vertices, after.vertices),
        (&limits.total_bytes, before.bytes, after.bytes),
    ]
    .into_iter()
    .filter(|(_, before, after)| after > before)
    .try_for_each(|(limit, _, after)| limit.check(after))
}
