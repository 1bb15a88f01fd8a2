//! Uniform random points on faces, under constraints in three dimensions.
//!
//! It is rejection sampling from triangles that cover all that is free. When most draws miss, the triangles that one
//! constraint rules out are dropped and the rest are halved, as in Ebeida and others, "A Simple Algorithm for Maximal
//! Poisson-Disk Sampling in High Dimensions" (2012).

use std::borrow::Cow;
use std::ops::ControlFlow;

use foldhash::HashMap;

use super::face::{Face, Spot};
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::orient::triangle_holds;
use crate::geometry::{AliasTable, Bounds, BoxTree, Disc, Point, Precision, Seed};

const STEPS_PER_DRAW: usize = 12;
const STEPS_PER_PIECE: usize = 24;

/// The cover is tightened after this many misses more than it has pieces, if they outnumber the hits four to one.
const LEAST_MISSES: usize = 64;

/// Room that this many pieces cannot find, beyond a few for each face and ball, has next to no area.
const SPARE_PIECES: usize = 1 << 16;

/// The points within `radius` of a point: in space, or in the plane if it has no height.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ball {
    pub center: Point,
    pub height: Option<f64>,
    pub radius: f64,
}

/// Where points may fall.
pub(crate) struct Room<'a> {
    pub near: Option<Ball>,
    pub avoid: &'a [Ball],
    pub min_distance: f64,
    pub precision: Precision,
}

/// Faces to draw from, each with its density.
pub(crate) struct FaceTable {
    pieces: Vec<Piece>,
    table: AliasTable,
    tree: BoxTree,
}

/// All or a part of one face.
#[derive(Clone, Copy)]
struct Piece {
    face: Face,
    density: f64,
    /// The place in the table of the whole face.
    whole: u32,
}

/// The balls to stay out of: the request's own, and one round each point so far.
struct Taken<'a> {
    room: &'a Room<'a>,
    avoid_tree: BoxTree,
    /// By the square of the plane that they are in, whose side is at least `min_distance`.
    placed: HashMap<[i64; 2], Vec<Spot>>,
    side: f64,
}

impl Ball {
    /// As seen from above.
    pub fn disc(&self) -> Disc {
        Disc { center: self.center, radius: self.radius }
    }

    fn distance_squared(&self, spot: Spot) -> f64 {
        self.center.distance_squared(spot.point) + self.height.map_or(0.0, |height| (spot.height - height).powi(2))
    }

    fn has_inside(&self, spot: Spot) -> bool {
        self.distance_squared(spot) < self.radius * self.radius
    }

    /// False only if the face has no point in it.
    fn may_reach(&self, face: &Face) -> bool {
        let (corners, [lowest, highest]) = (face.corners(), face.heights());
        let closest =
            if triangle_holds(corners, self.center) { self.center } else { self.center.closest_on_sides(corners) };
        self.has_inside(Spot { point: closest, height: self.height.unwrap_or(lowest).clamp(lowest, highest) })
    }
}

impl FaceTable {
    /// `None` if no face has both area and density.
    pub fn new(faces: impl Iterator<Item = (Face, f64)>, budget: &mut Budget) -> Result<Option<Self>, Exhausted> {
        let faces = faces.filter(|(face, density)| face.area() * density > 0.0);
        let pieces = Vec::from_iter(faces.zip(0..).map(|((face, density), whole)| Piece { face, density, whole }));
        budget.spend(pieces.len() * STEPS_PER_PIECE)?;
        let tree = BoxTree::new(&Vec::from_iter(pieces.iter().map(|piece| piece.face.bounds())));
        Ok(table_of(&pieces).map(|table| Self { pieces, table, tree }))
    }

    /// Up to `count` points, fewer if the room runs out. `keep` makes what it will of each, given with its face, and may
    /// refuse it. Point `i` has a random stream of its own, so a smaller count gives the first points of a larger one.
    pub fn scatter<T, E: From<Exhausted>>(
        &self,
        room: &Room,
        count: usize,
        seed: Seed,
        mut keep: impl FnMut(Spot, &Face, &mut Budget) -> Result<Option<T>, E>,
        budget: &mut Budget,
    ) -> Result<Vec<T>, E> {
        let (mut pieces, mut table) = (Cow::Borrowed(&self.pieces[..]), Cow::Borrowed(&self.table));
        if let Some(near) = room.near {
            pieces = self.pieces_near(near, budget)?.into();
            let Some(own) = table_of(&pieces) else { return Ok(Vec::new()) };
            table = Cow::Owned(own);
        }
        let (mut taken, first_pieces) = (Taken::new(room, self.tree.bounds(), budget)?, pieces.len());
        let (mut kept, mut hits, mut misses) = (Vec::new(), 0, 0);
        let mut rng = seed.stream(0);
        while kept.len() < count {
            budget.spend(STEPS_PER_DRAW)?;
            let piece = &pieces[table.pick(&mut rng)];
            let (point, face) = (rng.point_in(piece.face.corners()), &self.pieces[piece.whole as usize].face);
            let point = room.precision.round(point);
            let spot = Spot { point, height: face.height_at(point) };
            if taken.is_free(spot, face, budget)?
                && let Some(item) = keep(spot, face, budget)?
            {
                taken.place(spot);
                kept.push(item);
                (rng, hits) = (seed.stream(kept.len() as u64), hits + 1);
                continue;
            }
            misses += 1;
            if misses > LEAST_MISSES + pieces.len() && misses > 4 * hits {
                let tightened = taken.tightened(&pieces, budget)?;
                let most = SPARE_PIECES + 16 * (first_pieces + room.avoid.len() + kept.len());
                let Some(own) = table_of(&tightened).filter(|_| tightened.len() <= most) else { break };
                if let Cow::Owned(old) = std::mem::replace(&mut pieces, tightened.into()) {
                    budget.release(old.capacity() * size_of::<Piece>());
                }
                (table, hits, misses) = (Cow::Owned(own), 0, 0);
            }
        }
        Ok(kept)
    }

    fn pieces_near(&self, near: Ball, budget: &mut Budget) -> Result<Vec<Piece>, Exhausted> {
        let mut found = Vec::new();
        let visit = |index: u32| {
            let piece = self.pieces[index as usize];
            match budget.spend(STEPS_PER_DRAW).and_then(|()| budget.reserve(&mut found, 1)) {
                Ok(()) => found.extend(near.may_reach(&piece.face).then_some(piece)),
                Err(cause) => return ControlFlow::Break(cause),
            }
            ControlFlow::Continue(())
        };
        let flow = self.tree.search(|bounds| bounds.distance_squared(near.center) <= near.radius * near.radius, visit);
        flow.break_value().map_or(Ok(found), Err)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.pieces) + self.table.heap_bytes() + self.tree.heap_bytes()
    }
}

fn table_of(pieces: &[Piece]) -> Option<AliasTable> {
    let weights = Vec::from_iter(pieces.iter().map(|piece| piece.face.area().max(0.0) * piece.density));
    (weights.iter().sum::<f64>() > 0.0).then(|| AliasTable::new(weights))
}

impl<'a> Taken<'a> {
    fn new(room: &'a Room, bounds: Bounds, budget: &mut Budget) -> Result<Self, Exhausted> {
        budget.spend(room.avoid.len() * STEPS_PER_PIECE)?;
        let boxes = Vec::from_iter(room.avoid.iter().map(|ball| Bounds::around([ball.center]).grown(ball.radius)));
        let avoid_tree = if boxes.is_empty() { BoxTree::default() } else { BoxTree::new(&boxes) };
        Ok(Self { room, avoid_tree, placed: HashMap::default(), side: room.min_distance.max(bounds.rounding()) })
    }

    /// Whether `spot` is on `face` and meets every constraint, however a client reads it.
    #[inline]
    fn is_free(&self, spot: Spot, face: &Face, budget: &mut Budget) -> Result<bool, Exhausted> {
        let Room { near, avoid, min_distance, precision } = self.room;
        let points = precision.readings(spot.point);
        if !triangle_holds(face.corners(), points[0])
            || (points[1] != points[0] && !triangle_holds(face.corners(), points[1]))
        {
            return Ok(false);
        }
        if near.is_none() && avoid.is_empty() && *min_distance == 0.0 {
            return Ok(true);
        }
        // No reading of a float is farther than this from the spot, in space.
        let size = spot.point.x.abs().max(spot.point.y.abs()).max(spot.height.abs());
        let slack = if *precision == Precision::F32 { 4.0 * f64::from(f32::EPSILON) * size } else { 0.0 };
        let is_near = near.is_none_or(|near| Ball { radius: (near.radius - slack).max(0.0), ..near }.has_inside(spot));
        Ok(is_near
            && !self.any(spot.point, budget, |ball| Ball { radius: ball.radius + slack, ..ball }.has_inside(spot))?)
    }

    /// Whether `test` passes any ball that may hold `point`.
    fn any(&self, point: Point, budget: &mut Budget, test: impl Fn(Ball) -> bool) -> Result<bool, Exhausted> {
        let mut steps = 0;
        let mut counted = |ball| {
            steps += 2;
            test(ball)
        };
        let visit = |index: u32| {
            if counted(self.room.avoid[index as usize]) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut is_found = self.avoid_tree.search(|bounds| bounds.contains(point), visit).is_break();
        if !is_found && !self.placed.is_empty() {
            let [x, y] = self.square(point);
            let squares = [0, -1, 1].into_iter().flat_map(|across| [0, -1, 1].map(|up| [x + across, y + up]));
            let mut spots = squares.filter_map(|square| self.placed.get(&square)).flatten();
            let radius = self.room.min_distance;
            is_found = spots.any(|spot| counted(Ball { center: spot.point, height: Some(spot.height), radius }));
        }
        budget.spend(steps + STEPS_PER_DRAW).map(|()| is_found)
    }

    fn square(&self, point: Point) -> [i64; 2] {
        [point.x, point.y].map(|axis| (axis / self.side).floor() as i64)
    }

    fn place(&mut self, spot: Spot) {
        if self.room.min_distance > 0.0 {
            self.placed.entry(self.square(spot.point)).or_default().push(spot);
        }
    }

    /// The halves of `pieces` that may have a free point.
    fn tightened(&self, pieces: &[Piece], budget: &mut Budget) -> Result<Vec<Piece>, Exhausted> {
        let mut halves = Vec::new();
        for piece in pieces {
            budget.spend(2 * STEPS_PER_PIECE)?;
            let mut spots = piece.face.0;
            let side = |corner: usize| spots[corner].point.distance(spots[(corner + 1) % 3].point);
            let longest = (0..3).max_by(|&one, &other| side(one).total_cmp(&side(other))).unwrap_or_default();
            let epsilon = if self.room.precision == Precision::F32 { f64::from(f32::EPSILON) } else { f64::EPSILON };
            if side(longest) <= 16.0 * epsilon * piece.face.bounds().magnitude().max(f64::MIN_POSITIVE) {
                continue;
            }
            spots.rotate_left(longest);
            let ([a, b, c], middle) = (spots, spots[0].toward(spots[1], 0.5));
            for face in [Face([a, middle, c]), Face([middle, b, c])] {
                let is_in_one = |ball: Ball| face.0.iter().all(|&spot| ball.has_inside(spot));
                if self.room.near.is_none_or(|near| near.may_reach(&face))
                    && !self.any(middle.point, budget, is_in_one)?
                {
                    budget.reserve(&mut halves, 1)?;
                    halves.push(Piece { face, ..*piece });
                }
            }
        }
        Ok(halves)
    }
}
