//! The classification of one action's effects.

use super::{FrameChanges, Trail};
use crate::limits;
use crate::page::{Address, Dialog, DocumentId, Ids};
use crate::text::excerpt;
use crate::wire::{
    Action, ActionChanges, ActionParams, Effect, EffectKind, NodeId, PageState, Refusal,
};

/// What the browser has reported outside the frames since a session's latest action.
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

    pub fn failed(&mut self, refusal: Refusal) {
        self.events.insert(0, EffectKind::failed(refusal));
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
        self.add(EffectKind::new_target(new_target_id, url));
    }

    pub fn began_download(&mut self, guid: String, url: String, suggested_filename: String) {
        let url = if url.starts_with("data:") { excerpt(&url, limits::EXCERPT) } else { url };
        self.add(EffectKind::download(guid, url, suggested_filename));
    }

    pub fn asked_for_file(&mut self, input_id: NodeId) {
        self.add(EffectKind::file_chooser(input_id));
    }

    pub fn opened_dialog(&mut self, dialog: &Dialog) {
        self.add(EffectKind::dialog(dialog.kind.clone(), excerpt(&dialog.message, limits::NAME)));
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
            self.add(EffectKind::value_changed(self.target, Some((before, dialog.input.clone()))));
        }
    }

    fn add(&mut self, event: EffectKind) {
        if self.events.len() < limits::EXCERPTS && !self.events.contains(&event) {
            self.events.push(event);
        }
    }

    /// All effects so far. `frames` has what each watched frame reports, the top frame first.
    pub fn effects(
        &self,
        ids: &mut Ids,
        frames: &[(DocumentId, FrameChanges)],
        trail: Option<&Trail>,
        page_state: PageState,
    ) -> ActionChanges {
        let frames = if self.has_left_document() { &[] } else { frames };
        let mut kinds = Vec::new();
        if let Some((after_url, same_document)) = self.navigation.clone() {
            kinds.push(EffectKind::navigation(self.before_url.clone(), after_url, same_document));
        }
        kinds.extend(self.events.iter().cloned());
        if !self.has_left_document() {
            self.add_frame_effects(ids, frames, &mut kinds);
        }
        if kinds.is_empty() {
            kinds.push(EffectKind::NoOp);
        }
        let is_unsure = trail.is_some_and(Trail::is_unsure);
        let effect = |kind| {
            let mut effect = Effect::new(self.action, self.target, page_state, kind);
            effect.uncertain =
                is_unsure && matches!(effect.kind, EffectKind::SamePageMutation { .. });
            effect
        };
        let has_edit = kinds.iter().any(|kind| matches!(kind, EffectKind::ValueChanged { .. }));
        build!(ActionChanges {
            effects: kinds.into_iter().map(effect).collect(),
            requests: trail
                .map(|trail| trail.sent_requests(self.has_left_document()))
                .unwrap_or_default(),
            exceptions: trail.map(|trail| trail.exceptions.clone()).unwrap_or_default(),
            selection: frames.iter().find_map(|(_, frame)| frame.selection).filter(|_| !has_edit),
        })
    }

    fn add_frame_effects(
        &self,
        ids: &mut Ids,
        frames: &[(DocumentId, FrameChanges)],
        kinds: &mut Vec<EffectKind>,
    ) {
        let mut all = self.unwatched.clone();
        let (mut focused, mut values) = (None, Vec::new());
        for (document, frame) in frames.iter().cloned() {
            all.mutated |= frame.mutated;
            all.restyled |= frame.restyled;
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
            kinds.push(EffectKind::value_changed(ids.id(address), values));
        }
        // Most changes of content shift a scroller or a class, which then is no news of its own.
        let is_all = kinds.is_empty() && !all.mutated;
        if all.scrolled && (self.action == Action::Scroll || is_all) {
            kinds.push(EffectKind::scrolled());
        } else if all.restyled && is_all {
            kinds.push(EffectKind::mutation(Vec::new(), Vec::new(), true));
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
            kinds.push(EffectKind::mutation(bounded(all.added), bounded(all.removed), false));
        }
        let root =
            frames.first().map(|(document, top)| Address { document: *document, key: top.root });
        if let Some(address) = focused.or(root).filter(|_| all.focus_moved) {
            kinds.push(EffectKind::focus_changed(ids.id(address)));
        }
    }
}

/// Whether this answer ends the observation. `no_op` leaves it open, for clients that ask again.
pub fn consumes(changes: &ActionChanges) -> bool {
    changes.effects.iter().any(|effect| effect.kind != EffectKind::NoOp)
}

/// For the log, which must hold no text of the page's.
pub fn summary(changes: &ActionChanges) -> String {
    let name = |effect: &Effect| {
        let whole = format!("{:?}", effect.kind);
        let doubt = if effect.uncertain { "?" } else { "" };
        format!("{}{doubt}", whole.split(' ').next().unwrap_or_default())
    };
    let names: Vec<_> = changes.effects.iter().map(name).collect();
    let state = changes.effects.first().map(|effect| effect.page_state);
    let (requests, exceptions) = (changes.requests.len(), changes.exceptions.len());
    format!("reported {names:?}, {state:?}, {requests} requests, {exceptions} exceptions")
}
