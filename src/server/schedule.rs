//! Which thread each part of a request runs on, and the time and memory that it may take. It starts in `dispatch`.

pub mod area_state;
mod areas;
pub mod deadline;
mod dispatch;
pub mod jobs;
mod lanes;
pub mod memory;
mod pool;
pub mod priority;
mod stream;
mod turns;
