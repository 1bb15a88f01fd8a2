//! Ground with heights: one zone's, or several zones' combined.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::lazy::Lazy;
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{Bounds, BoxTree, Cutter, Ground, Outline, OutlineError, Point, Region};
use crate::zone::{Footprint, HeightRange};

/// An input of a recipe, once it is built. Cheap to clone.
#[derive(Clone)]
pub enum Part {
    Zone(Footprint),
    Combined(Arc<Combined>),
}

/// What a recipe makes.
pub struct Combined {
    outline: Outline,
    bounds: Bounds,
    /// Built only for a query that needs it. An area with a margin needs just the outline.
    region: Lazy<Option<Arc<Region>>>,
    height: HeightRange,
    rounding: f64,
    surface: CombinedSurface,
    has_heights: bool,
    has_ground: bool,
}

enum CombinedSurface {
    /// The height, if any, of every added part.
    Level(Option<f64>),
    /// The added parts in order, and their boxes.
    Parts(Vec<Part>, BoxTree),
    /// With the part whose relief they share, if they have none of their own. The outline is their shadow.
    Floors(Arc<Ground>, Option<Box<Part>>),
}

impl Combined {
    /// `added` are the parts that give it heights, in the order in which they were added.
    pub fn new(outline: Outline, height: HeightRange, rounding: f64, added: Vec<Part>) -> Self {
        let floor = height.min.or(height.max);
        let has_heights = floor.is_some() || added.iter().any(Part::has_heights);
        let has_ground = added.iter().any(Part::has_ground);
        let level = added.first().map_or(Some(None), Part::level);
        let surface = match level {
            Some(level) if added.iter().all(|part| part.level() == Some(level)) => {
                CombinedSurface::Level(level.map(|level| height.clamp(level)).or(floor))
            }
            _ => {
                let boxes: Vec<_> = added.iter().map(Part::bounds).collect();
                CombinedSurface::Parts(added, BoxTree::new(&boxes))
            }
        };
        let bounds = Bounds::around(outline.vertices().iter().copied());
        Self { outline, bounds, region: Lazy::default(), height, rounding, surface, has_heights, has_ground }
    }

    pub fn on_floors(shadow: Outline, height: HeightRange, ground: Arc<Ground>, lender: Option<Part>) -> Self {
        let (rounding, surface) =
            (ground.floors.bounds().rounding(), CombinedSurface::Floors(ground, lender.map(Box::new)));
        let rounding = if shadow.is_empty() { 0.0 } else { rounding };
        Self {
            bounds: Bounds::around(shadow.vertices().iter().copied()),
            outline: shadow,
            region: Lazy::default(),
            height,
            rounding,
            surface,
            has_heights: true,
            has_ground: true,
        }
    }

    pub fn has_region(&self) -> bool {
        self.region.get().is_some()
    }

    /// The parts that it keeps, to look up heights in.
    pub fn height_parts(&self) -> &[Part] {
        match &self.surface {
            CombinedSurface::Level(_) => &[],
            CombinedSurface::Parts(parts, _) => parts,
            CombinedSurface::Floors(_, lender) => lender.as_deref().map_or(&[], std::slice::from_ref),
        }
    }

    pub fn heap_bytes(&self) -> usize {
        let surface = match &self.surface {
            CombinedSurface::Level(_) => 0,
            CombinedSurface::Parts(parts, tree) => size_of_val(&**parts) + tree.heap_bytes(),
            CombinedSurface::Floors(ground, Some(_)) => ground.heap_bytes(),
            CombinedSurface::Floors(ground, None) => ground.heap_bytes() + ground.relief().heap_bytes(),
        };
        self.outline.heap_bytes() + surface + region_bytes(self.region.get())
    }

    /// The last of `parts` that holds `point`, or else the nearest: rounding and welding add points that none holds.
    fn part_at<'a>(parts: &'a [Part], tree: &BoxTree, point: Point, budget: &mut Budget) -> Result<Option<&'a Part>> {
        let mut candidates = tree.all(|bounds| bounds.contains(point));
        budget.spend(4 * candidates.len())?;
        candidates.sort_unstable();
        for part in candidates.into_iter().rev().filter_map(|index| parts.get(index as usize)) {
            if part.region(budget)?.is_some_and(|region| region.contains(point)) {
                return Ok(Some(part));
            }
        }
        let nearest = tree.try_nearest(point, f64::INFINITY, |index| {
            let distance = parts.get(index as usize).map_or(Ok(f64::INFINITY), |part| part.distance(point, budget));
            distance.map(|distance| distance * distance)
        })?;
        Ok(nearest.and_then(|(index, _)| parts.get(index as usize)))
    }
}

impl Part {
    pub fn outline(&self) -> &Outline {
        match self {
            Self::Zone(zone) => zone.region.outline(),
            Self::Combined(combined) => &combined.outline,
        }
    }

    /// `None` if it is empty.
    pub fn region(&self, budget: &mut Budget) -> Result<Option<&Arc<Region>>> {
        match self {
            Self::Zone(zone) => Ok(Some(&zone.region)),
            Self::Combined(combined) => {
                Ok(combined.region.get_or_build(|| region_of(combined.outline.clone(), budget))?.as_ref())
            }
        }
    }

    /// Whether [`Self::region`] has nothing to build.
    pub fn has_region(&self) -> bool {
        match self {
            Self::Zone(_) => true,
            Self::Combined(combined) => combined.has_region(),
        }
    }

    /// [`Self::region`], if that has nothing to build.
    pub fn built_region(&self) -> Option<&Arc<Region>> {
        match self {
            Self::Zone(zone) => Some(&zone.region),
            Self::Combined(combined) => combined.region.get()?.as_ref(),
        }
    }

    /// Its floors, if it has any.
    pub(crate) fn ground(&self) -> Option<&Arc<Ground>> {
        match self {
            Self::Zone(zone) => zone.ground(),
            Self::Combined(combined) => {
                if let CombinedSurface::Floors(ground, _) = &combined.surface {
                    Some(ground)
                } else {
                    None
                }
            }
        }
    }

    /// All that it holds, to cut floors by.
    pub(crate) fn cutter(&self) -> Cutter<'_> {
        self.cutter_in(self.outline())
    }

    /// As [`Self::cutter`], with another outline.
    pub(crate) fn cutter_in<'a>(&'a self, outline: &'a Outline) -> Cutter<'a> {
        let headroom = self.ground().map_or(self.height().headroom(false), |ground| ground.headroom);
        Cutter::Prism { outline, headroom, ground: self.ground().map(|ground| ground.relief()) }
    }

    /// The heights between which it holds a point.
    pub fn height(&self) -> HeightRange {
        match self {
            Self::Zone(zone) => zone.height,
            Self::Combined(combined) => combined.height,
        }
    }

    /// More than rounding can have moved any of its points by.
    pub fn rounding(&self) -> f64 {
        match self {
            Self::Zone(zone) => zone.rounding,
            Self::Combined(combined) => combined.rounding,
        }
    }

    /// Whether any of its points has a height.
    pub fn has_heights(&self) -> bool {
        match self {
            Self::Zone(zone) => zone.level() != Some(None),
            Self::Combined(combined) => combined.has_heights,
        }
    }

    /// Whether its vertices have heights, and so form a surface to stand on. A range of heights alone does not.
    pub fn has_ground(&self) -> bool {
        match self {
            Self::Zone(zone) => zone.has_ground(),
            Self::Combined(combined) => combined.has_ground,
        }
    }

    /// The height that all of its points share: `Some(None)` if none has a height, and `None` if their heights differ.
    pub fn level(&self) -> Option<Option<f64>> {
        match self {
            Self::Zone(zone) => zone.level(),
            Self::Combined(combined) => match combined.surface {
                CombinedSurface::Level(height) => Some(height),
                CombinedSurface::Parts(..) | CombinedSurface::Floors(..) => None,
            },
        }
    }

    /// The height that answers give to one of its points.
    #[inline]
    pub fn height_at(&self, point: Point, budget: &mut Budget) -> Result<Option<f64>> {
        let combined = match self {
            Self::Zone(zone) => return zone.height_at(point, budget),
            Self::Combined(combined) => combined,
        };
        match &combined.surface {
            CombinedSurface::Level(height) => Ok(*height),
            CombinedSurface::Floors(ground, _) => Ok(ground.height_over(point, None, budget)?),
            CombinedSurface::Parts(parts, tree) => {
                let part = Combined::part_at(parts, tree, point, budget)?;
                let (height, range) = (part.map_or(Ok(None), |part| part.height_at(point, budget))?, combined.height);
                Ok(height.map(|height| range.clamp(height)).or(range.min).or(range.max))
            }
        }
    }

    /// Adds to `fractions` each place where the slope may change on the way from `from` to `to`. Between two of them,
    /// height is linear. `levels` are further heights at which it is clamped.
    pub fn creases(
        &self,
        [from, to]: [Point; 2],
        levels: &[f64],
        fractions: &mut Vec<f64>,
        budget: &mut Budget,
    ) -> Result<()> {
        let levels = [levels, self.height().min.as_slice(), self.height().max.as_slice()].concat();
        let combined = match self {
            Self::Zone(zone) => return zone.creases([from, to], &levels, fractions, budget),
            Self::Combined(combined) => combined,
        };
        // The outline counts too, since beyond it another part may take over.
        if let Some(region) = self.region(budget)? {
            region.triangles_along([from, to], budget, |_, ends| fractions.extend(ends))?;
        }
        let CombinedSurface::Parts(parts, tree) = &combined.surface else { return Ok(()) };
        let visit =
            |index| match parts.get(index as usize).map(|part| part.creases([from, to], &levels, fractions, budget)) {
                Some(Err(error)) => ControlFlow::Break(error),
                _ => ControlFlow::Continue(()),
            };
        tree.search(|bounds| bounds.meets_segment(from, to), visit).break_value().map_or(Ok(()), Err)
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Zone(zone) => zone.region.bounds(),
            Self::Combined(combined) => combined.bounds,
        }
    }

    /// From `point` to its boundary.
    fn distance(&self, point: Point, budget: &mut Budget) -> Result<f64> {
        let Some(region) = self.region(budget)? else { return Ok(f64::INFINITY) };
        let nearest = region.edges_within(budget)?.nearest(point, f64::INFINITY, budget)?;
        Ok(nearest.map_or(f64::INFINITY, |(_, _, distance)| distance))
    }
}

/// `None` if the outline encloses nothing.
pub fn region_of(outline: Outline, budget: &mut Budget) -> Result<Option<Arc<Region>>> {
    unless_empty(Region::new(outline, budget))
}

pub fn unless_empty(region: Result<Region, OutlineError>) -> Result<Option<Arc<Region>>> {
    match region {
        Ok(region) => Ok(Some(Arc::new(region))),
        Err(OutlineError::NoArea) => Ok(None),
        Err(cause) => Err(refusal(cause)),
    }
}

/// What a region that is built on first use takes by now, with the indexes that queries will give it.
pub fn region_bytes(region: Option<&Option<Arc<Region>>>) -> usize {
    let Some(Some(region)) = region else { return 0 };
    size_of::<Region>() + region.heap_bytes_when_indexed()
}

pub fn refusal(cause: OutlineError) -> Error {
    match cause {
        OutlineError::Exhausted(cause) => cause.into(),
        cause => Error::new(
            Code::TooLarge,
            format!("the allowed area is too intricate to build: {cause}; use fewer or simpler zones"),
        ),
    }
}
