//! Movement with obstacles laid over the mesh, against oracles that know nothing of patches.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use super::walks::{DRAWS, disagreement};
use super::*;
use crate::geometry::navigate::mesh::sides_of;
use crate::geometry::{Avoidance, Disc};

impl TestGround {
    fn avoidance(&self, discs: &[Disc], rings: &[Vec<Point>], margin: f64) -> Avoidance {
        let regions = rings.iter().map(|ring| Arc::new(shapes::region(&polygon(ring.clone(), Vec::new())))).collect();
        Avoidance::new(&self.region, &self.mesh, discs, regions, margin, &mut budget()).unwrap()
    }
}

/// A field and what blocks it, as the rings were drawn. They cross each other, but no three vertices are in line.
struct Scene {
    field: Vec<Point>,
    blocks: Vec<Vec<Point>>,
}

impl Scene {
    const TOLERANCE: f64 = 1e-9;

    fn random(rng: &mut Rng) -> (Self, TestGround, Avoidance) {
        let center = |rng: &mut Rng| Point::new(rng.unit() - 0.5, rng.unit() - 0.5) * 90.0;
        let stars = |rng: &mut Rng, count, radius| -> Vec<_> {
            let one = |_| {
                let center = center(rng);
                star(rng, center, radius, 5)
            };
            (0..count).map(one).collect()
        };
        let (field, rocks, zones) = (star(rng, Point::default(), 90.0, 12), stars(rng, 5, 14.0), stars(rng, 2, 40.0));
        let discs: Vec<_> = (0..2).map(|_| Disc { center: center(rng), radius: 2.0 + 14.0 * rng.unit() }).collect();
        let ground = TestGround::new(&polygon(field.clone(), rocks.clone())).unwrap();
        let avoidance = ground.avoidance(&discs, &zones, 0.0);

        let around = |disc: &Disc| -> Vec<Point> {
            let angles = (0..24).map(|side| TAU * (f64::from(side) + 0.5) / 24.0);
            angles.map(|at| disc.center + Point::new(at.cos(), at.sin()) * (disc.radius / (PI / 24.0).cos())).collect()
        };
        let blocks = rocks.into_iter().chain(zones).chain(discs.iter().map(around)).collect();
        (Self { field, blocks }, ground, avoidance)
    }

    fn edges_of(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
        (0..ring.len()).map(|index| (ring[index], ring[(index + 1) % ring.len()]))
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        self.blocks.iter().chain([&self.field]).flat_map(|ring| Self::edges_of(ring))
    }

    /// How far `point` is inside `ring`, or a negative distance if it is outside.
    fn depth(ring: &[Point], point: Point) -> f64 {
        let (mut inside, mut distance) = (false, f64::INFINITY);
        for (a, b) in Self::edges_of(ring) {
            inside ^= (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
            let along = ((point - a).dot(b - a) / (b - a).dot(b - a)).clamp(0.0, 1.0);
            distance = distance.min(point.distance(a + (b - a) * along));
        }
        if inside { distance } else { -distance }
    }

    fn is_free(&self, point: Point) -> bool {
        Self::depth(&self.field, point) > -Self::TOLERANCE
            && self.blocks.iter().all(|ring| Self::depth(ring, point) < Self::TOLERANCE)
    }

    /// How far along the step it first crosses an edge, other than at either one's end.
    fn first_crossing(&self, from: Point, to: Point) -> Option<f64> {
        let is_between = |fraction: f64| fraction > Self::TOLERANCE && fraction < 1.0 - Self::TOLERANCE;
        let crossing = |(a, b): (Point, Point)| {
            let turn = (to - from).cross(b - a);
            let (on_step, on_edge) = ((a - from).cross(b - a) / turn, (a - from).cross(to - from) / turn);
            (turn.abs() > Self::TOLERANCE && is_between(on_step) && is_between(on_edge)).then_some(on_step)
        };
        self.edges().filter_map(crossing).min_by(f64::total_cmp)
    }

    fn sees(&self, from: Point, to: Point) -> bool {
        self.first_crossing(from, to).is_none() && self.is_free((from + to) * 0.5)
    }

    /// By Dijkstra's search of the visibility graph, the length of the shortest path to each of `goals`.
    fn shortest(&self, start: Point, goals: &[Point]) -> Vec<f64> {
        let vertices = self.edges().map(|edge| edge.0).filter(|&vertex| self.is_free(vertex));
        let nodes: Vec<Point> = goals.iter().copied().chain(vertices).chain([start]).collect();
        let (mut walked, mut open) = (vec![f64::INFINITY; nodes.len()], Vec::from_iter(0..nodes.len()));
        walked[nodes.len() - 1] = 0.0;
        while let Some(place) = (0..open.len()).min_by(|&a, &b| walked[open[a]].total_cmp(&walked[open[b]])) {
            let here = open.swap_remove(place);
            for &there in &open {
                let through_here = walked[here] + nodes[here].distance(nodes[there]);
                if through_here < walked[there] && self.sees(nodes[here], nodes[there]) {
                    walked[there] = through_here;
                }
            }
        }
        walked[..goals.len()].to_vec()
    }

    fn free_point(&self, rng: &mut Rng) -> Point {
        let mut points = std::iter::repeat_with(|| Point::new(rng.unit() - 0.5, rng.unit() - 0.5) * 180.0);
        points.find(|&point| self.is_free(point)).unwrap()
    }
}

#[test]
fn paths_past_obstacles_are_as_short_as_the_visibility_graphs() {
    let (mut longer, mut cut_off) = (0, 0);
    for index in 0..40 {
        let rng = &mut Seed::from_text("avoid").stream(index);
        let (scene, ground, avoidance) = Scene::random(rng);
        let (start, goals) = (scene.free_point(rng), [(); 12].map(|()| scene.free_point(rng)));
        let [mut mover, mut float_mover] = PRECISIONS.map(|precision| ground.mover(precision).avoiding(&avoidance));
        for (goal, shortest) in goals.into_iter().zip(scene.shortest(start, &goals)) {
            let unhindered = ground.mover(Precision::F64).path(start, goal, &mut budget()).unwrap();
            let Some(path) = mover.path(start, goal, &mut budget()).unwrap() else {
                assert_eq!(shortest, f64::INFINITY, "{index}: from {start:?} to {goal:?}");
                cut_off += usize::from(unhindered.is_some());
                continue;
            };
            assert!((length(&path) - shortest).abs() < 1e-9, "{index}: {path:?} is not {shortest} long");
            let floats = float_mover.path(start, goal, &mut budget()).unwrap().unwrap();
            assert!((length(&floats) - shortest).abs() < 1e-3, "{index}: {floats:?} is not {shortest} long");
            let mut steps = path.array_windows().chain(floats.array_windows());
            assert!(steps.all(|&[from, to]| scene.sees(from, to)), "{index}: {path:?}, {floats:?}");
            longer += usize::from(shortest > length(&unhindered.unwrap()) + 1e-6);
        }
    }
    assert!(longer > 60 && cut_off > 15, "{longer} longer paths, {cut_off} cut off");
}

#[test]
fn steps_and_nearest_points_stop_at_obstacles() {
    let (mut hits, mut covered) = (0, 0);
    for index in 0..40 {
        let rng = &mut Seed::from_text("avoid steps").stream(index);
        let (scene, ground, avoidance) = Scene::random(rng);
        let mover = ground.mover(Precision::F64).avoiding(&avoidance);
        let on_edges = scene.edges().flat_map(|(a, b)| [0.0, 0.3, 0.6].map(|at| a + (b - a) * at));
        let on_boundary: Vec<Point> = on_edges.filter(|&point| scene.is_free(point)).collect();
        for _ in 0..30 {
            let (from, to) = (scene.free_point(rng), Point::new(rng.unit() - 0.5, rng.unit() - 0.5) * 100.0);
            let (cast, crossing) = (mover.step(from, to, &mut budget()).unwrap(), scene.first_crossing(from, to));
            assert_eq!(cast.normal.is_some(), crossing.is_some(), "{index}: from {from:?} to {to:?}");
            assert!((cast.fraction - crossing.unwrap_or(1.0)).abs() < 1e-9 && scene.is_free(cast.point), "{cast:?}");
            hits += usize::from(crossing.is_some());

            let nearest = mover.nearest(to, &mut budget()).unwrap().unwrap();
            assert!(nearest.inside == scene.is_free(to) && scene.is_free(nearest.point), "{index}: {nearest:?}");
            assert!(on_boundary.iter().all(|point| point.distance(to) > nearest.boundary_distance - 1e-9));
            let moved = if nearest.inside { 0.0 } else { nearest.boundary_distance };
            assert!((nearest.point.distance(to) - moved).abs() < 1e-9, "{index}: {nearest:?}");
            covered += usize::from(!nearest.inside && ground.region.contains(to));
        }
    }
    assert!(hits > 400 && covered > 100, "{hits} hits, {covered} points in obstacles");
}

#[test]
fn avoiding_tiles_that_are_flush_with_walls_is_like_leaving_them_out() {
    let mut cut_off = 0;
    for index in 0..150 {
        let rng = &mut Seed::from_text("doors").stream(index);
        let (size, margin) = [(1.0, 0.0), (0.1, 0.0), (1.0, 0.25), (0.1, 0.03)][index as usize % 4];
        let Shape::Paths(open, fill) = tiles(rng, size) else { unreachable!() };
        let (doors, rest): (Vec<_>, Vec<_>) = open.iter().cloned().partition(|_| rng.below(8) == 0);
        let [ground, rebuilt] = [open, rest].map(|rings| {
            let outline = shapes::outline(&Shape::Paths(rings, fill));
            let allowed = if margin > 0.0 { outline.inset(margin, &mut budget()).unwrap() } else { outline };
            TestGround::of_outline(allowed).unwrap()
        });
        let avoidance = ground.avoidance(&[], &doors, margin);
        let mut mover = ground.mover(Precision::F64).avoiding(&avoidance);
        for _ in 0..6 {
            let [from, to] = [(); 2].map(|()| rebuilt.region.sampler(Precision::F64).unwrap().draw(rng));
            let found = mover.path(from, to, &mut budget()).unwrap().as_deref().map(length);
            let expected = match margin > 0.0 {
                true => rebuilt.mover(Precision::F64).path(from, to, &mut budget()).unwrap().as_deref().map(length),
                false => rebuilt.walls.shortest(from, to),
            };
            // The arcs round a corner may be cut into sides differently.
            let tolerance = 1e-9 + 0.05 * margin;
            assert!((found.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < tolerance, "{index}: {from:?}, {to:?}");
            let is_open = || ground.mover(Precision::F64).path(from, to, &mut budget()).unwrap().is_some();
            cut_off += usize::from(found.is_none() && is_open());
        }
    }
    assert!(cut_off > 100, "{cut_off}");
}

#[test]
fn a_patched_mesh_is_whole_and_knows_its_islands() {
    on_grounds(300, |ground, rng| {
        let size = ground.region.bounds().size().x;
        let disc = |_| Disc { center: ground.point(rng), radius: size * [1e-15, 1e-6, 0.02, 0.1, 0.2][rng.below(5)] };
        let discs: Vec<_> = (0..4).map(disc).collect();
        let avoidance = ground.avoidance(&discs, &[], 0.0);
        let mut mover = ground.mover(Precision::F64).avoiding(&avoidance);
        let mesh = mover.mesh;

        let mut seen = vec![false; mesh.triangle_count() as usize];
        let mut islands = Vec::new();
        for first in (0..mesh.triangle_count()).filter(|&triangle| !mover.region.is_removed(triangle)) {
            if !seen[first as usize] {
                assert!(!islands.contains(&mesh.island(first)), "two islands have one number");
                islands.push(mesh.island(first));
            }
            let mut waiting = vec![first];
            while let Some(triangle) = waiting.pop() {
                assert!(!mover.region.is_removed(triangle) && mesh.island(triangle) == mesh.island(first));
                if std::mem::replace(&mut seen[triangle as usize], true) {
                    continue;
                }
                for side in sides_of(triangle) {
                    assert!(mesh.fan(mesh.start(side)).any(|other| other == side));
                    let Some(twin) = mesh.twin(side) else { continue };
                    let [from, to] = mesh.ends(side);
                    assert_eq!((mesh.twin(twin), mesh.ends(twin)), (Some(side), [to, from]));
                    waiting.push(twin / 3);
                }
            }
        }
        for _ in 0..5 {
            let points = match mover.wander(ground.point(rng), size, rng, &mut budget()) {
                Err(MoveError::NothingInSight) => continue,
                walk => walk.unwrap(),
            };
            assert!(points.iter().all(|&point| !discs.iter().any(|disc| disc.holds(point))), "{points:?}");
        }
    });
}

/// Three rooms in a row, the last with pillars, and the doors between them.
fn three_rooms() -> (TestGround, [Vec<Point>; 2]) {
    let doors = [rectangle(10.0, 4.0, 11.0, 6.0), rectangle(21.0, 4.0, 22.0, 6.0)];
    let rooms = [0.0, 11.0, 22.0].map(|left| rectangle(left, 0.0, left + 10.0, 10.0));
    let pillars = [24.0, 26.0, 28.0].map(|left| rectangle(left, 7.0, left + 1.0, 8.0));
    let rings = rooms.into_iter().chain(doors.clone()).chain(pillars).collect();
    (TestGround::new(&Shape::Paths(rings, Fill::EvenOdd)).unwrap(), doors)
}

#[test]
fn targets_are_uniform_over_what_can_be_reached() {
    let (ground, [door, _]) = three_rooms();
    let disc = Disc { center: Point::new(14.0, 3.0), radius: 2.5 };
    let avoidance = ground.avoidance(&[disc], &[door], 0.0);
    let mut mover = ground.mover(Precision::F64).avoiding(&avoidance);
    for (x, radius) in [(9.0, f64::INFINITY), (12.0, f64::INFINITY), (12.0, 4.0)] {
        let from = Point::new(x, 6.0);
        let is_reachable = |point: &Point| {
            let is_behind_door = if x < 10.0 { point.x >= 10.0 } else { point.x <= 11.0 };
            !is_behind_door && !disc.holds(*point) && point.distance(from) <= radius
        };
        let walk = |index| mover.wander(from, radius, &mut Seed::from_text("rooms").stream(index), &mut budget());
        let drawn: Vec<_> = (0..DRAWS as u64).map(walk).map(|path| path.unwrap().pop().unwrap()).collect();
        let (sampler, rng) = (ground.region.sampler(Precision::F64).unwrap(), &mut Rng::fixed());
        let expected: Vec<_> = std::iter::repeat_with(|| sampler.draw(rng)).filter(is_reachable).take(DRAWS).collect();
        assert!(drawn.iter().all(is_reachable));
        assert!(disagreement(&drawn, &expected) < 2.0, "{x}, {radius}: {}", disagreement(&drawn, &expected));
    }
}

#[test]
fn a_path_toward_a_closed_room_ends_at_its_door() {
    let (ground, doors) = three_rooms();
    let avoidance = ground.avoidance(&[], &doors, 0.0);
    let mut mover = ground.mover(Precision::F64).avoiding(&avoidance);
    let (from, to) = (Point::new(1.0, 1.0), Point::new(30.0, 5.0));
    assert_eq!(mover.path(from, to, &mut budget()), Ok(None));
    let path = mover.path_toward(mover.enter(from, &mut budget()).unwrap(), to, &mut budget()).unwrap();
    assert!(path.len() == 2 && path[1].x < 10.0 && path[1].distance(Point::new(10.0, 5.0)) < 1e-9, "{path:?}");
}

#[test]
fn an_obstacle_costs_what_it_touches_and_no_more() {
    let pillar = |index: i32| {
        let (x, y) = (f64::from(index % 20 * 3), f64::from(index / 20 * 3));
        rectangle(x, y, x + 1.0, y + 1.0)
    };
    let hall = shapes::outline(&polygon(rectangle(-2.0, -2.0, 60.0, 60.0), (0..400).map(pillar).collect()));
    for margin in [0.0, 0.3] {
        let allowed = if margin > 0.0 { hall.inset(margin, &mut budget()).unwrap() } else { hall.clone() };
        let ground = TestGround::of_outline(allowed).unwrap();
        ground.region.triangle_tree(&mut budget()).unwrap();
        for index in 0..40 {
            // A door between two pillars, flush with their faces.
            let Point { x, y } = pillar(21 + 7 * index)[1];
            let door = Arc::new(shapes::region(&polygon(rectangle(x, y, x + 2.0, y + 1.0), Vec::new())));
            let budget = &mut Budget::new(100_000);
            let avoidance = Avoidance::new(&ground.region, &ground.mesh, &[], vec![door], margin, budget).unwrap();
            let region = ground.mover(Precision::F64).avoiding(&avoidance).region;
            let replaced = (0..ground.region.triangles().len() as u32).filter(|&it| region.is_removed(it)).count();
            assert!((1..80).contains(&replaced), "{replaced} triangles at a margin of {margin}");
        }
    }
}

#[test]
fn an_obstacle_over_everything_leaves_no_room() {
    let (ground, _) = three_rooms();
    for radius in [100.0, 1e15] {
        let avoidance = ground.avoidance(&[Disc { center: Point::default(), radius }], &[], 0.0);
        let mover = ground.mover(Precision::F64).avoiding(&avoidance);
        assert_eq!(mover.nearest(Point::new(1.0, 1.0), &mut budget()), Ok(None));
        assert_eq!(mover.step(Point::new(1.0, 1.0), Point::default(), &mut budget()), Err(MoveError::NothingInSight));
    }
}
