use cardwave_battle::authoring::catalog;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::reference;

#[test]
fn the_node_reference_is_current() {
    let path = crate::in_repository("docs/nodes.md");
    let current = reference::markdown(catalog().decls());
    if std::env::var_os("UPDATE").is_some() {
        native().store.write(&path, current.as_bytes()).unwrap();
    }
    assert!(native().store.read_text(&path).unwrap() == current, "run this test again with UPDATE=1");
}
