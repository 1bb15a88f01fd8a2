//! Shortest paths: on a game's map against the `polyanya` crate and Detour, among pillars, and past obstacles that move.

use std::io::{Seek, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zonekeeper::{AreaSpec, Atlas, Budget, MoveOptions, Mover, Purpose};

use crate::harness::Figure::Seconds;
use crate::harness::shapes::Random;
use crate::harness::{Client, Figure, Report, Server, Target, median, seconds};

/// A start and a goal.
pub type Trip = [[f64; 2]; 2];

/// How often each program runs the queries on Aurora. They take turns.
pub const ROUNDS: usize = 3;
/// Raycasts are so quick that each round casts every ray this often.
const RAY_REPEATS: usize = 10;

/// One program's turn at a list of trips.
pub struct Round {
    pub seconds_to_prepare: f64,
    pub seconds: f64,
    /// For each trip, the length of its path or the fraction of its raycast.
    pub answers: Vec<f64>,
}

/// The median time of one query.
pub fn each(rounds: &[Round]) -> Figure {
    Seconds(median(rounds.iter().map(|round| round.seconds / round.answers.len() as f64).collect()))
}

/// A game's map, with its own queries.
pub struct Aurora {
    pub file: String,
    pub polygons: Vec<Vec<[f64; 2]>>,
    pub trips: Vec<Trip>,
}

impl Aurora {
    pub fn read() -> Result<Self> {
        let corpus = std::env::var("ZONEKEEPER_CORPUS").context("set ZONEKEEPER_CORPUS to the folder of test data")?;
        let (file, trips_file) = (format!("{corpus}/paths/aurora-merged.mesh"), format!("{corpus}/paths/aurora.scen"));
        let polygons = polygons_of(&std::fs::read_to_string(&file)?)?;
        let trip = |line: &str| {
            let numbers = line.split_whitespace().skip(4).map(str::parse).collect::<Result<Vec<f64>, _>>()?;
            let [x, y, to_x, to_y, _] = numbers[..] else { anyhow::bail!("not a query: {line}") };
            Ok([[x, y], [to_x, to_y]])
        };
        let trips = std::fs::read_to_string(trips_file)?.lines().skip(1).map(trip).collect::<Result<_>>()?;
        Ok(Self { file, polygons, trips })
    }
}

pub fn on_aurora(report: &mut Report) -> Result<()> {
    let Aurora { file, polygons, trips } = Aurora::read()?;
    compare_paths(report, &polygons, &file, &trips)?;
    compare_raycasts(report, &polygons, &file, &trips)
}

fn compare_paths(report: &mut Report, polygons: &[Vec<[f64; 2]>], mesh_file: &str, trips: &[Trip]) -> Result<()> {
    let (mut ours, mut polyanya, mut detour) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.push(our_round(&atlas_of(polygons, "nonzero")?, trips, path_length)?);
        polyanya.push(peer_round("polyanya", &[mesh_file], trips)?);
        detour.push(peer_round("detour", &[mesh_file, "path"], trips)?);
    }
    let mut excesses = Vec::new();
    for (index, trip) in trips.iter().enumerate() {
        let [ours, polyanya, detour] = [&ours, &polyanya, &detour].map(|rounds| rounds[0].answers[index]);
        // Their lengths are sums of floats.
        ensure!((ours - polyanya).abs() <= 1e-5 * ours, "{trip:?} is {ours} long, and {polyanya} by polyanya");
        ensure!(ours - detour <= 1e-5 * ours, "{trip:?} is {ours} long, and only {detour} by Detour");
        excesses.push(100.0 * (detour / ours - 1.0));
    }
    let work = "`path` on the map Aurora, the mean of 2,990, in process";
    report.row(work, each(&ours), "`polyanya`", each(&polyanya), Target::Faster(5.0));
    let (mean, worst) = (excesses.iter().sum::<f64>() / trips.len() as f64, excesses.into_iter().fold(0.0, f64::max));
    let peer = format!("Detour, whose paths are {mean:.1}% longer on average and {worst:.0}% at worst");
    report.row("the same", each(&ours), &peer, each(&detour), Target::None);

    let preparing = |rounds: &[Round]| Seconds(median(rounds.iter().map(|round| round.seconds_to_prepare).collect()));
    let work = "preparing Aurora's polygons for paths, once";
    report.row(work, preparing(&ours), "`polyanya`", preparing(&polyanya), Target::None);
    report.row("the same", preparing(&ours), "Detour", preparing(&detour), Target::None);
    Ok(())
}

fn compare_raycasts(report: &mut Report, polygons: &[Vec<[f64; 2]>], mesh_file: &str, trips: &[Trip]) -> Result<()> {
    // The trips join corners of tiles, so many graze a wall, where the two may differ. These start inside the tiles.
    let rays: Vec<Trip> = trips.iter().map(|&[[x, y], to]| [[x + 0.382, y + 0.707], to]).collect();
    let rays = rays.repeat(RAY_REPEATS);
    let (mut ours, mut detour, mut located) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.push(our_round(&atlas_of(polygons, "nonzero")?, &rays, |mover, [from, to], budget| {
            Ok(mover.raycast(from, to, budget)?.fraction)
        })?);
        detour.push(peer_round("detour", &[mesh_file, "raycast"], &rays)?);
        located.push(peer_round("detour", &[mesh_file, "raycast-located"], &rays)?);
    }
    for (ray, (ours, theirs)) in rays.iter().zip(ours[0].answers.iter().zip(&detour[0].answers)) {
        ensure!((ours - theirs).abs() < 1e-3, "{ray:?} gets {ours} of the way, and {theirs} by Detour");
    }
    let work = "`raycast` on Aurora, toward the same goals, in process";
    report.row(work, each(&ours), "Detour", each(&detour), Target::Faster(1.5));
    report.row("the same", each(&ours), "Detour, told the start's polygon", each(&located), Target::None);
    Ok(())
}

/// Pillars in rows leave long lanes in sight, and very many ways that are all but equally short.
pub fn among_pillars(report: &mut Report) -> Result<()> {
    let square = |x: f64, y: f64, side: f64| vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side]];
    let hall = |jitter: f64| {
        let mut random = Random(3);
        let mut place = |line: i32| f64::from(2 * line + 1) + jitter * (random.unit() - 0.5);
        let pillars = (0..120 * 120).map(|index| square(place(index % 120), place(index / 120), 1.0));
        atlas_of(&pillars.chain([square(0.0, 0.0, 241.0)]).collect::<Vec<_>>(), "evenodd")
    };
    let (halls, mut pairs) = ([hall(0.0)?, hall(0.8)?], Vec::new());
    for goal in
        [[240.5, 240.5], [240.5, 180.5], [240.5, 120.5], [240.5, 102.5], [240.5, 60.5], [240.5, 20.5], [80.5, 240.5]]
    {
        let [regular, jittered] = halls.each_ref().map(|hall| our_round(hall, &[[[0.25, 0.5], goal]; 10], path_length));
        pairs.push([regular?, jittered?]);
    }
    let ratio = |[regular, jittered]: &[Round; 2]| regular.seconds / jittered.seconds;
    let [regular, jittered] = pairs.into_iter().max_by(|a, b| ratio(a).total_cmp(&ratio(b))).context("no goals")?;
    let work = "`path` across 120 × 120 regular pillars, the worst of seven goals, in process";
    let (ours, theirs) = (Seconds(regular.seconds_to_prepare), Seconds(jittered.seconds_to_prepare));
    report.row(work, each(&[regular]), "jittered", each(&[jittered]), Target::Within(3.0));
    report.row("preparing those pillars for paths, once", ours, "jittered", theirs, Target::None);
    Ok(())
}

pub fn past_obstacles(report: &mut Report) -> Result<()> {
    const TICKS: i32 = 15;
    let server = Server::start("memory", &[])?;
    let client = &mut server.client()?;
    plant(client, "few", 10, 10)?;
    plant(client, "many", 40, 25)?;
    // Ten bosses pace to and fro across the straight line from the start to the goal.
    let bosses = |tick: i32| {
        let at =
            move |boss: i32| [0.0, 3.0 * f64::from(tick + boss).sin()].map(|aside| f64::from(14 + 8 * boss) + aside);
        (0..10).map(at)
    };
    let mut path = |world: &str, avoid: Value| -> Result<(f64, f64)> {
        let body = json!({
            "world": world, "exclude_tag": "solid", "margin": 0.5, "avoid": avoid,
            "queries": [{"from": [1, 1], "to": [99, 99]}],
        });
        let (body, mut reply) = (body.to_string(), Ok(Vec::new()));
        let time = seconds(|| reply = client.send("POST", "/zones/ground/path", body.as_bytes()).map(<[u8]>::to_vec));
        let reply: Value = serde_json::from_slice(&reply?)?;
        ensure!(reply["results"][0]["found"] == true, "no path: {reply}");
        Ok((time, reply["results"][0]["length"].as_f64().context("no length")?))
    };

    let (mut few, mut many, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
    for tick in 0..TICKS {
        let avoid: Value = bosses(tick).map(|point| json!({"point": point, "radius": 2})).collect();
        let (among_few, among_many) = (path("few", avoid.clone())?, path("many", avoid)?);
        ensure!((among_few.1 - among_many.1).abs() < 1e-6, "the two paths differ");
        few.push(among_few.0);
        many.push(among_many.0);
        lengths.push(among_many.1);
    }
    let (mut writer, mut rebuilds) = (server.client()?, Vec::new());
    for (tick, avoided) in (0..TICKS).zip(lengths) {
        for (boss, center) in bosses(tick).enumerate() {
            let zone = json!({"circle": {"center": center, "radius": 1.5}, "tags": ["solid"]});
            writer.json("PUT", &format!("/zones/boss-{boss}?world=many"), &zone)?;
        }
        let (time, excluded) = path("many", json!([]))?;
        ensure!((excluded - avoided).abs() < 0.1, "the path is {excluded} long after a rebuild, and not {avoided}");
        rebuilds.push(time);
    }
    let (work, ours) =
        ("`path` past 10 `avoid` circles that move every tick, among 1,000 trees", Seconds(median(many)));
    report.row(work, ours, "rebuilding the area", Seconds(median(rebuilds)), Target::Faster(50.0));
    report.row("the same", ours, "among 100 trees", Seconds(median(few)), Target::Within(3.0));
    Ok(())
}

/// Ground with a tree in each square of 10 by 10. A square's tree is in the same place in every world.
fn plant(client: &mut Client, world: &str, columns: u32, rows: u32) -> Result<()> {
    let tree = |index: u32| {
        let (column, row) = (index % columns, index / columns);
        let mut random = Random(u64::from(1000 * column + row));
        let center = [column, row].map(|line| f64::from(10 * line + 3) + 4.0 * random.unit());
        json!({"id": format!("tree-{index}"), "circle": {"center": center, "radius": 1}, "tags": ["solid"]})
    };
    let ground = json!({"id": "ground", "rect": {"min": [0, 0], "max": [10 * columns, 10 * rows]}});
    let zones: Value = (0..columns * rows).map(tree).chain([ground]).collect();
    client.json("POST", &format!("/zones?world={world}"), &json!({"zones": zones})).map(drop)
}

/// The polygons of a file in Polyanya's format `mesh 2`: two counts, a line for each vertex, and one for each polygon.
fn polygons_of(mesh: &str) -> Result<Vec<Vec<[f64; 2]>>> {
    let numbers = |line: &str| line.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>();
    let lines = mesh.lines().skip(2).map(numbers).collect::<Result<Vec<_>, _>>()?;
    let (vertices, polygons) = lines[1..].split_at(lines[0][0] as usize);
    let vertex = |&index: &f64| [vertices[index as usize][0], vertices[index as usize][1]];
    Ok(polygons.iter().map(|line| line[1..=line[0] as usize].iter().map(vertex).collect()).collect())
}

/// An atlas whose one zone is `map`.
fn atlas_of(paths: &[Vec<[f64; 2]>], fill: &str) -> Result<Atlas> {
    let export = json!({"zones": [{"id": "map", "paths": paths, "fill": fill}]});
    Ok(Atlas::load(export.to_string().as_bytes())?)
}

fn path_length(mover: &mut Mover, [from, to]: Trip, budget: &mut Budget) -> Result<f64> {
    let path = mover.path(from, to, budget)?;
    ensure!(path.found, "{to:?} was not reached");
    Ok(path.length)
}

/// Prepares the zone `map`, whose triangles are there already, as a peer's polygons are.
fn our_round(
    atlas: &Atlas,
    trips: &[Trip],
    query: impl Fn(&mut Mover, Trip, &mut Budget) -> Result<f64>,
) -> Result<Round> {
    let (area, budget) = (atlas.area("default", AreaSpec::zone("map"))?, &mut Budget::unlimited());
    let start = Instant::now();
    area.prepare(Purpose::Move, budget)?;
    // The first query builds the indexes that find its start.
    area.path(trips[0][0], trips[0][0])?;
    let seconds_to_prepare = start.elapsed().as_secs_f64();

    let (mut mover, start) = (area.mover(&MoveOptions::default(), budget)?, Instant::now());
    let answers = trips.iter().map(|&trip| query(&mut mover, trip, budget)).collect::<Result<_>>()?;
    Ok(Round { seconds_to_prepare, seconds: start.elapsed().as_secs_f64(), answers })
}

/// Runs the program in `benches/peers/{name}`, which times itself on this core.
pub fn peer_round<const AXES: usize>(name: &str, arguments: &[&str], trips: &[[[f64; AXES]; 2]]) -> Result<Round> {
    let lines =
        trips.iter().map(|trip| Vec::from_iter(trip.as_flattened().iter().map(f64::to_string)).join(" ") + "\n");
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(lines.collect::<String>().as_bytes())?;
    stdin.rewind()?;
    let manifest = format!("{}/peers/{name}/Cargo.toml", env!("CARGO_MANIFEST_DIR"));
    let run = ["run", "--quiet", "--release", "--locked", "--manifest-path", &manifest, "--"];
    let output = Command::new("cargo").args(run).args(arguments).stdin(stdin).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the peer {name} failed");
    let numbers = String::from_utf8(output.stdout)?.lines().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    ensure!(numbers.len() == 2 + trips.len(), "the peer {name} left out some answers");
    Ok(Round { seconds_to_prepare: numbers[0], seconds: numbers[1], answers: numbers[2..].to_vec() })
}
