//! Numbers that change whenever some of a world's zones do, so that a cache can tell at a glance whether they have.

use std::sync::Arc;

use super::directory::Directory;
use crate::zone::{Zone, unique_number};

/// A generation stands for one set of shapes, in a world and in its copies. No answer depends on them.
#[derive(Clone, Default)]
pub struct Generations {
    /// Changes with every write.
    of_world: u64,
    /// Changes with every write of a link.
    of_links: u64,
    /// For each tag that selects a zone.
    of_tags: Directory<Arc<str>, TagGeneration>,
}

#[derive(Clone, Copy)]
struct TagGeneration {
    /// Changes when a zone gains or loses the tag, or when one that has it changes its shape or its priority.
    generation: u64,
    zones: usize,
}

impl Generations {
    pub fn of_world(&self) -> u64 {
        self.of_world
    }

    pub fn of_links(&self) -> u64 {
        self.of_links
    }

    /// `None` if the tag selects no zone.
    pub fn of_tag(&self, tag: &str) -> Option<u64> {
        self.of_tags.get(tag).map(|tag| tag.generation)
    }

    /// Some tags, among which is likely to be the one that `typo` was meant to be.
    pub fn tags_resembling<'a>(&'a self, typo: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.of_tags.resembling(typo)
    }

    /// Notes that `new` has taken the place of `old`.
    pub(super) fn exchange(&mut self, old: Option<&Zone>, new: Option<&Zone>) {
        self.of_world = unique_number();
        if old.into_iter().chain(new).any(Zone::is_link) {
            self.of_links = self.of_world;
        }
        let shape = |zone: Option<&Zone>| zone.map(|zone| (zone.version().number(), zone.priority()));
        let is_reshaped = shape(old) != shape(new);
        let [old, new] = [old, new].map(|zone| zone.filter(|zone| zone.is_place()).map_or(&[][..], Zone::tags));
        for tag in old.iter().filter(|tag| !new.contains(tag)) {
            self.renew(tag, -1);
        }
        for tag in new {
            if !old.contains(tag) {
                self.renew(tag, 1);
            } else if is_reshaped {
                self.renew(tag, 0);
            }
        }
    }

    fn renew(&mut self, tag: &str, more_zones: isize) {
        let generation = unique_number();
        let Some(known) = self.of_tags.get_mut(tag) else {
            self.of_tags.insert(&tag.into(), TagGeneration { generation, zones: 1 });
            return;
        };
        *known = TagGeneration { generation, zones: known.zones.saturating_add_signed(more_zones) };
        if known.zones == 0 {
            self.of_tags.remove(tag);
        }
    }
}
