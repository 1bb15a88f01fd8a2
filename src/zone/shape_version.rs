//! Tells apart the shapes that zones have had, for caches of what is derived from them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

/// Names one compiled shape for as long as any zone has it. A change to labels alone keeps it. No answer depends on it.
#[derive(Clone)]
pub struct ShapeVersion(Arc<u64>);

impl ShapeVersion {
    pub(super) fn new() -> Self {
        Self(Arc::new(unique_number()))
    }

    pub fn number(&self) -> u64 {
        *self.0
    }

    /// Dies when the last zone with this shape is dropped.
    pub fn watch(&self) -> Weak<u64> {
        Arc::downgrade(&self.0)
    }
}

/// A number that this process has not given out before, and never 0.
pub fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
