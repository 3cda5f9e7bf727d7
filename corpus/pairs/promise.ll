; Promises that a target makes and does not keep, and agreements with other code that it breaks.

@a = addrspace(1) global i8 0
@b = addrspace(3) global i8 0
@number = external global i8, !absolute_symbol !0

declare void @keep(ptr readonly) memory(argmem: read, inaccessiblemem: readwrite)
declare void @look(ptr readonly captures(none))
declare void @run()
declare void @wide(ppc_fp128)
declare void @take(ptr)
declare void @num(i32)
declare i32 @personality(...)
declare i32 @other_personality(...)
declare nofpclass(nan) float @never_nan(float)
declare nofpclass(nan) float @from_number(i32)
declare i64 @llvm.aarch64.ldxr.p0(ptr)
declare i64 @strlen(ptr)
declare i32 @abs(i32)
declare float @sinf(float) memory(none) nounwind willreturn
declare ptr @_Znwm(i64) nobuiltin
declare void @pre() prefix i32 7
declare ptr @id(ptr readnone returned captures(none))

define void @src_refuted_store_before_resume_dropped(ptr noalias %p) personality ptr @personality {
  invoke void @run() to label %ok unwind label %bad
ok:
  ret void
bad:
  %e = landingpad { ptr, i32 } cleanup
  store i8 1, ptr %p
  resume { ptr, i32 } %e
}
define void @tgt_refuted_store_before_resume_dropped(ptr noalias %p) personality ptr @personality {
  invoke void @run() to label %ok unwind label %bad
ok:
  ret void
bad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define i1 @src_unknown_compared_gains_captures_none(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}
define i1 @tgt_unknown_compared_gains_captures_none(ptr captures(none) %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}

define void @src_unknown_kept_by_callee_gains_readonly(ptr %p) {
  call void @keep(ptr %p)
  call void @run()
  ret void
}
define void @tgt_unknown_kept_by_callee_gains_readonly(ptr readonly %p) {
  call void @keep(ptr %p)
  call void @run()
  ret void
}

define void @src_unknown_kept_by_callee_gains_nofree(ptr %p) {
  call void @keep(ptr %p)
  call void @run()
  ret void
}
define void @tgt_unknown_kept_by_callee_gains_nofree(ptr nofree %p) {
  call void @keep(ptr %p)
  call void @run()
  ret void
}

define void @src_refuted_byval_operand_gains_alignment(ptr %p) {
  call void @take(ptr byval(i32) align 1 %p)
  ret void
}
define void @tgt_refuted_byval_operand_gains_alignment(ptr %p) {
  call void @take(ptr byval(i32) align 16 %p)
  ret void
}

define i32 @src_unsupported_byval_argument_loses_alignment(ptr byval(i32) align 16 %p) {
  %v = load i32, ptr %p, align 16
  ret i32 %v
}
define i32 @tgt_unsupported_byval_argument_loses_alignment(ptr byval(i32) align 1 %p) {
  %v = load i32, ptr %p, align 16
  ret i32 %v
}

define void @src_refuted_argument_gains_sret(ptr %p) {
  ret void
}
define void @tgt_refuted_argument_gains_sret(ptr sret(i64) %p) {
  ret void
}

define void @src_unknown_operand_loses_sret(ptr %p) {
  call void @take(ptr sret(i64) %p)
  ret void
}
define void @tgt_unknown_operand_loses_sret(ptr %p) {
  call void @take(ptr %p)
  ret void
}

define void @src_unknown_operand_loses_inreg(i32 %p) {
  call void @num(i32 inreg %p)
  ret void
}
define void @tgt_unknown_operand_loses_inreg(i32 %p) {
  call void @num(i32 %p)
  ret void
}

define i64 @src_unknown_call_loses_nobuiltin(ptr %p) {
  %r = call i64 @strlen(ptr %p) nobuiltin
  ret i64 %r
}
define i64 @tgt_unknown_call_loses_nobuiltin(ptr %p) {
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}

define void @src_unsupported_memset_gains_readonly(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt_unsupported_memset_gains_readonly(ptr %p) {
  call void @llvm.memset.p0.i64(ptr readonly %p, i8 0, i64 4, i1 false)
  ret void
}

define void @src_unsupported_memset_gains_memory_none(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt_unsupported_memset_gains_memory_none(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false) memory(none)
  ret void
}

define void @src_unsupported_memmove_gains_noalias(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_unsupported_memmove_gains_noalias(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr %q, i64 4, i1 false)
  ret void
}

define i8 @src_unsupported_intrinsic_gains_returned(i8 %p, i8 %q) {
  %r = call i8 @llvm.umax.i8(i8 %p, i8 %q)
  ret i8 %r
}
define i8 @tgt_unsupported_intrinsic_gains_returned(i8 %p, i8 %q) {
  %r = call i8 @llvm.umax.i8(i8 returned %p, i8 %q)
  ret i8 %r
}

define ptr @src_unsupported_ptrmask_gains_captures_none(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}
define ptr @tgt_unsupported_ptrmask_gains_captures_none(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr captures(none) %p, i64 -8)
  ret ptr %r
}

define i8 @src_unknown_volatile_gains_memory(ptr %p) {
  %r = load volatile i8, ptr %p
  ret i8 %r
}
define i8 @tgt_unknown_volatile_gains_memory(ptr %p) memory(argmem: read) {
  %r = load volatile i8, ptr %p
  ret i8 %r
}

define i1 @src_unknown_compared_allocas_gain_lifetimes() {
  %a = alloca i8
  %b = alloca i8
  %c = icmp eq ptr %a, %b
  ret i1 %c
}
define i1 @tgt_unknown_compared_allocas_gain_lifetimes() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  %c = icmp eq ptr %a, %b
  ret i1 %c
}

define float @src_refuted_licence_with_new_dereferenceable(float noundef %x, float noundef %y, ptr %p) {
  %r = fdiv arcp float %x, 3.0
  ret float %r
}
define float @tgt_refuted_licence_with_new_dereferenceable(float noundef %x, float noundef %y, ptr dereferenceable(8) %p) {
  %r = fmul arcp float %x, 0x3FD5555560000000
  ret float %r
}

define i1 @src_unknown_address_spaces_kept_apart() {
  %x = ptrtoint ptr addrspace(1) @a to i64
  %y = ptrtoint ptr addrspace(3) @b to i64
  %c = icmp eq i64 %x, %y
  ret i1 %c
}
define i1 @tgt_unknown_address_spaces_kept_apart() {
  ret i1 false
}

define i1 @src_unknown_absolute_symbol_not_null() {
  %c = icmp eq ptr @number, null
  ret i1 %c
}
define i1 @tgt_unknown_absolute_symbol_not_null() {
  ret i1 false
}

define ptr @src_refuted_equal_pointer_gains_returned(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %q, ptr %p
  ret ptr %r
}
define ptr @tgt_refuted_equal_pointer_gains_returned(ptr noundef returned %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %q, ptr %p
  ret ptr %r
}

define float @src_refuted_denormal_mode_changed(float %x) "denormal-fp-math"="preserve-sign" {
  %r = fmul float %x, 0.5
  ret float %r
}
define float @tgt_refuted_denormal_mode_changed(float %x) "denormal-fp-math"="positive-zero" {
  %r = fmul float %x, 0.5
  ret float %r
}

define float @src_unknown_call_gains_afn(float %x) {
  %r = call float @sinf(float %x)
  ret float %r
}
define float @tgt_unknown_call_gains_afn(float %x) {
  %r = call afn float @sinf(float %x)
  ret float %r
}

define ptr @src_unknown_call_gains_builtin() {
  %r = call ptr @_Znwm(i64 4)
  ret ptr %r
}
define ptr @tgt_unknown_call_gains_builtin() {
  %r = call ptr @_Znwm(i64 4) builtin
  ret ptr %r
}

define i32 @src_unsupported_prefix_data_taken_for_ub() {
  %p = getelementptr inbounds i32, ptr @pre, i32 -1
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_unsupported_prefix_data_taken_for_ub() {
  ret i32 1
}

define i32 @src_unknown_abs_without_builtins(i32 %x) "no-builtins" {
  %r = call i32 @abs(i32 -1)
  ret i32 %r
}
define i32 @tgt_unknown_abs_without_builtins(i32 %x) "no-builtins" {
  ret i32 1
}

define i32 @src_unknown_abs_gains_returned(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_unknown_abs_gains_returned(i32 %x) {
  %r = call i32 @abs(i32 returned %x)
  ret i32 %r
}

define void @src_unsupported_strictfp_lost() strictfp {
  call void @run() strictfp
  ret void
}
define void @tgt_unsupported_strictfp_lost() {
  call void @run()
  ret void
}

define i8 @src_unsupported_intrinsic_gains_convention(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}
define i8 @tgt_unsupported_intrinsic_gains_convention(i8 %x) {
  %r = call fastcc i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

define void @src_unknown_returned_by_callee_gains_readonly(ptr %p) {
  %m = call ptr @id(ptr %p)
  store i8 0, ptr %m
  ret void
}
define void @tgt_unknown_returned_by_callee_gains_readonly(ptr readonly %p) {
  %m = call ptr @id(ptr %p)
  store i8 0, ptr %m
  ret void
}

define void @src_refuted_assume_gains_noreturn(ptr %p) {
  call void @llvm.assume(i1 true) ["ignore"()]
  ret void
}
define void @tgt_refuted_assume_gains_noreturn(ptr %p) {
  call void @llvm.assume(i1 true) noreturn ["ignore"()]
  ret void
}

define float @src_unsupported_opaque_constant_beside_rcp(float %x) {
  %r = call float @llvm.amdgcn.rcp.f32(float %x)
  call void @wide(ppc_fp128 0xM3FF00000000000000000000000000000)
  ret float %r
}
define float @tgt_unsupported_opaque_constant_beside_rcp(float %x) {
  %r = call float @llvm.amdgcn.rcp.f32(float %x)
  call void @wide(ppc_fp128 0xM40000000000000000000000000000000)
  ret float %r
}

define float @src_unknown_rcp_gains_nofpclass(float %x) {
  %r = call float @llvm.amdgcn.rcp.f32(float %x)
  ret float %r
}
define float @tgt_unknown_rcp_gains_nofpclass(float %x) {
  %r = call nofpclass(nan) float @llvm.amdgcn.rcp.f32(float %x)
  ret float %r
}

define float @src_unknown_rcp_gains_noundef(float %x) {
  %r = call float @llvm.amdgcn.rcp.f32(float %x)
  ret float %r
}
define float @tgt_unknown_rcp_gains_noundef(float %x) {
  %r = call float @llvm.amdgcn.rcp.f32(float noundef %x)
  ret float %r
}

define void @src_unsupported_convention_changed(ptr %f) {
  call fastcc void %f()
  ret void
}
define void @tgt_unsupported_convention_changed(ptr %f) {
  call coldcc void %f()
  ret void
}

define void @src_proved_promises_that_are_kept(ptr sret(i64) %r, ptr %p, ptr %q) {
  call void @look(ptr %p)
  call void @num(i32 inreg 0)
  call void @llvm.memset.p0.i64(ptr %r, i8 0, i64 8, i1 false)
  %c = icmp eq ptr %q, %r
  store i1 %c, ptr %r
  ret void
}
define void @tgt_proved_promises_that_are_kept(ptr sret(i64) %r, ptr readonly captures(none) %p, ptr captures(address) %q) {
  call void @look(ptr %p)
  call void @num(i32 inreg 0)
  call void @llvm.memset.p0.i64(ptr writeonly captures(none) %r, i8 0, i64 8, i1 false) memory(argmem: write)
  %c = icmp eq ptr %q, %r
  store i1 %c, ptr %r
  ret void
}

define float @src_unknown_call_gains_nnan_for_its_argument(float %x) {
  %r = call float @never_nan(float %x)
  ret float %r
}
define float @tgt_unknown_call_gains_nnan_for_its_argument(float %x) {
  %r = call nnan float @never_nan(float %x)
  ret float %r
}

define float @src_proved_call_gains_nnan_for_its_result(i32 %x) {
  %r = call float @from_number(i32 %x)
  ret float %r
}
define float @tgt_proved_call_gains_nnan_for_its_result(i32 %x) {
  %r = call nnan float @from_number(i32 %x)
  ret float %r
}

define i64 @src_unsupported_argument_no_longer_exposed(ptr %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
define i64 @tgt_unsupported_argument_no_longer_exposed(ptr %p) {
  %r = ptrtoaddr ptr %p to i64
  ret i64 %r
}

define i64 @src_proved_argument_newly_exposed(ptr %p) {
  %r = ptrtoaddr ptr %p to i64
  ret i64 %r
}
define i64 @tgt_proved_argument_newly_exposed(ptr %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

define void @src_unsupported_convention_changes() {
  ret void
}
define fastcc void @tgt_unsupported_convention_changes() {
  ret void
}

define fastcc void @src_proved_convention_stays() {
  %dead = add i8 1, 2
  ret void
}
define fastcc void @tgt_proved_convention_stays() {
  ret void
}

define void @src_unsupported_personality_changes() personality ptr @personality {
  invoke void @run() to label %ok unwind label %bad
ok:
  ret void
bad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define void @tgt_unsupported_personality_changes() personality ptr @other_personality {
  invoke void @run() to label %ok unwind label %bad
ok:
  ret void
bad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define void @src_proved_idle_personality_dropped() personality ptr @personality {
  call void @run()
  ret void
}
define void @tgt_proved_idle_personality_dropped() {
  call void @run()
  ret void
}

define i64 @src_unknown_element_type_changes(ptr %p) {
  %r = call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i8) %p)
  ret i64 %r
}
define i64 @tgt_unknown_element_type_changes(ptr %p) {
  %r = call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i64) %p)
  ret i64 %r
}

define i64 @src_proved_element_type_stays(ptr %p) {
  %dead = add i8 1, 2
  %r = call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i8) %p)
  ret i64 %r
}
define i64 @tgt_proved_element_type_stays(ptr %p) {
  %r = call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i8) %p)
  ret i64 %r
}

define void @src_unsupported_stack_alignment_dropped([2 x double] alignstack(16) %x) {
  ret void
}
define void @tgt_unsupported_stack_alignment_dropped([2 x double] %x) {
  ret void
}

!0 = !{i64 0, i64 256}
