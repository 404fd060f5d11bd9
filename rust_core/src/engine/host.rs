//! The contract between the engine and a host: events go in, and requests come out.
//!
//! A host gathers facts, tells which task ran, and sends input. It decides nothing else.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::action::aim::{Placement, Role, Spot};
use crate::action::fence::{Fenced, Terms};
use crate::action::{Op, Outcome, Verdict};
use crate::effects::{FrameChanges, Judgement, Log, Signal};
use crate::page::{Address, DocumentId, Frame};
use crate::readiness::Activity;
use crate::wire::{
    ActionChanges, ActionParams, ActionResult, PageChanged, PageContent, ReadParams,
};

/// One client's CDP session on the tab, or on a frame in it.
pub type SessionId = u64;
/// The host's name for a command that awaits its reply.
pub type CallId = u64;
/// Names a question until it has been answered.
pub type Ticket = u64;
/// Names the frames' memory of how they were before one action.
pub type WatchId = u64;

/// How much a host knows of the page's tasks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Insight {
    /// It sees each timer's delay, and mostly which task made a change.
    Tasks,
    /// It sees only what stock CDP and an isolated script can.
    Traces,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Read,
    Act,
    Changes,
    WatchPage,
}

impl Method {
    /// The command with this name, which has no domain.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "getAIPageContent" => Some(Self::Read),
            "performDOMAction" => Some(Self::Act),
            "getAIPageActionChanges" => Some(Self::Changes),
            "watchPage" => Some(Self::WatchPage),
            _ => None,
        }
    }
}

/// What a host knows of a session's frame without asking a renderer.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    pub url: String,
    pub title: String,
    /// The document's HTTP status; zero if it has none.
    pub status: u16,
    /// Its `WWW-Authenticate` or `Proxy-Authenticate` header.
    pub challenge: String,
    /// A navigation is about to replace the document.
    pub is_leaving: bool,
    pub has_crashed: bool,
}

#[derive(Debug)]
pub enum Event {
    /// `params` are JSON, or empty.
    Command {
        session: SessionId,
        call: CallId,
        method: Method,
        params: Vec<u8>,
        standing: Standing,
    },
    /// The session has ended. Its commands get no reply.
    Left {
        session: SessionId,
    },
    /// The input of a [`Question::Perform`] has reached its target or, unless `is_certain`, may
    /// have. It comes ahead of the answer, since the page's handler may never return.
    Delivered {
        ticket: Ticket,
        is_certain: bool,
    },
    /// Every question gets exactly one of these.
    Answered {
        ticket: Ticket,
        answer: Result<Answer, Miss>,
        standing: Standing,
    },
    Happened(Happening),
    /// The event of the session's latest [`Request::Push`] has left the host.
    Taken {
        session: SessionId,
    },
    /// The time of the latest [`Request::Wake`] has come.
    Woken,
}

/// What the browser reports by itself.
#[derive(Debug)]
pub enum Happening {
    /// The top frame has committed a navigation.
    Navigated {
        url: String,
        same_document: bool,
    },
    /// A client has asked for a navigation, which is no action's doing.
    ClientNavigates,
    /// The latest action has given an inner frame a new document.
    FrameReplaced,
    /// About a request of the latest action's that no renderer sees: a navigation.
    Signalled(Signal),
    /// The page has asked for a window, which has no target yet.
    TabAsked,
    TabOpened {
        target_id: String,
        url: String,
    },
    /// The page has asked for a download, which has not begun yet.
    DownloadAsked,
    DownloadBegan {
        guid: String,
        url: String,
        file_name: String,
    },
    FileAsked(Address),
    /// `document` is a number that no document has.
    DialogOpened {
        document: DocumentId,
        kind: String,
        message: String,
        input: String,
    },
    DialogClosed,
    /// The document is gone for good.
    DocumentGone(DocumentId),
    /// A frame may have changed since a look that `listens`.
    Stirred,
}

#[derive(Debug)]
pub enum Request {
    Ask {
        ticket: Ticket,
        session: SessionId,
        question: Question,
    },
    /// The action's input has ended, so the frames hold back no more events.
    Rest {
        session: SessionId,
        watch: WatchId,
    },
    /// The frames forget the watch.
    Unwatch {
        session: SessionId,
        watch: WatchId,
    },
    /// Answers the open dialog, giving a prompt its `input`.
    CloseDialog {
        session: SessionId,
        accept: bool,
        input: String,
    },
    Reply {
        session: SessionId,
        call: CallId,
        reply: Reply,
    },
    /// Sends `Ace.pageChanged`, and asks for [`Event::Taken`].
    Push {
        session: SessionId,
        change: Box<PageChanged>,
    },
    /// Asks for [`Event::Woken`] at this time, in place of any earlier such request.
    Wake {
        at_ms: f64,
    },
    /// A line for `ACE_LOG`. It holds no typed text and no value.
    Log(String),
}

#[derive(Debug)]
pub enum Question {
    /// How are the session's frames now? With `read`, their trees too. Without `with_activity`, a
    /// host may leave the activities out.
    Look { read: Option<Reading>, with_activity: bool },
    /// Are these regular files that the client may read?
    CheckFiles(Vec<String>),
    /// Has every frame remember how it is now, and log what happens from then on.
    Watch(WatchId),
    /// Has the node's frame check an action against what it remembers.
    Plan { watch: WatchId, node: Address, role: Role, params: Box<ActionParams> },
    /// Has every frame take a scene, and from then on stop each event, trusted or not, that comes to
    /// what the bans cover in it. Those that scripts make are stopped until a moment after the rest.
    Fence { watch: WatchId, terms: Terms },
    /// Scrolls as `placement` says, and looks for a spot where the pointer reaches a planned node.
    Aim { watch: WatchId, document: DocumentId, role: Role, placement: Placement },
    /// `is_lead_up`: it only prepares for what the action is about, as a hover does for a click.
    /// `held` are the modifier bits of the pointer's events.
    Perform { watch: WatchId, document: DocumentId, op: Op, spot: Spot, held: u8, is_lead_up: bool },
    /// What have the frames logged since the last poll? With `capture`, each first takes a scene.
    Poll { watch: WatchId, capture: bool },
    /// How does each frame's latest scene differ from the one that it remembers?
    Compare { watch: WatchId, judgements: Vec<(DocumentId, Judgement)> },
}

/// What a look reads.
#[derive(Debug)]
pub struct Reading {
    /// Without `since_revision`, the frames rely on nothing that they have kept.
    pub params: ReadParams,
    /// The trees that the engine holds, if it is to hold these too. A host may ignore them.
    pub editions: Option<Vec<(DocumentId, u64)>>,
    /// Asks for one [`Happening::Stirred`] at the next change. With [`Insight::Tasks`] none is missed.
    pub listens: bool,
}

/// Each variant answers the question of the like name.
#[derive(Debug)]
pub enum Answer {
    Looked(Sighting),
    Files(Result<(), crate::wire::Refusal>),
    Watching,
    Planned(Verdict),
    Fenced(Vec<Fenced>),
    /// Without a spot, the refusal names what is in the way.
    Aimed(Result<Spot, crate::wire::Refusal>),
    Performed(Outcome),
    /// The top frame's is first.
    Polled(Vec<(DocumentId, Result<Log, Miss>)>),
    /// The top frame's is first. Frames that are not shown are left out.
    Compared(Vec<(DocumentId, FrameChanges)>),
}

/// The session's frames at one moment, its own first.
#[derive(Debug, Default)]
pub struct Sighting {
    pub document: DocumentId,
    /// How often `document.open()` has run.
    pub reopenings: u32,
    pub url: String,
    pub title: String,
    /// A frame that is still navigating, or did not answer, has the default.
    pub activities: Vec<Activity>,
    /// Only for a read.
    pub frames: Vec<Frame>,
}

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Miss {
    /// The document has been replaced or removed.
    Gone,
    /// The page's script has not yielded for [`HUNG_MS`](crate::limits::HUNG_MS).
    Hung,
    Dialog,
    /// The browser holds questions back until a navigation has committed or failed.
    Navigating,
    Crashed,
    /// The tab has been closed.
    Closed,
    /// Anything else, which may not happen again.
    Failed(String),
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Reply {
    Content(#[serde(serialize_with = "shared")] Arc<PageContent>),
    Action(ActionResult),
    Changes(ActionChanges),
    Done {},
    /// A CDP error about the parameters.
    Invalid(String),
    /// Any other CDP error.
    Failed(String),
}

fn shared<S: Serializer>(page: &Arc<PageContent>, serializer: S) -> Result<S::Ok, S::Error> {
    PageContent::serialize(page, serializer)
}
