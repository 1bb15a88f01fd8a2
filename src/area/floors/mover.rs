//! The four queries of a mover on floors.

mod trail;

use super::{FloorLayers, keeping_out};
use crate::area::handle::Area;
use crate::area::layers::Purpose;
use crate::area::movement::{
    Climb, HeightMode, MoveOptions, Nearest, Path, Raycast, Router, no_room, outside, refusal,
};
use crate::area::part::{self, Part};
use crate::area::pieces::Priced;
use crate::area::recipe::Weighted;
use crate::budget::{Budget, Exhausted};
use crate::error::{Code, Error, Result};
use crate::geometry::{
    Ground, Hops, MeshPoint, MoveError, NavMesh, Navigator, Outline, Point, Precision, Rng, Span, Stance,
};
use crate::input::length;
use crate::position::Position;
use crate::zone::{HeightRange, Place};

pub struct FloorMover<'a> {
    pub area: &'a Area,
    layers: &'a FloorLayers,
    /// The allowed area, before anything is avoided.
    unavoided: &'a Ground,
    /// What `avoid` leaves of that, if it takes anything.
    avoided: Option<Box<(Ground, NavMesh)>>,
    avoided_zones: Vec<Part>,
    costs: &'a [Weighted<Part>],
    /// The pieces of `avoided`, if there are costs.
    avoided_pieces: Option<Box<Priced<Ground>>>,
    precision: Precision,
    snap: f64,
    height_mode: HeightMode,
}

/// A start or a goal that is on the zone.
#[derive(Clone, Copy)]
pub struct End {
    given: Place,
    /// On the zone's own ground, which may not be allowed.
    stance: Stance,
}

impl<'a> FloorMover<'a> {
    pub fn new(
        area: &'a Area,
        (layers, costs): (&'a FloorLayers, &'a [Weighted<Part>]),
        options: &MoveOptions,
        budget: &mut Budget,
    ) -> Result<Self> {
        let snap = length("snap", options.snap)?;
        let obstacles = area.obstacles(&options.avoid, budget)?;
        let unavoided = &**layers.allowed(budget)?;
        if unavoided.is_empty() {
            return Err(no_room(area));
        }
        let (precision, height_mode) = (options.precision, options.height);
        if height_mode == HeightMode::Uniform {
            HeightRange::of(unavoided.headroom).both_ends(&area.base_name())?;
        }
        let (mut avoided, mut avoided_pieces) = (None, None);
        if !options.avoid.is_empty() {
            let mut margin = area.margin();
            if margin > 0.0 && !obstacles.zones.is_empty() {
                margin = Outline::margin_around(
                    obstacles.zones.iter().map(Part::outline),
                    (&layers.cut.walls(budget)?).into(),
                    margin,
                    budget,
                )?;
            }
            let left = keeping_out(&unavoided.floors, &obstacles.balls, &obstacles.zones, margin, budget)?;
            if !left.is_all_of(&unavoided.floors) {
                let ground = Ground::new(left, unavoided.headroom, budget).map_err(part::refusal)?;
                budget.allocate(3 * ground.heap_bytes())?;
                let mesh = NavMesh::of_floors(&ground, false, budget)?;
                if !costs.is_empty() {
                    avoided_pieces = Some(Box::new(Priced::on_floors((&ground, &mesh), costs, false, budget)?));
                }
                avoided = Some(Box::new((ground, mesh)));
            }
        }
        Ok(Self {
            area,
            layers,
            unavoided,
            avoided,
            avoided_zones: obstacles.zones,
            costs,
            avoided_pieces,
            precision,
            snap,
            height_mode,
        })
    }

    pub fn nearest(&self, point: Position, budget: &mut Budget) -> Result<Nearest> {
        let (allowed, given @ Place { point, height }) = (self.allowed(), self.place("point", point)?);
        let at = match allowed.stand(point, height, 0.0, budget)? {
            Some(stance) if !self.is_beside_another_floor(given, stance, budget)? => Some(stance.at),
            _ => allowed.nearest(point, height, |_| true, budget)?,
        };
        let at =
            at.ok_or_else(|| Error::new(Code::NoRoom, format!("avoid leaves no room in {}", self.area.base_name())))?;
        let face = allowed.face_under(at, budget)?;
        let ground = allowed.relief().face(face).height_at(at.point);
        let (across, up) =
            (point.distance(at.point), height.map_or(0.0, |height| allowed.headroom.gap(height, ground)));
        let level = height.filter(|_| self.keeps_height()).map(|height| height - allowed.headroom.origin(ground));
        Ok(Nearest {
            point: self.position(at.point, face, self.precision == Precision::F64, level, budget)?,
            distance: libm::hypot(across, up),
            inside: at.point == point && up == 0.0,
            boundary_distance: if at.point == point { allowed.linked.wall_distance(at, budget)? } else { across },
        })
    }

    pub fn raycast(&self, from: Position, to: Position, budget: &mut Budget) -> Result<Raycast> {
        let (from, to) = (self.admit("from", from, budget)?, self.place("to", to)?);
        let (on_mesh, start, allowed) = (self.on_mesh(budget)?, self.enter("from", from, budget)?, self.allowed());
        let slack = (4.0 * allowed.relief().tolerances.rounding).min(self.area.margin() / 16.0);
        let beside =
            |point, budget: &mut Budget| Ok(on_mesh.locate_near(point, start.triangle, budget)?.unwrap_or(start));
        let cast_to = |to: Point, budget: &mut Budget| -> Result<_> {
            let cast = on_mesh.raycast_in_inset([start.point, to], beside, slack, budget)?;
            Ok((cast, allowed.face_under(MeshPoint { point: cast.point, triangle: cast.triangle }, budget)?))
        };
        let (cast, mut face) = cast_to(to.point, budget)?;
        let (mut end, mut fraction) = (cast.point, cast.fraction);
        let mut normal = cast.normal.map(|point| Place { point, height: None });

        let origin = allowed.headroom.origin(allowed.relief().face(face).height_at(end));
        let climb = self.climb(from, to.height.map(|height| height - origin));
        if let Some((reached, up)) = climb.and_then(|climb| climb.leaves(HeightRange::of(allowed.headroom)))
            && (normal.is_none() || reached < fraction)
        {
            let stopped;
            (stopped, face) = cast_to(start.point + (to.point - start.point) * reached, budget)?;
            (end, fraction) = (stopped.point, reached);
            normal = Some(Place { point: Point::default(), height: Some(up) });
        }
        Ok(Raycast {
            hit: normal.is_some(),
            point: self.position(end, face, true, climb.map(|climb| climb.at(fraction)), budget)?,
            normal: normal.map(|normal| self.area.plane().position(normal)),
            fraction,
            start_moved: self.moved(from, start),
        })
    }

    pub fn path(&self, [from, to]: [Position; 2], router: &mut Router, budget: &mut Budget) -> Result<Path> {
        let (from, mut on_mesh) = (self.admit("from", from, budget)?, self.on_mesh(budget)?);
        let goal = match self.admit("to", to, budget).and_then(|end| Ok((end, self.enter("to", end, budget)?))) {
            Err(Error { code: Code::OutsideZone | Code::NoRoom, .. }) if router.partial => None,
            goal => Some(goal?),
        };
        let (start, to) = (self.enter("from", from, budget)?, self.place("to", to)?);
        let nearest = |on_mesh: &Navigator<&Ground>, islands: &[u32], budget: &mut Budget| {
            on_mesh.nearest_on_islands(islands, to.point, to.height, budget)
        };
        let (found, way) = router.path(&mut on_mesh, start, goal.map(|(_, goal)| goal), nearest, budget)?;
        let climb = self.climb(from, goal.and_then(|(end, _)| end.given.height.map(|_| self.level_of(end))));
        let heights =
            (climb, |on_mesh: &_, bends: &_, climb, budget: &mut _| self.trail(on_mesh, bends, climb, budget));
        self.area.prepare(Purpose::Path, budget)?;
        let path = match self.avoided_pieces.as_deref().or(self.layers.priced(self.costs, budget)?) {
            Some(priced) => {
                router.cheapest_answer(&mut on_mesh, &way, (&priced.tariff, priced.pieces()), &heights, budget)?
            }
            None => router.answer(&on_mesh, &way, &heights, budget)?,
        };
        let goal_moved = goal.and_then(|(end, goal)| self.moved(end, goal));
        Ok(Path { found, start_moved: self.moved(from, start), goal_moved, ..path })
    }

    pub fn wander(
        &self,
        from: Position,
        radius: f64,
        rng: &mut Rng,
        router: &mut Router,
        budget: &mut Budget,
    ) -> Result<Path> {
        let (from, mut on_mesh) = (self.admit("point", from, budget)?, self.on_mesh(budget)?);
        let start = self.enter("point", from, budget)?;
        let way = router.wander(&mut on_mesh, (start, radius), rng, None, budget)?;
        // The height is drawn last, so that it changes nothing else about a seed's walk.
        let range = Climb { from: self.unavoided.headroom.min, to: self.unavoided.headroom.max };
        let climb = self.climb(from, (self.height_mode == HeightMode::Uniform).then(|| range.at(rng.unit())));
        let heights =
            (climb, |on_mesh: &_, bends: &_, climb, budget: &mut _| self.trail(on_mesh, bends, climb, budget));
        Ok(Path { start_moved: self.moved(from, start), ..router.answer(&on_mesh, &way, &heights, budget)? })
    }

    pub fn islands_from(&self, name: &str, point: Position, hops: &Hops, budget: &mut Budget) -> Result<Vec<u32>> {
        let start = self.enter(name, self.admit(name, point, budget)?, budget)?;
        Ok(self.on_mesh(budget)?.islands_from(start, hops, budget)?)
    }

    /// The nearest allowed point in sight of a link's end, if that is within `reach` of a floor, or a step above it.
    pub fn join(&self, given: Place, reach: f64, budget: &mut Budget) -> Result<Option<MeshPoint>> {
        let base = &self.layers.base;
        let is_level = |stance: &Stance| match given.height {
            Some(height) => (height - stance.ground).abs() <= reach + base.relief().tolerances.step,
            None => !stance.is_in_doubt,
        };
        let stance = base.stand(given.point, given.height, reach, budget)?.filter(is_level);
        stance.map(|stance| self.enter("link", End { given, stance }, budget)).transpose()
    }

    /// For a mover that avoids nothing.
    pub fn island_middles(&self, budget: &mut Budget) -> Result<Vec<Position>> {
        self.area.prepare(Purpose::Move, budget)?;
        let position = |at: MeshPoint, budget: &mut Budget| {
            let ground = self.unavoided.height_at(at, budget)?;
            let height = Some(self.unavoided.headroom.clamp(ground, ground));
            Ok(self.area.plane().position(Place { point: at.point, height }))
        };
        self.layers.mesh(budget)?.island_middles().map(|at| position(at, budget)).collect()
    }

    fn allowed(&self) -> &Ground {
        self.avoided.as_ref().map_or(self.unavoided, |avoided| &avoided.0)
    }

    pub fn on_mesh(&self, budget: &mut Budget) -> Result<Navigator<'_, &Ground>> {
        let mesh = match &self.avoided {
            Some(avoided) => &avoided.1,
            None => self.area.prepare(Purpose::Move, budget).and_then(|()| self.layers.mesh(budget))?,
        };
        Ok(Navigator::on_floors(self.allowed(), mesh, self.precision))
    }

    fn place(&self, name: &str, point: Position) -> Result<Place> {
        self.area.plane().checked(point).map_err(|error| error.within(name))
    }

    /// The point that the caller calls `name`, if it is on the zone or within `snap` of it.
    pub fn admit(&self, name: &str, point: Position, budget: &mut Budget) -> Result<End> {
        let (base, given) = (&self.layers.base, self.place(name, point)?);
        let stance = base.stand(given.point, given.height, self.snap, budget)?;
        let stance = stance.ok_or_else(|| outside(self.area, name, self.snap, false))?;
        if self.is_beside_another_floor(given, stance, budget)? {
            return Err(outside(self.area, name, self.snap, false));
        }
        let gap = given.height.map_or(0.0, |height| base.headroom.gap(height, stance.ground));
        if gap > 0.0 && libm::hypot(gap, given.point.distance(stance.at.point)) > self.snap {
            return Err(outside(self.area, name, self.snap, true));
        }
        if stance.is_in_doubt {
            let detail =
                format!("{name} has no height, and {} has several floors there; give it one", self.area.base_name());
            return Err(Error::new(Code::NeedsHeight, detail).at(name));
        }
        Ok(End { given, stance })
    }

    /// A flyer may be anywhere over its floor, so this is only true of a walker.
    #[inline]
    fn is_beside_another_floor(&self, given: Place, stance: Stance, budget: &mut Budget) -> Result<bool> {
        let Some(height) = given.height.filter(|_| !self.keeps_height()) else { return Ok(false) };
        let base = &self.layers.base;
        Ok(base.relief().floor_beside(given.point, height, stance.ground, base.headroom, budget)?.is_some())
    }

    /// Moves an end out of what is excluded, and then out of the margin and what is avoided, through no wall.
    fn enter(&self, name: &str, end: End, budget: &mut Budget) -> Result<MeshPoint> {
        let ([base, cut], allowed) = ([&*self.layers.base, &*self.layers.cut], self.allowed());
        let nothing_in_sight = || refusal(MoveError::NothingInSight, name);
        let mut at = end.stance.at;
        if !std::ptr::eq(base, cut) {
            at = base.step_into(cut, at, |_, _| Ok(false), budget)?.ok_or_else(nothing_in_sight)?;
        }
        if std::ptr::eq(cut, allowed) {
            return Ok(at);
        }
        let step = |ground: &Ground, from: MeshPoint, budget: &mut Budget| {
            let is_hidden =
                |target, budget: &mut Budget| self.is_hidden([from.point, target], end.stance.ground, budget);
            ground.step_into(allowed, from, is_hidden, budget)
        };
        // Deep in what is excluded, it is in no room, so a cramped islet or pocket does not hold it.
        let is_deep = self.area.margin() > 0.0 && at.point.distance(end.stance.at.point) > self.area.margin();
        match step(cut, at, budget)? {
            None if is_deep => step(base, end.stance.at, budget)?,
            entered => entered,
        }
        .ok_or_else(nothing_in_sight)
    }

    /// Whether an avoided zone is in the way of a step at `height`.
    fn is_hidden(&self, [from, to]: [Point; 2], height: f64, budget: &mut Budget) -> Result<bool, Exhausted> {
        for zone in self.avoided_zones.iter().filter(|zone| zone.height().admits(Some(height))) {
            // A point that is inside an obstacle has to get out of it.
            if let Some(region) = zone.built_region().filter(|region| !region.contains(from))
                && region.passes_through(from, to, Span::WHOLE, budget)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// How far an end was moved, if that is more than `snap`.
    fn moved(&self, end: End, entered: MeshPoint) -> Option<f64> {
        Some(end.given.point.distance(entered.point)).filter(|&distance| distance > self.snap)
    }

    fn keeps_height(&self) -> bool {
        self.height_mode != HeightMode::Ground
    }

    /// The height of an end, measured as the zone's range is, and within that.
    fn level_of(&self, End { given, stance }: End) -> f64 {
        let headroom = self.unavoided.headroom;
        headroom.clamp(given.height.unwrap_or(stance.ground), stance.ground) - headroom.origin(stance.ground)
    }

    /// The levels of a move, unless it follows the ground.
    fn climb(&self, from: End, to: Option<f64>) -> Option<Climb> {
        self.keeps_height().then(|| Climb { from: self.level_of(from), to: to.unwrap_or(self.level_of(from)) })
    }
}
