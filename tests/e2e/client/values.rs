use ace_client::{Delivery, Postcondition, Step, Verb};
use ace_tests::{Agent, assert_shows};
use serde_json::json;

const ORDER: &str = r#"<label>Quantity <input id=n onblur="value = Math.min(value, 250).toFixed(1)"></label>
    <label>Remark <input></label> <button onclick="location = '/sent'">Order</button>"#;

#[tokio::test]
async fn a_value_that_the_browser_normalises_is_verified() {
    let mut agent = Agent::with(
        r#"<input aria-label=When type=datetime-local> <input aria-label=Hue type=color>
        <input aria-label=Mail type=email multiple> <input aria-label=Volume type=range step=10>
        <input aria-label=Capped type=range step=10 value=0 oninput="value = Math.min(value, 50)">"#,
    )
    .await;
    use Postcondition::*;
    for (name, text, expected) in [
        ("When", "2031-03-09 14:30:00", Verified),
        ("Hue", "#AA00FF", Verified),
        ("Mail", "kim@example.com, lou@example.com ", Verified),
        ("Volume", "37", Verified),
        ("Capped", "70", Differs),
    ] {
        let receipt = agent.attempt(Step::input(name, text)).await;
        assert_eq!(receipt.last().postcondition, expected, "{receipt}");
    }
}

#[tokio::test]
async fn a_value_that_is_clamped_on_blur_is_told_before_the_form_is_sent() {
    let mut agent = Agent::with(ORDER).await;
    for between in [None, Some(Step::input("Remark", "Fragile"))] {
        let steps = [Some(Step::input("Quantity", "900")), between, Some(Step::click("Order"))];
        let receipt =
            agent.batch(&steps.into_iter().flatten().collect::<Vec<_>>(), None).await.unwrap();
        assert_eq!(receipt.steps[0].postcondition, Postcondition::Unverifiable, "{receipt}");
        assert_eq!(receipt.last().delivery, Delivery::Refused, "{receipt}");
        assert_shows(receipt, &[r#"then the page changed it to "250.0""#]);
    }
    assert_eq!(agent.site.hits("/sent"), 0);

    let steps = [Step::input("Quantity", "7"), Step::click("Order")];
    let receipt = agent.batch(&steps, None).await.unwrap();
    assert_shows(receipt, &[r#"verified; then the page reformatted it to "7.0""#, "navigated"]);
    assert_eq!(agent.site.hits("/sent"), 1);
}

#[tokio::test]
async fn suggestions_that_go_on_blur_can_still_be_clicked() {
    for event in ["input", "focus"] {
        let mut agent = Agent::with(&format!(
            r#"<input id=city aria-label=City on{event}="hints.hidden = false" onblur="hints.hidden = true">
            <div id=hints hidden onmousedown="return false"><button onclick="city.value = 'Oslo'">Oslo</button></div>"#
        ))
        .await;
        let steps = [Step::click("City"), Step::input("City", "Os"), Step::click("Oslo")];
        let receipt = agent.batch(&steps, None).await.unwrap();
        assert!(receipt.ok, "{receipt}");
        assert_eq!(agent.eval("city.value").await, json!("Oslo"));
    }
}

#[tokio::test]
async fn a_value_that_is_clamped_on_change_is_told_before_enter_sends_it() {
    let mut agent = Agent::with(
        r#"<form action=/sent><input aria-label=Seats onchange="value = Math.min(value, 4)"></form>"#,
    )
    .await;
    for (seats, is_sent) in [("9", false), ("3", true)] {
        let steps = [Step::input("Seats", seats), Step::new(Verb::Keydown)];
        let receipt = agent.batch(&steps, None).await.unwrap();
        assert_eq!((receipt.ok, agent.site.hits("/sent")), (is_sent, is_sent.into()), "{receipt}");
        assert_eq!(receipt.to_string().contains(r#"to "4""#), !is_sent, "{receipt}");
    }
}
