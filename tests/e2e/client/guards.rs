//! A policy and secrets, on routes that no scenario takes.

use ace_client::wire::Modifier;
use ace_client::{Browser, Error, Options, Policy, Read, Step, Target, Verb};
use ace_tests::{Agent, Site, assert_hides, assert_shows, eventually};
use serde_json::json;

use super::policy::bound_by;

const PAY: &str = "ban = [{name = 'Pay'}]";
const PASSWORD: &str = "tr0ub4dor&3 x";

fn at(verb: Verb, x: f64, y: f64) -> Step {
    let mut step = Step::new(verb);
    (step.x, step.y) = (Some(x), Some(y));
    step
}

fn secret(verb: Verb, target: &str) -> Step {
    let mut step = Step::on(verb, target);
    step.secret = Some("PASSWORD".into());
    step
}

async fn with_password() -> Agent {
    let mut options = Options::default();
    options.secrets.insert("PASSWORD", PASSWORD);
    Agent::start(Site::start().await, options).await
}

#[tokio::test]
async fn a_point_reaches_no_banned_control_wherever_that_lives() {
    let mut agent = bound_by(PAY).await;
    let button = "<button style='width:200px;height:60px' onpointerdown='fetch(`/paid`)' onclick='fetch(`/paid`)'>Pay</button>";
    agent.site.page("/frame", &format!("<body style=margin:0>{button}"));
    agent
        .show(&format!(
            r#"<style>body > * {{ display:block; height:100px; border:0 }} body {{ margin:0 }}</style>
            <div>{button}</div> <div><template shadowrootmode=closed>{button}</template></div>
            <iframe src="{{{{OTHER_ORIGIN}}}}/frame"></iframe> <button onclick="this.after('Fine')">Other</button>"#
        ))
        .await;
    for y in [30.0, 130.0, 230.0] {
        for verb in [Verb::Click, Verb::DoubleClick, Verb::RightClick] {
            assert_shows(agent.attempt(at(verb, 50.0, y)).await, &["got nothing"]);
        }
    }
    assert_shows(agent.must(at(Verb::Click, 10.0, 330.0)).await, &["Fine"]);
    assert_eq!(agent.site.hits("/paid"), 0);
}

#[tokio::test]
async fn a_script_cannot_pass_an_action_on_to_a_banned_control() {
    let mut agent = bound_by(PAY).await;
    agent
        .show(
            r#"<button id=pay onclick="paid++">Pay</button> <button onclick="pay.click()">At once</button>
            <button onclick="setTimeout(() => { pay.click(); this.after('Tried') }, 200)">Later</button>
            <form onsubmit="paid++; return false"><button id=send>Pay all</button></form>
            <button onclick="send.form.requestSubmit(send)">Send</button> <script>paid = 0</script>"#,
        )
        .await;
    for name in ["At once", "Send"] {
        assert_shows(agent.attempt(Step::click(name)).await, &["A banned control", "got nothing"]);
    }
    drop(agent.attempt(Step::click("Later")).await);
    agent.must(Step::new(Verb::Wait).with_text("Tried")).await;
    assert_eq!(agent.eval("paid").await, 0);
}

#[tokio::test]
async fn a_ban_with_near_spares_the_other_rows_and_a_range_skips_no_ban() {
    let mut agent = bound_by("ban = [{name = 'Delete', near = 'Administrator'}]").await;
    let row = |name| {
        format!("<tr><td>{name}<td><button id={name} onclick='gone.push(id)'>Delete</button>")
    };
    agent
        .show(&format!(
            "<table>{}{}<tr><td>Administrator<td><select multiple id=list><option id=last>Keep<option>Delete<option>Move</select></table><script>gone = []</script>",
            row("Administrator"),
            row("Guest"),
        ))
        .await;
    assert!(!agent.attempt(Step::click(Target::css("#Administrator"))).await.ok);
    agent.must(Step::click("Delete")).await;
    assert_eq!(agent.eval("gone").await, json!(["Guest"]));

    agent.eval("last.selected = true").await;
    let mut range = Step::click(Target::css("#list"));
    (range.x, range.y, range.modifiers) = (Some(10.0), Some(44.0), Some(vec![Modifier::Shift]));
    assert_shows(agent.attempt(range).await, &["forbidden: "]);
    assert_eq!(agent.eval("list.selectedOptions.length").await, 1);
}

#[tokio::test]
async fn a_tab_that_already_holds_a_forbidden_frame_is_not_read_and_its_neighbours_stay_free() {
    let mut owner = Agent::start(Site::start().await, Options::default()).await;
    owner.site.page("/away", "<p>Elsewhere");
    let mixed = owner.site.page("/mixed", "<p>Home<iframe src='{{OTHER_ORIGIN}}/away'></iframe>");
    let free = Browser::connect(owner.host.endpoint(), Options::default()).await.unwrap();
    let tab = free.open(&mixed).await.unwrap();

    let mut options = Options::default();
    let rules = format!("name = 'Desk'\nallowed_origins = ['{}']", owner.site.url(""));
    options.policy = Policy::parse(rules).unwrap();
    let bound = Browser::connect(owner.host.endpoint(), options).await.unwrap();
    let mut page = bound.attach(tab.target_id()).await.unwrap();
    assert!(matches!(page.read(&Read::default()).await, Err(Error::Forbidden(_))));
    let reloaded = page.act(Step::new(Verb::Reload)).await.unwrap().to_string();
    assert_shows(&reloaded, &["Home"]);
    assert_hides(reloaded, &["Elsewhere"]);

    let away = owner.site.cross_site_url("/away");
    assert_shows(owner.must(Step::open(away)).await, &["Elsewhere"]);
    tab.close().await.unwrap();
}

#[tokio::test]
async fn dialogs_and_allowed_popups_work_under_a_policy() {
    let mut agent = bound_by("allowed_origins = ['{site}']\nban = [{name = 'Pay'}]").await;
    agent.site.page("/inside", "<title>Inside</title>");
    agent
        .show("<button onclick=\"this.after(confirm('Sure?'))\">Ask</button> <a href=/inside target=_blank>Tab</a>")
        .await;
    assert_shows(agent.must(Step::click("Ask")).await, &["Sure?"]);
    assert_shows(agent.must(Step::click("OK")).await, &["true"]);
    agent.must(Step::click("Tab")).await;
    let is_open =
        async || agent.browser.pages().await.ok()?.into_iter().find(|tab| tab.title == "Inside");
    eventually("the new tab", is_open).await;
}

#[tokio::test]
async fn a_named_secret_signs_in_and_is_in_no_answer() {
    let mut agent = with_password().await;
    agent.site.page("/in", "<script>document.title = new URLSearchParams(location.search).get('p'); document.write('Welcome, ' + document.title)</script>");
    let mut told = agent
        .show("<form action=/in><label>Password <input type=password name=p></label></form>")
        .await;
    let receipt = agent.attempt(secret(Verb::InputSubmit, "Password")).await;
    assert_eq!(agent.eval("document.title").await, PASSWORD);
    told += &format!("{receipt} {}", json!(receipt));
    told += &json!(agent.browser.pages().await.unwrap()).to_string();
    assert_shows(&told, &["Welcome, •••", "p=•••"]);
    assert_hides(told, &["tr0ub"]);
    assert!(matches!(agent.screenshot().await, Err(Error::Forbidden(_))));
}

#[tokio::test]
async fn a_named_secret_cannot_be_read_back_from_an_open_field() {
    let mut agent = with_password().await;
    agent.show("<label>Note <input id=note></label> <label>Other <input></label>").await;
    let mut told = String::new();
    let key = |target, key: &str| {
        let mut step = Step::on(Verb::Keydown, target);
        step.key = Some(key.into());
        step
    };
    for step in [
        secret(Verb::Type, "Note"),
        key("Note", "Backspace"),
        key("Note", "Control+a"),
        key("Note", "Control+c"),
        key("Other", "Control+v"),
        Step::on(Verb::SelectText, "Note").with_text("t"),
        Step::new(Verb::Eval).with_text("btoa(note.value)"),
        Step::new(Verb::Read),
    ] {
        let receipt = agent.attempt(step).await;
        told += &format!("{receipt} {}", json!(receipt));
    }
    assert_eq!(agent.eval("note.value").await, PASSWORD[..PASSWORD.len() - 1]);
    assert_shows(&told, &["filled"]);
    assert_hides(told, &["tr0ub", "dHIwdW"]);
}

#[tokio::test]
async fn a_short_secret_leaves_the_pages_text_alone() {
    let mut agent =
        Agent::with("<p>Room 12 is free from 12:00 <label>PIN <input type=password></label>").await;
    agent.must(Step::input("PIN", "12")).await;
    assert_shows(agent.outline().await, &["Room 12 is free from 12:00", "filled"]);
}

#[tokio::test]
async fn the_rest_of_an_action_reaches_no_banned_control_of_the_next_document() {
    let mut agent = bound_by(PAY).await;
    agent.site.page(
        "/next",
        "<button id=pay autofocus style='position:fixed;inset:0;width:100%'>Pay</button><script>
        for (const type of ['pointerdown', 'mouseup', 'click', 'drop', 'keydown'])
          pay.addEventListener(type, () => fetch('/paid', {keepalive: true}))</script>",
    );
    let mut drag = Step::on(Verb::Drag, "Field");
    (drag.to_x, drag.to_y) = (Some(200.0), Some(200.0));
    let typing = Step::on(Verb::Type, "Field").with_text(" ".repeat(300));
    for step in [drag, Step::on(Verb::DoubleClick, "Field"), typing] {
        for delay in [10, 120] {
            let leave = format!("setTimeout(() => location = '/next', {delay}); onfocusin = null");
            agent
                .show(&format!(
                    "<input aria-label=Field><script>onfocusin = () => {{ {leave} }}</script>"
                ))
                .await;
            let receipt = agent.attempt(step.clone()).await;
            agent.must(Step::open(agent.site.url("/slow?body=Done"))).await;
            assert_eq!(agent.site.hits("/paid"), 0, "after {delay} ms: {receipt}");
        }
    }
}

#[tokio::test]
async fn a_banned_control_that_comes_just_before_the_press_gets_nothing() {
    let mut agent = bound_by(PAY).await;
    agent
        .show(
            "<div id=pad style='height:300px'></div><script>
            paid = 0;
            setInterval(() => (pad.innerHTML = pad.firstChild ? '' : '<button style=width:100%;height:100%>Pay</button>'), 1);
            for (const type of ['pointerdown', 'mouseup', 'click'])
              pad.addEventListener(type, (event) => (paid += event.target != pad));
            </script>",
        )
        .await;
    for _ in 0..40 {
        let mut click = at(Verb::Click, 100.0, 100.0);
        click.timeout_ms = Some(1);
        drop(agent.attempt(click).await);
    }
    assert_eq!(agent.eval("paid").await, 0);
}
