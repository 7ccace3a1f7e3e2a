//! What has no lasting opcode in LLVM, or none with the right scope, is written as its text.

use isel_llvm::{Module, Options};

fn mir(body: &str) -> String {
    let parameters = "ptr addrspace(1) %p, i32 %x, double %y";
    let text = format!(
        "target triple = \"nvptx64-nvidia-cuda\"\ndefine void @f({parameters}) {{\n{body}\nret void\n}}"
    );
    let (targets, mut mir) = ([&isel_nvptx::NVPTX], Vec::new());
    Module::scan(text.as_bytes(), &targets, &Options::default()).unwrap().select(&mut mir).unwrap();
    String::from_utf8(mir).unwrap()
}

#[test]
fn a_product_of_the_warp_lists_its_fragments_and_stays_convergent() {
    let mir = mir(
        "call { double, double } @llvm.nvvm.mma.m8n8k4.row.col.f64(double %y, double %y, double %y, double %y)",
    );
    // 57 says that it has effects, loads, stores and is convergent.
    let template =
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {$0, $1}, {$2}, {$3}, {$4, $5};";
    assert!(mir.contains(&format!("INLINEASM &\"{template}\", 57,")), "{mir}");
}

#[test]
fn the_assembly_of_a_program_is_convergent_and_that_of_preparation_an_opcode() {
    let mir = mir(r#"call i32 asm sideeffect "mov.b32 $0, $1;", "=r,r"(i32 %x)
           call void asm sideeffect "exit;", ""()"#);
    assert!(mir.contains("&\"mov.b32 $0, $1;\", 33,") && mir.contains("EXIT"), "{mir}");
}

#[test]
fn an_update_has_the_scope_of_the_system() {
    let mir = mir("atomicrmw umin ptr addrspace(1) %p, i32 %x monotonic");
    assert!(mir.contains("&\"atom.relaxed.sys.global.min.u32 $0, [$1], $2;\", 25,"), "{mir}");
}
