//! The table of results, printed as Markdown a row at a time.

use std::fmt;

/// A measurement, with its unit.
#[derive(Clone, Copy)]
pub enum Figure {
    Seconds(f64),
    Bytes(f64),
    PerSecond(f64),
}

/// What a row must show.
#[derive(Clone, Copy)]
pub enum Target {
    /// At least this many times the peer's speed.
    Faster(f64),
    /// At most this many times the peer's time or memory.
    Within(f64),
    /// The row is for information.
    None,
}

pub struct Report {
    met: usize,
    missed: usize,
}

impl Report {
    pub fn begin() -> Self {
        println!("| work | zonekeeper | compared with | ratio | target | met |\n|---|--:|---|--:|--:|---|");
        Self { met: 0, missed: 0 }
    }

    /// Compares our figure with that of `peer`, which was measured in the same run.
    pub fn row(&mut self, work: &str, ours: Figure, peer: &str, theirs: Figure, target: Target) {
        let speed = theirs.cost() / ours.cost();
        let (ratio, target, met) = match target {
            Target::Faster(least) => (speed_up(speed), format!("≥ {least}×"), Some(speed >= least)),
            Target::Within(most) => (cost_ratio(1.0 / speed), format!("≤ {most}×"), Some(1.0 / speed <= most)),
            Target::None if matches!(ours, Figure::Bytes(_)) => (cost_ratio(1.0 / speed), String::new(), None),
            Target::None => (speed_up(speed), String::new(), None),
        };
        self.met += usize::from(met == Some(true));
        self.missed += usize::from(met == Some(false));
        let verdict = met.map_or("", |met| if met { "yes" } else { "**no**" });
        println!("| {work} | {ours} | {peer}: {theirs} | {ratio} | {target} | {verdict} |");
    }

    pub fn end(self) {
        println!("\n{} targets met, {} missed.", self.met, self.missed);
    }
}

impl Figure {
    fn cost(self) -> f64 {
        match self {
            Self::Seconds(cost) | Self::Bytes(cost) => cost,
            Self::PerSecond(rate) => 1.0 / rate,
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut value, units) = match *self {
            Self::Seconds(seconds) => (seconds * 1e9, [" ns", " µs", " ms", " s"]),
            Self::Bytes(bytes) => (bytes, [" B", " KB", " MB", " GB"]),
            Self::PerSecond(rate) => (rate, ["/s", "k/s", "M/s", "G/s"]),
        };
        let mut unit = 0;
        while value >= 999.5 && unit + 1 < units.len() {
            value /= 1000.0;
            unit += 1;
        }
        write!(f, "{}{}", digits(value), units[unit])
    }
}

fn speed_up(ratio: f64) -> String {
    format!("{}× the speed", digits(ratio))
}

fn cost_ratio(ratio: f64) -> String {
    format!("{}× the cost", digits(ratio))
}

/// Three significant digits, or two for a value under 1.
fn digits(value: f64) -> String {
    let decimals = if 0.0 < value && value < 0.1 {
        1 + (-value.log10()).ceil() as usize
    } else {
        usize::from(value < 99.95) + usize::from(value < 9.995)
    };
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_small_ratio_keeps_its_significant_digits() {
        let printed = [0.000_123, 0.004_56, 0.078_9, 0.28, 3.941, 43.26, 6308.0].map(super::digits);
        assert_eq!(printed, ["0.00012", "0.0046", "0.079", "0.28", "3.94", "43.3", "6308"]);
    }
}
