//! Stands in for `crate::server`: the files of the server that a mirror compiles too, and the mirror's own version of
//! what else they import.

pub use self::shared::encode;

#[path = "../server"]
mod shared {
    pub mod encode;
}

#[path = "../server/http"]
pub mod http {
    pub mod composed;
    pub mod extract;
    pub mod lane;
    pub mod memory;
    pub mod options;
    pub mod packed;
    pub mod problem;
    pub mod reply;
    pub mod schemas;
    pub mod seeding;

    pub mod routes {
        mod contains;
        mod movement;
        mod sample;
        mod tracking;
        mod zones;

        use crate::mirror::dispatch::Routes;

        /// Every route that asks about one world.
        pub fn all() -> Routes {
            let resources = [contains::router(), movement::router(), sample::router(), tracking::router()];
            resources.into_iter().fold(zones::reads(), Routes::merge)
        }
    }

    pub(crate) use crate::mirror::dispatch as declare;
    pub use crate::mirror::host::{App, body, lanes, random, stream};
}
