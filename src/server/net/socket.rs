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
    /// A request has been read, and its reply is not wholly sent.
    pub owes_reply: AtomicBool,
    /// All of that reply has been handed to hyper, so the next flush completes it.
    pub reply_ended: AtomicBool,
    /// The client is not taking what there is to send.
    pub blocked: AtomicBool,
    /// Bytes sent since the last check.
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
        if !activity.owes_reply.load(Relaxed) {
            return Poll::Ready(Ok(withhold_bare_refusal(slices)));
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

    /// hyper flushes once it has written all that it holds, and reads no further request before that.
    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        if self.activity.reply_ended.load(Relaxed) {
            self.activity.owes_reply.store(false, Relaxed);
        }
        Poll::Ready(Ok(()))
    }

    /// Left to the connection, which may have a last reply to send.
    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

/// Drops what hyper writes when no request awaits a reply, and gives its length.
///
/// That can only be hyper's own refusal of a request that it could not parse. It has no body, and no setting turns it off.
/// hyper returns the parse error only once it believes the refusal sent, and from that error `connection` sends a
/// refusal that names the cause.
fn withhold_bare_refusal(slices: &[IoSlice<'_>]) -> usize {
    slices.iter().map(|slice| slice.len()).sum()
}
