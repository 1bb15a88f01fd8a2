//! Random points, from one zone or from all the zones with a tag.

mod request;
mod schema;

use self::request::{Checked, SampleFields, SampleRequest};
use self::schema::{Sampled, SampledByTag};
use crate::api::plan::{Lane, Plan};
use crate::api::read::{InWorld, Request, Seeding};
use crate::api::reply::sample::{Encoder, Encoding};
use crate::api::reply::{Body, CHUNK_BYTES, JSON, PACKED, Reply};
use crate::api::route::{Route, route};
use crate::area::{Area, AreaSpec, Purpose};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::sample::{Sample, SampleOptions};

/// The most points worth trying to draw and write inline, and as a brief job.
const POINTS: [usize; 2] = [1500, 50_000];

/// A reply that may be larger than this is streamed.
const MOST_WHOLE_BYTES: usize = 4 * CHUNK_BYTES;

/// About how many bytes are drawn and encoded in one step of work.
const BYTES_PER_STEP: usize = 8;

pub fn routes() -> Vec<Route> {
    vec![
        route!(Query, sample_zone),
        route!(Query, sample_zone_by_post),
        route!(Query, sample_tag),
        route!(Query, sample_tag_by_post),
    ]
}

/// Random points in a zone
///
/// They are uniform over what the constraints leave, and every one passes `contains`. If the room runs out before `n`,
/// `complete` is false. Where curved constraints meet exactly, the search may miss a ten-millionth of the allowed area.
/// With `precision=f32`, only points that floats can express count as room, so a small zone far from the origin may
/// have none.
#[utoipa::path(get, path = "/zones/{id}/sample", tag = "queries",
    params(("id" = String, Path, example = "pond"), SampleFields), responses(Sampled))]
fn sample_zone(request: &Request, budget: &mut Budget) -> Result<Plan> {
    from_zone(request, request.query()?, budget)
}

/// Random points in a zone, with weights or things to avoid
#[utoipa::path(post, path = "/zones/{id}/sample", tag = "queries",
    params(("id" = String, Path, example = "pond"), InWorld),
    request_body(content = SampleRequest,
        example = json!({"n": 3, "margin": 0.5, "min_distance": 1, "avoid": [{"point": [2, 2], "radius": 3}]})),
    responses(Sampled, (status = 422, description = "`outside_zone` or `needs_height`: a point of `reachable_from`.")))]
fn sample_zone_by_post(request: &Request, budget: &mut Budget) -> Result<Plan> {
    from_zone(request, request.query_and_json(budget)?, budget)
}

/// Random points in the zones with a tag
///
/// They are uniform over the union: an overlap counts once, and `margin` is from the union's boundary. `exclude_tag`
/// also takes away zones that match `tag`. If no zone matches, there are no points.
#[utoipa::path(get, path = "/sample", tag = "queries", params(SampleRequest), responses(SampledByTag))]
fn sample_tag(request: &Request, _: &mut Budget) -> Result<Plan> {
    from_tags(request, request.query()?)
}

/// Random points in the zones with a tag, with weights or things to avoid
#[utoipa::path(post, path = "/sample", tag = "queries",
    params(("tag" = Option<Vec<String>>, Query), InWorld),
    request_body(content = SampleRequest,
        example = json!({"tag": ["water"], "n": 3, "avoid": [{"point": [2, 2], "radius": 3}]})),
    responses(SampledByTag, (status = 422, description = "`outside_zone` or `needs_height`: a point of `reachable_from`.")))]
fn sample_tag_by_post(request: &Request, budget: &mut Budget) -> Result<Plan> {
    from_tags(request, request.query_and_json(budget)?)
}

fn from_zone(request: &Request, SampleRequest { tag, fields }: SampleRequest, budget: &mut Budget) -> Result<Plan> {
    if !tag.is_empty() {
        return Err(Error::invalid("tag", "tag chooses the zones of /sample; to keep out of a tag, use exclude_tag"));
    }
    let (area, checked) = fields.check(request, AreaSpec::zone(request.id()?))?;
    match area.streamed_sample(&checked.options) {
        Some(sample) => reply(sample, &checked.seeding, checked.encoding, Vec::new(), budget).map(Plan::Reply),
        None => Ok(draw(area, checked, None)),
    }
}

fn from_tags(request: &Request, SampleRequest { tag, fields }: SampleRequest) -> Result<Plan> {
    let world = fields.area.world().clone();
    let (area, checked) = fields.check(request, AreaSpec::tagged(tag.iter()))?;
    if checked.encoding != Encoding::Json {
        return Err(Error::invalid("format", "/sample names each point's zone, so it answers in JSON only"));
    }
    // An area in a world that has no zones cannot say what is missing.
    let warnings = area.world().is_none().then(|| request.atlas().warnings(&world, tag));
    Ok(draw(area, checked, warnings))
}

/// For a host in the game's own process, whose request has only the options. It gives what to draw `count` points with.
pub fn plan_plain(request: &Request, id: &str, count: usize, budget: &mut Budget) -> Result<(Area, SampleOptions)> {
    let mut fields: SampleFields = request.query_and_json(budget)?;
    if fields.n.replace(count).is_some() {
        return Err(Error::invalid("n", "n is not an option here; the buffer's length is the number of points"));
    }
    fields.check(request, AreaSpec::zone(id)).map(|(area, checked)| (area, checked.options))
}

/// Without `warnings`, the reply has the area's own.
fn draw(area: Area, Checked { options, seeding, encoding }: Checked, warnings: Option<Vec<String>>) -> Plan {
    let lane = Lane::of(area.most_points(&options), POINTS);
    // What is reachable is found on the mesh, and is an area of its own.
    let purpose = if options.reachable_from.is_empty() { Purpose::Sample } else { Purpose::Move };
    Plan::in_area(area, purpose, lane, move |area, budget| {
        let sample = area.sample_with(&options, budget)?;
        let mut warnings = warnings.clone().unwrap_or_else(|| area.warnings());
        warnings.extend_from_slice(sample.warnings());
        reply(sample, &seeding, encoding, warnings, budget)
    })
}

fn reply(
    sample: Sample,
    seeding: &Seeding,
    encoding: Encoding,
    warnings: Vec<String>,
    budget: &mut Budget,
) -> Result<Reply> {
    let is_complete = sample.is_complete();
    let mut encoder = Encoder::new(sample, &seeding.text, encoding, warnings);
    let bytes = encoder.estimated_bytes();
    let body = if bytes <= MOST_WHOLE_BYTES {
        budget.end_trial_unless_left(bytes / BYTES_PER_STEP)?;
        let mut whole = Vec::with_capacity(bytes);
        encoder.write(&mut whole, usize::MAX);
        Body::Whole(whole.into())
    } else {
        Body::Chunks(Box::new(move |out, _| Ok(encoder.write(out, CHUNK_BYTES))))
    };
    let mut reply = match encoding {
        Encoding::Json => return Ok(Reply::new(JSON, body)),
        Encoding::Csv => Reply::new("text/csv", body),
        Encoding::Pairs | Encoding::Triples => Reply::new(PACKED, body),
    };
    reply.headers.complete = Some(is_complete);
    reply.headers.seed = seeding.is_new.then(|| seeding.text.clone());
    Ok(reply)
}
