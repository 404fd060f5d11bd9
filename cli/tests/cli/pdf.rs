//! A PDF is read like a page.

use ace_tests::{Site, Tab, assert_hides, assert_shows};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::User;

/// A PDF in plain ASCII whose one page has these drawing commands, and a form that draws itself.
fn by_hand(commands: &str) -> String {
    let resources = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</X 5 0 R>>>>";
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".to_owned(),
        format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R{resources}>>"),
        format!("<</Length {}>>stream\n{commands}\nendstream", commands.len()),
        "<</Subtype/Form/Length 5>>stream\n/X Do\nendstream".to_owned(),
    ];
    let (mut pdf, mut table) =
        ("%PDF-1.4\n".to_owned(), "xref\n0 6\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{pdf}{table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF", pdf.len())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_printed_file_is_read_and_searched() {
    let tab = Tab::with(
        "<meta charset=utf-8><p>Größe [1] total 48.20<p style='break-before: page'>Due in March",
    )
    .await;
    let printed = tab.session.send("Page.printToPDF", json!({})).await.unwrap();
    let user = User::new();
    user.write("bill.pdf", BASE64_STANDARD.decode(printed["data"].as_str().unwrap()).unwrap());
    assert_shows(
        user.ok(&["read", "bill.pdf"]),
        &["## Page 1\nGröße \\[1] total 48.20\n## Page 2\nDue in March"],
    );
    let found = user.ok(&["do", "open bill.pdf", "find march"]);
    assert_shows(&found, &["Due in March"]);
    assert_hides(found, &["48.20", "not saved"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_served_file_is_read_and_a_hostile_one_costs_no_session() {
    let (user, site) = (User::new(), Site::start().await);
    site.file("/note.pdf", "application/pdf", by_hand("BT /F 12 Tf 20 100 Td (Gate 7) Tj ET"));
    site.file("/loop.pdf", "application/pdf", by_hand("/X Do"));
    user.ok(&["open", &site.page("/", "Start")]);
    assert_shows(user.ok(&["open", &site.url("/note.pdf")]), &["Gate 7"]);
    assert_shows(user.ok(&["back"]), &["Start"]);
    let hostile = user.run(&["open", &site.url("/loop.pdf")]);
    assert_eq!(hostile.code, 3);
    assert_shows(hostile.out, &["text cannot be read"]);
    assert_shows(user.ok(&["open", &site.url("/")]), &["Start"]);
}
