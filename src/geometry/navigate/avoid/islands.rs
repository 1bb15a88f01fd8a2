//! Finds the islands that a patch cuts off, without visiting the rest of the mesh.
//!
//! The removed triangles form gaps, and the added ones form pieces that fill them. A gap that one piece fills cuts
//! nothing off. Otherwise a breadth-first search starts from each piece, and they take turns, as in Even and Shiloach,
//! "An On-Line Edge-Deletion Problem" (1981). Searches that meet are merged, and one that runs out has found an island.
//!
//! Searches that began at the same gap, or at gaps that are joined by a search, are rivals. The last of some rivals need
//! not go on: any way through their gaps must have come in and gone out by it, so it is still part of the old island.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use foldhash::HashMap;

use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::islands::{CutOffIsland, PatchIslands};
use crate::geometry::navigate::mesh::{Mesh, MeshPatch, sides_of};
use crate::geometry::union_find::UnionFind;

/// A search's first turn is this many triangles, and each later one twice as many.
const FIRST_TURN: usize = 8;

const STEPS_PER_TRIANGLE: usize = 12;
const BYTES_PER_TRIANGLE: usize = 64;

/// `seams` has, for each seam, the added triangle at it and the removed one that this replaces.
pub(super) fn find_islands(
    base: Mesh,
    patch: &MeshPatch,
    removed: &[u32],
    seams: &[(u32, u32)],
    budget: &mut Budget,
) -> Result<PatchIslands, Exhausted> {
    let mesh = base.patched(patch);
    let added: Vec<u32> = (base.triangle_count()..mesh.triangle_count()).collect();
    let (gap_of, _) = components(base, removed);
    let (piece_of, pieces) = components(mesh, &added);

    let mut searches = Searches {
        mesh,
        found_by: piece_of,
        queues: pieces.into_iter().map(VecDeque::from).collect(),
        merged: UnionFind::new(added.len()),
        rivals: UnionFind::new(added.len()),
        running_rivals: vec![1; added.len()],
        has_run_out: vec![true; added.len()],
    };
    // For each piece that has a seam, a triangle that it replaces.
    let mut replaced = vec![None; searches.queues.len()];
    let mut first_piece_of_gap = HashMap::default();
    for &(added, removed) in seams {
        let piece = searches.found_by[&added];
        (replaced[piece], searches.has_run_out[piece]) = (Some(removed), false);
        searches.make_rivals(piece, *first_piece_of_gap.entry(gap_of[&removed]).or_insert(piece));
    }
    searches.run(budget)?;

    let mut found: Vec<(u32, usize)> = searches.found_by.iter().map(|(&triangle, &piece)| (triangle, piece)).collect();
    found.sort_unstable();
    let mut islands = PatchIslands::default();
    let mut cut_off_by_search = HashMap::default();
    for (triangle, piece) in found {
        let search = searches.merged.root(piece);
        let is_added = triangle >= base.triangle_count();
        if searches.has_run_out[search] {
            let index = *cut_off_by_search.entry(search).or_insert_with(|| {
                islands.cut_off.push(CutOffIsland::default());
                islands.cut_off.len() - 1
            });
            islands.cut_off[index].add(triangle, mesh.vertices(triangle));
            islands.island_of.insert(triangle, base.island_count() + index as u32);
        } else if let (true, Some(replaced)) = (is_added, replaced[piece]) {
            islands.island_of.insert(triangle, base.island(replaced));
        }
        if is_added {
            // A gap lies wholly on one side of any bridge that stays, so any of its ranks will do for all of it.
            islands.ranks.push(replaced[piece].map_or(0, |replaced| base.rank(replaced)));
        }
    }
    Ok(islands)
}

/// Splits `triangles` into sets that are connected by their sides. Also gives the set of each triangle.
fn components(mesh: Mesh, triangles: &[u32]) -> (HashMap<u32, usize>, Vec<Vec<u32>>) {
    const UNSEEN: usize = usize::MAX;
    let mut component_of: HashMap<u32, usize> = triangles.iter().map(|&triangle| (triangle, UNSEEN)).collect();
    let mut components = Vec::new();
    for &first in triangles {
        let (mut members, mut waiting) = (Vec::new(), vec![first]);
        while let Some(triangle) = waiting.pop() {
            if let Some(component @ &mut UNSEEN) = component_of.get_mut(&triangle) {
                *component = components.len();
                members.push(triangle);
                waiting.extend(neighbours(mesh, triangle));
            }
        }
        if !members.is_empty() {
            components.push(members);
        }
    }
    (component_of, components)
}

fn neighbours(mesh: Mesh<'_>, triangle: u32) -> impl Iterator<Item = u32> {
    sides_of(triangle).into_iter().filter_map(move |side| mesh.twin(side)).map(|twin| twin / 3)
}

/// The searches, each numbered as the piece that it started from.
struct Searches<'a> {
    mesh: Mesh<'a>,
    /// For each triangle found, the search that found it first.
    found_by: HashMap<u32, usize>,
    /// The triangles that each has yet to look beyond. A search that has been merged into another has none.
    queues: Vec<VecDeque<u32>>,
    merged: UnionFind,
    rivals: UnionFind,
    /// At the root of each set of rivals, how many of them have not run out.
    running_rivals: Vec<usize>,
    has_run_out: Vec<bool>,
}

impl Searches<'_> {
    fn run(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        let mut turn = FIRST_TURN;
        while (0..self.queues.len()).any(|search| self.must_go_on(search)) {
            budget.spend(self.queues.len())?;
            for search in 0..self.queues.len() {
                for _ in 0..turn {
                    if !self.must_go_on(search) {
                        break;
                    }
                    budget.spend(STEPS_PER_TRIANGLE)?;
                    budget.allocate(BYTES_PER_TRIANGLE)?;
                    self.advance(search);
                }
            }
            turn = turn.saturating_mul(2);
        }
        Ok(())
    }

    fn must_go_on(&mut self, search: usize) -> bool {
        let is_running = self.merged.root(search) == search && !self.has_run_out[search];
        is_running && self.running_rivals[self.rivals.root(search)] > 1
    }

    /// Looks beyond one more triangle.
    fn advance(&mut self, search: usize) {
        let Some(triangle) = self.queues[search].pop_front() else {
            self.has_run_out[search] = true;
            self.running_rivals[self.rivals.root(search)] -= 1;
            return;
        };
        for neighbour in neighbours(self.mesh, triangle) {
            match self.found_by.entry(neighbour) {
                Entry::Vacant(unfound) => {
                    unfound.insert(search);
                    self.queues[self.merged.root(search)].push_back(neighbour);
                }
                Entry::Occupied(found) => {
                    let other = *found.get();
                    self.merge(search, other);
                }
            }
        }
    }

    fn merge(&mut self, search: usize, other: usize) {
        let Some((kept, gone)) = self.merged.join(search, other) else { return };
        if self.queues[kept].len() < self.queues[gone].len() {
            self.queues.swap(kept, gone);
        }
        let shorter = std::mem::take(&mut self.queues[gone]);
        self.queues[kept].extend(shorter);
        self.make_rivals(kept, gone);
        self.running_rivals[self.rivals.root(kept)] -= 1;
    }

    fn make_rivals(&mut self, search: usize, other: usize) {
        if let Some((kept, gone)) = self.rivals.join(search, other) {
            self.running_rivals[kept] += self.running_rivals[gone];
        }
    }
}
