//! What the caller holds in place of an address, so that one that has been freed is refused and not followed.

use std::sync::{Mutex, PoisonError, RwLock};

/// The low bits of a handle are its slot's index, and the others count the uses of that slot.
const INDEX_BITS: u32 = if usize::BITS == 64 { 32 } else { 20 };

/// Slots are never freed or moved, so finding one takes no lock that other handles share.
pub(crate) struct Handles<T> {
    slots: boxcar::Vec<RwLock<Slot<T>>>,
    vacant: Mutex<Vec<usize>>,
    /// Each kind starts counting uses somewhere else, so that a handle of one is not taken for another's.
    first_use: usize,
}

struct Slot<T> {
    /// The latest that was given out. It is never 0.
    handle: usize,
    value: Option<T>,
}

impl<T> Handles<T> {
    /// `kind` is from 0 to 3.
    pub(crate) const fn new(kind: usize) -> Self {
        Self { slots: boxcar::Vec::new(), vacant: Mutex::new(Vec::new()), first_use: kind << (usize::BITS - 2) }
    }

    /// If there are too many, it gives a handle that is refused.
    pub(crate) fn insert(&self, value: T) -> usize {
        let vacant = self.vacant.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let index =
            vacant.unwrap_or_else(|| self.slots.push(RwLock::new(Slot { handle: self.first_use, value: None })));
        let Some(slot) = self.slots.get(index).filter(|_| index >> INDEX_BITS == 0) else { return usize::MAX };
        let mut slot = slot.write().unwrap_or_else(PoisonError::into_inner);
        let uses = (slot.handle >> INDEX_BITS) % (usize::MAX >> INDEX_BITS) + 1;
        *slot = Slot { handle: uses << INDEX_BITS | index, value: Some(value) };
        slot.handle
    }

    #[inline]
    pub(crate) fn read<R>(&self, handle: usize, read: impl FnOnce(&T) -> R) -> Option<R> {
        let slot = self.slot(handle)?.read().unwrap_or_else(PoisonError::into_inner);
        slot.value.as_ref().filter(|_| slot.handle == handle).map(read)
    }

    pub(crate) fn change<R>(&self, handle: usize, change: impl FnOnce(&mut T) -> R) -> Option<R> {
        let slot = &mut *self.slot(handle)?.write().unwrap_or_else(PoisonError::into_inner);
        slot.value.as_mut().filter(|_| slot.handle == handle).map(change)
    }

    pub(crate) fn remove(&self, handle: usize) -> Option<T> {
        let slot = &mut *self.slot(handle)?.write().unwrap_or_else(PoisonError::into_inner);
        let value = slot.value.take_if(|_| slot.handle == handle)?;
        self.vacant.lock().unwrap_or_else(PoisonError::into_inner).push(index_of(handle));
        Some(value)
    }

    #[inline]
    fn slot(&self, handle: usize) -> Option<&RwLock<Slot<T>>> {
        self.slots.get(index_of(handle))
    }
}

#[inline]
fn index_of(handle: usize) -> usize {
    handle & ((1 << INDEX_BITS) - 1)
}
