//! Well-known text: one geometry a line, or over several lines while a bracket is open.

use super::collector::Collector;
use super::feature;
use super::level::Traits;
use super::refusal::{POINT_RADIUS, Reason, invalid_line, skippable};
use crate::error::Result;
use crate::geometry::Point;
use crate::input::quoted;
use crate::zone::{Definition, ZoneShape};

const AREAS: &[&str] = &["POLYGON", "MULTIPOLYGON", "GEOMETRYCOLLECTION"];
const OTHERS: &[&str] = &[
    "POINT",
    "MULTIPOINT",
    "LINESTRING",
    "MULTILINESTRING",
    "LINEARRING",
    "CIRCULARSTRING",
    "COMPOUNDCURVE",
    "CURVEPOLYGON",
    "MULTICURVE",
    "MULTISURFACE",
    "POLYHEDRALSURFACE",
    "TIN",
    "TRIANGLE",
];

pub fn read(text: &str, out: &mut Collector) -> Result<()> {
    // The offset and line at which the geometry being read starts.
    let mut start = None;
    let (mut offset, mut depth, mut opened) = (0, 0_isize, false);
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        let end = offset + line.len();
        let is_blank = line.trim().is_empty() || line.trim_start().starts_with('#');
        if start.is_some() || !is_blank {
            let (from, first_line) = *start.get_or_insert((offset, number));
            opened |= line.contains('(');
            depth += line.bytes().map(|byte| isize::from(byte == b'(') - isize::from(byte == b')')).sum::<isize>();
            // A line of words alone goes on, as in `POLYGON` above its brackets, unless it ends in `EMPTY`.
            if depth <= 0 && (opened || line.to_ascii_uppercase().contains("EMPTY")) {
                add(text[from..end].trim(), first_line, out)?;
                (start, depth, opened) = (None, 0, false);
            }
        }
        offset = end;
    }
    match start {
        Some((_, line)) => Err(invalid_line(line, "the geometry's brackets do not close; the file may be cut short")),
        None => Ok(()),
    }
}

/// The type that a geometry starts with.
pub fn kind(geometry: &str) -> Option<&'static str> {
    let has_srid = geometry.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("SRID="));
    let geometry = if has_srid { geometry.split_once(';')?.1 } else { geometry };
    words(geometry).next().and_then(named)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start().split(|character: char| !character.is_ascii_alphabetic())
}

fn named(word: &str) -> Option<&'static str> {
    let word = word.trim_end_matches(['Z', 'M', 'z', 'm']);
    AREAS.iter().chain(OTHERS).copied().find(|kind| kind.eq_ignore_ascii_case(word))
}

/// Whether a text is one whole geometry, as far as a glance tells.
pub fn is_geometry(text: &str) -> bool {
    let is_closed = text.ends_with(')') && text.matches('(').count() == text.matches(')').count();
    let has_coordinates = || {
        text.split_once('(').is_some_and(|(start, rest)| {
            words(start.rsplit(';').next().unwrap_or(start)).filter(|word| word.len() > 2).count() == 1
                && rest.contains(' ')
        })
    };
    kind(text).is_some() && ((is_closed && has_coordinates()) || text.to_ascii_uppercase().ends_with(" EMPTY"))
}

pub fn is_points(geometry: &str) -> bool {
    matches!(kind(geometry), Some("POINT" | "MULTIPOINT"))
}

fn add(geometry: &str, line: usize, out: &mut Collector) -> Result<()> {
    let outcome = shape(geometry, line, out)?.map(|shape| Definition { shape, ..Definition::default() });
    let gives_way = outcome.is_ok() && is_points(geometry);
    out.add("", None, Some(format!("line {line}")), outcome)?;
    out.set_traits(Traits { gives_way, ..Traits::default() });
    Ok(())
}

/// The shape of the geometry on `line`, or why it is skipped.
pub fn shape(geometry: &str, line: usize, out: &mut Collector) -> Result<Result<ZoneShape, Reason>> {
    out.spend_on_text(geometry.len() * 6)?;
    if kind(geometry).is_none() {
        return Err(invalid_line(line, format!("expected a geometry such as POLYGON ((…)), not {}", quoted(geometry))));
    }
    if is_points(geometry)
        && let Some(circles) = feature::circles(&points(geometry).unwrap_or_default(), out)?
    {
        return Ok(Ok(circles));
    }
    let reason = match skippable(ZoneShape::from_wkt(geometry, out.limits))? {
        Ok(shape) => return Ok(Ok(shape)),
        Err(reason) => reason,
    };
    let Some(other) = words(geometry).filter_map(named).find(|kind| OTHERS.contains(kind)) else {
        return Err(invalid_line(line, reason));
    };
    let advice = if is_points(geometry) { format!("; {POINT_RADIUS}") } else { String::new() };
    Ok(Err(format!("it has a {other}, and only polygons are imported{advice}")))
}

/// The first two coordinates of each point of a `POINT` or a `MULTIPOINT`.
fn points(geometry: &str) -> Option<Vec<Point>> {
    let point = |text: &str| {
        let mut numbers = text.trim().trim_matches(['(', ')']).split_whitespace().map(|number| number.parse().ok());
        Some(Point::new(numbers.next()??, numbers.next()??))
    };
    geometry.split_once('(')?.1.trim_end_matches(';').split(',').map(point).collect()
}
