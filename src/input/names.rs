//! Matches the names that clients write against the names that the service knows.

use serde::de::value::StrDeserializer;
use serde::de::{Error, Visitor};

/// How much of a user's text an error repeats.
const MAX_ECHO: usize = 130;

/// The known name that `written` spells, in snake_case, camelCase, PascalCase or any other letter case.
#[inline]
pub(super) fn find(written: &str, known: &'static [&'static str]) -> Option<&'static str> {
    // Names are so short that a loop is quicker than the call to `memcmp` that `==` makes.
    let exact = known.iter().find(|name| name.len() == written.len() && name.bytes().eq(written.bytes()));
    exact.or_else(|| known.iter().find(|name| spells(written, name))).copied()
}

pub(super) fn spells(written: &str, name: &str) -> bool {
    letters(written).eq(letters(name))
}

/// Gives an enum's visitor the variant that `written` spells.
pub(super) fn visit_variant<'de, V: Visitor<'de>, E: Error>(
    written: &str,
    variants: &'static [&'static str],
    visitor: V,
) -> Result<V::Value, E> {
    let variant = find(written, variants).ok_or_else(|| E::unknown_variant(written, variants))?;
    visitor.visit_enum(StrDeserializer::new(variant))
}

fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase())
}

/// The candidate that `written` is most likely a slip for, if any is close: within a few edits by optimal string
/// alignment distance, or with the same first three to five letters.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = shortened(written).to_lowercase();
    let length = written.chars().count();
    let tolerance = length.div_ceil(3).min(3);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let lowered = candidate.to_lowercase();
        let edits = strsim::osa_distance(&written, &lowered);
        let shared = written.chars().zip(lowered.chars()).take_while(|(a, b)| a == b).count();
        let has_same_start = shared >= length.min(lowered.len()).clamp(3, 5);
        let is_close = edits < length && edits <= tolerance;
        (is_close || has_same_start).then_some((edits, candidate))
    });
    scored.min_by_key(|&(edits, _)| edits).map(|(_, candidate)| candidate)
}

/// What to write in place of an unknown name.
pub(super) fn advice(written: &str, known: &[&str]) -> String {
    match nearest(written, known.iter().copied()) {
        Some(name) => format!("did you mean \"{name}\"?"),
        None if known.is_empty() => "leave it out".to_owned(),
        None => format!("use one of: {}", known.join(", ")),
    }
}

/// A user's text as an error shows it: quoted, escaped, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    let shown = shortened(text);
    format!("{shown:?}{}", if shown.len() < text.len() { "…" } else { "" })
}

pub(super) fn shortened(text: &str) -> &str {
    text.char_indices().nth(MAX_ECHO).and_then(|(end, _)| text.get(..end)).unwrap_or(text)
}
