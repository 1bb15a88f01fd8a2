//! Request bodies with a `Content-Encoding`. A handler reads the decoded bytes, so its limits apply to those.
//!
//! `tower-http` has a layer for this, but it drops, with no error, all that follows the first member of a gzip file.

use std::io;

use async_compression::tokio::bufread::GzipDecoder;
use axum::body::Body;
use axum::extract::Request;
use axum::http::header::CONTENT_ENCODING;
use futures_util::TryStreamExt;
use http_body::Body as _;
use tokio_util::io::{ReaderStream, StreamReader};

use crate::error::{Code, Error, Result};

const PIECE_BYTES: usize = 64 << 10;

/// The same request, whose body is decoded as it is read.
pub fn decoded(request: Request) -> Result<Request> {
    let coding = request.headers().get(CONTENT_ENCODING).filter(|_| !request.body().is_end_stream());
    match coding.map(|coding| coding.as_bytes().to_ascii_lowercase()).as_deref() {
        None | Some(b"identity") => Ok(request),
        Some(b"gzip") => Ok(request.map(|body| {
            let mut decoder = GzipDecoder::new(StreamReader::new(body.into_data_stream().map_err(io::Error::other)));
            decoder.multiple_members(true);
            Body::from_stream(ReaderStream::with_capacity(decoder, PIECE_BYTES))
        })),
        Some(_) => {
            let detail = "Content-Encoding may be gzip or identity; leave it out unless the body is compressed";
            Err(Error::new(Code::UnsupportedEncoding, detail))
        }
    }
}
