//! Applies the steps of a recipe to floors.

use std::sync::Arc;

use super::keeping_out;
use crate::area::part::{Combined, Part, refusal};
use crate::area::recipe::Role;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Cutter, Face, Floors, Ground, Headroom, Outline, Relief, Spot, Tolerances};
use crate::zone::{DEFAULT_STEP, HeightRange, Operation};

/// What the steps so far have made.
pub struct FloorCombiner {
    role: Role,
    floors: Option<Floors>,
    /// The part whose relief it shares, if it does.
    lender: Option<Part>,
}

impl FloorCombiner {
    pub fn new(role: Role) -> Self {
        Self { role, floors: None, lender: None }
    }

    pub fn apply(&mut self, operation: Operation, parts: &[Part], budget: &mut Budget) -> Result<()> {
        let cutters = || Vec::from_iter(parts.iter().map(Part::cutter));
        self.floors = match (operation, self.floors.take(), self.role) {
            (Operation::Add, floors, _) => Some(self.with_added(floors, parts, budget)?),
            (_, None, _) => None,
            (Operation::Subtract, Some(floors), Role::Exclusion) => {
                Some(keeping_out(&floors, &[], parts, 0.0, budget)?)
            }
            (Operation::Subtract, Some(floors), _) => Some(floors.without(&cutters(), budget).map_err(refusal)?),
            (Operation::Intersect, Some(floors), _) => Some(floors.within(&cutters(), budget).map_err(refusal)?),
        };
        Ok(())
    }

    pub fn finish(mut self, budget: &mut Budget) -> Result<Combined> {
        let mut floors = self.floors.take().map_or_else(|| self.with_added(None, &[], budget), Ok)?;
        let lent = self.lender.as_ref().and_then(Part::ground);
        let headroom = match self.role {
            Role::Composed { height, is_relative, .. } => height.headroom(is_relative),
            Role::Exclusion => lent.map_or(Headroom::ANY, |ground| ground.headroom),
            Role::Tagged => Headroom::ANY,
        };
        if let Role::Composed { is_relative: false, .. } = self.role {
            floors = floors.between(headroom, budget).map_err(refusal)?;
        }
        let shadow = floors.shadow(budget).map_err(refusal)?;
        let ground = Ground::new(floors, headroom, budget).map_err(refusal)?;
        let height = HeightRange::around(&ground);
        Ok(Combined::on_floors(shadow, height, Arc::new(ground), self.lender))
    }

    fn with_added(&mut self, floors: Option<Floors>, parts: &[Part], budget: &mut Budget) -> Result<Floors> {
        let weld = if let Role::Composed { weld, .. } = self.role { weld } else { 0.0 };
        if let (None, [only], 0.0) = (&floors, parts, weld)
            && let Some(ground) = only.ground()
        {
            self.lender = Some(only.clone());
            return Ok(ground.floors.clone());
        }
        self.lender = None;
        let meshes = floors.iter().chain(parts.iter().filter_map(Part::ground).map(|ground| &ground.floors));
        let step = meshes.map(|floors| floors.relief.tolerances.step).reduce(f64::max).unwrap_or(DEFAULT_STEP);
        budget.releasing(|budget| {
            let mut faces = floors.map_or(Ok(Vec::new()), |floors| floors.faces(budget))?;
            let mut starts = Vec::new();
            for part in parts {
                starts.push(faces.len());
                faces.extend(faces_of(part, budget)?);
            }
            let part_of = |face: u32| starts.partition_point(|&start| start <= face as usize);
            let tolerances = Tolerances::new(&faces, step, weld);
            Ok(Floors::whole(Relief::new(faces, part_of, tolerances, budget)?.0))
        })
    }
}

/// A part that has no heights lies at 0.
fn faces_of(part: &Part, budget: &mut Budget) -> Result<Vec<Face>> {
    if let Some(ground) = part.ground() {
        return Ok(ground.floors.faces(budget)?);
    }
    let mut faces = Vec::new();
    if let Part::Combined(combined) = part
        && !combined.height_parts().is_empty()
    {
        // The last of its own parts that holds a point gives that its height.
        let mut rest: Outline = part.outline().clone();
        for inner in combined.height_parts().iter().rev() {
            let (own, outline) = (faces_of(inner, budget)?, &rest);
            let tolerances = Tolerances::of_exact(&own);
            let floors = Floors::whole(Relief::new(own, |_| 0, tolerances, budget)?.0);
            let cutter = Cutter::Prism { outline, headroom: Headroom::ANY, ground: None };
            faces.extend(floors.within(&[cutter], budget).map_err(refusal)?.faces(budget)?);
            rest = rest.difference(inner.outline(), budget).map_err(refusal)?;
        }
        return Ok(faces);
    }
    let Some(region) = part.region(budget)? else { return Ok(faces) };
    budget.reserve(&mut faces, region.triangles().len())?;
    for triangle in 0..region.triangles().len() {
        let mut spots = region.corners(triangle).map(|point| Spot { point, height: 0.0 });
        for spot in &mut spots {
            spot.height = part.height_at(spot.point, budget)?.unwrap_or(0.0);
        }
        faces.push(Face(spots));
    }
    Ok(faces)
}
