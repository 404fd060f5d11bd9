//! What the C++ inside Chromium calls. It only translates: the rules are in the other modules.
//!
//! Whatever travels between a renderer and the browser process is JSON that C++ never looks into,
//! so that only Rust parses it.

mod browser;
mod cbor;
mod recording;
mod renderer;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::limits;

#[cxx::bridge(namespace = "ace")]
mod bridge {
    /// The limits that a host has to keep itself.
    struct Limits {
        scene_nodes: usize,
        scene_text: usize,
        node_text: usize,
        hung_ms: u32,
        frame_ms: u32,
        fence_ms: u32,
        short_timer_ms: f64,
    }

    extern "Rust" {
        #[cxx_name = "GetLimits"]
        fn host_limits() -> Limits;
    }
}

fn host_limits() -> bridge::Limits {
    bridge::Limits {
        scene_nodes: limits::SCENE_NODES,
        scene_text: limits::SCENE_TEXT,
        node_text: limits::NODE_TEXT,
        hung_ms: limits::HUNG_MS,
        frame_ms: limits::FRAME_MS,
        fence_ms: limits::FENCE_MS,
        short_timer_ms: limits::SHORT_TIMER_MS,
    }
}

/// None of the core's types can fail to serialise.
fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// A message that is malformed counts as missing.
fn decode<T: DeserializeOwned>(message: &[u8]) -> Option<T> {
    serde_json::from_slice(message).ok()
}

/// cxx aborts on a `&str` that is not UTF-8, so text arrives as bytes.
fn text(bytes: &[u8]) -> String {
    // The strict check is much the quicker.
    std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), str::to_owned)
}
