//! The calls to a watch.

use std::time::Duration;

use ace_client::{Error, Watch};
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use super::Calls;
use crate::driver::Reply;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
enum Method {
    /// Gives null once the watch has ended.
    Next {
        timeout_ms: Option<u64>,
    },
    Close {},
}

/// It ends with its page, or when it is closed, also during a wait.
pub(super) async fn serve(mut watch: Watch, mut calls: Calls, ending: CancellationToken) {
    let server = calls.server.clone();
    let nothing = || Ok(Reply::new("", ()));
    let mut next = None;
    while let Some(call) = match next.take() {
        None => ending.run_until_cancelled(calls.next()).await.flatten(),
        taken => taken,
    } {
        let patience = match call.parse() {
            Ok(Method::Next { timeout_ms }) => {
                timeout_ms.map_or(Duration::MAX, Duration::from_millis)
            }
            Ok(Method::Close {}) => return server.answer(call.id, nothing()),
            Err(error) => {
                server.answer(call.id, Err(error.into()));
                continue;
            }
        };
        let reply = tokio::select! {
            biased;
            () = call.cancelled.cancelled() => Err(Error::Interrupted.into()),
            change = Box::pin(watch.next()) => match change {
                Some(view) => view.map(|view| Reply::new(&view, &view)).map_err(Into::into),
                None => nothing(),
            },
            () = tokio::time::sleep(patience) => Err(Error::timeout("waiting for a change", patience).into()),
            () = ending.cancelled() => nothing(),
            later = calls.next() => {
                let is_close = later.as_ref().is_none_or(|later| later.method == "close");
                next = later;
                let cause = "a watch takes one call at a time, and another has come";
                if is_close { nothing() } else { Err(Error::Invalid(cause.into()).into()) }
            }
        };
        server.answer(call.id, reply);
    }
}
