//! The declarations of a header that cbindgen wrote.

pub fn list(header: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut declaration = String::new();
    let mut in_comment = false;
    for line in header.lines().map(str::trim) {
        if in_comment || line.starts_with("/*") {
            in_comment = !line.ends_with("*/");
            continue;
        }
        if line.starts_with("#define") {
            lines.push(line.to_owned());
            continue;
        }
        let is_cpp_wrapper = line.contains("extern \"C\"");
        if line.is_empty() || line.starts_with('#') || line.starts_with("//") || is_cpp_wrapper {
            continue;
        }
        declaration.push_str(line);
        declaration.push(' ');
        let in_braces = declaration.matches('{').count() > declaration.matches('}').count();
        if line.ends_with(';') && !in_braces {
            lines.extend(lines_of(declaration.trim_end()));
            declaration.clear();
        }
    }
    lines
}

fn lines_of(declaration: &str) -> Vec<String> {
    // An enum may gain constants, so each has a line. A struct stays on one: a new field would change its size.
    if let Some((constants, name)) =
        declaration.strip_prefix("typedef enum {").and_then(|it| it.split_once('}'))
    {
        let name = name.trim().trim_end_matches(';');
        let constants = constants.split(',').map(str::trim).filter(|constant| !constant.is_empty());
        return constants.map(|constant| format!("enum {name}: {constant}")).collect();
    }
    if let Some((function, parameters)) = declaration.strip_suffix(");").and_then(|it| it.split_once('(')) {
        let types: Vec<_> = parameters.split(',').map(type_of).collect();
        return vec![format!("{function}({});", types.join(", "))];
    }
    vec![declaration.to_owned()]
}

/// A parameter without its name.
fn type_of(parameter: &str) -> &str {
    let parameter = parameter.trim();
    match parameter.rfind([' ', '*']) {
        Some(last) => parameter[..=last].trim_end(),
        None => parameter,
    }
}
