//! Writing real outlines in GeoJSON, against GEOS doing the same work in process and storing nothing.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::harness::Figure::Seconds;
use crate::harness::{Client, Report, Server, Target, median, python, shapes};

const OUTLINES: usize = 3000;
const TURNS: usize = 7;

pub fn run(report: &mut Report) -> Result<()> {
    let features = shapes::real_features(OUTLINES)?;
    let zones = Value::from_iter(features.iter().map(|it| json!({"id": it["id"], "geometry": it["geometry"]})));
    let file = json!({"type": "FeatureCollection", "features": features}).to_string();
    let routes = [("/import", &file), ("/zones", &json!({"zones": zones}).to_string())];

    let folder = tempfile::tempdir()?;
    let job = json!({"file": folder.path().join("outlines.geojson")});
    std::fs::write(folder.path().join("outlines.geojson"), &file)?;
    let sqlite = format!("{}/zones.db", folder.path().display());
    let stores =
        [("SQLite", Server::start(&sqlite, &[])?, 2.0), ("the memory store", Server::start("memory", &[])?, 3.0)];

    let (mut ours, mut theirs) = (vec![vec![Vec::new(); routes.len()]; stores.len()], Vec::new());
    for _ in 0..TURNS {
        let peer = python("write.py", &job)?;
        theirs.push(peer["seconds"].as_f64().context("no time")?);
        let areas: Vec<(usize, f64)> = serde_json::from_value(peer["areas"].clone())?;
        for ((_, server, _), times) in stores.iter().zip(&mut ours) {
            for ((path, body), times) in routes.iter().zip(times) {
                times.push(time_write(&mut server.client()?, path, body, &areas)?);
            }
        }
    }
    let (peer, theirs) = ("GEOS reading, checking, triangulating and indexing", Seconds(median(theirs)));
    for ((store, _, least), times) in stores.iter().zip(ours) {
        for ((path, _), times) in routes.iter().zip(times) {
            let work = format!("writing 3,000 real outlines in GeoJSON through `POST {path}`, on {store}");
            report.row(&work, Seconds(median(times)), peer, theirs, Target::Faster(*least));
        }
    }
    Ok(())
}

/// The round trip of a write to an empty store, whose zones must have the peer's `areas`.
fn time_write(client: &mut Client, path: &str, body: &str, areas: &[(usize, f64)]) -> Result<f64> {
    let start = std::time::Instant::now();
    let reply = client.send("POST", path, body.as_bytes())?;
    let time = start.elapsed().as_secs_f64();
    let reply: Value = serde_json::from_slice(reply)?;
    let agrees = |&(at, area): &(usize, f64)| {
        reply["zones"][at]["area"].as_f64().is_some_and(|ours| (ours / area - 1.0).abs() < 1e-6)
    };
    ensure!(areas.len() > OUTLINES * 9 / 10 && areas.iter().all(agrees), "GEOS finds other areas");
    client.send("DELETE", "/worlds/default", b"")?;
    Ok(time)
}
