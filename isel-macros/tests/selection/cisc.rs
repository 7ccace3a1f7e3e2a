//! A machine with two addresses, fixed registers, flags and operands in memory.

use crate::listing::{Listing, try_select};
use isel_core::machine::{Location, MachineFunction, Operand, RegisterUse};
use isel_core::{
    Access, Builder, Case, Cond, Dag, Op, Selector, Signature, Subtarget, Type, Value,
};
use isel_eval::{Definition, Program};
use names::register::*;

isel_macros::patterns! { cisc:
    for A in [a, b, c, d, e, f, g, h, i] {
        for B in [a, b, c, d, e, f, g, h, i] { feature [<filler_ A B>]; }
    }
    feature pic;
    feature frame_pointer;
    subreg byte = 0..8;
    subreg half = 0..32;
    flags status;
    class middle: [i32] = [eax, ecx, edx, ebx, esp, ebp];
    class wide: [i64] = [rax, rcx, rdx, rbx, rsp, rbp] { half: middle }
    stack rsp, align 16;
    numbers [rax, rcx, rdx, rbx, rsp, rbp];
    order [rdx, rcx];
    #[feature(frame_pointer)]
    reserved [rbp];
    #[feature(pic)]
    jump_tables "label-difference32", min_cases 3;
    jump_tables "block-address", min_cases 3;
    convention c {
        arguments i32: [ecx, edx], i64: [rcx, rdx];
        results i32: [eax], i64: [rax];
        preserved callee_saved [ebx, rbp];
    }

    imm Int: i32;
    imm Long: i64;
    imm Offset: i64 in -128..=127;
    operand Memory(base: wide | slot, index: wide = noreg, scale: Long = 1, offset: Offset = 0)
        means add(add(base, mul(index, scale)), offset);
    rule based: Memory(base) => Memory(base);
    rule displaced: Memory(add(base, const c)) => Memory(base, offset = c);
    rule indexed: Memory(add(base, shl(index, 2))) => Memory(base, index = index, scale = 4);

    #[zeroes(wide)] {
        inst LI(c: Int) -> middle = c;
        inst MOVE(x: middle) -> middle means x;
        inst LOAD(m: Memory) -> middle = load(m);
        inst ADD(a: middle, b: middle) -> (tied a, _: status) = add(a, b);
        inst ADD_FROM(a: middle, m: Memory) -> (tied a, _: status) = add(a, load(m));
        inst MUL(a: middle, b: middle) -> (tied a, _: status) = mul(a, b);
        inst ADDI(a: middle, c: Int) -> tied a = add(a, c);
        #[prefer(1)]
        inst INC(a: middle) -> tied a = add(a, 1);
        inst TWICE_PLUS(a: middle, c: Int) -> middle = add(shl(a, 1), c);
    }
    inst XOR(a: middle, b: middle) -> tied a = xor(a, b);
    inst SHL(x: middle, n: ecx) -> tied x = shl(x, n);
    inst SWAP(p: wide, new: middle) -> (early middle, temporary middle) = atomic_swap(p, new);
    inst MUL_WIDE(b: middle, a: eax) -> (eax, edx) = (mul(a, b), mulhu(a, b));
    inst SPREAD(x: eax) -> edx means sra(x, 31);
    inst DIV(b: middle, low: eax, high: edx) -> (eax, edx) means {
        let whole = or(shl(zext(high): i64, 32), zext(low));
        (trunc(sdiv(whole, sext(b))), trunc(srem(whole, sext(b))))
    };
    rule divide: (sdiv(a, b), srem(a, b)) => DIV(b, a, SPREAD(a));
    rule extend: zext(x) => wide { half: MOVE(x), ..zero };

    inst STORE(m: Memory, x: middle) = store(x, m);
    inst ADD_TO(m: Memory, x: middle) -> _: status = store(add(load(m), x), m);
    inst LOAD_WIDE(m: Memory) -> wide = load(m);
    inst STORE_WIDE(m: Memory, x: wide) means store(x, m);
    rule low_half: trunc(x: i64) => {
        STORE_WIDE(Memory(scratch), x);
        LOAD(Memory(scratch))
    };
    inst SUM(a: wide, b: wide) -> tied a = add(a, b);
    inst ADDRESS(address: Long) -> wide means address;
    rule symbol: symbol s => ADDRESS(s);
    rule long: const c: i64 => ADDRESS(c);

    // This hides the generic operation on lanes.
    op mix(a: i32, b: i32) -> i32 means xor(a, b);
    rule mix: mix(a, b) => XOR(a, b);

    op compare(a: i32, b: i32) -> flags means flags_of_difference(a, b);
    inst CMP(a: middle, b: middle) -> status = compare(a, b);
    inst CMP_AT(m: Memory, b: middle) -> status = compare(load(m), b);
    inst BRANCH(to: label, code: Int, f: status) means brcond(flags_meet(code, f), to);
    rule either: brcond(icmp<ule>(a, b), to) => {
        let f = compare(a, b);
        BRANCH(to, 0, f);
        BRANCH(to, 3, f);
    };
    rule branch: brcond(icmp<cc>(a, b), to) => BRANCH(to, { isel_core::conditions::nzcv::code(cc) }, compare(a, b));
    inst GOTO(to: label) = br(to);

    inst ENTRY(m: Memory) -> wide means sext(load(m): i32);
    inst JUMP(to: wide) = br_indirect(to);
    inst JUMP_AT(m: Memory) means br_indirect(load(m));
    #[feature(pic)]
    rule by_distance: br_table(index, table) => {
        let start = ADDRESS(table);
        JUMP(SUM(start, ENTRY(Memory(start, index = index, scale = 4))))
    };
    rule by_address: br_table(index, table) => JUMP_AT(Memory(ADDRESS(table), index = index, scale = 8));

    inst OPEN(bytes: Int) = call_begin(bytes);
    inst CLOSE(bytes: Int) = call_end(bytes);
    inst CALL(callee: wide) = call(callee);
    inst CALL_AT(m: Memory) = call(load(m));
    inst RET() = ret();
}

#[allow(deprecated)]
mod compiled {
    isel_macros::target! {
        #[under_construction]
        #[names(names)]
        pub static CISC = "cisc" { super::cisc }
    }
}
pub use compiled::CISC;
pub(crate) use compiled::names;

const I32: Type = Type::I32;

fn word() -> Access {
    Access::aligned(4)
}

fn select(
    parameters: &[Type],
    result: Type,
    build: impl FnOnce(&mut Builder, &[Value]) -> Value,
) -> Listing {
    try_select(Subtarget::new(&CISC), parameters, &[result], |b, values| vec![build(b, values)])
        .unwrap()
}

/// `build` ends the function itself.
pub fn function(
    subtarget: Subtarget,
    parameters: &[Type],
    build: impl FnOnce(&mut Builder, &[Value]),
) -> MachineFunction {
    let mut dag = Dag::new();
    let mut builder = Builder::new(&mut dag, subtarget, &Signature::new(parameters, &[I32]));
    let values = builder.parameters().to_vec();
    build(&mut builder, &values);
    builder.finish().unwrap();
    let function = Selector::new().select(&mut dag).unwrap().clone();
    function.verify().unwrap();
    function
}

/// The exit status of a `main` that calls the function with these arguments.
pub fn run(callee: &MachineFunction, arguments: &[i64]) -> u8 {
    let (subtarget, types) = (callee.subtarget(), vec![I32; arguments.len()]);
    let mut program = Program::new(subtarget);
    let id = program.define("callee", Definition::Selected(Box::new(callee.clone())));
    let main = function(subtarget, &[], |b, _| {
        let arguments: Vec<Value> = arguments.iter().map(|&value| b.int(I32, value)).collect();
        let callee = b.global(isel_core::Global::new(id));
        let results = b.call(&Signature::new(&types, &[I32]), callee, &arguments);
        b.ret(&results);
    });
    program.define("main", Definition::Selected(Box::new(main)));
    program.run(&mut Vec::new(), 10_000).unwrap()
}

#[test]
fn its_rules_are_right() {
    isel_eval::test_rules(&CISC);
}

#[test]
fn the_uses_of_a_rule_share_its_scratch() {
    let function = function(Subtarget::new(&CISC), &[I32, I32], |b, values| {
        let halves = [values[0], values[1]].map(|value| {
            let wide = b.convert(Op::ZEXT, Type::I64, value);
            let doubled = b.op(Op::ADD, &[wide, wide]);
            b.convert(Op::TRUNC, I32, doubled)
        });
        let sum = b.op(Op::ADD, &halves);
        b.ret(&[sum]);
    });
    assert_eq!(Vec::from_iter(function.stack_objects().iter().map(|it| it.size)), [16]);
    assert_eq!(run(&function, &[3, 20]), 46);
}

#[test]
fn registers_have_units_numbers_and_an_order() {
    assert!(CISC.registers_overlap(EAX, RAX) && !CISC.registers_overlap(EAX, RCX));
    assert_eq!([EAX, RAX].map(|register| CISC.register_units(register).len()), [1, 2]);
    assert_eq!(
        [RDX, EBP, STATUS].map(|register| CISC.hardware_number(register)),
        [Some(2), Some(5), None]
    );
    let convention = CISC.convention("c").unwrap();
    assert_eq!(
        [EBX, RBX, EBP, EAX].map(|it| CISC.preserves(convention, it)),
        [true, false, true, false]
    );

    let (mut subtarget, middle) = (Subtarget::new(&CISC), CISC.classes().next().unwrap());
    assert_eq!(subtarget.allocation_order(middle), [EDX, ECX, EAX, EBX, EBP]);
    subtarget.set_feature("frame_pointer", true).unwrap();
    assert_eq!(subtarget.allocation_order(middle), [EDX, ECX, EAX, EBX]);
    assert_eq!(Vec::from_iter(subtarget.features()), ["frame_pointer"]);
}

#[test]
fn an_address_is_selected_by_its_own_rules() {
    let listing = select(&[Type::I64, Type::I64], I32, |b, values| {
        let (two, eight) = (b.int(Type::I64, 2), b.int(Type::I64, 8));
        let scaled = b.op(Op::SHL, &[values[1], two]);
        let addresses = [scaled, eight].map(|offset| b.op(Op::ADD, &[values[0], offset]));
        let loaded = addresses.map(|address| b.load(I32, address, word()));
        b.op(Op::XOR, &loaded)
    });
    listing.assert_has("LOAD %0, %1, 4, 0");
    listing.assert_has("LOAD %0, $noreg, 1, 8");
}

#[test]
fn a_quotient_and_its_remainder_take_one_instruction() {
    for order in [[Op::SDIV, Op::SREM], [Op::SREM, Op::SDIV]] {
        let divide = function(Subtarget::new(&CISC), &[I32, I32], |b, values| {
            let [first, second] = order.map(|op| b.op(op, values));
            let ten = b.int(I32, 10);
            let tens = b.op(Op::MUL, &[first, ten]);
            let digits = b.op(Op::ADD, &[tens, second]);
            b.ret(&[digits]);
        });
        assert_eq!(divide.to_string().matches("DIV").count(), 1, "{divide}");
        assert_eq!(run(&divide, &[23, 5]), if order[0] == Op::SDIV { 43 } else { 34 });
    }
    let swapped = select(&[I32, I32], I32, |b, values| {
        let parts = [b.op(Op::SDIV, values), b.op(Op::SREM, &[values[1], values[0]])];
        b.op(Op::XOR, &parts)
    });
    assert_eq!(swapped.names(), "SPREAD DIV SPREAD DIV XOR");
}

#[test]
fn a_product_is_joint_only_if_its_high_half_is_needed() {
    assert_eq!(select(&[I32, I32], I32, |b, values| b.op(Op::MUL, values)).names(), "MUL");
    for order in [[Op::MUL, Op::MULHU], [Op::MULHU, Op::MUL]] {
        let both = select(&[I32, I32], I32, |b, values| {
            let halves = [b.op(order[0], values), b.op(order[1], &[values[1], values[0]])];
            b.op(Op::XOR, &halves)
        });
        assert_eq!(both.names(), "MUL_WIDE XOR");
    }
}

#[test]
fn memory_is_updated_in_place() {
    let update = function(Subtarget::new(&CISC), &[Type::I64, I32], |b, values| {
        let old = b.load(I32, values[0], word());
        let new = b.op(Op::ADD, &[values[1], old]);
        b.store(new, values[0], word());
        b.ret(&values[1..]);
    });
    let mut instructions = update.blocks().flat_map(|block| block.instructions());
    let access = instructions.find(|it| it.name() == "ADD_TO").unwrap().memory_access().unwrap();
    assert_eq!((access.reads, access.writes, access.bytes), (true, true, 4));
}

#[test]
fn a_load_folds_into_a_compare_unless_a_store_lies_between() {
    for (stores, expected) in [(false, "CMP_AT"), (true, "CMP %")] {
        let branch = function(Subtarget::new(&CISC), &[Type::I64, I32], |b, values| {
            let loaded = b.load(I32, values[0], word());
            let holds = b.compare(Cond::Ule, loaded, values[1]);
            if stores {
                b.store(values[1], values[0], word());
            }
            let blocks = [b.create_block(), b.create_block()];
            b.branch(holds, blocks[0], blocks[1], None);
            for block in blocks {
                b.switch_to(block);
                b.ret(&values[1..]);
            }
        });
        // The flags serve both branches.
        let counts =
            [expected, "CMP", "BRANCH", "LOAD"].map(|it| branch.to_string().matches(it).count());
        assert_eq!(counts, [1, 1, 2, usize::from(stores)], "{branch}");
    }
}

#[test]
fn a_load_folds_into_a_call_unless_a_store_lies_between() {
    for (stores, expected) in
        [(false, "OPEN CALL_AT CLOSE"), (true, "LOAD_WIDE STORE OPEN CALL CLOSE")]
    {
        let listing = select(&[Type::I64, I32], I32, |b, values| {
            let callee = b.load(Type::I64, values[0], word());
            if stores {
                b.store(values[1], values[0], word());
            }
            b.call(&Signature::new(&[I32], &[I32]), callee, &values[1..])[0]
        });
        assert_eq!(listing.names(), expected);
    }
}

#[test]
fn a_move_is_left_out_after_any_instruction_that_zeroes() {
    for (op, expected) in
        [(Op::ADD, "ADD"), (Op::MUL, "MUL"), (Op::XOR, "XOR MOVE"), (Op::MULHU, "MUL_WIDE MOVE")]
    {
        let listing = select(&[I32, I32], Type::I64, |b, values| {
            let narrow = b.op(op, values);
            b.convert(Op::ZEXT, Type::I64, narrow)
        });
        assert_eq!(listing.names(), format!("{expected} SUBREG_TO_REG"));
    }
}

#[test]
fn a_preference_breaks_a_tie_but_yields_to_a_larger_pattern() {
    for (doubles, expected) in [(false, "INC"), (true, "TWICE_PLUS")] {
        let listing = select(&[I32], I32, |b, values| {
            let one = b.int(I32, 1);
            let value = if doubles { b.op(Op::SHL, &[values[0], one]) } else { values[0] };
            b.op(Op::ADD, &[value, one])
        });
        assert_eq!(listing.names(), expected);
    }
}

/// Gives ten times its argument, from 1 to 5.
pub fn switch(subtarget: Subtarget) -> MachineFunction {
    function(subtarget, &[I32], |b, values| {
        let blocks = [(); 5].map(|()| b.create_block());
        let cases = Vec::from_iter((1..).zip(blocks).map(|(value, block)| Case::new(value, block)));
        b.switch(values[0], &cases, None);
        for (value, block) in (1..).zip(blocks) {
            b.switch_to(block);
            let result = b.int(I32, 10 * value);
            b.ret(&[result]);
        }
    })
}

#[test]
fn the_kind_of_a_jump_table_follows_the_features() {
    for (is_pic, kind) in [(false, "block-address"), (true, "label-difference32")] {
        let mut subtarget = Subtarget::new(&CISC);
        subtarget.set_feature("pic", is_pic).unwrap();
        let function = switch(subtarget);
        assert_eq!((function.jump_table_kind(), function.jump_tables().len()), (Some(kind), 1));
        assert_eq!([1, 4, 5].map(|value| run(&function, &[value])), [10, 40, 50]);
    }
}

#[test]
fn each_operand_says_what_it_asks_of_an_allocator() {
    use {Location::*, RegisterUse::*};
    let function = function(Subtarget::new(&CISC), &[Type::I64, I32], |b, values| {
        let shifted = b.op(Op::SHL, &[values[1], values[1]]);
        let old = b.atomic(
            Op::ATOMIC_SWAP,
            values[0],
            shifted,
            word().ordered(isel_core::Ordering::Relaxed),
        );
        let results = b.call(&Signature::new(&[I32], &[I32]), values[0], &[old]);
        b.ret(&results);
    });
    let find = |name| {
        function.blocks().flat_map(|it| it.instructions()).find(|it| it.name() == name).unwrap()
    };
    let asks = |name| Vec::from_iter(find(name).constraints().map(|it| (it.usage, it.location)));
    let [middle, wide] = [0, 1].map(|index| Class(CISC.classes().nth(index).unwrap()));
    assert_eq!(asks("SHL"), [(Write, Tied(1)), (Read, middle), (Read, Fixed(ECX))]);
    assert_eq!(
        asks("SWAP"),
        [(EarlyWrite, middle), (Temporary, middle), (Read, wide), (Read, middle)]
    );
    assert_eq!(asks("CALL"), [(Read, wide), (Read, Fixed(ECX)), (Write, Fixed(EAX))]);

    let values = |name| Vec::from_iter(find(name).constraints().map(|it| it.value.unwrap()));
    assert_eq!(find("SWAP").operands()[0], Operand::Def(values("CALL")[1]));
    assert_eq!(values("CALL")[2..], values("RET"));
}
