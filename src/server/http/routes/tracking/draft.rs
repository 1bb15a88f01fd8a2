//! A JSON reply that names zones, written straight into bytes.
//!
//! A reply may name ten million zones, by long ids, and describe each. So past a size, long ids and summaries are
//! only noted, and are filled in as the client reads.

use std::sync::Arc;

use axum::response::Response;
use serde::Serialize;
use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, Type};

use crate::error::{Error, Result};
use crate::geometry::Budget;
use crate::server::http::App;
use crate::server::http::reply::typed;
use crate::server::http::stream::CHUNK_BYTES;
use crate::zone::Zone;

/// A reply of up to this size is written out whole.
const WHOLE_BYTES: usize = 4 << 20;

/// About how many bytes of JSON are written in one step of work.
const BYTES_PER_STEP: usize = 4;

enum Part {
    Id(Arc<Zone>),
    Summary(Arc<Zone>),
}

/// A part that is left out, and where in the text it belongs.
type Gap = (usize, Part);

pub struct Draft {
    text: Vec<u8>,
    gaps: Vec<Gap>,
}

impl Draft {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { text: Vec::with_capacity(bytes), gaps: Vec::new() }
    }

    /// Appends text that is JSON already.
    #[inline]
    pub fn raw(&mut self, json: &str) {
        self.text.extend_from_slice(json.as_bytes());
    }

    /// Ends a list whose items were each followed by a comma.
    #[inline]
    pub fn end_list(&mut self) {
        self.text.pop_if(|last| *last == b',');
        self.raw("]");
    }

    /// Appends a caller's own text as an item of a list.
    pub fn text_item(&mut self, text: &str) -> Result<()> {
        encode(&mut self.text, &text)?;
        self.raw(",");
        Ok(())
    }

    /// Appends the ids of `zones` as items of a list. An id has no character that needs an escape.
    #[inline(always)]
    pub fn id_items(&mut self, zones: &[&Arc<Zone>]) {
        for &zone in zones {
            let id = zone.id().as_str();
            self.raw("\"");
            if self.text.len() > WHOLE_BYTES && id.len() > size_of::<Gap>() {
                self.gaps.push((self.text.len(), Part::Id(zone.clone())));
            } else {
                self.raw(id);
            }
            self.raw("\",");
        }
    }

    /// Appends the summary of `zone` as an item of a list.
    pub fn summary_item(&mut self, zone: &Arc<Zone>, budget: &mut Budget) -> Result<()> {
        let start = self.text.len();
        if start > WHOLE_BYTES {
            self.gaps.push((start, Part::Summary(zone.clone())));
        } else {
            encode(&mut self.text, &zone.summary())?;
        }
        self.raw(",");
        Ok(budget.spend((self.text.len() - start) / BYTES_PER_STEP)?)
    }

    pub async fn send(self, app: &App) -> Result<Response> {
        let Self { text, gaps } = self;
        if gaps.is_empty() {
            return Ok(typed("application/json", text));
        }
        let reservation = app.reserve(text.len() + size_of_val(&*gaps))?;
        let (mut sent, mut gaps) = (0, gaps.into_iter().peekable());
        let write = move |out: &mut Vec<u8>, _: &mut Budget| {
            let _held = &reservation;
            while out.len() < CHUNK_BYTES && sent < text.len() {
                match gaps.next_if(|&(at, _)| at == sent) {
                    Some((_, Part::Id(zone))) => out.extend_from_slice(zone.id().as_str().as_bytes()),
                    Some((_, Part::Summary(zone))) => encode(out, &zone.summary())?,
                    None => {
                        let end = gaps.peek().map_or(text.len(), |&(at, _)| at).min(sent + CHUNK_BYTES - out.len());
                        out.extend_from_slice(&text[sent..end]);
                        sent = end;
                    }
                }
            }
            Ok(sent < text.len())
        };
        Ok(typed("application/json", app.stream(write).await?))
    }
}

fn encode(out: &mut Vec<u8>, value: &impl Serialize) -> Result<()> {
    serde_json::to_writer(out, value).map_err(Error::internal)
}

/// The schema of an object of lists of ids, given each list's name and meaning.
pub fn id_lists_schema(lists: &[(&str, &str)]) -> ObjectBuilder {
    lists.iter().fold(ObjectBuilder::new(), |object, &(name, meaning)| {
        let ids = ArrayBuilder::new().items(ObjectBuilder::new().schema_type(Type::String));
        object.property(name, ids.description(Some(meaning))).required(name)
    })
}
