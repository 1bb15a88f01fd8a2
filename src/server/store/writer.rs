//! The thread that makes every write, and follows the writes of other replicas.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use tokio::sync::oneshot;

use super::backend::{Backend, Fault, Memory, Update};
use super::postgres::Postgres;
use super::published::Published;
use super::sqlite::Sqlite;
use super::stage::edits;
use super::{Event, OpenError, StoreLocation, Written};
use crate::atlas::{Atlas, Commit, Transaction};
use crate::error::{Code, Error, Result};
use crate::limits::Limits;

type Plan = Box<dyn FnOnce(&mut Transaction) -> Result<()> + Send>;

pub struct Job {
    pub plan: Plan,
    pub reply: oneshot::Sender<Result<Written>>,
}

enum Message {
    Write(Job),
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
    pub fn submit(&self, job: Job) {
        self.messages.send(Message::Write(job)).ok();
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

/// Starts the writer, and returns once it has loaded the zones.
pub async fn start(location: StoreLocation, limits: Arc<Limits>) -> Result<(Mailbox, Arc<Published>), OpenError> {
    let name = location.to_string();
    let (messages, inbox) = mpsc::channel();
    let mailbox = Mailbox { messages, woken: Arc::default() };
    let (report, opened) = oneshot::channel();
    let thread =
        std::thread::Builder::new().name("store".into()).spawn(move || match open(location, &limits, &mailbox) {
            Ok((backend, atlas)) => {
                let published = Arc::new(Published::new(atlas, backend.refresh_interval().is_some()));
                let woken = mailbox.woken.clone();
                if report.send(Ok((mailbox, published.clone()))).is_ok() {
                    Writer { backend, published }.run(&inbox, &woken);
                }
            }
            Err(fault) => drop(report.send(Err(fault))),
        });
    let opened = async { thread.map(|_| opened)?.await? };
    opened.await.map_err(|fault: Fault| OpenError(format!("cannot open the store {name}: {fault}")))
}

fn open(location: StoreLocation, limits: &Limits, mailbox: &Mailbox) -> Result<(Box<dyn Backend>, Atlas), Fault> {
    let empty = Atlas::with_limits(limits.clone());
    Ok(match location {
        StoreLocation::Memory => (Box::new(Memory), empty),
        StoreLocation::Sqlite(path) => {
            let (sqlite, atlas) = Sqlite::open(&path, &empty)?;
            (Box::new(sqlite), atlas)
        }
        StoreLocation::Postgres(url) => {
            let mailbox = mailbox.clone();
            let (postgres, atlas) = Postgres::open(&url, &empty, Arc::new(move || mailbox.wake()))?;
            (Box::new(postgres), atlas)
        }
    })
}

struct Writer {
    backend: Box<dyn Backend>,
    published: Arc<Published>,
}

impl Writer {
    fn run(mut self, inbox: &mpsc::Receiver<Message>, woken: &AtomicBool) {
        let interval = self.backend.refresh_interval();
        let mut closers = Vec::new();
        while closers.is_empty() {
            let first = match inbox.recv_timeout(interval.unwrap_or(Duration::MAX)) {
                Ok(message) => message,
                Err(RecvTimeoutError::Timeout) => Message::Wake,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            // Whatever arrived during the last commit shares the next one.
            let mut jobs = Vec::new();
            for message in std::iter::once(first).chain(inbox.try_iter()) {
                match message {
                    Message::Write(job) => jobs.push(job),
                    Message::Wake => woken.store(false, Ordering::Release),
                    Message::Close(closer) => closers.push(closer),
                }
            }
            if !jobs.is_empty() {
                self.write(jobs);
            } else if interval.is_some() && closers.is_empty() {
                self.refresh();
            }
        }
        // Before `closers`, so that the store can be opened again as soon as they are told.
        drop(self);
    }

    fn refresh(&mut self) {
        match surviving(|| self.backend.refresh(&self.published.atlas())) {
            Ok(update) => {
                self.adopt(update);
                self.published.note_available();
            }
            Err(fault) => self.published.note_fault(&fault),
        }
    }

    fn adopt(&self, update: Option<Update>) {
        if let Some(Update { atlas, event }) = update {
            self.published.publish(Arc::new(atlas), event);
        }
        self.published.note_current();
    }

    fn write(&mut self, jobs: Vec<Job>) {
        // A caller that has gone was promised nothing.
        let wanted = jobs.into_iter().filter(|job| !job.reply.is_closed());
        let (plans, replies): (Vec<_>, Vec<_>) = wanted.map(|job| (job.plan, job.reply)).unzip();
        let outcomes = self.commit(plans).unwrap_or_else(|fault| {
            self.published.note_fault(&fault);
            replies.iter().map(|_| Err(unavailable())).collect()
        });
        for (reply, outcome) in replies.into_iter().zip(outcomes) {
            reply.send(outcome).ok();
        }
    }

    /// Runs each plan on the outcome of the one before. Even a refusal may rest on an earlier plan's changes, so no
    /// outcome stands unless the commit does.
    fn commit(&mut self, plans: Vec<Plan>) -> Result<Vec<Result<Written>>, Fault> {
        let update = surviving(|| self.backend.begin(&self.published.atlas()))?;
        self.adopt(update);
        let start = Arc::clone(&self.published.atlas());
        let (mut latest, mut all) = (start.clone(), Commit::on(&start));
        let mut run = |plan: Plan| {
            let made = catch_unwind(AssertUnwindSafe(|| {
                let mut transaction = Transaction::new(&latest);
                plan(&mut transaction)?;
                transaction.finish()
            }));
            let commit = made.map_err(|_| Error::internal("the write failed; nothing changed"))??;
            let (after, zones_changed) = (Arc::new(commit.atlas.clone()), commit.changed.len());
            all.append(commit);
            let before = std::mem::replace(&mut latest, after.clone());
            Ok(Written { revision: after.revision(), before, after, zones_changed })
        };
        let outcomes = plans.into_iter().map(&mut run).collect();
        if all.edits.is_empty() {
            self.backend.abandon();
        } else {
            self.backend.commit(&start, &edits(&all), &latest)?;
            self.published.publish(latest, Event::Changes(all.changed.into()));
            self.published.note_commit();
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
