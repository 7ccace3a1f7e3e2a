//! What the names in IR mean for selection: attributes, module flags, systems and environments.
//!
//! A target's `platform` speaks first, and then the list here. The reader honours some more by
//! itself, where it reads them. Anything else is refused.

use crate::error::{Fault, Offset};
use Topic::{Attributes, Environments, Flags, Systems};
use isel_core::__private::{Entry, Features, Stance, Tables, Topic, stance};
use isel_core::Target;
use std::fmt::Display;

type Names = &'static [&'static str];

const fn harmless(topic: Topic, reason: &'static str, names: Names) -> Entry {
    Entry { topic, names, stance: Stance::Harmless(reason) }
}

const fn left_to_llc(topic: Topic, names: Names) -> Entry {
    Entry { topic, names, stance: Stance::LeftToLlc }
}

const fn refused(topic: Topic, reason: &'static str, names: Names) -> Entry {
    Entry { topic, names, stance: Stance::Refused(reason) }
}

#[rustfmt::skip]
const FOR_ALL_TARGETS: &[Entry] = &[
    harmless(Attributes, "it guides passes on IR, which have run", &[
        "alloc-family", "alloc-variant-zeroed", "allockind", "allocsize", "alwaysinline", "builtin",
        "call-inline-cost", "call-threshold-bonus", "cfi-canonical-jump-table", "coro_elide_safe",
        "coro_only_destroy_when_complete", "device-init", "disable_sanitizer_instrumentation",
        "enqueued-block", "fmv-features", "fmv-priority", "function-inline-*", "gc-leaf-function",
        "inline-max-stacksize", "inline-remark", "inlinehint", "kernel", "llvm.assume", "memprof",
        "min-legal-vector-width", "modular-format", "no-builtin-*", "no-builtins",
        "no-inline-line-tables", "no_sanitize_thread", "nobuiltin", "noduplicate", "noinline",
        "noprofile", "nosanitize_bounds", "nosanitize_coverage", "omp_*", "ompx_*", "optforfuzzing",
        "polly-optimized", "polly.skip.fn",
        "prefer-vector-width", "profile-checksum-mismatch", "profile-sample-accurate",
        "sample-profile-suffix-elision-policy", "sanitize_address", "sanitize_alloc_token",
        "sanitize_hwaddress", "sanitize_memory", "sanitize_numerical_stability",
        "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread",
        "sanitize_thread_no_checking_at_run_time", "sanitize_type", "skipprofile",
        "thinlto-internalize", "use-sample-profile", "vector-function-abi-variant", "_ZGV*",
    ]),
    harmless(Attributes, "it allows something, or promises what selection does not rely on", &[
        "approx-func-fp-math", "argmemonly", "convergent", "denormal-fp-math",
        "denormal-fp-math-f32", "inaccessiblemem_or_argmemonly", "inaccessiblememonly",
        "less-precise-fpmad", "memory", "mustprogress", "no-infs-fp-math", "no-nans-fp-math",
        "no-signed-zeros-fp-math", "no-trapping-math", "nocallback", "nocreateundeforpoison",
        "nodivergencesource", "nofree", "norecurse", "nosync", "null-pointer-is-valid",
        "null_pointer_is_valid", "readnone", "readonly", "reciprocal-estimates", "speculatable",
        "thunk", "uniform-work-group-size", "unsafe-fp-math", "vscale_range", "willreturn",
        "writeonly",
    ]),
    harmless(Attributes, "it only weighs speed against size or ease of debugging", &[
        "minsize", "nooutline", "optdebug", "optnone", "optsize", "tune-cpu",
    ]),
    harmless(Attributes, "it is honoured after selection", &[
        "alignstack", "bss-section", "data-section", "frame-pointer", "no-frame-pointer-elim",
        "no-frame-pointer-elim-non-leaf", "no-realign-stack", "no-stack-arg-probe", "noredzone",
        "relro-section", "rodata-section", "stackrealign", "uwtable",
        "warn-stack-size",
    ]),
    harmless(Attributes, "it is off", &[
        "function-instrument=xray-never", "patchable-function-entry=0", "patchable-function-prefix=0",
        "zero-call-used-regs=skip",
    ]),
    left_to_llc(Attributes, &[
        "function-instrument", "implicit-section-name", "naked", "patchable-function-entry",
        "patchable-function-entry-section", "patchable-function-prefix", "xray-*", "zero-call-used-regs",
    ]),
    harmless(Attributes, "nothing in LLVM 22 reads it for these machines", &[
        "correctly-rounded-divide-sqrt-fp-math", "fp-contract-model", "indirect-tls-seg-refs",
        "jumptable", "realign-stack", "relocation-model", "ssp-buffer-size",
        "ssp-buffers-size", "unused",
    ]),
    refused(Attributes, "the stack would have to be laid out otherwise", &[
        "safestack", "sanitize_memtag", "shadowcallstack", "split-stack",
    ]),
    refused(Attributes, "the coroutine has not been split", &[
        "presplitcoroutine",
    ]),
    harmless(Attributes, "it shows in the intrinsics that the function calls", &[
        "strictfp",
    ]),
    refused(Attributes, "floats are computed and passed in their own registers", &[
        "use-soft-float",
    ]),
    refused(Attributes, "branches would have to be masked", &[
        "speculative_load_hardening",
    ]),
    harmless(Flags, "it guides passes on IR or the linker", &[
        "CFI Canonical Jump Tables", "CG Profile", "CSProfileSummary", "Cross-DSO CFI",
        "EnableSplitLTOUnit", "EnableValueProfiling", "MemProfProfileFilename", "ProfileSummary",
        "StrictVTablePointers", "StrictVTablePointersRequirement", "ThinLTO", "UnifiedLTO",
        "Virtual Function Elim", "alloc-token-*", "cfi-normalize-integers", "nosanitize_*",
        "openmp", "openmp-device", "Unique Source File Identifier", "wchar_size",
    ]),
    harmless(Flags, "nothing in LLVM 22 reads it for these machines", &[
        "override-stack-alignment",
    ]),
    harmless(Flags, "it shows in the attributes or the linkage of each symbol", &[
        "SemanticInterposition", "direct-access-external-data", "frame-pointer", "uwtable",
    ]),
    harmless(Flags, "it concerns debug information, or what happens after selection", &[
        "CodeView", "DWARF64", "Debug Info Version",
        "debug-info-assignment-tracking", "min_enum_size", "SDK Version",
    ]),
    left_to_llc(Flags, &[
        "kcfi", "kcfi-arity", "kcfi-hash", "kcfi-offset",
    ]),
    harmless(Flags, "the rules make code of the small model", &[
        "Code Model=1",
    ]),
    refused(Flags, "the rules make code of another model", &[
        "Code Model",
    ]),
    harmless(Systems, "it has ELF and the machine's usual ABI", &[
        "dragonfly", "freebsd", "fuchsia", "haiku", "helenos", "hermit", "hurd", "illumos", "l4re",
        "linux", "liteos", "managarm", "netbsd", "netbsdelf", "none", "nto", "nuttx", "openbsd",
        "qurt", "redox", "rtems", "serenity", "solaris", "trusty", "unknown", "vxworks",
    ]),
    harmless(Environments, "it has the machine's usual ABI", &[
        "android", "elf", "gnu", "llvm", "mlibc", "musl", "newlib", "ohos", "uclibc", "unknown",
    ]),
];

/// Why a name is refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Objection {
    Unknown,
    /// No target serves it unless it says so.
    General(&'static str),
    OfTarget(&'static str),
}

impl Objection {
    pub fn fault(self, at: Offset, what: impl Display, target: &Target) -> Fault {
        Fault::new(at, self.message(what, target))
    }

    pub fn message(self, what: impl Display, target: &Target) -> String {
        let target = target.name();
        match self {
            Objection::Unknown => format!("{what} is not known on {target}"),
            Objection::General(reason) => format!("{what} is not supported: {reason}"),
            Objection::OfTarget(reason) => format!("{what} is not supported on {target}: {reason}"),
        }
    }
}

/// The features that a name turns on, unless it is refused. A target without a `platform` takes
/// what nothing lists.
pub fn judge(target: &Target, topic: Topic, key: &str, value: &str) -> Result<Features, Objection> {
    let platform = Tables::of(target).platform;
    let own = platform.and_then(|platform| stance(platform.entries, topic, key, value));
    match own.or_else(|| stance(FOR_ALL_TARGETS, topic, key, value)) {
        None if platform.is_some() => Err(Objection::Unknown),
        _ if topic == Attributes && value == "false" => Ok(Features::NONE),
        Some(Stance::Enables(features)) if topic != Flags || value != "0" => Ok(features),
        Some(Stance::Refused(reason)) if own.is_some() => Err(Objection::OfTarget(reason)),
        Some(Stance::Refused(reason)) => Err(Objection::General(reason)),
        _ => Ok(Features::NONE),
    }
}

/// The same, for a name that the reader itself honours.
pub fn judge_honoured(
    target: &Target,
    topic: Topic,
    key: &str,
    value: &str,
) -> Result<Features, Objection> {
    judge(target, topic, key, value).or_else(|objection| match objection {
        Objection::Unknown => Ok(Features::NONE),
        _ => Err(objection),
    })
}

/// Whether `llc` acts on a name after selection, and isel's own back half does not.
pub fn is_left_to_llc(target: &Target, topic: Topic, key: &str, value: &str) -> bool {
    // A name may also turn a feature on, so the first entry that has it is not all.
    let own = Tables::of(target).platform.map_or(&[][..], |platform| platform.entries);
    let is_listed = own.chunks(1).any(|entry| {
        entry[0].stance == Stance::LeftToLlc && stance(entry, topic, key, value).is_some()
    });
    let is_off = value == "false" || (topic == Flags && value == "0");
    !is_off && (is_listed || stance(FOR_ALL_TARGETS, topic, key, value) == Some(Stance::LeftToLlc))
}
