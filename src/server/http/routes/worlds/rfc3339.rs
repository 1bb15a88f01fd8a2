//! Writes a time as RFC 3339 does, in UTC and to the millisecond.

use std::time::SystemTime;

const SECONDS_IN_A_DAY: u64 = 86_400;

pub fn format(time: SystemTime) -> String {
    let since_1970 = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let (year, month, day) = date(since_1970.as_secs() / SECONDS_IN_A_DAY);
    let seconds = since_1970.as_secs() % SECONDS_IN_A_DAY;
    let (hour, minute, second, millis) = (seconds / 3600, seconds / 60 % 60, seconds % 60, since_1970.subsec_millis());
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{millis:03}Z")
}

/// The Gregorian year, month and day of a day counted from 1970-01-01.
fn date(days: u64) -> (u64, u64, u64) {
    /// The calendar repeats after this many days, which are 400 years.
    const CYCLE_DAYS: u64 = 146_097;
    let is_leap = |year: u64| year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let (mut year, mut days) = (1970 + days / CYCLE_DAYS * 400, days % CYCLE_DAYS);
    while let Some(rest) = days.checked_sub(365 + u64::from(is_leap(year))) {
        (year, days) = (year + 1, rest);
    }
    let mut month = 1;
    for length in [31, 28 + u64::from(is_leap(year)), 31, 30, 31, 30, 31, 31, 30, 31, 30] {
        let Some(rest) = days.checked_sub(length) else { break };
        (month, days) = (month + 1, rest);
    }
    (year, month, days + 1)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn times_around_leap_days_and_new_years_are_those_of_gnu_date() {
        for (millis, text) in [
            (0, "1970-01-01T00:00:00.000Z"),
            (951_868_799_999, "2000-02-29T23:59:59.999Z"),
            (1_735_689_599_001, "2024-12-31T23:59:59.001Z"),
            (1_735_689_600_000, "2025-01-01T00:00:00.000Z"),
            (4_107_542_400_000, "2100-03-01T00:00:00.000Z"),
        ] {
            assert_eq!(format(SystemTime::UNIX_EPOCH + Duration::from_millis(millis)), text);
        }
    }
}
