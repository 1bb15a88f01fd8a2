//! Finds the triangles that obstacles touch. To be safe from rounding, it also takes those that they nearly touch.

use std::ops::ControlFlow;

use foldhash::HashSet;

use crate::budget::{Budget, Exhausted};
use crate::geometry::outline::sides;
use crate::geometry::{Bounds, EdgeIndex, Outline, Point, Region};

/// In ascending order.
pub(super) fn touched_triangles(
    region: &Region,
    obstacles: &[Outline],
    budget: &mut Budget,
) -> Result<Vec<u32>, Exhausted> {
    let vertices = obstacles.iter().flat_map(|obstacle| obstacle.vertices().iter().copied());
    let padding = 2.0 * Bounds::around(vertices).union(region.bounds()).rounding();
    let mut touched = HashSet::default();
    for obstacle in obstacles {
        let around = Bounds::around(obstacle.vertices().iter().copied()).grown(padding);
        let edges = EdgeIndex::new(obstacle);
        let mut visit = |triangle: u32, budget: &mut Budget| {
            budget.spend(2)?;
            if !touched.contains(&triangle) && touches(region.corners(triangle as usize), &edges, padding, budget)? {
                touched.insert(triangle);
            }
            Ok(())
        };
        let flow = region.triangle_tree(budget)?.search(
            |bounds| bounds.intersects(around),
            |triangle| visit(triangle, budget).map_or_else(ControlFlow::Break, ControlFlow::Continue),
        );
        flow.break_value().map_or(Ok(()), Err)?;
    }
    let mut touched = Vec::from_iter(touched);
    touched.sort_unstable();
    Ok(touched)
}

fn touches(triangle: [Point; 3], obstacle: &EdgeIndex, padding: f64, budget: &mut Budget) -> Result<bool, Exhausted> {
    let (around, mut steps) = (Bounds::around(triangle).grown(padding), 0);
    let meets_an_edge = obstacle.tree().search(
        |bounds| bounds.intersects(around),
        |edge| {
            steps += 4;
            let is_apart = are_apart(triangle, obstacle.edge(edge), padding);
            if is_apart { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    budget.spend(steps)?;
    Ok(meets_an_edge.is_break() || obstacle.locate(triangle[0], budget)?.is_inside())
}

/// The separating axis test: whether the line of the edge, or of a side, has a gap of `padding` between the two.
fn are_apart(triangle: [Point; 3], edge: [Point; 2], padding: f64) -> bool {
    let are_right_of = |[a, b]: [Point; 2], points: &[Point]| {
        let along = b - a;
        let least_cross = padding * (along.x.abs() + along.y.abs());
        points.iter().all(|&point| along.cross(point - a) < -least_cross)
    };
    sides(&edge).any(|line| are_right_of(line, &triangle)) || sides(&triangle).any(|line| are_right_of(line, &edge))
}
