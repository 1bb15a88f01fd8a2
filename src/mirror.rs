//! A copy of one world that answers the server's queries in process. It is the engine of the JavaScript package, and
//! not a stable interface.
//!
//! It is an [`Engine`] whose zones come from `/changes`, and has no rule of its own about a query.

mod frame;
mod update;

use std::sync::Arc;

use crate::api::{Answer, Engine};
use crate::area::Area;
use crate::error::Result;
use crate::zone::{WorldName, Zone};

/// One world of a server, as of one commit.
pub struct Mirror {
    world: WorldName,
    engine: Engine,
    /// The world's zones, each in the *slot* that its serial number names. The host knows a zone by its slot, which
    /// spares it passing ids as text. A zone keeps its slot until it is deleted.
    slots: Vec<Option<Arc<Zone>>>,
    free_slots: Vec<usize>,
    /// By slot, the areas of the composed zones that have been asked about since the last change.
    composed: foldhash::HashMap<usize, Area>,
}

impl Mirror {
    /// A mirror of `world` with no zones yet. New seeds are derived from `entropy`.
    pub fn new(world: &str, entropy: u64) -> Result<Self> {
        Ok(Self {
            world: WorldName::parse(world)?,
            engine: Engine::for_queries(entropy),
            slots: Vec::new(),
            free_slots: Vec::new(),
            composed: foldhash::HashMap::default(),
        })
    }

    /// Answers one request. `target` is its path and query string.
    pub fn answer(&self, method: &str, target: &str, body: &[u8]) -> Answer {
        self.engine.answer(method, target, body)
    }
}
