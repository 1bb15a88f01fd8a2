//! The service's behaviour, tested through HTTP against the real binary. One module per topic.

mod harness;

mod openapi;
