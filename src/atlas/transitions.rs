//! Which zones each of many movers is in after a step, and which it entered, left and crossed.

use std::sync::Arc;

use super::locate::{locate_order, sort};
use super::{Tags, World};
use crate::error::Result;
use crate::geometry::{Bounds, Budget, Span};
use crate::input::{Position, length};
use crate::zone::{HeightRange, Place, Zone};

/// The steps of work that it takes to find a zone by its id.
const LOOKUP_STEPS: usize = 4;

/// One mover's step, for [`World::transitions`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Move<'a> {
    /// Where the step began. `None` is a teleport, which crosses nothing.
    pub from: Option<Position>,
    /// Where it ended.
    pub to: Position,
    /// The ids of the zones that the mover was in. `None` means those that hold `from`, or none after a teleport.
    pub zones: Option<&'a [String]>,
}

impl<'a> Move<'a> {
    /// A step in a straight line.
    pub fn new(from: impl Into<Position>, to: impl Into<Position>) -> Self {
        Self { from: Some(from.into()), to: to.into(), zones: None }
    }

    /// A spawn or a teleport, which crosses nothing on its way.
    pub fn teleport(to: impl Into<Position>) -> Self {
        Self { from: None, to: to.into(), zones: None }
    }

    /// Says which zones the mover was in: the [`Transition::zone_ids`] of its last step. With these, it also leaves a
    /// zone that has moved away or been deleted, and `exit_margin` can keep it in one.
    pub fn was_in(self, zones: &'a [String]) -> Self {
        Self { zones: Some(zones), ..self }
    }
}

/// What all the moves of one call to [`World::transitions`] share.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TransitionOptions {
    /// Only zones with any of these tags; a mover leaves any other. Empty means every zone.
    pub tags: Vec<String>,
    /// A mover stays in a zone until it is more than this far outside, across the plane or in height. It stops one that
    /// jitters on a boundary from entering and leaving every frame.
    pub exit_margin: f64,
}

/// What one step changed. Every list of zones is in the order of [`World::locate`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Transition<'a> {
    /// The zones that the mover is now in.
    pub zones: Vec<&'a Arc<Zone>>,
    /// Those of them that it was not in.
    pub entered: Vec<&'a Arc<Zone>>,
    /// The zones that it was in, and is not.
    pub left: Vec<&'a Arc<Zone>>,
    /// Also left: the ids that it was in, and that name no zone any more.
    pub gone: Vec<&'a str>,
    /// The zones whose interior the step passed through, and that it neither began nor ended in.
    pub crossed: Vec<&'a Arc<Zone>>,
}

impl Transition<'_> {
    /// The ids of [`zones`](Self::zones), to keep for the mover's next [`Move::was_in`].
    pub fn zone_ids(&self) -> Vec<String> {
        self.zones.iter().map(|zone| zone.id().to_string()).collect()
    }

    fn id_count(&self) -> usize {
        self.zones.len() + self.entered.len() + self.left.len() + self.gone.len() + self.crossed.len()
    }
}

/// A [`Move`] in the axes of the world's plane.
struct Step<'a> {
    from: Option<Place>,
    to: Place,
    zones: Option<&'a [String]>,
}

/// What all the steps of a call share.
struct Tracker<'a> {
    world: &'a World,
    tags: Tags,
    exit_margin: f64,
}

impl World {
    /// For each move, which zones the mover is in now, and which it entered, left and crossed.
    ///
    /// Nothing is kept between calls. A fast mover that passes right through a thin zone in one step has `crossed` it.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Budget, Change, Definition, Move, TransitionOptions};
    /// let atlas = Atlas::new().apply([
    ///     Change::put("track", Definition::rect("finish-line", [10, 0], [11, 8])?),
    ///     Change::put("track", Definition::rect("pits", [15, 0], [30, 8])?),
    /// ])?;
    /// let track = atlas.world("track").unwrap();
    ///
    /// let moves = [Move::new([5, 4], [20, 4])];
    /// let cars = track.transitions(moves, &TransitionOptions::default(), &mut Budget::unlimited())?;
    /// assert_eq!(cars[0].crossed[0].id(), "finish-line");
    /// assert_eq!(cars[0].entered[0].id(), "pits");
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn transitions<'a>(
        &'a self,
        moves: impl IntoIterator<Item = Move<'a>>,
        options: &TransitionOptions,
        budget: &mut Budget,
    ) -> Result<Vec<Transition<'a>>> {
        let mut transitions = Vec::new();
        self.each_transition(moves, options, budget, |_, transition, budget| {
            budget.allocate(transition.id_count() * size_of::<&str>())?;
            budget.reserve(&mut transitions, 1)?;
            transitions.push(transition.clone());
            Ok(())
        })?;
        Ok(transitions)
    }

    /// Hands `report` the index and the transition of each move, in order, in lists that are used again for the next.
    pub(crate) fn each_transition<'a>(
        &'a self,
        moves: impl IntoIterator<Item = Move<'a>>,
        options: &TransitionOptions,
        budget: &mut Budget,
        report: impl FnMut(usize, &Transition<'a>, &mut Budget) -> Result<()>,
    ) -> Result<()> {
        let exit_margin = length("exit_margin", options.exit_margin)?;
        let moves = moves.into_iter();
        let mut steps = Vec::with_capacity(moves.size_hint().0);
        for (at, Move { from, to, zones }) in moves.enumerate() {
            let place = |field: &str, position| {
                self.resolve(&position).map_err(|error| error.within(format_args!("moves[{at}].{field}")))
            };
            steps.push(Step { from: from.map(|from| place("from", from)).transpose()?, to: place("to", to)?, zones });
        }
        self.limits().points.check(steps.len())?;
        Tracker { world: self, tags: Tags::any_of(options.tags.clone()), exit_margin }.track(&steps, budget, report)
    }
}

impl<'a> Tracker<'a> {
    fn track(
        &self,
        steps: &[Step<'a>],
        budget: &mut Budget,
        mut report: impl FnMut(usize, &Transition<'a>, &mut Budget) -> Result<()>,
    ) -> Result<()> {
        let mut locate = |places: Vec<Place>| self.world.locate_places(&places, &self.tags, None, budget);
        let ends = locate(steps.iter().map(|step| step.to).collect())?;
        let unknown_start = |step: &Step| step.from.filter(|_| step.zones.is_none());
        let starts = locate(steps.iter().filter_map(unknown_start).collect())?;

        let (mut starts, limit) = (starts.iter(), &self.world.limits().reply_ids);
        let (mut transition, mut before, mut ids) = (Transition::default(), Vec::new(), 0);
        for (at, step) in steps.iter().enumerate() {
            before.clear();
            transition.gone.clear();
            match unknown_start(step) {
                Some(_) => before.extend_from_slice(starts.next().unwrap_or_default()),
                None => self.look_up(step.zones.unwrap_or_default(), &mut before, &mut transition.gone, budget)?,
            }
            self.compare(&before, ends.get(at), step.to, &mut transition, budget)?;
            self.find_crossed(step, &before, &mut transition, budget)?;

            ids += transition.id_count();
            if ids > limit.max {
                return Err(limit.exceeded());
            }
            report(at, &transition, budget)?;
        }
        Ok(())
    }

    /// Sorts `ids` into the zones that they name and those that are gone, each once.
    fn look_up(
        &self,
        ids: &'a [String],
        zones: &mut Vec<&'a Arc<Zone>>,
        gone: &mut Vec<&'a str>,
        budget: &mut Budget,
    ) -> Result<()> {
        for id in ids {
            budget.spend(LOOKUP_STEPS + ids.len().ilog2() as usize)?;
            match self.world.get(id) {
                Some(zone) => zones.push(zone),
                None => gone.push(id),
            }
        }
        sort(zones, budget)?;
        zones.dedup_by(|one, other| Arc::ptr_eq(one, other));
        gone.sort_unstable();
        gone.dedup();
        Ok(())
    }

    /// Fills in `zones`, `entered` and `left`, from the zones that the mover was in and those that hold it now.
    fn compare(
        &self,
        before: &[&'a Arc<Zone>],
        holding: &[&'a Arc<Zone>],
        to: Place,
        Transition { zones, entered, left, .. }: &mut Transition<'a>,
        budget: &mut Budget,
    ) -> Result<()> {
        holding.clone_into(zones);
        entered.clear();
        entered.extend(holding.iter().filter(|zone| !has(before, zone)));
        left.clear();
        for &zone in before.iter().filter(|zone| !has(holding, zone)) {
            let stays = self.tags.admit(zone, budget)? && self.is_within_margin(zone, to, budget)?;
            if stays { zones.push(zone) } else { left.push(zone) }
        }
        if zones.len() > holding.len() { sort(zones, budget) } else { Ok(()) }
    }

    fn is_within_margin(&self, zone: &Zone, place: Place, budget: &mut Budget) -> Result<bool> {
        let (region, margin) = (zone.region(), self.exit_margin);
        let too_far = |height: f64| (zone.height().clamp(height) - height).abs() > margin;
        if margin == 0.0 || place.height.is_some_and(too_far) {
            return Ok(false);
        }
        budget.spend(region.locate_cost())?;
        Ok(region.contains(place.point) || region.edges_within(budget)?.nearest(place.point, margin, budget)?.is_some())
    }

    fn find_crossed(
        &self,
        step: &Step,
        before: &[&Arc<Zone>],
        Transition { zones, crossed, .. }: &mut Transition<'a>,
        budget: &mut Budget,
    ) -> Result<()> {
        crossed.clear();
        let (Some(from), to) = (step.from, step.to) else { return Ok(()) };
        let (a, b) = (from.point, to.point);
        let on_the_way = |bounds: Bounds| bounds.contains(a) || a == b || bounds.meets_line(a, b);
        self.world.index.search(Bounds::around([a, b]), on_the_way, budget, |zone, budget| {
            if has(zones, zone) || has(before, zone) || !self.tags.admit(zone, budget)? {
                return Ok(());
            }
            let HeightRange { min, max } = zone.height();
            let span = match from.height.zip(to.height) {
                Some((start, end)) => Span::within(start, end, min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX)),
                None => Some(Span::WHOLE),
            };
            if let Some(span) = span
                && zone.region().passes_through(a, b, span, budget)?
                && !zone.contains(from)
            {
                crossed.push(zone);
            }
            Ok(())
        })?;
        sort(crossed, budget)
    }
}

/// Whether `zone` is among `zones`, which are in [`locate_order`].
#[inline]
fn has(zones: &[&Arc<Zone>], zone: &Arc<Zone>) -> bool {
    const FEW: usize = 16;
    if zones.len() <= FEW {
        return zones.iter().any(|other| Arc::ptr_eq(other, zone));
    }
    zones.binary_search_by(|other| locate_order(other, zone)).is_ok()
}
