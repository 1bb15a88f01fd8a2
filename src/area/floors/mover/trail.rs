//! The points of a walk on floors, each with its height.

use super::FloorMover;
use crate::area::floors::raised;
use crate::area::movement::{Climb, STEPS_PER_POINT, too_flat};
use crate::area::slope::bends;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Ground, MeshPoint, MoveError, Navigator, Point, Station, length_of};
use crate::position::Position;

/// A change of slope that moves the ground by less than this share of a vertex's blur is taken for rounding.
const NOISE: f64 = 0.01;

impl FloorMover<'_> {
    /// The points of a path with these bends. Where it follows the ground, it has a point wherever the slope changes.
    pub(super) fn trail(
        &self,
        on_mesh: &Navigator<&Ground>,
        corners: &[MeshPoint],
        climb: Option<Climb>,
        budget: &mut Budget,
    ) -> Result<Vec<Position>> {
        let allowed = self.allowed();
        let length = length_of(corners);
        let level = |walked: f64| climb.map(|climb| climb.at(if walked < length { walked / length } else { 1.0 }));
        let noise = NOISE * allowed.relief().tolerances.blur;
        let (mut points, mut stations) = (budget.vec_with_capacity(2 * corners.len())?, Vec::new());
        let (mut walked, mut last_height) = (0.0, f64::INFINITY);
        for &[from, to] in corners.array_windows() {
            stations.clear();
            if (climb.is_none() || allowed.headroom.is_relative) && from.point != to.point {
                on_mesh.find_stations(from, to, &mut stations, budget)?;
            }
            self.add_ends([from, to], &mut stations, budget)?;
            let (distance, last) = (from.point.distance(to.point), stations.len() - 1);
            let changes = bends(&stations, |station| [station.fraction, station.height], 0.0, noise);
            // The start is the end of the last segment, unless there is a step between them.
            let start = ((stations[0].height - last_height).abs() > noise).then_some(0);
            for index in start.into_iter().chain(changes).chain([last]) {
                let Station { fraction, face, .. } = stations[index];
                let rough = from.point.toward(to.point, fraction);
                let level = if index == 0 && walked == 0.0 {
                    climb.map(|it| it.from)
                } else {
                    level(walked + fraction * distance)
                };
                let is_end = fraction == 0.0 || fraction == 1.0;
                budget.reserve(&mut points, 1)?;
                points.push(self.position(rough, face, is_end, level, budget)?);
            }
            (walked, last_height) = (walked + distance, stations[last].height);
        }
        Ok(points)
    }

    /// Makes sure that there is a station at each end of a segment.
    fn add_ends(&self, [from, to]: [MeshPoint; 2], stations: &mut Vec<Station>, budget: &mut Budget) -> Result<()> {
        let allowed = self.allowed();
        let mut station = |at: MeshPoint, fraction| -> Result<_> {
            let face = allowed.face_under(at, budget)?;
            Ok(Station { fraction, height: allowed.relief().face(face).height_at(at.point), face })
        };
        if stations.first().is_none_or(|first| first.fraction > 0.0) {
            stations.insert(0, station(from, 0.0)?);
        }
        if stations.last().is_none_or(|last| last.fraction < 1.0) {
            stations.push(station(to, 1.0)?);
        }
        Ok(())
    }

    /// A point of the area and of the mover's precision, beside `rough`. See [`Ground::settle`].
    pub(super) fn position(
        &self,
        rough: Point,
        face: u32,
        is_allowed: bool,
        level: Option<f64>,
        budget: &mut Budget,
    ) -> Result<Position> {
        budget.spend(STEPS_PER_POINT)?;
        let allowed = self.allowed();
        let (point, face) =
            allowed.settle(rough, face, is_allowed, self.precision, budget)?.ok_or(MoveError::NoPointFits)?;
        let place = raised(point, &face, level, allowed.headroom, self.precision).ok_or_else(too_flat)?;
        Ok(self.area.plane().position(place))
    }
}
