//! A zone's own data: any JSON object, kept as it was spelled, less the space between its tokens.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::limits::Limits;

const FIELD: &str = "properties";

/// Well within what the common JSON readers take, so that one zone cannot make a whole listing unreadable.
const MAX_DEPTH: usize = 56;

/// The text is a valid JSON object with members, or else empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Properties(String);

impl Properties {
    /// Checks the size, if there are limits, before anything is built from the text.
    pub fn parse(json: &str, limits: Option<&Limits>) -> Result<Self> {
        let compact = compacted(json)?;
        if !compact.starts_with('{') {
            return Err(Error::invalid(FIELD, "properties must be an object"));
        }
        let properties = Self(compact);
        if let Some(limits) = limits {
            properties.check_size(limits)?;
        }
        let members: serde_json::Map<_, _> = read(&properties.0)?;
        Ok(if members.is_empty() { Self::default() } else { properties })
    }

    pub(super) fn check_size(&self, limits: &Limits) -> Result<()> {
        limits.properties.check(self.0.len()).map_err(|error| error.at(FIELD))
    }

    /// Empty when there are none.
    pub fn json(&self) -> &str {
        &self.0
    }

    /// Applies an RFC 7396 merge patch.
    pub(super) fn merged(&self, patch: &Self) -> Result<Self> {
        if patch.0.is_empty() { Ok(self.clone()) } else { Self::parse(&merge(&self.0, &patch.0)?, None) }
    }
}

/// Writes a text that is known to be JSON, as it stands.
pub(super) struct Verbatim<'a>(pub(super) &'a str);

impl Serialize for Verbatim<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::from_str::<&RawValue>(self.0).map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

fn read<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(unreadable)
}

fn unreadable(cause: serde_json::Error) -> Error {
    Error::invalid(FIELD, format!("properties is not JSON that every client can read: {cause}"))
}

fn compacted(json: &str) -> Result<String> {
    let mut compact = String::new();
    let (mut in_text, mut escaped, mut depth) = (false, false, 0_usize);
    for character in json.chars() {
        match character {
            _ if escaped => escaped = false,
            '\\' => escaped = in_text,
            '"' => in_text = !in_text,
            _ if in_text => {}
            ' ' | '\n' | '\r' | '\t' => continue,
            '{' | '[' if depth == MAX_DEPTH => {
                return Err(Error::invalid(FIELD, format!("properties is nested more than {MAX_DEPTH} deep")));
            }
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        compact.push(character);
    }
    Ok(compact)
}

/// Works on the texts, so that members keep their order and numbers keep every digit.
fn merge(target: &str, patch: &str) -> Result<String> {
    if !patch.starts_with('{') {
        return Ok(patch.to_owned());
    }
    let (old, new) = (members(target)?, members(patch)?);
    let added = in_order(&new).into_iter().filter(|key| !old.contains_key(*key));
    let mut merged = Vec::new();
    for key in in_order(&old).into_iter().chain(added) {
        let kept = old.get(key).map_or("", |value| value.get());
        let value = new.get(key).map(|change| merge(kept, change.get())).transpose()?;
        if value.as_deref() != Some("null") {
            merged.push(format!("{}:{}", serde_json::Value::from(key), value.as_deref().unwrap_or(kept)));
        }
    }
    Ok(format!("{{{}}}", merged.join(",")))
}

/// Anything but an object has none.
fn members(json: &str) -> Result<BTreeMap<String, &RawValue>> {
    if json.starts_with('{') { serde_json::from_str(json).map_err(unreadable) } else { Ok(BTreeMap::new()) }
}

/// The values are slices of one text, so their addresses give the order in which they were written.
fn in_order<'a>(members: &'a BTreeMap<String, &RawValue>) -> Vec<&'a str> {
    let mut keys: Vec<_> = members.iter().map(|(key, value)| (value.get().as_ptr(), key.as_str())).collect();
    keys.sort_unstable();
    keys.into_iter().map(|(_, key)| key).collect()
}
