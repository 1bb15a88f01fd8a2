//! The service's behaviour, tested through HTTP against the real binary. One module per topic.

mod harness;

mod access;
mod events;
mod load;
mod locate;
mod memory_cap;
mod movement;
mod openapi;
mod operation;
mod transitions;
mod sample;
