//! Keeps what is costly to derive from regions, within a limit on its bytes.

use std::any::{Any, TypeId};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use crate::error::{Code, Error, Result};
use crate::geometry::Region;

/// The cache's own records of an entry, and a first guess at an entry's size.
const BYTES_PER_ENTRY: usize = 512;
const TYPICAL_BYTES: usize = 64 << 10;

/// A value that the cache can hold.
pub trait Weigh: Send + Sync + 'static {
    fn heap_bytes(&self) -> usize;
}

/// What a value is derived from. Regions never change, so a zone that is reshaped, or deleted and made again, has
/// another region and so another key, whatever its id and revision.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    regions: Vec<Identity>,
    parameter: u64,
}

impl Key {
    pub fn new<'a>(regions: impl IntoIterator<Item = &'a Arc<Region>>, parameter: u64) -> Self {
        Self { regions: regions.into_iter().map(|region| Identity(Arc::downgrade(region))).collect(), parameter }
    }
}

/// Frees the region's contents with its zone, but keeps its address from being used again.
#[derive(Clone)]
struct Identity(Weak<Region>);

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Eq for Identity {}

impl Hash for Identity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

#[derive(Clone)]
struct Entry {
    value: Result<Arc<dyn Any + Send + Sync>>,
    bytes: usize,
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<(TypeId, Key), Entry> for ByBytes {
    fn weight(&self, (_, key): &(TypeId, Key), entry: &Entry) -> u64 {
        (BYTES_PER_ENTRY + key.regions.len() * size_of::<Region>() + entry.bytes) as u64
    }
}

pub struct AreaCache(Cache<(TypeId, Key), Entry, ByBytes>);

impl AreaCache {
    pub fn new(max_bytes: usize) -> Self {
        let mut options = OptionsBuilder::new();
        // One shard, so that one large area may use all of the room.
        options
            .shards(1)
            .weight_capacity(max_bytes as u64)
            .estimated_items_capacity((max_bytes / TYPICAL_BYTES).max(1));
        let options = options.build().expect("the capacity is set");
        Self(Cache::with_options(options, ByBytes, DefaultHashBuilder::default(), DefaultLifecycle::default()))
    }

    pub fn bytes(&self) -> u64 {
        self.0.weight()
    }

    /// The `T` for `key`. Requests that arrive while it is being built wait for it, and one of them takes over if
    /// the first is cancelled. That it is too large to build is remembered too.
    pub async fn get_or_build<T: Weigh>(&self, key: Key, build: impl Future<Output = Result<T>>) -> Result<Arc<T>> {
        let entry = async {
            match build.await {
                Ok(value) => Ok(Entry { bytes: size_of::<T>() + value.heap_bytes(), value: Ok(Arc::new(value)) }),
                Err(error) if error.code == Code::TooLarge => Ok(Entry { bytes: 0, value: Err(error) }),
                Err(error) => Err(error),
            }
        };
        let value = self.0.get_or_insert_async(&(TypeId::of::<T>(), key), entry).await?.value?;
        value.downcast().map_err(|_| Error::internal("a cached area has the wrong type"))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    impl Weigh for usize {
        fn heap_bytes(&self) -> usize {
            *self
        }
    }

    #[tokio::test]
    async fn requests_that_arrive_together_share_one_build() {
        let (cache, builds) = (AreaCache::new(1 << 20), AtomicUsize::new(0));
        let get = || {
            cache.get_or_build(Key::new([], 1), async {
                tokio::task::yield_now().await;
                Ok(builds.fetch_add(1, Ordering::Relaxed))
            })
        };
        let (first, second) = tokio::join!(get(), get());
        assert_eq!([first, second, get().await].map(|value| *value.unwrap()), [0; 3]);
    }

    #[tokio::test]
    async fn a_refusal_is_remembered_only_if_a_retry_would_meet_it_again() {
        let cache = AreaCache::new(1 << 20);
        for (parameter, code, retried) in [(1, Code::TooLarge, false), (2, Code::Overloaded, true)] {
            let refused = cache.get_or_build::<usize>(Key::new([], parameter), async { Err(Error::new(code, "")) });
            assert!(refused.await.is_err());
            assert_eq!(cache.get_or_build(Key::new([], parameter), async { Ok(1) }).await.is_ok(), retried);
        }
    }

    #[tokio::test]
    async fn a_value_larger_than_the_cache_is_given_but_not_kept() {
        let cache = AreaCache::new(1000);
        assert_eq!(*cache.get_or_build(Key::new([], 1), async { Ok(5000) }).await.unwrap(), 5000);
        assert_eq!(cache.bytes(), 0);
    }
}
