//! What a search does besides, where there are links, or pieces of ground with different costs.
//!
//! Each piece is an island of the mesh, in which paths are taut as ever. A link, or a point on a border between pieces, is a
//! *passage*: a cone that reaches it starts the search anew from its far side. A border has endlessly many points, so only
//! some are passages: those on a grid, those that are marked, and those straight across from a point that is close by.

use foldhash::HashMap;

use super::goal::Goal;
use super::run::Run;
use super::{NO_CORNER, Search, Waypoint};
use crate::budget::{Budget, Exhausted};
use crate::geometry::Point;
use crate::geometry::navigate::hops::{Hops, NO_HOPS};
use crate::geometry::navigate::mesh::{Mesh, MeshPoint, next};
use crate::geometry::navigate::path::cone::Cone;
use crate::geometry::navigate::path::landmarks::Landmarks;

/// The grid's spacing is at most this share of the way's length. What that costs is of the second order: about 0.2%.
const GRID_SHARE: f64 = 1.0 / 24.0;

/// From within so many spacings of a border, its grid leaves out too many directions.
const CLOSE_SPACINGS: f64 = 4.0;

/// Steps of budget for trying a point of a border, and for room for one more passage, which bounds their memory.
const STEPS_PER_POINT: usize = 6;
const STEPS_PER_PASSAGE: usize = 400;

/// The borders between a mesh's pieces.
pub(in crate::geometry::navigate) trait Borders {
    /// What a unit of length costs in `triangle`.
    fn rate(&self, triangle: u32) -> f64;

    fn is_border(&self, wall: u32) -> bool;

    /// Fractions of it that are always worth trying, each with the wall, in two lists.
    fn marks(&self, wall: u32) -> [&[(u32, f64)]; 2];

    /// The ranks of the triangles that have one, in order.
    fn ranks(&self) -> &[u32];

    /// How far a passage keeps from the ends of its wall, which is more than a border is wide.
    fn clearance(&self) -> f64;

    /// Where a mover comes out that crosses `wall` at `point`.
    fn across(&self, wall: u32, point: Point, budget: &mut Budget) -> Result<Option<MeshPoint>, Exhausted>;
}

#[derive(Clone, Copy)]
pub(in crate::geometry::navigate) struct Terrain<'a> {
    pub hops: &'a Hops,
    /// Whether a hop counts for its length, and not its cost.
    pub measures_length: bool,
    pub borders: Option<&'a dyn Borders>,
    /// Of any piece.
    pub least_rate: f64,
    /// About how long the way is on foot.
    pub scale: f64,
    /// They measure costs, and know nothing of links.
    pub landmarks: Option<&'a Landmarks>,
}

/// A lower bound on the cost of getting to the goal from some distance away.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    least_rate: f64,
    /// The least that a unit of distance costs, on foot or by a hop.
    least_with_hops: f64,
    /// No way that takes a hop which is cheaper than walking costs less than this.
    least_by_shortcut: f64,
}

/// What lies between the start of a way and its goal.
#[derive(Clone, Copy)]
pub(in crate::geometry::navigate) enum Step {
    Corner(u32),
    /// With its place among the hops.
    Hop(u32),
    /// `far` is found only when the search gets that far.
    Crossing {
        wall: u32,
        near: Point,
        far: Option<MeshPoint>,
    },
}

#[derive(Default)]
pub(super) struct Passages {
    /// By a wall and the bits of a fraction of it, or by `NO_CORNER` and a hop: the place of its waypoint.
    places: HashMap<(u32, u64), u32>,
    /// By that place.
    steps: HashMap<u32, Step>,
}

impl<'a> Terrain<'a> {
    pub fn with_hops(hops: &'a Hops) -> Self {
        Self { hops, measures_length: false, borders: None, least_rate: 1.0, scale: 0.0, landmarks: None }
    }

    pub fn plain() -> Self {
        Self::with_hops(&NO_HOPS)
    }

    pub fn rate(&self, triangle: u32) -> f64 {
        self.borders.map_or(1.0, |borders| borders.rate(triangle))
    }

    fn outlook(&self, goal: Point) -> Outlook {
        let least_rate = self.least_rate;
        let mut outlook = Outlook { least_rate, least_with_hops: least_rate, least_by_shortcut: f64::INFINITY };
        for hop in self.hops.list.iter().filter(|hop| !self.measures_length && hop.cost < least_rate * hop.length()) {
            outlook.least_with_hops = outlook.least_with_hops.min(hop.cost / hop.length());
            let by_this = hop.cost + least_rate * hop.exit.point.distance(goal);
            outlook.least_by_shortcut = outlook.least_by_shortcut.min(by_this);
        }
        outlook
    }
}

impl Outlook {
    #[inline]
    pub fn from(&self, distance: f64) -> f64 {
        (self.least_rate * distance).min(self.least_by_shortcut).max(self.least_with_hops * distance)
    }
}

impl Search {
    /// As [`Self::shortest`], by cost. With no borders, the way is the cheapest. With them, it is nearly so.
    pub(in crate::geometry::navigate) fn cheapest(
        &mut self,
        mesh: &Mesh,
        terrain: Terrain,
        [start, goal]: [MeshPoint; 2],
        limit: f64,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Step>>, Exhausted> {
        budget.spend(terrain.hops.list.len())?;
        let tautness: &[bool] = if limit.is_finite() { &[true] } else { &[true, false] };
        let (mut least, mut steps) = ((limit * (1.0 + 1e-9)).next_up(), None);
        for &taut in tautness {
            for goal in Goal::all_at(mesh, goal) {
                let guided = terrain.landmarks.map(|it| goal.guided_by(it, mesh, terrain.rate(goal.triangles[0])));
                let goal = guided.filter(|it| it.heuristic.is_some_and(|it| it.knows_the_goal())).unwrap_or(goal);
                let mut run = Run::<false>::new(self, mesh, Some(goal), taut, least);
                (run.terrain, run.outlook) = (terrain, terrain.outlook(goal.point));
                run.search(start.point, mesh.triangles_at(start), usize::MAX, budget)?;
                if let Some(last_waypoint) = run.last_waypoint {
                    least = run.shortest;
                    steps = Some(self.steps_to(last_waypoint));
                }
            }
            if steps.is_some() {
                break;
            }
        }
        Ok(steps)
    }

    /// As [`Self::spread`], by cost.
    pub(in crate::geometry::navigate::path) fn spread_over(
        &mut self,
        mesh: &Mesh,
        terrain: Terrain,
        corner: u32,
        max_crossings: usize,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        let mut run = Run::<false>::new(self, mesh, None, true, f64::INFINITY);
        run.terrain = terrain;
        run.search(mesh.corner(corner).point, mesh.fan(corner).map(|side| side / 3), max_crossings, budget)
    }

    fn steps_to(&self, last: u32) -> Vec<Step> {
        let parent = |&place: &u32| Some(self.waypoints[place as usize].parent);
        let places = std::iter::successors(Some(last), parent).take_while(|&place| place != 0);
        let corner = |place: u32| Step::Corner(self.waypoints[place as usize].corner);
        let mut steps = Vec::from_iter(places.map(|it| self.passages.steps.get(&it).copied().unwrap_or(corner(it))));
        steps.reverse();
        steps
    }
}

impl Passages {
    pub fn clear(&mut self) {
        self.places.clear();
        self.steps.clear();
    }
}

impl<const PLAIN: bool> Run<'_, PLAIN> {
    /// Whether a passage lies on `side` or beyond it. Of a patch's dead ends, too little is known to tell.
    #[inline]
    pub fn leads_to_passage(&self, side: u32) -> bool {
        let Terrain { hops, borders, .. } = self.terrain;
        if self.mesh.twin(side).is_none() {
            return borders.is_some_and(|borders| borders.is_border(side));
        }
        let beyond = self.mesh.side(side).beyond;
        self.mesh.is_patched() || beyond.meets(&hops.ranks) || borders.is_some_and(|it| beyond.meets(it.ranks()))
    }

    /// Takes the hops that are entered in `triangle`, where `root` can see that.
    #[inline]
    pub fn take_hops(
        &mut self,
        root: u32,
        triangle: u32,
        sees: impl Fn(Point) -> bool,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let Terrain { hops, measures_length, .. } = self.terrain;
        if PLAIN || !hops.has_entry_in(triangle) {
            return Ok(());
        }
        for (index, hop) in hops.entered_in(triangle) {
            budget.spend(STEPS_PER_POINT)?;
            if sees(hop.entry.point) {
                let walked =
                    self.walked_to(root, hop.entry.point) + if measures_length { hop.length() } else { hop.cost };
                let bound = walked + self.goal.map_or(0.0, |it| self.outlook.from(hop.exit.point.distance(it.point)));
                self.offer((NO_CORNER, index.into()), Step::Hop(index), root, [walked, bound], budget)?;
            }
        }
        Ok(())
    }

    /// Tries the passages of a border that are in `cone`, or all of them if `root` is at one of its ends.
    pub fn reach_border(
        &mut self,
        root: u32,
        wall: u32,
        cone: Option<Cone>,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let Some(borders) = self.terrain.borders.filter(|borders| borders.is_border(wall)) else { return Ok(()) };
        let (from, ends @ [a, b]) = (self.memory.waypoints[root as usize], self.mesh.ends(wall));
        let (length, clearance) = (a.distance(b), borders.clearance());
        let inset = (clearance / length).min(0.5);
        let at_ends = [wall, next(wall)].map(|side| {
            self.goal
                .as_ref()
                .and_then(|goal| goal.heuristic.as_ref())
                .map_or(0.0, |it| it.estimate(self.mesh.start(side)))
        });
        let try_at = |run: &mut Self, fraction: f64, budget: &mut Budget| {
            budget.spend(STEPS_PER_POINT)?;
            let fraction = fraction.clamp(inset, 1.0 - inset);
            let near = a.toward(b, fraction);
            if cone.is_some_and(|cone| !cone.holds_on_side(from.point, ends, near)) {
                return Ok(());
            }
            let walked = run.walked_to(root, near) + from.rate * clearance / 4.0;
            let by_ends =
                (at_ends[0] - from.rate * length * fraction).max(at_ends[1] - from.rate * length * (1.0 - fraction));
            let bound = walked + run.goal.map_or(0.0, |goal| run.outlook.from(near.distance(goal.point)).max(by_ends));
            run.offer(
                (wall, fraction.to_bits()),
                Step::Crossing { wall, near, far: None },
                root,
                [walked, bound],
                budget,
            )
        };

        for &(_, fraction) in borders.marks(wall).into_iter().flatten() {
            try_at(self, fraction, budget)?;
        }

        // Ground that is dearer than the last is best left by the shortest way.
        let came_from = self.memory.waypoints[from.parent as usize].rate;
        let has_crossed = matches!(self.memory.passages.steps.get(&root), Some(Step::Crossing { .. }));
        let own = (!has_crossed || from.rate > came_from).then_some(from.point);
        for point in own.into_iter().chain(self.goal.map(|goal| goal.point)) {
            let (fraction, distance) = (point.fraction_along(a, b), point.closest_on_segment(a, b).distance(point));
            let is_just_crossed = has_crossed && point == from.point && distance < clearance;
            if distance < CLOSE_SPACINGS * self.spacing(point) && 0.0 < fraction && fraction < 1.0 && !is_just_crossed {
                try_at(self, fraction, budget)?;
            }
        }

        let (start, end) = if (b.x - a.x).abs() >= (b.y - a.y).abs() { (a.x, b.x) } else { (a.y, b.y) };
        let seen = cone.map_or([0.0, 1.0], |cone| cone.interval(from.point, ends).fractions());
        let [one, other] = seen.map(|fraction| start + (end - start) * fraction.clamp(0.0, 1.0));
        let mut line = one.min(other);
        loop {
            let spacing = self.spacing(a.toward(b, (line - start) / (end - start)));
            line = ((line / spacing).floor() + 1.0) * spacing;
            if line > one.max(other) {
                return Ok(());
            }
            try_at(self, (line - start) / (end - start), budget)?;
        }
    }

    /// A power of two, so that a coarser grid is part of a finer one. A way that strays far is long, and can take a coarser.
    fn spacing(&self, point: Point) -> f64 {
        const EXPONENT_BITS: u64 = 0x7ff << 52;
        let away =
            self.goal.map_or(0.0, |it| it.point.distance(point).min(self.memory.waypoints[0].point.distance(point)));
        let least = self.terrain.borders.map_or(0.0, Borders::clearance);
        f64::from_bits((GRID_SHARE * self.terrain.scale.max(away)).max(least).to_bits() & EXPONENT_BITS)
    }

    /// Queues a passage, unless as cheap a way through it is known.
    fn offer(
        &mut self,
        key: (u32, u64),
        step: Step,
        root: u32,
        [walked, bound]: [f64; 2],
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        if bound >= self.shortest {
            return Ok(());
        }
        let Search { waypoints, passages, queue, .. } = &mut *self.memory;
        let place = *passages.places.entry(key).or_insert(waypoints.len() as u32);
        if place as usize == waypoints.len() {
            budget.spend(STEPS_PER_PASSAGE)?;
            waypoints.push(Waypoint::new(NO_CORNER, Point::default()));
            passages.steps.insert(place, step);
        }
        let known = &mut waypoints[place as usize];
        if known.is_improved_by(walked) {
            (known.parent, known.walked, known.expanded) = (root, walked, false);
            queue.push_waypoint(bound, place);
        }
        Ok(())
    }

    /// Sets out from the far side of the passage whose waypoint is at `place`.
    pub fn pass_through(&mut self, place: u32, budget: &mut Budget) -> Result<(), Exhausted> {
        if std::mem::replace(&mut self.memory.waypoints[place as usize].expanded, true) {
            return Ok(());
        }
        let exit = match (self.memory.passages.steps.get_mut(&place), self.terrain.borders) {
            (Some(Step::Hop(index)), _) => Some(self.terrain.hops.list[*index as usize].exit),
            (Some(Step::Crossing { wall, near, far }), Some(borders)) => {
                *far = if far.is_some() { *far } else { borders.across(*wall, *near, budget)? };
                *far
            }
            _ => None,
        };
        let Some(exit) = exit else { return Ok(()) };
        let waypoint = &mut self.memory.waypoints[place as usize];
        (waypoint.point, waypoint.rate) = (exit.point, self.terrain.rate(exit.triangle));
        for triangle in self.mesh.triangles_at(exit) {
            self.cross_triangle(budget)?;
            self.expand_start(place, triangle, budget)?;
        }
        Ok(())
    }
}
