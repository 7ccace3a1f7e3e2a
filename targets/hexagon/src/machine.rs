//! Registers and the runtime. `llc` forms the packets and extends the constants.

isel_macros::patterns! { machine:
    architectures "hexagon";
    pointer 0: i32;
    stack r29, align 8;
    jump_tables "label-difference32", min_cases 5;
    device {
        space 0, aligned 8, up_to 8;
    }

    runtime {
        llc_flags ["-start-after=hexagon-isel", "-hexagon-small-data-threshold=0"];
        frame_register r30;
        frame_records;
        return_register r31;
        triple_end "elf";
        needs [v67];
        fixed_alignment;
        library "__divsi3" as "__hexagon_divsi3";
        library "__udivsi3" as "__hexagon_udivsi3";
        library "__divdi3" as "__hexagon_divdi3";
        library "__udivdi3" as "__hexagon_udivdi3";
        library "__divsf3" as "__hexagon_divsf3";
        library "__muldf3" as "__hexagon_muldf3";
        library "__divdf3" as "__hexagon_divdf3";
    }

    register pc;
    register usr;
    register usr_ovf;
    class intregs: [i32, f32, v4i8, v2i16] = [r0..=r31];
    tuple doubleregs: [i64, f64, v8i8, v4i16, v2i32] = [isub_lo, isub_hi] of intregs, align 2, registers [d0..=d15];
    class intregslow8: [i32] = [r0..=r7];
    class predregs: [flags] = [p0..=p3];
    #[feature(hvx)]
    class hvxvr: [v128i8, v64i16, v32i32] = [v0..=v31];
    tuple hvxwr: [v256i8, v128i16, v64i32] = [vsub_lo, vsub_hi] of hvxvr, align 2, registers [w0..=w15];
    #[feature(hvx)]
    class hvxqr: [v2i512] = [q0..=q3];

    numbers [r0..=r31];
    numbers [p0..=p3];
    numbers [v0..=v31];
    numbers [q0..=q3];
    // The frame pointer and the return address.
    reserved [r30, r31];
    order [r0..=r15, r28, r16..=r27];
    feature reserve_r19 = "reserved-r19";
    #[feature(reserve_r19)] reserved [r19];

    imm Int32: i32;
    imm Int64: i64;
}
