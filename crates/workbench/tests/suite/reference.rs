use cardwave_battle::authoring::catalog;
use cardwave_workbench::{files, reference};

#[test]
fn the_node_reference_is_current() {
    let page = files::read_text(&crate::in_repository("docs/nodes.md")).unwrap();
    assert!(
        page == reference::markdown(catalog().decls()),
        "run `cargo run -p cardwave -- nodes > docs/nodes.md`"
    );
}
