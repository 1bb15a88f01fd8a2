//! Zones as handles, and the questions about one zone that are no moves.

use std::ffi::c_char;
use std::ptr;

use zonekeeper::Result;
use zonekeeper::api::WatchedZone;

use crate::arguments::{self, fill, invalid, stale};
use crate::engine::{self, zk_engine};
use crate::handles::Handles;
use crate::point::zk_point;
use crate::reply::{failure_of, zk_reply};

/// Whichever zone has some id in some world, now or later. It follows every write.
pub struct zk_zone(WatchedZone);

static ZONES: Handles<zk_zone> = Handles::new(1);

/// A copy, so that a long question holds no lock.
pub(crate) fn find(zone: *const zk_zone) -> Result<WatchedZone> {
    ZONES.read(zone.addr(), |zone| zone.0.clone()).ok_or_else(|| stale("zone"))
}

/// What `ask` gives, from a zone that is up to date.
#[inline]
fn quickly<T>(zone: *const zk_zone, ask: impl Fn(&WatchedZone) -> Option<T>) -> Option<T> {
    ZONES.read(zone.addr(), |zone| ask(&zone.0))?.or_else(|| {
        ZONES.change(zone.addr(), |zone| {
            zone.0.prepare();
            ask(&zone.0)
        })?
    })
}

/// Sets `zone` to a handle for the zone `id` of `world`, which need not exist yet. A `world` of NULL is `default`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_zone_new(
    engine: *mut zk_engine,
    world: *const c_char,
    id: *const c_char,
    zone: *mut *mut zk_zone,
) -> *mut zk_reply {
    // SAFETY: by the rules of the interface.
    failure_of(|| unsafe {
        let place = arguments::output("zone", zone, 1)?.first_mut().ok_or_else(|| invalid("zone", "is NULL"))?;
        let handle = place.write(ptr::null_mut());
        let watched = WatchedZone::new(engine::find(engine)?, arguments::world(world)?, arguments::text("id", id)?);
        *handle = ptr::without_provenance_mut(ZONES.insert(zk_zone(watched)));
        Ok(())
    })
}

/// Frees the handle. The zone stays in its engine.
#[unsafe(no_mangle)]
pub extern "C" fn zk_zone_free(zone: *mut zk_zone) {
    ZONES.remove(zone.addr());
}

/// Sets each of `inside` to 1 if the zone holds that point, or else to 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_contains(
    zone: *mut zk_zone,
    options: *const c_char,
    points: *const zk_point,
    count: usize,
    inside: *mut u8,
) -> *mut zk_reply {
    // SAFETY: by the rules of the interface.
    failure_of(|| unsafe {
        let (points, inside) =
            (arguments::input("points", points, count)?, arguments::output("inside", inside, count)?);
        if options.is_null()
            && count == 1
            && let Some(answer) = quickly(zone, |zone| zone.contains(points[0].position()))
        {
            inside[0].write(answer.into());
            return Ok(());
        }
        let answers = test_each(zone, arguments::options(options)?, points)?;
        fill(inside, answers.into_iter().map(u8::from));
        Ok(())
    })
}

/// Apart, so that the quick way does not pay for its stack frame.
#[inline(never)]
fn test_each(zone: *mut zk_zone, options: &[u8], points: &[zk_point]) -> Result<Vec<bool>> {
    let zone = find(zone)?;
    zone.question(options).contains(zone.id(), points.iter().map(zk_point::position))
}

/// Fills `points` with `count` random points of the zone. `drawn` is how many there are: fewer if the room ran out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_sample(
    zone: *mut zk_zone,
    options: *const c_char,
    points: *mut zk_point,
    count: usize,
    drawn: *mut usize,
) -> *mut zk_reply {
    // SAFETY: by the rules of the interface.
    failure_of(|| unsafe {
        let (points, drawn) = (arguments::output("points", points, count)?, arguments::counter("drawn", drawn)?);
        if options.is_null()
            && count == 1
            && let Some(point) = quickly(zone, WatchedZone::random_point)
        {
            points[0].write(zk_point::of(point));
            *drawn = 1;
            return Ok(());
        }
        let zone = find(zone)?;
        let sample = zone.question(arguments::options(options)?).sample(zone.id(), count)?;
        *drawn = sample.len();
        fill(points, sample.into_iter().map(zk_point::of));
        Ok(())
    })
}
