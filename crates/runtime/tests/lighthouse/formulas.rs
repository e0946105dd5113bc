//! Operations with constants are fused in pairs. Each pair must give what wide arithmetic does.

use crate::world::{self, Task};

const OPERATORS: [&str; 4] = ["+", "-", "*", "%"];
const CONSTANTS: [i64; 9] = [-8, -3, 0, 1, 3, 8, (1 << 32) - 5, (1 << 32) + 1, i64::MAX];

fn apply(a: i64, operator: &str, b: i64) -> i64 {
    let a = i128::from(a);
    let b = i128::from(b);
    let wide = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        _ if b == 0 => 0,
        _ => (a % b + b) % b,
    };
    wide.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// Formulas in `x`, and what each gives.
fn cases(x: i64) -> Vec<(String, String)> {
    let mut cases = Vec::new();
    for (first, constant) in OPERATORS.into_iter().flat_map(|first| CONSTANTS.map(|it| (first, it))) {
        let inner = format!("(x {first} {constant})");
        let value = apply(x, first, constant);
        let mut add = |rest: &str, result: String| cases.push((format!("{inner} {rest}"), result));
        for second in OPERATORS {
            add(&format!("{second} 4"), apply(value, second, 4).to_string());
            add(&format!("{second} x"), apply(value, second, x).to_string());
        }
        add("", value.to_string());
        add("/ 1", value.to_string());
        add("<= 1", (value <= 1).to_string());
        add("== 0 ? x + 1 : x * 2", if value == 0 { apply(x, "+", 1) } else { apply(x, "*", 2) }.to_string());
    }
    for constant in CONSTANTS.into_iter().chain([i64::MIN]) {
        let truths = [x == constant, x != constant, x < constant, x <= constant, x >= constant, x > constant];
        // The lowest number has no positive twin to be written with.
        let written =
            if constant == i64::MIN { format!("({} - 1)", -i64::MAX) } else { constant.to_string() };
        for (comparison, truth) in ["==", "!=", "<", "<=", ">=", ">"].into_iter().zip(truths) {
            cases.push((format!("x {comparison} {written}"), truth.to_string()));
        }
    }
    cases
}

#[test]
fn fused_operations_round_and_saturate_as_single_ones_do() {
    for x in [i64::MIN, -9, -1, 0, 5, 8, (1 << 32) - 1, 1 << 32, 1 << 40, i64::MAX] {
        let mut text = format!(
            r#"press = on_press; log0 = set_var {{"name": "x", "value": {x}}}; press > log0; x = get_var {{"name": "x"}};"#
        );
        let cases = cases(x);
        for (place, (formula, _)) in (1..).zip(&cases) {
            text += &format!(
                r#"f{place} = formula {{"formula": "{formula}"}}; x.value > f{place}.x; log{place} = log;"#
            );
            text += &format!("f{place}.result > log{place}.value; log{} > log{place};", place - 1);
        }
        let mut engine = world::engine(&text);
        engine.start(Task::Press).unwrap();
        let log = world::log(&world::finish(&mut engine, u64::MAX, false));
        assert_eq!(log.split(", ").count(), cases.len());
        for (line, (formula, expected)) in log.split(", ").zip(&cases) {
            assert_eq!(line, expected, "{formula} with x = {x}");
        }
    }
}
