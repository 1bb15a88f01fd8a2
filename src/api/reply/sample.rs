//! Writes a sample as JSON, CSV or packed numbers, in pieces of any size.

mod text;

use self::text::Text;
use super::end_answer;
use crate::geometry::{Point, Precision};
use crate::sample::{Points, Sample};
use crate::zone::Place;

/// Points are drawn this many at a time, which lets their cache misses overlap.
const BATCH: usize = 256;

/// What naming a zone adds to a point, besides the id.
const ZONE_BYTES: usize = r#""zone":"","#.len();

/// The longest that a double's shortest decimal can be, with its name and punctuation.
const MOST_BYTES_PER_NUMBER: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Json,
    Csv,
    /// The plane's two axes.
    Pairs,
    /// `x`, `y` and `z`, with 0 for a height that is not known.
    Triples,
}

pub struct Encoder {
    sample: Sample,
    encoding: Encoding,
    /// What comes before the first point, until it has been written.
    head: Vec<u8>,
    written: usize,
    warnings: Vec<String>,
}

impl Encoder {
    pub fn new(sample: Sample, seed: &str, encoding: Encoding, warnings: Vec<String>) -> Self {
        let mut head = Vec::new();
        match encoding {
            Encoding::Json => {
                head = Vec::with_capacity(seed.len() + 48);
                head.extend(br#"{"seed":"#);
                // Writing a string to memory cannot fail.
                let _ = serde_json::to_writer(&mut head, seed);
                head.extend(if sample.is_complete() { r#","complete":true"# } else { r#","complete":false"# }.bytes());
                head.extend(br#","points":["#);
            }
            Encoding::Csv if sample.has_heights => head.extend(b"x,y,z\n"),
            Encoding::Csv => {
                let [first, second, _] = sample.plane.plane_order(*b"xyz");
                head.extend([first, b',', second, b'\n']);
            }
            Encoding::Pairs | Encoding::Triples => {}
        }
        Self { sample, encoding, head, written: 0, warnings }
    }

    /// The size of the whole reply, from above unless zones have long ids.
    pub fn estimated_bytes(&self) -> usize {
        let has_zones = !self.sample.zones().is_empty();
        let per_point = match self.encoding {
            Encoding::Json | Encoding::Csv => self.point_bytes() + 2 * MOST_BYTES_PER_NUMBER * usize::from(has_zones),
            Encoding::Pairs => 2 * size_of::<f64>(),
            Encoding::Triples => 3 * size_of::<f64>(),
        };
        self.head.len() + self.sample.len().saturating_mul(per_point).saturating_add(2)
    }

    /// The most that a point takes as text, without its zone.
    fn point_bytes(&self) -> usize {
        MOST_BYTES_PER_NUMBER * (2 + usize::from(self.sample.has_heights))
    }

    /// Appends until `out` holds about `bytes`, and says whether more is to come.
    pub fn write(&mut self, out: &mut Vec<u8>, bytes: usize) -> bool {
        out.append(&mut self.head);
        while self.written < self.sample.len() {
            if out.len() >= bytes {
                return true;
            }
            let count = BATCH.min(self.sample.len() - self.written);
            self.write_batch(out, count);
            self.written += count;
        }
        if self.encoding == Encoding::Json {
            out.push(b']');
            end_answer(out, &self.warnings);
        }
        false
    }

    fn write_batch(&self, out: &mut Vec<u8>, count: usize) {
        match &self.sample.points {
            &Points::Streamed { ref region, ref density, seed, height, .. } => {
                let Some(sampler) = region.sampler_by(density.as_deref(), self.sample.precision) else { return };
                let points =
                    if count == 1 { &mut [Point::default()][..] } else { &mut [Point::default(); BATCH][..count] };
                sampler.fill(seed, self.written as u64, points);
                self.write_places(out, level(points, height));
            }
            Points::Level { points, height } => {
                self.write_places(out, level(&points[self.written..][..count], *height))
            }
            Points::Drawn { places, .. } => self.write_places(out, places[self.written..][..count].iter().copied()),
        }
    }

    fn write_places(&self, out: &mut Vec<u8>, places: impl ExactSizeIterator<Item = Place>) {
        let pair = |Place { point, .. }| [point.x, point.y];
        let triple = |Place { point, height }| self.sample.plane.world_order([point.x, point.y, height.unwrap_or(0.0)]);
        let narrow = |number: f64| number as f32;
        match (self.encoding, self.sample.precision) {
            (Encoding::Json, Precision::F64) => self.write_json(out, places, |number| number),
            (Encoding::Json, Precision::F32) => self.write_json(out, places, narrow),
            (Encoding::Csv, Precision::F64) => self.write_csv(out, places, |number| number),
            (Encoding::Csv, Precision::F32) => self.write_csv(out, places, narrow),
            (Encoding::Pairs, Precision::F64) => pack(out, places.map(pair), f64::to_le_bytes),
            (Encoding::Pairs, Precision::F32) => pack(out, places.map(pair), |number| narrow(number).to_le_bytes()),
            (Encoding::Triples, Precision::F64) => pack(out, places.map(triple), f64::to_le_bytes),
            (Encoding::Triples, Precision::F32) => pack(out, places.map(triple), |number| narrow(number).to_le_bytes()),
        }
    }

    fn write_json<F: zmij::Float>(
        &self,
        out: &mut Vec<u8>,
        places: impl ExactSizeIterator<Item = Place>,
        narrow: impl Fn(f64) -> F,
    ) {
        let zones = self.sample.zones().get(self.written..self.written + places.len()).unwrap_or_default();
        let names: usize = zones.iter().map(|zone| ZONE_BYTES + zone.id().as_str().len()).sum();
        let mut text = Text::after(out, places.len() * self.point_bytes() + names);
        let mut buffers = std::array::from_fn(|_| zmij::Buffer::new());
        for (index, place) in places.enumerate() {
            let [x, y, z] = self.print(place, &mut buffers, &narrow);
            if self.written + index > 0 {
                text.put(b",");
            }
            text.put(b"{");
            text.number(br#""x":"#, x);
            text.number(br#""y":"#, y);
            text.number(br#""z":"#, z);
            if let Some(zone) = zones.get(index) {
                // An id has no character that needs an escape.
                [r#""zone":""#, zone.id().as_str(), "\","].into_iter().for_each(|piece| text.put(piece.as_bytes()));
            }
            text.replace_comma(b'}');
        }
        let length = text.end();
        out.truncate(length);
    }

    fn write_csv<F: zmij::Float>(
        &self,
        out: &mut Vec<u8>,
        places: impl ExactSizeIterator<Item = Place>,
        narrow: impl Fn(f64) -> F,
    ) {
        let mut text = Text::after(out, places.len() * self.point_bytes());
        let mut buffers = std::array::from_fn(|_| zmij::Buffer::new());
        for mut place in places {
            // Only some parts of a composed zone may have heights, but every row has the header's columns.
            place.height = place.height.or(self.sample.has_heights.then_some(0.0));
            let [x, y, z] = self.print(place, &mut buffers, &narrow);
            text.number(b"", x);
            text.number(b"", y);
            text.number(b"", z);
            text.replace_comma(b'\n');
        }
        let length = text.end();
        out.truncate(length);
    }

    /// The digits of `x`, `y` and `z`, where known. Printing all before copying any keeps the processor from waiting.
    #[inline(always)]
    fn print<'a, F: zmij::Float>(
        &self,
        Place { point, height }: Place,
        [first, second, third]: &'a mut [zmij::Buffer; 3],
        narrow: impl Fn(f64) -> F,
    ) -> [Option<&'a str>; 3] {
        self.sample.plane.world_order([
            Some(first.format_finite(narrow(point.x))),
            Some(second.format_finite(narrow(point.y))),
            height.map(|height| third.format_finite(narrow(height))),
        ])
    }
}

fn level(points: &[Point], height: Option<f64>) -> impl ExactSizeIterator<Item = Place> {
    points.iter().map(move |&point| Place { point, height })
}

fn pack<const AXES: usize, const WIDTH: usize>(
    out: &mut Vec<u8>,
    points: impl ExactSizeIterator<Item = [f64; AXES]>,
    to_bytes: impl Fn(f64) -> [u8; WIDTH],
) {
    let start = out.len();
    out.resize(start + points.len() * AXES * WIDTH, 0);
    for (slot, point) in out[start..].chunks_exact_mut(AXES * WIDTH).zip(points) {
        slot.copy_from_slice(point.map(&to_bytes).as_flattened());
    }
}

/// Appends the reply to a plain request for points of `region`, for the benchmarks to measure in process.
#[cfg(feature = "internals")]
pub fn sample_as_json(region: &std::sync::Arc<crate::geometry::Region>, count: usize, seed: &str, out: &mut Vec<u8>) {
    let points = Points::Streamed {
        region: region.clone(),
        density: None,
        seed: crate::Seed::from_text(seed),
        height: None,
        count,
    };
    let (plane, precision) = (crate::Plane::Xy, Precision::F64);
    let sample =
        Sample { warnings: Vec::new(), points, plane, precision, has_heights: false, wanted: count, _hold: None };
    Encoder::new(sample, seed, Encoding::Json, Vec::new()).write(out, usize::MAX);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::zone::Plane;

    #[test]
    fn the_longest_numbers_fit_the_room_made_for_them() {
        let longest = [-1.234_567_890_123_456_7e-300, -0.000_012_345_678_901_234_568, -123_456_789_012_345.67];
        for (number, height) in longest.into_iter().flat_map(|number| [(number, None), (number, Some(number))]) {
            let mut places = vec![Place { point: Point::new(number, number), height }; 2 * BATCH];
            places[0].height = None;
            let (wanted, has_heights, mut out) = (places.len(), height.is_some(), Vec::new());
            let points = Points::Drawn { places, zones: Vec::new() };
            let sample = Sample {
                warnings: Vec::new(),
                points,
                plane: Plane::Xy,
                precision: Precision::F64,
                has_heights,
                wanted,
                _hold: None,
            };
            Encoder::new(sample, "", Encoding::Json, Vec::new()).write(&mut out, usize::MAX);
            let reply: serde_json::Value = serde_json::from_slice(&out).unwrap();
            let last = &reply["points"][2 * BATCH - 1];
            assert_eq!(
                [last["x"].as_f64(), last["y"].as_f64(), last["z"].as_f64()],
                [Some(number), Some(number), height]
            );
        }
    }
}
