use ace_tests::{Tab, eventually};
use serde_json::json;

use super::{act, click, names};

const FORM: &str = r#"<input aria-label=Field><select aria-label=Choice><option>a<option>b</select>
    <div style="height: 600px"></div><button onclick="textContent = 'Pressed'" style="margin-left: 150px">Press</button>
    <a href="/slow?body=Next">On</a>"#;

#[tokio::test]
async fn nested_and_transformed_frames_take_every_kind_of_input() {
    let tab = Tab::blank().await;
    let inner = tab.site.page("/inner", FORM);
    let middle =
        format!("<iframe src={inner} style='margin: 40px; padding: 9px; scale: .8'></iframe>");
    tab.site.page("/middle", &middle);
    let top = "<div style='height: 1500px'></div>
        <iframe src={{OTHER_ORIGIN}}/middle width=500 height=300 style='margin: 90px; rotate: 20deg'></iframe>";
    tab.goto(&tab.site.page("/", top)).await;

    assert_eq!(
        click(&tab, "Press").await.effect("same_page_mutation")["added"],
        json!(["Pressed"])
    );
    act(&tab, "Field", json!({"action": "input", "text": "one"})).await;
    let typed = act(&tab, "Field", json!({"action": "type", "text": " two"})).await;
    assert_eq!(typed.effect("value_changed")["afterValue"], "one two");
    assert_eq!(
        act(&tab, "Choice", json!({"action": "select", "value": "b"})).await.kinds(),
        ["value_changed"]
    );
    assert_eq!(click(&tab, "On").await.kinds(), ["same_page_mutation"]);
    assert_eq!(names(&tab).await, ["Next"]);
}

#[tokio::test]
async fn a_sandboxed_frame_without_scripts_is_read_and_operated() {
    let tab = Tab::with("<iframe sandbox srcdoc='<label><input type=checkbox> Agree</label><input aria-label=Name>'></iframe>").await;
    assert_eq!(click(&tab, "Agree").await.kinds(), ["value_changed"]);
    assert_eq!(
        act(&tab, "Name", json!({"action": "input", "text": "Ann"})).await.kinds(),
        ["value_changed"]
    );
}

#[tokio::test]
async fn a_hidden_frame_has_no_effects() {
    let tab = Tab::with(
        r#"<button onclick="frames[0].document.body.append('Unseen')">Write</button>
        <iframe style="visibility: hidden" srcdoc="Hidden"></iframe>"#,
    )
    .await;
    assert!(click(&tab, "Write").await.kinds().is_empty());
}

#[tokio::test]
async fn a_frames_own_target_answers() {
    let mut options = ace_client::launch::LaunchOptions::default();
    options.args.push("--site-per-process".into());
    let tab = Tab::on(ace_tests::TestHost::launch(&options).await).await;
    let frame_url = tab.site.cross_site_url("/form");
    tab.site.page("/form", FORM);
    tab.goto(&tab.site.page(
        "/",
        &format!("<p>Outside</p><iframe src={frame_url} style='margin: 90px'></iframe>"),
    ))
    .await;
    let target = eventually("the frame's target", async || {
        let targets =
            tab.browser.send("Target.getTargets", json!({"filter": [{"type": "iframe"}]})).await;
        targets.unwrap()["targetInfos"][0]["targetId"].as_str().map(str::to_owned)
    });
    let session = tab.browser.attach(&target.await).await.unwrap();
    let tab = Tab { session, ..tab };
    assert_eq!(tab.read().await.url, frame_url);
    assert_eq!(names(&tab).await, ["Field", "Choice", "Press", "On"]);
    assert_eq!(click(&tab, "Press").await.kinds(), ["same_page_mutation"]);
}
