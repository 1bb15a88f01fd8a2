//! Logging in: TLS, and keeping the password secret.

use super::{Database, administer, restart_cluster};
use crate::harness::TestApp;
use crate::storage::{required, square};

/// Whether a replica's connection is encrypted, or why it would not start.
fn is_encrypted(database: &Database, url: &str) -> Result<bool, String> {
    let name = format!("replica{}", rand::random::<u32>());
    let _replica = TestApp::try_spawn(TestApp::command(&["--store", &format!("{url}&application_name={name}")]))?;
    let query =
        format!("SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = '{name}'");
    Ok(database.sql(&query) == "t")
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_sslmode_checks_what_it_does_in_libpq() {
    let database = Database::new();
    let certificates = required("ZONEKEEPER_TEST_POSTGRES_CERTS");
    let named = database.url_at(&database.address.replace("127.0.0.1", "localhost"));
    let numbered = database.url();
    for (url, parameters, expected) in [
        (&numbered, "", Ok(true)),
        (&numbered, "sslmode=disable", Ok(false)),
        (&numbered, "sslmode=require&channel_binding=require", Ok(true)),
        (&numbered, "sslmode=prefer&sslrootcert=CERTS/other-ca.crt", Ok(false)),
        (&numbered, "sslmode=require&sslrootcert=CERTS/other-ca.crt", Err("UnknownIssuer")),
        (&numbered, "sslmode=verify-ca&sslrootcert=CERTS/ca.crt", Ok(true)),
        (&numbered, "sslmode=verify-ca&sslrootcert=CERTS/other-ca.crt", Err("UnknownIssuer")),
        (&numbered, "sslmode=verify-full&sslrootcert=CERTS/ca.crt", Err("not valid for name")),
        (&named, "sslmode=verify-full&sslrootcert=CERTS/ca.crt", Ok(true)),
        (&named, "sslmode=verify-full&sslrootcert=CERTS/other-ca.crt", Err("UnknownIssuer")),
        (&named, "sslmode=verify-full", Err("UnknownIssuer")),
        (&named, "sslmode=verify-full&sslrootcert=CERTS/missing.crt", Err("missing.crt")),
        (&named, "sslmode=verify-full&sslrootcert=CERTS/ca.key", Err("as PEM")),
    ] {
        match (is_encrypted(&database, &format!("{url}?{}", parameters.replace("CERTS", &certificates))), expected) {
            (Err(refusal), Err(cause)) if refusal.contains(cause) => {}
            (found, _) => assert_eq!(found, expected.map_err(String::from), "{parameters}"),
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn certificates_made_as_in_the_postgresql_manual_are_taken() {
    let database = Database::with_cluster_to_itself();
    let certificates = required("ZONEKEEPER_TEST_POSTGRES_CERTS");
    let present = |certificate: &str, key: &str| {
        administer(&format!("ALTER SYSTEM SET ssl_cert_file = '{certificates}/{certificate}.crt'"));
        administer(&format!("ALTER SYSTEM SET ssl_key_file = '{certificates}/{key}.key'"));
        restart_cluster();
    };
    let connect = |host: &str, parameters: &str| {
        let url = database.url_at(&database.address.replace("127.0.0.1", host));
        is_encrypted(&database, &format!("{url}?{}", parameters.replace("CERTS", &certificates)))
    };
    present("self-signed", "self-signed");
    let own_root = "sslmode=verify-full&sslrootcert=CERTS/self-signed.crt";
    let (named, numbered) = (connect("localhost", own_root), connect("127.0.0.1", own_root));
    let untrusted = connect("localhost", "sslmode=verify-ca&sslrootcert=CERTS/ca.crt");
    present("version-1", "server");
    let version_1 = connect("localhost", "sslmode=require");
    present("server", "server");

    assert_eq!((named, version_1), (Ok(true), Ok(true)));
    assert!(numbered.unwrap_err().contains("not valid for name"));
    assert!(untrusted.unwrap_err().contains("invalid peer certificate"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_user_may_log_in_by_certificate_or_be_allowed_plain_text_only() {
    let database = Database::new();
    let certificates = required("ZONEKEEPER_TEST_POSTGRES_CERTS");
    administer("DROP ROLE IF EXISTS certified, plain");
    administer("CREATE ROLE certified LOGIN SUPERUSER; CREATE ROLE plain LOGIN SUPERUSER PASSWORD 'p@ss/w?rd'");
    let log_in = |login: &str, parameters: &str| {
        is_encrypted(&database, &format!("postgres://{login}@{}/{}?{parameters}", database.address, database.name))
    };
    let identity = format!("sslcert={certificates}/client.crt&sslkey={certificates}/client.key");
    assert_eq!(log_in("certified", &identity), Ok(true));
    assert!(log_in("certified", "").unwrap_err().contains("client certificate"));
    assert_eq!(log_in("plain:p@ss%2Fw%3Frd", ""), Ok(false));
    assert!(log_in("plain:p@ss%2Fw%3Frd", "sslmode=require").unwrap_err().contains("pg_hba.conf"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_password_is_in_no_log_and_may_come_from_the_environment() {
    let database = Database::new();
    let (user, password) = database.login.split_once(':').unwrap();
    let mut command = TestApp::command(&["--store", &database.url()]);
    command.env("RUST_LOG", "trace");
    let replica = TestApp::spawn(command);
    replica.put("/zones/a", &square(1)).expect(201);
    assert!(!replica.log().contains(password));

    let without_password = database.url().replace(&database.login, user);
    let mut command = TestApp::command(&["--store", &without_password]);
    command.env("PGPASSWORD", password);
    TestApp::spawn(command).get("/zones/a").expect(200);

    let refusal = TestApp::refusal(&["--store", &database.url().replace(password, "hunter2")]);
    assert!(refusal.contains("password authentication failed") && !refusal.contains("hunter2"), "{refusal}");
}

#[test]
fn the_password_is_in_no_help_or_refusal() {
    let url = "postgres://ann:hunter2@127.0.0.1:1/zones?sslmode=wrong";
    for arguments in [&["--help"][..], &["serve", "--help"], &["backup", "--help"], &[], &["--store", url]] {
        let output = TestApp::command(arguments).env("ZONEKEEPER_STORE", url).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("--store") && !text.contains("hunter2"), "{text}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_that_cannot_hold_every_id_is_refused() {
    let database = Database::new();
    administer(&format!("DROP DATABASE {}", database.name));
    administer(&format!("CREATE DATABASE {} ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0", database.name));
    assert!(TestApp::refusal(&["--store", &database.url()]).contains("encoding is LATIN1"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_user_that_may_not_create_tables_is_told_what_to_grant() {
    let database = Database::new();
    administer("DROP ROLE IF EXISTS guest");
    administer("CREATE ROLE guest LOGIN PASSWORD 'guest'");
    database.sql("REVOKE CREATE ON SCHEMA public FROM PUBLIC");
    let url = database.url().replace(&database.login, "guest:guest");
    assert!(TestApp::refusal(&["--store", &url]).contains("GRANT USAGE, CREATE ON SCHEMA public TO"));
    database.sql("GRANT USAGE, CREATE ON SCHEMA public TO guest");
    TestApp::with_flags(&["--store", &url]).put("/zones/a", &square(1)).expect(201);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn urls_that_libpq_takes_connect() {
    let database = Database::new();
    let (host, port) = database.address.split_once(':').unwrap();
    let parameters = "target_session_attrs=primary&keepalives_count=3&gssencmode=disable&client_encoding=UTF8&sslsni=0";
    let url = format!("{}?port={port}&ssl=true&{parameters}", database.url_at(host));
    assert_eq!(is_encrypted(&database, &url), Ok(true));

    let mut command = TestApp::command(&["--store", &database.url().replace(&database.name, "")]);
    command.env("PGDATABASE", &database.name);
    TestApp::spawn(command).put("/zones/a", &square(1)).expect(201);
    assert_eq!(database.sql("SELECT id FROM zonekeeper_zones"), "a");
}
