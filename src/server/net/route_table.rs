//! What is known of a request before it is routed: the key that it needs, and the counters that it adds to.
//!
//! It also lets most `GET` requests skip axum's router: see "Build choices" in `docs/performance.md`.

use std::collections::BTreeMap;

use axum::http::Method;

use super::keys::Access;
use crate::server::metrics::RouteLabels;
use crate::server::routes::Shortcut;
use crate::server::routes::declare::Endpoint;

pub struct Route {
    pub access: Access,
    pub labels: RouteLabels,
    pub shortcut: Option<Shortcut>,
}

pub struct RouteTable {
    paths: matchit::Router<Vec<(Method, Route)>>,
    /// A 404 or a 405, under one label, so that a client cannot make up new ones.
    unknown: Route,
}

impl RouteTable {
    pub fn new(endpoints: &[Endpoint]) -> Self {
        let route = |method: &str, pattern: &str, access| {
            let shortcut = Shortcut::of(method, pattern);
            Route { access, labels: RouteLabels { method: method.into(), route: pattern.into() }, shortcut }
        };
        let mut by_path = BTreeMap::<&str, Vec<_>>::new();
        for Endpoint { method, pattern, access } in endpoints {
            by_path.entry(pattern).or_default().push((method.clone(), route(method.as_str(), pattern, *access)));
        }
        let mut paths = matchit::Router::new();
        for (pattern, methods) in by_path {
            paths.insert(pattern, methods).expect("routes do not overlap");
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
