//! The timeouts of a connection, found by looking at its activity now and then.
//!
//! hyper's header timeout also runs while a connection is unused, and a timeout on each write never catches a reader
//! that takes a few bytes at a time.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::service::Service;
use super::socket::Activity;
use crate::server::flags::LoadFlags;

/// A client that reads more slowly than this, 1 Mbit/s, is falling behind.
const MIN_BYTES_A_SECOND: f64 = 125_000.0;

/// A timeout that has passed.
pub enum Timeout {
    Idle,
    SlowHead,
    SlowReader,
}

/// How long the connection has been in each state that has a timeout, to within a tick.
#[derive(Default)]
pub struct Watch {
    /// The time between checks.
    pub tick: Duration,
    idle: Duration,
    head: Duration,
    behind: Duration,
}

impl Watch {
    pub fn new(load: &LoadFlags) -> Self {
        let shortest = load.header_timeout.min(load.reply_timeout).min(load.idle_timeout);
        Self { tick: (shortest / 10).clamp(Duration::from_millis(5), Duration::from_secs(1)), ..Self::default() }
    }

    /// Call it once a tick.
    pub fn check(&mut self, activity: &Activity, service: &Service) -> Option<Timeout> {
        let (load, tick) = (&service.load, self.tick);
        let sent = activity.sent.swap(0, Relaxed);
        let blocked = activity.blocked.load(Relaxed);
        let reading_head = activity.reading_head.load(Relaxed);
        let waiting = sent == 0 && !blocked && !activity.handling.load(Relaxed);

        self.head = if waiting && reading_head { self.head + tick } else { Duration::ZERO };
        self.idle = if waiting && !reading_head { self.idle + tick } else { Duration::ZERO };
        let earned = Duration::from_secs_f64(sent as f64 / MIN_BYTES_A_SECOND);
        self.behind = if blocked { (self.behind + tick).saturating_sub(earned) } else { Duration::ZERO };

        // At the cap, unused connections make way, so that hoarding them locks nobody out for long.
        let crowded = service.is_at_connection_cap();
        if self.behind > load.reply_timeout {
            Some(Timeout::SlowReader)
        } else if self.head > load.header_timeout {
            Some(Timeout::SlowHead)
        } else {
            let longest_idle = if crowded { load.idle_timeout.min(load.header_timeout) } else { load.idle_timeout };
            (self.idle > longest_idle).then_some(Timeout::Idle)
        }
    }
}
