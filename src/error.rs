//! The one error that a caller of the service can receive, from any layer.

use std::fmt;

use crate::geometry::Exhausted;

/// The fixed set of error labels, used in replies and metrics alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    InvalidRequest,
    Unauthorized,
    Forbidden,
    ZoneNotFound,
    NotFound,
    MethodNotAllowed,
    Timeout,
    ZoneExists,
    PlaneMismatch,
    RevisionMismatch,
    TooLarge,
    InvalidGeometry,
    InvalidFile,
    OutsideZone,
    NoRoom,
    /// A fault in zonekeeper itself.
    Internal,
    Overloaded,
    StoreUnavailable,
    NotReady,
}

impl Code {
    pub fn label(self) -> &'static str {
        self.label_and_status().0
    }

    /// The HTTP status that carries this code.
    pub fn status(self) -> u16 {
        self.label_and_status().1
    }

    fn label_and_status(self) -> (&'static str, u16) {
        match self {
            Self::InvalidRequest => ("invalid_request", 400),
            Self::Unauthorized => ("unauthorized", 401),
            Self::Forbidden => ("forbidden", 403),
            Self::ZoneNotFound => ("zone_not_found", 404),
            Self::NotFound => ("not_found", 404),
            Self::MethodNotAllowed => ("method_not_allowed", 405),
            Self::Timeout => ("timeout", 408),
            Self::ZoneExists => ("zone_exists", 409),
            Self::PlaneMismatch => ("plane_mismatch", 409),
            Self::RevisionMismatch => ("revision_mismatch", 412),
            Self::TooLarge => ("too_large", 413),
            Self::InvalidGeometry => ("invalid_geometry", 422),
            Self::InvalidFile => ("invalid_file", 422),
            Self::OutsideZone => ("outside_zone", 422),
            Self::NoRoom => ("no_room", 422),
            Self::Internal => ("internal", 500),
            Self::Overloaded => ("overloaded", 503),
            Self::StoreUnavailable => ("store_unavailable", 503),
            Self::NotReady => ("not_ready", 503),
        }
    }
}

/// A refusal. `detail` says what is wrong and how to mend it; `field` is the path of the input at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: Code,
    pub detail: String,
    pub field: Option<String>,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        Self { code, detail: detail.into(), field: None }
    }

    /// A 400 about one field.
    pub fn invalid(field: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::new(Code::InvalidRequest, detail).at(field)
    }

    /// A 500: something that cannot fail did.
    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(Code::Internal, cause.to_string())
    }

    /// Names the field at fault.
    pub fn at(mut self, field: impl Into<String>) -> Self {
        self.field = Some(field.into());
        self
    }

    /// Places the error in an enclosing field: `holes[0]` within `zones[3]` is `zones[3].holes[0]`.
    pub fn within(self, parent: impl fmt::Display) -> Self {
        let field = match &self.field {
            Some(field) => format!("{parent}.{field}"),
            None => parent.to_string(),
        };
        self.at(field)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Error {}

impl From<Exhausted> for Error {
    fn from(cause: Exhausted) -> Self {
        match cause {
            Exhausted::Work => Self::new(
                Code::TooLarge,
                "this request needs more work than one request may do; send less at a time, or raise --max-work",
            ),
            Exhausted::Time => Self::new(
                Code::Overloaded,
                "this request ran out of time; retry, send less at a time, or raise --compute-timeout",
            ),
            Exhausted::Cancelled => Self::new(Code::Overloaded, "this request was cancelled"),
            Exhausted::Memory => Self::new(
                Code::TooLarge,
                "this request needs more memory than one request may hold; send less at a time, or raise --max-in-flight",
            ),
            Exhausted::SharedMemory => Self::new(
                Code::Overloaded,
                "requests in flight hold all the memory they may; retry, or raise --max-in-flight",
            ),
        }
    }
}
