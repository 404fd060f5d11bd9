//! A JavaScript dialog, shown and operated as a small tree.

use super::{Address, DocumentId, Ids, refusal};
use crate::action::{key, required_text};
use crate::limits;
use crate::scene::Key;
use crate::text::start_of;
use crate::wire::{Action, ActionParams, Code, Node, PageContent, Refusal};

const MESSAGE: Key = 1;
const FIELD: Key = 2;
const ACCEPT: Key = 3;
const DISMISS: Key = 4;
const ROOT: Key = 5;

#[derive(Clone, Debug)]
pub struct Dialog {
    /// Its ids live under this number, which the host takes from those of documents.
    pub document: DocumentId,
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
    /// What a prompt's field holds.
    pub input: String,
}

/// What an action on a dialog comes to.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The host closes the dialog, giving a prompt its `input`.
    Close {
        accept: bool,
    },
    /// The prompt's field held this before.
    Edited {
        before: String,
    },
    Nothing,
}

impl Dialog {
    pub fn new(document: DocumentId, kind: &str, message: &str, default_input: &str) -> Self {
        let message = if kind == "beforeunload" {
            "Leave this page? Changes may not be saved."
        } else {
            message
        };
        let cut = |text| start_of(text, limits::NODE_TEXT).to_owned();
        Self { document, kind: kind.into(), message: cut(message), input: cut(default_input) }
    }

    pub fn content(&self, ids: &mut Ids, url: String, title: String) -> PageContent {
        let mut content = self.tree();
        ids.assign(self.document, &mut content, false);
        build!(PageContent { url, title, ready: true, content })
    }

    /// Returns the target's name too.
    pub fn act(
        &mut self,
        target: Option<Address>,
        params: &ActionParams,
    ) -> (String, Result<Answer, Refusal>) {
        let tree = self.tree();
        match target
            .filter(|target| target.document == self.document)
            .and_then(|target| tree.find(target.key))
        {
            Some(node) => (node.name().into(), self.answer(node.id, params)),
            None => (String::new(), Err(refusal::dialog_open())),
        }
    }

    fn answer(&mut self, target: Key, params: &ActionParams) -> Result<Answer, Refusal> {
        let pressed =
            || key::chord(params.key.as_deref().unwrap_or("Enter")).map(|press| press.key);
        match (params.action, target) {
            (Action::Click, ACCEPT | DISMISS) => Ok(Answer::Close { accept: target == ACCEPT }),
            (Action::Input | Action::InputSubmit | Action::Type, FIELD) => {
                let kept = if params.action == Action::Type { self.input.as_str() } else { "" };
                let input = [kept, required_text(params)?].concat();
                let before = std::mem::replace(&mut self.input, input);
                Ok(if params.action == Action::InputSubmit {
                    Answer::Close { accept: true }
                } else {
                    Answer::Edited { before }
                })
            }
            (Action::Keydown, _) if pressed()? == "Enter" => {
                Ok(Answer::Close { accept: target != DISMISS })
            }
            (Action::Keydown, _) if pressed()? == "Escape" => Ok(Answer::Close { accept: false }),
            (Action::Focus | Action::Mousemove, _) | (Action::Click | Action::Change, FIELD) => {
                Ok(Answer::Nothing)
            }
            _ => Err(Refusal::new(
                Code::Unsupported,
                "A dialog takes `click` on its buttons, and `input` on a prompt's field.",
            )),
        }
    }

    fn tree(&self) -> Node {
        let button = |id, text: &str| {
            build!(Node {
                id,
                role: "button".into(),
                text: text.into(),
                actions: vec![Action::Click],
            })
        };
        let mut children = Vec::new();
        if !self.message.is_empty() {
            children.push(build!(Node { id: MESSAGE, text: self.message.clone() }));
        }
        if self.kind == "prompt" {
            let (role, label, value) = ("textbox".into(), "Answer".into(), self.input.clone());
            children.push(build!(Node {
                id: FIELD,
                role,
                label,
                value,
                actions: vec![Action::Input],
            }));
        }
        match self.kind.as_str() {
            "alert" => children.push(button(ACCEPT, "OK")),
            "beforeunload" => children.extend([button(ACCEPT, "Leave"), button(DISMISS, "Stay")]),
            _ => children.extend([button(ACCEPT, "OK"), button(DISMISS, "Cancel")]),
        }
        build!(Node {
            id: ROOT,
            role: "alertdialog".into(),
            label: self.kind.clone(),
            modal: true,
            children,
        })
    }
}
