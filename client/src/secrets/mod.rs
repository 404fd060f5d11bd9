//! Remembers each secret that a field held or that was written, and takes it out of all that a
//! connection gives: trees, effects, receipts and the list of tabs.

mod secret;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use secret::{Secret, Source};
use serde_json::Value;

use crate::text::quote;
use crate::tree::{for_each_mut, is_drawn_editor, is_field};
use crate::wire::{
    Action, ActionChanges, ActionParams, Code, EffectKind, Node, NodeId, PageContent,
};
use crate::{Error, Result, Step, StepResult, Verb};

/// Stands where a secret was.
pub(crate) const MASK: &str = "•••";
/// Past so many that fields have held, the oldest is forgotten. One that was written never is.
const MOST_HELD: usize = 256;

/// Values that a step can write by their name, so that the agent never sees them.
#[derive(Clone, Default)]
pub struct NamedSecrets(BTreeMap<String, String>);

impl NamedSecrets {
    /// Adds one, for [`Step::secret`](crate::Step::secret).
    pub fn insert(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.0.insert(name.into(), value.into());
    }

    /// Their names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn get(&self, name: &str) -> Result<&str> {
        self.0.get(name).map(String::as_str).ok_or_else(|| {
            let known = self.names().map(quote).collect::<Vec<_>>().join(", ");
            Error::Invalid(match &*known {
                "" => "the session has no secret; the user names one at its start, with --secret"
                    .into(),
                _ => format!("no secret has that name; there are {known}"),
            })
        })
    }

    /// For what could read one in a form that no filter knows.
    pub(crate) fn forbid(&self, what: &str) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        Err(Error::Forbidden(format!(
            "{what} could reveal the session's secrets; read the page instead"
        )))
    }
}

impl fmt::Debug for NamedSecrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

#[derive(Default)]
pub(crate) struct Secrets(Mutex<Known>);

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secrets")
    }
}

impl Secrets {
    pub fn lock(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub(crate) struct Known {
    secrets: Vec<Secret>,
    /// A field that has been secret stays so in its document, also if the page replaces it.
    fields: HashSet<(NodeId, FieldName)>,
    /// What the agent has written into open fields, and so does not mean as a secret.
    open: HashSet<String>,
    /// The secret of the action that is under way.
    being_written: Option<String>,
    /// The documents in which a person can read a secret, and whether that is a named one.
    exposing: HashMap<NodeId, bool>,
}

#[derive(PartialEq, Eq, Hash)]
enum FieldName {
    Label(String),
    Id(NodeId),
}

impl FieldName {
    fn of(field: &Node) -> Self {
        if field.label.is_empty() { Self::Id(field.id) } else { Self::Label(field.label.clone()) }
    }
}

impl Known {
    fn learn(&mut self, text: &str, source: Source, page: &Node) {
        let known = self.secrets.iter().position(|own| own.text == text);
        if text.trim().is_empty() || known.is_some_and(|at| self.secrets[at].source >= source) {
            return;
        }
        let is_held = |own: &Secret| own.source == Source::Held;
        let is_full = self.secrets.iter().filter(|own| is_held(own)).count() >= MOST_HELD;
        let oldest = self.secrets.iter().position(is_held).filter(|_| is_full);
        known.or(oldest).map(|at| self.secrets.remove(at));
        self.secrets.push(Secret::new(text, source, page));
    }

    /// The password of an address that is about to be opened.
    pub fn learn_credential(&mut self, password: &str) {
        let password = percent_encoding::percent_decode_str(password).decode_utf8_lossy();
        self.learn(&password, Source::Written, &Node::default());
    }

    fn is_secret_field(&self, field: &Node, document: NodeId) -> bool {
        field.filled || is_field(field) && self.fields.contains(&(document, FieldName::of(field)))
    }

    /// Before an action is sent. Refuses one that would take a part of a secret out of its field.
    pub fn before_action(
        &mut self,
        action: &ActionParams,
        is_named: bool,
        page: &Node,
    ) -> Result<()> {
        let mut target = page.find(action.id).unwrap_or(page);
        if !is_field(target) && matches!(action.action, Action::Type | Action::Keydown) {
            target = page.find(crate::tree::focused(page)).unwrap_or(target);
        }
        let is_secret = self.is_secret_field(target, page.id);
        let text = action.text.as_deref().unwrap_or_default();
        match action.action {
            Action::Input | Action::InputSubmit | Action::Type if is_secret || is_named => {
                self.fields.insert((page.id, FieldName::of(target)));
                let text = text.trim_end_matches(['\n', '\t']);
                self.learn(text, if is_named { Source::Named } else { Source::Written }, page);
                self.being_written = Some(text.to_owned());
            }
            Action::Input | Action::InputSubmit | Action::Type => {
                _ = self.open.insert(text.to_owned())
            }
            Action::SelectText | Action::Replace if is_secret => {
                let reason = "a secret is not searched; use `input` to write all of it";
                return Err(Error::refused(Code::InvalidValue, reason));
            }
            Action::Replace => {
                self.open.extend([text.to_owned()].into_iter().chain(action.value.clone()))
            }
            Action::Keydown if is_secret && action.key.as_deref().is_some_and(copies) => {
                return Err(Error::refused(
                    Code::Unsupported,
                    "a secret is not copied from its field",
                ));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn after_action(&mut self) {
        self.being_written = None;
    }

    pub fn is_exposed_in(&self, document: NodeId) -> bool {
        self.exposing.get(&document) == Some(&true)
    }

    /// Also one that the agent knows, or that a field has held.
    pub fn shows_any_in(&self, document: NodeId) -> bool {
        self.exposing.contains_key(&document)
    }

    /// Learns what the host has told of the page's secret fields, and takes all secrets out of it.
    pub fn filter_page(&mut self, page: &mut Arc<PageContent>) {
        if page.private.is_empty() && self.fields.is_empty() && self.secrets.is_empty() {
            return;
        }
        let page = Arc::make_mut(page);
        let document = page.content.id;
        let mut exposed = None;
        for private in &mut page.private {
            let Some(value) = private.secret.take() else { continue };
            let field = page.content.find(private.id).filter(|_| private.id != 0);
            self.fields.extend(field.map(|field| (document, FieldName::of(field))));
            self.learn(&value, Source::Held, &page.content);
            if field.is_some_and(|own| own.input_type != "password") {
                exposed = exposed.max(Some(self.has_named(&value)));
            }
        }
        page.private.retain(|private| !private.embedded.is_empty());
        if self.fields.is_empty() && self.secrets.is_empty() {
            return;
        }
        let mut values = Vec::new();
        for_each_mut(&mut page.content, &mut |node| values.extend(self.take_value(node, document)));
        for value in values {
            exposed = exposed.max(Some(self.has_named(&value)));
            self.learn(&value, Source::Held, &page.content);
        }
        for secret in &self.secrets {
            let mut is_there = secret.mask(&mut page.title) | secret.mask(&mut page.challenge);
            secret.mask_address(&mut page.url);
            page.dropped.iter_mut().for_each(|dropped| _ = secret.mask(&mut dropped.text));
            let is_open = self.open.contains(&secret.text);
            for_each_mut(&mut page.content, &mut |node| {
                secret.mask_address(&mut node.href);
                let Node { text, label, placeholder, value, invalid, options, .. } = node;
                let options = options.iter_mut().flat_map(|own| [&mut own.text, &mut own.value]);
                for text in [text, label, placeholder, value, invalid].into_iter().chain(options) {
                    is_there |= !text.is_empty() && secret.mask(text);
                }
                is_there |= !is_open && secret.mask_shown(node, document);
            });
            exposed = exposed.max(is_there.then_some(secret.source == Source::Named));
        }
        match exposed {
            Some(is_named) => self.exposing.insert(document, is_named),
            None => self.exposing.remove(&document),
        };
    }

    fn has_named(&self, text: &str) -> bool {
        self.secrets.iter().any(|own| own.source == Source::Named && text.contains(&own.text))
    }

    /// Empties a field that holds a secret. Gives the value if the field itself is secret.
    fn take_value(&mut self, node: &mut Node, document: NodeId) -> Option<String> {
        if node.value.is_empty()
            || !is_field(node)
            || !node.options.is_empty() && crate::tree::is_select(node)
        {
            return None;
        }
        let is_secret = self.is_secret_field(node, document);
        let is_open = self.open.contains(&node.value);
        let holds = |own: &&Secret| {
            let is_being_written = self.being_written.as_ref() == Some(&own.text);
            own.is_in(node, document, is_being_written)
                && (!is_open || is_being_written || own.is_distinct() && own.text == node.value)
        };
        match self.secrets.iter().find(holds) {
            // Its keys have spilled into this field.
            Some(own) if self.being_written.as_ref() == Some(&own.text) => {
                self.fields.insert((document, FieldName::of(node)));
            }
            None if !is_secret => return None,
            _ => {}
        }
        if is_drawn_editor(node) {
            node.text.clear();
        }
        // A validation message may quote the value.
        if !node.invalid.is_empty() {
            node.invalid = "invalid".into();
        }
        node.filled = true;
        Some(std::mem::take(&mut node.value)).filter(|_| is_secret)
    }

    /// `pages` are those before and after the action, filtered.
    pub fn filter_changes(&self, changes: &mut ActionChanges, pages: &[&PageContent]) {
        changes.requests.iter_mut().for_each(|request| self.filter_address(&mut request.url));
        changes.exceptions.iter_mut().for_each(|text| self.filter_quotation(text));
        for effect in &mut changes.effects {
            match &mut effect.kind {
                EffectKind::ValueChanged { node_id, before_value, after_value, .. } => {
                    let mut fields = pages
                        .iter()
                        .filter_map(|page| Some((page.content.find(*node_id)?, page.content.id)));
                    if fields.any(|(field, document)| self.is_secret_field(field, document)) {
                        (*before_value, *after_value) = (None, None);
                    }
                    before_value
                        .iter_mut()
                        .chain(after_value)
                        .for_each(|text| self.filter_quotation(text));
                }
                EffectKind::SamePageMutation { added, removed, .. } => {
                    added.iter_mut().chain(removed).for_each(|text| self.filter_quotation(text));
                }
                EffectKind::Navigation { before_url, after_url, .. } => {
                    [before_url, after_url].into_iter().for_each(|url| self.filter_address(url));
                }
                EffectKind::NewTarget { url, .. } => self.filter_address(url),
                EffectKind::Download { download, .. } => {
                    self.filter_address(&mut download.url);
                    self.filter_text(&mut download.suggested_filename);
                }
                EffectKind::Dialog { message, .. } => self.filter_quotation(message),
                _ => {}
            }
        }
    }

    pub fn filter_result(&self, result: &mut StepResult) {
        let errors = result.error.iter_mut().flat_map(Error::texts_mut);
        let texts = result.messages.iter_mut().chain([&mut result.label]).chain(errors);
        texts.for_each(|text| self.filter_text(text));
        let mut values = Vec::from_iter(&mut result.value);
        while let Some(value) = values.pop() {
            match value {
                Value::String(text) => self.filter_quotation(text),
                Value::Array(items) => values.extend(items),
                Value::Object(fields) => values.extend(fields.values_mut()),
                _ => {}
            }
        }
    }

    /// What a step writes stays only if it went into an open field: one that missed may have had a password.
    pub fn filter_step(&self, step: &mut Step, withholds: bool) {
        let writes = matches!(
            step.action,
            Verb::Input | Verb::InputSubmit | Verb::Type | Verb::Replace | Verb::Keydown
        );
        let is_letter = step.key.as_ref().is_some_and(|key| key.chars().count() == 1);
        let texts = [&mut step.text, &mut step.value].into_iter().flatten();
        for text in texts.chain(step.key.as_mut().filter(|_| is_letter)) {
            if withholds || writes && !self.open.contains(text) {
                *text = MASK.into();
            }
            self.filter_quotation(text);
        }
        if withholds {
            step.values = None;
        }
        if let Some(url) = &mut step.url {
            crate::address::strip(url);
            self.filter_address(url);
        }
    }

    pub fn filter_address(&self, url: &mut String) {
        self.secrets.iter().for_each(|secret| secret.mask_address(url));
    }

    fn filter_text(&self, text: &mut String) {
        self.secrets.iter().for_each(|secret| _ = secret.mask(text));
    }

    /// A short text that an action has brought about, which may be a plain secret by itself.
    fn filter_quotation(&self, text: &mut String) {
        self.filter_text(text);
        for secret in self.secrets.iter().filter(|own| !self.open.contains(&own.text)) {
            secret.mask_whole(text);
        }
    }
}

fn copies(chord: &str) -> bool {
    let chord = chord.to_lowercase();
    chord.rsplit_once('+').is_some_and(|(held, key)| match key {
        "c" | "x" | "insert" => held != "shift",
        _ => matches!(key, "delete" | "del") && held == "shift",
    })
}
