//! The geometry of one allowed area. Each layer is built when a query first needs it.

use std::sync::Arc;

use super::floors::FloorLayers;
use super::lazy::Lazy;
use super::movement::RecentlyJoined;
use super::part::{Part, refusal, region_bytes, unless_empty};
use super::pieces::Priced;
use super::recipe::Weighted;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::{
    Berth, Boundary, Clumps, Density, EdgeIndex, Margin, NavMesh, Precision, Region, WeightedOutlines,
};

/// What an [`Area`](crate::Area) is about to be asked, for [`Area::prepare`](crate::Area::prepare).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Purpose {
    /// `contains`.
    Contains,
    /// `sample`.
    Sample,
    /// `nearest`.
    Nearest,
    /// `raycast`, `path` and `wander`.
    Move,
    /// `Move`, and `path` over the area's costs.
    Path,
    /// The same, for a mover with [`Precision::F32`].
    PathInFloats,
}

impl Purpose {
    pub(crate) fn path_in(precision: Precision) -> Self {
        if precision == Precision::F32 { Self::PathInFloats } else { Self::Path }
    }
}

/// What a later area can take over from an earlier one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Reusable {
    Nothing,
    Clumps,
    Triangles,
}

pub struct Layers {
    /// The zone, or the union of the tagged zones. It gives points their heights, and a mover must start in it.
    pub base: Part,
    /// The base less the excluded zones.
    pub cut: Part,
    /// What has been left out of the recipes of both, and stands in them.
    pub(super) clumps: Option<Arc<Clumps>>,
    /// How far to keep from the boundary of the cut.
    clearance: f64,
    /// That, less what exclusions add for rounding.
    asked_margin: f64,
    pub(crate) weights: Vec<Weighted<Part>>,
    /// Empty if no zone of theirs is near.
    pub(super) costs: Vec<Weighted<Part>>,
    pub(super) joined: RecentlyJoined,
    /// If the base has floors, these stand in for the layers below.
    pub floors: Option<Box<FloorLayers>>,
    /// Holds `None` if nothing has a weight above zero.
    density: Lazy<Option<Arc<Density>>>,
    inset: Lazy<Option<Arc<Region>>>,
    margin: Lazy<Option<Margin>>,
    mesh: Lazy<Option<NavMesh>>,
    walls: Lazy<EdgeIndex>,
    /// For doubles, and for floats, which must keep further from a border.
    priced: [Lazy<Option<Box<Priced<Region>>>>; 2],
}

/// An allowed area by true distance, as sampling uses it: the points of `region` that `margin` finds clear.
pub struct Exact<'a> {
    pub region: &'a Arc<Region>,
    pub margin: Option<&'a Margin>,
}

impl Weighted<Part> {
    pub(super) fn outlines(&self) -> WeightedOutlines<'_> {
        let outlines = self.zones.iter().map(|part| (part.outline(), part.bounds())).collect();
        WeightedOutlines { outlines, weight: self.weight }
    }
}

impl Layers {
    /// See [`super::recipe::Inputs`] for the margin and the clearance.
    pub fn new(
        base: Part,
        cut: Part,
        clumps: Option<Arc<Clumps>>,
        [margin, clearance]: [f64; 2],
        [weights, mut costs]: [Vec<Weighted<Part>>; 2],
    ) -> Self {
        costs.retain(|entry| !entry.zones.is_empty());
        let floors = FloorLayers::new(&base, &cut, margin).map(Box::new);
        Self {
            base,
            cut,
            clumps,
            clearance: if floors.is_some() { margin } else { clearance },
            asked_margin: margin,
            floors,
            weights,
            costs,
            joined: RecentlyJoined::default(),
            priced: Default::default(),
            density: Lazy::default(),
            inset: Lazy::default(),
            margin: Lazy::default(),
            mesh: Lazy::default(),
            walls: Lazy::default(),
        }
    }

    /// The allowed area as a polygon, or `None` if there is no room. It is never closer to a boundary than the margin,
    /// but for rounding in a tight gap, and at most 1% further.
    /// All of it passes the zone's `contains`, and none of it an excluded zone's.
    pub fn polygon(&self, budget: &mut Budget) -> Result<Option<&Arc<Region>>> {
        if self.clearance == 0.0 {
            return self.cut.region(budget);
        } else if let Some(floors) = &self.floors {
            return floors.inset_shadow(budget);
        }
        let inset = || {
            let rounding = self.cut.rounding().max(self.cut.bounds().rounding());
            let berth = Berth { margin: self.asked_margin, clearance: self.clearance, rounding };
            let mut inset = self.cut.outline().inset_for(berth, budget).map_err(refusal)?;
            if let Some(clumps) = &self.clumps {
                inset = clumps.cut_from(&inset, budget)?;
            }
            // With no margin, seeded walks depend on the usual triangles.
            unless_empty(if berth.margin > 0.0 {
                Region::for_movers(inset, budget)
            } else {
                Region::new(inset, budget)
            })
        };
        Ok(self.inset.get_or_build(inset)?.as_ref())
    }

    pub(super) fn reusable_work(&self) -> Reusable {
        match (self.inset.get(), self.mesh.get()) {
            (Some(Some(inset)), Some(_)) if inset.has_unique_triangles() => Reusable::Triangles,
            (Some(_), _) if self.clumps.is_some() => Reusable::Clumps,
            _ => Reusable::Nothing,
        }
    }

    /// The mesh of [`Self::polygon`].
    pub fn mesh(&self, budget: &mut Budget) -> Result<Option<&NavMesh>> {
        let mesh = || {
            self.walls(budget)?;
            Ok(self.polygon(budget)?.map(|region| NavMesh::new(region, budget)).transpose()?)
        };
        Ok(self.mesh.get_or_build(mesh)?.as_ref())
    }

    /// [`Self::polygon`] in pieces of one cost. `None` if there are no costs, or no room.
    pub(super) fn priced(&self, precision: Precision, budget: &mut Budget) -> Result<Option<&Priced<Region>>> {
        let build = || match (self.polygon(budget)?, self.mesh(budget)?) {
            (Some(region), Some(mesh)) if !self.costs.is_empty() => {
                Ok(Some(Priced::new((region, mesh), &self.costs, precision, budget)?.into()))
            }
            _ => Ok(None),
        };
        Ok(self.priced[usize::from(precision == Precision::F32)].get_or_build(build)?.as_deref())
    }

    /// The boundary of the cut, unless that is the polygon's own. No start is moved through it for the margin's sake.
    pub fn walls(&self, budget: &mut Budget) -> Result<Option<Boundary<'_>>> {
        let edges = match &self.cut {
            _ if self.clearance == 0.0 => return Ok(None),
            Part::Zone(zone) => zone.region.edges_within(budget)?,
            cut => self.walls.get_or_build(|| Ok(EdgeIndex::within(cut.outline(), budget)?))?,
        };
        Ok(Some(Boundary { edges, clumps: self.clumps.as_deref() }))
    }

    /// `None` if there is no room.
    pub fn exact(&self, budget: &mut Budget) -> Result<Option<Exact<'_>>> {
        let Some(region) = self.cut.region(budget)? else { return Ok(None) };
        if self.clearance == 0.0 {
            return Ok(Some(Exact { region, margin: None }));
        }
        let margin = self.margin.get_or_build(|| Ok(Margin::new(region, self.clearance, budget)?))?;
        Ok(margin.as_ref().map(|margin| Exact { region, margin: Some(margin) }))
    }

    /// How dense samples are over the cut. `None` if there are no weights, or no room.
    pub fn density(&self, budget: &mut Budget) -> Result<Option<&Arc<Density>>> {
        self.build_density(budget)?;
        if let Some(None) = self.density.get() {
            self.check_some_weight_is_left()?;
        }
        Ok(self.density.get().and_then(Option::as_ref))
    }

    /// For an area that has room and no density: blames the weight of 0, if there is one.
    pub fn check_some_weight_is_left(&self) -> Result<()> {
        let keeps_points_out = |entry: &&Weighted<Part>| entry.weight == 0.0 && !entry.zones.is_empty();
        let Some(Weighted { index, .. }) = self.weights.iter().find(keeps_points_out) else { return Ok(()) };
        let detail = "the weight is 0 everywhere in the allowed area; give some of it a weight above 0";
        Err(Error::invalid(format!("weights[{index}].weight"), detail))
    }

    fn build_density(&self, budget: &mut Budget) -> Result<()> {
        let Some(region) = self.cut.region(budget)?.filter(|_| !self.weights.is_empty()) else { return Ok(()) };
        let build = || {
            let entries = self.weights.iter().map(Weighted::outlines);
            Ok(Density::new(region, &Vec::from_iter(entries), budget).map_err(refusal)?.map(Arc::new))
        };
        self.density.get_or_build(build).map(drop)
    }

    /// `precedent` is an area much like this one, which may save work. The result is the same without it.
    pub fn build(&self, purpose: Purpose, precedent: Option<&Self>, budget: &mut Budget) -> Result<()> {
        if let Some(floors) = &self.floors {
            return floors.build(purpose, [&self.weights, &self.costs], budget);
        }
        match purpose {
            Purpose::Contains | Purpose::Nearest => self.polygon(budget).map(drop),
            Purpose::Sample => self.exact(budget).and_then(|_| self.build_density(budget)),
            Purpose::Move => {
                self.base.region(budget)?;
                let earlier = precedent.and_then(|layers| layers.inset.get()?.as_deref());
                self.polygon(budget)?.map_or(Ok(()), |region| region.triangulate(earlier, budget))?;
                self.mesh(budget).map(drop)
            }
            Purpose::Path | Purpose::PathInFloats => {
                let precision = if purpose == Purpose::Path { Precision::F64 } else { Precision::F32 };
                self.build(Purpose::Move, precedent, budget).and_then(|()| self.priced(precision, budget)).map(drop)
            }
        }
    }

    /// Whether [`Self::build`] has nothing left to do.
    pub fn is_built(&self, purpose: Purpose) -> bool {
        if let Some(floors) = &self.floors {
            return floors.is_built(purpose, !self.costs.is_empty());
        }
        let has_no_margin = self.clearance == 0.0;
        match purpose {
            Purpose::Contains | Purpose::Nearest if has_no_margin => self.cut.has_region(),
            Purpose::Contains | Purpose::Nearest => self.inset.get().is_some(),
            Purpose::Sample => {
                let has_margin = has_no_margin || self.margin.get().is_some();
                let has_density = self.weights.is_empty() || self.density.get().is_some();
                self.cut.has_region() && (self.cut.outline().is_empty() || (has_margin && has_density))
            }
            Purpose::Move => self.base.has_region() && self.mesh.get().is_some(),
            Purpose::Path | Purpose::PathInFloats => {
                let priced = &self.priced[usize::from(purpose == Purpose::PathInFloats)];
                self.is_built(Purpose::Move) && (self.costs.is_empty() || priced.get().is_some())
            }
        }
    }

    /// Without the base and the cut, which other areas may share.
    pub fn heap_bytes(&self) -> usize {
        let margin = self.margin.get().and_then(Option::as_ref).map_or(0, Margin::heap_bytes);
        let mesh = self.mesh.get().and_then(Option::as_ref).map_or(0, NavMesh::heap_bytes);
        let walls = self.walls.get().map_or(0, EdgeIndex::heap_bytes);
        let density = self.density.get().and_then(Option::as_deref).map_or(0, Density::heap_bytes);
        let weights: usize =
            self.weights.iter().chain(&self.costs).map(|entry| size_of_val(entry) + size_of_val(&*entry.zones)).sum();
        let floors = self.floors.as_deref().map_or(0, FloorLayers::heap_bytes);
        let priced: usize =
            self.priced.iter().filter_map(|it| it.get()?.as_deref()).map(Priced::<Region>::heap_bytes).sum();
        // Some islands of an area share its clumps.
        let clumps = self.clumps.as_deref().filter(|_| self.clearance > 0.0).map_or(0, Clumps::heap_bytes);
        region_bytes(self.inset.get())
            + clumps
            + margin
            + mesh
            + walls
            + density
            + weights
            + floors
            + priced
            + self.joined.heap_bytes()
    }
}
