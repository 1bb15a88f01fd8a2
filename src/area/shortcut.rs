//! A second, shorter cache key for an area. In place of all the zones with a tag, it holds that tag's generation.
//!
//! Gathering an area's zones takes time in proportion to their number. A shortcut takes time in proportion to the names
//! in the request and in the steps of its composed zones, and leads straight to the cache's entry.

use super::layers::Purpose;
use super::spec::{AreaSpec, Base};
use super::weight::{Weight, WeightedZones};
use crate::atlas::World;
use crate::zone::Zone;

/// Past this many names in composed zones' steps, the key holds the world's generation instead, which every write changes.
const MAX_NAMES_IN_STEPS: usize = 1024;

/// Equal shortcuts mean equal areas. The same area may have many shortcuts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shortcut(Vec<u64>);

impl Shortcut {
    pub fn new(world: &World, spec: &AreaSpec, purpose: Purpose) -> Self {
        let mut writer = Writer { world, words: Vec::with_capacity(16), names_left: MAX_NAMES_IN_STEPS };
        writer.words.extend([spec.margin.0.to_bits(), spec.needs_true_cut(purpose).into()]);
        match &spec.base {
            Base::Zone(id) => {
                writer.words.push(0);
                writer.zone(world.get(id).map(AsRef::as_ref));
            }
            Base::Tags(tags) if tags.is_empty() => writer.words.extend([1, world.generations().of_world()]),
            Base::Tags(tags) => {
                writer.words.extend([2, tags.len() as u64]);
                writer.tags(tags);
            }
        }
        writer.weights(&spec.weights);
        writer.weights(&spec.costs);
        writer.words.push(spec.islands.as_ref().map_or(0, |islands| 1 + islands.len() as u64));
        writer.words.extend(spec.islands.iter().flatten().map(|&island| u64::from(island)));
        writer.words.push(spec.within.len() as u64);
        writer.ids(&spec.within);
        writer.words.push(spec.exclude.len() as u64);
        writer.ids(&spec.exclude);
        writer.tags(&spec.exclude_tag);
        Self(writer.words)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<u64>() * self.0.capacity()
    }
}

/// A zone's version fixes its steps, and so the meaning of the words after it. What is missing is written as 0.
struct Writer<'a> {
    world: &'a World,
    words: Vec<u64>,
    names_left: usize,
}

impl Writer<'_> {
    fn ids(&mut self, ids: &[String]) {
        ids.iter().for_each(|id| self.zone(self.world.get(id).map(AsRef::as_ref)));
    }

    fn tags(&mut self, tags: &[String]) {
        self.words.extend(tags.iter().map(|tag| self.world.generations().of_tag(tag).unwrap_or(0)));
    }

    fn weights(&mut self, weights: &[Weight]) {
        self.words.push(weights.len() as u64);
        for entry in weights {
            self.words.extend([entry.weight.to_bits(), u64::from(entry.named_tag().is_some())]);
            match &entry.zones {
                WeightedZones::Tag(tag) => self.tags(std::slice::from_ref(tag)),
                WeightedZones::Id(id) => self.ids(std::slice::from_ref(id)),
            }
        }
    }

    fn zone(&mut self, zone: Option<&Zone>) {
        self.words.push(zone.map_or(0, |zone| zone.version().number()));
        for step in zone.and_then(Zone::composition).map_or(&[][..], |composition| &composition.steps) {
            let Some(names_left) = self.names_left.checked_sub(step.names.len()) else {
                self.names_left = 0;
                return self.words.push(self.world.generations().of_world());
            };
            self.names_left = names_left;
            if step.by_tag { self.tags(&step.names) } else { self.ids(&step.names) }
        }
    }
}
