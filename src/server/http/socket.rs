//! A TCP stream that notes how its client is getting on, so that timeouts need no timer for each request.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

/// Up to this many bytes, joining a reply's head and body costs less than the kernel takes to gather them.
const SHORT_REPLY: usize = 512;

/// What is going on in one connection. Only its own task touches this; the atomics just let that task change threads.
#[derive(Default)]
pub struct Activity {
    /// Bytes have come since the last reply, and are not yet a request.
    pub reading_head: AtomicBool,
    /// A request has been read, and its reply has not begun.
    pub handling: AtomicBool,
    /// The client is not taking what there is to send.
    pub blocked: AtomicBool,
    /// Bytes sent since the last look.
    pub sent: AtomicUsize,
}

pub struct Socket<'a> {
    pub stream: &'a mut TcpStream,
    pub activity: &'a Activity,
}

impl AsyncRead for Socket<'_> {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let poll = Pin::new(&mut *self.stream).poll_read(cx, buffer);
        if buffer.filled().len() > before && !self.activity.handling.load(Relaxed) {
            self.activity.reading_head.store(true, Relaxed);
        }
        poll
    }
}

impl AsyncWrite for Socket<'_> {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let activity = self.activity;
        if let [only] = slices
            && is_bare_refusal(only)
        {
            return Poll::Ready(Ok(only.len()));
        }
        let stream = Pin::new(&mut *self.stream);
        let poll = match slices {
            [head, body] if head.len() + body.len() <= SHORT_REPLY => {
                let mut whole = [0; SHORT_REPLY];
                let whole = &mut whole[..head.len() + body.len()];
                whole[..head.len()].copy_from_slice(head);
                whole[head.len()..].copy_from_slice(body);
                stream.poll_write(cx, whole)
            }
            _ => stream.poll_write_vectored(cx, slices),
        };
        activity.blocked.store(poll.is_pending(), Relaxed);
        if let Poll::Ready(Ok(count)) = poll {
            activity.sent.store(activity.sent.load(Relaxed).saturating_add(count), Relaxed);
            activity.reading_head.store(false, Relaxed);
        }
        poll
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    /// Left to the connection, which may have a last reply to send.
    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

/// Whether this is the empty 4xx that hyper writes for a request that it cannot parse. It has no hook to change that,
/// so the reply is dropped here, and the connection sends one that says what is wrong. Ours always have a body.
fn is_bare_refusal(bytes: &[u8]) -> bool {
    const EMPTY: &[u8] = b"\r\ncontent-length: 0\r\n";
    bytes.starts_with(b"HTTP/1.1 4") && bytes.ends_with(b"\r\n\r\n") && bytes.windows(EMPTY.len()).any(|at| at == EMPTY)
}
