//! Starts the real binary, calls it, and holds every reply to the spec and the log free of warnings.
//!
//! ```text
//! let app = TestApp::start();
//! app.put("/zones/pond", &json!({"polygon": [[0, 0], [4, 0], [0, 4]]})).expect(201);
//! assert_eq!(app.get("/zones/pond/contains?x=1&y=1").expect(200)["inside"], true);
//! app.get("/zones/pnod").expect_error(404, "zone_not_found");
//! app.request("POST", "/import").header("Authorization", "Bearer key").body(bytes).send();
//! ```

mod app;
mod call;
mod spec;
mod wire;

pub use app::{TestApp, app_with, eventually};
pub use call::{Reply, number};
pub use spec::{operations, resolve, spec, validator};
pub use wire::Wire;
