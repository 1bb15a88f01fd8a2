//! Many short lists in two allocations.

/// Lists laid end to end. Items are added to an open list after the last, which [`Self::close_until`] ends.
pub struct Lists<T> {
    pub(super) items: Vec<T>,
    /// Where each list starts, and then where the open one does.
    starts: Vec<usize>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<T> Lists<T> {
    pub(super) fn with_capacity(lists: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self { items: Vec::with_capacity(lists), starts }
    }

    /// The number of closed lists.
    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The list at `index`, or an empty one past the last.
    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        match self.starts.get(index..index + 2) {
            Some(&[start, end]) => &self.items[start..end],
            _ => &[],
        }
    }

    /// The items of every list.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub(super) fn open(&mut self) -> &mut [T] {
        let start = self.starts[self.len()];
        &mut self.items[start..]
    }

    /// Shortens the open list to at most `len` items.
    pub(super) fn truncate_open(&mut self, len: usize) {
        self.items.truncate(self.starts[self.len()].saturating_add(len));
    }

    /// Ends the open list, and adds empty ones until there are `len`.
    pub(super) fn close_until(&mut self, len: usize) {
        self.starts.resize(len + 1, self.items.len());
    }
}
