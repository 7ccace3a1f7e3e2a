//! The way from IR to machine functions, without MIR.

use isel_core::machine::{InstructionKind, Operand};
use isel_llvm::{Module, Options};

const IR: &str = r#"target triple = "aarch64-linux-gnu"
@"odd\20name" = external dso_local global double

define double @remainder(double %x) {
  %y = load double, ptr @"odd name"
  %r = frem double %x, %y
  %s = fadd double %r, %r
  ret double %s
}
"#;

#[test]
fn a_function_comes_with_its_names_and_lines() {
    let module =
        Module::scan(IR.as_bytes(), &[&isel_aarch64::AARCH64], &Options::default()).unwrap();
    let mut found = Vec::new();
    let visited = module.for_each_function(|selected| {
        let name =
            |symbol| String::from_utf8_lossy(selected.symbol_name(symbol).unwrap()).into_owned();
        found.push((name(selected.symbol()), 0));
        for instruction in
            selected.machine_function().blocks().flat_map(|block| block.instructions())
        {
            for operand in instruction.operands() {
                if let Operand::Symbol { symbol, .. } = *operand {
                    found.push((name(symbol), selected.line(instruction)));
                }
            }
            assert_eq!(instruction.kind() == InstructionKind::Call, instruction.name() == "BL");
        }
    });
    visited.unwrap();
    found.dedup();
    assert_eq!(found, [("remainder".into(), 0), ("odd name".into(), 5), ("fmod".to_owned(), 6)]);
}
