//! Whole round trips against the tools that are used for this today: PostGIS, Shapely and GeoPandas.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zonekeeper::geometry::Point;

use crate::harness::Figure::{PerSecond, Seconds};
use crate::harness::shapes::{self, Named, Random};
use crate::harness::{Client, Postgis, Report, Server, Target, median, polygon_sql, python, requests_a_second};

const MILLION: usize = 1_000_000;
const ROUNDS: usize = 61;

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
        let ours = median((0..7).map(|_| requests_a_second(&server, &path)).collect::<Result<_>>()?);
        let work = format!("{work}, requests a second: {name}");
        report.row(&work, PerSecond(ours), "PostGIS, prepared", PerSecond(postgis.rate(&sql)?), Target::Faster(5.0));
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
        let job = json!({"ring": shapes::to_json(&ring), "points": points_file, "answers": answers_file, "sample": name == "Brazil"});
        let peer = python("packed.py", &job)?;
        let (ours, answers) = round_trip(&mut client, "POST", "/zones/zone/contains?format=binary", &body)?;
        ensure!(answers == std::fs::read(&answers_file)?, "Shapely's answers differ");
        let theirs = Seconds(peer["contains"].as_f64().context("no time")?);
        let work = format!("1,000,000 packed points through `POST contains`: {name}");
        report.row(&work, Seconds(ours), "Shapely in process", theirs, Target::Faster(5.0));

        let (ours, samples) = round_trip(&mut client, "GET", "/zones/zone/sample?n=1000000&format=binary", b"")?;
        ensure!(
            client.send("POST", "/zones/zone/contains?format=binary", &samples)? == [1; MILLION],
            "a sample is outside"
        );
        // PostGIS only counts its points, so it is spared sending them.
        let set_up = format!("CREATE TEMP TABLE outline AS SELECT {} AS geom;", polygon_sql(&ring));
        let (theirs, count) =
            postgis.timed(&set_up, "SELECT ST_NPoints(ST_GeneratePoints(geom, 1000000)) FROM outline;")?;
        ensure!(count == MILLION.to_string(), "PostGIS made {count} points");
        sample_rows.push((name, ours, "PostGIS", theirs, Target::Faster(30.0)));
        sample_rows
            .extend(peer["sample"].as_f64().map(|theirs| (name, ours, "GeoPandas in process", theirs, Target::None)));
    }
    for (name, ours, peer, theirs, target) in sample_rows {
        report.row(&format!("1,000,000 packed samples: {name}"), Seconds(ours), peer, Seconds(theirs), target);
    }
    Ok(())
}
