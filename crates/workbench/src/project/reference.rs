//! The node reference, written from the nodes' declarations.

use std::collections::BTreeMap;

use cardwave_runtime::{Category, NodeDecl, NodeRole, Port, PortRole};

const INTRODUCTION: &str = "# Node reference

`cardwave nodes` writes this page from the nodes' declarations. Kinds, port names and defaults are permanent.

A **control** node runs when control reaches its `in`. A **value** node is computed whenever it is read. An **entry** starts a run, and an **answer** gives the battle a modifier or a permission without one.
An input takes a wire or a value in `set`; a setting takes only a value. The type `any` follows what is wired in.
Ports marked † stay off the canvas until they are set, wired or unfolded.
";

/// The page as Markdown.
pub fn markdown<'a>(decls: impl Iterator<Item = &'a NodeDecl>) -> String {
    let mut groups: BTreeMap<Category, Vec<&NodeDecl>> = BTreeMap::new();
    for decl in decls {
        groups.entry(decl.category).or_default().push(decl);
    }
    let mut page = format!("{INTRODUCTION}\n| Group | Nodes |\n| --- | --- |\n");
    for (category, decls) in &groups {
        let links: Vec<_> = decls.iter().map(|decl| format!("[{}](#{})", decl.title, decl.id)).collect();
        page += &format!("| {category:?} | {} |\n", links.join(", "));
    }
    for (category, decls) in &groups {
        page += &format!("\n## {category:?} nodes\n");
        page.extend(decls.iter().map(|decl| entry(decl)));
    }
    page
}

fn entry(decl: &NodeDecl) -> String {
    let role = match decl.role {
        NodeRole::Entry => "entry",
        NodeRole::Answer => "answer",
        NodeRole::Value => "value",
        _ => "control",
    };
    let place = if decl.only_in.is_empty() {
        String::new()
    } else {
        format!(", only in: {}", decl.only_in.join(", "))
    };
    let mut text = format!("\n### {}\n\n**{}** ({role}{place}). {}\n", decl.id, decl.title, decl.help);
    let rows: String = decl.ports.iter().filter(|port| port.role != PortRole::FlowIn).map(row).collect();
    if !rows.is_empty() {
        text +=
            &format!("\n| Port | Is | Type | Default | Meaning |\n| --- | --- | --- | --- | --- |\n{rows}");
    }
    text
}

fn row(port: &Port) -> String {
    let role = match port.role {
        PortRole::FlowOut => "exit",
        PortRole::Setting => "setting",
        role if role.is_input() => "input",
        _ => "output",
    };
    let options: Vec<_> = port.options.iter().map(|option| format!("`{option}`")).collect();
    let ty = if options.is_empty() { port.ty.to_string() } else { options.join(", ") };
    let default = match (&port.unwired, &port.default) {
        (Some(meaning), _) => meaning.to_string(),
        (_, default) if port.required && default.as_ref().is_none_or(|it| it.plain().is_empty()) => {
            "required".to_owned()
        }
        (_, default) => default.as_ref().map(|default| format!("`{default}`")).unwrap_or_default(),
    };
    let mark = if port.advanced { " †" } else { "" };
    format!("| `{}`{mark} | {role} | {ty} | {default} | {} |\n", port.name, port.help.replace('|', "\\|"))
}
