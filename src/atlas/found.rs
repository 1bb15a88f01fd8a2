//! Gathers the zones that a batch finds into one list for each place, in the order in which zones are named.

use std::sync::Arc;

use super::Lists;
use super::index::Candidate;
use super::order::{locate_order, sort_first};
use crate::budget::Budget;
use crate::error::Result;
use crate::limits::Limit;
use crate::zone::Zone;

/// The answers so far.
pub(super) struct Found<'a, 'l> {
    /// From `open` on, a place has the length of its list where the end of it belongs.
    lists: Lists<&'a Arc<Zone>>,
    /// The first place that may yet get more zones.
    open: usize,
    most: usize,
    ids: &'l Limit,
    /// Set once the list of `open` has been cut short: no zone that comes after this one need be tested.
    last_kept: Option<&'a Arc<Zone>>,
}

impl<'a, 'l> Found<'a, 'l> {
    pub fn new(places: usize, most: usize, ids: &'l Limit, budget: &mut Budget) -> Result<Self> {
        budget.allocate((places + 1) * size_of::<usize>())?;
        let lists = Lists { items: budget.vec_with_capacity(2 * places)?, starts: vec![0; places + 1] };
        Ok(Self { lists, open: 0, most, ids, last_kept: None })
    }

    /// Takes zones that hold their places, in the order of the places.
    #[inline]
    pub fn add(&mut self, hits: &[Candidate<'a>], budget: &mut Budget) -> Result<()> {
        let Some(&(last, _)) = hits.last() else { return Ok(()) };
        budget.reserve(&mut self.lists.items, hits.len())?;
        self.lists.items.extend(hits.iter().map(|&(_, zone)| zone));
        hits.iter().for_each(|&(at, _)| self.lists.starts[at + 1] += 1);
        self.close_until(last, budget)?;

        let Lists { items, starts } = &mut self.lists;
        if starts[last + 1] / 2 >= self.most {
            sort_first(&mut items[starts[last]..], self.most, budget)?;
            items.truncate(starts[last] + self.most);
            (starts[last + 1], self.last_kept) = (self.most, items.last().copied());
        }
        Ok(())
    }

    /// Drops the candidates that cannot be among the first `most` of their place.
    #[inline]
    pub fn drop_outranked(&self, candidates: &mut Vec<Candidate<'a>>, budget: &mut Budget) -> Result<()> {
        if let Some(last) = self.last_kept {
            budget.spend(candidates.len())?;
            candidates.retain(|&(at, zone)| at > self.open || locate_order(zone, last).is_lt());
        }
        Ok(())
    }

    #[inline]
    pub fn finish(mut self, budget: &mut Budget) -> Result<Lists<&'a Arc<Zone>>> {
        self.close_until(self.lists.starts.len() - 1, budget)?;
        Ok(self.lists)
    }

    /// Finishes the lists of the places before `end`.
    #[inline]
    fn close_until(&mut self, end: usize, budget: &mut Budget) -> Result<()> {
        let closing = self.open..end;
        if closing.is_empty() {
            return Ok(());
        }
        (self.open, self.last_kept) = (end, None);
        let Lists { items, starts } = &mut self.lists;
        // Which places have several zones cannot be predicted, so they are listed without a branch.
        let (mut crowded, mut count, mut longest) = (vec![0; closing.len()], 0, 0);
        for at in closing.clone() {
            let length = starts[at + 1];
            (crowded[count], starts[at + 1]) = (at, starts[at] + length);
            (count, longest) = (count + usize::from(length > 1), longest.max(length));
        }
        crowded[..count]
            .iter()
            .try_for_each(|&at| sort_first(&mut items[starts[at]..starts[at + 1]], self.most, budget))?;

        if longest > self.most {
            let mut from = starts[closing.start];
            for at in closing {
                let (next, kept) = (starts[at + 1], (starts[at + 1] - from).min(self.most));
                items.copy_within(from..from + kept, starts[at]);
                (from, starts[at + 1]) = (next, starts[at] + kept);
            }
            items.drain(starts[end]..from);
        }
        if starts[end] > self.ids.max { Err(self.ids.exceeded()) } else { Ok(()) }
    }
}
