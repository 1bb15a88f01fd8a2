//! What the store costs: memory and start-up for many zones, and PostgreSQL behind two replicas.

use std::process::Command;
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use zonekeeper::geometry::Point;

use crate::harness::shapes::{self, Random};
use crate::harness::{Figure, Report, Server, Target, median, memory, p99, rates_in_turns, seconds};

const ROUNDS: usize = 5;
const ZONES_A_REQUEST: usize = 1000;
const CONTAINS: &str = "/zones/z0/contains?x=1.5&y=-2.5";

/// A jagged ring of 32 vertices with full-length coordinates, in its own place on a grid.
pub fn zone(number: usize, random: &mut Random) -> Value {
    let center = Point::new((number % 316) as f64, (number / 316) as f64) * 20.0;
    let ring = shapes::polar(center, 32, |_| 5.0 + 5.0 * random.unit());
    json!({"id": format!("z{number}"), "polygon": shapes::to_json(&ring)})
}

/// A body that creates so many of those zones.
pub fn level(zones: usize) -> Result<Vec<u8>> {
    let mut random = Random(1);
    Ok(serde_json::to_vec(&json!({"zones": (0..zones).map(|number| zone(number, &mut random)).collect::<Value>()}))?)
}

fn fill(server: &Server, count: usize) -> Result<()> {
    let (mut client, mut random) = (server.client()?, Random(1));
    for first in (0..count).step_by(ZONES_A_REQUEST) {
        let zones: Value = (first..first + ZONES_A_REQUEST).map(|number| zone(number, &mut random)).collect();
        client.json("POST", "/zones", &json!({"zones": zones}))?;
    }
    check(server, count)
}

fn check(server: &Server, count: usize) -> Result<()> {
    let mut client = server.client()?;
    ensure!(client.json("GET", "/worlds", &Value::Null)?["worlds"][0]["zone_count"] == count, "zones are missing");
    ensure!(client.json("GET", CONTAINS, &Value::Null)?["inside"] == true, "the point should be inside");
    Ok(())
}

pub fn many_zones(report: &mut Report) -> Result<()> {
    const COUNTS: [usize; 2] = [10_000, 100_000];
    let folder = tempfile::tempdir()?;
    let start = |count: usize| Server::start(&format!("{}/{count}.db", folder.path().display()), &[]);
    let empty = memory(start(0)?.pid(), "VmRSS")?;
    let mut memory_row = |server: &Server, when: &str| -> Result<()> {
        let each = Figure::Bytes((memory(server.pid(), "VmRSS")? - empty) / COUNTS[1] as f64);
        let work = format!("memory for each of 100,000 zones of 32 vertices, {when}");
        report.row(&work, each, "the budget", Figure::Bytes(8000.0), Target::Within(1.0));
        Ok(())
    };
    fill(&start(COUNTS[0])?, COUNTS[0])?;
    let written = start(COUNTS[1])?;
    fill(&written, COUNTS[1])?;
    memory_row(&written, "once written")?;
    drop(written);
    memory_row(&start(COUNTS[1])?, "after a restart")?;

    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (count, times) in COUNTS.into_iter().zip(&mut times) {
            let mut server = None;
            times.push(seconds(|| server = Some(start(count))));
            check(&server.context("no server")??, count)?;
        }
    }
    let [few, many] = times.map(|times| Figure::Seconds(median(times)));
    report.row("start-up with 100,000 zones, on one core", many, "10,000 zones", few, Target::Within(12.0));
    Ok(())
}

pub fn replicas(report: &mut Report) -> Result<()> {
    let url = new_database()?;
    let (first, second, in_memory) =
        (Server::start(&url, &[])?, Server::start(&url, &[])?, Server::start("memory", &[])?);
    fill(&first, ZONES_A_REQUEST)?;
    fill(&in_memory, ZONES_A_REQUEST)?;

    let [shared, alone] = rates_in_turns([&first, &in_memory], CONTAINS)?;
    report.row("`GET contains` with PostgreSQL as the store", shared, "the memory store", alone, Target::Faster(0.95));

    let (written, seen) = write_and_read_elsewhere(&first, &second)?;
    let work = "p99 from sending a write to having read it on another replica";
    report.row(work, p99(seen), "p99 of the write alone", p99(written), Target::Within(3.0));

    let folder = tempfile::tempdir()?;
    let sqlite = Server::start(&format!("{}/zones.db", folder.path().display()), &[])?;
    let (shared, alone) = (writes_a_second(&[&first, &second])?, writes_a_second(&[&sqlite])?);
    report.row("writes a second from 32 clients, through two replicas", shared, "SQLite", alone, Target::None);
    Ok(())
}

fn new_database() -> Result<String> {
    let cluster = std::env::var("ZONEKEEPER_TEST_POSTGRES").context("run this under .ci/with-postgres")?;
    let name = format!("replicas_{}", std::process::id());
    let created = Command::new("psql").args([&cluster, "-qXc", &format!("CREATE DATABASE {name}")]).status()?;
    ensure!(created.success(), "cannot create a database");
    Ok(format!("{}/{name}", cluster.rsplit_once('/').context("no database in the URL")?.0))
}

/// The seconds from sending each write until its reply, and until another replica has served what was written.
fn write_and_read_elsewhere(first: &Server, second: &Server) -> Result<(Vec<f64>, Vec<f64>)> {
    let (mut writer, mut reader, mut random) = (first.client()?, second.client()?, Random(2));
    let (mut written, mut seen) = (Vec::new(), Vec::new());
    for _ in 0..3000 {
        let body = serde_json::to_vec(&zone(1, &mut random))?;
        let start = std::time::Instant::now();
        let reply = writer.send("PUT", "/zones/z1", &body)?;
        written.push(start.elapsed().as_secs_f64());
        let summary: Value = serde_json::from_slice(reply)?;
        let header = format!("Zonekeeper-Min-Revision: {}\r\n", summary["revision"]);
        let reply = reader.send_with("GET", "/zones/z1", &header, b"")?;
        seen.push(start.elapsed().as_secs_f64());
        ensure!(serde_json::from_slice::<Value>(reply)?["area"] == summary["area"], "the replica has another zone");
    }
    Ok((written, seen))
}

fn writes_a_second(servers: &[&Server]) -> Result<Figure> {
    const CLIENTS: usize = 32;
    const WRITES_EACH: usize = 300;
    let write = |number: usize| -> Result<()> {
        let (mut client, mut random) = (servers[number % servers.len()].client()?, Random(3));
        let path = format!("/zones/z{number}");
        (0..WRITES_EACH).try_for_each(|_| client.json("PUT", &path, &zone(number, &mut random)).map(drop))
    };
    let start = std::time::Instant::now();
    thread::scope(|scope| {
        let clients: Vec<_> = (0..CLIENTS).map(|number| scope.spawn(move || write(number))).collect();
        clients.into_iter().try_for_each(|client| client.join().map_err(|_| anyhow!("a client panicked"))?)
    })?;
    Ok(Figure::PerSecond((CLIENTS * WRITES_EACH) as f64 / start.elapsed().as_secs_f64()))
}
