//! The order in which an answer names zones.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::budget::Budget;
use crate::error::Result;
use crate::zone::Zone;

/// The order in which zones are named: by priority, highest first, then by area, smallest first, then by id.
#[inline]
pub(crate) fn locate_order(one: &Zone, other: &Zone) -> Ordering {
    let by_area = || one.region().area().total_cmp(&other.region().area());
    other.priority().cmp(&one.priority()).then_with(by_area).then_with(|| one.id().cmp(other.id()))
}

/// Puts `zones` in [`locate_order`].
#[inline]
pub(super) fn sort(zones: &mut [&Arc<Zone>], budget: &mut Budget) -> Result<()> {
    match zones {
        [] | [_] => {}
        [one, other] => {
            let second_first = usize::from(locate_order(other, one).is_lt());
            zones.swap(0, second_first);
        }
        _ => {
            budget.spend(zones.len() * zones.len().ilog2() as usize)?;
            zones.sort_unstable_by(|one, other| locate_order(one, other));
        }
    }
    Ok(())
}

/// Puts the first `most` of `zones` at their start, in [`locate_order`].
#[inline]
pub(super) fn sort_first(zones: &mut [&Arc<Zone>], most: usize, budget: &mut Budget) -> Result<()> {
    if zones.len() <= most {
        return sort(zones, budget);
    }
    budget.spend(2 * zones.len())?;
    sort(zones.select_nth_unstable_by(most, |one, other| locate_order(one, other)).0, budget)
}
