//! The options that several routes share.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::geometry::Precision;

/// The `precision` parameter.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Width {
    #[default]
    F64,
    F32,
}

impl From<Width> for Precision {
    fn from(width: Width) -> Self {
        match width {
            Width::F64 => Self::F64,
            Width::F32 => Self::F32,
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

/// An option that a `POST` may give in its query string or in its body.
pub fn either<T: PartialEq>(name: &str, query: Option<T>, body: Option<T>) -> Result<Option<T>> {
    match (query, body) {
        (Some(query), Some(body)) if query != body => {
            Err(Error::invalid(name, format!("the query string and the body disagree about {name}; give it once")))
        }
        (query, body) => Ok(query.or(body)),
    }
}
