//! Runs a script in Python, Node or C#, which reads one JSON value and writes one.

use std::io::{Seek, Write};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{LOAD_CORE, SERVER_CORE, pinned};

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

/// A peer from `benches/peers`. It times itself, on the core that the server uses.
pub fn python(script: &str, input: &Value) -> Result<Value> {
    let interpreter = std::env::var("ZONEKEEPER_PYTHON").unwrap_or_else(|_| "python3".into());
    output_of(pinned(SERVER_CORE, interpreter).arg(format!("{}/peers/{script}", env!("CARGO_MANIFEST_DIR"))), input)
}

/// A script of the JavaScript package, which must have been built. It runs on the core that the load uses.
pub fn node(script: &str, input: &Value) -> Result<Value> {
    output_of(pinned(LOAD_CORE, "node").arg(format!("{}/../clients/js/{script}", env!("CARGO_MANIFEST_DIR"))), input)
}

/// A program under `clients`, which takes arguments and reads nothing. It runs on the core that the load uses.
pub fn client_program(runtime: &str, program: &str, arguments: &[String]) -> Result<Value> {
    output_of(client_command(runtime, program).args(arguments), &Value::Null)
}

/// The same program, for a caller that talks to it.
pub fn client_command(runtime: &str, program: &str) -> Command {
    let mut command = pinned(LOAD_CORE, runtime);
    command.arg(format!("{}/../clients/{program}", env!("CARGO_MANIFEST_DIR")));
    command
}

pub fn output_of(script: &mut Command, input: &Value) -> Result<Value> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(&serde_json::to_vec(input)?)?;
    stdin.rewind()?;
    let output = script.stdin(stdin).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{script:?} failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}
