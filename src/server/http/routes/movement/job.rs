//! A checked request, and the one loop that answers its queries.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::ground::Ground;
use super::request::Request;
use crate::area::{AreaSpec, length};
use crate::error::{Code, Error, Result};
use crate::geometry::Budget;
use crate::input::Position;
use crate::server::http::App;
use crate::server::http::lanes::Lane;
use crate::server::http::reply::Json;
use crate::zone::{Place, Plane, WorldName};

/// Forgives the rounding of a position that a game keeps in floats.
const DEFAULT_SNAP: f64 = 0.001;

/// The largest batches worth trying on the spot, and as a brief job.
const QUERIES: [usize; 2] = [64, 5000];

/// Steps of budget for a query's share of the reply.
const STEPS_PER_QUERY: usize = 16;

pub struct Job<const N: usize> {
    app: App,
    pub ground: Ground,
    queries: Vec<[Place; N]>,
    is_batch: bool,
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
    pub async fn new(app: &App, id: &str, request: Request<N>) -> Result<Self> {
        let Request { options, names, queries, is_batch } = request;
        let snap = length("snap", options.snap.unwrap_or(DEFAULT_SNAP))?;
        let atlas = Arc::clone(&app.store.snapshot());
        let zone = atlas.zone(WorldName::or_default(&options.world), id)?.clone();
        let plane = zone.plane();
        let queries = app.run(N * queries.len(), move |_| resolve(plane, &queries, names, is_batch)).await?;

        let margin = options.margin.unwrap_or(0.0);
        let spec = AreaSpec { exclude: options.exclude, exclude_tag: options.exclude_tag, margin };
        let area = app.allowed_area(&atlas, &zone, &spec).await?.ok_or_else(|| {
            let detail = format!("nothing is left of zone \"{}\"; lower the margin, or exclude less", zone.id());
            Error::new(Code::NoRoom, detail)
        })?;
        let ground = Ground { zone, area, margin, precision: options.precision.unwrap_or_default().into(), snap };
        Ok(Self { app: app.clone(), ground, queries, is_batch })
    }

    /// Calls `reply` on the right thread.
    pub async fn run(self, reply: impl Fn(&Self, &mut Budget) -> Result<Json> + Send + 'static) -> Result<Json> {
        let (app, first) = (self.app.clone(), Lane::of(self.queries.len(), QUERIES));
        app.attempt(first, 0, move |budget| reply(&self, budget)).await
    }

    /// Calls `answer` with each query and its index. In a batch, a query that has no answer fails alone.
    pub fn answers<T>(
        &self,
        budget: &mut Budget,
        mut answer: impl FnMut(u64, [Place; N], &mut Budget) -> Result<T>,
    ) -> Result<Answers<T>> {
        if let ([query], false) = (&self.queries[..], self.is_batch) {
            return answer(0, *query, budget).map(Answers::One);
        }
        let mut results = Vec::with_capacity(self.queries.len());
        for (index, query) in (0..).zip(&self.queries) {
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

    pub fn app(&self) -> &App {
        &self.app
    }
}

fn resolve<const N: usize>(
    plane: Plane,
    queries: &[[Position; N]],
    names: [&str; N],
    is_batch: bool,
) -> Result<Vec<[Place; N]>> {
    let mut resolved = vec![[Place::default(); N]; queries.len()];
    for (index, (places, positions)) in resolved.iter_mut().zip(queries).enumerate() {
        for ((place, position), name) in places.iter_mut().zip(positions).zip(names) {
            *place = plane.resolve(position).map_err(|error| match error.field.as_deref() {
                _ if is_batch => error.within(format_args!("queries[{index}].{name}")),
                // In a query string, the axes of one of two points are `from_x` and so on.
                Some(axis) if N > 1 => Error::invalid(format!("{name}_{axis}"), format!("{name}_{error}")),
                _ => error,
            })?;
        }
    }
    Ok(resolved)
}
