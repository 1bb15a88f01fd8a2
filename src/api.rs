//! Every route that needs no socket and no store, as a synchronous call. Not a stable interface.
//!
//! An operation is a function in `operations`. It takes a `Request` and a `Budget`, and gives either a `Plan`, which is a
//! reply or says what the reply still needs, or a `Write`. A *host* carries those out, and has no rule of its own: the
//! server chooses a thread for each part, and an [`Engine`] does all of it on the spot.
//!
//! `read` has what requests are read into, and `reply` what replies are written with.

mod engine;
pub(crate) mod operations;
pub mod plan;
pub mod read;
pub mod reply;
pub mod route;
mod schemas;

pub use self::engine::{Answer, Engine, Question, WatchedZone};
pub use self::operations::movement::plain::{Alone, Moves};
