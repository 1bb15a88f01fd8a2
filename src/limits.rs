//! The size limits, each a flag, and the 413 that names both the limit and its flag.

use crate::error::{Code, Error, Result};

/// One limit, with the flag that sets it.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub max: usize,
    /// Absent for a limit that cannot be changed.
    flag: Option<&'static str>,
    /// What is counted, in the plural.
    unit: &'static str,
}

impl Limit {
    pub const fn fixed(max: usize, unit: &'static str) -> Self {
        Self { max, flag: None, unit }
    }

    pub fn check(&self, count: usize) -> Result<()> {
        if count <= self.max { Ok(()) } else { Err(self.refusal(format!("{count} {}", self.unit))) }
    }

    /// The refusal for when counting stopped at the limit.
    pub fn exceeded(&self) -> Error {
        self.refusal(format!("too many {}", self.unit))
    }

    fn refusal(&self, found: String) -> Error {
        let set_by = self.flag.map(|flag| format!(", set by --{flag}")).unwrap_or_default();
        Error::new(Code::TooLarge, format!("{found}; the limit is {}{set_by}", self.max))
    }
}

/// Declares each limit once: its field, flag, environment variable, default and unit.
macro_rules! limits {
    ($($field:ident, $flag:literal, $env:literal, $default:expr, $unit:literal;)*) => {
        #[derive(Clone, Debug)]
        pub struct Limits {
            $(pub $field: Limit,)*
        }

        #[derive(Clone, Debug, clap::Args)]
        #[command(next_help_heading = "Limits", about = None, long_about = None)]
        pub struct LimitFlags {
            $(
                #[arg(long = $flag, env = $env, value_name = "N", default_value_t = $default)]
                #[arg(help = concat!("The most ", $unit))]
                $field: usize,
            )*
        }

        impl Default for Limits {
            fn default() -> Self {
                LimitFlags { $($field: $default,)* }.into()
            }
        }

        impl Limits {
            /// For what was accepted earlier, perhaps under other limits.
            pub fn unlimited() -> Self {
                LimitFlags { $($field: usize::MAX,)* }.into()
            }
        }

        impl From<LimitFlags> for Limits {
            fn from(flags: LimitFlags) -> Self {
                Self { $($field: Limit { max: flags.$field, flag: Some($flag), unit: $unit },)* }
            }
        }
    };
}

limits! {
    body, "max-body", "ZONEKEEPER_MAX_BODY", 64 << 20, "bytes in a request body";
    vertices, "max-vertices", "ZONEKEEPER_MAX_VERTICES", 1_000_000, "vertices in a zone";
    crossings, "max-crossings", "ZONEKEEPER_MAX_CROSSINGS", 1_000_000, "points where a zone's rings cross";
    zones, "max-zones", "ZONEKEEPER_MAX_ZONES", 1_000_000, "zones";
    total_vertices, "max-total-vertices", "ZONEKEEPER_MAX_TOTAL_VERTICES", 50_000_000, "vertices in all zones";
    total_bytes, "max-total-bytes", "ZONEKEEPER_MAX_TOTAL_BYTES", 4 << 30, "bytes in all definitions";
    points, "max-points", "ZONEKEEPER_MAX_POINTS", 1_000_000, "points or moves in a request or reply";
    spaced_points, "max-spaced-points", "ZONEKEEPER_MAX_SPACED_POINTS", 100_000, "points with min_distance";
    avoid, "max-avoid", "ZONEKEEPER_MAX_AVOID", 100_000, "avoid entries";
    queries, "max-queries", "ZONEKEEPER_MAX_QUERIES", 100_000, "movement queries in a request";
    reply_ids, "max-reply-ids", "ZONEKEEPER_MAX_REPLY_IDS", 10_000_000, "zone ids in one reply";
    properties, "max-properties", "ZONEKEEPER_MAX_PROPERTIES", 64 << 10, "bytes in a zone's properties";
    tags, "max-tags", "ZONEKEEPER_MAX_TAGS", 64, "tags on a zone";
    work, "max-work", "ZONEKEEPER_MAX_WORK", 2_000_000_000, "steps of work in a request, a step being about one edge test";
}

/// A name, tag, source or seed.
pub const TEXT: Limit = Limit::fixed(1024, "bytes of text");
