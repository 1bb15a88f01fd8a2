//! Asks the engine for a request's sample, on the right thread.

use axum::response::Response;

use super::reply::send;
use super::request::Checked;
use crate::area::{Area, AreaSpec, Purpose};
use crate::error::{Error, Result};
use crate::server::encode::Encoding;
use crate::server::http::App;
use crate::server::http::lanes::Lane;
use crate::server::http::memory::Counted;

/// The most points worth trying to draw inline, and as a brief job.
const POINTS: [usize; 2] = [4000, 50_000];

pub async fn from_zone(app: &App, id: &str, mut request: Checked) -> Result<Response> {
    if !request.tags.is_empty() {
        return Err(Error::invalid("tag", "tag chooses the zones of /sample; to keep out of a tag, use exclude_tag"));
    }
    let area = request.area(app, AreaSpec::zone(id))?;
    match area.streamed_sample(&request.options) {
        Some(sample) => send(app, sample, &request.seeding, request.encoding, &[], ()).await,
        // Boxed, so that the plain request's future stays small.
        None => Box::pin(draw(app, area, request)).await,
    }
}

pub async fn from_tags(app: &App, mut request: Checked) -> Result<Response> {
    if request.encoding != Encoding::Json {
        return Err(Error::invalid("format", "/sample names each point's zone, so it answers in JSON only"));
    }
    let tagged = AreaSpec::tagged(&request.tags);
    draw(app, request.area(app, tagged)?, request).await
}

async fn draw(app: &App, area: Area, request: Checked) -> Result<Response> {
    let Checked { options, seeding, encoding, world, tags, .. } = request;
    let of_no_world = area.world().is_none().then(|| app.store.snapshot().warnings(&world, tags));
    let first = Lane::of(area.most_points(&options), POINTS);
    let drawing = app.ask(area, Purpose::Sample, first, move |area, budget| {
        Ok((area.sample_with(&options, budget)?, area.warnings(), Counted::new((), budget)))
    });
    let (sample, warnings, memory) = drawing.await?;
    send(app, sample, &seeding, encoding, &of_no_world.unwrap_or(warnings), memory).await
}
