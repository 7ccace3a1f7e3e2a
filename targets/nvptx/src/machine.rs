//! Registers, address spaces and conventions.

isel_macros::patterns! { machine:
    architectures "nvptx64";
    boolean i1;

    // All registers are virtual, and hold any type of their width.
    class b1: [i1];
    class b16: [i16, f16];
    class b32: [i32, f32, v2f16];
    class b64: [i64, f64];

    // Generic, global, shared, constant, local and parameter memory.
    for SPACE in [0, 1, 3, 4, 5, 101] { pointer SPACE: i64; }
    runtime {
        llc_flags ["-start-before=finalize-isel", "-filetype=asm"];
    }

    device {
        space 0, aligned 16;
        space 1, aligned 16, variables;
        space 3..=4, aligned 16, variables;
        space 5, aligned 16;
        space 101, aligned 16;
        no_library;
        runs;
        records crate::records::lowering;
        llc_passes ["-stop-before=nvptx-isel"] leaving ["llvm.nvvm.internal.addrspace.wrap."];
    }
    convention c, ptx_device {}
    convention ptx_kernel {
        buffer 101, offset 0;
    }

    imm Int: i32;
    for T in [i1, i16, i32, i64, f16, f32, f64] { imm [<Any_ T>]: T; }
}
