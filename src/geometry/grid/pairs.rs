//! Tests many points, each against a grid of its own.
//!
//! One test is a chain of loads that wait for each other, mostly outside the cache when there are many grids. Taking
//! all the tests one link at a time, with no branch to guess wrong, lets the processor wait for many loads at once.

use std::hint::black_box;

use super::{Grid, INDEX};
use crate::geometry::{Budget, Exhausted, Point};

/// Few enough that what one pass fetches is still in the fastest cache for the next.
const RUN: usize = 64;

impl Grid {
    pub fn contains_pairs<'a, T>(
        tests: &'a [T],
        pair: impl Fn(&'a T) -> (&'a Self, Point),
        inside: &mut [bool],
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        budget.spend(tests.len())?;
        for (tests, inside) in tests.chunks(RUN).zip(inside.chunks_mut(RUN)) {
            let mut pairs = [pair(&tests[0]); RUN];
            for (slot, test) in pairs.iter_mut().zip(tests) {
                *slot = pair(test);
                black_box(slot.0.frame.columns as usize ^ slot.0.words.len());
            }
            let (mut near, mut count) = ([(0, 0); RUN], 0);
            for (index, (&(grid, point), inside)) in pairs.iter().zip(&mut inside[..tests.len()]).enumerate() {
                let cell = grid.frame.cell(grid.frame.fix(point));
                let bits = grid.bits(cell);
                (*inside, near[count % RUN]) = (bits.odd, (index, cell));
                count += usize::from(bits.touched);
            }
            let mut steps = 0;
            for &(index, cell) in &near[..count] {
                let grid = pairs[index].0;
                let first = grid.entries[grid.list_of(cell).start];
                black_box(grid.points.get((first & INDEX) as usize).map_or(0.0, |point| point.x));
                steps += grid.longest_list / 2;
            }
            budget.spend(steps)?;
            for &(index, _) in &near[..count] {
                let (grid, point) = pairs[index];
                inside[index] = grid.descend(point).is_inside();
            }
        }
        Ok(())
    }
}
