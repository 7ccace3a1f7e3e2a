//! The constant buffers, and what a kernel is told about its launch.

isel_macros::patterns! { constants:
    // A kernel's arguments are in buffer 0 too.
    for (SPACE, BUFFER) in [
        (7, 0), (8, 0), (9, 1), (10, 2), (11, 3), (12, 4), (13, 5), (14, 6), (15, 7),
        (16, 8), (17, 9), (18, 10), (19, 11), (20, 12), (21, 13), (22, 14), (23, 15),
    ] {
        imm [<Selector SPACE>](address): i32 in 0..=65532 step 4 => { 4 * (512 + (BUFFER << 12)) + address.unsigned() / 4 };
        #[no_memory_operand]
        inst [<CONST_COPY_ SPACE>] as CONST_COPY(address: [<Selector SPACE>]) -> r600_reg32
            = load<plain, space = SPACE>(address);
    }

    for (SPACE, BUFFER) in [
        (8, 0), (9, 1), (10, 2), (11, 3), (12, 4), (13, 5), (14, 6), (15, 7),
        (16, 8), (17, 9), (18, 10), (19, 11), (20, 12), (21, 13), (22, 14), (23, 15),
    ] {
        #[no_memory_operand]
        inst [<TEX_VTX_CONSTBUF_ SPACE>] as TEX_VTX_CONSTBUF(row: r600_treg32_x, offset: Int = 0, buffer: Int = BUFFER) -> r600_reg128
            means load<space = SPACE>(shl(row, 4));
        rule row: load<plain, space = SPACE>(address): T => [<TEX_VTX_CONSTBUF_ SPACE>](srl(address, 4));
        for (ROW, LANE) in [(v4i32, i32), (v4f32, f32)] {
            expand fixed_row: load<plain, space = SPACE>(const address): ROW if address.unsigned() <= 65520 => build_vector(
                load(address): LANE, load(add(address, 4)): LANE, load(add(address, 8)): LANE, load(add(address, 12)): LANE,
            );
        }
        expand word_of_row: load<plain, space = SPACE>(address): i32 => {
            let row = load(and(address, -16)): v4i32;
            let is_even = icmp<eq>(and(address, 4), 0);
            let low = select(is_even, extract(row, 0): i32, extract(row, 1): i32);
            let high = select(is_even, extract(row, 2): i32, extract(row, 3): i32);
            select(icmp<eq>(and(address, 8), 0), low, high)
        };
        expand float_of_row: load<plain, space = SPACE>(address): f32 => bitcast(load(address): i32);
        for (NARROW, MASK) in [(i8, 0xff), (i16, 0xffff)] {
            expand part_of_row: load<NARROW, plain, space = SPACE>(address): i32
                => and(srl(load(and(address, -4)): i32, bit_in_word(address)), MASK);
        }
    }

    for (AXIS, DIMENSION) in [(x, 0), (y, 1), (z, 2)] {
        for (INPUT, NAME) in [
            (local_id, tidig), (group_id, tgid), (group_count, ngroups), (global_size, "global.size"), (local_size, "local.size"),
        ] {
            #[intrinsic("llvm.r600.read", NAME, AXIS)] #[kernel(INPUT, DIMENSION)]
            op [<INPUT _ AXIS>]() -> i32;
        }
    }
    #[intrinsic("llvm.r600.implicitarg.ptr")] #[kernel(after_arguments)]
    op implicit_arguments() -> i32;
}
