//! A checked request, and the one loop that answers its queries.

use serde::Serialize;
use utoipa::ToSchema;

use super::request::Request;
use crate::area::{Area, AreaSpec, MoveOptions, Mover, Purpose};
use crate::error::{Code, Error, Result};
use crate::geometry::{Budget, Precision};
use crate::input::Position;
use crate::server::http::App;
use crate::server::http::lanes::Lane;
use crate::server::http::reply::Json;
use crate::zone::{Plane, WorldPoint};

/// The largest batches worth trying on the spot, and as a brief job.
const QUERIES: [usize; 2] = [64, 5000];

/// Steps of budget for a query's share of the reply.
const STEPS_PER_QUERY: usize = 16;

/// What a result takes as text, without any path.
const BYTES_PER_RESULT: usize = 256;

/// The queries of one request, each of `N` points.
pub struct Job<const N: usize> {
    request: Request<N>,
    precision: Precision,
}

/// The result of one query of a batch: what its `GET` would answer, or why that would fail.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum Outcome<T> {
    Answered(T),
    Failed {
        /// `outside_zone` or `no_room`.
        error: &'static str,
    },
}

#[derive(Serialize, ToSchema)]
pub struct Results<T> {
    /// One for each query, in order.
    #[schema(inline)]
    pub results: Vec<Outcome<T>>,
}

/// A reply before it is encoded.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Answers<T> {
    One(T),
    Many(Results<T>),
}

impl<const N: usize> Job<N> {
    /// Calls `reply` on the right thread, with a mover in the area that the request asks about.
    pub async fn run<F>(app: &App, id: &str, mut request: Request<N>, purpose: Purpose, reply: F) -> Result<Json>
    where
        F: Fn(&Self, &mut Mover, &mut Budget) -> Result<Json> + Send + 'static,
    {
        let given = std::mem::take(&mut request.options);
        let precision = given.precision.unwrap_or_default().into();
        let mut options = MoveOptions::default().precision(precision);
        if let Some(snap) = given.snap {
            options = options.snap(snap);
        }
        let spec = AreaSpec::zone(id).exclude(given.exclude).exclude_tag(given.exclude_tag);
        let area = app.area(&given.world, spec.margin(given.margin.unwrap_or(0.0)))?;
        let (first, job) = (Lane::of(request.queries.len(), QUERIES), Self { request, precision });
        let answer = move |area: &Area, budget: &mut Budget| {
            job.check_axes(area.plane())?;
            reply(&job, &mut area.mover(&options, budget)?, budget)
        };
        app.ask(area, purpose, first, answer).await
    }

    /// Calls `answer` with each query and its index. In a batch, a query that has no answer fails alone.
    pub fn answers<T>(
        &self,
        budget: &mut Budget,
        mut answer: impl FnMut(u64, [Position; N], &mut Budget) -> Result<T>,
    ) -> Result<Answers<T>> {
        let Request { queries, is_batch, .. } = &self.request;
        if let ([query], false) = (&queries[..], is_batch) {
            return answer(0, *query, budget).map(Answers::One);
        }
        let mut results = budget.vec_with_capacity(queries.len())?;
        budget.allocate(queries.len() * BYTES_PER_RESULT)?;
        for (index, query) in (0..).zip(queries) {
            budget.spend(STEPS_PER_QUERY)?;
            results.push(match answer(index, *query, budget) {
                Err(Error { code: code @ (Code::OutsideZone | Code::NoRoom), .. }) => {
                    Outcome::Failed { error: code.label() }
                }
                answer => Outcome::Answered(answer?),
            });
        }
        Ok(Answers::Many(Results { results }))
    }

    /// A point as the reply writes it.
    pub fn point(&self, position: Position) -> WorldPoint {
        WorldPoint { position, precision: self.precision }
    }

    /// Refuses a point that lacks an axis of the plane, naming it as the request spells it.
    fn check_axes(&self, plane: Plane) -> Result<()> {
        let Request { queries, names, is_batch, .. } = &self.request;
        for (index, positions) in queries.iter().enumerate() {
            for (position, name) in positions.iter().zip(names) {
                plane.resolve(position).map_err(|error| match error.field.as_deref() {
                    _ if *is_batch => error.within(format_args!("queries[{index}].{name}")),
                    // In a query string, the axes of one of two points are `from_x` and so on.
                    Some(axis) if N > 1 => Error::invalid(format!("{name}_{axis}"), format!("{name}_{error}")),
                    _ => error,
                })?;
            }
        }
        Ok(())
    }
}
