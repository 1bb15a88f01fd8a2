//! Which zones hold each of many points.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use zonekeeper::api::Question;
use zonekeeper::{Lists, Result, Zone};

use crate::arguments::{self, check_room, fill};
use crate::engine::{self, zk_engine};
use crate::point::zk_point;
use crate::reply::{failure_of, zk_reply};

/// A zone that holds a point.
#[repr(C)]
pub struct zk_found {
    /// In one engine, equal keys mean equal ids, so what a key stands for may be kept. A write gives a zone a new key.
    pub key: u64,
    /// Where its id starts in `ids`. A NUL follows it.
    pub id_start: u32,
    /// The bytes in its id.
    pub id_length: u32,
}

/// The caller's room for the answer of `zk_locate`. If either buffer is short, that is an error, and the two counts say how
/// long they must be.
#[repr(C)]
pub struct zk_located {
    /// The zones of the first point, then those of the second, and so on.
    pub zones: *mut zk_found,
    pub zone_capacity: usize,
    /// Set by the call.
    pub zone_count: usize,
    /// The text of their ids.
    pub ids: *mut u8,
    pub id_capacity: usize,
    /// Set by the call: how many bytes of `ids` are used.
    pub id_bytes: usize,
}

/// Finds the zones of `world` that hold each point: by priority, then smallest first. `starts` has room for `count + 1`
/// numbers: the zones of point `i` are those from `starts[i]` up to `starts[i + 1]`. A `world` of NULL is `default`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_locate(
    engine: *mut zk_engine,
    world: *const c_char,
    options: *const c_char,
    points: *const zk_point,
    count: usize,
    starts: *mut u32,
    located: *mut zk_located,
) -> *mut zk_reply {
    // SAFETY: by the rules of the interface.
    failure_of(|| unsafe {
        let located = arguments::output("located", located, 1)?[0].assume_init_mut();
        (located.zone_count, located.id_bytes) = (0, 0);
        let points = arguments::input("points", points, count)?;
        let room = Room {
            starts: arguments::output("starts", starts, count + 1)?,
            zones: arguments::output("zones", located.zones, located.zone_capacity)?,
            ids: arguments::output("ids", located.ids, located.id_capacity)?,
        };
        let (engine, world, options) =
            (&engine::find(engine)?, &arguments::world(world)?, arguments::options(options)?);
        let (points, question) = (points.iter().map(zk_point::position), Question { engine, world, options });
        question.locate(points, |found| room.take(found, located))?
    })
}

struct Room<'a> {
    starts: &'a mut [MaybeUninit<u32>],
    zones: &'a mut [MaybeUninit<zk_found>],
    ids: &'a mut [MaybeUninit<u8>],
}

impl Room<'_> {
    /// Writes what fits, and counts it all. The engine's limit on the ids in a reply keeps each count within 32 bits.
    fn take(self, found: &Lists<&Arc<Zone>>, located: &mut zk_located) -> Result<()> {
        let mut end = 0;
        let ends = found.iter().map(|zones| {
            end += zones.len() as u32;
            end
        });
        fill(self.starts, [0].into_iter().chain(ends));

        let mut bytes = 0;
        for (index, zone) in found.items().iter().enumerate() {
            let id = zone.id().as_str().as_bytes();
            let text = self.ids.get_mut(bytes..=bytes + id.len()).and_then(<[_]>::split_last_mut);
            if let (Some(entry), Some((nul, text))) = (self.zones.get_mut(index), text) {
                entry.write(zk_found { key: zone.key(), id_start: bytes as u32, id_length: id.len() as u32 });
                text.write_copy_of_slice(id);
                nul.write(0);
            }
            bytes += id.len() + 1;
        }
        (located.zone_count, located.id_bytes) = (found.items().len(), bytes);
        check_room("zones", self.zones.len(), located.zone_count)?;
        check_room("ids", self.ids.len(), bytes)
    }
}
