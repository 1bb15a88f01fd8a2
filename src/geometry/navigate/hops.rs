//! Links as a mesh has them: ways to get from one of its points to another without walking.

use std::collections::BTreeSet;

use super::mesh::{Mesh, MeshPoint};
use super::{Footing, Navigator};
use crate::budget::{Budget, Exhausted};

const STEPS_PER_HOP: usize = 32;

/// One direction of a link.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hop {
    pub entry: MeshPoint,
    pub exit: MeshPoint,
    pub cost: f64,
    /// The caller's number for its link.
    pub link: u32,
}

impl Hop {
    /// In the plane.
    pub fn length(&self) -> f64 {
        self.entry.point.distance(self.exit.point)
    }
}

/// The hops of one mesh, indexed for its searches.
#[derive(Default)]
pub(crate) struct Hops {
    pub(super) list: Vec<Hop>,
    /// Each triangle that holds an entry, with the hop's place in `list`, in order.
    entries: Vec<(u32, u32)>,
    /// A bit for each triangle: whether it is among those.
    has_entry: Vec<u64>,
    /// The ranks of those triangles, in order.
    pub(super) ranks: Vec<u32>,
    /// Each pair of islands that a hop leads from and to, in order.
    joins: Vec<[u32; 2]>,
}

pub(crate) static NO_HOPS: Hops =
    Hops { list: Vec::new(), entries: Vec::new(), has_entry: Vec::new(), ranks: Vec::new(), joins: Vec::new() };

impl<F: Footing> Navigator<'_, F> {
    pub(crate) fn hops(&self, list: Vec<Hop>, budget: &mut Budget) -> Result<Hops, Exhausted> {
        let (mesh, mut hops) = (self.mesh, Hops::default());
        hops.has_entry = vec![0; if list.is_empty() { 0 } else { mesh.triangle_count().div_ceil(64) as usize }];
        for (index, hop) in (0..).zip(&list) {
            let exits = islands_at(mesh, hop.exit);
            for triangle in mesh.triangles_at(hop.entry) {
                budget.spend(STEPS_PER_HOP * exits.len())?;
                hops.entries.push((triangle, index));
                hops.has_entry[triangle as usize / 64] |= 1 << (triangle % 64);
                hops.ranks.push(mesh.rank(triangle));
                hops.joins.extend(exits.iter().map(|&exit| [mesh.island(triangle), exit]));
            }
        }
        hops.entries.sort_unstable();
        hops.ranks.sort_unstable();
        hops.joins.sort_unstable();
        hops.joins.dedup();
        Ok(Hops { list, ..hops })
    }

    /// The islands that a mover can get to from `start`, in order.
    pub(crate) fn islands_from(
        &self,
        start: MeshPoint,
        hops: &Hops,
        budget: &mut Budget,
    ) -> Result<Vec<u32>, Exhausted> {
        let mut reached = islands_at(self.mesh, start);
        let mut waiting = Vec::from_iter(reached.iter().copied());
        while let Some(island) = waiting.pop() {
            let first = hops.joins.partition_point(|&[from, _]| from < island);
            for &[_, to] in hops.joins[first..].iter().take_while(|&&[from, _]| from == island) {
                budget.spend(4)?;
                waiting.extend(reached.insert(to).then_some(to));
            }
        }
        Ok(reached.into_iter().collect())
    }
}

/// One, or at a pinch several.
pub(super) fn islands_at(mesh: Mesh, located: MeshPoint) -> BTreeSet<u32> {
    mesh.triangles_at(located).map(|triangle| mesh.island(triangle)).collect()
}

impl Hops {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    #[inline]
    pub(super) fn has_entry_in(&self, triangle: u32) -> bool {
        self.has_entry.get(triangle as usize / 64).is_some_and(|bits| bits >> (triangle % 64) & 1 == 1)
    }

    /// Those that are entered in `triangle`, each with its place.
    pub(super) fn entered_in(&self, triangle: u32) -> impl Iterator<Item = (u32, &Hop)> {
        let first = self.entries.partition_point(|&(other, _)| other < triangle);
        let own = self.entries[first..].iter().take_while(move |&&(other, _)| other == triangle);
        own.map(|&(_, index)| (index, &self.list[index as usize]))
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.list) + size_of_val(&*self.has_entry) + 20 * self.entries.len()
    }
}
