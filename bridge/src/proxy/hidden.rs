//! The browser tells every session of the agent's world and scripts. Those events stop here.

use std::collections::HashSet;

use serde_json::Value;

use crate::agent::WORLD;

#[derive(Default)]
pub(super) struct Hidden {
    /// The sessions and unique ids of the contexts that the client has not heard of.
    contexts: HashSet<(String, String)>,
}

impl Hidden {
    pub fn holds(&mut self, method: &str, message: &str) -> bool {
        let parse = || serde_json::from_str::<Value>(message).unwrap_or_default();
        match method {
            "Debugger.scriptParsed" => message.contains(WORLD) && parse()["params"]["url"] == WORLD,
            "Runtime.executionContextCreated" if message.contains(WORLD) => {
                let event = parse();
                let context = &event["params"]["context"];
                let is_ours = context["name"] == WORLD;
                self.contexts
                    .extend(is_ours.then(|| {
                        (event["sessionId"].to_string(), context["uniqueId"].to_string())
                    }));
                is_ours
            }
            "Runtime.executionContextDestroyed" => {
                let event = parse();
                self.contexts.remove(&(
                    event["sessionId"].to_string(),
                    event["params"]["executionContextUniqueId"].to_string(),
                ))
            }
            "Runtime.executionContextsCleared" | "Target.detachedFromTarget" => {
                let event = parse();
                let ended =
                    event["params"].get("sessionId").unwrap_or(&event["sessionId"]).to_string();
                self.contexts.retain(|(session, _)| *session != ended);
                false
            }
            _ => false,
        }
    }
}
