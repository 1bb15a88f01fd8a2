//! The four kinds of move on plain numbers, for a host in the game's own process. Its request has only the options.

use super::batch::{Answers, Batch, Outcome, Scope};
use super::request::{MoverOptions, Queries, Setup};
use super::{path, raycast, wander};
use crate::api::read::Request;
use crate::area::{Area, Mover, Nearest, Path, Purpose, Raycast};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::Seed;
use crate::position::Position;

/// The answer to one query, or the code of the error that it failed with alone.
pub type Alone<T> = Result<T, &'static str>;

/// Moves in one zone.
pub struct Moves<'a> {
    pub request: &'a Request<'a>,
    pub id: &'a str,
    /// How the host builds an area.
    pub build: &'a dyn Fn(&Area, Purpose) -> Result<()>,
    pub budget: &'a mut Budget,
}

impl Moves<'_> {
    #[inline]
    pub fn nearest(self, points: Vec<[Position; 1]>) -> Result<impl Iterator<Item = Alone<Nearest>> + use<>> {
        let setup = self.request.query_and_json::<MoverOptions>(self.budget)?.setup().without_uniform_height()?;
        self.answer(setup, Queries::<1>::NAMES, points, |mover, _, [point], budget| mover.nearest(point, budget))
    }

    #[inline]
    pub fn raycast(self, steps: Vec<[Position; 2]>) -> Result<impl Iterator<Item = Alone<Raycast>> + use<>> {
        let setup = raycast::setup(self.request.query_and_json(self.budget)?)?;
        self.answer(setup, Queries::<2>::NAMES, steps, |mover, _, [from, to], budget| mover.raycast(from, to, budget))
    }

    #[inline]
    pub fn path(self, trips: Vec<[Position; 2]>) -> Result<impl Iterator<Item = Alone<Path>> + use<>> {
        let setup = path::setup(self.request.query_and_json(self.budget)?)?;
        self.answer(setup, Queries::<2>::NAMES, trips, |mover, _, [from, to], budget| mover.path(from, to, budget))
    }

    #[inline]
    pub fn wander(self, starts: Vec<[Position; 1]>) -> Result<impl Iterator<Item = Alone<Path>> + use<>> {
        let (setup, radius, text) = wander::setup(self.request.query_and_json(self.budget)?, self.request)?;
        let seed = Seed::from_text(&text);
        self.answer(setup, Queries::<1>::NAMES, starts, move |mover, index, [from], budget| {
            mover.wander(from, radius, seed, index, budget)
        })
    }

    #[inline]
    fn answer<const N: usize, T, F: FnMut(&mut Mover, u64, [Position; N], &mut Budget) -> Result<T>>(
        self,
        setup: Setup,
        names: [&'static str; N],
        points: Vec<[Position; N]>,
        answer: F,
    ) -> Result<impl Iterator<Item = Alone<T>> + use<N, T, F>> {
        self.request.limits().queries.check(points.len()).map_err(|error| error.at("queries"))?;
        let area = self.request.snapshot.area(setup.area.world(), setup.spec(self.id))?;
        (self.build)(&area, setup.purpose)?;
        let batch = Batch::new(Queries { names, points, named_zones: Vec::new(), is_batch: true }, setup);
        let outcomes = match batch.answers(Scope::Area(&area), self.budget, answer)? {
            Answers::One(answer) => vec![Outcome::Answered(answer)],
            Answers::Many(all) => all.results,
        };
        Ok(outcomes.into_iter().map(|outcome| match outcome {
            Outcome::Answered(answer) => Ok(answer),
            Outcome::Failed { error } => Err(error),
        }))
    }
}
