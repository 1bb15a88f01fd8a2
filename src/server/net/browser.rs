//! Which web pages may reach the server: the `Origin` and `Host` rules, and CORS.

use std::borrow::Cow;
use std::net::IpAddr;
use std::time::Duration;

use axum::extract::Request;
use axum::http::header::{ETAG, HOST, LOCATION, ORIGIN, RETRY_AFTER};
use axum::http::{HeaderName, Uri, Version};
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};

use crate::api::reply::Headers;
use crate::error::{Code, Error, Result};

/// The longest that Chromium remembers a preflight.
const PREFLIGHT_AGE: Duration = Duration::from_secs(7200);

/// Who sent a request that may be answered.
pub enum Caller {
    /// A program, or one of the server's own pages.
    Direct,
    /// A page from an `--allow-origin`, which needs CORS.
    AllowedOrigin,
}

#[derive(Default)]
pub struct Browsers {
    pub allowed_origins: Vec<String>,
    /// Stops DNS rebinding, in which a foreign page's host name is pointed at 127.0.0.1 to pass as the server's own.
    pub loopback_hosts_only: bool,
}

impl Browsers {
    /// Refuses a request from a foreign page.
    pub fn check(&self, request: &Request) -> Result<Caller> {
        let host = host_of(request)?;
        if self.loopback_hosts_only
            && let Some(host) = host.as_ref().filter(|host| !is_loopback(host))
        {
            let detail = format!("with no key, this server answers only to localhost, not {host:?}; set --write-key");
            return Err(Error::new(Code::Forbidden, detail));
        }
        let Some(origin) = request.headers().get(ORIGIN) else { return Ok(Caller::Direct) };
        let origin = String::from_utf8_lossy(origin.as_bytes());
        if self.allowed_origins.iter().any(|allowed| allowed.eq_ignore_ascii_case(&origin)) {
            return Ok(Caller::AllowedOrigin);
        }
        // Either scheme is the server's own, since a proxy in front of it may add TLS.
        let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
        if authority.zip(host).is_some_and(|(authority, host)| authority.eq_ignore_ascii_case(&host)) {
            return Ok(Caller::Direct);
        }
        let detail = format!("pages from {origin:?} may not call this server; allow them with --allow-origin");
        Err(Error::new(Code::Forbidden, detail))
    }
}

/// The one `Host` that RFC 9112 requires. HTTP/1.0, in which load balancers often probe, may have none.
fn host_of(request: &Request) -> Result<Option<Cow<'_, str>>> {
    let mut hosts = request.headers().get_all(HOST).iter();
    match (hosts.next(), hosts.next()) {
        (Some(host), None) => Ok(Some(String::from_utf8_lossy(host.as_bytes()))),
        (None, _) if request.version() == Version::HTTP_10 => Ok(None),
        (None, _) => Err(Error::new(Code::InvalidRequest, "the request has no Host header; HTTP/1.1 needs one")),
        (Some(_), Some(_)) => Err(Error::new(Code::InvalidRequest, "the request has several Host headers; send one")),
    }
}

/// CORS for a [`Caller::AllowedOrigin`]. Its origin has been checked, so it gets all that it asks.
pub fn cors() -> CorsLayer {
    let [revision, seed, complete] = [Headers::REVISION, Headers::SEED, Headers::COMPLETE].map(HeaderName::from_static);
    CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .allow_private_network(true)
        .expose_headers([ETAG, LOCATION, RETRY_AFTER, revision, seed, complete])
        .max_age(PREFLIGHT_AGE)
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
