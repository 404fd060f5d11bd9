//! The engine's events, put together from what C++ can pass. Nothing from a renderer is trusted.

use super::bridge::{self, RequestKind};
use crate::action::aim::{self, Spot};
use crate::action::{Outcome, Verdict, files};
use crate::effects::{self, Signal};
use crate::engine::{self, Event, Happening, Method, Miss, Sighting, Standing};
use crate::ffi::{decode, text};
use crate::page::{Address, Frame};
use crate::scene::Point;

pub struct Answer(Result<engine::Answer, Miss>);

/// It starts as the answer of a question to which no frame has anything to add.
pub fn new_answer(kind: RequestKind) -> Box<Answer> {
    use engine::Answer::*;
    Box::new(Answer(Ok(match kind {
        RequestKind::Look => Looked(Sighting::default()),
        RequestKind::CheckFiles => Files(Ok(())),
        RequestKind::Plan => Planned(Verdict::stale()),
        RequestKind::Fence => Fenced(Vec::new()),
        RequestKind::Aim => Aimed(Err(aim::obscured(""))),
        RequestKind::Perform => Performed(Outcome::Done),
        RequestKind::Poll => Polled(Vec::new()),
        RequestKind::Compare => Compared(Vec::new()),
        _ => Watching,
    })))
}

impl From<bridge::Miss> for Miss {
    fn from(miss: bridge::Miss) -> Self {
        match miss {
            bridge::Miss::Hung => Self::Hung,
            bridge::Miss::Dialog => Self::Dialog,
            bridge::Miss::Crashed => Self::Crashed,
            bridge::Miss::Closed => Self::Closed,
            _ => Self::Gone,
        }
    }
}

impl From<bridge::Standing> for Standing {
    fn from(standing: bridge::Standing) -> Self {
        let bridge::Standing { url, title, status, challenge, is_leaving, has_crashed } = standing;
        Self { url, title, status, challenge, is_leaving, has_crashed }
    }
}

impl Answer {
    pub fn fail(&mut self, miss: bridge::Miss) {
        self.0 = Err(miss.into());
    }

    pub fn set_top(&mut self, document: u64, reopenings: u32, url: &[u8], title: &[u8]) {
        if let Ok(engine::Answer::Looked(sighting)) = &mut self.0 {
            (sighting.document, sighting.reopenings) = (document, reopenings);
            (sighting.url, sighting.title) = (text(url), text(title));
        }
    }

    pub fn add_activity(&mut self, activity: &[u8]) {
        if let Ok(engine::Answer::Looked(sighting)) = &mut self.0 {
            sighting.activities.push(decode(activity).unwrap_or_default());
        }
    }

    pub fn add_tree(
        &mut self,
        document: u64,
        owner_document: u64,
        owner_key: u32,
        tree: &[u8],
        target_id: &[u8],
        is_local: bool,
    ) {
        if let Ok(engine::Answer::Looked(sighting)) = &mut self.0 {
            let owner = (owner_document != 0)
                .then_some(Address { document: owner_document, key: owner_key });
            let (edition, tree) = decode(tree).unwrap_or_default();
            sighting.frames.push(Frame {
                document,
                owner,
                tree,
                edition,
                target_id: text(target_id),
                is_local,
            });
        }
    }

    pub fn add_message(&mut self, document: u64, message: &[u8]) {
        use engine::Answer::*;
        match &mut self.0 {
            Ok(Planned(verdict)) => *verdict = decode(message).unwrap_or_else(Verdict::stale),
            Ok(Fenced(frames)) => frames.extend(decode(message)),
            Ok(Aimed(Err(refusal))) => {
                *refusal = decode(message).unwrap_or_else(|| aim::obscured(""))
            }
            Ok(Performed(outcome)) => *outcome = decode(message).unwrap_or(Outcome::Unseen),
            Ok(Polled(logs)) => logs.push((document, decode(message).ok_or(Miss::Gone))),
            Ok(Compared(frames)) => {
                frames.extend(decode(message).map(|changes| (document, changes)))
            }
            _ => {}
        }
    }

    pub fn add_miss(&mut self, document: u64, miss: bridge::Miss) {
        if let Ok(engine::Answer::Polled(logs)) = &mut self.0 {
            logs.push((document, Err(miss.into())));
        }
    }

    pub fn set_spot(&mut self, in_frame: &Point, in_page: &Point) {
        if [in_frame.x, in_frame.y, in_page.x, in_page.y].iter().all(|number| number.is_finite()) {
            self.0 = Ok(engine::Answer::Aimed(Ok(Spot { in_frame: *in_frame, in_page: *in_page })));
        }
    }

    pub fn refuse_file(&mut self, path: &[u8]) {
        let refusal =
            if path.is_empty() { files::forbidden() } else { files::not_a_file(&text(path)) };
        self.0 = Ok(engine::Answer::Files(Err(refusal)));
    }
}

#[derive(Default)]
pub struct Input(pub Vec<Event>);

impl Input {
    pub fn command(
        &mut self,
        session: u64,
        call: u64,
        name: &[u8],
        params: &[u8],
        standing: bridge::Standing,
    ) {
        if let Some(method) = Method::named(&text(name)) {
            self.0.push(Event::Command {
                session,
                call,
                method,
                params: params.into(),
                standing: standing.into(),
            });
        }
    }

    pub fn left(&mut self, session: u64) {
        self.0.push(Event::Left { session });
    }

    pub fn delivered(&mut self, ticket: u64, is_certain: bool) {
        self.0.push(Event::Delivered { ticket, is_certain });
    }

    #[expect(clippy::boxed_local, reason = "C++ can hold a Rust value only in a box")]
    pub fn answered(&mut self, ticket: u64, answer: Box<Answer>, standing: bridge::Standing) {
        self.0.push(Event::Answered { ticket, answer: answer.0, standing: standing.into() });
    }

    pub fn woken(&mut self) {
        self.0.push(Event::Woken);
    }

    pub fn taken(&mut self, session: u64) {
        self.0.push(Event::Taken { session });
    }

    pub fn stirred(&mut self) {
        self.happened(Happening::Stirred);
    }

    fn happened(&mut self, happening: Happening) {
        self.0.push(Event::Happened(happening));
    }

    pub fn navigated(&mut self, url: &[u8], same_document: bool) {
        self.happened(Happening::Navigated { url: text(url), same_document });
    }

    pub fn client_navigates(&mut self) {
        self.happened(Happening::ClientNavigates);
    }

    pub fn frame_replaced(&mut self) {
        self.happened(Happening::FrameReplaced);
    }

    pub fn navigation_began(&mut self, id: u64, is_post: bool, url: &[u8]) {
        let (method, kind) =
            (if is_post { "POST" } else { "GET" }.into(), effects::RequestKind::Document);
        self.happened(Happening::Signalled(Signal::Requested {
            id,
            method,
            url: text(url),
            kind,
            is_routine: false,
        }));
    }

    pub fn navigation_responded(&mut self, id: u64, status: u16, challenge: &[u8]) {
        let (challenge, media_type) = (text(challenge), String::new());
        self.happened(Happening::Signalled(Signal::Responded {
            id,
            status,
            challenge,
            media_type,
        }));
    }

    pub fn navigation_ended(&mut self, id: u64, error: &[u8]) {
        self.happened(Happening::Signalled(Signal::Ended { id, error: text(error) }));
    }

    pub fn tab_opened(&mut self, target_id: &[u8], url: &[u8]) {
        self.happened(Happening::TabOpened { target_id: text(target_id), url: text(url) });
    }

    pub fn download_asked(&mut self) {
        self.happened(Happening::DownloadAsked);
    }

    pub fn download_began(&mut self, guid: &[u8], url: &[u8], file_name: &[u8]) {
        self.happened(Happening::DownloadBegan {
            guid: text(guid),
            url: text(url),
            file_name: text(file_name),
        });
    }

    pub fn dialog_opened(&mut self, document: u64, kind: &[u8], message: &[u8], input: &[u8]) {
        self.happened(Happening::DialogOpened {
            document,
            kind: text(kind),
            message: text(message),
            input: text(input),
        });
    }

    pub fn dialog_closed(&mut self) {
        self.happened(Happening::DialogClosed);
    }

    pub fn document_gone(&mut self, document: u64) {
        self.happened(Happening::DocumentGone(document));
    }
}
