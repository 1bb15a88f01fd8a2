//! How requests are read: JSON bodies and query strings, in every spelling that game engines produce.
//!
//! Any struct with a plain `#[derive(Deserialize)]` gets the same rules: names in any letter case, a suggestion for
//! an unknown name, `200.0` as a count, one text where a list is expected, and errors that name the field.
//! `#[serde(flatten)]` and `#[serde(untagged)]` hide a struct's fields from the reader, so requests share fields
//! through `api::read::fields!` instead.

mod caps;
mod cursor;
mod decimal;
mod distance;
mod field;
mod json;
mod list;
mod names;
mod nested;
mod number;
mod position;
mod query;
mod raw;
mod read_error;
mod ring;
mod seed;
mod split;
mod text;

use serde::de::{Deserialize, DeserializeOwned};

pub use distance::length;
pub use field::Field;
pub use json::has_field;
pub use list::{Cap, List, cap};
pub use names::{nearest, quoted};
pub use number::{Compact, coordinate};
pub use query::{from_query, parameter};
pub use raw::{OwnedJson, RawJson};
pub use ring::{GeoJsonRing, Polygons, Ring};
pub use seed::SeedText;
pub use split::{from_checked_json, items};
#[cfg(feature = "server")]
pub use text::decode;
pub use text::text;

use crate::error::Result;
use crate::limits::Limits;

/// Reads a request's body. An empty one counts as `{}`.
///
/// Reading stops with a 413 as soon as a list or a text passes its limit.
pub fn from_json<T: DeserializeOwned>(body: &[u8], limits: &Limits) -> Result<T> {
    from_json_text(&text(body)?, "", Some(limits))
}

/// Reads JSON that is already decoded, and that stands at `path` in its request (empty for the whole body).
pub fn from_json_text<'a, T: Deserialize<'a>>(json: &'a str, path: &str, limits: Option<&Limits>) -> Result<T> {
    let json = if json.trim_ascii_start().is_empty() { "{}" } else { json };
    json::read(json, limits).map_err(|error| error.into_error(path))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::geometry::Seed;

    #[test]
    fn mutated_json_is_read_or_refused_just_as_serde_json_would() {
        let sound = r#"{"a": [1, -0.5, 2e+3, 10E-1, true, null, []], "b\n\u00e9": {"c": "d\"é", "": {}}, "e": false}"#;
        let alphabet: Vec<char> = "{}[]\",:\\ \t\n\u{1}0129.-+eEuné".chars().collect();
        let mut accepted = 0;
        for round in 0..50_000 {
            let (mut rng, mut text) = (Seed::from_text("json").stream(round), Vec::from_iter(sound.chars()));
            for _ in 0..=round % 2 {
                let mut below = |count: usize| (rng.unit() * count as f64) as usize;
                let (at, removed, added) = (below(text.len()), below(2), below(2));
                text.splice(at..at + removed, std::iter::repeat_n(alphabet[below(alphabet.len())], added));
            }
            let text = String::from_iter(text);
            let ours = from_json_text::<Value>(&text, "", None).ok();
            assert_eq!(ours, serde_json::from_str(&text).ok(), "{text}");
            accepted += usize::from(ours.is_some());
        }
        assert!((10_000..40_000).contains(&accepted), "{accepted}");
    }
}
