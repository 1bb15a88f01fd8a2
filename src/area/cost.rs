//! The costs that make some ground dearer to cross than other ground, and what a path comes to by them.

use super::part::Part;
use super::recipe::Weighted;
use super::weight::{Weight, tag_and_number, tag_or_zone};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, BoxTree, Point};
use crate::zone::{Place, checked_cost};

/// An entry of [`AreaSpec::costs`](crate::AreaSpec::costs): some zones, and what a unit of length costs in them.
///
/// A cost is above 0, and at most 1e15. The rest of the area has a cost of 1.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "CostEntry")]
pub struct Cost(pub(super) Weight);

impl Cost {
    /// A cost for the zones with this tag.
    pub fn tag(tag: impl Into<String>, cost: f64) -> Self {
        Self(Weight::tag(tag, cost))
    }

    /// A cost for the zone with this id, which may be composed.
    pub fn zone(id: impl Into<String>, cost: f64) -> Self {
        Self(Weight::zone(id, cost))
    }

    /// Reads `swamp:5`, as a query string gives a tag's cost.
    pub(crate) fn from_text(text: &str) -> Result<Self> {
        let (tag, cost) = tag_and_number("cost", text)?;
        Ok(Self::tag(tag, checked_cost("cost", cost)?))
    }

    pub(crate) fn named_tag(&self) -> Option<&String> {
        self.0.named_tag()
    }
}

/// A `tag` or a `zone`, and what a unit of length costs in it.
#[derive(serde::Deserialize, utoipa::ToSchema)]
#[schema(as = Cost)]
#[serde(expecting = "an object in the body of a POST (a query string takes cost=swamp:5)")]
pub struct CostEntry {
    /// The zones with this tag.
    tag: Option<String>,
    /// The zone with this id.
    zone: Option<String>,
    /// Above 0. Other ground costs 1.
    #[schema(exclusive_minimum = 0)]
    cost: f64,
}

impl TryFrom<CostEntry> for Cost {
    type Error = &'static str;

    fn try_from(CostEntry { tag, zone, cost }: CostEntry) -> Result<Self, Self::Error> {
        tag_or_zone(tag, zone, cost, "a cost needs a tag or a zone").map(Self)
    }
}

/// The zones of some costs, found by place.
pub struct Tariff {
    /// Each with its cost. Where they overlap, the first counts.
    zones: Vec<(Part, f64)>,
    tree: BoxTree,
    /// On floors: by how much a height may miss a zone's range. Elsewhere, heights do not count.
    slack: Option<f64>,
}

impl Tariff {
    pub fn new(entries: &[Weighted<Part>], slack: Option<f64>) -> Self {
        let zones = entries.iter().flat_map(|entry| entry.zones.iter().map(|zone| (zone.clone(), entry.weight)));
        let zones = Vec::from_iter(zones.filter(|(zone, _)| !zone.outline().is_empty()));
        Self { tree: BoxTree::new(&Vec::from_iter(zones.iter().map(|(zone, _)| zone.bounds()))), zones, slack }
    }

    pub fn rate_at(&self, place: Place, budget: &mut Budget) -> Result<f64> {
        for index in self.near(|bounds| bounds.contains(place.point), budget)? {
            let (zone, rate) = &self.zones[index as usize];
            if self.holds(zone, place, budget)? {
                return Ok(*rate);
            }
        }
        Ok(1.0)
    }

    /// Of a straight walk, along which height changes evenly.
    pub fn cost_between(&self, [from, to]: [Place; 2], budget: &mut Budget) -> Result<f64> {
        let (start, end, mut fractions) = (from.point, to.point, vec![0.0, 1.0]);
        if start == end {
            return Ok(0.0);
        }
        let is_passed = |bounds: &Bounds| bounds.meets_segment(start, end);
        for (zone, _) in self.near(is_passed, budget)?.into_iter().map(|index| &self.zones[index as usize]) {
            let Some(region) = zone.region(budget)? else { continue };
            let (edges, mut steps) = (region.edges_within(budget)?, 0);
            edges.tree().for_each(is_passed, |edge| {
                steps += 4;
                fractions.extend(meetings([start, end], edges.edge(edge)).into_iter().flatten());
            });
            budget.spend(steps)?;
            if let Some((first, last)) = from.height.zip(to.height).filter(|_| self.slack.is_some()) {
                let levels = zone.height().min.into_iter().chain(zone.height().max);
                fractions
                    .extend(levels.map(|level| (level - first) / (last - first)).filter(|it| (0.0..1.0).contains(it)));
            }
        }
        fractions.sort_by(f64::total_cmp);
        fractions.dedup();
        let mut rate = 0.0;
        for &[before, after] in fractions.array_windows() {
            let middle = (before + after) / 2.0;
            let height = from.height.zip(to.height).map(|(first, last)| first + (last - first) * middle);
            rate += (after - before) * self.rate_at(Place { point: start.toward(end, middle), height }, budget)?;
        }
        Ok(rate * start.distance(end))
    }

    /// In order.
    fn near(&self, keep: impl Fn(&Bounds) -> bool, budget: &mut Budget) -> Result<Vec<u32>> {
        let mut found = self.tree.all(keep);
        budget.spend(8 + 8 * found.len())?;
        found.sort_unstable();
        Ok(found)
    }

    fn holds(&self, zone: &Part, Place { point, height }: Place, budget: &mut Budget) -> Result<bool> {
        let heights = height.zip(self.slack).map_or([None; 2], |(it, slack)| [Some(it - slack), Some(it + slack)]);
        if let Some(ground) = zone.ground().filter(|_| self.slack.is_some()) {
            let [under, over] = heights.map(|height| ground.locate(point, height, budget));
            return Ok(under?.is_inside() || over?.is_inside());
        }
        let range = zone.height();
        let is_level =
            heights[0].is_none_or(|under| heights[1] >= range.min && range.max.is_none_or(|max| under <= max));
        Ok(is_level && zone.region(budget)?.is_some_and(|region| region.contains(point)))
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.zones) + self.tree.heap_bytes()
    }
}

/// The fractions of a walk at which its line meets an edge, or the ends of an edge that lies along it.
fn meetings([start, end]: [Point; 2], edge @ [a, b]: [Point; 2]) -> [Option<f64>; 2] {
    let [one, other] = edge.map(|vertex| (end - start).cross(vertex - start));
    let points = if one == 0.0 && other == 0.0 {
        edge.map(Some)
    } else {
        let crosses = one.min(other) <= 0.0 && one.max(other) >= 0.0;
        [crosses.then(|| a.toward(b, one / (one - other))), None]
    };
    points.map(|point| point.map(|point| point.fraction_along(start, end)))
}
