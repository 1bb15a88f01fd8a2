//! What a handler takes from the URL.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use crate::api::read::id_in;
use crate::error::{Error, Result};
use crate::input;
use crate::server::app::App;

/// The query string, read by [`input::from_query`].
pub struct Params<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<App> for Params<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        input::from_query(parts.uri.query().unwrap_or_default()).map(Self)
    }
}

/// The second segment of the path, percent-decoded.
pub struct PathId(pub String);

impl FromRequestParts<App> for PathId {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        Ok(Self(id_in(parts.uri.path())?.into_owned()))
    }
}
