//! The Machine IR around one AArch64 instruction. The area's address is in `%0`.

use crate::rig::Rig;

/// The number of the system register that holds the flags.
const NZCV: u32 = 55824;

pub const RIG: Rig = Rig {
    machine: &isel_conformance::AARCH64,
    target: &isel_aarch64::AARCH64,
    attributes: r#""target-features"="+neon,+lse""#,
    prologue: "liveins: $x0\n%0:gpr64common = COPY $x0",
    epilogue: "RET_ReallyLR",
    jump: "B",
    load: |register, class, bits, offset| {
        format!("%{register}:{class} = LDUR{}i %0, {offset}", letter(class, bits))
    },
    store: |register, class, bits, offset| {
        format!("STUR{}i %{register}, %0, {offset}", letter(class, bits))
    },
    plain_class: |class, bits| {
        if class.starts_with("fpr") { format!("fpr{bits}") } else { format!("gpr{bits}common") }
    },
    set_flags: |offset| {
        format!(
            "%90:gpr64 = LDURXi %0, {offset}\n%91:gpr64 = UBFMXri %90, 36, 3\nMSR {NZCV}, %91, implicit-def $nzcv"
        )
    },
    store_flags: |offset| {
        format!(
            "%92:gpr64 = MRS {NZCV}, implicit-def dead $nzcv, implicit $nzcv\n%93:gpr64 = UBFMXri %92, 28, 31\nSTURXi %93, %0, {offset}"
        )
    },
    mark: |offset| format!("%94:gpr32 = MOVi32imm 1\nSTURBBi %94, %0, {offset}"),
    // The two codes above this mean "always", which `llc` cannot invert.
    largest_code: 13,
    tuples: &["dd", "ddd", "dddd", "qq", "qqq", "qqqq"],
    left_to_programs: &[
        // They take a symbol.
        "ADRP",
        "MOVaddr",
        "LOADgot",
        "MOVaddrJT",
        "JumpTableDest32",
        // They leave the function, and their meaning is just the generic operation that does so.
        "BR",
        "BL",
        "BLR",
        "TCRETURNdi",
        "TCRETURNri",
        "RET_ReallyLR",
        "BRK",
        "BRK_debug",
        "ADJCALLSTACKDOWN",
        "ADJCALLSTACKUP",
    ],
};

fn letter(class: &str, bits: u32) -> char {
    match (class.starts_with("fpr"), bits) {
        (false, 32) => 'W',
        (false, _) => 'X',
        (true, 16) => 'H',
        (true, 32) => 'S',
        (true, 64) => 'D',
        (true, _) => 'Q',
    }
}
