use ace_client::wire::ReadParams;
use ace_client::{Error, Find, Options, Policy, Read, Step, Target, Verb};
use ace_tests::{Agent, Site, assert_hides, assert_shows};
use serde_json::json;

/// `{site}` in the rules is the origin of the agent's site.
pub async fn bound_by(rules: &str) -> Agent {
    let site = Site::start().await;
    let mut options = Options::default();
    let rules = rules.replace("{site}", &site.url(""));
    options.policy = Policy::parse(format!("name = 'Desk'\n{rules}")).unwrap();
    Agent::start(site, options).await
}

#[tokio::test]
async fn a_banned_control_is_hidden_and_no_route_reaches_it() {
    let mut agent = bound_by("behavior = 'Never pay.'\nban = [{name = 'Pay'}]").await;
    let shown = agent
        .show(
            r#"<form onsubmit="paid++; return false"><label>Card <input></label><button autofocus>Pay now</button></form>
            <select aria-label=Bulk onchange="paid++"><option>Keep<option value=p>Pay all</select>
            <script>paid = 0</script>"#,
        )
        .await;
    assert_shows(&shown, &[r#"[policy "Desk": Never pay.]"#]);
    let tree = json!(agent.tree(&Read::default()).await.unwrap());
    let found = agent.find(&Find::text("pay")).await.unwrap();
    assert_hides(format!("{shown} {tree} {found}"), &["Pay"]);

    let raw = agent.session().execute(&ReadParams::default()).await.unwrap().content;
    let pay = raw.descendants().find(|node| node.text == "Pay now").unwrap().id;
    let key = |target: Target, key: &str| {
        let mut step = Step::on(Verb::Keydown, target);
        step.key = Some(key.into());
        step
    };
    for step in [
        Step::new(Verb::Keydown),
        key(raw.id.into(), " "),
        Step::click(pay),
        Step::click("Pay now"),
        Step::on(Verb::DoubleClick, pay),
        key(pay.into(), "Enter"),
        key("Card".into(), "Enter"),
        Step::on(Verb::InputSubmit, "Card").with_text("1"),
        Step::on(Verb::Type, "Card").with_text("1\n"),
        Step::select("Bulk", "p"),
        key("Bulk".into(), "ArrowDown"),
    ] {
        assert_shows(agent.attempt(step).await, &["refused "]);
    }
    let batch = agent.batch(&[Step::input("Card", "1"), Step::click(pay)], None).await.unwrap();
    assert_shows(batch, &["ok input", "forbidden: "]);
    assert_eq!(agent.eval("paid").await, 0);
}

#[tokio::test]
async fn no_document_is_requested_from_another_origin() {
    let mut agent = bound_by("allowed_origins = ['{site}']").await;
    let away = agent.site.cross_site_url("/away");
    agent.site.page("/away", "<p>Elsewhere");
    agent.site.page("/inside", "<p>Inside");
    let shown = agent
        .show(&format!(
            r#"<a href="{away}">Link</a> <a href="/redirect?to={away}">Redirect</a>
            <button onclick="location = '{away}'">Script</button> <button onclick="window.open('{away}')">Popup</button>
            <form action="{away}"><button>Form</button></form> <iframe src="{away}"></iframe> <a href=/inside>On</a>"#
        ))
        .await;
    assert_hides(shown, &["Elsewhere"]);
    assert!(matches!(agent.navigate(&away).await, Err(Error::Forbidden(_))));
    for name in ["Link", "Redirect", "Script", "Form"] {
        assert_shows(agent.attempt(Step::click(name)).await, &["forbidden: "]);
    }
    let popup = agent.attempt(Step::click("Popup")).await.to_string();
    assert_shows(&popup, &["forbidden: "]);
    assert_hides(&popup, &["href", "Link"]);
    drop(agent.browser.attach(agent.target_id()).await.unwrap());
    assert_shows(agent.must(Step::click("On")).await, &["Inside"]);
    assert_eq!(agent.site.hits("/away"), 0);
}

#[tokio::test]
async fn an_allowed_pages_worker_runs() {
    let mut agent = bound_by("allowed_origins = ['{site}']").await;
    agent.site.file("/worker", "text/javascript", "postMessage('Worked')");
    agent.show("<body><script>new Worker('/worker').onmessage = ({data}) => document.body.append(data)</script>").await;
    agent.must(Step::new(Verb::Wait).with_text("Worked")).await;
}

#[tokio::test]
async fn withheld_values_are_in_no_answer_but_are_still_verified() {
    let mut agent = bound_by("withhold_values = true").await;
    let mut told = agent
        .show("<form><label>Email <input type=email name=e value=old-value></label><button>Send</button></form>")
        .await;
    for step in [
        Step::input("Email", "bad-value"),
        Step::click("Send"),
        Step::input("Email", "new-value@example.com"),
        Step::click("Send"),
    ] {
        let receipt = agent.attempt(step).await;
        told += &format!("{receipt} {}", json!(receipt));
    }
    told += &json!([
        json!(agent.tree(&Read::default()).await.unwrap()),
        json!(agent.browser.pages().await.unwrap())
    ])
    .to_string();
    assert_shows(&told, &["verified", "filled", "is invalid", "navigated"]);
    assert_hides(&told, &["-value"]);
    assert!(matches!(agent.screenshot().await, Err(Error::Forbidden(_))));
}
