//! Finds the area that a request samples, and draws from it on the right thread.

use std::sync::Arc;

use axum::response::Response;

use super::reply::send;
use super::request::Checked;
use crate::area::Parts;
use crate::atlas::{Atlas, Tags};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Budget, Constraints};
use crate::sample::{Encoder, Encoding, Sample};
use crate::server::http::App;
use crate::server::http::lanes::Lane;
use crate::server::http::memory::Reservation;
use crate::zone::{Plane, WorldName, Zone};

/// What `min_distance` keeps for each point: its places in a grid, and the triangles around it.
const BYTES_PER_SPACED_POINT: usize = 640;

/// The most points worth trying to draw on the spot, and as a brief job.
const POINTS: [usize; 2] = [4000, 50_000];

pub async fn from_zone(app: &App, id: &str, request: Checked) -> Result<Response> {
    if !request.tags.is_empty() {
        return Err(Error::invalid("tag", "tag chooses the zones of /sample; to keep out of a tag, use exclude_tag"));
    }
    let atlas = app.store.snapshot();
    let zone = atlas.zone(WorldName::or_default(&request.world), id)?;
    let streamed = if request.is_constrained() { None } else { Sample::streamed(zone, request.order) };
    if let Some(sample) = streamed {
        let encoder = encoder(sample, &request, zone.plane(), zone.has_heights());
        drop(atlas);
        return send(app, encoder, &request, None).await;
    }
    // Boxed, so that the plain request's future stays small.
    let drawing = Box::pin(draw_from_zone(app, Arc::clone(&atlas), zone.clone(), request));
    drop(atlas);
    drawing.await
}

async fn draw_from_zone(app: &App, atlas: Arc<Atlas>, zone: Arc<Zone>, request: Checked) -> Result<Response> {
    let (plane, has_heights, order) = (zone.plane(), zone.has_heights(), request.order);
    let (sample, reservation) = if request.is_constrained() {
        let (whole, area) = (zone.clone(), request.area.clone());
        let parts = app.attempt(Lane::Spot, 0, move |budget| Parts::of_zone(&atlas, &whole, &area, budget)).await?;
        let draw =
            move |constraints: Constraints, budget: &mut Budget| Sample::of_zone(&zone, constraints, order, budget);
        constrained(app, parts, plane, &request, draw).await?
    } else {
        let reservation = app.reserve(order.count.saturating_mul(Sample::BYTES_PER_POINT))?;
        let draw = move |budget: &mut Budget| Sample::of_whole_zone(&zone, order, budget);
        (app.attempt(Lane::of(order.count, POINTS), 0, draw).await?, Some(reservation))
    };
    send(app, encoder(sample, &request, plane, has_heights), &request, reservation).await
}

pub async fn from_tags(app: &App, request: Checked) -> Result<Response> {
    if request.encoding != Encoding::Json {
        return Err(Error::invalid("format", "/sample names each point's zone, so it answers in JSON only"));
    }
    let atlas = Arc::clone(&app.store.snapshot());
    let (name, tags) = (WorldName::or_default(&request.world).to_owned(), Tags::any_of(request.tags.clone()));
    let parts = {
        let (atlas, name, tags, area) = (atlas.clone(), name.clone(), tags.clone(), request.area.clone());
        app.attempt(Lane::Spot, 0, move |budget| Parts::of_tags(&atlas, &name, &tags, &area, budget)).await?
    };
    let Some(plane) = atlas.world(&name).map(|world| world.plane()) else {
        return send(app, encoder(Sample::EMPTY, &request, Plane::default(), false), &request, None).await;
    };
    let order = request.order;
    let draw = move |constraints: Constraints, budget: &mut Budget| match atlas.world(&name) {
        Some(world) => Sample::of_tags(world, &tags, constraints, order, budget),
        None => Ok(Sample::EMPTY),
    };
    let (sample, reservation) = constrained(app, parts, plane, &request, draw).await?;
    send(app, encoder(sample, &request, plane, false), &request, reservation).await
}

/// Calls `draw` with the request's constraints on the allowed area that `parts` make.
async fn constrained<F>(
    app: &App,
    parts: Parts,
    plane: Plane,
    request: &Checked,
    draw: F,
) -> Result<(Sample, Option<Reservation>)>
where
    F: Fn(Constraints, &mut Budget) -> Result<Sample> + Send + 'static,
{
    let (near, avoid) = request.discs(plane)?;
    let (min_distance, precision) = (request.min_distance, request.order.precision);
    let Some((region, margin)) = app.exact_area(parts).await? else { return Ok((Sample::EMPTY, None)) };
    let (count, bytes) = workload(request.order.count, min_distance, region.bounds());
    let reservation = app.reserve(bytes)?;
    let sample = app.attempt(Lane::of(count, POINTS), 0, move |budget| {
        let margin = Option::as_ref(&margin);
        draw(Constraints { region: &region, margin, near, avoid: &avoid, min_distance, precision }, budget)
    });
    Ok((sample.await?, Some(reservation)))
}

/// The most points that a request can get, and the bytes that it takes to draw them.
fn workload(count: usize, min_distance: f64, bounds: Bounds) -> (usize, usize) {
    if min_distance == 0.0 {
        return (count, count.saturating_mul(Sample::BYTES_PER_POINT));
    }
    // To fill an area, callers ask for far more than fit. A square of this side holds one point at most.
    let side = 0.7 * min_distance;
    let fit = (bounds.size().x / side + 1.0) * (bounds.size().y / side + 1.0);
    let count = count.min(fit as usize);
    (count, count.saturating_mul(Sample::BYTES_PER_POINT + BYTES_PER_SPACED_POINT))
}

fn encoder(sample: Sample, request: &Checked, plane: Plane, has_heights: bool) -> Encoder {
    Encoder::new(sample, request.order, &request.seeding.text, request.encoding, plane, has_heights)
}
