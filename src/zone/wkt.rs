//! Reads the polygons of a geometry in well-known text.
//!
//! The `wkt` crate is not used because it recurses without bound, ignores text after the geometry, and refuses the
//! `SRID=…;` prefix and the unannounced third coordinate that PostGIS writes.

use crate::error::{Code, Error, Result};
use crate::input::{self, Polygons};
use crate::limits::Limits;
use crate::position::Position;

const FIELD: &str = "wkt";

/// Of collections inside collections.
const MAX_DEPTH: usize = 8;

/// Reads a `POLYGON`, a `MULTIPOLYGON` or a `GEOMETRYCOLLECTION` of them, in any letter case. Measures are dropped.
pub(super) fn polygons(text: &str, limits: &Limits) -> Result<Polygons> {
    let has_srid = text.trim_start().get(..5).is_some_and(|start| start.eq_ignore_ascii_case("SRID="));
    let rest = text.split_once(';').filter(|_| has_srid).map_or(text, |(_, geometry)| geometry);
    let mut parser = Parser { text, rest, polygons: Vec::new(), vertices: 0, limits };
    parser.geometry(0)?;
    parser.eat(";");
    if parser.peek().is_empty() { Ok(parser.polygons) } else { Err(parser.unexpected("nothing more")) }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    polygons: Polygons,
    /// Not counting the point that closes each ring.
    vertices: usize,
    limits: &'a Limits,
}

impl<'a> Parser<'a> {
    /// The next token: a mark of punctuation, a word or a number. Empty at the end.
    fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let end = self.rest.find(|next: char| next.is_whitespace() || matches!(next, '(' | ')' | ',' | ';'));
        end.and_then(|end| self.rest.get(..end.max(1))).unwrap_or(self.rest)
    }

    fn pass(&mut self, token: &str) {
        self.rest = self.rest.get(token.len()..).unwrap_or_default();
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek().eq_ignore_ascii_case(token);
        if found {
            self.pass(token);
        }
        found
    }

    fn unexpected(&mut self, expected: &str) -> Error {
        let found = Some(self.peek()).filter(|token| !token.is_empty()).map_or("its end".to_owned(), input::quoted);
        let place = self.text.chars().count() - self.rest.chars().count() + 1;
        Error::new(Code::InvalidGeometry, format!("wkt has {found} at character {place}; expected {expected}"))
            .at(FIELD)
    }

    /// `EMPTY`, or items between brackets.
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.eat("EMPTY") {
            return Ok(());
        } else if !self.eat("(") {
            return Err(self.unexpected("\"(\""));
        }
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        if self.eat(")") { Ok(()) } else { Err(self.unexpected("\",\" or \")\"")) }
    }

    fn geometry(&mut self, depth: usize) -> Result<()> {
        let word = self.peek().to_ascii_uppercase();
        let kind = word.trim_end_matches(['Z', 'M']);
        if !matches!(kind, "POLYGON" | "MULTIPOLYGON" | "GEOMETRYCOLLECTION") {
            return Err(self.unexpected("POLYGON, MULTIPOLYGON or GEOMETRYCOLLECTION"));
        } else if depth > MAX_DEPTH {
            return Err(self.unexpected("less nesting"));
        }
        self.pass(&word);
        let third_is_measure = word.strip_prefix(kind) == Some("M") || self.eat("M");
        let _ = self.eat("Z") || self.eat("ZM");
        match kind {
            "POLYGON" => self.polygon(third_is_measure),
            "MULTIPOLYGON" => self.list(|parser| parser.polygon(third_is_measure)),
            _ => self.list(|parser| parser.geometry(depth + 1)),
        }
    }

    fn polygon(&mut self, third_is_measure: bool) -> Result<()> {
        let mut rings = Vec::new();
        self.list(|parser| parser.ring(third_is_measure).map(|ring| rings.push(ring)))?;
        if !rings.is_empty() {
            self.polygons.push(rings);
        }
        Ok(())
    }

    fn ring(&mut self, third_is_measure: bool) -> Result<Vec<Position>> {
        let mut ring = Vec::new();
        self.list(|parser| {
            parser.check_vertices(ring.len())?;
            parser.point(third_is_measure).map(|point| ring.push(point))
        })?;
        self.vertices += ring.len().saturating_sub(1).max(1);
        self.check_vertices(0).map(|()| ring)
    }

    fn check_vertices(&self, more: usize) -> Result<()> {
        let limit = self.limits.vertices;
        if self.vertices + more <= limit.max { Ok(()) } else { Err(limit.exceeded().at(FIELD)) }
    }

    fn point(&mut self, third_is_measure: bool) -> Result<Position> {
        let (Some(first), Some(second)) = (self.number(), self.number()) else {
            return Err(self.unexpected("a number"));
        };
        let (third, _measure) = (self.number(), self.number());
        let z = third.filter(|_| !third_is_measure);
        for value in [first, second, z.unwrap_or_default()] {
            input::coordinate(value).map_err(|error| error.at(FIELD))?;
        }
        Ok(if z.is_some() { Position::named(Some(first), Some(second), z) } else { Position::pair(first, second) })
    }

    fn number(&mut self) -> Option<f64> {
        let token = self.peek();
        token.parse().inspect(|_| self.pass(token)).ok()
    }
}
