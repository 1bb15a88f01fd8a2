//! The HTTP client of the commands that call a running server.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use ureq::http::{Response, Uri};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body, RequestBuilder};

use super::{Failure, server};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ClientFlags {
    /// The server to call [default: where ZONEKEEPER_LISTEN says, else http://127.0.0.1:8080]
    #[arg(long, env = "ZONEKEEPER_URL", hide_env_values = true)]
    url: Option<String>,
    /// One of the server's keys
    #[arg(long, env = "ZONEKEEPER_KEY", hide_env_values = true, allow_hyphen_values = true)]
    key: Option<String>,
}

/// An error that the server answered with.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{detail} ({code}{})", field.as_ref().map(|field| format!(", at {field}")).unwrap_or_default())]
pub struct Refusal {
    pub code: String,
    pub detail: String,
    field: Option<String>,
}

pub struct Client {
    agent: Agent,
    url: String,
    key: Option<String>,
}

impl Client {
    /// `patience` is how long to wait for a reply to begin.
    pub fn new(flags: ClientFlags, patience: Duration) -> Result<Self, Failure> {
        let url = flags.url.unwrap_or_else(|| local_server().to_string());
        let url = if url.contains("://") { url } else { format!("http://{url}") };
        let uri: Uri = url.parse().map_err(|cause| format!("--url is not a URL: {cause}"))?;
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is far smaller than its successor")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let mut config = Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT.min(patience)))
            .timeout_recv_response(Some(patience));
        if uri.host().is_some_and(crate::server::net::browser::is_loopback) {
            config = config.proxy(None);
        }
        let key = flags.key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        Ok(Self { agent: config.build().into(), url: url.trim_end_matches('/').to_owned(), key })
    }

    /// The body of a successful reply; any other is a failure, which is a [`Refusal`] if the server said why.
    pub fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Body, Failure> {
        self.read(self.prepare(self.agent.get(format!("{}{path}", self.url)), query).call())
    }

    pub fn post(&self, path: &str, query: &[(&str, &str)], body: &[u8]) -> Result<Body, Failure> {
        self.read(self.prepare(self.agent.post(format!("{}{path}", self.url)), query).send(body))
    }

    fn prepare<B>(&self, request: RequestBuilder<B>, query: &[(&str, &str)]) -> RequestBuilder<B> {
        let request = request.query_pairs(query.iter().copied());
        match &self.key {
            Some(key) => request.header("Authorization", format!("Bearer {key}")),
            None => request,
        }
    }

    fn read(&self, reply: Result<Response<Body>, ureq::Error>) -> Result<Body, Failure> {
        let url = &self.url;
        let reply = reply.map_err(|cause| format!("cannot reach {url}: {cause}; start the server, or set --url"))?;
        let (status, mut body) = (reply.status(), reply.into_body());
        if status.is_success() {
            return Ok(body);
        }
        Err(match body.read_to_vec().ok().and_then(|bytes| serde_json::from_slice::<Refusal>(&bytes).ok()) {
            Some(refusal) if refusal.code == "unauthorized" => "the server needs a valid key; set --key".into(),
            Some(refusal) => refusal.into(),
            None => format!("{url} answered {status}, and not as zonekeeper does; check --url").into(),
        })
    }
}

/// Where a server that shares this environment is found, as in a container's health check.
fn local_server() -> SocketAddr {
    let listen = std::env::var("ZONEKEEPER_LISTEN").ok().and_then(|listen| server::address(&listen).ok());
    match listen {
        Some(SocketAddr::V4(any)) if any.ip().is_unspecified() => (Ipv4Addr::LOCALHOST, any.port()).into(),
        Some(SocketAddr::V6(any)) if any.ip().is_unspecified() => (Ipv6Addr::LOCALHOST, any.port()).into(),
        Some(address) => address,
        None => server::DEFAULT_ADDRESS,
    }
}
