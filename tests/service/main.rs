//! The service's behaviour, tested through HTTP against the real binary. One module per topic.

mod harness;

mod access;
mod bad_input;
mod cases;
mod changes;
mod compose;
mod contains;
mod conventions;
mod corpus;
mod definitions;
mod events;
mod golden;
mod import;
mod load;
mod locate;
mod manual;
mod map;
mod memory_cap;
mod movement;
mod nearby;
mod openapi;
mod operation;
mod overlap;
mod packed_tick;
mod patching;
mod release;
mod sample;
mod shapes;
mod storage;
mod tiles;
mod transitions;
mod warnings;
mod worlds;
mod zones;
