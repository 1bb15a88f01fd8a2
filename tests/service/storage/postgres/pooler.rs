//! Replicas behind PgBouncer.

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use super::{Database, psql};
use crate::harness::eventually;
use crate::storage::{ids, run, serve, square};

struct PgBouncer {
    url: String,
    child: Child,
    _folder: TempDir,
}

impl PgBouncer {
    fn start(database: &Database, mode: &str, backends: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::set_permissions(&folder, std::fs::Permissions::from_mode(0o755)).unwrap();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let ((user, password), (host, port)) =
            (database.login.split_once(':').unwrap(), database.address.split_once(':').unwrap());
        let settings = format!(
            "[databases]\n* = host={host} port={port} user={user} password={password}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
             listen_port = {}\nunix_socket_dir =\nauth_type = any\npool_mode = {mode}\ndefault_pool_size = {backends}\n",
            address.port()
        );
        let file = folder.path().join("pgbouncer.ini");
        std::fs::write(&file, settings).unwrap();
        // It refuses to run as root.
        let user = if file.metadata().unwrap().uid() == 0 { &["--user", "nobody"][..] } else { &[] };
        let child = Command::new("pgbouncer").args(user).arg(file).stderr(Stdio::null()).spawn().expect("pgbouncer");
        let bouncer = Self { url: database.url_at(&address.to_string()), child, _folder: folder };
        eventually("PgBouncer listens", || TcpStream::connect(address).is_ok());
        bouncer
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn replicas_listen_only_on_a_session_of_their_own_and_hear_of_writes_either_way() {
    const POLLING: &str = "found by polling";
    for (mode, backends) in [("transaction", 1), ("transaction", 5), ("session", 5)] {
        let database = Database::new();
        let bouncer = PgBouncer::start(&database, mode, backends);
        let [writer, reader] = [(); 2].map(|()| serve(&bouncer.url));
        writer.put("/zones/a", &square(1)).expect(201);
        eventually("the other replica has it", || ids(&reader) == ["a"]);
        assert_eq!(reader.log().contains(POLLING), mode == "transaction", "{mode}");
        if backends == 1 {
            assert_eq!(run(psql(&bouncer.url).args(["--command", "SELECT pg_listening_channels()"])), "");
        }
    }
    assert!(!Database::new().replica().log().contains(POLLING));
}
