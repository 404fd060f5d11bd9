//! The core's part in the browser process: parameters, ids, joining, dialogs and classification.

use bridge::{DialogReply, Located, PageFault, Reply, State};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{cbor, decode_outcome, encode, text};
use crate::action::{self, files};
use crate::effects::{FrameChanges, Observation, Progress};
use crate::limits;
use crate::page::{self, Address, Answer, Dialog, DocumentId, Frame, Ids};
use crate::readiness::{Activity, Readiness};
use crate::wire::{
    self, Action, ActionChanges, ActionParams, ActionResult, ChangesParams, Fault, PageState,
    ReadParams,
};

#[cxx::bridge(namespace = "ace")]
mod bridge {
    /// A command's result, or the message of its CDP error. With neither, it could not be written.
    #[derive(Default)]
    struct Reply {
        cbor: Vec<u8>,
        error: String,
    }

    /// The parameters of any of the commands, as far as C++ needs them.
    #[derive(Default)]
    struct Params {
        error: String,
        wait_ms: u32,
        waits: bool,
        include_debug_info: bool,
        include_links: bool,
        /// Zero stands for none, here and for a document.
        root_id: u32,
        min_id: u32,
        id: u32,
        to_id: u32,
        is_drag: bool,
        /// The paths that must be regular files.
        files: Vec<String>,
    }

    struct Located {
        document: u64,
        key: u32,
    }

    enum PageFault {
        None,
        Crashed,
        Hung,
    }

    enum State {
        Settled,
        Loading,
        Blocked,
        Timeout,
        Unknown,
    }

    #[derive(Default)]
    struct DialogReply {
        label: String,
        refusal: String,
        closes: bool,
        accept: bool,
        input: String,
    }

    struct Effects {
        reply: Reply,
        consumes: bool,
    }

    extern "Rust" {
        #[cxx_name = "ParseRead"]
        fn parse_read(json: &[u8]) -> Params;
        #[cxx_name = "ParseAction"]
        fn parse_action(json: &[u8]) -> Params;
        #[cxx_name = "ParseChanges"]
        fn parse_changes(json: &[u8]) -> Params;
        #[cxx_name = "HoverParams"]
        fn hover_params(id: u32) -> String;
        #[cxx_name = "NotAFile"]
        fn not_a_file(path: &[u8]) -> String;
        #[cxx_name = "EmptyContent"]
        fn empty_content(url: &[u8], fault: PageFault) -> Reply;
        #[cxx_name = "IsPending"]
        fn is_pending(progress: &[u8]) -> bool;
        #[cxx_name = "IsSettled"]
        fn is_settled(progress: &[u8]) -> bool;
        #[cxx_name = "NoEffects"]
        fn no_effects() -> Reply;

        /// What the frames of a page have answered.
        type Frames;
        #[cxx_name = "NewFrames"]
        fn new_frames() -> Box<Frames>;
        #[cxx_name = "AddActivity"]
        fn add_activity(self: &mut Frames, activity: &[u8]);
        #[cxx_name = "AddTree"]
        fn add_tree(
            self: &mut Frames,
            document: u64,
            owner: &Located,
            tree: &[u8],
            target_id: &[u8],
            is_local: bool,
        );
        #[cxx_name = "AddChanges"]
        fn add_changes(self: &mut Frames, document: u64, changes: &[u8]);

        type Readiness;
        #[cxx_name = "NewReadiness"]
        fn new_readiness() -> Box<Readiness>;
        #[cxx_name = "IsReady"]
        fn is_ready(
            readiness: &mut Readiness,
            document: u64,
            reopenings: u32,
            frames: &Frames,
        ) -> bool;

        type PageModel;
        #[cxx_name = "NewPageModel"]
        fn new_page_model() -> Box<PageModel>;
        #[cxx_name = "Locate"]
        fn locate(self: &PageModel, id: u32) -> Located;
        #[cxx_name = "Forget"]
        fn forget(self: &mut PageModel, document: u64);
        #[cxx_name = "Content"]
        fn content(
            self: &mut PageModel,
            frames: &mut Frames,
            params: &Params,
            url: &[u8],
            title: &[u8],
            ready: bool,
        ) -> Reply;
        #[cxx_name = "OpenDialog"]
        fn open_dialog(
            self: &mut PageModel,
            document: u64,
            kind: &[u8],
            message: &[u8],
            input: &[u8],
        );
        #[cxx_name = "CloseDialog"]
        fn close_dialog(self: &mut PageModel);
        #[cxx_name = "DialogContent"]
        fn dialog_content(self: &mut PageModel, url: &[u8], title: &[u8]) -> Reply;
        #[cxx_name = "ActOnDialog"]
        fn act_on_dialog(self: &mut PageModel, action: &mut ActionRecord) -> DialogReply;

        /// An action and its observation.
        type ActionRecord;
        #[cxx_name = "NewActionRecord"]
        fn new_action_record(params: &[u8], url: &[u8]) -> Box<ActionRecord>;
        #[cxx_name = "Finish"]
        fn finish(self: &mut ActionRecord, refusal: &[u8], label: &[u8]) -> Reply;
        #[cxx_name = "Navigated"]
        fn navigated(self: &mut ActionRecord, url: &[u8], same_document: bool);
        #[cxx_name = "HasLeftDocument"]
        fn has_left_document(self: &ActionRecord) -> bool;
        #[cxx_name = "FrameNavigated"]
        fn frame_navigated(self: &mut ActionRecord);
        #[cxx_name = "OpenedTarget"]
        fn opened_target(self: &mut ActionRecord, target_id: &[u8], url: &[u8]);
        #[cxx_name = "BeganDownload"]
        fn began_download(self: &mut ActionRecord, guid: &[u8], url: &[u8], file_name: &[u8]);
        #[cxx_name = "AskedForFile"]
        fn asked_for_file(self: &mut ActionRecord, page: &mut PageModel, input: &Located);
        #[cxx_name = "OpenedDialog"]
        fn opened_dialog(self: &mut ActionRecord, page: &PageModel);
        #[cxx_name = "Classify"]
        fn classify(
            self: &ActionRecord,
            page: &mut PageModel,
            root: &Located,
            frames: &mut Frames,
            state: State,
        ) -> Effects;
    }
}

use bridge::Params;

fn parsed<T>(parsed: Result<T, String>, translate: impl FnOnce(T) -> Params) -> Params {
    parsed.map_or_else(|error| Params { error, ..Params::default() }, translate)
}

fn waiting(wait_ms: Option<u32>) -> Params {
    let wait_ms = wait_ms.unwrap_or(0).min(limits::WAIT_MS);
    Params { waits: wait_ms > 0, wait_ms, ..Params::default() }
}

fn parse_read(json: &[u8]) -> Params {
    parsed(wire::parse(json), |read: ReadParams| Params {
        include_debug_info: read.include_debug_info,
        include_links: read.include_links,
        root_id: read.root_id.unwrap_or(0),
        min_id: read.min_id.unwrap_or(0),
        ..waiting(read.wait_for_ready_ms)
    })
}

fn parse_action(json: &[u8]) -> Params {
    parsed(action::parse(json), |params| Params {
        id: params.id,
        to_id: params.to_id.unwrap_or(0),
        is_drag: params.action == Action::Drag,
        // Paths that break the rules are refused by the plan.
        files: files::paths(&params)
            .ok()
            .filter(|_| params.action == Action::Upload)
            .unwrap_or_default()
            .into(),
        ..Params::default()
    })
}

fn parse_changes(json: &[u8]) -> Params {
    parsed(wire::parse(json), |changes: ChangesParams| waiting(changes.wait_ms))
}

fn hover_params(id: u32) -> String {
    encode(&ActionParams::new(id, Action::Mousemove))
}

fn not_a_file(path: &[u8]) -> String {
    encode(&files::not_a_file(&text(path)))
}

fn reply(result: &impl Serialize) -> Reply {
    Reply { cbor: cbor::encode(result).unwrap_or_default(), ..Reply::default() }
}

fn empty_content(url: &[u8], fault: PageFault) -> Reply {
    let fault = match fault {
        PageFault::Crashed => Some(Fault::Crashed),
        PageFault::Hung => Some(Fault::Hung),
        _ => None,
    };
    reply(&page::empty(text(url), fault))
}

/// A renderer's message; one that is malformed counts as missing.
fn decode<T: DeserializeOwned>(message: &[u8]) -> Option<T> {
    serde_json::from_slice(message).ok()
}

fn is_pending(progress: &[u8]) -> bool {
    decode(progress).is_some_and(|progress: Progress| progress.is_pending)
}

fn is_settled(progress: &[u8]) -> bool {
    decode(progress).is_none_or(|progress: Progress| progress.is_settled())
}

fn no_effects() -> Reply {
    reply(&ActionChanges::default())
}

impl Located {
    fn address(&self) -> Option<Address> {
        (self.document != 0).then_some(Address { document: self.document, key: self.key })
    }
}

#[derive(Default)]
struct Frames {
    activities: Vec<Activity>,
    trees: Vec<Frame>,
    changes: Vec<(DocumentId, FrameChanges)>,
}

fn new_frames() -> Box<Frames> {
    Box::default()
}

impl Frames {
    fn add_activity(&mut self, activity: &[u8]) {
        self.activities.push(decode(activity).unwrap_or_default());
    }

    fn add_tree(
        &mut self,
        document: u64,
        owner: &Located,
        tree: &[u8],
        target_id: &[u8],
        is_local: bool,
    ) {
        self.trees.push(Frame {
            document,
            owner: owner.address(),
            tree: decode(tree),
            target_id: text(target_id),
            is_local,
        });
    }

    fn add_changes(&mut self, document: u64, changes: &[u8]) {
        self.changes.extend(decode(changes).map(|changes| (document, changes)));
    }
}

fn new_readiness() -> Box<Readiness> {
    Box::default()
}

fn is_ready(readiness: &mut Readiness, document: u64, reopenings: u32, frames: &Frames) -> bool {
    readiness.observe(document, reopenings, &frames.activities)
}

#[derive(Default)]
struct PageModel {
    ids: Ids,
    dialog: Option<Dialog>,
}

fn new_page_model() -> Box<PageModel> {
    Box::default()
}

impl PageModel {
    fn locate(&self, id: u32) -> Located {
        self.ids.address(id).map_or(Located { document: 0, key: 0 }, |Address { document, key }| {
            Located { document, key }
        })
    }

    fn forget(&mut self, document: u64) {
        self.ids.forget(document);
    }

    fn content(
        &mut self,
        frames: &mut Frames,
        params: &Params,
        url: &[u8],
        title: &[u8],
        ready: bool,
    ) -> Reply {
        let read = build!(ReadParams { include_debug_info: params.include_debug_info });
        self.ids.skip_to(params.min_id);
        let mut content = page::join(
            &mut self.ids,
            std::mem::take(&mut frames.trees),
            &read,
            text(url),
            text(title),
            ready,
        );
        match page::scope(&mut content, (params.root_id != 0).then_some(params.root_id)) {
            Ok(()) => reply(&content),
            Err(error) => Reply { error, ..Reply::default() },
        }
    }

    fn open_dialog(&mut self, document: u64, kind: &[u8], message: &[u8], input: &[u8]) {
        self.close_dialog();
        self.dialog = Some(Dialog::new(document, &text(kind), &text(message), &text(input)));
    }

    fn close_dialog(&mut self) {
        if let Some(dialog) = self.dialog.take() {
            self.ids.forget(dialog.document);
        }
    }

    fn dialog_content(&mut self, url: &[u8], title: &[u8]) -> Reply {
        let content = self
            .dialog
            .as_ref()
            .map(|dialog| dialog.content(&mut self.ids, text(url), text(title)));
        reply(&content.unwrap_or_default())
    }

    fn act_on_dialog(&mut self, action: &mut ActionRecord) -> DialogReply {
        let Some(dialog) = &mut self.dialog else { return DialogReply::default() };
        let (label, answer) = dialog.act(self.ids.address(action.params.id), &action.params);
        let mut reply = DialogReply { label, ..DialogReply::default() };
        match answer {
            Ok(Answer::Close { accept }) => {
                action.observation.closed_dialog(dialog);
                reply = DialogReply { closes: true, accept, input: dialog.input.clone(), ..reply };
            }
            Ok(Answer::Edited { before }) => action.observation.edited_prompt(dialog, before),
            Ok(Answer::Nothing) => {}
            Err(refusal) => reply.refusal = encode(&refusal),
        }
        reply
    }
}

struct ActionRecord {
    params: ActionParams,
    observation: Observation,
}

/// `params` have been through `parse_action`.
fn new_action_record(params: &[u8], url: &[u8]) -> Box<ActionRecord> {
    let params = action::parse(params).unwrap_or_else(|_| ActionParams::new(0, Action::Other));
    Box::new(ActionRecord { observation: Observation::new(&params, text(url)), params })
}

impl ActionRecord {
    fn finish(&mut self, refusal: &[u8], label: &[u8]) -> Reply {
        let outcome = decode_outcome(refusal);
        if let Err(refusal) = &outcome {
            self.observation.failed(refusal.clone());
        }
        reply(&ActionResult::new(outcome, text(label)))
    }

    fn navigated(&mut self, url: &[u8], same_document: bool) {
        self.observation.navigated(text(url), same_document);
    }

    fn has_left_document(&self) -> bool {
        self.observation.has_left_document()
    }

    fn frame_navigated(&mut self) {
        self.observation.frame_navigated();
    }

    fn opened_target(&mut self, target_id: &[u8], url: &[u8]) {
        self.observation.opened_target(text(target_id), text(url));
    }

    fn began_download(&mut self, guid: &[u8], url: &[u8], file_name: &[u8]) {
        self.observation.began_download(text(guid), text(url), text(file_name));
    }

    fn asked_for_file(&mut self, page: &mut PageModel, input: &Located) {
        if let Some(address) = input.address() {
            self.observation.asked_for_file(page.ids.id(address));
        }
    }

    fn opened_dialog(&mut self, page: &PageModel) {
        if let Some(dialog) = &page.dialog {
            self.observation.opened_dialog(dialog);
        }
    }

    fn classify(
        &self,
        page: &mut PageModel,
        root: &Located,
        frames: &mut Frames,
        state: State,
    ) -> bridge::Effects {
        let state = match state {
            State::Settled => PageState::Settled,
            State::Loading => PageState::Loading,
            State::Blocked => PageState::Blocked,
            State::Timeout => PageState::Timeout,
            _ => PageState::Unknown,
        };
        let changes = self.observation.effects(
            &mut page.ids,
            root.address(),
            std::mem::take(&mut frames.changes),
            state,
        );
        bridge::Effects { reply: reply(&changes), consumes: crate::effects::consumes(&changes) }
    }
}
