//! What an agent may ask of a shared tab, and how much of each answer it gets.

use ace_cdp::sharing::is_guard_script;
use ace_core::action::key::{self, CONTROL, META, SHIFT};
use serde_json::{Value, json};

use super::grant::{Grant, is_blank, site_of};

pub(super) const NO_CDP: &str =
    "a shared tab takes no script, selector or raw command; read the page, and act on its nodes";
const NO_FILES: &str = "a shared tab takes no local files; ask the person to choose them";
const NO_CLIPBOARD: &str = "the clipboard is the person's; use `input` or `type` to write";

/// The command to send in place of the agent's, made of nothing but what is checked. `None` if all
/// that it asks for is so already.
pub(super) fn command<'a>(
    method: &'a str,
    params: &Value,
) -> Result<Option<(&'a str, Value)>, &'static str> {
    let only = |names: &[&str]| -> Value {
        names.iter().filter_map(|&name| Some((name, params.get(name)?.clone()))).collect()
    };
    let text = |name: &str| params[name].as_str().unwrap_or_default();
    let params = match method {
        "Page.enable" | "Page.disable" | "Network.enable" => return Ok(None),
        "Page.bringToFront" => return Ok(Some(crate::confine::in_place_of_raising())),
        "Page.navigate" if is_web_address(text("url")) => only(&["url"]),
        "Page.navigate" => return Err("a shared tab opens only http:// and https:// addresses"),
        "Page.navigateToHistoryEntry" => only(&["entryId"]),
        "Page.captureScreenshot" => only(&["format", "quality", "clip", "captureBeyondViewport"]),
        "Page.reload"
        | "Page.getNavigationHistory"
        | "Page.getLayoutMetrics"
        | "Page.getFrameTree"
        | "Runtime.terminateExecution" => json!({}),
        // This tells whether the page's script yields.
        "Runtime.evaluate" if params["expression"] == "" => only(&["expression"]),
        "DOM.describeNode" => only(&["backendNodeId"]),
        // The rest are a policy's.
        "Page.addScriptToEvaluateOnNewDocument" if is_guard_script(text("source")) => {
            json!({"source": params["source"], "worldName": "ace-policy"})
        }
        "Page.setPrerenderingAllowed" => only(&["isAllowed"]),
        "Network.setBypassServiceWorker" => only(&["bypass"]),
        "Fetch.enable" => json!({"patterns": [{"resourceType": "Document"}]}),
        "Fetch.continueRequest" => only(&["requestId"]),
        "Fetch.failRequest" => only(&["requestId", "errorReason"]),
        _ => return Err(NO_CDP),
    };
    Ok(Some((method, params)))
}

fn is_web_address(address: &str) -> bool {
    address == "about:blank" || address.starts_with("http") && site_of(address).is_some()
}

/// Where the person has been before is not the agent's to know, nor what hidden fields hold.
pub(super) fn answer(method: &str, mut result: Value, grant: &Grant) -> Value {
    match method {
        "Page.getNavigationHistory" => {
            for entry in result["entries"].as_array_mut().into_iter().flatten() {
                let url = entry["url"].as_str().filter(|url| grant.allows(url) && !is_blank(url));
                *entry = json!({"id": entry["id"], "url": url.unwrap_or("about:blank")});
            }
            result
        }
        "DOM.describeNode" => {
            let pairs =
                result["node"]["attributes"].as_array().map_or(&[][..], Vec::as_slice).chunks(2);
            let kept: Vec<_> = pairs.filter(|pair| pair[0] == "aria-haspopup").flatten().collect();
            json!({"node": {"attributes": kept}})
        }
        _ => result,
    }
}

/// A policy needs only the origin. Headers hold cookies, and another site's address may hold a login's code.
pub(super) fn paused_request(paused: &Value) -> Value {
    let site = paused["request"]["url"].as_str().and_then(site_of).unwrap_or_default();
    json!({"requestId": paused["requestId"], "frameId": paused["frameId"], "request": {"url": site}})
}

pub(super) fn check_action(params: &Value) -> Result<(), &'static str> {
    let press = params["key"].as_str().and_then(|chord| key::chord(chord).ok()).unwrap_or_default();
    let holds = |bits: u8| press.modifiers & bits != 0;
    let uses_clipboard = match &*press.code {
        "KeyC" | "KeyV" | "KeyX" => holds(CONTROL | META),
        "Insert" => holds(CONTROL | SHIFT),
        "Delete" => holds(SHIFT),
        _ => false,
    };
    if params["action"] == "upload" || !params["files"].is_null() {
        Err(NO_FILES)
    } else if uses_clipboard {
        Err(NO_CLIPBOARD)
    } else {
        Ok(())
    }
}

/// For the person. What was typed is left out, since it may be a secret.
pub(super) fn words_for(action: &str, label: &str) -> String {
    let verb = match action {
        "click" | "double_click" | "right_click" => "Clicked",
        "mousemove" | "focus" => "Went to",
        "input" | "type" | "replace" | "change" => "Wrote in",
        "input_submit" => "Submitted",
        "keydown" => "Pressed a key in",
        "select" => "Chose in",
        "scroll" => "Scrolled",
        "drag" => "Dragged",
        _ => "Acted on",
    };
    match label.chars().take(60).collect::<String>() {
        label if label.is_empty() => format!("{verb} the page"),
        label => format!("{verb} “{label}”"),
    }
}
