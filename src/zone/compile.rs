//! Checks a definition, and builds the zone that answers for it.

use std::collections::HashSet;
use std::sync::Arc;

use super::footprint::Footprint;
use super::{Compiled, Definition, MergePatch, ShapeVersion, WorldName, Zone, ZoneShape};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::Region;
use crate::limits::{Limits, TEXT};

/// Reading or writing a definition takes about one step for this many bytes.
const BYTES_PER_STEP: usize = 2;

impl Zone {
    /// Fills in the world, and the id from the name, where the definition has none. The zone's revision is 0.
    pub(crate) fn compile(mut definition: Definition, limits: &Limits, budget: &mut Budget) -> Result<Self> {
        tidy_labels(&mut definition, limits)?;
        let footprint = Footprint::new(&definition, Region::new, limits, budget)?;
        Self::assemble(definition, footprint, ShapeVersion::new(), budget)
    }

    /// This zone of `world` after a merge patch, which cannot rename it. A patch to labels alone shares its geometry.
    pub(crate) fn patched(
        &self,
        patch: MergePatch,
        world: &WorldName,
        limits: &Limits,
        budget: &mut Budget,
    ) -> Result<Self> {
        budget.spend(self.definition_json().len() / BYTES_PER_STEP)?;
        let keeps_footprint = !patch.touches_geometry();
        let old = Definition { world: None, ..Definition::from_json(self.definition_json(), None)? };
        let mut new = patch.apply(Some(old), Some(limits))?.with_id(self.id())?.in_world(Some(world))?;
        new.plane.get_or_insert(self.plane());
        tidy_labels(&mut new, limits)?;
        if keeps_footprint {
            return Self::assemble(new, self.footprint().clone(), self.version().clone(), budget);
        }
        let footprint = Footprint::new(&new, Region::deferring_triangles, limits, budget)?;
        Self::assemble(new, footprint, ShapeVersion::new(), budget)
    }

    /// Whether compiling `definition` in this zone's world would give this zone. The sign of a zero does not count, since
    /// JavaScript drops it.
    pub(crate) fn is_defined_by(
        &self,
        mut definition: Definition,
        limits: &Limits,
        budget: &mut Budget,
    ) -> Result<bool> {
        budget.spend(self.definition_json().len() * 2 / BYTES_PER_STEP)?;
        tidy_labels(&mut definition, limits)?;
        (definition.id, definition.world) = (Some(definition.required_id()?), Some(self.written_to().clone()));
        definition.plane.get_or_insert(self.plane());
        let json = serde_json::to_string(&definition).map_err(Error::internal)?;
        Ok(json == self.definition_json() || json.parse::<Definition>()? == self.definition_json().parse()?)
    }

    /// The same zone for another world, which shares its geometry.
    pub(crate) fn moved_to(&self, world: &WorldName, budget: &mut Budget) -> Result<Self> {
        let definition = Definition { world: Some(world.clone()), ..self.definition()? };
        Self::assemble(definition, self.footprint().clone(), self.version().clone(), budget)
    }

    fn assemble(
        mut definition: Definition,
        footprint: Footprint,
        version: ShapeVersion,
        budget: &mut Budget,
    ) -> Result<Self> {
        let id = definition.required_id()?;
        let world = definition.world.clone().unwrap_or_default();
        (definition.id, definition.world) = (Some(id.clone()), Some(world.clone()));
        let json = serde_json::to_string(&definition).map_err(Error::internal)?;
        budget.spend(json.len() / BYTES_PER_STEP)?;
        // The labels are kept twice: in the text, and by themselves.
        let labels: usize = definition.tags.iter().map(|tag| size_of::<String>() + tag.len()).sum();
        budget.allocate(size_of::<Compiled>() + json.len() + labels)?;
        let link = if let ZoneShape::Link(link) = &definition.shape {
            Some(Box::new(link.placed(&definition)?))
        } else {
            None
        };
        let composition = match definition.shape {
            ZoneShape::Composed(composition) => Some(Box::new(composition)),
            _ => None,
        };
        let compiled = Compiled {
            composition,
            link,
            footprint,
            version,
            id,
            world,
            priority: definition.priority,
            tags: definition.tags.into(),
            name: definition.name.map(Into::into),
            source: definition.source.map(Into::into),
            source_object: definition.source_object.map(Into::into),
            // A copy is of just the right size, where shrinking in place may keep the larger block.
            definition: json.as_str().into(),
            definition_checksum: super::checksum(json.as_bytes()),
            properties_length: definition.properties.json().len(),
        };
        Ok(Self { compiled: Arc::new(compiled), revision: 0, serial: 0 })
    }
}

/// Drops empty texts and repeated tags, and holds the rest to their limits.
fn tidy_labels(definition: &mut Definition, limits: &Limits) -> Result<()> {
    let Definition { name, source, source_object, tags, properties, .. } = definition;
    for (field, text) in [("name", name), ("source", source), ("source_object", source_object)] {
        text.take_if(|text| text.is_empty());
        TEXT.check(text.as_ref().map_or(0, String::len)).map_err(|error| error.at(field))?;
    }
    let mut seen = HashSet::new();
    tags.retain(|tag| !tag.is_empty() && seen.insert(tag.clone()));
    limits.tags.check(tags.len()).map_err(|error| error.at("tags"))?;
    for (index, tag) in tags.iter().enumerate() {
        TEXT.check(tag.len()).map_err(|error| error.at(format!("tags[{index}]")))?;
    }
    properties.check_size(limits)
}
