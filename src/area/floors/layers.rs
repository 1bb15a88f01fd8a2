//! The geometry of one allowed area on floors. Each layer is built when a query first needs it.

use std::sync::Arc;

use crate::area::layers::Purpose;
use crate::area::lazy::Lazy;
use crate::area::part::{Part, refusal, region_bytes, region_of};
use crate::area::pieces::Priced;
use crate::area::recipe::Weighted;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{FaceTable, Floors, Ground, NavMesh, Region};

pub struct FloorLayers {
    /// The zone, or the union of the tagged zones. A mover must start on it.
    pub base: Arc<Ground>,
    /// The base less the excluded zones.
    pub cut: Arc<Ground>,
    margin: f64,
    inset: Lazy<Arc<Ground>>,
    inset_shadow: Lazy<Option<Arc<Region>>>,
    mesh: Lazy<NavMesh>,
    priced: Lazy<Option<Box<Priced<Ground>>>>,
    /// Holds `None` if nothing is left that has a weight above zero.
    table: Lazy<Option<FaceTable>>,
}

impl FloorLayers {
    /// `None` for flat zones.
    pub fn new(base: &Part, cut: &Part, margin: f64) -> Option<Self> {
        Some(Self {
            base: base.ground()?.clone(),
            cut: cut.ground()?.clone(),
            margin,
            inset: Lazy::default(),
            inset_shadow: Lazy::default(),
            mesh: Lazy::default(),
            priced: Lazy::default(),
            table: Lazy::default(),
        })
    }

    /// The cut less the margin. It may be empty.
    pub fn allowed(&self, budget: &mut Budget) -> Result<&Arc<Ground>> {
        if self.margin == 0.0 {
            return Ok(&self.cut);
        }
        self.inset.get_or_build(|| {
            let floors = self.cut.inset(self.margin, budget).map_err(refusal)?;
            Ok(Arc::new(Ground::new(floors, self.cut.headroom, budget).map_err(refusal)?))
        })
    }

    /// The allowed area as seen from above, for an area that has a margin.
    pub fn inset_shadow(&self, budget: &mut Budget) -> Result<Option<&Arc<Region>>> {
        let build = || region_of(self.allowed(budget)?.floors.shadow(budget).map_err(refusal)?, budget);
        Ok(self.inset_shadow.get_or_build(build)?.as_ref())
    }

    pub fn mesh(&self, budget: &mut Budget) -> Result<&NavMesh> {
        self.mesh.get_or_build(|| Ok(NavMesh::of_floors(self.allowed(budget)?, true, budget)?))
    }

    /// The allowed area in pieces of one cost. `None` if there are no costs.
    pub(super) fn priced(&self, costs: &[Weighted<Part>], budget: &mut Budget) -> Result<Option<&Priced<Ground>>> {
        let build = || {
            let whole = (&**self.allowed(budget)?, self.mesh(budget)?);
            (!costs.is_empty()).then(|| Priced::on_floors(whole, costs, true, budget).map(Box::new)).transpose()
        };
        Ok(self.priced.get_or_build(build)?.as_deref())
    }

    pub fn table(&self, weights: &[Weighted<Part>], budget: &mut Budget) -> Result<Option<&FaceTable>> {
        let build = || budget.releasing(|budget| Self::table_of(self.allowed(budget)?.floors.clone(), weights, budget));
        Ok(self.table.get_or_build(build)?.as_ref())
    }

    /// The density on `floors` is the weight of the first entry with a zone that holds the ground there, or else 1.
    pub fn table_of(mut floors: Floors, weights: &[Weighted<Part>], budget: &mut Budget) -> Result<Option<FaceTable>> {
        let mut faces = Vec::new();
        for Weighted { zones, weight, .. } in weights {
            let cutters = Vec::from_iter(zones.iter().map(Part::cutter));
            if *weight > 0.0 {
                let own = floors.within(&cutters, budget).map_err(refusal)?.faces(budget)?;
                faces.extend(own.into_iter().map(|face| (face, *weight)));
                floors = floors.without(&cutters, budget).map_err(refusal)?;
            } else {
                floors = super::keeping_out(&floors, &[], zones, 0.0, budget)?;
            }
        }
        let rest = floors.faces(budget)?.into_iter().map(|face| (face, 1.0));
        Ok(FaceTable::new(faces.into_iter().chain(rest), budget)?)
    }

    pub fn build(&self, purpose: Purpose, [weights, costs]: [&[Weighted<Part>]; 2], budget: &mut Budget) -> Result<()> {
        match purpose {
            Purpose::Contains | Purpose::Nearest => self.allowed(budget).map(drop),
            Purpose::Sample => self.table(weights, budget).map(drop),
            Purpose::Move => self.mesh(budget).map(drop),
            Purpose::Path | Purpose::PathInFloats => self.priced(costs, budget).map(drop),
        }
    }

    /// Whether [`Self::build`] has nothing left to do.
    pub fn is_built(&self, purpose: Purpose, has_costs: bool) -> bool {
        match purpose {
            Purpose::Contains | Purpose::Nearest => self.margin == 0.0 || self.inset.get().is_some(),
            Purpose::Sample => self.table.get().is_some(),
            Purpose::Path | Purpose::PathInFloats if has_costs => self.priced.get().is_some(),
            Purpose::Move | Purpose::Path | Purpose::PathInFloats => self.mesh.get().is_some(),
        }
    }

    /// Without the base and the cut, which other areas may share.
    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>()
            + self.inset.get().map_or(0, |ground| ground.heap_bytes())
            + region_bytes(self.inset_shadow.get())
            + self.mesh.get().map_or(0, NavMesh::heap_bytes)
            + self.priced.get().and_then(Option::as_deref).map_or(0, Priced::<Ground>::heap_bytes)
            + self.table.get().and_then(Option::as_ref).map_or(0, FaceTable::heap_bytes)
    }
}
