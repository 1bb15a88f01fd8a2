//! An allowed area cut into pieces of one cost each, with the mesh that a path's search needs.

use super::cost::Tariff;
use super::part::{Part, refusal};
use super::recipe::Weighted;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{
    Avoidance, Ground, NavMesh, Navigator, OutlineError, PatchedRegion, Pieces, Precision, Rates, Region, hair_for,
};
use crate::zone::Place;

/// `G` is a [`Region`], or for floors a [`Ground`].
pub struct Priced<G> {
    pub tariff: Tariff,
    /// `None` if the slits leave nothing.
    cut: Option<(G, NavMesh, Rates)>,
}

/// What `avoid` changes of flat pieces.
pub struct PiecesPatch(Avoidance, Rates);

impl Priced<Region> {
    pub fn new(
        (allowed, mesh): (&Region, &NavMesh),
        costs: &[Weighted<Part>],
        precision: Precision,
        budget: &mut Budget,
    ) -> Result<Self> {
        let (tariff, hair) = (Tariff::new(costs, None), hair_for(allowed.bounds(), precision));
        let entries = Vec::from_iter(costs.iter().map(Weighted::outlines));
        let slit = budget.releasing(|budget| allowed.outline().slit_between(&entries, hair, budget));
        let (outline, junctions) = slit.map_err(refusal)?;
        let junctions = junctions.into_iter().map(|point| (point, 0)).collect();
        let region = match Region::new(outline, budget) {
            Err(OutlineError::NoArea) => return Ok(Self { tariff, cut: None }),
            region => region.map_err(refusal)?,
        };
        let own_mesh = NavMesh::without_index(&region, budget)?;
        let rates = own_mesh.island_middles().map(|it| tariff.rate_at(Place { point: it.point, height: None }, budget));
        let rates = rates.collect::<Result<Vec<_>>>()?;
        let [whole, pieces] =
            [(allowed, mesh), (&region, &own_mesh)].map(|(it, mesh)| Navigator::new(it, mesh, Precision::F64));
        let rates = Rates::new(&whole, pieces, (&rates, junctions, hair), true, budget)?;
        Ok(Self { tariff, cut: Some((region, own_mesh, rates)) })
    }

    /// `lay` lays over the pieces what `whole` avoids.
    pub fn patch(
        &self,
        whole: &Navigator,
        lay: impl FnOnce(&Region, &NavMesh, &mut Budget) -> Result<Avoidance>,
        budget: &mut Budget,
    ) -> Result<Option<PiecesPatch>> {
        let Some((region, mesh, rates)) = &self.cut else { return Ok(None) };
        let avoidance = lay(region, mesh, budget)?;
        let added =
            rates.of_patch(whole, &Navigator::new(region, mesh, Precision::F64).avoiding(&avoidance), budget)?;
        Ok(Some(PiecesPatch(avoidance, added)))
    }

    pub fn pieces<'a>(&'a self, patch: Option<&'a PiecesPatch>) -> Option<Pieces<'a, PatchedRegion<'a>>> {
        let (region, mesh, rates) = self.cut.as_ref()?;
        let on_mesh = Navigator::new(region, mesh, Precision::F64);
        Some(match patch {
            Some(PiecesPatch(avoidance, added)) => {
                Pieces { on_mesh: on_mesh.avoiding(avoidance), rates, added: Some(added) }
            }
            None => Pieces { on_mesh, rates, added: None },
        })
    }

    pub fn heap_bytes(&self) -> usize {
        self.heap_bytes_with(Region::heap_bytes_when_indexed)
    }
}

impl Priced<Ground> {
    /// For one request, they are not worth an index.
    pub fn on_floors(
        (allowed, mesh): (&Ground, &NavMesh),
        costs: &[Weighted<Part>],
        is_kept: bool,
        budget: &mut Budget,
    ) -> Result<Self> {
        // A mesh's own vertices are no finer than floats.
        let hair = hair_for(allowed.floors.bounds(), Precision::F32);
        let tariff = Tariff::new(costs, Some(allowed.relief().tolerances.blur));
        let cutters =
            Vec::from_iter(costs.iter().map(|entry| (entry.zones.iter().map(Part::cutter).collect(), entry.weight)));
        let (floors, junctions) = allowed.floors.slit_between(&cutters, hair, budget).map_err(refusal)?;
        let ground = Ground::new(floors, allowed.headroom, budget).map_err(refusal)?;
        let (own_mesh, mut rates) = (NavMesh::of_floors(&ground, false, budget)?, Vec::new());
        for middle in own_mesh.island_middles() {
            let place = Place { point: middle.point, height: Some(ground.height_at(middle, budget)?) };
            rates.push(tariff.rate_at(place, budget)?);
        }
        let [whole, pieces] =
            [(allowed, mesh), (&ground, &own_mesh)].map(|(it, mesh)| Navigator::on_floors(it, mesh, Precision::F64));
        let rates = Rates::new(&whole, pieces, (&rates, junctions, hair), is_kept, budget)?;
        Ok(Self { tariff, cut: (!ground.is_empty()).then_some((ground, own_mesh, rates)) })
    }

    pub fn pieces(&self) -> Option<Pieces<'_, &Ground>> {
        let (ground, mesh, rates) = self.cut.as_ref()?;
        Some(Pieces { on_mesh: Navigator::on_floors(ground, mesh, Precision::F64), rates, added: None })
    }

    pub fn heap_bytes(&self) -> usize {
        self.heap_bytes_with(Ground::heap_bytes)
    }
}

impl<G> Priced<G> {
    fn heap_bytes_with(&self, of_ground: fn(&G) -> usize) -> usize {
        let of_cut =
            |(ground, mesh, rates): &(G, NavMesh, Rates)| of_ground(ground) + mesh.heap_bytes() + rates.heap_bytes();
        size_of::<Self>() + self.tariff.heap_bytes() + self.cut.as_ref().map_or(0, of_cut)
    }
}
