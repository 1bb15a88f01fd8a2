//! Triangulates what is left of each sheet, and links the triangles across the seams.
//!
//! A cut that crosses a seam is rounded differently on its two sides, and may take more from one than from the other. So
//! both sides first get the same vertices along it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use foldhash::HashMap;

use super::Floors;
use super::layered::Layered;
use super::relief::Relief;
use crate::budget::{Budget, Exhausted};
use crate::geometry::index::edge_index::STEPS_PER_DESCENT;
use crate::geometry::navigate::{WALL, next};
use crate::geometry::patched_region::edge_key;
use crate::geometry::triangulate::{triangulate, twins};
use crate::geometry::{Outline, OutlineError, Point};

const BYTES_PER_VERTEX: usize = 320;

/// For each seam that any edge lies on, the vertices of both its sides in order along it.
type Stops = BTreeMap<u32, Vec<Point>>;

pub(super) fn link(floors: &Floors, budget: &mut Budget) -> Result<Layered, OutlineError> {
    let relief = &*floors.relief;
    budget.allocate(floors.sheets.iter().map(|outline| outline.vertices().len() * BYTES_PER_VERTEX).sum())?;
    let (mut stops, mut seams_of_edges) = (Stops::new(), Vec::new());
    for (outline, sheet) in floors.sheets.iter().zip(0..) {
        let mut seams = Vec::with_capacity(outline.vertices().len());
        for edge in outline.edges() {
            let seam = seam_under(relief, sheet, edge, budget)?;
            seam.into_iter().for_each(|seam| stops.entry(seam).or_default().extend(edge));
            seams.push(seam);
        }
        seams_of_edges.push(seams);
    }
    for (&seam, points) in &mut stops {
        put_in_order(points, relief.seams[seam as usize].ends, relief.tolerances.rounding);
    }

    let (mut triangles, mut sheets, mut all_twins) = (Vec::<[Point; 3]>::new(), Vec::new(), Vec::new());
    let mut loose = HashMap::default();
    for ((outline, seams), sheet) in floors.sheets.iter().zip(&seams_of_edges).zip(0..) {
        let outline = through_stops(outline, seams, &stops, relief, budget)?;
        let (own, first) = (triangulate(&outline, budget)?, all_twins.len() as u32);
        triangles.extend(own.iter().map(|triangle| triangle.map(|vertex| outline.vertices()[vertex as usize])));
        sheets.resize(triangles.len(), sheet);
        all_twins.extend(twins(&own).into_iter().map(|twin| if twin == WALL { WALL } else { first + twin }));
        if seams.iter().any(Option::is_some) {
            let ends = |side: u32| [side, next(side)].map(|side| triangles.as_flattened()[side as usize]);
            let walls = (first..all_twins.len() as u32).filter(|&side| all_twins[side as usize] == WALL);
            loose.extend(walls.map(|side| ((sheet, edge_key(ends(side))), side)));
        }
    }
    for (&seam, points) in &stops {
        let [left, right] = relief.seams[seam as usize].sheets;
        for &[from, to] in points.array_windows() {
            let sides = [(left, edge_key([from, to])), (right, edge_key([to, from]))].map(|key| loose.remove(&key));
            if let [Some(one), Some(other)] = sides {
                (all_twins[one as usize], all_twins[other as usize]) = (other, one);
            }
        }
    }
    Ok(Layered::new(triangles, all_twins, budget)?.with_sheets(sheets))
}

/// The seam of `sheet` that all of `edge` lies on.
fn seam_under(relief: &Relief, sheet: u32, edge: [Point; 2], budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
    let mut steps = STEPS_PER_DESCENT;
    let visit = |index: u32| {
        let (seam, [a, b]) = (&relief.seams[index as usize], relief.seams[index as usize].ends);
        let is_on_it = |point: &Point| point.distance(point.closest_on_segment(a, b)) <= relief.tolerances.rounding;
        steps += 2;
        if seam.sheets.contains(&sheet) && edge.iter().all(is_on_it) {
            return ControlFlow::Break(index);
        }
        ControlFlow::Continue(())
    };
    let found = relief.seam_tree.search(|bounds| bounds.contains(edge[0]) && bounds.contains(edge[1]), visit);
    budget.spend(steps).map(|()| found.break_value())
}

/// Sorts points along a seam, from one of its ends to the other, and keeps one of those that only rounding parts.
fn put_in_order(points: &mut Vec<Point>, [from, to]: [Point; 2], rounding: f64) {
    points.retain(|point| point.distance(from).min(point.distance(to)) > 2.0 * rounding);
    points.sort_by(|one, other| one.fraction_along(from, to).total_cmp(&other.fraction_along(from, to)));
    points.dedup_by(|later, kept| later.distance(*kept) <= 2.0 * rounding);
    points.insert(0, from);
    points.push(to);
}

/// `outline`, with each edge that lies on a seam running from stop to stop.
fn through_stops<'a>(
    outline: &'a Outline,
    seams: &[Option<u32>],
    stops: &Stops,
    relief: &Relief,
    budget: &mut Budget,
) -> Result<Cow<'a, Outline>, OutlineError> {
    let nearest_stop = |seam: u32, point: Point| {
        let (stops, [from, to]) = (&stops[&seam], relief.seams[seam as usize].ends);
        let is_before = |stop: &Point| stop.fraction_along(from, to) < point.fraction_along(from, to);
        let after = stops.partition_point(is_before).clamp(1, stops.len() - 1);
        if stops[after - 1].distance(point) <= stops[after].distance(point) { after - 1 } else { after }
    };
    let (mut rings, mut rest) = (Vec::new(), seams);
    for ring in outline.paths() {
        let (seams, later) = rest.split_at(ring.len());
        rest = later;
        let mut points = Vec::with_capacity(ring.len());
        for (index, &point) in ring.iter().enumerate() {
            match (seams[(index + ring.len() - 1) % ring.len()], seams[index]) {
                (None, None) => points.push(point),
                // The edge before has given its last stop.
                (Some(_), None) => {}
                (_, Some(seam)) => {
                    let [first, last] = [point, ring[(index + 1) % ring.len()]].map(|end| nearest_stop(seam, end));
                    let passed = stops[&seam][first.min(last)..=first.max(last)].iter();
                    if first <= last { points.extend(passed) } else { points.extend(passed.rev()) }
                }
            }
        }
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        if let Some(start) = points.iter().position(|&point| point == ring[0]) {
            points.rotate_left(start);
        }
        rings.push(points);
    }
    if rings.iter().map(Vec::as_slice).eq(outline.paths()) {
        return Ok(Cow::Borrowed(outline));
    }
    rings.retain(|ring| ring.len() >= 3);
    Outline::wound_positively(&rings, usize::MAX, budget).map(Cow::Owned)
}
