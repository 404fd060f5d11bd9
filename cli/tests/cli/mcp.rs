use ace_tests::apps_folder;

use crate::User;

#[test]
fn the_official_typescript_client_finishes_a_task() {
    let user = User::new();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/mcp.cjs");
    let mut node = user.command("node");
    node.arg(script)
        .arg(env!("CARGO_BIN_EXE_ace"))
        .env("NODE_PATH", apps_folder().join("node_modules"));
    assert!(node.status().unwrap().success());
}
