//! Holding new tabs, frames and workers until they have been set up, and letting them run.

use serde_json::{Value, json};

use crate::{Result, Session};

/// The parameters of `Target.setAutoAttach`. Within a tab there must be no filter by `kind`: a
/// renderer would hold its workers all the same, and nothing could release them.
pub fn auto_attach(kind: Option<&str>) -> Value {
    let mut params = json!({"autoAttach": true, "flatten": true, "waitForDebuggerOnStart": true});
    if let Some(kind) = kind {
        params["filter"] = json!([{"type": kind}]);
    }
    params
}

/// Lets a target run. The command is queued at once.
pub fn release(target: &Session) -> impl Future<Output = Result<Value>> + use<> {
    target.send("Runtime.runIfWaitingForDebugger", json!({}))
}

/// Lets a target run, and then has its `holder` leave it: a service worker, say, would not be stopped
/// when idle while a session is on it.
pub fn let_go(holder: Session, target: Session) {
    let released = release(&target);
    tokio::spawn(async move {
        _ = released.await;
        _ = holder.send("Target.detachFromTarget", json!({"sessionId": target.id()})).await;
    });
}
