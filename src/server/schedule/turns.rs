//! A queue for each key, which exists for as long as anyone is in it.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard};

/// Those who wait for one key take turns in order, and can leave a `T` for those behind them.
pub struct Turns<K, T>(parking_lot::Mutex<HashMap<K, Weak<Mutex<T>>>>);

impl<K, T> Default for Turns<K, T> {
    fn default() -> Self {
        Self(parking_lot::Mutex::default())
    }
}

impl<K: Eq + Hash, T: Default> Turns<K, T> {
    /// The turn lasts until the result is dropped.
    pub async fn take(&self, key: K) -> OwnedMutexGuard<T> {
        self.queue(key).lock_owned().await
    }

    fn queue(&self, key: K) -> Arc<Mutex<T>> {
        let mut queues = self.0.lock();
        queues.retain(|_, queue| queue.strong_count() > 0);
        let slot = queues.entry(key).or_default();
        let queue = slot.upgrade().unwrap_or_default();
        *slot = Arc::downgrade(&queue);
        queue
    }
}
