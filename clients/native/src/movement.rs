//! Moving inside a zone. Each call takes many queries, and one that has no answer fails alone.

use std::ffi::c_char;

use zonekeeper::api::{Alone, Moves};
use zonekeeper::{Code, Path, Position, Result};

use crate::arguments::{self, check_room, fill};
use crate::point::zk_point;
use crate::reply::{failure_of, zk_reply};
use crate::zone::{self, zk_zone};

/// In a result's `error`: the query was answered. With any other, the rest of the result is 0.
pub const ZK_OK: u8 = 0;
/// A start or a goal is further outside the zone than `snap`.
pub const ZK_OUTSIDE_ZONE: u8 = 1;
/// No allowed point is in sight.
pub const ZK_NO_ROOM: u8 = 2;
/// A start or a goal gives no height, and several floors lie there.
pub const ZK_NEEDS_HEIGHT: u8 = 3;

/// The two ends of a step or a trip.
#[repr(C)]
pub struct zk_move {
    pub from: zk_point,
    pub to: zk_point,
}

/// The allowed point that is closest to another.
#[repr(C)]
#[derive(Default)]
pub struct zk_nearest_result {
    pub point: zk_point,
    /// From the given point to the allowed area: 0 inside it.
    pub distance: f64,
    /// From the given point to the allowed area's boundary, in the plane.
    pub boundary_distance: f64,
    /// 1 if the given point is allowed.
    pub inside: u8,
    pub error: u8,
}

/// How far a straight step gets.
#[repr(C)]
#[derive(Default)]
pub struct zk_ray_result {
    /// Where it ends.
    pub point: zk_point,
    /// With a hit, the boundary's unit normal there, pointing inward.
    pub normal: zk_point,
    /// How much of the step was taken, from 0 to 1.
    pub fraction: f64,
    /// How far the start was moved to reach the allowed area, or 0 if that is no more than `snap`.
    pub start_moved: f64,
    /// 1 if the boundary stopped it.
    pub hit: u8,
    pub error: u8,
}

/// A way that stays inside.
#[repr(C)]
#[derive(Default)]
pub struct zk_path_result {
    /// Measured in the plane.
    pub length: f64,
    /// Of its links, and of the rest of its length by the `costs`.
    pub cost: f64,
    /// How far the start was moved to reach the allowed area, or 0 if that is no more than `snap`.
    pub start_moved: f64,
    /// The same for the goal.
    pub goal_moved: f64,
    /// The index of its start in the call's `points`.
    pub first_point: u32,
    /// How many points it has, both ends included.
    pub point_count: u32,
    /// How many links it takes. The route's own reply, through `zk_call`, says which.
    pub link_count: u32,
    /// 1 if it reaches the goal.
    pub found: u8,
    pub error: u8,
}

/// Sets each of `results` to the allowed point that is closest to that one of `points`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_nearest(
    zone: *mut zk_zone,
    options: *const c_char,
    points: *const zk_point,
    count: usize,
    results: *mut zk_nearest_result,
) -> *mut zk_reply {
    // SAFETY: by the rules of the interface.
    failure_of(|| unsafe {
        let (points, results) = (starts_of("points", points, count)?, arguments::output("results", results, count)?);
        let answers = ask(zone, options, |moves| moves.nearest(points))?.map(|answer| match answer {
            Ok(it) => zk_nearest_result {
                point: zk_point::of(it.point),
                distance: it.distance,
                boundary_distance: it.boundary_distance,
                inside: it.inside.into(),
                error: ZK_OK,
            },
            Err(code) => zk_nearest_result { error: error_of(code), ..Default::default() },
        });
        fill(results, answers);
        Ok(())
    })
}

/// Sets each of `results` to how far that one of `steps` gets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_raycast(
    zone: *mut zk_zone,
    options: *const c_char,
    steps: *const zk_move,
    count: usize,
    results: *mut zk_ray_result,
) -> *mut zk_reply {
    // SAFETY: by the rules of the interface.
    failure_of(|| unsafe {
        let (steps, results) = (ends_of("steps", steps, count)?, arguments::output("results", results, count)?);
        let answers = ask(zone, options, |moves| moves.raycast(steps))?.map(|answer| match answer {
            Ok(it) => zk_ray_result {
                point: zk_point::of(it.point),
                normal: it.normal.map(zk_point::of).unwrap_or_default(),
                fraction: it.fraction,
                start_moved: it.start_moved.unwrap_or(0.0),
                hit: it.hit.into(),
                error: ZK_OK,
            },
            Err(code) => zk_ray_result { error: error_of(code), ..Default::default() },
        });
        fill(results, answers);
        Ok(())
    })
}

/// Finds the shortest way for each of `trips`, and lays their points end to end in `points`. `needed` is how many those
/// are. If that is more than `capacity`, it is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_path(
    zone: *mut zk_zone,
    options: *const c_char,
    trips: *const zk_move,
    count: usize,
    results: *mut zk_path_result,
    points: *mut zk_point,
    capacity: usize,
    needed: *mut usize,
) -> *mut zk_reply {
    // SAFETY: by the rules of the interface.
    failure_of(|| unsafe {
        let (needed, trips) = (arguments::counter("needed", needed)?, ends_of("trips", trips, count)?);
        let paths = ask(zone, options, |moves| moves.path(trips))?;
        write_paths(paths.collect(), results, points, capacity, needed)
    })
}

/// As `zk_path`, from each of `starts` to a random target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_wander(
    zone: *mut zk_zone,
    options: *const c_char,
    starts: *const zk_point,
    count: usize,
    results: *mut zk_path_result,
    points: *mut zk_point,
    capacity: usize,
    needed: *mut usize,
) -> *mut zk_reply {
    // SAFETY: by the rules of the interface.
    failure_of(|| unsafe {
        let (needed, starts) = (arguments::counter("needed", needed)?, starts_of("starts", starts, count)?);
        let paths = ask(zone, options, |moves| moves.wander(starts))?;
        write_paths(paths.collect(), results, points, capacity, needed)
    })
}

unsafe fn ask<T>(zone: *mut zk_zone, options: *const c_char, moves: impl FnOnce(Moves) -> Result<T>) -> Result<T> {
    let zone = zone::find(zone)?;
    // SAFETY: by the rules of the interface.
    zone.question(unsafe { arguments::options(options) }?).moves(zone.id(), moves)
}

unsafe fn starts_of(name: &str, points: *const zk_point, count: usize) -> Result<Vec<[Position; 1]>> {
    // SAFETY: by the rules of the interface.
    Ok(unsafe { arguments::input(name, points, count) }?.iter().map(|point| [point.position()]).collect())
}

unsafe fn ends_of(name: &str, moves: *const zk_move, count: usize) -> Result<Vec<[Position; 2]>> {
    // SAFETY: by the rules of the interface.
    Ok(unsafe { arguments::input(name, moves, count) }?
        .iter()
        .map(|it| [it.from.position(), it.to.position()])
        .collect())
}

unsafe fn write_paths(
    paths: Vec<Alone<Path>>,
    results: *mut zk_path_result,
    points: *mut zk_point,
    capacity: usize,
    needed: &mut usize,
) -> Result<()> {
    // SAFETY: by the rules of the interface.
    let (results, points) = unsafe {
        (arguments::output("results", results, paths.len())?, arguments::output("points", points, capacity)?)
    };
    let all_points = || paths.iter().flatten().flat_map(|path| &path.points);
    *needed = all_points().count();
    check_room("points", capacity, *needed)?;
    fill(points, all_points().map(|&point| zk_point::of(point)));

    let mut end = 0;
    let answers = paths.iter().map(|answer| match answer {
        Ok(path) => {
            let (first_point, point_count) = (end, path.points.len() as u32);
            end += point_count;
            zk_path_result {
                length: path.length,
                cost: path.cost,
                link_count: path.links.len() as u32,
                start_moved: path.start_moved.unwrap_or(0.0),
                goal_moved: path.goal_moved.unwrap_or(0.0),
                first_point,
                point_count,
                found: path.found.into(),
                error: ZK_OK,
            }
        }
        Err(code) => zk_path_result { error: error_of(code), ..Default::default() },
    });
    fill(results, answers);
    Ok(())
}

fn error_of(code: &str) -> u8 {
    match code {
        _ if code == Code::OutsideZone.label() => ZK_OUTSIDE_ZONE,
        _ if code == Code::NeedsHeight.label() => ZK_NEEDS_HEIGHT,
        _ => ZK_NO_ROOM,
    }
}
