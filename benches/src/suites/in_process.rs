//! `LocalZones` from C#, on .NET and on Mono: against what a game would write for itself, and against the Rust library.
//!
//! `clients/csharp/Bench` and the C library must have been built. The two programs take turns on one core.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zonekeeper::geometry::{Bounds, Point};
use zonekeeper::{AreaSpec, Atlas, Budget, LocateOptions, MoveOptions};

use super::tracking::{self, POINTS};
use crate::harness::Figure::Seconds;
use crate::harness::shapes::{self, Random};
use crate::harness::{CSHARP, Report, Target, client_command, median, seconds};

const TURNS: usize = 15;
const TICKS: usize = 10;
const SINGLE_CALLS: usize = 20_000;
const PATHS: usize = 100;
const MARGIN: f64 = 0.5;

/// The outlines that are tested: an id, a name, and how many times the speed of a crossing test is the target.
const OUTLINES: [(&str, &str, f64); 3] =
    [("small", "32 vertices", 1.0), ("ri", "Rhode Island", 1.0), ("tx", "Texas", 50.0)];

/// The seconds that some work took, and a number that sums up its results.
type Turn = (f64, f64);

pub fn run(report: &mut Report) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let inputs = Inputs::write(folder.path())?;
    for [runtime, program, assembly] in CSHARP {
        let mut child = client_command(program, assembly)
            .arg("local")
            .arg(folder.path())
            .env("LD_LIBRARY_PATH", std::env::current_exe()?.with_file_name(""))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let mut csharp = CSharp { runtime, input, output: BufReader::new(output).lines() };
        let outcome = single_calls(report, &mut csharp).and_then(|()| batches(report, &mut csharp, &inputs));
        drop(csharp);
        child.wait()?;
        outcome?;
    }
    Ok(())
}

fn single_calls(report: &mut Report, csharp: &mut CSharp) -> Result<()> {
    let runtime = csharp.runtime;
    let each = |time: f64| Seconds(time / SINGLE_CALLS as f64);
    for (id, name, least) in OUTLINES {
        let [ours, theirs] =
            csharp.race(&format!("contains {id}"), 0.0, |it| it.turn(&format!("crossing {id}"), true))?;
        let work = format!("`Contains` from C# on {runtime}, one call: {name}");
        report.row(&work, each(ours), "a crossing test in C#", each(theirs), Target::Faster(least));
    }
    // The mean longitude of either's points is the state's, to within a hundredth of a degree.
    let [ours, theirs] = csharp.race("sample ri", 0.01, |it| it.turn("rejection ri", true))?;
    let work = format!("one random point from C# on {runtime}: Rhode Island");
    report.row(&work, each(ours), "drawing in its bounds until that test passes", each(theirs), Target::Faster(10.0));
    Ok(())
}

fn batches(report: &mut Report, csharp: &mut CSharp, inputs: &Inputs) -> Result<()> {
    let Inputs { atlas, ticks, steps, trips } = inputs;
    let runtime = csharp.runtime;
    let mut row = |work: &str, command: &str, count: usize, library: &dyn Fn() -> Result<f64>| -> Result<()> {
        let times = csharp.race(command, 0.0, |_| {
            let mut sum = Ok(0.0);
            Ok((seconds(|| sum = library()), sum?))
        })?;
        let [ours, theirs] = times.map(|time| Seconds(time / count as f64));
        report.row(
            &format!("{work} from C# on {runtime}, with no garbage"),
            ours,
            "the Rust library",
            theirs,
            Target::Within(1.3),
        );
        Ok(())
    };
    let world = atlas.world("tick").context("no world")?;
    row("a tick", "tick", TICKS, &|| {
        let locate = |tick: &[[f64; 2]]| {
            world.locate_all(tick.iter().copied(), &LocateOptions::default(), &mut Budget::unlimited())
        };
        ticks.chunks(POINTS).map(|tick| Ok(locate(tick)?.items().len() as f64)).sum()
    })?;
    let state = atlas.area("shapes", AreaSpec::zone("ri"))?;
    row("5,000 raycasts on Rhode Island", "raycasts ri", 1, &|| {
        let budget = &mut Budget::unlimited();
        let mut mover = state.mover(&MoveOptions::default(), budget)?;
        steps.chunks(2).map(|ends| Ok(mover.raycast(ends[0], ends[1], budget)?.fraction)).sum()
    })?;
    let forest = atlas.area("shapes", AreaSpec::zone("forest").margin(MARGIN))?;
    row("100 paths among 100 trees", "paths forest", 1, &|| {
        let budget = &mut Budget::unlimited();
        let mut mover = forest.mover(&MoveOptions::default(), budget)?;
        trips.chunks(2).map(|ends| Ok(mover.path(ends[0], ends[1], budget)?.points.len() as f64)).sum()
    })
}

/// What both programs work on.
struct Inputs {
    atlas: Atlas,
    ticks: Vec<[f64; 2]>,
    steps: Vec<[f64; 2]>,
    trips: Vec<[f64; 2]>,
}

impl Inputs {
    /// Makes them, and writes them as `clients/csharp/Bench/Local.cs` reads them.
    fn write(folder: &Path) -> Result<Self> {
        let save = |name: &str, points: &[Point]| -> Result<Vec<[f64; 2]>> {
            let pairs = Vec::from_iter(points.iter().map(|point| [point.x, point.y]));
            let bytes = Vec::from_iter(pairs.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
            Ok(std::fs::write(folder.join(name), bytes).map(|()| pairs)?)
        };
        let (bounds, rings, mut random) = tracking::strewn_rings(2000);
        let ticks = save("ticks", &random.points_in(bounds, TICKS * POINTS))?;
        let zone =
            |world: &str, id: &str, ring: &[Point]| json!({"world": world, "id": id, "polygon": shapes::to_json(ring)});
        let mut zones =
            Vec::from_iter(rings.iter().enumerate().map(|(at, ring)| zone("tick", &format!("zone-{at}"), ring)));

        let real = shapes::real_outlines()?;
        for (id, name, _) in OUTLINES {
            let ring = real.iter().find(|outline| outline.name == name).map_or(&rings[0], |outline| &outline.ring);
            zones.push(zone("shapes", id, ring));
            save(&format!("{id}.ring"), ring)?;
            save(&format!("{id}.points"), &random.points_in(shapes::region(ring)?.bounds(), SINGLE_CALLS))?;
        }
        zones.push(forest(&mut random));
        let file = json!({"zones": zones}).to_string();
        std::fs::write(folder.join("zones.json"), &file)?;

        let atlas = Atlas::load(&file)?;
        let ends = |id: &str, count: usize| {
            let ends = atlas.area("shapes", AreaSpec::zone(id))?.sample(2 * count, "ends")?;
            save(
                &format!("{id}.ends"),
                &Vec::from_iter(ends.iter().map(|end| end.to_array()).map(|[x, y, _]| Point::new(x, y))),
            )
        };
        Ok(Self { steps: ends("ri", POINTS)?, trips: ends("forest", PATHS)?, ticks, atlas })
    }
}

fn forest(random: &mut Random) -> Value {
    let bounds = Bounds { min: Point::default(), max: Point::new(100.0, 100.0) };
    let tree = |center| shapes::to_json(&shapes::polar(center, 8, |_| 1.5));
    let trees = Value::from_iter(random.points_in(bounds, 100).into_iter().map(tree));
    json!({"world": "shapes", "id": "forest", "polygon": [[0, 0], [100, 0], [100, 100], [0, 100]], "holes": trees})
}

/// A running `Bench local`.
struct CSharp {
    runtime: &'static str,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

impl CSharp {
    fn turn(&mut self, command: &str, may_make_garbage: bool) -> Result<Turn> {
        writeln!(self.input, "{command}")?;
        let line = self.output.next().context("the C# program has ended")??;
        let numbers: Vec<f64> = line.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        let [seconds, garbage, sum] = numbers.try_into().ok().context("it did not write three numbers")?;
        ensure!(may_make_garbage || garbage == 0.0, "{command} made {garbage} bytes of garbage");
        Ok((seconds, sum))
    }

    /// The median seconds of `command` and of `peer`, after a turn to warm up. Their sums must agree within `tolerance`.
    fn race(
        &mut self,
        command: &str,
        tolerance: f64,
        mut peer: impl FnMut(&mut Self) -> Result<Turn>,
    ) -> Result<[f64; 2]> {
        let mut turns = Vec::new();
        for turn in 0..=TURNS {
            let ((ours, sum), (theirs, expected)) = (self.turn(command, turn == 0)?, peer(self)?);
            ensure!((sum - expected).abs() <= tolerance, "{command} gave {sum}, and its peer {expected}");
            turns.push([ours, theirs]);
        }
        Ok([0, 1].map(|side| median(turns[1..].iter().map(|times| times[side]).collect())))
    }
}
