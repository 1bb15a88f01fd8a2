//! Many short lists in two allocations.

use std::ops::Range;

use crate::budget::Budget;
use crate::error::Result;
use crate::limits::Limit;

/// One list for each item of a batch, such as the zones of each point. They are laid end to end in memory.
#[derive(Clone, Debug)]
pub struct Lists<T> {
    pub(super) items: Vec<T>,
    /// Where each list starts, and then where the last ends.
    pub(super) starts: Vec<usize>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: Vec::new() }
    }
}

impl<T> Lists<T> {
    /// No lists yet, with room for `count` of them. Add each to `items`, and then call [`Self::end_list`].
    pub(super) fn with_capacity(count: usize, budget: &mut Budget) -> Result<Self> {
        let mut starts = budget.vec_with_capacity(count + 1)?;
        starts.push(0);
        Ok(Self { items: budget.vec_with_capacity(count)?, starts })
    }

    /// Makes a list of the items added since the last one. `limit` bounds the items of all lists together.
    pub(super) fn end_list(&mut self, limit: &Limit) -> Result<()> {
        self.starts.push(self.items.len());
        if self.items.len() > limit.max { Err(limit.exceeded()) } else { Ok(()) }
    }

    /// The list at `index`, or an empty one past the last.
    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        self.items_of(index..index + 1)
    }

    /// Each list, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        self.starts.array_windows().map(|&[start, end]| &self.items[start..end])
    }

    /// The items of these lists, or none if they go past the last.
    #[inline]
    pub(crate) fn items_of(&self, lists: Range<usize>) -> &[T] {
        match (self.starts.get(lists.start), self.starts.get(lists.end)) {
            (Some(&start), Some(&end)) => &self.items[start..end],
            _ => &[],
        }
    }

    /// The items of every list.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }
}
