//! A zone's `ETag`.
//!
//! It starts with the zone's revision. That alone does not name a state, since a memory store that restarts, or a backup
//! that is restored, gives out the same revisions again. So a checksum of the definition follows: `"7-9c1185a5"`.

use std::fmt;

use crate::atlas::World;
use crate::zone::{Zone, checksum};

#[derive(Clone, Copy)]
pub struct EntityTag {
    pub revision: u64,
    definition: u32,
    reply: Option<u32>,
}

impl EntityTag {
    pub fn of(world: &World, zone: &Zone) -> Self {
        Self { revision: world.revision_of(zone), definition: zone.definition_checksum(), reply: None }
    }

    /// Adds a checksum of `body`, for a reply that depends on other zones too: a composed zone's summary, or a mesh.
    pub fn with_reply(self, body: &[u8]) -> Self {
        Self { reply: Some(checksum(body)), ..self }
    }

    /// Whether `text`, an `ETag` with no quotes or a revision alone, names this state of the zone itself.
    pub fn is_named_by(&self, text: &str) -> bool {
        let mut parts = text.split('-');
        parts.next().is_some_and(|revision| revision.parse() == Ok(self.revision))
            && parts.next().is_none_or(|definition| u32::from_str_radix(definition, 16) == Ok(self.definition))
    }
}

impl fmt::Display for EntityTag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { revision, definition, reply } = self;
        match reply {
            Some(reply) => write!(f, "\"{revision}-{definition:08x}-{reply:08x}\""),
            None => write!(f, "\"{revision}-{definition:08x}\""),
        }
    }
}
