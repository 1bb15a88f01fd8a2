//! The half of a budget that counts memory.

use super::{Budget, Exhausted, Reservation};

/// A job may hold this much without telling its shared cap, so that small jobs never touch a contended counter.
const UNSHARED_BYTES: u64 = 64 << 10;

/// A list doubles as it grows up to this size. Past it, it grows by a quarter, since its spare room counts too.
const DOUBLING_BYTES: usize = 4 << 20;

/// The bytes that a job holds. They are 64 bits wide on every target, so that an unlimited budget never runs out.
#[derive(Debug)]
pub(super) struct Bytes {
    held: u64,
    max: u64,
    /// The same bytes, as a shared cap counts them.
    shared: Option<Reservation>,
}

impl Bytes {
    pub(super) const UNLIMITED: Self = Self { held: 0, max: u64::MAX, shared: None };
}

/// A clone may hold as much more as the original may, and holds nothing yet.
impl Clone for Bytes {
    fn clone(&self) -> Self {
        Self {
            held: 0,
            max: self.max.saturating_sub(self.held),
            shared: self.shared.as_ref().map(Reservation::sibling),
        }
    }
}

impl Budget {
    /// Also stops the job before it holds more than `bytes` of memory.
    ///
    /// This counts what can grow far past the size of the input: answers, and the zones that the job compiles. What a
    /// call returns stays counted, so give each job a new budget.
    pub fn with_max_bytes(mut self, bytes: usize) -> Self {
        self.bytes.max = bytes as u64;
        self
    }

    /// Also counts the job's bytes against a shared cap, in `reservation`, until the budget is dropped.
    #[cfg(any(feature = "server", test))]
    pub(crate) fn drawing_on(mut self, reservation: Reservation) -> Self {
        self.bytes.shared = Some(reservation);
        self
    }

    /// Counts `bytes` that the job is about to allocate, or says why it must stop.
    pub(crate) fn allocate(&mut self, bytes: usize) -> Result<(), Exhausted> {
        let Bytes { held, max, shared } = &mut self.bytes;
        let total = held.saturating_add(bytes as u64);
        if total > *max {
            return Err(Exhausted::Memory);
        }
        if let Some(shared) = shared.as_mut().filter(|_| total > UNSHARED_BYTES) {
            shared.grow_to(usize::try_from(total).unwrap_or(usize::MAX)).map_err(|_| Exhausted::SharedMemory)?;
        }
        *held = total;
        Ok(())
    }

    /// Stops counting `bytes` that the job has freed. Dropping the budget does this for all that are left.
    pub(crate) fn release(&mut self, bytes: usize) {
        let Bytes { held, shared, .. } = &mut self.bytes;
        *held = held.saturating_sub(bytes as u64);
        if let Some(shared) = shared {
            shared.shrink_to(usize::try_from(*held).unwrap_or(usize::MAX));
        }
    }

    /// Runs `work`, and then stops counting what it allocated: that is freed by then, or counted elsewhere.
    pub(crate) fn releasing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.bytes_held();
        let outcome = work(self);
        self.release(self.bytes_held().saturating_sub(before));
        outcome
    }

    pub(crate) fn bytes_held(&self) -> usize {
        usize::try_from(self.bytes.held).unwrap_or(usize::MAX)
    }

    /// Whether the job holds two thirds of the bytes that it may.
    pub(crate) fn is_nearly_full(&self) -> bool {
        self.bytes.held > self.bytes.max / 3 * 2
    }

    /// Lowers what the job may hold by `bytes`, which its request holds in some other way.
    #[cfg(feature = "server")]
    pub(crate) fn set_aside(&mut self, bytes: usize) {
        self.bytes.max = self.bytes.max.saturating_sub(bytes as u64);
    }

    /// An empty list with room for `capacity` items, which is counted.
    pub(crate) fn vec_with_capacity<T>(&mut self, capacity: usize) -> Result<Vec<T>, Exhausted> {
        self.allocate(capacity.saturating_mul(size_of::<T>()))?;
        Ok(Vec::with_capacity(capacity))
    }

    /// As [`Vec::reserve`], counting the room that it adds. All of the list's room must have come from this budget.
    #[inline]
    pub(crate) fn reserve<T>(&mut self, list: &mut Vec<T>, additional: usize) -> Result<(), Exhausted> {
        if list.capacity() - list.len() >= additional { Ok(()) } else { self.grow(list, additional) }
    }

    #[cold]
    fn grow<T>(&mut self, list: &mut Vec<T>, additional: usize) -> Result<(), Exhausted> {
        let (old, old_bytes) = (list.capacity(), list.capacity() * size_of::<T>());
        let grown = if old_bytes < DOUBLING_BYTES { old * 2 } else { old + old / 4 };
        let capacity = grown.max(list.len().saturating_add(additional));
        // The old block and the new one both exist while the items move.
        self.allocate(capacity.saturating_mul(size_of::<T>()))?;
        list.try_reserve_exact(capacity - list.len()).map_err(|_| Exhausted::SharedMemory)?;
        self.release(old_bytes);
        Ok(())
    }

    /// Hands over what the shared cap counts for this job, so that it can stay counted for as long as the job's result.
    #[cfg(any(feature = "server", test))]
    pub(crate) fn take_reservation(&mut self) -> Option<Reservation> {
        let is_shared = std::mem::take(&mut self.bytes.held) > UNSHARED_BYTES;
        self.bytes.shared.as_mut().filter(|_| is_shared).map(|shared| std::mem::replace(shared, shared.sibling()))
    }
}

#[cfg(test)]
mod tests {
    use super::super::MemoryCap;
    use super::*;

    const MIB: usize = 1 << 20;

    #[test]
    fn a_list_stops_growing_at_the_limit_and_freed_bytes_can_be_used_again() {
        let mut budget = Budget::unlimited().with_max_bytes(MIB);
        let mut list = Vec::<u64>::new();
        while budget.reserve(&mut list, 1).is_ok() {
            list.push(0);
        }
        assert_eq!(size_of_val(&*list), MIB / 2);
        assert_eq!(budget.allocate(MIB), Err(Exhausted::Memory));
        assert_eq!(budget.clone().allocate(MIB), Err(Exhausted::Memory));
        budget.release(MIB / 2);
        assert_eq!(budget.allocate(MIB), Ok(()));
    }

    #[test]
    fn budgets_share_a_cap_until_they_or_their_reservations_are_dropped() {
        let cap = MemoryCap::new(32 * MIB);
        let mut first = Budget::unlimited().drawing_on(cap.empty_reservation());
        first.allocate(20 * MIB).unwrap();
        let mut second = first.clone();
        assert_eq!(second.allocate(20 * MIB), Err(Exhausted::SharedMemory));

        let kept = first.take_reservation();
        drop(first);
        assert_eq!(cap.held(), 20 * MIB);
        drop(kept);
        assert_eq!(second.allocate(20 * MIB), Ok(()));
        drop(second);
        assert_eq!(cap.held(), 0);
    }
}
