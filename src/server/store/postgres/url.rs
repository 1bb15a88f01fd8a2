//! Reads a `postgres://` URL as libpq does, and shows it without its password.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};

use super::tls::{Check, Tls};

/// What the driver reads by itself.
const DRIVER_PARAMETERS: [&str; 18] = [
    "application_name",
    "channel_binding",
    "connect_timeout",
    "dbname",
    "host",
    "hostaddr",
    "keepalives",
    "keepalives_idle",
    "keepalives_interval",
    "keepalives_retries",
    "load_balance_hosts",
    "options",
    "password",
    "port",
    "sslnegotiation",
    "target_session_attrs",
    "tcp_user_timeout",
    "user",
];
const TLS_PARAMETERS: [&str; 4] = ["sslmode", "sslrootcert", "sslcert", "sslkey"];

/// For each host, so that a dead one does not use up the time for trying the next.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Url {
    pub(super) config: Config,
    pub(super) tls: Tls,
}

impl Url {
    /// Reads what follows `postgres://`. A refusal repeats none of it, since any part may be a misplaced password.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (address, query) = text.split_once('?').unwrap_or((text, ""));
        let (authority, database) = address.split_once('/').unwrap_or((address, ""));
        let (credentials, hosts) = authority.rsplit_once('@').unwrap_or(("", authority));
        if database.contains('@') || (credentials.is_empty() && !address.contains('/') && query.contains('@')) {
            return Err("has a / or ? before its @; percent-encode them in the password, as %2F and %3F".into());
        }

        let mut tls_values: [Option<String>; 4] = Default::default();
        let mut passed_on = Vec::new();
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            if let Some(index) = TLS_PARAMETERS.iter().position(|&known| known == name) {
                tls_values[index] = Some(percent_decode_str(value).decode_utf8_lossy().into_owned());
            } else if DRIVER_PARAMETERS.contains(&name) {
                passed_on.push(format!("{name}={value}"));
            } else {
                return Err(unknown_parameter(name));
            }
        }

        // The driver ends the credentials at the first @, wherever it is.
        let escape = |text: &str| text.replace('@', "%40");
        let credentials = if credentials.is_empty() { String::new() } else { escape(credentials) + "@" };
        let url = format!("postgres://{credentials}{hosts}/{database}?{}", escape(&passed_on.join("&")));
        let mut config: Config = url.parse().map_err(|error: tokio_postgres::Error| {
            format!("is not a good PostgreSQL URL: {}", crate::server::store::backend::Fault::from(error))
        })?;
        fill_in(&mut config);

        let [mode, roots, certificate, key] = std::array::from_fn(|index| {
            tls_values[index].take().or_else(|| environment(&format!("PG{}", TLS_PARAMETERS[index].to_uppercase())))
        });
        let (mode, check) = ssl_mode(mode.as_deref(), roots.as_deref())?;
        // As in libpq, a Unix socket is never encrypted.
        let is_local = config.get_hosts().iter().all(|host| !matches!(host, Host::Tcp(_)));
        config.ssl_mode(if is_local { SslMode::Disable } else { mode });
        let identity = match (certificate, key) {
            (Some(certificate), Some(key)) => Some((certificate.into(), key.into())),
            (None, None) => None,
            _ => return Err("needs both sslcert and sslkey, or neither".into()),
        };
        let roots = roots.filter(|roots| roots != "system").map(PathBuf::from);
        Ok(Self { config, tls: Tls { check, roots, identity } })
    }
}

fn environment(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Gives defaults to what the URL leaves out.
fn fill_in(config: &mut Config) {
    if config.get_hosts().is_empty() {
        let addresses: Vec<_> = config.get_hostaddrs().iter().map(ToString::to_string).collect();
        for host in if addresses.is_empty() { vec!["localhost".into()] } else { addresses } {
            config.host(host);
        }
    }
    if let (None, Some(user)) = (config.get_user(), environment("PGUSER")) {
        config.user(user);
    }
    if let (None, Some(password)) = (config.get_password(), environment("PGPASSWORD")) {
        config.password(password);
    }
    if config.get_application_name().is_none() {
        config.application_name("zonekeeper");
    }
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(CONNECT_TIMEOUT);
    }
}

fn ssl_mode(mode: Option<&str>, roots: Option<&str>) -> Result<(SslMode, Check), String> {
    // libpq checks the issuer in every mode once it has been given a root certificate.
    let lax = if roots.is_some() { Check::Issuer } else { Check::Nothing };
    match (mode, roots) {
        (Some("verify-full"), _) | (None, Some("system")) => Ok((SslMode::Require, Check::IssuerAndName)),
        (Some("disable"), _) => Ok((SslMode::Disable, Check::Nothing)),
        // Anyone can get a certificate from a public authority, so the issuer alone proves nothing.
        (_, Some("system")) | (Some("verify-ca"), None) => {
            Err("needs sslmode=verify-full to trust public authorities, or sslrootcert=FILE to trust your own".into())
        }
        (Some("require" | "verify-ca"), _) => Ok((SslMode::Require, lax)),
        (None | Some("allow" | "prefer"), _) => Ok((SslMode::Prefer, lax)),
        _ => Err("has an unknown sslmode; use disable, allow, prefer, require, verify-ca or verify-full".into()),
    }
}

fn unknown_parameter(name: &str) -> String {
    let known = [&TLS_PARAMETERS[..], &DRIVER_PARAMETERS].concat();
    match known.iter().find(|known| strsim::damerau_levenshtein(known, name) <= 2) {
        Some(near) => format!("has an unknown parameter; did you mean {near}?"),
        None => format!("has an unknown parameter; the known ones are {}", known.join(", ")),
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let config = &self.config;
        write!(f, "postgres://{}", config.get_user().map(|user| format!("{user}@")).unwrap_or_default())?;
        for (index, host) in config.get_hosts().iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "," })?;
            match host {
                Host::Tcp(name) if name.contains(':') => write!(f, "[{name}]")?,
                Host::Tcp(name) => f.write_str(name)?,
                #[cfg(unix)]
                Host::Unix(folder) => write!(f, "[{}]", folder.display())?,
            }
            let ports = config.get_ports();
            write!(f, ":{}", ports.get(index).or(ports.first()).unwrap_or(&5432))?;
        }
        write!(f, "/{}", config.get_dbname().unwrap_or_default())
    }
}
