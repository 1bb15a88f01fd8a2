//! The one loop that answers the queries of a movement request.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::request::{Queries, Setup};
use crate::api::plan::{InAreas, Lane, Need, Plan};
use crate::api::read::{Demand, Request, Snapshot};
use crate::api::reply::Reply;
use crate::area::{Area, AreaSpec, Cost, Mover};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::input::length;
use crate::position::Position;
use crate::zone::{WorldName, WorldPoint};

/// The largest batches worth trying inline, and as a brief job.
const QUERIES: [usize; 2] = [64, 5000];

/// Steps of budget for a query's share of the reply.
const STEPS_PER_QUERY: usize = 16;

/// Steps of budget for finding a zone's area, whatever is asked of it.
const STEPS_PER_ZONE: usize = 200;

/// What a result takes as text, without any path.
const BYTES_PER_RESULT: usize = 256;

pub struct Batch<const N: usize> {
    pub queries: Queries<N>,
    pub setup: Setup,
    /// Those of the first of its movers that has any.
    warnings: OnceCell<Vec<String>>,
}

/// Where the queries of a batch move.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// All in the area of the zone in the request's path.
    Area(&'a Area),
    /// Each in that of the zone that it names.
    Zones(Snapshot<'a>),
}

/// The result of one query of a batch: what its `GET` would answer, or why that would fail.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum Outcome<T> {
    Answered(T),
    Failed {
        /// `outside_zone`, `no_room`, `needs_height`, or `zone_not_found` for a zone that the query names.
        error: &'static str,
    },
}

#[derive(Serialize, ToSchema)]
pub struct Results<T> {
    /// One for each query, in order.
    #[schema(inline)]
    pub results: Vec<Outcome<T>>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answers<T> {
    One(T),
    Many(Results<T>),
}

impl<const N: usize> Batch<N> {
    pub fn new(queries: Queries<N>, setup: Setup) -> Self {
        Self { queries, setup, warnings: OnceCell::new() }
    }

    /// Says which areas the batch needs. Once they are built, the reply is what `answer` gives, with any warnings.
    pub fn plan<T: Serialize>(
        self,
        request: &Request,
        budget: &mut Budget,
        answer: impl Fn(&Self, Scope, &mut Budget) -> Result<T> + Send + 'static,
    ) -> Result<Plan> {
        let id = request.path.starts_with("/zones/").then(|| request.id()).transpose()?;
        self.queries.check_zones(id.as_deref())?;
        request.host.note(Demand::Queries(self.queries.points.len()));
        let (purpose, lane) = (self.setup.purpose, Lane::of(self.queries.points.len(), QUERIES));
        let options = &self.setup.area;
        if let Some(id) = id {
            let area = request.snapshot.area(options.world(), self.setup.spec(id))?;
            return Ok(Plan::in_area(area, purpose, lane, move |area, budget| {
                Reply::answer(&answer(&self, Scope::Area(area), budget)?, &self.with_own(area.warnings()))
            }));
        }

        length("margin", options.margin.unwrap_or(0.0))?;
        let (world, options, costs) = (options.world().clone(), options.clone(), self.setup.costs.clone());
        let unbuilt = self.zones_to_build(request.snapshot, budget)?;
        let areas = Box::new(unbuilt.into_iter().map(move |id| Need {
            world: world.clone(),
            spec: options.of(AreaSpec::zone(id)).costs(costs.iter().cloned()),
            purpose,
        }));
        let answer = Box::new(move |snapshot: Snapshot, budget: &mut Budget| {
            let tags = self.setup.area.exclude_tag.iter().chain(self.setup.costs.iter().filter_map(Cost::named_tag));
            let warnings = snapshot.atlas.warnings(self.setup.area.world(), tags);
            Reply::answer(&answer(&self, Scope::Zones(snapshot), budget)?, &self.with_own(warnings))
        });
        Ok(Plan::InAreas(Box::new(InAreas { areas, lane, answer })))
    }

    /// Calls `answer` with each query, its index and its mover. In a batch, a query that has no answer fails alone.
    pub fn answers<T>(
        &self,
        scope: Scope,
        budget: &mut Budget,
        mut answer: impl FnMut(&mut Mover, u64, [Position; N], &mut Budget) -> Result<T>,
    ) -> Result<Answers<T>> {
        let queries = &self.queries.points;
        self.queries.check_axes(match scope {
            Scope::Area(area) => area.plane(),
            Scope::Zones(snapshot) => snapshot.atlas.world_or_empty(self.world()).plane(),
        })?;
        if let (Scope::Area(area), [query], false) = (scope, &queries[..], self.queries.is_batch) {
            return answer(&mut self.mover(area, budget)?, 0, *query, budget).map(Answers::One);
        }
        let mut results = budget.vec_with_capacity(queries.len())?;
        budget.allocate(queries.len() * BYTES_PER_RESULT)?;
        let mut outcome = |mover: &mut Mover, index: usize, budget: &mut Budget| {
            budget.spend(STEPS_PER_QUERY)?;
            answer(mover, index as u64, queries[index], budget).map(Outcome::Answered).or_else(failed_alone)
        };
        match scope {
            Scope::Area(area) => {
                let mut mover = self.mover(area, budget)?;
                for index in 0..queries.len() {
                    results.push(outcome(&mut mover, index, budget)?);
                }
            }
            Scope::Zones(snapshot) => {
                results.resize_with(queries.len(), || Outcome::Failed { error: Code::ZoneNotFound.label() });
                for (id, indices) in self.queries_by_zone(budget)? {
                    let Some(area) = self.area_in(id, snapshot, budget)? else { continue };
                    // Each mover is dropped before the next is made, so their memory does not add up.
                    let mut mover = budget.releasing(|budget| self.mover(&area, budget));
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

    /// A point as the reply writes it.
    pub fn point(&self, position: Position) -> WorldPoint {
        WorldPoint { position, precision: self.setup.precision }
    }

    fn mover<'a>(&self, area: &'a Area, budget: &mut Budget) -> Result<Mover<'a>> {
        let mover = area.mover(&self.setup.options, budget)?;
        if !mover.warnings().is_empty() {
            self.warnings.get_or_init(|| mover.warnings().to_vec());
        }
        Ok(mover)
    }

    fn with_own(&self, mut warnings: Vec<String>) -> Vec<String> {
        warnings.extend(self.warnings.get().into_iter().flatten().cloned());
        warnings
    }

    fn world(&self) -> &str {
        WorldName::or_default(self.setup.area.world())
    }

    /// The zones that the queries name, and whose areas the cache does not have.
    fn zones_to_build(&self, snapshot: Snapshot, budget: &mut Budget) -> Result<Vec<String>> {
        let mut unbuilt = Vec::new();
        for id in self.queries_by_zone(budget)?.into_keys() {
            if self.area_in(id, snapshot, budget)?.is_some_and(|area| !area.is_prepared(self.setup.purpose)) {
                unbuilt.push(id.to_owned());
            }
        }
        Ok(unbuilt)
    }

    /// The indices of the queries that name each zone.
    fn queries_by_zone(&self, budget: &mut Budget) -> Result<BTreeMap<&str, Vec<usize>>> {
        budget.spend(STEPS_PER_QUERY * self.queries.named_zones.len())?;
        let mut by_zone = BTreeMap::<_, Vec<_>>::new();
        for (index, id) in &self.queries.named_zones {
            by_zone.entry(id.as_str()).or_default().push(*index);
        }
        Ok(by_zone)
    }

    /// The area that the request means in the zone `id`, if there is such a zone.
    fn area_in(&self, id: &str, snapshot: Snapshot, budget: &mut Budget) -> Result<Option<Area>> {
        let options = &self.setup.area;
        budget.spend(STEPS_PER_ZONE + STEPS_PER_QUERY * (options.name_count() + self.setup.costs.len()))?;
        if snapshot.atlas.get(self.world(), id).is_none() {
            return Ok(None);
        }
        snapshot.area(options.world(), self.setup.spec(id)).map(Some)
    }
}

fn failed_alone<T>(error: Error) -> Result<Outcome<T>> {
    match error.code {
        Code::OutsideZone | Code::NoRoom | Code::NeedsHeight => Ok(Outcome::Failed { error: error.code.label() }),
        _ => Err(error),
    }
}
