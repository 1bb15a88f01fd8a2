//! Runs a peer from `benches/peers`, which reads one JSON value and writes one.

use std::io::{Seek, Write};
use std::process::Stdio;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{SERVER_CORE, pinned};

/// The peer times itself, on the core that the server uses.
pub fn python(script: &str, input: &Value) -> Result<Value> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(&serde_json::to_vec(input)?)?;
    stdin.rewind()?;
    let interpreter = std::env::var("ZONEKEEPER_PYTHON").unwrap_or_else(|_| "python3".into());
    let path = format!("{}/peers/{script}", env!("CARGO_MANIFEST_DIR"));
    let output = pinned(SERVER_CORE, interpreter).arg(path).stdin(stdin).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the peer {script} failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}
