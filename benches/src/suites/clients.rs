//! A game's tick as the game meets it: through the C# and JavaScript clients, encoding and decoding included.
//!
//! `clients/csharp/Bench` and `clients/js/scripts/bench-client.js` do the timing, and must have been built.

use anyhow::{Context, Result};

use super::tracking::{Field, POINTS};
use crate::harness::Figure::Seconds;
use crate::harness::{KEY, Report, Target, client_program};

const TICKS: usize = 21;

/// Each runtime of C#: its name, its program, and the benchmarks' assembly under `clients`.
pub const CSHARP: [[&str; 3]; 2] = [
    [".NET", "dotnet", "csharp/artifacts/bin/Bench/release_net8.0/Bench.dll"],
    ["Mono", "mono", "csharp/artifacts/bin/Bench/release_netstandard2.1/Bench.dll"],
];

/// Each client's name, its runtime, and its program under `clients`.
pub fn clients() -> impl Iterator<Item = (String, &'static str, &'static str)> {
    let csharp =
        CSHARP.into_iter().map(|[name, runtime, program]| (format!("the C# client on {name}"), runtime, program));
    csharp.chain([("the JavaScript client on Node".to_owned(), "node", "js/scripts/bench-client.js")])
}

pub fn tick(report: &mut Report) -> Result<()> {
    let field = Field::new(2000)?;
    let url = format!("http://{}", field.server.address);
    let arguments = [
        "tick".to_owned(),
        url,
        KEY.to_owned(),
        field.bounds.size().x.to_string(),
        POINTS.to_string(),
        TICKS.to_string(),
    ];
    for (client, runtime, program) in clients() {
        let measured = client_program(runtime, program, &arguments)?;
        for (route, work) in [("locate", "locating 5,000 points"), ("transitions", "tracking 5,000 moves")] {
            let [packed, json] = ["packed", "json"].map(|form| measured[route][form].as_f64().context("no time"));
            let work = format!("{work} through {client}, encoding and decoding included");
            report.row(&work, Seconds(packed?), "the same client in JSON", Seconds(json?), Target::None);
        }
    }
    Ok(())
}
