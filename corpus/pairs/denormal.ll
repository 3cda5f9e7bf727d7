; Arithmetic where denormals may be flushed.

define i1 @src_proved_denormal_equals_zero(float noundef %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_proved_denormal_equals_zero(float noundef %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 240)
  ret i1 %r
}

define i1 @src_refuted_denormal_is_no_zero(float noundef %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_refuted_denormal_is_no_zero(float noundef %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}

define i1 @src_proved_only_results_are_flushed(float noundef %x) "denormal-fp-math"="preserve-sign,ieee" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_proved_only_results_are_flushed(float noundef %x) "denormal-fp-math"="preserve-sign,ieee" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}

define i1 @src_refuted_dynamic_may_flush(float noundef %x) "denormal-fp-math"="dynamic" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_refuted_dynamic_may_flush(float noundef %x) "denormal-fp-math"="dynamic" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}

define i1 @src_refuted_dynamic_may_not_flush(float noundef %x) "denormal-fp-math"="dynamic" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_refuted_dynamic_may_not_flush(float noundef %x) "denormal-fp-math"="dynamic" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 240)
  ret i1 %r
}

define float @src_proved_dynamic_on_both_sides(float noundef %x) "denormal-fp-math"="dynamic" {
  %r = fadd float %x, %x
  ret float %r
}
define float @tgt_proved_dynamic_on_both_sides(float noundef %x) "denormal-fp-math"="dynamic" {
  %r = fmul float %x, 2.0
  ret float %r
}

define i1 @src_proved_only_float_is_flushed(double noundef %x) "denormal-fp-math-f32"="preserve-sign" {
  %r = fcmp oeq double %x, 0.0
  ret i1 %r
}
define i1 @tgt_proved_only_float_is_flushed(double noundef %x) "denormal-fp-math-f32"="preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f64(double %x, i32 96)
  ret i1 %r
}

define float @src_refuted_operand_must_be_flushed(float noundef %x) "denormal-fp-math"="preserve-sign" {
  %r = fmul float %x, 1.0
  ret float %r
}
define float @tgt_refuted_operand_must_be_flushed(float noundef %x) "denormal-fp-math"="preserve-sign" {
  ret float %x
}

define float @src_proved_result_need_not_be_flushed(float noundef %x) "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul float %x, 1.0
  ret float %r
}
define float @tgt_proved_result_need_not_be_flushed(float noundef %x) "denormal-fp-math"="preserve-sign,ieee" {
  ret float %x
}

define float @src_proved_result_may_be_flushed() "denormal-fp-math"="preserve-sign" {
  %r = fdiv float 0x3810000000000000, -2.0
  ret float %r
}
define float @tgt_proved_result_may_be_flushed() "denormal-fp-math"="preserve-sign" {
  ret float -0.0
}

define float @src_refuted_result_is_flushed_to_positive_zero() "denormal-fp-math"="positive-zero" {
  %r = fdiv float 0x3810000000000000, -2.0
  ret float %r
}
define float @tgt_refuted_result_is_flushed_to_positive_zero() "denormal-fp-math"="positive-zero" {
  ret float -0.0
}

define float @src_refuted_target_may_not_flush() "denormal-fp-math"="positive-zero" {
  ret float 0.0
}
define float @tgt_refuted_target_may_not_flush() "denormal-fp-math"="positive-zero" {
  %r = fdiv float 0x3810000000000000, 2.0
  ret float %r
}

define float @src_refuted_canonicalize_flushes(float noundef nofpclass(nan) %x) "denormal-fp-math"="preserve-sign,ieee" {
  %r = call float @llvm.canonicalize.f32(float %x)
  ret float %r
}
define float @tgt_refuted_canonicalize_flushes(float noundef nofpclass(nan) %x) "denormal-fp-math"="preserve-sign,ieee" {
  ret float %x
}

define float @src_refuted_negation_does_not_flush(float noundef nofpclass(nan) %x) "denormal-fp-math"="preserve-sign" {
  %r = fneg float %x
  ret float %r
}
define float @tgt_refuted_negation_does_not_flush(float noundef nofpclass(nan) %x) "denormal-fp-math"="preserve-sign" {
  %r = fsub float -0.0, %x
  ret float %r
}

define i1 @src_refuted_dynamic_mode_shared_by_types() "denormal-fp-math"="dynamic" {
  %a = fcmp oeq double 0x0000000000000001, 0.0
  %b = fcmp oeq half 0xH0001, 0.0
  %r = xor i1 %a, %b
  ret i1 %r
}
define i1 @tgt_refuted_dynamic_mode_shared_by_types() "denormal-fp-math"="dynamic" {
  ret i1 false
}
