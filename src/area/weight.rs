//! The weights that make an area's samples denser in some zones than in others.

use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};

use super::recipe::{Input, Weighted};
use crate::error::{Error, Result};
use crate::input::quoted;

/// No sum of weights times areas overflows below this.
const MAX_WEIGHT: f64 = 1e15;

/// Entries repeat their zones at a cost if they have more vertices than this, and this many times those of the zones.
const COSTLY_VERTICES: usize = 100_000;
const COSTLY_REPEATS: usize = 4;

/// An entry of [`AreaSpec::weights`](crate::AreaSpec::weights): some zones, and how dense samples are in them.
///
/// A weight is from 0 to 1e15. The rest of the area has a weight of 1, and 0 keeps points out.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(try_from = "WeightEntry")]
pub struct Weight {
    pub(super) zones: WeightedZones,
    pub(super) weight: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum WeightedZones {
    Tag(String),
    Id(String),
}

impl Weight {
    /// A weight for the zones with this tag.
    pub fn tag(tag: impl Into<String>, weight: f64) -> Self {
        Self { zones: WeightedZones::Tag(tag.into()), weight }
    }

    /// A weight for the zone with this id, which may be composed.
    pub fn zone(id: impl Into<String>, weight: f64) -> Self {
        Self { zones: WeightedZones::Id(id.into()), weight }
    }

    /// Reads `town:5`, as a query string gives a tag's weight.
    pub(crate) fn from_text(text: &str) -> Result<Self> {
        let (tag, weight) = tag_and_number("weight", text)?;
        let weight = Self::tag(tag, weight);
        weight.check().map(|()| weight)
    }

    pub(super) fn named_tag(&self) -> Option<&String> {
        if let WeightedZones::Tag(tag) = &self.zones { Some(tag) } else { None }
    }

    pub(super) fn check(&self) -> Result<()> {
        let rule = match self.weight {
            weight if weight < 0.0 => "a weight cannot be negative",
            weight if weight <= MAX_WEIGHT => return Ok(()),
            _ => "a weight is a number of at most 1e15",
        };
        Err(Error::invalid("weight", format!("weight is {:?}; {rule}", self.weight)))
    }
}

/// The tag may have colons of its own.
pub(super) fn tag_and_number<'a>(field: &str, text: &'a str) -> Result<(&'a str, f64)> {
    let parts = text.rsplit_once(':').filter(|(tag, _)| !tag.is_empty());
    parts.and_then(|(tag, number)| Some((tag, number.trim().parse().ok()?))).ok_or_else(|| {
        Error::invalid(field, format!("{field} is {}; give a tag and a number, such as town:2.5", quoted(text)))
    })
}

/// An entry must have one or the other. `neither` is the fault of one that has not.
pub(super) fn tag_or_zone(
    tag: Option<String>,
    zone: Option<String>,
    number: f64,
    neither: &'static str,
) -> Result<Weight, &'static str> {
    match (tag, zone) {
        (Some(tag), None) => Ok(Weight::tag(tag, number)),
        (None, Some(id)) => Ok(Weight::zone(id, number)),
        (None, None) => Err(neither),
        (Some(_), Some(_)) => Err("this entry has both a tag and a zone; give each an entry of its own"),
    }
}

/// Each of `entries` with its zones.
///
/// The first entry that has a zone gives it its weight, so a later one need not have it too. Leaving it out gives the same
/// density, but cut into other triangles, and so other points for a seed. It is done only where repeats are costly.
pub(super) fn weighted<'a>(
    entries: &[Weight],
    zones_by_name: &HashMap<&WeightedZones, Vec<Input<'a>>>,
) -> Vec<Weighted<Input<'a>>> {
    let vertices = |zones: &[Input]| zones.iter().map(Input::vertex_count).fold(0, usize::saturating_add);
    let (mut seen_names, mut seen_zones) = (HashSet::new(), HashSet::new());
    let mut without_repeats = Vec::new();
    for (index, Weight { zones: name, weight }) in entries.iter().enumerate() {
        if seen_names.insert(name) {
            let zones = zones_by_name[name].iter().filter(|zone| seen_zones.insert(zone.identity())).cloned().collect();
            without_repeats.push(Weighted { index, zones, weight: *weight });
        }
    }
    without_repeats.retain(|entry: &Weighted<Input>| !entry.zones.is_empty());

    let vertices_by_name: HashMap<_, _> = zones_by_name.iter().map(|(name, zones)| (*name, vertices(zones))).collect();
    let repeated = entries.iter().map(|entry| vertices_by_name[&entry.zones]).fold(0, usize::saturating_add);
    let distinct = without_repeats.iter().map(|entry| vertices(&entry.zones)).fold(0, usize::saturating_add);
    if repeated > COSTLY_VERTICES && repeated > distinct.saturating_mul(COSTLY_REPEATS) {
        return without_repeats;
    }
    let whole = |(index, entry): (usize, &Weight)| Weighted {
        index,
        zones: zones_by_name[&entry.zones].clone(),
        weight: entry.weight,
    };
    entries.iter().enumerate().map(whole).collect()
}

/// Compared by bits, so that it can be part of a key.
impl PartialEq for Weight {
    fn eq(&self, other: &Self) -> bool {
        self.zones == other.zones && self.weight.to_bits() == other.weight.to_bits()
    }
}

impl Eq for Weight {}

impl Hash for Weight {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.zones, self.weight.to_bits()).hash(state);
    }
}

/// A `tag` or a `zone`, and how dense points are in it.
#[derive(serde::Deserialize, utoipa::ToSchema)]
#[schema(as = Weight)]
#[serde(expecting = "an object in the body of a POST (a query string takes weight=town:5)")]
pub struct WeightEntry {
    /// The zones with this tag.
    tag: Option<String>,
    /// The zone with this id.
    zone: Option<String>,
    /// The density, where that of unweighted ground is 1. 0 keeps points out.
    #[schema(minimum = 0)]
    weight: f64,
}

impl TryFrom<WeightEntry> for Weight {
    type Error = &'static str;

    fn try_from(WeightEntry { tag, zone, weight }: WeightEntry) -> Result<Self, Self::Error> {
        tag_or_zone(tag, zone, weight, "a weight needs a tag or a zone")
    }
}
