//! Requests a second, as `wrk` finds them.

use anyhow::{Context, Result, ensure};

use super::{Figure, KEY, LOAD_CORE, Server, pinned};

/// Two servers take many short turns, since a shared machine's speed drifts within seconds.
const TURNS: usize = 11;

/// The rates of `GET path` on two servers, in the turn whose ratio is the median.
pub fn rates_in_turns(servers: [&Server; 2], path: &str) -> Result<[Figure; 2]> {
    let turn = |_| Ok([requests_a_second(servers[0], path)?, requests_a_second(servers[1], path)?]);
    let mut turns = (0..TURNS).map(turn).collect::<Result<Vec<_>>>()?;
    turns.sort_by(|one, other| (one[0] / one[1]).total_cmp(&(other[0] / other[1])));
    Ok(turns[TURNS / 2].map(Figure::PerSecond))
}

/// The rate of `GET path` over 64 connections, for a second. Any refusal is an error.
pub fn requests_a_second(server: &Server, path: &str) -> Result<f64> {
    let output = pinned(LOAD_CORE, "wrk")
        .args(["-t1", "-c64", "-d1s", "-H", &format!("Authorization: Bearer {KEY}")])
        .arg(format!("http://{}{path}", server.address))
        .output()?;
    ensure!(output.status.success(), "wrk failed: {}", String::from_utf8_lossy(&output.stderr));
    let report = String::from_utf8(output.stdout)?;
    ensure!(!report.contains("Non-2xx") && !report.contains("Socket errors"), "requests failed:\n{report}");
    Ok(report.lines().find_map(|line| line.strip_prefix("Requests/sec:")).context("no rate")?.trim().parse()?)
}
