//! What the back half needs to make frames and objects.

use crate::arithmetic::{arithmetic, constant};
use isel_core::encode::Encoder;

isel_macros::patterns! { frame:
    native {
        elf_machine 183;
        dwarf [x0..=x28, fp, lr, sp];
        dwarf [q0..=q31] from 64;
        return_address lr;
        frame_pointer fp;
        scratch [x16];
        sinks [wzr, xzr];
        function_align 4;
        instruction_bytes 4;
        mapping_symbol "$x";
        property 0xc000_0000 [guarded_jumps, signed_returns, guarded_stack];
        signs_leaves [signed_leaves];
    }
    // Far jumps and jump tables need it too.
    #[feature(native)]
    reserved [x16];

    fixup absolute64 = 257, low [value: 64];
    fixup absolute32 = 258, absolute [value: 32];
    fixup absolute16 = 259, absolute [value: 16];
    fixup relative64 = 260, relative [value: 64];
    fixup relative32 = 261, relative [value: 32];
    fixup relative16 = 262, relative [value: 16];

    imm Page: i64 in 16..=4096 step 16;
    step offset(to: gpr64sp, base: gpr64sp, bytes: Int64, scratch: gpr64common)
        encodes { offset(out, to.value(), base.value(), bytes.value(), scratch.value()) };
    step align(mask: Int64, scratch: gpr64common) encodes [MOVXsp(scratch, sp), ANDXri(sp, scratch, mask)];
    step probe(limit: gpr64common, bytes: Page) encodes [
        again: { offset(out, 31, 31, -bytes.value(), 0) },
        STRXui(xzr, sp, 0),
        AddExtended(1, Sum.SUBS, xzr, sp, limit, 24),
        Bcc(1, again),
    ];

    // The stack pointer stays a multiple of 16.
    for (CLASS, SINGLE, PAIR) in [(gpr64, X, 0b100), (fpr64, D, 0b011)] {
        step push(x: CLASS) encodes Unscaled(Load.SINGLE - 1, x, sp, -16, 0b11);
        step pop(x: CLASS) encodes Unscaled(Load.SINGLE, x, sp, 16, 0b01);
        step push(low: CLASS, high: CLASS) encodes Pair(PAIR, 0b110, low, high, sp, -2);
        step pop(low: CLASS, high: CLASS) encodes Pair(PAIR, 0b011, low, high, sp, 2);
    }

    for (CLASS, KIND, BYTES) in [(gpr32, 0b000, 4), (gpr64, 0b100, 8), (fpr32, 0b001, 4), (fpr64, 0b011, 8), (fpr128, 0b101, 16)] {
        for (STEP, MODE) in [(load_pair, 0b101), (store_pair, 0b100)] {
            // An offset that is no multiple of the size comes out too large for its field.
            step STEP(low: CLASS, high: CLASS, base: gpr64sp, offset: Int64)
                encodes Pair(KIND, MODE, low, high, base, { if offset.value() % BYTES == 0 { offset.value() / BYTES } else { i64::MAX } });
        }
    }

    #[feature(guarded_jumps)] {
        step call_pad() encodes Hint(34);
        step jump_pad() encodes Hint(36);
        step table_pad() encodes Hint(36);
    }
    #[feature(signed_returns)] {
        step sign_return() encodes Hint(25);
        step check_return() encodes Hint(29);
    }
}

/// It writes `to` only once, since that may be the stack pointer.
fn offset(out: &mut Encoder, to: i64, base: i64, bytes: i64, scratch: i64) {
    const UNSIGNED_DOUBLEWORD: i64 = 3 << 3;
    let (operation, amount) = (if bytes < 0 { 2 } else { 0 }, bytes.abs());
    match (amount >> 12, amount & 0xfff) {
        (0, low) => arithmetic::AddImmediate(out, 1, operation, to, base, low, 0),
        (high @ ..4096, 0) => arithmetic::AddImmediate(out, 1, operation, to, base, high, 1),
        (high @ ..4096, low) => {
            arithmetic::AddImmediate(out, 1, operation, scratch, base, high, 1);
            arithmetic::AddImmediate(out, 1, operation, to, scratch, low, 0)
        }
        _ => {
            constant(out, 64, scratch, amount);
            arithmetic::AddExtended(out, 1, operation, to, base, scratch, UNSIGNED_DOUBLEWORD)
        }
    }
}
