//! A checked request, and the one loop that answers its queries.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::request::Request;
use crate::area::{Area, AreaCache, AreaSpec, MoveOptions, Mover, Purpose};
use crate::atlas::Atlas;
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::Precision;
use crate::input::length;
use crate::position::Position;
use crate::server::http::App;
use crate::server::http::lanes::Lane;
use crate::server::http::reply::Json;
use crate::zone::{Plane, WorldName, WorldPoint};

/// The largest batches worth trying inline, and as a brief job.
const QUERIES: [usize; 2] = [64, 5000];

/// Steps of budget for a query's share of the reply.
const STEPS_PER_QUERY: usize = 16;

/// Steps of budget for finding a zone's area, whatever is asked of it.
const STEPS_PER_ZONE: usize = 200;

/// What a result takes as text, without any path.
const BYTES_PER_RESULT: usize = 256;

/// The queries of one request, each of `N` points.
pub struct Job<const N: usize> {
    request: Request<N>,
    options: MoveOptions,
    precision: Precision,
}

/// Where the queries of a job move.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// All in the area of the zone in the request's path.
    Area(&'a Area),
    /// Each in that of the zone that it names.
    Zones(&'a Atlas, &'a AreaCache),
}

/// The result of one query of a batch: what its `GET` would answer, or why that would fail.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum Outcome<T> {
    Answered(T),
    Failed {
        /// `outside_zone`, `no_room`, or `zone_not_found` for a zone that the query names.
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
    /// Calls `reply` on the right thread, once the areas are built. With no `id`, each query names its zone.
    pub async fn run<F>(
        app: &App,
        id: Option<&str>,
        mut request: Request<N>,
        purpose: Purpose,
        reply: F,
    ) -> Result<Json>
    where
        F: Fn(&Self, Scope, &mut Budget) -> Result<Json> + Send + 'static,
    {
        let given = &mut request.options;
        let (precision, avoid) = (given.precision.unwrap_or_default().into(), given.avoid.take().unwrap_or_default());
        // What is avoided is laid over the mesh, which `nearest` otherwise does without.
        let purpose = if avoid.is_empty() { purpose } else { Purpose::Move };
        let mut options = MoveOptions::default().precision(precision).avoid(avoid);
        options = options.height(given.height.unwrap_or_default()).partial(given.partial.unwrap_or(false));
        if let Some(snap) = given.snap {
            options = options.snap(length("snap", snap)?);
        }
        check_named_zones(&request, id)?;
        let (first, job) = (Lane::of(request.queries.len(), QUERIES), Self { request, options, precision });
        let Some(id) = id else { return Box::pin(job.run_across_zones(app, purpose, first, reply)).await };
        let area = app.area(&job.request.options.world, job.spec(id))?;
        app.ask(area, purpose, first, move |area, budget| {
            Ok(reply(&job, Scope::Area(area), budget)?.with_warnings(&area.warnings()))
        })
        .await
    }

    /// Waits for the areas that are not cached, as a request in one zone would. All the answers then come from one
    /// snapshot and one budget, which also builds any area that has changed or been evicted meanwhile.
    async fn run_across_zones<F>(self, app: &App, purpose: Purpose, first: Lane, reply: F) -> Result<Json>
    where
        F: Fn(&Self, Scope, &mut Budget) -> Result<Json> + Send + 'static,
    {
        length("margin", self.request.options.margin.unwrap_or(0.0))?;
        let job = Arc::new(self);
        let (asking, atlas, cache) = (job.clone(), Arc::clone(&app.store.snapshot()), app.areas.cache.clone());
        let find_unbuilt = move |budget: &mut Budget| {
            let mut unbuilt = Vec::new();
            for id in asking.queries_by_zone(budget)?.into_keys() {
                if asking.area(&atlas, &cache, id, budget)?.is_some_and(|area| !area.is_prepared(purpose)) {
                    unbuilt.push(id.to_owned());
                }
            }
            Ok(unbuilt)
        };
        for id in app.attempt(first, 0, find_unbuilt).await? {
            let area = app.area(&job.request.options.world, job.spec(&id));
            let built = async { app.ask(area?, purpose, Lane::Inline, |_, _| Ok(())).await };
            // A zone may have been deleted meanwhile.
            built.await.or_else(|error| if error.code == Code::ZoneNotFound { Ok(()) } else { Err(error) })?;
        }
        let (atlas, cache) = (Arc::clone(&app.store.snapshot()), app.areas.cache.clone());
        let warnings = atlas.warnings(&job.request.options.world, &job.request.options.exclude_tag);
        app.attempt(first, 0, move |budget| {
            Ok(reply(&job, Scope::Zones(&atlas, &cache), budget)?.with_warnings(&warnings))
        })
        .await
    }

    /// Calls `answer` with each query, its index and its mover. In a batch, a query that has no answer fails alone.
    pub fn answers<T>(
        &self,
        scope: Scope,
        budget: &mut Budget,
        mut answer: impl FnMut(&mut Mover, u64, [Position; N], &mut Budget) -> Result<T>,
    ) -> Result<Answers<T>> {
        let Request { queries, is_batch, options, .. } = &self.request;
        self.check_axes(match scope {
            Scope::Area(area) => area.plane(),
            Scope::Zones(atlas, _) => atlas.world_or_empty(WorldName::or_default(&options.world)).plane(),
        })?;
        if let (Scope::Area(area), [query], false) = (scope, &queries[..], is_batch) {
            return answer(&mut area.mover(&self.options, budget)?, 0, *query, budget).map(Answers::One);
        }
        let mut results = budget.vec_with_capacity(queries.len())?;
        budget.allocate(queries.len() * BYTES_PER_RESULT)?;
        let mut outcome = |mover: &mut Mover, index: usize, budget: &mut Budget| {
            budget.spend(STEPS_PER_QUERY)?;
            answer(mover, index as u64, queries[index], budget).map(Outcome::Answered).or_else(failed_alone)
        };
        match scope {
            Scope::Area(area) => {
                let mut mover = area.mover(&self.options, budget)?;
                for index in 0..queries.len() {
                    results.push(outcome(&mut mover, index, budget)?);
                }
            }
            Scope::Zones(atlas, cache) => {
                results.resize_with(queries.len(), || Outcome::Failed { error: Code::ZoneNotFound.label() });
                for (id, indices) in self.queries_by_zone(budget)? {
                    let Some(area) = self.area(atlas, cache, id, budget)? else { continue };
                    // Each mover is dropped before the next is made, so their memory does not add up.
                    let mut mover = budget.releasing(|budget| area.mover(&self.options, budget));
                    for index in indices {
                        results[index] = match &mut mover {
                            Ok(mover) => outcome(mover, index, budget)?,
                            Err(error) => failed_alone(error.clone())?,
                        };
                    }
                }
            }
        }
        Ok(Answers::Many(Results { results }))
    }

    /// The indices of the queries that name each zone.
    fn queries_by_zone(&self, budget: &mut Budget) -> Result<BTreeMap<&str, Vec<usize>>> {
        budget.spend(STEPS_PER_QUERY * self.request.named_zones.len())?;
        let mut by_zone = BTreeMap::<_, Vec<_>>::new();
        for (index, id) in &self.request.named_zones {
            by_zone.entry(id.as_str()).or_default().push(*index);
        }
        Ok(by_zone)
    }

    /// The area that the request means in the zone `id`, if there is such a zone.
    fn area(&self, atlas: &Atlas, cache: &AreaCache, id: &str, budget: &mut Budget) -> Result<Option<Area>> {
        let given = &self.request.options;
        budget.spend(STEPS_PER_ZONE + STEPS_PER_QUERY * (given.exclude.len() + given.exclude_tag.len()))?;
        let world = WorldName::or_default(&given.world);
        atlas.get(world, id).map(|_| Ok(atlas.area(world, self.spec(id))?.cached_in(cache))).transpose()
    }

    fn spec(&self, id: &str) -> AreaSpec {
        let given = &self.request.options;
        AreaSpec::zone(id).exclude(&given.exclude).exclude_tag(&given.exclude_tag).margin(given.margin.unwrap_or(0.0))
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

fn failed_alone<T>(error: Error) -> Result<Outcome<T>> {
    match error.code {
        Code::OutsideZone | Code::NoRoom => Ok(Outcome::Failed { error: error.code.label() }),
        _ => Err(error),
    }
}

/// With an `id` in the path, no query may name another zone. Without one, each must name its own.
fn check_named_zones<const N: usize>(request: &Request<N>, id: Option<&str>) -> Result<()> {
    let named = &request.named_zones;
    let (index, detail) = if let Some(id) = id {
        let Some((index, _)) = named.iter().find(|(_, zone)| zone != id) else { return Ok(()) };
        (*index, "a query names another zone than the path does; send a batch across zones to the route with no zone")
    } else {
        let is_unnamed = |&index: &usize| named.get(index).is_none_or(|(naming, _)| *naming != index);
        let Some(index) = (0..request.queries.len()).find(is_unnamed) else { return Ok(()) };
        (index, "zone is required: each query names the zone that it moves in")
    };
    Err(Error::invalid(format!("queries[{index}].zone"), detail))
}
