//! What it costs to end matches, and to bring them back from an export.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::store::level;
use crate::harness::{Client, Figure, Report, Server, Target, median, memory, p99};

const ZONES: usize = 2000;

pub fn run(report: &mut Report) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (name, is_on_disk) in [("on SQLite", true), ("in memory", false)] {
        let mut stores = 0;
        let mut start = || {
            stores += 1;
            let file = format!("{}/{stores}.db", folder.path().display());
            Server::start(if is_on_disk { &file } else { "memory" }, &[])
        };
        ending(report, name, &mut start)?;
        heartbeats(report, name, &start()?)?;
        restoring(report, name, &mut start)?;
    }
    Ok(())
}

fn copy(client: &mut Client, name: &str, ttl: f64) -> Result<f64> {
    client.time("PUT", &format!("/worlds/{name}"), json!({"copy_of": "island", "ttl": ttl}).to_string().as_bytes())
}

/// Gives every `stride`th zone of `world`, from `first` on, a new definition.
fn patch(client: &mut Client, world: &str, first: usize, stride: usize, priority: usize) -> Result<()> {
    let patches: Value =
        (first..ZONES).step_by(stride).map(|n| json!({"id": format!("z{n}"), "priority": priority})).collect();
    client.json("PATCH", &format!("/zones?world={world}"), &json!({"zones": patches})).map(drop)
}

/// A level with `count` matches. Half are of a version of it that has since been wholly replaced, and each has changed
/// one zone.
fn fill(server: &Server, count: usize) -> Result<Client> {
    let mut client = server.client()?;
    client.send("POST", "/import?world=island", &level(ZONES)?)?;
    for number in 0..count {
        if number == count / 2 {
            patch(&mut client, "island", 0, 1, 1)?;
        }
        let name = format!("match{number}");
        copy(&mut client, &name, 3600.0)?;
        patch(&mut client, &name, number % ZONES, ZONES, 2)?;
    }
    Ok(client)
}

fn ending(report: &mut Report, store: &str, start: &mut dyn FnMut() -> Result<Server>) -> Result<()> {
    const ROUNDS: usize = 21;
    let servers = [start()?, start()?];
    let mut clients = [fill(&servers[0], 100)?, fill(&servers[1], 10_000)?];
    let mut times = [[Vec::new(), Vec::new()], [Vec::new(), Vec::new()]];
    for round in 0..ROUNDS {
        for (client, [old, busy]) in clients.iter_mut().zip(&mut times) {
            old.push(client.time("DELETE", &format!("/worlds/match{round}"), b"")?);
            copy(client, "busy", 3600.0)?;
            patch(client, "busy", 0, 4, 3)?;
            patch(client, "island", round, ZONES, 4)?;
            copy(client, &format!("late{round}"), 3600.0)?;
            busy.push(client.time("DELETE", "/worlds/busy", b"")?);
        }
    }
    let [few, many] = times.map(|times| times.map(|times| Figure::Seconds(median(times))));
    for (index, kind) in ["of an older version of the level", "that has changed 500 zones"].into_iter().enumerate() {
        let work = format!("ending a match {kind}, among 10,000 copies of 2,000 zones, {store}");
        report.row(&work, many[index], "among 100", few[index], Target::Within(2.0));
    }
    Ok(())
}

/// Only the heartbeats between the first expiry and the last are counted, in several bursts, since each is brief.
fn heartbeats(report: &mut Report, store: &str, server: &Server) -> Result<()> {
    const BURSTS: usize = 8;
    const MATCHES: usize = 1000;
    let mut client = fill(server, 1000)?;
    let (mut alone, mut during) = (Vec::new(), Vec::new());
    for burst in 0..BURSTS {
        // An import gives all of its worlds their time at one moment.
        let entry =
            |n| json!({"name": format!("doomed{burst}-{n}"), "copy_of": "island", "like": "island", "ttl": 1.5});
        let mut backup = client.json("GET", "/export?world=island", &Value::Null)?;
        backup["worlds"] = (0..MATCHES).map(entry).collect();
        client.json("POST", "/import", &backup)?;
        patch(&mut client, "island", 0, 1, 10 + burst)?;

        let revision =
            |client: &mut Client| client.json("GET", "/ready", &Value::Null).map(|ready| ready["revision"].as_u64());
        let (started, last) = (Instant::now(), format!("/worlds/doomed{burst}-999"));
        let mut before = revision(&mut client)?;
        while client.send("GET", &last, b"").is_ok() {
            ensure!(started.elapsed() < Duration::from_secs(60), "the matches did not expire");
            let time = copy(&mut client, "match999", 3600.0)?;
            // A heartbeat takes one revision, so any more were taken by expiry.
            let after = revision(&mut client)?;
            if after > before.map(|revision| revision + 1) { &mut during } else { &mut alone }.push(time);
            before = after;
        }
    }
    ensure!(during.len() >= 100, "only {} heartbeats met an expiry", during.len());
    let work = format!("p99 of a heartbeat while 1,000 matches of an older level expire at once, {store}");
    report.row(&work, p99(during), "alone", p99(alone), Target::Within(5.0));
    Ok(())
}

fn restoring(report: &mut Report, store: &str, start: &mut dyn FnMut() -> Result<Server>) -> Result<()> {
    const ROUNDS: usize = 7;
    let original = start()?;
    let mut client = original.client()?;
    client.send("POST", "/import?world=island", &level(ZONES)?)?;
    let alone = client.send("GET", "/export?world=*", b"")?.to_vec();
    for number in 0..1000 {
        copy(&mut client, &format!("match{number}"), 3600.0)?;
    }
    let untouched = client.send("GET", "/export?world=*", b"")?.to_vec();
    for number in 0..1000 {
        patch(&mut client, &format!("match{number}"), number, ZONES, 1)?;
    }
    let edited = client.send("GET", "/export?world=*", b"")?.to_vec();

    let mut costs = [(); 3].map(|()| (Vec::new(), Vec::new()));
    for _ in 0..ROUNDS {
        for (backup, (times, peaks)) in [&alone, &untouched, &edited].into_iter().zip(&mut costs) {
            let server = start()?;
            let empty = memory(server.pid(), "VmRSS")?;
            times.push(server.client()?.time("POST", "/import", backup)?);
            peaks.push(memory(server.pid(), "VmHWM")? - empty);
        }
    }
    let [alone, others @ ..] =
        costs.map(|(times, peaks)| (Figure::Seconds(median(times)), Figure::Bytes(median(peaks))));
    for (copies, (time, peak)) in ["1,000 copies", "1,000 copies that have each changed a zone"].into_iter().zip(others)
    {
        let work = format!("restoring a level of 2,000 zones with {copies}, {store}");
        report.row(&work, time, "the level alone", alone.0, Target::Within(3.0));
        report.row(&format!("peak memory in {work}"), peak, "the level alone", alone.1, Target::Within(3.0));
    }
    Ok(())
}
