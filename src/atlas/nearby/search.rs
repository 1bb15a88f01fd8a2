//! Ranks the zones nearest to a point, as a search of an index finds them.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::Arc;

use crate::atlas::index::{Pending, Visitor};
use crate::atlas::{Tags, World, locate_order};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, BoxTree, Closest};
use crate::zone::{Place, Zone};

/// Searches may pass over this many zones without the tags before the tagged ones are first counted.
const FIRST_SKIP_ALLOWANCE: usize = 256;

/// Listing and indexing a tagged zone costs about as much as passing over this many others.
const SKIPS_PER_TAGGED_ZONE: usize = 4;

/// The steps of work in comparing two zones and moving one.
const STEPS_PER_RANKING: usize = 4;

/// Answers one point after another, with the same options.
///
/// The world's index knows nothing of tags, so a search for a rare tag would pass over most of the world for each
/// point. Once that has cost about as much as indexing the tagged zones alone would, they are indexed.
pub(super) struct NearbySearch<'a, 't> {
    world: &'a World,
    ranking: Ranking<'a, 't>,
    pending: Pending<'a>,
    skip_allowance: usize,
    tagged: Option<(Vec<&'a Arc<Zone>>, BoxTree)>,
}

impl<'a, 't> NearbySearch<'a, 't> {
    pub fn new(world: &'a World, tags: &'t Tags, most: usize, radius: f64) -> Self {
        let (place, nearest, skips_left) = (Place::default(), BinaryHeap::new(), FIRST_SKIP_ALLOWANCE);
        let ranking = Ranking { place, tags, most, radius, nearest, skips_left };
        Self { world, ranking, pending: Pending::default(), skip_allowance: FIRST_SKIP_ALLOWANCE, tagged: None }
    }

    /// Finds the zones nearest to `place`, for [`Self::pop_farthest`] to give.
    pub fn find(&mut self, place: Place, budget: &mut Budget) -> Result<()> {
        self.ranking.place = place;
        while !self.try_to_rank(budget)? {
            self.index_tagged_zones_if_few(budget)?;
        }
        Ok(())
    }

    pub fn pop_farthest(&mut self) -> Option<(&'a Arc<Zone>, Closest)> {
        self.ranking.nearest.pop().map(|Ranked { zone, closest }| (zone, closest))
    }

    /// False if the search gave up, having passed over too many zones without the tags.
    fn try_to_rank(&mut self, budget: &mut Budget) -> Result<bool> {
        let (point, ranking) = (self.ranking.place.point, &mut self.ranking);
        ranking.nearest.clear();
        let Some((zones, tree)) = &self.tagged else {
            self.world.index.visit_nearest(point, ranking, &mut self.pending, budget)?;
            return Ok(ranking.skips_left > 0);
        };
        // The tree skips what is farther than the least squared distance that it has been told of.
        let mut outcome = Ok(());
        tree.nearest(point, ranking.radius(), |index| {
            outcome = ranking.visit(zones[index as usize], budget);
            if outcome.is_ok() { (ranking.radius() * ranking.radius()).next_up() } else { 0.0 }
        });
        outcome.map(|()| true)
    }

    fn index_tagged_zones_if_few(&mut self, budget: &mut Budget) -> Result<()> {
        let few = self.skip_allowance / SKIPS_PER_TAGGED_ZONE;
        let mut zones = self.world.select(self.ranking.tags, None, few, budget)?;
        if zones.len() < few {
            zones.retain(|zone| zone.is_place());
            budget.allocate(zones.len() * 3 * size_of::<Bounds>())?;
            let boxes: Vec<Bounds> = zones.iter().map(|zone| zone.region().bounds()).collect();
            self.tagged = Some((zones, BoxTree::new(&boxes)));
        }
        self.skip_allowance = self.skip_allowance.saturating_mul(4);
        self.ranking.skips_left = self.skip_allowance;
        Ok(())
    }
}

/// The nearest zones to one point so far.
struct Ranking<'a, 't> {
    place: Place,
    tags: &'t Tags,
    most: usize,
    radius: f64,
    /// At most `most`, with the last of them on top.
    nearest: BinaryHeap<Ranked<'a>>,
    /// How many more zones without the tags may be passed over.
    skips_left: usize,
}

impl Ranking<'_, '_> {
    /// How far a zone may be, and still be among the nearest.
    fn greatest_distance(&self) -> f64 {
        match self.nearest.peek() {
            Some(last) if self.nearest.len() == self.most => last.closest.distance,
            _ => self.radius,
        }
    }
}

impl<'a> Visitor<'a> for Ranking<'a, '_> {
    fn radius(&self) -> f64 {
        if self.skips_left == 0 { -1.0 } else { Closest::search_radius(self.greatest_distance()) }
    }

    fn visit(&mut self, zone: &'a Arc<Zone>, budget: &mut Budget) -> Result<()> {
        if !self.tags.admit(zone, budget)? {
            self.skips_left -= 1;
            return Ok(());
        }
        let Some(closest) = closest(zone, self.place, self.greatest_distance(), budget)? else { return Ok(()) };
        budget.spend(STEPS_PER_RANKING * (1 + self.nearest.len().max(1).ilog2() as usize))?;
        let ranked = Ranked { zone, closest };
        if self.nearest.len() < self.most {
            if self.nearest.len() == self.nearest.capacity() {
                // The heap is about to double.
                budget.allocate(self.nearest.len() * size_of::<Ranked>())?;
            }
            self.nearest.push(ranked);
        } else if let Some(mut last) = self.nearest.peek_mut()
            && ranked < *last
        {
            *last = ranked;
        }
        Ok(())
    }
}

/// The closest point of a zone, if it is no farther than `within`, counting the gap to the zone's heights.
#[inline]
fn closest(zone: &Zone, Place { point, height }: Place, within: f64, budget: &mut Budget) -> Result<Option<Closest>> {
    if let Some(floors) = zone.footprint().ground() {
        let found = floors.relief().closest(point, height, floors.headroom, within, budget)?;
        return Ok(found.map(|(point, distance)| Closest { point, distance }));
    }
    let (in_plane, gap) = (zone.region().closest(point, within, budget)?, zone.height().gap(height));
    if gap == 0.0 {
        return Ok(in_plane);
    }
    let in_space = in_plane.map(|closest| Closest { distance: libm::hypot(closest.distance, gap), ..closest });
    Ok(in_space.filter(|closest| closest.distance <= within))
}

/// Ordered by distance, and then as `locate` orders zones.
struct Ranked<'a> {
    zone: &'a Arc<Zone>,
    closest: Closest,
}

impl Ord for Ranked<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.closest.distance.total_cmp(&other.closest.distance).then_with(|| locate_order(self.zone, other.zone))
    }
}

impl PartialOrd for Ranked<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ranked<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ranked<'_> {}
