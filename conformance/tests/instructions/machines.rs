//! The Machine IR around one instruction of each machine.

use crate::rig::{Home, Rig, home};
use isel_conformance as machines;

/// Flags that stand in the highest four bits of a word.
const fn on_top(home: Home) -> Home {
    home.coded(|flags| (flags < 16).then_some([flags << 28, 0]), |word| word >> 28)
}

pub const AARCH64: Rig = Rig {
    machine: &machines::AARCH64,
    target: &isel_aarch64::AARCH64,
    attributes: r#""target-features"="+neon,+lse""#,
    fields: "",
    prologue: "liveins: $x0\n%0:gpr64common = COPY $x0",
    epilogue: "RET_ReallyLR",
    jump: "B {to}",
    mark: "%{r}:gpr32 = MOVi32imm 1\nSTURBBi %{r}, %0, {at}",
    homes: &[
        home(
            &["gpr32common", "gpr32", "gpr32sp"],
            "%{r}:gpr32common = LDURWi %0, {at}",
            "STURWi %{r}, %0, {at}",
        ),
        home(
            &["gpr64common", "gpr64", "gpr64sp", "tcgpr64", "tcgprx17"],
            "%{r}:gpr64common = LDURXi %0, {at}",
            "STURXi %{r}, %0, {at}",
        ),
        home(&["fpr16"], "%{r}:fpr16 = LDURHi %0, {at}", "STURHi %{r}, %0, {at}"),
        home(&["fpr32"], "%{r}:fpr32 = LDURSi %0, {at}", "STURSi %{r}, %0, {at}"),
        home(&["fpr64"], "%{r}:fpr64 = LDURDi %0, {at}", "STURDi %{r}, %0, {at}"),
        home(&["fpr128"], "%{r}:fpr128 = LDURQi %0, {at}", "STURQi %{r}, %0, {at}"),
        on_top(home(
            &["nzcv"],
            "%{r}:gpr64 = LDURXi %0, {at}\nMSR 55824, %{r}, implicit-def $nzcv",
            "%{r}:gpr64 = MRS 55824, implicit-def dead $nzcv, implicit $nzcv\nSTURXi %{r}, %0, {at}",
        )),
    ],
    probe: "",
    // The two codes above these mean "always", which `llc` cannot invert.
    immediate: |name, random| (name == "Code").then(|| random.i64(0..14)),
    left_to_programs: &[
        "ADRP",
        "MOVaddr",
        "LOADgot",
        "MOVaddrJT",
        "JumpTableDest32",
        "dd",
        "ddd",
        "dddd",
        "qq",
        "qqq",
        "qqqq",
    ],
};

pub const ARM: Rig = Rig {
    machine: &machines::ARM,
    target: &isel_arm::ARM,
    attributes: "",
    fields: "",
    prologue: "liveins: $r0\n%0:gprnopc = COPY $r0",
    epilogue: "BX_RET 14, $noreg",
    jump: "B {to}",
    mark: "%{r}:gprnopc = MOVi16 1, 14, $noreg\nSTRBi12 %{r}, %0, {at}, 14, $noreg",
    homes: &[
        home(
            &["gprnopc", "tcgpr"],
            "%{r}:gprnopc = LDRi12 %0, {at}, 14, $noreg",
            "STRi12 %{r}, %0, {at}, 14, $noreg",
        ),
        home(
            &["spr"],
            "%{r}1:gpr = LDRi12 %0, {at}, 14, $noreg\n%{r}:spr = COPY %{r}1",
            "%{r}1:gpr = COPY %{r}\nSTRi12 %{r}1, %0, {at}, 14, $noreg",
        ),
        home(
            &["dpr", "dpr_vfp2"],
            "%{r}1:gpr = ADDri %0, {at}, 14, $noreg, $noreg\n%{r}:dpr = VLD1d8 %{r}1, 0, 14, $noreg",
            "%{r}1:gpr = ADDri %0, {at}, 14, $noreg, $noreg\nVST1d8 %{r}1, 0, %{r}, 14, $noreg",
        ),
        home(
            &["qpr"],
            "%{r}1:gpr = ADDri %0, {at}, 14, $noreg, $noreg\n%{r}:qpr = VLD1q8 %{r}1, 0, 14, $noreg",
            "%{r}1:gpr = ADDri %0, {at}, 14, $noreg, $noreg\nVST1q8 %{r}1, 0, %{r}, 14, $noreg",
        ),
        on_top(home(
            &["cpsr"],
            "%{r}:gpr = LDRi12 %0, {at}, 14, $noreg\nINLINEASM &\"msr APSR_nzcvq, $0\", 1, 9, %{r}, 10, implicit-def $cpsr",
            "INLINEASM &\"mrs $0, apsr\", 1, 10, def %{r}:gprnopc, 9, implicit $cpsr\nSTRi12 %{r}, %0, {at}, 14, $noreg",
        )),
        on_top(home(
            &["fpscr_nzcv"],
            "%{r}:gprnopc = LDRi12 %0, {at}, 14, $noreg\nINLINEASM &\"vmsr fpscr, $0\", 1, 9, %{r}, 10, implicit-def $fpscr_nzcv",
            "INLINEASM &\"vmrs $0, fpscr\", 1, 10, def %{r}:gprnopc, 9, implicit $fpscr_nzcv\nSTRi12 %{r}, %0, {at}, 14, $noreg",
        )),
    ],
    probe: "",
    immediate: |name, random| {
        let small = random.i64(16..32) as f64 / 128.0 * f64::from(random.choice([1, -4, 128])?);
        match name {
            "Code" => Some(random.i64(0..14)),
            "SmallS" => Some((small as f32).to_bits().into()),
            "SmallD" => Some(small.to_bits() as i64),
            _ => None,
        }
    },
    // Of the flags that a test sets, only N and Z are stated.
    left_to_programs: &[
        "LEApcrel",
        "LEApcrelJT",
        "LDRLIT_ga_pcrel",
        "LDRLIT_ga_pcrel_ldr",
        "POOLEDS",
        "POOLEDD",
        "TSTri",
        "TSTrr",
        "gprpair",
        "qqpr",
    ],
};

pub const HEXAGON: Rig = Rig {
    machine: &machines::HEXAGON,
    target: &isel_hexagon::HEXAGON,
    attributes: "",
    fields: "",
    prologue: "liveins: $r0, $r31\n%0:intregs = COPY $r0",
    epilogue: "PS_jmpret $r31, implicit-def dead $pc",
    jump: "J2_jump {to}, implicit-def dead $pc",
    mark: "%{r}:intregs = A2_tfrsi 1\nS2_storerb_io %0, {at}, %{r}",
    homes: &[
        home(&["intregs"], "%{r}:intregs = L2_loadri_io %0, {at}", "S2_storeri_io %0, {at}, %{r}"),
        home(
            &["doubleregs"],
            "%{r}:doubleregs = L2_loadrd_io %0, {at}",
            "S2_storerd_io %0, {at}, %{r}",
        ),
        home(
            &["predregs"],
            "%{r}1:intregs = L2_loadri_io %0, {at}\n%{r}:predregs = C2_tfrrp %{r}1",
            "%{r}1:intregs = C2_tfrpr %{r}\nS2_storeri_io %0, {at}, %{r}1",
        )
        .coded(|bits| (bits < 256).then_some([bits, 0]), |word| word),
    ],
    probe: "",
    immediate: |_, _| None,
    left_to_programs: &[
        "PS_fi",
        "C4_addipc",
        "OFFSET_TABLE",
        "LISTED_ADDRESS",
        "TABLE_ENTRY",
        "PS_loadrubabs",
        "PS_loadrbabs",
        "PS_loadruhabs",
        "PS_loadrhabs",
        "PS_loadriabs",
        "PS_loadrdabs",
        "PS_storerbabs",
        "PS_storerhabs",
        "PS_storeriabs",
        "PS_storerdabs",
        "L4_loadrub_ur",
        "L4_loadrb_ur",
        "L4_loadruh_ur",
        "L4_loadrh_ur",
        "L4_loadri_ur",
        "L4_loadrd_ur",
        "S4_storerb_ur",
        "S4_storerh_ur",
        "S4_storeri_ur",
        "S4_storerd_ur",
        "hvxqr",
        "hvxvr",
        "hvxwr",
    ],
};

/// The bit of a condition register for each order.
const CONDITION_BITS: [u32; 4] = [2, 8, 4, 1];

pub const POWERPC: Rig = Rig {
    machine: &machines::POWERPC,
    target: &isel_powerpc::POWERPC,
    attributes: "",
    fields: "",
    prologue: "liveins: $x3\n%0:g8rc_and_g8rc_nox0 = COPY $x3",
    epilogue: "BLR8 implicit $lr8, implicit $rm",
    jump: "B {to}",
    mark: "%{r}:gprc = LI 1\nSTB %{r}, {at}, %0",
    homes: &[
        home(&["gprc", "gprc_and_gprc_nor0"], "%{r}:gprc = LWZ {at}, %0", "STW %{r}, {at}, %0"),
        home(&["g8rc", "g8rc_and_g8rc_nox0", "g8rc_nox0"], "%{r}:g8rc = LD {at}, %0", "STD %{r}, {at}, %0"),
        home(&["f4rc"], "%{r}:f4rc = LFS {at}, %0", "STFS %{r}, {at}, %0"),
        home(&["f8rc", "vsfrc"], "%{r}:f8rc = LFD {at}, %0", "STFD %{r}, {at}, %0"),
        home(&["carry"], "%{r}:gprc = LWZ {at}, %0\n%{r}1:gprc = ADDIC %{r}, -1, implicit-def $carry", "%{r}1:gprc = LI 0\n%{r}:gprc = ADDZE %{r}1, implicit-def $carry, implicit $carry\nSTW %{r}, {at}, %0")
            .coded(|carry| (carry < 2).then_some([carry, 0]), |word| word),
        home(&["vrrc", "vsrc"], "%{r}1:g8rc = LI8 {at}\n%{r}:vrrc = LVX %0, %{r}1", "%{r}1:g8rc = LI8 {at}\nSTVX %{r}, %0, %{r}1"),
        home(
            &["crrc"],
            "%{r}1:gprc = LWZ {at}, %0\nINLINEASM &\"mtcrf 128, $0\", 1, 9, %{r}1, 10, implicit-def $cr0\n%{r}:crrc = COPY $cr0",
            "$cr0 = COPY %{r}\nINLINEASM &\"mfcr $0\", 1, 10, def %{r}1:gprc, 9, implicit $cr0\nSTW %{r}1, {at}, %0",
        )
        .coded(
            |order| Some([CONDITION_BITS.get(order as usize)? << 28, 0]),
            |word| CONDITION_BITS.iter().take_while(|&&bit| bit != word >> 28).count() as u32,
        ),
    ],
    probe: "",
    immediate: |name, random| random.choice([1, 2, 4, 8, 7, 11, 13, 14]).filter(|_| name == "Test"),
    left_to_programs: &["ADDIStocHA8", "ADDItocL8", "LDtocL", "LDtoc", "TABLE_ENTRY", "ROUNDED_LVX", "ROUNDED_LVXL", "ROUNDED_STVX", "ROUNDED_STVXL",
        // Their operand must be extended.
        "ATOMIC_LOAD_UMIN_I8", "ATOMIC_LOAD_UMAX_I8", "ATOMIC_LOAD_UMIN_I16", "ATOMIC_LOAD_UMAX_I16",
        // In qemu 7.2, a NaN spoils the lanes after its own.
        "XVCVSPSXWS", "XVCVSPUXWS", "XVCVDPSXDS", "XVCVDPUXDS",
    ],
};

/// Two words whose sum gives these flags.
fn summands(flags: u32) -> Option<[u32; 2]> {
    let edges = [0, 1, 2, i32::MAX, i32::MIN, -1];
    let mut pairs = edges.into_iter().flat_map(|a| edges.map(|b| (a, b)));
    let gives = |&(a, b): &(i32, i32)| {
        let ((sum, overflow), carry) =
            (a.overflowing_add(b), (a as u32).overflowing_add(b as u32).1);
        [sum < 0, sum == 0, carry, overflow].into_iter().fold(0, |all, bit| all << 1 | bit as u32)
            == flags
    };
    pairs.find(gives).map(|(a, b)| [a as u32, b as u32])
}

pub const SPARC: Rig = Rig {
    machine: &machines::SPARC,
    target: &isel_sparc::SPARC,
    attributes: "",
    fields: "",
    prologue: "liveins: $i0\n%0:intregs = COPY $i0",
    epilogue: "RETL 8",
    jump: "BA {to}",
    mark: "%{r}:intregs = ORri $g0, 1\nSTBri %0, {at}, %{r}",
    homes: &[
        home(&["intregs"], "%{r}:intregs = LDri %0, {at}", "STri %0, {at}, %{r}"),
        home(&["intpair"], "%{r}:intpair = LDDri %0, {at}", "STDri %0, {at}, %{r}"),
        home(&["fpregs"], "%{r}:fpregs = LDFri %0, {at}", "STFri %0, {at}, %{r}"),
        home(&["lowdfpregs"], "%{r}:lowdfpregs = LDDFri %0, {at}", "STDFri %0, {at}, %{r}"),
        home(&["y"], "%{r}:intregs = LDri %0, {at}\n$y = COPY %{r}", "%{r}:intregs = COPY $y\nSTri %0, {at}, %{r}")
            .coded(|word| Some([word, 0]), |word| word),
        // A program can neither read nor write these codes, but for branches and arithmetic.
        home(
            &["icc"],
            "%{r}:intpair = LDDri %0, {at}\n%{r}1:intregs = ADDCCrr %{r}.sub_even, %{r}.sub_odd, implicit-def $icc",
            "INLINEASM &\"mov 0, $0; bneg,a 1f; or $0, 8, $0; 1: be,a 1f; or $0, 4, $0; 1: bcs,a 1f; or $0, 2, $0; \
             1: bvs,a 1f; or $0, 1, $0; 1:\", 1, 10, def %{r}:intregs, 9, implicit $icc\nSTri %0, {at}, %{r}",
        )
        .coded(summands, |word| word),
        home(
            &["fcc0"],
            "%{r}:lowdfpregs = LDDFri %0, {at}\nFCMPS %{r}.sub_even, %{r}.sub_odd, implicit-def $fcc0",
            "INLINEASM &\"mov 0, $0; fbul,a 1f; or $0, 1, $0; 1: fbug,a 1f; or $0, 2, $0; 1:\", \
             1, 10, def %{r}:intregs, 9, implicit $fcc0\nSTri %0, {at}, %{r}",
        )
        .coded(|order| Some([[0.0, -1.0, 1.0, f32::NAN].get(order as usize)?.to_bits(), 0]), |word| word),
    ],
    probe: "",
    immediate: |name, random| match name {
        "Code" => Some(random.i64(0..14)),
        "Orders" => Some(random.i64(1..15)),
        _ => None,
    },
    left_to_programs: &[],
};

pub const SYSTEMZ: Rig = Rig {
    machine: &machines::SYSTEMZ,
    target: &isel_systemz::SYSTEMZ,
    attributes: "",
    fields: "",
    prologue: "liveins: $r2d\n%0:addr64bit = COPY $r2d",
    epilogue: "Return",
    jump: "J {to}",
    mark: "MVI %0, {at}, 1",
    homes: &[
        home(
            &["gr32bit", "addr32bit"],
            "%{r}:gr32bit = L %0, {at}, $noreg",
            "ST %{r}, %0, {at}, $noreg",
        ),
        home(
            &["gr64bit", "addr64bit"],
            "%{r}:gr64bit = LG %0, {at}, $noreg",
            "STG %{r}, %0, {at}, $noreg",
        ),
        home(
            &["gr128bit"],
            "%{r}:gr128bit = L128 %0, {at}, $noreg",
            "ST128 %{r}, %0, {at}, $noreg",
        ),
        home(&["fp32bit"], "%{r}:fp32bit = LE %0, {at}, $noreg", "STE %{r}, %0, {at}, $noreg"),
        home(&["fp64bit"], "%{r}:fp64bit = LD %0, {at}, $noreg", "STD %{r}, %0, {at}, $noreg"),
        home(&["fp128bit"], "%{r}:fp128bit = LX %0, {at}, $noreg", "STX %{r}, %0, {at}, $noreg"),
        home(&["vr128bit"], "%{r}:vr128bit = VL %0, {at}, $noreg", "VST %{r}, %0, {at}, $noreg"),
        home(
            &["cc"],
            "%{r}:gr32bit = L %0, {at}, $noreg\nSPM %{r}, implicit-def $cc",
            "%{r}:gr32bit = IPM implicit $cc\nST %{r}, %0, {at}, $noreg",
        )
        .coded(|code| (code < 4).then_some([code << 28, 0]), |word| word >> 28),
    ],
    probe: "LAY",
    immediate: |name, random| match name {
        "Possible" => Some(15),
        "Taken" => Some(random.i64(1..15)),
        "Bits" | "BitsG" => Some(random.i64(1..0x10000) >> random.u32(0..16) | 1),
        _ => None,
    },
    left_to_programs: &[
        "Based",
        "NearBased",
        "LARL",
        "LHRL",
        "LLHRL",
        "LRL",
        "LGHRL",
        "LLGHRL",
        "LGFRL",
        "LLGFRL",
        "LGRL",
        "STHRL",
        "STRL",
        "STGRL",
        "CHRL",
        "CLHRL",
        "CRL",
        "CLRL",
        "CGHRL",
        "CLGHRL",
        "CGFRL",
        "CLGFRL",
        "CGRL",
        "CLGRL",
        "ATOMIC_SWAPW_8",
        "ATOMIC_SWAPW_16",
        "ATOMIC_CMP_SWAPW_8",
        "ATOMIC_CMP_SWAPW_16",
        "ATOMIC_LOADW_AR_8",
        "ATOMIC_LOADW_AR_16",
        "ATOMIC_LOADW_SR_8",
        "ATOMIC_LOADW_SR_16",
        "ATOMIC_LOADW_OR_8",
        "ATOMIC_LOADW_OR_16",
        "ATOMIC_LOADW_XR_8",
        "ATOMIC_LOADW_XR_16",
        "ATOMIC_LOADW_NR_8",
        "ATOMIC_LOADW_NR_16",
        "ATOMIC_LOADW_NRi_8",
        "ATOMIC_LOADW_NRi_16",
        "ATOMIC_LOADW_MIN_8",
        "ATOMIC_LOADW_MIN_16",
        "ATOMIC_LOADW_MAX_8",
        "ATOMIC_LOADW_MAX_16",
        "ATOMIC_LOADW_UMIN_8",
        "ATOMIC_LOADW_UMIN_16",
        "ATOMIC_LOADW_UMAX_8",
        "ATOMIC_LOADW_UMAX_16",
    ],
};

macro_rules! wasm_home {
    ($name:literal, $class:literal) => {
        home(
            &[$class],
            concat!(
                "%{r}:",
                $class,
                " = LOAD_",
                $name,
                "_A32 0, {at}, %0, implicit-def dead $arguments"
            ),
            concat!("STORE_", $name, "_A32 0, {at}, %0, %{r}, implicit-def dead $arguments"),
        )
    };
}

pub const WASM: Rig = Rig {
    machine: &machines::WASM,
    target: &isel_wasm::WASM,
    attributes: r#""target-features"="+simd128,+atomics,+sign-ext,+nontrapping-fptoint""#,
    fields: "machineFunctionInfo: { params: [ i32 ], results: [] }\nliveins: [{ reg: '$arguments' }]",
    prologue: "liveins: $arguments\n%0:i32 = ARGUMENT_i32 0, implicit $arguments",
    epilogue: "RETURN implicit-def dead $arguments",
    jump: "BR {to}, implicit-def dead $arguments",
    mark: "%{r}:i32 = CONST_I32 1, implicit-def dead $arguments\nSTORE8_I32_A32 0, {at}, %0, %{r}, implicit-def dead $arguments",
    homes: &[
        wasm_home!("I32", "i32"),
        wasm_home!("I64", "i64"),
        wasm_home!("F32", "f32"),
        wasm_home!("F64", "f64"),
        wasm_home!("V128", "v128"),
    ],
    // An address does not wrap, so its base cannot lie below zero.
    probe: "",
    immediate: |name, random| (name == "Offset").then(|| random.i64(0..4096)),
    left_to_programs: &[],
};

macro_rules! x86_home {
    ($names:expr, $class:literal, $load:literal, $store:literal) => {
        home(
            $names,
            concat!("%{r}:", $class, " = ", $load, " %0, 1, $noreg, {at}, $noreg"),
            concat!($store, " %0, 1, $noreg, {at}, $noreg, %{r}"),
        )
    };
}

/// Carry, parity, zero, sign and overflow.
const X86_FLAGS: u32 = 0x8c5;

pub const X86_64: Rig = Rig {
    machine: &machines::X86_64_V3,
    target: &isel_x86_64::X86_64,
    // The flags go through the stack.
    attributes: r#"noredzone "frame-pointer"="all" "target-features"="+prfchw""#,
    fields: "",
    prologue: "liveins: $rdi\n%0:gr64 = COPY $rdi",
    epilogue: "RET 0",
    jump: "JMP_1 {to}",
    mark: "MOV8mi %0, 1, $noreg, {at}, $noreg, 1",
    homes: &[
        x86_home!(&["gr8"], "gr8", "MOV8rm", "MOV8mr"),
        x86_home!(&["gr16"], "gr16", "MOV16rm", "MOV16mr"),
        x86_home!(&["gr32"], "gr32", "MOV32rm", "MOV32mr"),
        x86_home!(&["gr64", "gr64_nosp", "gr64_tc"], "gr64", "MOV64rm", "MOV64mr"),
        home(
            &["fr16"],
            "%{r}1:fr32 = VMOVSSrm_alt %0, 1, $noreg, {at}, $noreg\n%{r}:fr16 = COPY %{r}1",
            "%{r}1:fr32 = COPY %{r}\nVMOVSSmr %0, 1, $noreg, {at}, $noreg, %{r}1",
        ),
        home(
            &["rfp80"],
            "%{r}:rfp80 = LD_Fp80m %0, 1, $noreg, {at}, $noreg, implicit-def dead $fpsw, implicit $fpcw",
            "ST_FpP80m %0, 1, $noreg, {at}, $noreg, %{r}, implicit-def dead $fpsw, implicit $fpcw",
        ),
        x86_home!(&["fr32"], "fr32", "VMOVSSrm_alt", "VMOVSSmr"),
        x86_home!(&["fr64"], "fr64", "VMOVSDrm_alt", "VMOVSDmr"),
        x86_home!(&["vr128"], "vr128", "VMOVUPSrm", "VMOVUPSmr"),
        x86_home!(&["vr256"], "vr256", "VMOVUPSYrm", "VMOVUPSYmr"),
        home(
            &["eflags"],
            "PUSH64rmm %0, 1, $noreg, {at}, $noreg, implicit-def $rsp, implicit $rsp\n\
             POPF64 implicit-def $rsp, implicit-def $eflags, implicit-def $df, implicit $rsp",
            "PUSHF64 implicit-def $rsp, implicit $rsp, implicit $eflags, implicit undef $df\n\
             POP64rmm %0, 1, $noreg, {at}, $noreg, implicit-def $rsp, implicit $rsp",
        )
        .coded(|flags| (flags & !X86_FLAGS == 0).then_some([flags, 0]), |word| word & X86_FLAGS),
    ],
    probe: "LEA64r",
    immediate: |name, random| match name {
        "Code" => Some(random.i64(0..16)),
        "Scale" => Some(1 << random.u32(0..4)),
        _ => None,
    },
    // LLVM has no move between the x87's registers before it makes them a stack.
    left_to_programs: &["LISTED_ADDRESS", "segment_reg", "MOV_Fp8080"],
};
