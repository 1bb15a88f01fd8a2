//! What an operation asks of its host.
//!
//! Whatever a budget counts when an operation returns, the host goes on counting until the reply is made.

use std::sync::Arc;
use std::time::SystemTime;

use super::read::Snapshot;
use super::reply::{Reply, Summaries, measure};
use crate::area::{Area, AreaCache, AreaSpec, Purpose};
use crate::atlas::{Atlas, Transaction};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::zone::{WorldName, ZoneId};

/// Work of up to this many steps, a tenth of a millisecond, costs less than handing it to another thread would.
pub const INLINE_STEPS: usize = 16_384;

/// How long some work takes, which tells a server where to run it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// On the thread that answers the request.
    Inline,
    /// A few hundredths of a second, such as a game's tick.
    Brief,
    /// All the rest.
    Long,
}

impl Lane {
    /// The lane for work of `size`, given the most that may be done inline and as a brief job, in the same unit.
    pub fn of(size: usize, [inline, brief]: [usize; 2]) -> Self {
        match size {
            _ if size <= inline => Self::Inline,
            _ if size <= brief => Self::Brief,
            _ => Self::Long,
        }
    }
}

/// What is known of some work beforehand.
#[derive(Clone, Copy)]
pub struct Work {
    /// The first lane that is worth trying. If the steps run out there, the work starts again in the next.
    pub lane: Lane,
    /// The most memory that it works in.
    pub bytes: usize,
}

impl Work {
    pub const SMALL: Self = Self { lane: Lane::Inline, bytes: 0 };
}

/// What a query comes to, once its request has been read.
pub enum Plan {
    /// It needed nothing more.
    Reply(Reply),
    InArea(Box<InArea>),
    InAreas(Box<InAreas>),
    Describe(Box<Describe>),
}

type AreaQuery = dyn Fn(&Area, &mut Budget) -> Result<Reply> + Send;
type SnapshotQuery = dyn Fn(Snapshot, &mut Budget) -> Result<Reply> + Send;
type Description = dyn FnOnce(&Summaries, &mut Budget) -> Result<Reply> + Send;

/// The host builds `area` for `purpose`, and calls `answer` with it. After a wait, that is the same area of a later
/// snapshot.
pub struct InArea {
    pub area: Area,
    pub purpose: Purpose,
    pub lane: Lane,
    pub answer: Box<AreaQuery>,
}

/// The host builds `areas` into its cache, and calls `answer` with the latest snapshot. They may be too many to hold at
/// once, so `answer` finds each one again, and builds any that has changed or been evicted meanwhile.
pub struct InAreas {
    /// One that is refused is passed over, and `answer` meets that refusal itself.
    pub areas: Box<dyn Iterator<Item = Need> + Send>,
    pub lane: Lane,
    pub answer: Box<SnapshotQuery>,
}

/// An area to build.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Need {
    pub world: Option<WorldName>,
    pub spec: AreaSpec,
    pub purpose: Purpose,
}

/// The host builds and measures the composed zones among `summaries`, and calls `answer` with them.
pub struct Describe {
    pub summaries: Summaries,
    /// The most work that `answer` takes, apart from writing the summaries.
    pub steps: usize,
    pub answer: Box<Description>,
}

impl Plan {
    pub fn in_area(
        area: Area,
        purpose: Purpose,
        lane: Lane,
        answer: impl Fn(&Area, &mut Budget) -> Result<Reply> + Send + 'static,
    ) -> Self {
        Self::InArea(Box::new(InArea { area, purpose, lane, answer: Box::new(answer) }))
    }

    pub fn describe(
        summaries: Summaries,
        steps: usize,
        answer: impl FnOnce(&Summaries, &mut Budget) -> Result<Reply> + Send + 'static,
    ) -> Self {
        Self::Describe(Box::new(Describe { summaries, steps, answer: Box::new(answer) }))
    }

    /// The areas that it needs, and that are not built yet. It no longer names them afterwards.
    pub fn take_needs(&mut self) -> Vec<Need> {
        match self {
            Self::InArea(plan) if !plan.area.is_prepared(plan.purpose) => {
                let world = plan.area.world().map(|world| world.name().clone());
                vec![Need { world, spec: plan.area.spec().clone(), purpose: plan.purpose }]
            }
            Self::InAreas(plan) => plan.areas.by_ref().collect(),
            _ => Vec::new(),
        }
    }

    /// Does all that a host would, on this thread. As on a server, building an area has a budget of its own.
    pub fn carry_out(self, snapshot: Snapshot, budget: &mut Budget) -> Result<Reply> {
        match self {
            Self::Reply(reply) => Ok(reply),
            Self::InArea(plan) => {
                build(&plan.area, plan.purpose, budget)?;
                (plan.answer)(&plan.area, budget)
            }
            Self::InAreas(plan) => {
                for Need { world, spec, purpose } in plan.areas {
                    let _ = snapshot.area(&world, spec).and_then(|area| build(&area, purpose, budget));
                }
                (plan.answer)(snapshot, budget)
            }
            Self::Describe(plan) => (plan.answer)(&measured(plan.summaries, snapshot.cache, budget)?, budget),
        }
    }
}

/// Builds within as much again as is left of `budget`.
pub fn build(area: &Area, purpose: Purpose, budget: &mut Budget) -> Result<()> {
    if area.is_prepared(purpose) {
        return Ok(());
    }
    let mut own = budget.clone();
    let outcome = area.prepare(purpose, &mut own);
    budget.end_trial_unless_left(if own.is_spent() { usize::MAX } else { 0 })?;
    outcome
}

/// Builds and measures the composed zones among `summaries`.
pub fn measured(mut summaries: Summaries, cache: &AreaCache, budget: &mut Budget) -> Result<Summaries> {
    let rings = summaries.has_rings();
    while let Some(area) = summaries.next_composed(cache)? {
        let built = build(&area, Purpose::Contains, budget);
        let measurement = budget.releasing(|budget| built.and_then(|()| measure(&area, rings, budget)));
        summaries.add(measurement, budget)?;
    }
    Ok(summaries)
}

/// It is given the latest zones and the time. Every other write waits for it, so zones are compiled beforehand.
type Change = dyn FnOnce(&mut Transaction, SystemTime) -> Result<Report> + Send;

type ReportWriter = dyn FnOnce(&Written, &Summaries) -> Result<Reply> + Send;

/// The host commits `change`, and then answers as its [`Report`] says.
pub struct Write {
    pub change: Box<Change>,
    /// If so, the host only works out what the change would do.
    pub is_dry_run: bool,
}

/// How to answer a write. The host measures the composed zones in `described`, and calls `answer`.
pub struct Report {
    /// The zones that the reply describes. Those that are not composed may be left out.
    pub described: Vec<(WorldName, ZoneId)>,
    /// Whether the reply gives outlines.
    pub rings: bool,
    /// Whether it may take long to write the reply, or to free the zones that were deleted.
    pub is_slow: bool,
    pub answer: Box<ReportWriter>,
}

/// The outcome of a write.
pub struct Written {
    /// The first revision at which the write can be seen.
    pub revision: u64,
    pub before: Arc<Atlas>,
    pub after: Arc<Atlas>,
    /// How many zones were put or deleted.
    pub zones_changed: usize,
}

impl Write {
    pub fn new(change: impl FnOnce(&mut Transaction, SystemTime) -> Result<Report> + Send + 'static) -> Self {
        Self { change: Box::new(change), is_dry_run: false }
    }

    /// What a change fails with if it was prepared on zones that have changed since. The host may start again.
    pub fn lost_race() -> Error {
        Error::new(Code::Overloaded, "other writes kept changing this zone while this one was being prepared; retry")
    }
}

impl Report {
    pub fn new(answer: impl FnOnce(&Written, &Summaries) -> Result<Reply> + Send + 'static) -> Self {
        Self { described: Vec::new(), rings: false, is_slow: false, answer: Box::new(answer) }
    }

    pub fn describing(self, described: Vec<(WorldName, ZoneId)>, rings: bool) -> Self {
        Self { described, rings, ..self }
    }

    pub fn slow(self) -> Self {
        Self { is_slow: true, ..self }
    }
}

impl Written {
    /// What `change` makes of `before`, with nothing stored, and what it returns.
    pub fn on<T>(
        before: Arc<Atlas>,
        change: impl FnOnce(&mut Transaction, SystemTime) -> Result<T>,
        now: SystemTime,
    ) -> Result<(Self, T)> {
        let mut transaction = Transaction::new(&before);
        let report = change(&mut transaction, now)?;
        let commit = transaction.finish()?;
        let (zones_changed, after) = (commit.zones_changed(), Arc::new(commit.atlas));
        Ok((Self { revision: after.revision(), before, after, zones_changed }, report))
    }

    /// As [`Self::on`], for a dry run, which takes no revision.
    pub fn rehearsed<T>(
        before: Arc<Atlas>,
        change: impl FnOnce(&mut Transaction, SystemTime) -> Result<T>,
        now: SystemTime,
    ) -> Result<(Self, T)> {
        let (written, report) = Self::on(before, change, now)?;
        Ok((Self { revision: written.before.revision(), ..written }, report))
    }
}
