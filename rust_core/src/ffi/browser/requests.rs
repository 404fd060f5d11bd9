//! The engine's requests as plain structs, since cxx has no enums with fields.

use serde::Serialize;

use super::bridge::{self, DragPart, Judged, RequestKind};
use crate::action::Op;
use crate::action::aim::Role;
use crate::engine::{Question, Reading, Reply, Request};
use crate::ffi::{cbor, encode};
use crate::scene::Point;

fn of(kind: RequestKind) -> bridge::Request {
    bridge::Request {
        kind,
        session: 0,
        ticket: 0,
        watch: 0,
        document: 0,
        key: 0,
        text: String::new(),
        flag: false,
        is_fresh: false,
        listens: false,
        include_links: false,
        is_goal: false,
        is_lead_up: false,
        placement: 0,
        drag: DragPart::None,
        held: 0,
        in_frame: Default::default(),
        in_page: Default::default(),
        delta: Default::default(),
        files: Vec::new(),
        judged: Vec::new(),
        cbor: Vec::new(),
        at_ms: 0.0,
    }
}

pub fn flatten(request: Request) -> bridge::Request {
    use bridge::Request as Flat;
    match request {
        Request::Ask { ticket, session, question } => Flat { ticket, session, ..ask(question) },
        Request::Rest { session, watch } => Flat { session, watch, ..of(RequestKind::Rest) },
        Request::Unwatch { session, watch } => Flat { session, watch, ..of(RequestKind::Unwatch) },
        Request::CloseDialog { session, accept, input } => {
            Flat { session, flag: accept, text: input, ..of(RequestKind::CloseDialog) }
        }
        Request::Reply { session, call, reply } => {
            let flat = Flat { session, ticket: call, ..of(RequestKind::Reply) };
            match reply {
                Reply::Invalid(text) => Flat { text, flag: true, ..flat },
                Reply::Failed(text) => Flat { text, ..flat },
                result => Flat { cbor: cbor::encode(&result).unwrap_or_default(), ..flat },
            }
        }
        Request::Push { session, change } => Flat {
            session,
            cbor: cbor::encode(&change).unwrap_or_default(),
            ..of(RequestKind::Push)
        },
        Request::Wake { at_ms } => Flat { at_ms, ..of(RequestKind::Wake) },
        Request::Log(text) => Flat { text, ..of(RequestKind::Log) },
    }
}

fn ask(question: Question) -> bridge::Request {
    use bridge::Request as Flat;
    match question {
        Question::Look { read: None, .. } => of(RequestKind::Look),
        Question::Look { read: Some(Reading { params, editions, listens }), .. } => {
            let is_fresh = params.since_revision.is_none();
            Flat {
                flag: true,
                is_fresh,
                listens,
                include_links: params.include_links,
                text: encode(&(
                    params.include_debug_info,
                    params.include_links,
                    editions.is_some(),
                    is_fresh,
                )),
                judged: editions.into_iter().flatten().map(judged).collect(),
                ..of(RequestKind::Look)
            }
        }
        Question::CheckFiles(files) => Flat { files, ..of(RequestKind::CheckFiles) },
        Question::Watch(watch) => Flat { watch, ..of(RequestKind::Watch) },
        Question::Plan { watch, node, role, params } => Flat {
            watch,
            document: node.document,
            key: node.key,
            is_goal: role == Role::Goal,
            text: encode(&params),
            ..of(RequestKind::Plan)
        },
        Question::Fence { watch, terms } => {
            Flat { watch, text: encode(&terms), ..of(RequestKind::Fence) }
        }
        Question::Aim { watch, document, role, placement } => Flat {
            watch,
            document,
            is_goal: role == Role::Goal,
            placement: placement as u8,
            ..of(RequestKind::Aim)
        },
        Question::Perform { watch, document, op, spot, held, is_lead_up } => Flat {
            watch,
            document,
            held,
            is_lead_up,
            in_frame: spot.in_frame,
            in_page: spot.in_page,
            text: encode(&(&op, held)),
            drag: match op {
                Op::Grab => DragPart::Grab,
                Op::Carry { .. } => DragPart::Carry,
                Op::Drop => DragPart::Drop,
                Op::Abandon => DragPart::Abandon,
                Op::Wheel { .. } => DragPart::Wheel,
                Op::OfferFiles(_) => DragPart::OfferFiles,
                Op::DropFiles(_) => DragPart::DropFiles,
                _ => DragPart::None,
            },
            delta: if let Op::Wheel { x, y } = op { Point { x, y } } else { Point::default() },
            files: match op {
                Op::SetFiles(files) | Op::OfferFiles(files) | Op::DropFiles(files) => files,
                _ => Vec::new(),
            },
            ..of(RequestKind::Perform)
        },
        Question::Poll { watch, capture } => Flat { watch, flag: capture, ..of(RequestKind::Poll) },
        Question::Compare { watch, judgements } => Flat {
            watch,
            judged: judgements.into_iter().map(judged).collect(),
            ..of(RequestKind::Compare)
        },
    }
}

fn judged((document, judgement): (u64, impl Serialize)) -> Judged {
    Judged { document, judgement: encode(&judgement) }
}
