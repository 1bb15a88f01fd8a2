//! Holds `walkable` to the level itself: it must have room, and most of what is placed in the level must be on it.

use std::collections::BTreeMap;

use super::floor::area;
use super::{faces_of, no_ground};
use crate::error::Result;
use crate::geometry::{Bounds, Point};
use crate::import::collector::{Collector, Drawn};
use crate::import::drawing::Role;
use crate::import::figure::Figure;
use crate::import::format::Format;
use crate::import::level::WalkablePart;
use crate::import::merge;
use crate::input::quoted;
use crate::zone::FillRule;

/// A larger level is judged by an even choice of so many.
const MOST_PROBES: usize = 128;
/// Room is looked for at so many points each way before it is worked out exactly.
const LATTICE: u8 = 8;

/// A body, a marker or a trigger: something that belongs where characters go.
#[derive(Clone, Copy)]
pub struct Probe {
    pub bounds: Bounds,
    pub heights: Option<[f64; 2]>,
    pub is_trigger: bool,
}

pub fn probes(is_3d: bool, out: &Collector) -> Vec<Probe> {
    // A Godot shape with no role is a picture. In an editor with no physics, it marks a place.
    let is_placed = |drawn: &&Drawn| match drawn.role {
        Some(role) => matches!(role, Role::Body | Role::Trigger),
        None => !drawn.is_tiles && matches!(out.level.format, Format::Tiled | Format::Ldtk),
    };
    let probe = |it: &Drawn| Probe {
        bounds: it.bounds,
        heights: it.heights.as_ref().map(|it| [it.min, it.max]),
        is_trigger: it.role == Some(Role::Trigger),
    };
    let marker = |&(point, height): &(Point, Option<f64>)| Probe {
        bounds: Bounds::around([point]),
        heights: height.map(|height| [height; 2]),
        is_trigger: false,
    };
    // Games leave a point at the origin when its place means nothing.
    let is_meant =
        |(point, height): &&(Point, Option<f64>)| height.is_some() == is_3d && (is_3d || *point != Point::default());
    let markers = out.markers.iter().filter(is_meant).map(marker);
    let all = Vec::from_iter(out.drawn.iter().filter(is_placed).map(probe).chain(markers));
    all.iter().copied().step_by(all.len().div_ceil(MOST_PROBES).max(1)).collect()
}

struct Parts<'a> {
    ground: Vec<&'a Drawn>,
    obstacles: Vec<&'a Drawn>,
}

/// What is at a point.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Footing {
    Free,
    /// With the obstacle's index among the level's entries.
    Covered(usize),
    NoGround,
}

pub fn against_level(drawn: &[Drawn], probes: &[Probe], is_3d: bool, out: &mut Collector) -> Result<()> {
    let has_part = |it: &Drawn, part| out.level.entries[it.entry].traits.walkable == Some(part);
    let is_obstacle =
        |it: &&Drawn| if is_3d { has_part(it, WalkablePart::Obstacle) } else { it.role == Some(Role::Solid) };
    let parts = Parts {
        ground: drawn.iter().filter(|it| has_part(it, WalkablePart::Ground)).collect(),
        obstacles: drawn.iter().filter(is_obstacle).collect(),
    };
    let mut tally = BTreeMap::<Footing, usize>::new();
    for probe in probes {
        // A door or a ledge may have its middle in a wall.
        let (middle, corners) = (probe.bounds.center(), probe.bounds.corners());
        let points = [middle].into_iter().chain(corners.map(|corner| middle.toward(corner, 0.75)));
        *tally.entry(parts.best_footing(points, probe.heights, out)?).or_default() += 1;
    }
    let free = tally.remove(&Footing::Free).unwrap_or_default();
    let is_on_floors = parts.ground.iter().any(|ground| !faces_of(ground).is_empty());
    if free == 0 && !is_on_floors && parts.is_empty(out)? {
        let largest = parts.obstacles.iter().max_by(|one, other| area(one.bounds).total_cmp(&area(other.bounds)));
        let name = largest.map(|it| quoted(&out.level.entries[it.entry].label())).unwrap_or_default();
        return Err(no_ground(format!(
            "it is empty, since solids such as {name} cover all of the level; --not-solid names what does not block"
        )));
    }
    let Some((&footing, _)) = tally.iter().max_by_key(|&(_, count)| count).filter(|_| 2 * free < probes.len()) else {
        return Ok(());
    };
    let cause = match (footing, &out.unread_ground) {
        (Footing::Covered(entry), _) => {
            let name = quoted(&out.level.entries[entry].label());
            format!("{name} covers them; if it does not block, give --not-solid {name}")
        }
        (_, Some(unread)) if is_3d && (!is_on_floors || unread.is_known_to_collide) => {
            return Err(no_ground(unread.to_string()));
        }
        _ => "there is no ground under them".into(),
    };
    let share = if free == 0 { "all" } else { "most" };
    let warning = format!("{share} of the level's bodies, markers and triggers lie outside walkable: {cause}");
    out.level.warnings.insert(0, warning);
    Ok(())
}

impl Parts<'_> {
    fn best_footing(
        &self,
        points: impl Iterator<Item = Point>,
        heights: Option<[f64; 2]>,
        out: &mut Collector,
    ) -> Result<Footing> {
        let mut best = Footing::NoGround;
        for point in points {
            best = best.min(self.footing(point, heights, out)?);
            if best == Footing::Free {
                break;
            }
        }
        Ok(best)
    }

    fn footing(&self, point: Point, heights: Option<[f64; 2]>, out: &mut Collector) -> Result<Footing> {
        let mut work = self.ground.len() + self.obstacles.len();
        let mut holds = |drawn: &Drawn| {
            let Some(figure) = drawn.figure.as_ref().filter(|_| drawn.bounds.contains(point)) else { return false };
            let faces = faces_of(drawn);
            work += figure.point_count() + faces.len();
            figure.holds(point) && (faces.is_empty() || faces.iter().any(|face| face.bounds.contains(point)))
        };
        let is_level = |drawn: &Drawn| {
            let spans = heights.zip(drawn.heights.as_ref());
            spans.is_none_or(|([bottom, top], its)| its.min <= top && bottom <= its.max)
        };
        let footing = if self.ground.iter().any(|ground| holds(ground)) {
            let cover = self.obstacles.iter().find(|obstacle| is_level(obstacle) && holds(obstacle));
            cover.map_or(Footing::Free, |obstacle| Footing::Covered(obstacle.entry))
        } else {
            Footing::NoGround
        };
        out.spend(work / 4)?;
        Ok(footing)
    }

    fn is_empty(&self, out: &mut Collector) -> Result<bool> {
        let bounds = self.ground.iter().fold(Bounds::EMPTY, |all, ground| all.union(ground.bounds));
        let fraction = |step: u8| (f64::from(step) + 0.47) / f64::from(LATTICE);
        let offset =
            |at: u8| Point::new(bounds.size().x * fraction(at % LATTICE), bounds.size().y * fraction(at / LATTICE));
        if self.best_footing((0..LATTICE * LATTICE).map(|at| bounds.min + offset(at)), None, out)? == Footing::Free {
            return Ok(false);
        }
        let mut united = |parts: &[&Drawn]| {
            let rings = merge::union(parts.iter().filter_map(|part| part.figure.clone()), out)?;
            merge::outline_of(Figure::Paths(rings, FillRule::NonZero), out)
        };
        let (ground, obstacles) = (united(&self.ground)?, united(&self.obstacles)?);
        let left = ground.difference(&obstacles, out.budget);
        Ok(merge::checked(left, out)?.is_empty())
    }
}
