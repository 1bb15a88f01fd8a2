//! PostGIS on the server's core, in the cluster that `.ci/with-postgres` starts.

use std::io::{Seek, Write};

use anyhow::{Context, Result, ensure};
use zonekeeper::geometry::Point;

use super::process::pin;
use super::{LOAD_CORE, SERVER_CORE, pinned};

pub struct Postgis {
    url: String,
}

impl Postgis {
    /// Makes an empty table `zones (id, geom)`.
    pub fn start() -> Result<Self> {
        let variable = |name| std::env::var(name).context("run this under .ci/with-postgres");
        let pid_file = std::fs::read_to_string(variable("ZONEKEEPER_TEST_POSTGRES_CERTS")? + "/data/postmaster.pid")?;
        pin(pid_file.lines().next().context("no process id")?.parse()?, SERVER_CORE)?;
        let postgis = Self { url: variable("ZONEKEEPER_TEST_POSTGRES")? + "?sslmode=disable" };
        postgis.query(
            "SET client_min_messages = warning; CREATE EXTENSION IF NOT EXISTS postgis; DROP TABLE IF EXISTS zones;
             CREATE TABLE zones (id int PRIMARY KEY, geom geometry); ALTER TABLE zones ALTER geom SET STORAGE PLAIN;",
        )?;
        Ok(postgis)
    }

    /// Runs statements, and returns what they print.
    pub fn query(&self, sql: &str) -> Result<String> {
        let mut script = tempfile::tempfile()?;
        script.write_all(sql.as_bytes())?;
        script.rewind()?;
        let output =
            pinned(LOAD_CORE, "psql").args(["-XqAt", "-v", "ON_ERROR_STOP=1", &self.url]).stdin(script).output()?;
        ensure!(output.status.success(), "psql failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }

    /// The seconds that each of `rounds` executions of a statement takes, by `psql`'s clock, and what it prints.
    ///
    /// They share a session, so only the first has to load the extension.
    pub fn timed(&self, set_up: &str, sql: &str, rounds: usize) -> Result<Vec<(f64, String)>> {
        let output = self.query(&format!("{set_up}\n\\timing on\n{}", format!("{sql}\n").repeat(rounds)))?;
        let lines: Vec<&str> = output.lines().collect();
        ensure!(lines.len() == 2 * rounds, "expected a result and a time from each execution: {output}");
        let read = |[printed, time]: &[&str; 2]| {
            let milliseconds: f64 = time.split(' ').nth(1).context("no time")?.parse()?;
            Ok((milliseconds / 1000.0, printed.to_string()))
        };
        lines.as_chunks().0.iter().map(read).collect()
    }

    /// The number of connections that executes `sql` most often in a second.
    pub fn best_connections(&self, sql: &str) -> Result<usize> {
        let mut best = (0.0, 0);
        for connections in [2, 4, 16] {
            let rate = self.rate(sql, connections)?;
            if rate > best.0 {
                best = (rate, connections);
            }
        }
        Ok(best.1)
    }

    /// The executions of `sql`, as a prepared statement, in one second.
    pub fn rate(&self, sql: &str, connections: usize) -> Result<f64> {
        let mut script = tempfile::NamedTempFile::new()?;
        script.write_all(sql.as_bytes())?;
        let output = pinned(LOAD_CORE, "pgbench")
            // The extension is loaded as each connection opens, before the clock starts.
            .env("PGOPTIONS", "-c session_preload_libraries=postgis-3")
            .args(["-n", "-M", "prepared", "-T", "1", "-c", &connections.to_string(), "-f"])
            .arg(script.path())
            .arg(&self.url)
            .output()?;
        ensure!(output.status.success(), "pgbench failed: {}", String::from_utf8_lossy(&output.stderr));
        let report = String::from_utf8(output.stdout)?;
        Ok(report.split("tps = ").nth(1).and_then(|rest| rest.split(' ').next()).context("no rate")?.parse()?)
    }
}

/// A ring as an SQL expression.
pub fn polygon_sql(ring: &[Point]) -> String {
    let points: Vec<_> = ring.iter().chain(ring.first()).map(|point| format!("{} {}", point.x, point.y)).collect();
    format!("'POLYGON(({}))'::geometry", points.join(","))
}
