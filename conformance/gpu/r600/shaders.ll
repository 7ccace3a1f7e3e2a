; Every kind of texture fetch, and what else only shaders do.
target triple = "r600-unknown-unknown"

define amdgpu_ps void @textures(<4 x float> inreg %uv) {
  %cube = call <4 x float> @llvm.r600.cube(<4 x float> %uv)
  %txl = call <4 x float> @llvm.r600.txl(<4 x float> %cube, i32 1, i32 2, i32 3, i32 17, i32 5, i32 1, i32 1, i32 0, i32 1)
  %txlc = call <4 x float> @llvm.r600.txlc(<4 x float> %txl, i32 1, i32 2, i32 3, i32 17, i32 5, i32 1, i32 1, i32 0, i32 1)
  %txb = call <4 x float> @llvm.r600.txb(<4 x float> %txlc, i32 1, i32 2, i32 3, i32 17, i32 5, i32 1, i32 1, i32 0, i32 1)
  %txbc = call <4 x float> @llvm.r600.txbc(<4 x float> %txb, i32 1, i32 2, i32 3, i32 17, i32 5, i32 1, i32 1, i32 0, i32 1)
  %ddx = call <4 x float> @llvm.r600.ddx(<4 x float> %txbc, i32 1, i32 2, i32 3, i32 17, i32 5, i32 1, i32 1, i32 0, i32 1)
  %ddy = call <4 x float> @llvm.r600.ddy(<4 x float> %ddx, i32 1, i32 2, i32 3, i32 17, i32 5, i32 1, i32 1, i32 0, i32 1)
  %txf_at = bitcast <4 x float> %ddy to <4 x i32>
  %txf = call <4 x float> @llvm.r600.txf(<4 x i32> %txf_at, i32 1, i32 2, i32 3, i32 17, i32 5, i32 1, i32 1, i32 0, i32 1)
  %txq_at = bitcast <4 x float> %txf to <4 x i32>
  %txq = call <4 x float> @llvm.r600.txq(<4 x i32> %txq_at, i32 1, i32 2, i32 3, i32 17, i32 5, i32 1, i32 1, i32 0, i32 1)
  %alpha = extractelement <4 x float> %txq, i32 3
  call void @llvm.r600.kill(float %alpha)
  call void @llvm.r600.store.swizzle(<4 x float> %txq, i32 0, i32 0)
  ret void
}

define amdgpu_vs void @constant_buffers(<4 x i32> inreg %in) {
  %i = extractelement <4 x i32> %in, i32 0
  %p = getelementptr <4 x float>, ptr addrspace(9) null, i32 %i
  %row = load <4 x float>, ptr addrspace(9) %p, align 16
  %fixed = load <4 x float>, ptr addrspace(8) inttoptr (i32 32 to ptr addrspace(8)), align 16
  %q = getelementptr float, ptr addrspace(23) null, i32 %i
  %word = load float, ptr addrspace(23) %q, align 4
  %sum = fadd <4 x float> %row, %fixed
  %r = insertelement <4 x float> %sum, float %word, i32 1
  call void @llvm.r600.store.stream.output(<4 x float> %r, i32 4, i32 2, i32 15)
  ret void
}

define amdgpu_ps void @branches(<4 x float> inreg %in) {
entry:
  %x = extractelement <4 x float> %in, i32 0
  %is_set = fcmp une float %x, 0.0
  br i1 %is_set, label %loop, label %done

loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %color = phi <4 x float> [ %in, %entry ], [ %square, %loop ]
  %square = fmul <4 x float> %color, %color
  %next = add i32 %count, 1
  %again = icmp ult i32 %next, 5
  br i1 %again, label %loop, label %done

done:
  %r = phi <4 x float> [ %in, %entry ], [ %square, %loop ]
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}
