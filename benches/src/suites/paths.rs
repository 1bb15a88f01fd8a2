//! Shortest paths: on a game's map against the `polyanya` crate, among pillars, and past obstacles that move.

use std::io::{Seek, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zonekeeper::{Area, AreaSpec, Atlas, Budget, MoveOptions, Purpose};

use crate::harness::Figure::Seconds;
use crate::harness::shapes::Random;
use crate::harness::{Client, Report, Server, Target, median, seconds};

/// A start and a goal.
type Trip = [[f64; 2]; 2];

pub fn against_polyanya(report: &mut Report) -> Result<()> {
    let corpus = std::env::var("ZONEKEEPER_CORPUS").context("set ZONEKEEPER_CORPUS to the folder of test data")?;
    let (mesh_file, trips_file) = (format!("{corpus}/paths/aurora-merged.mesh"), format!("{corpus}/paths/aurora.scen"));
    let area = area_of(&polygons_of(&std::fs::read_to_string(&mesh_file)?)?, "nonzero")?;
    let trip = |line: &str| {
        let numbers = line.split_whitespace().skip(4).map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let [x, y, to_x, to_y, _] = numbers[..] else { anyhow::bail!("not a query: {line}") };
        Ok([[x, y], [to_x, to_y]])
    };
    let trips = std::fs::read_to_string(trips_file)?.lines().skip(1).map(trip).collect::<Result<Vec<Trip>>>()?;

    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        let ((our_time, our_lengths), (their_time, their_lengths)) =
            (walk(&area, &trips)?, polyanya(&mesh_file, &trips)?);
        ensure!(their_lengths.len() == trips.len(), "polyanya left out some paths");
        for ((trip, ours), theirs) in trips.iter().zip(our_lengths).zip(their_lengths) {
            // Its lengths are sums of floats.
            ensure!((ours - theirs).abs() <= 1e-5 * ours, "{trip:?} is {ours} long, and {theirs} by polyanya");
        }
        ours.push(our_time / trips.len() as f64);
        theirs.push(their_time / trips.len() as f64);
    }
    let (ours, theirs) = (Seconds(median(ours)), Seconds(median(theirs)));
    report.row(
        "`path` on the map Aurora, the mean of 2,990, in process",
        ours,
        "`polyanya`",
        theirs,
        Target::Faster(5.0),
    );
    Ok(())
}

/// Pillars in rows leave long lanes in sight, and very many ways that are all but equally short.
pub fn among_pillars(report: &mut Report) -> Result<()> {
    let square = |x: f64, y: f64, side: f64| vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side]];
    let time = |jitter: f64| {
        let mut random = Random(3);
        let mut place = |line: i32| f64::from(2 * line + 1) + jitter * (random.unit() - 0.5);
        let pillars = (0..40_000).map(|index| square(place(index % 200), place(index / 200), 1.0));
        let area = area_of(&pillars.chain([square(0.0, 0.0, 401.0)]).collect::<Vec<_>>(), "evenodd")?;
        let turns = (0..3).map(|_| Ok(walk(&area, &[[[0.25, 0.5], [400.5, 170.5]]])?.0));
        turns.collect::<Result<_>>().map(median).map(Seconds)
    };
    let work = "`path` across a regular grid of 40,000 square pillars, in process";
    report.row(work, time(0.0)?, "jittered", time(0.8)?, Target::Within(10.0));
    Ok(())
}

pub fn past_obstacles(report: &mut Report) -> Result<()> {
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
    for tick in 0..201 {
        let avoid: Value = bosses(tick).map(|point| json!({"point": point, "radius": 2})).collect();
        let (among_few, among_many) = (path("few", avoid.clone())?, path("many", avoid)?);
        ensure!((among_few.1 - among_many.1).abs() < 1e-6, "the two paths differ");
        few.push(among_few.0);
        many.push(among_many.0);
        lengths.push(among_many.1);
    }
    let (mut writer, mut rebuilds) = (server.client()?, Vec::new());
    for (tick, avoided) in (0..5).zip(lengths) {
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

fn area_of(paths: &[Vec<[f64; 2]>], fill: &str) -> Result<Area> {
    let export = json!({"zones": [{"id": "map", "paths": paths, "fill": fill}]});
    let area = Atlas::load(export.to_string().as_bytes())?.area("default", AreaSpec::zone("map"))?;
    area.prepare(Purpose::Move, &mut Budget::unlimited())?;
    // The first query builds the indexes that find its start.
    area.path(paths[0][0], paths[0][0])?;
    Ok(area)
}

/// The seconds that all the paths take, and the length of each.
fn walk(area: &Area, trips: &[Trip]) -> Result<(f64, Vec<f64>)> {
    let budget = &mut Budget::unlimited();
    let (mut mover, mut paths) = (area.mover(&MoveOptions::default(), budget)?, Ok(Vec::new()));
    let time = seconds(|| paths = trips.iter().map(|&[from, to]| mover.path(from, to, budget)).collect());
    let paths = paths?;
    ensure!(paths.iter().all(|path| path.found), "a goal was not reached");
    Ok((time, paths.iter().map(|path| path.length).collect()))
}

/// As [`walk`], by the program in `benches/peers/polyanya`, which times itself on this core.
fn polyanya(mesh_file: &str, trips: &[Trip]) -> Result<(f64, Vec<f64>)> {
    let mut stdin = tempfile::tempfile()?;
    for [[x, y], [to_x, to_y]] in trips {
        writeln!(stdin, "{x} {y} {to_x} {to_y}")?;
    }
    stdin.rewind()?;
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/polyanya/Cargo.toml");
    let arguments = ["run", "--quiet", "--release", "--locked", "--manifest-path", manifest, "--", mesh_file];
    let output = Command::new("cargo").args(arguments).stdin(stdin).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the peer polyanya failed");
    let numbers = String::from_utf8(output.stdout)?.lines().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let (time, lengths) = numbers.split_first().context("polyanya printed nothing")?;
    Ok((*time, lengths.to_vec()))
}
