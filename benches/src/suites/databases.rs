//! Whole round trips against the tools that are used for this today: PostGIS and Shapely.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zonekeeper::geometry::Point;

use crate::harness::Figure::{PerSecond, Seconds};
use crate::harness::shapes::{self, Named, Random};
use crate::harness::{Client, Postgis, Report, Server, Target, median, polygon_sql, python, requests_a_second};

const MILLION: usize = 1_000_000;

/// For each side alike.
const ROUNDS: usize = 5;

fn put(client: &mut Client, ring: &[Point]) -> Result<()> {
    client.json("PUT", "/zones/zone", &json!({"polygon": shapes::to_json(ring)})).map(drop)
}

/// The median seconds of a round trip, and its reply.
fn round_trip(client: &mut Client, method: &str, path: &str, body: &[u8]) -> Result<(f64, Vec<u8>)> {
    let reply = client.send(method, path, body)?.to_vec();
    let times = (0..ROUNDS).map(|_| client.time(method, path, body)).collect::<Result<_>>()?;
    Ok((median(times), reply))
}

/// On the smallest real outline, which suits PostGIS best.
pub fn single_queries(report: &mut Report) -> Result<()> {
    let (server, postgis) = (Server::start("memory", &[])?, Postgis::start()?);
    let Named { name, ring } = shapes::real_outlines()?.remove(0);
    let region = shapes::region(&ring)?;
    let mut client = server.client()?;
    put(&mut client, &ring)?;
    postgis.query(&format!("INSERT INTO zones VALUES (1, {});", polygon_sql(&ring)))?;

    let contains = |Point { x, y }| {
        (
            format!("/zones/zone/contains?x={x}&y={y}"),
            format!("SELECT ST_Intersects(geom, ST_Point({x}, {y})) FROM zones WHERE id = 1;"),
        )
    };
    let points = Random(3).points_in(region.bounds(), 20);
    for (path, sql) in points.iter().copied().map(contains) {
        ensure!(
            client.json("GET", &path, &Value::Null)?["inside"] == (postgis.query(&sql)?.trim() == "t"),
            "the answers differ"
        );
    }
    let inside = points.into_iter().find(|&point| region.contains(point)).context("no point is inside")?;
    let sample =
        ("/zones/zone/sample?n=1".to_owned(), "SELECT ST_GeneratePoints(geom, 1) FROM zones WHERE id = 1;".to_owned());
    for (work, (path, sql)) in [("`GET contains`", contains(inside)), ("`GET sample?n=1`", sample)] {
        let connections = postgis.best_connections(&sql)?;
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            ours.push(requests_a_second(&server, &path)?);
            theirs.push(postgis.rate(&sql, connections)?);
        }
        let work = format!("{work}, requests a second: {name}");
        report.row(&work, PerSecond(median(ours)), "PostGIS, prepared", PerSecond(median(theirs)), Target::None);
    }
    Ok(())
}

pub fn packed(report: &mut Report) -> Result<()> {
    let (server, postgis) = (Server::start("memory", &[])?, Postgis::start()?);
    let mut client = server.client()?;
    let folder = tempfile::tempdir()?;
    let (points_file, answers_file) = (folder.path().join("points"), folder.path().join("answers"));
    let mut sample_rows = Vec::new();

    for Named { name, ring } in shapes::real_outlines()? {
        put(&mut client, &ring)?;
        let points = Random(4).points_in(shapes::region(&ring)?.bounds(), MILLION);
        let body: Vec<u8> = points.iter().flat_map(|point| [point.x, point.y]).flat_map(f64::to_le_bytes).collect();
        std::fs::write(&points_file, &body)?;
        let job =
            json!({"ring": shapes::to_json(&ring), "points": points_file, "answers": answers_file, "rounds": ROUNDS});
        let peer = python("packed.py", &job)?;
        let (ours, answers) = round_trip(&mut client, "POST", "/zones/zone/contains?format=binary", &body)?;
        ensure!(answers == std::fs::read(&answers_file)?, "Shapely's answers differ");
        let theirs = Seconds(peer["seconds"].as_f64().context("no time")?);
        let work = format!("1,000,000 packed points through `POST contains`: {name}");
        report.row(&work, Seconds(ours), "Shapely in process", theirs, Target::Faster(5.0));

        let (ours, samples) = round_trip(&mut client, "GET", "/zones/zone/sample?n=1000000&format=binary", b"")?;
        ensure!(
            client.send("POST", "/zones/zone/contains?format=binary", &samples)? == [1; MILLION],
            "a sample is outside"
        );
        // PostGIS only counts its points, so it is spared sending them.
        let set_up = format!("CREATE TEMP TABLE outline AS SELECT {} AS geom;", polygon_sql(&ring));
        let runs =
            postgis.timed(&set_up, "SELECT ST_NPoints(ST_GeneratePoints(geom, 1000000)) FROM outline;", ROUNDS)?;
        ensure!(runs.iter().all(|(_, count)| count.parse() == Ok(MILLION)), "PostGIS made other counts: {runs:?}");
        sample_rows.push((name, ours, median(runs.iter().map(|&(seconds, _)| seconds).collect())));
    }
    for (name, ours, theirs) in sample_rows {
        let work = format!("1,000,000 packed samples: {name}");
        report.row(&work, Seconds(ours), "PostGIS", Seconds(theirs), Target::Faster(30.0));
    }
    Ok(())
}
