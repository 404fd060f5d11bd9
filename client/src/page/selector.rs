//! Targets by CSS selector.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Page;
use super::locate::Located;
use crate::text::quote;
use crate::tree::{is_control, is_field};
use crate::wire::{Action, Code, Node};
use crate::{Error, Result, Verb};

const SCRIPT: &str = include_str!("selector.js");
const POLL_PAUSE: Duration = Duration::from_millis(50);

/// The one element that a selector matches. Nodes are named by their ids in the `DOM` domain.
pub(super) struct Element {
    /// Itself, then its ancestors.
    around: Vec<u32>,
    inside: Vec<u32>,
    /// A point of the viewport at which nothing covers it.
    exposed: Option<[f64; 2]>,
    /// Its left, top, width and height in the viewport.
    pub rect: [f64; 4],
}

impl Page {
    pub(super) async fn await_selector(
        &mut self,
        selector: &str,
        patience: Duration,
    ) -> Result<()> {
        let deadline = Instant::now() + patience;
        while matches!(self.query(selector, false).await, Err(Error::NotFound(_)))
            && Instant::now() < deadline
        {
            tokio::time::sleep(POLL_PAUSE).await;
            self.latest = None;
        }
        Ok(())
    }

    /// The element's own node; else the one that stands for it; else its place in the viewport.
    pub(super) async fn select_element(&mut self, selector: &str, verb: Verb) -> Result<Located> {
        use Verb::*;
        let points = matches!(verb, Click | DoubleClick | RightClick | Mousemove | Drag);
        let element = self.query(selector, points).await?;
        let page = self.detailed().await?;
        let node_of =
            |id: &u32| page.content.descendants().find(|node| node.backend_node_id == Some(*id));
        let stands_for = |node: &&Node| match verb {
            Upload => node.actions.contains(&Action::Upload),
            Read | Scroll => true,
            Keydown | Focus => is_control(node),
            _ => is_field(node),
        };
        if let Some(own) = element.around.first().and_then(node_of) {
            return Ok((own.id, None));
        } else if points {
            let reason = format!("{} is covered; deal with what is in the way", quote(selector));
            let point = element.exposed.ok_or_else(|| Error::refused(Code::Obscured, reason))?;
            return Ok((page.content.id, Some(point)));
        }
        let inside: Vec<_> = element.inside.iter().filter_map(node_of).filter(stands_for).collect();
        let is_only =
            inside.first().is_some_and(|top| inside.iter().all(|node| top.find(node.id).is_some()));
        let around = || element.around.iter().filter_map(node_of).find(stands_for);
        let node = inside.first().copied().filter(|_| is_only).or_else(around);
        let reason = || {
            format!("{} is nothing that takes {verb}; select the control itself", quote(selector))
        };
        node.map(|node| (node.id, None)).ok_or_else(|| Error::refused(Code::Unsupported, reason()))
    }

    /// It runs in a world of its own, where the page cannot have changed what it calls.
    pub(super) async fn query(&self, selector: &str, reveals: bool) -> Result<Element> {
        self.policy().check_search("a selector")?;
        // Whether it matches would tell an attribute letter by letter.
        if ["^=", "*=", "$=", "|=", "~="].iter().any(|operator| selector.contains(operator)) {
            self.browser.0.options.secrets.forbid("a selector on a part of an attribute")?;
        }
        let world = json!({"frameId": self.target_id, "worldName": "ace-selector"});
        let world = self.session.send("Page.createIsolatedWorld", world).await?;
        let params = json!({
            "expression": format!("{SCRIPT}\nfindBySelector({}, {reveals})", json!(selector)),
            "contextId": world["executionContextId"],
            "serializationOptions": {"serialization": "deep", "maxDepth": 2},
            "objectGroup": "ace-selector",
        });
        let answer = self.session.send("Runtime.evaluate", params).await?;
        drop(
            self.session.send("Runtime.releaseObjectGroup", json!({"objectGroup": "ace-selector"})),
        );
        let parts = &answer["result"]["deepSerializedValue"]["value"];
        let list = |n: usize| {
            parts[n]["value"].as_array().into_iter().flatten().map(|item| &item["value"])
        };
        let ids = |n| {
            list(n).filter_map(|node| node["backendNodeId"].as_u64()).map(|id| id as u32).collect()
        };
        let numbers =
            |n| list(n).map(|number: &Value| number.as_f64().unwrap_or(0.0)).collect::<Vec<_>>();
        let selector = quote(selector);
        match parts[0]["value"].as_u64() {
            Some(1) => Ok(Element {
                around: ids(1),
                inside: ids(2),
                exposed: numbers(3).try_into().ok(),
                rect: numbers(4).try_into().unwrap_or_default(),
            }),
            Some(0) => Err(Error::NotFound(format!(
                "no visible element matches {selector}; read the page"
            ))),
            Some(count) => Err(Error::Ambiguous(format!(
                "{count} visible elements match {selector}; narrow it"
            ))),
            None => Err(Error::Invalid(format!("{selector} is not a CSS selector"))),
        }
    }
}
