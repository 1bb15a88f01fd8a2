//! The threads that a piece of work can run on.

/// Work that is not inline is a job: it has a deadline, is cancelled if its client goes, and is a 503 when too many wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// The thread that answers the request.
    Inline,
    /// Threads that are kept for work of a few hundredths of a second, such as a game's tick.
    Brief,
    /// Threads for all the rest.
    Long,
}

impl Lane {
    /// The lane for work of `size`, given the most that may be done inline and as a brief job, in the same unit.
    pub fn of(size: usize, [inline, brief]: [usize; 2]) -> Self {
        match size {
            _ if size <= inline => Self::Inline,
            _ if size <= brief => Self::Brief,
            _ => Self::Long,
        }
    }
}
