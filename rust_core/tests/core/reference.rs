//! The PDL, the wire types and the protocol's page in the manual say the same.

use std::collections::BTreeSet;

const PDL: &str = include_str!("../../../blink_ace/common/Ace.pdl");
const MANUAL: &str = include_str!("../../../docs/protocol.md");
const WIRE: [&str; 6] = [
    include_str!("../../wire/src/delta.rs"),
    include_str!("../../wire/src/watch.rs"),
    include_str!("../../wire/src/request.rs"),
    include_str!("../../wire/src/content.rs"),
    include_str!("../../wire/src/action.rs"),
    include_str!("../../wire/src/effect.rs"),
];

/// The commands, fields and enumerators.
fn pdl_names() -> BTreeSet<&'static str> {
    let is_name = |line: &&str| {
        (line.starts_with("      ") || line.starts_with("  command") || line.starts_with("  event"))
            && !line.contains('#')
    };
    PDL.lines().filter(is_name).filter_map(|line| line.split_whitespace().last()).collect()
}

fn spelling(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

#[test]
fn the_manual_has_every_name_of_the_pdl() {
    let missing: Vec<_> =
        pdl_names().into_iter().filter(|name| !MANUAL.contains(&format!("`{name}`"))).collect();
    assert!(missing.is_empty(), "docs/protocol.md lacks {missing:?}");
}

#[test]
fn the_manuals_tables_have_no_other_name() {
    let first_cells = MANUAL.lines().filter_map(|row| row.strip_prefix("| `")?.split(" |").next());
    let names: BTreeSet<_> =
        first_cells.flat_map(|cell| cell.split(", ")).map(|name| name.trim_matches('`')).collect();
    assert!(names.len() > 50);
    assert_eq!(names.difference(&pdl_names()).collect::<Vec<_>>(), [] as [&&str; 0]);
}

#[test]
fn the_pdl_has_every_field_and_variant_of_the_wire_types() {
    const NOT_ON_THE_WIRE: [&str; 6] = ["actions", "inputtype", "kind", "other", "mixed", "is"];
    let known: BTreeSet<_> =
        pdl_names().into_iter().map(spelling).chain(NOT_ON_THE_WIRE.map(String::from)).collect();
    let mut checked = 0;
    for source in WIRE {
        // Each is the first word after a doc comment, inside a struct or an enum.
        let lines: Vec<_> =
            source.lines().filter(|line| !line.trim_start().starts_with("#[")).collect();
        for pair in
            lines.windows(2).filter(|pair| pair[0].starts_with("    ") && pair[0].contains("///"))
        {
            let declaration = pair[1].trim_start().trim_start_matches("pub ");
            if !declaration.starts_with("fn ") && !declaration.starts_with("///") {
                let name = declaration.split([':', ',', ' ', '(']).next().unwrap();
                assert!(known.contains(&spelling(name)), "Ace.pdl lacks {name}");
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}
