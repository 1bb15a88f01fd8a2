//! The thread that makes every write, follows the writes of other replicas, and deletes worlds that expire.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::oneshot;

use super::backend::{Backend, Fault, Memory, Update};
use super::grace::Grace;
use super::history::{Entry, History, StampedAtlas};
use super::postgres::Postgres;
use super::published::{Event, Published};
use super::rows::{from_millis, to_millis};
use super::sqlite::Sqlite;
use super::{OpenError, StoreLocation, Written};
use crate::atlas::{Action, Atlas, Commit, Transaction};
use crate::budget::MemoryCap;
use crate::error::{Code, Error, Result};
use crate::limits::Limits;

/// The most expired worlds that one commit deletes, so that a backlog of them does not hold up other writes.
const EXPIRIES_IN_A_COMMIT: usize = 4;

/// While any world is set to expire, the clock is read at least this often, since someone may adjust it. It is also the
/// pause after a failure to delete an expired world.
const CLOCK_INTERVAL: Duration = Duration::from_secs(1);

/// Makes a write's changes, given the time by the store's clock.
type Plan = Box<dyn FnOnce(&mut Transaction, SystemTime) -> Result<()> + Send>;

pub struct QueuedWrite {
    pub plan: Plan,
    pub reply: oneshot::Sender<Result<Written>>,
}

enum Message {
    Write(QueuedWrite),
    Wake,
    /// The sender is dropped once the back end has closed.
    Close(oneshot::Sender<()>),
}

/// The way to reach the writer. A message to one that has stopped is dropped, and its reply channel with it.
#[derive(Clone)]
pub struct Mailbox {
    messages: mpsc::Sender<Message>,
    /// Keeps wake-ups from piling up while the writer is busy.
    woken: Arc<AtomicBool>,
}

impl Mailbox {
    pub fn submit(&self, write: QueuedWrite) {
        self.messages.send(Message::Write(write)).ok();
    }

    /// Asks the writer to look for other replicas' writes now.
    pub fn wake(&self) {
        if !self.woken.swap(true, Ordering::AcqRel) {
            self.messages.send(Message::Wake).ok();
        }
    }

    pub fn close(&self) -> oneshot::Receiver<()> {
        let (sender, closed) = oneshot::channel();
        self.messages.send(Message::Close(sender)).ok();
        closed
    }
}

/// What the writer shares with its readers.
pub struct Handles {
    pub mailbox: Mailbox,
    pub published: Arc<Published>,
    pub history: Arc<History>,
    pub has_replicas: bool,
}

/// Starts the writer, and returns once it has loaded the zones.
pub async fn start(location: StoreLocation, limits: Arc<Limits>, memory: Arc<MemoryCap>) -> Result<Handles, OpenError> {
    let name = location.to_string();
    let (messages, inbox) = mpsc::channel();
    let mailbox = Mailbox { messages, woken: Arc::default() };
    let (report, opened) = oneshot::channel();
    let run = move || {
        let (backend, stamped) = match open(location, &limits, &mailbox) {
            Ok(opened) => opened,
            Err(fault) => return drop(report.send(Err(fault))),
        };
        let (has_replicas, woken) = (backend.refresh_interval().is_some(), mailbox.woken.clone());
        let published = Arc::new(Published::new(Atlas::clone(&stamped.atlas), has_replicas, backend.now(), memory));
        let history = Arc::new(History::new(stamped));
        let handles = Handles { mailbox, published: published.clone(), history: history.clone(), has_replicas };
        if report.send(Ok(handles)).is_ok() {
            let (grace, next_expiry_attempt) = (Grace::default(), Instant::now());
            Writer { backend, published, history, grace, next_expiry_attempt }.run(&inbox, &woken);
        }
    };
    let refusal = |fault: Fault| OpenError(format!("cannot open the store {name}: {fault}"));
    std::thread::Builder::new().name("store".into()).spawn(run).map_err(|cause| refusal(cause.into()))?;
    match opened.await {
        Ok(handles) => handles.map_err(refusal),
        Err(_) => Err(refusal(Fault("loading it panicked".into()))),
    }
}

fn open(
    location: StoreLocation,
    limits: &Limits,
    mailbox: &Mailbox,
) -> Result<(Box<dyn Backend>, StampedAtlas), Fault> {
    let empty = Atlas::with_limits(limits.clone());
    Ok(match location {
        StoreLocation::Memory => {
            (Box::new(Memory), StampedAtlas { atlas: Arc::new(empty), stamp: rand::random(), entries: Vec::new() })
        }
        StoreLocation::Sqlite(path) => {
            let (sqlite, stamped) = Sqlite::open(&path, &empty)?;
            (Box::new(sqlite), stamped)
        }
        StoreLocation::Postgres(url) => {
            let mailbox = mailbox.clone();
            let (postgres, stamped) = Postgres::open(&url, &empty, Arc::new(move || mailbox.wake()))?;
            (Box::new(postgres), stamped)
        }
    })
}

struct Writer {
    backend: Box<dyn Backend>,
    published: Arc<Published>,
    history: Arc<History>,
    grace: Grace,
    next_expiry_attempt: Instant,
}

impl Writer {
    fn run(mut self, inbox: &mpsc::Receiver<Message>, woken: &AtomicBool) {
        let interval = self.backend.refresh_interval();
        let mut closers = Vec::new();
        while closers.is_empty() {
            let until_expiry = self.until_expiry().map(|wait| wait.min(CLOCK_INTERVAL));
            let first =
                match inbox.recv_timeout(interval.into_iter().chain(until_expiry).min().unwrap_or(Duration::MAX)) {
                    Ok(message) => message,
                    Err(RecvTimeoutError::Timeout) => Message::Wake,
                    Err(RecvTimeoutError::Disconnected) => break,
                };
            // Every heartbeat that came before this moment is among the writes below, and is made before any expiry.
            let (began, is_expiry_due) = (self.backend.now(), self.until_expiry() == Some(Duration::ZERO));
            self.published.note_time(began);
            // Whatever arrived during the last commit shares the next one.
            let mut writes = Vec::new();
            for message in std::iter::once(first).chain(inbox.try_iter()) {
                match message {
                    Message::Write(write) => writes.push(write),
                    Message::Wake => woken.store(false, Ordering::Release),
                    Message::Close(closer) => closers.push(closer),
                }
            }
            if !writes.is_empty() || (is_expiry_due && closers.is_empty()) {
                self.write(writes, began);
            } else if interval.is_some() && closers.is_empty() {
                self.refresh(began);
            }
        }
        // Before `closers`, so that the store can be opened again as soon as they are told.
        drop(self);
    }

    /// How long it is until the next world expires, if any is set to.
    fn until_expiry(&self) -> Option<Duration> {
        let due = self.grace.postponed(self.published.atlas().next_expiry()?);
        let by_the_clock = due.duration_since(self.backend.now()).unwrap_or_default();
        Some(by_the_clock.max(self.next_expiry_attempt.saturating_duration_since(Instant::now())))
    }

    fn refresh(&mut self, began: SystemTime) {
        match surviving(|| self.backend.refresh(&self.published.atlas())) {
            Ok(update) => {
                self.adopt(update);
                self.published.note_available();
                self.grace.note_success(began, self.backend.now());
            }
            Err(fault) => self.note_fault(&fault, began),
        }
    }

    fn note_fault(&mut self, fault: &Fault, began: SystemTime) {
        self.published.note_fault(fault);
        self.grace.note_failure(began);
    }

    fn adopt(&self, update: Option<Update>) {
        if let Some(update) = update {
            self.publish(update);
        }
        self.published.note_current();
    }

    /// The history goes first, so that whoever has seen a revision finds its changes there.
    fn publish(&self, Update { stamped, event }: Update) {
        let atlas = stamped.atlas.clone();
        if matches!(event, Event::Reset) {
            self.history.replace(stamped)
        } else {
            self.history.append(stamped)
        }
        self.published.publish(atlas, event);
    }

    /// Makes the writes of `writes`, and then deletes the worlds whose time had run out when this turn `began`.
    fn write(&mut self, writes: Vec<QueuedWrite>, began: SystemTime) {
        // A caller that has gone was promised nothing.
        let wanted = writes.into_iter().filter(|write| !write.reply.is_closed());
        let (mut plans, replies): (Vec<_>, Vec<_>) = wanted.map(|write| (write.plan, write.reply)).unzip();
        let cutoff = from_millis(to_millis(self.grace.cutoff(began)));
        plans.push(Box::new(move |transaction, now| transaction.delete_expired(now.min(cutoff), EXPIRIES_IN_A_COMMIT)));
        let outcomes = match self.commit(plans) {
            Ok(outcomes) => {
                self.grace.note_success(began, self.backend.now());
                outcomes
            }
            Err(fault) => {
                self.note_fault(&fault, began);
                self.next_expiry_attempt = Instant::now() + CLOCK_INTERVAL;
                replies.iter().map(|_| Err(unavailable())).collect()
            }
        };
        for (reply, outcome) in replies.into_iter().zip(outcomes) {
            reply.send(outcome).ok();
        }
    }

    /// Runs each plan on the outcome of the one before. Even a refusal may rest on an earlier plan's changes, so no
    /// outcome stands unless the commit does.
    fn commit(&mut self, plans: Vec<Plan>) -> Result<Vec<Result<Written>>, Fault> {
        let update = surviving(|| self.backend.begin(&self.published.atlas()))?;
        self.adopt(update);
        // To the millisecond, so that a time is the same in memory as in the store.
        let now = from_millis(to_millis(self.backend.now()));
        let start = Arc::clone(&self.published.atlas());
        let (mut latest, mut all) = (start.clone(), Commit::on(&start));
        let mut run = |plan: Plan| {
            let made = catch_unwind(AssertUnwindSafe(|| {
                let mut transaction = Transaction::new(&latest);
                plan(&mut transaction, now)?;
                transaction.finish()
            }));
            let commit = made.map_err(|_| Error::internal("the write failed; nothing changed"))??;
            let (before, zones_changed) = (latest.clone(), commit.zones_changed());
            if !commit.edits.is_empty() {
                latest = Arc::new(commit.atlas.clone());
                all.append(commit);
            }
            Ok(Written { revision: latest.revision(), before, after: latest.clone(), zones_changed })
        };
        let outcomes = plans.into_iter().map(&mut run).collect();
        if all.edits.is_empty() {
            self.backend.abandon();
            return Ok(outcomes);
        }
        let (follows, stamp) = (self.history.cursor().stamp, rand::random());
        self.backend.commit(&start, &all, stamp)?;
        let entries = all.edits.iter().map(|edit| Entry::of(edit, follows)).collect();
        self.publish(Update {
            stamped: StampedAtlas { atlas: latest, stamp, entries },
            event: Event::Changes(all.changed),
        });
        self.published.note_commit();
        let expired = all.edits.iter().filter(|edit| matches!(edit.action, Action::Expire(_)));
        let names = Vec::from_iter(expired.map(|edit| edit.world.as_str()));
        if !names.is_empty() {
            tracing::info!(worlds = names.join(" "), "deleted worlds whose time had run out");
        }
        Ok(outcomes)
    }
}

/// Catching up compiles other replicas' zones. A panic there must show as a fault, not end the writer in silence.
fn surviving<T>(catch_up: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(catch_up)).unwrap_or_else(|_| Err(Fault("catching up panicked".into())))
}

fn unavailable() -> Error {
    Error::new(
        Code::StoreUnavailable,
        "the store cannot be written just now, and the server's log says why; \
         the write happened wholly or not at all, so retry it",
    )
}
