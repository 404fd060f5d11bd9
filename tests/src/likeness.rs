//! What two hosts must have in common: trees, answers and effects, ids aside.

use ace_client::wire::{ActionChanges, Node, Scroll};
use serde_json::{Value, json};

/// What may differ between two trees of one page.
#[derive(Clone, Copy, Default)]
pub struct Leeway {
    /// A clock's digits depend on when it is read.
    pub digits: bool,
    /// How far a small scroller goes, and where an action leaves it, depend on how text was set.
    pub scrolling: bool,
}

/// A node without its id and children, and apart from that how far it scrolls each way.
struct Line(String, [u32; 2]);

impl PartialEq for Line {
    /// Two versions of Chromium set the same text a little differently.
    fn eq(&self, other: &Self) -> bool {
        let is_close = |(one, other): (&u32, &u32)| one.abs_diff(*other) <= one / 100;
        self.0 == other.0 && self.1.iter().zip(&other.1).all(is_close)
    }
}

fn lines(node: &Node, depth: usize, leeway: Leeway, into: &mut Vec<Line>) {
    let mut own = node.clone();
    (own.id, own.children) = (0, Vec::new());
    own.text.retain(|c| !(leeway.digits && c.is_ascii_digit()));
    if leeway.scrolling {
        own.scroll = own.scroll.map(|_| Scroll::default());
    }
    let extent = own
        .scroll
        .as_mut()
        .map(|scroll| [&mut scroll.max_x, &mut scroll.max_y].map(std::mem::take));
    into.push(Line(format!("{:depth$}{}", "", json!(own)), extent.unwrap_or_default()));
    node.children.iter().for_each(|child| lines(child, depth + 1, leeway, into));
}

/// Where two hosts' trees part, if they do. Each comes with its host's name.
pub fn tree_difference(trees: [(&str, &Node); 2], leeway: Leeway) -> Option<String> {
    let [one, other] = trees.map(|(_, tree)| {
        let mut all = Vec::new();
        lines(tree, 0, leeway, &mut all);
        all
    });
    let same = one.iter().zip(&other).take_while(|(one, other)| one == other).count();
    let from_there = |all: &[Line]| {
        let shown = all.iter().skip(same).take(4);
        shown.map(|Line(line, extent)| format!("    {line:.300} {extent:?}\n")).collect::<String>()
    };
    (one != other).then(|| {
        format!(
            "the trees differ at node {same} of {} and {}\n  {}:\n{}  {}:\n{}",
            one.len(),
            other.len(),
            trees[0].0,
            from_there(&one),
            trees[1].0,
            from_there(&other)
        )
    })
}

/// The effects without what is a host's own. An id becomes its node's name in the first of `trees`
/// that has it, so that effects on different nodes still differ.
pub fn comparable_effects(changes: &ActionChanges, trees: &[&Node]) -> Vec<Value> {
    let name = |id: &Value| {
        let id = u32::try_from(id.as_u64()?).ok()?;
        trees.iter().find_map(|tree| tree.find(id)).map(|node| node.name().to_owned())
    };
    let mut effects: Vec<Value> = changes.effects.iter().map(|effect| json!(effect)).collect();
    for effect in &mut effects {
        let fields = effect.as_object_mut().unwrap();
        for own in ["uncertain", "reason", "newTargetId"] {
            fields.shift_remove(own);
        }
        for id in ["targetNodeId", "nodeId", "focusedId", "inputId"] {
            if let Some(value) = fields.get_mut(id) {
                *value = json!(name(value));
            }
        }
        if let Some(download) = fields.get_mut("download").and_then(Value::as_object_mut) {
            download.shift_remove("guid");
            // The rest of such an address is random.
            if download["url"].as_str().is_some_and(|url| url.starts_with("blob:")) {
                download["url"] = json!("blob:");
            }
        }
    }
    effects.sort_by_cached_key(Value::to_string);
    effects
}

/// The kinds of effect, each once and in order of name.
pub fn effect_kinds(changes: &ActionChanges) -> Vec<String> {
    let kinds = changes.effects.iter().map(|effect| json!(effect)["effect"].to_string());
    kinds.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
