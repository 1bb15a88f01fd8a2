//! `zonekeeper health`: exits with 0 if the server is ready.

use std::process::ExitCode;
use std::time::Duration;

use serde::Deserialize;

use super::Failure;
use super::client::{Client, ClientFlags};

const PATIENCE: Duration = Duration::from_secs(5);

pub fn run(flags: ClientFlags) -> Result<ExitCode, Failure> {
    #[derive(Deserialize)]
    struct Readiness {
        revision: u64,
    }
    let reply = Client::new(flags, PATIENCE)?.get("/ready", &[])?.read_to_vec()?;
    let Readiness { revision } = serde_json::from_slice(&reply).map_err(|_| "that is not zonekeeper; check --url")?;
    println!("ready, at revision {revision}");
    Ok(ExitCode::SUCCESS)
}
