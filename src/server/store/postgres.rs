//! The PostgreSQL back end, which any number of replicas share.
//!
//! A writer locks the one row of `zonekeeper_head`, so revisions have one order, and it catches up before it plans.
//! `NOTIFY` only hurries the others along: it can be lost, so they also poll.

mod lock;
mod log;
mod parameters;
mod pooler;
mod read;
mod schema;
mod session;
mod tls;
mod url;
mod write;

use std::time::{Duration, Instant, SystemTime};

use tokio::runtime::{Builder, Runtime};

use self::read::Progress;
use self::session::{Failure, PATIENCE, Session, Wake};
pub use self::url::Url;
use super::backend::{Backend, Fault, Update};
use super::history::{Cursor, StampedAtlas};
use super::published::Event;
use crate::atlas::{Atlas, Commit};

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
    known: Cursor,
    /// Whether notifications can reach this replica.
    listens: bool,
    /// The last reading of the database's clock, and when it came.
    clock: (SystemTime, Instant),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Read,
    Write,
}

impl Postgres {
    pub fn open(url: &Url, empty: &Atlas, wake: Wake) -> Result<(Self, StampedAtlas), Fault> {
        let runtime = Builder::new_multi_thread().worker_threads(1).thread_name("postgres").enable_all().build()?;
        let mut link = Link {
            url: url.clone(),
            wake,
            session: None,
            known: Cursor { serial: 0, stamp: 0 },
            listens: false,
            clock: (SystemTime::now(), Instant::now()),
        };
        let started = Instant::now();
        loop {
            match runtime.block_on(link.start(empty)) {
                Ok(stamped) => return Ok((Self { link, runtime }, stamped)),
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

    fn now(&self) -> SystemTime {
        let (reading, read_at) = self.link.clock;
        reading + read_at.elapsed()
    }

    fn commit(&mut self, before: &Atlas, commit: &Commit, stamp: i64) -> Result<(), Fault> {
        let link = &mut self.link;
        let session = link.session.take().ok_or_else(|| Fault("no write has begun".into()))?;
        // If the commit lands but its answer is lost, the old cursor finds these edits as it would another replica's.
        self.runtime.block_on(write::commit(&session, link.known, before, commit, stamp))?;
        link.known = Cursor { serial: commit.atlas.serial(), stamp };
        link.session = Some(session);
        Ok(())
    }

    fn abandon(&mut self) {
        self.link.session.iter().for_each(Session::release);
    }
}

impl Link {
    /// Only start-up creates tables. Later, missing ones mean that a restore is under way, not that there are no zones.
    async fn start(&mut self, empty: &Atlas) -> Result<StampedAtlas, Failure> {
        let session = Session::connect(&self.url, &self.wake).await?;
        schema::migrate(&session.client).await?;
        self.listens = !pooler::shares_sessions(&session, &self.url).await?;
        if self.listens {
            session.listen().await?;
        } else {
            tracing::info!("a pooler shares this connection, so other replicas' writes are found by polling");
        }
        let head = read::head(&session.client).await?;
        self.clock = (head.now, head.received);
        let stamped = read::reload(&session.client, &head, empty).await?;
        session.release();
        (self.session, self.known) = (Some(session), head.cursor);
        Ok(stamped)
    }

    async fn reconnect(&self) -> Result<Session, Failure> {
        let session = Session::connect(&self.url, &self.wake).await?;
        if self.listens {
            session.listen().await?;
        }
        Ok(session)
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
            None => self.reconnect().await?,
        };
        let client = &session.client;
        if evict {
            lock::evict_stalled_holder(client).await?;
        }
        let begin = match purpose {
            Purpose::Read => read::BEGIN.to_owned(),
            Purpose::Write => format!("{}; {}", lock::BEGIN, lock::LOCK),
        };
        let (head, update) = loop {
            let (head, progress) = read::follow(client, &begin, atlas, self.known).await?;
            self.clock = (head.now, head.received);
            match progress {
                Progress::Current => break (head, None),
                Progress::Followed(update) => break (head, Some(update)),
                // The database was restored. Clients have seen this replica's revision, and will ask for it.
                Progress::Lost if head.revision <= atlas.revision() => {
                    session.release();
                    write::advance_past(&session, atlas.revision()).await?;
                }
                Progress::Lost => {
                    let stamped = read::reload(client, &head, atlas).await?;
                    tracing::info!(
                        revision = head.revision,
                        "read every zone again: this replica was far behind, or the database was restored"
                    );
                    break (head, Some(Update { stamped, event: Event::Reset }));
                }
            }
        };
        if purpose == Purpose::Read {
            session.release();
        }
        (self.session, self.known) = (Some(session), head.cursor);
        Ok(update)
    }
}
