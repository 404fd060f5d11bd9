//! The engine, as the browser process has it.

mod events;
mod requests;

use events::{Answer, Input, new_answer};

use crate::engine::{Engine, Insight};

#[cxx::bridge(namespace = "ace")]
mod bridge {
    /// The variants of the core's `Request`, with those of `Question` in place of `Ask`.
    enum RequestKind {
        Look,
        CheckFiles,
        Watch,
        Plan,
        Fence,
        Aim,
        Perform,
        Poll,
        Compare,
        Rest,
        Unwatch,
        CloseDialog,
        Reply,
        Push,
        Wake,
        Log,
    }

    /// What of an op the browser process has to do, since only it can run a drag or the wheel.
    enum DragPart {
        None,
        Grab,
        Carry,
        Drop,
        Abandon,
        Wheel,
        OfferFiles,
        DropFiles,
    }

    /// A comparison's judgement of one document, or the edition that a look holds of it.
    struct Judged {
        document: u64,
        judgement: String,
    }

    /// A request, with the fields of all variants.
    struct Request {
        kind: RequestKind,
        session: u64,
        /// A question's ticket, or a reply's call.
        ticket: u64,
        watch: u64,
        document: u64,
        key: u32,
        /// For the renderer: a look's order, a plan's parameters, a fence's terms, or an op. Otherwise a prompt's input, a line of the
        /// log, or the message of a CDP error.
        text: String,
        /// A `Look` reads, a `Poll` captures, a dialog is accepted, or an error is about parameters.
        flag: bool,
        is_fresh: bool,
        listens: bool,
        include_links: bool,
        is_goal: bool,
        is_lead_up: bool,
        /// The core's `Placement`.
        placement: u8,
        drag: DragPart,
        /// The modifiers of a drag or the wheel, as CDP's `Input` domain numbers them.
        held: u8,
        in_frame: Point,
        in_page: Point,
        /// How far the wheel turns.
        delta: Point,
        files: Vec<String>,
        judged: Vec<Judged>,
        /// A command's result, or an event's parameters.
        cbor: Vec<u8>,
        at_ms: f64,
    }

    /// The core's `Standing`.
    #[derive(Default)]
    struct Standing {
        url: String,
        title: String,
        status: u16,
        challenge: String,
        is_leaving: bool,
        has_crashed: bool,
    }

    enum Miss {
        Gone,
        Hung,
        Dialog,
        Crashed,
        Closed,
    }

    extern "C++" {
        include!("ace/rust_core/src/scene/records.rs.h");
        type Point = crate::scene::Point;
    }

    extern "Rust" {
        #[cxx_name = "IsCommand"]
        fn is_command(name: &[u8]) -> bool;

        /// The answer to a question, put together from what frames have sent.
        type Answer;
        #[cxx_name = "NewAnswer"]
        fn new_answer(kind: RequestKind) -> Box<Answer>;
        #[cxx_name = "Fail"]
        fn fail(self: &mut Answer, miss: Miss);
        #[cxx_name = "SetTop"]
        fn set_top(self: &mut Answer, document: u64, reopenings: u32, url: &[u8], title: &[u8]);
        #[cxx_name = "AddActivity"]
        fn add_activity(self: &mut Answer, activity: &[u8]);
        /// An `owner_document` of zero stands for none.
        #[cxx_name = "AddTree"]
        fn add_tree(
            self: &mut Answer,
            document: u64,
            owner_document: u64,
            owner_key: u32,
            tree: &[u8],
            target_id: &[u8],
            is_local: bool,
        );
        /// A frame's verdict, fence, outcome, log or changes, or the refusal of an aim.
        #[cxx_name = "AddMessage"]
        fn add_message(self: &mut Answer, document: u64, message: &[u8]);
        #[cxx_name = "AddMiss"]
        fn add_miss(self: &mut Answer, document: u64, miss: Miss);
        #[cxx_name = "SetSpot"]
        fn set_spot(self: &mut Answer, in_frame: &Point, in_page: &Point);
        /// With no `path`, the client may read no files at all.
        #[cxx_name = "RefuseFile"]
        fn refuse_file(self: &mut Answer, path: &[u8]);

        /// The events for the engine's next step.
        type Input;
        #[cxx_name = "Command"]
        fn command(
            self: &mut Input,
            session: u64,
            call: u64,
            name: &[u8],
            params: &[u8],
            standing: Standing,
        );
        #[cxx_name = "Left"]
        fn left(self: &mut Input, session: u64);
        #[cxx_name = "Delivered"]
        fn delivered(self: &mut Input, ticket: u64, is_certain: bool);
        #[cxx_name = "Answered"]
        fn answered(self: &mut Input, ticket: u64, answer: Box<Answer>, standing: Standing);
        #[cxx_name = "Woken"]
        fn woken(self: &mut Input);
        #[cxx_name = "Taken"]
        fn taken(self: &mut Input, session: u64);
        #[cxx_name = "Stirred"]
        fn stirred(self: &mut Input);
        #[cxx_name = "Navigated"]
        fn navigated(self: &mut Input, url: &[u8], same_document: bool);
        #[cxx_name = "ClientNavigates"]
        fn client_navigates(self: &mut Input);
        #[cxx_name = "FrameReplaced"]
        fn frame_replaced(self: &mut Input);
        #[cxx_name = "NavigationBegan"]
        fn navigation_began(self: &mut Input, id: u64, is_post: bool, url: &[u8]);
        #[cxx_name = "NavigationResponded"]
        fn navigation_responded(self: &mut Input, id: u64, status: u16, challenge: &[u8]);
        #[cxx_name = "NavigationEnded"]
        fn navigation_ended(self: &mut Input, id: u64, error: &[u8]);
        #[cxx_name = "TabOpened"]
        fn tab_opened(self: &mut Input, target_id: &[u8], url: &[u8]);
        #[cxx_name = "DownloadAsked"]
        fn download_asked(self: &mut Input);
        #[cxx_name = "DownloadBegan"]
        fn download_began(self: &mut Input, guid: &[u8], url: &[u8], file_name: &[u8]);
        #[cxx_name = "DialogOpened"]
        fn dialog_opened(
            self: &mut Input,
            document: u64,
            kind: &[u8],
            message: &[u8],
            input: &[u8],
        );
        #[cxx_name = "DialogClosed"]
        fn dialog_closed(self: &mut Input);
        #[cxx_name = "DocumentGone"]
        fn document_gone(self: &mut Input, document: u64);

        type TabEngine;
        #[cxx_name = "NewTabEngine"]
        fn new_tab_engine(logs: bool) -> Box<TabEngine>;
        fn input(self: &mut TabEngine) -> &mut Input;
        /// Gives the engine all input so far.
        #[cxx_name = "Step"]
        fn step(self: &mut TabEngine, now_ms: f64) -> Vec<Request>;
    }
}

fn is_command(name: &[u8]) -> bool {
    crate::engine::Method::named(&super::text(name)).is_some()
}

struct TabEngine {
    engine: Engine,
    input: Input,
}

fn new_tab_engine(logs: bool) -> Box<TabEngine> {
    Box::new(TabEngine { engine: Engine::new(Insight::Tasks, logs), input: Input::default() })
}

impl TabEngine {
    fn input(&mut self) -> &mut Input {
        &mut self.input
    }

    fn step(&mut self, now_ms: f64) -> Vec<bridge::Request> {
        let events = std::mem::take(&mut self.input.0).into_iter();
        events.flat_map(|event| self.engine.step(now_ms, event)).map(requests::flatten).collect()
    }
}
