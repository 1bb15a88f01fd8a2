//! Holds `passes_through` equal to a plain reckoning in fractions, on a lattice where steps often meet vertices and
//! run along edges.

use num_rational::Ratio;
use num_traits::{Signed, Zero};

use super::*;
use crate::geometry::tests::shapes::{polygon, rectangle, region};
use crate::geometry::{Fill, Seed, Shape};

type Fraction = Ratio<i64>;
type Exact = [Fraction; 2];

fn ring(corners: &[(i32, i32)]) -> Vec<Point> {
    corners.iter().map(|&(x, y)| Point::new(x.into(), y.into())).collect()
}

fn holed(outer: &[(i32, i32)], holes: &[&[(i32, i32)]]) -> Region {
    region(&polygon(ring(outer), holes.iter().map(|hole| ring(hole)).collect()))
}

/// Diamonds that touch at their tips, with enough edges to be searched through the index.
fn diamonds() -> Region {
    let diamond = |i: i32| {
        let (x, y) = (i % 5 * 2, i / 5 * 2);
        ring(&[(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)])
    };
    let region = region(&Shape::Paths((0..25).map(diamond).collect(), Fill::EvenOdd));
    assert!(region.outline().vertices().len() > MAX_EDGES_TO_SCAN);
    region
}

fn exact(point: Point) -> Exact {
    assert!(point.x.fract() == 0.0 && point.y.fract() == 0.0);
    [Fraction::from(point.x as i64), Fraction::from(point.y as i64)]
}

fn side(a: Exact, b: Exact, c: Exact) -> Fraction {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn is_interior(edges: &[[Exact; 2]], p: Exact) -> bool {
    let mut inside = false;
    for &[c, d] in edges {
        let side = side(c, d, p);
        if side.is_zero() && (0..2).all(|axis| (c[axis].min(d[axis])..=c[axis].max(d[axis])).contains(&p[axis])) {
            return false;
        }
        inside ^= (c[1] > p[1]) != (d[1] > p[1]) && side.is_positive() == (d[1] > c[1]);
    }
    inside
}

/// Cuts the step wherever it meets an edge's line or an end of the band, and tries every cut and every piece.
fn reckon(edges: &[[Exact; 2]], [a, b]: [Exact; 2], [start, end]: Exact, [min, max]: Exact) -> bool {
    let changes = edges.iter().map(|&[c, d]| (side(c, d, a), side(c, d, b)));
    let changes = changes.chain([min, max].map(|level| (start - level, end - level)));
    let mut cuts: Vec<_> = changes.filter(|(from, to)| from != to).map(|(from, to)| from / (from - to)).collect();
    cuts.retain(|t| t.is_positive() && *t < 1.into());
    cuts.extend([0, 1].map(Fraction::from));
    cuts.sort();
    cuts.dedup();
    let pieces = cuts.windows(2).map(|pair| (pair[0] + pair[1]) / 2);
    let mut in_band = pieces.chain(cuts.iter().copied()).filter(|t| (min..=max).contains(&(start + (end - start) * t)));
    in_band.any(|t| is_interior(edges, [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * t)))
}

#[test]
fn agrees_with_a_reckoning_in_fractions() {
    let square: &[_] = &[(0, 0), (4, 0), (8, 0), (8, 8), (0, 8)];
    let regions = [
        holed(&[(2, 2), (6, 2), (6, 6), (2, 6)], &[]),
        holed(&[(0, 0), (8, 0), (8, 8), (6, 8), (6, 4), (5, 4), (4, 6), (3, 4), (2, 8), (1, 2), (0, 8)], &[]),
        holed(square, &[&[(4, 0), (6, 2), (4, 4), (2, 2)], &[(4, 4), (6, 6), (2, 6)]]),
        holed(&[(0, 0), (8, 8), (8, 0), (0, 8)], &[]),
        diamonds(),
    ];
    let mut rng = Seed::from_text("passage").stream(0);
    let mut pair = |choices: u32| {
        let mut whole = || (rng.unit() * f64::from(choices)).floor() - 1.0;
        Point::new(whole(), whole())
    };
    for region in &regions {
        let edges: Vec<_> = region.outline().edges().map(|edge| edge.map(exact)).collect();
        let mut passages = 0;
        for trial in 0..2000 {
            let (a, b, heights, band) = (pair(11), pair(11), pair(6), pair(4));
            let band = if trial % 3 == 0 { Point::new(-9.0, 9.0) } else { Point::new(band.x, band.x.max(band.y)) };
            let found = Span::within(heights.x, heights.y, band.x..=band.y)
                .is_some_and(|span| region.passes_through(a, b, span, &mut Budget::unlimited()).unwrap());
            let expected = reckon(&edges, [a, b].map(exact), exact(heights), exact(band));
            assert_eq!(found, expected, "{a:?} to {b:?}, heights {heights:?} in {band:?}");
            passages += usize::from(found);
        }
        assert!((250..1750).contains(&passages), "{passages}");
    }
}

#[test]
fn the_least_possible_cut_across_a_corner_counts() {
    // At the smaller size, products of three coordinates underflow.
    for unit in [1.0, 2f64.powi(-390)] {
        let square = region(&polygon(rectangle(0.0, 0.0, unit, unit), Vec::new()));
        let passes = |x: f64, ceiling: f64| {
            let (a, b) = (Point::new(0.0, 2.0) * unit, Point::new(x, 0.0) * unit);
            let span = Span::within(0.0, 2.0 * unit, 0.0..=ceiling * unit).unwrap();
            square.passes_through(a, b, span, &mut Budget::unlimited()).unwrap()
        };
        assert!(!passes(2.0, 2.0));
        assert!(passes(2f64.next_down(), 2.0));
        assert!(!passes(2f64.next_down(), 1.0));
        assert!(passes(2f64.next_down(), 1f64.next_up()));
    }
}

#[test]
fn stops_when_the_budget_runs_out() {
    let region = diamonds();
    region.edges();
    let mut budget = Budget::new(region.locate_cost() as u64 + 2);
    let along_the_tips = region.passes_through(Point::new(-5.0, 1.0), Point::new(15.0, 1.0), Span::WHOLE, &mut budget);
    assert_eq!(along_the_tips, Err(Exhausted::Work));
}
