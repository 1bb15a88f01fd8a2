//! `Zonekeeper-Min-Revision`: reading one's own writes on another replica.

use std::time::Duration;

use axum::http::{HeaderName, HeaderValue};

use crate::error::{Code, Error, Result};
use crate::server::store::Store;

pub const MIN_REVISION: HeaderName = HeaderName::from_static("zonekeeper-min-revision");

const PATIENCE: Duration = Duration::from_secs(2);

/// Reads the header's value, which may be quoted, or be an `ETag`: that starts with a revision.
pub fn parse(value: &HeaderValue) -> Result<u64> {
    let revision = value.to_str().ok().and_then(|text| text.trim_matches('"').split('-').next()?.parse().ok());
    revision.ok_or_else(|| {
        Error::invalid(
            "Zonekeeper-Min-Revision",
            "Zonekeeper-Min-Revision must be a whole number, from a write's reply",
        )
    })
}

pub async fn wait_for(store: &Store, revision: u64) -> Result<()> {
    tokio::time::timeout(PATIENCE, store.wait_for(revision)).await.map_err(|_| {
        let reached = store.snapshot().revision();
        Error::new(Code::NotReady, format!("this server is at revision {reached}, not yet {revision}; retry"))
    })
}
