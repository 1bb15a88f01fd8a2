//! An operation, with the method and the path that lead to it.

use utoipa::openapi::HttpMethod;

use super::plan::{Plan, Work, Write};
use super::read::Request;
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::input::quoted;

/// What is read from a large body may take this many times its bytes, since a zone of 60 bytes takes 600.
const LARGE_GROWTH: usize = 32;

/// A host may call it again with a larger budget, so it changes nothing itself.
pub type Operation<T> = fn(&Request, &mut Budget) -> Result<T>;

#[derive(Clone, Copy)]
pub enum Handler {
    /// It cannot change a zone, so a read key may call it.
    Query(Operation<Plan>),
    Write(Operation<Write>),
}

#[derive(Clone)]
pub struct Route {
    pub method: &'static str,
    /// The path, with its parameter in braces.
    pub pattern: String,
    pub handler: Handler,
    /// The work that a query expects, given the bytes of its body.
    pub work: fn(usize) -> Work,
    /// Whether a write with this query string is *large*: free of the limits on one request's body, work and time.
    pub is_large: fn(&str) -> Result<bool>,
    #[cfg(feature = "server")]
    pub describe: fn(&mut utoipa::openapi::OpenApi),
}

/// The route of a function that has a `#[utoipa::path]`: `route!(Query, find_path)` or `route!(Write, put_zone)`.
macro_rules! route {
    ($kind:ident, $function:ident) => {
        pastey::paste! {
            $crate::api::route::Route::new::<[<__path_ $function>]>($crate::api::route::Handler::$kind($function))
        }
    };
}
pub(crate) use route;

/// What `#[utoipa::path]` says about a function.
pub trait Declaration: utoipa::Path + utoipa::__dev::Tags<'static> + utoipa::__dev::SchemaReferences {}

impl<T: utoipa::Path + utoipa::__dev::Tags<'static> + utoipa::__dev::SchemaReferences> Declaration for T {}

impl Route {
    pub fn new<D: Declaration>(handler: Handler) -> Self {
        let method = match D::methods().first() {
            Some(HttpMethod::Post) => "POST",
            Some(HttpMethod::Put) => "PUT",
            Some(HttpMethod::Patch) => "PATCH",
            Some(HttpMethod::Delete) => "DELETE",
            _ => "GET",
        };
        Self {
            method,
            pattern: D::path(),
            handler,
            work: |_| Work::SMALL,
            is_large: |_| Ok(false),
            #[cfg(feature = "server")]
            describe: describe::<D>,
        }
    }

    /// For a query that does all its work before it returns, in memory that grows with its body.
    pub fn expecting(self, work: fn(usize) -> Work) -> Self {
        Self { work, ..self }
    }

    pub fn has_path(&self, path: &str) -> bool {
        let ending = self.pattern.rsplit('}').next().unwrap_or_default();
        let (wanted, given) = (self.pattern.split('/'), path.split('/'));
        let fits = |(wanted, given): (&str, &str)| wanted == given || (wanted.starts_with('{') && !given.is_empty());
        path.ends_with(ending) && wanted.clone().count() == given.clone().count() && wanted.zip(given).all(fits)
    }
}

/// The route among `routes` that a request leads to.
pub fn find<'a>(routes: &'a [Route], method: &str, path: &str) -> Result<&'a Route> {
    routes.iter().find(|route| route.method == method && route.has_path(path)).ok_or_else(|| {
        if routes.iter().any(|route| route.has_path(path)) {
            Error::new(Code::MethodNotAllowed, format!("{} does not take {} here", quoted(path), quoted(method)))
        } else {
            Error::new(Code::NotFound, format!("there is no route {} here", quoted(path)))
        }
    })
}

/// The budget of a large write, in a host whose requests may otherwise hold `max_bytes`.
pub fn large_budget(max_bytes: usize, body_bytes: usize) -> Budget {
    Budget::unlimited().with_max_bytes(max_bytes.saturating_add(body_bytes.saturating_mul(LARGE_GROWTH)))
}

/// Adds an operation to `spec`, with the schemas that it names.
#[cfg(feature = "server")]
fn describe<D: Declaration>(spec: &mut utoipa::openapi::OpenApi) {
    let (mut operation, mut schemas) = (D::operation(), Vec::new());
    operation.tags = Some(D::tags().into_iter().map(String::from).collect());
    D::schemas(&mut schemas);
    spec.paths.add_path_operation(D::path(), D::methods(), operation);
    spec.components.get_or_insert_default().schemas.extend(schemas);
}
