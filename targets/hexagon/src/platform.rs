//! Features and CPUs, and what the other names in IR mean for selection.

isel_macros::patterns! { platform:
    feature v67;
    feature pic;
    feature memops;
    feature hvx = "hvx-length128b";
    feature short_hvx = "hvx-length64b";
    for NAME in [hvxv68, hvxv69, hvxv71, hvxv73, hvxv75, hvxv79, hvxv81] {
        feature NAME;
    }
    for NAME in [
        "hexagonv67", "hexagonv67t", "hexagonv68", "hexagonv69", "hexagonv71", "hexagonv71t", "hexagonv73",
        "hexagonv75", "hexagonv79", "hexagonv81",
    ] {
        cpu NAME: [v67, memops];
    }
    for NAME in ["hexagonv60", "hexagonv62", "hexagonv65", "hexagonv66"] {
        cpu NAME: [memops];
    }

    platform {
        triple "hexagon-unknown-none-elf";
        data_layout "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048";

        harmless attributes ["linker_input_section", "linker_output_section"], "llc acts on them after selection";

        harmless flags ["halide_*"], "they are notes of that compiler";

        refuses features [
            "-v5", "-v55", "-v60", "-v62", "-v65", "-v66", "+hvxv60", "+hvxv62", "+hvxv65", "+hvxv66",
        ], "the rules need version 67";
        refuses features ["+long-calls"], "calls have no extended constant";
        harmless features [
            "compound", "duplex", "long-calls", "mem_noshuf", "noreturn-stack-elim", "nvj", "nvs", "packets",
            "prev65", "small-data", "tinycore",
        ], "llc acts on them after selection, or the rules do without what they allow";
        harmless features [
            "audio", "cabac", "hvx", "hvx-ieee-fp", "hvx-qfloat", "hvxv60", "hvxv62", "hvxv65", "hvxv66", "hvxv67",
            "v5", "v55", "v60", "v62", "v65", "v66", "v68", "v69", "v71", "v73", "v75", "v79", "v81", "zreg",
        ], "they add instructions, and the rules do without them";
    }
}
