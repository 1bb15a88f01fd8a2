//! Composed zones, tiles, and the areas of forests: what building them costs, and that asking them costs no more.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::harness::Figure::{Bytes, Seconds};
use crate::harness::shapes::Random;
use crate::harness::{Client, Report, Server, Target, median, memory};

const FOREST: &str = "exclude_tag=solid&margin=0.5";

pub fn run(report: &mut Report) -> Result<()> {
    composed_queries(report)?;
    many_exclusions(report)?;
    writes_to_parts(report)?;
    building_forests(report)?;
    tiles(report)
}

/// Square `ground` with a tree of radius about 1 for each 100 units of it, and the length of its side.
fn plant(client: &mut Client, world: &str, trees: usize, segments: usize) -> Result<f64> {
    let (mut random, side) = (Random(3), 10.0 * (trees as f64).sqrt());
    let tree = |index| {
        let (center, radius) = ([side * random.unit(), side * random.unit()], 0.8 + 0.4 * random.unit());
        json!({"id": format!("t{index}"), "tags": ["solid"], "circle": {"center": center, "radius": radius, "segments": segments}})
    };
    let zones: Value =
        (0..trees).map(tree).chain([json!({"id": "ground", "rect": {"min": [0, 0], "max": [side, side]}})]).collect();
    client.send("POST", &format!("/zones?world={world}"), json!({"zones": zones}).to_string().as_bytes())?;
    Ok(side)
}

fn compose(client: &mut Client, world: &str) -> Result<Value> {
    let steps = json!({"compose": [{"add": "ground"}, {"subtract_tag": "solid"}]});
    client.json("PUT", &format!("/zones/composed?world={world}"), &steps)
}

/// A short step from the middle of a forest.
fn step_in(side: f64) -> String {
    format!("from_x={0}&from_y={0}&to_x={1}&to_y={1}&snap=5", side / 2.0, side / 2.0 + 20.0)
}

/// The median of each side of `turn`, which is told the side and the round, after a turn to warm up.
fn take_turns(rounds: usize, mut turn: impl FnMut(usize, usize) -> Result<f64>) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..=rounds {
        for (side, times) in times.iter_mut().enumerate() {
            times.push(turn(side, round)?);
        }
    }
    Ok(times.map(|times| median(times[1..].to_vec())))
}

fn metric(client: &mut Client, name: &str) -> Result<f64> {
    let text = String::from_utf8_lossy(client.send("GET", "/metrics", b"")?).into_owned();
    Ok(text.lines().find_map(|line| line.strip_prefix(name)).context("no such metric")?.trim().parse()?)
}

fn composed_queries(report: &mut Report) -> Result<()> {
    let server = Server::start("memory", &[])?;
    let mut client = server.client()?;
    let side = plant(&mut client, "default", 300, 128)?;
    let area = compose(&mut client, "default")?["area"].clone();
    let mesh = client.json("GET", "/zones/composed/mesh", &Value::Null)?;
    let rings: Value =
        mesh["rings"].as_array().context("no rings")?.iter().map(|ring| ring["points"].clone()).collect();
    ensure!(client.json("PUT", "/zones/plain", &json!({"paths": rings}))?["area"] == area, "the outlines differ");
    for (name, query) in [
        ("contains", "contains?x=50&y=50".to_owned()),
        ("sample", "sample?n=100&seed=a".to_owned()),
        ("nearest", "nearest?x=50&y=50".to_owned()),
        ("raycast", format!("raycast?{}&margin=0.5", step_in(side))),
        ("path", format!("path?{}&margin=0.5", step_in(side))),
        ("wander", "wander?x=50&y=50&snap=5&radius=10&seed=a".to_owned()),
    ] {
        let paths = ["composed", "plain"].map(|id| format!("/zones/{id}/{query}"));
        let [ours, plain] = take_turns(2001, |side, _| client.time("GET", &paths[side], b""))?;
        let work = format!("`{name}` on a composed zone of 300 trees");
        report.row(&work, Seconds(ours), "a plain zone of that outline", Seconds(plain), Target::Within(1.2));
    }
    Ok(())
}

fn many_exclusions(report: &mut Report) -> Result<()> {
    let server = Server::start("memory", &[])?;
    let mut client = server.client()?;
    let worlds = [("many", 30_000), ("few", 100)];
    let mut raycasts = Vec::new();
    for (world, trees) in worlds {
        let side = plant(&mut client, world, trees, 8)?;
        raycasts.push(format!("/zones/ground/raycast?world={world}&{FOREST}&{}", step_in(side)));
    }
    for (variant, writes) in [("", false), (", after each write to another zone", true)] {
        let [many, few] = take_turns(1001, |side, round| {
            if writes {
                let chest = json!({"tags": ["loot"], "rect": {"min": [round, 0], "max": [round + 1, 1]}});
                client.json("PUT", &format!("/zones/chest?world={}", worlds[side].0), &chest)?;
            }
            client.time("GET", &raycasts[side], b"")
        })?;
        let work = format!("a cached `raycast` among 30,000 excluded zones{variant}");
        report.row(&work, Seconds(many), "among 100", Seconds(few), Target::Within(2.0));
    }
    Ok(())
}

fn writes_to_parts(report: &mut Report) -> Result<()> {
    let server = Server::start("memory", &[])?;
    let mut client = server.client()?;
    let worlds = ["composed", "plain"];
    for world in worlds {
        plant(&mut client, world, 1000, 128)?;
    }
    compose(&mut client, "composed")?;
    let [part, other] = take_turns(501, |side, round| {
        let patch = json!({"transform": {"position": [round as f64 / 100.0, 0]}}).to_string();
        client.time("PATCH", &format!("/zones/t1?world={}", worlds[side]), patch.as_bytes())
    })?;
    let work = "moving a part of a composed zone of 1,000 trees";
    report.row(work, Seconds(part), "a zone that is no part", Seconds(other), Target::Within(1.5));
    Ok(())
}

/// The least time, and the least growth in peak memory, that `work` takes on three new servers after `set_up`.
fn cost(set_up: impl Fn(&mut Client) -> Result<()>, work: impl Fn(&mut Client) -> Result<f64>) -> Result<[f64; 2]> {
    let mut least = [f64::INFINITY; 2];
    for _ in 0..3 {
        let server = Server::start("memory", &[])?;
        let mut client = server.client()?;
        set_up(&mut client)?;
        let before = memory(server.pid(), "VmRSS")?;
        least = [least[0].min(work(&mut client)?), least[1].min(memory(server.pid(), "VmHWM")? - before)];
    }
    Ok(least)
}

fn report_growth(report: &mut Report, work: &str, [large, small]: [[f64; 2]; 2]) {
    report.row(work, Seconds(large[0]), "a tenth as many", Seconds(small[0]), Target::Within(12.0));
    report.row("its peak memory", Bytes(large[1]), "a tenth as many", Bytes(small[1]), Target::Within(12.0));
}

fn building_forests(report: &mut Report) -> Result<()> {
    let cost_of = |trees: usize| {
        let path = format!("/zones/ground/path?{FOREST}&{}", step_in(10.0 * (trees as f64).sqrt()));
        let build = |client: &mut Client| {
            let seconds = client.time("GET", &path, b"")?;
            client.send("GET", &path, b"")?;
            ensure!(metric(client, "zonekeeper_area_builds_total")? == 1.0, "the area did not stay cached");
            Ok(seconds)
        };
        cost(|client| plant(client, "default", trees, 128).map(drop), build)
    };
    report_growth(
        report,
        "the first `path` among 10,000 trees with a margin, then cached",
        [cost_of(10_000)?, cost_of(1000)?],
    );
    Ok(())
}

/// A cave: rooms of 8 by 8 tiles, a fifth of them rock, with one tile in fifty the other way.
fn tiles(report: &mut Report) -> Result<()> {
    let cost_of = |side: usize| {
        let mut random = Random(4);
        let is_open: Vec<bool> = (0..side * side).map(|_| random.unit() < 0.8).collect();
        let mut tile = |column: usize, row: usize| {
            if is_open[row / 8 * side + column / 8] != (random.unit() < 0.02) { '#' } else { '.' }
        };
        let rows: Vec<String> = (0..side).map(|row| (0..side).map(|column| tile(column, row)).collect()).collect();
        let body = json!({"tiles": {"size": 32, "rows": rows}}).to_string();
        cost(|_| Ok(()), |client| client.time("PUT", "/zones/cave", body.as_bytes()))
    };
    report_growth(report, "writing a zone of 1,000 × 1,000 tiles", [cost_of(1000)?, cost_of(316)?]);
    Ok(())
}
