//! Work items, groups, local and private memory, and barriers.

use crate::{launch, output, programs, run, word, words};
use isel_eval::{Argument, Launch};

fn gives(functions: &str, launch: &Launch, expected: &[u32]) {
    for program in programs(functions) {
        assert_eq!(run(&program, launch).unwrap(), expected);
    }
}

fn fails(functions: &str, launch: &Launch, expected: &str) {
    for program in programs(functions) {
        let error = run(&program, launch).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn each_work_item_is_told_about_its_launch() {
    let names = ["tidig", "tgid", "ngroups", "global.size", "local.size"];
    let mut body = String::new();
    for (index, (name, axis)) in
        names.iter().flat_map(|name| ["x", "y", "z"].map(|axis| (name, axis))).enumerate()
    {
        body += &format!(
            "%v{index} = call i32 @llvm.r600.read.{name}.{axis}()
             %p{index} = getelementptr i32, ptr addrspace(1) %out, i32 {index}
             store i32 %v{index}, ptr addrspace(1) %p{index}\n"
        );
    }
    let kernel = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, i8 %odd_size) {{
           {body}
           %implicit = call ptr addrspace(7) @llvm.r600.implicitarg.ptr()
           %rest = getelementptr i32, ptr addrspace(1) %out, i32 15
           %words = load <4 x i32>, ptr addrspace(7) %implicit, align 4
           store <4 x i32> %words, ptr addrspace(1) %rest, align 4
           ret void
         }}"
    );
    let mut launch = launch(&[10, 18, 28], &[2, 3, 4], &[output(19), Argument::Value(vec![0])]);
    launch.global_offset = vec![100, 200, 300];
    // The last work item writes last.
    gives(&kernel, &launch, &[1, 2, 3, 4, 5, 6, 5, 6, 7, 10, 18, 28, 2, 3, 4, 3, 100, 200, 300]);
}

/// Each work item passes a word to its neighbour through a variable, and back through an argument.
const EXCHANGE: &str = "
@ring = internal addrspace(3) global [4 x i32] poison, !absolute_symbol !0
!0 = !{i32 16, i32 17}
define amdgpu_kernel void @k(ptr addrspace(1) %data, ptr addrspace(3) %spare) {
  %kept = alloca [2 x i32], addrspace(5)
  %id = call i32 @llvm.r600.read.tidig.x()
  %group = call i32 @llvm.r600.read.tgid.x()
  %at = getelementptr [4 x i32], ptr addrspace(1) %data, i32 %group, i32 %id
  %own = load i32, ptr addrspace(1) %at
  %parity = and i32 %id, 1
  %slot = getelementptr i32, ptr addrspace(5) %kept, i32 %parity
  store i32 %own, ptr addrspace(5) %slot
  %mine = getelementptr i32, ptr addrspace(3) @ring, i32 %id
  store i32 %own, ptr addrspace(3) %mine
  call void @llvm.r600.group.barrier()
  %next = add i32 %id, 1
  %wrapped = and i32 %next, 3
  %theirs = getelementptr i32, ptr addrspace(3) @ring, i32 %wrapped
  %received = load i32, ptr addrspace(3) %theirs
  %tenfold = mul i32 %received, 10
  %relay = getelementptr i32, ptr addrspace(3) %spare, i32 %id
  store i32 %tenfold, ptr addrspace(3) %relay
  call void @llvm.r600.group.barrier()
  %far = getelementptr i32, ptr addrspace(3) %spare, i32 %wrapped
  %relayed = load i32, ptr addrspace(3) %far
  %again = load i32, ptr addrspace(5) %slot
  %sum = add i32 %relayed, %again
  store i32 %sum, ptr addrspace(1) %at
  ret void
}";

#[test]
fn work_items_share_local_memory_across_barriers_and_keep_their_own() {
    let launch = launch(&[8], &[4], &[words(1..=8), Argument::Local(16)]);
    gives(EXCHANGE, &launch, &[31, 42, 13, 24, 75, 86, 57, 68]);
}

#[test]
fn without_barriers_a_neighbour_has_not_written_yet() {
    let racing = EXCHANGE.replace("call void @llvm.r600.group.barrier()", "");
    fails(&racing, &launch(&[4], &[4], &[words(1..=4), Argument::Local(16)]), "undefined");
}

#[test]
fn local_memory_has_bounds() {
    let launch = launch(&[4], &[4], &[words(1..=4), Argument::Local(12)]);
    fails(EXCHANGE, &launch, "work item [3, 0, 0] of group [0, 0, 0]: cannot write 4 bytes");
}

#[test]
fn all_work_items_must_reach_a_barrier() {
    let kernel = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %id = call i32 @llvm.r600.read.tidig.x()
          %waits = icmp eq i32 %id, 1
          br i1 %waits, label %wait, label %done
        wait:
          call void @llvm.r600.group.barrier()
          br label %done
        done:
          ret void
        }";
    fails(kernel, &launch(&[2], &[2], &[words([0])]), "do not all reach the same barrier");
}

#[test]
fn a_launch_must_fit_its_kernel() {
    let arguments = [words(1..=4), Argument::Local(16)];
    fails(EXCHANGE, &launch(&[4], &[4], &arguments[..1]), "takes 8 bytes of arguments, but gets 4");
    fails(EXCHANGE, &launch(&[4], &[3], &arguments), "do not divide a grid");
    fails(EXCHANGE, &launch(&[4], &[0], &arguments), "do not divide a grid");
    fails(EXCHANGE, &launch(&[], &[], &arguments), "one to three dimensions");
    fails(EXCHANGE, &launch(&[1 << 20], &[1 << 20], &arguments), "a work group may have");
    fails(EXCHANGE, &Launch::new("other"), "defines no kernel `other`");
}

#[test]
fn arguments_lie_like_the_members_of_a_struct() {
    let kernel = "define amdgpu_kernel void @k(ptr addrspace(1) %out, i8 %a, <3 x i16> %b, i16 %c, { i8, i64 } %d) {
        entry:
          %wide_a = sext i8 %a to i32
          %wide_b = zext <3 x i16> %b to <3 x i32>
          %wide_c = zext i16 %c to i32
          %long = extractvalue { i8, i64 } %d, 1
          %0 = insertvalue <{ i32, i32, i64, <3 x i32> }> poison, i32 %wide_a, 0
          %1 = insertvalue <{ i32, i32, i64, <3 x i32> }> %0, i32 %wide_c, 1
          %2 = insertvalue <{ i32, i32, i64, <3 x i32> }> %1, i64 %long, 2
          %3 = insertvalue <{ i32, i32, i64, <3 x i32> }> %2, <3 x i32> %wide_b, 3
          store <{ i32, i32, i64, <3 x i32> }> %3, ptr addrspace(1) %out, align 4
          ret void
        }";
    let values =
        [vec![0xfe], vec![1, 0, 2, 0, 3, 0], vec![4, 1], vec![9; 8], vec![5, 0, 0, 0, 6, 0, 0, 0]];
    let arguments: Vec<_> = [output(7)].into_iter().chain(values.map(Argument::Value)).collect();
    gives(kernel, &launch(&[1], &[], &arguments), &[0xffff_fffe, 0x104, 5, 6, 1, 2, 3]);
}

#[test]
fn constant_variables_are_read_and_copied() {
    let kernel = "@table = addrspace(4) constant [3 x i16] [i16 10, i16 20, i16 30]
        define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %i) {
          %copy = alloca [3 x i16], align 2, addrspace(5)
          call void @llvm.memcpy.p5.p4.i32(ptr addrspace(5) align 2 %copy, ptr addrspace(4) align 2 @table, i32 6, i1 false)
          %p = getelementptr i16, ptr addrspace(5) %copy, i32 %i
          %chosen = load i16, ptr addrspace(5) %p
          %last = load i16, ptr addrspace(4) getelementptr (i16, ptr addrspace(4) @table, i32 2)
          %sum = add i16 %chosen, %last
          %wide = zext i16 %sum to i32
          store i32 %wide, ptr addrspace(1) %out
          ret void
        }";
    gives(kernel, &launch(&[1], &[], &[output(1), word(1)]), &[50]);
}
