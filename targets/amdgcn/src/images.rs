//! Sampling, loading and storing images, with coordinates and channels of 32 bits.

isel_macros::patterns! { images:
    // The cache policy, and zeros for the short descriptor and for two reports of missing texels.
    imm ImagePolicy(bits): i32 in 0..=3 => { bits }, { 0 }, { 0 }, { 0 };

    for (T, CLASS, WIDTH) in [(i32, vgpr_32, 1), (v2i32, vreg_64, 2), (v3i32, vreg_96, 3), (v4i32, vreg_128, 4)] {
        imm [<Channels WIDTH>](mask): i32 in 1..=15 if mask.count_ones() <= WIDTH;
        imm [<StoredChannels WIDTH>](mask): i32 in 1..=15 if mask.count_ones() == WIDTH;
        #[reads(exec)]
        for (WORDS, ADDRESS) in [(1, vgpr_32), (2, vreg_64), (3, vreg_96), (4, vreg_128)] {
            #[effect(load)]
            inst [<IMAGE_LOAD_V WIDTH _V WORDS>](
                at: ADDRESS, image: sgpr_256, channels: [<Channels WIDTH>], in_texels: Int = 1, policy: ImagePolicy, layered: Int, halves: Int = 0,
            ) -> CLASS;
            #[effect(store)]
            inst [<IMAGE_STORE_V WIDTH _V WORDS>](
                x: CLASS, at: ADDRESS, image: sgpr_256, channels: [<StoredChannels WIDTH>], in_texels: Int = 1, policy: ImagePolicy, layered: Int, halves: Int = 0,
            );
            #[effect(load)]
            for NAME in [SAMPLE, SAMPLE_LZ, SAMPLE_L] {
                inst [<IMAGE_ NAME _V WIDTH _V WORDS>](
                    at: ADDRESS, image: sgpr_256, sampler: sgpr_128, channels: [<Channels WIDTH>], in_texels: Int, policy: ImagePolicy, layered: Int, halves: Int = 0,
                ) -> CLASS;
            }
        }

        for (SHAPES, AXES, N, AT, AXES_AND_LEVEL, M, AT_LEVEL) in [
            ([("1d", line, 0)], [s], 1, s, [s, level], 2, vreg_64 { sub0: s, sub1: level }),
            (
                [("2d", plane, 0), ("1darray", lines, 1)], [s, t], 2, vreg_64 { sub0: s, sub1: t },
                [s, t, level], 3, vreg_96 { sub0: s, sub1: t, sub2: level }
            ),
            (
                [("3d", volume, 0), (cube, cube, 1), ("2darray", planes, 1)], [s, t, r], 3, vreg_96 { sub0: s, sub1: t, sub2: r },
                [s, t, r, level], 4, vreg_128 { sub0: s, sub1: t, sub2: r, sub3: level }
            ),
        ] { for (SHAPE, TAG, LAYERED) in SHAPES {
            #[intrinsic("llvm.amdgcn.image.load", SHAPE, T, i32)] #[effect(load)]
            op [<load_ TAG _ T>](channels: const i32, for X in AXES { X: i32 }, image: v8i32, reports: const i32, policy: const i32) -> T;
            rule image_load: [<load_ TAG _ T>](channels, for X in AXES { X }, image, 0, policy)
                => [<IMAGE_LOAD_V WIDTH _V N>](AT, image, channels, policy, LAYERED);
            #[intrinsic("llvm.amdgcn.image.store", SHAPE, T, i32)] #[effect(store)]
            op [<store_ TAG _ T>](x: T, channels: const i32, for X in AXES { X: i32 }, image: v8i32, reports: const i32, policy: const i32);
            rule image_store: [<store_ TAG _ T>](x, channels, for X in AXES { X }, image, 0, policy)
                => [<IMAGE_STORE_V WIDTH _V N>](x, AT, image, channels, policy, LAYERED);
            #[priority(-1)]
            for REFUSED in [[<load_ TAG _ T>](_, for X in AXES { _ }, _, _, _), [<store_ TAG _ T>](_, _, for X in AXES { _ }, _, _, _)] {
                unsupported other_access: REFUSED => "the channels must fit the value, and no report of missing texels be asked for";
            }
            for (INTRINSIC, NAME, PLACE, WORDS, ADDRESS) in [
                (sample, SAMPLE, AXES, N, AT), ("sample.lz", SAMPLE_LZ, AXES, N, AT), ("sample.l", SAMPLE_L, AXES_AND_LEVEL, M, AT_LEVEL),
            ] {
                #[intrinsic("llvm.amdgcn.image", INTRINSIC, SHAPE, T, i32)] #[effect(load)]
                op [<NAME:lower _ TAG _ T>](
                    channels: const i32, for X in PLACE { X: i32 }, image: v8i32, sampler: v4i32, in_texels: const i32, reports: const i32, policy: const i32,
                ) -> T;
                rule image_sample: [<NAME:lower _ TAG _ T>](channels, for X in PLACE { X }, image, sampler, in_texels, 0, policy)
                    => [<IMAGE_ NAME _V WIDTH _V WORDS>](ADDRESS, image, sampler, channels, in_texels, policy, LAYERED);
                #[priority(-1)]
                unsupported other_sample: [<NAME:lower _ TAG _ T>](_, for X in PLACE { _ }, _, _, _, _, _)
                    => "the channels must fit the value, and no report of missing texels be asked for";
            }
        } }
    }
}
