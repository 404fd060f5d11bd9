use std::fs;

use ace_client::{Browser, Options, Postcondition, Step, Verb};
use ace_tests::{Agent, Site, assert_hides, assert_shows};

#[tokio::test]
async fn downloads_end_in_the_named_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = Options::default();
    options.download_folder = Some(folder.path().join("new"));
    let mut agent = Agent::start(Site::start().await, options).await;
    agent
        .show(
            r#"<a href="/download?name=../../r.csv&body=now">Now</a>
            <button onclick="setTimeout(() => location = '/download?name=late.csv&body=late', 900)">Later</button>"#,
        )
        .await;
    let wait = || Step::new(Verb::WaitDownload);
    for (steps, content) in [
        ([Step::click("Now"), wait()], "now"),
        ([Step::click("Later"), wait()], "late"),
        ([Step::open(agent.site.url("/download?name=late.csv&body=direct")), wait()], "direct"),
    ] {
        let receipt = agent.batch(&steps, None).await.unwrap();
        let [saved] = &receipt.last().downloads[..] else { panic!("{receipt}") };
        assert_eq!(saved.parent().unwrap(), folder.path().canonicalize().unwrap().join("new"));
        assert_eq!(fs::read_to_string(saved).unwrap(), content);
    }
    assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 3);
}

#[tokio::test]
async fn an_agent_hears_of_its_own_downloads_only() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = Options::default();
    options.download_folder = Some(folder.path().into());
    let mut agent = Agent::start(Site::start().await, options).await;
    let links = |name| {
        let link = format!("<a href='/download?name={name}&body=x'");
        format!(
            r#"{link}>Top</a> {link} target=_blank>Tab</a> <iframe srcdoc="{link}>Frame</a>"></iframe>"#
        )
    };
    agent.show(&links("own.csv")).await;
    let mut options = Options::default();
    options.isolated = true;
    let other = Browser::connect(agent.host.endpoint(), options).await.unwrap();
    let mut other = other.open(&agent.site.page("/other", &links("other.csv"))).await.unwrap();

    for link in ["Top", "Frame", "Tab"] {
        assert!(other.act(Step::click(link)).await.unwrap().ok);
        let steps = [Step::click(link), Step::new(Verb::WaitDownload)];
        let receipt = agent.batch(&steps, None).await.unwrap();
        assert!(receipt.ok && receipt.last().downloads.len() == 1, "{receipt}");
        assert_hides(receipt, &["other.csv"]);
    }
}

#[tokio::test]
async fn a_download_that_fails_says_why_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = Options::default();
    options.download_folder = Some(folder.path().into());
    let mut agent = Agent::start(Site::start().await, options).await;
    agent.show("<a href=/broken>Half</a> <a href=/missing download=none.csv>Gone</a>").await;
    for (link, cause) in [("Half", "broke"), ("Gone", "the server refused it")] {
        let steps = [Step::click(link), Step::new(Verb::WaitDownload)];
        let receipt = agent.batch(&steps, None).await.unwrap();
        assert!(!receipt.ok, "{receipt}");
        assert_shows(receipt, &["was not saved", cause]);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[tokio::test]
async fn a_download_without_a_folder_is_not_called_saved() {
    let mut agent = Agent::with("<a href='/download?name=r.csv&body=x'>Export</a>").await;
    let receipt =
        agent.batch(&[Step::click("Export"), Step::new(Verb::WaitDownload)], None).await.unwrap();
    assert!(!receipt.ok);
    assert_shows(receipt, &["no download folder"]);
}

#[tokio::test]
async fn uploads_come_from_allowed_folders_only() {
    let (allowed, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut options = Options::default();
    options.upload_folders = vec![allowed.path().into()];
    let mut agent = Agent::start(Site::start().await, options).await;
    agent.show("<label>Report <input type=file id=file></label>").await;
    let upload = |folder: &tempfile::TempDir| {
        let mut step = Step::on(Verb::Upload, "Report");
        fs::write(folder.path().join("rapport é.txt"), "sample").unwrap();
        step.files = Some(vec![folder.path().join("rapport é.txt")]);
        step
    };
    assert_shows(agent.attempt(upload(&other)).await, &["refused", "outside the allowed folders"]);
    assert_eq!(agent.eval("file.files.length").await, 0);
    assert_eq!(agent.attempt(upload(&allowed)).await.last().postcondition, Postcondition::Verified);
    assert_eq!(agent.eval("file.files[0].text()").await, "sample");
}
