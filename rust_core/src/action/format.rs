//! The formats of the inputs whose value is not free text. A browser would clear such an input,
//! or choose another value, rather than refuse.

use std::ops::RangeInclusive;

/// If `text` is not a value for an input of this type, says what one looks like.
pub fn expected(input_type: &str, text: &str) -> Option<&'static str> {
    let (is_valid, example) = match input_type {
        "color" => (
            text.strip_prefix('#')
                .is_some_and(|hex| hex.len() == 6 && hex.bytes().all(|b| b.is_ascii_hexdigit())),
            "a colour such as #3366cc",
        ),
        "range" => (number(text).is_some(), "a number"),
        _ if text.is_empty() => return None,
        "number" => (number(text).is_some(), "a number such as 12 or 0.5"),
        "date" => (date(text).is_some(), "a date such as 2031-03-09"),
        "month" => (month(text).is_some(), "a month such as 2031-03"),
        "week" => (week(text).is_some(), "a week such as 2031-W09"),
        "time" => (time(text).is_some(), "a time such as 14:30"),
        "datetime-local" => {
            let parts = text.split_once(['T', ' ']);
            (
                parts.and_then(|(day, clock)| date(day).and(time(clock))).is_some(),
                "a date and time such as 2031-03-09T14:30",
            )
        }
        _ => return None,
    };
    (!is_valid).then_some(example)
}

pub fn number(text: &str) -> Option<f64> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && !text.starts_with('+') && !text.ends_with('.'))
}

fn digits(text: &str, lengths: RangeInclusive<usize>, values: RangeInclusive<u32>) -> Option<u32> {
    let is_digits = lengths.contains(&text.len()) && text.bytes().all(|b| b.is_ascii_digit());
    text.parse().ok().filter(|value| is_digits && values.contains(value))
}

fn year(text: &str) -> Option<u32> {
    digits(text, 4..=6, 1..=275_759)
}

fn is_leap(year: u32) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

fn month(text: &str) -> Option<(u32, u32)> {
    let (first, second) = text.split_once('-')?;
    Some((year(first)?, digits(second, 2..=2, 1..=12)?))
}

fn date(text: &str) -> Option<u32> {
    let (first, day) = text.rsplit_once('-')?;
    let days = match month(first)? {
        (year, 2) => 28 + u32::from(is_leap(year)),
        (_, 4 | 6 | 9 | 11) => 30,
        _ => 31,
    };
    digits(day, 2..=2, 1..=days)
}

fn week(text: &str) -> Option<u32> {
    let (first, week) = text.split_once("-W")?;
    let year = year(first)?;
    // A year has 53 weeks if it ends on a Thursday, or the year before ends on a Wednesday.
    let last_weekday = |year: u32| (year + year / 4 - year / 100 + year / 400) % 7;
    digits(week, 2..=2, 1..=52 + u32::from(last_weekday(year) == 4 || last_weekday(year - 1) == 3))
}

fn time(text: &str) -> Option<u32> {
    let (hour, rest) = text.split_once(':')?;
    let (minute, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    let (second, fraction) = seconds.split_once('.').unwrap_or((seconds, "0"));
    digits(hour, 2..=2, 0..=23)
        .and(digits(minute, 2..=2, 0..=59))
        .and(digits(second, 2..=2, 0..=59))
        .and(digits(fraction, 1..=3, 0..=999))
}
