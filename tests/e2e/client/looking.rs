//! Reads, pictures and scripts as steps.

use ace_client::{Step, Verb};
use ace_tests::{Agent, assert_hides, assert_shows};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

/// The picture's size, and the colours at these points, as the browser decodes them.
async fn look(agent: &mut Agent, step: Step, points: Value) -> Value {
    let receipt = agent.attempt(step).await;
    let png = BASE64_STANDARD
        .encode(receipt.last().picture.as_ref().unwrap_or_else(|| panic!("{receipt}")));
    let script = format!(
        "(async () => {{
          const image = await createImageBitmap(await (await fetch('data:image/png;base64,{png}')).blob());
          const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
          canvas.drawImage(image, 0, 0);
          return [image.width, ...{points}.map(([x, y]) => canvas.getImageData(x, y, 1, 1).data.slice(0, 3).join())];
        }})()"
    );
    agent.eval(&script).await
}

#[tokio::test]
async fn a_picture_is_of_one_node_wherever_that_is_or_has_marks_on_the_controls() {
    let mut agent = Agent::with(
        "<body style='margin: 0'><div style='height: 2000px'></div>
        <div style='height: 100px; overflow: auto'><div style='height: 300px'></div>
        <button style='all: unset; display: block; width: 90px; height: 40px; background: lime' aria-label=Lawn></button></div>
        <script>let changes = 0;
        new MutationObserver(() => changes++).observe(document, {subtree: true, childList: true, attributes: true})</script>",
    )
    .await;
    let before = agent.eval("changes").await;
    let lawn =
        look(&mut agent, Step::on(Verb::Screenshot, "Lawn"), json!([[0, 0], [89, 39]])).await;
    assert_eq!(lawn, json!([90, "0,255,0", "0,255,0"]));

    let top = agent
        .eval("Math.round(document.querySelector('button').getBoundingClientRect().top)")
        .await;
    let mut marked = Step::new(Verb::Screenshot);
    marked.marks = Some(true);
    let middle = top.as_i64().unwrap() + 20;
    let seen = look(&mut agent, marked, json!([[89, middle], [45, middle]])).await;
    assert_eq!([&seen[1], &seen[2]], ["200,0,90", "0,255,0"]);
    assert_eq!(agent.eval("changes").await, before);
}

#[tokio::test]
async fn a_batch_ends_with_a_section_or_with_the_changes_if_nothing_is_found() {
    let mut agent = Agent::with(
        "<button onclick='out.append(`Sent. `)'>Send</button><h2>Log</h2><p id=out></p><h3>Older</h3><p>None</p>
        <h2>Help</h2><p>Ask us</p>",
    )
    .await;
    let read =
        agent.batch(&[Step::click("Send"), Step::on(Verb::Read, "Log")], None).await.unwrap();
    assert_shows(&read, &["## Log\nSent.", "None"]);
    assert_hides(read, &["Help"]);
    let missed = agent.batch(&[Step::click("Send"), Step::find("Delivered")], None).await.unwrap();
    assert_shows(missed, &["[no match", "Sent. Sent."]);
}

#[tokio::test]
async fn what_a_read_step_has_shown_is_not_news_again() {
    let mut agent = Agent::with(
        "<button onclick='box.hidden = false'>Open</button>
        <form id=box aria-label=Address hidden><input aria-label=Street><input aria-label=Town></form>",
    )
    .await;
    let steps = [Step::click("Open"), Step::on(Verb::Read, "Address")];
    assert_shows(agent.batch(&steps, None).await.unwrap(), &["Street", "Town"]);
    let receipt = agent.must(Step::input("Town", "Oslo")).await;
    assert_shows(&receipt, &[r#""Town"="Oslo""#]);
    assert_hides(receipt, &["Street"]);
}

#[tokio::test]
async fn a_script_gives_its_value_or_what_it_threw_and_cannot_hang_the_tab() {
    let mut agent = Agent::with("<title>Desk</title>").await;
    let script = |text| Step::new(Verb::Eval).with_text(text);
    let receipt = agent.attempt(script("Promise.resolve([document.title, 1 + 2])")).await;
    assert_eq!(receipt.last().value, Some(json!(["Desk", 3])));
    assert_shows(agent.attempt(script("missing()")).await, &["failed", "ReferenceError"]);
    let mut endless = script("for (;;);");
    endless.timeout_ms = Some(200);
    assert!(!agent.attempt(endless).await.ok);
    assert_shows(agent.outline().await, &["Desk"]);
}

#[tokio::test]
async fn forward_undoes_back() {
    let mut agent = Agent::with("First").await;
    agent.must(Step::open(agent.site.page("/next", "Second"))).await;
    assert_shows(agent.attempt(Step::new(Verb::Forward)).await, &["no later page"]);
    agent.must(Step::new(Verb::Back)).await;
    assert_shows(agent.must(Step::new(Verb::Forward)).await, &["Second"]);
}

#[tokio::test]
async fn an_editor_that_formats_with_styles_shows_that() {
    let mut agent = Agent::with(
        "<div contenteditable aria-label=Note>Open at <span style='font-weight: bold'>noon</span>
        <span style='color: red; font-style: italic'>sharp</span></div>",
    )
    .await;
    assert_shows(agent.must(Step::on(Verb::Read, "Note")).await, &["Open at **noon** *sharp*"]);
}

#[tokio::test]
async fn a_batch_that_acts_after_its_last_look_shows_the_page_too() {
    let mut agent =
        Agent::with("<p>Lamp</p><button onclick=this.after('Added')>Buy</button>").await;
    let receipt = agent.batch(&[Step::find("lamp"), Step::click("Buy")], None).await.unwrap();
    assert_shows(receipt, &["]Lamp", "Added"]);
}
