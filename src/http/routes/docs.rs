//! The spec, and the page for trying it.

use std::sync::LazyLock;

use axum::response::Response;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::http::App;
use crate::http::reply::typed;

pub fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_spec))
}

/// This document
#[utoipa::path(get, path = "/openapi.yaml", tag = "operation", security(()), responses(
    (status = 200, description = "OpenAPI 3.1.", content_type = "application/yaml", example = "openapi: 3.1.0\n")
))]
async fn get_spec() -> Response {
    static YAML: LazyLock<String> = LazyLock::new(|| yaml_serde::to_string(&super::all().1).unwrap_or_default());
    typed("application/yaml", YAML.as_str())
}
