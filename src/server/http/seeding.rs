//! The seed of a reply: the caller's, or a new one.

use crate::input::SeedText;

pub struct Seeding {
    /// What a request would send to get the same points again.
    pub text: String,
    /// Whether it was made here, and so is fit for a header.
    pub is_new: bool,
}

impl Seeding {
    pub fn new(given: Option<SeedText>) -> Self {
        let is_new = given.is_none();
        let text = given.map_or_else(new_text, |given| given.0);
        Self { text, is_new }
    }
}

/// Sixteen letters: with no digit in it, nothing on the way back can take it for a number.
fn new_text() -> String {
    let bits: u64 = super::random();
    let letters: [u8; 16] = std::array::from_fn(|letter| b'a' + (bits >> (4 * letter) & 15) as u8);
    String::from_utf8(letters.into()).unwrap_or_default()
}
