//! A JSON reply that names zones, written straight into bytes. In a packed reply, numbers come before the JSON.
//!
//! A reply may name ten million zones, by long ids, and describe each. So past a size, long ids and summaries are
//! only noted, and are filled in as the client reads.

use std::sync::Arc;

use serde::Serialize;

use super::{Body, CHUNK_BYTES, JSON, PACKED, Reply, end_answer};
use crate::atlas::World;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::position::Position;
use crate::zone::Zone;

/// A reply of up to this size is written out whole.
const WHOLE_BYTES: usize = 4 << 20;

/// Counting this much more than is needed spares most results a call to the budget.
const COUNTED_AHEAD: usize = 16 << 10;

/// About how many bytes of JSON are written in one step of work.
const BYTES_PER_STEP: usize = 4;

/// In the text, these stand for an id and for a summary that are left out. UTF-8 has no such bytes.
const ID_GAP: u8 = 0xfe;
const SUMMARY_GAP: u8 = 0xff;

/// What a gap takes: its byte in the text, and its zone.
const GAP_BYTES: usize = 1 + size_of::<Arc<Zone>>();

pub struct Draft {
    text: Vec<u8>,
    /// In a packed reply, how many bytes at the start of the text are numbers.
    number_bytes: Option<usize>,
    /// The zone of each gap in the text, in order.
    gaps: Vec<Arc<Zone>>,
    /// The world of the summaries that are left out.
    world: Option<Box<World>>,
    /// How many bytes the budget has been told of.
    counted: usize,
}

impl Draft {
    /// `bytes` is a guess at the size of the whole reply.
    pub fn with_capacity(bytes: usize) -> Self {
        let text = Vec::with_capacity(bytes.min(WHOLE_BYTES));
        Self { text, number_bytes: None, gaps: Vec::new(), world: None, counted: 0 }
    }

    /// A packed reply, which starts with `numbers`.
    pub fn after_numbers(numbers: Vec<u8>) -> Self {
        Self { number_bytes: Some(numbers.len()), text: numbers, gaps: Vec::new(), world: None, counted: 0 }
    }

    /// Counts what has been appended since the last call. Call it after each result, or every few.
    #[inline]
    pub fn count_bytes(&mut self, budget: &mut Budget) -> Result<()> {
        // Half as much again, for the moment when a list moves to a larger block.
        let bytes = self.bytes() + self.bytes() / 2;
        if bytes > self.counted {
            budget.allocate(bytes + COUNTED_AHEAD - self.counted)?;
            self.counted = bytes + COUNTED_AHEAD;
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&*self.gaps)
    }

    fn leave_gap(&mut self, kind: u8, zone: &Arc<Zone>) {
        self.text.push(kind);
        self.gaps.push(zone.clone());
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

    /// Appends a finite number.
    #[inline]
    pub fn number(&mut self, number: f64) {
        self.raw(zmij::Buffer::new().format_finite(number));
    }

    /// Appends a point, as an object with the axes that it has.
    pub fn point(&mut self, point: Position) {
        self.raw("{");
        for (key, axis) in [(r#""x":"#, point.x()), (r#""y":"#, point.y()), (r#""z":"#, point.z())] {
            if let Some(number) = axis {
                self.raw(key);
                self.number(number);
                self.raw(",");
            }
        }
        self.text.pop_if(|last| *last == b',');
        self.raw("}");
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
            if self.text.len() > WHOLE_BYTES && id.len() > GAP_BYTES {
                self.leave_gap(ID_GAP, zone);
            } else {
                self.raw(id);
            }
            self.raw("\",");
        }
    }

    /// Appends the summary of `zone` as an item of a list.
    pub fn summary_item(&mut self, world: &World, zone: &Arc<Zone>, budget: &mut Budget) -> Result<()> {
        let start = self.text.len();
        if start > WHOLE_BYTES {
            self.world.get_or_insert_with(|| Box::new(world.clone()));
            self.leave_gap(SUMMARY_GAP, zone);
        } else {
            encode(&mut self.text, &world.summary(zone))?;
        }
        self.raw(",");
        self.count_bytes(budget)?;
        Ok(budget.spend((self.text.len() - start) / BYTES_PER_STEP)?)
    }

    /// Ends the reply's object. From here on, `budget` counts only the reply itself.
    pub fn finish(mut self, warnings: &[String], budget: &mut Budget) -> Result<Reply> {
        end_answer(&mut self.text, warnings);
        self.count_bytes(budget)?;
        budget.release(budget.bytes_held().saturating_sub(self.bytes()));
        let content_type = if self.number_bytes.is_some() { PACKED } else { JSON };
        if self.gaps.is_empty() {
            return Ok(Reply::new(content_type, Body::Whole(self.text.into())));
        }
        let mut reader = GapFiller { draft: self, bytes_sent: 0, gaps_filled: 0 };
        Ok(Reply::new(content_type, Body::Chunks(Box::new(move |out, _| reader.write(out)))))
    }
}

/// Copies a finished draft a chunk at a time, with what was left out of it.
struct GapFiller {
    draft: Draft,
    bytes_sent: usize,
    gaps_filled: usize,
}

impl GapFiller {
    fn write(&mut self, out: &mut Vec<u8>) -> Result<bool> {
        let Draft { text, number_bytes, gaps, world, .. } = &self.draft;
        while out.len() < CHUNK_BYTES && self.bytes_sent < text.len() {
            let next = &text[self.bytes_sent..text.len().min(self.bytes_sent + CHUNK_BYTES - out.len())];
            // A number may have any byte, so the search for a gap starts after them.
            let numbers = number_bytes.unwrap_or(0).saturating_sub(self.bytes_sent).min(next.len());
            let plain = numbers + next[numbers..].iter().take_while(|&&byte| byte < ID_GAP).count();
            out.extend_from_slice(&next[..plain]);
            self.bytes_sent += plain;
            if let (Some(&kind), Some(zone)) = (next.get(plain), gaps.get(self.gaps_filled)) {
                match (kind, world) {
                    (SUMMARY_GAP, Some(world)) => encode(out, &world.summary(zone))?,
                    _ => out.extend_from_slice(zone.id().as_str().as_bytes()),
                }
                self.bytes_sent += 1;
                self.gaps_filled += 1;
            }
        }
        Ok(self.bytes_sent < text.len())
    }
}

fn encode(out: &mut Vec<u8>, value: &impl Serialize) -> Result<()> {
    serde_json::to_writer(out, value).map_err(Error::internal)
}
