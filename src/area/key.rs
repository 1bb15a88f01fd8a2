//! What the cache knows a value by.

use std::hash::{Hash, Hasher};
use std::sync::Weak;

use crate::zone::ShapeVersion;

/// A key is outdated once more than one of its zones in this many is gone.
const OUTDATED_SHARE: usize = 8;

/// What a value is derived from, as a list of numbers. It names zones by their versions, so a zone that is reshaped,
/// or deleted and made again, gives another key, while one that is relabelled or copied to another world does not.
#[derive(Clone, Default)]
pub struct Key {
    words: Vec<u64>,
    /// Once any of these is gone, nobody can ask for the key again.
    versions: Vec<Weak<u64>>,
}

impl Key {
    pub fn push(&mut self, word: u64) {
        self.words.push(word);
    }

    pub fn push_version(&mut self, version: &ShapeVersion) {
        self.words.push(version.number());
        self.versions.push(version.watch());
    }

    pub fn is_stale(&self) -> bool {
        self.versions.iter().any(is_gone)
    }

    /// Whether so many of its zones have changed that little of its value would serve again.
    pub fn is_outdated(&self) -> bool {
        self.versions.iter().filter(|version| is_gone(version)).count() * OUTDATED_SHARE > self.versions.len()
    }

    /// Each `Weak` is one word, and keeps alive an allocation of three more.
    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.words) + 4 * size_of_val(&*self.versions)
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words.hash(state);
    }
}

fn is_gone(version: &Weak<u64>) -> bool {
    version.strong_count() == 0
}
