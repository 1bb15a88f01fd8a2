//! The one error that a caller can receive, from the engine or from any layer of the server.

use std::fmt;

use crate::budget::Exhausted;

/// The kind of an [`Error`], for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    /// An argument or a field is wrong, missing or unknown.
    InvalidRequest,
    /// From a server only: the key is missing or wrong.
    Unauthorized,
    /// From a server only: the key or the origin may not do this.
    Forbidden,
    /// The world has no zone with that id.
    ZoneNotFound,
    /// There is no world of that name.
    WorldNotFound,
    /// From a server only: there is no such route.
    NotFound,
    /// From a server only: the route does not take that method.
    MethodNotAllowed,
    /// From a server only: the request came too slowly.
    Timeout,
    /// The world has a zone with that id already.
    ZoneExists,
    /// There is another world of that name already.
    WorldExists,
    /// The zone is not in its world's plane.
    PlaneMismatch,
    /// The zone is not at the revision that the write expects.
    RevisionMismatch,
    /// A limit was passed, or the budget of work ran out.
    TooLarge,
    /// A shape has too few points, or no area.
    InvalidGeometry,
    /// A level file cannot be read.
    InvalidFile,
    /// A start or a goal is further outside its zone than `snap`.
    OutsideZone,
    /// Nothing is left of the allowed area.
    NoRoom,
    /// A fault in zonekeeper itself.
    Internal,
    /// Time ran out, or the work was cancelled. A retry may succeed.
    Overloaded,
    /// From a server only: its database cannot be reached.
    StoreUnavailable,
    /// From a server only: it is still starting, or is behind.
    NotReady,
    /// From a server only: it cannot decode the body's `Content-Encoding`.
    UnsupportedEncoding,
    /// A start or a goal has no height, and the zone has several floors there.
    NeedsHeight,
}

impl Code {
    /// Every code, for the OpenAPI document.
    #[cfg(feature = "server")]
    pub(crate) const ALL: [Self; 23] = [
        Self::InvalidRequest,
        Self::Unauthorized,
        Self::Forbidden,
        Self::ZoneNotFound,
        Self::WorldNotFound,
        Self::NotFound,
        Self::MethodNotAllowed,
        Self::Timeout,
        Self::ZoneExists,
        Self::WorldExists,
        Self::PlaneMismatch,
        Self::RevisionMismatch,
        Self::TooLarge,
        Self::UnsupportedEncoding,
        Self::InvalidGeometry,
        Self::InvalidFile,
        Self::OutsideZone,
        Self::NeedsHeight,
        Self::NoRoom,
        Self::Internal,
        Self::Overloaded,
        Self::StoreUnavailable,
        Self::NotReady,
    ];

    /// Its name in a server's replies and metrics, such as `zone_not_found`.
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
            Self::WorldNotFound => ("world_not_found", 404),
            Self::NotFound => ("not_found", 404),
            Self::MethodNotAllowed => ("method_not_allowed", 405),
            Self::Timeout => ("timeout", 408),
            Self::ZoneExists => ("zone_exists", 409),
            Self::WorldExists => ("world_exists", 409),
            Self::PlaneMismatch => ("plane_mismatch", 409),
            Self::RevisionMismatch => ("revision_mismatch", 412),
            Self::TooLarge => ("too_large", 413),
            Self::UnsupportedEncoding => ("unsupported_encoding", 415),
            Self::InvalidGeometry => ("invalid_geometry", 422),
            Self::InvalidFile => ("invalid_file", 422),
            Self::NeedsHeight => ("needs_height", 422),
            Self::OutsideZone => ("outside_zone", 422),
            Self::NoRoom => ("no_room", 422),
            Self::Internal => ("internal", 500),
            Self::Overloaded => ("overloaded", 503),
            Self::StoreUnavailable => ("store_unavailable", 503),
            Self::NotReady => ("not_ready", 503),
        }
    }
}

/// Why a call was refused. A server sends the same three fields as its reply.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What kind of error it is.
    pub code: Code,
    /// What is wrong and how to mend it, for a person to read.
    pub detail: String,
    /// The path of the input at fault, such as `holes[0]`.
    pub field: Option<String>,
    /// How a server goes on from `detail`, to name the flag behind a limit. A program that links the engine has no flags.
    pub(crate) flag_advice: &'static str,
}

/// What every call that can fail returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of the host's own, such as a level file that it cannot find.
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        Self { code, detail: detail.into(), field: None, flag_advice: "" }
    }

    /// A 400 about one field.
    pub(crate) fn invalid(field: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::new(Code::InvalidRequest, detail).at(field)
    }

    /// A 500: something that cannot fail did.
    pub(crate) fn internal(cause: impl fmt::Display) -> Self {
        Self::new(Code::Internal, cause.to_string())
    }

    /// Names the field at fault.
    pub(crate) fn at(mut self, field: impl Into<String>) -> Self {
        self.field = Some(field.into());
        self
    }

    pub(crate) fn advising(self, flag_advice: &'static str) -> Self {
        Self { flag_advice, ..self }
    }

    /// The detail as a server or its command line words it.
    pub(crate) fn for_operator(&self) -> String {
        format!("{}{}", self.detail, self.flag_advice)
    }

    /// Places the error in an enclosing field: `holes[0]` within `zones[3]` is `zones[3].holes[0]`.
    pub(crate) fn within(self, parent: impl fmt::Display) -> Self {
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
        let (code, detail, flag_advice) = match cause {
            Exhausted::Work => (
                Code::TooLarge,
                "this request needs more work than one request may do; send less at a time",
                ", or raise --max-work",
            ),
            Exhausted::Time => (
                Code::Overloaded,
                "this request ran out of time; retry, send less at a time",
                ", or raise --compute-timeout",
            ),
            Exhausted::Cancelled => (Code::Overloaded, "this request was cancelled", ""),
            Exhausted::Memory => (
                Code::TooLarge,
                "this request needs more memory than one request may hold; send less at a time",
                ", or raise --max-in-flight",
            ),
            Exhausted::SharedMemory => (
                Code::Overloaded,
                "requests in flight hold all the memory they may; retry",
                ", or raise --max-in-flight",
            ),
        };
        Self::new(code, detail).advising(flag_advice)
    }
}
