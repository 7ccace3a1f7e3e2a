//! Branches, calls and traps.

use crate::names::feature::GUARDED_JUMPS;

isel_macros::patterns! { control:
    codes Zero { Z = 0, NZ = 1 }
    format Branch(links, words) = [links: 1, 0b00101, words: 26];
    format BranchIf(cond, words) = [0b01010100, words: 19, 0b0, cond: 4];
    format BranchOnZero(sf, op, t, words) = [sf: 1, 0b011010, op: 1, words: 19, t: 5];
    format BranchOnBit(op, t, bit, words) = [bit[5], 0b011011, op: 1, bit[0..5], words: 14, t: 5];
    // It jumps, calls or returns. The last value is for a fixup that only marks it.
    format ToRegister(op, n, zero) = [0b1101011_00, op: 2, 0b11111_000000, n: 5, zero: 5];
    format Break(reason) = [0b11010100_001, reason: 16, 0b00000];
    fixup branch14 = 279, relative [_: 13, value[2..16], _: 5];
    fixup branch19 = 280, relative [_: 8, value[2..21], _: 5];
    fixup jump26 = 282, relative [_: 6, value[2..28]];
    fixup call26 = 283, relative [_: 6, value[2..28]];

    inst B(to: label) = br(to) encodes Branch(0, jump26(to)) | [
        PageOf(x16, page21(to)),
        AddImmediate(1, Sum.ADD, x16, x16, low12(to), 0),
        // A return needs no landing pad.
        { control::ToRegister(out, 2 * i64::from(out.has_feature(GUARDED_JUMPS)), 16, 0) },
    ];
    inst BR(address: gpr64) = br_indirect(address) encodes ToRegister(0, address, 0);

    for (R, T, TOP, GPR) in [(W, i32, 31, gpr32), (X, i64, 63, gpr64)] {
        for (ZERO, COND) in [(Z, eq), (NZ, ne)] {
            inst [<CB ZERO R>](x: GPR, to: label) = brcond(icmp<COND>(x, 0), to)
                encodes BranchOnZero(Wide.R, Zero.ZERO, x, branch19(to));
            // The masked value may have other users, and setting flags would save nothing.
            rule branch_on_masked: brcond(icmp<COND>(masked @ and(_, _), 0), to) => [<CB ZERO R>](masked, to);
            inst [<TB ZERO R>](x: GPR, bit: [<Tested R>], to: label) means brcond(icmp<COND>(and(srl(x, bit), 1), 0), to)
                encodes BranchOnBit(Zero.ZERO, x, bit, branch14(to));
            rule branch_on_bit: brcond(icmp<COND>(and(x, const mask: T), 0), to) if mask.is_power_of_two()
                => [<TB ZERO R>](x, { mask.trailing_zeros() }, to);
        }
        for (ZERO, COND, BOUND) in [(NZ, slt, 0), (Z, sgt, -1), (Z, sge, 0), (NZ, sle, -1)] {
            rule branch_on_sign: brcond(icmp<COND>(x, BOUND), to) => [<TB ZERO R>](x, TOP, to);
        }
    }
    // The low half of a register is tested through its own name.
    imm TestedW: i32 in 0..=31;
    imm TestedX: i64 in 32..=63;
    for (ZERO, COND, SIGN_COND, BOUND) in [(Z, eq, sgt, -1), (NZ, ne, slt, 0)] {
        rule branch_on_low_bit: brcond(icmp<COND>(and(x, const mask: i64), 0), to) if mask.is_power_of_two()
            => [<TB ZERO W>](x.sub_32, { mask.trailing_zeros() }, to);
        for (NARROW, LAST) in [(i8, 7), (i16, 15)] {
            rule branch_on_narrow_sign: brcond(icmp<SIGN_COND>(sext_in<NARROW>(x: i32), BOUND), to) => [<TB ZERO W>](x, LAST, to);
        }
    }

    #[inverse(cond, 1)]
    inst Bcc(cond: Code, to: label, f: nzcv) means brcond(holds(cond, f), to) encodes BranchIf(cond, branch19(to));
    rule branch: brcond(Comparison(cond, f), to) => Bcc(cond, to, f);
    rule branch_on_lowest_bit: brcond(and(x, 1), to) => TBNZW(x, 0, to);
    rule branch_on_truth: brcond(truth, to) => CBNZW(truth, to);

    // llc has no other form that it can write without its pass that compresses tables.
    #[writes(x16)] #[written(register_first)]
    inst SET_TABLE_INDEX as COPY(_index: gpr64) means () encodes [];
    #[reads(x16)] #[clobbers(x16, x17, nzcv)] #[written(without_last)]
    inst BR_JumpTable(table: Int64, index: gpr64) means br_table(index, table)
        encodes [MOVaddr(x16, table, table), LDRSW_scaled_unchanged(x17, x16, index), ADDXrr(x16, x16, x17), BR(x16)];
    rule branch_by_table: br_table(index, table) => {
        SET_TABLE_INDEX(index);
        BR_JumpTable(table, index)
    };
    #[feature(speculation_barriers)] #[priority(1)]
    unsupported unfenced_table: br_table(_, _) => "llc puts no barrier behind that jump";

    // llc's masks follow the flags, so each branch must read them.
    #[feature(masked_speculation)] #[priority(1)] {
        rule masked_branch: brcond(Condition(cond, f), to) => Bcc(cond, to, f);
        unsupported unmasked_table: br_table(_, _) => "llc keeps the mask in x16";
    }

    #[reads(sp)] {
        #[clobbers(sp)] {
            inst ADJCALLSTACKDOWN(bytes: Int32, pushed: Int32 = 0) = call_begin(bytes);
            inst ADJCALLSTACKUP(bytes: Int32, popped: Int32 = 0) = call_end(bytes);
        }
        #[clobbers(lr)] #[writes(sp)] {
            inst BL(callee: Int64) means call(callee) encodes Branch(1, call26(callee));
            inst BLR(callee: gpr64) = call(callee) encodes ToRegister(1, callee, 0);
            // The second return is a jump, and needs a landing pad.
            #[feature(guarded_jumps)] #[priority(1)]
            inst BLR_BTI(callee: gpr64common) = call(returning_twice(callee)) encodes [BLR(callee), Hint(36)];
        }
        inst TCRETURNdi(callee: Int64, _adjustment: Int32 = 0) means tail_call(callee) encodes Branch(0, jump26(callee));
        // A landing pad for calls takes jumps only from x16 and x17, and an epilogue that signs may use x16.
        inst TCRETURNrix17(callee: tcgprx17, _adjustment: Int32 = 0) means tail_call(callee) encodes BR(callee);
        inst TCRETURNri(callee: tcgpr64, _adjustment: Int32 = 0) means tail_call(callee) encodes BR(callee);
    }
    #[feature(guarded_jumps)]
    rule guarded_jump: tail_call(callee) => TCRETURNrix17(callee);
    rule jump: tail_call(callee) => TCRETURNri(callee);
    #[feature(no_plt)] {
        rule call_without_plt: call(symbol s) if !s.is_local() => BLR(symbol s);
        rule jump_without_plt: tail_call(symbol s) if !s.is_local() => TCRETURNrix17(symbol s);
    }
    rule call_symbol: call(symbol callee) if !callee.is_eager() => BL(callee);
    rule tail_call_symbol: tail_call(symbol callee) if !callee.is_eager() => TCRETURNdi(callee);
    #[duty(twice_returning_callee)]
    op returning_twice(callee: ptr) -> ptr means callee;
    rule returning_twice: returning_twice(callee) => callee;

    #[duty(plain_address)]
    op without_signature(address: ptr) -> ptr;
    inst XPACLRI(address: lr) -> lr = without_signature(address) encodes Hint(7);

    inst RET_ReallyLR() = ret() encodes ToRegister(2, lr, 0);

    inst BRK(reason: Int32 = 1) = trap() encodes Break(reason);
    inst BRK_debug as BRK(reason: Int32 = 0xf000) = debug_trap() encodes Break(reason);
    // A handler reads the kind of the check from the instruction.
    #[intrinsic("llvm.ubsantrap")] #[effect(other)]
    op sanitizer_trap(check: const i32) means trap();
    inst BRK_coded as BRK(reason: Int32) means sanitizer_trap(reason) encodes Break(reason);
    rule sanitizer_trap: sanitizer_trap(const check) => BRK_coded({ 0x5500 | check.unsigned() & 0xff });
}
