//! How requests draw on `--max-in-flight`, the cap on the memory that they hold together.
//!
//! A job counts what it allocates through its [`Budget`], which gives the bytes back when the job ends. A large result
//! that outlives its job is wrapped in a [`Counted`].

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

pub use crate::budget::Reservation;
use crate::budget::{Budget, CapReached, Exhausted, MemoryCap};
use crate::error::Error;

/// A job's budget leaves this much of the cap for the body of its request. Take any excess off with `set_aside`.
pub const ROOM_FOR_A_BODY: usize = 48 << 20;

/// Makes `budget` count its bytes against `cap`, and hold no more than the largest share of `max_in_flight`.
pub fn draw_on(cap: &Arc<MemoryCap>, max_in_flight: usize, budget: Budget) -> Budget {
    let max_bytes = MemoryCap::largest_share(max_in_flight);
    budget.with_max_bytes(max_bytes).drawing_on(cap.empty_reservation())
}

/// A value whose bytes count against the cap for as long as it lives.
pub struct Counted<T> {
    pub value: T,
    reservation: Option<Reservation>,
}

impl<T> Counted<T> {
    /// The result of a job, which takes over all that the job's budget counts.
    pub fn new(value: T, budget: &mut Budget) -> Self {
        Self { value, reservation: budget.take_reservation() }
    }

    pub fn in_reservation(value: T, reservation: Reservation) -> Self {
        Self { value, reservation: Some(reservation) }
    }

    /// The value, and what goes on counting its bytes.
    pub fn split(self) -> (T, Counted<()>) {
        (self.value, Counted { value: (), reservation: self.reservation })
    }

    /// Counts the same bytes for `value` instead.
    pub fn holding<U>(self, value: U) -> Counted<U> {
        Counted { value, reservation: self.reservation }
    }
}

impl<T> Deref for Counted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Counted<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

/// With `Bytes::from_owner`, a reply counts until the last of it is sent.
impl<T: AsRef<[u8]>> AsRef<[u8]> for Counted<T> {
    fn as_ref(&self) -> &[u8] {
        self.value.as_ref()
    }
}

impl From<CapReached> for Error {
    fn from(_: CapReached) -> Self {
        Exhausted::SharedMemory.into()
    }
}

#[cfg(test)]
mod tests {
    use bytes::Bytes;

    use super::*;

    #[test]
    fn a_reply_counts_until_its_last_slice_is_dropped() {
        let cap = MemoryCap::new(1 << 20);
        let tail = Bytes::from_owner(Counted::in_reservation(b"reply", cap.charge(5))).slice(3..);
        assert_eq!(cap.held(), 5);
        drop(tail);
        assert_eq!(cap.held(), 0);
    }
}
