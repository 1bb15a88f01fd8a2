//! Takes little-endian numbers and texts from the bytes of a binary resource.

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::import::refusal::invalid_file;

pub struct Reader<'a>(&'a [u8]);

pub fn damaged(cause: &str) -> Error {
    invalid_file(format!("the binary Godot file is cut short or damaged: {cause}"))
}

impl<'a> Reader<'a> {
    pub fn at(content: &'a [u8], offset: u64) -> Result<Self> {
        let rest = usize::try_from(offset).ok().and_then(|offset| content.get(offset..));
        rest.map(Self).ok_or_else(|| damaged("a resource starts past its end"))
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(|| damaged("it ends within a value"))
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    pub fn word(&mut self) -> Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u32; N]> {
        let words = self.take(4 * N)?.as_chunks().0;
        Ok(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    /// A length, and that much UTF-8, which ends in a zero.
    pub fn text(&mut self) -> Result<&'a str> {
        let length = self.word()?;
        self.text_of(length)
    }

    pub fn text_of(&mut self, length: u32) -> Result<&'a str> {
        let bytes = self.take(length as usize)?.split(|&byte| byte == 0).next().unwrap_or_default();
        str::from_utf8(bytes).map_err(|_| damaged("a name is not UTF-8"))
    }

    /// A count, and that many items.
    pub fn list<T>(&mut self, budget: &mut Budget, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.word()? {
            budget.spend(4).and_then(|()| budget.reserve(&mut items, 1))?;
            items.push(item(self)?);
        }
        Ok(items)
    }
}
