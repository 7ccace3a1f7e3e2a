//! Valid PTX that ptxas turns into wrong code, which only a GPU would show.

use std::collections::HashSet;

use anyhow::{Result, ensure};

pub fn require_none(ptx: &str) -> Result<()> {
    ptx.split("-- End function").try_for_each(check_function)
}

fn check_function(function: &str) -> Result<()> {
    let lines: Vec<&str> = function.lines().map(str::trim).collect();
    let moves = lines.iter().filter(|line| line.starts_with("mov."));
    let moved: HashSet<&str> = moves.filter_map(|line| registers(line).next()).collect();
    let is_kernel = function.contains(".entry ");
    for line in lines {
        ensure!(
            is_kernel || !(line.starts_with("mov.") && line.contains("_param_")),
            "`{line}` takes the address of a parameter"
        );
        ensure!(
            partly_stored(line).iter().all(|register| moved.contains(register)),
            "`{line}` stores a part of a register that no move wrote"
        );
    }
    Ok(())
}

fn registers(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ',', ';', '{', '}']).filter(|word| word.starts_with("%r"))
}

/// The registers that a line stores, if they are wider than their memory.
fn partly_stored(line: &str) -> Vec<&str> {
    let is_store = line.starts_with("st.") || line.starts_with("sust.");
    let Some((head, values)) = line.split_once(']').filter(|_| is_store) else { return Vec::new() };
    let mut parts = head.split(['.', ' ', '\t']);
    let stored = parts.find_map(|part| part.strip_prefix('b')?.parse::<u32>().ok());
    let bits = |register: &str| match &register[..3] {
        "%rs" => 16,
        "%rd" => 64,
        _ => 32,
    };
    registers(values).filter(|register| stored.is_some_and(|it| it < bits(register))).collect()
}

#[cfg(test)]
mod tests {
    use super::require_none;

    #[test]
    fn a_narrow_store_needs_a_move() {
        for store in ["st.b8 [%rd1], %rs2;", "st.v2.b8 [%rd1], {0, %rs2};", "st.b32 [%rd1], %rd2;"]
        {
            assert!(require_none(store).is_err(), "{store}");
            let moved = format!("mov.b16 %rs2, %rs1;\nmov.b64 %rd2, %rd3;\n{store}");
            assert!(require_none(&moved).is_ok(), "{store}");
        }
        assert!(require_none("st.b32 [%rd1], %r2;").is_ok());
    }

    #[test]
    fn only_a_kernel_takes_the_address_of_a_parameter() {
        assert!(require_none(".func f(\nmov.b64 %rd1, f_param_0;").is_err());
        assert!(require_none(".entry f(\nmov.b64 %rd1, f_param_0;").is_ok());
    }
}
