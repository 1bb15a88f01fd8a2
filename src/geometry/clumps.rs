//! Small obstacles that stand clear of all else, alone or a few together, such as the trees of a forest.
//!
//! Grown by a margin, a clump is simply some holes in the inset of the ground around it. So it needs no overlay with the
//! rest, and what has been worked out for it serves again when something else changes.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::index::edge_index::STEPS_PER_DESCENT;
use super::union_find::UnionFind;
use super::{Berth, Boundary, Bounds, BoxTree, EdgeIndex, Location, Outline, OutlineError, Point, Region};
use crate::budget::{Budget, Exhausted};

/// The most obstacles in a clump, and the most vertices.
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
    /// The edges of the union of several members, by [`Members`]. Only a start that has to be moved needs them.
    unions: [OnceLock<Box<EdgeIndex>>; 2],
}

/// Which of a clump's members are meant.
#[derive(Clone, Copy)]
enum Members {
    All,
    OfBase,
}

/// The clumps of one area.
pub(crate) struct Clumps {
    clumps: Vec<Arc<Clump>>,
    tree: BoxTree,
    berth: Berth,
    /// How many unions queries have built since.
    unions_built: AtomicUsize,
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
        Ok((Self { clumps, tree, berth, unions_built: 0.into() }, is_taken))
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
            if clump.members.iter().any(|member| member.is_of_base && member.region.contains(point)) {
                return Ok(self.edges_of(clump, Members::OfBase, budget)?.nearest(point, reach, budget)?.is_none());
            }
        }
        Ok(false)
    }

    /// Where `point` lies in the ground that the clumps leave.
    pub(super) fn locate_outside(&self, point: Point, budget: &mut Budget) -> Result<Location, Exhausted> {
        for clump in self.near(|bounds| bounds.contains(point)) {
            match self.edges_of(clump, Members::All, budget)?.locate(point, budget)? {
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
        let (mut nearest, mut least) = (None, within);
        self.tree.try_nearest(point, within, |clump| {
            let edges = self.edges_of(&self.clumps[clump as usize], Members::All, budget)?;
            let Some((edge, _, distance)) = edges.nearest(point, least, budget)? else { return Ok(f64::INFINITY) };
            (nearest, least) = (Some(reversed(edges.edge(edge))), distance);
            Ok::<_, Exhausted>(distance * distance)
        })?;
        Ok(nearest)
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
            let edges = self.edges_of(clump, Members::All, budget)?;
            if edges.any_edge(&keep, |edge| keep(&Bounds::around(edge)) && test(reversed(edge)), budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn near(&self, keep: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = &Clump> {
        self.tree.all(keep).into_iter().map(|clump| &*self.clumps[clump as usize])
    }

    /// The edges of the union of some `members`, which has them on its left.
    fn edges_of<'a>(
        &self,
        clump: &'a Clump,
        members: Members,
        budget: &mut Budget,
    ) -> Result<&'a EdgeIndex, Exhausted> {
        if let [only] = &clump.members[..] {
            return only.region.edges_within(budget);
        }
        let union = &clump.unions[members as usize];
        if let Some(edges) = union.get() {
            return Ok(edges);
        }
        let chosen = clump.members.iter().filter(|member| member.is_of_base || matches!(members, Members::All));
        let edges = EdgeIndex::coarse(&united(chosen, budget)?);
        let edges = union.get_or_init(|| Box::new(edges));
        self.unions_built.fetch_add(1, Relaxed);
        Ok(edges)
    }

    /// A number that changes whenever a query adds to [`Self::heap_bytes`].
    pub fn growth(&self) -> usize {
        self.unions_built.load(Relaxed)
    }

    pub fn heap_bytes(&self) -> usize {
        let own = |clump: &Arc<Clump>| {
            let unions: usize = clump.unions.iter().filter_map(OnceLock::get).map(|edges| edges.heap_bytes()).sum();
            size_of::<Clump>() + size_of_val(&*clump.members) + clump.holes.heap_bytes() + unions
        };
        self.clumps.iter().map(own).sum::<usize>() + size_of_val(&*self.clumps) + self.tree.heap_bytes()
    }
}

impl Clump {
    fn new(members: Vec<Obstacle>, berth: Berth, budget: &mut Budget) -> Result<Self, OutlineError> {
        let bounds = members.iter().map(|member| member.region.bounds()).fold(Bounds::EMPTY, Bounds::union);
        let rounding = members.iter().map(|member| member.rounding).fold(berth.rounding, f64::max);
        let holes = Outline::outset_for(&outlines(members.iter()), Berth { rounding, ..berth }, budget)?.into_holes();
        Ok(Self { members, bounds, holes, unions: Default::default() })
    }

    fn is_of<'a>(&self, members: impl Iterator<Item = &'a Obstacle>) -> bool {
        let identity = |member: &Obstacle| (Arc::as_ptr(&member.region), member.is_of_base);
        self.members.iter().map(identity).eq(members.map(identity))
    }
}

/// An edge of an obstacle as a wall, which has the open ground on its left.
fn reversed([from, to]: [Point; 2]) -> [Point; 2] {
    [to, from]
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
