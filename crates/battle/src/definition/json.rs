//! A bundle as JSON, for engines that cannot read RON. It has the same fields, with every default written out.

use super::Bundle;

impl Bundle {
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}
