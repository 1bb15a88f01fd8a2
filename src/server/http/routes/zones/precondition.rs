//! `If-Match` and `If-None-Match` on a write.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::header::{IF_MATCH, IF_NONE_MATCH};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName};

use crate::error::{Code, Error, Result};
use crate::server::http::App;
use crate::zone::Zone;

#[derive(Clone)]
pub struct Precondition {
    if_match: Option<EntityTags>,
    if_none_match: Option<EntityTags>,
}

/// What a header lists, without the quotes, which many clients leave out, or the `W/` that a compressing proxy adds.
#[derive(Clone)]
struct EntityTags(Vec<String>);

impl EntityTags {
    fn of(headers: &HeaderMap, name: HeaderName) -> Option<Self> {
        let lists = headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default());
        let tags =
            lists.flat_map(|list| list.split(',')).map(|tag| tag.trim().trim_start_matches("W/").trim_matches('"'));
        Some(Self(tags.map(str::to_owned).collect())).filter(|tags| !tags.0.is_empty())
    }

    fn include(&self, zone: Option<&Zone>) -> bool {
        zone.is_some_and(|zone| self.0.iter().any(|tag| tag == "*" || tag.parse() == Ok(zone.revision())))
    }
}

impl Precondition {
    /// `zone` is what the write would replace.
    pub(super) fn check(&self, zone: Option<&Zone>) -> Result<()> {
        let header = if self.if_match.as_ref().is_some_and(|tags| !tags.include(zone)) {
            "If-Match"
        } else if self.if_none_match.as_ref().is_some_and(|tags| tags.include(zone)) {
            "If-None-Match"
        } else {
            return Ok(());
        };
        let detail = match zone {
            Some(zone) => {
                format!(
                    "zone \"{}\" is at revision {}, which {header} rules out; read it again",
                    zone.id(),
                    zone.revision()
                )
            }
            None => "there is no such zone for If-Match to match; leave the header out to create it".to_owned(),
        };
        Err(Error::new(Code::RevisionMismatch, detail).at(header))
    }

    /// For a write to many zones, which have no one revision: going ahead would ignore the caller's guard.
    pub fn check_collection(&self) -> Result<()> {
        if self.if_match.as_ref().is_none_or(|tags| tags.0 == ["*"]) {
            return Ok(());
        }
        Err(Error::new(Code::RevisionMismatch, "If-Match guards one zone; use it on /zones/{id}").at("If-Match"))
    }
}

impl FromRequestParts<App> for Precondition {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self, Infallible> {
        Ok(Self {
            if_match: EntityTags::of(&parts.headers, IF_MATCH),
            if_none_match: EntityTags::of(&parts.headers, IF_NONE_MATCH),
        })
    }
}
