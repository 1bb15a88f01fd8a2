//! Finds the pairs of edges that come near each other.

use std::ops::{ControlFlow, Range};

use crate::geometry::{Bounds, BoxTree, Point};

/// Edges that follow each other lie together, so the tree holds them in runs of this many.
const RUN: usize = 8;

/// Visits each pair of `edges` whose boxes are within `reach` of each other, once, the lesser index first.
///
/// `step` is told the work done on each run of edges, and may end the search.
pub(super) fn near_pairs<B>(
    edges: &[[Point; 2]],
    reach: f64,
    mut step: impl FnMut(usize) -> ControlFlow<B>,
    mut visit: impl FnMut(usize, usize),
) -> ControlFlow<B> {
    let run = |index: usize| -> Range<usize> { index * RUN..edges.len().min((index + 1) * RUN) };
    let boxes: Vec<Bounds> = edges.chunks(RUN).map(|run| Bounds::around(run.iter().flatten().copied())).collect();
    let tree = BoxTree::new(&boxes);
    for (index, bounds) in boxes.iter().enumerate() {
        let (window, mut steps) = (bounds.grown(reach), RUN);
        tree.for_each(
            |other| other.intersects(window),
            |other_run| {
                let other_run = other_run as usize;
                steps += 2;
                for one in run(index).filter(|_| other_run >= index) {
                    let window = Bounds::around(edges[one]).grown(reach);
                    if window.intersects(boxes[other_run]) {
                        steps += RUN;
                        let later = run(other_run).filter(|&other| other > one);
                        later
                            .filter(|&other| window.intersects(Bounds::around(edges[other])))
                            .for_each(|other| visit(one, other));
                    }
                }
            },
        );
        step(steps)?;
    }
    ControlFlow::Continue(())
}
