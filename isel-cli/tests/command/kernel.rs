//! `isel run --kernel`.

use crate::{assert_has, command, complaint, printed};
use std::io::Write;
use std::process::Output;

const SCALE: &str = r#"
target triple = "r600--"
define amdgpu_kernel void @scale(ptr addrspace(1) %out, i32 %factor, ptr addrspace(1) %in) {
  %group = call i32 @llvm.r600.read.tgid.x()
  %size = call i32 @llvm.r600.read.local.size.x()
  %item = call i32 @llvm.r600.read.tidig.x()
  %first = mul i32 %group, %size
  %id = add i32 %first, %item
  %from = getelementptr i8, ptr addrspace(1) %in, i32 %id
  %byte = load i8, ptr addrspace(1) %from
  %word = sext i8 %byte to i32
  %scaled = mul i32 %word, %factor
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %scaled, ptr addrspace(1) %to
  ret void
}
"#;

fn launch(words: &str) -> Output {
    let mut command = command();
    command.args(["run", "-", "--cpu", "cypress"]).args(words.split(' '));
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(SCALE.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn each_buffer_is_printed_after_the_launch() {
    let words = "--kernel scale --global-size 4 --local-size 2 \
                 --arg i32[5] --arg i32=3 --arg u8[4]=1,0xfe,7";
    for words in [words.to_owned(), format!("{words} --before")] {
        assert_eq!(printed(launch(&words)), "0: 3 -6 21 3 ?\n2: 1 254 7 1\n");
    }
}

#[test]
fn a_wrong_launch_is_explained() {
    for (words, expected) in [
        ("--kernel other", "other"),
        ("--kernel scale --arg i32[1] --arg i32=x", "in `--arg i32=x`: `x` is no i32"),
        ("--kernel scale --arg u8[1]=256", "`256` is no i8"),
        ("--kernel scale --arg u8[1]=1,2", "more than 1 values"),
        ("--kernel scale --arg bool=1", "`bool` is none"),
        ("--kernel scale --arg i32[1]", "arguments"),
        ("--kernel scale --global-size 2 --arg i32[1] --arg i32=3 --arg i8[2]=1", "cannot write"),
    ] {
        assert_has(&complaint(launch(words)), &[expected]);
    }
}
