//! Selects, sliders and the other controls of component libraries.

use ace_client::{Options, Step, Target, Verb};
use ace_tests::{Agent, assert_shows};
use serde_json::json;

use super::{open, open_with, select_all, state, verified};

async fn chooses_one_and_several(agent: &mut Agent) {
    for material in ["Copper", "Brass"] {
        verified(agent, Step::select("Material", material)).await;
        assert_eq!(state(agent, "material").await, material);
    }
    for colours in [["Blue", "Red"], ["Red", "White"]] {
        verified(agent, select_all("Colours", &colours)).await;
        assert_eq!(state(agent, "colours.toSorted()").await, json!(colours));
    }
    let unknown = agent.attempt(select_all("Colours", &["Green", "Mauve"])).await;
    assert_shows(unknown, &["failed", "invalid_value", r#""Green""#]);
}

async fn slides(agent: &mut Agent) {
    for discount in [85, 15] {
        verified(agent, Step::input("Discount", discount.to_string())).await;
        assert_eq!(state(agent, "discount").await, discount);
    }
}

#[tokio::test]
async fn mui() {
    let parts = [r#"combobox "Material""#, r#"slider "Discount"="20""#];
    let mut agent = open("mui", &parts).await;
    chooses_one_and_several(&mut agent).await;
    slides(&mut agent).await;
    for cities in [["Ashby", "Elmford"], ["Birchley", "Elmford"]] {
        verified(&mut agent, select_all("Cities", &cities)).await;
        assert_eq!(state(&agent, "cities.toSorted()").await, json!(cities));
    }
}

#[tokio::test]
async fn radix() {
    let parts = [r#"button "Colours" collapsed"#, r#"slider "Discount"="20" min="0" max="100""#];
    let mut agent = open("radix", &parts).await;
    chooses_one_and_several(&mut agent).await;
    slides(&mut agent).await;
}

#[tokio::test]
async fn react_select() {
    let mut agent = open("react-select", &[r#"combobox "Colours""#]).await;
    chooses_one_and_several(&mut agent).await;
}

#[tokio::test]
async fn select2() {
    let mut agent = open("select2", &[r#"combobox "Material""#, r#"combobox "Colours""#]).await;
    chooses_one_and_several(&mut agent).await;
}

#[tokio::test]
async fn ant_selects() {
    let mut agent = open("antd-form", &[r#"combobox "Depot"#]).await;
    for depot in ["Depot 3", "Depot 64", "Depot 12"] {
        verified(&mut agent, Step::select("Depot", depot)).await;
        assert_eq!(state(&agent, "depot").await, depot.to_lowercase());
    }
    for colours in [["blue", "red"], ["red", "white"]] {
        verified(&mut agent, select_all("Colours", &colours)).await;
        assert_eq!(state(&agent, "colours.toSorted()").await, json!(colours));
    }
    verified(&mut agent, select_all("Place", &["North", "Ashby", "Market"])).await;
    assert_eq!(state(&agent, "place").await, json!(["north", "ashby", "market"]));
    verified(&mut agent, Step::select("Place", "South / Elmford / Quay")).await;
    assert_eq!(state(&agent, "place").await, json!(["south", "elmford", "quay"]));
}

#[tokio::test]
async fn ant_numbers_and_dates() {
    let mut agent = open("antd-form", &[r#"="20" min="0" max="100""#]).await;
    slides(&mut agent).await;
    verified(&mut agent, Step::input("Quantity", "42")).await;
    assert_eq!(state(&agent, "quantity").await, 42);
    for (field, day) in [("Start date", "2031-03-10"), ("End date", "2031-03-14")] {
        agent.must(Step::on(Verb::InputSubmit, field).with_text(day)).await;
    }
    assert_eq!(state(&agent, "period").await, json!(["2031-03-10", "2031-03-14"]));
}

#[tokio::test]
async fn ant_uploads() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("note.txt");
    std::fs::write(&file, "A note").unwrap();
    let mut options = Options::default();
    options.upload_folders = vec![folder.path().into()];
    let mut agent = open_with(options, "antd-form", &[r#"upload "Invoice"#]).await;
    for (target, part) in [("Invoice", "invoice"), ("Click or drag files to this area", "photos")] {
        let mut upload = Step::on(Verb::Upload, target);
        upload.files = Some(vec![file.clone()]);
        assert_shows(agent.must(upload).await, &["note.txt"]);
        assert_eq!(state(&agent, part).await, json!(["note.txt"]));
    }
}

#[tokio::test]
async fn ant_tree_transfer_and_table() {
    let mut agent = open("antd-data", &[r#"treeitem "Tools" expanded"#, "| Washer | 40"]).await;
    verified(&mut agent, Step::click("Select Saws")).await;
    assert_eq!(state(&agent, "categories").await, json!(["saws"]));

    verified(&mut agent, Step::click(Target::role("checkbox").near("Cedarton"))).await;
    agent.must(Step::click(Target::from("right").near("left"))).await;
    assert_eq!(state(&agent, "cities").await, json!(["cedarton"]));

    verified(&mut agent, Step::click(Target::role("checkbox").near("Spring"))).await;
    assert_eq!(state(&agent, "selected").await, json!(["spring"]));
    assert_shows(agent.must(Step::click("Quantity")).await, &["[ascending]"]);
    assert_eq!(state(&agent, "sort").await, json!({"field": "quantity", "order": "ascend"}));
}
