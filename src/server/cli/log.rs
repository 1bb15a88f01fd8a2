//! The server's log, on standard error.

use std::io::{self, IsTerminal};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

pub fn start(format: LogFormat) {
    let filter = filter(&std::env::var("RUST_LOG").unwrap_or_default());
    let log = tracing_subscriber::registry().with(filter);
    // Reporting a failed write would panic, and a closed log must not stop the server.
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).log_internal_errors(false).with_target(false);
    let in_color = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    match format {
        LogFormat::Text => log.with(lines.with_ansi(in_color)).init(),
        LogFormat::Json => log.with(lines.json().flatten_event(true)).init(),
    }
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string);
        tracing::error!(place, cause = panic.payload_as_str(), "panicked");
    }));
}

/// Reads directives such as `warn,zonekeeper=debug`. Those that cannot be read are left out, and none means `info`.
fn filter(directives: &str) -> Targets {
    let is_usable = |directive: &&str| !directive.is_empty() && directive.parse::<Targets>().is_ok();
    let usable: Vec<&str> = directives.split(',').map(str::trim).filter(is_usable).collect();
    match usable.join(",").parse() {
        Ok(targets) if !usable.is_empty() => targets,
        _ => Targets::new().with_default(LevelFilter::INFO),
    }
}

#[cfg(test)]
mod tests {
    use tracing::Level;

    use super::*;

    #[test]
    fn the_level_is_info_unless_a_directive_says_otherwise() {
        let most_detail = |directives| {
            let levels = [Level::TRACE, Level::DEBUG, Level::INFO, Level::WARN, Level::ERROR];
            levels.into_iter().find(|level| filter(directives).would_enable("zonekeeper::server", level))
        };
        assert_eq!(most_detail(""), Some(Level::INFO));
        assert_eq!(most_detail("zonekeeper=loud"), Some(Level::INFO));
        assert_eq!(most_detail("WARN,"), Some(Level::WARN));
        assert_eq!(most_detail("error,hyper=loud,zonekeeper=debug"), Some(Level::DEBUG));
        assert_eq!(most_detail("off"), None);
    }
}
