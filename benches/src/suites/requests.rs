//! The cost of a small request: against a bare handler, and while the same core does heavy work.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};
use zonekeeper::geometry::Point;

use crate::harness::{Client, Report, SERVER_CORE, Server, Target, p99, pinned, rates_in_turns, shapes};

const CONTAINS: &str = "/zones/zone/contains?x=12.345678&y=-23.456789";
const SAMPLE: &str = "/zones/zone/sample?n=1";

const ROUNDS: usize = 5;

/// How long each round of latencies lasts, at least.
const SPELL: Duration = Duration::from_secs(1);

/// Queries come a thousand a second, which leaves the core to the heavy job: each then has to interrupt it.
const BETWEEN_QUERIES: Duration = Duration::from_millis(1);

/// A wavy ring, as the body of a write.
fn flower(vertices: usize) -> Value {
    let ring = shapes::polar(Point::new(0.0, 0.0), vertices, |angle| 100.0 + 10.0 * (50.0 * angle).sin());
    json!({"polygon": shapes::to_json(&ring)})
}

fn server_with_zone() -> Result<Server> {
    let server = Server::start("memory", &[])?;
    let mut client = server.client()?;
    client.json("PUT", "/zones/zone", &flower(10_000))?;
    ensure!(client.json("GET", CONTAINS, &Value::Null)?["inside"] == true, "the point should be inside");
    ensure!(client.json("GET", SAMPLE, &Value::Null)?["points"][0].is_object(), "there should be a point");
    Ok(server)
}

pub fn throughput(report: &mut Report) -> Result<()> {
    let ours = server_with_zone()?;
    let address = Server::free_address()?;
    let program = std::env::current_exe()?.with_file_name("bare-axum");
    let bare = Server::spawn(pinned(SERVER_CORE, program).arg(address.to_string()), address)?;
    for (work, path) in [("`GET contains`", CONTAINS), ("`GET sample?n=1`", SAMPLE)] {
        let [our_rate, bare_rate] = rates_in_turns([&ours, &bare], path)?;
        report.row(&format!("{work}, requests a second"), our_rate, "bare axum", bare_rate, Target::Faster(0.9));
    }
    Ok(())
}

pub fn latency(report: &mut Report) -> Result<()> {
    let server = server_with_zone()?;
    let huge = serde_json::to_vec(&flower(1_000_000))?;
    let compile = |client: &mut Client| {
        client.send("PUT", "/zones/huge", &huge)?;
        client.send("DELETE", "/zones/huge", b"").map(drop)
    };
    let stream = |client: &mut Client| client.send("GET", "/zones/zone/sample?n=1000000", b"").map(drop);
    compare(report, &server, "a 1,000,000-vertex zone compiles", compile)?;
    compare(report, &server, "1,000,000 points stream", stream)
}

fn compare(
    report: &mut Report,
    server: &Server,
    what: &str,
    heavy: impl Fn(&mut Client) -> Result<()> + Sync,
) -> Result<()> {
    let (mut idle, mut busy) = (Vec::new(), Vec::new());
    let mut client = server.client()?;
    for _ in 0..ROUNDS {
        idle.extend(latencies_during(server, || {
            thread::sleep(SPELL);
            Ok(())
        })?);
        busy.extend(latencies_during(server, || {
            let start = Instant::now();
            while start.elapsed() < SPELL {
                heavy(&mut client)?;
            }
            Ok(())
        })?);
    }
    report.row(&format!("p99 of `contains` while {what}"), p99(busy), "idle", p99(idle), Target::Within(5.0));
    Ok(())
}

/// The seconds that each query takes while `work` runs. A stall counts once more for each query that it held up.
fn latencies_during(server: &Server, work: impl FnOnce() -> Result<()> + Send) -> Result<Vec<f64>> {
    let mut client = server.client()?;
    let interval = BETWEEN_QUERIES.as_secs_f64();
    thread::scope(|scope| {
        let work = scope.spawn(work);
        let mut latencies = Vec::new();
        while !work.is_finished() {
            let took = client.time("GET", CONTAINS, b"")?;
            latencies.extend(std::iter::successors(Some(took), |late| (*late > interval).then(|| late - interval)));
            thread::sleep(BETWEEN_QUERIES);
        }
        work.join().map_err(|_| anyhow!("the heavy client panicked"))??;
        Ok(latencies)
    })
}
