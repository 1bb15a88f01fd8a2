//! The geometry core in process, against `tg` and `geo`.

use std::hint::black_box;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use geo::Contains;
use geo::algorithm::indexed::IntervalTreeMultiPolygon;
use zonekeeper::geometry::{Point, Precision, Region, Seed};

use crate::harness::Figure::{Bytes, Seconds};
use crate::harness::shapes::{self, Named, Random};
use crate::harness::{Report, Target, median, memory, race, seconds};

const POINTS: usize = 200_000;
const ROUNDS: usize = 9;

/// A ring in `tg`, with its fastest index.
struct Tg(*mut tg_geom_sys::tg_ring);

impl Tg {
    fn new(ring: &[Point]) -> Result<Self> {
        let closed: Vec<_> =
            ring.iter().chain(ring.first()).map(|&Point { x, y }| tg_geom_sys::tg_point { x, y }).collect();
        // SAFETY: the pointer and the length describe `closed`, which `tg` copies.
        let ring = unsafe {
            tg_geom_sys::tg_ring_new_ix(closed.as_ptr(), closed.len().try_into()?, tg_geom_sys::tg_index_TG_YSTRIPES)
        };
        ensure!(!ring.is_null(), "tg is out of memory");
        Ok(Self(ring))
    }

    fn contains(&self, point: Point) -> bool {
        // SAFETY: the ring is alive, and `tg` documents that a ring may be used as a geometry.
        unsafe { tg_geom_sys::tg_geom_intersects_xy(self.0.cast(), point.x, point.y) }
    }
}

impl Drop for Tg {
    fn drop(&mut self) {
        // SAFETY: the ring is not used again.
        unsafe { tg_geom_sys::tg_ring_free(self.0) }
    }
}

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
    let tg = Tg::new(ring)?;
    let polygon = geo::Polygon::new(ring.iter().map(|point| (point.x, point.y)).collect(), Vec::new());
    let geo = IntervalTreeMultiPolygon::new(&polygon.into());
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
        report.row(&work, Seconds(near.single), near.peer, Seconds(near.theirs), Target::Faster(1.0));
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
        // Rejection gets fewer points where it needs many tries for each.
        let share = region.area() / (region.bounds().size().x * region.bounds().size().y);
        let (mut ours, mut theirs) =
            (vec![Point::default(); POINTS], vec![Point::default(); (POINTS as f64 * share) as usize]);
        let mut random = Random(2);
        let mut reject = || {
            std::iter::repeat_with(|| random.point_in(region.bounds()))
                .find(|&point| tg.contains(point))
                .unwrap_or_default()
        };
        let [drawn, rejected] = race(
            ROUNDS,
            [&mut || sampler.fill(Seed::from_text(name), 0, &mut ours), &mut || theirs.fill_with(&mut reject)],
        );
        ensure!(
            ours.iter().all(|&point| tg.contains(point)) && theirs.iter().all(|&point| region.contains(point)),
            "a sample is outside"
        );

        let (drawn, rejected) = (Seconds(drawn / ours.len() as f64), Seconds(rejected / theirs.len() as f64));
        report.row(&format!("`sample`, a point: {name}"), drawn, "rejection with `tg`", rejected, Target::Faster(5.0));
        times.push(drawn);
    }
    report.row("`sample`, a point: thin spiral", times[times.len() - 1], "the octagon", times[0], Target::Within(2.0));
    Ok(())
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
