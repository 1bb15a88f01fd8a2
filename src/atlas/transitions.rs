//! Which zones each of many movers is in after a step, and which it entered, left and crossed.

use std::sync::Arc;

use super::index::Segment;
use super::order::{locate_order, sort};
use super::segments::SegmentZones;
use super::{Tags, World};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::prefetch;
use crate::input::length;
use crate::position::Position;
use crate::zone::{Place, Zone};

/// The steps of work that it takes to find a zone by its id.
pub(crate) const LOOKUP_STEPS: usize = 4;

/// About how many bytes of two ids are compared in one step of work.
const BYTES_PER_STEP: usize = 64;

/// The ids of this many movers' zones are fetched together, so that their cache misses overlap.
const RUN: usize = 64;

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

/// The fields of a [`Move`], with ids of any kind of text.
pub(crate) type MoveParts<'a, Id> = (Option<Position>, Position, Option<&'a [Id]>);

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

    #[inline]
    fn clear(&mut self) {
        for list in [&mut self.zones, &mut self.entered, &mut self.left, &mut self.crossed] {
            list.clear();
        }
        self.gone.clear();
    }

    #[inline]
    fn id_count(&self) -> usize {
        self.zones.len() + self.entered.len() + self.left.len() + self.gone.len() + self.crossed.len()
    }
}

/// What an id in a move's `zones` stands for.
#[derive(Clone, Copy)]
pub(crate) enum Named<'a> {
    Zone(&'a Arc<Zone>),
    /// The id itself, which names no zone any more.
    Gone(&'a str),
}

/// What all the moves of a call share.
pub(crate) struct Tracker<'a> {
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
        let moves = moves.into_iter().map(|Move { from, to, zones }| (from, to, zones));
        self.each_transition(moves, options, budget, |_, transition, budget| {
            budget.allocate(transition.id_count() * size_of::<&str>())?;
            budget.reserve(&mut transitions, 1)?;
            transitions.push(transition.clone());
            Ok(())
        })?;
        Ok(transitions)
    }

    /// Hands `report` the index and the transition of each move, in order, in lists that are used again for the next.
    pub(crate) fn each_transition<'a, Id: AsRef<str> + 'a>(
        &'a self,
        moves: impl Iterator<Item = MoveParts<'a, Id>>,
        options: &TransitionOptions,
        budget: &mut Budget,
        report: impl FnMut(usize, &Transition<'a>, &mut Budget) -> Result<()>,
    ) -> Result<()> {
        let tracker = Tracker::new(self, options)?;
        let (mut segments, mut were_in) =
            (Vec::with_capacity(moves.size_hint().0), Vec::with_capacity(moves.size_hint().0));
        let plane = self.plane_of_zones();
        for (at, (from, to, zones)) in moves.enumerate() {
            let place = |field: &str, position| self.resolve_unusual(position, format_args!("moves[{at}].{field}"));
            // A teleport is a step of no length, by a mover that was in no zone unless it says so.
            let (start_field, start) = from.map_or(("to", to), |from| ("from", from));
            match plane.and_then(|plane| Some([plane.if_sound(start)?, plane.if_sound(to)?])) {
                Some(segment) => segments.push(segment),
                None => segments.push([place(start_field, start)?, place("to", to)?]),
            }
            were_in.push(if from.is_some() { zones } else { Some(zones.unwrap_or_default()) });
        }
        self.limits().points.check(segments.len())?;
        let identify = |id: &'a Id, likely: Option<&'a Arc<Zone>>| match likely {
            Some(zone) if zone.id() == id.as_ref() => Named::Zone(zone),
            _ => tracker.identify(id.as_ref()),
        };
        tracker.track(&segments, were_in.iter().copied(), identify, budget, report)
    }
}

impl<'a> Tracker<'a> {
    pub fn new(world: &'a World, options: &TransitionOptions) -> Result<Self> {
        let exit_margin = length("exit_margin", options.exit_margin)?;
        Ok(Self { world, tags: Tags::any_of(options.tags.clone()), exit_margin })
    }

    pub fn identify(&self, id: &'a str) -> Named<'a> {
        self.world.get(id).map_or(Named::Gone(id), Named::Zone)
    }

    /// Hands `report` the index and the transition of each of `segments`, in order.
    ///
    /// `were_in` has the [`Move::zones`] of each, as ids of any kind that `identify` reads. That is also given the zone
    /// which the id most likely names, since most movers stay in the zones that they were in.
    pub fn track<Id: 'a>(
        &self,
        segments: &[Segment],
        were_in: impl Iterator<Item = Option<&'a [Id]>> + Clone,
        identify: impl Fn(&'a Id, Option<&'a Arc<Zone>>) -> Named<'a>,
        budget: &mut Budget,
        mut report: impl FnMut(usize, &Transition<'a>, &mut Budget) -> Result<()>,
    ) -> Result<()> {
        let SegmentZones { at_end, on_the_way } = self.world.locate_segments(segments, &self.tags, budget)?;
        let unknown_starts = segments.iter().zip(were_in.clone()).filter(|(_, ids)| ids.is_none());
        let unknown_starts: Vec<Place> = unknown_starts.map(|([from, _], _)| *from).collect();
        let at_start = self.world.locate_places(&unknown_starts, &self.tags, None, budget)?;

        let (mut at_start, limit) = (at_start.iter(), &self.world.limits().reply_ids);
        let (mut transition, mut before, mut id_count) = (Transition::default(), Vec::new(), 0);
        for (at, ([_, to], ids)) in segments.iter().zip(were_in).enumerate() {
            if at % RUN == 0 {
                at_end.items_of(at..segments.len().min(at + RUN)).iter().for_each(|zone| prefetch(zone.id().as_str()));
            }
            let holding = at_end.get(at);
            before.clear();
            transition.clear();
            match ids {
                None => before.extend_from_slice(at_start.next().unwrap_or_default()),
                Some(ids) => {
                    budget.spend(ids.len() * LOOKUP_STEPS)?;
                    for (position, id) in ids.iter().enumerate() {
                        match identify(id, holding.get(position).copied()) {
                            Named::Zone(zone) => before.push(zone),
                            Named::Gone(id) => transition.gone.push(id),
                        }
                    }
                    if transition.gone.len() > 1 {
                        sort_gone(&mut transition.gone, budget)?;
                    }
                }
            }
            // For so few, a loop is quicker than the call to `memcpy` that `extend_from_slice` makes.
            holding.iter().for_each(|&zone| transition.zones.push(zone));
            if !before.iter().copied().map(Arc::as_ptr).eq(holding.iter().copied().map(Arc::as_ptr)) {
                sort(&mut before, budget)?;
                before.dedup_by(|one, other| Arc::ptr_eq(one, other));
                self.compare(&before, holding, *to, &mut transition, budget)?;
            }
            transition.crossed.extend(on_the_way.get(at).iter().filter(|zone| !has(&before, zone)));

            id_count += transition.id_count();
            if id_count > limit.max {
                return Err(limit.exceeded());
            }
            report(at, &transition, budget)?;
        }
        Ok(())
    }

    /// Fills in `entered` and `left`, from the zones that the mover was in and those that hold it now, and adds to
    /// `zones` those that the margin keeps it in.
    fn compare(
        &self,
        before: &[&'a Arc<Zone>],
        holding: &[&'a Arc<Zone>],
        to: Place,
        Transition { zones, entered, left, .. }: &mut Transition<'a>,
        budget: &mut Budget,
    ) -> Result<()> {
        entered.extend(holding.iter().filter(|zone| !has(before, zone)));
        for &zone in before.iter().filter(|zone| !has(holding, zone)) {
            let stays = self.tags.admit(zone, budget)? && self.is_within_margin(zone, to, budget)?;
            if stays { zones.push(zone) } else { left.push(zone) }
        }
        if zones.len() > holding.len() { sort(zones, budget) } else { Ok(()) }
    }

    fn is_within_margin(&self, zone: &Zone, place: Place, budget: &mut Budget) -> Result<bool> {
        let (region, margin) = (zone.region(), self.exit_margin);
        if margin == 0.0 || zone.height().gap(place.height) > margin {
            return Ok(false);
        } else if let Some(floors) = zone.footprint().ground() {
            let floor = floors.relief().floor_at(place.point, place.height, floors.headroom, margin, budget)?;
            return Ok(floor
                .is_some_and(|(_, ground)| place.height.is_none_or(|it| floors.headroom.gap(it, ground) <= margin)));
        }
        Ok(region.is_within(place.point, margin, budget)?)
    }
}

/// Sorts `ids`, of which there are several, and keeps each once.
fn sort_gone(ids: &mut Vec<&str>, budget: &mut Budget) -> Result<()> {
    let steps_to_read_all = ids.iter().map(|id| 1 + id.len() / BYTES_PER_STEP).fold(0, usize::saturating_add);
    budget.spend(steps_to_read_all.saturating_mul(ids.len().ilog2() as usize))?;
    ids.sort_unstable();
    ids.dedup();
    Ok(())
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
