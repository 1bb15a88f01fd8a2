//! The geometry core in process, against `tg`, `geo` and `earcut`.

use std::hint::black_box;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use geo::Contains;
use zonekeeper::geometry::{Bounds, Point, Precision, Region, Seed};

use crate::harness::Figure::{Bytes, Seconds};
use crate::harness::shapes::{self, Named, Random};
use crate::harness::{Report, Target, median, memory, race, seconds};
use crate::peers::{EarcutSampler, Tg, geo_interval_tree};

const POINTS: usize = 200_000;
const ROUNDS: usize = 9;

/// The octagon, the real outlines and the spiral.
fn outlines() -> Result<Vec<Named>> {
    let mut all = vec![Named { name: "octagon", ring: shapes::polar(Point::default(), 8, |_| 10.0) }];
    all.extend(shapes::real_outlines()?);
    all.push(Named { name: "thin spiral", ring: shapes::thin_spiral() });
    Ok(all)
}

/// Seconds a point.
struct Times {
    single: f64,
    batch: f64,
    peer: &'static str,
    theirs: f64,
}

fn time_contains(ring: &[Point], region: &Region, points: &[Point]) -> Result<Times> {
    let (tg, geo) = (Tg::new(ring)?, geo_interval_tree(ring));
    fn each(points: &[Point], answers: &mut [bool], contains: impl Fn(Point) -> bool) {
        points.iter().zip(answers).for_each(|(&point, answer)| *answer = contains(point));
    }

    let mut answers = [(); 4].map(|()| vec![false; points.len()]);
    let [single, batch, by_tg, by_geo] = &mut answers;
    let [single, batch, by_tg, by_geo] = race(
        ROUNDS,
        [
            &mut || each(points, single, |point| region.contains(point)),
            &mut || region.contains_all(points, batch),
            &mut || each(points, by_tg, |point| tg.contains(point)),
            &mut || each(points, by_geo, |Point { x, y }| geo.contains(&geo::Coord { x, y })),
        ],
    )
    .map(|total| total / points.len() as f64);
    ensure!(answers.iter().all(|other| *other == answers[0]), "the answers differ");
    let (peer, theirs) = if by_tg < by_geo { ("`tg`", by_tg) } else { ("`geo`", by_geo) };
    Ok(Times { single, batch, peer, theirs })
}

/// Points within 0.01% of the bounds' width from a random place on a random edge.
fn points_near_the_boundary(ring: &[Point], region: &Region, random: &mut Random) -> Vec<Point> {
    let reach = region.bounds().size().x * 1e-4;
    let near = |_| {
        let edge = (random.unit() * ring.len() as f64) as usize;
        let (a, b) = (ring[edge], ring[(edge + 1) % ring.len()]);
        let (sin, cos) = (random.unit() * std::f64::consts::TAU).sin_cos();
        a + (b - a) * random.unit() + Point::new(cos, sin) * (reach * random.unit())
    };
    (0..POINTS).map(near).collect()
}

pub fn contains(report: &mut Report) -> Result<()> {
    let mut random = Random(1);
    let (mut near_rows, mut batches) = (Vec::new(), Vec::new());
    for Named { name, ring } in outlines()? {
        let region = shapes::region(&ring)?;
        let spread = time_contains(&ring, &region, &random.points_in(region.bounds(), POINTS))?;
        let target = Target::Faster(if name == "octagon" { 3.0 } else { 5.0 });
        report.row(
            &format!("`contains`, one point in the bounds: {name}"),
            Seconds(spread.single),
            spread.peer,
            Seconds(spread.theirs),
            target,
        );
        batches.push([spread.batch, spread.theirs]);
        near_rows.push((name, time_contains(&ring, &region, &points_near_the_boundary(&ring, &region, &mut random))?));
    }
    for (name, near) in near_rows {
        let work = format!("`contains`, one point by the boundary: {name}");
        let is_real = !matches!(name, "octagon" | "thin spiral");
        let target = Target::Faster(if is_real { 5.0 } else { 1.0 });
        report.row(&work, Seconds(near.single), near.peer, Seconds(near.theirs), target);
    }
    let real = &batches[1..batches.len() - 1];
    let [ours, theirs] =
        [0, 1].map(|who| Seconds((real.iter().map(|times| times[who].ln()).sum::<f64>() / real.len() as f64).exp()));
    let work = "`contains` in batches, a point: geometric mean of the real outlines";
    report.row(work, ours, "the faster of `tg` and `geo`", theirs, Target::Faster(10.0));
    Ok(())
}

pub fn sample(report: &mut Report) -> Result<()> {
    let mut times = Vec::new();
    for Named { name, ring } in outlines()? {
        let (region, tg) = (shapes::region(&ring)?, Tg::new(&ring)?);
        let sampler = region.sampler(Precision::F64).context("no sampler")?;
        let peer = EarcutSampler::new(&ring);
        let (mut ours, mut theirs) = (vec![Point::default(); POINTS], vec![Point::default(); POINTS]);
        let [drawn, by_peer] = race(
            ROUNDS,
            [&mut || sampler.fill(Seed::from_text(name), 0, &mut ours), &mut || peer.fill(Random(2), &mut theirs)],
        )
        .map(|total| Seconds(total / POINTS as f64));
        ensure!(ours.iter().chain(&theirs).all(|&point| tg.contains(point)), "a sample is outside {name}");
        ensure!(are_spread_alike(&ours, &theirs, region.bounds()), "the samples of {name} are spread differently");

        let work = format!("`sample`, a point: {name}");
        report.row(&work, drawn, "`earcut` with an alias table", by_peer, Target::Faster(1.0));
        times.push(drawn);
    }
    report.row("`sample`, a point: thin spiral", times[times.len() - 1], "the octagon", times[0], Target::Within(2.0));
    Ok(())
}

/// Whether two samples of one size agree, within five standard deviations, in each of 16 by 16 cells.
fn are_spread_alike(one: &[Point], other: &[Point], bounds: Bounds) -> bool {
    const SIDE: usize = 16;
    let line = |offset: f64, size: f64| ((offset / size * SIDE as f64) as usize).min(SIDE - 1);
    let [one, other] = [one, other].map(|points| {
        let mut counts = [0.0_f64; SIDE * SIDE];
        for offset in points.iter().map(|&point| point - bounds.min) {
            counts[line(offset.y, bounds.size().y) * SIDE + line(offset.x, bounds.size().x)] += 1.0;
        }
        counts
    });
    one.iter().zip(other).all(|(one, other)| (one - other).abs() <= 5.0 * (one + other).sqrt())
}

/// Prints the seconds and the peak bytes that compiling a coastline takes, in a process that has done nothing else.
pub fn compile_once(vertices: &str) -> Result<()> {
    let count: usize = vertices.parse()?;
    // Bays within bays, down to a few vertices long, as on a real coast.
    let octaves: Vec<f64> = std::iter::successors(Some(3.0), |waves| Some(waves * 2.0 + 1.0))
        .take_while(|waves| *waves < count as f64 / 4.0)
        .collect();
    let ring = shapes::polar(Point::default(), count, |angle| {
        1.0 + octaves.iter().map(|waves| (angle * waves + waves).sin() / waves).sum::<f64>()
    });
    let before = memory(std::process::id(), "VmRSS")?;
    let mut region = None;
    let time = seconds(|| region = Some(shapes::region(black_box(&ring))));
    ensure!(region.transpose()?.is_some_and(|region| region.triangles().len() == count - 2), "the triangles are wrong");
    println!("[{time}, {}]", memory(std::process::id(), "VmHWM")? - before);
    Ok(())
}

pub fn compile(report: &mut Report) -> Result<()> {
    let mut runs: [Vec<[f64; 2]>; 2] = Default::default();
    for _ in 0..5 {
        for (runs, vertices) in runs.iter_mut().zip(["100000", "1000000"]) {
            runs.push(serde_json::from_slice(
                &Command::new(std::env::current_exe()?).args(["--compile", vertices]).output()?.stdout,
            )?);
        }
    }
    let [small, large] = runs.map(|runs| [0, 1].map(|figure| median(runs.iter().map(|run| run[figure]).collect())));
    let (peer, target) = ("100,000 vertices", Target::Within(15.0));
    report.row("compiling 1,000,000 vertices: time", Seconds(large[0]), peer, Seconds(small[0]), target);
    report.row("compiling 1,000,000 vertices: peak memory", Bytes(large[1]), peer, Bytes(small[1]), target);
    Ok(())
}
