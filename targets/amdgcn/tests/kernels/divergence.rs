//! What counts as divergent, and that waves then compute what work items would alone.

use crate::{longs, mir, run, with_module};
use isel_eval::Argument;

/// Two waves, of which the second is not full.
const ITEMS: u32 = 70;

/// A kernel that stores `%result`, for work item `%id` and with the uniform `%n`.
fn kernel(body: &str) -> String {
    format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {{
         entry:
           %id = call i32 @llvm.amdgcn.workitem.id.x()
           {body}
           %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
           store i32 %result, ptr addrspace(1) %at
           ret void
         }}"
    )
}

fn check(body: &str, [uniform, divergent]: [&[&str]; 2], expected: impl Fn(u64) -> u64) {
    let kernel = kernel(body);
    let values = with_module(&kernel, |module| module.uniformity()).unwrap();
    for (names, is_divergent) in [(uniform, false), (divergent, true)] {
        for name in names {
            let found = values.iter().find(|it| it.value == *name).unwrap();
            assert_eq!(found.is_divergent, is_divergent, "%{name}");
        }
    }
    let arguments = [longs([0; ITEMS as usize]), Argument::Value(5u32.to_le_bytes().into())];
    let expected: Vec<u64> = (0..ITEMS as u64).map(expected).collect();
    assert_eq!(run(&kernel, [ITEMS; 2], &arguments), expected);
}

#[test]
fn a_phi_is_divergent_where_the_ways_of_a_divergent_branch_join() {
    let body = "
          %few = icmp ult i32 %id, 66
          %if = call { i1, i64 } @llvm.amdgcn.if.i64(i1 %few)
          %go = extractvalue { i1, i64 } %if, 0
          %mask = extractvalue { i1, i64 } %if, 1
          br i1 %go, label %then, label %join
        then:
          %large = icmp ugt i32 %n, 3
          br i1 %large, label %more, label %inner_join
        more:
          br label %inner_join
        inner_join:
          %inner = phi i32 [ 10, %more ], [ 20, %then ]
          br label %join
        join:
          %outer = phi i32 [ %inner, %inner_join ], [ 1, %entry ]
          %same = phi i32 [ %n, %inner_join ], [ %n, %entry ]
          call void @llvm.amdgcn.end.cf.i64(i64 %mask)
          %result = add i32 %outer, %same";
    check(body, [&["inner", "same"], &["outer"]], |id| if id < 66 { 15 } else { 6 });
}

/// Work item `%id` leaves in round `%id % 7`.
const LOOP: &str = "
      %last = urem i32 %id, 7
      br label %loop
    loop:
      %left = phi i64 [ 0, %entry ], [ %now_left, %loop ]
      %round = phi i32 [ 0, %entry ], [ %next, %loop ]
      %next = add i32 %round, 1
      %is_late = icmp ugt i32 %round, 3
      %is_last = icmp eq i32 %round, %last
      %now_left = call i64 @llvm.amdgcn.if.break.i64(i1 %is_last, i64 %left)
      %done = call i1 @llvm.amdgcn.loop.i64(i64 %now_left)
      br i1 %done, label %exit, label %loop
    exit:";

#[test]
fn a_uniform_counter_is_divergent_after_a_loop_that_is_left_in_different_rounds() {
    let body = format!(
        "{LOOP} %result = phi i32 [ %next, %loop ]
         %all = phi i64 [ %now_left, %loop ]
         call void @llvm.amdgcn.end.cf.i64(i64 %all)"
    );
    check(&body, [&["round", "next", "all"], &["result"]], |id| id % 7 + 1);
}

#[test]
fn a_compare_that_is_folded_after_such_a_loop_reads_each_work_items_own_operands() {
    let body = format!(
        "{LOOP} call void @llvm.amdgcn.end.cf.i64(i64 %now_left)
         %result = select i1 %is_late, i32 %n, i32 9"
    );
    check(&body, [&[], &["round", "is_late", "result"]], |id| if id % 7 > 3 { 5 } else { 9 });
}

#[test]
fn a_loop_with_a_uniform_exit_stays_on_the_scalar_unit() {
    let body = "
          br label %loop
        loop:
          %round = phi i32 [ 0, %entry ], [ %next, %loop ]
          %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
          %more = add i32 %sum, %id
          %next = add i32 %round, 1
          %done = icmp eq i32 %next, %n
          br i1 %done, label %exit, label %loop
        exit:
          %result = add i32 %more, %next";
    check(body, [&["round", "next", "done"], &["sum"]], |id| 5 * id + 5);
    assert!(mir(&kernel(body)).unwrap().contains("S_CMP_EQ_U32"));
}

#[test]
fn operations_on_the_wave_see_its_active_lanes() {
    let body = "
          %odd = trunc i32 %id to i1
          %odds = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
          %count = call i64 @llvm.ctpop.i64(i64 %odds)
          %few = trunc i64 %count to i32
          %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)
          %result = add i32 %few, %first";
    check(body, [&["odds", "result"], &["odd"]], |id| if id < 64 { 32 } else { 64 + 3 });
}
