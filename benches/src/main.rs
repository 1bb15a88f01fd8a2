//! Measures zonekeeper against its peers, and prints the table of `docs/performance.md`.
//!
//! Start it with `benches/run [SUITE...]`.

mod harness;
mod suites;

use anyhow::{Context, Result, ensure};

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
    for (name, run) in
        suites::ALL.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|want| want == name))
    {
        run(&mut report).with_context(|| format!("the suite {name} failed"))?;
    }
    report.end();
    Ok(())
}
