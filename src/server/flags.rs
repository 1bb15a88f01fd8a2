//! The flags that say who may call the service, and how much load it takes on.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;

use super::net::browser::parse_origin;
use super::schedule::priority::Priority;
use crate::server::container::DEFAULT_POOLS;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Access", about = None, long_about = None)]
pub struct AccessFlags {
    /// A key that may query and write; may repeat
    #[arg(long, env = "ZONEKEEPER_WRITE_KEY", value_name = "KEY", value_delimiter = ',', hide_env_values = true)]
    #[arg(allow_hyphen_values = true)]
    pub write_key: Vec<String>,
    /// A key that may only query; may repeat
    #[arg(long, env = "ZONEKEEPER_READ_KEY", value_name = "KEY", value_delimiter = ',', hide_env_values = true)]
    #[arg(allow_hyphen_values = true)]
    pub read_key: Vec<String>,
    /// A file of write keys, one a line; may repeat
    #[arg(long, env = "ZONEKEEPER_WRITE_KEY_FILE", value_name = "FILE")]
    pub write_key_file: Vec<PathBuf>,
    /// A file of read keys, one a line; may repeat
    #[arg(long, env = "ZONEKEEPER_READ_KEY_FILE", value_name = "FILE")]
    pub read_key_file: Vec<PathBuf>,
    /// Listen beyond loopback with no key
    #[arg(long, env = "ZONEKEEPER_NO_AUTH", value_parser = BoolishValueParser::new())]
    pub no_auth: bool,
    /// The origin of a browser game that may call this server; may repeat
    #[arg(long, env = "ZONEKEEPER_ALLOW_ORIGIN", value_name = "URL", value_delimiter = ',', value_parser = parse_origin)]
    pub allow_origin: Vec<String>,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Load", about = None, long_about = None)]
pub struct LoadFlags {
    /// The most open connections
    #[arg(long, env = "ZONEKEEPER_MAX_CONNECTIONS", value_name = "N", default_value = "10000")]
    pub max_connections: NonZeroUsize,
    /// The most heavy jobs, running or waiting
    #[arg(long, env = "ZONEKEEPER_MAX_JOBS", value_name = "N", default_value = "256")]
    pub max_jobs: NonZeroUsize,
    /// The most bytes that requests in flight may hold: bodies, what is made of them, and replies
    #[arg(long, env = "ZONEKEEPER_MAX_IN_FLIGHT", value_name = "N", default_value_t = DEFAULT_POOLS.in_flight)]
    pub max_in_flight: NonZeroUsize,
    /// The most bytes of allowed areas and path meshes to keep for later requests
    #[arg(long, env = "ZONEKEEPER_AREA_CACHE", value_name = "N", default_value_t = DEFAULT_POOLS.area_cache)]
    pub area_cache: usize,
    /// The bytes that large jobs work in; those that do not fit wait their turn
    #[arg(long, env = "ZONEKEEPER_JOB_MEMORY", value_name = "N", default_value_t = DEFAULT_POOLS.job_memory)]
    pub job_memory: NonZeroUsize,
    /// The priority of long jobs, against other requests and other programs
    #[arg(long, env = "ZONEKEEPER_JOB_PRIORITY", value_name = "PRIORITY", default_value = "normal")]
    pub job_priority: Priority,
    /// The time to send a request's headers
    #[arg(long, env = "ZONEKEEPER_HEADER_TIMEOUT", value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub header_timeout: Duration,
    /// The time to send a request's body
    #[arg(long, env = "ZONEKEEPER_BODY_TIMEOUT", value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub body_timeout: Duration,
    /// The time for all the heavy jobs of one request to wait and run
    #[arg(long, env = "ZONEKEEPER_COMPUTE_TIMEOUT", value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    pub compute_timeout: Duration,
    /// How far a client may fall behind in reading a reply
    #[arg(long, env = "ZONEKEEPER_REPLY_TIMEOUT", value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    pub reply_timeout: Duration,
    /// How long an unused connection stays open
    #[arg(long, env = "ZONEKEEPER_IDLE_TIMEOUT", value_name = "SECONDS", default_value = "620", value_parser = seconds)]
    pub idle_timeout: Duration,
    /// How long to go on serving after SIGTERM, with /ready failing, so that a load balancer notices
    #[arg(long, env = "ZONEKEEPER_SHUTDOWN_DELAY", value_name = "SECONDS", default_value = "0")]
    #[arg(value_parser = seconds_or_zero)]
    pub shutdown_delay: Duration,
    /// The time that requests in flight then have to finish
    #[arg(long, env = "ZONEKEEPER_SHUTDOWN_TIMEOUT", value_name = "SECONDS", default_value = "20")]
    #[arg(value_parser = seconds_or_zero)]
    pub shutdown_timeout: Duration,
}

/// A year: as good as for ever, and safe to add to any instant.
const MAX_SECONDS: f64 = 31_536_000.0;

fn seconds_or_zero(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds @ 0.0..=MAX_SECONDS) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("give a number of seconds, such as 10 or 0.5, up to {MAX_SECONDS}")),
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = seconds_or_zero(text)?;
    if duration.is_zero() { Err("a timeout must be more than 0 seconds".into()) } else { Ok(duration) }
}

#[cfg(test)]
impl LoadFlags {
    pub fn parse(flags: &[&str]) -> Self {
        use clap::{Args, FromArgMatches};
        let matches = Self::augment_args(clap::Command::new("test").no_binary_name(true)).get_matches_from(flags);
        Self::from_arg_matches(&matches).unwrap()
    }
}
