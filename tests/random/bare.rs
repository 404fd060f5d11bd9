//! Repeats a round in a new browser by stock CDP alone, to tell whose a crash is.

use std::time::Duration;

use ace_client::cdp::Session;
use ace_client::launch::{BrowserProcess, LaunchOptions};
use ace_client::wire::Action;
use serde_json::{Value, json};

use crate::choose::Move;
use crate::fault::Fault;
use crate::host::Host;
use crate::player::new_tab;
use crate::witness::Witness;

/// A sentence for the report.
pub async fn verdict(host: &Host, url: &str, history: &[Move]) -> String {
    let Some((options, _)) = &host.started else {
        return "NOT TRIED, since only a host given with --browser can be started again".into();
    };
    match replay(options, url, history).await {
        Ok(()) => "the page and like input in its top document do no harm".into(),
        Err(fault) => format!("it breaks too, so suspect Chromium: {}", fault.what),
    }
}

async fn replay(options: &LaunchOptions, url: &str, history: &[Move]) -> Result<(), Fault> {
    let process = BrowserProcess::launch(options).await.expect("it has started before");
    let browser =
        Session::connect(process.endpoint()).await?.with_deadline(Duration::from_secs(15));
    let target = new_tab(&browser).await?;
    let mut witness = Witness::attach(&browser, &target).await?;
    let tab = browser.attach(&target).await?;
    tab.send("Page.navigate", json!({"url": url})).await?;
    for step in history {
        imitate(&tab, step).await?;
        witness.collect(&mut Vec::new()).await?;
    }
    // A frame is drawn, since some crashes are in painting.
    evaluate(&tab, "new Promise(requestAnimationFrame)").await?;
    witness.collect(&mut Vec::new()).await
}

/// Waits for the document to load first. Gives null if it goes meanwhile.
async fn evaluate(tab: &Session, expression: &str) -> Result<Value, Fault> {
    let loaded = "new Promise((go) => document.readyState === 'complete' ? go() : addEventListener('load', go))";
    let expression = format!("{loaded}.then(() => {expression})");
    let params = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
    match tab.send("Runtime.evaluate", params).await {
        Err(error) if error.code() == "cdp" => Ok(Value::Null),
        answer => Ok(answer?["result"]["value"].take()),
    }
}

async fn imitate(tab: &Session, step: &Move) -> Result<(), Fault> {
    let action = step.params.action;
    let presses =
        matches!(action, Action::Click | Action::DoubleClick | Action::RightClick | Action::Drag);
    let focuses = !presses && !matches!(action, Action::Mousemove | Action::Scroll);
    let mut at = evaluate(tab, &format!("centreOf({:?}, {focuses})", step.target)).await?;
    if !at.is_array() {
        return Ok(());
    }
    let button = if action == Action::RightClick { "right" } else { "left" };
    let mouse = |kind: &str, at: &Value, button: &str, count: u8| {
        let event =
            json!({"type": kind, "x": at[0], "y": at[1], "button": button, "clickCount": count});
        tab.send("Input.dispatchMouseEvent", event)
    };
    if !focuses {
        mouse("mouseMoved", &at, "none", 0).await?;
    }
    for count in 1..=u8::from(presses) + u8::from(action == Action::DoubleClick) {
        mouse("mousePressed", &at, button, count).await?;
        if let Some(goal) = &step.goal {
            let goal = evaluate(tab, &format!("centreOf({goal:?})")).await?;
            at = if goal.is_array() { goal } else { at };
            mouse("mouseMoved", &at, button, 0).await?;
        }
        mouse("mouseReleased", &at, button, count).await?;
    }
    if let Some(text) = &step.params.text {
        tab.send("Input.insertText", json!({"text": text})).await?;
    }
    if let Some(key) =
        step.params.key.as_deref().or((action == Action::InputSubmit).then_some("Enter"))
    {
        let (code, text) = match key {
            "Enter" => (13, "\r"),
            "Tab" => (9, ""),
            "Escape" => (27, ""),
            "Backspace" => (8, ""),
            "ArrowDown" => (40, ""),
            _ => (0, if key.len() == 1 { key } else { "" }),
        };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            tab.send("Input.dispatchKeyEvent", event).await?;
        }
    }
    Ok(())
}
