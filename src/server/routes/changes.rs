//! `GET /changes`: what has changed in a world since a cursor, for a program that keeps its own copy of it.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::header::CACHE_CONTROL;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::declare::Routes;
use super::extract::Params;
use crate::api::plan::Lane;
use crate::api::reply::CHUNK_BYTES;
use crate::atlas::Tags;
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::server::app::App;
use crate::server::net::reply::typed;
use crate::server::schedule::memory::Counted;
use crate::server::store::{Cursor, Difference};
use crate::zone::{MergePatch, WorldName, Zone, ZoneId};

/// Longer waits are cut to this.
const MAX_WAIT_SECONDS: f64 = 300.0;

/// The steps of work in sorting one id and finding its zone, and the bytes of text that one step copies.
const STEPS_PER_ID: usize = 32;
const BYTES_PER_STEP: usize = 16;

pub fn router() -> Routes {
    Routes::new().read(routes!(get_changes))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ChangesParams {
    /// The default is `default`.
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
    /// The `cursor` of the last reply, from any replica. Absent: the whole world.
    after: Option<String>,
    /// With nothing new, how many seconds to wait for a change, up to 300. The default is 0.
    #[param(minimum = 0)]
    wait: Option<f64>,
}

/// What has changed in a world since a cursor.
#[derive(ToSchema)]
#[schema(examples(json!({
    "cursor": "7-5c1d0e93a2b4f678", "revision": 5, "staleness": 0, "reset": false,
    "put": [{"id": "pond", "world": "default", "circle": {"center": [15, 20], "radius": 5}}],
    "revisions": [4], "deleted": ["barn"]
})))]
#[expect(dead_code, reason = "it describes what `Reply` writes")]
struct Changes {
    /// The `after` of the next request. It is opaque.
    cursor: String,
    /// The store's revision that this reply brings a follower up to.
    revision: u64,
    /// The seconds since this replica last knew that it had the latest revision. 0 with only one server.
    staleness: f64,
    /// If true, `put` is the whole world: drop every zone that it does not have.
    reset: bool,
    /// The definitions of the zones that are new or changed, in order of id.
    put: Vec<MergePatch>,
    /// The `revision` of each zone in `put`.
    revisions: Vec<u64>,
    /// The ids of the zones that are gone. One may have been made and deleted since the cursor.
    deleted: Vec<ZoneId>,
}

/// Follow a world
///
/// All that changed since the cursor `after`, up to a whole commit. Without `after`, or with one that cannot be served
/// (too old, from before a restored backup, or from another store), `reset` is true and `put` is the whole world. A
/// cursor is too old after 100,000 changes, counting every world. With SQLite only one of the latest state survives a
/// restart, and with the memory store none does. A replica that is behind the cursor catches up first, or answers 503
/// after 2 s.
#[utoipa::path(get, path = "/changes", tag = "worlds", params(ChangesParams),
    responses((status = 200, description = "The changes, which may be none.", body = Changes)))]
async fn get_changes(State(app): State<App>, Params(params): Params<ChangesParams>) -> Result<Response> {
    let world = params.world.unwrap_or_default();
    let after = params.after.as_deref().and_then(Cursor::parse);
    let wait = match params.wait.unwrap_or(0.0) {
        seconds if seconds >= 0.0 => Duration::from_secs_f64(seconds.min(MAX_WAIT_SECONDS)),
        seconds => return Err(Error::invalid("wait", format!("wait is {seconds:?}; give seconds, from 0"))),
    };
    if let Some(cursor) = after {
        app.store.catch_up_with(cursor).await?;
    }

    let mut waiter = app.store.history().watch(&world);
    let mut reply = Reply::since(&app, after, &world).await?;
    if reply.is_empty && !wait.is_zero() {
        drop(reply);
        let _place = app.followers.try_acquire().map_err(|_| too_many_followers())?;
        tokio::select! {
            () = waiter.changed() => {}
            () = tokio::time::sleep(wait) => {}
            () = app.stopping.cancelled() => {}
        }
        reply = Reply::since(&app, Some(waiter.last_unchanged()), &world).await?;
    }
    drop(waiter);

    let body = if reply.is_whole() {
        typed("application/json", reply.value.text)
    } else {
        typed("application/json", app.stream(move |out, budget| reply.write(out, budget)).await?)
    };
    Ok(([(CACHE_CONTROL, "no-store")], body).into_response())
}

fn too_many_followers() -> Error {
    Error::new(Code::Overloaded, "half of the server's connections wait on /changes; retry, or raise --max-connections")
}

/// A reply that is written a chunk at a time. The first chunk is written at once, and is usually all of it.
struct Reply {
    world: WorldName,
    is_empty: bool,
    /// Written, and not yet sent.
    text: Vec<u8>,
    /// Not yet written.
    put: std::vec::IntoIter<Arc<Zone>>,
    revisions: Vec<u64>,
    deleted: Option<Vec<ZoneId>>,
}

impl Reply {
    async fn since(app: &App, cursor: Option<Cursor>, world: &WorldName) -> Result<Counted<Self>> {
        let (store, world) = (app.store.clone(), world.clone());
        let job = move |budget: &mut Budget| {
            let staleness = store.health().staleness;
            let reply = Self::new(store.history().since(cursor, &world, budget)?, &world, staleness, budget)?;
            Ok(Counted::new(reply, budget))
        };
        app.attempt(Lane::Inline, 0, job).await
    }

    fn new(difference: Difference, name: &WorldName, staleness: Duration, budget: &mut Budget) -> Result<Self> {
        let Difference { atlas, cursor, ids } = difference;
        let (world, reset) = (atlas.world_or_empty(name.as_str()), ids.is_none());
        let mut deleted = ids.unwrap_or_default();
        budget.spend(deleted.len() * STEPS_PER_ID)?;
        budget.allocate(deleted.len() * (size_of::<ZoneId>() + size_of::<&Zone>()))?;
        deleted.sort_unstable();
        deleted.dedup();
        let mut put = if reset { world.select(&Tags::default(), None, usize::MAX, budget)? } else { Vec::new() };
        put.extend(deleted.iter().filter_map(|id| world.get(id.as_str())));
        deleted.retain(|id| world.get(id.as_str()).is_none());

        let (revision, staleness) = (atlas.revision(), staleness.as_secs_f64());
        let head = format!(r#"{{"cursor":"{cursor}","revision":{revision},"staleness":{staleness:.3},"reset":{reset}"#);
        budget.allocate(put.len() * size_of::<u64>())?;
        let mut reply = Self {
            world: name.clone(),
            is_empty: !reset && put.is_empty() && deleted.is_empty(),
            text: (head + r#","put":["#).into(),
            revisions: put.iter().map(|zone| world.revision_of(zone)).collect(),
            put: put.into_iter().cloned().collect::<Vec<_>>().into_iter(),
            deleted: Some(deleted),
        };
        let mut first = Vec::new();
        reply.write(&mut first, budget)?;
        budget.allocate(first.len())?;
        reply.text = first;
        Ok(reply)
    }

    fn is_whole(&self) -> bool {
        self.deleted.is_none()
    }

    /// Appends the next chunk, and says whether there is more to come.
    fn write(&mut self, out: &mut Vec<u8>, budget: &mut Budget) -> Result<bool> {
        out.extend(std::mem::take(&mut self.text));
        while out.len() < CHUNK_BYTES {
            let Some(zone) = self.put.next() else {
                let deleted = serde_json::json!(self.deleted.take());
                write!(out, r#"],"revisions":{:?},"deleted":{deleted}}}"#, self.revisions).map_err(Error::internal)?;
                return Ok(false);
            };
            budget.spend(zone.definition_json().len() / BYTES_PER_STEP)?;
            out.extend_from_slice(zone.definition_in(&self.world).as_bytes());
            if self.put.len() > 0 {
                out.push(b',');
            }
        }
        Ok(true)
    }
}
