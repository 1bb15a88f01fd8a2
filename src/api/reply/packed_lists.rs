//! The packed replies of `/locate` and `/transitions`, which `docs/tracking.md` describes.
//!
//! They are the length of each list, then the items of them all, then JSON. An item is an index into that JSON's `ids`,
//! so each id is written once, and any text can be one.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::Draft;
use crate::atlas::Named;
use crate::budget::Budget;
use crate::error::Result;
use crate::zone::Zone;

/// A length or an index: a little-endian `u32`.
pub type Integer = [u8; 4];

/// What a reply's table takes for each id, with its share of the hash map and the room that both grow into.
const BYTES_PER_ID: usize = 96;

/// The lists of zones of a reply, as it is written.
pub struct PackedLists<'a> {
    /// The length of every list, and then the items so far.
    integers: Vec<Integer>,
    lists_written: usize,
    ids: Vec<Named<'a>>,
    /// Where each is in `ids`, by its address, which is quicker to hash than its text.
    indices: foldhash::HashMap<usize, Integer>,
    /// How many ids the budget has been told of.
    ids_counted: usize,
}

impl<'a> PackedLists<'a> {
    /// With room for exactly `lists` lists, which are likely to name about `zones` different zones.
    pub fn new(lists: usize, zones: usize, budget: &mut Budget) -> Result<Self> {
        let mut integers = budget.vec_with_capacity(2 * lists)?;
        integers.resize(lists, [0; 4]);
        budget.allocate(zones * BYTES_PER_ID)?;
        let indices = foldhash::HashMap::with_capacity_and_hasher(zones, foldhash::fast::RandomState::default());
        Ok(Self { integers, lists_written: 0, ids: Vec::with_capacity(zones), indices, ids_counted: zones })
    }

    /// Gives the next list its length. Its items are the next to be added, or were the last.
    #[inline]
    pub fn add_length(&mut self, length: usize) {
        self.integers[self.lists_written] = (length as u32).to_le_bytes();
        self.lists_written += 1;
    }

    #[inline(always)]
    pub fn add_zones(&mut self, zones: &[&'a Arc<Zone>], budget: &mut Budget) -> Result<()> {
        zones.iter().try_for_each(|&zone| self.add_item(Named::Zone(zone), budget))
    }

    #[inline(always)]
    pub(crate) fn add_item(&mut self, named: Named<'a>, budget: &mut Budget) -> Result<()> {
        let address = match named {
            Named::Zone(zone) => Arc::as_ptr(zone).addr(),
            Named::Gone(id) => id.as_ptr().addr(),
        };
        let index = match self.indices.entry(address) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                if self.ids.len() == self.ids_counted {
                    self.ids_counted += 1 + self.ids_counted / 4;
                    budget.allocate((self.ids_counted - self.ids.len()) * BYTES_PER_ID)?;
                }
                let index = self.ids.len() as u32;
                self.ids.push(named);
                *new.insert(index.to_le_bytes())
            }
        };
        budget.reserve(&mut self.integers, 1)?;
        self.integers.push(index);
        Ok(())
    }

    /// The reply so far, whose last part is a JSON object with the list `ids` still open.
    pub fn into_draft(self, budget: &mut Budget) -> Result<Draft> {
        // From here on the draft counts these.
        budget.release(self.integers.capacity() * size_of::<Integer>());
        let mut draft = Draft::after_numbers(self.integers.into_flattened());
        draft.raw(r#"{"ids":["#);
        for named in self.ids {
            draft.count_bytes(budget)?;
            match named {
                Named::Zone(zone) => draft.id_items(&[zone]),
                Named::Gone(id) => draft.text_item(id)?,
            }
        }
        Ok(draft)
    }
}
