//! The host that has no server: its zones are in memory, and all work is done on the caller's thread.

mod frame;
mod mirror;
mod watched;

use std::hash::BuildHasher;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::SystemTime;

pub use self::frame::Question;
pub use self::watched::WatchedZone;
use super::operations;
use super::plan::{Report, Write, Written, measured};
use super::read::{Host, Precondition, Request, Snapshot};
use super::reply::{Reply, Summaries};
use super::route::{Handler, Route, find, large_budget};
use crate::area::{Area, AreaCache, Purpose};
use crate::atlas::{Atlas, Transaction};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::limits::Limits;

const AREA_CACHE_BYTES: usize = 256 << 20;

/// The most memory that one request may hold. It is what a server allows by default.
const REQUEST_BYTES: usize = 392 << 20;

/// Answers requests as a server with default flags and a memory store would. Any thread may call it.
pub struct Engine {
    routes: Vec<Route>,
    limits: Limits,
    atlas: RwLock<Arc<Atlas>>,
    /// How many atlases have been published, which tells without a lock whether there is a new one.
    publications: AtomicU64,
    /// Whether its zones come from a server's `/changes`.
    is_mirror: AtomicBool,
    is_closed: AtomicBool,
    /// Held from a write's first look at the zones until it is published, so that it never loses a race.
    writing: Mutex<()>,
    cache: AreaCache,
    random_state: AtomicU64,
    clock: fn() -> SystemTime,
}

/// What a server would send.
#[derive(Debug, Default)]
pub struct Answer {
    /// The HTTP status.
    pub status: u16,
    /// Each name is in lower case.
    pub headers: Vec<(&'static str, String)>,
    /// The whole body.
    pub body: Vec<u8>,
}

impl Engine {
    /// An engine with no zones. New seeds and ids are derived from `entropy`, and worlds expire by `clock`.
    pub fn new(entropy: u64, clock: fn() -> SystemTime) -> Self {
        Self::with_routes(operations::all(), entropy, clock)
    }

    /// With only the routes about the zones of one world, which leaves the readers of level files out of a program.
    pub fn for_one_world(entropy: u64) -> Self {
        Self::with_routes(operations::about_one_world(), entropy, || SystemTime::UNIX_EPOCH)
    }

    fn with_routes(routes: Vec<Route>, entropy: u64, clock: fn() -> SystemTime) -> Self {
        Self {
            routes,
            limits: Limits::default(),
            atlas: RwLock::default(),
            publications: AtomicU64::default(),
            is_mirror: AtomicBool::default(),
            is_closed: AtomicBool::default(),
            writing: Mutex::default(),
            cache: AreaCache::new(AREA_CACHE_BYTES),
            random_state: entropy.into(),
            clock,
        }
    }

    /// Answers one request. `target` is its path and query string.
    pub fn answer(&self, method: &str, target: &str, body: &[u8]) -> Answer {
        self.answer_if(method, target, body, None)
    }

    /// As [`Self::answer`], with the value of an `If-Match` header.
    pub fn answer_if(&self, method: &str, target: &str, body: &[u8], if_match: Option<&str>) -> Answer {
        let precondition = Precondition::new(if_match.into_iter(), None.into_iter());
        let reply = self.reply(method, target, body, &precondition);
        reply.and_then(|reply| self.collect(reply, body)).unwrap_or_else(Answer::from)
    }

    /// Frees its zones, even if a [`WatchedZone`] outlasts it, and refuses every later query.
    pub fn close(&self) {
        let _turn = self.turn_to_write();
        self.is_closed.store(true, Release);
        self.publish(Arc::default());
        self.cache.drop_stale();
    }

    /// The zones that a call is answered from, without the worlds that have expired.
    fn current_atlas(&self) -> Result<Arc<Atlas>> {
        self.delete_expired()?;
        // Taken first, since the atlas of an engine that is being closed is empty, and would give a wrong answer.
        let atlas = self.atlas();
        if self.is_closed.load(Acquire) {
            Err(Error::invalid("engine", "the engine has been freed"))
        } else {
            Ok(atlas)
        }
    }

    fn atlas(&self) -> Arc<Atlas> {
        self.atlas.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn snapshot<'a>(&'a self, atlas: &'a Arc<Atlas>) -> Snapshot<'a> {
        Snapshot { atlas, cache: &self.cache }
    }

    /// Queries read `atlas` from now on.
    fn publish(&self, atlas: Arc<Atlas>) {
        *self.atlas.write().unwrap_or_else(PoisonError::into_inner) = atlas;
        self.publications.fetch_add(1, Release);
    }

    /// Writes are made one at a time.
    fn turn_to_write(&self) -> MutexGuard<'_, ()> {
        self.writing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn budget(&self) -> Budget {
        Budget::new(self.limits.work.max as u64).with_max_bytes(REQUEST_BYTES)
    }

    /// As on a server, building an area has a budget of its own.
    fn build(&self, area: &Area, purpose: Purpose) -> Result<()> {
        if area.is_prepared(purpose) { Ok(()) } else { area.prepare(purpose, &mut self.budget()) }
    }

    fn reply(&self, method: &str, target: &str, body: &[u8], precondition: &Precondition) -> Result<Reply> {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let &Route { handler, is_large, .. } = find(&self.routes, method, path)?;
        let (max_body, mut budget) = if is_large(query)? {
            (self.limits.large_body(), large_budget(REQUEST_BYTES, body.len()))
        } else {
            (self.limits.body, self.budget())
        };
        max_body.check(body.len())?;
        let mut atlas = self.current_atlas()?;

        let is_write = matches!(handler, Handler::Write(_));
        let turn = is_write.then(|| self.turn_to_write());
        if is_write {
            atlas = self.atlas();
        }
        let request = Request { path, query, body, precondition, snapshot: self.snapshot(&atlas), host: self };
        let reply = match handler {
            Handler::Query(operation) => {
                operation(&request, &mut budget)?.carry_out(request.snapshot, &mut self.budget())
            }
            Handler::Write(operation) => self.write(operation(&request, &mut budget)?),
        };
        drop((atlas, turn));
        if is_write {
            self.cache.drop_stale();
        }
        reply
    }

    fn write(&self, Write { change, is_dry_run }: Write) -> Result<Reply> {
        if !is_dry_run && self.is_mirror.load(Relaxed) {
            return Err(Error::new(Code::Forbidden, "a mirror has only its server's zones; write to the server"));
        }
        let (written, Report { described, rings, answer, .. }) =
            if is_dry_run { Written::rehearsed(self.atlas(), change, self.now())? } else { self.commit(change)? };
        let summaries =
            measured(Summaries::after_write(&written.after, described, rings), &self.cache, &mut self.budget())?;
        Ok(answer(&written, &summaries)?.with_revision(written.revision))
    }

    /// The caller holds `writing`.
    fn commit<T>(&self, change: impl FnOnce(&mut Transaction, SystemTime) -> Result<T>) -> Result<(Written, T)> {
        let (written, report) = Written::on(self.atlas(), change, self.now())?;
        self.publish(written.after.clone());
        Ok((written, report))
    }

    fn delete_expired(&self) -> Result<()> {
        if self.atlas().next_expiry().is_some_and(|time| time <= self.now()) {
            let _turn = self.turn_to_write();
            self.commit(|transaction, now| transaction.delete_expired(now, usize::MAX))?;
        }
        Ok(())
    }

    fn collect(&self, reply: Reply, request_body: &[u8]) -> Result<Answer> {
        let body = reply.body.into_bytes(request_body, &mut self.budget())?.into_owned();
        let headers = reply.headers.into_pairs().map(|(name, value)| (name, value.into_owned())).collect();
        Ok(Answer { status: reply.status, headers, body })
    }
}

impl Host for Engine {
    #[inline]
    fn random(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one(self.random_state.fetch_add(1, Relaxed))
    }

    fn now(&self) -> SystemTime {
        (self.clock)()
    }
}

impl From<Error> for Answer {
    fn from(error: Error) -> Self {
        let headers = vec![("content-type", super::reply::PROBLEM_JSON.to_owned())];
        Self { status: error.code.status(), headers, body: super::reply::problem(&error).into_bytes() }
    }
}
