//! The tags that choose which zones a question is about.

use crate::budget::Budget;
use crate::error::Result;
use crate::zone::Zone;

/// The zones with any of these tags, or all if there are none.
#[derive(Clone, Debug, Default)]
pub struct Tags(pub(super) Vec<String>);

impl Tags {
    pub fn any_of(tags: impl IntoIterator<Item = String>) -> Self {
        let mut tags = Vec::from_iter(tags);
        tags.sort_unstable();
        tags.dedup();
        Self(tags)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn admit(&self, zone: &Zone, budget: &mut Budget) -> Result<bool> {
        if self.0.is_empty() { Ok(true) } else { self.any_is_on(zone, budget) }
    }

    /// There must be at least one tag.
    fn any_is_on(&self, zone: &Zone, budget: &mut Budget) -> Result<bool> {
        budget.spend(zone.tags().len() * (1 + self.0.len().ilog2() as usize))?;
        Ok(zone.tags().iter().any(|tag| self.0.binary_search_by(|wanted| wanted.as_str().cmp(tag)).is_ok()))
    }
}
