//! The connection parameters of libpq: which are known, their environment variables, and the driver's names for them.

use std::collections::BTreeMap;
use std::fmt::Write;

/// Each known parameter, with the environment variable that stands in for it, if it has one.
const KNOWN: &[(&str, &str)] = &[
    ("application_name", "PGAPPNAME"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("client_encoding", ""),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("dbname", "PGDATABASE"),
    ("fallback_application_name", ""),
    ("gssencmode", "PGGSSENCMODE"),
    ("gsslib", ""),
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("keepalives", ""),
    ("keepalives_count", ""),
    ("keepalives_idle", ""),
    ("keepalives_interval", ""),
    ("keepalives_retries", ""),
    ("krbsrvname", ""),
    ("load_balance_hosts", "PGLOADBALANCEHOSTS"),
    ("options", "PGOPTIONS"),
    ("password", "PGPASSWORD"),
    ("port", "PGPORT"),
    ("ssl_min_protocol_version", ""),
    ("sslcert", "PGSSLCERT"),
    ("sslcompression", ""),
    ("sslkey", "PGSSLKEY"),
    ("sslmode", "PGSSLMODE"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslsni", "PGSSLSNI"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS"),
    ("tcp_user_timeout", ""),
    ("user", "PGUSER"),
];

/// Values are bytes, since a password need not be text.
#[derive(Default)]
pub struct Parameters(BTreeMap<&'static str, Vec<u8>>);

impl Parameters {
    /// An empty value is an absent one.
    pub fn set(&mut self, name: &str, value: Vec<u8>) -> Result<(), String> {
        // libpq takes this one spelling from JDBC.
        if name == "ssl" && value == b"true" {
            return self.set("sslmode", b"require".into());
        }
        let &(name, _) = KNOWN.iter().find(|&&(known, _)| known == name).ok_or_else(|| unknown(name))?;
        if !value.is_empty() {
            self.0.insert(name, value);
        }
        Ok(())
    }

    /// Takes those that are absent from their environment variables.
    pub fn fill_in(&mut self, environment: impl Fn(&str) -> Option<String>) {
        for &(name, variable) in KNOWN.iter().filter(|(_, variable)| !variable.is_empty()) {
            if let Some(value) = environment(variable).filter(|value| !value.is_empty()) {
                self.0.entry(name).or_insert(value.into());
            }
        }
    }

    pub fn take_bytes(&mut self, name: &str) -> Option<Vec<u8>> {
        self.0.remove(name)
    }

    pub fn take(&mut self, name: &str) -> Option<String> {
        self.take_bytes(name).map(|value| String::from_utf8_lossy(&value).into_owned())
    }

    /// Those that are left, as a connection string that the driver reads.
    pub fn for_driver(self) -> Result<String, String> {
        let mut text = String::new();
        for (&name, value) in &self.0 {
            let value = String::from_utf8_lossy(value);
            let (name, value) = match (name, &*value) {
                ("keepalives_count", count) => ("keepalives_retries", count),
                // A replica writes, so the only primary of use to it is one that is not read-only.
                ("target_session_attrs", "primary") => (name, "read-write"),
                ("target_session_attrs", "standby" | "prefer-standby") => {
                    return Err("asks for a standby, but a replica must write; use target_session_attrs=primary".into());
                }
                ("gssencmode", "disable" | "prefer") => continue,
                ("gssencmode", _) => return Err("requires GSSAPI, which zonekeeper lacks; use sslmode instead".into()),
                ("ssl_min_protocol_version", "TLSv1" | "TLSv1.1" | "TLSv1.2") => continue,
                ("ssl_min_protocol_version", _) => {
                    return Err(
                        "asks for more than TLSv1.2; set ssl_min_protocol_version on the database instead".into()
                    );
                }
                // The connection is always in UTF-8, has a name, and is neither compressed nor made through Kerberos.
                ("client_encoding" | "fallback_application_name" | "sslcompression" | "gsslib" | "krbsrvname", _) => {
                    continue;
                }
                other => other,
            };
            // Writing to a string cannot fail.
            let _ = write!(text, "{name}='{}' ", value.replace('\\', r"\\").replace('\'', r"\'"));
        }
        Ok(text)
    }
}

fn unknown(name: &str) -> String {
    let known: Vec<_> = KNOWN.iter().map(|&(name, _)| name).collect();
    match known.iter().find(|known| strsim::damerau_levenshtein(known, name) <= 2) {
        Some(near) => format!("has an unknown parameter; did you mean {near}?"),
        None => format!("has an unknown parameter; the known ones are {}", known.join(", ")),
    }
}
