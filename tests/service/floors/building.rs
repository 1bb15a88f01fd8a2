//! Random buildings of unit squares, and an oracle that walks them square by square.

use rand::RngExt;
use rand::rngs::StdRng;

use super::Point;

/// Along x and z. The side in direction `i` runs from corner `i` to corner `i + 1`.
const DIRECTIONS: [[i32; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const CORNERS: [[i32; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];

#[derive(Clone, Copy)]
pub struct Square {
    at: [i32; 2],
    heights: [i32; 4],
}

/// A square's index, and x and z within that square.
pub type Spot = (usize, [f64; 2]);

pub struct Building {
    pub squares: Vec<Square>,
    /// The square across each side of each.
    neighbours: Vec<[Option<usize>; 4]>,
}

impl Square {
    /// If `other` is across `side`, how much higher it is at each end of that side.
    fn rise(&self, side: usize, other: &Self) -> Option<[i32; 2]> {
        let is_across = [0, 1].map(|axis| self.at[axis] + DIRECTIONS[side][axis]) == other.at;
        let rise = |own: usize, theirs: usize| other.heights[(side + theirs) % 4] - self.heights[(side + own) % 4];
        is_across.then(|| [rise(0, 3), rise(1, 2)])
    }

    /// Whether it is plain that the two are joined, or plain that they are not.
    fn goes_with(&self, other: &Self) -> bool {
        let has_headroom = self.heights.iter().all(|own| other.heights.iter().all(|theirs| (own - theirs).abs() >= 2));
        let is_plain = |[first, second]: [i32; 2]| first.signum() == second.signum();
        (self.at != other.at || has_headroom) && (0..4).filter_map(|side| self.rise(side, other)).all(is_plain)
    }

    pub fn corners(&self) -> [Point; 4] {
        let corner = |i: usize| [self.at[0] + CORNERS[i][0], self.heights[i], self.at[1] + CORNERS[i][1]];
        [0, 1, 2, 3].map(|index| corner(index).map(f64::from))
    }
}

impl Building {
    /// Grows from one square, by floors and ramps that wind over and under each other on a small plot.
    pub fn new(random: &mut StdRng, size: usize) -> Self {
        let mut squares = vec![Square { at: [0, 0], heights: [0; 4] }];
        for _ in 0..100 * size {
            let (from, side) = (squares[random.random_range(0..squares.len())], random.random_range(0..4));
            let [near, far] = [side, side + 1].map(|corner| from.heights[corner % 4]);
            let slope = if near == far { [0, 0, 1, 1, -1][random.random_range(0..5)] } else { 0 };
            let mut heights = [near + slope, far + slope, far, near];
            heights.rotate_right(side);
            let square = Square { at: [0, 1].map(|axis| from.at[axis] + DIRECTIONS[side][axis]), heights };
            let fits = square.at.iter().all(|at| at.abs() <= 3) && squares.iter().all(|it| square.goes_with(it));
            if fits && squares.len() < size {
                squares.push(square);
            }
        }
        let across = |square: &Square, side| squares.iter().position(|it| square.rise(side, it) == Some([0, 0]));
        let neighbours = squares.iter().map(|square| [0, 1, 2, 3].map(|side| across(square, side))).collect();
        Self { squares, neighbours }
    }

    /// How many squares have another under or over them.
    pub fn stacked(&self) -> usize {
        self.squares.iter().filter(|one| self.squares.iter().filter(|other| one.at == other.at).count() > 1).count()
    }

    pub fn random_spot(&self, random: &mut StdRng) -> Spot {
        let square = random.random_range(0..self.squares.len());
        (square, self.squares[square].at.map(|least| f64::from(least) + random.random_range(0.01..0.99)))
    }

    pub fn point(&self, (square, [x, z]): Spot) -> Point {
        let [origin, along_x, _, along_z] = self.squares[square].corners();
        [x, origin[1] + (x - origin[0]) * (along_x[1] - origin[1]) + (z - origin[2]) * (along_z[1] - origin[1]), z]
    }

    /// The spot of a point that lies on the ground.
    pub fn spot(&self, [x, y, z]: Point) -> Option<Spot> {
        let is_under = |&square: &usize| self.squares[square].at.map(f64::from) == [x.floor(), z.floor()];
        let spots = (0..self.squares.len()).filter(is_under).map(|square| (square, [x, z]));
        spots.into_iter().find(|&spot| (self.point(spot)[1] - y).abs() < 1e-6)
    }

    /// The square in which a straight step ends, or else the share of the step that is taken before a wall.
    pub fn walk(&self, (mut square, from): Spot, to: [f64; 2]) -> Result<usize, f64> {
        loop {
            let exit = |axis: usize| {
                let (step, least) = (to[axis] - from[axis], f64::from(self.squares[square].at[axis]));
                let (edge, side) = if step >= 0.0 { (least + 1.0, [1, 2][axis]) } else { (least, [3, 0][axis]) };
                ((edge - from[axis]) / step, side)
            };
            let (share, side) = if exit(0).0 < exit(1).0 { exit(0) } else { exit(1) };
            if share >= 1.0 {
                return Ok(square);
            }
            square = self.neighbours[square][side].ok_or(share)?;
        }
    }

    /// Whether a step of `radius` can be taken from `spot` in each of many directions.
    pub fn has_room(&self, spot @ (_, [x, z]): Spot, radius: f64) -> bool {
        let turns = (0..720).map(|turn| (f64::from(turn) / 2.0).to_radians().sin_cos());
        turns.into_iter().all(|(sin, cos)| self.walk(spot, [x + radius * cos, z + radius * sin]).is_ok())
    }

    /// The length of the shortest way to each goal, by Dijkstra's search over spots just inside every corner.
    pub fn distances(&self, random: &mut StdRng, start: Spot, goals: &[Spot]) -> Vec<f64> {
        let mut spots = [goals, &[start]].concat();
        for (index, square) in self.squares.iter().enumerate() {
            for corner in CORNERS {
                let mut inside = |axis: usize| {
                    let inward = f64::from(1 - 2 * corner[axis]) * random.random_range(1e-7..1e-6);
                    f64::from(square.at[axis] + corner[axis]) + inward
                };
                spots.push((index, [inside(0), inside(1)]));
            }
        }
        let mut lengths = vec![f64::INFINITY; spots.len()];
        lengths[goals.len()] = 0.0;
        let mut open = Vec::from_iter(0..spots.len());
        while let Some(next) = (0..open.len()).min_by(|&a, &b| lengths[open[a]].total_cmp(&lengths[open[b]])) {
            let settled = open.swap_remove(next);
            for &other in &open {
                let ((_, from), (square, to)) = (spots[settled], spots[other]);
                let length = lengths[settled] + (to[0] - from[0]).hypot(to[1] - from[1]);
                if length < lengths[other] && self.walk(spots[settled], to) == Ok(square) {
                    lengths[other] = length;
                }
            }
        }
        lengths[..goals.len()].to_vec()
    }
}
