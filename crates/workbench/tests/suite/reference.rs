use cardwave_battle::authoring::catalog;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::reference;

#[test]
fn the_node_reference_is_current() {
    let page = native().store.read_text(&crate::in_repository("docs/nodes.md")).unwrap();
    assert!(
        page == reference::markdown(catalog().decls()),
        "run `cargo run -p cardwave -- nodes > docs/nodes.md`"
    );
}
