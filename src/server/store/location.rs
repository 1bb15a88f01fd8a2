//! Where the zones are kept: the value of `--store`.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::OpenError;
use super::postgres::Url;

/// Neither `Display` nor `Debug` shows a password, and no error in parsing repeats the text.
#[derive(Clone)]
pub enum StoreLocation {
    Memory,
    Sqlite(PathBuf),
    Postgres(Box<Url>),
}

impl FromStr for StoreLocation {
    type Err = OpenError;

    fn from_str(text: &str) -> Result<Self, OpenError> {
        let refuse = |why: &str| OpenError(format!("--store {why}"));
        let scheme = text.trim().split_once("://").map(|(scheme, rest)| (scheme.to_ascii_lowercase(), rest));
        match scheme {
            Some((scheme, rest)) if scheme == "postgres" || scheme == "postgresql" => {
                Url::parse(rest).map(|url| Self::Postgres(url.into())).map_err(|why| refuse(&why))
            }
            // Taken as a file's name, a mistyped URL would put its password in the log.
            None if !(text.contains("password=") || text.starts_with("postgres:") || text.starts_with("host=")) => {
                match text {
                    "" => Err(refuse("is empty; give a file's path, memory, or a postgres:// URL")),
                    "memory" | ":memory:" => Ok(Self::Memory),
                    path => Ok(Self::Sqlite(path.into())),
                }
            }
            _ => Err(refuse("must be a file's path, memory, or a URL like postgres://user:password@host/database")),
        }
    }
}

impl fmt::Display for StoreLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => f.write_str("memory"),
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(url) => url.fmt(f),
        }
    }
}

impl fmt::Debug for StoreLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_told_apart_and_shown_without_its_password() {
        for (text, shown) in [
            ("memory", "memory"),
            (":memory:", "memory"),
            ("./memory", "./memory"),
            (r"C:\data\zones.db", r"C:\data\zones.db"),
            ("postgres://ann:hunter2@db/zones", "postgres://ann@db:5432/zones"),
            ("postgresql://ann@db:6432/zones?password=hunter2\n", "postgres://ann@db:6432/zones"),
            ("POSTGRES://ann:hun@ter2@[::1],b/zones", "postgres://ann@[::1]:5432,b:5432/zones"),
        ] {
            assert_eq!(format!("{:?}", text.parse::<StoreLocation>().unwrap()), shown);
        }
    }

    #[test]
    fn a_refusal_names_the_cause_and_repeats_no_secret() {
        for (text, cause) in [
            ("", "is empty"),
            ("mysql://ann:hunter2@db/zones", "must be"),
            ("postgres:/ann:hunter2@db/zones", "must be"),
            ("host=db user=ann password=hunter2", "must be"),
            ("postgres://ann:hunter2/zones", "port"),
            ("postgres://ann:x?hunter2=y@db/zones", "percent-encode"),
            ("postgres://ann:12/hunter2@db/zones", "percent-encode"),
            ("postgres://ann@db/zones?password=x&hunter2=y", "unknown parameter"),
            ("postgres://ann:hunter2@db/zones?sslmod=require", "did you mean sslmode"),
            ("postgres://ann:hunter2@db/zones?sslmode=on", "verify-full"),
            ("postgres://ann:hunter2@db/zones?sslmode=require&sslrootcert=system", "verify-full"),
        ] {
            let error = text.parse::<StoreLocation>().unwrap_err().to_string();
            assert!(error.contains(cause) && !error.contains("hunter2"), "{text}: {error}");
        }
    }
}
