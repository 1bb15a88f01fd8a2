//! Cuts joined triangles into sheets. Two triangles of a sheet touch in the plane only where they are joined.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow;
use std::sync::Arc;

use super::face::are_apart;
use super::layered::Layered;
use super::relief::Tolerances;
use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::{next, previous, sides_of};
use crate::geometry::{Bounds, Outline, OutlineError, Point};

const NONE: u32 = u32::MAX;

/// An edge at which two sheets are joined.
pub(super) struct Seam {
    pub ends: [Point; 2],
    /// The sheet on its left, and that on its right.
    pub sheets: [u32; 2],
}

pub(super) struct Sheets {
    pub of_triangles: Vec<u32>,
    pub drawn: Vec<Arc<Outline>>,
    /// The same, less a speck around each pole: a vertex round which the ground makes a whole turn without closing, as
    /// at the foot of a ramp or on the axis of a spiral. A direction then leads one way from every vertex, which paths
    /// and raycasts rely on.
    pub blunted: Vec<Arc<Outline>>,
    pub seams: Vec<Seam>,
}

/// The triangles round each vertex that are joined to one another.
struct Fans {
    /// For each side, the first side of the fan at its start, or `NONE` at a pole.
    of_sides: Vec<u32>,
    /// The sides that start at poles.
    at_poles: Vec<u32>,
}

impl Sheets {
    pub fn new(
        layered: &Layered,
        heights: &[[f64; 3]],
        tolerances: &Tolerances,
        budget: &mut Budget,
    ) -> Result<Self, OutlineError> {
        let fans = Fans::new(layered);
        let (of_triangles, count) = grow(layered, heights, &fans, tolerances.rounding, budget)?;
        let sheet = |side: u32| of_triangles[side as usize / 3];
        let inner_twin = |side: u32| layered.twin(side).filter(|&twin| sheet(twin) == sheet(side));

        let (mut rings, mut seams) = (vec![Vec::new(); count], Vec::new());
        let mut is_traced = vec![false; layered.twins().len()];
        for first in (0..3 * layered.len()).filter(|&side| inner_twin(side).is_none()) {
            if let Some(twin) = layered.twin(first).filter(|&twin| first < twin) {
                seams.push(Seam { ends: layered.ends(first), sheets: [sheet(first), sheet(twin)] });
            }
            let (mut ring, mut side) = (Vec::new(), first);
            while !std::mem::replace(&mut is_traced[side as usize], true) {
                ring.push(layered.point(side));
                side = next(side);
                while let Some(twin) = inner_twin(side) {
                    side = next(twin);
                }
            }
            rings[sheet(first) as usize].extend((!ring.is_empty()).then_some(ring));
        }
        let mut outline = |rings: &[Vec<Point>]| Outline::wound_positively(rings, usize::MAX, budget).map(Arc::new);
        let drawn = rings.iter().map(|rings| outline(rings)).collect::<Result<Vec<_>, _>>()?;

        let (mut blunted, radius) = (drawn.clone(), speck_radius(layered.bounds(), tolerances));
        let mut poles = Vec::from_iter(fans.at_poles.iter().map(|&side| (sheet(side) as usize, layered.point(side))));
        poles.sort_by_key(|&(sheet, _)| sheet);
        for of_sheet in poles.chunk_by(|one, other| one.0 == other.0) {
            let rings = &mut rings[of_sheet[0].0];
            let clockwise = [(1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 1.0)].map(|(x, y)| Point::new(x, y) * radius);
            rings.extend(of_sheet.iter().map(|&(_, pole)| clockwise.map(|offset| pole + offset).to_vec()));
            blunted[of_sheet[0].0] = outline(rings)?;
        }
        Ok(Self { of_triangles, drawn, blunted, seams })
    }
}

/// Too small to change a length that anyone compares, and far larger than rounding.
pub(super) fn speck_radius(bounds: Bounds, tolerances: &Tolerances) -> f64 {
    (1e-9 * bounds.size().x.max(bounds.size().y)).max(64.0 * tolerances.rounding)
}

impl Fans {
    fn new(layered: &Layered) -> Self {
        let sides = 0..3 * layered.len();
        let (mut of_sides, mut at_poles) = (vec![NONE; sides.len()], Vec::new());
        // An open fan starts at a wall. The sides that those leave are in closed ones.
        for first in sides.clone().filter(|&side| layered.twin(side).is_none()).chain(sides) {
            if of_sides[first as usize] != NONE {
                continue;
            }
            let mut angle = 0.0;
            for side in layered.fan_from(first) {
                of_sides[side as usize] = first;
                let [from, to] = [next(side), previous(side)].map(|other| layered.point(other) - layered.point(side));
                angle += libm::atan2(from.cross(to).abs(), from.dot(to));
            }
            let widest = if layered.twin(first).is_none() { TAU - 1e-6 } else { TAU + PI };
            if angle > widest {
                at_poles.extend(layered.fan_from(first));
            }
        }
        at_poles.iter().for_each(|&side| of_sides[side as usize] = NONE);
        Self { of_sides, at_poles }
    }

    /// Two triangles of one fan cannot overlap, unless it is at a pole.
    fn have_one_in_common(&self, one: u32, other: u32) -> bool {
        let fans = |triangle| sides_of(triangle).map(|side| self.of_sides[side as usize]);
        fans(one).iter().any(|fan| *fan != NONE && fans(other).contains(fan))
    }
}

/// The sheet of each triangle, and how many there are. Each sheet spreads from the lowest triangle that is left, and
/// takes the lowest neighbour first, so that a floor is whole before the ramp from it climbs over it.
fn grow(
    layered: &Layered,
    heights: &[[f64; 3]],
    fans: &Fans,
    rounding: f64,
    budget: &mut Budget,
) -> Result<(Vec<u32>, usize), Exhausted> {
    let level = |triangle: u32| heights[triangle as usize].iter().sum::<f64>();
    let mut order = Vec::from_iter(0..layered.len());
    order.sort_by(|&one, &other| level(one).total_cmp(&level(other)));
    let mut ranks = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&triangle, rank)| ranks[triangle as usize] = rank);

    let (mut sheets, mut offered_to) = (vec![NONE; order.len()], vec![NONE; order.len()]);
    let (mut queue, mut sheet) = (BinaryHeap::<Reverse<u32>>::new(), 0);
    for &seed in &order {
        if sheets[seed as usize] != NONE {
            continue;
        }
        queue.push(Reverse(ranks[seed as usize]));
        while let Some(triangle) = queue.pop().map(|Reverse(rank)| order[rank as usize]) {
            let corners = layered.corners(triangle);
            let around = Bounds::around(corners).grown(rounding);
            let clash = |other: u32| {
                let clashes = sheets[other as usize] == sheet
                    && !fans.have_one_in_common(triangle, other)
                    && layered.neighbours(triangle).all(|neighbour| neighbour != other)
                    && !are_apart(&corners, &layered.corners(other), rounding);
                if clashes { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            if layered.search(|bounds| bounds.intersects(around), budget, clash)?.is_some() {
                continue;
            }
            sheets[triangle as usize] = sheet;
            for neighbour in layered.neighbours(triangle).map(|neighbour| neighbour as usize) {
                if sheets[neighbour] == NONE && std::mem::replace(&mut offered_to[neighbour], sheet) != sheet {
                    queue.push(Reverse(ranks[neighbour]));
                }
            }
        }
        sheet += 1;
    }
    Ok((sheets, sheet as usize))
}
