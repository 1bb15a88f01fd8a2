//! A cap on memory that many budgets share, as the requests to one server do.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Reservations above this size may fill only seven eighths of the cap, so that they cannot lock out a game's ticks.
const SMALL_BYTES: usize = 2 << 20;

/// The most bytes that all of its reservations may hold together.
#[derive(Debug)]
pub struct MemoryCap {
    held: AtomicUsize,
    max: usize,
}

/// Bytes that count against a cap until this is dropped.
#[derive(Debug)]
pub struct Reservation {
    cap: Arc<MemoryCap>,
    bytes: usize,
}

/// Other reservations hold the memory that was asked for. A later try may succeed.
#[derive(Debug)]
pub struct CapReached;

#[cfg_attr(not(feature = "server"), expect(dead_code, reason = "only a server makes one"))]
impl MemoryCap {
    pub fn new(max: usize) -> Arc<Self> {
        Arc::new(Self { held: AtomicUsize::new(0), max })
    }

    pub fn max(&self) -> usize {
        self.max
    }

    pub fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    /// The most that one reservation counts for under a cap of `max`: seven eighths of what large ones may fill. The
    /// rest is for the same request's body, and for the small requests that are in flight.
    pub const fn largest_share(max: usize) -> usize {
        seven_eighths(seven_eighths(max))
    }

    /// A reservation of no bytes, which can grow.
    pub fn empty_reservation(self: &Arc<Self>) -> Reservation {
        Reservation { cap: self.clone(), bytes: 0 }
    }

    pub fn reserve(self: &Arc<Self>, bytes: usize) -> Result<Reservation, CapReached> {
        let mut reservation = self.empty_reservation();
        reservation.grow_to(bytes)?;
        Ok(reservation)
    }

    /// Counts bytes that cannot be refused, even past the cap.
    pub fn charge(self: &Arc<Self>, bytes: usize) -> Reservation {
        self.held.fetch_add(bytes, Relaxed);
        Reservation { cap: self.clone(), bytes }
    }
}

impl Reservation {
    /// Counts `bytes` in all, if that is more than now.
    ///
    /// No reservation counts for more than [`MemoryCap::largest_share`], however large it is. So even one that is
    /// larger than the cap succeeds, though only while no other large one exists.
    pub fn grow_to(&mut self, bytes: usize) -> Result<(), CapReached> {
        let MemoryCap { held, max } = &*self.cap;
        let ceiling = if bytes <= SMALL_BYTES { *max } else { seven_eighths(*max) };
        let more = bytes.min(seven_eighths(ceiling)).saturating_sub(self.bytes);
        if more == 0 {
            return Ok(());
        }
        held.fetch_update(Relaxed, Relaxed, |held| held.checked_add(more).filter(|&total| total <= ceiling))
            .map_err(|_| CapReached)?;
        self.bytes += more;
        Ok(())
    }

    /// Counts `bytes` in all, if that is less than now.
    pub fn shrink_to(&mut self, bytes: usize) {
        if bytes < self.bytes {
            self.cap.held.fetch_sub(self.bytes - bytes, Relaxed);
            self.bytes = bytes;
        }
    }

    /// Another reservation on the same cap, of no bytes.
    pub(super) fn sibling(&self) -> Self {
        self.cap.empty_reservation()
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

const fn seven_eighths(bytes: usize) -> usize {
    bytes - bytes / 8
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    #[test]
    fn large_reservations_leave_room_for_small_ones() {
        let cap = MemoryCap::new(32 * MIB);
        let _large = [cap.reserve(14 * MIB).unwrap(), cap.reserve(14 * MIB).unwrap()];
        assert!(cap.reserve(3 * MIB).is_err());
        let _small = [cap.reserve(2 * MIB).unwrap(), cap.reserve(2 * MIB).unwrap()];
        assert!(cap.reserve(1).is_err());
    }

    #[test]
    fn a_reservation_larger_than_the_cap_runs_alone() {
        let cap = MemoryCap::new(32 * MIB);
        let body = cap.reserve(100).unwrap();
        let huge = cap.reserve(usize::MAX).unwrap();
        assert!(cap.reserve(usize::MAX).is_err());
        drop((body, huge));
        assert_eq!(cap.held(), 0);
    }
}
