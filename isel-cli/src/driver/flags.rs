//! The flags that clang gives its back end directly, so that the IR shows nothing of them.

use super::steps::Step;

/// How each starts, and what `llc` calls that start, unless it needs no word. A flag with a value has it after a space.
const FOR_LLC: &[(&str, &str)] = &[
    ("--crel", "-crel"),
    ("-falign-loops=", "-align-loops="),
    ("-fforce-dwarf-frame", "-force-dwarf-frame-section"),
    ("-fno-unique-section-names", "-unique-section-names=false"),
    ("-fno-use-init-array", "-use-ctors"),
    ("-fno-zero-initialized-in-bss", "-nozero-initialized-in-bss"),
    ("-fseparate-named-sections", "-separate-named-sections"),
    ("-fstack-size-section", "-stack-size-section"),
    ("-gpubnames", ""),
    ("-gstrict-dwarf", "-strict-dwarf"),
    ("-massembler-fatal-warnings", "-fatal-warnings"),
    ("-mllvm -generate-arange-section", "-generate-arange-section"),
    ("-mllvm -generate-type-units", "-generate-type-units"),
    ("-mllvm -hexagon-small-data-threshold=0", ""),
    ("-mllvm -machine-sink-split=", "-machine-sink-split="),
    ("-mllvm -x86-asm-syntax=", "-x86-asm-syntax="),
    ("-mrelax-relocations=no", "-x86-relax-relocations=false"),
    ("-msave-temp-labels", "-save-temp-labels"),
];

/// These act on selection or before it, or `llc` has no word for them.
const FOR_CLANG: &[&str] = &[
    "--compress-debug-sections",
    "-Rpass",
    "-enable-tlsdesc",
    "-exception-model=",
    "-fbasic-block-address-map",
    "-fbasic-block-sections=",
    "-fbinutils-version=",
    "-fcuda-is-device",
    "-fembed-bitcode",
    "-femit-dwarf-unwind=",
    "-femulated-tls",
    "-fexperimental-call-graph-section",
    "-ffat-lto-objects",
    "-fjmc",
    "-fms-hotpatch",
    "-fopenmp-is-target-device",
    "-fpartition-static-data-sections",
    "-fsplit-machine-functions",
    "-fsycl-is-device",
    "-fthinlto-index=",
    "-fveclib=",
    "-meabi ",
    "-mllvm ",
    "-mmapsyms=",
    "-mregnames",
    "-mrelocation-model ",
    "-msse2avx",
    "-mthread-model ",
    "-mtls-size=",
    "-opt-record-file",
    "-split-dwarf-file",
    "-stack-usage-file",
    "-target-abi ",
];

/// What holds on every route.
const USUAL: &[&str] = &[
    "-exception-model=dwarf",
    "-fveclib=none",
    "-mrelocation-model pic",
    "-mrelocation-model static",
    "-mthread-model posix",
    "-target-abi aapcs",
    "-target-abi aapcs-linux",
    "-target-abi elfv2",
];

#[derive(Default)]
pub struct Demands {
    /// The first flag that only clang honours.
    pub on_clang: Option<String>,
    /// The first that `llc` honours too.
    pub on_llc: Option<String>,
    pub llc_flags: Vec<String>,
}

impl Demands {
    pub fn of(step: &Step) -> Demands {
        let (mut demands, mut words) = (Demands::default(), step.words());
        // Where thread-local variables have no other dialect, clang names it by default.
        let has_only_descriptors = step
            .value_of("-triple")
            .is_some_and(|own| own.as_encoded_bytes().starts_with(b"aarch64"));
        while let Some(word) = words.next() {
            let has_value = FOR_CLANG.iter().any(|own| own.strip_suffix(' ') == Some(word));
            let flag = if has_value {
                format!("{word} {}", words.next().unwrap_or_default())
            } else {
                word.into()
            };
            if USUAL.contains(&&*flag) || (has_only_descriptors && word == "-enable-tlsdesc") {
                continue;
            } else if let Some((own, other)) = FOR_LLC.iter().find(|own| flag.starts_with(own.0)) {
                demands.llc_flags.extend((!other.is_empty()).then(|| flag.replacen(own, other, 1)));
                demands.on_llc.get_or_insert(flag);
            } else if FOR_CLANG.iter().any(|own| flag.starts_with(own)) {
                demands.on_clang.get_or_insert(flag);
            }
        }
        demands
    }
}
