//! The PostgreSQL back end, which any number of replicas share.
//!
//! A writer locks the one row of `zonekeeper_head`, so revisions have one order, and it catches up before it plans.
//! `NOTIFY` only hurries the others along: it can be lost, so they also poll.

mod read;
mod schema;
mod session;
mod tls;
mod url;
mod write;

use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Runtime};

use self::read::{Mark, Progress};
use self::session::{Failure, PATIENCE, Session, Wake};
pub use self::url::Url;
use super::Event;
use super::backend::{Backend, Fault, Update};
use super::stage::Edit;
use crate::atlas::Atlas;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Long enough for another replica's large import, or for a holder that was cut off to be evicted.
const LOCK_PATIENCE: Duration = Duration::from_secs(20);

/// The pause between tries to reach a database that is starting too.
const START_PAUSE: Duration = Duration::from_millis(100);

pub struct Postgres {
    link: Link,
    /// Drives the connection and its heartbeat while the writer's thread computes.
    runtime: Runtime,
}

struct Link {
    url: Url,
    wake: Wake,
    /// Dropped at any failure, so no transaction outlives one.
    session: Option<Session>,
    /// The state that the published atlas shows.
    mark: Mark,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Read,
    Write,
}

impl Postgres {
    pub fn open(url: &Url, empty: &Atlas, wake: Wake) -> Result<(Self, Atlas), Fault> {
        let runtime = Builder::new_multi_thread().worker_threads(1).thread_name("postgres").enable_all().build()?;
        let mut link = Link { url: url.clone(), wake, session: None, mark: Mark::UNKNOWN };
        let started = Instant::now();
        loop {
            match runtime.block_on(link.start(empty)) {
                Ok(atlas) => return Ok((Self { link, runtime }, atlas)),
                Err(Failure::Disconnected(_)) if started.elapsed() < PATIENCE => std::thread::sleep(START_PAUSE),
                Err(Failure::Locked) if started.elapsed() < LOCK_PATIENCE => {}
                Err(failure) => return Err(failure.into()),
            }
        }
    }
}

impl Backend for Postgres {
    fn refresh_interval(&self) -> Option<Duration> {
        Some(POLL_INTERVAL)
    }

    fn refresh(&mut self, atlas: &Atlas) -> Result<Option<Update>, Fault> {
        Ok(self.runtime.block_on(self.link.catch_up(atlas, Purpose::Read))?)
    }

    fn begin(&mut self, atlas: &Atlas) -> Result<Option<Update>, Fault> {
        Ok(self.runtime.block_on(self.link.catch_up(atlas, Purpose::Write))?)
    }

    fn commit(&mut self, _: &Atlas, edits: &[Edit], after: &Atlas) -> Result<(), Fault> {
        let link = &mut self.link;
        let session = link.session.take().ok_or_else(|| Fault("no write has begun".into()))?;
        // If the commit lands but its answer is lost, the old mark finds these edits as it would another replica's.
        link.mark = self.runtime.block_on(write::commit(&session, link.mark, edits, after))?;
        link.session = Some(session);
        Ok(())
    }

    fn abandon(&mut self) {
        self.link.session.iter().for_each(Session::release);
    }
}

impl Link {
    /// Only start-up creates tables. Later, missing ones mean that a restore is under way, not that there are no zones.
    async fn start(&mut self, empty: &Atlas) -> Result<Atlas, Failure> {
        let session = Session::connect(&self.url, &self.wake).await?;
        schema::migrate(&session.client).await?;
        let (head, _) = read::follow(&session.client, read::BEGIN, empty, self.mark).await?;
        let atlas = read::reload(&session.client, &head, empty).await?;
        session.release();
        (self.session, self.mark) = (Some(session), head.mark);
        Ok(atlas)
    }

    /// Nothing has been written yet, so it is safe to try again.
    async fn catch_up(&mut self, atlas: &Atlas, purpose: Purpose) -> Result<Option<Update>, Failure> {
        let started = Instant::now();
        let mut was_locked = false;
        loop {
            let is_new = self.session.is_none();
            match self.try_catch_up(atlas, purpose, was_locked).await {
                Err(Failure::Disconnected(_)) if !is_new => {}
                Err(Failure::Locked) if started.elapsed() < LOCK_PATIENCE => was_locked = true,
                outcome => return outcome,
            }
        }
    }

    async fn try_catch_up(&mut self, atlas: &Atlas, purpose: Purpose, evict: bool) -> Result<Option<Update>, Failure> {
        let session = match self.session.take() {
            Some(session) => session,
            None => Session::connect(&self.url, &self.wake).await?,
        };
        let client = &session.client;
        if evict {
            write::evict_stalled_holder(client).await?;
        }
        let begin = match purpose {
            Purpose::Read => read::BEGIN.to_owned(),
            Purpose::Write => format!("{}; {}", write::BEGIN, write::LOCK),
        };
        let (head, update) = loop {
            let (head, progress) = read::follow(client, &begin, atlas, self.mark).await?;
            match progress {
                Progress::Current => break (head, None),
                Progress::Followed(update) => break (head, Some(update)),
                // The database was restored. Clients have seen this replica's revision, and will ask for it.
                Progress::Lost if head.revision <= atlas.revision() => {
                    session.release();
                    write::advance_past(&session, atlas.revision()).await?;
                }
                Progress::Lost => {
                    let atlas = read::reload(client, &head, atlas).await?;
                    tracing::info!(
                        revision = head.revision,
                        "read every zone again: this replica was far behind, or the database was restored"
                    );
                    break (head, Some(Update { atlas, event: Event::Reset }));
                }
            }
        };
        if purpose == Purpose::Read {
            session.release();
        }
        (self.session, self.mark) = (Some(session), head.mark);
        Ok(update)
    }
}
