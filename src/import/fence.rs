//! Walls that are only lines. A zone needs an area, so each becomes a strip.

use super::affine::Affine;
use super::collector::Collector;
use super::figure::Figure;
use super::merge;
use crate::error::Result;
use crate::geometry::Point;
use crate::zone::FillRule;

/// Half the width of a strip, in a level that is measured in pixels, and in one that is measured in metres.
pub const IN_PIXELS: f64 = 1.0 / 32.0;
pub const IN_METRES: f64 = 1.0 / 2048.0;

pub type Segment = [Point; 2];

/// The segments of an open line.
pub fn along(points: &[Point]) -> impl Iterator<Item = Segment> {
    points.array_windows().copied()
}

/// The sides of a figure.
pub fn around(figure: Figure) -> Vec<Segment> {
    let sides = |ring: Vec<Point>| Vec::from_iter(along(&[&ring[..], &ring[..ring.len().min(1)]].concat()));
    figure.into_rings().into_iter().flat_map(sides).collect()
}

/// One outline around all the strips.
pub fn figure(segments: &[Segment], half_width: f64, out: &mut Collector) -> Result<Figure> {
    out.hold(segments.len() * 128)?;
    Ok(Figure::Paths(merge::union([strips(segments, half_width)], out)?, FillRule::NonZero))
}

/// A rectangle for each segment, which reaches as far past its ends as to its sides, so that no joint leaves a gap.
pub fn strips(segments: &[Segment], half_width: f64) -> Figure {
    let strip = |&[from, to]: &Segment| from.strip_to(to, half_width).into();
    Figure::Paths(segments.iter().filter(|[from, to]| from != to).map(strip).collect(), FillRule::NonZero)
}

/// All within `radius` of any segment.
pub fn rounded(segments: &[Segment], radius: f64, out: &mut Collector) -> Result<Figure> {
    let capsule = |&[from, to]: &Segment| {
        let (length, reach) = (from.distance(to), Point::new(radius, radius));
        let x = (to - from) * length.recip();
        let place = Affine { x, y: Point::new(-x.y, x.x), origin: from };
        Figure::capsule(reach * -1.0, Point::new(length, 0.0) + reach).placed(&place)
    };
    Ok(Figure::Paths(merge::union(segments.iter().map(capsule), out)?, FillRule::NonZero))
}
