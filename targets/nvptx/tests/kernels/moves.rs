//! Values of many types keep their bytes through memory, arguments and results.

use crate::{defined, launch, programs, run};
use isel_eval::Argument;

/// Each type, and the number of its bytes. None has padding before its end.
const TYPES: [(&str, usize); 21] = [
    ("i8", 1),
    ("i16", 2),
    ("half", 2),
    ("i24", 3),
    ("float", 4),
    ("i40", 5),
    ("double", 8),
    ("i128", 16),
    ("ptr", 8),
    ("<2 x half>", 4),
    ("<3 x half>", 6),
    ("<8 x half>", 16),
    ("<3 x i8>", 3),
    ("<16 x i8>", 16),
    ("<4 x i16>", 8),
    ("<3 x float>", 12),
    ("<8 x i32>", 32),
    ("<4 x double>", 32),
    ("{ double, i32, i16, i8 }", 15),
    ("<{ i8, i32, <2 x i16> }>", 9),
    ("[3 x <2 x float>]", 24),
];

fn bytes(size: usize) -> Vec<u8> {
    (0..size as u8).map(|index| index.wrapping_mul(37).wrapping_add(0x81)).collect()
}

/// `body` gets the address `%from`, and must store what it finds there at `%to`.
#[track_caller]
fn copies(outside: &str, body: &str, size: usize) {
    let text = format!(
        "{outside}\ndefine ptx_kernel void @k(ptr addrspace(1) %to, ptr addrspace(1) %from) {{\n{body}\nret void\n}}"
    );
    let arguments = [Argument::Buffer(vec![None; size]), Argument::Buffer(defined(bytes(size)))];
    for program in programs(&text) {
        assert_eq!(run(&program, &launch(&arguments)), defined(bytes(size)), "{text}");
    }
}

#[test]
fn through_each_address_space_at_each_alignment() {
    for ((ty, size), align) in
        TYPES.into_iter().flat_map(|ty| [1, 2, 4, 8, 32].map(|align| (ty, align)))
    {
        let body = format!(
            "%slot = alloca [32 x i8], align 32
            %local = addrspacecast ptr %slot to ptr addrspace(5)
            %a = load {ty}, ptr addrspace(1) %from, align {align}
            store {ty} %a, ptr addrspace(3) @shared, align {align}
            %b = load {ty}, ptr addrspacecast (ptr addrspace(3) @shared to ptr), align {align}
            store volatile {ty} %b, ptr %slot, align {align}
            %c = load {ty}, ptr addrspace(5) %local, align {align}
            store {ty} %c, ptr addrspace(1) %to, align {align}"
        );
        copies("@shared = addrspace(3) global [32 x i8] undef, align 32", &body, size);
    }
}

#[test]
fn through_direct_and_indirect_calls() {
    for (ty, size) in TYPES {
        let functions = format!(
            "define {ty} @second(i8 %first, {ty} %x) {{ ret {ty} %x }}
            define {ty} @through(ptr %callee, ptr byval({ty}) %copy) {{
                %x = load {ty}, ptr %copy, align 1
                store i8 0, ptr %copy
                %y = call {ty} %callee(i8 1, {ty} %x)
                ret {ty} %y
            }}"
        );
        let body = format!(
            "%slot = alloca {ty}
            %a = load {ty}, ptr addrspace(1) %from, align 1
            store {ty} %a, ptr %slot
            %first = call {ty} @through(ptr @second, ptr byval({ty}) %slot)
            %b = call {ty} @through(ptr @second, ptr byval({ty}) %slot)
            %c = call {ty} @second(i8 2, {ty} %b)
            store {ty} %c, ptr addrspace(1) %to, align 1"
        );
        copies(&functions, &body, size);
    }
}

#[test]
fn as_arguments_of_a_kernel() {
    for (ty, size) in TYPES {
        let text = format!(
            "define ptx_kernel void @k(ptr addrspace(1) %to, i8 %first, {ty} %x) {{
                store {ty} %x, ptr addrspace(1) %to, align 1
                ret void
            }}"
        );
        let arguments = [
            Argument::Buffer(vec![None; size]),
            Argument::Value(vec![1]),
            Argument::Value(bytes(size)),
        ];
        for program in programs(&text) {
            assert_eq!(run(&program, &launch(&arguments)), defined(bytes(size)), "{ty}");
        }
    }
}

#[test]
fn a_narrow_argument_is_extended_as_it_says() {
    let functions = "define i32 @whole(i32 %x) { ret i32 %x }";
    let text = format!(
        "{functions}\ndefine ptx_kernel void @k(ptr addrspace(1) %to, i8 %x) {{
            %signed = call i32 @whole(i8 signext %x)
            %unsigned = call i32 @whole(i8 zeroext %x)
            %sum = add i32 %signed, %unsigned
            store i32 %sum, ptr addrspace(1) %to
            ret void
        }}"
    );
    let arguments = [Argument::Buffer(vec![None; 4]), Argument::Value(vec![0xfe])];
    assert_eq!(
        run(&programs(&text)[1], &launch(&arguments)),
        defined((-2i32 + 0xfe).to_le_bytes())
    );
}
