//! The outline says what a person would understand.

use ace_tests::{Agent, assert_hides, assert_shows};

async fn outline(html: &str) -> String {
    Agent::with(html).await.outline().await
}

#[tokio::test]
async fn text_that_nobody_can_read_is_dropped_and_doubtful_text_stays() {
    let outline = outline(
        r#"<body style="background: #fafafa">
        <p style="color: #f9f9f9">Camouflaged</p><p style="opacity: .02">Faint</p>
        <p style="font-size: 1px">Tiny</p><p style="transform: scale(0)">Shrunk</p>
        <p style="-webkit-text-fill-color: transparent">Unfilled</p>
        <svg height=30><text y=20 fill=none>Hollow</text></svg>
        <p style="color: #fafafa; text-shadow: 0 0 2px black">Shadowed</p>
        <p style="color: #fafafa; background: linear-gradient(navy, teal)">Backed</p>
        <p style="color: transparent; background: linear-gradient(red, blue) text">Gradient</p>
        <div style="position: relative"><div style="height: 30px; background: black"></div>
          <span style="position: absolute; top: 4px; color: #fafafa">Overlaid</span></div>"#,
    )
    .await;
    assert_hides(&outline, &["Camouflaged", "Faint", "Tiny", "Shrunk", "Unfilled", "Hollow"]);
    assert_shows(outline, &["Shadowed", "Backed", "Gradient", "Overlaid"]);
}

#[tokio::test]
async fn figures_off_the_line_do_not_join_a_number() {
    let outline = outline(
        r#"<p>€7<span style="font-size: 60%; vertical-align: top">50</span></p>
        <p>10<sup>-3</sup> and 101<sub>2</sub></p><p>H<sub>2</sub>O on the 4<sup>th</sup></p>"#,
    )
    .await;
    assert_shows(outline, &["€7⁵⁰", "10⁻³ and 101₂", "H2O on the 4th"]);
}

#[tokio::test]
async fn items_come_in_the_order_on_screen_and_columns_stay_whole() {
    let outline = outline(
        r#"<div style="display: flex; flex-direction: column-reverse"><p>Last</p><p>First</p></div>
        <div style="display: flex; gap: 9px"><p style="order: 2">Right</p><p>Left</p></div>
        <div style="columns: 2; width: 300px"><p>One</p><p>Two</p><p>Three</p><p>Four</p></div>"#,
    )
    .await;
    assert_shows(outline, &["First · Last", "Left · Right", "One · Two · Three · Four"]);
}

#[tokio::test]
async fn a_grids_panes_are_one_table() {
    let outline = outline(
        r#"<style>[role=row] { display: flex; height: 24px } [role=row] > * { width: 80px }</style>
        <div role=grid style="position: relative; height: 72px">
          <div style="position: absolute; top: 24px; left: 80px">
            <div role=row><div role=gridcell>12</div></div><div role=row><div role=gridcell>7</div></div></div>
          <div style="position: absolute; top: 24px">
            <div role=row><div role=rowheader>Ash</div></div><div role=row><div role=rowheader>Elm</div></div></div>
          <div><div role=row><div role=columnheader>Tree</div>
            <div role=columnheader aria-sort=descending>Height</div></div></div>
        </div>"#,
    )
    .await;
    let plain: String = outline
        .split('[')
        .map(|part| part.split_once(']').map_or(part, |(_, rest)| rest))
        .collect();
    assert_shows(plain, &["Tree | Height \n Ash | 12\n Elm | 7"]);
    assert_shows(outline, &["Height [descending]"]);
}

#[tokio::test]
async fn the_rows_of_a_canvas_stay_apart() {
    let outline = outline(
        "<canvas width=400 height=200><table role=grid><thead><tr><th>Tree<th>Height</thead>
        <tbody><tr><td>Ash<td>12<tr><td>Elm<td>7</tbody></table></canvas>",
    )
    .await;
    assert!(outline.lines().any(|line| line.contains("Ash") && !line.contains("Elm")), "{outline}");
}

#[tokio::test]
async fn every_list_under_one_listener_has_its_items_offered() {
    let outline = outline(
        "<style>.head, li { padding: 6px }</style><div onclick='0' style='width: 300px'>
        <div><div class=head>Name</div><div class=head>Size</div></div><ul><li>Ash<li title='Planted: 1990\nHeight: 7 m'><div>Elm</div><div>tall</div></ul></div>",
    )
    .await;
    assert_shows(&outline, &[r#"click "Size""#, r#"click "Ash""#, "Elm"]);
    assert_hides(outline, &["Planted"]);
}

#[tokio::test]
async fn a_picture_without_words_has_an_id_if_it_is_sizeable() {
    let image = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>";
    let outline = outline(&format!(
        r#"<p>Before</p><img src="{image}" width=300 height=200><p>Between</p>
        <img src="{image}" width=12 height=12><p>After</p>"#
    ))
    .await;
    assert_eq!(outline.matches(" img]").count(), 1, "{outline}");
}

#[tokio::test]
async fn a_caption_comes_before_a_hint_and_a_class_that_tells_nothing_is_none() {
    let outline = outline(
        r#"<div><span>Nickname</span> <input name=f17></div>
        <div><button class="notranslate red treeList" style="height: 20px"></button></div>
        <div><button class="dialogCloseButton" style="height: 20px"></button></div>"#,
    )
    .await;
    assert_shows(&outline, &[r#"textbox "Nickname""#, " button]", r#"button "close""#]);
    assert_hides(outline, &["f17", "notranslate"]);
}

#[tokio::test]
async fn a_class_that_only_says_how_much_is_no_name() {
    let button =
        |class| format!("<button class='{class}' style='width:20px;height:20px'></button>");
    let mut agent =
        Agent::with(&(button("corner-all slider-handle") + &button("expand-all"))).await;
    assert_shows(agent.outline().await, &["button \"handle\"]", "button \"expand all\"]"]);
}
