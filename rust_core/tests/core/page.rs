use ace_core::limits;
use ace_core::page::{Address, Answer, Dialog, Frame, Ids, join};
use ace_core::wire::{Action, ActionParams, Code, Node, ReadParams};

use crate::sketch::{Sketch, depth};

fn frame(document: u64, owner: Option<Address>, page: &Sketch) -> Frame {
    Frame { document, owner, tree: Some(page.frame()), ..Frame::default() }
}

fn joined(ids: &mut Ids, frames: Vec<Frame>) -> Node {
    join(ids, frames, &ReadParams::default(), String::new(), String::new(), true).content
}

#[test]
fn ids_are_stable_and_never_reach_a_later_document() {
    let mut page = Sketch::new();
    let button = page.holding(0, "button", &[], "Go");
    let ids = &mut Ids::default();
    let first = joined(ids, vec![frame(1, None, &page)]).children[0].id;
    assert_eq!(joined(ids, vec![frame(1, None, &page)]).children[0].id, first);
    assert_eq!(ids.address(first), Some(Address { document: 1, key: button }));
    ids.forget(1);
    assert!(joined(ids, vec![frame(2, None, &page)]).find(first).is_none());
    assert_eq!(ids.address(first), None);
}

#[test]
fn nested_frames_keep_all_text_within_the_limit_on_depth() {
    let mut page = Sketch::new();
    let innermost = (0..30).fold(0, |parent, _| page.holding(parent, "article", &[], "words"));
    let key = page.element(innermost, "iframe", &[]);
    let frames = (1..=5).map(|document| {
        frame(document, (document > 1).then_some(Address { document: document - 1, key }), &page)
    });
    let tree = joined(&mut Ids::default(), frames.collect());
    assert_eq!(depth(&tree), limits::DEPTH);
    assert_eq!(tree.descendants().filter(|node| node.text == "words").count(), 150);
}

#[test]
fn only_the_browser_names_a_target() {
    let mut page = Sketch::new();
    page.holding(0, "p", &[], "Text");
    let key = page.element(0, "iframe", &[]);
    let mut top = frame(1, None, &page);
    top.tree.as_mut().unwrap().root.children[0].target_id = "forged".into();
    let silent = Frame {
        document: 2,
        owner: Some(Address { document: 1, key }),
        target_id: "real".into(),
        ..Frame::default()
    };
    let tree = joined(&mut Ids::default(), vec![top, silent]);
    assert_eq!(
        tree.children.iter().map(|node| node.target_id.as_str()).collect::<Vec<_>>(),
        ["", "real"]
    );
}

#[test]
fn a_prompt_is_filled_in_and_answered_and_nothing_else_can_be_acted_on() {
    let ids = &mut Ids::default();
    let mut dialog = Dialog::new(9, "prompt", "Name?", "old");
    let tree = dialog.content(ids, String::new(), String::new()).content;
    let mut act = |name: &str, action| {
        let id = tree.descendants().find(|node| node.name() == name).map_or(0, |node| node.id);
        let mut params = ActionParams::new(id, action);
        params.text = Some("new".into());
        dialog.act(ids.address(id), &params).1.map_err(|refusal| refusal.code)
    };
    assert_eq!(act("Answer", Action::Input), Ok(Answer::Edited { before: "old".into() }));
    assert_eq!(act("Cancel", Action::Click), Ok(Answer::Close { accept: false }));
    assert_eq!(act("OK", Action::Input), Err(Code::Unsupported));
    assert_eq!(act("a button of the page", Action::Click), Err(Code::DialogOpen));
    assert_eq!(dialog.input, "new");
}
