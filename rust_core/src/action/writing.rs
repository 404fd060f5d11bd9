//! `input`, `type` and `keydown`.

use super::key::{self, Press};
use super::rules::Rules;
use super::{Op, Step, format, invalid, required_text, unsupported};
use crate::limits;
use crate::scene::Flag;
use crate::semantics::field::{self, FieldKind, input_type};
use crate::wire::{Code, Refusal};

/// What a page gets after a key or the focus: a frame, in which a zero timer fires too.
pub(super) const FRAME_MS: u8 = 17;
/// What a box for part of a code gets, to pass the focus on.
const HANDOVER_MS: u8 = 70;
/// All the pauses of a long text together.
const PAUSES_MS: usize = 1_500;
/// A field this narrow, in CSS pixels, is made for one character.
pub const CODE_BOX_WIDTH: f32 = 80.0;
const SELECT_ALL: &str = if cfg!(target_os = "macos") { "Meta+a" } else { "Control+a" };

impl Rules<'_> {
    pub fn check_writable(&self) -> Result<(), Refusal> {
        if field::is_readonly(self.semantics.scene, self.target, self.field) {
            return Err(Refusal::new(
                Code::Readonly,
                "The field is read-only. Look for the control that sets it.",
            ));
        }
        Ok(())
    }

    pub fn input(&self) -> Result<Vec<Step>, Refusal> {
        let scene = self.semantics.scene;
        if self.semantics.is_drawn_range(self.target) {
            return self.sliding();
        }
        let kind = self
            .field
            .filter(|kind| kind.takes_input())
            .ok_or_else(|| unsupported("The node is not a text field"))?;
        let text = required_text(self.params)?;
        self.check_writable()?;
        let input_type = input_type(scene, self.target);
        if let Some(example) = format::expected(input_type, text) {
            return Err(invalid(format!("`text` is not in this field's format. Give {example}.")));
        }
        if input_type == "range" {
            self.number_between(
                self.bound("min").or(Some(0.0)),
                self.bound("max").or(Some(100.0)),
            )?;
        } else if self.has_own_text() {
            return self.rewriting(text);
        }
        let replace = |text: String| Op::ReplaceText {
            at_once: text.lines().count() > limits::LINES_TYPED,
            text,
        };
        let write = match kind {
            FieldKind::Picked => Op::PickValue(text.into()),
            // A line break written into a single-line field would act as Enter.
            _ if !input_type.is_empty() => replace(
                text.trim_end_matches(['\r', '\n']).replace("\r\n", " ").replace(['\r', '\n'], " "),
            ),
            _ => replace(text.replace("\r\n", "\n")),
        };
        Ok(vec![Step::Focus { strict: true }, Step::Do(write)])
    }

    fn bound(&self, attribute: &str) -> Option<f64> {
        self.semantics.scene.filled_attribute(self.target, attribute).and_then(format::number)
    }

    fn number_between(&self, min: Option<f64>, max: Option<f64>) -> Result<f64, Refusal> {
        let max = max.map(|max| max.max(min.unwrap_or(max)));
        let is_inside = |number: &f64| {
            min.is_none_or(|min| *number >= min) && max.is_none_or(|max| *number <= max)
        };
        format::number(required_text(self.params)?.trim()).filter(is_inside).ok_or_else(|| {
            let from = min.map(|min| format!(" from {min}")).unwrap_or_default();
            let to = max.map(|max| format!(" to {max}")).unwrap_or_default();
            invalid(format!("`text` is out of this control's range. Give a number{from}{to}."))
        })
    }

    fn sliding(&self) -> Result<Vec<Step>, Refusal> {
        let wanted =
            self.number_between(self.bound("aria-valuemin"), self.bound("aria-valuemax"))?;
        self.check_writable()?;
        Ok(vec![Step::Focus { strict: true }, Step::Slide(wanted)])
    }

    /// The editor's script keeps the text and the selection, and the field holds a part at most.
    fn has_own_text(&self) -> bool {
        self.semantics.face(self.target).is_some()
            || field::has_own_model(self.semantics.scene, self.target)
    }

    fn rewriting(&self, text: &str) -> Result<Vec<Step>, Refusal> {
        let mut steps = vec![Step::Focus { strict: true }];
        for chord in [SELECT_ALL, "Backspace"] {
            steps.extend([self.key(key::chord(chord)?), Step::Pause(2 * FRAME_MS)]);
        }
        // Editors take a composition to lie within one line.
        let write = if text.contains('\n') { Op::Paste } else { Op::Compose };
        steps.extend((!text.is_empty()).then(|| Step::Do(write(text.replace("\r\n", "\n")))));
        Ok(steps)
    }

    /// What a canvas offers in place of its picture has no place to press, and takes the keyboard.
    pub fn activation(&self) -> Result<Vec<Step>, Refusal> {
        let key = if self.semantics.checked(self.target).is_some() { ' ' } else { '\n' };
        let press = Op::Key { press: key::character(key), guards_text: false, follows: false };
        Ok(vec![Step::Focus { strict: true }, Step::Do(press)])
    }

    pub fn is_typed_into(&self) -> bool {
        self.field.is_some_and(FieldKind::takes_input)
    }

    /// Keys for anything else go to what is around it or in it.
    pub fn focus_for_keys(&self) -> Step {
        let (scene, target) = (self.semantics.scene, self.target);
        let is_focusable = match scene.tag(target) {
            "button" | "summary" => true,
            "a" => scene.has_attribute(target, "href"),
            _ => self.field.is_some() || scene.has_attribute(target, "tabindex"),
        };
        Step::Focus { strict: is_focusable && !scene.has(target, Flag::Contents) }
    }

    /// A grid or a page may hand a key on to an editor that the key opens, but a field keeps its own.
    pub fn key(&self, press: Press) -> Step {
        Step::Do(Op::Key { press, guards_text: self.field.is_some(), follows: false })
    }

    pub fn typing(&self) -> Result<Vec<Step>, Refusal> {
        let text = required_text(self.params)?.replace("\r\n", "\n");
        if text.chars().count() > limits::TYPED {
            return Err(invalid(format!(
                "`type` takes at most {} characters. Use `input` for more.",
                limits::TYPED
            )));
        }
        if self.target != 0
            && !self.semantics.is_control(self.target)
            && !self.semantics.scene.has_attribute(self.target, "tabindex")
        {
            return Err(unsupported("The node takes no keys"));
        }
        self.check_writable()?;
        let mut steps = vec![self.focus_for_keys()];
        if !self.semantics.scene.has(self.target, Flag::Focused) {
            steps.push(Step::Pause(FRAME_MS));
            steps.extend(self.types_at_end().then_some(Step::Do(Op::CaretToEnd)));
        }
        let pause = Some(self.pause_between(text.chars().count())).filter(|&ms| ms > 0);
        for (n, c) in text.chars().enumerate() {
            steps.extend(pause.filter(|_| n > 0).map(Step::Pause));
            steps.push(self.key(key::character(c)));
        }
        Ok(steps)
    }

    /// In an empty field or a mask's blanks, and in an editor with its own caret, the page knows best.
    fn types_at_end(&self) -> bool {
        let value = self.semantics.scene.value(self.target);
        let is_blank_form =
            self.field == Some(FieldKind::Text) && (value.is_empty() || value.contains("__"));
        !is_blank_form && self.semantics.face(self.target).is_none()
    }

    fn pause_between(&self, keys: usize) -> u8 {
        let is_part_of_code = self.field == Some(FieldKind::Text)
            && self.semantics.face(self.target).is_none()
            && (self.bound("maxlength").is_some_and(|most| most < keys as f64)
                || self.semantics.scene.bounds(self.target).width() <= CODE_BOX_WIDTH);
        let wanted = if is_part_of_code { HANDOVER_MS } else { FRAME_MS };
        usize::from(wanted).min(PAUSES_MS / keys.max(1)) as u8
    }

    pub fn press(&self) -> Result<Press, Refusal> {
        let mut press = key::chord(
            self.params.key.as_deref().filter(|key| !key.is_empty()).unwrap_or("Enter"),
        )?;
        match self.params.text.as_deref() {
            None | Some("") => {}
            Some(text) if text.encode_utf16().count() <= 3 => press.text = text.into(),
            Some(_) => {
                return Err(invalid("`text` is more than one key writes. Use `type` or `input`."));
            }
        }
        Ok(press)
    }
}
