//! The latest changes to zones, kept until every listener has read them, or until they take too much memory.
//!
//! A listener holds nothing but its place in the feed. So one that stops reading costs the server a bounded amount,
//! which counts against the memory cap, and costs the other listeners nothing.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::atlas::{Changed, ChangedZones};
use crate::budget::{MemoryCap, Reservation};

/// The feed may fill one part in this many of the cap. The latest commit is kept whole, however large it is.
const PARTS_OF_THE_CAP: usize = 8;

/// What an id takes, once the feed is the last to hold it.
const BYTES_PER_ID: usize = 64;

pub struct Feed {
    state: Mutex<State>,
    grown: watch::Sender<()>,
}

struct State {
    changes: VecDeque<Changed>,
    /// The place of the first of `changes`. Places count every change that the feed has had.
    first: u64,
    /// How many listeners are at each place.
    listeners: BTreeMap<u64, usize>,
    bytes: usize,
    cap: Arc<MemoryCap>,
    counted: Reservation,
}

/// One listener's place in the feed.
pub struct Subscription {
    feed: Arc<Feed>,
    place: u64,
    grown: watch::Receiver<()>,
}

/// The listener has missed changes.
#[derive(Debug, PartialEq, Eq)]
pub struct Missed;

impl Feed {
    pub fn new(cap: Arc<MemoryCap>) -> Arc<Self> {
        let counted = cap.empty_reservation();
        let state = State { changes: VecDeque::new(), first: 0, listeners: BTreeMap::new(), bytes: 0, cap, counted };
        Arc::new(Self { state: Mutex::new(state), grown: watch::Sender::new(()) })
    }

    pub fn subscribe(self: &Arc<Self>) -> Subscription {
        let (grown, mut state) = (self.grown.subscribe(), self.state.lock());
        let place = state.end();
        *state.listeners.entry(place).or_default() += 1;
        Subscription { feed: self.clone(), place, grown }
    }

    /// Adds the changes of one commit.
    pub fn append(&self, changes: Vec<Changed>) {
        let mut state = self.state.lock();
        if state.listeners.is_empty() || changes.is_empty() {
            return;
        }
        let start_of_commit = state.end();
        state.bytes += changes.iter().map(bytes_of).sum::<usize>();
        state.changes.extend(changes);
        let most_bytes = state.cap.max() / PARTS_OF_THE_CAP;
        state.forget_while(|state| state.bytes > most_bytes && state.first < start_of_commit);
        self.grown.send_replace(());
    }

    /// Tells every listener that it has missed changes.
    pub fn reset(&self) {
        let mut state = self.state.lock();
        state.forget_while(|_| true);
        state.first += 1;
        self.grown.send_replace(());
    }
}

impl State {
    fn end(&self) -> u64 {
        self.first + self.changes.len() as u64
    }

    /// Moves a listener, or with `None` removes it, and forgets what all of them have read.
    fn move_listener(&mut self, from: u64, to: Option<u64>) {
        if let Some(others @ 1..) = self.listeners.remove(&from).map(|count| count - 1) {
            self.listeners.insert(from, others);
        }
        if let Some(to) = to {
            *self.listeners.entry(to).or_default() += 1;
        }
        // One that is before the first change will start over, so it needs none of them.
        let needed_from = self.listeners.range(self.first..).next().map_or(u64::MAX, |(place, _)| *place);
        self.forget_while(|state| state.first < needed_from);
    }

    fn forget_while(&mut self, condition: impl Fn(&Self) -> bool) {
        while condition(self)
            && let Some(oldest) = self.changes.pop_front()
        {
            self.first += 1;
            self.bytes -= bytes_of(&oldest);
        }
        if self.changes.len() < self.changes.capacity() / 4 {
            self.changes.shrink_to(2 * self.changes.len());
        }
        self.counted = self.cap.charge(self.bytes);
    }
}

/// The ids of a world that was copied cost nothing until it is deleted, and that later change is kept at least as long.
fn bytes_of(changed: &Changed) -> usize {
    let ids = match changed.zones {
        ChangedZones::One(_) => 1,
        ChangedZones::All { freed, .. } => freed,
    };
    size_of::<Changed>() + ids * BYTES_PER_ID
}

impl Subscription {
    /// The next changes, up to `most` of them, without moving on. After [`Missed`], the listener is at the end.
    pub fn peek(&mut self, most: usize) -> Result<Vec<Changed>, Missed> {
        self.grown.mark_unchanged();
        let mut state = self.feed.state.lock();
        let Some(index) = self.place.checked_sub(state.first) else {
            let end = state.end();
            state.move_listener(std::mem::replace(&mut self.place, end), Some(end));
            return Err(Missed);
        };
        Ok(state.changes.range(index as usize..).take(most).cloned().collect())
    }

    /// Moves on past `count` of the changes that [`Self::peek`] gave.
    pub fn advance(&mut self, count: usize) {
        let next = self.place + count as u64;
        self.feed.state.lock().move_listener(std::mem::replace(&mut self.place, next), Some(next));
    }

    /// Returns once something has happened since the last [`Self::peek`].
    pub async fn wait(&mut self) {
        // The sender is in `self.feed`, so the channel cannot close.
        self.grown.changed().await.ok();
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.feed.state.lock().move_listener(self.place, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::zone::{WorldName, ZoneId};

    fn change(revision: u64) -> Changed {
        let zones = ChangedZones::One(ZoneId::parse("pond").unwrap());
        Changed { revision, world: WorldName::default(), zones, deleted: false }
    }

    #[test]
    fn a_listener_that_stops_reading_is_counted_and_bounded_and_only_it_misses_changes() {
        let cap = MemoryCap::new(1 << 20);
        let feed = Feed::new(cap.clone());
        let (mut stalled, mut keen) = (feed.subscribe(), feed.subscribe());
        let mut most_held = 0;
        for revision in 0..10_000 {
            feed.append(vec![change(revision)]);
            most_held = most_held.max(cap.held());
            assert_eq!(keen.peek(10), Ok(vec![change(revision)]));
            keen.advance(1);
        }
        assert!((100_000..=cap.max() / 8).contains(&most_held), "{most_held}");
        assert_eq!(stalled.peek(10), Err(Missed));

        feed.append(vec![change(1), change(2)]);
        assert_eq!(stalled.peek(10), Ok(vec![change(1), change(2)]));
        drop((stalled, keen));
        assert_eq!(cap.held(), 0);
    }

    #[test]
    fn a_reset_reaches_a_listener_that_has_read_everything() {
        let feed = Feed::new(MemoryCap::new(1 << 20));
        let mut listener = feed.subscribe();
        feed.reset();
        assert_eq!([listener.peek(10), listener.peek(10)], [Err(Missed), Ok(Vec::new())]);
    }
}
