//! Makes an outline's unique triangles from those of an earlier outline that differs in a few places.
//!
//! The triangles that a changed edge touches are dropped. What that leaves bare is triangulated by itself, and widened
//! until no edge around it needs a flip. A triangulation with no such edge is the unique one.

use std::cmp::Ordering;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::unique::{needs_flip, triangulate_uniquely};
use super::with_least_first;
use crate::budget::{Budget, Exhausted};
use crate::geometry::outline::sides;
use crate::geometry::patched_region::point_key;
use crate::geometry::{Bounds, BoxTree, Outline, OutlineError, Point};

/// In place of a vertex's new number.
const GONE: u32 = u32::MAX;

/// If more than one triangle in this many has to go, starting afresh is as quick.
const MAX_SHARE: usize = 8;
const MAX_WIDENINGS: usize = 16;

const STEPS_PER_CHANGE: usize = 64;

/// An outline with its unique triangles, and the tree of those.
#[derive(Clone, Copy)]
pub(in crate::geometry) struct Earlier<'a> {
    pub outline: &'a Outline,
    pub triangles: &'a [[u32; 3]],
    pub tree: &'a BoxTree,
}

/// How an outline differs from an earlier one.
struct Changes {
    /// For each earlier vertex, its number now.
    renumbered: Vec<u32>,
    /// By the earlier numbers, and by the present ones.
    removed: Vec<[u32; 2]>,
    added: Vec<[u32; 2]>,
}

impl Earlier<'_> {
    /// What [`triangulate_uniquely`] gives for `outline`. `None` if too much has changed, or if rings touch, since
    /// their vertices are then not told apart by where they are.
    pub fn triangles_for(self, outline: &Outline, budget: &mut Budget) -> Result<Option<Vec<[u32; 3]>>, Exhausted> {
        budget.spend(2 * (outline.vertices().len() + self.triangles.len()))?;
        let most = self.triangles.len() / MAX_SHARE;
        let changes = Changes::between(self.outline, outline).filter(|it| it.removed.len() + it.added.len() <= most);
        let Some(changes) = changes.filter(|_| self.uses_every_vertex()) else { return Ok(None) };

        let mut dropped = HashSet::default();
        for [from, to] in changes.edges([self.outline, outline]) {
            dropped.extend(self.triangles_near(|bounds| bounds.meets_segment(from, to), budget)?);
        }
        for _ in 0..MAX_WIDENINGS {
            if dropped.len() > most {
                break;
            }
            let Some(filling) = self.filling(&dropped, &changes, outline, budget)? else { break };
            if filling.misfits.is_empty() {
                return Ok(Some(self.merged(dropped, &changes, filling.triangles)));
            }
            for corner in filling.misfits.iter().flat_map(|&triangle| self.triangles[triangle as usize]) {
                let point = self.outline.vertices()[corner as usize];
                let around = self.triangles_near(|bounds| bounds.contains(point), budget)?;
                dropped.extend(around.into_iter().filter(|&other| self.triangles[other as usize].contains(&corner)));
            }
        }
        Ok(None)
    }

    /// Of the vertices where rings touch, triangles use only one.
    fn uses_every_vertex(self) -> bool {
        let mut is_used = vec![false; self.outline.vertices().len()];
        self.triangles.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
        !is_used.contains(&false)
    }

    fn point(self, vertex: u32) -> Point {
        self.outline.vertices()[vertex as usize]
    }

    /// Those whose boxes pass `keep`.
    fn triangles_near(self, keep: impl Fn(&Bounds) -> bool, budget: &mut Budget) -> Result<Vec<u32>, Exhausted> {
        let mut near = self.tree.all(&keep);
        budget.spend(STEPS_PER_CHANGE + 4 * near.len())?;
        near.retain(|&triangle| keep(&Bounds::around(self.outline.at(self.triangles[triangle as usize]))));
        Ok(near)
    }

    /// The triangles for what is bare once the `dropped` ones are gone.
    fn filling(
        self,
        dropped: &HashSet<u32>,
        changes: &Changes,
        outline: &Outline,
        budget: &mut Budget,
    ) -> Result<Option<Filling>, Exhausted> {
        budget.spend(STEPS_PER_CHANGE * dropped.len())?;
        let mut rim = HashSet::from_iter(dropped.iter().flat_map(|&it| sides(&self.triangles[it as usize])));
        changes.removed.iter().for_each(|edge| _ = rim.remove(edge));
        let mut rim = Vec::from_iter(rim.iter().copied().filter(|&[from, to]| !rim.contains(&[to, from])));
        rim.sort_unstable();
        let renumber = |edge: [u32; 2]| edge.map(|vertex| changes.renumbered[vertex as usize]);
        let edges = Vec::from_iter(rim.iter().copied().map(renumber).chain(changes.added.iter().copied()));

        let mut number_at = HashMap::default();
        for &vertex in edges.as_flattened() {
            let Some(&point) = outline.vertices().get(vertex as usize) else { return Ok(None) };
            if *number_at.entry(point_key(point)).or_insert(vertex) != vertex {
                return Ok(None);
            }
        }
        let point = |vertex: u32| outline.vertices()[vertex as usize];
        let bare = match Outline::of_edges(edges.iter().map(|edge| edge.map(point)).collect(), budget) {
            Err(OutlineError::Exhausted(cause)) => return Err(cause),
            bare => bare.unwrap_or_default(),
        };
        let numbers = bare.vertices().iter().map(|&point| number_at.get(&point_key(point)).copied());
        let Some(numbers) = numbers.collect::<Option<Vec<u32>>>().filter(|it| it.len() == edges.len()) else {
            return Ok(None);
        };
        let mut triangles = triangulate_uniquely(&bare, budget)?;
        triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner = numbers[*corner as usize]);

        let apex_over = |&[a, b, c]: &[u32; 3]| [([a, b], c), ([b, c], a), ([c, a], b)];
        let apexes = HashMap::from_iter(triangles.iter().flat_map(apex_over));
        let mut misfits = Vec::new();
        for edge @ [from, to] in rim {
            let [a, b] = edge.map(|vertex| self.point(vertex));
            let Some(&apex) = apexes.get(&renumber(edge)) else { return Ok(None) };
            for kept in self.triangles_near(|bounds| bounds.contains(a) && bounds.contains(b), budget)? {
                let across =
                    apex_over(&self.triangles[kept as usize]).into_iter().find(|&(side, _)| side == [to, from]);
                if across.is_some_and(|(_, far)| needs_flip(a, b, point(apex), self.point(far))) {
                    misfits.push(kept);
                }
            }
        }
        Ok(Some(Filling { triangles, misfits }))
    }

    /// The triangles that stay and the `added` ones, in the canonical order.
    fn merged(self, dropped: HashSet<u32>, changes: &Changes, added: Vec<[u32; 3]>) -> Vec<[u32; 3]> {
        let mut is_kept = vec![true; self.triangles.len()];
        dropped.iter().for_each(|&triangle| is_kept[triangle as usize] = false);
        let kept = self.triangles.iter().zip(is_kept).filter(|&(_, is_kept)| is_kept);
        let kept = kept.map(|(corners, _)| corners.map(|vertex| changes.renumbered[vertex as usize]));
        let mut triangles = Vec::with_capacity(self.triangles.len() - dropped.len() + added.len());
        triangles.extend(kept.chain(added).map(with_least_first));
        // The stable sort finds the long runs that are in order already.
        triangles.sort_by_key(|&[a, b, _]| u64::from(a) << 32 | u64::from(b));
        triangles
    }
}

struct Filling {
    triangles: Vec<[u32; 3]>,
    /// The earlier triangles beside them that have to go too.
    misfits: Vec<u32>,
}

impl Changes {
    /// `None` if the rings that have changed touch each other.
    fn between(earlier: &Outline, outline: &Outline) -> Option<Self> {
        let mut renumbered = vec![GONE; earlier.vertices().len()];
        let (mut gone, mut new) = (Vec::new(), Vec::new());
        let [mut old_rings, mut rings] = [earlier, outline].map(|outline| ring_ranges(outline).peekable());
        // Rings are in the order of their first vertices.
        while let (Some(old), Some(ring)) = (old_rings.peek().cloned(), rings.peek().cloned()) {
            let (old_points, points) = (&earlier.vertices()[old.clone()], &outline.vertices()[ring.clone()]);
            match old_points[0].sweep_order(points[0]) {
                Ordering::Equal if old_points == points => {
                    renumbered[old].iter_mut().zip(ring).for_each(|(number, vertex)| *number = vertex as u32);
                    old_rings.next();
                    rings.next();
                }
                Ordering::Greater => new.extend(rings.next()),
                _ => gone.extend(old_rings.next()),
            }
        }
        gone.extend(old_rings);
        new.extend(rings);

        let mut number_at = HashMap::default();
        for vertex in new.iter().cloned().flatten() {
            if number_at.insert(point_key(outline.vertices()[vertex]), vertex as u32).is_some() {
                return None;
            }
        }
        for vertex in gone.iter().cloned().flatten() {
            renumbered[vertex] = number_at.get(&point_key(earlier.vertices()[vertex])).copied().unwrap_or(GONE);
        }
        let mut added = HashSet::from_iter(new.into_iter().flat_map(edges_of));
        let is_removed = |edge: &[u32; 2]| !added.remove(&edge.map(|vertex| renumbered[vertex as usize]));
        let removed = gone.into_iter().flat_map(edges_of).filter(is_removed).collect();
        let mut added = Vec::from_iter(added);
        added.sort_unstable();
        Some(Self { renumbered, removed, added })
    }

    /// The ends of the edges that have gone or come.
    fn edges(&self, outlines: [&Outline; 2]) -> impl Iterator<Item = [Point; 2]> {
        [&self.removed, &self.added].into_iter().zip(outlines).flat_map(|(edges, outline)| {
            edges.iter().map(|edge| edge.map(|vertex| outline.vertices()[vertex as usize]))
        })
    }
}

fn ring_ranges(outline: &Outline) -> impl Iterator<Item = Range<usize>> {
    outline.paths().scan(0, |start, ring| Some(std::mem::replace(start, *start + ring.len())..*start))
}

fn edges_of(ring: Range<usize>) -> impl Iterator<Item = [u32; 2]> {
    let following = ring.clone().skip(1).chain([ring.start]);
    ring.zip(following).map(|(from, to)| [from as u32, to as u32])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::tests::shapes::{outline, polygon, rectangle, star};
    use crate::geometry::{Rng, Seed};

    /// Squares on a grid make every tie that there is, and touch each other and the outer wall.
    fn obstacle(rng: &mut Rng, is_on_grid: bool) -> Vec<Point> {
        let [x, y] = [(); 2].map(|()| rng.below(40) as f64 * 3.0);
        let (length, count) = ([1.0, 1.0, 1.0, 3.0, 20.0][rng.below(5)], 3 + rng.below(12));
        if is_on_grid { rectangle(x, y, x + length, y + 1.0) } else { star(rng, Point::new(x, y), 2.5, count) }
    }

    #[test]
    fn triangles_that_are_reused_are_those_made_afresh() {
        let (budget, mut reused) = (&mut Budget::unlimited(), 0);
        for case in 0..8 {
            let (rng, is_on_grid) = (&mut Seed::from_text("reuse").stream(case), case % 2 == 0);
            let mut holes = Vec::from_iter((0..300).map(|_| obstacle(rng, is_on_grid)));
            let ground = |holes: &[Vec<Point>]| outline(&polygon(rectangle(0.0, 0.0, 120.0, 120.0), holes.to_vec()));
            let mut before = ground(&holes);
            let mut triangles = triangulate_uniquely(&before, budget).unwrap();
            for step in 0..20 {
                (0..rng.below(3)).for_each(|_| drop(holes.swap_remove(rng.below(200))));
                (0..rng.below(3)).for_each(|_| holes.push(obstacle(rng, is_on_grid)));
                if step == 15 {
                    holes.push([(61.0, 61.0), (61.5, 62.5), (60.0, 61.0)].map(|(x, y)| Point::new(x, y)).to_vec());
                    holes.push(rectangle(60.0, 60.0, 61.0, 61.0));
                }
                let after = ground(&holes);
                let fresh = triangulate_uniquely(&after, budget).unwrap();
                let tree = BoxTree::coarse(triangles.iter().map(|&corners| Bounds::around(before.at(corners))));
                let earlier = Earlier { outline: &before, triangles: &triangles, tree: &tree };
                if let Some(found) = earlier.triangles_for(&after, budget).unwrap() {
                    assert!(found == fresh, "case {case}, step {step}");
                    reused += 1;
                }
                (before, triangles) = (after, fresh);
            }
        }
        assert!(reused > 100, "{reused}");
    }
}
