//! How a file of routes declares them, each with who may call it.

use axum::Router;
use axum::extract::{Request, State};
use axum::http::Method;
use axum::routing::{MethodRouter, on};
use utoipa::openapi::OpenApi;
use utoipa::openapi::security::SecurityRequirement;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use crate::api::route::{Handler, Route};
use crate::server::app::App;
use crate::server::net::keys::Access;

/// One method on one path.
pub struct Endpoint {
    pub method: Method,
    /// The path, with its parameters in braces.
    pub pattern: String,
    pub access: Access,
}

/// Some routes. There is no way to add one without saying who may call it:
///
/// ```text
/// Routes::new().public(routes!(get_health)).read(routes!(get_metrics))
/// ```
#[derive(Default)]
pub struct Routes {
    router: OpenApiRouter<App>,
    endpoints: Vec<Endpoint>,
}

impl Routes {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds handlers that need no key.
    pub fn public(self, handlers: UtoipaMethodRouter<App>) -> Self {
        self.add(Access::Public, handlers)
    }

    /// Adds handlers that change nothing, which a read key may call.
    pub fn read(self, handlers: UtoipaMethodRouter<App>) -> Self {
        self.add(Access::Read, handlers)
    }

    /// Adds an operation of `api`. One that can write needs a write key.
    pub fn operation(self, route: &'static Route) -> Self {
        let mut declared = OpenApi::default();
        (route.describe)(&mut declared);
        let schemas = declared.components.into_iter().flat_map(|components| components.schemas).collect();
        let filter = Method::from_bytes(route.method.as_bytes()).ok().and_then(|method| method.try_into().ok());
        let handler = move |State(app): State<App>, request: Request| async move { app.answer(route, request).await };
        let access = if let Handler::Write(_) = route.handler { Access::Write } else { Access::Read };
        self.add(access, (schemas, declared.paths, on(filter.expect("a route has a known method"), handler)))
    }

    /// Adds a `GET` route for the scripts and styles of a built-in page. It needs no key, and is not in the spec.
    pub fn page_files(mut self, pattern: &str, handler: MethodRouter<App>) -> Self {
        self.endpoints.push(Endpoint { method: Method::GET, pattern: pattern.into(), access: Access::Public });
        Self { router: self.router.route(pattern, handler), ..self }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.endpoints.extend(other.endpoints);
        Self { router: self.router.merge(other.router), ..self }
    }

    /// The router, what the handlers declare for the spec, and every endpoint.
    pub fn into_parts(self) -> (Router<App>, OpenApi, Vec<Endpoint>) {
        let (router, declared) = self.router.split_for_parts();
        (router, declared, self.endpoints)
    }

    fn add(mut self, access: Access, (schemas, mut paths, handlers): UtoipaMethodRouter<App>) -> Self {
        for (pattern, item) in &mut paths.paths {
            let operations = [
                (Method::GET, &mut item.get),
                (Method::POST, &mut item.post),
                (Method::PUT, &mut item.put),
                (Method::PATCH, &mut item.patch),
                (Method::DELETE, &mut item.delete),
            ];
            for (method, operation) in operations {
                let Some(operation) = operation else { continue };
                if access == Access::Public {
                    // OpenAPI's way to say that no key is needed.
                    operation.security = Some(vec![SecurityRequirement::default()]);
                }
                self.endpoints.push(Endpoint { method, pattern: pattern.clone(), access });
            }
        }
        Self { router: self.router.routes((schemas, paths, handlers)), ..self }
    }
}
