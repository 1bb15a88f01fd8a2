//! One zone of an engine, held ready for the two questions that cost less than finding a zone by its id does.

use std::sync::Arc;
use std::sync::atomic::Ordering::Acquire;
use std::time::SystemTime;

use super::{Engine, Question};
use crate::api::read::Host;
use crate::area::Tester;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::Seed;
use crate::position::Position;
use crate::sample::{Sample, SampleOptions};
use crate::zone::WorldName;

/// Whichever zone has some id in some world. There need be none yet.
///
/// Its own calls take no options. They give `None` where only a [`Question`] can answer, or say what is wrong.
#[derive(Clone)]
pub struct WatchedZone {
    engine: Arc<Engine>,
    world: WorldName,
    id: Arc<str>,
    ready: Option<Ready>,
}

/// What has been found of the zone. It keeps no other zone in memory.
#[derive(Clone)]
struct Ready {
    tester: Tester,
    /// `None` if a random point takes more than a draw from the zone's triangles.
    sample: Option<Sample>,
    /// It is good until the engine's count of these changes, or its world expires.
    publications: u64,
    expires_at: Option<SystemTime>,
}

impl WatchedZone {
    pub fn new(engine: Arc<Engine>, world: WorldName, id: &str) -> Self {
        Self { engine, world, id: id.into(), ready: None }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn question<'a>(&'a self, options: &'a [u8]) -> Question<'a> {
        Question { engine: &self.engine, world: &self.world, options }
    }

    #[inline]
    pub fn contains(&self, point: Position) -> Option<bool> {
        let tester = &self.current()?.tester;
        let place = tester.plane.checked(point).ok()?;
        Some(tester.locate(place, &mut Budget::unlimited()).ok()?.is_inside())
    }

    #[inline]
    pub fn random_point(&self) -> Option<Position> {
        self.current()?.sample.as_ref()?.first_by(Seed::from_bits(self.engine.random()))
    }

    /// Lets its own calls answer until the next write.
    pub fn prepare(&mut self) {
        if self.current().is_none() {
            self.ready = self.find().ok();
        }
    }

    #[inline]
    fn current(&self) -> Option<&Ready> {
        let ready = self.ready.as_ref()?;
        let is_latest = ready.publications == self.engine.publications.load(Acquire);
        (is_latest && ready.expires_at.is_none_or(|time| self.engine.now() < time)).then_some(ready)
    }

    fn find(&self) -> Result<Ready> {
        // The count is read first, so a write that comes in between can only make the result look older than it is.
        let (publications, question) = (self.engine.publications.load(Acquire), self.question(b""));
        question.ask(|request, budget| {
            let area = question.built_area(request, &self.id, budget)?;
            Ok(Ready {
                tester: area.tester(budget)?,
                sample: area.streamed_sample(&SampleOptions::new(1, "")),
                publications,
                expires_at: area.world().and_then(|world| world.expires_at()),
            })
        })
    }
}
