//! Which zones hold the end of each of many straight steps, and which each passes right through.

use std::sync::Arc;

use super::found::Found;
use super::index::{Candidate, Segment};
use super::{Lists, Tags, World};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{PairTester, Span, Spot};
use crate::zone::{HeightRange, Zone};

/// For each step, two lists of zones in the order of [`World::locate`].
pub(super) struct SegmentZones<'a> {
    /// Those that hold its end.
    pub at_end: Lists<&'a Arc<Zone>>,
    /// Those whose interior it passes through, and that hold neither of its ends.
    pub on_the_way: Lists<&'a Arc<Zone>>,
}

impl World {
    /// One search of the index finds the candidates for both lists.
    pub(super) fn locate_segments(
        &self,
        segments: &[Segment],
        tags: &Tags,
        budget: &mut Budget,
    ) -> Result<SegmentZones<'_>> {
        let mut at_end = Found::new(segments.len(), usize::MAX, &self.limits().reply_ids, budget)?;
        let mut on_the_way = Found::new(segments.len(), usize::MAX, &self.limits().reply_ids, budget)?;
        let (mut tester, mut others) = (PairTester::default(), Vec::<Candidate>::new());
        self.index.candidates(segments, budget, |candidates, budget| {
            candidates.iter().for_each(|(_, zone)| zone.prefetch_heights());
            let pairs = candidates.iter().map(|&(at, zone)| (&**zone.region(), segments[at][1].point));
            let inside = tester.contain(pairs, budget)?;

            // Whether a candidate holds the end cannot be predicted, so they are shared out without a branch.
            others.clone_from(candidates);
            let (mut holding, mut passed) = (0, 0);
            for (index, &inside) in inside.iter().enumerate() {
                let (at, zone) = candidates[index];
                let is_admitted = tags.admit(zone, budget)?;
                let holds_end = zone.contains_given(inside, segments[at][1], budget)?;
                (candidates[holding], others[passed]) = ((at, zone), (at, zone));
                holding += usize::from(is_admitted & holds_end);
                passed += usize::from(is_admitted & !holds_end);
            }
            candidates[..holding].iter().for_each(|(_, zone)| zone.prefetch_rank());

            let mut crossed = 0;
            for index in 0..passed {
                let (at, zone) = others[index];
                others[crossed] = (at, zone);
                crossed += usize::from(crosses(zone, &segments[at], budget)?);
            }
            at_end.add(&candidates[..holding], budget)?;
            on_the_way.add(&others[..crossed], budget)
        })?;
        Ok(SegmentZones { at_end: at_end.finish(budget)?, on_the_way: on_the_way.finish(budget)? })
    }
}

/// Whether a step whose end is outside `zone` starts outside it too, and has a point in its interior.
#[inline]
fn crosses(zone: &Zone, &[from, to]: &Segment, budget: &mut Budget) -> Result<bool> {
    // An end that is above or below the zone may still be within its outline.
    let (region, floors) = (zone.region(), zone.footprint().ground());
    let ends_outside_outline = floors.is_none() && zone.height().admits(to.height);
    if (ends_outside_outline && !region.may_touch_step(from.point, to.point, budget)?)
        || zone.contains_given(region.contains(from.point), from, budget)?
    {
        return Ok(false);
    }
    let HeightRange { min, max } = zone.height();
    let span = match from.height.zip(to.height) {
        Some((start, end)) => Span::within(start, end, min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX)),
        None => Some(Span::WHOLE),
    };
    let Some(span) = span else { return Ok(false) };
    let passes = region.passes_through(from.point, to.point, span, budget)?;
    match (floors.filter(|floors| passes && floors.headroom.is_relative), from.height, to.height) {
        (Some(floors), Some(start), Some(end)) => {
            let step = [Spot { point: from.point, height: start }, Spot { point: to.point, height: end }];
            Ok(floors.relief().is_passed(step, floors.headroom, budget)?)
        }
        _ => Ok(passes),
    }
}
