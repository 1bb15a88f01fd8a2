//! The latest edits, from which a follower learns what has changed in its world since its cursor.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::atlas::{Action, Atlas, Edit};
use crate::budget::Budget;
use crate::error::Result;
use crate::zone::{WorldName, ZoneId};

/// How many edits are kept, here and in PostgreSQL. Whoever is further behind reads everything again.
pub const KEPT_EDITS: usize = 100_000;

/// One state of a store, the same on all of its replicas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    /// How many edits led to it.
    pub serial: u64,
    /// New and random at each commit. After a restore, or in another store, the serial numbers repeat but this does not.
    pub stamp: i64,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}-{:x}", self.serial, self.stamp)
    }
}

impl Cursor {
    /// Reads what `Display` wrote.
    pub fn parse(text: &str) -> Option<Self> {
        let (serial, stamp) = text.split_once('-')?;
        let number = |text| u64::from_str_radix(text, 16).ok();
        Some(Self { serial: number(serial)?, stamp: number(stamp)?.cast_signed() })
    }
}

/// What is remembered of one edit.
pub struct Entry {
    /// The stamp of the state that its commit was made on.
    follows: i64,
    world: WorldName,
    touches: Touches,
}

enum Touches {
    Zone(ZoneId),
    EveryZone,
    NoZone,
}

impl Entry {
    pub fn of(edit: &Edit, follows: i64) -> Self {
        let touches = match (edit.id(), &edit.action) {
            (Some(id), _) => Touches::Zone(id.clone()),
            (None, Action::SetExpiry(_) | Action::RecordImport { .. }) => Touches::NoZone,
            (None, _) => Touches::EveryZone,
        };
        Self { follows, world: edit.world.clone(), touches }
    }
}

/// A snapshot, with its stamp and the last edits that led to it.
pub struct StampedAtlas {
    pub atlas: Arc<Atlas>,
    pub stamp: i64,
    pub entries: Vec<Entry>,
}

/// What has changed in one world since a cursor.
pub struct Difference {
    pub atlas: Arc<Atlas>,
    /// The state of `atlas`.
    pub cursor: Cursor,
    /// The zones that were put or deleted, some perhaps more than once. `None`: any may have been.
    pub ids: Option<Vec<ZoneId>>,
}

pub struct History(Mutex<State>);

struct State {
    atlas: Arc<Atlas>,
    stamp: i64,
    /// The last has the atlas's serial number.
    entries: VecDeque<Entry>,
    /// For each world that followers wait on: `None` until it changes, and then the last state before that.
    waiting: HashMap<WorldName, watch::Sender<Option<Cursor>>>,
}

/// A follower that waits for a change to its world. Writes to other worlds do not wake it.
pub struct Waiter<'a> {
    history: &'a History,
    world: &'a WorldName,
    /// Absent only while this is being dropped.
    last_unchanged: Option<watch::Receiver<Option<Cursor>>>,
}

impl History {
    pub fn new(StampedAtlas { atlas, stamp, entries }: StampedAtlas) -> Self {
        Self(Mutex::new(State { atlas, stamp, entries: entries.into(), waiting: HashMap::new() }))
    }

    pub fn cursor(&self) -> Cursor {
        self.0.lock().cursor()
    }

    /// Moves on to `stamped`, whose entries lead there from the present one.
    pub fn append(&self, stamped: StampedAtlas) {
        let mut state = self.0.lock();
        let before = state.cursor();
        for entry in stamped.entries {
            if !matches!(entry.touches, Touches::NoZone)
                && let Some(waiters) = state.waiting.remove(&entry.world)
            {
                waiters.send_replace(Some(before));
            }
            if state.entries.len() >= KEPT_EDITS {
                state.entries.pop_front();
            }
            state.entries.push_back(entry);
        }
        state.stamp = stamped.stamp;
        // Freeing the old snapshot can take a while, so it happens outside the lock.
        let _old = std::mem::replace(&mut state.atlas, stamped.atlas);
        drop(state);
    }

    /// Moves on to `stamped`, which may not follow from the present one.
    pub fn replace(&self, stamped: StampedAtlas) {
        let (new, mut state) = (Self::new(stamped).0.into_inner(), self.0.lock());
        let old = std::mem::replace(&mut *state, new);
        for waiters in old.waiting.values() {
            waiters.send_replace(Some(old.cursor()));
        }
        drop(state);
    }

    pub fn since(&self, cursor: Option<Cursor>, world: &WorldName, budget: &mut Budget) -> Result<Difference> {
        let state = self.0.lock();
        let mut difference = Difference { atlas: state.atlas.clone(), cursor: state.cursor(), ids: None };
        let Some(first) = cursor.and_then(|cursor| state.first_entry_after(cursor)) else { return Ok(difference) };
        // The budget is charged afterwards, to hold the lock for as short a time as possible.
        let (entries, mut ids) = (state.entries.range(first..), Some(Vec::new()));
        let steps = entries.len();
        for entry in entries.filter(|entry| entry.world == *world) {
            match (&entry.touches, &mut ids) {
                (Touches::Zone(id), Some(ids)) => ids.push(id.clone()),
                (Touches::EveryZone, _) => ids = None,
                _ => {}
            }
        }
        drop(state);
        budget.spend(steps)?;
        difference.ids = ids;
        Ok(difference)
    }

    /// Starts to watch `world` for a change. Do so before finding that it has none, so that no change is missed.
    pub fn watch<'a>(&'a self, world: &'a WorldName) -> Waiter<'a> {
        let receiver = self.0.lock().waiting.entry(world.clone()).or_default().subscribe();
        Waiter { history: self, world, last_unchanged: Some(receiver) }
    }
}

impl State {
    fn cursor(&self) -> Cursor {
        Cursor { serial: self.atlas.serial(), stamp: self.stamp }
    }

    /// Where the edits after `cursor` start in `entries`, if they are all there and it is a state of this store.
    fn first_entry_after(&self, cursor: Cursor) -> Option<usize> {
        let count = usize::try_from(self.atlas.serial().checked_sub(cursor.serial)?).ok()?;
        let first = self.entries.len().checked_sub(count)?;
        (self.entries.get(first).map_or(self.stamp, |entry| entry.follows) == cursor.stamp).then_some(first)
    }
}

impl Waiter<'_> {
    /// Returns once the world has changed.
    pub async fn changed(&mut self) {
        if let Some(receiver) = &mut self.last_unchanged {
            receiver.wait_for(Option::is_some).await.ok();
        }
    }

    /// The latest state in which the world was as when the watch began. However busy other worlds have been, the edits
    /// since then are few.
    pub fn last_unchanged(&self) -> Cursor {
        let state = self.history.0.lock();
        self.last_unchanged.as_ref().and_then(|receiver| *receiver.borrow()).unwrap_or(state.cursor())
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        let mut state = self.history.0.lock();
        self.last_unchanged = None;
        if state.waiting.get(self.world).is_some_and(|sender| sender.receiver_count() == 0) {
            state.waiting.remove(self.world);
        }
    }
}
