//! Variables work on the other targets, as they do in the JIT's random programs.

use isel_core::{Block, Builder, Cond, Dag, Op, Selector, Signature, Subtarget, Type};

#[test]
fn a_loop_that_is_built_backwards_is_selected() {
    let (mut dag, mut selector) = (Dag::new(), Selector::new());
    // These two take only control flow that has been prepared.
    for target in isel_cli::TARGETS.iter().filter(|own| !["amdgcn", "r600"].contains(&own.name())) {
        let mut b = Builder::new(
            &mut dag,
            Subtarget::new(target),
            &Signature::new(&[Type::I32], &[Type::I32]),
        );
        let ([count, power], [head, end]) =
            ([Type::I32, Type::I128].map(|ty| b.variable(ty)), [(); 2].map(|()| b.create_block()));
        b.switch_to(end);
        let wide = b.read(power);
        let result = b.convert(Op::TRUNC, Type::I32, wide);
        b.ret(&[result]);
        b.switch_to(head);
        let [left, old, one] = [b.read(count), b.read(power), b.int(Type::I32, 1)];
        let (left, new) = (b.op(Op::SUB, &[left, one]), b.op(Op::MUL, &[old, old]));
        b.assign(count, left);
        b.assign(power, new);
        let again = b.compare(Cond::Sgt, left, one);
        b.branch(again, head, end, None);
        b.switch_to(Block::ENTRY);
        let three = b.int(Type::I128, 3);
        b.assign(count, b.parameters()[0]);
        b.assign(power, three);
        b.jump(head);
        b.finish().unwrap();
        let function = selector.select(&mut dag).unwrap();
        function.verify().unwrap_or_else(|error| panic!("{}: {error}", target.name()));
        assert_eq!(function.block(head).unwrap().loop_depth(), 1, "{}", target.name());
    }
}
