//! The systems, features and attributes that IR may name.

isel_macros::patterns! { platform:
    platform {
        triple "r600--";
        data_layout "e-m:e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1";
        harmless systems ["mesa3d"], "Mesa puts the arguments after the sizes, whatever the triple says";

        harmless attributes ["amdgpu-lds-size"], "llc acts on it after selection";
        harmless attributes [
            "amdgpu-flat-work-group-size", "amdgpu-max-num-workgroups", "amdgpu-no-*", "amdgpu-promote-alloca-*",
            "amdgpu-unroll-threshold", "amdgpu-unsafe-fp-atomics", "amdgpu-waves-per-eu",
        ], "it only guides optimizations";
        harmless attributes ["InitialPSInputAddr", "amdgpu-num-sgpr", "amdgpu-num-vgpr"], "it concerns AMDGCN";
        harmless flags ["amdgpu_code_object_version", "amdgpu_printf_kind", "amdhsa_code_object_version"], "it concerns AMDGCN";

        harmless features ["fp64", "promote-alloca"], "no rule depends on it";
        harmless features ["cfalubug", "fetch8", "fetch16", "wavefrontsize*"], "llc acts on it after selection";
    }
}
