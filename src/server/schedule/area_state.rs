//! What all requests share about areas: the cache, the builds under way, and their counts.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::turns::Turns;
use crate::area::{Area, AreaCache, AreaSpec, Purpose};
use crate::error::{Code, Result};

/// An area that is too large is logged this often at most, since every request for it would log it.
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

pub struct Areas {
    pub cache: AreaCache,
    pub built: AtomicU64,
    /// Builds whose result did not fit the cache, and builds that were refused for their size.
    pub too_large: AtomicU64,
    last_warning: parking_lot::Mutex<Option<Instant>>,
    /// Queues the requests for the same area of one world. One that builds it passes it to those behind it.
    pub requests: Turns<(String, AreaSpec, Purpose), Option<Recent>>,
    /// Queues the builds from the same zones, so that copies of a world do not each build the same area.
    pub builds: Turns<u64, ()>,
}

pub struct Recent {
    /// The area shows every write that was answered before this.
    pub as_of: Instant,
    pub area: Area,
}

impl Areas {
    pub fn new(max_bytes: usize) -> Self {
        Self {
            cache: AreaCache::new(max_bytes),
            built: 0.into(),
            too_large: 0.into(),
            last_warning: None.into(),
            requests: Turns::default(),
            builds: Turns::default(),
        }
    }

    /// Counts a build, and tells the operator if its area is too large to keep or to build.
    pub fn count(&self, area: &Area, outcome: &Result<()>) {
        self.built.fetch_add(u64::from(outcome.is_ok()), Relaxed);
        let (bytes, room) = (area.built_bytes(), self.cache.max_bytes());
        let problem = match outcome {
            Err(error) if error.code == Code::TooLarge => error.for_operator(),
            Ok(()) if bytes > room && room > 0 => format!(
                "it takes {bytes} bytes and --area-cache is {room}, so every request builds it again; raise that, give \
                 circles fewer segments, or exclude fewer zones"
            ),
            _ => return,
        };
        self.too_large.fetch_add(1, Relaxed);
        let mut last = self.last_warning.lock();
        if last.is_none_or(|last| last.elapsed() >= WARNING_INTERVAL) {
            *last = Some(Instant::now());
            let world = area.world().map(|world| world.name().as_str());
            tracing::warn!(world, area = ?area.base_name(), "an area is too large: {problem}");
        }
    }
}
