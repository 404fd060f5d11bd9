use ace_client::{Delivery, Find, Read, Receipt, Step, Verb};
use ace_tests::{Agent, assert_shows, id_of};
use serde_json::json;

/// Draws its rows by position, as many frameworks do.
const BASKET: &str = r#"<table id=t></table><script>
    const fruit = ['Apples', 'Plums', 'Pears'], removed = [];
    t.innerHTML = '<tr><td>?<td>2 minutes ago<td><button>Remove</button>'.repeat(3);
    const draw = () => [...t.rows].forEach((row, i) => fruit[i] ? row.cells[0].firstChild.data = fruit[i] : row.remove());
    t.onclick = ({target}) => { removed.push(...fruit.splice(target.closest('tr').rowIndex, 1)); draw() };
    draw();
    </script>"#;

fn remove(outline: &str, fruit: &str) -> Step {
    Step::click(id_of(outline.lines().find(|line| line.contains(fruit)).unwrap(), "Remove"))
}

#[track_caller]
fn assert_stale(receipt: &Receipt, parts: &[&str]) {
    let step = receipt.last();
    assert_eq!(step.delivery, Delivery::Refused, "{receipt}");
    assert_eq!(step.error.as_ref().unwrap().code(), "stale_id");
    assert_shows(receipt, parts);
}

#[tokio::test]
async fn a_relabelled_id_is_refused_until_it_has_been_shown_again() {
    let mut agent = Agent::with(&format!(
        "{}<button id=b onclick='window.clicked = textContent'>Follow</button>",
        "<p>Filler".repeat(100)
    ))
    .await;
    let button = id_of(&agent.outline().await, "Follow");
    agent.eval("b.firstChild.data = 'Block'").await;
    // Neither of these prints the button.
    let mut cut = Read::default();
    cut.budget = Some(64);
    agent.find(&Find::text("nothing")).await.unwrap();
    agent.read(&cut).await.unwrap();
    assert_stale(&agent.attempt(Step::click(button)).await, &["relabelled", r#"button "Block""#]);
    assert_eq!(agent.eval("window.clicked").await, json!(null));
    agent.must(Step::click(button)).await;
    assert_eq!(agent.eval("clicked").await, "Block");

    agent.eval("b.firstChild.data = 'Report'").await;
    agent.read(&cut).await.unwrap();
    assert_shows(agent.more(None), &["Report"]);
    agent.must(Step::click(button)).await;
    assert_eq!(agent.eval("clicked").await, "Report");
}

#[tokio::test]
async fn a_row_that_an_earlier_step_recycled_is_refused_and_one_that_aged_is_not() {
    let mut agent = Agent::with(BASKET).await;
    let outline = agent.outline().await;
    agent.eval("t.rows[0].cells[1].textContent = 'an hour ago'").await;
    let steps = [remove(&outline, "Apples"), remove(&outline, "Plums")];
    assert_stale(&agent.batch(&steps, None).await.unwrap(), &["another record", "Pears"]);
    assert_eq!(agent.eval("removed").await, json!(["Apples"]));
}

#[tokio::test]
async fn a_drags_goal_is_held_to_what_was_shown() {
    let mut agent = Agent::with("<p draggable=true>Memo</p><button id=b>Archive</button>").await;
    let mut drag = Step::on(Verb::Drag, "Memo");
    drag.to_id = Some(id_of(&agent.outline().await, "Archive"));
    agent.eval("b.firstChild.data = 'Shred'").await;
    assert_stale(&agent.attempt(drag).await, &["Shred"]);
}

#[tokio::test]
async fn an_id_from_another_tab_is_refused() {
    let mut agent = Agent::with("<button>Details</button>").await;
    let details = id_of(&agent.outline().await, "Details");
    let url = agent.site.page("/other", "<button>Erase</button><button>Keep</button><p>Text");
    let mut other = agent.browser.open(&url).await.unwrap();
    let erase = id_of(&other.read(&Read::default()).await.unwrap().to_string(), "Erase");
    assert!(details < 100 && erase > 100, "{details} {erase}");

    let receipt = other.act(Step::click(details)).await.unwrap();
    assert_stale(&receipt, &["another tab", &agent.target_id()[..8]]);
    let mut read = Read::default();
    read.scope = Some(erase);
    assert_shows(agent.read(&read).await.unwrap_err(), &["another tab"]);
    agent.must(Step::click(details)).await;
}

#[tokio::test]
async fn a_field_with_its_own_long_text_stays_itself_when_the_words_around_it_change() {
    let cell = |n, code| {
        format!(
            "<li><span id=s{n}>Waiting cell {n}</span><textarea aria-label=Code>{code}</textarea>"
        )
    };
    let cells = [cell(1, "total = price * count + fee"), cell(2, "x"), cell(3, "x")].concat();
    let mut agent = Agent::with(&format!("<ul>{cells}</ul>")).await;
    let tree = agent.tree(&Default::default()).await.unwrap().content;
    let fields: Vec<_> =
        tree.descendants().filter(|node| node.role == "textbox").map(|node| node.id).collect();
    agent.eval("s1.innerText = 'Output 41'; s2.innerText = 'Output 42'").await;
    assert_shows(agent.attempt(Step::click(fields[1])).await, &["stale_id"]);
    agent.eval("s1.innerText = 'Result 77'").await;
    agent.must(Step::click(fields[0])).await;
}
