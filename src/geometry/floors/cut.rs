//! Cuts floors by zones and balls, each of which reaches only some heights.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Floors;
use super::face::{Face, Spot, clip};
use super::headroom::Headroom;
use super::relief::Relief;
use super::scatter::Ball;
use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::polygon_around;
use crate::geometry::{Bounds, Disc, Junction, Outline, OutlineError, Point, WeightedOutlines};

const STEPS_PER_CLIP: usize = 24;
const BYTES_PER_VERTEX: usize = 160;

/// A volume to cut by.
pub(crate) enum Cutter<'a> {
    /// What is in `outline`, at the heights of `headroom`. If that is relative, it is measured from `ground`.
    Prism { outline: &'a Outline, headroom: Headroom, ground: Option<&'a Relief> },
    /// On a slope it takes a little more: the whole disc, at the heights that the ball reaches.
    Ball(Ball),
}

/// For each sheet that cutters reach, the parts of the plane in which they do.
type Reached = BTreeMap<u32, Vec<Outline>>;

impl Floors {
    /// What is in none of `cutters`.
    pub fn without(&self, cutters: &[Cutter], budget: &mut Budget) -> Result<Self, OutlineError> {
        budget.releasing(|budget| {
            let mut sheets = self.sheets.clone();
            for (sheet, parts) in self.reached_by(cutters, budget)? {
                let (outline, taken) = (&mut sheets[sheet as usize], union(&parts, budget)?);
                let left = outline.difference(&taken, budget)?;
                if left != **outline {
                    *outline = Arc::new(left);
                }
            }
            Ok(Self { sheets, relief: self.relief.clone() })
        })
    }

    /// What is in any of `cutters`.
    pub fn within(&self, cutters: &[Cutter], budget: &mut Budget) -> Result<Self, OutlineError> {
        budget.releasing(|budget| {
            let mut sheets = vec![Arc::<Outline>::default(); self.sheets.len()];
            for (sheet, parts) in self.reached_by(cutters, budget)? {
                let (outline, kept) = (&self.sheets[sheet as usize], union(&parts, budget)?);
                let left = outline.intersection(&kept, budget)?;
                sheets[sheet as usize] = if left == **outline { outline.clone() } else { Arc::new(left) };
            }
            Ok(Self { sheets, relief: self.relief.clone() })
        })
    }

    /// As [`Outline::slit_between`], for entries of some cutters and a weight.
    pub fn slit_between(
        &self,
        entries: &[(Vec<Cutter>, f64)],
        hair: f64,
        budget: &mut Budget,
    ) -> Result<(Self, Vec<Junction>), OutlineError> {
        let mut junctions = Vec::new();
        let (mut sheets, mut by_sheet) = (self.sheets.clone(), BTreeMap::<u32, Vec<_>>::new());
        for (cutters, weight) in entries {
            for (sheet, parts) in self.reached_by(cutters, budget)? {
                by_sheet.entry(sheet).or_default().push((parts, *weight));
            }
        }
        for (sheet, entries) in by_sheet.iter().filter(|&(&sheet, _)| !self.sheets[sheet as usize].is_empty()) {
            let entries = Vec::from_iter(entries.iter().map(|(parts, weight)| WeightedOutlines {
                outlines: parts.iter().map(|it| (it, Bounds::around(it.vertices().iter().copied()))).collect(),
                weight: *weight,
            }));
            let (outline, points) = sheets[*sheet as usize].slit_between(&entries, hair, budget)?;
            sheets[*sheet as usize] = Arc::new(outline);
            junctions.extend(points.into_iter().map(|point| (point, *sheet)));
        }
        Ok((Self { sheets, relief: self.relief.clone() }, junctions))
    }

    /// What is within an absolute `headroom`.
    pub fn between(&self, headroom: Headroom, budget: &mut Budget) -> Result<Self, OutlineError> {
        let [lowest, highest] = self.relief.extent;
        if headroom.min <= lowest && highest <= headroom.max {
            return Ok(self.clone());
        }
        let around = self.bounds().grown(self.relief.tolerances.blur).corners().to_vec();
        let outline = &Outline::wound_positively(&[around], usize::MAX, budget)?;
        self.within(&[Cutter::Prism { outline, headroom, ground: None }], budget)
    }

    /// Whether it is all that `other` is, having been cut from that.
    pub fn is_all_of(&self, other: &Self) -> bool {
        self.sheets.iter().zip(&other.sheets).all(|(one, other)| Arc::ptr_eq(one, other))
    }

    fn reached_by(&self, cutters: &[Cutter], budget: &mut Budget) -> Result<Reached, OutlineError> {
        let (relief, mut reached) = (&*self.relief, Reached::new());
        for cutter in cutters {
            let around = cutter.bounds();
            let mut near = relief.layered.all_near(|bounds| bounds.intersects(around), budget)?;
            near.sort_by_key(|&face| relief.layered.sheet(face));
            for of_sheet in near.chunk_by(|&one, &other| relief.layered.sheet(one) == relief.layered.sheet(other)) {
                let faces = Vec::from_iter(of_sheet.iter().map(|&face| relief.face(face)));
                let part = cutter.part_of(&faces, relief.tolerances.rounding, budget)?;
                if !part.is_empty() {
                    budget.allocate(part.vertices().len() * BYTES_PER_VERTEX)?;
                    reached.entry(relief.layered.sheet(of_sheet[0])).or_default().push(part);
                }
            }
        }
        Ok(reached)
    }
}

fn union(parts: &[Outline], budget: &mut Budget) -> Result<Outline, OutlineError> {
    Outline::union(&Vec::from_iter(parts), budget)
}

impl Cutter<'_> {
    fn bounds(&self) -> Bounds {
        match self {
            Self::Prism { outline, .. } => Bounds::around(outline.vertices().iter().copied()),
            Self::Ball(ball) => Bounds::around([ball.center]).grown(1.01 * ball.radius),
        }
    }

    /// Where it holds `faces`, which are all of one sheet that are near it. The result may reach beyond that sheet.
    fn part_of(&self, faces: &[Face], rounding: f64, budget: &mut Budget) -> Result<Outline, OutlineError> {
        let ball = match *self {
            Self::Prism { outline, headroom, ground } => {
                return in_band(outline, headroom, ground, faces, rounding, budget);
            }
            Self::Ball(ball) => ball,
        };
        let gap = |face: &Face| ball.height.map_or(0.0, |at| (face.heights()[0] - at).max(at - face.heights()[1]));
        let least_gap = faces.iter().map(gap).fold(f64::INFINITY, f64::min).max(0.0);
        if least_gap >= ball.radius {
            return Ok(Outline::default());
        }
        let radius = ((ball.radius - least_gap) * (ball.radius + least_gap)).sqrt() + rounding;
        let outline = polygon_around(Disc { center: ball.center, radius }, budget)?;
        let reach = |at| Headroom { min: at - ball.radius, max: at + ball.radius, is_relative: false };
        in_band(&outline, ball.height.map_or(Headroom::ANY, reach), None, faces, rounding, budget)
    }
}

/// The part of `outline` in which `faces` are within `headroom`.
fn in_band(
    outline: &Outline,
    headroom: Headroom,
    ground: Option<&Relief>,
    faces: &[Face],
    rounding: f64,
    budget: &mut Budget,
) -> Result<Outline, OutlineError> {
    budget.spend(faces.len() + outline.vertices().len())?;
    let ground = ground.filter(|_| headroom.is_relative);
    let is_inside = |face: &Face| headroom.min <= face.heights()[0] && face.heights()[1] <= headroom.max;
    if ground.is_none() && faces.iter().all(is_inside) {
        return Ok(outline.clone());
    }
    let mut pieces = Vec::new();
    for face in faces {
        match ground {
            None => add_piece(&mut pieces, &face.0, |spot| spot.height, headroom, budget)?,
            Some(ground) => {
                for own in ground.layered.touching(&face.corners(), budget)?.into_iter().map(|own| ground.face(own)) {
                    let above = |spot: Spot| spot.height - own.height_at(spot.point);
                    let slack = ground.tolerances.rounding;
                    let loosely = Headroom { min: headroom.min - slack, max: headroom.max + slack, ..headroom };
                    add_piece(&mut pieces, &face.within(own.corners()), above, loosely, budget)?;
                }
            }
        }
    }
    if pieces.is_empty() {
        return Ok(Outline::default());
    }
    // Growing it closes the cracks that rounding leaves between pieces, and along the sheet's edge.
    let band = Outline::wound_positively(&pieces, usize::MAX, budget)?.outset(rounding / 8.0, budget)?;
    outline.intersection(&band, budget)
}

fn add_piece(
    pieces: &mut Vec<Vec<Point>>,
    polygon: &[Spot],
    level: impl Fn(Spot) -> f64,
    headroom: Headroom,
    budget: &mut Budget,
) -> Result<(), Exhausted> {
    budget.spend(STEPS_PER_CLIP)?;
    let piece = clip(&clip(polygon, |spot| level(spot) - headroom.min), |spot| headroom.max - level(spot));
    if piece.len() >= 3 {
        budget.allocate(piece.len() * BYTES_PER_VERTEX)?;
        pieces.push(piece.into_iter().map(|spot| spot.point).collect());
    }
    Ok(())
}
