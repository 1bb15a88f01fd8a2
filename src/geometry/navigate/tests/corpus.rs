//! The chain that games run, on real and notoriously awkward polygons.

use std::path::Path;

use serde_json::Value;

use super::*;

const STEPS: usize = 10_000;

fn polygons() -> Vec<(String, Shape)> {
    let corpus = std::env::var("ZONEKEEPER_CORPUS").expect("ZONEKEEPER_CORPUS should name the folder of test data");
    let files = ["earcut", "tg"].map(|folder| std::fs::read_dir(Path::new(&corpus).join("polygons").join(folder)));
    let read = |file: std::io::Result<std::fs::DirEntry>| {
        let path = file.unwrap().path();
        let json: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let rings: Vec<Vec<[f64; 2]>> =
            serde_json::from_value(json.get("coordinates").unwrap_or(&json).clone()).unwrap();
        let mut rings = rings.into_iter().map(|ring| ring.into_iter().map(|[x, y]| Point::new(x, y)).collect());
        (path.file_name().unwrap().display().to_string(), polygon(rings.next().unwrap_or_default(), rings.collect()))
    };
    files.into_iter().flat_map(Result::unwrap).map(read).collect()
}

/// Thinner than rounding all along, so that no step can go anywhere and no segment of floats can follow it.
fn is_hairline(ground: &TestGround) -> bool {
    ground.region.area() < 1e-12 * ground.region.bounds().magnitude().powi(2)
}

/// Each step starts where the last one ended, as a client read it.
fn run_chains(precision: Precision, step: impl Fn(&mut Navigator, Point, f64, &mut Rng) -> Vec<Point>) {
    let mut count = 0;
    for (name, shape) in polygons() {
        let Some(ground) = TestGround::new(&shape) else { continue };
        let (region, rng) = (&ground.region, &mut Seed::from_text(&name).stream(0));
        let (mut mover, mut here) = (ground.mover(precision), region.sampler(precision).unwrap().draw(rng));
        let (size, mut travelled) = (region.bounds().size().x + region.bounds().size().y, 0.0);
        for index in 0..STEPS {
            let reach = size * if index % 100 == 0 { 2.0 } else { 0.05 };
            let points = step(&mut mover, here, reach, rng);
            assert!(points.iter().all(|&point| region.contains_as(point, precision)), "{name}: {points:?}");
            let next = precision.readings(points[points.len() - 1])[index % 2];
            travelled += here.distance(next);
            here = next;
        }
        assert!(travelled > region.area().sqrt() || is_hairline(&ground), "{name}: the mover is stuck at {here:?}");
        count += 1;
    }
    assert!(count >= 60, "only {count} polygons");
}

fn wander(mover: &mut Navigator, from: Point, reach: f64, rng: &mut Rng) -> Vec<Point> {
    mover.wander(from, reach, rng, &mut budget()).unwrap()
}

fn dash(mover: &mut Navigator, from: Point, reach: f64, rng: &mut Rng) -> Vec<Point> {
    let to = from + Point::new(rng.unit() - 0.5, rng.unit() - 0.5) * (4.0 * reach);
    vec![mover.step(from, to, &mut budget()).unwrap().point]
}

#[test]
#[ignore = "needs the corpus"]
fn chains_in_doubles_are_never_refused_and_never_leave() {
    run_chains(Precision::F64, wander);
    run_chains(Precision::F64, dash);
}

#[test]
#[ignore = "needs the corpus"]
fn chains_in_floats_are_never_refused_and_never_leave() {
    run_chains(Precision::F32, wander);
    run_chains(Precision::F32, dash);
}

#[test]
#[ignore = "needs the corpus"]
fn paths_stay_inside_and_are_shortest() {
    for (name, shape) in polygons() {
        let Some(ground) = TestGround::new(&shape) else { continue };
        let (size, rng) = (ground.walls.0.len(), &mut Seed::from_text(&name).stream(1));
        for _ in 0..10 {
            let (from, to) = (ground.point(rng), ground.point(rng));
            let [exact, rounded] = PRECISIONS.map(|precision| ground.mover(precision).path(from, to, &mut budget()));
            let (exact, rounded) = (exact.unwrap(), rounded.unwrap_or_else(|error| panic!("{name}: {error:?}")));
            assert_eq!(exact.is_some(), rounded.is_some(), "{name}: from {from:?} to {to:?}");
            // The visibility graph takes cubic time.
            if size < 250 {
                let (found, shortest) = (exact.as_deref().map_or(-1.0, length), ground.walls.shortest(from, to));
                assert!((found - shortest.unwrap_or(-1.0)).abs() <= 1e-11 * found.abs(), "{name}: {exact:?}");
            }
            assert!(exact.is_none_or(|path| ground.walls.allow(&path)), "{name}: from {from:?} to {to:?}");
            let Some(rounded) = rounded else { continue };
            assert!(rounded.len() >= 2, "{name}: {rounded:?}");
            assert!(
                rounded.iter().all(|&point| ground.region.contains_as(point, Precision::F32)),
                "{name}: {rounded:?}"
            );
            if is_hairline(&ground) {
                continue;
            }
            for reading in 0..2 {
                let path: Vec<_> = rounded.iter().map(|&point| Precision::F32.readings(point)[reading]).collect();
                assert!(ground.walls.allow(&path), "{name}: {rounded:?}");
            }
        }
    }
}
