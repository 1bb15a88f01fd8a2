//! Keeps the store's own delays from ending matches.
//!
//! While the writer is held up, by a large write or by an outage, no heartbeat can be answered. So a world whose time
//! runs out during a long delay, or soon after it, is not deleted until as long again has passed.

use std::time::{Duration, SystemTime};

/// A shorter delay is an ordinary write.
const LONG_DELAY: Duration = Duration::from_secs(1);

/// All times are by the store's clock.
#[derive(Default)]
pub struct Grace {
    failing_since: Option<SystemTime>,
    /// When the last long delay began, and when the time that it earns ends.
    excused: Option<(SystemTime, SystemTime)>,
}

impl Grace {
    /// Notes a failed exchange with the back end.
    pub fn note_failure(&mut self, began: SystemTime) {
        self.failing_since.get_or_insert(began);
    }

    /// Notes an exchange that worked, which ends any outage.
    pub fn note_success(&mut self, began: SystemTime, ended: SystemTime) {
        let began = self.failing_since.take().unwrap_or(began);
        if let Some(delay) = ended.duration_since(began).ok().filter(|delay| *delay >= LONG_DELAY) {
            self.excused = Some((began, ended + delay));
        }
    }

    /// The worlds whose time had run out by the result may be deleted at `now`.
    pub fn cutoff(&self, now: SystemTime) -> SystemTime {
        let excused_since = self.excused.filter(|(_, until)| now < *until).map(|(began, _)| began);
        self.failing_since.into_iter().chain(excused_since).fold(now, SystemTime::min)
    }

    /// When to delete a world whose time runs out at `deadline`.
    pub fn postponed(&self, deadline: SystemTime) -> SystemTime {
        self.excused.filter(|(began, _)| deadline > *began).map_or(deadline, |(_, until)| deadline.max(until))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: f64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs_f64(seconds)
    }

    #[test]
    fn only_a_long_delay_postpones_expiry_and_only_for_as_long_again() {
        let mut grace = Grace::default();
        grace.note_success(at(1.0), at(1.5));
        assert_eq!(grace.cutoff(at(1.75)), at(1.75));

        grace.note_success(at(10.0), at(20.0));
        assert_eq!([grace.cutoff(at(29.0)), grace.cutoff(at(30.0))], [at(10.0), at(30.0)]);
        assert_eq!([9.0, 15.0, 31.0].map(|time| grace.postponed(at(time))), [9.0, 30.0, 31.0].map(at));
    }

    #[test]
    fn an_outage_counts_from_its_first_failure() {
        let mut grace = Grace::default();
        grace.note_failure(at(100.0));
        grace.note_failure(at(140.0));
        assert_eq!(grace.cutoff(at(150.0)), at(100.0));
        grace.note_success(at(150.0), at(150.0));
        assert_eq!([grace.cutoff(at(199.0)), grace.cutoff(at(200.0))], [at(100.0), at(200.0)]);
    }
}
