//! Editors of code and of rich text, and a terminal.

use ace_client::{Read, Step, Target, Verb};
use ace_tests::{assert_hides, assert_shows, id_of};
use serde_json::json;

use super::{open, shown, state, verified};

const CODE: &str = r#"="def total(prices):\n    result = 0\n    for price in prices:\n        result += price\n    return result""#;
const PROSE: &str = r#"="The parcel is ready to collect. See the stock list first.\nBring a receipt\nCheck the label""#;

fn replace(old: &str, new: &str) -> Step {
    let mut step = Step::on(Verb::Replace, Target::role("textbox")).with_text(old);
    step.value = Some(new.into());
    step
}

async fn edits_code(library: &str) {
    let mut agent = open(library, &[CODE]).await;
    assert_hides(agent.outline().await, &["canvas"]);
    // An editor would indent these lines again, and close the brackets, if they were typed.
    let code = "def mean(prices):\n    if (prices):\n        return sum(prices) / len(prices)\n\n    return 0";
    verified(&mut agent, Step::input(Target::role("textbox"), code)).await;
    assert_eq!(state(&agent, "text").await, code);
    agent.must(Step::on(Verb::Type, Target::role("textbox")).with_text(".5")).await;
    assert_eq!(state(&agent, "text").await, format!("{code}.5"));
    verified(&mut agent, replace("sum(prices)", "max(prices, 1)")).await;
    assert_eq!(state(&agent, "text").await, code.replace("sum(prices)", "max(prices, 1)") + ".5");
}

async fn edits_prose(library: &str) {
    let mut agent = open(library, &[PROSE]).await;
    let id = id_of(&agent.outline().await, PROSE);
    let mut alone = Read::default();
    alone.scope = Some(id);
    let formatted = ["**ready**", "[stock list](", "- Bring a receipt\\n- Check the label"];
    assert_shows(agent.read(&alone).await.unwrap(), &formatted);

    verified(&mut agent, Step::on(Verb::Type, id).with_text(" twice")).await;
    let html = state(&agent, "html").await.to_string();
    assert_shows(html, &["ready</", "twice"]);

    verified(&mut agent, replace("to collect", "for pick-up")).await;
    assert_shows(state(&agent, "html").await.to_string(), &["ready</", "for pick-up. See"]);

    verified(&mut agent, Step::input(id, "Left at the door.\nNo signature.")).await;
    let html = state(&agent, "html").await.to_string();
    assert_shows(&html, &["Left at the door.", "No signature."]);
    assert_hides(html, &["parcel", "receipt", "<li"]);
}

#[tokio::test]
async fn monaco_with_a_textarea() {
    edits_code("monaco-052").await;
}

#[tokio::test]
async fn monaco_with_an_edit_context() {
    edits_code("monaco-058").await;
}

#[tokio::test]
async fn codemirror() {
    edits_code("codemirror").await;
}

#[tokio::test]
async fn tiptap() {
    edits_prose("tiptap").await;
}

#[tokio::test]
async fn quill() {
    edits_prose("quill").await;
}

#[tokio::test]
async fn tinymce() {
    edits_prose("tinymce").await;
}

#[tokio::test]
async fn ckeditor() {
    edits_prose("ckeditor").await;
}

#[tokio::test]
async fn xterm() {
    let mut agent = open("xterm", &[r#"textbox "Terminal input"="Type a line"#]).await;
    agent.must(Step::on(Verb::Type, "Terminal input").with_text("ls -l\n")).await;
    agent.must(Step::on(Verb::InputSubmit, "Terminal input").with_text("pwd")).await;
    assert_eq!(state(&agent, "lines").await, json!(["ls -l", "pwd"]));
    let answers = ["You said: ls -l", "You said: pwd"];
    assert_shows(shown(&mut agent, &answers).await, &answers);
}
