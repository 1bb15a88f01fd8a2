//! Which area a caller means.

use std::hash::{Hash, Hasher};

use super::cost::Cost;
use super::layers::Purpose;
use super::weight::Weight;

/// Describes an [`Area`](crate::Area): a zone, or all the zones with some tags, less other zones and a margin.
///
/// ```
/// use zonekeeper::AreaSpec;
///
/// let for_cats = AreaSpec::zone("ground").exclude_tag(["water"]).exclude(["barn"]).margin(0.5);
/// let for_birds = AreaSpec::tagged(["land", "water"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AreaSpec {
    pub(super) base: Base,
    pub(super) within: Vec<String>,
    pub(super) exclude: Vec<String>,
    pub(super) exclude_tag: Vec<String>,
    pub(super) margin: Length,
    pub(super) weights: Vec<Weight>,
    /// They choose their zones as weights do.
    pub(super) costs: Vec<Weight>,
    /// If present, only these islands of the mesh that the area has otherwise. They mean nothing in another snapshot.
    pub(super) islands: Option<Vec<u32>>,
}

/// What an area is before anything is taken from it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Base {
    Zone(String),
    Tags(Vec<String>),
}

/// A distance that is compared by its bits, so that it can be part of a key.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Length(pub f64);

impl AreaSpec {
    /// Whether `purpose` goes by true distance from the cut, where other purposes use its inset.
    pub(super) fn needs_true_cut(&self, purpose: Purpose) -> bool {
        purpose == Purpose::Sample && self.margin.0 > 0.0 && self.islands.is_none()
    }

    /// The zone with this id.
    pub fn zone(id: impl Into<String>) -> Self {
        Self::on(Base::Zone(id.into()))
    }

    /// The union of the zones with any of `tags`, or of all the world's zones if there are no tags.
    pub fn tagged(tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::on(Base::Tags(tags.into_iter().map(Into::into).collect()))
    }

    /// Keeps only what also lies in each of the zones with these ids.
    #[must_use]
    pub fn within(mut self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.within.extend(ids.into_iter().map(Into::into));
        self
    }

    /// Also leaves out the zones with these ids, whatever their height.
    #[must_use]
    pub fn exclude(mut self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.exclude.extend(ids.into_iter().map(Into::into));
        self
    }

    /// Also leaves out the zones with any of these tags. The zone of [`Self::zone`] is not left out by its own tags.
    #[must_use]
    pub fn exclude_tag(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.exclude_tag.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Keeps this far from the boundary, from holes and from excluded zones: the radius of whoever uses the area.
    #[must_use]
    pub fn margin(self, margin: f64) -> Self {
        Self { margin: Length(margin), ..self }
    }

    /// Makes samples denser in some zones than in others. Nothing but sampling takes notice.
    ///
    /// The density at a point is the weight of the first entry with a zone that holds it, whatever that zone's height,
    /// or else 1. A point takes constant time, however uneven the weights are.
    ///
    /// ```
    /// use zonekeeper::{AreaSpec, Atlas, Change, Definition, Weight};
    ///
    /// let atlas = Atlas::new().apply([
    ///     Change::put("map", Definition::rect("island", [0, 0], [100, 100])?),
    ///     Change::put("map", Definition::rect("port", [0, 0], [10, 10])?.with_tags(["town"])),
    ///     Change::put("map", Definition::rect("swamp", [50, 0], [100, 100])?),
    /// ])?;
    /// let spec = AreaSpec::zone("island").weights([Weight::zone("swamp", 0.0), Weight::tag("town", 49.0)]);
    /// let loot = atlas.area("map", spec)?.sample(1000, "match-7")?;
    ///
    /// let places: Vec<[f64; 2]> = loot.iter().map(|point| [point.x().unwrap(), point.y().unwrap()]).collect();
    /// let in_town = places.iter().filter(|&&[x, y]| x < 10.0 && y < 10.0).count();
    /// assert!((450..550).contains(&in_town));
    /// assert!(places.iter().all(|&[x, _]| x < 50.0));
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    #[must_use]
    pub fn weights(mut self, weights: impl IntoIterator<Item = Weight>) -> Self {
        self.weights.extend(weights);
        self
    }

    /// Makes some ground dearer to cross than other ground. Nothing but paths take notice, and they are then within 1% of
    /// the cheapest.
    ///
    /// A unit of length costs that of the first entry with a zone that holds it, or else 1.
    ///
    /// ```
    /// use zonekeeper::{AreaSpec, Atlas, Change, Cost, Definition};
    ///
    /// let atlas = Atlas::new().apply([
    ///     Change::put("map", Definition::rect("moor", [0, 0], [100, 40])?),
    ///     Change::put("map", Definition::rect("bog", [40, 0], [60, 30])?.with_tags(["swamp"])),
    /// ])?;
    /// let round = atlas.area("map", AreaSpec::zone("moor").costs([Cost::tag("swamp", 5.0)]))?.path([0, 0], [100, 0])?;
    /// assert!((round.cost - 120.0).abs() < 0.01);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    #[must_use]
    pub fn costs(mut self, costs: impl IntoIterator<Item = Cost>) -> Self {
        self.costs.extend(costs.into_iter().map(|cost| cost.0));
        self
    }

    pub(super) fn on(base: Base) -> Self {
        let (within, exclude, exclude_tag, weights, costs) = Default::default();
        Self { base, within, exclude, exclude_tag, margin: Length(0.0), weights, costs, islands: None }
    }

    /// Whether nothing is taken from the base.
    pub(crate) fn is_whole(&self) -> bool {
        self.within.is_empty()
            && self.islands.is_none()
            && self.exclude.is_empty()
            && self.exclude_tag.is_empty()
            && self.margin.0 == 0.0
    }
}

impl PartialEq for Length {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Length {}

impl Hash for Length {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}
