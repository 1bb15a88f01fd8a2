//! Lower bounds on the length of a path, from each corner's distances to a few landmarks.
//!
//! By the triangle inequality, two points are at least as far apart as their distances from a landmark differ. Unlike
//! the straight line, that bound knows about walls. It is the ALT heuristic of Goldberg and Harrelson, "Computing the
//! Shortest Path: A* Search Meets Graph Theory" (2005).

/// A corner's distances then fill one cache line.
pub(super) const LANDMARK_COUNT: usize = 8;

/// The bounds are differences of long distances, and have their rounding errors. So they are not used for a path that
/// may be shorter than this share of the longest.
const MIN_SHARE_OF_LONGEST: f64 = 1e-3;

/// The length of the shortest path from each landmark to one corner.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Distances(pub [f64; LANDMARK_COUNT]);

/// The landmarks of a mesh, which are all on one island.
pub(in crate::geometry::navigate) struct Landmarks {
    island: u32,
    /// By corner.
    distances: Vec<Distances>,
    longest: f64,
}

impl Landmarks {
    pub(super) fn new(island: u32, distances: Vec<Distances>) -> Self {
        let longest = distances.iter().flat_map(|corner| corner.0).filter(|it| it.is_finite()).fold(0.0, f64::max);
        Self { island, distances, longest }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.distances)
    }

    /// Whether they can guide a path on `island` whose ends are `apart` in a straight line.
    pub fn can_guide(&self, island: u32, apart: f64) -> bool {
        island == self.island && apart >= MIN_SHARE_OF_LONGEST * self.longest
    }

    /// The heuristic for one goal. `nearby` gives the corners of its triangle, each with its distance from the goal.
    pub(super) fn toward(&self, nearby: [(u32, f64); 3]) -> LandmarkHeuristic<'_> {
        let (mut least, mut most) = ([0.0; LANDMARK_COUNT], [f64::INFINITY; LANDMARK_COUNT]);
        for (corner, to_goal) in nearby {
            for (landmark, to_corner) in self.distances[corner as usize].0.into_iter().enumerate() {
                least[landmark] = f64::max(least[landmark], to_corner - to_goal);
                most[landmark] = f64::min(most[landmark], to_corner + to_goal);
            }
        }
        LandmarkHeuristic { distances: &self.distances, least, most }
    }
}

/// An A* heuristic for one goal. It is consistent: between two corners, it differs by no more than a path's length.
#[derive(Clone, Copy)]
pub(super) struct LandmarkHeuristic<'a> {
    distances: &'a [Distances],
    /// The goal is seldom a corner, so its distance from each landmark is only known to lie between these.
    least: [f64; LANDMARK_COUNT],
    most: [f64; LANDMARK_COUNT],
}

impl LandmarkHeuristic<'_> {
    /// Whether each landmark has a way to the goal.
    pub fn knows_the_goal(&self) -> bool {
        self.least.iter().all(|distance| distance.is_finite())
    }

    /// A lower bound on the way from `corner` to the goal.
    #[inline]
    pub fn estimate(&self, corner: u32) -> f64 {
        // Unlike `f64::max`, which has to look out for NaN, this is one vector instruction.
        let max = |a: f64, b: f64| if a > b { a } else { b };
        let distances = &self.distances[corner as usize].0;
        let [a, b, c, d, e, f, g, h] =
            std::array::from_fn(|index| max(distances[index] - self.most[index], self.least[index] - distances[index]));
        max(max(max(a, c), max(e, g)), max(max(b, d), max(f, h)))
    }
}
