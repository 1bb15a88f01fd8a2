//! `If-Match` and `If-None-Match`.

use crate::api::reply::EntityTag;
use crate::atlas::Atlas;
use crate::error::{Code, Error, Result};

#[derive(Clone, Default)]
pub struct Precondition {
    if_match: Option<EntityTags>,
    if_none_match: Option<EntityTags>,
}

/// What a header lists, without the quotes, which many clients leave out, or the `W/` that a compressing proxy adds.
#[derive(Clone)]
struct EntityTags(Vec<String>);

impl EntityTags {
    fn of<'a>(lists: impl Iterator<Item = &'a str>) -> Option<Self> {
        let tags =
            lists.flat_map(|list| list.split(',')).map(|tag| tag.trim().trim_start_matches("W/").trim_matches('"'));
        Some(Self(tags.map(str::to_owned).collect())).filter(|tags| !tags.0.is_empty())
    }

    /// `current` is that of the zone, if there is one.
    fn include(&self, current: Option<EntityTag>) -> bool {
        current.is_some_and(|current| self.0.iter().any(|tag| tag == "*" || current.is_named_by(tag)))
    }
}

impl Precondition {
    /// From the values of the two headers, each of which may repeat.
    pub fn new<'a, Values: Iterator<Item = &'a str>>(if_match: Values, if_none_match: Values) -> Self {
        Self { if_match: EntityTags::of(if_match), if_none_match: EntityTags::of(if_none_match) }
    }

    /// For a write to the zone `id` of `world`, which may not exist.
    pub fn check_write(&self, atlas: &Atlas, world: &str, id: &str) -> Result<()> {
        let world = atlas.world_or_empty(world);
        let current = world.get(id).map(|zone| EntityTag::of(world, zone));
        if self.is_cached(id, current)? { Err(mismatch("If-None-Match", id, current)) } else { Ok(()) }
    }

    /// For a read: whether the caller has this zone already, so that the answer is 304 (RFC 9110, 13.2.2).
    pub fn is_cached(&self, id: &str, current: Option<EntityTag>) -> Result<bool> {
        if self.if_match.as_ref().is_some_and(|tags| !tags.include(current)) {
            return Err(mismatch("If-Match", id, current));
        }
        Ok(self.if_none_match.as_ref().is_some_and(|tags| tags.include(current)))
    }

    /// For a write to many zones, which have no one revision: going ahead would ignore the caller's guard.
    pub fn check_collection(&self) -> Result<()> {
        if self.if_match.as_ref().is_none_or(|tags| tags.0 == ["*"]) {
            return Ok(());
        }
        Err(Error::new(Code::RevisionMismatch, "If-Match guards one zone; use it on /zones/{id}").at("If-Match"))
    }
}

fn mismatch(header: &str, id: &str, current: Option<EntityTag>) -> Error {
    let detail = match current {
        Some(tag) => format!(
            "zone \"{id}\" is at revision {} (ETag {tag}), which {header} rules out; read it again",
            tag.revision
        ),
        None => "there is no such zone for If-Match to match; leave the header out to create it".to_owned(),
    };
    Error::new(Code::RevisionMismatch, detail).at(header)
}
