//! Paths as replies give them. A few queries can ask for very many points, so these are counted.

use serde::Serialize;
use utoipa::ToSchema;

use super::ground::{Ground, ReplyPoint};
use crate::error::Result;
use crate::geometry::{Budget, Point};
use crate::server::http::App;
use crate::server::http::memory::Reservation;
use crate::zone::WorldPoint;

/// What a point takes while the reply is made: itself, and its text.
const BYTES_PER_POINT: usize = size_of::<ReplyPoint>() + 96;

#[derive(Serialize, ToSchema)]
pub struct Trail {
    /// The start, each bend, and the end.
    #[schema(value_type = Vec<WorldPoint>)]
    points: Vec<ReplyPoint>,
    /// Measured in the plane.
    length: f64,
}

/// The paths of one reply.
pub struct Trails<'a> {
    app: &'a App,
    ground: &'a Ground,
    points: usize,
    reservation: Reservation,
}

impl<'a> Trails<'a> {
    pub fn new(app: &'a App, ground: &'a Ground) -> Result<Self> {
        Ok(Self { app, ground, points: 0, reservation: app.reserve(0)? })
    }

    pub fn of(&mut self, path: &[Point], budget: &mut Budget) -> Result<Trail> {
        self.points += path.len();
        if self.points > self.app.limits.points.max {
            return Err(self.app.limits.points.exceeded());
        }
        self.reservation.grow_to(self.points * BYTES_PER_POINT)?;
        let mut points = Vec::with_capacity(path.len());
        for &point in path {
            points.push(self.ground.point(point, budget)?);
        }
        Ok(Trail { points, length: path.array_windows().fold(0.0, |length, &[from, to]| length + from.distance(to)) })
    }
}
