; A call of each kind of intrinsic, with its operands in parameters.
target triple = "amdgcn-amd-amdhsa"

define i32 @sffbh_i32(i32 %a) {
  %r = call i32 @llvm.amdgcn.sffbh.i32(i32 %a)
  ret i32 %r
}

define half @fract_f16(half %a) {
  %r = call half @llvm.amdgcn.fract.f16(half %a)
  ret half %r
}

define half @rcp_f16(half %a) {
  %r = call half @llvm.amdgcn.rcp.f16(half %a)
  ret half %r
}

define half @sin_f16(half %a) {
  %r = call half @llvm.amdgcn.sin.f16(half %a)
  ret half %r
}

define i16 @frexp_exp_i16_f16(half %a) {
  %r = call i16 @llvm.amdgcn.frexp.exp.i16.f16(half %a)
  ret i16 %r
}

define half @div_fixup_f16(half %a, half %b, half %c) {
  %r = call half @llvm.amdgcn.div.fixup.f16(half %a, half %b, half %c)
  ret half %r
}

define half @fmed3_f16(half %a, half %b, half %c) {
  %r = call half @llvm.amdgcn.fmed3.f16(half %a, half %b, half %c)
  ret half %r
}

define float @fmed3_f32(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.fmed3.f32(float %a, float %b, float %c)
  ret float %r
}

define i1 @class_f32(float %a, i32 %b) {
  %r = call i1 @llvm.amdgcn.class.f32(float %a, i32 %b)
  ret i1 %r
}

define i1 @class_f64(double %a, i32 %b) {
  %r = call i1 @llvm.amdgcn.class.f64(double %a, i32 %b)
  ret i1 %r
}

define i1 @class_f16(half %a, i32 %b) {
  %r = call i1 @llvm.amdgcn.class.f16(half %a, i32 %b)
  ret i1 %r
}

define <2 x half> @cvt_pkrtz(float %a, float %b) {
  %r = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %a, float %b)
  ret <2 x half> %r
}

define <2 x i16> @cvt_pknorm_u16(float %a, float %b) {
  %r = call <2 x i16> @llvm.amdgcn.cvt.pknorm.u16(float %a, float %b)
  ret <2 x i16> %r
}

define <2 x i16> @cvt_pk_i16(i32 %a, i32 %b) {
  %r = call <2 x i16> @llvm.amdgcn.cvt.pk.i16(i32 %a, i32 %b)
  ret <2 x i16> %r
}

define i32 @cvt_pk_u8_f32(float %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.cvt.pk.u8.f32(float %a, i32 %b, i32 %c)
  ret i32 %r
}

define i32 @alignbyte(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.alignbyte(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

define i32 @perm(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.perm(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

define i32 @lerp(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.lerp(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

define i32 @sad_u8(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sad.u8(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

define i32 @sad_u16(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sad.u16(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

define i32 @sad_hi_u8(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sad.hi.u8(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

define i32 @msad_u8(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.msad.u8(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

define i64 @qsad_pk_u16_u8(i64 %a, i32 %b, i64 %c) {
  %r = call i64 @llvm.amdgcn.qsad.pk.u16.u8(i64 %a, i32 %b, i64 %c)
  ret i64 %r
}

define i64 @mqsad_pk_u16_u8(i64 %a, i32 %b, i64 %c) {
  %r = call i64 @llvm.amdgcn.mqsad.pk.u16.u8(i64 %a, i32 %b, i64 %c)
  ret i64 %r
}

define <4 x i32> @mqsad_u32_u8(i64 %a, i32 %b, <4 x i32> %c) {
  %r = call <4 x i32> @llvm.amdgcn.mqsad.u32.u8(i64 %a, i32 %b, <4 x i32> %c)
  ret <4 x i32> %r
}

define i32 @sbfe_i32(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sbfe.i32(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

define float @cubeid(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.cubeid(float %a, float %b, float %c)
  ret float %r
}

define float @cubetc(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.cubetc(float %a, float %b, float %c)
  ret float %r
}

define float @fmul_legacy(float %a, float %b) {
  %r = call float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  ret float %r
}

define double @trig_preop_f64(double %a, i32 %b) {
  %r = call double @llvm.amdgcn.trig.preop.f64(double %a, i32 %b)
  ret double %r
}

define float @div_fmas_f32(float %a, float %b, float %c, i1 %d) {
  %r = call float @llvm.amdgcn.div.fmas.f32(float %a, float %b, float %c, i1 %d)
  ret float %r
}

define double @div_fixup_f64(double %a, double %b, double %c) {
  %r = call double @llvm.amdgcn.div.fixup.f64(double %a, double %b, double %c)
  ret double %r
}

define { float, i1 } @div_scale_f32(float %a, float %b) {
  %r = call { float, i1 } @llvm.amdgcn.div.scale.f32(float %a, float %b, i1 true)
  ret { float, i1 } %r
}

define { float, i1 } @div_scale_f32_of_divisor(float %a, float %b) {
  %r = call { float, i1 } @llvm.amdgcn.div.scale.f32(float %a, float %b, i1 false)
  ret { float, i1 } %r
}

define float @rsq_clamp_f32(float %a) {
  %r = call float @llvm.amdgcn.rsq.clamp.f32(float %a)
  ret float %r
}

define i32 @ds_permute(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.ds.permute(i32 %a, i32 %b)
  ret i32 %r
}

define i32 @ds_bpermute(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 %a, i32 %b)
  ret i32 %r
}

define i32 @ds_swizzle(i32 %a) {
  %r = call i32 @llvm.amdgcn.ds.swizzle(i32 %a, i32 77)
  ret i32 %r
}

define i32 @update_dpp_i32(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %a, i32 %b, i32 1, i32 2, i32 3, i1 true)
  ret i32 %r
}

define double @update_dpp_f64(double %a, double %b) {
  %r = call double @llvm.amdgcn.update.dpp.f64(double %a, double %b, i32 257, i32 2, i32 3, i1 false)
  ret double %r
}

define i32 @mov_dpp_i32(i32 %a) {
  %r = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %a, i32 1, i32 2, i32 3, i1 true)
  ret i32 %r
}

define <4 x i16> @readlane_v4i16(<4 x i16> %a, i32 %b) {
  %r = call <4 x i16> @llvm.amdgcn.readlane.v4i16(<4 x i16> %a, i32 %b)
  ret <4 x i16> %r
}

define void @ds_gws_barrier(i32 %a, i32 inreg %b) {
  call void @llvm.amdgcn.ds.gws.barrier(i32 %a, i32 %b)
  ret void
}

define void @ds_gws_sema_v(i32 inreg %a) {
  call void @llvm.amdgcn.ds.gws.sema.v(i32 %a)
  ret void
}

define void @s_sleep() {
  call void @llvm.amdgcn.s.sleep(i32 5)
  ret void
}

define void @s_nop() {
  call void @llvm.amdgcn.s.nop(i16 5)
  ret void
}

define void @s_setprio() {
  call void @llvm.amdgcn.s.setprio(i16 2)
  ret void
}

define void @s_sethalt() {
  call void @llvm.amdgcn.s.sethalt(i32 2)
  ret void
}

define void @s_waitcnt() {
  call void @llvm.amdgcn.s.waitcnt(i32 5)
  ret void
}

define void @s_incperflevel() {
  call void @llvm.amdgcn.s.incperflevel(i32 5)
  ret void
}

define void @s_dcache_inv() {
  call void @llvm.amdgcn.s.dcache.inv()
  ret void
}

define void @s_dcache_wb_vol() {
  call void @llvm.amdgcn.s.dcache.wb.vol()
  ret void
}

define void @buffer_wbinvl1_vol() {
  call void @llvm.amdgcn.buffer.wbinvl1.vol()
  ret void
}

define void @s_sendmsg(i32 inreg %a) {
  call void @llvm.amdgcn.s.sendmsg(i32 3, i32 %a)
  ret void
}

define void @s_sendmsghalt(i32 %a) {
  call void @llvm.amdgcn.s.sendmsghalt(i32 3, i32 %a)
  ret void
}

define void @s_ttracedata(i32 inreg %a) {
  call void @llvm.amdgcn.s.ttracedata(i32 %a)
  ret void
}

define i32 @s_getreg() {
  %r = call i32 @llvm.amdgcn.s.getreg(i32 77)
  ret i32 %r
}

define void @s_setreg(i32 inreg %a) {
  call void @llvm.amdgcn.s.setreg(i32 77, i32 %a)
  ret void
}

define i64 @s_memtime() {
  %r = call i64 @llvm.amdgcn.s.memtime()
  ret i64 %r
}

define i64 @readsteadycounter() {
  %r = call i64 @llvm.readsteadycounter()
  ret i64 %r
}

define i64 @s_getpc() {
  %r = call i64 @llvm.amdgcn.s.getpc()
  ret i64 %r
}

define void @sched_group_barrier() {
  call void @llvm.amdgcn.sched.group.barrier(i32 1, i32 2, i32 3)
  ret void
}

define void @iglp_opt() {
  call void @llvm.amdgcn.iglp.opt(i32 0)
  ret void
}

define void @endpgm() {
  call void @llvm.amdgcn.endpgm()
  ret void
}

define i32 @wavefrontsize() {
  %r = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %r
}

define i32 @set_inactive_i32(i32 %a, i32 %b) {
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %a, i32 %b)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %filled)
  ret i32 %r
}

define i32 @strict_wwm_i32(i32 %a) {
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %a)
  ret i32 %r
}

define float @wqm_f32(float %a) {
  %r = call float @llvm.amdgcn.wqm.f32(float %a)
  ret float %r
}

define float @strict_wqm_f32(float %a) {
  %r = call float @llvm.amdgcn.strict.wqm.f32(float %a)
  ret float %r
}

define i32 @softwqm_i32(i32 %a) {
  %r = call i32 @llvm.amdgcn.softwqm.i32(i32 %a)
  ret i32 %r
}

define i1 @inverse_ballot_i64(i64 inreg %a) {
  %r = call i1 @llvm.amdgcn.inverse.ballot.i64(i64 %a)
  ret i1 %r
}

define i64 @icmp_i64_i32(i32 %a, i32 %b) {
  %r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %a, i32 %b, i32 40)
  ret i64 %r
}

define i64 @fcmp_i64_f32(float %a, float %b) {
  %r = call i64 @llvm.amdgcn.fcmp.i64.f32(float %a, float %b, i32 11)
  ret i64 %r
}

define i32 @get_rounding() {
  %r = call i32 @llvm.get.rounding()
  ret i32 %r
}

define i1 @is_fpclass_f32(float %a) {
  %r = call i1 @llvm.is.fpclass.f32(float %a, i32 612)
  ret i1 %r
}

define float @exp_f32(float %a) {
  %r = call float @llvm.exp.f32(float %a)
  ret float %r
}

define <2 x float> @ldexp_v2f32_v2i32(<2 x float> %a, <2 x i32> %b) {
  %r = call <2 x float> @llvm.ldexp.v2f32.v2i32(<2 x float> %a, <2 x i32> %b)
  ret <2 x float> %r
}

define float @s_buffer_load_f32(<4 x i32> inreg %a) {
  %r = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %a, i32 16, i32 0)
  ret float %r
}

define <2 x float> @s_buffer_load_v2f32(<4 x i32> inreg %a, i32 inreg %b) {
  %r = call <2 x float> @llvm.amdgcn.s.buffer.load.v2f32(<4 x i32> %a, i32 %b, i32 1)
  ret <2 x float> %r
}

define <4 x float> @s_buffer_load_v4f32(<4 x i32> inreg %a, i32 %b) {
  %r = call <4 x float> @llvm.amdgcn.s.buffer.load.v4f32(<4 x i32> %a, i32 %b, i32 0)
  ret <4 x float> %r
}

define i8 @raw_ptr_buffer_load_i8(ptr addrspace(8) inreg %a, i32 %b, i32 inreg %c) {
  %r = call i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8) %a, i32 %b, i32 %c, i32 8)
  ret i8 %r
}

define <4 x half> @struct_ptr_buffer_load_v4f16(ptr addrspace(8) inreg %a, i32 %b, i32 %c, i32 inreg %d) {
  %r = call <4 x half> @llvm.amdgcn.struct.ptr.buffer.load.v4f16(ptr addrspace(8) %a, i32 %b, i32 %c, i32 %d, i32 1)
  ret <4 x half> %r
}

define <3 x half> @raw_ptr_buffer_load_format_v3f16(ptr addrspace(8) inreg %a, i32 %b, i32 inreg %c) {
  %r = call <3 x half> @llvm.amdgcn.raw.ptr.buffer.load.format.v3f16(ptr addrspace(8) %a, i32 %b, i32 %c, i32 0)
  ret <3 x half> %r
}

define half @raw_ptr_tbuffer_load_f16(ptr addrspace(8) inreg %a, i32 %b, i32 inreg %c) {
  %r = call half @llvm.amdgcn.raw.ptr.tbuffer.load.f16(ptr addrspace(8) %a, i32 %b, i32 %c, i32 22, i32 0)
  ret half %r
}

define void @struct_ptr_tbuffer_store_v3f16(<3 x half> %a, ptr addrspace(8) inreg %b, i32 %c, i32 inreg %d) {
  call void @llvm.amdgcn.struct.ptr.tbuffer.store.v3f16(<3 x half> %a, ptr addrspace(8) %b, i32 %c, i32 12, i32 %d, i32 22, i32 2)
  ret void
}

define void @raw_ptr_buffer_store_format_v3f32(<3 x float> %a, ptr addrspace(8) %b, i32 %c, i32 %d) {
  call void @llvm.amdgcn.raw.ptr.buffer.store.format.v3f32(<3 x float> %a, ptr addrspace(8) %b, i32 %c, i32 %d, i32 0)
  ret void
}

define i64 @raw_ptr_buffer_atomic_inc_i64(i64 %a, ptr addrspace(8) inreg %b, i32 %c, i32 inreg %d) {
  %r = call i64 @llvm.amdgcn.raw.ptr.buffer.atomic.inc.i64(i64 %a, ptr addrspace(8) %b, i32 %c, i32 %d, i32 0)
  ret i64 %r
}

define float @struct_buffer_atomic_swap_f32(float %a, <4 x i32> inreg %b, i32 %c, i32 %d, i32 inreg %e) {
  %r = call float @llvm.amdgcn.struct.buffer.atomic.swap.f32(float %a, <4 x i32> %b, i32 %c, i32 %d, i32 %e, i32 2)
  ret float %r
}

define <4 x float> @image_sample_2d_v4f32_f32(float %a, float %b, <8 x i32> inreg %c, <4 x i32> inreg %d) {
  %r = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float %a, float %b, <8 x i32> %c, <4 x i32> %d, i1 false, i32 0, i32 1)
  ret <4 x float> %r
}

define float @image_sample_l_cube_f32_f32(float %a, float %b, float %c, float %d, <8 x i32> inreg %e, <4 x i32> inreg %f) {
  %r = call float @llvm.amdgcn.image.sample.l.cube.f32.f32.v8i32.v4i32(i32 2, float %a, float %b, float %c, float %d, <8 x i32> %e, <4 x i32> %f, i1 true, i32 0, i32 0)
  ret float %r
}

define <3 x float> @image_sample_lz_1darray_v3f32_f32(float %a, float %b, <8 x i32> inreg %c, <4 x i32> inreg %d) {
  %r = call <3 x float> @llvm.amdgcn.image.sample.lz.1darray.v3f32.f32.v8i32.v4i32(i32 13, float %a, float %b, <8 x i32> %c, <4 x i32> %d, i1 false, i32 0, i32 2)
  ret <3 x float> %r
}

define <2 x float> @image_load_2darray_v2f32_i32(i32 %a, i32 %b, i32 %c, <8 x i32> inreg %d) {
  %r = call <2 x float> @llvm.amdgcn.image.load.2darray.v2f32.i32.v8i32(i32 5, i32 %a, i32 %b, i32 %c, <8 x i32> %d, i32 0, i32 0)
  ret <2 x float> %r
}

define <4 x float> @image_load_1d_v4f32_i32(i32 %a, <8 x i32> %b) {
  %r = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32.v8i32(i32 15, i32 %a, <8 x i32> %b, i32 0, i32 0)
  ret <4 x float> %r
}

define void @image_store_3d_v4f32_i32(<4 x float> %a, i32 %b, i32 %c, i32 %d, <8 x i32> inreg %e) {
  call void @llvm.amdgcn.image.store.3d.v4f32.i32.v8i32(<4 x float> %a, i32 15, i32 %b, i32 %c, i32 %d, <8 x i32> %e, i32 0, i32 3)
  ret void
}

define void @exp_compr_v2f16(<2 x half> %a, <2 x half> %b) {
  call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 15, <2 x half> %a, <2 x half> %b, i1 true, i1 false)
  ret void
}

define float @interp_p1(float %a, i32 inreg %b) {
  %r = call float @llvm.amdgcn.interp.p1(float %a, i32 1, i32 2, i32 %b)
  ret float %r
}

define float @interp_p2(float %a, float %b, i32 inreg %c) {
  %r = call float @llvm.amdgcn.interp.p2(float %a, float %b, i32 1, i32 2, i32 %c)
  ret float %r
}

define float @interp_mov(i32 inreg %a) {
  %r = call float @llvm.amdgcn.interp.mov(i32 2, i32 1, i32 3, i32 %a)
  ret float %r
}

define void @kill(i1 %a) {
  call void @llvm.amdgcn.kill(i1 %a)
  ret void
}

define ptr addrspace(8) @make_buffer_rsrc(ptr %a, i16 %b, i64 %c, i32 %d) {
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p0(ptr %a, i16 %b, i64 %c, i32 %d)
  ret ptr addrspace(8) %r
}
