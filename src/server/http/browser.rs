//! Which web pages may reach the server: the `Origin` and `Host` rules, and CORS.

use std::net::IpAddr;

use axum::http::header::{self, ETAG, HOST, LOCATION, ORIGIN, RETRY_AFTER};
use axum::http::{HeaderMap, HeaderValue, Uri};

use super::reply::{COMPLETE, REVISION, SEED};
use crate::error::{Code, Error, Result};

/// The longest that Chromium remembers a preflight.
const PREFLIGHT_SECONDS: u32 = 7200;

#[derive(Default)]
pub struct Browsers {
    pub allowed_origins: Vec<String>,
    /// Stops DNS rebinding, in which a foreign page's host name is pointed at 127.0.0.1 to pass as the server's own.
    pub loopback_hosts_only: bool,
}

impl Browsers {
    /// Refuses a request from a foreign page, and says whether this one comes from an allowed origin.
    pub(super) fn check(&self, headers: &HeaderMap) -> Result<bool> {
        let host = || headers.get(HOST).map(|host| String::from_utf8_lossy(host.as_bytes()));
        if self.loopback_hosts_only
            && let Some(host) = host().filter(|host| !is_loopback(host))
        {
            let detail = format!("with no key, this server answers only to localhost, not {host:?}; set --write-key");
            return Err(Error::new(Code::Forbidden, detail));
        }
        let Some(origin) = headers.get(ORIGIN) else { return Ok(false) };
        let origin = String::from_utf8_lossy(origin.as_bytes());
        if self.allowed_origins.iter().any(|allowed| allowed.eq_ignore_ascii_case(&origin)) {
            return Ok(true);
        }
        // Either scheme is the server's own, since a proxy in front of it may add TLS.
        let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
        if authority.zip(host()).is_some_and(|(authority, host)| authority.eq_ignore_ascii_case(&host)) {
            return Ok(false);
        }
        let detail = format!("pages from {origin:?} may not call this server; allow them with --allow-origin");
        Err(Error::new(Code::Forbidden, detail))
    }
}

/// The CORS headers of the reply to a request whose origin has been found allowed. A preflight gets all that it asks.
pub fn cors_headers(request: &HeaderMap, is_preflight: bool) -> HeaderMap {
    let mut reply = HeaderMap::new();
    let vary = "origin, access-control-request-method, access-control-request-headers";
    reply.insert(header::VARY, HeaderValue::from_static(vary));
    let mut repeat = |asked: &str, granted: &'static str| {
        if let Some(value) = request.get(asked) {
            reply.insert(granted, value.clone());
        }
    };
    repeat("origin", "access-control-allow-origin");
    if is_preflight {
        repeat("access-control-request-method", "access-control-allow-methods");
        repeat("access-control-request-headers", "access-control-allow-headers");
        repeat("access-control-request-private-network", "access-control-allow-private-network");
        reply.insert(header::ACCESS_CONTROL_MAX_AGE, PREFLIGHT_SECONDS.into());
    } else {
        let exposed = [ETAG, LOCATION, RETRY_AFTER, REVISION, SEED, COMPLETE].map(|name| name.to_string()).join(",");
        reply.extend(exposed.parse().ok().map(|names| (header::ACCESS_CONTROL_EXPOSE_HEADERS, names)));
    }
    reply
}

/// Whether a host, with or without a port, names this machine.
pub fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => name,
        _ => host,
    };
    match name.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback(),
        Err(_) => {
            name.trim_end_matches('.').rsplit('.').next().is_some_and(|top| top.eq_ignore_ascii_case("localhost"))
        }
    }
}

/// Spells an `--allow-origin` as a browser would send it.
pub fn parse_origin(text: &str) -> Result<String, String> {
    let advice = || "an origin is a scheme, a host and perhaps a port, such as https://game.example.com".to_owned();
    let uri: Uri = text.trim().parse().map_err(|_| advice())?;
    let (scheme, host) = uri.scheme_str().zip(uri.host()).ok_or_else(advice)?;
    if !matches!(uri.path(), "" | "/") || uri.query().is_some() || text.contains(['*', '@']) {
        return Err(advice());
    }
    Ok(match (scheme, uri.port_u16()) {
        (_, None) | ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{host}"),
        (_, Some(port)) => format!("{scheme}://{host}:{port}"),
    })
}
