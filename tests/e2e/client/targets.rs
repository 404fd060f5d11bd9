//! Loose names, selectors, points and the focus as targets.

use ace_client::{Error, Options, Policy, Postcondition, Step, Target, Verb};
use ace_tests::{Agent, Site, assert_hides, assert_shows, id_of};
use serde_json::json;

fn loosely(name: &str) -> Target {
    Target::from(name).loosely()
}

#[tokio::test]
async fn a_part_of_a_name_waits_for_the_whole_one_and_is_told() {
    let mut agent = Agent::with(
        "<button onclick='setTimeout(() => late.hidden = false, 1700)'>Edit</button>
        <button onclick='hits.push(`copy`)'>Save a copy</button>
        <button id=late hidden onclick='hits.push(`save`)'>Save</button><script>const hits = []</script>",
    )
    .await;
    let mut save = Step::click(loosely("Save"));
    save.timeout_ms = Some(20_000);
    assert!(agent.batch(&[Step::click("Edit"), save], None).await.unwrap().ok);
    let receipt = agent.attempt(Step::click(loosely("copy"))).await;
    assert!(receipt.last().inexact);
    assert_shows(receipt, &[r#"click "Save a copy""#]);
    assert!(!agent.attempt(Step::click("copy")).await.ok);
    assert_eq!(agent.eval("hits").await, json!(["save", "copy"]));
}

#[tokio::test]
async fn a_selector_reaches_what_has_no_node_and_what_a_shadow_root_holds() {
    let mut agent = Agent::with(
        "<svg width=200 height=100><rect class=seat x=120 y=30 width=20 height=20 /></svg>
        <div id=host></div><p class=wrap><input></p><i class=twin>a</i><i class=twin>b</i>
        <b class=gone hidden>c</b><script>const hits = [];
        host.attachShadow({mode: 'open'}).innerHTML = '<button class=deep>Go</button>';
        onclick = (event) => hits.push(event.composedPath()[0].classList[0]);
        document.querySelectorAll = () => []</script>",
    )
    .await;
    for selector in [".seat", ".deep"] {
        agent.must(Step::click(Target::css(selector))).await;
    }
    assert_shows(agent.must(Step::input(Target::css(".wrap"), "Oslo")).await, &["verified"]);
    for (selector, code) in [(".twin", "ambiguous"), (".gone", "not_found"), ("a[", "invalid")] {
        let receipt = agent.attempt(Step::click(Target::css(selector))).await;
        assert_eq!(receipt.last().error.as_ref().map(Error::code).as_deref(), Some(code));
    }
    assert_eq!(agent.eval("hits").await, json!(["seat", "deep"]));
}

#[tokio::test]
async fn words_are_replaced_and_keys_go_to_the_focus() {
    let mut agent = Agent::with("<input id=line aria-label=Line value='from 9 to 5'>").await;
    let mut replace = Step::on(Verb::Replace, "Line").with_text("9");
    replace.value = Some("10".into());
    assert_eq!(agent.attempt(replace).await.last().postcondition, Postcondition::Verified);
    agent.must(Step::on(Verb::Keydown, loosely("End"))).await;
    agent.must(Step::new(Verb::Type).with_text(" pm")).await;
    assert_eq!(agent.eval("line.value").await, "from 10 to 5 pm");
}

#[tokio::test]
async fn a_policy_holds_against_points_selectors_searches_and_scripts() {
    let mut options = Options::default();
    options.policy =
        Policy::parse("name = 'Desk'\nwithhold_values = true\nban = [{name = 'Erase'}]").unwrap();
    let mut agent = Agent::start(Site::start().await, options).await;
    agent.show("<button onclick='document.title = `erased`'>Erase</button><input aria-label=Code value=7>").await;
    let mut point = Step::new(Verb::Click);
    (point.x, point.y) = (Some(20.0), Some(18.0));
    for step in [
        point,
        Step::click(Target::css("button")),
        Step::on(Verb::SelectText, "Code").with_text("7"),
        Step::new(Verb::Eval).with_text("document.title = 'erased'"),
    ] {
        let receipt = agent.attempt(step).await;
        assert!(matches!(receipt.last().error, Some(Error::Forbidden(_))), "{receipt}");
    }
    assert_eq!(agent.eval("document.title").await, "");
}

#[tokio::test]
async fn an_id_follows_its_button_when_that_is_drawn_afresh_for_the_same_record_only() {
    let mut agent = Agent::with(
        "<ul id=list></ul><script>const hits = [];
        const draw = (names) => list.innerHTML = names.map((name) =>
          `<li>${name} <button onclick='hits.push(\"${name}\"); draw(shown)'>Water</button>`).join('');
        let shown = ['Fern', 'Ivy']; draw(shown)</script>",
    )
    .await;
    let fern = id_of(&agent.outline().await, "\"Water");
    assert_hides(agent.must(Step::click(fern)).await, &["Ivy"]);
    agent.eval("draw(shown = ['Ivy', 'Fern'])").await;
    agent.must(Step::click(fern)).await;
    agent.eval("draw(shown = ['Ivy', 'Palm'])").await;
    assert_shows(agent.attempt(Step::click(fern)).await, &["stale_id"]);
    assert_eq!(agent.eval("hits").await, json!(["Fern", "Fern"]));
}

#[tokio::test]
async fn nothing_is_typed_into_a_box_that_has_the_focus_in_place_of_its_field() {
    let mut agent = Agent::with(
        "<div id=cell role=group aria-label=Cell tabindex=0 onkeydown='document.title = `command`'>
        <textarea aria-label=Source></textarea></div><script>cell.focus()</script>",
    )
    .await;
    assert_shows(
        agent.attempt(Step::new(Verb::Type).with_text("dd")).await,
        &["refused", "textbox \"Source\""],
    );
    assert_eq!(agent.eval("document.title").await, "");
}

#[tokio::test]
async fn a_nameless_field_is_found_by_the_title_of_its_section() {
    let mut agent = Agent::with(
        "<section><h2><a href=#summary>Summary</a></h2><button>Fold</button><div><div id=one contenteditable role=textbox></div></div></section>
        <section><h2>Quotes</h2><button>Fold</button><p>Two</p><div><div contenteditable role=textbox></div><div contenteditable role=textbox></div></div></section>",
    )
    .await;
    agent.must(Step::input(Target::from("Summary").loosely(), "Short")).await;
    assert_eq!(agent.eval("one.textContent").await, "Short");
    assert!(!agent.attempt(Step::input(Target::from("Quotes").loosely(), "Which?")).await.ok);
}
