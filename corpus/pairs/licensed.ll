; Rewrites that fast-math flags or an axiom license, and near misses that they must not. The name of
; each pair starts with its verdict.

; ---- reassoc

define float @src_licensed_associate(float %x, float %y, float %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
define float @tgt_licensed_associate(float %x, float %y, float %z) {
  %a = fadd reassoc float %y, %z
  %r = fadd reassoc float %x, %a
  ret float %r
}

define float @src_refuted_associate_with_one_flag(float %x, float %y, float %z) {
  %a = fadd float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
define float @tgt_refuted_associate_with_one_flag(float %x, float %y, float %z) {
  %a = fadd float %y, %z
  %r = fadd float %x, %a
  ret float %r
}

define float @src_refuted_associate_wrongly(float %x, float %y, float %z) {
  %a = fsub reassoc nsz float %x, %y
  %r = fsub reassoc nsz float %a, %z
  ret float %r
}
define float @tgt_refuted_associate_wrongly(float %x, float %y, float %z) {
  %a = fsub reassoc nsz float %y, %z
  %r = fsub reassoc nsz float %x, %a
  ret float %r
}

define float @src_refuted_associate_and_add_nnan(float %x, float %y, float %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
define float @tgt_refuted_associate_and_add_nnan(float %x, float %y, float %z) {
  %a = fadd reassoc nnan float %y, %z
  %r = fadd reassoc float %x, %a
  ret float %r
}

define float @src_refuted_associate_by_other_flags(float %x, float %y, float %z) {
  %a = fmul arcp contract afn float %x, %y
  %r = fmul arcp contract afn float %a, %z
  ret float %r
}
define float @tgt_refuted_associate_by_other_flags(float %x, float %y, float %z) {
  %a = fmul float %y, %z
  %r = fmul float %x, %a
  ret float %r
}

define float @src_licensed_factor(float %x, float %y, float %z) {
  %a = fmul reassoc nsz float %x, %z
  %b = fmul reassoc nsz float %y, %z
  %r = fadd reassoc nsz float %a, %b
  ret float %r
}
define float @tgt_licensed_factor(float %x, float %y, float %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fmul reassoc nsz float %s, %z
  ret float %r
}

define float @src_licensed_distribute(float %x, float %y, float noundef %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fmul reassoc nsz float %s, %z
  ret float %r
}
define float @tgt_licensed_distribute(float %x, float %y, float noundef %z) {
  %a = fmul float %x, %z
  %b = fmul float %y, %z
  %r = fadd float %a, %b
  ret float %r
}

define float @src_refuted_distribute_over_undef(float %x, float %y, float %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fmul reassoc nsz float %s, %z
  ret float %r
}
define float @tgt_refuted_distribute_over_undef(float %x, float %y, float %z) {
  %a = fmul float %x, %z
  %b = fmul float %y, %z
  %r = fadd float %a, %b
  ret float %r
}

define float @src_licensed_cancel(float %x, float %y) {
  %a = fadd reassoc nsz float %x, %y
  %r = fsub reassoc nsz float %a, %y
  ret float %r
}
define float @tgt_licensed_cancel(float %x, float %y) {
  ret float %x
}

define float @src_refuted_cancel_needs_nsz(float %x, float %y) {
  %a = fadd reassoc float %x, %y
  %r = fsub reassoc float %a, %y
  ret float %r
}
define float @tgt_refuted_cancel_needs_nsz(float %x, float %y) {
  ret float %x
}

define float @src_licensed_divide_out(float %x, float %y) {
  %a = fmul reassoc nnan float %x, %y
  %r = fdiv reassoc nnan float %a, %y
  ret float %r
}
define float @tgt_licensed_divide_out(float %x, float %y) {
  ret float %x
}

define float @src_refuted_divide_out_needs_nnan(float %x, float %y) {
  %a = fmul reassoc nsz float %x, %y
  %r = fdiv reassoc nsz float %a, %y
  ret float %r
}
define float @tgt_refuted_divide_out_needs_nnan(float %x, float %y) {
  ret float %x
}

define float @src_refuted_times_zero_is_not_association(float %x) {
  %r = fmul reassoc nsz float %x, 0.0
  ret float %r
}
define float @tgt_refuted_times_zero_is_not_association(float %x) {
  ret float 0.0
}

define float @src_refuted_new_input(float %x, float %y, float noundef %z) {
  %a = fadd fast float %x, %y
  %r = fadd fast float %a, 1.0
  ret float %r
}
define float @tgt_refuted_new_input(float %x, float %y, float noundef %z) {
  %a = fadd float %x, %z
  %b = fsub float %y, %z
  %c = fadd float %a, %b
  %r = fadd float %c, 1.0
  ret float %r
}

define double @src_licensed_rounded_constant(double %x) {
  %a = fmul reassoc double %x, 0.1
  %r = fmul reassoc double %a, 0.7
  ret double %r
}
define double @tgt_licensed_rounded_constant(double %x) {
  %r = fmul reassoc double %x, 0x3FB1EB851EB851EB
  ret double %r
}

define double @src_refuted_wrong_constant(double %x) {
  %a = fmul reassoc double %x, 0.1
  %r = fmul reassoc double %a, 0.7
  ret double %r
}
define double @tgt_refuted_wrong_constant(double %x) {
  %r = fmul reassoc double %x, 0x3FB1EB851EB851EC
  ret double %r
}

define double @src_refuted_constant_overflows(double %x) {
  %a = fmul reassoc double %x, 1.0e300
  %r = fmul reassoc double %a, 1.0e300
  ret double %r
}
define double @tgt_refuted_constant_overflows(double %x) {
  %r = fmul reassoc double %x, 0x7FF0000000000000
  ret double %r
}

define double @src_licensed_under_a_conversion(float %x) {
  %a = fadd reassoc float %x, 1.5
  %b = fadd reassoc float %a, 2.0
  %r = fpext float %b to double
  ret double %r
}
define double @tgt_licensed_under_a_conversion(float %x) {
  %b = fadd float %x, 3.5
  %r = fpext float %b to double
  ret double %r
}

define <2 x float> @src_licensed_each_lane(<2 x float> %x) {
  %a = fadd reassoc <2 x float> %x, <float 1.0, float 2.0>
  %r = fadd reassoc <2 x float> %a, <float 3.0, float 5.0>
  ret <2 x float> %r
}
define <2 x float> @tgt_licensed_each_lane(<2 x float> %x) {
  %r = fadd <2 x float> %x, <float 4.0, float 7.0>
  ret <2 x float> %r
}

define <2 x float> @src_refuted_one_lane_wrong(<2 x float> %x) {
  %a = fadd reassoc <2 x float> %x, <float 1.0, float 2.0>
  %r = fadd reassoc <2 x float> %a, <float 3.0, float 5.0>
  ret <2 x float> %r
}
define <2 x float> @tgt_refuted_one_lane_wrong(<2 x float> %x) {
  %r = fadd <2 x float> %x, <float 4.0, float 4.0>
  ret <2 x float> %r
}

define float @src_licensed_reduction_in_any_order(float %x, <2 x float> %v) {
  %r = call reassoc float @llvm.vector.reduce.fadd.v2f32(float %x, <2 x float> %v)
  ret float %r
}
define float @tgt_licensed_reduction_in_any_order(float %x, <2 x float> %v) {
  %s = call reassoc float @llvm.vector.reduce.fadd.v2f32(float -0.0, <2 x float> %v)
  %r = fadd reassoc float %x, %s
  ret float %r
}

define float @src_unknown_through_memory(ptr %p) {
  %x = load float, ptr %p
  %a = fadd reassoc float %x, 1.5
  %r = fadd reassoc float %a, 2.0
  ret float %r
}
define float @tgt_unknown_through_memory(ptr %p) {
  %x = load float, ptr %p
  %r = fadd float %x, 3.5
  ret float %r
}

define float @src_refuted_through_memory_without_flags(ptr %p) {
  %x = load float, ptr %p
  %a = fadd float %x, 1.5
  %r = fadd float %a, 2.0
  ret float %r
}
define float @tgt_refuted_through_memory_without_flags(ptr %p) {
  %x = load float, ptr %p
  %r = fadd float %x, 3.5
  ret float %r
}

define float @src_unknown_flag_from_nowhere(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}
define float @tgt_unknown_flag_from_nowhere(float %x, float %y) {
  %r = fadd reassoc float %x, %y
  ret float %r
}

define float @src_proved_flag_dropped(float %x, float %y) {
  %r = fadd reassoc float %x, %y
  ret float %r
}
define float @tgt_proved_flag_dropped(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}

define float @src_proved_flag_inherited(float %x, float %y) {
  %n = fneg float %y
  %r = fadd reassoc float %x, %n
  ret float %r
}
define float @tgt_proved_flag_inherited(float %x, float %y) {
  %r = fsub reassoc float %x, %y
  ret float %r
}

; ---- arcp

define float @src_licensed_reciprocal(float %x, float %y) {
  %r = fdiv arcp float %x, %y
  ret float %r
}
define float @tgt_licensed_reciprocal(float %x, float %y) {
  %i = fdiv arcp float 1.0, %y
  %r = fmul arcp float %x, %i
  ret float %r
}

define float @src_licensed_constant_reciprocal(float %x) {
  %r = fdiv arcp float %x, 3.0
  ret float %r
}
define float @tgt_licensed_constant_reciprocal(float %x) {
  %r = fmul arcp float %x, 0x3FD5555560000000
  ret float %r
}

define float @src_refuted_reciprocal_needs_arcp(float %x) {
  %r = fdiv reassoc float %x, 3.0
  ret float %r
}
define float @tgt_refuted_reciprocal_needs_arcp(float %x) {
  %r = fmul reassoc float %x, 0x3FD5555560000000
  ret float %r
}

define float @src_licensed_inverted_quotient(float %x, float %y, float %z) {
  %q = fdiv arcp float %z, %y
  %r = fmul arcp float %x, %q
  ret float %r
}
define float @tgt_licensed_inverted_quotient(float %x, float %y, float %z) {
  %q = fdiv arcp float %y, %z
  %r = fdiv arcp float %x, %q
  ret float %r
}

define float @src_refuted_arcp_does_not_associate(float %x, float %y, float %z) {
  %q = fdiv arcp float %z, %y
  %r = fmul arcp float %x, %q
  ret float %r
}
define float @tgt_refuted_arcp_does_not_associate(float %x, float %y, float %z) {
  %m = fmul arcp float %x, %z
  %r = fdiv arcp float %m, %y
  ret float %r
}

; ---- contract

define float @src_licensed_fuse(float %x, float %y, float %z) {
  %m = fmul contract float %x, %y
  %r = fsub contract float %z, %m
  ret float %r
}
define float @tgt_licensed_fuse(float %x, float %y, float %z) {
  %n = fneg float %x
  %r = call contract float @llvm.fma.f32(float %n, float %y, float %z)
  ret float %r
}

define float @src_refuted_fuse_with_one_flag(float %x, float %y, float %z) {
  %m = fmul float %x, %y
  %r = fadd contract float %m, %z
  ret float %r
}
define float @tgt_refuted_fuse_with_one_flag(float %x, float %y, float %z) {
  %r = call float @llvm.fma.f32(float %x, float %y, float %z)
  ret float %r
}

define float @src_refuted_fuse_twice(float %a, float %b, float %c, float %d, float %e) {
  %p = fmul contract float %a, %b
  %q = fmul contract float %c, %d
  %s = fadd contract float %p, %q
  %r = fadd contract float %s, %e
  ret float %r
}
define float @tgt_refuted_fuse_twice(float %a, float %b, float %c, float %d, float %e) {
  %t = call float @llvm.fma.f32(float %c, float %d, float %e)
  %r = call float @llvm.fma.f32(float %a, float %b, float %t)
  ret float %r
}

; ---- Roots, powers and the axioms

define half @src_licensed_product_of_roots(half %x, half %y) {
  %a = call reassoc nnan half @llvm.sqrt.f16(half %x)
  %b = call reassoc nnan half @llvm.sqrt.f16(half %y)
  %r = fmul reassoc nnan half %a, %b
  ret half %r
}
define half @tgt_licensed_product_of_roots(half %x, half %y) {
  %m = fmul reassoc nnan half %x, %y
  %r = call reassoc nnan half @llvm.sqrt.f16(half %m)
  ret half %r
}

define half @src_refuted_product_of_roots_needs_nnan(half %x, half %y) {
  %a = call reassoc half @llvm.sqrt.f16(half %x)
  %b = call reassoc half @llvm.sqrt.f16(half %y)
  %r = fmul reassoc half %a, %b
  ret half %r
}
define half @tgt_refuted_product_of_roots_needs_nnan(half %x, half %y) {
  %m = fmul reassoc half %x, %y
  %r = call reassoc half @llvm.sqrt.f16(half %m)
  ret half %r
}

define half @src_refuted_root_of_product(half %x, half %y) {
  %m = fmul fast half %x, %y
  %r = call fast half @llvm.sqrt.f16(half %m)
  ret half %r
}
define half @tgt_refuted_root_of_product(half %x, half %y) {
  %a = call fast half @llvm.sqrt.f16(half %x)
  %b = call fast half @llvm.sqrt.f16(half %y)
  %r = fmul fast half %a, %b
  ret half %r
}

define float @src_licensed_square(float noundef %x) {
  %r = call float @llvm.pow.f32(float %x, float 2.0)
  ret float %r
}
define float @tgt_licensed_square(float noundef %x) {
  %r = fmul float %x, %x
  ret float %r
}

define float @src_licensed_first_power(float %x) {
  %r = call float @llvm.pow.f32(float %x, float 1.0)
  ret float %r
}
define float @tgt_licensed_first_power(float %x) {
  ret float %x
}

define float @src_licensed_cube(float noundef %x) {
  %r = call afn float @llvm.pow.f32(float %x, float 3.0)
  ret float %r
}
define float @tgt_licensed_cube(float noundef %x) {
  %s = fmul float %x, %x
  %r = fmul float %s, %x
  ret float %r
}

define float @src_unknown_cube_needs_a_flag(float noundef %x) {
  %r = call float @llvm.pow.f32(float %x, float 3.0)
  ret float %r
}
define float @tgt_unknown_cube_needs_a_flag(float noundef %x) {
  %s = fmul float %x, %x
  %r = fmul float %s, %x
  ret float %r
}

define float @src_licensed_even_power(float %x) {
  %n = fneg float %x
  %r = call float @llvm.powi.f32.i32(float %n, i32 4)
  ret float %r
}
define float @tgt_licensed_even_power(float %x) {
  %r = call float @llvm.powi.f32.i32(float %x, i32 4)
  ret float %r
}

define float @src_unknown_odd_power(float %x) {
  %n = fneg float %x
  %r = call float @llvm.powi.f32.i32(float %n, i32 3)
  ret float %r
}
define float @tgt_unknown_odd_power(float %x) {
  %r = call float @llvm.powi.f32.i32(float %x, i32 3)
  ret float %r
}

define float @src_unknown_even_power_may_be_a_negative_nan(float %x) {
  %p = call float @llvm.powi.f32.i32(float %x, i32 4)
  %r = call float @llvm.fabs.f32(float %p)
  ret float %r
}
define float @tgt_unknown_even_power_may_be_a_negative_nan(float %x) {
  %r = call float @llvm.powi.f32.i32(float %x, i32 4)
  ret float %r
}

define float @src_licensed_product_of_exponentials(float %x, float %y) {
  %a = call reassoc float @llvm.exp.f32(float %x)
  %b = call reassoc float @llvm.exp.f32(float %y)
  %r = fmul reassoc float %a, %b
  ret float %r
}
define float @tgt_licensed_product_of_exponentials(float %x, float %y) {
  %s = fadd reassoc float %x, %y
  %r = call reassoc float @llvm.exp.f32(float %s)
  ret float %r
}

define float @src_unknown_sum_of_exponentials(float %x, float %y) {
  %a = call fast float @llvm.exp.f32(float %x)
  %b = call fast float @llvm.exp.f32(float %y)
  %r = fadd fast float %a, %b
  ret float %r
}
define float @tgt_unknown_sum_of_exponentials(float %x, float %y) {
  %s = fadd fast float %x, %y
  %r = call fast float @llvm.exp.f32(float %s)
  ret float %r
}

define float @src_unknown_mixed_bases(float %x, float %y) {
  %a = call fast float @llvm.exp.f32(float %x)
  %b = call fast float @llvm.exp2.f32(float %y)
  %r = fmul fast float %a, %b
  ret float %r
}
define float @tgt_unknown_mixed_bases(float %x, float %y) {
  %s = fadd fast float %x, %y
  %r = call fast float @llvm.exp.f32(float %s)
  ret float %r
}

define float @src_licensed_logarithm_of_half(float %x, float %y) {
  %h = fmul fast float %x, 0.5
  %l = call fast float @llvm.log2.f32(float %h)
  %r = fmul fast float %l, %y
  ret float %r
}
define float @tgt_licensed_logarithm_of_half(float %x, float %y) {
  %l = call fast float @llvm.log2.f32(float %x)
  %m = fmul fast float %l, %y
  %r = fsub fast float %m, %y
  ret float %r
}

define float @src_licensed_logarithm_undoes_exp(float %x) {
  %e = call reassoc float @llvm.exp10.f32(float %x)
  %r = call reassoc float @llvm.log10.f32(float %e)
  ret float %r
}
define float @tgt_licensed_logarithm_undoes_exp(float %x) {
  ret float %x
}

define float @src_unknown_exp_undoes_logarithm_needs_nnan(float %x) {
  %l = call reassoc float @llvm.log.f32(float %x)
  %r = call reassoc float @llvm.exp.f32(float %l)
  ret float %r
}
define float @tgt_unknown_exp_undoes_logarithm_needs_nnan(float %x) {
  ret float %x
}

define float @src_unknown_logarithm_of_product(float %x, float %y) {
  %m = fmul fast float %x, %y
  %r = call fast float @llvm.log.f32(float %m)
  ret float %r
}
define float @tgt_unknown_logarithm_of_product(float %x, float %y) {
  %a = call fast float @llvm.log.f32(float %x)
  %b = call fast float @llvm.log.f32(float %y)
  %r = fadd fast float %a, %b
  ret float %r
}

define float @src_licensed_sin_is_odd(float %x) {
  %n = fneg float %x
  %r = call float @llvm.sin.f32(float %n)
  ret float %r
}
define float @tgt_licensed_sin_is_odd(float %x) {
  %s = call float @llvm.sin.f32(float %x)
  %r = fneg float %s
  ret float %r
}

define float @src_unknown_sin_is_not_even(float %x) {
  %n = fneg float %x
  %r = call float @llvm.sin.f32(float %n)
  ret float %r
}
define float @tgt_unknown_sin_is_not_even(float %x) {
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}

define float @src_licensed_cos_is_even(float %x) {
  %n = call float @llvm.fabs.f32(float %x)
  %r = call float @llvm.cos.f32(float %n)
  ret float %r
}
define float @tgt_licensed_cos_is_even(float %x) {
  %r = call float @llvm.cos.f32(float %x)
  ret float %r
}

declare float @llvm.cos.f32(float)
declare float @llvm.exp.f32(float)
declare float @llvm.exp10.f32(float)
declare float @llvm.exp2.f32(float)
declare float @llvm.fabs.f32(float)
declare float @llvm.fma.f32(float, float, float)
declare float @llvm.log.f32(float)
declare float @llvm.log10.f32(float)
declare float @llvm.log2.f32(float)
declare float @llvm.pow.f32(float, float)
declare float @llvm.powi.f32.i32(float, i32)
declare float @llvm.sin.f32(float)
declare half @llvm.sqrt.f16(half)
declare float @llvm.vector.reduce.fadd.v2f32(float, <2 x float>)

define float @src_unknown_merged_into_the_freer(float noundef %x, float noundef %y) {
  %a = fdiv arcp float %x, %y
  %b = fdiv float %x, %y
  %r = fadd float %a, %b
  ret float %r
}
define float @tgt_unknown_merged_into_the_freer(float noundef %x, float noundef %y) {
  %a = fdiv arcp float %x, %y
  %r = fadd float %a, %a
  ret float %r
}

define float @src_proved_merged_into_the_stricter(float noundef %x, float noundef %y) {
  %a = fdiv arcp float %x, %y
  %b = fdiv float %x, %y
  %r = fadd float %a, %b
  ret float %r
}
define float @tgt_proved_merged_into_the_stricter(float noundef %x, float noundef %y) {
  %b = fdiv float %x, %y
  %r = fadd float %b, %b
  ret float %r
}

; A licence for one result does not excuse making a choice twice for another.
define { float, float } @src_unknown_zero_chosen_twice(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %sum = fadd reassoc float %a, %z
  %zero = fmul nsz float %x, 0.0
  %sign = call float @llvm.copysign.f32(float 1.0, float %zero)
  %one = fmul float %sign, %sign
  %first = insertvalue { float, float } poison, float %sum, 0
  %r = insertvalue { float, float } %first, float %one, 1
  ret { float, float } %r
}
define { float, float } @tgt_unknown_zero_chosen_twice(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %y, %z
  %sum = fadd reassoc float %x, %a
  %zero = fmul nsz float %x, 0.0
  %again = fmul nsz float %x, 0.0
  %sign = call float @llvm.copysign.f32(float 1.0, float %zero)
  %other = call float @llvm.copysign.f32(float 1.0, float %again)
  %one = fmul float %sign, %other
  %first = insertvalue { float, float } poison, float %sum, 0
  %r = insertvalue { float, float } %first, float %one, 1
  ret { float, float } %r
}

; Under nnan a whole undef is poison, so %z may be read again.
define float @src_licensed_distribute_under_nnan(float noundef %x, float noundef %y, float %z) {
  %a = fadd reassoc nnan nsz float %x, %y
  %r = fmul reassoc nnan nsz float %a, %z
  ret float %r
}
define float @tgt_licensed_distribute_under_nnan(float noundef %x, float noundef %y, float %z) {
  %a = fmul float %x, %z
  %b = fmul float %y, %z
  %r = fadd float %a, %b
  ret float %r
}

define <2 x float> @src_unknown_permission_moves(<2 x float> noundef %x) {
  %a = fadd reassoc <2 x float> %x, <float 1.0, float 2.0>
  %b = fadd <2 x float> %x, <float 3.0, float 4.0>
  %r = fdiv <2 x float> %a, %b
  ret <2 x float> %r
}
define <2 x float> @tgt_unknown_permission_moves(<2 x float> noundef %x) {
  %a = fadd <2 x float> %x, <float 1.0, float 2.0>
  %b = fadd reassoc <2 x float> %x, <float 3.0, float 4.0>
  %r = fdiv <2 x float> %a, %b
  ret <2 x float> %r
}

; ---- A permission belongs to an instruction

define float @src_unknown_lent_by_an_operand(float noundef %x, float noundef %y, float noundef %z) {
  %t = fmul reassoc float %x, 1.0
  %u = fadd float %t, %y
  %r = fadd float %u, %z
  ret float %r
}
define float @tgt_unknown_lent_by_an_operand(float noundef %x, float noundef %y, float noundef %z) {
  %u = fadd reassoc float %x, %y
  %r = fadd reassoc float %u, %z
  ret float %r
}

define float @src_unknown_lent_by_a_user(float noundef %x, float noundef %y) {
  %t = fadd float %x, %y
  %r = fmul reassoc float %t, 1.0
  ret float %r
}
define float @tgt_unknown_lent_by_a_user(float noundef %x, float noundef %y) {
  %r = fadd reassoc float %x, %y
  ret float %r
}

define float @src_unknown_lent_by_dead_code(float noundef %x, float noundef %y) {
  %d = fmul reassoc float %x, %y
  %r = fadd float %x, %x
  ret float %r
}
define float @tgt_unknown_lent_by_dead_code(float noundef %x, float noundef %y) {
  %r = fmul reassoc float %x, 2.0
  ret float %r
}

define float @src_unknown_lent_through_memory(float noundef %x, float noundef %y, ptr noundef %p) {
  %t = fadd float %x, %y
  store float %t, ptr %p
  %l = load float, ptr %p
  %r = fmul reassoc float %l, 1.0
  ret float %r
}
define float @tgt_unknown_lent_through_memory(float noundef %x, float noundef %y, ptr noundef %p) {
  %t = fadd float %x, %y
  store float %t, ptr %p
  %r = fadd reassoc float %x, %y
  ret float %r
}

define float @src_unknown_lent_by_another_result(float noundef %x, ptr noundef %p) {
  %a = fmul afn float %x, 2.0
  %r = fadd float %x, %x
  store float %a, ptr %p
  ret float %r
}
define float @tgt_unknown_lent_by_another_result(float noundef %x, ptr noundef %p) {
  %r = fmul afn float %x, 2.0
  %a = fadd float %x, %x
  store float %a, ptr %p
  ret float %r
}

define <2 x float> @src_unknown_lent_by_another_lane(<2 x float> noundef %v) {
  %a = fadd reassoc <2 x float> %v, <float 1.0, float 1.0>
  %b = fadd <2 x float> %v, <float 2.0, float 2.0>
  %r = shufflevector <2 x float> %a, <2 x float> %b, <2 x i32> <i32 0, i32 3>
  ret <2 x float> %r
}
define <2 x float> @tgt_unknown_lent_by_another_lane(<2 x float> noundef %v) {
  %r = fadd reassoc <2 x float> %v, <float 1.0, float 2.0>
  ret <2 x float> %r
}

define float @src_unknown_strict_sum_as_unordered_reduction(float noundef %x, <2 x float> noundef %v) {
  %s = fmul reassoc float %x, 1.0
  %r = call float @llvm.vector.reduce.fadd.v2f32(float %s, <2 x float> %v)
  ret float %r
}
define float @tgt_unknown_strict_sum_as_unordered_reduction(float noundef %x, <2 x float> noundef %v) {
  %r = call reassoc float @llvm.vector.reduce.fadd.v2f32(float %x, <2 x float> %v)
  ret float %r
}

define float @src_proved_mixed_permissions_keep_their_places(float noundef %x, float noundef %y, float noundef %z) {
  %s = fmul float %x, %y
  %n = fsub float -0.0, %s
  %m = fdiv arcp float %n, 2.0
  %r = fadd float %z, %m
  ret float %r
}
define float @tgt_proved_mixed_permissions_keep_their_places(float noundef %x, float noundef %y, float noundef %z) {
  %s = fmul float %y, %x
  %m = fmul arcp float %s, 0.5
  %r = fsub float %z, %m
  ret float %r
}

; ---- A pole is not a NaN

define float @src_unknown_pole_under_nnan() {
  %r = call afn nnan float @llvm.log.f32(float 0.0)
  ret float %r
}
define float @tgt_unknown_pole_under_nnan() {
  ret float 42.0
}

define float @src_refuted_pole_of_a_difference(float noundef %x) {
  %d = fsub reassoc nnan float %x, %x
  %r = fdiv reassoc nnan float 1.0, %d
  ret float %r
}
define float @tgt_refuted_pole_of_a_difference(float noundef %x) {
  ret float 42.0
}

define float @src_licensed_pole_under_ninf(float noundef %x) {
  %d = fsub reassoc ninf float %x, %x
  %r = fdiv reassoc ninf float 1.0, %d
  ret float %r
}
define float @tgt_licensed_pole_under_ninf(float noundef %x) {
  ret float 42.0
}

define float @src_refuted_pole_on_half_the_line(float noundef %x) {
  %a = call float @llvm.fabs.f32(float %x)
  %d = fadd reassoc nnan float %x, %a
  %r = fdiv reassoc nnan float 1.0, %d
  ret float %r
}
define float @tgt_refuted_pole_on_half_the_line(float noundef %x) {
  %r = fdiv float 0.5, %x
  ret float %r
}

define float @src_refuted_pole_of_the_other_sign(float noundef %x, float noundef %y) {
  %d = fsub reassoc float %x, %y
  %r = fdiv reassoc float 1.0, %d
  ret float %r
}
define float @tgt_refuted_pole_of_the_other_sign(float noundef %x, float noundef %y) {
  %d = fsub float %y, %x
  %r = fdiv float -1.0, %d
  ret float %r
}

define float @src_licensed_pole_of_either_sign(float noundef %x, float noundef %y) {
  %c = fsub reassoc nsz float %x, %y
  %d = fsub reassoc nsz float %c, %y
  %r = fdiv reassoc nsz float 1.0, %d
  ret float %r
}
define float @tgt_licensed_pole_of_either_sign(float noundef %x, float noundef %y) {
  %c = fadd float %y, %y
  %d = fsub float %c, %x
  %r = fdiv float -1.0, %d
  ret float %r
}

define float @src_licensed_nested_quotients(float noundef %x, float noundef %y, float noundef %z) {
  %a = fdiv reassoc float %x, %y
  %r = fdiv reassoc float %a, %z
  ret float %r
}
define float @tgt_licensed_nested_quotients(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc float %y, %z
  %r = fdiv reassoc float %x, %a
  ret float %r
}

define float @src_licensed_common_divisor(float noundef %x, float noundef %y, float noundef %z) {
  %a = fdiv fast float %x, %z
  %b = fdiv fast float %y, %z
  %r = fadd fast float %a, %b
  ret float %r
}
define float @tgt_licensed_common_divisor(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd fast float %x, %y
  %r = fdiv fast float %a, %z
  ret float %r
}

; ---- A new intermediate result may overflow

define float @src_refuted_ninf_on_a_reciprocal(float noundef %x, float noundef %y) {
  %r = fdiv arcp ninf float %x, %y
  ret float %r
}
define float @tgt_refuted_ninf_on_a_reciprocal(float noundef %x, float noundef %y) {
  %i = fdiv arcp ninf float 1.0, %y
  %r = fmul arcp ninf float %x, %i
  ret float %r
}

define float @src_refuted_ninf_on_the_user_of_a_reciprocal(float noundef %x, float noundef %y) {
  %r = fdiv arcp ninf float %x, %y
  ret float %r
}
define float @tgt_refuted_ninf_on_the_user_of_a_reciprocal(float noundef %x, float noundef %y) {
  %i = fdiv arcp float 1.0, %y
  %r = fmul arcp ninf float %x, %i
  ret float %r
}

define float @src_refuted_nnan_on_a_new_sum(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc nnan float %x, %y
  %r = fadd reassoc nnan float %a, %z
  ret float %r
}
define float @tgt_refuted_nnan_on_a_new_sum(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc nnan float %y, %z
  %r = fadd reassoc nnan float %x, %a
  ret float %r
}

define float @src_licensed_overflow_reaches_a_finite_result(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd fast float %x, %y
  %r = fadd fast float %a, %z
  ret float %r
}
define float @tgt_licensed_overflow_reaches_a_finite_result(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd fast float %y, %z
  %r = fadd fast float %x, %a
  ret float %r
}

define float @src_refuted_overflow_hidden_in_a_divisor(float noundef %x, float noundef %y, float noundef %z) {
  %a = fdiv fast float %x, %y
  %r = fdiv fast float %a, %z
  ret float %r
}
define float @tgt_refuted_overflow_hidden_in_a_divisor(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul fast float %y, %z
  %r = fdiv fast float %x, %a
  ret float %r
}

define float @src_refuted_ninf_on_a_negation_above(float noundef %x, float noundef %y) {
  %r = fdiv arcp ninf float %x, %y
  ret float %r
}
define float @tgt_refuted_ninf_on_a_negation_above(float noundef %x, float noundef %y) {
  %i = fdiv float -1.0, %y
  %m = fmul float %x, %i
  %r = fneg ninf float %m
  ret float %r
}

define float @src_refuted_one_sum_rewritten_two_ways(float noundef %a, float noundef %b, float noundef %c) {
  %t = fadd reassoc nsz float %a, %b
  %s = fadd reassoc nsz float %t, %c
  %r = fsub float %s, %s
  ret float %r
}
define float @tgt_refuted_one_sum_rewritten_two_ways(float noundef %a, float noundef %b, float noundef %c) {
  %t = fadd reassoc nsz float %a, %b
  %s = fadd reassoc nsz float %t, %c
  %u = fadd reassoc nsz float %b, %c
  %w = fadd reassoc nsz float %u, %a
  %r = fsub float %s, %w
  ret float %r
}

define float @src_unknown_volatile_load_dropped(float %a, float %b, ptr %p) {
  %r = fdiv arcp float %a, %b
  %v = load volatile i32, ptr %p
  ret float %r
}
define float @tgt_unknown_volatile_load_dropped(float %a, float %b, ptr %p) {
  %t = fdiv arcp float 1.0, %b
  %r = fmul arcp float %a, %t
  ret float %r
}

define float @src_unknown_permission_moved_to_the_other_arm(i1 %c, float noundef %x, float noundef %y) {
  %a = fdiv float %x, %y
  %b = fmul arcp float %x, %y
  %r = select i1 %c, float %a, float %b
  ret float %r
}
define float @tgt_unknown_permission_moved_to_the_other_arm(i1 %c, float noundef %x, float noundef %y) {
  %a = fdiv arcp float %x, %y
  %b = fmul float %x, %y
  %n = xor i1 %c, true
  %r = select i1 %n, float %b, float %a
  ret float %r
}

define void @src_unknown_permission_moved_to_the_other_store(ptr noalias %p, ptr noalias %q, float noundef %x, float noundef %y) {
  %a = fdiv float %x, %y
  %b = fmul arcp float %x, %y
  store float %a, ptr %p
  store float %b, ptr %q
  ret void
}
define void @tgt_unknown_permission_moved_to_the_other_store(ptr noalias %p, ptr noalias %q, float noundef %x, float noundef %y) {
  %a = fdiv arcp float %x, %y
  %b = fmul float %x, %y
  store float %b, ptr %q
  store float %a, ptr %p
  ret void
}

define float @src_refuted_nsz_let_out_of_fabs(float noundef %x, float noundef %y) {
  %a = fmul reassoc nsz float %x, %x
  %b = fmul reassoc nsz float %y, %y
  %m = fmul reassoc nsz float %a, %b
  %r = call float @llvm.fabs.f32(float %m)
  ret float %r
}
define float @tgt_refuted_nsz_let_out_of_fabs(float noundef %x, float noundef %y) {
  %a = fmul reassoc nsz float %x, %y
  %r = fmul reassoc nsz float %a, %a
  ret float %r
}

define float @src_licensed_nsz_kept_within_fabs(float noundef %x, float noundef %y) {
  %a = fmul reassoc nsz float %x, %x
  %b = fmul reassoc nsz float %y, %y
  %m = fmul reassoc nsz float %a, %b
  %r = call float @llvm.fabs.f32(float %m)
  ret float %r
}
define float @tgt_licensed_nsz_kept_within_fabs(float noundef %x, float noundef %y) {
  %a = fmul reassoc nsz float %x, %y
  %m = fmul reassoc nsz float %a, %a
  %r = call float @llvm.fabs.f32(float %m)
  ret float %r
}

define <3 x float> @src_unknown_one_nan_becomes_two(float noundef %u, float noundef %x) {
  %a = fdiv arcp float %x, 3.0
  %f = fadd float %u, %u
  %g = fadd float %u, %u
  %v = insertelement <3 x float> poison, float %f, i32 0
  %s = insertelement <3 x float> %v, float %f, i32 1
  %r = insertelement <3 x float> %s, float %a, i32 2
  ret <3 x float> %r
}
define <3 x float> @tgt_unknown_one_nan_becomes_two(float noundef %u, float noundef %x) {
  %a = fmul arcp float %x, 0x3FD5555560000000
  %f = fadd float %u, %u
  %g = fadd float %u, %u
  %v = insertelement <3 x float> poison, float %f, i32 0
  %s = insertelement <3 x float> %v, float %g, i32 1
  %r = insertelement <3 x float> %s, float %a, i32 2
  ret <3 x float> %r
}

define half @src_unknown_permission_changes_arms(half noundef %x, i1 noundef %c) {
  %a = fmul half %x, 2.0
  %b = fmul reassoc half %x, 4.0
  %s = select i1 %c, half %a, half %b
  ret half %s
}
define half @tgt_unknown_permission_changes_arms(half noundef %x, i1 noundef %c) {
  %a = fadd reassoc half %x, %x
  %b = fdiv half %x, 0.25
  %n = xor i1 %c, true
  %s = select i1 %n, half %b, half %a
  ret half %s
}

define half @src_unknown_permission_changes_operands(half noundef %x) {
  %a = fmul half %x, 2.0
  %b = fmul reassoc half %x, 4.0
  %s = fsub half %a, %b
  ret half %s
}
define half @tgt_unknown_permission_changes_operands(half noundef %x) {
  %a = fadd reassoc half %x, %x
  %b = fdiv half %x, 0.25
  %s = fsub half %a, %b
  ret half %s
}

define half @src_unknown_permission_changes_blocks(half noundef %x, i1 noundef %c) {
  br i1 %c, label %t, label %f
t:
  %a = fmul half %x, 2.0
  ret half %a
f:
  %b = fmul reassoc half %x, 4.0
  ret half %b
}
define half @tgt_unknown_permission_changes_blocks(half noundef %x, i1 noundef %c) {
  %n = xor i1 %c, true
  br i1 %n, label %f, label %t
f:
  %b = fdiv half %x, 0.25
  ret half %b
t:
  %a = fadd reassoc half %x, %x
  ret half %a
}

define half @src_refuted_contraction_drops_an_input(half noundef %x, half noundef %y) {
  %m = fmul contract nsz half %x, 0.0
  %r = fadd contract nsz half %m, %y
  ret half %r
}
define half @tgt_refuted_contraction_drops_an_input(half noundef %x, half noundef %y) {
  %r = call contract nsz half @llvm.fma.f16(half 0.0, half 0.0, half %y)
  ret half %r
}

define half @src_refuted_reciprocal_drops_an_input(half noundef %x, half noundef %y) {
  %q = fdiv arcp nsz half %y, %x
  %r = fmul arcp nsz half 0.0, %q
  ret half %r
}
define half @tgt_refuted_reciprocal_drops_an_input(half noundef %x, half noundef %y) {
  %r = fdiv arcp nsz half 0.0, %x
  ret half %r
}

define {float, float} @src_refuted_rewritten_twice(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %t = fadd reassoc nsz float %a, %b
  %r = fadd reassoc nsz float %t, %c
  %s0 = insertvalue {float, float} poison, float %r, 0
  %s1 = insertvalue {float, float} %s0, float %r, 1
  ret {float, float} %s1
}
define {float, float} @tgt_refuted_rewritten_twice(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %t = fadd reassoc nsz float %b, %c
  %r = fadd reassoc nsz float %t, %a
  %q = fadd reassoc nsz float %t, %a
  %s0 = insertvalue {float, float} poison, float %r, 0
  %s1 = insertvalue {float, float} %s0, float %q, 1
  ret {float, float} %s1
}

define {float, float} @src_refuted_rewritten_in_two_ways(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %t = fmul reassoc arcp float %a, %b
  %u = fmul reassoc arcp float %t, %c
  %r = fmul reassoc float %d, %u
  %s0 = insertvalue {float, float} poison, float %r, 0
  %s1 = insertvalue {float, float} %s0, float %r, 1
  ret {float, float} %s1
}
define {float, float} @tgt_refuted_rewritten_in_two_ways(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %t = fmul reassoc arcp float %b, %c
  %v = fmul reassoc arcp float %t, %a
  %r = fmul reassoc float %d, %v
  %x = fmul reassoc float %d, %a
  %y = fmul reassoc float %x, %b
  %q = fmul reassoc float %y, %c
  %s0 = insertvalue {float, float} poison, float %r, 0
  %s1 = insertvalue {float, float} %s0, float %q, 1
  ret {float, float} %s1
}

define float @src_unknown_approximation_loses_its_fabs(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %u = call afn float @llvm.exp.f32(float %a)
  %r = call float @llvm.fabs.f32(float %u)
  ret float %r
}
define float @tgt_unknown_approximation_loses_its_fabs(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %u = call afn float @llvm.exp.f32(float %a)
  ret float %u
}

define float @src_refuted_infinite_input_meets_nnan(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %t = fdiv reassoc nnan nsz float 1.0, %a
  %r = fmul reassoc nnan nsz float %t, 0.0
  ret float %r
}
define float @tgt_refuted_infinite_input_meets_nnan(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %r = fmul reassoc nnan nsz float %a, 0.0
  ret float %r
}

define float @src_refuted_infinite_divisor_becomes_a_factor(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %r = fdiv arcp nnan float 0.0, %a
  ret float %r
}
define float @tgt_refuted_infinite_divisor_becomes_a_factor(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %r = fmul arcp float 0.0, %a
  ret float %r
}

define float @src_unknown_permission_moves_to_what_is_rewritten(float noundef %a, float noundef %b, i1 noundef %k, ptr noalias %p, ptr noalias %q) {
  %An = fneg float %a
  %Ao = fneg float %b
  %Am = fmul nnan float %An, %Ao
  %A = fadd nnan float %Am, %a
  %Bn = fneg float %a
  %Bo = fneg float %b
  %Bm = fmul nnan contract float %Bn, %Bo
  %B = fadd nnan contract float %Bm, %b
  %r = select i1 %k, float %A, float %B
  ret float %r
}
define float @tgt_unknown_permission_moves_to_what_is_rewritten(float noundef %a, float noundef %b, i1 noundef %k, ptr noalias %p, ptr noalias %q) {
  %Am = fmul nnan contract float %a, %b
  %A = fadd nnan contract float %Am, %a
  %Bm = fmul nnan float %a, %b
  %B = fadd nnan float %Bm, %b
  %j = xor i1 %k, true
  %r = select i1 %j, float %B, float %A
  ret float %r
}

define float @src_unknown_permission_changes_phis(float noundef %a, float noundef %b, i1 noundef %k, ptr noalias %p, ptr noalias %q) {
e:
  %Am = fmul nnan float %a, %b
  %A = fadd nnan float %Am, %a
  %Bm = fmul nnan contract float %a, %b
  %B = fadd nnan contract float %Bm, %a
  br label %x
x:
  %u = phi float [%A, %e]
  %v = phi float [%B, %e]
  store float %u, ptr %p
  ret float %v
}
define float @tgt_unknown_permission_changes_phis(float noundef %a, float noundef %b, i1 noundef %k, ptr noalias %p, ptr noalias %q) {
e:
  %Am = fmul nnan float %a, %b
  %A = fadd nnan float %Am, %a
  %Bm = fmul nnan contract float %a, %b
  %B = fadd nnan contract float %Bm, %a
  br label %x
x:
  %u = phi float [%A, %e]
  %v = phi float [%B, %e]
  store float %v, ptr %p
  ret float %u
}

define float @src_unknown_permission_changes_lanes(float noundef %a, float noundef %b, i1 noundef %k, ptr noalias %p, ptr noalias %q) {
  %Am = fmul nnan float %a, %b
  %A = fadd nnan float %Am, %a
  %Bm = fmul nnan contract float %a, %b
  %B = fadd nnan contract float %Bm, %a
  %v = insertelement <2 x float> poison, float %A, i32 0
  %w = insertelement <2 x float> %v, float %B, i32 1
  %r = extractelement <2 x float> %w, i32 0
  ret float %r
}
define float @tgt_unknown_permission_changes_lanes(float noundef %a, float noundef %b, i1 noundef %k, ptr noalias %p, ptr noalias %q) {
  %Am = fmul nnan float %a, %b
  %A = fadd nnan float %Am, %a
  %Bm = fmul nnan contract float %a, %b
  %B = fadd nnan contract float %Bm, %a
  %v = insertelement <2 x float> poison, float %A, i32 0
  %w = insertelement <2 x float> %v, float %B, i32 1
  %r = extractelement <2 x float> %w, i32 1
  ret float %r
}

define float @src_unknown_permission_finds_a_use(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %r = fadd afn float %a, 2.0
  ret float %r
}
define float @tgt_unknown_permission_finds_a_use(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %s = call afn float @llvm.sqrt.f32(float 4.0)
  %r = fadd afn float %a, %s
  ret float %r
}

define half @src_unknown_conversion_gains_contract(double noundef %a) {
  %t = fptrunc double %a to float
  %u = fptrunc contract float %t to half
  %r = fmul contract half %u, %u
  ret half %r
}
define half @tgt_unknown_conversion_gains_contract(double noundef %a) {
  %t = fptrunc contract double %a to float
  %u = fptrunc contract float %t to half
  %r = fmul contract half %u, %u
  ret half %r
}

define float @src_unknown_assumption_gains_a_permission(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %t = fadd float %a, %b
  %u = fadd float %t, %c
  %k = fcmp ogt float %u, 0.0
  call void @llvm.assume(i1 %k)
  %r = fmul reassoc float %a, %d
  ret float %r
}
define float @tgt_unknown_assumption_gains_a_permission(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %n = fneg float %a
  %t = fsub reassoc float %b, %n
  %u = fadd reassoc float %t, %c
  %k = fcmp ogt float %u, 0.0
  call void @llvm.assume(i1 %k)
  %x = fadd float %a, %b
  %y = fadd float %x, %c
  %z = fneg float %y
  %r = fmul reassoc float %a, %d
  ret float %r
}

define {float, float} @src_unknown_permission_repeated(float noundef %a, float noundef %b, float noundef %c) {
  %t = fadd nnan reassoc float %a, %b
  %r = fadd nnan reassoc float %t, %c
  %s = insertvalue {float, float} poison, float %r, 0
  %u = insertvalue {float, float} %s, float %r, 1
  ret {float, float} %u
}
define {float, float} @tgt_unknown_permission_repeated(float noundef %a, float noundef %b, float noundef %c) {
  %t = fadd nnan reassoc float %a, %b
  %r = fadd nnan reassoc float %t, %c
  %s = insertvalue {float, float} poison, float %r, 0
  %q = fadd nnan reassoc float %t, %c
  %u = insertvalue {float, float} %s, float %q, 1
  ret {float, float} %u
}

define half @src_unknown_product_from_nowhere_may_be_fused(i8 noundef %i, half noundef %a) {
  %w = zext i8 %i to i32
  %m = mul i32 %w, 77
  %x = uitofp i32 %m to half
  %q = fmul nnan contract half %a, %a
  %s = fadd nnan contract half %x, %a
  %r = fadd nnan contract half %s, %q
  ret half %r
}
define half @tgt_unknown_product_from_nowhere_may_be_fused(i8 noundef %i, half noundef %a) {
  %x = uitofp i8 %i to half
  %m = fmul contract half %x, 77.0
  %q = fmul nnan contract half %a, %a
  %s = fadd nnan contract half %m, %a
  %r = fadd nnan contract half %s, %q
  ret half %r
}

define float @src_unknown_strict_product_kept_two_apart(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %m = fmul contract float %a, %b
  %i = fmul float %m, 1.0
  %r = fadd contract float %i, %c
  ret float %r
}
define float @tgt_unknown_strict_product_kept_two_apart(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %m = fmul contract float %a, %b
  %r = fadd contract float %m, %c
  ret float %r
}

define float @src_proved_idle_product_had_the_permission_too(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %m = fmul contract float %a, %b
  %i = fmul contract float %m, 1.0
  %r = fadd contract float %i, %c
  ret float %r
}
define float @tgt_proved_idle_product_had_the_permission_too(float noundef %a, float noundef %b, float noundef %c, float noundef %d) {
  %m = fmul contract float %a, %b
  %r = fadd contract float %m, %c
  ret float %r
}

define half @src_unknown_constant_becomes_an_approximation(half noundef %a, i3 noundef %i, ptr noundef %p) {
  %l = load half, ptr %p
  %t = call afn nnan half @llvm.sqrt.f16(half %a)
  store half %t, ptr %p
  ret half 2.0
}
define half @tgt_unknown_constant_becomes_an_approximation(half noundef %a, i3 noundef %i, ptr noundef %p) {
  %t = call afn nnan half @llvm.sqrt.f16(half %a)
  store half %t, ptr %p
  %r = call afn half @llvm.sqrt.f16(half 4.0)
  ret half %r
}

define void @src_unknown_one_use_gets_a_strict_copy(half noundef %a, ptr noundef %p, ptr noundef %q) {
  %t = call afn nnan half @llvm.sqrt.f16(half %a)
  store half %t, ptr %p
  store half %t, ptr %q
  ret void
}
define void @tgt_unknown_one_use_gets_a_strict_copy(half noundef %a, ptr noundef %p, ptr noundef %q) {
  %t = call afn nnan half @llvm.sqrt.f16(half %a)
  store half %t, ptr %p
  %u = call nnan half @llvm.sqrt.f16(half %a)
  store half %u, ptr %q
  ret void
}

define half @src_unknown_overflow_may_be_associated_away(i1 noundef %k) {
  ret half 0xH7C00
}
define half @tgt_unknown_overflow_may_be_associated_away(i1 noundef %k) {
  %x = select i1 %k, half 0xH7B00, half 0xH7A00
  %m = fmul reassoc half %x, 4.0
  %r = fmul reassoc half %m, 0.125
  ret half %r
}

define half @tgt_proved_overflow_that_may_be_associated_away_is_folded(i1 noundef %k) {
  ret half 0xH7C00
}
define half @src_proved_overflow_that_may_be_associated_away_is_folded(i1 noundef %k) {
  %x = select i1 %k, half 0xH7B00, half 0xH7A00
  %m = fmul reassoc half %x, 4.0
  %r = fmul reassoc half %m, 0.125
  ret half %r
}

define half @src_unknown_strict_product_behind_a_negation(half noundef %a, half noundef %b, half noundef %c) {
  %m = fmul contract half %a, %b
  %j = fmul half %m, -1.0
  %i = fneg half %j
  %r = fadd contract half %i, %c
  ret half %r
}
define half @tgt_unknown_strict_product_behind_a_negation(half noundef %a, half noundef %b, half noundef %c) {
  %m = fmul contract half %a, %b
  %r = fadd contract half %m, %c
  ret half %r
}

define half @src_proved_sign_moves_through_permissions(half %x, half %y, half %z) {
  %n = fneg half %y
  %m = fmul reassoc half %x, %n
  %d = fdiv reassoc nnan half %m, %y
  %r = fadd half %d, %z
  ret half %r
}
define half @tgt_proved_sign_moves_through_permissions(half %x, half %y, half %z) {
  %m = fmul reassoc half %x, %y
  %d = fdiv reassoc nnan half %m, %y
  %r = fsub half %z, %d
  ret half %r
}
