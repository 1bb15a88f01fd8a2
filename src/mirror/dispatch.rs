//! Finds the handler of a request, and calls it. It leaves out axum's router and the OpenAPI document, which would
//! only make the download larger.

use axum::extract::Request;
use axum::handler::Handler;
use axum::response::Response;
use futures_util::FutureExt;
use utoipa::openapi::HttpMethod;

use super::host::App;
use crate::error::{Code, Error, Result};

/// Lists handlers with the method and the path that each declares in its `#[utoipa::path]`.
macro_rules! routes {
    ($($($segment:ident)::+),+ $(,)?) => {
        vec![$($crate::routes!(@one [] $($segment)+)),+]
    };
    (@one [$($module:ident)*] $handler:ident) => {
        pastey::paste! {
            $crate::server::http::declare::Route::new::<$($module::)* [<__path_ $handler>], _>($($module::)* $handler)
        }
    };
    (@one [$($module:ident)*] $next:ident $($rest:ident)+) => {
        $crate::routes!(@one [$($module)* $next] $($rest)+)
    };
}
pub(crate) use routes;

/// Gives `None` if the handler waits.
type Call = Box<dyn Fn(Request, App) -> Option<Response>>;

pub struct Route {
    is_post: bool,
    /// The path, with its parameters in braces.
    pattern: String,
    call: Call,
}

impl Route {
    pub fn new<P: utoipa::Path, T>(handler: impl Handler<T, App>) -> Self {
        Self {
            is_post: P::methods().contains(&HttpMethod::Post),
            pattern: P::path(),
            call: Box::new(move |request, app| handler.clone().call(request, app).now_or_never()),
        }
    }

    fn matches(&self, method: &str, path: &str) -> bool {
        let mut segments = path.split('/');
        let mut matches_next = |wanted: &str| segments.next().is_some_and(|it| it == wanted || wanted.starts_with('{'));
        method == if self.is_post { "POST" } else { "GET" }
            && self.pattern.split('/').all(&mut matches_next)
            && segments.next().is_none()
    }
}

#[derive(Default)]
pub struct Routes(Vec<Route>);

impl Routes {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn read(self, routes: Vec<Route>) -> Self {
        self.merge(Self(routes))
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn call(&self, app: &App, method: &str, target: &str, body: Vec<u8>) -> Result<Response> {
        let mut request = Request::new(body.into());
        *request.uri_mut() =
            target.parse().map_err(|cause| Error::new(Code::InvalidRequest, format!("the URL is invalid: {cause}")))?;
        let path = request.uri().path();
        let Some(route) = self.0.iter().find(|route| route.matches(method, path)) else {
            return Err(Error::new(Code::NotFound, format!("a mirror has no route {method} {path:?}")));
        };
        (route.call)(request, app.clone()).ok_or_else(waited)
    }
}

pub fn waited() -> Error {
    Error::internal("a handler waited, which it cannot do in a mirror")
}
