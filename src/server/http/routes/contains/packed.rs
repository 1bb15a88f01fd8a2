//! Tests points that are packed as little-endian numbers, straight from the body's bytes and on several cores.

use std::num::NonZero;
use std::sync::LazyLock;

use futures_util::future::try_join_all;

use crate::area::Tester;
use crate::budget::Budget;
use crate::error::Result;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::options::Width;
use crate::server::http::packed::{self, Layout, single};

/// With fewer points than this, waking another thread costs more than it saves.
const LEAST_SHARE: usize = 1 << 16;

/// Each share takes one of `--max-jobs`.
const MAX_SHARES: usize = 8;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// One byte for each point of `body`.
pub(super) async fn contains(app: &App, tester: Tester, layout: Layout, body: &Body) -> Result<Vec<u8>> {
    let (count, point_bytes) = (layout.count(body.len())?, layout.point_bytes());
    app.limits.points.check(count).map_err(|error| error.at("points"))?;
    app.budget().spend(tester.cost(count))?;

    let share = count.div_ceil((count / LEAST_SHARE).clamp(1, MAX_SHARES.min(*CORES))).max(1);
    let jobs = (0..count).step_by(share).map(|first| {
        let (tester, body, end) = (tester.clone(), body.clone(), count.min(first + share));
        app.run(tester.cost(end - first), move |budget| {
            let bytes = body.get(first * point_bytes..end * point_bytes).unwrap_or_default();
            contains_share(&tester, layout, bytes, first, budget)
        })
    });
    let mut answers = try_join_all(jobs).await?;
    Ok(if answers.len() == 1 { answers.swap_remove(0) } else { answers.concat() })
}

/// `first` is the index in the request of the first point of `bytes`.
fn contains_share(tester: &Tester, layout: Layout, bytes: &[u8], first: usize, budget: &mut Budget) -> Result<Vec<u8>> {
    match (layout.width, layout.has_height) {
        (Width::F64, false) => contains_as::<8, 2>(tester, bytes, first, f64::from_le_bytes, budget),
        (Width::F64, true) => contains_as::<8, 3>(tester, bytes, first, f64::from_le_bytes, budget),
        (Width::F32, false) => contains_as::<4, 2>(tester, bytes, first, single, budget),
        (Width::F32, true) => contains_as::<4, 3>(tester, bytes, first, single, budget),
    }
}

fn contains_as<const WIDTH: usize, const DIMS: usize>(
    tester: &Tester,
    bytes: &[u8],
    first: usize,
    number: impl Fn([u8; WIDTH]) -> f64 + Copy,
    budget: &mut Budget,
) -> Result<Vec<u8>> {
    let points = bytes.as_chunks::<WIDTH>().0.as_chunks::<DIMS>().0;
    let check = |start: usize, run: &[[[u8; WIDTH]; DIMS]]| {
        packed::check(run, number, |index| format!("points[{}]", first + start + index))
    };
    let plane = tester.plane;
    tester.contains_each(points, check, |point| packed::place(point, number, plane), budget)
}
