//! The size limits, each a flag, and the 413 that names both the limit and its flag.

use crate::error::{Code, Error, Result};

/// One limit, with the flag that sets it.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The greatest count that is accepted.
    pub max: usize,
    /// How a server's refusal names the flag. Empty for a limit that cannot be changed.
    set_by: &'static str,
    /// What is counted, in the plural.
    unit: &'static str,
}

impl Limit {
    pub(crate) const fn fixed(max: usize, unit: &'static str) -> Self {
        Self { max, set_by: "", unit }
    }

    pub(crate) fn check(&self, count: usize) -> Result<()> {
        if count <= self.max { Ok(()) } else { Err(self.refusal(format!("{count} {}", self.unit))) }
    }

    /// The refusal for when counting stopped at the limit.
    pub(crate) fn exceeded(&self) -> Error {
        self.refusal(format!("too many {}", self.unit))
    }

    fn refusal(&self, found: String) -> Error {
        Error::new(Code::TooLarge, format!("{found}; the limit is {}", self.max)).advising(self.set_by)
    }
}

/// How a server's operator sets a limit.
#[cfg_attr(not(feature = "server"), expect(dead_code, reason = "the engine reads only the default"))]
pub struct Setting {
    pub flag: &'static str,
    pub variable: &'static str,
    pub default: usize,
    pub unit: &'static str,
}

impl Setting {
    /// On a 32-bit target, a default that does not fit becomes the greatest number that does.
    const fn new(flag: &'static str, variable: &'static str, default: u64, unit: &'static str) -> Self {
        let default = if default > usize::MAX as u64 { usize::MAX } else { default as usize };
        Self { flag, variable, default, unit }
    }
}

/// Declares each limit once: its field, flag, environment variable, default and unit.
macro_rules! limits {
    ($($field:ident, $flag:literal, $env:literal, $default:expr, $unit:literal;)*) => {
        /// The greatest sizes that calls accept. The default is that of a server with no flags.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub struct Limits {
            $(#[doc = concat!("The most ", $unit, ".")] pub $field: Limit,)*
        }

        impl Limits {
            /// Each limit's maximum is what `max` gives for its setting.
            pub(crate) fn from_settings(max: impl Fn(&Setting) -> usize) -> Self {
                Self {
                    $($field: Limit {
                        max: max(&Setting::new($flag, $env, $default, $unit)),
                        set_by: concat!(", set by --", $flag),
                        unit: $unit,
                    },)*
                }
            }
        }

        /// The setting of each limit.
        #[cfg(feature = "server")]
        pub const SETTINGS: &[Setting] = &[$(Setting::new($flag, $env, $default, $unit),)*];
    };
}

limits! {
    body, "max-body", "ZONEKEEPER_MAX_BODY", 64 << 20, "bytes in a request body";
    vertices, "max-vertices", "ZONEKEEPER_MAX_VERTICES", 1_000_000, "vertices in a zone";
    crossings, "max-crossings", "ZONEKEEPER_MAX_CROSSINGS", 1_000_000, "points where a zone's rings cross";
    zones, "max-zones", "ZONEKEEPER_MAX_ZONES", 1_000_000, "zones";
    total_vertices, "max-total-vertices", "ZONEKEEPER_MAX_TOTAL_VERTICES", 50_000_000, "vertices in all zones";
    total_bytes, "max-total-bytes", "ZONEKEEPER_MAX_TOTAL_BYTES", 4 << 30, "bytes in all definitions";
    copies, "max-copies", "ZONEKEEPER_MAX_COPIES", 100_000, "copies of worlds";
    points, "max-points", "ZONEKEEPER_MAX_POINTS", 1_000_000, "points, moves or shapes in a request or reply";
    spaced_points, "max-spaced-points", "ZONEKEEPER_MAX_SPACED_POINTS", 100_000, "points with min_distance";
    avoid, "max-avoid", "ZONEKEEPER_MAX_AVOID", 100_000, "avoid entries";
    queries, "max-queries", "ZONEKEEPER_MAX_QUERIES", 100_000, "movement queries in a request";
    reply_ids, "max-reply-ids", "ZONEKEEPER_MAX_REPLY_IDS", 10_000_000, "zone ids in one reply";
    properties, "max-properties", "ZONEKEEPER_MAX_PROPERTIES", 64 << 10, "bytes in a zone's properties";
    tags, "max-tags", "ZONEKEEPER_MAX_TAGS", 64, "tags on a zone";
    work, "max-work", "ZONEKEEPER_MAX_WORK", 2_000_000_000, "steps of work in a request, a step being about one edge test";
}

impl Default for Limits {
    fn default() -> Self {
        Self::from_settings(|setting| setting.default)
    }
}

impl Limits {
    /// The limit on a large import. GeoJSON has each zone's outline beside its definition, so it allows twice those.
    pub(crate) fn large_body(&self) -> Limit {
        let max = self.total_bytes.max.saturating_mul(2).saturating_add(self.body.max);
        Limit { max, unit: "bytes in a large import", ..self.total_bytes }
    }

    /// A compressed file may inflate to no more than could have been sent.
    pub(crate) fn inflated_file(&self) -> Limit {
        Limit { unit: "bytes in a file once it is inflated", ..self.body }
    }

    /// The reply to a batch may be no longer than its body could have been.
    pub(crate) fn batch_reply(&self) -> Limit {
        Limit { unit: "bytes in the reply to a batch", max: self.body.max.max(LEAST_BATCH_REPLY), ..self.body }
    }

    /// No limit at all, as for what was accepted earlier, perhaps under other limits.
    pub fn unlimited() -> Self {
        Self::from_settings(|_| usize::MAX)
    }
}

/// Keeps a small `--max-body` from refusing ordinary ticks.
const LEAST_BATCH_REPLY: usize = 1 << 20;

/// A name, tag, source or seed.
pub const TEXT: Limit = Limit::fixed(1024, "bytes of text");
