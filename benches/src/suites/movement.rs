//! Movement over HTTP: `nearest` against Shapely in process, and `wander` against a plain sample.

use std::f64::consts::TAU;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zonekeeper::geometry::Point;

use crate::harness::Figure::Seconds;
use crate::harness::shapes::{self, Random};
use crate::harness::{Client, Report, Server, Target, median, python, seconds};

const NEAREST_POINTS: usize = 20_000;
const NEAREST_ROUNDS: usize = 9;

pub fn run(report: &mut Report) -> Result<()> {
    let server = Server::start("memory", &[])?;
    let mut client = server.client()?;
    nearest(&mut client, report)?;
    wander(&mut client, report)
}

/// The median round trip of each request, as they take turns.
fn round_trips<const N: usize>(client: &mut Client, rounds: usize, requests: [(&str, &Value); N]) -> Result<[f64; N]> {
    let requests = requests.map(|(path, body)| (path, body.to_string()));
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..rounds {
        for ((path, body), times) in requests.iter().zip(&mut times) {
            let mut sent = Ok(());
            times.push(seconds(|| sent = client.send("POST", path, body.as_bytes()).map(drop)));
            sent?;
        }
    }
    Ok(times.map(median))
}

fn results(reply: &Value) -> Result<&Vec<Value>> {
    reply["results"].as_array().context("no results")
}

fn nearest(client: &mut Client, report: &mut Report) -> Result<()> {
    let brazil = shapes::real_outlines()?.pop().context("no outlines")?.ring;
    let points = Random(1).points_in(shapes::region(&brazil)?.bounds(), NEAREST_POINTS);
    client.json("PUT", "/zones/brazil", &json!({"polygon": shapes::to_json(&brazil)}))?;
    let queries: Value = points.iter().map(|point| json!({"point": [point.x, point.y]})).collect();
    let request = ("/zones/brazil/nearest", &json!({"queries": queries}));

    let reply = client.json("POST", request.0, request.1)?;
    let job = json!({"ring": shapes::to_json(&brazil), "points": shapes::to_json(&points), "rounds": NEAREST_ROUNDS});
    let peer = python("nearest.py", &job)?;
    let distances: Vec<f64> = serde_json::from_value(peer["distances"].clone())?;
    let agrees = |(ours, theirs): (&Value, &f64)| {
        ours["boundary_distance"].as_f64().is_some_and(|ours| (ours - theirs).abs() < 1e-9)
    };
    ensure!(
        results(&reply)?.iter().zip(&distances).filter(|&pair| agrees(pair)).count() == points.len(),
        "Shapely disagrees"
    );

    let [ours] = round_trips(client, NEAREST_ROUNDS, [request])?;
    let each = |seconds: f64| Seconds(seconds / NEAREST_POINTS as f64);
    let theirs = each(peer["seconds"].as_f64().context("no time")?);
    report.row(
        "`nearest` on Brazil, a point, in a batch over HTTP",
        each(ours),
        "Shapely `query_nearest`",
        theirs,
        Target::Faster(3.0),
    );
    Ok(())
}

/// A meadow with a ragged edge of 200 vertices, and 10 ponds of 12 more each.
fn meadow() -> Value {
    let mut random = Random(2);
    let outer = shapes::polar(Point::default(), 200, |angle| 100.0 + 20.0 * (7.0 * angle).sin() + 6.0 * random.unit());
    let pond = |index: i32| {
        let (sin, cos) = (TAU * f64::from(index) / 10.0).sin_cos();
        let center = Point::new(cos, sin) * if index % 2 == 0 { 25.0 } else { 52.0 };
        shapes::to_json(&shapes::polar(center, 12, |angle| 8.0 + 1.5 * (3.0 * angle).sin()))
    };
    json!({"polygon": shapes::to_json(&outer), "holes": (0..10).map(pond).collect::<Value>()})
}

fn wander(client: &mut Client, report: &mut Report) -> Result<()> {
    client.json("PUT", "/zones/meadow", &meadow())?;
    let herd = client.json("GET", "/zones/meadow/sample?n=1000&seed=herd", &Value::Null)?;
    let queries: Value = herd["points"].as_array().into_iter().flatten().map(|point| json!({"point": point})).collect();
    for (variant, margin, target) in [("", 0.0, Target::Within(20.0)), (", with a margin", 0.5, Target::Within(20.0))] {
        let request = ("/zones/meadow/wander", &json!({"queries": queries, "seed": "walk", "margin": margin}));
        let reply = client.json("POST", request.0, request.1)?;
        ensure!(
            results(&reply)?.iter().filter(|walk| walk["length"].as_f64() > Some(0.0)).count() == 1000,
            "a walk failed"
        );
        let [ours, sample] = round_trips(client, 101, [request, ("/zones/meadow/sample", &json!({"n": 5000}))])?;
        let work = format!("1,000 `wander` queries, 200 vertices and 10 holes{variant}");
        report.row(&work, Seconds(ours), "`sample` of 5,000", Seconds(sample), target);
    }
    Ok(())
}
