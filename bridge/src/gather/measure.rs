//! What the snapshot lacks, asked of the agent for just the elements that need it.
//!
//! The agent cannot look an element up by its backend id, and resolving each would cost a message.
//! So it is given a path to each, and checks every step. Only those that it loses, in a closed
//! shadow root or a list that has just changed, are resolved.

use std::collections::HashMap;

use ace_core::scene::{Color, Key, Rect};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::dom::Dom;
use crate::agent::{Agent, Argument, Failure};

/// Each round enters one more level of closed shadow roots.
const MOST_ROUNDS: usize = 4;
const MOST_RESOLVED: usize = 2_000;

pub(super) const WHITE: Color = Color { red: 255, green: 255, blue: 255, alpha: 255 };

/// The bits of a step's wishes, as measure.js reads them.
const EFFECTS: u8 = 1;
const PORT: u8 = 2;
const BACKGROUND: u8 = 4;
const ITEMS: u8 = 8;
const INK: u8 = 16;
const IMAGE: u8 = 32;
const SCOPE: u8 = 64;
const CLIP: u8 = 128;

/// The agent's findings about one element. Most are absent.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Measure {
    pub scope: Option<u32>,
    pub veiled: bool,
    pub skewed: bool,
    pub rounded: bool,
    pub reordered: bool,
    pub contains_fixed: bool,
    pub top_layer: bool,
    /// `content-visibility: hidden`. The snapshot still has the boxes from when it was shown.
    pub hides_content: bool,
    /// `content-visibility: auto`, off screen: its size is a placeholder that its content exceeds.
    pub defers_content: bool,
    /// Asked only where a text may be hard to see. Absent if more than its fill may draw it.
    pub ink: Option<Ink>,
    /// Each has one entry or none: what an `opacity()` filter leaves, and what follows the slash in `content`.
    pub filter_opacity: Vec<f32>,
    pub alt: Vec<String>,
    pub image: String,
    /// The size before any transform, to which the insets below refer.
    pub size: [f32; 2],
    pub port: Option<Scroller>,
    pub clip: Option<Insets>,
    pub background: Option<Insets>,
    /// The page's zoom is what the snapshot's width of this element is over this one.
    pub width: f32,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(super) enum Ink {
    Plain,
    /// A drawing's text with no fill.
    Unfilled,
}

/// A state that few elements are in, found by searching the document.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Mark {
    pub focused: bool,
    pub disabled: bool,
    pub indeterminate: bool,
    pub masked: bool,
    /// An option or its group, with `display: none`.
    pub hidden: bool,
    pub modal: bool,
    pub animating: bool,
    pub fading: bool,
    pub invalid: String,
    pub files: Option<String>,
    /// An opaque `::backdrop`'s `x`, `y`, width and height in the viewport.
    pub backdrop: Option<[f32; 4]>,
}

/// From the left, top, right and bottom of the border box.
pub(super) type Insets = [f32; 4];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scroller {
    pub insets: Insets,
    pub clips: [bool; 2],
    /// The scroll position.
    pub at: [f32; 2],
    /// The least `x` and `y`, and the greatest, that a user can scroll to.
    pub range: [f32; 4],
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Viewport {
    pub size: [f32; 2],
    pub range: [f32; 4],
    /// White lies under the page.
    pub is_white: bool,
}

#[derive(Default)]
pub(super) struct Measures {
    pub viewport: Viewport,
    pub by_node: HashMap<usize, Measure>,
    pub marks: HashMap<Key, Mark>,
    /// Deferred content has only now been laid out, so another snapshot will have more.
    pub found_deferred: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Answer {
    /// Steps that led nowhere. Nothing is measured while the round is not the last.
    lost: Vec<usize>,
    viewport: Viewport,
    measures: Vec<(usize, Measure)>,
    /// One for each node that comes with the answer.
    marks: Vec<Mark>,
    found_deferred: bool,
}

impl Answer {
    /// `nodes` has the node of each step, and `marked` that of each mark.
    pub fn into_measures(self, nodes: &[usize], marked: Vec<Key>) -> Measures {
        let measures = self.measures.into_iter();
        Measures {
            viewport: self.viewport,
            by_node: measures
                .filter_map(|(step, found)| Some((*nodes.get(step)?, found)))
                .collect(),
            marks: marked.into_iter().zip(self.marks).collect(),
            found_deferred: self.found_deferred,
        }
    }
}

/// The earlier step that is its parent or -1, its place among the parent's elements, how many
/// those are, its name, its shadow root's mode, and the wishes.
#[derive(Serialize)]
pub(super) struct Step<'a>(i32, u32, u32, &'a str, &'a str, u8);

/// `serial` is what the agent's `begin` gave before the snapshot was taken.
pub(super) async fn measure(
    agent: &Agent,
    dom: &Dom<'_>,
    serial: u64,
) -> Result<Measures, Failure> {
    let (nodes, steps) = paths(dom);
    let steps = serde_json::to_string(&steps).unwrap_or_default();
    let (mut resolved_steps, mut handles) = (Vec::new(), Vec::new());
    let mut round = 1;
    loop {
        let is_last = round == MOST_ROUNDS || handles.len() >= MOST_RESOLVED;
        let mut arguments = vec![Argument::Value(json!([steps, serial, resolved_steps, is_last]))];
        arguments.extend(handles.iter().map(Argument::of));
        let (answer, keys): (Answer, _) = agent.call_with_nodes("measure", arguments).await?;
        if answer.lost.is_empty() || is_last {
            return Ok(answer.into_measures(&nodes, keys));
        }
        let lost = answer.lost.iter().filter_map(|&step| Some((step, dom.key(*nodes.get(step)?))));
        let (lost, resolving): (Vec<_>, Vec<_>) =
            lost.take(MOST_RESOLVED).map(|(step, key)| (step, agent.resolve(key))).unzip();
        for (step, handle) in lost.into_iter().zip(join_all(resolving).await) {
            if let Ok(handle) = handle {
                resolved_steps.push(step);
                handles.push(handle);
            }
        }
        round += 1;
    }
}

/// What is below a node.
#[derive(Clone, Copy, Default)]
struct Content {
    extent: Option<Rect>,
    has_backgrounds: bool,
}

fn contents(dom: &Dom) -> Vec<Content> {
    let mut contents = vec![Content::default(); dom.len()];
    for node in (1..dom.len()).rev() {
        let own = contents[node];
        let parent = &mut contents[dom.parent(node)];
        let boxes = dom.boxes(node).map(|row| dom.box_bounds(row)).filter(|rect| !rect.is_empty());
        parent.extent = boxes.chain(own.extent).chain(parent.extent).reduce(Rect::union);
        parent.has_backgrounds = parent.has_backgrounds
            || own.has_backgrounds
            || dom.is_element(node)
                && dom.style(node).is_some_and(|style| style.has_opaque_background());
    }
    contents
}

/// Whether a child lies before the one that it follows in the document.
fn is_out_of_order(dom: &Dom, node: usize) -> bool {
    let boxes = dom.children(node).filter_map(|child| Some(dom.box_bounds(dom.first_box(child)?)));
    let follows = |a: &Rect, b: &Rect| b.top >= a.bottom || b.left >= a.left && b.bottom > a.top;
    !boxes.filter(|bounds| !bounds.is_empty()).is_sorted_by(follows)
}

fn wishes(dom: &Dom) -> Vec<u8> {
    let mut wishes = vec![0; dom.len()];
    let contents = contents(dom);
    let mut grounds = vec![WHITE; dom.len()];
    for node in 1..dom.len().min(ace_core::limits::SCENE_NODES) {
        let (parent, style) = (dom.parent(node), dom.style(node));
        let own = style.filter(|_| dom.is_element(node)).and_then(|style| style.ground());
        grounds[node] = own.filter(|ground| ground.is_opaque()).unwrap_or(grounds[parent]);
        if let Some(style) = style.filter(|_| !dom.is_element(node) || dom.is_pseudo(node)) {
            let owner = if dom.is_element(node) { node } else { parent };
            let is_faint = |ink: Color| ink.alpha < 128 || ink.is_lost_on(grounds[node]);
            if style.ink().is_some_and(is_faint) || matches!(dom.name(owner), "text" | "tspan") {
                wishes[owner] |= INK;
            }
        }
        if !dom.is_element(node) {
            continue;
        }
        if !dom.shadow_mode(node).is_empty() && !dom.is_pseudo(node) {
            wishes[node] |= SCOPE;
        }
        let Some(style) = style else { continue };
        let has_inside = dom.shows_children(node) || dom.is(node, "textarea");
        let is_picture = if dom.is_pseudo(node) {
            // Or it has an alternative text.
            dom.name(node) != "::marker" && dom.boxes(node).nth(1).is_some()
                || dom.boxes(node).skip(1).any(|row| dom.box_text(row).is_empty())
        } else {
            // `content` may have replaced an empty element. Only HTML names are in upper case.
            !has_inside
                && dom.name(node).starts_with(char::is_uppercase)
                && dom.boxes(node).any(|row| !dom.box_bounds(row).is_empty())
        };
        // Every effect but `clip` makes a stacking context.
        let has_effects = parent == 0 || dom.is_stacking_context(node) && !dom.is_shape(node);
        let Content { extent, has_backgrounds } = contents[node];
        let overflows = dom
            .first_box(node)
            .zip(extent)
            .is_some_and(|(row, extent)| !dom.box_bounds(row).contains(extent));
        let clips = style.may_scroll() || style.may_clip() && (overflows || has_backgrounds);
        wishes[node] |= [
            (EFFECTS, has_effects),
            (
                CLIP,
                has_effects
                    || style.is_out_of_flow()
                    || dom.is_stacking_context(node) && has_inside,
            ),
            (PORT, clips && has_inside && !style.is_plain_inline()),
            (BACKGROUND, style.has_opaque_background() && !style.is_plain_inline()),
            // Their order matters to what their backgrounds cover, and where it shows.
            (ITEMS, style.has_items() && (has_backgrounds || is_out_of_order(dom, node))),
            (IMAGE, is_picture),
        ]
        .iter()
        .fold(0, |all, &(wish, on)| if on { all | wish } else { all });
    }
    wishes
}

/// The steps to every element with a wish, and the node of each.
pub(super) fn paths<'a>(dom: &Dom<'a>) -> (Vec<usize>, Vec<Step<'a>>) {
    let wishes = wishes(dom);
    let is_dom_element = |node| dom.is_element(node) && !dom.is_pseudo(node);
    let mut on_path: Vec<_> = wishes.iter().map(|&wishes| wishes != 0).collect();
    let mut elements = vec![0; dom.len()];
    for node in (1..dom.len()).rev() {
        on_path[dom.parent(node)] |= on_path[node];
        elements[dom.parent(node)] += u32::from(is_dom_element(node));
    }
    let (mut nodes, mut steps) = (Vec::new(), Vec::new());
    let mut step_of = vec![-1; dom.len()];
    let mut elements_seen = vec![0; dom.len()];
    for node in 1..dom.len() {
        let parent = dom.parent(node);
        if on_path[node] {
            step_of[node] = steps.len() as i32;
            nodes.push(node);
            let (place, name, mode) =
                (elements_seen[parent], dom.name(node), dom.shadow_mode(node));
            steps.push(Step(step_of[parent], place, elements[parent], name, mode, wishes[node]));
        }
        elements_seen[parent] += u32::from(is_dom_element(node));
    }
    (nodes, steps)
}
