//! Revisions, deltas and `pageChanged`, above all against a fresh read after random changes.

use std::time::Duration;

use ace_client::cdp::{Events, Session};
use ace_client::wire::{Node, PageChanged, PageContent, ReadParams};
use ace_tests::Tab;
use fastrand::Rng;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout, timeout_at};

const PATIENCE: Duration = Duration::from_secs(20);
const STEPS: usize = 44;

/// A client that never asks for a whole tree.
struct Reader {
    session: Session,
    params: ReadParams,
    tree: Node,
}

impl Reader {
    async fn of(tab: &Tab, include_debug_info: bool) -> Self {
        let mut params = ReadParams::default();
        (params.include_debug_info, params.since_revision) = (include_debug_info, Some(0));
        let session = tab.browser.attach(&tab.target_id).await.unwrap();
        Self { session, params, tree: Node::default() }
    }

    async fn read(&mut self) -> PageContent {
        let mut page = self.session.execute(&self.params).await.unwrap();
        assert_eq!(page.delta.is_some(), self.tree.id != 0);
        if let Some(delta) = page.delta.take() {
            page.content = delta.apply(std::mem::take(&mut self.tree)).expect("the delta fits");
        }
        (self.params.since_revision, self.tree) = (Some(page.revision), page.content.clone());
        page
    }
}

/// A client that keeps its tree by events alone.
struct Watcher {
    events: Events,
    revision: u64,
    tree: Node,
}

impl Watcher {
    async fn of(tab: &Tab) -> Self {
        let PageContent { revision, content: tree, .. } = tab.read().await;
        let events = tab.session.events();
        tab.session.send("Ace.watchPage", json!({"enabled": true})).await.unwrap();
        Self { events, revision, tree }
    }

    async fn next(&mut self) -> PageChanged {
        let event = loop {
            let event = self.events.next().await.unwrap();
            if event.method == "Ace.pageChanged" {
                break event;
            }
        };
        let change: PageChanged = serde_json::from_value(event.params.clone()).unwrap();
        assert_eq!(std::mem::replace(&mut self.revision, change.revision), change.base_revision);
        self.tree = match (change.delta.clone(), change.content.clone()) {
            (Some(delta), None) => {
                delta.apply(std::mem::take(&mut self.tree)).expect("the delta fits")
            }
            (None, Some(tree)) => tree,
            _ => panic!("{change:?}"),
        };
        change
    }

    /// The event after which the tree has this text.
    async fn until(&mut self, text: &str) -> PageChanged {
        let found = async {
            loop {
                let change = self.next().await;
                if json!(self.tree).to_string().contains(text) {
                    return change;
                }
            }
        };
        timeout(PATIENCE, found).await.unwrap_or_else(|_| panic!("no event had {text}"))
    }
}

fn seeds() -> std::ops::Range<u64> {
    1..1 + std::env::var("ACE_SEEDS").map_or(2, |count| count.parse().unwrap())
}

async fn changing_tab(seed: u64) -> Tab {
    let tab = Tab::blank().await;
    tab.site.file("/changes.js", "text/javascript", include_str!("changes.js"));
    let picture = "<svg xmlns='http://www.w3.org/2000/svg' width='70' height='70'/>";
    tab.site.file("/picture.svg", "image/svg+xml", picture);
    let url = tab.site.page(
        "/",
        "<style>.scrolls{height:60px;overflow:auto} .hovers>div{display:none} .hovers:hover>div{display:block}
        :focus{outline:none}</style><body data-other={{OTHER_ORIGIN}}><script src=/changes.js></script>",
    );
    tab.goto(&format!("{url}?seed={seed}")).await;
    tab.eval("settled()").await;
    tab
}

/// Gives the kind of change.
async fn change(tab: &Tab, rng: &mut Rng) -> String {
    let (method, params) = match rng.u8(..25) {
        0 => (
            "Emulation.setDeviceMetricsOverride",
            json!({"width": rng.u16(400..1200), "height": rng.u16(300..700), "deviceScaleFactor": 1, "mobile": false}),
        ),
        1 | 2 => (
            "Input.dispatchMouseEvent",
            json!({"type": "mouseMoved", "x": 40, "y": rng.u16(..300)}),
        ),
        _ => return tab.eval("change()").await.to_string(),
    };
    tab.session.send(method, params).await.unwrap();
    method.into()
}

fn difference(kept: &Value, fresh: &Value) -> Option<String> {
    let lines = |value| serde_json::to_string_pretty(value).unwrap().replace("  ", "");
    let (kept, fresh) = (lines(kept), lines(fresh));
    let at = kept.lines().zip(fresh.lines()).position(|(a, b)| a != b)?;
    let around = |all: &str| all.lines().skip(at.saturating_sub(12)).take(24).collect::<String>();
    Some(format!("kept:  {}\nfresh: {}", around(&kept), around(&fresh)))
}

/// The first step after which the deltas are wrong.
async fn play(seed: u64) -> Option<(usize, String)> {
    let (tab, mut rng) = (changing_tab(seed).await, Rng::with_seed(seed));
    // Boxes show a stale scene long before the plain tree does.
    let mut readers = [Reader::of(&tab, false).await, Reader::of(&tab, true).await];
    for step in 0..STEPS {
        let kind = change(&tab, &mut rng).await;
        // This builds on a scene that the next read then builds on, before any frame has been drawn.
        if rng.bool() {
            readers[0].read().await;
        }
        tab.eval("settled()").await;
        let kept = [readers[0].read().await, readers[1].read().await];
        for (mut kept, reader) in kept.into_iter().zip(&readers) {
            let mut params = reader.params.clone();
            params.since_revision = None;
            let fresh = tab.session.execute(&params).await.unwrap();
            kept.revision = fresh.revision;
            if let Some(difference) = difference(&json!(kept), &json!(fresh)) {
                return Some((step, format!("{kind}\n{difference}")));
            }
        }
    }
    None
}

#[tokio::test]
async fn after_random_changes_deltas_give_what_a_fresh_read_gives() {
    for seed in seeds() {
        // The page may itself change between the two reads, but not twice at the same step.
        let mut earlier = Vec::new();
        while let Some((step, what)) = play(seed).await {
            assert!(
                !earlier.contains(&step) && earlier.len() < 2,
                "seed {seed}, step {step}: {what}"
            );
            earlier.push(step);
        }
    }
}

fn without_ids(tree: &Node) -> Value {
    let mut own = tree.clone();
    (own.id, own.children) = (0, Vec::new());
    json!([own, tree.children.iter().map(without_ids).collect::<Vec<_>>()])
}

/// A read would itself find what the watch had missed, so it is of a twin of the tab.
#[tokio::test]
async fn after_random_changes_events_give_what_a_fresh_read_gives() {
    for seed in seeds().map(|seed| seed + 1000) {
        let (tab, twin) = (changing_tab(seed).await, changing_tab(seed).await);
        let (mut watcher, mut rng) = (Watcher::of(&tab).await, Rng::with_seed(seed));
        for step in 0..STEPS / 2 {
            change(&twin, &mut rng.clone()).await;
            let kind = change(&tab, &mut rng).await;
            tokio::join!(tab.eval("settled()"), twin.eval("settled()"));
            let deadline = Instant::now() + PATIENCE;
            while let Some(difference) =
                difference(&without_ids(&watcher.tree), &without_ids(&twin.read().await.content))
            {
                assert!(
                    Instant::now() < deadline,
                    "seed {seed}, step {step}: {kind}\n{difference}"
                );
                _ = timeout_at(Instant::now() + Duration::from_millis(300), watcher.next()).await;
            }
        }
    }
}

#[tokio::test]
async fn a_delta_has_what_changed_and_a_moved_node_only_in_its_parents() {
    let tab = Tab::with(
        "<ul id=a><li>Ash<li>Birch<li id=c>Cedar</ul><ul id=b><li>Date<li>Elm</ul><p id=p>Idle",
    )
    .await;
    let (first, idle) = (tab.read().await, tab.node("Idle").await.id);
    let since =
        || tab.session.send("Page.getAIPageContent", json!({"sinceRevision": first.revision}));
    let same = since().await.unwrap();
    assert_eq!(
        [&same["revision"], &same["delta"], &same["content"]],
        [&json!(first.revision), &json!({}), &json!({})]
    );
    tab.eval("p.textContent = 'Saved'").await;
    assert_eq!(since().await.unwrap()["delta"], json!({"nodes": [{"id": idle, "text": "Saved"}]}));
    tab.eval("p.textContent = 'Idle'; b.prepend(c)").await;
    let moved = &since().await.unwrap()["delta"];
    let counts = moved["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|list| list["childIds"].as_array().unwrap().len());
    assert_eq!((counts.collect::<Vec<_>>(), &moved["removed"]), (vec![2, 3], &Value::Null));

    tab.goto(&tab.site.page("/next", "<p>Next")).await;
    let whole = since().await.unwrap();
    assert!(whole["delta"].is_null() && whole["content"].to_string().contains("Next"), "{whole}");
}

#[tokio::test]
async fn a_watch_follows_a_dialog_and_a_navigation_and_ends_when_asked() {
    let tab = Tab::with("<p id=p>Idle").await;
    let mut watcher = Watcher::of(&tab).await;
    tab.eval("p.textContent = 'Saved'").await;
    assert!(watcher.until("Saved").await.delta.is_some());
    tab.eval("history.pushState(0, '', '/pushed')").await;
    assert_eq!(watcher.until("Saved").await.url, tab.site.url("/pushed"));

    tab.eval("void setTimeout(() => alert('Sure?'))").await;
    watcher.until("Sure?").await;
    let accept = json!({"id": tab.node("OK").await.id, "action": "click"});
    tab.session.send("Ace.performDOMAction", accept).await.unwrap();
    watcher.until("Saved").await;

    let root = watcher.tree.id;
    tab.eval(&format!("location = {:?}", tab.site.page("/next", "<p id=p>Next"))).await;
    watcher.until("Next").await;
    assert_ne!(watcher.tree.id, root);

    tab.session.send("Ace.watchPage", json!({"enabled": false})).await.unwrap();
    while watcher.events.try_next().is_some() {}
    tab.eval("p.textContent = 'Unwatched'").await;
    tab.node("Unwatched").await;
    assert!(watcher.events.try_next().is_none());
    let error = tab.session.send("Ace.watchPage", json!({})).await.unwrap_err();
    assert!(error.to_string().contains("enabled"), "{error}");
}

/// The socket is read only when the test says so.
#[tokio::test]
async fn a_client_that_stops_reading_gets_a_whole_tree_later_and_no_backlog() {
    use futures_util::{SinkExt, StreamExt};
    const CHANGES: usize = 100;
    let tab = Tab::with("<p>Idle").await;
    let url = ace_client::cdp::socket_url(tab.host.endpoint()).await.unwrap();
    let (mut socket, _) = tokio_tungstenite::connect_async(url).await.unwrap();
    let mut call = async |command: Value| {
        socket.send(command.to_string().into()).await.unwrap();
        loop {
            let message: Value =
                serde_json::from_str(socket.next().await.unwrap().unwrap().to_text().unwrap())
                    .unwrap();
            if message["id"] == 1 {
                return message["result"].clone();
            }
        }
    };
    let attach = json!({"targetId": tab.target_id, "flatten": true});
    let session = &call(json!({"id": 1, "method": "Target.attachToTarget", "params": attach}))
        .await["sessionId"];
    call(json!({"id": 1, "sessionId": session, "method": "Ace.getAIPageContent"})).await;
    call(json!({"id": 1, "sessionId": session, "method": "Ace.watchPage", "params": {"enabled": true}})).await;

    // Far more than the system's buffers hold, at a pace at which none would be merged.
    tab.eval(&format!(
        "(async () => {{
          const select = document.body.appendChild(document.createElement('select'));
          const option = select.appendChild(new Option('Large'));
          select.append(...Array.from({{length: 400}}, () => new Option('Padding', 'x'.repeat(1500))));
          for (let count = 1; count <= {CHANGES}; count++) {{
            option.text = `Count ${{count}}.`;
            await new Promise((done) => setTimeout(done, 40));
          }}
        }})()"
    ))
    .await;
    let mut events = Vec::new();
    while events
        .last()
        .is_none_or(|last: &Value| !last.to_string().contains(&format!("Count {CHANGES}.")))
    {
        let message = timeout(PATIENCE, socket.next()).await.unwrap().unwrap().unwrap();
        events.push(serde_json::from_str(message.to_text().unwrap()).unwrap());
    }
    assert!(events.len() < CHANGES / 3, "{} events", events.len());
    assert!(events.last().unwrap()["params"]["content"].is_object() || events.len() < 8);
}
