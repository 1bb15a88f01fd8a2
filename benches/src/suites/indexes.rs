//! What it costs to build an index, and what a world's index gives back, in process.
//!
//! Ours also prove the outline valid and triangulate it, which the peers do not.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use geo::{Contains, Coord};
use zonekeeper::geometry::{Bounds, Point};
use zonekeeper::{Atlas, Budget, Change, Definition, LocateOptions, Zone};

use crate::harness::Figure::{Bytes, Seconds};
use crate::harness::shapes::{self, Named, Random};
use crate::harness::{Report, Target, heap_bytes_of, race};
use crate::peers::{GeoWorld, Tg, geo_interval_tree, geo_polygon};

const ROUNDS: usize = 9;

/// A small outline is built many times in a turn, so that each turn has about this many vertices.
const VERTICES_A_TURN: usize = 80_000;

/// As dense as the world of the suite `tick`.
const ZONES: usize = 2000;
const WORLD: Bounds = Bounds { min: Point::new(0.0, 0.0), max: Point::new(2862.0, 2862.0) };
const POINTS_A_TICK: usize = 5000;
const TICKS: usize = 20;

const PLAIN: &str = "`geo` with `rstar`, plain polygons";
const INDEXED: &str = "`geo` with `rstar`, interval trees";

pub fn building(report: &mut Report) -> Result<()> {
    for Named { name, ring } in shapes::real_outlines()? {
        building_a_zone(report, name, &ring)?;
    }
    building_a_world(report)
}

fn building_a_zone(report: &mut Report, name: &str, ring: &[Point]) -> Result<()> {
    let copies = VERTICES_A_TURN / ring.len();
    let ours = || (0..copies).map(|_| shapes::region(ring)).collect::<Result<Vec<_>>>();
    let tg = || (0..copies).map(|_| Tg::new(ring)).collect::<Result<Vec<_>>>();
    let geo = || Ok((0..copies).map(|_| geo_interval_tree(ring)).collect::<Vec<_>>());

    let each = |total: f64| total / copies as f64;
    let bytes = [heap_bytes_of(ours)?, heap_bytes_of(tg)?, heap_bytes_of(geo)?].map(each).map(Bytes);
    let times = race(ROUNDS, [&mut || drop(ours()), &mut || drop(tg()), &mut || drop(geo())]).map(each).map(Seconds);
    for (what, [ours, tg, geo]) in [("time", times), ("memory", bytes)] {
        let work = format!("building a zone, {what}: {name}");
        report.row(&work, ours, "`tg`", tg, Target::None);
        report.row(&work, ours, "`geo`", geo, Target::None);
    }
    Ok(())
}

fn building_a_world(report: &mut Report) -> Result<()> {
    let rings = shapes::scattered_rings(&mut Random(4), WORLD, ZONES);
    let plain = || Ok(GeoWorld::new(&rings, geo_polygon));
    let indexed = || Ok(GeoWorld::new(&rings, geo_interval_tree));
    let our_bytes = heap_bytes_of(|| atlas_of(definitions_of(&rings)?))?;
    let bytes = [our_bytes, heap_bytes_of(plain)?, heap_bytes_of(indexed)?].map(Bytes);

    let definitions = definitions_of(&rings)?;
    let ours = || atlas_of(definitions.clone());
    let times = race(ROUNDS, [&mut || drop(ours()), &mut || drop(plain()), &mut || drop(indexed())]).map(Seconds);
    for (what, [ours, plain, indexed]) in [("time", times), ("memory", bytes)] {
        let work = format!("building a world of 2,000 zones of 32 vertices, {what}");
        report.row(&work, ours, PLAIN, plain, Target::None);
        report.row(&work, ours, INDEXED, indexed, Target::None);
    }
    Ok(())
}

/// Each zone's id is its number.
fn definitions_of(rings: &[Vec<Point>]) -> Result<Vec<Definition>> {
    let define = |(number, ring): (usize, &Vec<Point>)| {
        Ok(Definition::polygon(&number.to_string(), ring.iter().map(|point| [point.x, point.y]))?)
    };
    rings.iter().enumerate().map(define).collect()
}

fn atlas_of(definitions: Vec<Definition>) -> Result<Atlas> {
    Ok(Atlas::new().apply(definitions.into_iter().map(|definition| Change::put("default", definition)))?)
}

/// Ours puts each point's zones in order, and the peer does not.
pub fn locate(report: &mut Report) -> Result<()> {
    let mut random = Random(4);
    let rings = shapes::scattered_rings(&mut random, WORLD, ZONES);
    let points = random.points_in(WORLD, TICKS * POINTS_A_TICK);
    let atlas = atlas_of(definitions_of(&rings)?)?;
    let world = atlas.world("default").context("no world")?;
    let (plain, indexed) = (GeoWorld::new(&rings, geo_polygon), GeoWorld::new(&rings, geo_interval_tree));
    let locate_one = |point: &Point| world.locate([point.x, point.y]);
    let locate_tick = |tick: &[Point]| {
        world.locate_all(
            tick.iter().map(|point| [point.x, point.y]),
            &LocateOptions::default(),
            &mut Budget::unlimited(),
        )
    };

    let mut found = Vec::new();
    for (index, (point, zones)) in points.iter().zip(locate_tick(&points[..POINTS_A_TICK])?.iter()).enumerate() {
        ensure!(numbers_of(zones)? == numbers_of(&locate_one(point)?)?, "a batch finds other zones");
        found.extend(numbers_of(zones)?.into_iter().map(|zone| [index, zone]));
    }
    let (mut by_plain, mut by_indexed) = (Vec::new(), Vec::new());
    locate_with_geo(&plain, &points[..POINTS_A_TICK], &mut by_plain);
    locate_with_geo(&indexed, &points[..POINTS_A_TICK], &mut by_indexed);
    by_plain.sort_unstable();
    by_indexed.sort_unstable();
    ensure!(found.len() > POINTS_A_TICK / 2 && found == by_plain && found == by_indexed, "`geo` finds other zones");

    let ticks = || points.chunks(POINTS_A_TICK);
    let (mut batches_answered, mut points_answered) = (0, 0);
    let [batched, singly, plain, indexed] = race(
        ROUNDS,
        [
            &mut || batches_answered = ticks().filter(|tick| locate_tick(tick).is_ok()).count(),
            &mut || points_answered = points.iter().filter(|point| locate_one(point).is_ok()).count(),
            &mut || ticks().for_each(|tick| locate_with_geo(&plain, tick, &mut by_plain)),
            &mut || ticks().for_each(|tick| locate_with_geo(&indexed, tick, &mut by_indexed)),
        ],
    )
    .map(|total| total / points.len() as f64);
    ensure!(batches_answered == TICKS && points_answered == points.len(), "a call failed");
    let (peer, theirs) = if plain < indexed { (PLAIN, plain) } else { (INDEXED, indexed) };
    for (how, ours) in [("in batches of 5,000", batched), ("one call each", singly)] {
        let work = format!("`locate` in process among 2,000 zones of 32 vertices, a point, {how}");
        report.row(&work, Seconds(ours), peer, Seconds(theirs), Target::None);
    }
    Ok(())
}

/// In rising order.
fn numbers_of(zones: &[&Arc<Zone>]) -> Result<Vec<usize>> {
    let mut numbers = zones.iter().map(|zone| zone.id().to_string().parse()).collect::<Result<Vec<usize>, _>>()?;
    numbers.sort_unstable();
    Ok(numbers)
}

/// Replaces `pairs` with the index of each point and the number of each zone that holds it.
fn locate_with_geo(world: &GeoWorld<impl Contains<Coord>>, points: &[Point], pairs: &mut Vec<[usize; 2]>) {
    pairs.clear();
    for (index, &point) in points.iter().enumerate() {
        world.locate(point, |zone| pairs.push([index, zone]));
    }
}
