//! Samples are uniform between triangles and within them, and the test that says so rejects biased samplers.

use super::shapes::{self, polygon, rectangle, ring};
use crate::geometry::{Point, Precision, Region, Rng, Seed};

const SAMPLES: usize = 200_000;

/// A comb with teeth of unequal size and a hole, on whole numbers, so that every unit cell is wholly in or out.
fn comb() -> Region {
    let outer =
        [(0, 0), (20, 0), (20, 12), (19, 12), (19, 3), (17, 3), (17, 5), (14, 5), (14, 2), (12, 2), (12, 14), (0, 14)];
    let outer = ring(&outer.map(|(x, y)| (f64::from(x), f64::from(y))));
    shapes::region(&polygon(outer, vec![rectangle(2.0, 3.0, 3.0, 5.0)]))
}

/// The chi-squared statistic over the comb's unit cells, in standard deviations from its mean.
fn deviation(region: &Region, draw: impl Fn(&mut Rng) -> Point) -> f64 {
    let mut counts = [[0.0; 14]; 20];
    for index in 0..SAMPLES {
        let point = draw(&mut Seed::from_text("uniform").stream(index as u64));
        counts[(point.x as usize).min(19)][(point.y as usize).min(13)] += 1.0;
    }
    let expected = SAMPLES as f64 / region.area();
    let cells = (0..20).flat_map(|x| (0..14).map(move |y| (x, y)));
    let inside = cells.filter(|&(x, y)| region.contains(Point::new(x as f64 + 0.5, y as f64 + 0.5)));
    let statistic: f64 = inside.map(|(x, y)| (counts[x][y] - expected) * (counts[x][y] - expected) / expected).sum();
    let freedom = region.area() - 1.0;
    (statistic - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn samples_are_uniform() {
    let comb = comb();
    for precision in [Precision::F64, Precision::F32] {
        let sampler = comb.sampler(precision).unwrap();
        let deviation = deviation(&comb, |rng| sampler.draw(rng));
        assert!(deviation.abs() < 3.5, "{deviation}");
    }
}

#[test]
fn picking_triangles_with_equal_odds_is_rejected() {
    let comb = comb();
    let biased = |rng: &mut Rng| {
        let [a, b, c] = comb.corners(rng.below(comb.triangles().len()));
        a + (b + (c - b) * rng.unit() - a) * rng.unit().sqrt()
    };
    assert!(deviation(&comb, biased) > 100.0);
}

#[test]
fn picking_a_point_between_an_edge_and_the_centroid_is_rejected() {
    let comb = comb();
    let biased = |rng: &mut Rng| {
        let [a, b, c] = comb.corners(comb.sampling_table().triangles.pick(rng));
        let (from, to) = [(a, b), (b, c), (c, a)][rng.below(3)];
        let on_edge = from + (to - from) * rng.unit();
        on_edge + ((a + b + c) * (1.0 / 3.0) - on_edge) * rng.unit()
    };
    assert!(deviation(&comb, biased) > 100.0);
}

#[test]
fn successive_samples_are_independent() {
    let square = shapes::region(&polygon(rectangle(-1.0, -1.0, 1.0, 1.0), Vec::new()));
    let mut points = vec![Point::default(); SAMPLES];
    square.sampler(Precision::F64).unwrap().fill(Seed::from_text("pairs"), 0, &mut points);
    // Each coordinate has variance 1/3, so each term has variance 2/9.
    let sum: f64 = points.windows(2).map(|pair| pair[0].dot(pair[1])).sum();
    assert!(sum.abs() < 3.5 * (SAMPLES as f64 * 2.0 / 9.0).sqrt(), "{sum}");
}

#[test]
fn a_seed_gives_the_same_points_in_every_release() {
    let mut points = [Point::default(); 2];
    comb().sampler(Precision::F64).unwrap().fill(Seed::from_text("ducks"), 0, &mut points);
    assert_eq!(
        points.map(|point| [point.x, point.y]),
        [[15.34047120940115, 2.0697049154524816], [14.334778787802115, 1.6903903995257266]]
    );
}
