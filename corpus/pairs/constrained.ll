; Constrained intrinsics: the rounding mode, and exceptions.

declare void @set_mode()
declare void @use(float)

define float @src_proved_minus_zero_upward(float %x) strictfp {
  %r = call nnan float @llvm.experimental.constrained.fsub(float %x, float 0.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_proved_minus_zero_upward(float %x) strictfp {
  ret float %x
}

define float @src_refuted_minus_zero_downward(float %x) strictfp {
  %r = call nnan float @llvm.experimental.constrained.fsub(float %x, float 0.0, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_refuted_minus_zero_downward(float %x) strictfp {
  ret float %x
}

define float @src_refuted_minus_zero_in_any_mode(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.fsub(float %x, float 0.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt_refuted_minus_zero_in_any_mode(float %x) strictfp {
  ret float %x
}

define float @src_proved_times_one(float %x) strictfp {
  %r = call nnan float @llvm.experimental.constrained.fmul(float %x, float 1.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_proved_times_one(float %x) strictfp {
  ret float %x
}

define float @src_unknown_exception_dropped(float %x) strictfp {
  %r = call nnan float @llvm.experimental.constrained.fmul(float %x, float 1.0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt_unknown_exception_dropped(float %x) strictfp {
  ret float %x
}

define float @src_proved_third_to_nearest() strictfp {
  %r = call float @llvm.experimental.constrained.fdiv(float 1.0, float 3.0, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_proved_third_to_nearest() strictfp {
  ret float 0x3FD5555560000000
}

define float @src_unknown_third_in_any_mode() strictfp {
  %r = call float @llvm.experimental.constrained.fdiv(float 1.0, float 3.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_unknown_third_in_any_mode() strictfp {
  ret float 0x3FD5555560000000
}

define float @src_refuted_mode_assumed(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_refuted_mode_assumed(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

define float @src_proved_two_modes_at_once(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  %r = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_proved_two_modes_at_once(float noundef %x, float noundef %y) strictfp {
  ret float poison
}

define float @src_unknown_two_modes_in_turn(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  call void @set_mode() strictfp
  %r = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_unknown_two_modes_in_turn(float noundef %x, float noundef %y) strictfp {
  call void @set_mode() strictfp
  ret float 0.0
}

define float @src_proved_common_product(float noundef %x, float noundef %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %r = call float @llvm.experimental.constrained.fmul(float %y, float %x, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_proved_common_product(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

define float @src_unknown_product_past_a_call(float noundef %x, float noundef %y) strictfp {
  call void @set_mode() strictfp
  %r = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_unknown_product_past_a_call(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fmul(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @set_mode() strictfp
  ret float %r
}

define float @src_proved_strict_call_kept(float %x, i32 %n) strictfp {
  %m = mul i32 %n, 2
  %y = bitcast i32 %m to float
  %r = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}
define float @tgt_proved_strict_call_kept(float %x, i32 %n) strictfp {
  %m = shl i32 %n, 1
  %y = bitcast i32 %m to float
  %r = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}

define i1 @src_unknown_other_predicate(float %x, float %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp(float %x, float %y, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}
define i1 @tgt_unknown_other_predicate(float %x, float %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp(float %x, float %y, metadata !"ogt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}

define float @src_refuted_times_one_quiets(float noundef %a, float noundef %b, float noundef %c, float noundef %d) strictfp {
  %r = call float @llvm.experimental.constrained.fmul.f32(float %a, float 1.0, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
define float @tgt_refuted_times_one_quiets(float noundef %a, float noundef %b, float noundef %c, float noundef %d) strictfp {
  %r = call float @llvm.experimental.constrained.fmul.f32(float %a, float 1.0, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret float %a
}
