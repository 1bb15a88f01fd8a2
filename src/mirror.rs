//! A copy of one world that answers the server's queries in process. It is the engine of the JavaScript package, and
//! not a stable interface.
//!
//! A mirror has no rules of its own. It runs the handlers of `server/http/routes`, so a query gets the server's
//! answer or the server's error. `server` lists the files that the two share, and `host` gives them a world to read in
//! place of a store, and the caller's thread in place of jobs.

pub(crate) mod dispatch;
mod host;
mod packed;
pub(crate) mod server;
mod update;

use std::sync::Arc;

use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use http_body_util::BodyExt;

use self::dispatch::Routes;
pub(crate) use self::dispatch::routes;
use self::host::App;
use crate::area::Area;
use crate::error::{Error, Result};
use crate::zone::{WorldName, Zone};

/// One world of a server, as of one commit.
pub struct Mirror {
    world: WorldName,
    app: App,
    routes: Routes,
    /// The world's zones, each in the *slot* that its serial number names. The host knows a zone by its slot, which
    /// spares it passing ids as text. A zone keeps its slot until it is deleted.
    slots: Vec<Option<Arc<Zone>>>,
    free_slots: Vec<usize>,
    /// By slot, the areas of the composed zones that have been asked about since the last change.
    composed: foldhash::HashMap<usize, Area>,
}

/// What a server would send.
#[derive(Default)]
pub struct Reply {
    /// The HTTP status.
    pub status: u16,
    /// The headers that the handler set.
    pub headers: HeaderMap,
    /// The whole body.
    pub body: Vec<u8>,
}

impl Mirror {
    /// A mirror of `world` with no zones yet. New seeds are derived from `entropy`.
    pub fn new(world: &str, entropy: u64) -> Result<Self> {
        host::seed_random(entropy);
        Ok(Self {
            world: WorldName::parse(world)?,
            app: App::default(),
            routes: server::http::routes::all(),
            slots: Vec::new(),
            free_slots: Vec::new(),
            composed: foldhash::HashMap::default(),
        })
    }

    /// Answers one request. `target` is its path and query string.
    pub fn answer(&self, method: &str, target: &str, body: Vec<u8>) -> Reply {
        self.routes.call(&self.app, method, target, body).and_then(Reply::of).unwrap_or_else(Reply::from)
    }
}

impl Reply {
    fn of(response: Response) -> Result<Self> {
        let (parts, body) = response.into_parts();
        let body = body.collect().now_or_never().ok_or_else(dispatch::waited)?.map_err(Error::internal)?;
        Ok(Self { status: parts.status.as_u16(), headers: parts.headers, body: body.to_bytes().into() })
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        // The body of a refusal is one piece of text, so reading it cannot fail.
        Self::of(error.into_response()).unwrap_or_default()
    }
}
