//! Which zones each of many movers is in after a step, and which it entered, left and crossed.

use std::sync::Arc;

use super::locate::{locate_order, sort};
use super::{Lists, Tags, World};
use crate::error::Result;
use crate::geometry::{Bounds, Budget, Span};
use crate::limits::Limit;
use crate::zone::{HeightRange, Place, Zone};

/// The steps of work that it takes to find a zone by its id.
const LOOKUP_STEPS: usize = 4;

/// One mover's step.
pub struct Move<'a> {
    /// Absent for a teleport.
    pub from: Option<Place>,
    pub to: Place,
    /// The ids of the zones that it was in. Absent: those that hold `from`.
    pub zones: Option<&'a [String]>,
}

/// What one step changed. Every list of zones is in [`locate_order`].
#[derive(Default)]
pub struct Transition<'a> {
    pub zones: Vec<&'a Arc<Zone>>,
    pub entered: Vec<&'a Arc<Zone>>,
    pub left: Vec<&'a Arc<Zone>>,
    /// Also left: the ids, in order, that name no zone.
    pub gone: Vec<&'a str>,
    pub crossed: Vec<&'a Arc<Zone>>,
}

/// What all the moves of a request share.
pub struct Tracker<'a> {
    /// Absent for a world with no zones, which movers can still leave.
    pub world: Option<&'a World>,
    pub tags: &'a Tags,
    /// How far outside a zone a mover that was in it may be, across the plane and in height, and stay in it.
    pub exit_margin: f64,
    /// Limits the ids in all the transitions together.
    pub ids: &'a Limit,
}

impl<'a> Tracker<'a> {
    /// Hands `report` each move's position and transition, in order.
    pub fn track(
        &self,
        moves: &[Move<'a>],
        budget: &mut Budget,
        mut report: impl FnMut(usize, &Transition<'a>, &mut Budget) -> Result<()>,
    ) -> Result<()> {
        let ends = self.locate(moves.iter().map(|step| step.to).collect(), budget)?;
        let unknown_start = |step: &Move| step.from.filter(|_| step.zones.is_none());
        let starts = self.locate(moves.iter().filter_map(unknown_start).collect(), budget)?;

        let mut starts = (0..).map(|at| starts.get(at));
        let (mut transition, mut before, mut ids) = (Transition::default(), Vec::new(), 0);
        for (at, step) in moves.iter().enumerate() {
            before.clear();
            transition.gone.clear();
            match unknown_start(step) {
                Some(_) => before.extend_from_slice(starts.next().unwrap_or_default()),
                None => self.look_up(step.zones.unwrap_or_default(), &mut before, &mut transition.gone, budget)?,
            }
            self.compare(&before, ends.get(at), step.to, &mut transition, budget)?;
            self.find_crossed(step, &before, &mut transition, budget)?;

            let Transition { zones, entered, left, gone, crossed } = &transition;
            ids += zones.len() + entered.len() + left.len() + gone.len() + crossed.len();
            if ids > self.ids.max {
                return Err(self.ids.exceeded());
            }
            report(at, &transition, budget)?;
        }
        Ok(())
    }

    fn locate(&self, places: Vec<Place>, budget: &mut Budget) -> Result<Lists<&'a Arc<Zone>>> {
        let locate = |world: &'a World| world.locate(&places, self.tags, usize::MAX, self.ids, budget);
        self.world.map_or_else(|| Ok(Lists::default()), locate)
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
            match self.world.and_then(|world| world.get(id)) {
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
        step: &Move,
        before: &[&Arc<Zone>],
        Transition { zones, crossed, .. }: &mut Transition<'a>,
        budget: &mut Budget,
    ) -> Result<()> {
        crossed.clear();
        let (Some(world), Some(from), to) = (self.world, step.from, step.to) else { return Ok(()) };
        let (a, b) = (from.point, to.point);
        let on_the_way = |bounds: Bounds| bounds.contains(a) || a == b || bounds.meets_line(a, b);
        world.index.search(Bounds::around([a, b]), on_the_way, budget, |zone, budget| {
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
