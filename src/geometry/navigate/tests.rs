//! Seeded property tests of movement, against an oracle that knows nothing of triangles.

mod avoid;
mod corpus;
mod entry;
mod large;
mod oracle;
mod paths;
mod steps;
mod walks;

use super::{MeshPoint, MoveError, NavMesh, Navigator};
use crate::budget::Budget;
use crate::geometry::tests::shapes::{self, polygon, random_shape, rectangle, star};
use crate::geometry::{Fill, Outline, Point, Precision, Region, Rng, Seed, Shape};
use oracle::Walls;

const PRECISIONS: [Precision; 2] = [Precision::F64, Precision::F32];

struct TestGround {
    region: Region,
    mesh: NavMesh,
    walls: Walls,
}

impl TestGround {
    fn new(shape: &Shape) -> Option<Self> {
        Self::of_outline(shapes::outline(shape))
    }

    fn of_outline(outline: Outline) -> Option<Self> {
        let region = Region::new(outline, &mut Budget::unlimited()).ok()?;
        let mesh = NavMesh::new(&region, &mut Budget::unlimited()).unwrap();
        Some(Self { walls: Walls::new(region.outline()), region, mesh })
    }

    fn mover(&self, precision: Precision) -> Navigator<'_> {
        Navigator::new(&self.region, &self.mesh, precision)
    }

    /// A point inside: often a vertex, or halfway between two, where coincidences are most likely.
    fn point(&self, rng: &mut Rng) -> Point {
        let vertices = self.region.outline().vertices();
        let [a, b] = [(); 2].map(|()| vertices[rng.below(vertices.len())]);
        let special = [a, (a + b) * 0.5, (a + b) * 0.5][rng.below(3)];
        let uniform = self.region.sampler(Precision::F64).unwrap().draw(rng);
        if rng.below(3) > 0 && self.region.contains(special) { special } else { uniform }
    }
}

impl Navigator<'_> {
    fn path(&mut self, from: Point, to: Point, budget: &mut Budget) -> Result<Option<Vec<Point>>, MoveError> {
        self.path_between(self.enter(from, budget)?, self.enter(to, budget)?, budget)
    }

    fn step(&self, from: Point, to: Point, budget: &mut Budget) -> Result<super::raycast::Cast, MoveError> {
        self.raycast(self.enter(from, budget)?, to, budget)
    }

    fn wander(
        &mut self,
        from: Point,
        radius: f64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Vec<Point>, MoveError> {
        Ok(points_of(self.wander_from(self.enter(from, budget)?, radius, rng, budget)?))
    }
}

/// Far more than any query here needs, so that a search that does not end fails instead of hanging.
fn budget() -> Budget {
    Budget::new(50_000_000)
}

/// Square tiles, whose corners line up and touch everywhere.
fn tiles(rng: &mut Rng, size: f64) -> Shape {
    let cells = (0..7).flat_map(|x| (0..7).map(move |y| (f64::from(x), f64::from(y))));
    let open = cells.filter(|_| rng.below(4) > 0);
    Shape::Paths(
        open.map(|(x, y)| rectangle(x * size, y * size, (x + 1.0) * size, (y + 1.0) * size)).collect(),
        Fill::NonZero,
    )
}

fn field_with_rocks(rng: &mut Rng) -> Shape {
    let rock = |rng: &mut Rng| {
        let centre = Point::new(rng.unit() - 0.5, rng.unit() - 0.5) * 100.0;
        star(rng, centre, 12.0, 6)
    };
    polygon(star(rng, Point::default(), 150.0, 20), (0..8).map(|_| rock(rng)).collect())
}

/// Runs `check` on `count` grounds of every awkward kind.
fn on_grounds(count: u64, mut check: impl FnMut(&TestGround, &mut Rng)) {
    for index in 0..count {
        let rng = &mut Seed::from_text("grounds").stream(index);
        let shape = match index % 8 {
            0 => tiles(rng, 1.0),
            1 => tiles(rng, 0.1),
            2 => field_with_rocks(rng),
            3 => random_shape(rng, |point| point * 30.0 + Point::new(1000.0, -700.0)),
            _ => random_shape(rng, |point| point),
        };
        if let Some(ground) = TestGround::new(&shape) {
            println!("ground {index}");
            check(&ground, rng);
        }
    }
}

fn length(path: &[Point]) -> f64 {
    path.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// The path that one run of the search finds with no index, or no points between islands.
fn path_with(mover: &mut Navigator, taut: bool, start: MeshPoint, goal: MeshPoint) -> Vec<Point> {
    let mesh = mover.mesh;
    let Some(bends) =
        mover.search.first_found(&[taut], &mesh, None, [start, goal], f64::INFINITY, &mut budget()).unwrap()
    else {
        return Vec::new();
    };
    let bends = bends.iter().map(|&corner| mesh.corner(corner).point);
    [start.point].into_iter().chain(bends).chain([goal.point]).collect()
}

impl Navigator<'_> {
    fn path_between(
        &mut self,
        start: MeshPoint,
        goal: MeshPoint,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Point>>, MoveError> {
        Ok(self.route(start, goal, f64::INFINITY, budget)?.map(points_of))
    }

    fn path_toward(&mut self, start: MeshPoint, to: Point, budget: &mut Budget) -> Result<Vec<Point>, MoveError> {
        self.path_between(
            start,
            self.nearest_on_islands(&self.islands_from(start, &super::NO_HOPS, budget)?, to, budget)?,
            budget,
        )?
        .ok_or(MoveError::NoPointFits)
    }
}

fn points_of(route: Vec<MeshPoint>) -> Vec<Point> {
    route.iter().map(|located| located.point).collect()
}
