//! The input of an overlay: two layers of rings, and the rule that fills them.

use crate::geometry::Point;

/// A subject and a clip, each a list of open rings.
pub(super) type Layers<'a> = [&'a [&'a [Point]]; 2];

/// Which winding numbers of subject and clip are filled. Only the last two take a clip.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rule {
    NonZero,
    EvenOdd,
    Positive,
    Difference,
    Intersection,
}

impl Rule {
    pub fn fills(self, [subject, clip]: [i32; 2]) -> bool {
        match self {
            Self::NonZero => subject != 0,
            Self::EvenOdd => subject % 2 != 0,
            Self::Positive => subject > 0,
            Self::Difference => subject != 0 && clip == 0,
            Self::Intersection => subject != 0 && clip != 0,
        }
    }
}
