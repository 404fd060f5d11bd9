//! Collects what recorder.js tells, from a tab and its cross-site frames, by stock CDP alone.

use std::collections::{HashMap, HashSet};
use std::fmt;

use ace_client::Error;
use ace_client::cdp::{Event, Events, Session};
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;

use crate::fault::Fault;

/// A DOM event, a `reaction` of a handler, the start of a `load`, or a new `document`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Record {
    pub kind: String,
    /// Of the message, and of the event that it is about.
    pub number: String,
    pub serial: String,
    /// Names of elements, the event's target first.
    pub path: Vec<String>,
    /// The control of a label on the path.
    pub labels: Option<String>,
    pub key: String,
    /// The target's `type`.
    pub control: String,
    /// The target holds as much as its `maxlength` allows.
    pub full: bool,
    pub nodes: HashMap<String, Element>,
}

impl Record {
    pub fn target(&self) -> &str {
        self.path.first().map_or("", String::as_str)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let words = [&self.kind, &self.key, self.target()];
        out.write_str(
            &words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "),
        )
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Element {
    pub ancestors: Vec<String>,
    pub focusable: bool,
    /// It has a popup, which takes the keys while it is open.
    pub opens: bool,
    /// It holds a value, and so keeps its keys to itself.
    pub field: bool,
}

pub struct Witness {
    tab: Session,
    frames: Vec<Session>,
    events: Events,
    /// A document that comes back from the cache has its console replayed.
    heard: HashSet<String>,
    pub elements: HashMap<String, Element>,
}

impl Witness {
    /// `browser` is a socket of the witness's own.
    pub async fn attach(browser: &Session, target: &str) -> Result<Self, Fault> {
        let events = browser.events();
        let tab = browser.attach(target).await?;
        tab.send("Runtime.enable", json!({})).await?;
        // Each record would otherwise cost a stack trace.
        tab.send("Runtime.setMaxCallStackSizeToCapture", json!({"size": 0})).await?;
        let frames = json!({"autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true});
        tab.send("Target.setAutoAttach", frames).await?;
        Ok(Self {
            tab,
            frames: Vec::new(),
            events,
            heard: HashSet::new(),
            elements: HashMap::new(),
        })
    }

    /// Adds all that has been told since the last call.
    pub async fn collect(&mut self, records: &mut Vec<Record>) -> Result<(), Fault> {
        let mut has_new_frame = true;
        while std::mem::take(&mut has_new_frame) {
            // An answer comes after all that its renderer told before. A crashed one gives none.
            let sessions = std::iter::once(&self.tab).chain(&self.frames);
            let mut asked =
                join_all(sessions.map(|each| each.send("Runtime.getIsolateId", json!({}))));
            let answers = loop {
                tokio::select! {
                    answers = &mut asked => break answers,
                    Some(event) = self.events.next() => has_new_frame |= self.hear(&event, records)?,
                }
            };
            while let Some(event) = self.events.try_next() {
                has_new_frame |= self.hear(&event, records)?;
            }
            // Any other error is from a frame that has gone.
            let is_grave =
                |error: &Error| matches!(error, Error::Timeout { .. } | Error::Disconnected);
            if let Some(error) = answers.into_iter().filter_map(Result::err).find(is_grave) {
                return Err(error.into());
            }
        }
        Ok(())
    }

    /// Tells whether it announces a frame, which then has more to tell.
    fn hear(&mut self, event: &Event, records: &mut Vec<Record>) -> Result<bool, Fault> {
        let session = event.params["sessionId"].as_str();
        match (event.method.as_str(), session) {
            ("Inspector.targetCrashed", _) => return Err(Fault::broken("a renderer crashed")),
            ("Target.attachedToTarget", Some(id)) if event.session_id.is_some() => {
                let frame = self.tab.with_id(id);
                // It is sent unawaited, and replays what the frame has told so far.
                drop(frame.send("Runtime.enable", json!({})));
                self.frames.push(frame);
                return Ok(true);
            }
            ("Target.detachedFromTarget", _) => self.frames.retain(|frame| frame.id() != session),
            ("Runtime.consoleAPICalled", _) => {
                let told = event.params["args"][0]["value"].as_str().unwrap_or_default();
                self.note(serde_json::from_str(told).expect("only the recorder logs"), records);
            }
            _ => {}
        }
        Ok(false)
    }

    fn note(&mut self, mut record: Record, records: &mut Vec<Record>) {
        if !self.heard.insert(record.number.clone()) {
            return;
        }
        self.elements.extend(record.nodes.drain());
        let is_retold =
            |earlier: &&mut Record| !record.serial.is_empty() && earlier.serial == record.serial;
        match records.iter_mut().find(is_retold) {
            Some(earlier) => *earlier = record,
            None => records.push(record),
        }
    }
}
