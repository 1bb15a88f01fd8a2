//! Lists the zones around a box, without reading any exact bounds.

use std::sync::Arc;

use super::node::Child;
use super::{Index, NODE_STEPS};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, prefetch};
use crate::zone::Zone;

impl Index {
    /// Adds to `zones`, whose room comes from `budget`, those whose boxes touch `window` and a few that nearly do.
    ///
    /// For a caller that tests each zone anyway, it is quicker than [`Self::search`] by a cache miss for each.
    pub fn add_zones_around<'a>(
        &'a self,
        window: Bounds,
        zones: &mut Vec<&'a Arc<Zone>>,
        budget: &mut Budget,
    ) -> Result<()> {
        self.root.as_ref().map_or(Ok(()), |root| add_below(&root.child, window, zones, budget))
    }
}

fn add_below<'a>(parent: &'a Child, window: Bounds, zones: &mut Vec<&'a Arc<Zone>>, budget: &mut Budget) -> Result<()> {
    let Child::Node(node) = parent else { return Ok(()) };
    for position in node.boxes.touching(window).positions() {
        budget.spend(NODE_STEPS)?;
        match &node.children[position] {
            Child::Zone(zone) => {
                prefetch(&**zone);
                budget.reserve(zones, 1)?;
                zones.push(zone);
            }
            child => add_below(child, window, zones, budget)?,
        }
    }
    Ok(())
}
