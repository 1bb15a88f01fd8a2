//! Where a character can stand among the faces of a level's collision shapes.
//!
//! A floor is a face that is level enough. Each loses the shadow of whatever is between its own height and a character's
//! head. The walls of a block leave only a rim, so what is inside a block is found by counting the faces above it.

use foldhash::HashMap;

use super::face::{Face, Spot, clip, indexed, left_of};
use super::relief::{MeshError, Relief, Tolerances, has_width};
use crate::budget::Budget;
use crate::geometry::exact::orient::triangle_holds;
use crate::geometry::outline::sides;
use crate::geometry::triangulate::triangulate;
use crate::geometry::union_find::UnionFind;
use crate::geometry::{Bounds, BoxTree, Fill, Outline, OutlineError, Point, Shape};

const STEPS_PER_PAIR: usize = 60;
/// Half the width of the shadow of an upright face, as a multiple of the widest gap that joining closes.
const WALL_WIDTH: f64 = 4.0;

/// The size of a character.
#[derive(Clone, Copy)]
pub(crate) struct Build {
    pub step: f64,
    pub height: f64,
}

/// Ground that a character can walk all over, and not leave.
#[derive(Default)]
pub(crate) struct Platform {
    pub faces: Vec<Face>,
    pub area: f64,
    /// How much of it has other ground beneath, as a roof or the top of a wall has.
    pub raised_area: f64,
}

/// A face, and the connected surface that it is part of.
struct Facet {
    face: Face,
    surface: usize,
}

/// Facets, each with its height above a point.
type Column<'a> = Vec<(&'a Facet, f64)>;

struct Scenery {
    facets: Vec<Facet>,
    tree: BoxTree,
    /// For each surface, the top of its highest edge that no other face shares. Above that it is closed.
    open_up_to: Vec<f64>,
    tolerances: Tolerances,
    build: Build,
}

/// Each shell is the faces of one shape. One that faces up is counter-clockwise.
pub(crate) fn platforms(shells: Vec<Vec<Face>>, build: Build, budget: &mut Budget) -> Result<Vec<Platform>, MeshError> {
    let scenery = Scenery::new(shells, build);
    let mut free = Vec::new();
    for floor in scenery.facets.iter().map(|facet| facet.face).filter(|face| scenery.is_floor(face)) {
        for face in scenery.free_part(floor, budget)? {
            if !scenery.is_inside_a_block(&face, budget)? {
                budget.reserve(&mut free, 1)?;
                free.push(face);
            }
        }
    }
    let (relief, _) = Relief::new(free, |_| 0, scenery.tolerances, budget)?;
    let mut joined = UnionFind::new(relief.face_count());
    for index in 0..relief.face_count() as u32 {
        for other in relief.layered.neighbours(index) {
            joined.join(index as usize, other as usize);
        }
    }
    let (mut platforms, mut numbers) = (Vec::<Platform>::new(), HashMap::default());
    for index in 0..relief.face_count() {
        let number = *numbers.entry(joined.root(index)).or_insert(platforms.len());
        platforms.resize_with(platforms.len().max(number + 1), Platform::default);
        let (platform, face) = (&mut platforms[number], relief.face(index as u32));
        platform.faces.push(face);
        platform.area += face.area();
        platform.raised_area += if scenery.has_ground_beneath(&face, budget)? { face.area() } else { 0.0 };
    }
    Ok(platforms)
}

impl Scenery {
    fn new(shells: Vec<Vec<Face>>, build: Build) -> Self {
        let tolerances = Tolerances::new(&shells.concat(), build.step, 0.0);
        let (mut facets, mut open_up_to) = (Vec::new(), Vec::new());
        for mut faces in shells {
            // A sheet that only faces down is ground that was wound the other way.
            if faces.iter().all(|face| face.area() <= 0.0) {
                faces.iter_mut().for_each(|face| face.0.swap(1, 2));
            }
            let (spots, corners) = indexed(faces.iter().copied());
            let (mut surfaces, mut balance) = (UnionFind::new(spots.len()), HashMap::<[u32; 2], i32>::default());
            for [from, to] in corners.as_chunks::<3>().0.iter().flat_map(|triangle| sides(triangle)) {
                surfaces.join(from as usize, to as usize);
                *balance.entry([from.min(to), from.max(to)]).or_default() += to.cmp(&from) as i32;
            }
            let first = open_up_to.len();
            open_up_to.resize(first + spots.len(), f64::NEG_INFINITY);
            for end in balance.into_iter().filter(|&(_, count)| count != 0).flat_map(|(ends, _)| ends) {
                let highest = &mut open_up_to[first + surfaces.root(end as usize)];
                *highest = highest.max(spots[end as usize].height);
            }
            let surface_of = corners.iter().step_by(3).map(|&corner| first + surfaces.root(corner as usize));
            facets.extend(faces.into_iter().zip(surface_of).map(|(face, surface)| Facet { face, surface }));
        }
        let tree = BoxTree::new(&Vec::from_iter(facets.iter().map(|facet| facet.face.bounds())));
        Self { facets, tree, open_up_to, tolerances, build }
    }

    /// Whether it faces up, and rises by at most 45 degrees, which is what both engines let a character climb.
    fn is_floor(&self, face: &Face) -> bool {
        has_width(face, self.tolerances.rounding) && gradient(face).distance(Point::default()) <= 1.001
    }

    fn near(&self, around: Bounds, budget: &mut Budget) -> Result<Vec<&Facet>, OutlineError> {
        let found = self.tree.all(|bounds| bounds.intersects(around));
        budget.spend(STEPS_PER_PAIR * (1 + found.len()))?;
        Ok(found.into_iter().map(|index| &self.facets[index as usize]).collect())
    }

    /// What is left of a floor once the shadows of all that is in a character's way are taken from it.
    fn free_part(&self, floor: Face, budget: &mut Budget) -> Result<Vec<Face>, OutlineError> {
        let near = self.near(floor.bounds().grown(WALL_WIDTH * self.tolerances.blur), budget)?;
        let shadows = Vec::from_iter(near.into_iter().flat_map(|facet| self.shadows(&facet.face, &floor)));
        if shadows.is_empty() {
            return Ok(vec![floor]);
        }
        let mut outline_of = |rings| match Outline::repair(&Shape::Paths(rings, Fill::NonZero), usize::MAX, budget) {
            Err(OutlineError::NoArea) => Ok(Outline::default()),
            outcome => outcome.map(|(outline, _)| outline),
        };
        let (whole, shaded) = (outline_of(vec![floor.corners().into()])?, outline_of(shadows)?);
        let free = whole.difference(&shaded, budget)?;
        let spot = |vertex: u32| {
            let point = free.vertices()[vertex as usize];
            Spot { point, height: floor.height_at(point) }
        };
        Ok(triangulate(&free, budget)?.into_iter().map(|triangle| Face(triangle.map(spot))).collect())
    }

    /// Counter-clockwise rings around the part of `other` that is in the way on `floor`.
    fn shadows(&self, other: &Face, floor: &Face) -> Vec<Vec<Point>> {
        let (Build { step, height }, blur, slope) = (self.build, self.tolerances.blur, gradient(floor));
        let above = |spot: Spot| spot.height - floor.0[0].height - slope.dot(spot.point - floor.0[0].point);
        let reach = WALL_WIDTH * blur;
        let nearby = sides(&floor.corners()).fold(other.0.to_vec(), |rest, side| {
            clip(&rest, |spot| left_of(side)(spot) + reach * side[0].distance(side[1]))
        });
        // Another floor takes this one's place from its foot up. Anything else is stepped over where it is low.
        let is_floor = self.is_floor(other);
        let lowest = if is_floor { 0.0 } else { step + blur };
        let in_the_way = clip(&clip(&nearby, |spot| above(spot) - lowest), |spot| height - blur - above(spot));
        if !in_the_way.iter().any(|&spot| above(spot) > blur) {
            return Vec::new();
        }
        let mut ring = Vec::from_iter(in_the_way.iter().map(|spot| spot.point));
        if other.area() < 0.0 {
            ring.reverse();
        }
        let is_upright = !is_floor && !has_width(&other.counter_clockwise(), blur);
        let chords = ring.iter().flat_map(|&from| ring.iter().map(move |&to| [from, to]));
        let longest = chords.max_by(|one, other| one[0].distance(one[1]).total_cmp(&other[0].distance(other[1])));
        let strip =
            longest.filter(|[from, to]| !is_floor && from != to).map(|[from, to]| from.strip_to(to, reach).into());
        strip.into_iter().chain((!is_upright).then_some(ring)).collect()
    }

    /// The facets over or under a point of `face`.
    fn column(&self, face: &Face, budget: &mut Budget) -> Result<(Spot, Column<'_>), OutlineError> {
        // Off centre, since in a regular level the centre of one face is often on the edge of another.
        let spot = face.0[0].toward(face.0[1], 0.437).toward(face.0[2], 0.319);
        let height_of = |facet: &Facet| {
            let wound = facet.face.counter_clockwise();
            (wound.area() > 0.0 && triangle_holds(wound.corners(), spot.point)).then(|| wound.height_at(spot.point))
        };
        let near = self.near(Bounds::around([spot.point]), budget)?.into_iter();
        Ok((spot, near.filter_map(|facet| Some((facet, height_of(facet)? - spot.height))).collect()))
    }

    /// Going up from inside a closed surface, one leaves it once more often than one enters it.
    fn is_inside_a_block(&self, face: &Face, budget: &mut Budget) -> Result<bool, OutlineError> {
        let ((spot, column), mut exits) = (self.column(face, budget)?, HashMap::<usize, f64>::default());
        for (facet, _) in column.into_iter().filter(|&(_, above)| above > self.build.step) {
            *exits.entry(facet.surface).or_default() += facet.face.area().signum();
        }
        let is_closed = |surface: usize| self.open_up_to[surface] <= spot.height + self.build.step;
        Ok(exits.into_iter().any(|(surface, count)| count > 0.0 && is_closed(surface)))
    }

    fn has_ground_beneath(&self, face: &Face, budget: &mut Budget) -> Result<bool, OutlineError> {
        let (_, column) = self.column(face, budget)?;
        Ok(column.into_iter().any(|(facet, above)| above < -self.build.step && self.is_floor(&facet.face)))
    }
}

/// How fast a face rises along each axis of the plane.
fn gradient(Face([a, b, c]): &Face) -> Point {
    let (one, other) = (b.point - a.point, c.point - a.point);
    let rises = other * (b.height - a.height) - one * (c.height - a.height);
    Point::new(rises.y, -rises.x) * one.cross(other).recip()
}
