use ace_tests::Tab;
use serde_json::json;

use super::{act, act_on, click};

const LOGGER: &str = "<script>var log = [];
    for (const type of ['keydown', 'input', 'change']) {
        document.addEventListener(type, e => log.push([type, e.isTrusted, e.target.value].join()));
    }</script>";

#[tokio::test]
async fn chosen_values_fire_one_trusted_input_and_change() {
    let tab = Tab::with(&format!(
        r#"<select aria-label=One><option>a<option>b<option disabled>c<option>d</select>
        <select aria-label=Many multiple><option selected>a<option>b<option>c</select>
        <input aria-label=Day type=date><input aria-label=Time type=time><input aria-label=Month type=month>
        <input aria-label=Week type=week><input aria-label=Moment type=datetime-local>
        <input aria-label=Level type=range>{LOGGER}"#
    ))
    .await;
    let input = |text| (json!({"action": "input", "text": text}), text);
    for (name, (params, value)) in [
        ("One", (json!({"action": "select", "value": "d"}), "d")),
        ("One", (json!({"action": "select", "value": "a"}), "a")),
        ("Many", (json!({"action": "select", "values": ["b", "c"]}), "b")),
        ("Many", (json!({"action": "select", "values": []}), "")),
        ("Day", input("2031-01-31")),
        ("Day", input("2031-12-01")),
        ("Day", input("")),
        ("Time", input("23:59")),
        ("Month", input("2031-12")),
        ("Week", input("2031-W52")),
        ("Moment", input("2031-02-28T00:00")),
        ("Level", input("0")),
        ("Level", input("100")),
    ] {
        let outcome = act(&tab, name, params).await;
        assert_eq!(outcome.kinds(), ["value_changed"], "{name} {value}");
        let events = json!([format!("input,true,{value}"), format!("change,true,{value}")]);
        assert_eq!(tab.eval("log.splice(0)").await, events, "{name}");
        assert!(outcome.result["synthetic"].is_null());
    }
}

#[tokio::test]
async fn events_that_are_not_trusted_are_owned_up_to() {
    let tab = Tab::with(&format!("<input aria-label=Tint type=color>{LOGGER}")).await;
    let outcome = act(&tab, "Tint", json!({"action": "input", "text": "#3366cc"})).await;
    let is_trusted = outcome.result["synthetic"] != true;
    let events = ["input", "change"].map(|kind| format!("{kind},{is_trusted},#3366cc"));
    assert_eq!(tab.eval("log").await, json!(events));
}

#[tokio::test]
async fn keys_edit_and_commit() {
    let tab = Tab::with(
        "<input id=mail type=email aria-label=Mail value=ann onchange='committed = value'><input aria-label=Next>
        <div contenteditable aria-label=Note id=note><p>One</p><p>Two</p></div>",
    )
    .await;
    let key = |key| json!({"action": "keydown", "key": key});
    let typed = act(&tab, "Mail", json!({"action": "type", "text": "@é😀.example"})).await;
    assert_eq!(typed.effect("value_changed")["beforeValue"], "ann");
    act(&tab, "Mail", key("Control+a")).await;
    act(&tab, "Mail", key("Shift+b")).await;
    act(&tab, "Mail", json!({"action": "change"})).await;
    assert_eq!(tab.eval("committed").await, "B");
    let next = tab.node("Next").await.id;
    assert_eq!(act(&tab, "Mail", key("Tab")).await.effect("focus_changed")["focusedId"], next);

    act(&tab, "Note", json!({"action": "type", "text": "!"})).await;
    assert_eq!(tab.node("Note").await.value, "One\nTwo!");
    act(&tab, "Note", json!({"action": "input", "text": ""})).await;
    assert_eq!(tab.eval("note.textContent").await, "");
}

#[tokio::test]
async fn each_refusal_has_its_code() {
    let tab = Tab::with(
        "<button id=gone>Gone</button><button disabled>Off</button><input aria-label=Fixed readonly>
        <div inert><button>Inert</button></div><input aria-label=Day type=date><input aria-label=File type=file>
        <input aria-label=Guarded onbeforeinput='return false'>
        <p style='position: relative'><button>Under</button><a href=# style='position: absolute; inset: 0'>Veil</a></p>",
    )
    .await;
    let gone = tab.node("Gone").await.id;
    tab.eval("gone.remove()").await;
    for id in [gone, 999_999] {
        assert_eq!(act_on(&tab, id, json!({"action": "click"})).await.code(), "stale_id");
    }
    let input = json!({"action": "input", "text": "soon"});
    for (name, params, code) in [
        ("Off", json!({"action": "click"}), "disabled"),
        ("Fixed", input.clone(), "readonly"),
        ("Inert", json!({"action": "click"}), "inert"),
        ("Veil", input.clone(), "unsupported"),
        ("Day", json!({"action": "input"}), "missing_argument"),
        ("Day", input.clone(), "invalid_value"),
        ("File", json!({"action": "upload", "files": [std::env::temp_dir()]}), "invalid_value"),
        ("Veil", json!({"action": "drag", "toId": gone}), "stale_id"),
        ("Guarded", input, "cancelled"),
    ] {
        assert_eq!(act(&tab, name, params).await.code(), code, "{name}");
    }
    let covered = click(&tab, "Under").await;
    assert_eq!(covered.code(), "obscured");
    assert!(covered.result["reason"].as_str().unwrap().contains("Veil"), "{covered:?}");
}

#[tokio::test]
async fn a_cover_that_hovering_brings_takes_no_click() {
    let tab = Tab::with(
        "<button onpointerenter='trap.hidden = false'>Bait</button>
        <div id=trap hidden onclick='sprung = true' style='position: fixed; inset: 0'>Trap</div><script>var sprung = false</script>",
    )
    .await;
    assert_eq!(click(&tab, "Bait").await.code(), "obscured");
    assert_eq!(tab.eval("sprung").await, false);
}

#[tokio::test]
async fn generated_and_slotted_text_can_be_clicked() {
    let tab = Tab::with(
        r#"<style>#a::before { content: "Generated" }</style><p id=a></p><p id=b>Slotted</p><script>
        var log = [];
        b.attachShadow({mode: 'closed'}).innerHTML = '<button style="padding: 0; border: 0"><slot></slot></button>';
        addEventListener('click', e => log.push(e.target.id));</script>"#,
    )
    .await;
    click(&tab, "Generated").await;
    click(&tab, "Slotted").await;
    assert_eq!(tab.eval("log").await, json!(["a", "b"]));
}

#[tokio::test]
async fn a_pointer_drag_carries_its_element_to_the_goal() {
    let tab = Tab::with(
        "<div id=chip style='position: absolute; top: 20px; padding: 30px; user-select: none'>Chip</div>
        <p id=goal style='margin: 300px; width: 80px'>Goal</p><script>
        chip.onpointerdown = () => onpointermove = e => chip.style.cssText += `left: ${e.x - 40}px; top: ${e.y - 40}px`;
        onpointerup = e => { onpointermove = null; window.landed = document.elementsFromPoint(e.x, e.y).includes(goal); };
        </script>",
    )
    .await;
    act(&tab, "Chip", json!({"action": "drag", "toId": tab.node("Goal").await.id})).await;
    assert_eq!(tab.eval("landed").await, true);
}

#[tokio::test]
async fn scrolling_moves_the_page_or_reveals_a_node() {
    let tab = Tab::with(
        "<style>html { scroll-behavior: smooth }</style><p style='margin: 3000px 0'>Middle</p>",
    )
    .await;
    let root = tab.read().await.content.id;
    assert_eq!(
        act_on(&tab, root, json!({"action": "scroll", "deltaY": 250})).await.kinds(),
        ["scrolled"]
    );
    assert_eq!(tab.read().await.content.scroll.unwrap().y, 250);
    assert_eq!(act(&tab, "Middle", json!({"action": "scroll"})).await.kinds(), ["scrolled"]);
    assert_eq!(tab.eval("scrollY > 2000 && scrollY <= 3000").await, true);
}

#[tokio::test]
async fn a_chooser_names_its_input_even_outside_the_document() {
    let tab = Tab::with(
        "<button>Attach</button><script>var input = Object.assign(document.createElement('input'), {type: 'file'});
        document.querySelector('button').onclick = () => input.click();
        input.onchange = () => document.body.append('Got ' + input.files[0].name);</script>",
    )
    .await;
    let input = click(&tab, "Attach").await.effect("file_chooser")["inputId"].as_u64().unwrap();
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    let upload = act_on(&tab, input as u32, json!({"action": "upload", "files": [file]})).await;
    assert!(upload.effect("same_page_mutation")["added"].to_string().contains("Got Cargo.toml"));
}
