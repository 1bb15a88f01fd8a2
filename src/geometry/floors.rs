//! Ground in three dimensions: triangles with heights, which may lie over one another.
//!
//! A [`Relief`] is the triangles, mended and joined. It is cut into *sheets*, none of which lies over itself, so each has
//! an ordinary [`Outline`]. Sheets meet at *seams*. [`Floors`] are what cuts have left of those outlines, and a
//! [`Ground`] links them across the seams again, so that a mover can walk from sheet to sheet. Heights always come from
//! the relief.

mod cells;
mod cut;
mod face;
mod ground;
mod headroom;
mod hide;
mod join;
mod layered;
mod link;
mod margin;
mod relief;
mod scatter;
mod sheets;
mod standing;
mod stations;
mod zip;

use std::sync::Arc;

pub(crate) use self::cut::Cutter;
pub(crate) use self::face::{Face, Spot, indexed};
pub(in crate::geometry) use self::face::{clip, fan_of, left_of};
pub(crate) use self::ground::{Ground, Stance};
pub(crate) use self::headroom::Headroom;
pub(crate) use self::relief::{MAX_FLOORS, Mended, MeshError, Relief, Tolerances};
pub(crate) use self::scatter::{Ball, FaceTable, Room};
pub(crate) use self::standing::{Build, Platform, platforms};
pub(crate) use self::stations::Station;
use super::triangulate::triangulate;
use super::{Bounds, Outline, OutlineError};
use crate::budget::{Budget, Exhausted};

/// Some or all of a relief. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Floors {
    pub relief: Arc<Relief>,
    /// What is left of each sheet. One that no cut has touched is the relief's own.
    sheets: Vec<Arc<Outline>>,
}

impl Floors {
    pub fn whole(relief: Relief) -> Self {
        Self { sheets: relief.sheets.clone(), relief: Arc::new(relief) }
    }

    /// Whether no cut has touched it.
    pub fn is_whole(&self) -> bool {
        (0..self.sheets.len()).all(|sheet| self.has_all_of(sheet))
    }

    /// The outline as seen from above.
    pub fn shadow(&self, budget: &mut Budget) -> Result<Outline, OutlineError> {
        let outline = |sheet| if self.has_all_of(sheet) { &*self.relief.drawn[sheet] } else { &*self.sheets[sheet] };
        match Vec::from_iter((0..self.sheets.len()).map(outline))[..] {
            [only] => Ok(only.clone()),
            ref all => Outline::union(all, budget),
        }
    }

    /// Triangles that tile it, each of which lies in one face of the relief.
    pub fn faces(&self, budget: &mut Budget) -> Result<Vec<Face>, Exhausted> {
        let (relief, layered, mut faces) = (&self.relief, &self.relief.layered, Vec::new());
        let mut add = |face, budget: &mut Budget| budget.reserve(&mut faces, 1).map(|()| faces.push(face));
        for index in (0..layered.len()).filter(|&index| self.has_all_of(layered.sheet(index) as usize)) {
            budget.spend(1)?;
            add(relief.face(index), budget)?;
        }
        for (sheet, outline) in self.sheets.iter().enumerate().filter(|&(sheet, _)| !self.has_all_of(sheet)) {
            for triangle in triangulate(outline, budget)? {
                let corners = triangle.map(|vertex| outline.vertices()[vertex as usize]);
                let near = layered.touching(&corners, budget)?;
                for index in near.into_iter().filter(|&index| layered.sheet(index) as usize == sheet) {
                    budget.spend(16)?;
                    fan_of(&relief.face(index).within(corners)).try_for_each(|face| add(face, budget))?;
                }
            }
        }
        Ok(faces)
    }

    pub fn bounds(&self) -> Bounds {
        self.relief.layered.bounds()
    }

    fn has_all_of(&self, sheet: usize) -> bool {
        Arc::ptr_eq(&self.sheets[sheet], &self.relief.sheets[sheet])
    }

    /// Without the relief.
    fn heap_bytes(&self) -> usize {
        let own = self.sheets.iter().enumerate().filter(|&(sheet, _)| !self.has_all_of(sheet));
        size_of_val(&*self.sheets) + own.map(|(_, outline)| size_of::<Outline>() + outline.heap_bytes()).sum::<usize>()
    }
}
