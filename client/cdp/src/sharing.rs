//! What a client and the host of shared tabs agree on.

use serde_json::json;

/// The error code of what the person's terms do not allow.
pub const FORBIDDEN: i64 = -32050;
/// A connection's first command, which tells the session's `name`.
pub const INTRODUCE: &str = "Ace.introduce";

/// Ends every grant.
pub const END_ALL: &str = "Ace.endSharing";

const GUARD: &str = include_str!("stop.js");

/// The session's name, if the endpoint is `shared` or `shared:NAME`.
pub fn session_of(endpoint: &str) -> Option<&str> {
    endpoint.strip_prefix("shared:").or((endpoint == "shared").then_some("a program"))
}

/// The one script that a client may have run in a shared tab: that of a policy's origins.
pub fn guard_script(origins: &[String]) -> String {
    format!("{GUARD}\nstopUnlessFrom({})", json!(origins))
}

pub fn is_guard_script(source: &str) -> bool {
    let list = source.rsplit_once("stopUnlessFrom(").and_then(|(_, rest)| rest.strip_suffix(')'));
    let origins = list.and_then(|list| serde_json::from_str::<Vec<String>>(list).ok());
    origins.is_some_and(|origins| guard_script(&origins) == source)
}
