//! The classification of one action's effects.

use super::FrameChanges;
use crate::limits;
use crate::page::{Address, Dialog, DocumentId, Ids};
use crate::text::excerpt;
use crate::wire::{
    Action, ActionChanges, ActionParams, Download, Effect, EffectKind, NodeId, PageState, Refusal,
};

/// What a host has seen outside the frames since a session's latest action.
#[derive(Clone, Debug)]
pub struct Observation {
    action: Action,
    target: NodeId,
    before_url: String,
    /// The address now, and whether the document stayed.
    navigation: Option<(String, bool)>,
    events: Vec<EffectKind>,
    /// Changes that no frame's watch can see.
    unwatched: FrameChanges,
}

impl Observation {
    pub fn new(params: &ActionParams, url: String) -> Self {
        Self {
            action: params.action,
            target: params.id,
            before_url: url,
            navigation: None,
            events: Vec::new(),
            unwatched: FrameChanges::default(),
        }
    }

    pub fn failed(&mut self, Refusal { code, reason }: Refusal) {
        self.events.insert(0, EffectKind::Failed { reason, code });
    }

    /// The top frame committed a navigation. Several, as in a redirect by script, make one effect.
    pub fn navigated(&mut self, url: String, same_document: bool) {
        let stayed = same_document && self.navigation.as_ref().is_none_or(|&(_, stayed)| stayed);
        // A page that only replaces its history state has gone nowhere.
        if !stayed || self.navigation.is_some() || url != self.before_url {
            self.navigation = Some((url, stayed));
        }
    }

    /// Whether the frames that were watched are gone.
    pub fn has_left_document(&self) -> bool {
        matches!(self.navigation, Some((_, false)))
    }

    /// Whether anything has happened that no frame reports.
    pub fn has_events(&self) -> bool {
        self.navigation.is_some() || !self.events.is_empty()
    }

    /// An inner frame has a new document.
    pub fn frame_navigated(&mut self) {
        self.unwatched.mutated = true;
    }

    pub fn opened_target(&mut self, new_target_id: String, url: String) {
        self.add(EffectKind::NewTarget { new_target_id, url });
    }

    pub fn began_download(&mut self, guid: String, url: String, suggested_filename: String) {
        let url = if url.starts_with("data:") { excerpt(&url, limits::EXCERPT) } else { url };
        self.add(EffectKind::Download { download: Download { guid, url, suggested_filename } });
    }

    pub fn asked_for_file(&mut self, input_id: NodeId) {
        self.add(EffectKind::FileChooser { input_id });
    }

    pub fn opened_dialog(&mut self, dialog: &Dialog) {
        self.add(EffectKind::Dialog {
            dialog_type: dialog.kind.clone(),
            message: excerpt(&dialog.message, limits::NAME),
        });
    }

    /// The action answered this dialog.
    pub fn closed_dialog(&mut self, dialog: &Dialog) {
        self.unwatched.mutated = true;
        self.unwatched.removed.extend(
            (!dialog.message.is_empty()).then(|| excerpt(&dialog.message, limits::EXCERPT)),
        );
    }

    /// The action wrote in this prompt's field.
    pub fn edited_prompt(&mut self, dialog: &Dialog, before: String) {
        if before != dialog.input {
            self.add(EffectKind::ValueChanged {
                node_id: self.target,
                before_value: Some(before),
                after_value: Some(dialog.input.clone()),
            });
        }
    }

    fn add(&mut self, event: EffectKind) {
        if self.events.len() < limits::EXCERPTS && !self.events.contains(&event) {
            self.events.push(event);
        }
    }

    /// All effects so far. `frames` has what each watched frame reports, and `root` is the top
    /// frame's document node. The host ends the observation if [`ActionChanges::consumes`].
    pub fn effects(
        &self,
        ids: &mut Ids,
        root: Option<Address>,
        frames: Vec<(DocumentId, FrameChanges)>,
        page_state: PageState,
    ) -> ActionChanges {
        let mut kinds = Vec::new();
        if let Some((after_url, same_document)) = self.navigation.clone() {
            kinds.push(EffectKind::Navigation {
                before_url: self.before_url.clone(),
                after_url,
                same_document,
            });
        }
        kinds.extend(self.events.iter().cloned());
        if !self.has_left_document() {
            self.add_frame_effects(ids, root, frames, &mut kinds);
        }
        if kinds.is_empty() {
            kinds.push(EffectKind::NoOp);
        }
        let effect =
            |kind| Effect { action: self.action, target_node_id: self.target, page_state, kind };
        ActionChanges { effects: kinds.into_iter().map(effect).collect() }
    }

    fn add_frame_effects(
        &self,
        ids: &mut Ids,
        root: Option<Address>,
        frames: Vec<(DocumentId, FrameChanges)>,
        kinds: &mut Vec<EffectKind>,
    ) {
        let mut all = self.unwatched.clone();
        let (mut focused, mut values) = (None, Vec::new());
        for (document, frame) in frames {
            all.mutated |= frame.mutated;
            all.scrolled |= frame.scrolled;
            all.focus_moved |= frame.focus_moved;
            all.added.extend(frame.added);
            all.removed.extend(frame.removed);
            focused = focused.or(frame.focused.map(|key| Address { document, key }));
            values.extend(
                frame
                    .values
                    .into_iter()
                    .map(|change| (Address { document, key: change.key }, change.values)),
            );
        }
        for (address, values) in values.into_iter().take(limits::EXCERPTS) {
            let (before_value, after_value) = values.unzip();
            kinds.push(EffectKind::ValueChanged {
                node_id: ids.id(address),
                before_value,
                after_value,
            });
        }
        if all.scrolled && self.action == Action::Scroll {
            kinds.push(EffectKind::Scrolled {});
        }
        if all.mutated {
            // Cut again: a renderer is not trusted to have kept the limits.
            let bounded = |texts: Vec<String>| {
                texts
                    .iter()
                    .take(limits::EXCERPTS)
                    .map(|text| excerpt(text, limits::EXCERPT + 3))
                    .collect()
            };
            kinds.push(EffectKind::SamePageMutation {
                added: bounded(all.added),
                removed: bounded(all.removed),
            });
        }
        if let Some(address) = focused.or(root).filter(|_| all.focus_moved) {
            kinds.push(EffectKind::FocusChanged { focused_id: ids.id(address) });
        }
    }
}

impl ActionChanges {
    /// Whether this answer ends the observation. `no_op` leaves it open, for clients that ask again.
    #[doc(hidden)]
    pub fn consumes(&self) -> bool {
        self.effects.iter().any(|effect| effect.kind != EffectKind::NoOp)
    }
}
