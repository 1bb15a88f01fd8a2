//! A program written against release 0.1.0, which uses every public item that it had. It must compile unchanged.

use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;
use std::net::SocketAddr;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use zonekeeper::geometry::{
    Bounds, Budget, Exhausted, Fill, Location, Outline, OutlineError, Point, Polygon, Precision, Region, Repair,
    RepairKind, Ring, Sampler, Seed, Shape,
};
use zonekeeper::{Server, StartError, run_command_line};

const ORIGIN: Point = Point::new(0.0, 0.0);

fn square(min: f64, max: f64) -> Vec<Point> {
    [(min, min), (max, min), (max, max), (min, max)].map(|(x, y)| Point { x, y }).to_vec()
}

fn pond() -> Result<Region, OutlineError> {
    let shape = Shape::Polygons(vec![Polygon { outer: square(0.0, 10.0), holes: vec![square(4.0, 6.0)] }]);
    let (outline, repairs): (Outline, Vec<Repair>) = Outline::repair(&shape, 1000_usize, &mut Budget::unlimited())?;
    assert_eq!(repairs, []);
    Region::new(outline, &mut Budget::new(1_000_000_u64))
}

#[test]
fn a_region_answers_about_points() -> Result<(), OutlineError> {
    let pond = pond()?;
    let Bounds { min, max } = pond.bounds();
    assert_eq!((min, max, pond.bounds().size(), pond.area()), (ORIGIN, Point::new(10.0, 10.0), max - min, 96.0));
    assert!(pond.bounds().contains(max) && !pond.bounds().contains(max + max * 0.1));
    assert_eq!((ORIGIN.distance(Point::new(3.0, 4.0)), Point::MAX_COORDINATE), (5.0, 1e15));

    let outline: &Outline = pond.outline();
    let (vertices, triangles): (&[Point], &[[u32; 3]]) = (outline.vertices(), pond.triangles());
    assert_eq!((vertices.len(), triangles.len(), outline.is_empty()), (8, 8, false));
    let rings: Vec<_> = outline.rings().map(|Ring { points, is_hole, .. }| (points.len(), is_hole)).collect();
    assert_eq!(rings, [(4, false), (4, true)]);

    let points = [1.0, 4.0, 5.0].map(|at| Point::new(at, at));
    let names = points.map(|point| match pond.locate(point) {
        Location::Interior => "interior",
        Location::Boundary => "boundary",
        Location::Exterior => "exterior",
    });
    assert_eq!(names, ["interior", "boundary", "exterior"]);
    let mut inside = [false; 3];
    pond.contains_all(&points, &mut inside);
    assert_eq!(inside, [true, true, false]);
    assert_eq!(points.map(|point| pond.contains(point)), inside);
    assert_eq!(points.map(|point| pond.locate(point).is_inside()), inside);
    let (location, angle): (Location, Option<f64>) = pond.angle_sum(points[0]);
    assert_eq!((location, angle.map(f64::round)), (Location::Interior, Some(360.0)));
    Ok(())
}

#[test]
fn a_seed_gives_the_points_that_it_gave() -> Result<(), OutlineError> {
    let pond = pond()?;
    for precision in [Precision::F64, Precision::F32] {
        let sampler: Sampler<'_> = pond.sampler(precision).unwrap();
        let mut points = [Point::default()];
        sampler.fill(Seed::from_text("ducks"), 2_u64, &mut points);
        let expected = match precision {
            Precision::F64 => Point::new(7.217133663334672, 1.0844828355641916),
            Precision::F32 => Point::new(7.217133522033691, 1.0844827890396118),
        };
        assert_eq!(points, [expected]);
    }
    Ok(())
}

#[test]
fn a_shape_is_mended_or_refused() {
    let repair = |shape: &Shape, crossings| Outline::repair(shape, crossings, &mut Budget::unlimited());
    let bow_tie = [(0.0, 0.0), (2.0, 2.0), (2.0, 0.0), (0.0, 2.0)].map(|(x, y)| Point::new(x, y)).to_vec();
    for fill in [Fill::EvenOdd, Fill::NonZero] {
        let (Fill::EvenOdd | Fill::NonZero) = fill;
        let shape = Shape::Paths(vec![bow_tie.clone()], fill);
        let mended @ Repair { kind, at, count, .. } = repair(&shape, 10).unwrap().1[0];
        assert_eq!((kind, at, count), (RepairKind::Crossing, Point::new(1.0, 1.0), 1_usize));
        assert!(mended.to_string().contains("cross"), "{mended}");
        assert_eq!(repair(&shape, 0).unwrap_err(), OutlineError::TooManyCrossings);
    }
    let _ = [
        RepairKind::RepeatedPoint,
        RepairKind::Spike,
        RepairKind::Overlap,
        RepairKind::StrayHole,
        RepairKind::JoinedParts,
    ];

    let far = Shape::Paths(vec![square(0.0, 1e16)], Fill::NonZero);
    assert_eq!(repair(&far, 10).unwrap_err(), OutlineError::OutOfRange);
    assert_eq!(Region::new(Outline::default(), &mut Budget::unlimited()).unwrap_err(), OutlineError::NoArea);
}

#[test]
fn a_budget_stops_work() {
    let squares = (0..10_000).map(|at| square(f64::from(2 * at), f64::from(2 * at + 1)));
    let shape = Shape::Paths(squares.collect(), Fill::EvenOdd);
    let past = Instant::now() - Duration::from_millis(1);
    for (mut budget, cause) in [
        (Budget::new(1), Exhausted::Work),
        (Budget::unlimited().until(past), Exhausted::Time),
        (Budget::unlimited().cancelled_by(Arc::new(AtomicBool::new(true))), Exhausted::Cancelled),
    ] {
        assert_eq!(Outline::repair(&shape, 10, &mut budget).unwrap_err(), OutlineError::Exhausted(cause));
        assert_eq!(OutlineError::from(cause), OutlineError::Exhausted(cause));
    }
}

#[tokio::test]
async fn a_server_runs_inside_the_program() -> Result<(), StartError> {
    fn sendable<F: Future + Send>(future: F) -> F {
        future
    }
    let server: Server = sendable(Server::start(["--listen", "127.0.0.1:0", "--store", "memory"])).await?;
    let address: SocketAddr = server.address();
    assert!(std::net::TcpStream::connect(address).is_ok());
    sendable(server.stop()).await;
    assert!(Server::start(vec!["--no-such-flag".to_owned()]).await.unwrap_err().to_string().contains("--no-such-flag"));
    Ok(())
}

/// Compiles only while each type keeps its traits.
const _: fn() = || {
    fn shared<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    fn cloned<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    fn compared<T: Clone + PartialEq + Debug + Send + Sync>() {}
    fn copied<T: Copy + Debug + Send + Sync>() {}
    fn defaulted<T: Default>() {}
    fn equated<T: Copy + Eq + Debug + Send + Sync>() {}
    fn hashed<T: Copy + Eq + Hash + Debug + Send + Sync>() {}
    fn error<T: Error + Send + Sync + 'static>() {}
    fn sent<T: Debug + Send + Sync>() {}

    let _ = [shared::<Region>, cloned::<Budget>, sent::<Server>];
    let _ = [
        compared::<Point>,
        compared::<Bounds>,
        compared::<Repair>,
        compared::<Outline>,
        compared::<Polygon>,
        compared::<Shape>,
    ];
    let _ = [copied::<Point>, copied::<Bounds>, copied::<Repair>, copied::<Ring<'_>>, copied::<Sampler<'_>>];
    let _ = [defaulted::<Point>, defaulted::<Outline>, defaulted::<Polygon>, defaulted::<Precision>];
    let _ = [equated::<Seed>, equated::<Fill>, equated::<RepairKind>, equated::<Exhausted>, equated::<OutlineError>];
    let _ = [hashed::<Location>, hashed::<Precision>];
    let _ = [error::<Exhausted>, error::<OutlineError>, error::<StartError>];
    let _: fn() -> ExitCode = run_command_line;
};
