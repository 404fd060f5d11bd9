//! Pointer actions at a chosen point, and with keys held.

use ace_tests::Tab;
use serde_json::{Value, json};

use super::{Outcome, act, act_on};

const BOARD: &str = "<body style='margin: 0; height: 3000px'><div style='height: 500px'></div>
    <canvas aria-label=Board width=300 height=200 style='display: block; margin-left: 40px'></canvas>
    <script>const seen = [], moves = [];
    onpointerdown = onpointerup = onwheel = (e) =>
      seen.push(`${e.type} ${e.target.localName} ${e.offsetX},${e.offsetY}${e.shiftKey ? ' shift' : ''}${e.altKey ? ' alt' : ''}`);
    onpointermove = (e) => e.buttons && moves.push([e.offsetX, e.offsetY]);
    </script>";

async fn in_viewport(tab: &Tab, params: Value) -> Outcome {
    act_on(tab, tab.read().await.content.id, params).await
}

#[tokio::test]
async fn a_point_is_measured_from_its_node_or_in_the_scrolled_viewport() {
    let tab = Tab::with(BOARD).await;
    tab.eval("scrollTo(0, 400)").await;
    act(&tab, "Board", json!({"action": "click", "x": 25, "y": 35, "modifiers": ["Shift"]})).await;
    in_viewport(&tab, json!({"action": "click", "x": 50, "y": 120})).await;
    let seen = [
        "pointerdown canvas 25,35 shift",
        "pointerup canvas 25,35 shift",
        "pointerdown canvas 10,20",
        "pointerup canvas 10,20",
    ];
    assert_eq!(tab.eval("[seen, scrollY]").await, json!([seen, 400]));
}

#[tokio::test]
async fn a_drag_between_points_goes_straight_with_its_keys_held() {
    let tab = Tab::with(BOARD).await;
    let drag =
        json!({"action": "drag", "x": 20, "y": 50, "toX": 220, "toY": 50, "modifiers": ["Alt"]});
    act(&tab, "Board", drag).await;
    assert_eq!(
        tab.eval("seen").await,
        json!(["pointerdown canvas 20,50 alt", "pointerup canvas 220,50 alt"])
    );
    assert_eq!(
        tab.eval("moves.length > 3 && moves.every(([x, y]) => x > 20 && y == 50)").await,
        true
    );
}

#[tokio::test]
async fn the_wheel_turns_at_a_point() {
    let tab = Tab::with(BOARD).await;
    let wheel = json!({"action": "scroll", "deltaY": 30, "x": 60, "y": 520, "modifiers": ["Alt"]});
    tab.eval("addEventListener('wheel', (e) => e.preventDefault(), {passive: false})").await;
    in_viewport(&tab, wheel).await;
    assert_eq!(tab.eval("seen").await, json!(["wheel canvas 20,20 alt"]));
}

#[tokio::test]
async fn a_point_that_misses_its_node_sends_nothing() {
    let tab = Tab::with(&format!(
        "{BOARD}<div style='position: absolute; top: 500px; left: 40px; width: 50px; height: 50px'>Note</div>"
    ))
    .await;
    for (params, code) in [
        (json!({"action": "click", "x": 10, "y": 10}), "obscured"),
        (json!({"action": "click", "x": 300, "y": 10}), "invalid_value"),
        (json!({"action": "click", "x": 100}), "missing_argument"),
        (json!({"action": "click", "toX": 1, "toY": 1}), "invalid_value"),
        (json!({"action": "focus", "modifiers": ["Shift"]}), "invalid_value"),
    ] {
        assert_eq!(act(&tab, "Board", params).await.code(), code);
    }
    let outside = in_viewport(&tab, json!({"action": "click", "x": 10, "y": 5000})).await;
    assert_eq!(outside.code(), "invalid_value");
    assert_eq!(tab.eval("seen").await, json!([]));
}

#[tokio::test]
async fn a_point_over_a_frame_reaches_the_frame_or_what_covers_it() {
    for host in ["127.0.0.1", "localhost"] {
        let tab = Tab::blank().await;
        let inner = "<body style='margin: 0; height: 150px' onclick='this.append(`At ${event.x},${event.y}`)'>";
        let inner = tab.site.page("/inner", inner).replace("127.0.0.1", host);
        let outer = format!(
            "<body style='margin: 100px'><iframe src={inner} style='border: 0; display: block'></iframe>
            <button style='position: absolute; top: 100px; left: 300px' onclick='this.after(`Cover`)'>Over the frame</button>"
        );
        tab.goto(&tab.site.page("/", &outer)).await;
        in_viewport(&tab, json!({"action": "click", "x": 130, "y": 140}))
            .await
            .assert_adds("At 30,40");
        in_viewport(&tab, json!({"action": "click", "x": 310, "y": 110}))
            .await
            .assert_adds("Cover");
    }
}

#[tokio::test]
async fn a_point_reaches_a_modal_dialog() {
    let tab = Tab::with(
        "<dialog id=box style='margin: 0; padding: 0'><button onclick='this.after(`Hit`)'>Choose</button></dialog>
        <script>box.showModal()</script>",
    )
    .await;
    in_viewport(&tab, json!({"action": "click", "x": 15, "y": 12})).await.assert_adds("Hit");
}
