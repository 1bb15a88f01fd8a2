//! The server's Prometheus metrics: those that requests and connections add to, and those that are read off the rest.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub use prometheus_client::encoding::prometheus_text::CONTENT_TYPE;
use prometheus_client::encoding::{EncodeLabelSet, prometheus_text};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use super::app::{App, max_followers};
use crate::error::Code;

/// The upper bounds of the duration histogram's buckets.
const BUCKET_SECONDS: [f64; 12] = [25e-6, 100e-6, 250e-6, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0, 30.0];

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
pub struct RouteLabels {
    pub method: String,
    /// The path's pattern, so that a client cannot make up new labels.
    pub route: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct CodeLabel {
    code: &'static str,
}

/// Clones share their counters.
#[derive(Clone)]
pub struct Metrics {
    durations: Family<RouteLabels, Histogram>,
    errors: Family<(RouteLabels, CodeLabel), Counter>,
    refused: Family<CodeLabel, Counter>,
    pub(super) connections: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            durations: Family::new_with_constructor(|| Histogram::new(BUCKET_SECONDS)),
            errors: Family::default(),
            refused: Family::default(),
            connections: Gauge::default(),
        }
    }
}

impl Metrics {
    pub(super) fn record_request(&self, route: &RouteLabels, took: Duration, error: Option<Code>) {
        self.durations.get_or_create(route).observe(took.as_secs_f64());
        if let Some(code) = error {
            self.errors.get_or_create(&(route.clone(), CodeLabel { code: code.label() })).inc();
        }
    }

    pub(super) fn record_refused_connection(&self, code: Code) {
        self.refused.get_or_create(&CodeLabel { code: code.label() }).inc();
    }
}

/// All the metrics as they are now. The library adds `_total` to a counter's name.
pub fn text(app: &App) -> Result<String, fmt::Error> {
    let mut all = Registry::with_prefix("zonekeeper");
    let Metrics { durations, errors, refused, connections } = app.metrics.clone();
    all.register("request_duration_seconds", "Time from a request's headers to the start of its reply", durations);
    all.register("errors", "Error replies", errors);
    all.register("connections_refused", "Connections ended before a request could be read", refused);
    all.register("connections", "Open connections", connections);

    let (atlas, store, areas) = (app.store.snapshot(), app.store.health(), &app.areas);
    let (totals, followers) = (atlas.totals(), max_followers(&app.load) - app.followers.available_permits());
    for (name, help, value) in [
        ("zones", "Zones in all worlds. A shared one counts once", totals.zones as u64),
        ("copies", "Worlds that are copies", totals.copies as u64),
        ("vertices", "Vertices in all zones", totals.vertices as u64),
        ("definition_bytes", "The size of all definitions", totals.bytes as u64),
        ("revision", "The store's revision, as this server has it", atlas.revision()),
        ("store_available", "1 if the store last worked, else 0", store.available.into()),
        ("followers", "Requests that wait on /changes", followers as u64),
        ("area_cache_bytes", "Bytes counted against --area-cache", areas.cache.bytes() as u64),
        ("jobs", "Heavy jobs, running or waiting", app.jobs.admitted() as u64),
        ("in_flight_bytes", "Bytes counted against --max-in-flight", app.memory.held() as u64),
    ] {
        all.register(name, help, ConstGauge::new(value));
    }
    let staleness = ConstGauge::new(store.staleness.as_secs_f64());
    all.register("store_staleness_seconds", "Time since this replica was known current", staleness);
    for (name, help, value) in [
        ("store_commits", "Commits by this server", store.commits),
        ("area_builds", "Areas built", areas.built.load(Relaxed)),
        ("areas_too_large", "Areas too large for --area-cache or for --max-work", areas.too_large.load(Relaxed)),
    ] {
        all.register(name, help, ConstCounter::new(value));
    }

    let mut text = String::new();
    prometheus_text::encode(&mut text, &all)?;
    Ok(text)
}
