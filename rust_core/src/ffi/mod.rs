//! What the C++ inside Chromium calls. It only translates: the rules are in the other modules.
//!
//! Whatever travels from a renderer to the browser process is JSON that C++ never looks into, so
//! that only Rust parses it. A refusal is such a message too, and an empty one means success.

mod browser;
mod cbor;
mod renderer;

use serde::Serialize;

use crate::limits;
use crate::page::refusal;
use crate::wire::{Fault, Refusal};

#[cxx::bridge(namespace = "ace")]
mod bridge {
    /// The limits that a host has to keep itself.
    struct Limits {
        scene_nodes: usize,
        scene_text: usize,
        node_text: usize,
        hung_ms: u32,
        frame_ms: u32,
        short_timer_ms: f64,
    }

    /// The failures that a host finds itself.
    enum Failure {
        Stale,
        Obscured,
        DialogOpen,
        Crashed,
        Hung,
        OutcomeUnknown,
        Cancelled,
        Unfocusable,
        FilesForbidden,
    }

    extern "Rust" {
        #[cxx_name = "GetLimits"]
        fn host_limits() -> Limits;
        #[cxx_name = "Refuse"]
        fn refuse(failure: Failure) -> String;
    }
}

fn host_limits() -> bridge::Limits {
    bridge::Limits {
        scene_nodes: limits::SCENE_NODES,
        scene_text: limits::SCENE_TEXT,
        node_text: limits::NODE_TEXT,
        hung_ms: limits::HUNG_MS,
        frame_ms: limits::FRAME_MS,
        short_timer_ms: limits::SHORT_TIMER_MS,
    }
}

fn refuse(failure: bridge::Failure) -> String {
    use bridge::Failure;
    encode(&match failure {
        Failure::Stale => refusal::stale(),
        Failure::Obscured => crate::action::aim::obscured(""),
        Failure::DialogOpen => refusal::dialog_open(),
        Failure::Crashed => refusal::fault(Fault::Crashed),
        Failure::Hung => refusal::fault(Fault::Hung),
        Failure::Cancelled => refusal::cancelled(),
        Failure::Unfocusable => refusal::unfocusable(),
        Failure::FilesForbidden => crate::action::files::forbidden(),
        _ => refusal::outcome_unknown(),
    })
}

/// None of the core's types can fail to serialise.
fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

fn decode_outcome(message: &[u8]) -> Result<(), Refusal> {
    if message.is_empty() {
        return Ok(());
    }
    Err(serde_json::from_slice(message).unwrap_or_else(|_| refusal::outcome_unknown()))
}

/// cxx aborts on a `&str` that is not UTF-8, so text arrives as bytes.
fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
