//! Dijkstra's algorithm on a visibility graph, among convex obstacles and patches. It shares no code with the server.

use super::*;
use crate::sample::oracle::{distance, polar};

pub const FIELD: [Xy; 2] = [[0.0, 0.0], [100.0, 100.0]];

/// Counter-clockwise.
pub type Convex = Vec<Xy>;

pub struct Link {
    pub ends: [Xy; 2],
    pub one_way: bool,
    pub cost: f64,
}

#[derive(Default)]
pub struct Scene {
    pub obstacles: Vec<Convex>,
    /// The first that holds a point gives its cost.
    pub patches: Vec<(Convex, f64)>,
    pub links: Vec<Link>,
}

/// A turned oval of a few sides or of many, which may be long and thin.
pub fn random_shape(random: &mut Random, longest: f64) -> Convex {
    let (center, turn) = (random.point(FIELD), random.between(0.0, 1.0));
    let [long, short] = [random.between(0.2, 1.0) * longest, random.between(0.15, 1.0).powi(2) * 16.0];
    let sides = [3, 4, 4, 5, 24][random.between(0.0, 5.0) as usize];
    let corner = |index| {
        let [x, y] = polar([0.0; 2], 1.0, (f64::from(index) + 0.5) / f64::from(sides));
        polar(polar(center, long * x, turn), short * y, turn + 0.25)
    };
    (0..sides).map(corner).collect()
}

fn between(a: Xy, b: Xy, fraction: f64) -> Xy {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * fraction)
}

fn sides(shape: &Convex) -> impl Iterator<Item = [Xy; 2]> {
    (0..shape.len()).map(|index| [shape[index], shape[(index + 1) % shape.len()]])
}

/// The fractions between which a segment is more than `depth` inside a shape.
fn span(shape: &Convex, [from, to]: [Xy; 2], depth: f64) -> Option<[f64; 2]> {
    let [mut first, mut last] = [0.0, 1.0];
    for [a, b] in sides(shape) {
        let [x, y] = [b[0] - a[0], b[1] - a[1]];
        let [one, other] = [from, to].map(|p| x * (p[1] - a[1]) - y * (p[0] - a[0]) - depth * (x * x + y * y).sqrt());
        match (one < 0.0, other < 0.0) {
            (true, true) => return None,
            (true, false) => first = f64::max(first, one / (one - other)),
            (false, true) => last = f64::min(last, one / (one - other)),
            (false, false) => {}
        }
    }
    (first <= last).then_some([first, last])
}

impl Scene {
    /// Each obstacle is tagged `wall`.
    pub fn zones(&self) -> Value {
        let ground = json!({"id": "ground", "polygon": rectangle(0.0, 0.0, 100.0, 100.0)});
        let wall = |(it, shape)| json!({"id": format!("wall-{it}"), "polygon": shape, "tags": ["wall"]});
        let patch = |(it, (shape, _)): (usize, &(Convex, f64))| json!({"id": format!("patch-{it}"), "polygon": shape});
        let link = |(it, &Link { ends: [from, to], one_way, cost }): (usize, &Link)| json!({"id": it.to_string(), "link": {"from": from, "to": to, "one_way": one_way, "cost": cost}});
        let (walls, patches) =
            (self.obstacles.iter().enumerate().map(wall), self.patches.iter().enumerate().map(patch));
        walls.chain(patches).chain(self.links.iter().enumerate().map(link)).chain([ground]).collect()
    }

    pub fn costs(&self) -> Value {
        self.patches
            .iter()
            .enumerate()
            .map(|(it, (_, cost))| json!({"zone": format!("patch-{it}"), "cost": cost}))
            .collect()
    }

    pub fn free_point(&self, random: &mut Random) -> Xy {
        std::iter::repeat_with(|| random.point(FIELD)).find(|&point| self.walk([point; 2]).is_finite()).unwrap()
    }

    fn rate_at(&self, point: Xy) -> f64 {
        self.patches.iter().find(|(shape, _)| span(shape, [point; 2], 0.0).is_some()).map_or(1.0, |(_, cost)| *cost)
    }

    /// The cost of a straight walk, which is infinite if it is blocked.
    fn walk(&self, ends @ [from, to]: [Xy; 2]) -> f64 {
        let is_outside = ends.as_flattened().iter().any(|number| !(0.0..=100.0).contains(number));
        if is_outside || self.obstacles.iter().any(|shape| span(shape, ends, 1e-10).is_some()) {
            return f64::INFINITY;
        }
        let spans =
            Vec::from_iter(self.patches.iter().filter_map(|(shape, cost)| Some((span(shape, ends, 0.0)?, *cost))));
        let mut cuts = Vec::from_iter(spans.iter().flat_map(|(span, _)| *span).chain([0.0, 1.0]));
        cuts.sort_by(f64::total_cmp);
        let rate =
            |at: f64| spans.iter().find(|([first, last], _)| (*first..=*last).contains(&at)).map_or(1.0, |it| it.1);
        cuts.array_windows().map(|[a, b]| (b - a) * rate((a + b) / 2.0)).sum::<f64>() * distance(from, to)
    }

    /// The cost of the points of a result. Its links must join the points that it says they do.
    pub fn cost_of(&self, path: &Value) -> f64 {
        let links = path["links"].as_array().cloned().unwrap_or_default();
        let step = |(index, &[from, to]): (usize, &[Xy; 2])| {
            let Some(taken) = links.iter().find(|taken| taken["at"] == index) else { return self.walk([from, to]) };
            let link = &self.links[taken["id"].as_str().unwrap().parse::<usize>().unwrap()];
            let joins = |[a, b]: [Xy; 2]| distance(a, link.ends[0]) + distance(b, link.ends[1]) < 1e-4;
            assert!(joins([from, to]) || (!link.one_way && joins([to, from])), "{path}");
            link.cost
        };
        points_of(path).array_windows().enumerate().map(step).sum()
    }

    /// Just off each border, on its cheaper side, at most `spacing` apart.
    fn border_points(&self, spacing: f64) -> Vec<Xy> {
        let mut points = Vec::new();
        for [a, b] in self.patches.iter().flat_map(|(shape, _)| sides(shape)) {
            let (length, count) = (distance(a, b), (distance(a, b) / spacing).ceil());
            for step in 0..=count as u32 {
                let [x, y] = between(a, b, (f64::from(step) / count).clamp(1e-7, 1.0 - 1e-7));
                let [one, other] =
                    [1e-6, -1e-6].map(|it| [x + it * (a[1] - b[1]) / length, y + it * (b[0] - a[0]) / length]);
                let [near, far] = [one, other].map(|point| self.rate_at(point));
                points.extend((near != far).then_some(if near < far { one } else { other }));
            }
        }
        points
    }

    /// The least cost of each trip on a graph that has points `spacing` apart on the borders.
    pub fn least_costs(&self, trips: &[[Xy; 2]], spacing: f64) -> Vec<f64> {
        let ends = trips.iter().copied().chain(self.links.iter().map(|link| link.ends)).flatten();
        let others = self.obstacles.concat().into_iter().chain(self.border_points(spacing));
        let nodes = Vec::from_iter(ends.chain(others.filter(|&point| self.walk([point; 2]).is_finite())));
        let mut edges = vec![vec![0.0; nodes.len()]; nodes.len()];
        for (from, to) in (0..nodes.len()).flat_map(|from| (0..from).map(move |to| (from, to))) {
            edges[from][to] = self.walk([nodes[from], nodes[to]]);
            edges[to][from] = edges[from][to];
        }
        for (from, link) in (2 * trips.len()..).step_by(2).zip(&self.links) {
            edges[from][from + 1] = link.cost.min(edges[from][from + 1]);
            edges[from + 1][from] = edges[from + 1][from].min(if link.one_way { f64::INFINITY } else { link.cost });
        }
        let least = |trip: usize| {
            let (mut costs, mut open) = (edges[2 * trip].clone(), Vec::from_iter(0..nodes.len()));
            while let Some(nearest) = (0..open.len()).min_by(|&a, &b| costs[open[a]].total_cmp(&costs[open[b]])) {
                let from = open.swap_remove(nearest);
                open.iter().for_each(|&to| costs[to] = costs[to].min(costs[from] + edges[from][to]));
            }
            costs[2 * trip + 1]
        };
        (0..trips.len()).map(least).collect()
    }

    /// Some walls, which may part the field, and some links of every kind.
    pub fn random(random: &mut Random, [obstacles, links]: [usize; 2]) -> Self {
        let mut scene =
            Self { obstacles: (0..obstacles).map(|_| random_shape(random, 70.0)).collect(), ..Self::default() };
        for _ in 0..links {
            let mut ends = [(); 2].map(|()| scene.free_point(random));
            if let Some(last) = scene.links.last().filter(|_| random.between(0.0, 1.0) < 0.3) {
                ends[0] = last.ends[1];
            }
            let cost = distance(ends[0], ends[1]) * [0.01, 0.5, 1.0, 1.3][random.between(0.0, 4.0) as usize];
            scene.links.push(Link { ends, one_way: random.between(0.0, 1.0) < 0.4, cost });
        }
        scene
    }

    /// The ways to keep out of its walls.
    pub fn keeping_out(&self) -> [Value; 2] {
        let avoid = Vec::from_iter((0..self.obstacles.len()).map(|it| json!({"zone": format!("wall-{it}")})));
        [json!({"exclude_tag": "wall"}), json!({"avoid": avoid})]
    }
}

/// The same ground as a mesh, which is level.
pub fn as_mesh() -> Value {
    let vertices = [[0, 0, 5], [100, 0, 5], [100, 100, 5], [0, 100, 5], [37, 58, 5]];
    json!({"mesh": {"vertices": vertices, "triangles": [0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4]}})
}
