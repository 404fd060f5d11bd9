//! Tells a clock, a feed or a poll by its history, where the host cannot tell which task ran.

use std::collections::HashMap;

/// Changes closer than this are one beat.
pub const BEAT_MS: f64 = 10.0;
/// How many of an element's beats a host keeps.
pub const KEPT_BEATS: usize = 8;
/// Separate beats that make a rhythm.
pub(super) const BEATS: usize = 3;
/// A longer pause ends one.
const LONGEST_PAUSE_MS: f64 = 5_000.0;
const MOST_KEYS: usize = 4_096;

/// The latest beats of elements, or of addresses.
#[derive(Default)]
pub(super) struct Rhythms {
    beats: HashMap<u32, Vec<f64>>,
    swept_at: f64,
}

impl Rhythms {
    pub fn record(&mut self, key: u32, now: f64) {
        if now - self.swept_at > LONGEST_PAUSE_MS {
            self.beats
                .retain(|_, beats| beats.last().is_some_and(|last| now - last <= LONGEST_PAUSE_MS));
            self.swept_at = now;
        }
        if self.beats.len() >= MOST_KEYS && !self.beats.contains_key(&key) {
            return;
        }
        let beats = self.beats.entry(key).or_default();
        if beats.last().is_none_or(|last| now - last >= BEAT_MS) {
            beats.drain(..beats.len().saturating_sub(KEPT_BEATS - 1));
            beats.push(now);
        }
    }

    pub fn of(&self, key: u32) -> &[f64] {
        self.beats.get(&key).map_or(&[], Vec::as_slice)
    }
}

/// The beats since the latest long pause.
pub(super) fn unbroken(beats: &[f64]) -> &[f64] {
    let pause = beats.windows(2).rposition(|pair| pair[1] - pair[0] > LONGEST_PAUSE_MS);
    &beats[pause.map_or(0, |place| place + 1)..]
}

fn period(beats: &[f64]) -> Option<f64> {
    (beats.len() >= BEATS).then(|| (beats[beats.len() - 1] - beats[0]) / (beats.len() - 1) as f64)
}

/// Whether a beat now would only continue these.
pub(super) fn expects(beats: &[f64], now: f64) -> bool {
    let beats = unbroken(beats);
    period(beats).zip(beats.last()).is_some_and(|(period, last)| now - last <= 3.0 * period + 100.0)
}

/// Whether the beats come at even intervals, as a timer's do.
pub(super) fn is_even(beats: &[f64]) -> bool {
    period(beats).is_some_and(|period| {
        beats.windows(2).all(|pair| (pair[1] - pair[0] - period).abs() <= 0.3 * period + BEAT_MS)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_several_recent_beats_are_a_rhythm() {
        let mut rhythms = Rhythms::default();
        [0.0, 1.0, 2.0, 200.0].into_iter().for_each(|now| rhythms.record(1, now));
        assert!(!expects(rhythms.of(1), 400.0), "one burst and one change");
        rhythms.record(1, 400.0);
        assert!(expects(rhythms.of(1), 600.0));
        assert!(!expects(rhythms.of(1), 2_000.0) && !expects(rhythms.of(2), 600.0));
    }

    #[test]
    fn a_long_pause_ends_a_rhythm() {
        assert!(!expects(&[0.0, 100.0, 9_000.0], 9_100.0));
    }

    #[test]
    fn a_timer_is_even_and_a_person_is_not() {
        assert!(is_even(&[0.0, 104.0, 199.0, 301.0]));
        assert!(!is_even(&[0.0, 200.0, 230.0, 430.0]));
    }
}
