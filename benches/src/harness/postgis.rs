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

    /// The seconds that one statement takes, by `psql`'s clock, and what it prints.
    pub fn timed(&self, set_up: &str, sql: &str) -> Result<(f64, String)> {
        let output = self.query(&format!("{set_up}\n\\timing on\n{sql}"))?;
        let (printed, time) = output.rsplit_once("Time: ").context("no time")?;
        Ok((time.split(' ').next().context("no time")?.parse::<f64>()? / 1000.0, printed.trim().to_owned()))
    }

    /// Executions a second of `sql` as a prepared statement, with the number of connections that suits it best.
    pub fn rate(&self, sql: &str) -> Result<f64> {
        let mut script = tempfile::NamedTempFile::new()?;
        script.write_all(sql.as_bytes())?;
        ["2", "4", "16"].into_iter().try_fold(0.0, |best: f64, clients| {
            let mut pgbench = pinned(LOAD_CORE, "pgbench");
            let output = pgbench
                .args(["-n", "-M", "prepared", "-T", "2", "-c", clients, "-f"])
                .arg(script.path())
                .arg(&self.url)
                .output()?;
            ensure!(output.status.success(), "pgbench failed: {}", String::from_utf8_lossy(&output.stderr));
            let report = String::from_utf8(output.stdout)?;
            let rate = report.split("tps = ").nth(1).and_then(|rest| rest.split(' ').next()).context("no rate")?;
            Ok(best.max(rate.parse()?))
        })
    }
}

/// A ring as an SQL expression.
pub fn polygon_sql(ring: &[Point]) -> String {
    let points: Vec<_> = ring.iter().chain(ring.first()).map(|point| format!("{} {}", point.x, point.y)).collect();
    format!("'POLYGON(({}))'::geometry", points.join(","))
}
