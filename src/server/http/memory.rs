//! The cap on the bytes that requests in flight hold.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;

use crate::error::{Code, Error, Result};

/// Larger reservations leave an eighth of the cap to the rest, so that big uploads cannot lock out a game's ticks.
const SMALL: usize = 2 << 20;

pub struct Memory {
    held: AtomicUsize,
    max: usize,
}

/// Bytes that count against the cap until this is dropped.
pub struct Reservation {
    memory: Arc<Memory>,
    bytes: usize,
}

impl Memory {
    pub fn new(max: usize) -> Arc<Self> {
        Arc::new(Self { held: AtomicUsize::new(0), max })
    }

    pub fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    pub fn reserve(self: &Arc<Self>, bytes: usize) -> Result<Reservation> {
        let mut reservation = Reservation { memory: self.clone(), bytes: 0 };
        reservation.grow_to(bytes)?;
        Ok(reservation)
    }

    /// Counts bytes that cannot be refused, even past the cap.
    pub fn charge(self: &Arc<Self>, bytes: usize) -> Reservation {
        self.held.fetch_add(bytes, Relaxed);
        Reservation { memory: self.clone(), bytes }
    }
}

impl Reservation {
    pub fn grow_to(&mut self, bytes: usize) -> Result<()> {
        let Memory { held, max } = &*self.memory;
        let large_share = max - max / 8;
        let ceiling = if bytes <= SMALL { *max } else { large_share };
        // What could never fit takes most of its share, and so runs alone: a retry must be able to succeed. The
        // rest is for the request's own body, and whatever small ones are in flight.
        let more = bytes.min(ceiling - ceiling / 8).saturating_sub(self.bytes);
        if more == 0 {
            return Ok(());
        }
        held.fetch_update(Relaxed, Relaxed, |held| held.checked_add(more).filter(|&total| total <= ceiling))
            .map_err(|_| out_of_memory())?;
        self.bytes += more;
        Ok(())
    }

    /// Ties this to `bytes`, so that it lasts until the last of them is sent.
    pub fn attach(self, bytes: Bytes) -> Bytes {
        struct Counted {
            bytes: Bytes,
            _reservation: Reservation,
        }
        impl AsRef<[u8]> for Counted {
            fn as_ref(&self) -> &[u8] {
                &self.bytes
            }
        }
        Bytes::from_owner(Counted { bytes, _reservation: self })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.memory.held.fetch_sub(self.bytes, Relaxed);
    }
}

pub fn out_of_memory() -> Error {
    Error::new(Code::Overloaded, "requests in flight hold all the memory they may; retry, or raise --max-in-flight")
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    #[test]
    fn large_reservations_leave_room_for_small_ones() {
        let memory = Memory::new(32 * MIB);
        let _large = [memory.reserve(14 * MIB).unwrap(), memory.reserve(14 * MIB).unwrap()];
        assert!(memory.reserve(3 * MIB).is_err());
        let _small = [memory.reserve(2 * MIB).unwrap(), memory.reserve(2 * MIB).unwrap()];
        assert!(memory.reserve(1).is_err());
    }

    #[test]
    fn a_reservation_larger_than_the_cap_runs_alone() {
        let memory = Memory::new(32 * MIB);
        let body = memory.reserve(100).unwrap();
        let huge = memory.reserve(usize::MAX).unwrap();
        assert!(memory.reserve(usize::MAX).is_err());
        drop((body, huge));
        assert_eq!(memory.held(), 0);
    }

    #[test]
    fn attached_bytes_count_until_their_last_slice_is_dropped() {
        let memory = Memory::new(MIB);
        let tail = memory.charge(5).attach(Bytes::from_static(b"reply")).slice(3..);
        assert_eq!(memory.held(), 5);
        drop(tail);
        assert_eq!(memory.held(), 0);
    }
}
