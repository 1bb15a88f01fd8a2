//! Reads a number of the usual form, such as `-1234.567890123456`, with no loop over its digits.
//!
//! A general parser loops over the digits, and a processor guesses the end of each loop wrong. That is most of its
//! time on coordinates, whose lengths vary at random. Here eight digits at a time are read as one integer (SWAR), as in
//! Lemire, "Number Parsing at a Gigabyte per Second" (2021). See "Build choices" in `docs/performance.md`.

/// The bytes that are looked at: a sign, 7 digits, a point, 16 digits and what follows, with room to spare.
pub(super) const WINDOW: usize = 32;

/// The correctly rounded number that `text` starts with, and its length. `None` leaves it to a general parser: it is
/// not JSON, or has an exponent or too many digits, or is tiny, or is too near the middle of two doubles to call.
#[inline(always)]
pub(super) fn read(text: &[u8; WINDOW]) -> Option<(f64, usize)> {
    let sign = usize::from(text[0] == b'-');
    let (digits, count) = leading_digits(text, sign)?;
    if !(1..8).contains(&count) || (count > 1) & (text[sign] == b'0') {
        return None;
    }
    let whole = value_of(digits << (8 * (8 - count)));
    let mut length = sign + count;
    let mut size = whole as i64 as f64;
    if text[length] == b'.' {
        let (first, first_count @ 1..) = leading_digits(text, length + 1)? else { return None };
        if first_count < 8 {
            // Both numbers are exact as doubles, so dividing them rounds once.
            size = (whole * 100_000_000 + value_of(first)) as i64 as f64 / 1e8;
            length += 1 + first_count;
        } else {
            let (second, second_count) = leading_digits(text, length + 9)?;
            size = nearest_double(whole, value_of(first) * 100_000_000 + value_of(second))?;
            length += 9 + second_count;
        }
    }
    let has_ended = !matches!(text.get(length)?, b'0'..=b'9' | b'e' | b'E');
    has_ended.then_some((f64::from_bits(size.to_bits() | (sign as u64) << 63), length))
}

/// Up to eight digits from `start` on, one to a byte and the first lowest, padded with zeros; and how many they are.
#[inline(always)]
fn leading_digits(text: &[u8; WINDOW], start: usize) -> Option<(u64, usize)> {
    const ONES: u64 = u64::MAX / 255;
    let digits = u64::from_le_bytes(*text.get(start..)?.first_chunk()?) ^ (ONES * 0x30);
    // A byte over 9 gets its top bit set. A carry can only spoil the bytes after such a one.
    let others = (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80);
    let before_the_first = ((others & others.wrapping_neg()) >> 7).wrapping_sub(1);
    Some((digits & before_the_first, others.trailing_zeros() as usize / 8))
}

/// The number that eight digits spell, by joining neighbours three times over.
#[inline(always)]
fn value_of(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff
}

/// The double nearest to `whole + fraction / 1e16`, where `whole` is under 2^24.
#[inline(always)]
fn nearest_double(whole: u64, fraction: u64) -> Option<f64> {
    const RECIPROCAL: u128 = (1 << 117) / 10u128.pow(16);
    const UNIT: f64 = 1.0 / (1u128 << 64) as f64;
    // The fraction in units of 2^-64, too low by less than 3.
    let units = ((u128::from(fraction) * RECIPROCAL) >> 53) as u64;
    // Both parts are exact as doubles, so adding them rounds once.
    let high = (whole << 29 | units >> 35) as i64 as f64 * (UNIT * (1u64 << 35) as f64);
    let low = (units % (1 << 35)) as f64 * UNIT;
    // The true value is between two that round alike, so it rounds that way too.
    (high + low == high + (low + 3.0 * UNIT) || fraction == 0).then_some(high + low)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Seed;

    /// Whether `number` was read, which it must be just as the standard library reads it.
    fn is_read(number: &str) -> bool {
        let text = format!("{number},7.5]é{:WINDOW$}", "");
        let Some((value, length)) = read(text.as_bytes().first_chunk().unwrap()) else { return false };
        assert_eq!((value.to_bits(), length), (number.parse::<f64>().unwrap().to_bits(), number.len()), "{number}");
        true
    }

    #[test]
    fn only_the_usual_forms_are_read() {
        let usual = ["0", "-0", "-0.0", "1", "0.5", "1.5", "9999999.9999999999999999", "0.9999999999999999", "-0.25"];
        assert!(usual.into_iter().all(is_read));
        let not_json = ["", "-", "+1", ".5", "-.5", "1.", "01", "-00.5", "1.e3", "é"];
        let unusual = ["1e3", "1.5E3", "12345678", "0.12345678901234567", "0.0000000000000001"];
        assert!(!not_json.into_iter().chain(unusual).any(is_read));
    }

    #[test]
    fn random_digits_are_rounded_as_the_standard_library_rounds_them() {
        let (mut rng, mut read) = (Seed::from_text("decimal").stream(0), 0);
        for _ in 0..500_000 {
            let (whole, places) = (rng.next() % 10u64.pow(rng.below(8) as u32), 1 + rng.below(16));
            let fraction = rng.next() % 10u64.pow(1 + rng.below(places) as u32);
            read += usize::from(is_read(&format!("{}{whole}.{fraction:0places$}", ["", "-"][rng.below(2)])));
        }
        assert!(read > 400_000, "{read}");
    }

    #[test]
    fn numbers_beside_the_middle_of_two_doubles_are_rounded_rightly_or_left() {
        let (mut rng, mut outcomes) = (Seed::from_text("ties").stream(0), [0; 2]);
        for _ in 0..200_000 {
            // An odd number of 54 bits lies midway between two doubles, at any scale.
            let (middle, shift) = (u128::from(rng.next() >> 10 | 1 << 53 | 1), 31 + rng.below(26));
            let nearest = (middle * 10u128.pow(16)) >> shift;
            for digits in [nearest, nearest + 1] {
                let number = format!("{}.{:016}", digits / 10u128.pow(16), digits % 10u128.pow(16));
                outcomes[usize::from(is_read(&number))] += 1;
            }
        }
        assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
    }
}
