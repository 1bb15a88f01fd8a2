//! A persistent map from names to values, found by hash and listed in order.

use std::borrow::Borrow;
use std::hash::Hash;
use std::ops::Bound;

use foldhash::fast::RandomState;
use imbl::shared_ptr::DefaultSharedPtr;
use imbl::{GenericHashMap, OrdSet};

use crate::limits::TEXT;

/// How many names on each side of a misspelled one are offered as what was meant.
const NEIGHBOURS: usize = 32;

/// Clones share their structure. Replacing a value, as moving a zone does, leaves the ordered half untouched.
#[derive(Clone)]
pub struct Directory<K, V> {
    values: GenericHashMap<K, V, RandomState, DefaultSharedPtr>,
    names: OrdSet<K>,
}

impl<K, V> Default for Directory<K, V> {
    fn default() -> Self {
        Self { values: GenericHashMap::default(), names: OrdSet::new() }
    }
}

impl<K: Borrow<str> + Clone + Hash + Ord, V: Clone> Directory<K, V> {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<&V> {
        self.values.get(name)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut V> {
        self.values.get_mut(name)
    }

    pub fn insert(&mut self, name: &K, value: V) -> Option<V> {
        let replaced = self.values.insert(name.clone(), value);
        if replaced.is_none() {
            self.names.insert(name.clone());
        }
        replaced
    }

    pub fn remove(&mut self, name: &str) -> Option<V> {
        let removed = self.values.remove(name)?;
        self.names.remove(name);
        Some(removed)
    }

    /// In no particular order.
    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.values.values()
    }

    pub fn names(&self) -> &OrdSet<K> {
        &self.names
    }

    /// The values in order of name, starting after `name` if one is given.
    pub fn after<'a>(&'a self, name: Option<&str>) -> impl Iterator<Item = &'a V> + use<'a, K, V> {
        let start = name.map_or(Bound::Unbounded, Bound::Excluded);
        self.names.range::<_, str>((start, Bound::Unbounded)).filter_map(|name| self.get(name.borrow()))
    }

    /// The greatest name that is not after `name`.
    pub fn at_or_before(&self, name: &str) -> Option<&K> {
        self.names.get_prev(name)
    }

    /// A bounded number of names, among which is likely to be the one that `typo` was meant to be.
    ///
    /// A slip late in a name leaves it among its neighbours in order. For an early one, the same slips are undone
    /// and looked up.
    pub fn resembling<'a>(&'a self, typo: &str) -> impl Iterator<Item = &'a str> + use<'a, K, V> {
        let before = self.names.range::<_, str>((Bound::Unbounded, Bound::Excluded(typo))).rev().take(NEIGHBOURS);
        let after = self.names.range::<_, str>((Bound::Excluded(typo), Bound::Unbounded)).take(NEIGHBOURS);
        let mended =
            likely_corrections(typo).into_iter().filter_map(|name| Some(self.values.get_key_value(name.as_str())?.0));
        mended.chain(before).chain(after).map(Borrow::borrow)
    }
}

/// `typo` in another case, and with one of its first characters dropped or swapped with the next.
fn likely_corrections(typo: &str) -> Vec<String> {
    const EARLY: usize = 16;
    if typo.len() > TEXT.max {
        return Vec::new();
    }
    let chars: Vec<char> = typo.chars().collect();
    let capitalised = chars.iter().take(1).flat_map(|first| first.to_uppercase()).chain(typo.chars().skip(1));
    let mut mended = vec![typo.to_lowercase(), capitalised.collect()];
    for at in 0..chars.len().min(EARLY) {
        let mut edited = chars.clone();
        if at > 0 {
            edited.swap(at - 1, at);
            mended.push(edited.iter().collect());
        }
        mended.push(chars[..at].iter().chain(&chars[at + 1..]).collect());
    }
    mended
}
