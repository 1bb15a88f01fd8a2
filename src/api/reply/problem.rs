//! The reply to a request that is refused: RFC 9457's `application/problem+json`.

use serde::Serialize;
use utoipa::ToSchema;

use crate::error::Error;

pub const PROBLEM_JSON: &str = "application/problem+json";

/// Why a request was refused. A 4xx changes nothing; after a 503, a write may or may not have happened, wholly.
#[derive(Serialize, ToSchema)]
#[schema(examples(json!({
    "status": 404, "title": "Not Found", "code": "zone_not_found", "detail": "no zone \"pnod\"; did you mean \"pond\"?"
})))]
pub struct Problem<'a> {
    /// The HTTP status.
    status: u16,
    /// The name of that status.
    title: &'a str,
    /// The kind of error, for a program to act on. Later releases may add codes.
    code: &'a str,
    /// What is wrong and how to mend it, for a person to read.
    detail: &'a str,
    /// The path of the input at fault, such as `holes[0]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    field: Option<&'a str>,
}

/// The body of the reply.
pub fn problem(error: &Error) -> String {
    let (status, code) = (error.code.status(), error.code.label());
    let problem =
        Problem { status, title: title(status), code, detail: &error.for_operator(), field: error.field.as_deref() };
    serde_json::to_string(&problem).unwrap_or_default()
}

fn title(status: u16) -> &'static str {
    match status {
        400 => "Bad Request",
        401 => "Unauthorized",
        403 => "Forbidden",
        404 => "Not Found",
        405 => "Method Not Allowed",
        408 => "Request Timeout",
        409 => "Conflict",
        412 => "Precondition Failed",
        413 => "Payload Too Large",
        415 => "Unsupported Media Type",
        422 => "Unprocessable Entity",
        503 => "Service Unavailable",
        _ => "Internal Server Error",
    }
}

#[cfg(all(test, feature = "server"))]
mod tests {
    use super::*;
    use crate::error::Code;

    #[test]
    fn every_title_is_the_name_that_http_gives_its_status() {
        for status in Code::ALL.map(Code::status) {
            assert_eq!(Some(title(status)), axum::http::StatusCode::from_u16(status).unwrap().canonical_reason());
        }
    }
}
