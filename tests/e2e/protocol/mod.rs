//! The wire contract, as a raw CDP client meets it on either host.

mod actions;
mod awaiting;
mod delivery;
mod deltas;
mod dialogs;
mod effects;
mod faults;
mod frames;
mod hostile;
mod points;
mod reading;
mod reports;
mod words;
mod workers;

use ace_tests::Tab;
use serde_json::{Value, json};

/// An action's answer, and its settled effects.
#[derive(Debug)]
struct Outcome {
    result: Value,
    effects: Vec<Value>,
    /// The fields beside `effects`.
    rest: Value,
}

impl Outcome {
    /// The kinds of effect, focus aside, of an action that was dispatched.
    #[track_caller]
    fn kinds(&self) -> Vec<&str> {
        assert_eq!(self.result["ok"], true, "{self:?}");
        let kinds = self.effects.iter().filter_map(|effect| effect["effect"].as_str());
        kinds.filter(|kind| !matches!(*kind, "focus_changed" | "no_op")).collect()
    }

    #[track_caller]
    fn effect(&self, kind: &str) -> &Value {
        let found = self.effects.iter().find(|effect| effect["effect"] == kind);
        found.unwrap_or_else(|| panic!("no {kind} in {self:?}"))
    }

    /// Panics unless the action has settled, with this text among what it added.
    #[track_caller]
    fn assert_adds(&self, text: &str) {
        let effect = self.effect("same_page_mutation");
        let has_text = effect["added"].as_array().unwrap().contains(&text.into());
        assert!(has_text && effect["pageState"] == "settled", "no {text:?} in {self:?}");
    }

    /// The code of an action that was refused.
    #[track_caller]
    fn code(&self) -> &Value {
        assert_eq!(self.effect("failed")["code"], self.result["code"]);
        &self.result["code"]
    }
}

async fn perform(tab: &Tab, id: u32, mut params: Value) -> Value {
    params["id"] = id.into();
    tab.session.send("Ace.performDOMAction", params).await.unwrap()
}

async fn effects(tab: &Tab, params: Value) -> Vec<Value> {
    let changes = tab.session.send("Ace.getAIPageActionChanges", params).await.unwrap();
    changes["effects"].as_array().unwrap().clone()
}

async fn act_on(tab: &Tab, id: u32, params: Value) -> Outcome {
    let result = perform(tab, id, params).await;
    let mut rest =
        tab.session.send("Ace.getAIPageActionChanges", json!({"waitMs": 10_000})).await.unwrap();
    let effects =
        serde_json::from_value(rest.as_object_mut().unwrap().remove("effects").unwrap()).unwrap();
    Outcome { result, effects, rest }
}

async fn act(tab: &Tab, name: &str, params: Value) -> Outcome {
    act_on(tab, tab.node(name).await.id, params).await
}

async fn click(tab: &Tab, name: &str) -> Outcome {
    act(tab, name, json!({"action": "click"})).await
}

async fn read(tab: &Tab, params: Value) -> Value {
    tab.session.send("Ace.getAIPageContent", params).await.unwrap()
}

/// The names in the tree, in order.
async fn names(tab: &Tab) -> Vec<String> {
    let tree = tab.read().await.content;
    let names = tree.descendants().skip(1).map(|node| node.name().to_owned());
    names.filter(|name| !name.is_empty()).collect()
}
