//! Tests points that are packed as little-endian numbers, straight from the body's bytes and on several cores.

use std::num::NonZero;
use std::sync::LazyLock;

use futures_util::future::try_join_all;

use crate::area::Tester;
use crate::error::{Code, Error, Result};
use crate::geometry::{Budget, Point};
use crate::input;
use crate::server::http::App;
use crate::server::http::body::Body;
use crate::server::http::options::{Width, has_three_dims};
use crate::zone::Place;

/// With fewer points than this, waking another thread costs more than it saves.
const LEAST_SHARE: usize = 1 << 16;

/// Each share takes one of `--max-jobs`.
const MAX_SHARES: usize = 8;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

#[derive(Clone, Copy)]
pub(super) struct Layout {
    width: Width,
    has_height: bool,
}

impl Layout {
    pub(super) fn new(width: Option<Width>, dims: Option<u32>) -> Result<Self> {
        Ok(Self { width: width.unwrap_or_default(), has_height: has_three_dims(dims)? })
    }

    fn point_bytes(self) -> usize {
        let number = if let Width::F64 = self.width { size_of::<f64>() } else { size_of::<f32>() };
        number * (2 + usize::from(self.has_height))
    }

    /// `first` is the index in the request of the first point of `bytes`.
    fn contains(self, tester: &Tester, bytes: &[u8], first: usize, budget: &mut Budget) -> Result<Vec<u8>> {
        let single = |bytes| f64::from(f32::from_le_bytes(bytes));
        match (self.width, self.has_height) {
            (Width::F64, false) => contains_as::<8, 2>(tester, bytes, first, f64::from_le_bytes, budget),
            (Width::F64, true) => contains_as::<8, 3>(tester, bytes, first, f64::from_le_bytes, budget),
            (Width::F32, false) => contains_as::<4, 2>(tester, bytes, first, single, budget),
            (Width::F32, true) => contains_as::<4, 3>(tester, bytes, first, single, budget),
        }
    }
}

/// One byte for each point of `body`.
pub(super) async fn contains(app: &App, tester: Tester, layout: Layout, body: &Body) -> Result<Vec<u8>> {
    let (length, point_bytes) = (body.len(), layout.point_bytes());
    if length % point_bytes != 0 {
        let detail = format!(
            "the body's {length} bytes are no whole number of {point_bytes}-byte points; check precision and dims"
        );
        return Err(Error::new(Code::InvalidRequest, detail).at("points"));
    }
    let count = length / point_bytes;
    app.limits.points.check(count).map_err(|error| error.at("points"))?;
    app.budget().spend(tester.cost(count))?;

    let share = count.div_ceil((count / LEAST_SHARE).clamp(1, MAX_SHARES.min(*CORES))).max(1);
    let jobs = (0..count).step_by(share).map(|first| {
        let (tester, body, end) = (tester.clone(), body.clone(), count.min(first + share));
        app.run(tester.cost(end - first), move |budget| {
            layout.contains(
                &tester,
                body.get(first * point_bytes..end * point_bytes).unwrap_or_default(),
                first,
                budget,
            )
        })
    });
    let mut answers = try_join_all(jobs).await?;
    Ok(if answers.len() == 1 { answers.swap_remove(0) } else { answers.concat() })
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
        let numbers = || run.as_flattened().iter().map(|&bytes| number(bytes));
        // With no early exit, this loop becomes vector instructions.
        if numbers().fold(true, |all, value| all & (value.abs() <= Point::MAX_COORDINATE)) {
            return Ok(());
        }
        numbers().enumerate().try_for_each(|(index, value)| {
            input::coordinate(value).map(drop).map_err(|error| {
                let field = format!("points[{}]", first + start + index / DIMS);
                Error::invalid(&field, format!("{field}: {error}; check precision, dims and byte order"))
            })
        })
    };
    let plane = tester.plane;
    let place = |packed: &[[u8; WIDTH]; DIMS]| match *packed.as_slice() {
        [first, second] => Place { point: Point::new(number(first), number(second)), height: None },
        [x, y, z] => {
            let [first, second, height] = plane.plane_order([number(x), number(y), number(z)]);
            Place { point: Point::new(first, second), height: Some(height) }
        }
        _ => Place::default(),
    };
    tester.contains_each(points, check, place, budget)
}
