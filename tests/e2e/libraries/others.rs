//! Lists that are sorted by hand, a calendar, a sheet, a map, a document and an API console.

use ace_client::{Step, Target};
use ace_tests::{assert_shows, id_of};
use serde_json::json;

use super::{drag, open, state};

#[tokio::test]
async fn sortablejs() {
    let mut agent = open("sortablejs", &[r#"click "Pack boxes"]"#]).await;
    agent.must(drag("Book courier", "Pack boxes")).await;
    assert_eq!(state(&agent, "todo").await, json!(["book", "pack", "print"]));
    agent.must(drag("Print labels", "Order tape")).await;
    assert_eq!(state(&agent, "todo").await, json!(["book", "pack"]));
    assert_eq!(state(&agent, "done.toSorted()").await, json!(["count", "order", "print"]));
}

#[tokio::test]
async fn dnd_kit() {
    let mut agent = open("dnd-kit", &["Count stock"]).await;
    agent.must(drag("Count stock", "Pack boxes")).await;
    let order = json!(["Order tape", "Pack boxes", "Count stock", "Print labels", "Book courier"]);
    assert_eq!(state(&agent, "order").await, order);
}

#[tokio::test]
async fn flatpickr() {
    let mut agent = open("flatpickr", &[r#""Delivery date"="2025-03-10" readonly"#]).await;
    assert_shows(agent.must(Step::click("Delivery date")).await, &["March 21, 2025"]);
    assert_shows(agent.must(Step::click("March 21, 2025")).await, &["2025-03-21"]);
    assert_eq!(state(&agent, "dates").await, json!(["2025-03-21"]));
}

#[tokio::test]
async fn swagger_ui() {
    let mut agent = open("swagger", &["List parts"]).await;
    let steps = [
        Step::click("GET /pages/parts.json List parts"),
        Step::click("Try it out"),
        Step::input("colour", "red"),
        Step::click("Execute"),
    ];
    assert_shows(agent.batch(&steps, None).await.unwrap(), &["ok ", "Response body"]);
    let request = json!({"method": "GET", "url": "/pages/parts.json?colour=red", "status": 200});
    assert_eq!(state(&agent, "request").await, request);
}

#[tokio::test]
async fn handsontable() {
    let mut agent = open("handsontable", &["| Part | Colour | Quantity | Price\n 1 | ["]).await;
    let cell = id_of(&agent.outline().await, "]75");
    assert_shows(agent.must(Step::input(cell, "80")).await, &["verified", "]80"]);
    assert_eq!(state(&agent, "data[1]").await, json!(["Bolt", "Green", 80, 3]));
}

#[tokio::test]
async fn leaflet() {
    let mut agent = open("leaflet", &[r#"button "Birchley""#]).await;
    assert_shows(agent.must(Step::click("Birchley")).await, &["Birchley opens at 8."]);
    assert_eq!(state(&agent, "popup").await, "Birchley opens at 8.");
    agent.must(Step::click(Target::from("Zoom in"))).await;
    assert_eq!(state(&agent, "zoom").await, 14);
}

#[tokio::test]
async fn pdfjs() {
    let mut agent = open("pdfjs", &["canvas]", "original box"]).await;
    let lines: Vec<String> = serde_json::from_value(state(&agent, "lines").await).unwrap();
    assert_eq!(lines.len(), 4);
    assert_shows(agent.outline().await, &lines.iter().map(String::as_str).collect::<Vec<_>>());
}
