//! The questions that a game asks each tick, about all of a world's zones at once.

mod locate;
mod nearby;
mod overlap;
pub mod packed;
mod transitions;

use std::collections::HashSet;
use std::sync::Arc;

use utoipa::ToSchema;
use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, Type};
use utoipa::openapi::{Ref, RefOr, Schema};

pub use self::locate::locate_plain;
use crate::api::plan::{Lane, Plan, Work};
use crate::api::read::{Request, ZoneFilter, fields};
use crate::api::reply::Draft;
use crate::api::route::Route;
use crate::budget::Budget;
use crate::error::Result;
use crate::zone::{Summary, Zone};

/// A question works in up to this many times the bytes of its body, for the shortest way to write a move.
const WORKING_FACTOR: usize = 28;

/// The largest bodies worth trying inline, and as a brief job.
const BODY_BYTES: [usize; 2] = [16 << 10, 1 << 20];

pub fn routes() -> Vec<Route> {
    let routes = [locate::routes(), transitions::routes(), overlap::routes(), nearby::routes()].concat();
    routes.into_iter().map(|route| route.expecting(work)).collect()
}

/// Only a first guess, since even one point may lie in a million zones.
fn work(body_bytes: usize) -> Work {
    Work { lane: Lane::of(body_bytes, BODY_BYTES), bytes: body_bytes.saturating_mul(WORKING_FACTOR) }
}

fields! {
    pub struct Naming {
        zones: ZoneFilter as flatten,
        /// The most zones to name for each point or shape. 1 gives a shared boundary one owner, and is the default of
        /// `/nearby`.
        #[schema(minimum = 1)]
        limit: Option<usize>,
        /// Adds `details`: the summary of each zone named, once.
        details: Option<bool>,
    }
}

/// Ends the reply's first list, and then the reply.
fn finish(request: &Request, zones: &ZoneFilter, mut draft: Draft, budget: &mut Budget) -> Result<Plan> {
    draft.end_list();
    draft.finish(&request.atlas().warnings(&zones.in_world.world, zones.tag.iter()), budget).map(Plan::Reply)
}

impl Naming {
    /// As [`finish`], with the summaries of the zones that are `named` if they are wanted.
    fn finish<'a>(
        &self,
        request: &Request,
        mut draft: Draft,
        named: impl Iterator<Item = &'a Arc<Zone>>,
        budget: &mut Budget,
    ) -> Result<Plan> {
        if self.details == Some(true) {
            draft.end_list();
            draft.raw(r#","details":["#);
            let world = self.zones.world(request);
            let mut described = HashSet::with_hasher(foldhash::fast::RandomState::default());
            for zone in named.filter(|zone| described.insert(Arc::as_ptr(zone))) {
                draft.summary_item(world, zone, budget)?;
            }
        }
        finish(request, &self.zones, draft, budget)
    }
}

/// The schema of an object of lists of ids, given each list's name and meaning.
fn id_lists_schema(lists: &[(&str, &str)]) -> ObjectBuilder {
    lists.iter().fold(ObjectBuilder::new(), |object, &(name, meaning)| {
        let ids = ArrayBuilder::new().items(ObjectBuilder::new().schema_type(Type::String));
        object.property(name, ids.description(Some(meaning))).required(name)
    })
}

fn with_details(reply: ObjectBuilder) -> RefOr<Schema> {
    let summaries = ArrayBuilder::new().items(Ref::from_schema_name(Summary::name()));
    reply.property("details", summaries.description(Some("With `details=true`: each zone named, once."))).into()
}
