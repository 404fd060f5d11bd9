//! A renderer's record of what happens in one document.

use bridge::{Blame, ChangeKind, Fetch, Origin, Underway};

use super::{encode, text};
use crate::effects::{self, Animation, ChangeLog, Recorder, RequestKind, Signal, Timer};
use crate::readiness::Activity;

#[cxx::bridge(namespace = "ace")]
mod bridge {
    /// These enums have the variants of the core's.
    enum Origin {
        Action,
        Page,
        Unknown,
    }

    enum ChangeKind {
        Content,
        InlineStyle,
        Attribute,
    }

    /// The core's `RequestKind`, less navigations.
    enum Fetch {
        Data,
        Resource,
        Stream,
        Beacon,
        Other,
    }

    /// What the running task is to one watch.
    struct Blame {
        watch: u64,
        origin: Origin,
    }

    struct LiveTimer {
        origin: Origin,
        set_at: f64,
        delay_ms: f64,
        is_lead_up: bool,
    }

    struct LiveAnimation {
        /// Infinite for an endless one.
        length_ms: f64,
        elapsed_ms: f64,
        property: String,
    }

    /// The part of a log that is about the present.
    #[derive(Default)]
    struct Underway {
        timers: Vec<LiveTimer>,
        animations: Vec<LiveAnimation>,
        wants_frame: bool,
        has_view_transition: bool,
        /// Zero stands for none.
        chooser: u32,
    }

    extern "C++" {
        include!("ace/rust_core/src/signals.rs.h");
        type Activity = crate::signals::Activity;
    }

    extern "Rust" {
        type Recording;
        #[cxx_name = "NewRecording"]
        fn new_recording() -> Box<Recording>;
        #[cxx_name = "Watch"]
        fn watch(self: &mut Recording, now: f64, watch: u64);
        #[cxx_name = "Unwatch"]
        fn unwatch(self: &mut Recording, watch: u64);
        /// The watch's action has sent input, or one of its timers has fired.
        #[cxx_name = "Acted"]
        fn acted(self: &mut Recording, now: f64, watch: u64);
        /// What follows happens at this time, in a task with these origins.
        #[cxx_name = "At"]
        fn at(self: &mut Recording, now: f64, blames: &[Blame]);
        #[cxx_name = "Changed"]
        fn changed(self: &mut Recording, element: u32, node: u32, kind: ChangeKind);
        #[cxx_name = "Requested"]
        fn requested(self: &mut Recording, id: u64, method: &[u8], url: &[u8], kind: Fetch);
        #[cxx_name = "Responded"]
        fn responded(
            self: &mut Recording,
            id: u64,
            status: u16,
            challenge: &[u8],
            media_type: &[u8],
        );
        #[cxx_name = "Ended"]
        fn ended(self: &mut Recording, id: u64, error: &[u8]);
        #[cxx_name = "Opening"]
        fn opening(self: &mut Recording, channel: u64, url: &[u8]);
        #[cxx_name = "Opened"]
        fn opened(self: &mut Recording, channel: u64);
        #[cxx_name = "Sent"]
        fn sent(self: &mut Recording, channel: u64, url: &[u8]);
        #[cxx_name = "Received"]
        fn received(self: &mut Recording, channel: u64);
        #[cxx_name = "Posted"]
        fn posted(self: &mut Recording, delay_ms: f64);
        #[cxx_name = "Threw"]
        fn threw(self: &mut Recording, message: &[u8]);
        #[cxx_name = "EncodeLog"]
        fn encode_log(self: &mut Recording, now: f64, watch: u64, underway: &Underway) -> String;
        /// `requests` counts those under way, some of which may be older than this recording.
        #[cxx_name = "EncodeActivity"]
        fn encode_activity(
            self: &Recording,
            now: f64,
            activity: &Activity,
            requests: usize,
        ) -> String;
        /// What the watch is to leave out of a comparison, given the engine's `judgement`.
        #[cxx_name = "EncodeNoise"]
        fn encode_noise(self: &Recording, watch: u64, judgement: &[u8]) -> String;
    }
}

#[derive(Default)]
struct Recording {
    recorder: Recorder,
    changes: ChangeLog,
    now: f64,
    origins: Vec<(u64, effects::Origin)>,
}

fn new_recording() -> Box<Recording> {
    Box::default()
}

impl From<Origin> for effects::Origin {
    fn from(origin: Origin) -> Self {
        match origin {
            Origin::Action => Self::Action,
            Origin::Page => Self::Page,
            _ => Self::Unknown,
        }
    }
}

impl Recording {
    fn watch(&mut self, now: f64, watch: u64) {
        self.recorder.watch(now, watch);
        self.changes.watch(watch);
    }

    fn unwatch(&mut self, watch: u64) {
        self.recorder.unwatch(watch);
        self.changes.unwatch(watch);
    }

    fn acted(&mut self, now: f64, watch: u64) {
        self.recorder.acts(now);
        self.changes.acted(now, watch);
    }

    fn at(&mut self, now: f64, blames: &[Blame]) {
        self.now = now;
        self.origins.clear();
        self.origins.extend(blames.iter().map(|blame| (blame.watch, blame.origin.into())));
    }

    fn changed(&mut self, element: u32, node: u32, kind: ChangeKind) {
        let kind = match kind {
            ChangeKind::Content => effects::ChangeKind::Content,
            ChangeKind::InlineStyle => effects::ChangeKind::InlineStyle,
            _ => effects::ChangeKind::Attribute,
        };
        self.changes.changed(self.now, &self.origins, element, node, kind);
    }

    fn note(&mut self, signal: Signal) {
        self.recorder.note(self.now, &self.origins, signal);
    }

    fn requested(&mut self, id: u64, method: &[u8], url: &[u8], kind: Fetch) {
        let kind = match kind {
            Fetch::Data => RequestKind::Data,
            Fetch::Resource => RequestKind::Resource,
            Fetch::Stream => RequestKind::Stream,
            Fetch::Beacon => RequestKind::Beacon,
            _ => RequestKind::Other,
        };
        self.note(Signal::Requested {
            id,
            method: text(method),
            url: text(url),
            kind,
            is_routine: false,
        });
    }

    fn responded(&mut self, id: u64, status: u16, challenge: &[u8], media_type: &[u8]) {
        self.note(Signal::Responded {
            id,
            status,
            challenge: text(challenge),
            media_type: text(media_type),
        });
    }

    fn ended(&mut self, id: u64, error: &[u8]) {
        self.note(Signal::Ended { id, error: text(error) });
    }

    fn opening(&mut self, channel: u64, url: &[u8]) {
        self.note(Signal::Opening { channel, url: text(url) });
    }

    fn opened(&mut self, channel: u64) {
        self.note(Signal::Opened { channel });
    }

    fn sent(&mut self, channel: u64, url: &[u8]) {
        self.note(Signal::Sent { channel, url: text(url), is_queued: false });
    }

    fn received(&mut self, channel: u64) {
        self.note(Signal::Received { channel });
    }

    fn posted(&mut self, delay_ms: f64) {
        self.note(Signal::Posted { delay_ms });
    }

    fn threw(&mut self, message: &[u8]) {
        self.note(Signal::Threw { message: text(message) });
    }

    fn encode_log(&mut self, now: f64, watch: u64, underway: &Underway) -> String {
        let mut log = self.recorder.take(now, watch);
        self.changes.complete(watch, &mut log);
        log.timers.extend(underway.timers.iter().map(|timer| Timer {
            origin: timer.origin.into(),
            set_at: timer.set_at,
            delay_ms: Some(timer.delay_ms),
            count: 1,
            is_lead_up: timer.is_lead_up,
        }));
        log.animations.extend(underway.animations.iter().map(|animation| Animation {
            length_ms: Some(animation.length_ms).filter(|length| length.is_finite()),
            elapsed_ms: animation.elapsed_ms,
            property: animation.property.clone(),
        }));
        (log.wants_frame, log.has_view_transition) =
            (underway.wants_frame, underway.has_view_transition);
        log.chooser = Some(underway.chooser).filter(|&key| key != 0);
        encode(&log)
    }

    fn encode_activity(&self, now: f64, activity: &Activity, requests: usize) -> String {
        let mut activity =
            Activity { has_requests: requests > self.recorder.unawaited(), ..*activity };
        self.recorder.complete(now, &mut activity);
        encode(&activity)
    }

    fn encode_noise(&self, watch: u64, judgement: &[u8]) -> String {
        let judgement: effects::Judgement = super::decode(judgement).unwrap_or_default();
        encode(&(self.changes.noise(watch, &judgement.restless), judgement.is_revised))
    }
}
