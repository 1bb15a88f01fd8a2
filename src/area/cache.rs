//! Keeps what is costly to derive from zones, within a limit on its bytes, dropping the least recently used first.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, Weak};

use foldhash::HashMap;

use super::key::Key;
use super::layers::Layers;
use super::part::Combined;
use super::shortcut::Shortcut;
use crate::error::Error;

/// The cache's own records of an entry.
const BYTES_PER_ENTRY: usize = 512;

/// About what a shortcut takes in the table, besides its own list of numbers.
const BYTES_PER_SHORTCUT: usize = 192;
/// All shortcuts together may take the cache's size divided by this, in addition to that size.
const SHORTCUT_SHARE: usize = 64;

#[derive(Clone)]
pub enum Value {
    Combined(Arc<Combined>),
    Layers(Arc<Layers>),
    /// The error of a build that was too large, and the steps that it was given. No smaller budget is worth trying.
    Refusal(Error, u64),
    /// The latest area of a lineage, which the entry holds even once it is stale: the next one starts from its work.
    Precedent(Arc<Layers>),
}

pub struct Entry {
    pub value: Value,
    key: Arc<Key>,
    /// The entries of the combinations that the value holds on to. Dropping one of them alone would free nothing.
    holds: Vec<Arc<Entry>>,
    last_used: AtomicU64,
    /// As last weighed. It changes only under the table's write lock.
    bytes: AtomicUsize,
    /// The sum of the `bytes` of all entries that exist, in the table or not.
    live_bytes: Arc<AtomicUsize>,
    /// Its [`Self::growth`] when it was last weighed.
    weighed_growth: AtomicUsize,
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.set_bytes(0);
    }
}

/// Tells the cache that an entry's geometry is in use, so that it goes on counting it.
#[derive(Clone)]
pub struct Hold {
    _entry: Arc<Entry>,
}

impl Hold {
    pub(super) fn on(entry: &Arc<Entry>) -> Self {
        Self { _entry: entry.clone() }
    }
}

impl std::fmt::Debug for Hold {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Hold")
    }
}

impl Entry {
    fn set_bytes(&self, bytes: usize) {
        self.live_bytes.fetch_add(bytes, Relaxed);
        self.live_bytes.fetch_sub(self.bytes.swap(bytes, Relaxed), Relaxed);
    }

    /// What the cache needs room for to keep it.
    #[cfg(feature = "server")]
    pub fn total_bytes(self: &Arc<Self>) -> usize {
        self.with_held().into_iter().map(|entry| entry.weight()).sum()
    }

    /// A precedent keeps alive the shapes of obstacles that are gone, which nothing else counts, so those must be few.
    fn is_stale(&self) -> bool {
        let is_precedent = matches!(self.value, Value::Precedent(_));
        self.key.is_stale() || (is_precedent && self.holds.iter().any(|held| held.key.is_outdated()))
    }

    /// Counts what any query may add to the value: a combination's region, and the edges of clumps.
    fn growth(&self) -> usize {
        match &self.value {
            Value::Combined(combined) => combined.has_region().into(),
            Value::Layers(layers) => layers.clumps.as_ref().map_or(0, |clumps| clumps.growth()),
            Value::Refusal(..) | Value::Precedent(_) => 0,
        }
    }

    fn has_grown(&self) -> bool {
        self.growth() != self.weighed_growth.load(Relaxed) || self.holds.iter().any(|held| held.has_grown())
    }

    fn weight(&self) -> usize {
        let value = match &self.value {
            Value::Combined(combined) => combined.heap_bytes(),
            Value::Layers(layers) => layers.heap_bytes(),
            Value::Refusal(..) | Value::Precedent(_) => 0,
        };
        BYTES_PER_ENTRY + self.key.heap_bytes() + value
    }

    /// This entry and all that it holds, each once, and each before those that it holds.
    fn with_held(self: &Arc<Self>) -> Vec<&Arc<Self>> {
        fn visit<'a>(entry: &'a Arc<Entry>, found: &mut Vec<&'a Arc<Entry>>) {
            if found.iter().all(|other| !Arc::ptr_eq(other, entry)) {
                entry.holds.iter().for_each(|held| visit(held, found));
                found.push(entry);
            }
        }
        let mut found = Vec::new();
        visit(self, &mut found);
        found.reverse();
        found
    }
}

/// Lets areas share what they have built, across snapshots, worlds and threads. Clones share one cache.
///
/// An [`Area`](crate::Area) keeps its own geometry for as long as it lives, so a game that holds on to its areas needs
/// no cache. One that asks for an area anew, say after every change to the atlas, passes a cache to
/// [`Area::cached_in`](crate::Area::cached_in), and only areas whose zones did change are built again. No answer
/// depends on what is cached.
#[derive(Clone)]
pub struct AreaCache(Arc<Shared>);

struct Shared {
    max_bytes: usize,
    clock: AtomicU64,
    live_bytes: Arc<AtomicUsize>,
    table: RwLock<Table>,
}

#[derive(Default)]
struct Table {
    entries: HashMap<Arc<Key>, Arc<Entry>>,
    bytes: usize,
    shortcuts: HashMap<Shortcut, Weak<Entry>>,
    shortcut_bytes: usize,
}

impl AreaCache {
    /// An empty cache that holds at most `max_bytes`.
    pub fn new(max_bytes: usize) -> Self {
        Self(Arc::new(Shared {
            max_bytes,
            clock: AtomicU64::new(0),
            live_bytes: Arc::default(),
            table: RwLock::default(),
        }))
    }

    /// How many bytes it holds.
    pub fn bytes(&self) -> usize {
        self.read().bytes
    }

    /// Frees the areas that were made from zones which no snapshot has any longer. A full cache does this by itself.
    pub fn drop_stale(&self) {
        let entries: Vec<_> = self.read().entries.values().cloned().collect();
        let mut stale: Vec<_> = entries.into_iter().filter(|entry| entry.is_stale()).collect();
        // The entries are freed after the lock is, since `stale` holds them.
        self.write().remove_unused(&mut stale, 0);
        drop(stale);

        let table = &mut *self.write();
        for (shortcut, _) in table.shortcuts.extract_if(|_, entry| entry.strong_count() == 0) {
            table.shortcut_bytes -= BYTES_PER_SHORTCUT + shortcut.heap_bytes();
        }
    }

    /// The bytes of the areas that are still in use, though it has dropped them or never had room for them.
    #[cfg(feature = "server")]
    pub(crate) fn bytes_outside(&self) -> usize {
        let table = self.read();
        self.0.live_bytes.load(Relaxed).saturating_sub(table.bytes)
    }

    #[cfg(feature = "server")]
    pub(crate) fn max_bytes(&self) -> usize {
        self.0.max_bytes
    }

    pub(super) fn follow(&self, shortcut: &Shortcut) -> Option<Arc<Entry>> {
        let entry = self.read().shortcuts.get(shortcut)?.upgrade()?;
        if entry.has_grown() {
            self.keep(&entry);
        }
        self.touch(&entry);
        Some(entry)
    }

    /// Every write leads to new shortcuts, so all are dropped when they fill their share. That loses no built area.
    pub(super) fn add_shortcut(&self, shortcut: Shortcut, entry: &Arc<Entry>) {
        let (bytes, mut table) = (BYTES_PER_SHORTCUT + shortcut.heap_bytes(), self.write());
        if table.shortcut_bytes + bytes > self.0.max_bytes / SHORTCUT_SHARE {
            table.shortcuts.clear();
            table.shortcut_bytes = 0;
        }
        table.shortcuts.insert(shortcut, Arc::downgrade(entry));
        table.shortcut_bytes += bytes;
    }

    pub(super) fn get(&self, key: &Key) -> Option<Arc<Entry>> {
        let entry = self.read().entries.get(key).cloned()?;
        self.touch(&entry);
        Some(entry)
    }

    /// A new entry, or the one that another thread has made meanwhile. It is not kept if it does not fit.
    pub(super) fn insert(&self, key: Key, value: Value, holds: Vec<Arc<Entry>>) -> Arc<Entry> {
        let entry = match self.get(&key) {
            Some(entry) if !matches!(value, Value::Refusal(..) | Value::Precedent(_)) => entry,
            _ => Arc::new(Entry {
                value,
                key: Arc::new(key),
                holds,
                last_used: 0.into(),
                bytes: 0.into(),
                live_bytes: self.0.live_bytes.clone(),
                weighed_growth: 0.into(),
            }),
        };
        self.keep(&entry);
        entry
    }

    /// Keeps `entry` and all that it holds, at their present weight, and makes room for them.
    pub(super) fn keep(&self, entry: &Arc<Entry>) {
        entry.with_held().into_iter().for_each(|entry| entry.weighed_growth.store(entry.growth(), Relaxed));
        let weighed: Vec<_> = entry.with_held().into_iter().map(|entry| (entry, entry.weight())).collect();
        let needed: usize = weighed.iter().map(|(_, bytes)| bytes).sum();
        if needed > self.0.max_bytes {
            let mut table = self.write();
            table.remove(entry);
            for (entry, bytes) in weighed.into_iter().filter(|(entry, _)| !table.has(entry)) {
                entry.set_bytes(bytes);
            }
            return;
        }
        if self.bytes() + needed > self.0.max_bytes {
            self.drop_stale();
        }
        self.touch(entry);
        let mut table = self.write();
        let mut dropped = Vec::new();
        for (entry, bytes) in weighed {
            dropped.extend(table.put(entry, bytes));
        }
        if table.bytes > self.0.max_bytes {
            // An eighth is cleared at once, so that the entries need not be sorted for each new one.
            dropped.extend(table.shrink(needed.max(self.0.max_bytes - self.0.max_bytes / 8), self.0.max_bytes));
        }
        drop(table);
    }

    /// What an entry holds counts as used later than the entry, and so is never dropped before it.
    fn touch(&self, entry: &Entry) {
        entry.last_used.store(self.0.clock.fetch_add(1, Relaxed), Relaxed);
        entry.holds.iter().for_each(|held| self.touch(held));
    }

    fn read(&self) -> RwLockReadGuard<'_, Table> {
        self.0.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Table> {
        self.0.table.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Debug for AreaCache {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "AreaCache({} of {} bytes)", self.bytes(), self.0.max_bytes)
    }
}

impl Table {
    /// Returns the entry that had its key.
    fn put(&mut self, entry: &Arc<Entry>, bytes: usize) -> Option<Arc<Entry>> {
        let replaced = self.entries.insert(entry.key.clone(), entry.clone());
        self.bytes -= replaced.as_ref().map_or(0, |replaced| replaced.bytes.load(Relaxed));
        entry.set_bytes(bytes);
        self.bytes += bytes;
        replaced
    }

    fn has(&self, entry: &Arc<Entry>) -> bool {
        self.entries.get(&entry.key).is_some_and(|kept| Arc::ptr_eq(kept, entry))
    }

    fn remove(&mut self, entry: &Arc<Entry>) {
        if self.has(entry) {
            self.entries.remove(&entry.key);
            self.bytes -= entry.bytes.load(Relaxed);
        }
    }

    /// Takes out unused entries until `goal` bytes are left. Taking out one that is in use frees nothing, so that is
    /// done only to stay within `max`. The caller drops the result, which frees them, once it has let go of the lock.
    fn shrink(&mut self, goal: usize, max: usize) -> Vec<Arc<Entry>> {
        let mut entries: Vec<_> = self.entries.values().cloned().collect();
        self.remove_unused(&mut entries, goal);
        for entry in &entries {
            if self.bytes > max {
                self.remove(entry);
            }
        }
        entries
    }

    /// Sorts `candidates`, oldest first, and takes out those that nobody is using, until `goal` bytes are left.
    fn remove_unused(&mut self, candidates: &mut [Arc<Entry>], goal: usize) {
        /// One reference is the table's, and one is in `candidates`.
        const OWN_REFERENCES: usize = 2;
        candidates.sort_by_cached_key(|entry| entry.last_used.load(Relaxed));
        // For each entry, how many of those that were taken out hold it. An entry is older than what it holds.
        let mut removed_holders = HashMap::<*const Entry, usize>::default();
        for entry in &*candidates {
            let unused_references = OWN_REFERENCES + removed_holders.get(&Arc::as_ptr(entry)).unwrap_or(&0);
            if self.bytes > goal && self.has(entry) && Arc::strong_count(entry) <= unused_references {
                self.remove(entry);
                // It is about to be freed, and must not pass for one in use meanwhile.
                entry.set_bytes(0);
                entry.holds.iter().for_each(|held| *removed_holders.entry(Arc::as_ptr(held)).or_default() += 1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Area, AreaSpec, Atlas, Budget, Change, Definition, Purpose};

    /// A pond less a margin, of about the same size for any margin.
    fn built(cache: &AreaCache, atlas: &Atlas, margin: f64) -> Area {
        let area = atlas.area("farm", AreaSpec::zone("pond").margin(margin)).unwrap().cached_in(cache);
        area.prepare(Purpose::Contains, &mut Budget::unlimited()).unwrap();
        area
    }

    #[test]
    fn an_area_in_use_is_dropped_last_and_is_counted_for_as_long_as_it_lives() {
        let pond = Definition::circle("pond", [0, 0], 50.0).unwrap();
        let atlas = Atlas::new().apply([Change::put("farm", pond)]).unwrap();
        let each = built(&AreaCache::new(usize::MAX), &atlas, 1.0).built_bytes();
        let cache = AreaCache::new(4 * each);

        let oldest = built(&cache, &atlas, 1.0);
        (2..20).for_each(|margin| drop(built(&cache, &atlas, margin.into())));
        assert_eq!(cache.bytes_outside(), 0);

        let held: Vec<_> = (2..20).map(|margin| built(&cache, &atlas, margin.into())).chain([oldest]).collect();
        assert!(cache.bytes() <= 4 * each);
        assert_eq!(cache.bytes() + cache.bytes_outside(), held.iter().map(Area::built_bytes).sum::<usize>());
        drop(held);
        assert_eq!(cache.bytes_outside(), 0);

        let too_small = AreaCache::new(1);
        let unkept = built(&too_small, &atlas, 1.0);
        assert_eq!((too_small.bytes(), too_small.bytes_outside()), (0, unkept.built_bytes()));
    }

    #[test]
    fn a_forest_is_kept_for_the_next_build_only_while_most_of_its_trees_stand() {
        let id = |index: i32| format!("tree-{index}");
        let tree = |index| Definition::circle(&id(index), [index % 10 * 9 + 5, index / 10 * 9 + 5], 1.0).unwrap();
        let ground = Definition::rect("ground", [0, 0], [100, 100]).unwrap();
        let zones = (0..100).map(|index| tree(index).with_tags(["solid"])).chain([ground]);
        let mut atlas = Atlas::new().apply(zones.map(|zone| Change::put("wood", zone))).unwrap();
        let (cache, spec) = (AreaCache::new(usize::MAX), AreaSpec::zone("ground").exclude_tag(["solid"]).margin(0.5));
        let area = atlas.area("wood", spec).unwrap().cached_in(&cache);
        area.prepare(Purpose::Move, &mut Budget::unlimited()).unwrap();
        drop(area);

        let whole = cache.bytes();
        let mut left_without = |felled: std::ops::Range<i32>| {
            atlas = atlas.apply(felled.map(|index| Change::delete("wood", &id(index)))).unwrap();
            cache.drop_stale();
            cache.bytes()
        };
        assert_eq!(left_without(0..5), whole);
        assert!(left_without(5..20) < whole / 100);
    }
}
