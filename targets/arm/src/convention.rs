//! The calling conventions.

use isel_core::{Assigner, Form, Type, ValueKind};

isel_macros::patterns! { conventions:
    convention c, arm_aapcs_vfpcc {
        words [r0..=r3];
        arguments f32: [s0..=s15], f64: [d0..=d7], v2f64: [q0..=q3];
        results i32: [r0..=r3];
        results f32: [s0..=s15], f64: [d0..=d7], v2f64: [q0..=q3];
        backfill;
        even_pairs;
        whole_arrays;
        whole_structs;
        refuses [f128];
        assign crate::convention::assign;
        preserved csr_aapcs [r4..=r11, lr, d8..=d15];
        va_list [stack];
        variadic arm_aapcscc;
    }

    convention tailcc {
        words [r0..=r3];
        arguments f32: [s0..=s15], f64: [d0..=d7], v2f64: [q0..=q3];
        results i32: [r0..=r3];
        results f32: [s0..=s15], f64: [d0..=d7], v2f64: [q0..=q3];
        backfill;
        even_pairs;
        whole_arrays;
        whole_structs;
        refuses [f128];
        assign crate::convention::assign_tail;
        preserved csr_aapcs [r4..=r11, lr, d8..=d15];
    }

    convention arm_aapcscc, preserve_mostcc, preserve_allcc {
        words [r0..=r3];
        results i32: [r0..=r3];
        even_pairs;
        whole_arrays;
        refuses [f128];
        assign crate::convention::assign;
        preserved csr_aapcs [r4..=r11, lr, d8..=d15];
        va_list [stack];
        // MIR cannot reserve the space below the arguments where the registers are saved. So the function starts
        // with `ldr ip, [pc]; add pc, pc, ip`, and is called back from a frame that unwinders know.
        variadic_prologue [0xe59fc000, 0xe08ff00c], pushes 24, through "
            .arm
            .weak __aeabi_unwind_cpp_pr0
            .fnstart
            1: .pad #16
            sub sp, sp, #16
            .save {r4, lr}
            push {r4, lr}
            adr lr, 1b
            sub ip, lr, ip
            blx ip
            pop {r4, lr}
            add sp, sp, #16
            bx lr
            .fnend";
    }
}

pub(crate) fn assign(call: &mut Assigner) {
    let mut split = None;
    while let Some(value) = call.next_value() {
        let ty = value.ty();
        if let Some(vector) = split {
            start_lanes(call, vector);
        }
        let has_word_lanes =
            matches!(call.form(), Form::Parts(lane) if lane.is_int() && lane.bits() <= 32);
        split = (has_word_lanes && ty.bytes() > 4 && value.kind != ValueKind::Result).then_some(ty);
        if ty == Type::F16 {
            call.pass_as(Form::Parts(Type::F32));
        } else if ty.is_vector()
            && ty.bits() == 64
            && call.has_class(ty)
            && value.kind != ValueKind::Result
        {
            // Unlike a vector's, the load or store of a double has an offset.
            call.pass_as(Form::Parts(Type::F64));
        }
        if value.parameter.members().is_some_and(|count| !stay_together(ty, count)) {
            call.separate_members();
        }
    }
}

pub(crate) fn assign_tail(call: &mut Assigner) {
    assign(call);
    if call.uses_stack() {
        call.refuse("with `tailcc`, the callee pops arguments on the stack, which MIR cannot say");
    }
}

/// At the first lane of a vector that passes lane by lane, which keeps the vector's alignment.
fn start_lanes(call: &mut Assigner, vector: Type) {
    // A block lies partly in registers only if it is the first thing on the stack.
    let leaves_registers = stay_together(vector, 1) && call.uses_stack();
    let free = call.free_registers(Type::I32);
    let skipped = if leaves_registers { free } else { free % 2 };
    (0..skipped).for_each(|_| call.skip_register(Type::I32));
    if skipped == free {
        call.on_stack(8);
    }
}

/// Integers do, and the members of what the standard calls a homogeneous aggregate.
fn stay_together(member: Type, count: u32) -> bool {
    let is_base = match member {
        Type::F32 | Type::F64 => true,
        _ => member.is_vector() && matches!(member.bits(), 64 | 128),
    };
    member.is_int() || (is_base && count <= 4)
}
