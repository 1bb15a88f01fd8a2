//! What can be walked, worked out from the edges alone: plain loops, and a visibility graph.

use std::collections::BTreeMap;

use crate::geometry::{Outline, Point, orient};

pub struct Walls(pub Vec<[Point; 2]>);

/// At a vertex, the edge that starts the wedge of interior that a step uses. Elsewhere, `None`.
type Wedge = Option<usize>;

fn strictly_between(a: Point, b: Point, point: Point) -> bool {
    point != a && point != b && a.sweep_order(point) == point.sweep_order(b) && orient(a, b, point).is_eq()
}

impl Walls {
    pub fn new(outline: &Outline) -> Self {
        Self(outline.edges().collect())
    }

    pub fn distance(&self, point: Point) -> f64 {
        let to_edge = |&[a, b]: &[Point; 2]| {
            let (edge, behind, beyond) = (b - a, (point - a).dot(b - a) <= 0.0, (point - b).dot(b - a) >= 0.0);
            let to_line = edge.cross(point - a).abs() / a.distance(b);
            if behind || beyond { point.distance(a).min(point.distance(b)) } else { to_line }
        };
        self.0.iter().map(to_edge).fold(f64::INFINITY, f64::min)
    }

    /// `None` if a step from `point` toward `goal` is outside at once.
    fn wedge(&self, point: Point, goal: Point) -> Option<Wedge> {
        let mut spokes = Vec::new();
        for (edge, &[a, b]) in self.0.iter().enumerate() {
            if a == point {
                spokes.push((b, Some(edge)));
            } else if b == point {
                spokes.push((a, None));
            } else if strictly_between(a, b, point) && orient(a, b, goal).is_lt() {
                return None;
            }
        }
        let quarter = |end: Point| match orient(point, goal, end) as i8 {
            0 if point.sweep_order(goal) == point.sweep_order(end) => 0,
            -1 => 1,
            0 => 2,
            _ => 3,
        };
        // Clockwise from the step.
        spokes.sort_by(|a, b| quarter(a.0).cmp(&quarter(b.0)).then(orient(point, a.0, b.0)));
        match spokes[..] {
            [] => Some(None),
            [(end, None), (_, leaving), ..] if quarter(end) == 0 => leaving.map(Some),
            [(_, leaving), ..] => leaving.map(Some),
        }
    }

    /// The wedges at both ends of a step that stays inside and passes over no vertex.
    fn link(&self, from: Point, to: Point) -> Option<(Wedge, Wedge)> {
        let parts = |a, b, c, d| orient(a, b, c) as i8 * orient(a, b, d) as i8 == -1;
        let blocks =
            |&[a, b]: &[Point; 2]| strictly_between(from, to, a) || (parts(from, to, a, b) && parts(a, b, from, to));
        if self.0.iter().any(blocks) { None } else { self.wedge(from, to).zip(self.wedge(to, from)) }
    }

    /// Whether a path that starts inside stays inside, and passes through no pinch.
    pub fn allow(&self, path: &[Point]) -> bool {
        let mut points = Vec::new();
        for &[from, to] in path.array_windows() {
            let mut passed: Vec<_> =
                self.0.iter().map(|edge| edge[0]).filter(|&p| strictly_between(from, to, p)).collect();
            passed.sort_by(|a, b| if from.sweep_order(to).is_lt() { a.sweep_order(*b) } else { b.sweep_order(*a) });
            points.extend([from].into_iter().chain(passed).chain([to]));
        }
        points.dedup();
        let links: Option<Vec<_>> = points.array_windows().map(|&[from, to]| self.link(from, to)).collect();
        links.is_some_and(|links| links.array_windows().all(|[arrival, departure]| arrival.1 == departure.0))
    }

    /// Dijkstra's search of the graph of all wedges that can see each other.
    pub fn shortest(&self, start: Point, goal: Point) -> Option<f64> {
        let targets: Vec<Point> = self.0.iter().map(|edge| edge[0]).chain([goal]).collect();
        let mut open = vec![(0.0, start, None)];
        let mut best = BTreeMap::new();
        while let Some(nearest) = (0..open.len()).min_by(|&a, &b| f64::total_cmp(&open[a].0, &open[b].0)) {
            let (walked, here, wedge) = open.swap_remove(nearest);
            if here == goal {
                return Some(walked);
            }
            if best.get(&wedge).is_some_and(|&known| known < walked) && wedge.is_some() {
                continue;
            }
            for &target in targets.iter().filter(|&&target| target != here) {
                let Some((leaving, arriving)) = self.link(here, target) else { continue };
                let (walked, known) = (walked + here.distance(target), best.entry(arriving).or_insert(f64::INFINITY));
                if (wedge.is_none() || wedge == leaving) && walked < *known {
                    *known = walked;
                    open.push((walked, target, arriving));
                }
            }
        }
        None
    }
}

#[test]
fn the_oracle_refuses_what_leaves_the_region() {
    use crate::geometry::tests::shapes::{outline, polygon, rectangle, ring};
    let holes = vec![rectangle(1.0, 1.0, 2.0, 2.0), rectangle(2.0, 2.0, 3.0, 3.0)];
    let walls = Walls::new(&outline(&polygon(rectangle(0.0, 0.0, 4.0, 4.0), holes)));
    assert!(walls.allow(&ring(&[(0.0, 0.0), (4.0, 0.0), (3.0, 2.0), (3.0, 4.0)])));
    assert!(!walls.allow(&ring(&[(0.0, 1.5), (4.0, 1.5)])), "across a hole");
    assert!(!walls.allow(&ring(&[(1.0, 1.0), (2.0, 2.0)])), "along a hole's diagonal");
    assert!(!walls.allow(&ring(&[(1.0, 3.0), (3.0, 1.0)])), "through a pinch");
    assert_eq!(walls.shortest(Point::new(1.0, 3.0), Point::new(3.0, 1.0)), Some(4.0));
}
