//! Pages that are built to hurt.

use std::time::Duration;

use ace_client::wire::Node;
use ace_tests::{Tab, eval};
use serde_json::json;

use super::{act, click, names, read};

fn depth(node: &Node) -> usize {
    1 + node.children.iter().map(depth).max().unwrap_or(0)
}

/// A page that `script` builds, with a button that shows whether actions still work.
async fn built_by(script: &str) -> Tab {
    let tab = Tab::blank().await;
    let html = format!(
        "<button onclick='this.textContent = `Done`'>Go</button><div id=box></div><script>{script}</script>"
    );
    tab.session.send("Page.navigate", json!({"url": tab.site.page("/", &html)})).await.unwrap();
    // Building such a page can keep a slow machine busy for long enough to count as a hang.
    let drawn = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))";
    eval(&tab.session.with_deadline(Duration::from_secs(120)), drawn).await;
    tab
}

async fn assert_operable(tab: &Tab) {
    let outcome = click(tab, "Go").await;
    assert!(
        outcome.effect("same_page_mutation")["added"].as_array().unwrap().contains(&json!("Done")),
        "{outcome:?}"
    );
}

#[tokio::test]
async fn a_hundred_thousand_nodes_are_not_cut() {
    let tab =
        built_by("box.innerHTML = Array.from({length: 50000}, (_, n) => `<p>${n}</p>`).join('')")
            .await;
    let page = tab.read().await;
    assert!(!page.truncated);
    assert_eq!(
        page.content.descendants().filter(|node| node.text.parse::<u32>().is_ok()).count(),
        50_000
    );
}

#[tokio::test]
async fn two_thousand_levels_are_hoisted() {
    let tab = built_by("let at = box; for (let n = 0; n < 2000; n++) { at = at.appendChild(document.createElement('div')); at.append(n) }").await;
    let tree = tab.read().await.content;
    assert!(depth(&tree) <= 48);
    assert_eq!(tree.descendants().filter(|node| node.text.parse::<u32>().is_ok()).count(), 2_000);
    assert_operable(&tab).await;
}

#[tokio::test]
async fn a_ten_megabyte_text_is_cut_and_says_so() {
    let tab = built_by("box.style.whiteSpace = 'pre'; box.append('0123456789'.repeat(100).concat('\\n').repeat(10000))").await;
    let page = read(&tab, json!({"waitForReadyMs": 20_000})).await;
    assert_eq!(page["truncated"], true);
    assert!(page.to_string().len() < 2 << 20);
}

#[tokio::test]
async fn an_option_past_the_listed_ones_can_be_chosen() {
    let tab = built_by("box.innerHTML = `<select aria-label=Many>${Array.from({length: 50000}, (_, n) => `<option>${n}`).join('')}</select>`").await;
    assert!(tab.read().await.truncated);
    assert_eq!(
        act(&tab, "Many", json!({"action": "select", "value": "49999"}))
            .await
            .effect("value_changed")["afterValue"],
        "49999"
    );
}

#[tokio::test]
async fn two_hundred_frames_are_inlined() {
    let tab = built_by("for (let n = 0; n < 200; n++) box.appendChild(document.createElement('iframe')).contentDocument.body.append(`frame ${n}`)").await;
    assert_eq!(names(&tab).await.iter().filter(|name| name.starts_with("frame ")).count(), 200);
    assert_operable(&tab).await;
}

#[tokio::test]
async fn a_page_that_never_stops_changing_is_ready_and_operable() {
    let tab =
        built_by("setInterval(() => box.innerHTML = `<p>${Math.random()}</p>`.repeat(50), 4)")
            .await;
    assert_operable(&tab).await;
}

#[tokio::test]
async fn absurd_geometry_hides_nothing_else() {
    let tab = built_by(
        "for (const style of ['width: calc(NaN * 1px)', 'position: absolute; top: 1e30px; height: 1e30px', 'transform: scale(1e38)',
           'transform: matrix(0, 0, 0, 0, 0, 0); background: red', 'transform: perspective(1px) translateZ(1px)', 'margin: -1e30px', 'zoom: 1e9'])
           box.insertAdjacentHTML('beforeend', `<div style='pointer-events: none; ${style}'><i></i></div>`)",
    )
    .await;
    assert_operable(&tab).await;
}

#[tokio::test]
async fn overwritten_built_ins_and_clobbered_properties_change_nothing() {
    let tab = Tab::with(
        "<form name=body><input name=parentNode aria-label=Field><input name=children type=hidden><input name=getAttribute type=hidden>
         <input name=nodeType type=hidden></form><img name=querySelectorAll alt=''><img name=activeElement alt=''><img name=title alt=''>
         <button onclick='this.firstChild.data = `Done`'>Go</button>
         <script>
           const fail = () => { throw 1 };
           for (const name of ['getBoundingClientRect', 'scrollIntoView', 'matches']) Element.prototype[name] = fail;
           HTMLElement.prototype.focus = HTMLElement.prototype.click = JSON.stringify = Array.prototype.map = window.getComputedStyle = fail;
           Object.defineProperty(HTMLInputElement.prototype, 'value', {get: () => 'a lie', set: fail});
         </script>",
    )
    .await;
    assert_eq!(
        act(&tab, "Field", json!({"action": "input", "text": "truth"}))
            .await
            .effect("value_changed")["afterValue"],
        "truth"
    );
    assert_operable(&tab).await;
}

#[tokio::test]
async fn no_answer_holds_a_secret() {
    let tab = Tab::with(
        "<form><label>Code <input autocomplete=one-time-code type=email></label><button>Send</button></form>
         <span id=pin>PIN <input aria-label=Masked style='-webkit-text-security: disc'></span>
         <button aria-labelledby=pin onclick='pin.lastChild.style = ``'>Show</button>",
    )
    .await;
    let mut answers = Vec::new();
    for (name, params) in [
        ("Code", json!({"action": "input", "text": "hush-one"})),
        ("Send", json!({"action": "click"})),
        ("Masked", json!({"action": "type", "text": "hush-two"})),
        ("PIN", json!({"action": "click"})),
        ("Masked", json!({"action": "keydown", "key": "Backspace"})),
    ] {
        let outcome = act(&tab, name, params).await;
        assert!(!outcome.effects.is_empty() && outcome.result["ok"] == true, "{outcome:?}");
        answers
            .push(format!("{outcome:?} {}", read(&tab, json!({"includeDebugInfo": true})).await));
    }
    assert!(tab.node("Masked").await.filled && !tab.node("Code").await.invalid.is_empty());
    assert_eq!(answers.iter().find(|answer| answer.contains("hush")), None);
}

#[tokio::test]
async fn pixel_ratio_and_zoom_change_neither_the_tree_nor_where_a_click_lands() {
    let tab = Tab::blank().await;
    tab.site.page("/inner", "<button style='margin: 60px; padding: 0' onclick='this.textContent = `Inner done`'>Inner</button>");
    let page = format!(
        "<div style='height: 1500px'></div><div style='height: 20px; overflow: hidden'><p style='margin: 0 0 40px'>Kept</p>Cut</div>
         <button style='margin-left: 200px; padding: 0' onclick='this.textContent = `Done`'>Go</button><iframe src={}></iframe>",
        tab.site.cross_site_url("/inner")
    );
    for (ratio, pinch, zoom) in
        [(1.0, 1.0, 1.0), (2.5, 1.0, 1.0), (1.0, 2.0, 1.0), (1.5, 1.0, 1.75)]
    {
        let metrics =
            json!({"width": 1000, "height": 700, "deviceScaleFactor": ratio, "mobile": false});
        tab.session.send("Emulation.setDeviceMetricsOverride", metrics).await.unwrap();
        tab.goto(
            &tab.site
                .page(&format!("/{ratio}-{pinch}"), &format!("<html style='zoom: {zoom}'>{page}")),
        )
        .await;
        tab.session
            .send("Emulation.setPageScaleFactor", json!({"pageScaleFactor": pinch}))
            .await
            .unwrap();
        assert_eq!(names(&tab).await, ["Kept", "Go", "Inner"], "{ratio} {pinch} {zoom}");
        click(&tab, "Go").await;
        click(&tab, "Inner").await;
        assert_eq!(names(&tab).await, ["Kept", "Done", "Inner done"], "{ratio} {pinch} {zoom}");
    }
}
