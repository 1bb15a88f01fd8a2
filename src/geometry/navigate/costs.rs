//! Paths over ground of different costs, within 1% of the cheapest.
//!
//! A hairline slit is cut along each border between two costs, which leaves *pieces*: a second mesh, each of whose islands has
//! one cost. The search crosses the slits at some of their points, and `relax` then slides each crossing to where Snell's law
//! has it. The result is laid on the whole mesh, so it stays inside as exactly as any other path.

mod junctions;
mod laying;
mod marks;
mod relax;

use self::junctions::FIRST_JUNCTION;
pub(crate) use self::junctions::Junction;
use self::marks::Mark;
use self::relax::Knot;
use super::hops::{Hop, Hops};
use super::mesh::MeshPoint;
use super::path::{Borders, Landmarks, Step, Terrain, place_landmarks_over};
use super::way::Way;
use super::{Footing, MoveError, Navigator};
use crate::budget::{Budget, Exhausted};
use crate::geometry::outline::left_normal;
use crate::geometry::{Bounds, Point, Precision};

/// In hairs: a step across a slit, which is two wide, and how far that keeps from the slit's ends.
const ACROSS: f64 = 3.0;
const CLEARANCE: f64 = 8.0;

/// Landmarks are measured on the grid of a way that is this share of the mesh's size, and guide ways of half that or more.
const LANDMARK_SCALE: f64 = 0.25;

/// How far a slit reaches to each side of a border. Where it can be, that is more than rounding moves a point by.
pub(crate) fn hair_for(bounds: Bounds, precision: Precision) -> f64 {
    let (size, share) = (bounds.size().x.max(bounds.size().y), if precision == Precision::F32 { 1e-6 } else { 1e-10 });
    (share * bounds.magnitude()).min(size / 4096.0).max(64.0 * bounds.rounding())
}

/// What is known of the triangles of some pieces, or of those that a patch adds to them.
#[derive(Default)]
pub(crate) struct Rates {
    /// By triangle, the cost of a unit of length; and by side, whether it is a wall along a slit.
    rates: Vec<f64>,
    is_border: Vec<bool>,
    ranks: Vec<u32>,
    marks: Vec<Mark>,
    junctions: Vec<Junction>,
    /// Through the junctions.
    hops: Hops,
    least: f64,
    hair: f64,
    landmarks: Option<Landmarks>,
}

/// A mover on an area's pieces.
pub(crate) struct Pieces<'a, F> {
    pub on_mesh: Navigator<'a, F>,
    /// Of the mesh, and of its patch.
    pub rates: &'a Rates,
    pub added: Option<&'a Rates>,
}

/// Pieces, with the mesh that they were cut from.
struct Slits<'a, 'b, F> {
    whole: &'a Navigator<'b, F>,
    pieces: &'a Pieces<'b, F>,
}

impl Rates {
    /// `of_islands` has the rate of each island of `pieces`. For one request, they are not worth landmarks.
    pub fn new<'a, F: Footing>(
        whole: &Navigator<'a, F>,
        pieces: Navigator<'a, F>,
        (of_islands, junctions, hair): (&[f64], Vec<Junction>, f64),
        is_kept: bool,
        budget: &mut Budget,
    ) -> Result<Self, Exhausted> {
        let (mesh, least) = (pieces.mesh, of_islands.iter().copied().fold(f64::INFINITY, f64::min));
        let mut rates = Self { least, hair, junctions, ..Self::default() };
        for triangle in 0..mesh.triangle_count() {
            rates.add(triangle, of_islands[mesh.island(triangle) as usize], [whole, &pieces], budget)?;
        }
        rates.ranks.sort_unstable();
        let slits =
            Slits { whole: &whole.twin(), pieces: &Pieces { on_mesh: pieces.twin(), rates: &rates, added: None } };
        (rates.marks, rates.hops) = (
            slits.find_marks(0..3 * mesh.triangle_count(), budget)?,
            pieces.hops(slits.hops_at_junctions(budget)?, budget)?,
        );
        if is_kept {
            let scale = landmark_scale(pieces.region.bounds());
            let pieces = &Pieces { on_mesh: pieces.twin(), rates: &rates, added: None };
            let terrain = Terrain {
                borders: Some(&Slits { whole: &whole.twin(), pieces }),
                scale,
                ..Terrain::with_hops(&rates.hops)
            };
            rates.landmarks = place_landmarks_over(&mesh, terrain, budget)?;
        }
        Ok(rates)
    }

    /// Those of the triangles that `avoid` has added to the pieces.
    pub fn of_patch<'a>(
        &self,
        whole: &Navigator<'a>,
        pieces: &Navigator<'a>,
        budget: &mut Budget,
    ) -> Result<Self, Exhausted> {
        let mut added = Self { hair: self.hair, ..Self::default() };
        for triangle in self.rates.len() as u32..pieces.mesh.triangle_count() {
            let [a, b, c] = pieces.mesh.vertices(triangle);
            let under = pieces.region.base.triangle_near((a + b + c) * (1.0 / 3.0), budget)?;
            added.add(triangle, self.rates[under], [whole, pieces], budget)?;
        }
        let slits = Slits {
            whole: &whole.twin(),
            pieces: &Pieces { on_mesh: pieces.twin(), rates: self, added: Some(&added) },
        };
        added.marks = slits.find_marks(self.is_border.len() as u32..3 * pieces.mesh.triangle_count(), budget)?;
        Ok(added)
    }

    fn add<F: Footing>(
        &mut self,
        triangle: u32,
        rate: f64,
        [whole, pieces]: [&Navigator<F>; 2],
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        self.rates.push(rate);
        for side in 3 * triangle..3 * triangle + 3 {
            let [a, b] = pieces.mesh.ends(side);
            let is_wall = pieces.mesh.twin(side).is_none();
            let is_border =
                is_wall && step_out(whole, pieces, side, a.toward(b, 0.5), self.hair / 2.0, budget)?.is_some();
            self.is_border.push(is_border);
            self.ranks.extend(is_border.then(|| pieces.mesh.rank(triangle)));
        }
        Ok(())
    }

    pub fn heap_bytes(&self) -> usize {
        let landmarks = self.landmarks.as_ref().map_or(0, Landmarks::heap_bytes);
        size_of_val(&*self.rates)
            + self.is_border.len()
            + size_of_val(&*self.ranks)
            + size_of_val(&*self.marks)
            + size_of_val(&*self.junctions)
            + self.hops.heap_bytes()
            + landmarks
    }
}

fn landmark_scale(bounds: Bounds) -> f64 {
    LANDMARK_SCALE * bounds.size().x.max(bounds.size().y)
}

/// Where a mover on the whole mesh gets to that goes `distance` straight through a wall of the pieces, at `point`.
fn step_out<F: Footing>(
    whole: &Navigator<F>,
    pieces: &Navigator<F>,
    wall: u32,
    point: Point,
    distance: f64,
    budget: &mut Budget,
) -> Result<Option<MeshPoint>, Exhausted> {
    let [a, b] = pieces.mesh.ends(wall);
    let Some(from) = whole.counterpart(MeshPoint { point, triangle: wall / 3 }, pieces, budget)? else {
        return Ok(None);
    };
    whole.mesh.walk_to(from, point - left_normal(b - a).0 * distance, budget)
}

impl<F: Footing> Borders for Slits<'_, '_, F> {
    fn rate(&self, triangle: u32) -> f64 {
        let (Pieces { rates, added, .. }, index) = (self.pieces, triangle as usize);
        rates.rates.get(index).or_else(|| (*added)?.rates.get(index - rates.rates.len())).copied().unwrap_or(1.0)
    }

    fn is_border(&self, wall: u32) -> bool {
        let (Pieces { rates, added, .. }, index) = (self.pieces, wall as usize);
        rates.is_border.get(index).or_else(|| (*added)?.is_border.get(index - rates.is_border.len())) == Some(&true)
    }

    fn marks(&self, wall: u32) -> [&[Mark]; 2] {
        [Some(self.pieces.rates), self.pieces.added].map(|rates| {
            let marks = rates.map_or(&[][..], |rates| &rates.marks);
            let marks = &marks[marks.partition_point(|mark| mark.0 < wall)..];
            &marks[..marks.iter().take_while(|mark| mark.0 == wall).count()]
        })
    }

    fn ranks(&self) -> &[u32] {
        &self.pieces.rates.ranks
    }

    fn clearance(&self) -> f64 {
        CLEARANCE * self.hair()
    }

    fn across(&self, wall: u32, point: Point, budget: &mut Budget) -> Result<Option<MeshPoint>, Exhausted> {
        let beyond = step_out(self.whole, &self.pieces.on_mesh, wall, point, ACROSS * self.hair(), budget)?;
        beyond.map_or(Ok(None), |beyond| self.pieces.on_mesh.counterpart(beyond, self.whole, budget))
    }
}

impl<F: Footing> Slits<'_, '_, F> {
    fn hair(&self) -> f64 {
        self.pieces.rates.hair
    }

    /// A point of the whole mesh, on the pieces. One in a slit goes to its cheaper side.
    fn enter(&self, located: MeshPoint, budget: &mut Budget) -> Result<Option<MeshPoint>, Exhausted> {
        let mut found = Vec::from_iter(self.pieces.on_mesh.counterpart(located, self.whole, budget)?);
        if found.is_empty() {
            for (x, y) in (0..9).map(|index| (f64::from(index % 3 - 1), f64::from(index / 3 - 1))) {
                found.extend(self.step(located, located.point + Point::new(x, y) * (ACROSS * self.hair()), budget)?);
            }
        }
        Ok(found.into_iter().min_by(|one, other| self.rate(one.triangle).total_cmp(&self.rate(other.triangle))))
    }
}

impl<'a, F: Footing> Navigator<'a, F> {
    /// The same hops on the pieces, each with its place among `hops` for its `link`, and those of the junctions. `None` if
    /// the pieces' own will do.
    pub(crate) fn hops_on(
        &self,
        pieces: &Pieces<'a, F>,
        hops: &Hops,
        budget: &mut Budget,
    ) -> Result<Option<Hops>, Exhausted> {
        let slits = Slits { whole: self, pieces };
        let mut list = match pieces.added {
            None if hops.is_empty() => return Ok(None),
            None => pieces.rates.hops.list.clone(),
            Some(_) => slits.hops_at_junctions(budget)?,
        };
        for (link, hop) in (0..).zip(&hops.list) {
            let ends = slits.enter(hop.entry, budget)?.zip(slits.enter(hop.exit, budget)?);
            list.extend(ends.map(|(entry, exit)| Hop { entry, exit, link, ..*hop }));
        }
        pieces.on_mesh.hops(list, budget).map(Some)
    }

    /// A way between the ends of `known` that costs less than its `cost`, if there is one.
    pub(crate) fn cheaper_way(
        &mut self,
        (known, cost): (&Way, f64),
        pieces: &Pieces<'a, F>,
        (hops, on_pieces): (&Hops, Option<&Hops>),
        budget: &mut Budget,
    ) -> Result<Option<Way>, MoveError> {
        let (whole, Rates { least, landmarks, .. }) = (&self.twin(), pieces.rates);
        let on_pieces = on_pieces.unwrap_or(&pieces.rates.hops);
        let (slits, scale) = (Slits { whole, pieces }, known.length_on_foot());
        let Some([mut start, goal]) = known.ends().filter(|_| cost > 0.0) else { return Ok(None) };
        let Some((from, to)) = slits.enter(start, budget)?.zip(slits.enter(goal, budget)?) else { return Ok(None) };
        let is_guided =
            hops.is_empty() && !self.mesh.is_patched() && 2.0 * scale >= landmark_scale(self.region.bounds());
        let landmarks = landmarks.as_ref().filter(|_| is_guided);
        let terrain =
            Terrain { borders: Some(&slits), least_rate: *least, scale, landmarks, ..Terrain::with_hops(on_pieces) };
        // Until it is relaxed, the cheapest way may seem a little dearer than the one that is known.
        let found = self.search.cheapest(&pieces.on_mesh.mesh, terrain, [from, to], 1.02 * cost, budget)?;
        let Some(steps) = found else { return Ok(None) };

        let (mut way, mut knots, mut points) = (Way::default(), vec![Knot::at(from)], Vec::new());
        for step in steps.into_iter().map(Some).chain([None]) {
            let hop = match step {
                Some(Step::Corner(corner)) => {
                    knots.push(Knot::at(pieces.on_mesh.mesh.at_corner(corner)));
                    continue;
                }
                Some(Step::Crossing { wall, near, far }) => {
                    knots.extend(far.map(|far| slits.knot(wall, near, far)));
                    continue;
                }
                Some(Step::Hop(index)) => Some(on_pieces.list[index as usize]),
                None => None,
            };
            let link = hop.and_then(|hop| hops.list.get(hop.link as usize).copied());
            let junction = hop.and_then(|hop| hop.link.checked_sub(FIRST_JUNCTION));
            let junction = junction.map_or(Ok(None), |number| slits.junction(number, budget))?;
            let end = link.map(|link| link.entry).or(junction).unwrap_or(goal);
            knots.push(Knot::at(hop.map_or(to, |hop| hop.entry)));
            slits.relax(&mut knots, budget)?;
            points.extend(slits.points_of(knots, [start, end], budget)?);
            if junction.is_none() {
                let Some(stretch) = self.through(&std::mem::take(&mut points), budget)? else { return Ok(None) };
                way.stretches.push(stretch);
                way.hops.extend(link);
            }
            (knots, start) = (Vec::from_iter(hop.map(|hop| Knot::at(hop.exit))), link.map_or(end, |link| link.exit));
        }
        Ok(Some(way))
    }

    /// The shortest stretch that passes `points`. Rounding may have put a corner between two of them.
    fn through(&mut self, points: &[MeshPoint], budget: &mut Budget) -> Result<Option<Vec<MeshPoint>>, MoveError> {
        let mut stretch = vec![points[0]];
        for &[from, to] in points.array_windows() {
            if self.sees(from, to, budget)? {
                stretch.push(to);
            } else {
                let Some(leg) = self.shortest(from, to, f64::INFINITY, budget)? else { return Ok(None) };
                stretch.extend(&leg[1..]);
            }
        }
        self.finished(stretch, budget).map(Some)
    }

    /// Whether a straight walk from `from` ends at `to`, and on its floor.
    fn sees(&self, from: MeshPoint, to: MeshPoint, budget: &mut Budget) -> Result<bool, Exhausted> {
        let end = self.mesh.walk_to(from, to.point, budget)?;
        Ok(end.is_some_and(|end| self.region.sheet_of(end.triangle) == self.region.sheet_of(to.triangle)))
    }

    /// A point of `other`, which was cut from the same ground, on this mesh.
    fn counterpart(
        &self,
        located: MeshPoint,
        other: &Self,
        budget: &mut Budget,
    ) -> Result<Option<MeshPoint>, Exhausted> {
        let found = self.region.find(located.point, other.region.sheet_of(located.triangle), budget)?;
        Ok(found.map(|triangle| MeshPoint { triangle, ..located }))
    }
}
