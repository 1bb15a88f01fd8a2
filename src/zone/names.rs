//! The two names of a zone: its world and its id.

use std::borrow::Borrow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::input::quoted;

const MAX_CHARACTERS: usize = 128;

/// Many scripts write their vowels and accents as combining marks, which are not letters by themselves.
fn is_allowed(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.' | ':') || is_combining_mark(character)
}

fn is_combining_mark(character: char) -> bool {
    use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};
    !character.is_ascii() && character.general_category_group() == GeneralCategoryGroup::Mark
}

fn check(field: &str, text: &str) -> Result<()> {
    let fault = match text.chars().take(MAX_CHARACTERS).find(|&character| !is_allowed(character)) {
        Some(character) => format!("has {character:?}"),
        None if text.is_empty() => "is empty".to_owned(),
        None if text.chars().nth(MAX_CHARACTERS).is_some() => "is too long".to_owned(),
        // A URL's path would swallow it.
        None if text.bytes().all(|byte| byte == b'.') => "is dots alone".to_owned(),
        None => return Ok(()),
    };
    Err(Error::invalid(
        field,
        format!("{} {fault}; use 1 to {MAX_CHARACTERS} letters, digits or _ - . :", quoted(text)),
    ))
}

fn disagreement(field: &str, inner: &str, outer: &str) -> Error {
    Error::invalid(field, format!("{field} is \"{inner}\" here, but the request names \"{outer}\"; make them agree"))
}

macro_rules! name {
    ($(#[$doc:meta])* $name:ident, $field:literal, $example:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, utoipa::ToSchema)]
        #[serde(try_from = "String")]
        #[schema(value_type = String, example = $example)]
        pub struct $name(Arc<str>);

        impl $name {
            pub(crate) fn parse(text: &str) -> Result<Self> {
                check($field, text).map(|()| Self(text.into()))
            }

            /// The name that a request gives in its body, in its URL, or the same in both.
            pub(crate) fn agreed(in_body: Option<Self>, in_url: Option<&Self>) -> Result<Option<Self>> {
                match (in_body, in_url) {
                    (Some(in_body), Some(in_url)) if in_body != *in_url => Err(disagreement($field, &in_body.0, &in_url.0)),
                    (in_body, _) => Ok(in_body.or_else(|| in_url.cloned())),
                }
            }

            /// The name as text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                Self::parse(text)
            }
        }

        impl TryFrom<String> for $name {
            type Error = Error;

            fn try_from(text: String) -> Result<Self> {
                Self::parse(&text)
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, text: &str) -> bool {
                *self.0 == *text
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

name! {
    /// 1 to 128 letters or digits of any script, or `_ - . :`, and not dots alone.
    ZoneId, "id", "pond"
}

name! {
    /// A map, a scene or a match. It is spelled like an id.
    WorldName, "world", "default"
}

impl ZoneId {
    /// Each run of characters that an id cannot hold becomes `-`. `None` for a name that is empty or dots alone.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let mut in_run = false;
        let characters = name.chars().filter_map(|character| {
            let was_in_run = std::mem::replace(&mut in_run, !is_allowed(character));
            if in_run { (!was_in_run).then_some('-') } else { Some(character) }
        });
        Self::parse(&characters.take(MAX_CHARACTERS).collect::<String>()).ok()
    }

    pub(crate) fn may_hold(character: char) -> bool {
        is_allowed(character)
    }

    /// The id for some random bits: random, so that replicas need not agree on a counter.
    pub(super) fn from_bits(bits: u64) -> Self {
        Self(format!("zone-{bits:016x}").into())
    }
}

impl WorldName {
    /// The world of a request that names none.
    pub const DEFAULT: &str = "default";

    /// The world that a request means, without building a name for the default one.
    pub(crate) fn or_default(world: &Option<Self>) -> &str {
        world.as_ref().map_or(Self::DEFAULT, Self::as_str)
    }
}

impl Default for WorldName {
    fn default() -> Self {
        Self(Self::DEFAULT.into())
    }
}
