//! How a mover moves.

use serde::Deserialize;

use crate::area::avoid::Avoid;
use crate::geometry::Precision;

/// Forgives the rounding of a position that a game keeps in floats.
const DEFAULT_SNAP: f64 = 0.001;

/// Where the heights of returned points come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HeightMode {
    /// The zone's ground.
    #[default]
    Ground,
    /// The mover's own height, within the zone's range of heights, whose ends stop a raycast. Along a path, it changes
    /// evenly from the start's to the goal's.
    Keep,
    /// As `Keep`, but a random target's height is uniform over the range, which must have both ends.
    Uniform,
}

/// How a [`Mover`](crate::Mover) moves.
///
/// A guard finds a door locked, and walks up to it:
///
/// ```
/// use zonekeeper::{AreaSpec, Atlas, Avoid, Budget, MoveOptions};
///
/// let atlas = Atlas::load(br#"{"zones": [
///     {"id": "hall", "rect": {"min": [0, 0], "max": [20, 4]}},
///     {"id": "door", "rect": {"min": [10, 0], "max": [11, 4]}}
/// ]}"#)?;
/// let hall = atlas.area("default", AreaSpec::zone("hall").margin(0.5))?;
///
/// let (locked, budget) = (MoveOptions::default().avoid([Avoid::zone("door")]).partial(true), &mut Budget::unlimited());
/// let path = hall.mover(&locked, budget)?.path([2.0, 2.0], [18.0, 2.0], budget)?;
/// assert!(!path.found && (path.length - 7.5).abs() < 1e-9);
/// # Ok::<(), zonekeeper::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct MoveOptions {
    pub(in crate::area) precision: Precision,
    pub(in crate::area) snap: f64,
    pub(in crate::area) avoid: Vec<Avoid>,
    pub(in crate::area) height: HeightMode,
    pub(in crate::area) partial: bool,
    pub(in crate::area) max_length: Option<f64>,
    /// The tags of the links that it takes, or none for all of them.
    pub(in crate::area) links: Option<Vec<String>>,
}

impl Default for MoveOptions {
    fn default() -> Self {
        Self {
            precision: Precision::F64,
            snap: DEFAULT_SNAP,
            avoid: Vec::new(),
            height: HeightMode::Ground,
            partial: false,
            max_length: None,
            links: None,
        }
    }
}

impl MoveOptions {
    /// With [`Precision::F32`], every returned point is still inside after a game has cast it to `f32`.
    #[must_use]
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// How far outside the zone a start, or a path's goal, may be. The default is 0.001.
    #[must_use]
    pub fn snap(self, snap: f64) -> Self {
        Self { snap, ..self }
    }

    /// Also keeps out of these. They are laid over the area when the mover is made, at a cost that depends only on the
    /// ground that they cover, so they may change every tick.
    #[must_use]
    pub fn avoid(mut self, avoid: impl IntoIterator<Item = Avoid>) -> Self {
        self.avoid.extend(avoid);
        self
    }

    /// Where the heights of returned points come from.
    #[must_use]
    pub fn height(self, height: HeightMode) -> Self {
        Self { height, ..self }
    }

    /// Whether a path to a goal that cannot be reached, even one outside the zone, leads to the closest point that can.
    #[must_use]
    pub fn partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    /// A path that is longer than this counts as none, and a partial one ends there. A walk is at most this long, and its
    /// target uniform over all that is so near.
    #[must_use]
    pub fn max_length(self, max_length: f64) -> Self {
        Self { max_length: Some(max_length), ..self }
    }

    /// Paths and walks may take the world's [links](crate::Definition::link).
    #[must_use]
    pub fn links(self) -> Self {
        self.link_tag([""; 0])
    }

    /// As [`Self::links`], for those with any of these tags.
    #[must_use]
    pub fn link_tag(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.links.get_or_insert_default().extend(tags.into_iter().map(Into::into));
        self
    }
}
