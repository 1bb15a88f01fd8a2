//! Paths as replies give them. A few queries can ask for very many points, so these are counted.

use serde::Serialize;
use utoipa::ToSchema;

use super::batch::Batch;
use crate::area::{Path, TakenLink};
use crate::budget::Budget;
use crate::error::Result;
use crate::limits::Limit;
use crate::zone::WorldPoint;

/// What a point takes while the reply is made: itself, and its text.
const BYTES_PER_POINT: usize = size_of::<WorldPoint>() + 96;

#[derive(Serialize, ToSchema)]
pub struct Trail {
    /// The start, each bend or change of slope, and the end. With `precision=f32`, a bend at a vertex that a float
    /// cannot hold is moved a few rounding steps clear of it, so the way stays inside, except in a gap narrower than
    /// one such step.
    points: Vec<WorldPoint>,
    /// Measured in the plane, links included.
    length: f64,
    /// Of the whole way. Present only if the request has links or costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    cost: Option<f64>,
    /// The links that it takes, in order. Present only if the request has links.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    links: Option<Vec<TakenLink>>,
    /// How far the start was moved to reach the allowed area. Present only if that is more than `snap`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    start_moved: Option<f64>,
}

/// The paths of one reply.
pub struct Trails {
    limit: Limit,
    points: usize,
}

impl Trails {
    /// `limit` is on the points of all the paths together.
    pub fn new(limit: Limit) -> Self {
        Self { limit, points: 0 }
    }

    pub fn of<const N: usize>(&mut self, batch: &Batch<N>, path: Path, budget: &mut Budget) -> Result<Trail> {
        self.points += path.points.len();
        if self.points > self.limit.max {
            return Err(self.limit.exceeded());
        }
        budget.allocate((path.points.len() + 4 * path.links.len()) * BYTES_PER_POINT)?;
        Ok(Trail {
            points: path.points.into_iter().map(|point| batch.point(point)).collect(),
            length: path.length,
            cost: (batch.setup.takes_links || !batch.setup.costs.is_empty()).then_some(path.cost),
            links: batch.setup.takes_links.then_some(path.links),
            start_moved: path.start_moved,
        })
    }
}
