//! Keeps a client of a person's whole browser to the tabs that were named, and to those it opens.

use serde_json::{Value, json};

use crate::session::Rejection;
use crate::tabs::Tabs;
use crate::text;

const ELSEWHERE: &str = "that would reach beyond the tabs which were named with --tab or --window; \
    for downloads or saved logins, add --isolated";

/// A tab draws frames for a picture then too, and the person's window stays where it is.
pub(crate) fn in_place_of_raising() -> (&'static str, Value) {
    ("Emulation.setFocusEmulationEnabled", json!({"enabled": true}))
}

/// The answer to a command for the browser itself; `None` if the browser may be asked as it is.
pub(crate) async fn answer(
    tabs: &Tabs,
    method: &str,
    mut params: Value,
) -> Option<Result<Value, Rejection>> {
    params.as_object()?;
    let answer = match method {
        "Target.getTargets" => tabs.browser.send(method, params).await.map(|mut all| {
            if let Some(targets) = all["targetInfos"].as_array_mut() {
                targets.retain(|target| tabs.get(text(&target["targetId"])).is_some());
            }
            all
        }),
        "Target.createTarget" => {
            params["background"] = true.into();
            let made = async {
                let made = tabs.browser.send(method, params).await?;
                tabs.adopt(text(&made["targetId"])).await.map(|_| made)
            };
            made.await
        }
        "Target.attachToTarget" | "Target.closeTarget" | "Target.getTargetInfo" => {
            let tab = tabs.find(text(&params["targetId"])).await;
            return tab.is_none().then(|| Err(Rejection::forbidden(ELSEWHERE)));
        }
        // These would hold up the person's own tabs.
        "Fetch.enable" | "Target.setAutoAttach" => Ok(json!({})),
        "Browser.getVersion"
        | "Browser.cancelDownload"
        | "Target.createBrowserContext"
        | "Target.detachFromTarget"
        | "Target.getBrowserContexts"
        | "Target.setDiscoverTargets" => return None,
        _ if params["browserContextId"].is_string() => return None,
        _ => return Some(Err(Rejection::forbidden(ELSEWHERE))),
    };
    Some(answer.map_err(Rejection::failed))
}

/// Whether the event tells of somebody else's tab.
pub(crate) fn hides(tabs: &Tabs, method: &str, event: &str) -> bool {
    matches!(method, "Target.targetCreated" | "Target.targetInfoChanged") && {
        let target = &event.parse::<Value>().unwrap_or_default()["params"]["targetInfo"];
        ["targetId", "openerId"].iter().all(|id| tabs.get(text(&target[id])).is_none())
    }
}
