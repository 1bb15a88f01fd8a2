//! Appends short pieces of text to room made beforehand, which is quicker than growing a vector piece by piece.

pub struct Text<'a> {
    bytes: &'a mut [u8],
    length: usize,
}

impl<'a> Text<'a> {
    /// Lengthens `out` by `room`, which must be enough. The caller cuts it back to [`Self::end`].
    #[inline(always)]
    pub fn after(out: &'a mut Vec<u8>, room: usize) -> Self {
        let length = out.len();
        out.resize(length + room, 0);
        Self { bytes: out, length }
    }

    #[inline(always)]
    pub fn put(&mut self, piece: &[u8]) {
        self.bytes[self.length..][..piece.len()].copy_from_slice(piece);
        self.length += piece.len();
    }

    /// Appends the number, if there is one, between `name` and a comma.
    #[inline(always)]
    pub fn number(&mut self, name: &[u8], digits: Option<&str>) {
        let Some(digits) = digits.map(str::as_bytes) else { return };
        self.put(name);
        // Most doubles take 16 to 24 bytes. Two copies of fixed size, which overlap, are quicker than one of any size.
        if let (Some(head), Some(tail), ..=24) = (digits.first_chunk::<16>(), digits.last_chunk::<8>(), digits.len()) {
            self.put(head);
            self.length = self.length + digits.len() - head.len() - tail.len();
            self.put(tail);
        } else {
            self.put(digits);
        }
        self.put(b",");
    }

    /// Overwrites the comma that the text ends with.
    #[inline(always)]
    pub fn replace_comma(&mut self, with: u8) {
        self.bytes[self.length - 1] = with;
    }

    #[inline(always)]
    pub fn end(self) -> usize {
        self.length
    }
}
