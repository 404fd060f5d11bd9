//! Sets a slider or a spin button that a script draws, by pressing keys and watching its value.

use super::{Act, Task};
use crate::action::{Op, key};
use crate::page::refusal;

const MOST_PRESSES: u32 = 2_000;
/// A value that has not moved is read again this often, this much later.
const MOST_REREADS: u8 = 3;
const REREAD_MS: f64 = 40.0;
/// A stride is tried when the goal is more steps away than this.
const FAR: f64 = 12.0;
/// The keys that raise and lower a value. Not every control takes each pair.
const STEPS: [[&str; 2]; 2] = [["ArrowUp", "ArrowDown"], ["ArrowRight", "ArrowLeft"]];
const STRIDE: [&str; 2] = ["PageUp", "PageDown"];

#[derive(Default)]
pub(super) struct Slide {
    wanted: f64,
    /// The value before the latest press, and whether that was a stride.
    before: Option<(f64, bool)>,
    step: Option<f64>,
    stride: Option<f64>,
    pair: usize,
    has_no_stride: bool,
    is_inverted: bool,
    presses: u32,
    rereads: u8,
}

enum Next {
    Press(&'static str),
    /// Back to the nearer side of a goal that lies between two steps.
    PressLast(&'static str),
    Reread,
    Stop,
}

impl Slide {
    fn next(&mut self, value: f64) -> Next {
        let distance = (self.wanted - value).abs();
        if distance <= 1e-9 * self.wanted.abs().max(1.0) {
            return Next::Stop;
        }
        if let Some((before, was_stride)) = self.before {
            let (moved, was_away) = ((value - before).abs(), (self.wanted - before).abs());
            let has_passed = (before < self.wanted) != (value < self.wanted);
            if moved == 0.0 && self.rereads < MOST_REREADS {
                self.rereads += 1;
                return Next::Reread;
            } else if was_stride {
                (self.stride, self.has_no_stride) =
                    (Some(moved), moved == 0.0 || distance > was_away);
            } else if moved == 0.0 {
                self.pair += 1;
                if self.pair == STEPS.len() || self.step.is_some() {
                    return Next::Stop;
                }
            } else if has_passed {
                return if was_away < distance {
                    Next::PressLast(self.key(STEPS[self.pair], value))
                } else {
                    Next::Stop
                };
            } else if distance > was_away && std::mem::replace(&mut self.is_inverted, true) {
                return Next::Stop;
            } else {
                self.step = Some(moved);
            }
        }
        let is_far = self.step.is_some_and(|step| distance > FAR * step);
        let strides = is_far
            && !self.has_no_stride
            && self.stride.is_none_or(|stride| distance > stride / 2.0);
        (self.before, self.rereads) = (Some((value, strides)), 0);
        Next::Press(self.key(if strides { STRIDE } else { STEPS[self.pair] }, value))
    }

    fn key(&self, [up, down]: [&'static str; 2], value: f64) -> &'static str {
        if (value < self.wanted) != self.is_inverted { up } else { down }
    }
}

impl Act {
    pub(super) fn slide_to(&mut self, wanted: f64) {
        self.slide = Slide { wanted, ..Slide::default() };
        self.then([Task::Perform(Op::ReadValue)]);
    }

    pub(super) fn slid(&mut self, value: Option<f64>) {
        let Some(value) = value.filter(|value| value.is_finite()) else {
            return self.refuse(refusal::tells_no_value());
        };
        let press = |name| {
            let key = |press| Task::Perform(Op::Key { press, guards_text: false, follows: false });
            key::chord(name).map_or_else(Task::Refuse, key)
        };
        let read = Task::Perform(Op::ReadValue);
        match self.slide.next(value) {
            Next::Press(_) if self.slide.presses >= MOST_PRESSES => self.refuse(refusal::too_far()),
            Next::Press(name) => {
                self.slide.presses += 1;
                self.then([press(name), read]);
            }
            Next::PressLast(name) => self.then([press(name)]),
            Next::Reread => self.then([Task::Pause(REREAD_MS), read]),
            Next::Stop => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a control from 0 to 1,000 ends, and after how many presses. `moves` is what a key adds.
    fn slide(from: f64, wanted: f64, moves: impl Fn(&str) -> f64) -> (f64, u32) {
        let (mut slide, mut value, mut presses) = (Slide { wanted, ..Slide::default() }, from, 0);
        loop {
            let (key, is_last) = match slide.next(value) {
                Next::Press(key) => (key, false),
                Next::PressLast(key) => (key, true),
                Next::Reread => continue,
                Next::Stop => return (value, presses),
            };
            (value, presses) = ((value + moves(key)).clamp(0.0, 1000.0), presses + 1);
            if is_last || presses == MOST_PRESSES {
                return (value, presses);
            }
        }
    }

    fn keys([up, down]: [&'static str; 2], step: f64) -> impl Fn(&str) -> f64 {
        move |key| f64::from(i8::from(key == up) - i8::from(key == down)) * step
    }

    #[test]
    fn it_finds_the_keys_that_move_a_control_and_their_direction() {
        for (pair, step) in [(0, 1.0), (1, 1.0), (1, -1.0)] {
            assert_eq!(slide(20.0, 27.0, keys(STEPS[pair], step)).0, 27.0);
        }
        assert_eq!(slide(20.0, 27.0, |_| 0.0), (20.0, 2));
    }

    #[test]
    fn a_goal_between_steps_gets_the_nearer_one() {
        assert_eq!(slide(0.0, 21.0, keys(STEPS[0], 5.0)).0, 20.0);
        assert_eq!(slide(0.0, 24.0, keys(STEPS[0], 5.0)).0, 25.0);
    }

    #[test]
    fn a_far_goal_is_reached_in_strides() {
        let (step, stride) = (keys(STEPS[0], 1.0), keys(STRIDE, 100.0));
        let (value, presses) = slide(0.0, 803.0, |key| step(key) + stride(key));
        assert_eq!(value, 803.0);
        assert!(presses < 15, "{presses}");
    }
}
