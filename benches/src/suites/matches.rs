//! What a match costs: a copy of its map, and zones that move every tick.

use std::thread;

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};

use super::store::level;
use crate::harness::shapes::Random;
use crate::harness::{Figure, Report, Server, Target, cpu_seconds, median, memory};

const ROUNDS: usize = 7;

pub fn copies(report: &mut Report) -> Result<()> {
    const ZONES: usize = 2000;
    const ORIGINALS: usize = 20;
    const COPIES: usize = 1000;
    let folder = tempfile::tempdir()?;
    let start = || Server::start(&format!("{}/zones.db", folder.path().display()), &[]);
    let resident = |server: &Server| memory(server.pid(), "VmRSS");
    let (level, empty) = (level(ZONES)?, resident(&start()?)?);

    // Many originals, and a restart before each reading, keep what the allocator retains out of the figures.
    let server = start()?;
    let mut client = server.client()?;
    let import = |number| client.time("POST", &format!("/import?world=map{number}"), &level);
    let imports = (0..ORIGINALS).map(import).collect::<Result<Vec<_>>>()?;
    drop(server);
    let server = start()?;
    let with_originals = resident(&server)?;
    let original = Figure::Bytes((with_originals - empty) / ORIGINALS as f64);

    let mut client = server.client()?;
    let copy = |number| client.time("PUT", &format!("/worlds/match{number}"), br#"{"copy_of": "map0", "ttl": 3600}"#);
    let copies = (0..COPIES).map(copy).collect::<Result<Vec<_>>>()?;
    let [copy, import] = [copies, imports].map(|times| Figure::Seconds(median(times)));
    report.row("copying a world of 2,000 zones, on SQLite", copy, "importing it", import, Target::Within(0.1));

    let mut memory_row = |server: &Server, when: &str| -> Result<()> {
        let last = server.client()?.json("GET", &format!("/worlds/match{}", COPIES - 1), &Value::Null)?;
        ensure!(last["zone_count"] == ZONES, "the copy is not whole");
        // Less than a page in all cannot be told from nothing.
        let each = Figure::Bytes((resident(server)? - with_originals).max(4096.0) / COPIES as f64);
        let work = format!("memory for each of 1,000 such copies, under the default limits, {when}");
        report.row(&work, each, "the original", original, Target::Within(0.02));
        Ok(())
    };
    memory_row(&server, "once made")?;
    drop(server);
    memory_row(&start()?, "after a restart")
}

pub fn moving_zones(report: &mut Report) -> Result<()> {
    const ZONES: usize = 1000;
    const TICKS: usize = 10;
    let folder = tempfile::tempdir()?;
    let server = Server::start(&format!("{}/zones.db", folder.path().display()), &[])?;
    server.client()?.send("POST", "/zones", &level(ZONES)?)?;
    let place = |random: &mut Random| json!({"position": [random.unit(), random.unit()]});

    let in_bulk = |round: usize| -> Result<()> {
        let (mut client, mut random) = (server.client()?, Random(round as u64));
        for _ in 0..TICKS {
            let patches: Value =
                (0..ZONES).map(|n| json!({"id": format!("z{n}"), "transform": place(&mut random)})).collect();
            ensure!(client.json("PATCH", "/zones", &json!({"zones": patches}))?["changed"] == ZONES, "not all moved");
        }
        Ok(())
    };
    let one_by_one = |round: usize, clients: usize| -> Result<()> {
        let move_share = |first: usize| -> Result<()> {
            let (mut client, mut random) = (server.client()?, Random((round * 10_000 + clients * 100 + first) as u64));
            let mut patch =
                |n| client.json("PATCH", &format!("/zones/z{n}"), &json!({"transform": place(&mut random)}));
            (first..ZONES).step_by(clients).try_for_each(|n| patch(n).map(drop))
        };
        thread::scope(|scope| {
            let threads: Vec<_> = (0..clients).map(|first| scope.spawn(move || move_share(first))).collect();
            threads.into_iter().try_for_each(|thread| thread.join().map_err(|_| anyhow!("a client panicked"))?)
        })
    };
    let cpu_for_each = |zones: usize, work: &dyn Fn() -> Result<()>| -> Result<f64> {
        let before = cpu_seconds(server.pid())?;
        work()?;
        Ok((cpu_seconds(server.pid())? - before) / zones as f64)
    };

    let mut times = [Vec::new(), Vec::new(), Vec::new()];
    for round in 0..ROUNDS {
        times[0].push(cpu_for_each(ZONES * TICKS, &|| in_bulk(round))?);
        times[1].push(cpu_for_each(ZONES, &|| one_by_one(round, 1))?);
        times[2].push(cpu_for_each(ZONES, &|| one_by_one(round, 16))?);
    }
    let [bulk, single, concurrent] = times.map(|times| Figure::Seconds(median(times)));
    let work = "CPU for each of 1,000 zones of 32 vertices, moved in one patch, on SQLite";
    report.row(work, bulk, "a `PATCH` for each", single, Target::None);
    report.row(work, bulk, "the same from 16 clients, whose writes share commits", concurrent, Target::None);
    Ok(())
}
