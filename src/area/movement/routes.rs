//! Chooses the way of a path or a walk by a mover's options, alike on flat zones and on floors.

use std::sync::Arc;

use super::answers::{Path, TakenLink};
use super::climb::Climb;
use super::links::Joined;
use super::options::MoveOptions;
use crate::area::cost::Tariff;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Footing, Hops, MeshPoint, MoveError, NO_HOPS, Navigator, Pieces, Rng, Search, Way, length_of};
use crate::input::length;
use crate::position::Position;
use crate::zone::Plane;

pub struct Router {
    pub partial: bool,
    max_length: f64,
    search: Search,
    /// `None` for a mover that takes no links.
    pub links: Option<Arc<Joined>>,
    /// Their hops on the pieces of the area's costs, once a path has needed them.
    hops_on_pieces: Option<Hops>,
    plane: Plane,
}

/// Finds a walk from a start, within a radius.
type PlainWalk<'a, F> =
    fn(&mut Navigator<'a, F>, MeshPoint, f64, &mut Rng, &mut Budget) -> Result<Vec<MeshPoint>, MoveError>;

/// An area's costs, and its pieces if any are left.
pub type Costs<'a, F> = (&'a Tariff, Option<Pieces<'a, F>>);

/// Gives the points of a stretch on foot their heights.
pub trait Trail<'a, F>:
    Fn(&Navigator<'a, F>, &[MeshPoint], Option<Climb>, &mut Budget) -> Result<Vec<Position>>
{
}

impl<'a, F, T> Trail<'a, F> for T where
    T: Fn(&Navigator<'a, F>, &[MeshPoint], Option<Climb>, &mut Budget) -> Result<Vec<Position>>
{
}

impl Router {
    pub fn new(options: &MoveOptions, links: Option<Arc<Joined>>, plane: Plane) -> Result<Self> {
        let max_length = options.max_length.map_or(Ok(f64::INFINITY), |it| length("max_length", it))?;
        Ok(Self { partial: options.partial, max_length, search: Search::default(), links, hops_on_pieces: None, plane })
    }

    pub fn hops(&self) -> &Hops {
        hops_of(&self.links)
    }

    /// Whether `goal` is reached, and the way. `nearest` gives the end of a partial one, on some islands.
    pub fn path<'a, F: Footing>(
        &mut self,
        on_mesh: &mut Navigator<'a, F>,
        start: MeshPoint,
        goal: Option<MeshPoint>,
        nearest: impl FnOnce(&Navigator<'a, F>, &[u32], &mut Budget) -> Result<MeshPoint, MoveError>,
        budget: &mut Budget,
    ) -> Result<(bool, Way)> {
        let (Self { partial, max_length, .. }, hops) = (&*self, hops_of(&self.links));
        let (partial, max_length) = (*partial, *max_length);
        on_mesh.with_search(&mut self.search, |on_mesh| {
            Ok(match goal.map_or(Ok(None), |goal| on_mesh.way([start, goal], hops, max_length, budget))? {
                Some(way) => (true, way),
                None if partial => {
                    let end = nearest(on_mesh, &on_mesh.islands_from(start, hops, budget)?, budget)?;
                    (false, on_mesh.way_toward([start, end], hops, max_length, budget)?)
                }
                None => (false, Way::default()),
            })
        })
    }

    /// `plain` finds a walk of any length with no links, where the ground has a quicker method of its own.
    pub fn wander<'a, F: Footing>(
        &mut self,
        on_mesh: &mut Navigator<'a, F>,
        (start, radius): (MeshPoint, f64),
        rng: &mut Rng,
        plain: Option<PlainWalk<'a, F>>,
        budget: &mut Budget,
    ) -> Result<Way> {
        let (max_length, hops) = (self.max_length, hops_of(&self.links));
        Ok(on_mesh.with_search(&mut self.search, |on_mesh| match plain {
            _ if max_length.is_finite() => on_mesh.wander_on_leash(start, [radius, max_length], hops, rng, budget),
            Some(plain) if hops.is_empty() => plain(on_mesh, start, radius, rng, budget).map(Way::on_foot),
            _ => on_mesh.wander_freely(start, radius, hops, rng, budget),
        })?)
    }

    /// The answer for `way`, where a unit of length costs 1.
    pub fn answer<'a, F: Footing>(
        &self,
        on_mesh: &Navigator<'a, F>,
        way: &Way,
        (climb, trail): &(Option<Climb>, impl Trail<'a, F>),
        budget: &mut Budget,
    ) -> Result<Path> {
        let (on_foot, mut walked) = (way.length_on_foot(), 0.0);
        let (mut points, mut links) = (Vec::new(), Vec::new());
        for (index, stretch) in way.stretches.iter().enumerate() {
            if way.hops.is_empty() {
                points = trail(on_mesh, stretch, *climb, budget)?;
                continue;
            }
            let shares = [walked, walked + length_of(stretch)].map(|it| if it < on_foot { it / on_foot } else { 1.0 });
            walked += length_of(stretch);
            let mut own = trail(
                on_mesh,
                stretch,
                climb.map(|it| Climb { from: it.at(shares[0]), to: it.at(shares[1]) }),
                budget,
            )?;
            // One link may begin where the last ends.
            own.dedup();
            points.extend(own);
            let id = way.hops.get(index).zip(self.links.as_ref()).map(|(hop, links)| &links.ids[hop.link as usize]);
            links.extend(id.map(|id| TakenLink { id: id.clone(), at: points.len() - 1 }));
        }
        let (length, cost) = (way.length(), on_foot + way.cost_of_hops());
        Ok(Path { found: true, points, length, cost, links, start_moved: None, goal_moved: None })
    }

    /// The answer for the cheapest way between the ends of `way`, by the area's costs.
    pub fn cheapest_answer<'a, F: Footing>(
        &mut self,
        on_mesh: &mut Navigator<'a, F>,
        way: &Way,
        (tariff, pieces): Costs<'a, F>,
        heights: &(Option<Climb>, impl Trail<'a, F>),
        budget: &mut Budget,
    ) -> Result<Path> {
        let known = self.priced(self.answer(on_mesh, way, heights, budget)?, way, tariff, budget)?;
        let (Some(pieces), hops) = (pieces, hops_of(&self.links)) else { return Ok(known) };
        if self.hops_on_pieces.is_none() {
            self.hops_on_pieces = on_mesh.hops_on(&pieces, hops, budget)?;
        }
        let cheaper = on_mesh.with_search(&mut self.search, |on_mesh| {
            on_mesh.cheaper_way((way, known.cost), &pieces, (hops, self.hops_on_pieces.as_ref()), budget)
        })?;
        let Some(way) = cheaper.filter(|way| way.length() <= self.max_length) else { return Ok(known) };
        let found = self.priced(self.answer(on_mesh, &way, heights, budget)?, &way, tariff, budget)?;
        Ok(if found.cost < known.cost { found } else { known })
    }

    /// `path`, with the true cost of its points.
    fn priced(&self, path: Path, way: &Way, tariff: &Tariff, budget: &mut Budget) -> Result<Path> {
        let (mut cost, mut links) = (way.cost_of_hops(), path.links.iter().peekable());
        for (index, [from, to]) in path.points.array_windows().enumerate() {
            if links.next_if(|link| link.at == index).is_none() {
                cost += tariff.cost_between([self.plane.resolve(from)?, self.plane.resolve(to)?], budget)?;
            }
        }
        Ok(Path { cost, ..path })
    }
}

fn hops_of(links: &Option<Arc<Joined>>) -> &Hops {
    links.as_ref().map_or(&NO_HOPS, |links| &links.hops)
}
