//! Tells the floor of a 3D level from its obstacles. To a physics engine both are only solid.

use super::check::Probe;
use super::surfaces::pieces;
use crate::geometry::Bounds;
use crate::import::collector::Drawn;
use crate::import::drawing::FaceBox;

/// Tops that are this close are one floor. It is Unity's default step height, and both engines measure in metres.
pub const STEP: f64 = 0.3;
/// A solid that starts this far above the floor is a roof or an arch, and not in the way.
pub const HEADROOM: f64 = 2.0;
/// A surface that covers the level is its lid if far under it are this many solids for each one over it.
const UNDER_A_LID: usize = 8;

pub struct Floor {
    /// Indices into the solids. There is at least one.
    pub parts: Vec<usize>,
    /// The tops of its broadest part and of its highest.
    pub level: f64,
    top: f64,
    area: f64,
}

impl Floor {
    pub fn is_blocked_by(&self, solid: &Drawn) -> bool {
        let [bottom, top] = span(solid);
        (top > self.top || (solid.is_forbidden && top >= self.level - STEP)) && bottom < self.top + HEADROOM
    }
}

/// Takes out the solids that lie far below all others, if something stands on those, and nothing on these.
pub fn take_catchers<'a>(solids: &mut Vec<&'a Drawn>, probes: &[Probe]) -> Vec<&'a Drawn> {
    let mut spans = Vec::from_iter(solids.iter().map(|solid| span(solid)));
    spans.sort_by(|one, other| one[0].total_cmp(&other[0]));
    let feet = || probes.iter().filter(|it| !it.is_trigger).filter_map(|it| Some((it.bounds.center(), it.heights?[0])));
    let Some(lowest_foot) = feet().map(|(_, foot)| foot).reduce(f64::min) else { return Vec::new() };
    let (mut reached, mut cut) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
    for [bottom, top] in spans {
        if bottom.min(lowest_foot) > reached + 2.0 * HEADROOM {
            cut = reached;
        }
        reached = reached.max(top);
    }
    let is_stood_on = |solid: &&Drawn| {
        let [bottom, top] = span(solid);
        let is_on_it = |(point, foot)| solid.bounds.contains(point) && (bottom - STEP..top + HEADROOM).contains(&foot);
        top > cut && feet().any(is_on_it)
    };
    let is_inhabited = solids.iter().any(is_stood_on);
    solids.extract_if(.., |solid| is_inhabited && span(solid)[1] <= cut).collect()
}

/// The lowest broad, flat surface that is not a roof.
pub fn find(solids: &[&Drawn]) -> Option<Floor> {
    let whole_area = area(solids.iter().fold(Bounds::EMPTY, |all, solid| all.union(solid.bounds)));
    let mut order: Vec<usize> = (0..solids.len()).filter(|&index| !solids[index].is_forbidden).collect();
    order.sort_by(|&a, &b| span(solids[a])[1].total_cmp(&span(solids[b])[1]));

    let mut candidates: Vec<Floor> = Vec::new();
    let mut below = 0;
    while let Some(&lowest) = order.get(below) {
        let count = order[below..].partition_point(|&index| span(solids[index])[1] <= span(solids[lowest])[1] + STEP);
        let mut parts = order[below..below + count].to_vec();
        let area_of = |parts: &[usize]| parts.iter().map(|&index| covered_area(solids[index])).sum::<f64>();
        // Blocks of any shape are a floor if together they cover the level. Otherwise only slabs are.
        let covers_level = area_of(&parts) >= whole_area / 2.0;
        let slabs: Vec<usize> = parts.iter().copied().filter(|&index| is_slab(solids[index])).collect();
        if !covers_level || area_of(&slabs) >= whole_area / 2.0 {
            parts = slabs;
        }
        let above = order.len() - below - count;
        let far_below =
            order.partition_point(|&index| span(solids[index])[1] < span(solids[lowest])[1] - 2.0 * HEADROOM);
        let is_roof = if covers_level { far_below > UNDER_A_LID * (above + 1) } else { below > above };
        if let Some(&highest) = parts.last().filter(|_| !is_roof && area_of(&parts) >= whole_area / 20.0) {
            let broadest = parts.iter().max_by(|&&one, &&other| area_of(&[one]).total_cmp(&area_of(&[other])));
            let level = span(solids[*broadest.unwrap_or(&highest)])[1];
            candidates.push(Floor { level, top: span(solids[highest])[1], area: area_of(&parts), parts });
        }
        below += count;
    }
    let broadest = candidates.iter().map(|floor| floor.area).fold(0.0, f64::max);
    candidates.into_iter().find(|floor| floor.area >= broadest / 4.0)
}

/// Whether a solid rises above the faces of a navigation mesh around it, and is not high over them.
pub fn stands_on_mesh(solid: &Drawn, faces: &[FaceBox]) -> bool {
    let [bottom, top] = span(solid);
    // Faces that are well above it are another storey.
    let is_at_its_height = |face: &FaceBox| bottom < face.max + HEADROOM && face.min < top + HEADROOM / 2.0;
    let reached =
        |face: &&FaceBox| pieces(solid).iter().any(|it| face.bounds.intersects(it.bounds)) && is_at_its_height(face);
    faces.iter().filter(reached).map(|face| face.max).reduce(f64::max).is_some_and(|highest| top > highest + STEP)
}

fn span(solid: &Drawn) -> [f64; 2] {
    solid.heights.as_ref().map_or([0.0; 2], |heights| [heights.min, heights.max])
}

pub fn area(bounds: Bounds) -> f64 {
    bounds.size().x * bounds.size().y
}

fn covered_area(solid: &Drawn) -> f64 {
    pieces(solid).iter().map(|piece| area(piece.bounds)).sum()
}

/// At least twice as wide, both ways, as it is thick.
fn is_slab(solid: &Drawn) -> bool {
    let [bottom, top] = span(solid);
    pieces(solid).iter().map(|piece| piece.bounds.size()).any(|size| size.x.min(size.y) >= 2.0 * (top - bottom))
}
