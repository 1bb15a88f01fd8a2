//! Many queries in one request: the other operations in a loop, on one snapshot.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::sync::LazyLock;
use std::time::SystemTime;

use serde::Deserialize;
use utoipa::ToSchema;

use crate::api::plan::{InAreas, Lane, Plan};
use crate::api::read::{Demand, Host, InWorld, Precondition, Request, Snapshot};
use crate::api::reply::{Body, JSON, Reply, problem};
use crate::api::route::{Handler, Operation, Route, find, route};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{Rng, Seed};
use crate::input::{self, List, RawJson, cap};
use crate::zone::WorldName;

const PATH: &str = "/batch";

/// Finding a request's route and reading its query string; and what its plan holds until it is answered.
const STEPS_PER_REQUEST: usize = 200;
const BYTES_PER_REQUEST: usize = 1024;

/// A refusal may look through many names for one to suggest.
const STEPS_PER_REFUSAL: usize = 10_000;

static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(super::all);

pub fn routes() -> Vec<Route> {
    vec![route!(Query, ask_in_batch)]
}

#[derive(Deserialize, ToSchema)]
struct BatchRequest<'a> {
    #[serde(borrow)]
    #[schema(value_type = Vec<BatchEntry>)]
    requests: List<BatchEntry<'a>, cap::Queries>,
    /// As the parameter.
    #[schema(value_type = Option<String>)]
    world: Option<WorldName>,
}

#[derive(Deserialize, ToSchema)]
struct BatchEntry<'a> {
    /// A path with its query string.
    #[schema(value_type = String)]
    url: Option<String>,
    /// With it, the request is a `POST`.
    #[serde(borrow)]
    #[schema(value_type = Option<Object>)]
    body: Option<RawJson<'a>>,
    /// By default `GET`, or with a body `POST`.
    #[schema(nullable = false)]
    method: Option<String>,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes what `answer` writes")]
struct BatchReply {
    /// One for each request, in order.
    results: Vec<BatchResult>,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes what `answer` writes")]
struct BatchResult {
    status: u16,
    /// What the request would be answered alone: its reply, or its problem.
    #[schema(value_type = Object)]
    body: (),
}

/// Ask many things at once
///
/// It takes any queries, in any worlds, and answers them from one snapshot. Each fails alone. It takes no writes, and
/// no replies but JSON. `world` is that of the requests which name none.
#[utoipa::path(post, path = "/batch", tag = "batches", params(InWorld),
    request_body(content = BatchRequest, example = json!({"requests": [
        {"url": "/zones/pond/contains?x=1&y=2"}, {"url": "/locate", "body": {"points": [[1, 2]]}}]})),
    responses((status = 200, description = "One result for each request.", body = BatchReply, example = json!({"results": [
        {"status": 200, "body": {"inside": true, "location": "interior"}},
        {"status": 200, "body": {"results": [{"zones": ["pond"]}]}}]}))))]
fn ask_in_batch(request: &Request, budget: &mut Budget) -> Result<Plan> {
    budget.end_trial_unless_left(request.body.len())?;
    let (world, text) = (request.query::<InWorld>()?.world, input::text(request.body)?);
    let shared = Shared { world, entropy: request.host.random(), now: request.host.now() };
    let mut plans = shared.plans(&text, request.snapshot, budget)?;

    let mut seen = HashSet::new();
    let needs =
        Vec::from_iter(plans.iter_mut().flatten().flat_map(Plan::take_needs).filter(|need| seen.insert(need.clone())));
    if needs.is_empty() {
        return answer(plans, request.snapshot, budget).map(Plan::Reply);
    }
    // Zones may change while areas are built, so the requests are then planned again, all on the latest snapshot.
    let text = text.into_owned();
    let answer =
        move |snapshot: Snapshot, budget: &mut Budget| answer(shared.plans(&text, snapshot, budget)?, snapshot, budget);
    Ok(Plan::InAreas(Box::new(InAreas {
        areas: Box::new(needs.into_iter()),
        lane: Lane::Brief,
        answer: Box::new(answer),
    })))
}

/// What all the requests of a batch take from it.
struct Shared {
    world: Option<WorldName>,
    entropy: u64,
    now: SystemTime,
}

/// The host of a batch's requests, which adds up what they ask for.
struct Tally<'a> {
    shared: &'a Shared,
    rng: RefCell<Rng>,
    points: Cell<usize>,
    queries: Cell<usize>,
}

impl Shared {
    fn plans(&self, text: &str, snapshot: Snapshot, budget: &mut Budget) -> Result<Vec<Result<Plan>>> {
        let limits = snapshot.atlas.limits();
        let BatchRequest { requests, world } = input::from_json_text(text, "", Some(limits))?;
        let world = WorldName::agreed(world, self.world.as_ref())?;
        budget.end_trial_unless_left(requests.len() * STEPS_PER_REQUEST)?;
        budget.allocate(requests.len() * BYTES_PER_REQUEST)?;
        let host = &Tally {
            shared: self,
            rng: Seed::from_text("batch").stream(self.entropy).into(),
            points: 0.into(),
            queries: 0.into(),
        };
        let precondition = &Precondition::default();
        let plan = |(index, entry): (usize, &BatchEntry)| {
            let plan = entry.operation().map_err(|error| blame(index, error)).and_then(|(operation, path, query)| {
                let body = entry.body.as_ref().map_or("", |body| body.0);
                let query = &in_world(world.as_ref(), query, body);
                operation(&Request { path, query, body: body.as_bytes(), precondition, snapshot, host }, budget)
            });
            budget.spend(if plan.is_ok() { STEPS_PER_REQUEST } else { STEPS_PER_REFUSAL })?;
            let sums = limits.points.check(host.points.get()).and_then(|()| limits.queries.check(host.queries.get()));
            sums.map_err(in_all).and_then(|()| alone(plan, budget))
        };
        requests.iter().enumerate().map(plan).collect()
    }
}

/// A request's query string, with the batch's world unless it names its own.
fn in_world<'a>(world: Option<&WorldName>, query: &'a str, body: &str) -> Cow<'a, str> {
    let names_none =
        || input::parameter(query, "world").all(|name| name.is_empty()) && !input::has_field(body, "world");
    match world.filter(|_| names_none()) {
        Some(world) => format!("{query}&world={world}").into(),
        None => query.into(),
    }
}

impl BatchEntry<'_> {
    /// With its path and its query string.
    fn operation(&self) -> Result<(Operation<Plan>, &str, &str)> {
        let url =
            self.url.as_deref().ok_or_else(|| Error::invalid("url", "url is required, such as /zones/pond/sample"))?;
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        let method = self.method.as_deref().unwrap_or(if self.body.is_some() { "POST" } else { "GET" });
        if path == PATH {
            return Err(Error::invalid("url", "a batch cannot hold a batch"));
        } else if input::parameter(query, "format").any(|format| format.eq_ignore_ascii_case("binary")) {
            return Err(only_json());
        }
        match find(&ROUTES, &method.to_ascii_uppercase(), path)?.handler {
            Handler::Query(operation) => Ok((operation, path, query)),
            Handler::Write(_) => {
                Err(Error::new(Code::MethodNotAllowed, "a batch takes no writes; send this one alone"))
            }
        }
    }
}

fn answer(plans: Vec<Result<Plan>>, snapshot: Snapshot, budget: &mut Budget) -> Result<Reply> {
    let mut out = budget.vec_with_capacity(plans.len() * 256)?;
    out.extend_from_slice(br#"{"results":["#);
    for (index, plan) in plans.into_iter().enumerate() {
        let outcome = budget.releasing(|budget| {
            let Reply { status, headers, body } = plan?.carry_out(snapshot, budget)?;
            if !headers.content_type.is_some_and(|kind| kind.ends_with("json")) {
                return Err(blame(index, only_json()));
            }
            Ok((status, body.into_bytes(&[], budget)?))
        });
        let (status, body) =
            alone(outcome, budget)?.unwrap_or_else(|it| (it.code.status(), problem(&it).into_bytes().into()));
        snapshot.atlas.limits().batch_reply().check(out.len() + body.len())?;
        budget.reserve(&mut out, body.len() + 32)?;
        out.extend_from_slice(if index == 0 { br#"{"status":"# } else { br#",{"status":"# });
        out.extend([100, 10, 1].map(|place| b'0' + (status / place % 10) as u8));
        out.extend_from_slice(br#","body":"#);
        out.extend_from_slice(&body);
        out.push(b'}');
    }
    out.extend_from_slice(b"]}");
    Ok(Reply::new(JSON, Body::Whole(out.into())))
}

/// A request fails alone, unless the batch as a whole has run out of something.
fn alone<T>(outcome: Result<T>, budget: &Budget) -> Result<Result<T>> {
    match outcome {
        Err(error) if budget.is_spent() || error.code.status() >= 500 => Err(error),
        outcome => Ok(outcome),
    }
}

/// For what is wrong with a request only because it is in a batch.
fn blame(index: usize, error: Error) -> Error {
    Error { detail: format!("requests[{index}]: {}", error.detail), ..error }.at(format!("requests[{index}].url"))
}

fn in_all(error: Error) -> Error {
    Error { detail: format!("the requests of the batch together have {}", error.detail), ..error }.at("requests")
}

fn only_json() -> Error {
    Error::invalid("url", "a batch takes and gives only JSON; leave out format")
}

impl Host for Tally<'_> {
    fn random(&self) -> u64 {
        self.rng.borrow_mut().next()
    }

    fn now(&self) -> SystemTime {
        self.shared.now
    }

    fn note(&self, demand: Demand) {
        let (sum, count) = match demand {
            Demand::Points(count) => (&self.points, count),
            Demand::Queries(count) => (&self.queries, count),
        };
        sum.set(sum.get().saturating_add(count));
    }
}
