//! `select_text` and `replace`: finding words in a field, and putting the selection on them.

use std::ops::Range;

use super::aim::Aim;
use super::rules::Rules;
use super::writing::FRAME_MS;
use super::{Op, Step, invalid, key, missing, required_text, unsupported};
use crate::limits;
use crate::scene::{Flag, Scene};
use crate::semantics::editor::is_written;
use crate::semantics::field::{self, FieldKind, input_type};
use crate::text::is_blank;
use crate::wire::{Action, Refusal};

/// A node, and an offset in its text in UTF-16 units.
type Place = (usize, u32);

/// A field's characters as a person reads them.
#[derive(Default)]
struct Letters {
    text: Vec<char>,
    /// Where each begins and ends. A break between blocks has no place, and nor has a node of blanks.
    places: Vec<Option<[Place; 2]>>,
}

impl Letters {
    fn add(&mut self, scene: &Scene, node: usize, text: &str, keeps_spaces: bool) {
        // A first letter is a record of its own, with the key of the rest.
        let previous = self.places.last().copied().flatten().map(|[_, end]| end);
        let mut offset =
            previous.filter(|end| scene.key(end.0) == scene.key(node)).map_or(0, |end| end.1);
        let has_place = !scene.has(node, Flag::Text) || !is_blank(text);
        for c in text.chars() {
            let start = offset;
            offset += c.len_utf16() as u32;
            let collapses = c.is_ascii_whitespace() && !keeps_spaces;
            if !collapses || self.text.last().is_some_and(|last| !last.is_whitespace()) {
                self.text.push(if collapses || c == '\u{a0}' { ' ' } else { c });
                self.places.push(has_place.then_some([(node, start), (node, offset)]));
            }
        }
    }

    fn add_break(&mut self) {
        self.text.push('\n');
        self.places.push(None);
    }

    fn of_editor(scene: &Scene, editor: usize) -> Self {
        let (mut letters, mut latest_block) = (Self::default(), None);
        for node in scene.subtree(editor) {
            if scene.tag(node) == "br" && scene.is_laid_out(node) {
                letters.add_break();
                latest_block = None;
            } else if scene.has(node, Flag::Text) && is_written(scene, node) {
                let (text, keeps_spaces) = (scene.text(node), scene.has(node, Flag::KeepsSpaces));
                let block = scene.ancestors(node).find(|&above| scene.has(above, Flag::Block));
                let is_new_block = latest_block.is_some() && block != latest_block;
                if is_new_block && is_blank(text) && !keeps_spaces {
                    continue;
                } else if is_new_block {
                    letters.add_break();
                }
                latest_block = block;
                letters.add(scene, node, text, keeps_spaces);
            }
        }
        letters
    }

    fn find(&self, words: &[char]) -> Result<Range<usize>, Refusal> {
        let starts = self.text.windows(words.len()).enumerate().filter(|(_, own)| *own == words);
        match starts.map(|(at, _)| at).take(2).collect::<Vec<_>>()[..] {
            [at] => Ok(at..at + words.len()),
            [] => Err(invalid("These words are not in the field. Give them as they are written.")),
            _ => {
                Err(invalid("These words occur more than once. Give more of what is around them."))
            }
        }
    }

    fn before(&self, letter: usize) -> Option<Place> {
        Some((*self.places.get(letter)?)?[0])
    }

    fn after(&self, letter: usize) -> Option<Place> {
        Some((*self.places.get(letter)?)?[1])
    }

    fn ends(&self, Range { start, end }: Range<usize>) -> Option<[Place; 2]> {
        let first = self.before(start).or_else(|| self.after(start.checked_sub(1)?))?;
        let last = || self.after(end - 1).or_else(|| self.before(end));
        Some([first, if start == end { first } else { last()? }])
    }

    /// Leaves alone what the old and the new words begin and end with, and so its formatting.
    fn narrow<'a>(&self, found: Range<usize>, new: &'a [char]) -> (Range<usize>, &'a [char]) {
        let old = &self.text[found.clone()];
        // Other characters may be parts of one sign.
        let is_same = |(old, new): &(&char, &char)| old == new && old.is_ascii();
        let head = old.iter().zip(new).take_while(is_same).count();
        let tail =
            old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
        let narrow = found.start + head..found.end - tail;
        let is_plain = old.iter().chain(new).all(char::is_ascii) || !narrow.is_empty();
        match self.ends(narrow.clone()) {
            Some(_) if is_plain => (narrow, &new[head..new.len() - tail]),
            _ => (found, new),
        }
    }
}

impl Rules<'_> {
    pub fn words(&self) -> Result<(Vec<Step>, Option<Aim>), Refusal> {
        let (scene, target) = (self.semantics.scene, self.target);
        if !matches!(self.field, Some(FieldKind::Text | FieldKind::Editor)) {
            return Err(unsupported("The node is not a text field or an editor"));
        } else if self.semantics.is_secret(target) {
            return Err(invalid("A secret is not searched. Use `input` to write all of it."));
        }
        let spell = |text: &str| -> Vec<_> { text.replace("\r\n", "\n").chars().collect() };
        let old = spell(&required_text(self.params)?.replace('\u{a0}', " "));
        if !(1..=limits::TYPED).contains(&old.len()) {
            return Err(invalid(format!("Give 1 to {} characters to look for.", limits::TYPED)));
        }
        let new = self.replacement()?.map(spell);
        let drawn = self.semantics.face(target);
        let drawn = drawn.or(field::has_own_model(scene, target).then_some(target));
        let letters = self.letters(drawn);
        let found = letters.find(&old)?;
        let (range, new) = match &new {
            Some(new) if *new != old => {
                let (range, new) = letters.narrow(found, new);
                (range, Some(String::from_iter(new)))
            }
            _ => (found, None),
        };
        let ends = letters.ends(range.clone()).ok_or_else(|| {
            invalid("Begin and end these words with a character that is no space.")
        })?;

        let presses = |chord, count| key::chord(chord).map(|press| vec![self.key(press); count]);
        let (mut steps, mut aim) = (vec![Step::Focus { strict: true }], None);
        if let Some(face) = drawn {
            if letters.text[range.clone()].contains(&'\n') {
                return Err(invalid("This editor takes the words of one line at a time."));
            }
            // Only its script knows the text, so this goes as a person would.
            let (text, offset) = ends[0];
            let length = scene.text(text).encode_utf16().count().max(1);
            aim = Some(Aim::along(scene, text, face, offset as f32 / length as f32));
            let click = Step::Click { is_secondary: false, count: 1 };
            steps.splice(0..0, [Step::Hover, click, Step::Pause(2 * FRAME_MS)]);
            steps.extend(presses("Shift+ArrowRight", range.len())?);
        } else if matches!(input_type(scene, target), "email" | "number") {
            // These have no selection that a script could set.
            steps.extend(presses("Home", 1)?);
            steps.extend(presses("ArrowRight", range.start.min(limits::TYPED))?);
            steps.extend(presses("Shift+ArrowRight", range.len())?);
        } else {
            let ends = ends.map(|(node, offset)| (scene.key(node), offset));
            steps.extend([Step::Pause(FRAME_MS), Step::Do(Op::SelectRange(ends))]);
        }
        // An editor's script learns of the selection in a later task.
        steps.push(Step::Pause(2 * FRAME_MS));
        match new {
            Some(new) if new.is_empty() => steps.extend(presses("Backspace", 1)?),
            Some(new) if new.contains('\n') => steps.push(Step::Do(Op::Paste(new))),
            Some(new) => steps.push(Step::Do(Op::Compose(new))),
            None => {}
        }
        Ok((steps, aim))
    }

    fn replacement(&self) -> Result<Option<&str>, Refusal> {
        if self.params.action != Action::Replace {
            return Ok(None);
        }
        self.check_writable()?;
        match self.params.value.as_deref().ok_or_else(|| missing("`value`: the new words"))? {
            new if new.len() > limits::NODE_TEXT => Err(invalid(format!(
                "`value` is too long. Give at most {} bytes.",
                limits::NODE_TEXT
            ))),
            new => Ok(Some(new)),
        }
    }

    /// `face` is where a script draws the text, if one does.
    fn letters(&self, face: Option<usize>) -> Letters {
        let (scene, mut letters) = (self.semantics.scene, Letters::default());
        match face {
            Some(face) if self.semantics.face(self.target).is_some() => {
                for line in self.semantics.drawn_lines(face) {
                    line.texts
                        .iter()
                        .for_each(|&text| letters.add(scene, text, scene.text(text), true));
                    letters.add_break();
                }
            }
            _ if self.field == Some(FieldKind::Editor) => {
                letters = Letters::of_editor(scene, self.target)
            }
            _ => letters.add(scene, self.target, scene.value(self.target), true),
        }
        letters
    }
}
