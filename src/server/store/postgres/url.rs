//! Reads a `postgres://` URL as libpq does, and shows it without its password.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};

use super::parameters::Parameters;
use super::tls::{Check, Tls};
use crate::server::store::backend::Fault;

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
        Self::with_environment(text, |name| std::env::var(name).ok())
    }

    fn with_environment(text: &str, environment: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let mut parameters = parameters_of(text)?;
        parameters.fill_in(environment);
        let sends_name = parameters.take("sslsni").is_none_or(|value| value != "0");
        let [mode, roots, certificate, key] =
            ["sslmode", "sslrootcert", "sslcert", "sslkey"].map(|name| parameters.take(name));
        let password = parameters.take_bytes("password");

        let mut config: Config = parameters
            .for_driver()?
            .parse()
            .map_err(|error: tokio_postgres::Error| format!("is not a good PostgreSQL URL: {}", Fault::from(error)))?;
        if let Some(password) = password {
            config.password(password);
        }
        set_defaults(&mut config);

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
        Ok(Self { config, tls: Tls { check, roots, identity, sends_name } })
    }
}

/// As in libpq, each part of the URL is a parameter, and one in the query replaces one that came before it.
fn parameters_of(text: &str) -> Result<Parameters, String> {
    let (address, query) = text.split_once('?').unwrap_or((text, ""));
    let (authority, database) = address.split_once('/').unwrap_or((address, ""));
    let (credentials, hosts) = authority.rsplit_once('@').unwrap_or(("", authority));
    if database.contains('@') || (credentials.is_empty() && !address.contains('/') && query.contains('@')) {
        return Err("has a / or ? before its @; percent-encode them in the password, as %2F and %3F".into());
    }
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let (hosts, ports): (Vec<_>, Vec<_>) = hosts.split(',').map(host_and_port).unzip();
    let ports = if ports.iter().all(|port| port.is_empty()) { String::new() } else { ports.join(",") };
    let hosts = hosts.join(",");
    let parts = [("user", user), ("password", password), ("host", &hosts), ("port", &ports), ("dbname", database)];
    let in_query =
        query.split('&').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('=').unwrap_or((pair, "")));

    let mut parameters = Parameters::default();
    for (name, value) in parts.into_iter().chain(in_query) {
        parameters.set(name, percent_decode_str(value).collect())?;
    }
    Ok(parameters)
}

/// Splits `host`, `host:port`, `[::1]` or `[::1]:port`.
fn host_and_port(text: &str) -> (&str, &str) {
    match text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((address, rest)) => (address, rest.strip_prefix(':').unwrap_or(rest)),
        None => text.split_once(':').unwrap_or((text, "")),
    }
}

fn set_defaults(config: &mut Config) {
    if config.get_hosts().is_empty() {
        let addresses: Vec<_> = config.get_hostaddrs().iter().map(ToString::to_string).collect();
        for host in if addresses.is_empty() { vec!["localhost".into()] } else { addresses } {
            config.host(host);
        }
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

#[cfg(test)]
mod tests {
    use tokio_postgres::config::TargetSessionAttrs;

    use super::*;

    fn parse(text: &str) -> Url {
        Url::with_environment(text, |_| None).unwrap()
    }

    #[test]
    fn the_parameters_of_libpq_mean_what_they_do_there() {
        let url = parse("db/zones?target_session_attrs=primary&keepalives_count=7&ssl=true&sslsni=0");
        assert_eq!(url.config.get_target_session_attrs(), TargetSessionAttrs::ReadWrite);
        assert_eq!(url.config.get_keepalives_retries(), Some(7));
        assert_eq!((url.config.get_ssl_mode(), url.tls.sends_name), (SslMode::Require, false));

        let url = parse(r"a%20b:it's\%FF@db/zones?gssencmode=disable&client_encoding=LATIN1&options=-c%20a='b\c'");
        assert_eq!((url.config.get_user(), url.config.get_password()), (Some("a b"), Some(&b"it's\\\xff"[..])));
        assert_eq!(url.config.get_options(), Some(r"-c a='b\c'"));
        for refused in ["gssencmode=require", "target_session_attrs=standby", "ssl=maybe"] {
            assert!(Url::with_environment(&format!("db/zones?{refused}"), |_| None).is_err(), "{refused}");
        }
    }

    #[test]
    fn the_query_wins_over_the_address_and_that_over_the_environment() {
        let environment = |name: &str| {
            let variables = [("PGDATABASE", "game"), ("PGHOST", "far"), ("PGPORT", "7000"), ("PGUSER", "bo")];
            variables.into_iter().find(|&(variable, _)| variable == name).map(|(_, value)| value.to_owned())
        };
        for (text, shown) in [
            ("", "postgres://bo@far:7000/game"),
            ("ann@db/zones?port=6432", "postgres://ann@db:6432/zones"),
            ("db:1/zones?host=near&port=2&dbname=other", "postgres://bo@near:2/other"),
            ("a:1,[::1]", "postgres://bo@a:1,[::1]:5432/game"),
        ] {
            assert_eq!(Url::with_environment(text, environment).unwrap().to_string(), shown);
        }
    }
}
