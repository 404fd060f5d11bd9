//! An action reaches its target or nothing, while the page moves things.

use ace_tests::Tab;
use serde_json::json;

use super::{act, act_on, click, names, perform};

#[tokio::test]
async fn a_click_on_a_shifting_list_never_hits_a_neighbour() {
    let tab = Tab::with(
        "<style>button { display: block; height: 30px }</style><div id=gap></div>
        <button>One</button><button>Two</button><button>Three</button><script>
        const clicks = []; let flips = 0;
        onclick = (event) => clicks.push(event.target.localName == 'button' ? event.target.textContent : 'beside');
        setInterval(() => gap.style.height = flips++ % 2 * 30 + 'px', 23);
        </script>",
    )
    .await;
    let (id, mut done) = (tab.node("Two").await.id, 0);
    for _ in 0..40 {
        done += usize::from(perform(&tab, id, json!({"action": "click"})).await["ok"] == true);
    }
    assert!(done > 0);
    assert_eq!(tab.eval("clicks").await, json!(vec!["Two"; done]));
}

#[tokio::test]
async fn a_click_survives_the_shift_that_its_own_blur_causes() {
    let tab = Tab::with(
        "<input aria-label=Mail onblur='hint.hidden = false'><p id=hint hidden style='height: 80px'>Required</p>
        <div><button onclick='out.textContent = `Saved`'>Save</button></div><p id=out></p>",
    )
    .await;
    click(&tab, "Mail").await;
    click(&tab, "Save").await.assert_adds("Saved");
}

#[tokio::test]
async fn keys_stay_in_their_field_when_the_page_moves_the_focus() {
    let tab = Tab::with(
        "<input id=a aria-label=Street oninput='b.focus()'><input id=b aria-label=Town>
        <input id=c aria-label=Code onkeydown='b.focus()'>",
    )
    .await;
    assert_eq!(
        act(&tab, "Street", json!({"action": "type", "text": "Elm"})).await.result["ok"],
        true
    );
    assert_eq!(
        act(&tab, "Code", json!({"action": "type", "text": "7"})).await.code(),
        "outcome_unknown"
    );
    assert_eq!(tab.eval("[a.value, b.value, c.value]").await, json!(["Elm", "", ""]));
}

#[tokio::test]
async fn a_drag_during_which_the_page_leaves_harms_nothing() {
    let tab = Tab::blank().await;
    tab.site.page("/next", "<p>Next</p>");
    for (event, origin) in
        [("dragstart", ""), ("dragenter", "{{OTHER_ORIGIN}}"), ("mousedown", "{{OTHER_ORIGIN}}")]
    {
        let page = format!(
            "<div role=button draggable=true>Card</div><p style='margin: 200px'>Bin</p>
            <script>addEventListener('{event}', () => location = '{origin}/next')</script>"
        );
        tab.goto(&tab.site.page("/", &page)).await;
        let (card, bin) = (tab.node("Card").await.id, tab.node("Bin").await.id);
        act_on(&tab, card, json!({"action": "drag", "toId": bin})).await.effect("navigation");
        assert_eq!(names(&tab).await, ["Next"], "{event}");
    }
}

#[tokio::test]
async fn thousands_of_lines_go_in_as_one_edit() {
    let tab = Tab::with(
        "<textarea id=plain aria-label=Plain></textarea><div id=rich contenteditable aria-label=Rich>Old</div>
        <script>let edits = 0; oninput = () => edits++</script>",
    )
    .await;
    let text = (0..3_000).map(|line| format!("<b> &amp; {line}")).collect::<Vec<_>>().join("\n");
    for (name, content) in [("Plain", "plain.value"), ("Rich", "rich.innerText")] {
        assert_eq!(
            act(&tab, name, json!({"action": "input", "text": text})).await.result["ok"],
            true
        );
        assert!(tab.eval(content).await == text, "{name}");
    }
    assert_eq!(tab.eval("edits").await, 2);
}

#[tokio::test]
async fn a_choice_holds_though_the_selects_own_list_was_open() {
    let tab = Tab::with(
        "<select id=tree aria-label=Tree><option>Ash<option selected>Elm<option>Fir</select><input aria-label=Note>",
    )
    .await;
    click(&tab, "Tree").await;
    act(&tab, "Tree", json!({"action": "select", "value": "Fir"})).await;
    act(&tab, "Note", json!({"action": "type", "text": "a"})).await.effect("value_changed");
    assert_eq!(tab.eval("tree.value").await, "Fir");
}
