//! Selects `long clamp(const short *table, int index, long limit)`, which gives the least of
//! `table[index] / 10` and `limit`, without any LLVM IR.

use isel_aarch64::AARCH64;
use isel_core::{Access, Builder, Dag, Error, Op, Selector, Signature, Subtarget, Type};

fn main() -> Result<(), Error> {
    let mut dag = Dag::new();
    let signature = Signature::new(&[Type::I64, Type::I32, Type::I64], &[Type::I64]);
    let mut b = Builder::new(&mut dag, Subtarget::new(&AARCH64), &signature);
    let [table, index, limit] = [0, 1, 2].map(|position| b.parameters()[position]);

    let index = b.convert(Op::SEXT, Type::I64, index);
    let size = b.int(Type::I64, 2);
    let offset = b.op(Op::MUL, &[index, size]);
    let address = b.op(Op::ADD, &[table, offset]);
    // AArch64 has no 16-bit registers. The builder promotes the type.
    let entry = b.load(Type::I16, address, Access::aligned(2));
    let entry = b.convert(Op::SEXT, Type::I64, entry);
    let ten = b.int(Type::I64, 10);
    let tenth = b.op(Op::SDIV, &[entry, ten]);
    let least = b.op(Op::SMIN, &[tenth, limit]);
    b.ret(&[least]);
    b.finish()?;

    let mut selector = Selector::new();
    let function = selector.select(&mut dag)?;
    function.verify()?;
    for instruction in function.blocks().flat_map(|block| block.instructions()) {
        let line =
            format!("{:64} {}", instruction.to_string(), instruction.rule().unwrap_or_default());
        println!("{}", line.trim_end());
    }
    Ok(())
}
