use super::*;
use crate::geometry::tests::shapes::ring;

pub const DRAWS: usize = 20_000;

fn targets(ground: &TestGround, from: Point, radius: f64) -> Vec<Point> {
    let mut mover = ground.mover(Precision::F64);
    let walk = |index| mover.wander(from, radius, &mut Seed::from_text("walks").stream(index), &mut budget());
    (0..DRAWS as u64).map(walk).map(|path| path.unwrap().pop().unwrap()).collect()
}

/// The greatest gap between two samples' distributions along an axis, in units where 2 is rare (Kolmogorov, Smirnov).
pub fn disagreement(first: &[Point], second: &[Point]) -> f64 {
    let along = |axis: fn(&Point) -> f64| {
        let mut merged: Vec<_> =
            first.iter().map(|p| (axis(p), 1)).chain(second.iter().map(|p| (axis(p), -1))).collect();
        merged.sort_by(|a, b| a.0.total_cmp(&b.0));
        merged.iter().fold((0i32, 0), |(lead, most), entry| (lead + entry.1, lead.abs().max(most))).1
    };
    f64::from(along(|point| point.x).max(along(|point| point.y))) / (2.0 * DRAWS as f64).sqrt()
}

/// Three thin spokes of unequal width, one opening into a room, and a separate island close by.
fn spokes() -> TestGround {
    let parts = vec![
        rectangle(-5.0, 0.0, 30.0, 0.01),
        rectangle(0.0, -20.0, 0.03, 20.0),
        ring(&[(0.0, 0.0), (8.0, 7.9), (7.9, 8.0)]),
        rectangle(7.0, 7.0, 40.0, 40.0),
        rectangle(1.0, -2.0, 1.5, -1.0),
    ];
    TestGround::new(&Shape::Paths(parts, Fill::NonZero)).unwrap()
}

/// Uniform by plain rejection from the whole region.
fn reference(ground: &TestGround, keep: impl Fn(Point) -> bool) -> Vec<Point> {
    let (sampler, rng) = (ground.region.sampler(Precision::F64).unwrap(), &mut Rng::fixed());
    let on_main_island = |point: Point| point.x < 0.5 || point.y > -0.5;
    std::iter::repeat_with(|| sampler.draw(rng))
        .filter(|&point| on_main_island(point) && keep(point))
        .take(DRAWS)
        .collect()
}

#[test]
fn targets_are_uniform_over_the_island_within_the_radius() {
    let ground = spokes();
    // The first is drawn mostly from the cover, the second from the square, and the others from the island.
    for (from, radius) in [((0.01, 0.005), 12.0), ((9.0, 9.0), 8.0), ((9.0, 9.0), 30.0), ((9.0, 9.0), f64::INFINITY)] {
        let from = Point::new(from.0, from.1);
        let (drawn, expected) = (targets(&ground, from, radius), reference(&ground, |p| p.distance(from) <= radius));
        assert!(drawn.iter().all(|target| target.distance(from) <= radius && (target.x < 0.5 || target.y > -0.5)));
        assert!(disagreement(&drawn, &expected) < 2.0, "{radius}: {}", disagreement(&drawn, &expected));
    }
}

#[test]
fn a_uniform_direction_and_distance_is_rejected() {
    let (ground, from) = (spokes(), Point::new(12.0, 12.0));
    let pulled_in = |target: Point| from + (target - from) * (target.distance(from) / 5.0);
    let biased: Vec<_> = targets(&ground, from, 5.0).into_iter().map(pulled_in).collect();
    assert!(disagreement(&biased, &reference(&ground, |point| point.distance(from) <= 5.0)) > 5.0);
}

#[test]
fn a_target_in_a_millionth_of_the_disc_costs_no_more_than_another() {
    let parts = vec![rectangle(0.0, 0.0, 100.0, 1e-9), rectangle(99.0, 0.0, 1e4, 1e4)];
    let ground = TestGround::new(&Shape::Paths(parts, Fill::NonZero)).unwrap();
    let walk = |index| {
        let rng = &mut Seed::from_text("corridor").stream(index);
        ground.mover(Precision::F64).wander(Point::default(), 50.0, rng, &mut Budget::new(2_000)).unwrap()
    };
    let mean = (0..1000).map(|index| length(&walk(index))).sum::<f64>() / 1000.0;
    assert!((mean - 25.0).abs() < 2.0, "{mean}");
}

#[test]
fn chains_of_walks_and_steps_never_leave_their_island() {
    on_grounds(300, |ground, rng| {
        let size = ground.region.bounds().size();
        for precision in PRECISIONS {
            let (mut mover, start) = (ground.mover(precision), ground.point(rng));
            let mut here = match mover.wander(start, f64::INFINITY, rng, &mut budget()) {
                Err(MoveError::NoPointFits) if precision == Precision::F32 => continue,
                walk => walk.unwrap().pop().unwrap(),
            };
            for step in 0..30 {
                let reach = size.x * [0.01, 0.3, 3.0][rng.below(3)];
                let to = here + Point::new(rng.unit() - 0.5, rng.unit() - 0.5) * reach;
                let points = match step % 2 {
                    0 => mover.wander(here, reach, rng, &mut budget()).unwrap(),
                    _ => vec![mover.step(here, to, &mut budget()).unwrap().point],
                };
                assert!(points.iter().all(|&point| ground.region.contains_as(point, precision)), "{points:?}");
                let next = precision.readings(points[points.len() - 1])[rng.below(2)];
                assert!(mover.path(here, next, &mut budget()).unwrap().is_some(), "from {here:?} to {next:?}");
                here = next;
            }
        }
    });
}
