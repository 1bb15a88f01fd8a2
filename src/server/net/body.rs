//! A request's body: bounded in size and time, and counted against the memory cap.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRequest, Request};
use http_body::Body as _;
use http_body_util::BodyExt;
use parking_lot::Mutex;

use crate::api::plan::Lane;
use crate::budget::{Budget, Exhausted};
use crate::error::{Code, Error, Result};
use crate::limits::Limit;
use crate::server::app::App;
use crate::server::schedule::deadline;
use crate::server::schedule::memory::Reservation;

/// A whole body counts as this many times its length, to cover what is parsed from it.
pub const PARSED_FACTOR: usize = 4;

/// A body's whole `Content-Length` is allocated only once it is at most this many times the bytes that have arrived.
const TRUSTED_LENGTH_RATIO: usize = 16;

/// Past this many bytes, an upload lets small queries go first after each piece.
const LONG_UPLOAD: usize = 1 << 20;

/// The largest buffers to make inline, and as a brief job. The second holds a million packed points.
const BUFFER_BYTES: [usize; 2] = [4 << 20, 24 << 20];
const PAGE_BYTES: usize = 4096;

/// The body's bytes. Cheap to clone. They and their parsed form are counted for as long as a clone lives.
#[derive(Clone)]
pub struct Body(Arc<(Vec<u8>, Mutex<Reservation>)>);

impl Body {
    /// Receives a body that may be as large as an export of all that the store may hold. It takes the whole of one
    /// request's share of the memory cap, so there is only one at a time.
    pub async fn large(request: Request, app: &App) -> Result<Self> {
        let limit = app.limits.large_body();
        let turn = app.reserve(usize::MAX)?;
        // It has as long for each `--max-body` of its bytes as any other body has.
        let length = request.body().size_hint().exact().map_or(limit.max, |length| length as usize);
        let parts = u32::try_from(length.div_ceil(app.limits.body.max.max(1))).unwrap_or(u32::MAX).max(1);
        within(app.load.body_timeout.saturating_mul(parts), receive(request.into_body(), limit, turn, app)).await
    }

    /// For [`App::compile`]. What is parsed there is part of the job's working memory, so from now on the body
    /// counts as its bytes alone, which leaves room for the zones that are made from it.
    pub fn for_compiling(self) -> Self {
        self.0.1.lock().shrink_to(self.len());
        self
    }
}

impl Deref for Body {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.0
    }
}

impl FromRequest<App> for Body {
    type Rejection = Error;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        within(app.load.body_timeout, receive(request.into_body(), app.limits.body, app.reserve(0)?, app)).await
    }
}

async fn within(timeout: Duration, upload: impl Future<Output = Result<Body>>) -> Result<Body> {
    tokio::time::timeout(timeout, upload).await.unwrap_or_else(|_| {
        let detail = format!("the body did not arrive within {timeout:?}; send it faster, or raise --body-timeout");
        Err(Error::new(Code::Timeout, detail))
    })
}

async fn receive(mut body: axum::body::Body, limit: Limit, mut reservation: Reservation, app: &App) -> Result<Body> {
    let declared = body.size_hint().exact().map(|length| usize::try_from(length).unwrap_or(usize::MAX));
    limit.check(declared.unwrap_or(0))?;

    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        let frame = frame
            .map_err(|cause| Error::new(Code::InvalidRequest, format!("the body broke off, or is corrupt: {cause}")))?;
        let Some(data) = frame.data_ref() else { continue };
        let length = bytes.len() + data.len();
        if length > limit.max {
            return Err(limit.exceeded());
        }
        if length > bytes.capacity() {
            let capacity = match declared {
                Some(declared) if length >= declared / TRUSTED_LENGTH_RATIO => declared.max(length),
                Some(declared) => (length * 2).min(declared / TRUSTED_LENGTH_RATIO),
                None => length.saturating_mul(2).min(limit.max),
            };
            // Room for the parsed form is taken early, so that a refusal need not wait for the whole upload.
            let is_final = Some(capacity) == declared;
            reservation.grow_to(if is_final { capacity.saturating_mul(PARSED_FACTOR) } else { capacity })?;
            // The reservation goes along, in case the job outlives this request.
            let grow = move |_: &mut Budget| Ok((grown(bytes, capacity)?, reservation));
            // This job must not start the request's own deadline, which the rest of the upload would use up.
            (bytes, reservation) = deadline::scope(app.run_in(Lane::of(capacity, BUFFER_BYTES), grow)).await?;
        }
        bytes.extend_from_slice(data);
        if length > LONG_UPLOAD {
            tokio::task::yield_now().await;
        }
    }
    reservation.grow_to(bytes.len().saturating_mul(PARSED_FACTOR))?;
    Ok(Body(Arc::new((bytes, Mutex::new(reservation)))))
}

/// The first write to fresh memory waits for the system to supply it, which can take milliseconds for a huge page. So
/// each page is written here, and not as the body arrives on a thread that others are waiting for.
fn grown(mut bytes: Vec<u8>, capacity: usize) -> Result<Vec<u8>> {
    bytes.try_reserve_exact(capacity - bytes.len()).map_err(|_| Exhausted::SharedMemory)?;
    for byte in bytes.spare_capacity_mut().iter_mut().step_by(PAGE_BYTES) {
        byte.write(0);
    }
    Ok(bytes)
}
