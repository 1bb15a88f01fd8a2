//! The C library `tg`.

use anyhow::{Result, ensure};
use zonekeeper::geometry::Point;

/// A ring in `tg`, with its fastest index.
pub struct Tg(*mut tg_geom_sys::tg_ring);

impl Tg {
    pub fn new(ring: &[Point]) -> Result<Self> {
        let closed: Vec<_> =
            ring.iter().chain(ring.first()).map(|&Point { x, y }| tg_geom_sys::tg_point { x, y }).collect();
        // SAFETY: the pointer and the length describe `closed`, which `tg` copies.
        let ring = unsafe {
            tg_geom_sys::tg_ring_new_ix(closed.as_ptr(), closed.len().try_into()?, tg_geom_sys::tg_index_TG_YSTRIPES)
        };
        ensure!(!ring.is_null(), "tg is out of memory");
        Ok(Self(ring))
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        // SAFETY: the ring is alive, and `tg` documents that a ring may be used as a geometry.
        unsafe { tg_geom_sys::tg_geom_intersects_xy(self.0.cast(), point.x, point.y) }
    }
}

impl Drop for Tg {
    fn drop(&mut self) {
        // SAFETY: the ring is not used again.
        unsafe { tg_geom_sys::tg_ring_free(self.0) }
    }
}
