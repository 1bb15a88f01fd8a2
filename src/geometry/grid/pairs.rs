//! Tests many points, each against a grid of its own.
//!
//! One test is a chain of loads that wait for each other, mostly outside the cache when there are many grids. Taking
//! all the tests one load at a time, with no branch to guess wrong, lets the processor wait for many loads at once.

use super::{Contents, Frame, Grid, word_of};
use crate::budget::{Budget, Exhausted};
use crate::geometry::vectors::{prefetch, with_widest_vectors};
use crate::geometry::{Point, Region};

struct Test<'a> {
    grid: &'a Grid,
    point: Point,
    cell: u32,
    coarse_y: i32,
}

/// Working memory for the tests, kept from one batch to the next.
#[derive(Default)]
pub(crate) struct PairTester<'a> {
    tests: Vec<Test<'a>>,
    /// For each point near an edge: its index, and its cell's rank.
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
            Test { grid, point, cell: 0, coarse_y: 0 }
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
    for Test { grid, point, cell, coarse_y } in &mut *tests {
        let position = grid.frame.fixed_point(*point);
        (*cell, *coarse_y) = (grid.frame.cell(position), Frame::coarse_y(position));
        prefetch(&grid.words[word_of(*cell)]);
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
        prefetch(&grid.ranks[word_of(cell)]);
        steps += grid.locate_cost();
    }
    budget.spend(steps)?;
    for (index, rank) in &mut *near {
        let Test { grid, cell, .. } = tests[*index as usize];
        *rank = grid.rank(cell) as u32;
        prefetch(&grid.contents[*rank as usize]);
        prefetch(&grid.vertices);
    }
    for &(index, rank) in &*near {
        let grid = tests[index as usize].grid;
        if let Contents::Window(window) = grid.contents[rank as usize] {
            window.prefetch(&grid.vertices);
        }
    }
    for &(index, rank) in &*near {
        let (Test { grid, point, coarse_y, .. }, inside) = (&tests[index as usize], &mut inside[index as usize]);
        *inside = grid.locate_in(grid.contents[rank as usize], *inside, *point, *coarse_y).is_inside();
    }
    Ok(())
}
