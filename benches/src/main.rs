//! Measures zonekeeper against its peers, and prints a table, of which `docs/performance.md` quotes a part.
//!
//! Start it with `benches/run [SUITE...]`. The table goes to standard output a row at a time, and each suite's time or
//! failure to standard error. A suite that fails does not stop the others.

mod harness;
mod peers;
mod suites;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};

use harness::Report;

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if let Some(outcome) = suites::run_as_child(&wanted) {
        return outcome;
    }
    let names: Vec<&str> = suites::ALL.iter().map(|(name, _)| *name).collect();
    for name in &wanted {
        ensure!(names.contains(&name.as_str()), "no suite {name:?}; there are {}", names.join(", "));
    }

    harness::pin_self(harness::LOAD_CORE)?;
    let mut report = Report::begin();
    let (start, mut failed) = (Instant::now(), Vec::new());
    for (name, run) in
        suites::ALL.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|want| want == name))
    {
        let suite_start = Instant::now();
        let outcome =
            catch_unwind(AssertUnwindSafe(|| run(&mut report))).unwrap_or_else(|_| Err(anyhow!("it panicked")));
        let seconds = suite_start.elapsed().as_secs_f64();
        match outcome {
            Ok(()) => eprintln!("suite {name}: {seconds:.0} s"),
            Err(error) => {
                eprintln!("suite {name}: FAILED after {seconds:.0} s: {error:#}");
                failed.push(*name);
            }
        }
    }
    report.end();
    eprintln!("all suites: {} s", start.elapsed().as_secs());
    ensure!(failed.is_empty(), "these suites failed: {}", failed.join(", "));
    Ok(())
}
