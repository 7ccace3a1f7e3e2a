//! Addresses, loads and stores.

use crate::encoding::sign_and_size;
use isel_core::ThreadModel;

isel_macros::patterns! { memory:
    relocation got(address) = "arm-got" means address;

    #[ends("14, $noreg")]
    inst LEApcrel(address: Int32) -> gprnopc means address;
    #[assembly("movw $0, :lower16:$1\nmovt $0, :upper16:$1")]
    inst BLOCK_ADDRESS(address: Int32) -> gprnopc means address;
    rule pooled_address: symbol s if s.is_pooled() => LEApcrel(s);
    #[feature(pic)] {
        #[assembly("movw $0, :lower16:($1-(1f+8))\nmovt $0, :upper16:($1-(1f+8))\n1: add $0, pc, $0")]
        inst NEAR_BLOCK_ADDRESS(address: Int32) -> gprnopc means address;
        inst LDRLIT_ga_pcrel(address: Int32) -> gprnopc means address;
        inst LDRLIT_ga_pcrel_ldr(address: Int32) -> gprnopc means address;
        rule near_block_address: symbol s if s.is_block() => NEAR_BLOCK_ADDRESS(s);
        rule near_address: symbol s if s.is_local() => LDRLIT_ga_pcrel(s);
        rule listed_address: symbol s => LDRLIT_ga_pcrel_ldr(got(s));
    }
    rule block_address: symbol s if s.is_block() => BLOCK_ADDRESS(s);
    rule address: symbol s => MOVi32imm(s);

    #[assembly("ldr $0, 1f\nb 2f\n1: .long $1(TPOFF)\n2:")]
    inst THREAD_OFFSET(variable: Int32) -> gprnopc opaque "the linker lays out thread-local storage";
    #[intrinsic("llvm.thread.pointer")]
    op thread_pointer() -> i32;
    for (REGISTER, NUMBER) in [(tpidrurw, 2), (tpidruro, 3), (tpidrprw, 4)] {
        #[feature(REGISTER)] #[ends("14, $noreg")]
        inst [<READ_ REGISTER>] as MRC(unit: Int32 = 15, a: Int32 = 0, n: Int32 = 13, m: Int32 = 0, b: Int32 = NUMBER) -> gprnopc
            = thread_pointer();
    }
    #[clobbers(r12, lr, cpsr)] #[reads(sp)]
    inst TPsoft() -> r0 = thread_pointer();
    rule local_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::LocalExec)
        => ADDrr(thread_pointer(), THREAD_OFFSET(s));
    #[assembly("ldr $0, 1f\n3: ldr $0, [pc, $0]\nb 2f\n1: .long $1(GOTTPOFF)+(1b-3b-8)\n2:")]
    inst LISTED_THREAD_OFFSET(variable: Int32) -> gprnopc opaque "the linker lays out thread-local storage";
    rule initial_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::InitialExec)
        => ADDrr(thread_pointer(), LISTED_THREAD_OFFSET(s));
    unsupported dynamic: thread_local(_) => "a shared library needs `-ftls-model=initial-exec`";

    imm Offset12: i32 in -4095..=4095;
    imm Offset8(offset): i32 in -255..=255 => { sign_and_size(offset.signed()) };
    imm WordOffset(offset): i32 in -1020..=1020 step 4 => { sign_and_size(offset.signed() / 4) };
    imm IndexShift(n): i32 in 1..=31 => { n | 2 << 13 };

    #[ends("14, $noreg")] {
        for (K, LOAD, STORE) in [(R, load, store), (RB, load_u8, store_8)] {
            inst [<LD K i12>](base: gprnopc | slot, offset: Offset12) -> gprnopc means LOAD(add(base, offset));
            inst [<LD K rs>](base: gprnopc, index: gprnopc, n: IndexShift) -> gprnopc = LOAD(add(base, shl(index, n)));
            inst [<LD K rr>] as [<LD K rs>](base: gprnopc, index: gprnopc, n: Int32 = 0) -> gprnopc = LOAD(add(base, index));
            inst [<LD K rn>] as [<LD K rs>](base: gprnopc, index: gprnopc, n: Int32 = 4096) -> gprnopc = LOAD(sub(base, index));
            rule load: LOAD(Displaced(base, offset)) => [<LD K i12>](base, offset);

            inst [<ST K i12>](x: gprnopc, base: gprnopc | slot, offset: Offset12) means STORE(x, add(base, offset));
            inst [<ST K rs>](x: gprnopc, base: gprnopc, index: gprnopc, n: IndexShift) = STORE(x, add(base, shl(index, n)));
            inst [<ST K rr>] as [<ST K rs>](x: gprnopc, base: gprnopc, index: gprnopc, n: Int32 = 0) = STORE(x, add(base, index));
            rule store: STORE(x, Displaced(base, offset)) => [<ST K i12>](x, base, offset);
        }

        for (NAME, LOAD) in [(LDRH, load_u16), (LDRSH, load_s16), (LDRSB, load_s8)] {
            inst NAME(base: gprnopc | slot, index: gprnopc = noreg, offset: Offset8) -> gprnopc means LOAD(add(base, offset));
            inst [<NAME rr>] as NAME(base: gprnopc, index: gprnopc, offset: Int32 = 0) -> gprnopc = LOAD(add(base, index));
            rule load_narrow: LOAD(Displaced(base, offset)) => NAME(base, offset);
        }
        inst STRH(x: gprnopc, base: gprnopc | slot, index: gprnopc = noreg, offset: Offset8) means store_16(x, add(base, offset));
        inst STRHrr as STRH(x: gprnopc, base: gprnopc, index: gprnopc, offset: Int32 = 0) = store_16(x, add(base, index));
        rule store_half: store_16(x, Displaced(base, offset)) => STRH(x, base, offset);

        for (F, FPR) in [(S, spr), (D, dpr_vfp2)] {
            inst [<VLDR F>](base: gprnopc | slot, offset: WordOffset) -> FPR means load(add(base, offset));
            inst [<VSTR F>](x: FPR, base: gprnopc | slot, offset: WordOffset) means store(x, add(base, offset));
            rule load_float: load(Displaced(base, offset)) => [<VLDR F>](base, offset);
            rule store_float: store(x, Displaced(base, offset)) => [<VSTR F>](x, base, offset);
        }
    }

    // `llc` makes a loop of it, which unlike a call may stand within a call's sequence.
    #[duty(copy_argument)] #[effect(other)]
    op copy_argument(to: ptr, from: ptr, length: i32, alignment: const i32);
    #[effect(other)] #[clobbers(cpsr)]
    inst COPY_STRUCT_BYVAL_I32(to: gprnopc, from: gprnopc, length: Int32, alignment: Int32) means copy_argument(to, from, length, alignment);
    rule long_argument: copy_argument(to, from, const length, alignment) if length.unsigned() > 64
        => COPY_STRUCT_BYVAL_I32(to, from, length, alignment);
    unsupported short_argument: copy_argument(_, _, _, _) => "a few accesses are better";
}
