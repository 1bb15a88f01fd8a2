//! Writes a sample as JSON, CSV or packed numbers, in pieces of any size.

use super::{Order, Sample};
use crate::geometry::{Point, Precision};
use crate::zone::{Place, Plane};

/// Points are drawn this many at a time, which lets their cache misses overlap.
const BATCH: usize = 256;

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
    order: Order,
    encoding: Encoding,
    plane: Plane,
    /// What comes before the first point, until it has been written.
    head: Vec<u8>,
    written: usize,
}

impl Encoder {
    /// `has_heights` names a third column in CSV.
    pub fn new(sample: Sample, order: Order, seed: &str, encoding: Encoding, plane: Plane, has_heights: bool) -> Self {
        let mut head = Vec::new();
        match encoding {
            Encoding::Json => {
                head.reserve(seed.len() + 48);
                head.extend(br#"{"seed":"#);
                write_text(&mut head, seed);
                head.extend(
                    if sample.len() == order.count { r#","complete":true"# } else { r#","complete":false"# }.bytes(),
                );
                head.extend(br#","points":["#);
            }
            Encoding::Csv if has_heights => head.extend(b"x,y,z\n"),
            Encoding::Csv => {
                let [first, second, _] = plane.plane_order(*b"xyz");
                head.extend([first, b',', second, b'\n']);
            }
            Encoding::Pairs | Encoding::Triples => {}
        }
        Self { sample, order, encoding, plane, head, written: 0 }
    }

    pub fn is_complete(&self) -> bool {
        self.sample.len() == self.order.count
    }

    /// The size of the whole reply, from above unless zones have long ids.
    pub fn estimated_bytes(&self) -> usize {
        let (has_heights, has_zones) = match &self.sample {
            Sample::Streamed { height, .. } => (height.is_some(), false),
            Sample::Drawn { places, zones } => {
                (places.first().is_some_and(|place| place.height.is_some()), !zones.is_empty())
            }
        };
        let per_point = match self.encoding {
            Encoding::Json | Encoding::Csv => {
                MOST_BYTES_PER_NUMBER * (2 + usize::from(has_heights) + 2 * usize::from(has_zones))
            }
            Encoding::Pairs => 2 * size_of::<f64>(),
            Encoding::Triples => 3 * size_of::<f64>(),
        };
        self.head.len() + self.sample.len().saturating_mul(per_point).saturating_add(2)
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
            out.extend_from_slice(b"]}");
        }
        false
    }

    fn write_batch(&self, out: &mut Vec<u8>, count: usize) {
        match &self.sample {
            &Sample::Streamed { ref region, height, .. } => {
                let Some(sampler) = region.sampler(self.order.precision) else { return };
                let mut points = vec![Point::default(); count];
                sampler.fill(self.order.seed, self.written as u64, &mut points);
                self.write_places(out, points.iter().map(|&point| Place { point, height }));
            }
            Sample::Drawn { places, .. } => self.write_places(out, places[self.written..][..count].iter().copied()),
        }
    }

    fn write_places(&self, out: &mut Vec<u8>, places: impl Iterator<Item = Place>) {
        let pair = |Place { point, .. }| [point.x, point.y];
        let triple = |Place { point, height }| self.plane.world_order([point.x, point.y, height.unwrap_or(0.0)]);
        let narrow = |number: f64| number as f32;
        match (self.encoding, self.order.precision) {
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
        places: impl Iterator<Item = Place>,
        narrow: impl Fn(f64) -> F,
    ) {
        let zones = match &self.sample {
            Sample::Drawn { zones, .. } => &zones[..],
            Sample::Streamed { .. } => &[],
        };
        let mut buffers = std::array::from_fn(|_| zmij::Buffer::new());
        for (index, place) in (self.written..).zip(places) {
            if index > 0 {
                out.push(b',');
            }
            out.push(b'{');
            let [x, y, z] = self.print(place, &mut buffers, &narrow);
            write_number(out, br#""x":"#, x);
            write_number(out, br#""y":"#, y);
            write_number(out, br#""z":"#, z);
            if let Some(zone) = zones.get(index) {
                out.extend_from_slice(br#""zone":"#);
                write_text(out, zone.id().as_str());
            } else {
                out.pop();
            }
            out.push(b'}');
        }
    }

    fn write_csv<F: zmij::Float>(
        &self,
        out: &mut Vec<u8>,
        places: impl Iterator<Item = Place>,
        narrow: impl Fn(f64) -> F,
    ) {
        let mut buffers = std::array::from_fn(|_| zmij::Buffer::new());
        for place in places {
            let [x, y, z] = self.print(place, &mut buffers, &narrow);
            write_number(out, b"", x);
            write_number(out, b"", y);
            write_number(out, b"", z);
            out.pop();
            out.push(b'\n');
        }
    }

    /// The digits of `x`, `y` and `z`, where known. Printing all before copying any keeps the processor from waiting.
    #[inline(always)]
    fn print<'a, F: zmij::Float>(
        &self,
        Place { point, height }: Place,
        [first, second, third]: &'a mut [zmij::Buffer; 3],
        narrow: impl Fn(f64) -> F,
    ) -> [Option<&'a str>; 3] {
        self.plane.world_order([
            Some(first.format_finite(narrow(point.x))),
            Some(second.format_finite(narrow(point.y))),
            height.map(|height| third.format_finite(narrow(height))),
        ])
    }
}

/// Appends the number, if there is one, between `name` and a comma.
#[inline(always)]
fn write_number(out: &mut Vec<u8>, name: &[u8], digits: Option<&str>) {
    if let Some(digits) = digits {
        out.extend_from_slice(name);
        out.extend_from_slice(digits.as_bytes());
        out.push(b',');
    }
}

fn pack<const AXES: usize, const WIDTH: usize>(
    out: &mut Vec<u8>,
    points: impl Iterator<Item = [f64; AXES]>,
    to_bytes: impl Fn(f64) -> [u8; WIDTH],
) {
    for point in points {
        out.extend_from_slice(point.map(&to_bytes).as_flattened());
    }
}

fn write_text(out: &mut Vec<u8>, text: &str) {
    // Writing a string to memory cannot fail.
    let _ = serde_json::to_writer(out, text);
}
