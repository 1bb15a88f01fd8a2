//! Points that a request packs as little-endian numbers: how they are laid out, checked and read.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Width, fields};
use crate::error::{Code, Error, Result};
use crate::geometry::Point;
use crate::input;
use crate::zone::{Place, Plane};

/// The `format` parameter of a batch.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Json,
    Binary,
}

fields! {
    pub struct Packing {
        /// With `binary`, the body and the reply are packed little-endian numbers.
        #[schema(inline)]
        format: Option<Format>,
        /// The size of a packed number. The default is `f64`.
        #[schema(inline)]
        precision: Option<Width>,
        /// The numbers in a packed point: 2 (the default) for the plane's axes, or 3 for x, y and z.
        #[schema(minimum = 2, maximum = 3)]
        dims: Option<u32>,
    }
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub width: Width,
    pub has_height: bool,
}

impl Packing {
    /// `None` for a body of JSON.
    pub fn layout(&self) -> Result<Option<Layout>> {
        let Self { format, precision, dims } = *self;
        match (format.unwrap_or_default(), dims, precision) {
            (Format::Binary, ..) => {
                Ok(Some(Layout { width: precision.unwrap_or_default(), has_height: has_three_dims(dims)? }))
            }
            (Format::Json, Some(_), _) => Err(needs_binary("dims")),
            (Format::Json, _, Some(_)) => Err(needs_binary("precision")),
            (Format::Json, None, None) => Ok(None),
        }
    }
}

/// Whether the `dims` parameter gives packed points a height.
pub fn has_three_dims(dims: Option<u32>) -> Result<bool> {
    match dims.unwrap_or(2) {
        dims @ (2 | 3) => Ok(dims == 3),
        dims => Err(Error::invalid("dims", format!("dims is {dims}; use 2 for the plane's axes, or 3 for x, y, z"))),
    }
}

impl Layout {
    pub fn point_bytes(self) -> usize {
        let number = if let Width::F64 = self.width { size_of::<f64>() } else { size_of::<f32>() };
        number * (2 + usize::from(self.has_height))
    }

    /// How many points there are in a body of `length` bytes that has nothing else.
    pub fn count(self, length: usize) -> Result<usize> {
        let point_bytes = self.point_bytes();
        if length.is_multiple_of(point_bytes) {
            return Ok(length / point_bytes);
        }
        let detail = format!(
            "the body's {length} bytes are no whole number of {point_bytes}-byte points; check precision and dims"
        );
        Err(Error::new(Code::InvalidRequest, detail).at("points"))
    }

    /// Reads the points of `bytes`. An error calls the point at an index what `field` does.
    pub fn places(self, bytes: &[u8], plane: Plane, field: &dyn Fn(usize) -> String) -> Result<Vec<Place>> {
        match (self.width, self.has_height) {
            (Width::F64, false) => places_as::<8, 2>(bytes, plane, f64::from_le_bytes, field),
            (Width::F64, true) => places_as::<8, 3>(bytes, plane, f64::from_le_bytes, field),
            (Width::F32, false) => places_as::<4, 2>(bytes, plane, single, field),
            (Width::F32, true) => places_as::<4, 3>(bytes, plane, single, field),
        }
    }
}

/// The error for a parameter that only a packed body has, beside one of JSON.
pub fn needs_binary(field: &str) -> Error {
    Error::invalid(field, format!("{field} describes a packed body; add format=binary"))
}

/// Reads a number of `precision=f32`.
#[inline]
pub fn single(bytes: [u8; 4]) -> f64 {
    f64::from(f32::from_le_bytes(bytes))
}

fn places_as<const WIDTH: usize, const DIMS: usize>(
    bytes: &[u8],
    plane: Plane,
    number: impl Fn([u8; WIDTH]) -> f64 + Copy,
    field: &dyn Fn(usize) -> String,
) -> Result<Vec<Place>> {
    let points = bytes.as_chunks::<WIDTH>().0.as_chunks::<DIMS>().0;
    check(points, number, field)?;
    Ok(points.iter().map(|point| place(point, number, plane)).collect())
}

/// Refuses the first number of `points` that is no coordinate.
#[inline]
pub fn check<const WIDTH: usize, const DIMS: usize>(
    points: &[[[u8; WIDTH]; DIMS]],
    number: impl Fn([u8; WIDTH]) -> f64,
    field: impl Fn(usize) -> String,
) -> Result<()> {
    let numbers = || points.as_flattened().iter().map(|&bytes| number(bytes));
    // With no early exit, this loop becomes vector instructions.
    if numbers().fold(true, |all, value| all & (value.abs() <= Point::MAX_COORDINATE)) {
        return Ok(());
    }
    numbers().enumerate().try_for_each(|(index, value)| {
        input::coordinate(value).map(drop).map_err(|error| {
            let field = field(index / DIMS);
            Error::invalid(&field, format!("{field}: {error}; check precision, dims and byte order"))
        })
    })
}

#[inline(always)]
pub fn place<const WIDTH: usize, const DIMS: usize>(
    point: &[[u8; WIDTH]; DIMS],
    number: impl Fn([u8; WIDTH]) -> f64,
    plane: Plane,
) -> Place {
    match *point.as_slice() {
        [first, second] => Place { point: Point::new(number(first), number(second)), height: None },
        [x, y, z] => {
            let [first, second, height] = plane.plane_order([number(x), number(y), number(z)]);
            Place { point: Point::new(first, second), height: Some(height) }
        }
        _ => Place::default(),
    }
}
