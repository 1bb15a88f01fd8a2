//! The rows that a commit writes.

use std::sync::Arc;

use crate::atlas::{Changed, Commit};
use crate::zone::Zone;

pub struct Edit {
    pub changed: Changed,
    /// What to put in its place, if anything.
    pub zone: Option<Arc<Zone>>,
}

pub fn edits(commit: &Commit) -> Vec<Edit> {
    let edit = |changed: &Changed| {
        let zone = commit.atlas.get(changed.world.as_str(), changed.id.as_str()).cloned();
        Edit { changed: changed.clone(), zone }
    };
    commit.changed.iter().map(edit).collect()
}
