//! What is known of a request before it is routed: the key that it needs, and the counters that it adds to.

use std::sync::Arc;

use axum::http::Method;
use serde_json::Value;

use super::keys::Access;
use super::metrics::{Metrics, RouteMetrics};
use super::routes::{self, Shortcut};
use super::spec;

pub struct Route {
    pub access: Access,
    pub metrics: Arc<RouteMetrics>,
    pub shortcut: Option<Shortcut>,
}

pub struct RouteTable {
    paths: matchit::Router<Vec<(Method, Route)>>,
    /// A 404 or a 405, under one label, so that a client cannot make up new ones.
    unknown: Route,
}

impl RouteTable {
    pub fn new(spec: &Value, metrics: &Metrics) -> Self {
        let route = |method: &str, pattern: &str, access| {
            let shortcut = Shortcut::of(method, pattern);
            Route { access, metrics: metrics.route(method, pattern), shortcut }
        };
        let mut paths = matchit::Router::new();
        let mut add = |pattern: &str, methods| paths.insert(pattern, methods).expect("routes do not overlap");
        for (pattern, item) in spec["paths"].as_object().into_iter().flatten() {
            let methods = spec::METHODS.into_iter().filter_map(|(key, method)| {
                let route = route(method.as_str(), pattern, spec::access(key, pattern, item.get(key)?));
                Some((method, route))
            });
            add(pattern, methods.collect());
        }
        for pattern in routes::PAGE_FILES {
            add(pattern, vec![(Method::GET, route("GET", pattern, Access::Public))]);
        }
        Self { paths, unknown: route("other", "other", Access::Read) }
    }

    pub fn find(&self, method: &Method, path: &str) -> &Route {
        let method = if method == Method::HEAD { &Method::GET } else { method };
        let methods = self.paths.at(path).map_or(&[][..], |found| found.value);
        match methods.iter().find(|(known, _)| known == method) {
            Some((_, route)) => route,
            None => &self.unknown,
        }
    }
}
