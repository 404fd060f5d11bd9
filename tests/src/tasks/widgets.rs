//! Tasks on TodoMVC, Shoelace and AG Grid, checked in each application's own data.

use ace_client::{Step, Target, Verb};
use serde_json::json;

use super::{Script, between, find_role, wait};
use crate::{Apps, assert_shows, id_of};

/// Adds an item, renames one, and completes and clears another.
pub async fn todomvc(apps: &Apps) -> Vec<String> {
    let mut script = Script::start("Add an item, rename Buy milk, and clear Book a table.").await;
    script
        .act([Step::open(&apps.corpus()["todomvc"]), wait("Buy milk"), find_role("textbox")])
        .await;
    let editing = script
        .act([
            Step::on(Verb::InputSubmit, "What needs to be done?").with_text("Feed the cat"),
            Step::click(Target::role("checkbox").near("Book a table")),
            Step::on(Verb::DoubleClick, "Buy milk"),
            Step::find("milk"),
            Step::find("clear"),
        ])
        .await;
    let rename =
        Step::on(Verb::InputSubmit, id_of(&editing, r#"="Buy milk""#)).with_text("Buy oat milk");
    script
        .act([rename, Step::click(id_of(&editing, "Clear completed")), Step::find("oat milk")])
        .await;

    let stored =
        script.agent.eval("JSON.parse(localStorage['react-todos']).map(todo => todo.title)").await;
    assert_eq!(
        stored,
        json!([
            "Buy oat milk",
            "Water the plants",
            "Return the parcel",
            "Pay the rent",
            "Feed the cat"
        ])
    );
    script.answers
}

/// Fills a form of web components, and confirms it in a dialog.
pub async fn shoelace_form(apps: &Apps) -> Vec<String> {
    let mut script = Script::start("Order steel for a company, by express.").await;
    script.act([Step::open(&apps.corpus()["web-components"]), wait("company")]).await;
    script
        .act([
            Step::input("Company", "Sample Works"),
            Step::input("Email", "buyer@example.com"),
            Step::select("Material", "Stainless steel"),
            Step::click("Express delivery"),
            Step::click("Order"),
        ])
        .await;
    assert_shows(
        script.act([Step::click("Place order"), Step::find("is placed")]).await,
        &["Order 1 is placed."],
    );

    let order = json!({"company": "Sample Works", "email": "buyer@example.com", "material": "ss", "express": "on"});
    assert_eq!(script.agent.eval("orders").await, json!([order]));
    script.answers
}

/// Sets the quantity of SKU-0800, the 800th of a thousand rows, of which some 25 are rendered.
pub async fn grid_far_row(apps: &Apps) -> Vec<String> {
    let mut script = Script::start("Set the quantity of SKU-0800, of 1000, to 777.").await;
    let open = Step::open(&apps.corpus()["virtual-grid"]);
    let page = script.act([open, wait("SKU-"), find_role("grid"), Step::find("quantity")]).await;
    let mut scroll = Step::on(Verb::Scroll, id_of(&page, " scroll=0/"));
    let extent: f64 = between(&page, " scroll=0/", "]").split(' ').next().unwrap().parse().unwrap();
    scroll.delta_y = Some(extent * 0.8);
    let rows = script.act([scroll, wait("SKU-0800"), Step::find("SKU-0800")]).await;

    let quantity = rows.lines().last().unwrap().split('|').nth(3).unwrap();
    let edit = Step::on(Verb::DoubleClick, id_of(quantity, "]"));
    let write = Step::on(Verb::InputSubmit, Target::role("spinbutton")).with_text("777");
    assert_shows(script.act([edit, write, Step::find("SKU-0800")]).await, &["]777 |"]);

    let changed =
        script.agent.eval("rows.filter(row => row.quantity == 777).map(row => row.code)").await;
    assert_eq!(changed, json!(["SKU-0800"]));
    script.answers
}
