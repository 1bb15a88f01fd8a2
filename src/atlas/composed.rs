//! The rules that a composed zone must meet in its world: its new parts exist, and nest neither in a cycle nor too deep.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::commit::Commit;
use super::{Atlas, World};
use crate::error::{Code, Error, Result};
use crate::zone::{Composition, NAMES_IN_STEPS, Step, Zone};

/// How many composed zones may lie one inside the next.
pub const MAX_NESTING: usize = 8;

/// How deep a composed zone nests, and how many names its steps have, counting the composed zones that it names.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    names: usize,
}

impl Commit {
    /// Checks the worlds in which this commit, made on `before`, has put a composed zone.
    pub(super) fn check_composed(&self, before: &Atlas, parts_must_exist: bool) -> Result<()> {
        let mut worlds = BTreeSet::new();
        let mut written = Vec::new();
        for edit in &self.edits {
            let name = edit.world.as_str();
            // A later edit may have replaced it.
            let Some(zone) =
                edit.zone().filter(|zone| zone.is_composed()).and_then(|it| self.atlas.get(name, it.id().as_str()))
            else {
                continue;
            };
            if before.get(name, zone.id().as_str()).is_none_or(|old| steps(old) != steps(zone)) {
                worlds.insert(name);
                written.push((name, zone));
            }
        }
        for &(world, zone) in written.iter().filter(|_| parts_must_exist) {
            // Steps may go on naming a part that has been deleted.
            let earlier = before.get(world, zone.id().as_str()).and_then(|old| old.composition());
            let named_before: HashSet<_> = earlier.into_iter().flat_map(Composition::ids).collect();
            for (index, step) in steps(zone).iter().enumerate().filter(|(_, step)| !step.by_tag) {
                let mut new_ids = step.names.iter().filter(|id| !named_before.contains(id));
                let missing = new_ids.find_map(|id| self.atlas.zone(world, id).err());
                missing.map_or(Ok(()), |error| Err(blame(zone, index, step, error)))?;
            }
        }
        for name in worlds {
            let world = self.atlas.world_or_empty(name);
            let mut search = Search { world, known: HashMap::new(), trail: Vec::new() };
            // What was written comes first, so that an error names it. It may also deepen the zones that use it.
            let own = written.iter().filter(|(other, _)| *other == name).map(|&(_, zone)| zone);
            own.chain(world.composed_zones()).try_for_each(|zone| search.extent(zone).map(drop))?;
        }
        Ok(())
    }
}

/// A depth-first search of the steps.
struct Search<'a> {
    world: &'a World,
    known: HashMap<&'a str, Extent>,
    /// The zones that the search is inside, the outermost first.
    trail: Vec<&'a str>,
}

impl<'a> Search<'a> {
    fn extent(&mut self, zone: &'a Zone) -> Result<Extent> {
        let id = zone.id().as_str();
        if let Some(&known) = self.known.get(id) {
            return Ok(known);
        }
        self.trail.push(id);
        let mut extent = Extent { depth: 1, names: 0 };
        for (index, step) in steps(zone).iter().enumerate() {
            let is_outermost = self.trail.len() == 1;
            self.add_step(step, &mut extent)
                .map_err(|error| if is_outermost { blame(zone, index, step, error) } else { error })?;
        }
        self.trail.pop();
        self.known.insert(id, extent);
        Ok(extent)
    }

    fn add_step(&mut self, step: &'a Step, extent: &mut Extent) -> Result<()> {
        extent.names += step.names.len();
        let parts = step.names.iter().filter(|_| !step.by_tag).filter_map(|id| self.world.get(id));
        for part in parts.filter(|part| part.is_composed()).collect::<Vec<_>>() {
            let (id, outer) = (part.id().as_str(), self.trail.len());
            if self.trail.contains(&id) {
                return Err(self.refusal(id, "a zone cannot be made from itself"));
            }
            let inner = if outer < MAX_NESTING { self.extent(part)? } else { Extent { depth: 1, names: 0 } };
            if outer + inner.depth > MAX_NESTING {
                return Err(
                    self.refusal(id, &format!("composed zones may nest {MAX_NESTING} deep, and these go deeper"))
                );
            }
            *extent = Extent { depth: extent.depth.max(1 + inner.depth), names: extent.names + inner.names };
        }
        NAMES_IN_STEPS.check(extent.names)
    }

    fn refusal(&self, last: &str, rule: &str) -> Error {
        Error::new(Code::InvalidGeometry, format!("{rule}: {} uses {last}", self.trail.join(" uses ")))
    }
}

fn steps(zone: &Zone) -> &[Step] {
    zone.composition().map_or(&[], |composition| &composition.steps)
}

fn blame(zone: &Zone, index: usize, step: &Step, error: Error) -> Error {
    let error = step.blame(index, error);
    Error { detail: format!("in zone \"{}\", {}", zone.id(), error.detail), ..error }
}
