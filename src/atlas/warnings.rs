//! Warnings about tags and worlds that match nothing. That is not an error, but it is often a typo.

use super::not_found::suggestion;
use super::{Atlas, World};
use crate::input::quoted;
use crate::zone::{Composition, WorldName};

const MAX_WARNINGS: usize = 20;

impl World {
    /// A warning for each of `tags` that selects no zone, with a guess at what was meant. There are 20 at most.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Change, Definition};
    /// let pond = Definition::circle("pond", [0, 0], 5.0)?.with_tags(["water"]);
    /// let atlas = Atlas::new().apply([Change::put("farm", pond)])?;
    /// let warnings = atlas.world("farm").unwrap().tag_warnings(["water", "watr"]);
    /// assert_eq!(warnings, [r#"no zone has the tag "watr"; did you mean "water"?"#]);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn tag_warnings(&self, tags: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
        let mut unknown: Vec<String> = Vec::new();
        for tag in tags {
            let tag = tag.as_ref();
            if unknown.len() < MAX_WARNINGS
                && self.generations().of_tag(tag).is_none()
                && unknown.iter().all(|other| other != tag)
            {
                unknown.push(tag.to_owned());
            }
        }
        unknown.iter().map(|tag| self.unknown_tag(tag)).collect()
    }

    /// As [`Self::tag_warnings`], for the tags that choose links.
    pub(crate) fn link_tag_warnings(&self, tags: &[String]) -> Vec<String> {
        let unknown = tags.iter().filter(|tag| !self.has_tag(tag)).take(MAX_WARNINGS);
        unknown.map(|tag| format!("no link has the tag {}", quoted(tag))).collect()
    }

    #[cold]
    fn unknown_tag(&self, tag: &str) -> String {
        if self.has_tag(tag) {
            if !self.composed_zones().any(|zone| zone.tags().iter().any(|own| own == tag)) {
                return format!("only links have the tag {}, and link_tag selects those", quoted(tag));
            }
            return format!(
                "only composed zones have the tag {}, and no tag selects those; name them by id",
                quoted(tag)
            );
        }
        format!("no zone has the tag {}{}", quoted(tag), suggestion(tag, self.generations().tags_resembling(tag)))
    }

    /// The parts of a composed zone that are missing, and the tags in its steps that match nothing.
    pub(crate) fn composition_warnings(&self, composition: &Composition) -> Vec<String> {
        let mut warnings = Vec::new();
        for (index, step) in composition.steps.iter().enumerate() {
            let room = MAX_WARNINGS.saturating_sub(warnings.len());
            let is_missing = |name: &&String| {
                if step.by_tag { self.generations().of_tag(name).is_none() } else { self.get(name).is_none() }
            };
            warnings.extend(step.names.iter().filter(is_missing).take(room).map(|name| {
                let text = if step.by_tag {
                    self.unknown_tag(name)
                } else {
                    format!("no zone {}, so it counts as empty", quoted(name))
                };
                format!("compose[{index}].{}: {text}", step.field())
            }));
        }
        warnings
    }
}

impl Atlas {
    /// The warnings for a query that names this world, if it names one, and these tags.
    pub(crate) fn warnings(
        &self,
        world: &Option<WorldName>,
        tags: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Vec<String> {
        match world {
            Some(name) if self.world(name.as_str()).is_none() => vec![self.world_not_found(name.as_str()).detail],
            _ => self.world_or_empty(WorldName::or_default(world)).tag_warnings(tags),
        }
    }
}
