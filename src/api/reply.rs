//! What an operation answers.
//!
//! JSON is written by `serde_json`. The replies that can have millions of items are written by `draft` and `sample`
//! instead, which are quicker and can stop between chunks.

mod draft;
mod entity_tag;
mod packed_lists;
mod problem;
pub mod sample;
mod summaries;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

pub use self::draft::Draft;
pub use self::entity_tag::EntityTag;
pub use self::packed_lists::{Integer, PackedLists};
#[cfg(feature = "server")]
pub use self::problem::Problem;
pub use self::problem::{PROBLEM_JSON, problem};
pub use self::summaries::{Summaries, measure};
use crate::budget::Budget;
use crate::error::{Error, Result};

pub const JSON: &str = "application/json";
pub const PACKED: &str = "application/octet-stream";

/// About how much of a long reply is written at a time.
pub const CHUNK_BYTES: usize = 256 << 10;

pub struct Reply {
    pub status: u16,
    pub headers: Headers,
    pub body: Body,
}

/// Every header that an operation can set.
#[derive(Default)]
pub struct Headers {
    pub content_type: Option<&'static str>,
    pub revision: Option<u64>,
    pub entity_tag: Option<EntityTag>,
    pub location: Option<String>,
    pub complete: Option<bool>,
    pub seed: Option<String>,
}

pub enum Body {
    Whole(Cow<'static, [u8]>),
    Chunks(WriteChunk),
    PerPoint(PerPoint),
}

/// Appends about [`CHUNK_BYTES`] to an empty buffer, and says whether more is to come. Each call has a new budget.
///
/// An error from the first call is the reply. A later one can only cut the connection, so refuse beforehand.
pub type WriteChunk = Box<dyn FnMut(&mut Vec<u8>, &mut Budget) -> Result<bool> + Send>;

type AnswerRange = dyn Fn(&[u8], Range<usize>, &mut Budget) -> Result<Vec<u8>> + Send + Sync;

/// The answers about the points of a packed request, laid end to end. A host may share the points out among its cores.
pub struct PerPoint {
    pub count: usize,
    /// The most work that one point takes.
    pub steps_each: usize,
    /// Given the request's body, it answers for some of its points.
    pub answer: Arc<AnswerRange>,
}

impl Reply {
    /// A 200.
    pub fn new(content_type: &'static str, body: Body) -> Self {
        Self { status: 200, headers: Headers { content_type: Some(content_type), ..Headers::default() }, body }
    }

    pub fn empty(status: u16) -> Self {
        Self { status, headers: Headers::default(), body: Body::Whole(Cow::Borrowed(&[])) }
    }

    pub fn json(value: &impl Serialize) -> Result<Self> {
        let text = serde_json::to_vec(value).map_err(Error::internal)?;
        Ok(Self::new(JSON, Body::Whole(text.into())))
    }

    /// The reply to a query: the fields of `answer`, and then `warnings` if there are any.
    pub fn answer<T: Serialize>(answer: &T, warnings: &[String]) -> Result<Self> {
        #[derive(Serialize)]
        struct Warned<'a, T> {
            #[serde(flatten)]
            answer: &'a T,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            warnings: &'a [String],
        }
        Self::json(&Warned { answer, warnings })
    }

    pub fn with_status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn with_revision(mut self, revision: u64) -> Self {
        self.headers.revision = Some(revision);
        self
    }

    pub fn with_tag(mut self, tag: EntityTag) -> Self {
        self.headers.entity_tag = Some(tag);
        self
    }

    /// As [`Self::with_tag`], for a whole reply that depends on other zones too.
    pub fn with_tag_and_checksum(self, tag: EntityTag) -> Self {
        let tag = if let Body::Whole(bytes) = &self.body { tag.with_reply(bytes) } else { tag };
        self.with_tag(tag)
    }
}

impl Body {
    /// All of it, for a request with `request_body`.
    pub fn into_bytes(self, request_body: &[u8], budget: &mut Budget) -> Result<Cow<'static, [u8]>> {
        match self {
            Self::Whole(bytes) => Ok(bytes),
            Self::PerPoint(points) => Ok((points.answer)(request_body, 0..points.count, budget)?.into()),
            Self::Chunks(mut write) => {
                let (mut whole, mut chunk, mut has_more) = (Vec::new(), Vec::new(), true);
                while has_more {
                    has_more = budget.releasing(|budget| write(&mut chunk, budget))?;
                    budget.spend(chunk.len() / 8)?;
                    budget.allocate(chunk.len())?;
                    whole.append(&mut chunk);
                }
                Ok(whole.into())
            }
        }
    }
}

impl Headers {
    pub const REVISION: &str = "zonekeeper-revision";
    pub const COMPLETE: &str = "zonekeeper-complete";
    pub const SEED: &str = "zonekeeper-seed";

    /// The name and the value of each that is set.
    pub fn into_pairs(self) -> impl Iterator<Item = (&'static str, Cow<'static, str>)> {
        let Self { content_type, revision, entity_tag, location, complete, seed } = self;
        let all = [
            ("content-type", content_type.map(Cow::from)),
            (Self::REVISION, revision.map(|revision| revision.to_string().into())),
            ("etag", entity_tag.map(|tag| tag.to_string().into())),
            ("location", location.map(Cow::from)),
            (Self::COMPLETE, complete.map(|complete| if complete { "true" } else { "false" }.into())),
            (Self::SEED, seed.map(Cow::from)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }
}

/// Ends an object that is written by hand, as [`Reply::answer`] would.
fn end_answer(out: &mut Vec<u8>, warnings: &[String]) {
    if !warnings.is_empty() {
        out.extend_from_slice(br#","warnings":"#);
        // Writing texts to memory cannot fail.
        let _ = serde_json::to_writer(&mut *out, warnings);
    }
    out.push(b'}');
}
