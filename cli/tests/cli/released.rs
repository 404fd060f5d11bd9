//! The commands, flags, JSON, tools and files of the first release. They may grow, and never shrink.
//! `session.rs` holds the exit codes.

use ace_client::{Policy, Step};
use ace_tests::assert_shows;
use serde_json::{Value, json};

use crate::User;

const BROWSER: &str = "--browser --attach --headed --profile";
const SETUP: &str =
    "--browser --attach --headed --profile --isolated --policy --downloads --uploads";
const LIMITS: &str = "--timeout --budget";
const TARGET: &str = "TARGET --role --near --timeout --budget";

/// Panics unless `value` has all of these fields.
#[track_caller]
fn assert_has(value: &Value, fields: &str) {
    for field in fields.split_whitespace() {
        assert!(value.get(field).is_some(), "{field} is not in {value}");
    }
}

#[test]
fn commands_keep_their_flags() {
    let user = User::new();
    for (commands, shared, own) in [
        ("click double-click double_click right-click right_click", TARGET, ""),
        ("mousemove hover focus change", TARGET, ""),
        ("input input-submit input_submit type", TARGET, "[TEXT] --stdin"),
        ("keydown press", TARGET, "[KEY]"),
        ("select", TARGET, "[OPTIONS]..."),
        ("scroll", TARGET, "--dx --dy"),
        ("drag", TARGET, "[TO]"),
        ("upload", TARGET, "[FILES]..."),
        ("back reload stop", LIMITS, ""),
        ("wait", LIMITS, "[TEXT] --gone --download"),
        ("batch", "", "[FILE] --budget"),
        ("open", SETUP, "<URL-OR-FILE> --new-tab --budget"),
        ("read", SETUP, "[URL-OR-FILE] --format --scope --fields --budget --changes --more"),
        ("find", "", "[TEXT] --role --action --budget"),
        ("tabs", SETUP, "--switch --close"),
        ("screenshot", "", "[FILE] --full"),
        ("inspect", SETUP, "[URL-OR-FILE] -o, --output"),
        ("mcp", SETUP, ""),
        ("serve", BROWSER, "--port --address --token ACE_TOKEN"),
        ("doctor", BROWSER, ""),
        ("close", "", ""),
        ("completions", "", "<SHELL>"),
    ] {
        let parts = [shared, own, "-s, --session ACE_SESSION --json"].join(" ");
        for command in commands.split(' ') {
            assert_shows(
                user.ok(&[command, "--help"]),
                &parts.split_whitespace().collect::<Vec<_>>(),
            );
        }
    }
}

#[test]
fn json_keeps_its_fields_and_failures_their_codes() {
    let user = User::new();
    let run = |args: &[&str]| {
        let ran = user.run(&[args, &["--json"]].concat());
        (ran.code, serde_json::from_str::<Value>(&ran.out).expect(&ran.out))
    };
    let (code, closed) = run(&["read"]);
    assert_eq!(
        (code, &closed["ok"], &closed["error"]["code"]),
        (4, &json!(false), &json!("not_open"))
    );

    user.write(
        "form.html",
        "<title>Form</title><label>City <input></label><button disabled>Pay</button>",
    );
    user.ok(&["open", "form.html"]);
    let (_, receipt) = run(&["input", "City", "Oslo"]);
    assert_has(&receipt, "ok steps skipped effects view");
    assert_has(&receipt["steps"][0], "action id label delivery postcondition retrySafe effects");
    assert_has(&receipt["effects"][0], "action targetNodeId effect pageState");
    assert_has(&receipt["view"], "lines more");
    let line = &receipt["view"]["lines"][0];
    assert_eq!(*line, json!({"id": line["id"], "text": line["text"], "change": "updated"}));

    let (code, refusal) = run(&["click", "Pay"]);
    let step = &refusal["steps"][0];
    assert_eq!(
        (code, &step["delivery"], &step["error"]["code"]),
        (3, &json!("refused"), &json!("disabled"))
    );
    assert_has(&step["error"], "message");
    assert_has(&run(&["read"]).1, "url title ready content");
    assert_has(&run(&["find", "City"]).1, "lines more");
    let (_, tabs) = run(&["tabs"]);
    assert_eq!(tabs["tabs"][0]["targetId"], tabs["current"]);
    assert_has(&tabs["tabs"][0], "title url");
    assert_has(&run(&["screenshot"]).1, "ok file");
    assert_eq!(run(&["screenshot", "no/such/folder.png"]).0, 1);
    assert_eq!(run(&["close"]), (0, json!({"ok": true})));
}

#[test]
fn tools_keep_their_arguments() {
    let tools: Vec<Value> = serde_json::from_str(include_str!("../../src/mcp/tools.json")).unwrap();
    for (name, arguments, required) in [
        ("open", "url newTab budget", json!(["url"])),
        ("act", "steps budget", json!(["steps"])),
        ("read", "scope fields changes more budget", json!(null)),
        ("find", "text role action budget", json!(null)),
        ("tabs", "switch close", json!(null)),
        ("screenshot", "full", json!(null)),
    ] {
        let schema = &tools.iter().find(|tool| tool["name"] == name).expect(name)["inputSchema"];
        assert_has(&schema["properties"], arguments);
        assert_eq!(schema["required"], required);
    }
}

#[test]
fn batch_and_policy_files_still_load() {
    let verbs = "click double_click right_click mousemove focus input input_submit type keydown change \
        select scroll drag upload open back reload stop wait wait_gone wait_download find";
    let arguments = [
        json!({"id": 5, "value": "a", "toId": 6}),
        json!({"name": "Go", "role": "button", "near": "Lamp", "values": ["a"], "toName": "Bin"}),
    ];
    let shared = json!({"text": "a", "key": "Escape", "deltaX": 1.5, "deltaY": 2.5,
        "files": ["a.txt"], "url": "about:blank", "timeoutMs": 50});
    for (verb, mut step) in
        verbs.split(' ').flat_map(|verb| arguments.clone().map(|step| (verb, step)))
    {
        step.as_object_mut().unwrap().extend(shared.as_object().unwrap().clone());
        step["action"] = verb.into();
        assert_eq!(json!(Step::parse_batch(step.to_string()).unwrap()), json!([step]));
    }

    let policy = "name = 'Desk'\nbehavior = 'Be brief.'\nallowed_origins = ['https://desk.example', 'file://']
        withhold_values = true\n[[ban]]\nname = 'Delete'\nnear = 'Admin'";
    assert_eq!(Policy::parse(policy).unwrap().behavior(), "Be brief.");
}
