//! The zone and allowed area that a request moves in: who may start there, and how its points are written.

use std::sync::Arc;

use crate::area::Weigh;
use crate::error::{Code, Error, Result};
use crate::geometry::{Budget, MoveError, Mover, NavMesh, Point, Precision, Region};
use crate::server::http::App;
use crate::zone::{Place, WorldPoint, Zone};

/// Steps of budget for writing one point of a reply.
const STEPS_PER_POINT: usize = 16;

pub struct Ground {
    pub zone: Arc<Zone>,
    pub area: Arc<Region>,
    pub margin: f64,
    pub precision: Precision,
    pub snap: f64,
}

pub type ReplyPoint = WorldPoint;

impl Ground {
    pub async fn mesh(&self, app: &App) -> Result<Arc<NavMesh>> {
        app.derived(&self.area, |area, budget| Ok(NavMesh::new(area, budget)?)).await
    }

    pub fn mover<'a>(&'a self, mesh: &'a NavMesh) -> Mover<'a> {
        Mover::new(&self.area, mesh, self.precision)
    }

    /// More than rounding has added to the margin, and much less than the margin, so never enough to cross a wall.
    pub fn slack(&self) -> f64 {
        (4.0 * self.zone.region().bounds().rounding()).min(self.margin / 16.0)
    }

    /// How far `place` is above or below the zone.
    pub fn height_gap(&self, place: Place) -> f64 {
        place.height.map_or(0.0, |height| (height - self.zone.height().clamp(height)).abs())
    }

    /// The point that the request calls `name`, if it is in the zone or within `snap` of it.
    pub fn admit(&self, name: &str, place: Place, budget: &mut Budget) -> Result<Point> {
        let (id, snap, gap) = (self.zone.id(), self.snap, self.height_gap(place));
        let reach = if gap > 0.0 { ((snap - gap) * (snap + gap)).sqrt() } else { snap };
        if gap <= snap && self.zone.region().is_within(place.point, reach, budget)? {
            return Ok(place.point);
        }
        let side = if gap > snap { "above or below" } else { "outside" };
        let detail =
            format!("{name} is more than {snap} {side} zone \"{id}\"; raise snap, or move it in with /nearest");
        Err(Error::new(Code::OutsideZone, detail).at(name))
    }

    /// A point of the zone, with the height that replies give it.
    pub fn point(&self, point: Point, budget: &mut Budget) -> Result<ReplyPoint> {
        budget.spend(STEPS_PER_POINT)?;
        self.place(self.zone.place(point, budget)?)
    }

    /// `place` must be in the zone, height and all.
    pub fn place(&self, place: Place) -> Result<ReplyPoint> {
        let too_flat = || {
            Error::new(
                Code::NoRoom,
                "no float lies between height.min and height.max; widen them, or use precision=f64",
            )
        };
        let round = |height| self.zone.height().round(height, self.precision).ok_or_else(too_flat);
        Ok(self.vector(Place { height: place.height.map(round).transpose()?, ..place }))
    }

    pub fn vector(&self, place: Place) -> ReplyPoint {
        WorldPoint { position: self.zone.plane().position(place), precision: self.precision }
    }
}

impl Weigh for NavMesh {
    fn heap_bytes(&self) -> usize {
        self.heap_bytes()
    }
}

impl From<MoveError> for Error {
    fn from(cause: MoveError) -> Self {
        match cause {
            MoveError::Exhausted(cause) => cause.into(),
            MoveError::NoPointFits => Self::new(
                Code::NoRoom,
                "the allowed area there is too thin, this far from the origin, to hold a float; use precision=f64",
            ),
        }
    }
}
