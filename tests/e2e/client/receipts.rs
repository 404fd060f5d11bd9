use ace_client::wire::EffectKind;
use ace_client::{Delivery, Postcondition, Step, Target, Verb};
use ace_tests::{Agent, assert_hides, assert_shows, id_of};
use serde_json::json;

#[tokio::test]
async fn a_dead_button_a_stopped_submit_and_a_working_click_read_differently() {
    let mut agent = Agent::with(
        r#"<button>Dead</button>
        <form><label>Email <input required></label><button>Send</button></form>
        <button onclick="fetch('/slow?ms=300&body=Saved').then(r => r.text()).then(t => out.append(t))">Save</button>
        <p id=out></p>"#,
    )
    .await;
    let dead = agent.attempt(Step::click("Dead")).await;
    assert_eq!(dead.to_string(), r#"ok click "Dead": no effect seen; check before any retry"#);
    assert!(!dead.last().retry_safe);
    for _ in 0..2 {
        assert_shows(
            agent.must(Step::click("Send")).await,
            &[r#""Email" is invalid: "Please fill"#],
        );
    }
    assert_shows(agent.must(Step::click("Save")).await, &["\n+ Saved"]);
}

#[tokio::test]
async fn a_number_that_changes_is_told_wherever_it_stands_in_its_line() {
    let mut agent = Agent::with(
        r#"<button onclick="for (const own of document.querySelectorAll('b')) own.textContent++">Add</button>
        <p><b>1</b> in the cart<p>Drafts [<b>4</b>]<p>Total <b>7</b><p><b>40</b>"#,
    )
    .await;
    agent.read(&Default::default()).await.unwrap();
    assert_shows(agent.must(Step::click("Add")).await, &["2 in the cart", "[5", "Total 8", "41"]);
}

#[tokio::test]
async fn a_toast_that_has_gone_is_still_told() {
    let mut agent = Agent::with(
        r#"<button onclick="out.textContent = 'Copied'; setTimeout(() => out.textContent = '', 300)">Copy</button>
        <p id=out></p>"#,
    )
    .await;
    assert_shows(agent.must(Step::click("Copy")).await, &["Copied"]);
}

#[tokio::test]
async fn postconditions_are_read_from_the_page() {
    let mut agent = Agent::with(
        r#"<label>City <input></label> <label>Code <input maxlength=3></label>
        <label>Stuck <input oninput="value = ''"></label> <label>PIN <input type=password></label>
        <label>Due <input type=date></label>
        <label><input type=checkbox> Free</label> <label><input type=checkbox onclick="return false"> Locked</label>
        <div role=tablist><button role=tab aria-selected=true id=a>One</button>
        <button role=tab onclick="ariaSelected = true; a.ariaSelected = false">Two</button>
        <button role=tab>Three</button></div>"#,
    )
    .await;
    use Postcondition::*;
    for (step, expected) in [
        (Step::input("City", "Tromsø"), Verified),
        (Step::input("City", ""), Verified),
        (Step::on(Verb::Type, "City").with_text("Oslo"), Verified),
        (Step::input("Due", "2030-01-31"), Verified),
        (Step::input("Code", "12345"), Differs),
        (Step::input("Stuck", "x"), Unchanged),
        (Step::input("PIN", "sample-secret"), Unverifiable),
        (Step::click("Free"), Verified),
        (Step::click("Free"), Verified),
        (Step::click("Locked"), Unchanged),
        (Step::click("Two"), Verified),
        (Step::click("Three"), Unchanged),
    ] {
        let receipt = agent.attempt(step).await;
        assert_eq!(receipt.last().postcondition, expected, "{receipt}");
        assert_eq!(receipt.ok, matches!(expected, Verified | Unverifiable), "{receipt}");
        assert_hides(format!("{receipt} {receipt:?} {}", json!(receipt)), &["sample-secret"]);
    }
}

#[tokio::test]
async fn a_refusal_names_its_cause_and_is_safe_to_retry() {
    let mut agent = Agent::with(
        "<label>Total <input readonly value=5></label><button disabled>Pay</button><button id=b>Going</button>",
    )
    .await;
    let going = id_of(&agent.outline().await, "Going");
    agent.eval("b.remove()").await;
    for (step, code) in [
        (Step::input("Total", "0"), "readonly"),
        (Step::click("Pay"), "disabled"),
        (Step::click(going), "stale_id"),
        (Step::click("Nothing"), "not_found"),
    ] {
        let receipt = agent.attempt(step).await;
        let step = receipt.last();
        assert_eq!(step.error.as_ref().unwrap().code(), code);
        assert!(step.delivery == Delivery::Refused && step.retry_safe && !receipt.ok, "{receipt}");
    }
}

#[tokio::test]
async fn a_navigation_carries_the_new_page_within_the_budget() {
    let mut agent = Agent::with("<a href=/next>Next</a>").await;
    agent.site.page("/next", &(1..=300).map(|n| format!("<p>Paragraph {n}")).collect::<String>());
    let receipt = agent.batch(&[Step::click("Next")], Some(200)).await.unwrap();
    assert_shows(&receipt, &["navigated", "/next", "Paragraph 1\n", "[cut: "]);
    assert_eq!(receipt.view.more, agent.more(None).lines.len());
    assert_eq!(agent.site.hits("/next"), 1);
}

#[tokio::test]
async fn a_batch_stops_at_its_first_failure_and_undoes_nothing() {
    let mut agent = Agent::with(
        "<label>A <input id=a></label><label>B <input disabled></label><label>C <input id=c></label>",
    )
    .await;
    let steps = [Step::input("A", "1"), Step::input("B", "2"), Step::input("C", "3")];
    let receipt = agent.batch(&steps, None).await.unwrap();
    assert_eq!((receipt.ok, receipt.steps.len(), receipt.skipped), (false, 2, 1));
    assert_eq!(receipt.steps[0].postcondition, Postcondition::Verified);
    assert!(
        matches!(receipt.effects[..], [ref only] if matches!(only.kind, EffectKind::Failed { .. }))
    );
    assert_shows(&receipt, &[r#"textbox "A"="1""#, "1 later"]);

    assert!(agent.batch(&[Step::input("C", "3"), Step::on(Verb::Input, "A")], None).await.is_err());
    assert_eq!(agent.eval("[a.value, c.value]").await, json!(["1", ""]));
}

#[tokio::test]
async fn routine_steps_share_a_line_and_others_keep_their_own() {
    let mut agent =
        Agent::with("<label>A <input></label><label>B <input></label><button>Dead</button>").await;
    let steps = [Step::input("A", "1"), Step::input("B", "2"), Step::click("Dead")];
    let receipt = agent.batch(&steps, None).await.unwrap().to_string();
    assert!(
        receipt.starts_with("ok 2 steps: 2 verified\nok click \"Dead\": no effect"),
        "{receipt}"
    );
}

#[tokio::test]
async fn a_dialog_is_shown_and_answered_like_a_page() {
    let mut agent = Agent::with(
        r#"<p>Stays</p><ul>
        <li>Lamp <button onclick="confirm('Really?') && parentNode.remove()">Delete</button>
        <li>Desk <button onclick="confirm('Really?') && parentNode.remove()">Delete</button></ul>"#,
    )
    .await;
    let asked = agent.must(Step::click(Target::from("Delete").near("Desk"))).await;
    assert_shows(&asked, &[r#"confirm dialog "Really?""#]);
    let answered = agent.must(Step::click(id_of(&asked, r#"button "OK""#))).await;
    assert_shows(&answered, &["- Desk"]);
    assert_hides(&answered, &["Stays", "Lamp"]);
}

#[tokio::test]
async fn waits_for_text_to_come_and_go() {
    let mut agent = Agent::with(
        r#"<button onclick="out.textContent = 'Working'; setTimeout(() => out.textContent = 'Done', 900)">Run</button>
        <p id=out></p>"#,
    )
    .await;
    for wait in
        [Step::new(Verb::Wait).with_text("done"), Step::new(Verb::WaitGone).with_text("working")]
    {
        assert!(agent.batch(&[Step::click("Run"), wait], None).await.unwrap().ok);
        assert_eq!(agent.eval("out.textContent").await, "Done");
    }
    let mut never = Step::new(Verb::Wait).with_text("Never");
    never.timeout_ms = Some(100);
    assert_shows(agent.attempt(never).await, &["failed wait", "timeout: "]);
}

#[tokio::test]
async fn a_click_into_a_field_and_a_tab_out_of_it_are_effects() {
    let mut agent = Agent::with("<label>City <input></label><button>Next</button>").await;
    assert_shows(agent.must(Step::click("City")).await, &["the focus is on ", r#" "City""#]);
    let mut tab = Step::new(Verb::Keydown);
    tab.key = Some("Tab".into());
    assert_shows(agent.must(tab).await, &["the focus is on ", r#" "Next""#]);
}

#[tokio::test]
async fn a_sort_beside_a_modal_that_blocks_nothing_is_shown_in_its_order() {
    let mut agent = Agent::with(
        r#"<button onclick="rows.append(...[...rows.children].reverse())">Sort</button>
        <table><tbody id=rows><tr><td>Ash<td>3<tr><td>Birch<td>2<tr><td>Cedar<td>1</table>
        <div role=dialog aria-modal=true><button>Red</button></div>"#,
    )
    .await;
    assert_shows(agent.must(Step::click("Sort")).await, &["> Cedar | 1\n> Birch | 2\n= Ash | 3"]);
}
