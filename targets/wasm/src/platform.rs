//! Features and CPUs, and what the other names in IR mean for selection.

isel_macros::patterns! { platform:
    feature sign_ext = "sign-ext";
    feature saturating = "nontrapping-fptoint";
    feature simd = "simd128";
    feature atomics;
    feature tail_call = "tail-call";
    feature bulk = "bulk-memory-opt";
    feature all_bulk = "bulk-memory": [bulk];
    feature exceptions = "exception-handling";
    cpu generic: [sign_ext, saturating, all_bulk];
    cpu lime1: [sign_ext, saturating, bulk];
    cpu "bleeding-edge": [sign_ext, saturating, simd, atomics, all_bulk, exceptions];
    cpu mvp;

    platform {
        triple "wasm32-unknown-unknown";
        data_layout "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20";
        data_layout "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-f128:64-n32:64-S128-ni:1:10:20" on ["emscripten"];
        harmless systems ["wasi", "wasip1", "wasip2", "wasip3"], "they have the usual ABI";
        harmless environments ["threads"], "atomics have their own feature";

        harmless attributes [
            "wasm-import-module", "wasm-import-name", "wasm-export-name",
        ], "llc acts on them after selection";
        refuses attributes ["trap-func-name"], "llc cannot call a function that the module does not declare";
        harmless attributes ["no-prototype"], "a call of another type than the declared one goes through the table";
        harmless flags ["wasm-feature-*", "target-abi=mvp"], "llc notes them in the object";
        refuses flags ["PIC Level"], "addresses are absolute";

        harmless features [
            "call-indirect-overlong", "extended-const", "fp16",
            "gc", "multimemory", "multivalue", "mutable-globals", "reference-types", "relaxed-simd",
            "wide-arithmetic",
        ], "they add instructions, and the rules do without them";
    }
}
