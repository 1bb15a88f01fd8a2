//! Counters that cost a request two atomic additions, and their Prometheus text.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use crate::error::Code;

/// The upper bounds of the duration histogram's buckets.
const BUCKET_MICROS: [u64; 12] =
    [25, 100, 250, 1_000, 2_500, 10_000, 25_000, 100_000, 250_000, 1_000_000, 5_000_000, 30_000_000];

#[derive(Default)]
pub struct Metrics {
    routes: Mutex<Vec<Arc<RouteMetrics>>>,
    /// Connections that were ended with no request read, by error code.
    refused: Mutex<BTreeMap<&'static str, u64>>,
    pub connections: AtomicUsize,
}

#[derive(Default)]
pub struct RouteMetrics {
    labels: String,
    buckets: [AtomicU64; BUCKET_MICROS.len() + 1],
    nanos: AtomicU64,
    errors: Mutex<BTreeMap<&'static str, u64>>,
}

impl RouteMetrics {
    pub fn labels(&self) -> &str {
        &self.labels
    }

    pub fn record(&self, took: Duration, error: Option<Code>) {
        let nanos = took.as_nanos() as u64;
        let bucket = BUCKET_MICROS.iter().take_while(|&&micros| nanos > micros * 1000).count();
        self.buckets[bucket].fetch_add(1, Relaxed);
        self.nanos.fetch_add(nanos, Relaxed);
        if let Some(code) = error {
            *self.errors.lock().entry(code.label()).or_default() += 1;
        }
    }

    fn write_histogram(&self, name: &str, out: &mut String) -> fmt::Result {
        let Self { labels, buckets, nanos, .. } = self;
        let bounds = BUCKET_MICROS.iter().map(|&micros| (micros as f64 / 1e6).to_string()).chain(["+Inf".into()]);
        let mut count = 0;
        for (bucket, bound) in buckets.iter().zip(bounds) {
            count += bucket.load(Relaxed);
            writeln!(out, "{name}_bucket{{{labels},le=\"{bound}\"}} {count}")?;
        }
        writeln!(out, "{name}_sum{{{labels}}} {}", nanos.load(Relaxed) as f64 / 1e9)?;
        writeln!(out, "{name}_count{{{labels}}} {count}")
    }
}

impl Metrics {
    /// Adds the counters of one route.
    pub fn route(&self, method: &str, pattern: &str) -> Arc<RouteMetrics> {
        let labels = format!("method=\"{method}\",route=\"{pattern}\"");
        let route = Arc::new(RouteMetrics { labels, ..RouteMetrics::default() });
        self.routes.lock().push(route.clone());
        route
    }

    pub fn record_refused_connection(&self, code: Code) {
        *self.refused.lock().entry(code.label()).or_default() += 1;
    }

    /// Writes the counters, leaving out the routes that nobody has called.
    pub fn write(&self, out: &mut String) -> fmt::Result {
        let routes = self.routes.lock();
        let name = "zonekeeper_request_duration_seconds";
        describe(out, name, "histogram", "Time from a request's headers to the start of its reply.")?;
        for route in routes.iter().filter(|route| route.buckets.iter().any(|bucket| bucket.load(Relaxed) > 0)) {
            route.write_histogram(name, out)?;
        }
        let name = "zonekeeper_errors_total";
        describe(out, name, "counter", "Error replies.")?;
        for route in routes.iter() {
            for (code, count) in route.errors.lock().iter() {
                writeln!(out, "{name}{{{},code=\"{code}\"}} {count}", route.labels)?;
            }
        }
        let name = "zonekeeper_connections_refused_total";
        describe(out, name, "counter", "Connections ended before a request could be read.")?;
        self.refused.lock().iter().try_for_each(|(code, count)| writeln!(out, "{name}{{code=\"{code}\"}} {count}"))
    }
}

pub fn write_gauge(out: &mut String, name: &str, help: &str, value: impl Display) -> fmt::Result {
    describe(out, name, "gauge", help)?;
    writeln!(out, "{name} {value}")
}

pub fn write_counter(out: &mut String, name: &str, help: &str, value: u64) -> fmt::Result {
    describe(out, name, "counter", help)?;
    writeln!(out, "{name} {value}")
}

fn describe(out: &mut String, name: &str, kind: &str, help: &str) -> fmt::Result {
    writeln!(out, "# HELP {name} {help}\n# TYPE {name} {kind}")
}
