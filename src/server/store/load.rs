//! Compiles stored definitions on all cores.

use std::sync::Arc;

use rayon::prelude::*;

use super::backend::Fault;
use crate::atlas::Atlas;
use crate::budget::Budget;
use crate::limits::Limits;
use crate::zone::{Definition, Zone};

/// Definitions are compiled whenever this many bytes of them have been read, so they are never all in memory twice.
const BATCH_BYTES: usize = 4 << 20;

/// A zone as a back end keeps it.
pub struct Stored {
    pub world: String,
    pub id: String,
    pub revision: u64,
    pub serial: u64,
    pub definition: String,
}

/// Takes stored zones one at a time, and gives them back compiled, in the same order.
pub struct Loader<'a> {
    /// Zones that need no compiling if their definitions are unchanged.
    known: &'a Atlas,
    waiting: Vec<Stored>,
    waiting_bytes: usize,
    zones: Vec<Arc<Zone>>,
}

impl<'a> Loader<'a> {
    pub fn new(known: &'a Atlas) -> Self {
        Self { known, waiting: Vec::new(), waiting_bytes: 0, zones: Vec::new() }
    }

    pub fn push(&mut self, stored: Stored) -> Result<(), Fault> {
        self.waiting_bytes += stored.definition.len();
        self.waiting.push(stored);
        // A few huge zones must not leave cores idle.
        if self.waiting_bytes >= BATCH_BYTES && self.waiting.len() >= 4 * rayon::current_num_threads() {
            self.compile_waiting()?;
        }
        Ok(())
    }

    pub fn into_zones(mut self) -> Result<Vec<Arc<Zone>>, Fault> {
        self.compile_waiting()?;
        Ok(self.zones)
    }

    fn compile_waiting(&mut self) -> Result<(), Fault> {
        let zones: Result<Vec<_>, _> = self.waiting.par_iter().map(|stored| compile(stored, self.known)).collect();
        self.zones.extend(zones?);
        self.waiting.clear();
        self.waiting_bytes = 0;
        Ok(())
    }
}

fn compile(stored: &Stored, known: &Atlas) -> Result<Arc<Zone>, Fault> {
    let Stored { world, id, revision, serial, definition } = stored;
    let unreadable = |cause: String| Fault(format!("zone {id:?} of world {world:?} cannot be read: {cause}"));
    let zone = match known.get(world, id).filter(|zone| zone.definition_json() == definition) {
        Some(zone) if (zone.revision(), zone.serial()) == (*revision, *serial) => return Ok(zone.clone()),
        Some(zone) => Zone::clone(zone),
        // Limits are for new writes. A zone that was accepted under other limits stays.
        None => Definition::from_json(definition, None)
            .and_then(|definition| Zone::compile(definition, &Limits::unlimited(), &mut Budget::unlimited()))
            .map_err(|error| unreadable(error.detail))?,
    };
    if (zone.written_to().as_str(), zone.id().as_str()) != (world, id) {
        return Err(unreadable("its definition names another zone".into()));
    }
    Ok(Arc::new(zone.stored_as(*revision, *serial)))
}
