//! Where a point lies in relation to a region.

/// Where a point lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// Inside, and not on the boundary.
    Interior,
    /// Exactly on an edge or a vertex, which counts as inside.
    Boundary,
    /// Outside.
    Exterior,
}

impl Location {
    /// Whether it is the interior or the boundary.
    pub fn is_inside(self) -> bool {
        self != Self::Exterior
    }

    pub(super) fn of_parity(odd: bool) -> Self {
        if odd { Self::Interior } else { Self::Exterior }
    }
}
