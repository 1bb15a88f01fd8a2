//! What a handler takes from the URL.

use std::borrow::Cow;

use axum::extract::FromRequestParts;
use axum::http::Uri;
use axum::http::request::Parts;
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;

use super::App;
use crate::error::{Error, Result};
use crate::input;

/// The query string, read by [`input::from_query`].
pub struct Params<T>(pub T);

impl<T: DeserializeOwned> Params<T> {
    pub fn of(uri: &Uri) -> Result<Self> {
        input::from_query(uri.query().unwrap_or_default()).map(Self)
    }
}

impl<T: DeserializeOwned> FromRequestParts<App> for Params<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        Self::of(&parts.uri)
    }
}

/// The `{id}` of `/zones/{id}/…` or the `{name}` of `/worlds/{name}`, percent-decoded.
/// It need not be a valid id: a lookup then finds no zone.
pub struct PathId(pub String);

impl PathId {
    pub fn borrowed(uri: &Uri) -> Result<Cow<'_, str>> {
        let segment = uri.path().split(['/']).nth(2).unwrap_or_default();
        let id = percent_decode_str(segment).decode_utf8();
        id.map_err(|_| Error::invalid("id", "the id in the path is not percent-encoded UTF-8"))
    }
}

impl FromRequestParts<App> for PathId {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        Ok(Self(Self::borrowed(&parts.uri)?.into_owned()))
    }
}
