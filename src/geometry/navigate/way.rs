//! The cheapest way between two points, for a mover that may take links.

use super::hops::{Hop, Hops, islands_at};
use super::mesh::MeshPoint;
use super::path::{Step, Terrain};
use super::{Footing, MoveError, Navigator, length_of};
use crate::budget::Budget;
use crate::geometry::{Bounds, Point, Precision, orient};

/// Stretches on foot, with a hop between each and the next.
#[derive(Default)]
pub(crate) struct Way {
    /// Where each starts, bends and ends.
    pub stretches: Vec<Vec<MeshPoint>>,
    pub hops: Vec<Hop>,
}

impl Way {
    pub fn on_foot(route: Vec<MeshPoint>) -> Self {
        Self { stretches: vec![route], hops: Vec::new() }
    }

    pub fn ends(&self) -> Option<[MeshPoint; 2]> {
        Some([*self.stretches.first()?.first()?, *self.stretches.last()?.last()?])
    }

    pub fn length_on_foot(&self) -> f64 {
        self.stretches.iter().fold(0.0, |sum, stretch| sum + length_of(stretch))
    }

    /// In the plane, hops included.
    pub fn length(&self) -> f64 {
        let jump = |[before, after]: &[Vec<MeshPoint>; 2]| Some(before.last()?.point.distance(after.first()?.point));
        self.stretches.array_windows().filter_map(jump).fold(self.length_on_foot(), |sum, jump| sum + jump)
    }

    pub fn cost_of_hops(&self) -> f64 {
        self.hops.iter().fold(0.0, |sum, hop| sum + hop.cost)
    }
}

impl<F: Footing> Navigator<'_, F> {
    /// The cheapest way, where a unit of length costs 1. If that is longer than `max_length`, the shortest, unless that is too.
    pub(crate) fn way(
        &mut self,
        ends @ [start, goal]: [MeshPoint; 2],
        hops: &Hops,
        max_length: f64,
        budget: &mut Budget,
    ) -> Result<Option<Way>, MoveError> {
        if hops.is_empty() {
            return Ok(self.route(start, goal, max_length, budget)?.map(Way::on_foot));
        }
        let reached = self.islands_from(start, hops, budget)?;
        if !islands_at(self.mesh, goal).iter().any(|island| reached.binary_search(island).is_ok()) {
            return Ok(None);
        }
        let by_cost = Terrain::with_hops(hops);
        if max_length == f64::INFINITY {
            return self.way_over(by_cost, ends, max_length, budget);
        }
        let fits = |way: &Way| way.length() <= max_length;
        let shortest = self.way_over(Terrain { measures_length: true, ..by_cost }, ends, max_length, budget)?;
        let Some(shortest) = shortest.filter(fits) else { return Ok(None) };
        let cheapest = self.way_over(by_cost, ends, shortest.length_on_foot() + shortest.cost_of_hops(), budget)?;
        Ok(cheapest.filter(fits).or(Some(shortest)))
    }

    fn way_over(
        &mut self,
        terrain: Terrain,
        ends @ [start, goal]: [MeshPoint; 2],
        limit: f64,
        budget: &mut Budget,
    ) -> Result<Option<Way>, MoveError> {
        let Some(steps) = self.search.cheapest(&self.mesh, terrain, ends, limit, budget)? else { return Ok(None) };
        let (mut way, mut stretch) = (Way::default(), vec![start]);
        for step in steps {
            match step {
                Step::Corner(corner) => stretch.push(self.mesh.at_corner(corner)),
                Step::Hop(index) => {
                    let hop = terrain.hops.list[index as usize];
                    stretch.push(hop.entry);
                    way.stretches.push(self.finished(std::mem::replace(&mut stretch, vec![hop.exit]), budget)?);
                    way.hops.push(hop);
                }
                Step::Crossing { .. } => {}
            }
        }
        stretch.push(goal);
        way.stretches.push(self.finished(stretch, budget)?);
        Ok(Some(way))
    }

    /// A stretch with no needless point between its ends, in the mover's precision.
    pub(super) fn finished(&mut self, rough: Vec<MeshPoint>, budget: &mut Budget) -> Result<Vec<MeshPoint>, MoveError> {
        let mut stretch = Vec::<MeshPoint>::with_capacity(rough.len());
        for next in rough {
            if let [.., before, last] = stretch[..]
                && orient(before.point, last.point, next.point).is_eq()
                && (last.point - before.point).dot(next.point - last.point) >= 0.0
            {
                stretch.pop();
            }
            stretch.push(next);
        }
        self.in_precision(stretch, budget)
    }

    /// The first `max_length` of the cheapest way to a goal that can be reached.
    pub(crate) fn way_toward(
        &mut self,
        ends: [MeshPoint; 2],
        hops: &Hops,
        max_length: f64,
        budget: &mut Budget,
    ) -> Result<Way, MoveError> {
        if max_length == f64::INFINITY {
            return self.way(ends, hops, max_length, budget)?.ok_or(MoveError::NoPointFits);
        }
        // It is cut before it is rounded, which must not make it too long.
        let mut exact = Self { precision: Precision::F64, ..self.twin() };
        let whole = exact.way(ends, hops, f64::INFINITY, budget)?.ok_or(MoveError::NoPointFits)?;
        let points = whole.stretches.iter().flatten();
        let step =
            self.rounding_step(Point::new(1.0, 1.0) * Bounds::around(points.clone().map(|it| it.point)).magnitude());
        let slack = 8.0 * step.x * points.count() as f64;
        let Way { stretches, hops } = exact.cut_short(whole, (max_length - slack).max(0.0), budget)?;
        let stretches = stretches.into_iter().map(|stretch| self.in_precision(stretch, budget));
        Ok(Way { stretches: stretches.collect::<Result<_, _>>()?, hops })
    }

    /// The first `max_length` of a way. It stops short of a link that is too long.
    fn cut_short(&self, way: Way, max_length: f64, budget: &mut Budget) -> Result<Way, MoveError> {
        let (mut kept, mut left) = (Way::default(), max_length);
        for (index, stretch) in way.stretches.iter().enumerate() {
            if let Some(end) = kept.ends().map(|[_, end]| end) {
                left -= end.point.distance(stretch[0].point);
                if left < 0.0 {
                    break;
                }
                kept.hops.push(way.hops[index - 1]);
            }
            kept.stretches.push(self.start_of(stretch.clone(), left, budget)?);
            left -= length_of(stretch);
        }
        Ok(kept)
    }

    fn start_of(
        &self,
        mut stretch: Vec<MeshPoint>,
        mut left: f64,
        budget: &mut Budget,
    ) -> Result<Vec<MeshPoint>, MoveError> {
        for index in 1..stretch.len() {
            let (from, to) = (stretch[index - 1], stretch[index].point);
            let length = from.point.distance(to);
            if length > left {
                let end = self.raycast(from, from.point.toward(to, left / length), budget)?;
                stretch.truncate(index);
                stretch.push(self.locate_near(end.point, end.triangle, budget)?.unwrap_or(from));
                break;
            }
            left -= length;
        }
        Ok(stretch)
    }
}
