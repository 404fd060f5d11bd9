use ace_client::{Postcondition, Step, Verb};
use ace_tests::{Agent, Apps, assert_shows};
use serde_json::json;

fn select_all(name: &str, values: &[&str]) -> Step {
    let mut step = Step::on(Verb::Select, name);
    step.values = Some(values.iter().map(|value| value.to_string()).collect());
    step
}

async fn choose(agent: &mut Agent, step: Step) {
    let receipt = agent.attempt(step).await;
    assert_eq!(receipt.last().postcondition, Postcondition::Verified, "{receipt}");
}

#[tokio::test]
async fn a_native_select_takes_a_value_or_a_text() {
    let mut agent = Agent::with(
        "<select id=one aria-label=Size><option value=s>Small<option value=m>Medium<option value=l>Large</select>
        <select id=many multiple aria-label=Days><option selected>Mon<option>Tue<option value=3>Wed</select>",
    )
    .await;
    for (choice, value) in [("Medium", "m"), ("l", "l"), ("small", "s")] {
        choose(&mut agent, Step::select("Size", choice)).await;
        assert_eq!(agent.eval("one.value").await, value);
    }
    choose(&mut agent, select_all("Days", &["Tue", "Wed"])).await;
    assert_eq!(
        agent.eval("[...many.selectedOptions].map(o => o.value)").await,
        json!(["Tue", "3"])
    );
    assert_shows(
        agent.attempt(Step::select("Size", "Huge")).await,
        &["refused", r#""Small", "Medium""#],
    );
}

#[tokio::test]
async fn an_aria_listbox_takes_a_whole_set() {
    let mut agent = Agent::with(
        r#"<ul role=listbox aria-label=Days aria-multiselectable=true
            onclick="event.target.ariaSelected = event.target.ariaSelected != 'true'">
        <li role=option aria-selected=true>Mon<li role=option>Tue<li role=option data-value=3>Wed</ul>"#,
    )
    .await;
    choose(&mut agent, select_all("Days", &["Tue", "3"])).await;
    let chosen = "[...document.querySelectorAll('[aria-selected=true]')].map(o => o.innerText)";
    assert_eq!(agent.eval(chosen).await, json!(["Tue", "Wed"]));
}

#[tokio::test]
async fn an_autocomplete_is_typed_into_first() {
    let mut agent = Agent::with(
        r#"<input id=city role=combobox aria-label=City aria-expanded=false><ul id=list role=listbox></ul>
        <script>
        city.oninput = () => {
          const found = ['Oslo', 'Oslo Airport', 'Bergen'].filter(name => city.value && name.startsWith(city.value));
          list.innerHTML = found.map(name => `<li role=option>${name}`).join('');
          city.ariaExpanded = found.length > 0;
        };
        list.onclick = ({target}) => {
          window.picked = city.value = target.innerText;
          list.innerHTML = '';
          city.ariaExpanded = false;
        };
        </script>"#,
    )
    .await;
    choose(&mut agent, Step::select("City", "Oslo")).await;
    assert!(!agent.attempt(Step::select("City", "Paris")).await.ok);
    assert_eq!(agent.eval("[picked, city.value]").await, json!(["Oslo", "Oslo"]));
}

#[tokio::test]
async fn shoelace_takes_a_value_or_a_text() {
    let (apps, mut agent) = (Apps::start(), Agent::with("").await);
    agent.must(Step::open(apps.url("/pages/shoelace.html"))).await;
    agent.must(Step::new(Verb::Wait).with_text("Material")).await;
    let state = "(({value, open}) => [value, open])(document.querySelector('sl-select'))";
    for (choice, value) in [("Copper", "cu"), ("ss", "ss")] {
        choose(&mut agent, Step::select("Material", choice)).await;
        assert_eq!(agent.eval(state).await, json!([value, false]));
    }
    for (choice, code) in [("Gold", "invalid_value"), ("Titanium", "disabled")] {
        assert_shows(agent.attempt(Step::select("Material", choice)).await, &["failed", code]);
        assert_eq!(agent.eval(state).await, json!(["ss", false]));
    }
}

#[tokio::test]
async fn a_plain_button_is_not_clicked_to_see_if_it_opens() {
    let mut agent = Agent::with("<button onclick='window.clicked = true'>Pay</button>").await;
    assert_shows(agent.attempt(Step::select("Pay", "x")).await, &["refused", "unsupported"]);
    assert_eq!(agent.eval("window.clicked").await, json!(null));
}

#[tokio::test]
async fn options_with_one_value_are_told_apart() {
    let mut agent = Agent::with(
        "<select id=region aria-label=Region><option>Choose<option value=no>Norway<option value=no>Svalbard</select>",
    )
    .await;
    for choice in ["Svalbard", "Norway", "Svalbard"] {
        choose(&mut agent, Step::select("Region", choice)).await;
        assert_eq!(agent.eval("region.selectedOptions[0].text").await, choice);
    }
}

#[tokio::test]
async fn an_option_stays_itself_when_it_gains_a_mark() {
    for mark in ["::before { content: '✓ ' }", "::after { content: ' (chosen)' }"] {
        let mut agent = Agent::with(&format!(
            "<style>[aria-selected=true]{mark}</style>
            <ul role=listbox aria-label=Tree onclick='for (const o of children) o.ariaSelected = o == event.target'>
            <li role=option>Birch<li role=option>Silver Birch</ul>"
        ))
        .await;
        for choice in ["Silver Birch", "Birch"] {
            choose(&mut agent, Step::select("Tree", choice)).await;
            let chosen = "document.querySelector('[aria-selected=true]').textContent";
            assert_eq!(agent.eval(chosen).await, choice);
        }
    }
}

#[tokio::test]
async fn a_group_tells_namesakes_apart_and_a_suggestion_is_written() {
    let mut agent = Agent::with(
        "<select id=town aria-label=Town><optgroup label=Maine><option value=me>Portland</optgroup>
        <optgroup label=Oregon><option value=or>Portland</select>
        <input id=code aria-label=Airport list=codes><datalist id=codes><option value=OSL>Oslo</datalist>",
    )
    .await;
    choose(&mut agent, Step::select("Town", "Oregon / Portland")).await;
    choose(&mut agent, Step::select("Airport", "Oslo")).await;
    assert_eq!(agent.eval("[town.value, code.value]").await, json!(["or", "OSL"]));
}

#[tokio::test]
async fn a_choice_that_fails_part_way_says_what_it_did() {
    let mut agent = Agent::with(
        r#"<ul role=listbox aria-label=Days aria-multiselectable=true
            onclick="event.target.ariaSelected = true; lastElementChild.ariaDisabled = true">
        <li role=option>Mon<li role=option>Tue</ul>"#,
    )
    .await;
    let receipt = agent.attempt(select_all("Days", &["Mon", "Tue"])).await;
    assert_shows(receipt, &["failed select", r#"before that it chose "Mon""#, "disabled"]);
}

#[tokio::test]
async fn other_choices_are_taken_back_and_a_look_alike_button_is_left() {
    let mut agent = Agent::with(
        r#"<section aria-label=Filter><div><b>Herbs</b> <button onclick="window.deleted = true">Delete</button></div>
        <span id=chips></span><input id=box role=combobox aria-label=Herb aria-expanded=false></section>
        <div id=list></div><script>
        const held = new Set(['Mint']);
        const draw = open => {
          box.ariaExpanded = open;
          chips.innerHTML = [...held].map(herb => `<div>${herb} <button data-herb=${herb}>×</button></div>`).join('');
          const others = ['Dill', 'Mint', 'Sage'].filter(herb => open && !held.has(herb));
          list.innerHTML = others.map(herb => `<div role=option>${herb}</div>`).join('');
        };
        box.onclick = () => draw(true);
        list.onclick = ({target}) => draw(!held.add(target.textContent));
        chips.onclick = ({target}) => draw(!held.delete(target.dataset.herb));
        draw(false);
        </script>"#,
    )
    .await;
    choose(&mut agent, select_all("Herb", &["Dill", "Sage"])).await;
    assert_eq!(agent.eval("[[...held], window.deleted]").await, json!([["Dill", "Sage"], null]));
}

#[tokio::test]
async fn options_without_roles_may_lie_inside_their_combobox() {
    let mut agent = Agent::with(
        "<div role=combobox tabindex=0 aria-label=Tree aria-expanded=false
          onclick='list.hidden = !list.hidden; this.ariaExpanded = !list.hidden; if (event.target.href) document.title = event.target.text'>
        Tree<div id=list hidden><p><a href=#>Ash</a><p><a href=#>Elm</a></div></div>",
    )
    .await;
    agent.must(Step::select("Tree", "Elm")).await;
    assert_eq!(agent.eval("document.title").await, "Elm");
}
