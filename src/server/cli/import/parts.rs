//! Sends an export that is too large for one request in several.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use crate::input::has_field;
use crate::server::cli::Failure;

/// The flags of the limits that a smaller request can meet. A refusal names its flag.
const LIMITS_ON_ONE_REQUEST: [&str; 4] = ["--max-body", "--max-work", "--max-in-flight", "--compute-timeout"];

/// A part starts at no more than this, and is halved for as long as the server refuses it.
const PART_BYTES: usize = 8 << 20;
const PART_ZONES: usize = 10_000;

pub fn is_too_much_at_once(failure: &Failure) -> bool {
    let refusal = failure.to_string();
    LIMITS_ON_ONE_REQUEST.iter().any(|flag| refusal.contains(flag))
}

/// The definitions in `file`, if it is a list of several that all have ids, so that none depends on the rest for its own.
///
/// Each is given `source` unless it has one. As a parameter, it would make each part delete the zones of the others.
pub fn definitions<'a>(file: &'a [u8], source: &str) -> Option<Vec<Cow<'a, str>>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Export<'a> {
        #[serde(borrow)]
        zones: Vec<&'a RawValue>,
    }
    let Export { zones } = serde_json::from_slice(file).ok()?;
    let with_source = |zone: &'a RawValue| {
        let members = zone.get().strip_prefix('{').filter(|_| has_field(zone.get(), "id"))?;
        let is_complete = source.is_empty() || has_field(zone.get(), "source");
        Some(if is_complete { zone.get().into() } else { format!(r#"{{"source":{},{members}"#, json!(source)).into() })
    };
    zones.into_iter().map(with_source).collect::<Option<Vec<_>>>().filter(|zones| zones.len() > 1)
}

/// Calls `send` with each part, as a file of its own, and returns the replies.
pub fn send_all<Reply>(
    definitions: &[Cow<str>],
    mut send: impl FnMut(&[u8]) -> Result<Reply, Failure>,
) -> Result<Vec<Reply>, Failure> {
    let (mut replies, mut sent, mut most) = (Vec::new(), 0, PART_ZONES.min(definitions.len().div_ceil(2)));
    while sent < definitions.len() {
        let (mut count, mut bytes) = (0, 0);
        while let Some(next) = definitions.get(sent + count).filter(|_| count < most && bytes < PART_BYTES) {
            (count, bytes) = (count + 1, bytes + next.len());
        }
        match send(format!(r#"{{"zones":[{}]}}"#, definitions[sent..sent + count].join(",")).as_bytes()) {
            Ok(reply) => {
                replies.push(reply);
                sent += count;
            }
            Err(failure) if count > 1 && is_too_much_at_once(&failure) => most = count / 2,
            Err(failure) => {
                let (total, advice) = (definitions.len(), "importing it again is safe");
                let progress =
                    format!("the file went in parts, and the first {sent} of its {total} zones were accepted");
                return Err(format!("{failure}; {progress}; {advice}").into());
            }
        }
    }
    Ok(replies)
}
