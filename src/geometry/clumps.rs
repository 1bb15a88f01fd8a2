//! Small obstacles that stand clear of all else, alone or a few together, such as the trees of a forest.
//!
//! Grown by a margin, a clump is simply some holes in the inset of the ground around it. So it needs no overlay with the
//! rest, and what has been worked out for it serves again when something else changes.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::index::edge_index::STEPS_PER_DESCENT;
use super::union_find::UnionFind;
use super::{Berth, Boundary, Bounds, BoxTree, EdgeIndex, Location, Outline, OutlineError, Point, Region};
use crate::budget::{Budget, Exhausted};

/// The most obstacles in a clump, and the most vertices. Its edges have no index.
const MAX_MEMBERS: usize = 32;
const MAX_VERTICES: usize = 4096;

/// How many margins an obstacle may reach when it is grown, with room to spare.
const REACH: f64 = 1.02;

/// One of the things that make up a clump.
#[derive(Clone)]
pub(crate) struct Obstacle {
    pub region: Arc<Region>,
    /// More than rounding can have moved any of its points by.
    pub rounding: f64,
    /// Whether the zone itself lacks it, so that nobody may start there. Otherwise it is only excluded.
    pub is_of_base: bool,
}

struct Clump {
    members: Vec<Obstacle>,
    bounds: Bounds,
    /// The members, grown by the margin, and running clockwise.
    holes: Outline,
    /// Of several members. Few queries need it.
    union: OnceLock<Outline>,
}

/// The clumps of one area.
pub(crate) struct Clumps {
    clumps: Vec<Arc<Clump>>,
    tree: BoxTree,
    berth: Berth,
}

impl Clumps {
    /// Of `obstacles`, those that stand in `ground` and clear of its boundary. Also says which of them those are.
    ///
    /// The result does not depend on `earlier`, which only saves work.
    pub fn find(
        obstacles: &[Obstacle],
        ground: &Region,
        berth: Berth,
        earlier: Option<&Self>,
        budget: &mut Budget,
    ) -> Result<(Self, Vec<bool>), OutlineError> {
        let earlier = earlier.filter(|earlier| earlier.berth == berth).map_or(&[][..], |earlier| &earlier.clumps);
        let known: HashMap<_, _> = earlier.iter().map(|clump| (Arc::as_ptr(&clump.members[0].region), clump)).collect();
        let boxes = Vec::from_iter(obstacles.iter().map(|obstacle| obstacle.region.bounds()));
        let (walls, reach) = (Boundary::from(ground.edges_within(budget)?), REACH * berth.clearance);
        let (mut clumps, mut is_taken) = (Vec::new(), vec![false; obstacles.len()]);

        'groups: for group in by_group(&boxes, reach, budget)?.chunk_by(|one, next| one.0 == next.0) {
            let members = || group.iter().map(|&(_, index)| &obstacles[index]);
            let vertices = || members().map(|member| member.region.outline().vertices().len()).sum::<usize>();
            if group.len() > MAX_MEMBERS || vertices() > MAX_VERTICES {
                continue;
            }
            for &(_, index) in group {
                let around = boxes[index].grown(2.0 * reach);
                let comes_near = |[from, to]: [Point; 2]| around.meets_segment(from, to);
                if !ground.contains(around.min) || walls.any_edge(|it| it.intersects(around), comes_near, budget)? {
                    continue 'groups;
                }
            }
            let known = known.get(&Arc::as_ptr(&obstacles[group[0].1].region)).filter(|clump| clump.is_of(members()));
            clumps.push(match known {
                Some(&clump) => clump.clone(),
                None => Arc::new(Clump::new(members().cloned().collect(), berth, budget)?),
            });
            group.iter().for_each(|&(_, index)| is_taken[index] = true);
        }
        let tree = BoxTree::new(&Vec::from_iter(clumps.iter().map(|clump| clump.bounds)));
        Ok((Self { clumps, tree, berth }, is_taken))
    }

    /// `inset`, which is that of all the rest, less the clumps and their margins.
    pub fn cut_from(&self, inset: &Outline, budget: &mut Budget) -> Result<Outline, Exhausted> {
        let outline = inset.with_rings(self.clumps.iter().flat_map(|clump| clump.holes.paths()));
        budget.spend(outline.vertices().len()).map(|()| outline)
    }

    /// Whether `point` is in what the zone itself lacks, by more than `reach`.
    pub fn is_deep_in_base_holes(&self, point: Point, reach: f64, budget: &mut Budget) -> Result<bool, Exhausted> {
        budget.spend(STEPS_PER_DESCENT)?;
        for clump in self.near(|bounds| bounds.contains(point)) {
            let holes = || clump.members.iter().filter(|member| member.is_of_base);
            if holes().any(|hole| hole.region.contains(point)) {
                let union = united(holes(), budget)?;
                budget.spend(2 * union.vertices().len())?;
                return Ok(union.edges().all(|[a, b]| point.closest_on_segment(a, b).distance(point) > reach));
            }
        }
        Ok(false)
    }

    /// Where `point` lies in the ground that the clumps leave.
    pub(super) fn locate_outside(&self, point: Point, budget: &mut Budget) -> Result<Location, Exhausted> {
        for clump in self.near(|bounds| bounds.contains(point)) {
            match EdgeIndex::within(clump.outline(budget)?, budget)?.locate(point, budget)? {
                Location::Interior => return Ok(Location::Exterior),
                Location::Boundary => return Ok(Location::Boundary),
                Location::Exterior => {}
            }
        }
        Ok(Location::Interior)
    }

    /// The edge that is closest to `point`, if one is `within` reach.
    pub(super) fn nearest_edge(
        &self,
        point: Point,
        within: f64,
        budget: &mut Budget,
    ) -> Result<Option<[Point; 2]>, Exhausted> {
        let distance_squared = |[a, b]: [Point; 2]| point.closest_on_segment(a, b).distance_squared(point);
        let mut nearest_of = |clump: u32| -> Result<_, Exhausted> {
            let walls = self.clumps[clump as usize].walls(budget)?;
            Ok(walls.min_by(|&one, &other| distance_squared(one).total_cmp(&distance_squared(other))))
        };
        let found = self
            .tree
            .try_nearest(point, within, |clump| Ok(nearest_of(clump)?.map_or(f64::INFINITY, distance_squared)))?;
        found.map_or(Ok(None), |(clump, _)| nearest_of(clump))
    }

    /// See [`Boundary::any_edge`].
    pub(super) fn any_edge(
        &self,
        keep: impl Fn(&Bounds) -> bool,
        mut test: impl FnMut([Point; 2]) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        budget.spend(STEPS_PER_DESCENT)?;
        for clump in self.near(&keep) {
            if clump.walls(budget)?.any(|edge| keep(&Bounds::around(edge)) && test(edge)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn near(&self, keep: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = &Clump> {
        self.tree.all(keep).into_iter().map(|clump| &*self.clumps[clump as usize])
    }

    /// With the unions that queries may yet build.
    pub fn heap_bytes(&self) -> usize {
        let own = |clump: &Arc<Clump>| {
            let members = clump.members.iter().filter(|_| clump.members.len() > 1);
            let union: usize = members.map(|member| member.region.outline().heap_bytes()).sum();
            size_of::<Clump>() + size_of_val(&*clump.members) + clump.holes.heap_bytes() + union
        };
        self.clumps.iter().map(own).sum::<usize>() + size_of_val(&*self.clumps) + self.tree.heap_bytes()
    }
}

impl Clump {
    fn new(members: Vec<Obstacle>, berth: Berth, budget: &mut Budget) -> Result<Self, OutlineError> {
        let bounds = members.iter().map(|member| member.region.bounds()).fold(Bounds::EMPTY, Bounds::union);
        let rounding = members.iter().map(|member| member.rounding).fold(berth.rounding, f64::max);
        let holes = Outline::outset_for(&outlines(members.iter()), Berth { rounding, ..berth }, budget)?.into_holes();
        Ok(Self { members, bounds, holes, union: OnceLock::new() })
    }

    fn is_of<'a>(&self, members: impl Iterator<Item = &'a Obstacle>) -> bool {
        let identity = |member: &Obstacle| (Arc::as_ptr(&member.region), member.is_of_base);
        self.members.iter().map(identity).eq(members.map(identity))
    }

    fn outline(&self, budget: &mut Budget) -> Result<&Outline, Exhausted> {
        match (&self.members[..], self.union.get()) {
            ([only], _) => Ok(only.region.outline()),
            (_, Some(union)) => Ok(union),
            (members, None) => united(members.iter(), budget).map(|union| self.union.get_or_init(|| union)),
        }
    }

    /// Each has the open ground on its left.
    fn walls(&self, budget: &mut Budget) -> Result<impl Iterator<Item = [Point; 2]> + use<'_>, Exhausted> {
        let outline = self.outline(budget)?;
        budget.spend(2 * outline.vertices().len())?;
        Ok(outline.edges().map(|[from, to]| [to, from]))
    }
}

/// Each once, though a zone may be both subtracted and excluded.
fn outlines<'a>(members: impl Iterator<Item = &'a Obstacle>) -> Vec<&'a Outline> {
    let mut outlines: Vec<&Outline> = Vec::new();
    for outline in members.map(|member| member.region.outline()) {
        if !outlines.iter().any(|&other| std::ptr::eq(other, outline)) {
            outlines.push(outline);
        }
    }
    outlines
}

fn united<'a>(members: impl Iterator<Item = &'a Obstacle>, budget: &mut Budget) -> Result<Outline, Exhausted> {
    Outline::union(&outlines(members), budget).map_err(|cause| match cause {
        OutlineError::Exhausted(cause) => cause,
        _ => Exhausted::Work,
    })
}

/// Joins the boxes that meet when each is grown by `reach`. Gives each box's group and index, in that order.
fn by_group(boxes: &[Bounds], reach: f64, budget: &mut Budget) -> Result<Vec<(usize, usize)>, Exhausted> {
    let (tree, mut groups) = (BoxTree::new(boxes), UnionFind::new(boxes.len()));
    for (index, bounds) in boxes.iter().enumerate() {
        let (around, mut met) = (bounds.grown(2.0 * reach), 0);
        let join = |other: u32| {
            met += 1;
            groups.join(index, other as usize);
            // It is too crowded for a clump already, and so is any other box that does not go on to find it.
            if met > MAX_MEMBERS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let _ = tree.search(|other| other.intersects(around), join);
        budget.spend(2 * STEPS_PER_DESCENT + met)?;
    }
    let mut grouped = Vec::from_iter((0..boxes.len()).map(|index| (groups.root(index), index)));
    grouped.sort_unstable();
    Ok(grouped)
}
