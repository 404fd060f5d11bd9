//! What each action needs of its target and its arguments.

use std::collections::{BTreeSet, HashMap};

use super::key::{self, Press};
use super::{Op, Step, files, format, invalid, missing, required_text, unsupported};
use crate::limits;
use crate::scene::Flag;
use crate::semantics::Semantics;
use crate::semantics::field::{self, FieldKind, input_type};
use crate::wire::{Action, ActionParams, Code, Refusal};

/// Further than any page scrolls.
const FARTHEST_SCROLL: f64 = 1e8;

pub struct Rules<'a> {
    pub semantics: &'a Semantics<'a>,
    pub target: usize,
    pub params: &'a ActionParams,
    pub field: Option<FieldKind>,
}

impl Rules<'_> {
    pub fn check_target(&self) -> Result<(), Refusal> {
        let Self { semantics, target, .. } = *self;
        let scene = semantics.scene;
        // A person can point at a disabled control, and scroll to one.
        let only_looks = matches!(self.params.action, Action::Mousemove | Action::Scroll);
        let is_disabled = |node| semantics.is_disabled(node) && semantics.is_control(node);
        let nearest_control = std::iter::once(target)
            .chain(scene.ancestors(target))
            .find(|&node| semantics.is_control(node));
        if !only_looks && nearest_control.is_some_and(is_disabled) {
            return Err(Refusal::new(
                Code::Disabled,
                "The control is disabled. Do first what enables it.",
            ));
        }
        if scene.has(target, Flag::Inert) && self.params.action != Action::Scroll {
            return Err(Refusal::new(
                Code::Inert,
                "The node is inert, as behind a modal dialog. Deal with that first.",
            ));
        }
        if !semantics.is_offered(target) {
            return Err(Refusal::new(
                Code::Obscured,
                "The node is hidden or wholly covered now. Read the page again.",
            ));
        }
        Ok(())
    }

    fn check_writable(&self) -> Result<(), Refusal> {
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
            let bound = |name, default| {
                scene.attribute(self.target, name).and_then(format::number).unwrap_or(default)
            };
            let (min, max) = (bound("min", 0.0), bound("max", 100.0));
            if !format::number(text).is_some_and(|number| (min..=max.max(min)).contains(&number)) {
                return Err(invalid(format!(
                    "`text` is out of this slider's range. Give a number from {min} to {max}."
                )));
            }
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

    pub fn is_typed_into(&self) -> bool {
        self.field.is_some_and(FieldKind::takes_input)
    }

    /// A grid or a page may hand a key on to an editor that the key opens, but a field keeps its own.
    pub fn key(&self, press: Press) -> Step {
        Step::Do(Op::Key { press, guards_text: self.is_typed_into(), follows: false })
    }

    pub fn typing(&self) -> Result<Vec<Step>, Refusal> {
        let text = required_text(self.params)?.replace("\r\n", "\n");
        if text.chars().count() > limits::TYPED {
            return Err(invalid(format!(
                "`type` takes at most {} characters. Use `input` for more.",
                limits::TYPED
            )));
        }
        if !self.semantics.is_control(self.target)
            && !self.semantics.scene.has_attribute(self.target, "tabindex")
        {
            return Err(unsupported("The node takes no keys"));
        }
        self.check_writable()?;
        let presses = text.chars().map(|c| self.key(key::character(c)));
        Ok([Step::Focus { strict: self.field.is_some() }, Step::Do(Op::CaretToEnd)]
            .into_iter()
            .chain(presses)
            .collect())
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

    pub fn select(&self) -> Result<Vec<Step>, Refusal> {
        let scene = self.semantics.scene;
        if self.field != Some(FieldKind::Select) {
            return Err(unsupported(
                "The node is not a native select; click it, then click the option",
            ));
        }
        let values = match (&self.params.values, &self.params.value) {
            (Some(values), _) => values.as_slice(),
            (None, Some(value)) => std::slice::from_ref(value),
            (None, None) => return Err(missing("`value` or `values`")),
        };
        let options: Vec<_> = field::option_nodes(scene, self.target)
            .map(|node| field::option(scene, node))
            .collect();
        // Backwards, so that the first option with a value wins.
        let by_value: HashMap<&str, usize> = options
            .iter()
            .enumerate()
            .rev()
            .map(|(index, option)| (option.value.as_str(), index))
            .collect();
        let mut named: HashMap<&str, Vec<usize>> = HashMap::new();
        for index in self.params.indices.iter().flatten().map(|&index| index as usize) {
            if let Some(option) = options.get(index) {
                named.entry(&option.value).or_default().push(index);
            }
        }
        let meant = |value: &String| match named.get(value.as_str()) {
            Some(indices) => indices.iter().copied().map(Some).collect(),
            None => vec![by_value.get(value.as_str()).copied()],
        };
        let mut chosen = Vec::new();
        for index in values.iter().collect::<BTreeSet<_>>().into_iter().flat_map(meant) {
            match index {
                Some(index) if !options[index].disabled => chosen.push(index as u32),
                Some(_) => {
                    return Err(invalid(
                        "That option is disabled. Choose another of the node's `options`.",
                    ));
                }
                None => {
                    return Err(invalid(
                        "No option has that value. Give the `value`, not the text, of one of the node's `options`.",
                    ));
                }
            }
        }
        chosen.sort_unstable();
        chosen.dedup();
        if chosen.len() > 1 && !scene.has_attribute(self.target, "multiple") {
            return Err(invalid("This select holds one option. Give one value."));
        }
        let is_unchanged = (0..)
            .zip(&options)
            .filter(|(_, option)| option.selected)
            .map(|(index, _)| index)
            .eq(chosen.iter().copied());
        Ok(if is_unchanged {
            Vec::new()
        } else {
            vec![Step::Focus { strict: false }, Step::Do(Op::Select(chosen))]
        })
    }

    pub fn scroll(&self) -> Result<Op, Refusal> {
        let ActionParams { delta_x, delta_y, .. } = *self.params;
        if delta_x.is_none() && delta_y.is_none() {
            return Ok(Op::Reveal);
        }
        let scrolls =
            self.semantics.scene.port(self.target).is_some_and(|port| !port.reach.is_zero());
        if !scrolls && self.target != 0 {
            return Err(unsupported(
                "The node does not scroll; give no delta to bring it into view",
            ));
        }
        let distance = |delta: Option<f64>| {
            delta.unwrap_or(0.0).clamp(-FARTHEST_SCROLL, FARTHEST_SCROLL) as f32
        };
        Ok(Op::ScrollBy { x: distance(delta_x), y: distance(delta_y) })
    }

    pub fn upload(&self) -> Result<Vec<Step>, Refusal> {
        if self.field != Some(FieldKind::File) {
            return Err(unsupported(
                "The node is not a file input; click it, and upload to the `file_chooser` effect's `inputId`",
            ));
        }
        if files::paths(self.params)?.len() > 1
            && !self.semantics.scene.has_attribute(self.target, "multiple")
        {
            return Err(invalid("This input takes one file. Give one path."));
        }
        Ok(vec![Step::Do(Op::SetFiles(Vec::new()))])
    }
}
