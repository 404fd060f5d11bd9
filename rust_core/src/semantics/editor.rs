//! What an editor holds: as plain text, as it is drawn, and with its formatting.

use super::Semantics;
use super::field::spacing;
use crate::scene::{Flag, Rect, Scene};
use crate::sight::Sight;
use crate::text::{Run, Spacing, is_blank};

/// Empty lines that are written for one gap between drawn lines.
const MOST_EMPTY_LINES: f32 = 50.0;
/// Lists nested deeper than this are not indented further.
const DEEPEST_LIST: usize = 8;

fn with_indents(scene: &Scene, text: usize) -> Spacing {
    Spacing { keeps_fixed_spaces: true, ..spacing(scene, text) }
}

/// Generated text is a placeholder or a marker, and not part of what was written.
pub(crate) fn is_written(scene: &Scene, text: usize) -> bool {
    let parent = scene.parent(text);
    scene.is_laid_out(parent)
        && !scene.tag(parent).starts_with("::")
        && scene.tag(parent) != "textarea"
}

pub fn plain_text(scene: &Scene, editor: usize) -> String {
    write(scene, editor, |_| None)
}

/// In Markdown; `None` if that says no more than the plain text.
pub fn formatted_text(scene: &Scene, editor: usize) -> Option<String> {
    let is_formatted = scene.subtree(editor).skip(1).any(|node| marks(scene, node).is_some());
    is_formatted.then(|| write(scene, editor, |node| marks(scene, node)))
}

/// What stands before and after an element's content.
type Marks = (String, String);

fn marks(scene: &Scene, node: usize) -> Option<Marks> {
    let around = |mark: &str| Some((mark.into(), mark.into()));
    let before = |mark: String| Some((mark, String::new()));
    match scene.tag(node) {
        _ if !scene.is_laid_out(node) => None,
        "b" | "strong" => around("**"),
        "i" | "em" => around("*"),
        "s" | "del" | "strike" => around("~~"),
        "code" => around("`"),
        "span" => style_marks(scene.attribute(node, ":style")?),
        tag @ ("u" | "sub" | "sup") => Some((format!("<{tag}>"), format!("</{tag}>"))),
        "a" => Some(("[".into(), format!("]({})", scene.attribute(node, "href")?))),
        "blockquote" => before("> ".into()),
        tag @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
            before("#".repeat(tag[1..].parse().ok()?) + " ")
        }
        "li" => {
            let is_item = |&above: &usize| scene.tag(above) == "li";
            let depth = scene.ancestors(node).take(2 * DEEPEST_LIST).filter(is_item).count();
            before("  ".repeat(depth) + &item_mark(scene, node))
        }
        _ => None,
    }
}

/// Some editors format with styles alone.
fn style_marks(style: &str) -> Option<Marks> {
    let mark = |declaration: &str| {
        let (property, value) = declaration.split_once(':')?;
        match (property.trim(), value.trim()) {
            ("font-weight", "bold" | "bolder" | "600" | "700" | "800" | "900") => Some("**"),
            ("font-style", "italic") => Some("*"),
            ("text-decoration" | "text-decoration-line", "line-through") => Some("~~"),
            _ => None,
        }
    };
    let opening: String = style.split(';').filter_map(mark).collect();
    (!opening.is_empty()).then(|| (opening.clone(), opening.chars().rev().collect()))
}

/// The item's number as it is drawn, or a dash.
fn item_mark(scene: &Scene, item: usize) -> String {
    let is_generated = |&node: &usize| scene.tag(scene.parent(node)).starts_with("::");
    let drawn = scene.subtree(item).take(6).filter(is_generated).map(|node| scene.text(node));
    match drawn.collect::<String>().trim() {
        number if number.contains(char::is_alphanumeric) => format!("{number} "),
        _ => "- ".into(),
    }
}

fn write(scene: &Scene, editor: usize, marks: impl Fn(usize) -> Option<Marks>) -> String {
    let verbatim = Spacing { keeps_spaces: true, ..Spacing::default() };
    let mut run = Run::default();
    // For each open element: its end, whether it is a block, and its closing mark.
    let mut open: Vec<(usize, bool, String)> = Vec::new();
    // Opening marks wait for a word, so that none stands alone or before a space.
    let mut unwritten: Vec<(usize, String)> = Vec::new();
    let nodes = scene.subtree(editor);
    for node in nodes.start + 1..=nodes.end {
        while open.last().is_some_and(|&(end, ..)| end <= node) {
            let Some((_, is_block, mark)) = open.pop() else { break };
            match unwritten.last() {
                Some(&(depth, _)) if depth == open.len() => drop(unwritten.pop()),
                _ => run.attach(&mark),
            }
            if is_block {
                run.fresh_line();
            }
        }
        if node == nodes.end {
            break;
        } else if scene.has(node, Flag::Text) && is_written(scene, node) {
            let text = scene.text(node);
            let (lead, words) = text.split_at(text.len() - text.trim_start().len());
            run.push(lead, with_indents(scene, node));
            if !is_blank(words) {
                unwritten.drain(..).for_each(|(_, mark)| run.push(&mark, verbatim));
            }
            run.push(words, with_indents(scene, node));
        } else if scene.tag(node) == "br" && scene.is_laid_out(node) {
            run.line_break();
        } else if !scene.has(node, Flag::Text) {
            let is_block = scene.has(node, Flag::Block) && !scene.tag(node).starts_with("::");
            if is_block {
                run.fresh_line();
            }
            let (opening, closing) = marks(node).unwrap_or_default();
            if !opening.is_empty() {
                unwritten.push((open.len(), opening));
            }
            open.push((scene.subtree(node).end, is_block, closing));
        }
    }
    run.finish()
}

/// The fragments of one drawn line, in the document's order.
pub(crate) struct Line {
    bounds: Rect,
    pub texts: Vec<usize>,
}

impl Semantics<'_> {
    /// The lines that a script has drawn on an editor's face. It may put them anywhere in the document.
    pub(crate) fn drawn_lines(&self, face: usize) -> Vec<Line> {
        let scene = self.scene;
        let is_drawn = |&node: &usize| {
            self.is_on_face(node)
                && scene.has(node, Flag::Text)
                && is_written(scene, node)
                && (self.sight(node) == Sight::Shown
                    || scene.has(node, Flag::Rendered) && scene.text(node).trim().is_empty()
                    || self.sight(node) == Sight::Clipped && self.is_beside(node, face))
        };
        let mut lines: Vec<Line> = Vec::new();
        let mut latest_block = None;
        for text in scene.subtree(face).filter(is_drawn) {
            let block = scene.ancestors(text).find(|&above| scene.has(above, Flag::Block));
            let bounds = scene.bounds(block.unwrap_or(face));
            match lines.last_mut() {
                Some(line) if block == latest_block => line.texts.push(text),
                _ => lines.push(Line { bounds, texts: vec![text] }),
            }
            latest_block = block;
        }
        let is_empty = |line: &Line| line.texts.iter().all(|&text| is_blank(scene.text(text)));
        lines.retain(|line| !is_empty(line));
        self.drop_line_numbers(&mut lines);
        lines.sort_by(|a, b| a.bounds.top.total_cmp(&b.bounds.top));
        lines
    }

    pub(super) fn drawn_text(&self, face: usize) -> String {
        let scene = self.scene;
        let mut run = Run::default();
        let mut above: Option<Rect> = None;
        for Line { bounds, texts } in self.drawn_lines(face) {
            if let Some(above) = above {
                let breaks =
                    1.0 + (bounds.top - above.bottom) / above.height().min(bounds.height());
                (0..breaks.round().clamp(0.0, MOST_EMPTY_LINES) as u8)
                    .for_each(|_| run.line_break());
            }
            texts
                .into_iter()
                .for_each(|text| run.push(scene.text(text), with_indents(scene, text)));
            above = Some(bounds);
        }
        run.finish()
    }

    /// The end of a long line is cut off, and still belongs to it.
    fn is_beside(&self, text: usize, face: usize) -> bool {
        let [own, around] = [text, face].map(|node| self.scene.bounds(node));
        own.shares_rows_with(around) && own.left >= around.right - 1.0
    }

    /// They are bare numbers in a narrow column.
    fn drop_line_numbers(&self, lines: &mut Vec<Line>) {
        let is_number = |line: &Line| {
            let mut characters = line.texts.iter().flat_map(|&text| self.scene.text(text).chars());
            characters.all(|c| c.is_ascii_digit() || c.is_whitespace())
                && line.bounds.width() < 4.0 * line.bounds.height()
        };
        lines.retain(|line| !is_number(line));
    }
}
