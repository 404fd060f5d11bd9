//! The ops that press keys and change values.

use ace_cdp::Session;
use ace_core::action::Outcome;
use ace_core::action::key::{self, Press};
use ace_core::scene::Key;
use serde_json::{Value, json};

use super::aim::drawn;
use super::perform::{Performer, Progress, ask, send};
use crate::agent::Argument;
use crate::tab::{Interruption, Tab};

impl Performer<'_> {
    pub async fn key(
        &mut self,
        key: &Press,
        guards_text: bool,
        follows: bool,
    ) -> Result<Outcome, Interruption> {
        let target = Vec::from_iter(self.target().await?);
        if let Some(outcome) = self
            .guard(json!({"kind": "key", "guardsText": guards_text, "follows": follows}), &target)
            .await?
        {
            return Ok(outcome);
        }
        press(self.tab, self.document.agent.session(), key).await?;
        self.focus_verdict().await
    }

    /// A key that another frame has stopped has found the focus there.
    async fn focus_verdict(&mut self) -> Result<Outcome, Interruption> {
        Ok(match self.verdict().await? {
            Outcome::Stopped => Outcome::FocusLeft(Default::default()),
            outcome => outcome,
        })
    }

    pub async fn replace_text(
        &mut self,
        text: &str,
        at_once: bool,
    ) -> Result<Outcome, Interruption> {
        let Some(field) = self.target().await? else { return Ok(Outcome::Gone) };
        let agent = &self.document.clone().agent;
        // An editor's script learns of a new selection, and makes its own edits, in later tasks.
        let is_editor: bool = ask(agent, "selectAll", vec![Argument::of(&field)]).await?;
        if is_editor {
            drawn(agent).await;
        }
        if let Some(outcome) = self
            .guard(json!({"kind": "text", "isEmpty": text.is_empty(), "atOnce": at_once}), &[field])
            .await?
        {
            return Ok(outcome);
        }
        send(agent.session(), "Input.insertText", json!({"text": text})).await?;
        if is_editor {
            drawn(agent).await;
        }
        self.focus_verdict().await
    }

    pub async fn select_range(&mut self, ends: [(Key, u32); 2]) -> Result<Outcome, Interruption> {
        let nodes = self.watching.frames[self.frame].resolve(&ends.map(|end| end.0)).await?;
        self.act_with("selectRange", json!(ends.map(|end| end.1)), &nodes).await
    }

    pub async fn compose(&mut self, text: &str) -> Result<Outcome, Interruption> {
        let Some(field) = self.target().await? else { return Ok(Outcome::Gone) };
        if let Some(outcome) = self.guard(json!({"kind": "compose"}), &[field]).await? {
            return Ok(outcome);
        }
        let (session, end) = (self.document.agent.session(), text.encode_utf16().count());
        let draft = json!({"text": text, "selectionStart": end, "selectionEnd": end});
        send(session, "Input.imeSetComposition", draft).await?;
        send(session, "Input.insertText", json!({"text": text})).await?;
        self.focus_verdict().await
    }

    /// See `beginPick` in pick.js.
    pub async fn pick(&mut self, wanted: Value) -> Result<Outcome, Interruption> {
        let Some(control) = self.target().await? else { return Ok(Outcome::Gone) };
        let agent = &self.document.clone().agent;
        // An open picker would take the keys, and put its own choice in when it closes.
        if ask(agent, "showsPicker", vec![Argument::of(&control)]).await?
            && let Ok(escape) = key::chord("Escape")
        {
            press(self.tab, agent.session(), &escape).await?;
            drawn(agent).await;
        }
        let arguments = vec![self.occasion(), Argument::of(&control), Argument::Value(wanted)];
        self.progress = Progress::Sent;
        let keys: Vec<String> = ask(agent, "beginPick", arguments).await?;
        for key in keys.iter().filter_map(|name| key::chord(name).ok()) {
            press(self.tab, agent.session(), &key).await?;
        }
        ask(agent, "endPick", vec![self.occasion()]).await
    }

    pub async fn set_files(&mut self, files: Vec<String>) -> Result<Outcome, Interruption> {
        // The browser ignores an empty list.
        if files.is_empty() {
            return self.pick(json!("")).await;
        }
        let Some(input) = self.target().await? else { return Ok(Outcome::Gone) };
        self.progress = Progress::Sent;
        send(
            self.document.agent.session(),
            "DOM.setFileInputFiles",
            json!({"objectId": input.id(), "files": files}),
        )
        .await?;
        Ok(Outcome::Done)
    }
}

/// Keys go to the frame's own session: the browser may not know yet that the frame has the focus.
async fn press(
    tab: &Tab,
    session: &Session,
    press @ Press { key, code, key_code, text, modifiers }: &Press,
) -> Result<(), Interruption> {
    let command = tab.is_on_mac().then(|| press.command_on_mac()).flatten();
    let event = |kind: &str, text: &str| {
        let event = json!({
            "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": key_code,
            "text": text, "unmodifiedText": text, "modifiers": modifiers,
            "commands": Vec::from_iter(command.as_ref().filter(|_| kind != "keyUp")),
        });
        send(session, "Input.dispatchKeyEvent", event)
    };
    let (down, up) =
        (event(if text.is_empty() { "rawKeyDown" } else { "keyDown" }, text), event("keyUp", ""));
    down.await?;
    up.await
}
