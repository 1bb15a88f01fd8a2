//! Tests many points, each against a grid of its own.
//!
//! One test is a chain of loads that wait for each other, mostly outside the cache when there are many grids. Taking
//! all the tests one load at a time, with no branch to guess wrong, lets the processor wait for many loads at once.

use super::{Grid, INDEX};
use crate::geometry::vectors::{prefetch, with_widest_vectors};
use crate::geometry::{Budget, Exhausted, Point, Region};

struct Test<'a> {
    grid: &'a Grid,
    point: Point,
    cell: u32,
}

/// Working memory for the tests, kept from one batch to the next.
#[derive(Default)]
pub(crate) struct PairTester<'a> {
    tests: Vec<Test<'a>>,
    /// For each point near an edge: its index, and first its cell's rank, then where that cell's entries start.
    near: Vec<(u32, u32)>,
    inside: Vec<bool>,
}

impl<'a> PairTester<'a> {
    /// For each of `pairs`, whether the region contains the point.
    pub fn contain(
        &mut self,
        pairs: impl Iterator<Item = (&'a Region, Point)>,
        budget: &mut Budget,
    ) -> Result<&[bool], Exhausted> {
        let Self { tests, near, inside } = self;
        tests.clear();
        tests.extend(pairs.map(|(region, point)| {
            let grid = region.grid();
            prefetch(&grid.frame);
            prefetch(&grid.words);
            Test { grid, point, cell: 0 }
        }));
        budget.spend(tests.len())?;
        near.resize(tests.len(), (0, 0));
        inside.resize(tests.len(), false);
        with_widest_vectors(
            #[inline(always)]
            || test_in_stages(tests, near, inside, budget),
        )?;
        Ok(inside)
    }
}

#[inline(always)]
fn test_in_stages(
    tests: &mut [Test],
    near: &mut [(u32, u32)],
    inside: &mut [bool],
    budget: &mut Budget,
) -> Result<(), Exhausted> {
    for Test { grid, point, cell } in &mut *tests {
        *cell = grid.frame.cell(grid.frame.fixed_point(*point));
        prefetch(&grid.words[*cell as usize / 32]);
    }
    let mut count = 0;
    for (index, (test, inside)) in (0..).zip(tests.iter().zip(&mut *inside)) {
        let bits = test.grid.bits(test.cell);
        (*inside, near[count].0) = (bits.odd, index);
        count += usize::from(bits.touched);
    }
    let near = &mut near[..count];
    let mut steps = 0;
    for &(index, _) in &*near {
        let Test { grid, cell, .. } = tests[index as usize];
        prefetch(&grid.ranks[cell as usize / 32]);
        steps += grid.longest_list / 2;
    }
    budget.spend(steps)?;
    for (index, rank) in &mut *near {
        let Test { grid, cell, .. } = tests[*index as usize];
        *rank = grid.rank(cell) as u32;
        prefetch(&grid.starts[*rank as usize]);
    }
    for (index, rank_then_start) in &mut *near {
        let grid = tests[*index as usize].grid;
        *rank_then_start = grid.starts[*rank_then_start as usize];
        prefetch(&grid.entries[*rank_then_start as usize]);
    }
    for &(index, start) in &*near {
        let grid = tests[index as usize].grid;
        let first = (grid.entries[start as usize] & INDEX) as usize;
        [first, first + 2].into_iter().filter_map(|vertex| grid.points.get(vertex)).for_each(prefetch);
    }
    for &(index, _) in &*near {
        let Test { grid, point, .. } = tests[index as usize];
        inside[index as usize] = grid.descend(point).is_inside();
    }
    Ok(())
}
