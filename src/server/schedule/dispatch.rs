//! Carries a request through an operation of `api`, choosing a thread for each part.

use std::num::NonZero;
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use axum::extract::FromRequest;
use axum::http::header::{IF_MATCH, IF_NONE_MATCH};
use axum::http::{HeaderName, Method, Uri};
use axum::response::Response;
use futures_util::future::try_join_all;
use futures_util::{FutureExt, TryStreamExt, stream};

use super::memory::{Counted, ROOM_FOR_A_BODY};
use crate::api::plan::{Describe, InArea, InAreas, Lane, Need, Plan, Report, Work, Write};
use crate::api::read::{Host, Precondition, Request, Snapshot};
use crate::api::reply::{self, PerPoint, Reply, Summaries, measure};
use crate::api::route::{Handler, Operation, Route};
use crate::area::Purpose;
use crate::atlas::Transaction;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::server::app::App;
use crate::server::net::body::{Body, PARSED_FACTOR};
use crate::server::net::reply::response;

/// How often a write starts again after losing a race.
const MAX_ATTEMPTS: usize = 16;

/// With fewer points than this, waking another thread costs more than it saves.
const LEAST_SHARE: usize = 1 << 16;

/// Each share takes one of `--max-jobs`.
const MAX_SHARES: usize = 8;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// What an operation reads of a request. Cheap to clone. The body counts against the memory cap for as long as it lives.
#[derive(Clone)]
struct Received {
    uri: Uri,
    precondition: Precondition,
    body: Option<Body>,
}

impl Received {
    /// All but the body.
    fn head_of(request: &mut axum::extract::Request) -> Self {
        let values = |name: HeaderName| {
            request.headers().get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default())
        };
        let precondition = Precondition::new(values(IF_MATCH), values(IF_NONE_MATCH));
        Self { uri: std::mem::take(request.uri_mut()), precondition, body: None }
    }

    fn body(&self) -> &[u8] {
        self.body.as_deref().unwrap_or_default()
    }
}

fn has_body(request: &axum::extract::Request) -> bool {
    matches!(*request.method(), Method::POST | Method::PUT | Method::PATCH)
}

impl App {
    /// Waits are boxed, since every request pays to move the whole future, and most never wait.
    pub async fn answer(&self, route: &Route, mut request: axum::extract::Request) -> Result<Response> {
        let mut received = Received::head_of(&mut request);
        let operation = match route.handler {
            Handler::Query(operation) => operation,
            Handler::Write(operation) => return Box::pin(self.write(route, operation, received, request)).await,
        };
        if has_body(&request) {
            received.body = Some(Box::pin(Body::from_request(request, self)).await?);
        }
        let work = (route.work)(received.body().len());
        let mut planned = None;
        if work.lane == Lane::Inline {
            planned = self.try_inline(|budget| self.plan(operation, &received, budget))?;
        }
        match planned {
            Some(Counted {
                value: Plan::Reply(Reply { status, headers, body: reply::Body::Whole(bytes) }), ..
            }) => response(status, headers, bytes.into()),
            Some(plan) => Box::pin(self.follow(plan, &received)).await,
            None => Box::pin(self.plan_as_job(operation, work, received)).await,
        }
    }

    /// Calls an operation on the latest snapshot.
    fn call<T>(&self, operation: Operation<T>, received: &Received, budget: &mut Budget) -> Result<T> {
        let (atlas, Received { uri, precondition, .. }) = (self.store.snapshot(), received);
        let (path, query, body) = (uri.path(), uri.query().unwrap_or_default(), received.body());
        let snapshot = Snapshot { atlas: &atlas, cache: &self.areas.cache };
        operation(&Request { path, query, body, precondition, snapshot, host: self }, budget)
    }

    fn plan(&self, operation: Operation<Plan>, received: &Received, budget: &mut Budget) -> Result<Counted<Plan>> {
        budget.set_aside(received.body().len().saturating_mul(PARSED_FACTOR).saturating_sub(ROOM_FOR_A_BODY));
        Ok(Counted::new(self.call(operation, received, budget)?, budget))
    }

    async fn plan_as_job(&self, operation: Operation<Plan>, work: Work, received: Received) -> Result<Response> {
        let (app, for_job) = (self.clone(), received.clone());
        let first = if work.lane == Lane::Inline { Lane::Brief } else { work.lane };
        let plan = self.attempt(first, work.bytes, move |budget| app.plan(operation, &for_job, budget)).await?;
        self.follow(plan, &received).await
    }

    async fn follow(&self, plan: Counted<Plan>, received: &Received) -> Result<Response> {
        let (plan, memory) = plan.split();
        let reply = match plan {
            Plan::Reply(reply) => memory.holding(reply),
            Plan::InArea(plan) => {
                let InArea { area, purpose, lane, answer } = *plan;
                self.ask(area, purpose, lane, move |area, budget| Ok(Counted::new(answer(area, budget)?, budget)))
                    .await?
            }
            Plan::InAreas(plan) => self.answer_in_areas(*plan).await?,
            Plan::Describe(plan) => {
                let Describe { mut summaries, steps, answer } = *plan;
                let _memory = self.measure(&mut summaries).await?;
                let steps = steps + summaries.steps();
                self.run(steps, move |budget| Ok(Counted::new(answer(&summaries, budget)?, budget))).await?
            }
        };
        self.send(reply, received).await
    }

    async fn answer_in_areas(&self, plan: InAreas) -> Result<Counted<Reply>> {
        let InAreas { areas, lane, answer } = plan;
        let build = |Need { world, spec, purpose }| async move {
            let built = async { self.ask(self.area(&world, spec)?, purpose, Lane::Inline, |_, _| Ok(())).await };
            built.await.or_else(|error| if error.code.status() < 500 { Ok(()) } else { Err(error) })
        };
        let at_once = MAX_SHARES.min(*CORES).min(self.load.max_jobs.get() / 2).max(1);
        stream::iter(areas.map(Ok)).try_for_each_concurrent(at_once, build).boxed().await?;
        let (atlas, cache) = (Arc::clone(&self.store.snapshot()), self.areas.cache.clone());
        let job = move |budget: &mut Budget| {
            Ok(Counted::new(answer(Snapshot { atlas: &atlas, cache: &cache }, budget)?, budget))
        };
        self.attempt(lane, 0, job).await
    }

    /// Builds the composed zones among `summaries`. The budget that it gives counts what they now hold.
    async fn measure(&self, summaries: &mut Summaries) -> Result<Budget> {
        let (mut memory, rings) = (self.budget(), summaries.has_rings());
        while let Some(area) = summaries.next_composed(&self.areas.cache)?.map(Arc::new) {
            let measured = async {
                self.build(&area, Purpose::Contains).await?;
                self.attempt(Lane::Inline, 0, move |budget| measure(&area, rings, budget)).await
            };
            summaries.add(measured.await, &mut memory)?;
        }
        Ok(memory)
    }

    async fn write(
        &self,
        route: &Route,
        operation: Operation<Write>,
        mut received: Received,
        request: axum::extract::Request,
    ) -> Result<Response> {
        let is_large = (route.is_large)(received.uri.query().unwrap_or_default())?;
        if is_large {
            received.body = Some(Body::large(request, self).await?);
        } else if has_body(&request) {
            received.body = Some(Body::from_request(request, self).await?.for_compiling());
        }
        for _ in 0..MAX_ATTEMPTS {
            let (app, for_job, bytes) = (self.clone(), received.clone(), received.body().len());
            let prepare = move |budget: &mut Budget| Ok(Counted::new(app.call(operation, &for_job, budget)?, budget));
            let write =
                if is_large { self.compile_large(bytes, prepare).await? } else { self.compile(bytes, prepare).await? };
            match self.commit(write).await {
                Err(error) if error == Write::lost_race() => {}
                reply => return self.send(reply?, &received).await,
            }
        }
        Err(Write::lost_race())
    }

    async fn commit(&self, write: Counted<Write>) -> Result<Counted<Reply>> {
        let (Write { change, is_dry_run }, memory) = write.split();
        // The count goes along with the zones, which may wait for the store after their client has gone.
        let change = move |transaction: &mut Transaction, now| Ok(memory.holding(change(transaction, now)?));
        let (written, report) =
            if is_dry_run { self.store.rehearse(change).await? } else { self.store.write(change).await? };
        let (Report { described, rings, is_slow, answer }, memory) = report.split();
        let mut summaries = Summaries::after_write(&written.after, described, rings);
        let _measured = self.measure(&mut summaries).await?;
        if !is_slow {
            return Ok(memory.holding(answer(&written, &summaries)?.with_revision(written.revision)));
        }
        // The write is done, so this is no job, which a full queue could refuse. The reply does not wait for the zones
        // to be freed, of which a deletion may leave a million.
        let (sender, reply) = tokio::sync::oneshot::channel();
        tokio::task::spawn_blocking(move || {
            drop(sender.send(answer(&written, &summaries).map(|reply| reply.with_revision(written.revision))));
        });
        Ok(memory.holding(reply.await.map_err(Error::internal)??))
    }

    /// A whole body is counted by `service` from here on. Chunks keep the reply's own count until the last is made.
    async fn send(&self, reply: Counted<Reply>, received: &Received) -> Result<Response> {
        let (Reply { status, headers, body }, memory) = reply.split();
        let body = match body {
            reply::Body::Whole(bytes) => bytes.into(),
            reply::Body::PerPoint(points) => self.answer_in_shares(points, received).await?.into(),
            reply::Body::Chunks(write) => {
                let mut write = memory.holding(write);
                self.stream(move |out, budget| (*write)(out, budget)).await?
            }
        };
        response(status, headers, body)
    }

    async fn answer_in_shares(&self, points: PerPoint, received: &Received) -> Result<Vec<u8>> {
        let PerPoint { count, steps_each, answer } = points;
        let share = count.div_ceil((count / LEAST_SHARE).clamp(1, MAX_SHARES.min(*CORES))).max(1);
        let jobs = (0..count).step_by(share).map(|first| {
            let (answer, received, range) = (answer.clone(), received.clone(), first..count.min(first + share));
            self.run(steps_each.saturating_mul(range.len()), move |budget| answer(received.body(), range, budget))
        });
        let mut answers = try_join_all(jobs).await?;
        Ok(if answers.len() == 1 { answers.swap_remove(0) } else { answers.concat() })
    }
}

impl Host for App {
    fn random(&self) -> u64 {
        rand::random()
    }

    fn now(&self) -> SystemTime {
        self.store.now()
    }
}
