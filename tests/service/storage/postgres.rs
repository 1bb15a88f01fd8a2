//! Replicas that share a real PostgreSQL. `.ci/with-postgres` provides one.

mod chaos;
mod connecting;
mod outages;
mod pooler;
mod proxy;
mod replicas;
mod restores;

use std::path::Path;
use std::process::Command;
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use self::proxy::Proxy;
use super::{UNAVAILABLE, assert_answers_as_released, copy_and_leave, released_stores, required, run, serve};
use crate::harness::TestApp;

/// Held for writing by a test that restarts the server, and for reading by the rest.
static CLUSTER: RwLock<()> = RwLock::new(());

/// An empty database, dropped with this.
pub struct Database {
    name: String,
    /// The user and password, with a colon between.
    login: String,
    /// The host and port.
    address: String,
    _claim: (Option<RwLockReadGuard<'static, ()>>, Option<RwLockWriteGuard<'static, ()>>),
}

impl Database {
    pub fn new() -> Self {
        Self::create((Some(CLUSTER.read().unwrap_or_else(|poison| poison.into_inner())), None))
    }

    /// A database with what `pg_dump` wrote to this file.
    pub fn from_dump(dump: &Path) -> Self {
        let database = Self::new();
        run(psql(&database.url()).arg("--file").arg(dump));
        database
    }

    fn with_cluster_to_itself() -> Self {
        Self::create((None, Some(CLUSTER.write().unwrap_or_else(|poison| poison.into_inner()))))
    }

    fn create(claim: (Option<RwLockReadGuard<'static, ()>>, Option<RwLockWriteGuard<'static, ()>>)) -> Self {
        let url = required("ZONEKEEPER_TEST_POSTGRES");
        let (login, rest) = url.split_once("://").unwrap().1.rsplit_once('@').unwrap();
        let name = format!("zonekeeper_{:08x}", rand::random::<u32>());
        administer(&format!("CREATE DATABASE {name}"));
        Self { name, login: login.into(), address: rest.split('/').next().unwrap().into(), _claim: claim }
    }

    pub fn url(&self) -> String {
        self.url_at(&self.address)
    }

    fn url_at(&self, address: &str) -> String {
        format!("postgres://{}@{address}/{}", self.login, self.name)
    }

    #[track_caller]
    fn sql(&self, statements: &str) -> String {
        run(psql(&self.url()).args(["--command", statements]))
    }

    fn replica(&self) -> TestApp {
        serve(&self.url())
    }

    fn proxy(&self) -> Proxy {
        Proxy::start(&self.address)
    }

    /// In plain text, so that the proxy can see where to interfere.
    fn replica_behind(&self, proxy: &Proxy) -> TestApp {
        let app = serve(&format!("{}?sslmode=disable", self.url_at(&proxy.address.to_string())));
        app.allow_warning(UNAVAILABLE);
        app
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            administer(&format!("DROP DATABASE {} WITH (FORCE)", self.name));
        }
    }
}

fn psql(url: &str) -> Command {
    let mut command = Command::new("psql");
    command.args(["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1", url]);
    command
}

#[track_caller]
fn administer(statement: &str) {
    run(psql(&required("ZONEKEEPER_TEST_POSTGRES")).args(["--command", statement]));
}

/// Only for a test that has the cluster to itself.
fn restart_cluster() {
    run(Command::new("bash").args(["-c", &required("ZONEKEEPER_TEST_POSTGRES_RESTART")]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_stores_of_earlier_releases_open_and_give_the_same_answers() {
    for dump in released_stores("sql") {
        let database = Database::from_dump(&dump);
        let replica = database.replica();
        assert_answers_as_released(&replica, &dump);
        let copy = copy_and_leave(&replica);
        assert_eq!(database.replica().get("/export?world=new").text(), copy);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_manual_moves_zones_to_a_replica() {
    let database = Database::new();
    crate::manual::follow_the_page_on_replicas(&database.url());
    assert_eq!(database.replica().get("/zones/pond/contains?x=15&y=20").expect(200)["inside"], true);
}
