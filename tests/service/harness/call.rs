//! One request, and its reply.

use serde_json::Value;
use ureq::http::{HeaderMap, Request, request};

use super::TestApp;
use super::spec::check;

pub struct Call<'a> {
    app: &'a TestApp,
    request: request::Builder,
    body: Option<Vec<u8>>,
}

impl<'a> Call<'a> {
    pub(super) fn new(app: &'a TestApp, method: &str, path: &str) -> Self {
        Self { app, request: Request::builder().method(method).uri(app.url() + path), body: None }
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        Self { request: self.request.header(name, value), ..self }
    }

    pub fn key(self, key: &str) -> Self {
        self.header("Authorization", &format!("Bearer {key}"))
    }

    pub fn body(self, body: impl Into<Vec<u8>>) -> Self {
        Self { body: Some(body.into()), ..self }
    }

    pub fn json(self, body: &Value) -> Self {
        self.header("Content-Type", "application/json").body(body.to_string())
    }

    #[track_caller]
    pub fn send(self) -> Reply {
        self.try_send().expect("the server should reply")
    }

    /// For tests in which the connection may break.
    #[track_caller]
    pub fn try_send(self) -> Result<Reply, ureq::Error> {
        let request = self.request.body(())?;
        let (method, path) = (request.method().to_string(), request.uri().path().to_owned());
        let response = match self.body {
            Some(body) => self.app.agent.run(request.map(|()| body)),
            None => self.app.agent.run(request),
        };
        let (parts, mut body) = response?.into_parts();
        let body = body.with_config().limit(u64::MAX).read_to_vec()?;
        let reply = Reply { status: parts.status.as_u16(), headers: parts.headers, body };
        check(&method, &path, &reply);
        Ok(reply)
    }
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    /// The revision that its `ETag` starts with.
    pub fn etag_revision(&self) -> Option<&str> {
        self.header("etag")?.strip_prefix('"')?.split('-').next()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|cause| panic!("{cause}: {:.500}", self.text()))
    }

    /// Asserts the status, and gives the body if it is JSON.
    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{:.500}", self.text());
        if self.header("content-type").is_some_and(|kind| kind.ends_with("json")) { self.json() } else { Value::Null }
    }

    /// Asserts the status and the error code, and gives the problem.
    #[track_caller]
    pub fn expect_error(&self, status: u16, code: &str) -> Value {
        let problem = self.expect(status);
        assert_eq!(problem["code"], code, "{problem}");
        assert_eq!(problem["status"], status);
        problem
    }
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}
