//! Special registers, shared memory and barriers.

use crate::{defined, launch, programs, run};
use isel_eval::Argument;

#[test]
fn the_threads_of_each_block_exchange_their_positions() {
    let text = "
        @shared = addrspace(3) global [4 x i8] undef
        define i32 @position() {
            %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
            %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
            %thread = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
            %first = mul i32 %block, %size
            %position = add i32 %first, %thread
            ret i32 %position
        }
        define ptx_kernel void @k(ptr addrspace(1) %out) {
            %position = call i32 @position()
            %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
            %own = getelementptr i8, ptr addrspace(3) @shared, i32 %thread
            %byte = trunc i32 %position to i8
            store i8 %byte, ptr addrspace(3) %own
            call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
            %opposite = sub i32 3, %thread
            %other = getelementptr i8, ptr addrspace(3) @shared, i32 %opposite
            %found = load i8, ptr addrspace(3) %other
            %to = getelementptr i8, ptr addrspace(1) %out, i32 %position
            store i8 %found, ptr addrspace(1) %to
            ret void
        }";
    let mut launch = launch(&[Argument::Buffer(vec![None; 8])]);
    (launch.global_size, launch.local_size) = (vec![4, 2], vec![4]);
    for program in programs(text) {
        assert_eq!(run(&program, &launch), defined([3, 2, 1, 0, 7, 6, 5, 4]));
    }
}
