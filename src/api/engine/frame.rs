//! The questions that a game asks in every frame, on plain numbers. Text would cost more than most of them do.

use std::sync::Arc;

use super::Engine;
use crate::api::operations::movement::plain::Moves;
use crate::api::operations::sample::plan_plain;
use crate::api::operations::tracking::locate_plain;
use crate::api::read::{AreaOptions, Precondition, Request};
use crate::area::{Area, AreaSpec, Purpose};
use crate::atlas::Lists;
use crate::budget::Budget;
use crate::error::Result;
use crate::position::Position;
use crate::zone::{WorldName, Zone};

/// All of a question but its points.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub engine: &'a Engine,
    pub world: &'a WorldName,
    /// The JSON body of the route's `POST`, without its points. It may be empty.
    pub options: &'a [u8],
}

impl Question<'_> {
    /// Whether the zone `id` holds each point.
    #[inline]
    pub fn contains(self, id: &str, points: impl Iterator<Item = Position>) -> Result<Vec<bool>> {
        self.ask(|request, budget| {
            let area = self.built_area(request, id, budget)?;
            let places = area.world().unwrap_or(request.atlas().empty_world()).resolve_each(points)?;
            area.tester(budget)?.contains_each(&places, |_, _| Ok(()), |&place| place, budget)
        })
    }

    /// Gives `take` the zones that hold each point.
    #[inline]
    pub fn locate<T>(
        self,
        points: impl ExactSizeIterator<Item = Position>,
        take: impl FnOnce(&Lists<&Arc<Zone>>) -> T,
    ) -> Result<T> {
        self.ask(|request, budget| locate_plain(request, points, budget).map(|found| take(&found)))
    }

    /// Random points in the zone `id`. There are fewer than `count` if the room runs out.
    pub fn sample(self, id: &str, count: usize) -> Result<Vec<Position>> {
        self.ask(|request, budget| {
            let (area, options) = plan_plain(request, id, count, budget)?;
            self.engine.build(&area, Purpose::Sample)?;
            Ok(area.sample_with(&options, budget)?.points())
        })
    }

    /// Gives `ask` what answers moves in the zone `id`.
    #[inline]
    pub fn moves<T>(self, id: &str, ask: impl FnOnce(Moves) -> Result<T>) -> Result<T> {
        let build = &|area: &Area, purpose| self.engine.build(area, purpose);
        self.ask(|request, budget| ask(Moves { request, id, build, budget }))
    }

    /// The area of the zone `id` that its options describe, ready for `contains`.
    pub(super) fn built_area(self, request: &Request, id: &str, budget: &mut Budget) -> Result<Area> {
        let options: AreaOptions = request.query_and_json(budget)?;
        let area = request.snapshot.area(options.world(), options.of(AreaSpec::zone(id)))?;
        self.engine.build(&area, Purpose::Contains).map(|()| area)
    }

    #[inline]
    pub(super) fn ask<T>(self, operation: impl FnOnce(&Request, &mut Budget) -> Result<T>) -> Result<T> {
        let Self { engine, world, options: body } = self;
        let atlas = engine.current_atlas()?;
        // A world's name has no character that a query string would need to escape.
        let (query, precondition) = (&["world=", world.as_str()].concat(), &Precondition::default());
        let request = Request { path: "", query, body, precondition, snapshot: engine.snapshot(&atlas), host: engine };
        operation(&request, &mut engine.budget())
    }
}

impl Zone {
    /// A number that no zone with another id has had in its engine, so that a host need not read the same id twice.
    #[doc(hidden)]
    #[inline]
    pub fn key(&self) -> u64 {
        self.serial()
    }
}
