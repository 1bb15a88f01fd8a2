//! Many short lists in two allocations.

use std::ops::Range;

/// Lists laid end to end.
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
    /// The list at `index`, or an empty one past the last.
    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        self.items_of(index..index + 1)
    }

    /// The items of these lists, or none if they go past the last.
    #[inline]
    pub fn items_of(&self, lists: Range<usize>) -> &[T] {
        match (self.starts.get(lists.start), self.starts.get(lists.end)) {
            (Some(&start), Some(&end)) => &self.items[start..end],
            _ => &[],
        }
    }

    /// The items of every list.
    pub fn items(&self) -> &[T] {
        &self.items
    }
}
