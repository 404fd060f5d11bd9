//! The bridge's script in one document. It runs in an isolated world, which shares the DOM with
//! the page but no globals, so the page can neither see it nor change the built-ins that it uses.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use ace_cdp::Session;
use ace_cdp::{Error, Result};
use ace_core::effects::{BEAT_MS, KEPT_BEATS};
use ace_core::limits::{DELAY_MS, FENCE_MS};
use ace_core::scene::Key;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Names the world and its scripts, by which the proxy keeps them from clients.
pub(crate) const WORLD: &str = "ace-bridge-agent";

/// The type of the event by which the page's world reports an exception. A page cannot guess it.
static THROWN: LazyLock<String> =
    LazyLock::new(|| format!("{:x}", RandomState::new().hash_one(())));

/// An expression that gives the document's agent, and starts it if need be. A window can outlive
/// its first document.
pub(crate) static SOURCE: LazyLock<String> = LazyLock::new(|| {
    let scripts = concat!(
        include_str!("dom.js"),
        include_str!("shapes.js"),
        include_str!("measure.js"),
        include_str!("changes.js"),
        include_str!("stirs.js"),
        include_str!("timers.js"),
        include_str!("log.js"),
        include_str!("pointer.js"),
        include_str!("edit.js"),
        include_str!("pick.js"),
        include_str!("gate.js"),
        include_str!("fence.js"),
        include_str!("main.js"),
    );
    let settings = json!({"thrown": *THROWN, "beatMs": BEAT_MS, "keptBeats": KEPT_BEATS, "delayMs": DELAY_MS, "fenceMs": FENCE_MS, "faint": ace_core::sight::FAINT});
    format!(
        "(() => {{ 'use strict'; const AGENT = Symbol.for('ace'), SETTINGS = {settings};\n\
         if (globalThis[AGENT]?.document !== document) {{\n{scripts}}}\n\
         return globalThis[AGENT]; }})()\n//# sourceURL={WORLD}"
    )
});

/// For the page's own world, since no other hears of its exceptions.
pub(crate) static REPORTER: LazyLock<String> = LazyLock::new(|| {
    let (script, settings) = (include_str!("reporter.js"), json!({"thrown": *THROWN}));
    format!(
        "(() => {{ 'use strict'; const SETTINGS = {settings};\n{script}}})()\n//# sourceURL={WORLD}"
    )
});

const RUNNING: &str = "[globalThis[Symbol.for('ace')]].find((agent) => agent?.document === document)\n//# sourceURL=ace-bridge-agent";
const DOCUMENT: &str = "document\n//# sourceURL=ace-bridge-agent";
const CALL: &str = "function (name, ...values) { return this[name](...values); }\n//# sourceURL=ace-bridge-agent\n";
/// Only deep serialization gives a node's backend id, and it is too slow for the rest.
const CALL_WITH_NODES: &str = "function (name, ...values) { const all = this[name](...values); \
    all[0] = JSON.stringify(all[0]); return all; }\n//# sourceURL=ace-bridge-agent\n";

/// Why the agent gave no answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Browser(#[from] Error),
    #[error("the bridge's script failed: {0}")]
    Script(String),
}

/// A JavaScript object, kept alive until this is dropped.
pub(crate) struct Handle {
    session: Session,
    id: String,
}

impl Handle {
    pub fn id(&self) -> &str {
        &self.id
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        drop(self.session.send("Runtime.releaseObject", json!({"objectId": self.id})));
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Argument<'a> {
    Value(Value),
    ObjectId(&'a str),
}

impl<'a> Argument<'a> {
    pub fn of(handle: &'a Handle) -> Self {
        Self::ObjectId(&handle.id)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluation {
    #[serde(alias = "object")]
    result: RemoteObject,
    exception_details: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RemoteObject {
    object_id: String,
    value: Value,
    description: String,
    deep_serialized_value: Value,
}

impl Evaluation {
    fn object(self) -> Result<RemoteObject, Failure> {
        match self.exception_details {
            None => Ok(self.result),
            Some(_) => Err(Failure::Script(self.result.description.chars().take(300).collect())),
        }
    }
}

/// Calls are queued when they are made, so several take one round trip. They fail once the
/// document is gone, and never reach a later one.
pub(crate) struct Agent {
    session: Session,
    context: i64,
    object: String,
    /// The object id of the renderer's topmost `document`, in the page's own world. Listing the
    /// page's listeners from an isolated world makes a later garbage collection crash the tab.
    pub top_document: String,
}

impl Agent {
    pub async fn start(session: &Session, frame: &str) -> Result<Self, Failure> {
        let world = json!({"frameId": frame, "worldName": WORLD});
        let world = session.send("Page.createIsolatedWorld", world).await?;
        let context = world["executionContextId"].as_i64().unwrap_or_default();
        let evaluate = |source: &str| {
            let params = json!({"expression": source, "contextId": context, "silent": true});
            session.call::<Evaluation, _>("Runtime.evaluate", params)
        };
        let running = evaluate(RUNNING);
        let document = session.call::<Evaluation, _>(
            "Runtime.evaluate",
            json!({"expression": DOCUMENT, "silent": true}),
        );
        let mut object = running.await?.object()?.object_id;
        if object.is_empty() {
            object = evaluate(&SOURCE).await?.object()?.object_id;
        }
        let top_document = document.await?.object()?.object_id;
        Ok(Self { session: session.clone(), context, object, top_document })
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The node with this backend id.
    pub fn resolve(&self, key: Key) -> impl Future<Output = Result<Handle, Failure>> + use<> {
        let params = json!({"backendNodeId": key, "executionContextId": self.context});
        let answer = self.session.call::<Evaluation, _>("DOM.resolveNode", params);
        let session = self.session.clone();
        async move { Ok(Handle { id: answer.await?.object()?.object_id, session }) }
    }

    pub fn call<R: DeserializeOwned>(
        &self,
        name: &str,
        arguments: Vec<Argument>,
    ) -> impl Future<Output = Result<R, Failure>> + use<R> {
        let answer = self.invoke(
            CALL,
            name,
            arguments,
            json!({"returnByValue": true, "awaitPromise": true}),
        );
        async move { serde_json::from_value(answer.await?.object()?.value).map_err(unexpected) }
    }

    /// Calls a function that gives a value and then any number of nodes.
    pub fn call_with_nodes<R: DeserializeOwned>(
        &self,
        name: &str,
        arguments: Vec<Argument>,
    ) -> impl Future<Output = Result<(R, Vec<Key>), Failure>> + use<R> {
        let options = json!({"serialization": "deep", "maxDepth": 1});
        let answer =
            self.invoke(CALL_WITH_NODES, name, arguments, json!({"serializationOptions": options}));
        let session = self.session.clone();
        async move {
            let object = answer.await?.object()?;
            drop(Handle { session, id: object.object_id });
            let all =
                object.deep_serialized_value["value"].as_array().map_or(&[][..], Vec::as_slice);
            let json = all.first().and_then(|first| first["value"].as_str()).unwrap_or_default();
            let keys = all
                .iter()
                .skip(1)
                .map(|node| node["value"]["backendNodeId"].as_u64().unwrap_or(0) as Key);
            Ok((serde_json::from_str(json).map_err(unexpected)?, keys.collect()))
        }
    }

    fn invoke(
        &self,
        function: &str,
        name: &str,
        mut arguments: Vec<Argument>,
        mut params: Value,
    ) -> impl Future<Output = Result<Evaluation>> + use<> {
        arguments.insert(0, Argument::Value(name.into()));
        params["objectId"] = self.object.as_str().into();
        params["functionDeclaration"] = function.into();
        params["arguments"] = json!(arguments);
        params["silent"] = true.into();
        self.session.call("Runtime.callFunctionOn", params)
    }
}

fn unexpected(cause: serde_json::Error) -> Failure {
    Failure::Script(format!("unexpected answer: {:?}", cause.classify()))
}
