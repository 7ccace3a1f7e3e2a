//! The hook of a convention, on a target that passes values as x86-64's System V does.

use isel_core::{Assigner, Form, Type, ValueKind};
use isel_core::{
    Builder, Dag, Error, ErrorKind, Global, Parameter, Selector, Signature, Subtarget, Value,
};
use names::register::{AL, EDI, RAX, RBX, RDI, RDX, XMM0};

isel_macros::patterns! { machine:
    stack rsp, align 16;
    subreg low8 = 0..8;
    subreg low32 = 0..32;
    class bytes: [i8] = [al, dl, cl, dil, sil, bl, spl];
    class words: [i32] = [eax, edx, ecx, edi, esi, ebx, esp] { low8: bytes }
    class longs: [i64] = [rax, rdx, rcx, rdi, rsi, rbx, rsp] { low32: words }
    class vectors: [f64] = [xmm0..=xmm3];

    for NAME in [
        system_v, declared, named_registers, placed_twice, placed_late, wrong_count, wrong_class, colliding,
        overwriting, preserved_result, endless, narrowed, result_by_address, odd_alignment, refusing,
    ] {
        convention NAME {
            arguments i32: [edi, esi, edx], i64: [rdi, rsi, rdx];
            arguments f64: [xmm0, xmm1];
            results i32: [eax, edx], i64: [rax, rdx];
            results f64: [xmm0];
            assign NAME;
            preserved kept [rbx];
            va_list [next_offset(0), next_offset(1), stack, saved(0, 48)];
        }
    }

    imm Any: i64;
    imm Word: i32;
    imm Byte: i8;
    inst MOV8(c: Byte) -> bytes = c;
    inst MOV32(c: Word) -> words = c;
    inst MOV64(c: Any) -> longs = c;
    inst MOVSX(x: bytes) -> words = sext(x);
    inst MOVZX(x: bytes) -> words = zext(x);
    rule low_byte: trunc(x: i32): i8 => x.low8;
    inst ADD(a: longs, b: Any) -> longs = add(a, b);
    inst LEA(base: longs | slot) -> longs means base;
    rule slot: slot s => LEA(s);
    for (T, CLASS) in [(i32, words), (i64, longs), (f64, vectors)] {
        inst [<LOAD_ T>](base: longs | slot, offset: Any) -> CLASS means load(add(base, offset));
        inst [<STORE_ T>](x: CLASS, base: longs | slot, offset: Any) means store(x, add(base, offset));
        rule load: load(address): T => [<LOAD_ T>](address, 0);
        rule store: store(x: T, address) => [<STORE_ T>](x, address, 0);
        rule store_beyond: store(x: T, add(base, const offset)) => [<STORE_ T>](x, base, offset);
    }
    inst CALL(callee: Any) means call(callee);
    rule call: call(symbol callee) => CALL(callee);
    inst JUMP(callee: Any) means tail_call(callee);
    rule jump: tail_call(symbol callee) => JUMP(callee);
    inst ENTER(size: Word) = call_begin(size);
    inst LEAVE(size: Word) = call_end(size);
    inst RET() = ret();
}

#[allow(deprecated, reason = "it selects only what calls need")]
mod toy {
    use super::*;
    isel_macros::target! { #[under_construction] #[names(names)] pub static TOY = "toy" { machine } }
}
use toy::{TOY, names};

fn system_v(call: &mut Assigner) {
    call.return_address_in(RAX);
    while let Some(value) = call.next_value() {
        let is_argument = value.kind != ValueKind::Result;
        match value.ty() {
            Type::I1 | Type::I8 | Type::I16 => call.pass_as(Form::Extended(Type::I32)),
            // It is never split between registers and the stack.
            Type::I128 if is_argument && call.free_registers(Type::I64) < 2 => call.on_stack(16),
            _ => {}
        }
    }
    if call.signature().variadic.is_some() {
        let used = 2 - call.free_registers(Type::F64);
        call.set_register(AL, Type::I8, used as i64);
    }
}

fn declared(_: &mut Assigner) {}

/// The first argument takes the last register, and its result lies in the second.
fn named_registers(call: &mut Assigner) {
    for register in [RDX, RDX] {
        call.next_value();
        call.in_registers(&[register]);
    }
}

macro_rules! misusing {
    ($($name:ident |$call:ident| $body:block)*) => {$(
        fn $name($call: &mut Assigner) {
            $call.next_value();
            $body
        }
    )*};
}

// The value at hand is the result.
misusing! {
    placed_twice |call| { call.in_registers(&[RAX]); call.in_registers(&[RDX]) }
    placed_late |call| { while call.next_value().is_some() {} call.on_stack(8) }
    wrong_count |call| { call.in_registers(&[RAX, RDX]) }
    wrong_class |call| { call.in_registers(&[XMM0]) }
    colliding |call| { call.next_value(); call.next_value(); call.in_registers(&[RDI]) }
    overwriting |call| { call.set_register(EDI, Type::I32, 1) }
    preserved_result |call| { call.in_registers(&[RBX]) }
    narrowed |call| { call.pass_as(Form::Extended(Type::I32)) }
    result_by_address |call| { call.pass_as(Form::Address) }
    odd_alignment |call| { call.next_value(); call.on_stack(12) }
    refusing |call| { call.refuse("not today") }
}

fn endless(call: &mut Assigner) {
    while let Some(value) = call.next_value() {
        call.pass_as(Form::Parts(if value.ty() == Type::I64 { Type::F64 } else { Type::I64 }));
    }
}

fn signature(convention: &str, parameters: &[Type], results: &[Type]) -> Signature {
    let mut signature = Signature::new(parameters, results);
    signature.convention = TOY.convention(convention).unwrap();
    signature
}

/// The verified instructions of a function, one on a line.
fn select(
    signature: &Signature,
    build: impl FnOnce(&mut Builder, &[Value]),
) -> Result<String, Error> {
    let (mut dag, mut selector) = (Dag::new(), Selector::new());
    let mut builder = Builder::new(&mut dag, Subtarget::new(&TOY), signature);
    let parameters = builder.parameters().to_vec();
    build(&mut builder, &parameters);
    builder.finish()?;
    let function = selector.select(&mut dag)?;
    function.verify()?;
    let instructions = function.blocks().flat_map(|block| block.instructions());
    Ok(instructions.map(|instruction| format!("{instruction}\n")).collect())
}

/// A function that calls another with its own parameters, and returns what that does.
fn relay(signature: &Signature) -> Result<String, Error> {
    select(signature, |builder, parameters| {
        let callee = builder.global(Global::new(0));
        let results = builder.call(signature, callee, parameters);
        builder.ret(&results);
    })
}

/// A function that calls one of this signature with the arguments 1, 2 and so on.
fn call(callee: &Signature) -> String {
    let build = |builder: &mut Builder, _: &[Value]| {
        let argument = |(number, parameter): (i64, &Parameter)| builder.int(parameter.ty(), number);
        let arguments: Vec<_> = (1..).zip(&callee.parameters).map(argument).collect();
        let address = builder.global(Global::new(0));
        builder.call(callee, address, &arguments);
        builder.ret(&[]);
    };
    select(&signature("system_v", &[], &[]), build).unwrap()
}

#[test]
fn a_wide_integer_lies_wholly_in_registers_or_on_the_stack() {
    use Type as T;
    let parameters = [T::I64, T::I64, T::I128, T::I64, T::I64, T::I128];
    insta::assert_snapshot!(call(&signature("system_v", &parameters, &[])));
    let fitting = call(&signature("system_v", &[T::I64, T::I128], &[]));
    assert!(fitting.contains("$rsi") && !fitting.contains("STORE"), "{fitting}");
    let split = call(&signature("declared", &parameters[..3], &[]));
    assert_eq!(split.matches("STORE").count(), 1, "{split}");
}

#[test]
fn narrow_integers_are_extended_though_they_have_a_class() {
    let mut caller = signature("system_v", &[Type::I8; 2], &[Type::I8]);
    let mut callee = caller.clone();
    callee.parameters =
        vec![Parameter::new(Type::I8).sign_extended(), Parameter::new(Type::I8).zero_extended()];
    caller.results[0] = caller.results[0].sign_extended();
    let build = |builder: &mut Builder, parameters: &[Value]| {
        let address = builder.global(Global::new(0));
        let results = builder.call(&callee, address, parameters);
        builder.ret(&results);
    };
    insta::assert_snapshot!(select(&caller, build).unwrap());
}

#[test]
fn a_variadic_call_counts_its_vector_registers() {
    let mut variadic = signature("system_v", &[Type::F64, Type::I64], &[]);
    variadic.variadic = Some(1);
    let build = |builder: &mut Builder, parameters: &[Value]| {
        let callee = builder.global(Global::new(0));
        builder.call(&variadic, callee, parameters);
        builder.ret(&[]);
    };
    insta::assert_snapshot!(
        select(&signature("system_v", &[Type::F64, Type::I64], &[]), build).unwrap()
    );
    assert!(!call(&signature("system_v", &[Type::I64], &[])).contains("$al"));
}

#[test]
fn the_address_of_a_result_comes_back() {
    let mut declared = signature("system_v", &[Type::I64], &[]);
    declared.parameters[0] = declared.parameters[0].result_address(24);
    insta::assert_snapshot!(select(&declared, |builder, _| builder.ret(&[])).unwrap());
    let hidden = signature("system_v", &[Type::I64], &[Type::I64; 3]);
    insta::assert_snapshot!(select(&hidden, |builder, x| builder.ret(&[x[0]; 3])).unwrap());
}

#[test]
fn only_a_callee_that_gives_back_the_same_address_is_jumped_to() {
    let mut signature = signature("system_v", &[Type::I64; 2], &[]);
    signature.parameters[0] = signature.parameters[0].result_address(24);
    for (order, is_jump) in [([0, 1], true), ([1, 0], false)] {
        let build = |builder: &mut Builder, parameters: &[Value]| {
            let (callee, arguments) =
                (builder.global(Global::new(0)), order.map(|it| parameters[it]));
            if !builder.tail_call(&signature, callee, &arguments, false) {
                builder.ret(&[]);
            }
        };
        assert_eq!(select(&signature, build).unwrap().contains("JUMP"), is_jump);
    }
}

#[test]
fn a_list_holds_the_offsets_of_the_next_registers() {
    let mut signature = signature("system_v", &[Type::I64, Type::F64], &[]);
    signature.variadic = Some(2);
    let build = |builder: &mut Builder, parameters: &[Value]| {
        builder.va_start(parameters[0]);
        builder.ret(&[]);
    };
    insta::assert_snapshot!(select(&signature, build).unwrap());
}

#[test]
fn forwarding_keeps_the_count_of_vector_registers() {
    let mut signature = signature("system_v", &[Type::I64], &[]);
    (signature.variadic, signature.forwards_unnamed, signature.ignores_unnamed) =
        (Some(1), true, true);
    let build = |builder: &mut Builder, parameters: &[Value]| {
        let callee = builder.global(Global::new(0));
        assert!(builder.tail_call(&signature, callee, parameters, true));
    };
    insta::assert_snapshot!(select(&signature, build).unwrap());
}

#[test]
fn later_values_keep_clear_of_a_named_register() {
    insta::assert_snapshot!(
        relay(&signature("named_registers", &[Type::I64; 2], &[Type::I64])).unwrap()
    );
}

#[test]
fn a_wrong_use_is_an_error() {
    for (convention, message) in [
        ("placed_twice", "`in_registers` needs a value at hand that has no place yet"),
        ("placed_late", "`on_stack` needs a value at hand that has no place yet"),
        ("wrong_count", "i64 does not fill 2 registers"),
        ("wrong_class", "xmm0 cannot hold i64"),
        ("colliding", "two values lie in rdi"),
        ("overwriting", "two values lie in edi"),
        ("preserved_result", "a result lies in rbx, which calls preserve"),
        ("endless", "the forms of i64 lead to no register"),
        ("narrowed", "i64 (Result) cannot pass as `Extended(i32)`"),
        ("result_by_address", "i64 (Result) cannot pass as `Address`"),
        ("odd_alignment", "12 is no alignment"),
    ] {
        let error = relay(&signature(convention, &[Type::I64; 2], &[Type::I64])).unwrap_err();
        let expected = format!("in the hook of convention `{convention}`: {message}");
        assert!(error.to_string().contains(&expected), "{convention}: {error}");
        assert_eq!(error.kind(), ErrorKind::Misuse);
    }
    let refusal = relay(&signature("refusing", &[], &[])).unwrap_err();
    assert!(refusal.to_string().contains("not today") && refusal.kind() == ErrorKind::Unsupported);
}

#[test]
fn the_manual_shows_this_hook() {
    let manual = include_str!("../../../docs/conventions.md");
    let example = manual.split("```rust\n").find(|block| block.starts_with("fn system_v")).unwrap();
    assert!(include_str!("conventions.rs").contains(example.split("```").next().unwrap()));
}
