//! Walks the items of a JSON list and the members of an object.

use std::borrow::Cow;

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess};

use super::json::Reader;
use super::names;
use super::read_error::{ReadError, ReadResult};
use crate::limits::Limit;

pub(super) struct Items<'r, 'de, 'l> {
    pub(super) reader: &'r mut Reader<'de, 'l>,
    pub(super) count: usize,
    /// How many items there may be, and the limit that says so.
    pub(super) room: Option<(usize, &'l Limit)>,
}

impl<'de> SeqAccess<'de> for Items<'_, 'de, '_> {
    type Error = ReadError;

    #[inline(always)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> ReadResult<Option<T::Value>> {
        if self.reader.cursor.peek() == Some(b']') {
            return Ok(None);
        }
        let index = self.count;
        if index > 0 {
            self.reader.cursor.expect(b',')?;
        }
        if let Some((room, limit)) = self.room
            && index >= room
        {
            return Err(limit.exceeded().into());
        }
        // A coordinate is counted as part of its point.
        if size_of::<T::Value>() > size_of::<f64>() {
            self.reader.allowance.spend(size_of::<T::Value>())?;
        }
        self.count += 1;
        seed.deserialize(&mut *self.reader).map(Some).map_err(|error| error.at_index(index))
    }
}

pub(super) struct Members<'r, 'de, 'l> {
    reader: &'r mut Reader<'de, 'l>,
    /// The names that a struct knows. Absent for an object with keys of its own.
    fields: Option<&'static [&'static str]>,
    /// As the client wrote it.
    key: Option<Cow<'de, str>>,
}

impl<'r, 'de, 'l> Members<'r, 'de, 'l> {
    pub(super) fn new(reader: &'r mut Reader<'de, 'l>, fields: Option<&'static [&'static str]>) -> Self {
        Self { reader, fields, key: None }
    }
}

impl<'de> MapAccess<'de> for Members<'_, 'de, '_> {
    type Error = ReadError;

    #[inline(always)]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> ReadResult<Option<K::Value>> {
        let cursor = &mut self.reader.cursor;
        if cursor.peek() == Some(b'}') {
            return Ok(None);
        }
        if self.key.is_some() {
            cursor.expect(b',')?;
        }
        let written = self.key.insert(cursor.string()?);
        cursor.expect(b':')?;
        let name = match self.fields {
            Some(fields) => {
                let field = names::find(written, fields).ok_or_else(|| ReadError::unknown("field", written, fields))?;
                self.reader.field = field;
                field
            }
            None => written,
        };
        seed.deserialize(StrDeserializer::new(name)).map(Some)
    }

    #[inline(always)]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> ReadResult<V::Value> {
        seed.deserialize(&mut *self.reader).map_err(|error| error.under(self.key.as_deref().unwrap_or_default()))
    }
}
