//! What writing zones and building an area cost, beside release 0.1.0.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::ground::{FOREST, plant, step_in, take_turns};
use super::store::level;
use crate::harness::Figure::Seconds;
use crate::harness::{Report, Server, Target};

const RELEASED: &str = "release 0.1.0";

pub fn run(report: &mut Report) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = |name: &str| format!("{}/{name}.db", folder.path().display());
    writing_zones(report, "in memory", ["memory", "memory"])?;
    writing_zones(report, "on SQLite", [&file("ours"), &file("released")])?;
    building_a_forest(report)
}

/// Each round fills a new world. The reply has every zone's area and count of triangles, so no work is left for later.
fn writing_zones(report: &mut Report, place: &str, stores: [&str; 2]) -> Result<()> {
    const ZONES: usize = 2000;
    let servers = [Server::start(stores[0], &[])?, Server::start_released(stores[1])?];
    let mut clients = [servers[0].client()?, servers[1].client()?];
    let body = level(ZONES)?;
    let times = take_turns(11, |side, round| clients[side].time("POST", &format!("/zones?world=w{round}"), &body))?;

    let [ours, released] =
        clients.map(|mut client| client.json("GET", "/zones/z1999/sample?world=w1&n=100&seed=a", &Value::Null));
    ensure!(ours?["points"] == released?["points"], "the two builds sample different points");
    let [ours, released] = times.map(|seconds| Seconds(seconds / ZONES as f64));
    let work = format!("each of 2,000 zones of 32 vertices, written in one request, {place}");
    report.row(&work, ours, RELEASED, released, Target::Faster(3.0));
    Ok(())
}

/// Each round plants a new world, so nothing is cached.
fn building_a_forest(report: &mut Report) -> Result<()> {
    let servers = [Server::start("memory", &[])?, Server::start_released("memory")?];
    let mut clients = [servers[0].client()?, servers[1].client()?];
    let mut paths = [Value::Null, Value::Null];
    let [ours, released] = take_turns(5, |side, round| {
        let (client, world) = (&mut clients[side], format!("w{round}"));
        let width = plant(client, &world, 1000, 128)?;
        let request = format!("/zones/ground/path?world={world}&{FOREST}&{}", step_in(width));
        let seconds = client.time("GET", &request, b"")?;
        paths[side] = client.json("GET", &request, &Value::Null)?;
        Ok(seconds)
    })?;
    ensure!(paths[0]["length"].is_number() && paths[0]["length"] == paths[1]["length"], "the paths differ");
    let work = "the first `path` among 1,000 trees with a margin, which builds their area";
    report.row(work, Seconds(ours), RELEASED, Seconds(released), Target::Faster(3.0));
    Ok(())
}
