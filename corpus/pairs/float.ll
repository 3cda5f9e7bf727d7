; Floating point. The name of each pair starts with its verdict.

; ---- Formats

define half @src_proved_half_times_one(half %x) {
  %r = fmul half %x, 1.0
  ret half %r
}
define half @tgt_proved_half_times_one(half %x) {
  ret half %x
}

; Each read of a result sees the same NaN, even where an operand might have been undef.
define noundef half @src_proved_one_nan_for_all_reads(half %x) {
  %r = fdiv half %x, -4.0
  ret half %r
}
define noundef half @tgt_proved_one_nan_for_all_reads(half %x) {
  %r = fmul half %x, -0.25
  ret half %r
}

define noundef half @src_refuted_nan_is_no_undef(half %x) {
  %r = fmul half %x, -0.25
  ret half %r
}
define half @tgt_refuted_nan_is_no_undef(half %x) {
  %r = fmul nnan half %x, -0.25
  ret half %r
}

define half @src_refuted_half_doubled_and_halved(half %x) {
  %d = fmul half %x, 2.0
  %r = fdiv half %d, 2.0
  ret half %r
}
define half @tgt_refuted_half_doubled_and_halved(half %x) {
  ret half %x
}

define bfloat @src_proved_bfloat_times_one(bfloat %x) {
  %r = fmul bfloat %x, 1.0
  ret bfloat %r
}
define bfloat @tgt_proved_bfloat_times_one(bfloat %x) {
  ret bfloat %x
}

define bfloat @src_refuted_bfloat_doubled_and_halved(bfloat %x) {
  %d = fmul bfloat %x, 2.0
  %r = fdiv bfloat %d, 2.0
  ret bfloat %r
}
define bfloat @tgt_refuted_bfloat_doubled_and_halved(bfloat %x) {
  ret bfloat %x
}

define float @src_proved_float_times_one(float %x) {
  %r = fmul float %x, 1.0
  ret float %r
}
define float @tgt_proved_float_times_one(float %x) {
  ret float %x
}

define float @src_refuted_float_doubled_and_halved(float %x) {
  %d = fmul float %x, 2.0
  %r = fdiv float %d, 2.0
  ret float %r
}
define float @tgt_refuted_float_doubled_and_halved(float %x) {
  ret float %x
}

define double @src_proved_double_times_one(double %x) {
  %r = fmul double %x, 1.0
  ret double %r
}
define double @tgt_proved_double_times_one(double %x) {
  ret double %x
}

define double @src_refuted_double_doubled_and_halved(double %x) {
  %d = fmul double %x, 2.0
  %r = fdiv double %d, 2.0
  ret double %r
}
define double @tgt_refuted_double_doubled_and_halved(double %x) {
  ret double %x
}

define fp128 @src_proved_fp128_times_one(fp128 %x) {
  %r = fmul fp128 %x, 0xL00000000000000003FFF000000000000
  ret fp128 %r
}
define fp128 @tgt_proved_fp128_times_one(fp128 %x) {
  ret fp128 %x
}

define fp128 @src_refuted_fp128_doubled_and_halved(fp128 %x) {
  %d = fmul fp128 %x, 0xL00000000000000004000000000000000
  %r = fdiv fp128 %d, 0xL00000000000000004000000000000000
  ret fp128 %r
}
define fp128 @tgt_refuted_fp128_doubled_and_halved(fp128 %x) {
  ret fp128 %x
}

define x86_fp80 @src_proved_x86_fp80_times_one(x86_fp80 %x) {
  %r = fmul x86_fp80 %x, 0xK3FFF8000000000000000
  ret x86_fp80 %r
}
define x86_fp80 @tgt_proved_x86_fp80_times_one(x86_fp80 %x) {
  ret x86_fp80 %x
}

define x86_fp80 @src_refuted_x86_fp80_doubled_and_halved(x86_fp80 %x) {
  %d = fmul x86_fp80 %x, 0xK40008000000000000000
  %r = fdiv x86_fp80 %d, 0xK40008000000000000000
  ret x86_fp80 %r
}
define x86_fp80 @tgt_refuted_x86_fp80_doubled_and_halved(x86_fp80 %x) {
  ret x86_fp80 %x
}

define i64 @src_proved_x86_fp80_has_64_digits() {
  %f = uitofp i64 -1 to x86_fp80
  %r = fptoui x86_fp80 %f to i64
  ret i64 %r
}
define i64 @tgt_proved_x86_fp80_has_64_digits() {
  ret i64 -1
}

define i64 @src_refuted_double_rounds_an_i64(i64 %n) {
  %f = sitofp i64 %n to double
  %r = fptosi double %f to i64
  ret i64 %r
}
define i64 @tgt_refuted_double_rounds_an_i64(i64 %n) {
  ret i64 %n
}

define i80 @src_proved_x86_fp80_leading_bit_is_stored() {
  %f = fpext float 1.0 to x86_fp80
  %r = bitcast x86_fp80 %f to i80
  ret i80 %r
}
define i80 @tgt_proved_x86_fp80_leading_bit_is_stored() {
  ret i80 302222231531620438900736
}

; ---- Zeros and NaNs

define float @src_proved_add_negative_zero(float %x) {
  %r = fadd float %x, -0.0
  ret float %r
}
define float @tgt_proved_add_negative_zero(float %x) {
  ret float %x
}

define float @src_refuted_add_positive_zero(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @tgt_refuted_add_positive_zero(float %x) {
  ret float %x
}

define float @src_refuted_multiply_may_change_a_nan(float %x) {
  ret float %x
}
define float @tgt_refuted_multiply_may_change_a_nan(float %x) {
  %r = fmul float %x, 1.0
  ret float %r
}

define float @src_proved_fsub_to_fneg(float %x) {
  %r = fsub float -0.0, %x
  ret float %r
}
define float @tgt_proved_fsub_to_fneg(float %x) {
  %r = fneg float %x
  ret float %r
}

define float @src_refuted_fneg_to_fsub(float %x) {
  %r = fneg float %x
  ret float %r
}
define float @tgt_refuted_fneg_to_fsub(float %x) {
  %r = fsub float -0.0, %x
  ret float %r
}

define float @src_proved_nan_has_any_sign(float %x, float %y) {
  %m = fmul float %x, %y
  %r = fneg float %m
  ret float %r
}
define float @tgt_proved_nan_has_any_sign(float %x, float %y) {
  %n = fneg float %x
  %r = fmul float %n, %y
  ret float %r
}

define float @src_proved_nan_of_either_operand(float %x, float %y, float %z) {
  %a = fadd float %x, %y
  %r = fmul float %a, %z
  ret float %r
}
define float @tgt_proved_nan_of_either_operand(float %x, float %y, float %z) {
  %a = fadd float %y, %x
  %r = fmul float %z, %a
  ret float %r
}

define float @src_proved_nan_is_quieted() {
  %r = fadd float 0x7FF0000020000000, 1.0
  ret float %r
}
define float @tgt_proved_nan_is_quieted() {
  ret float 0xFFF8000020000000
}

define float @src_refuted_nan_has_no_new_payload() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}
define float @tgt_refuted_nan_has_no_new_payload() {
  ret float 0x7FF8000020000000
}

define float @src_refuted_nan_does_not_start_to_signal() {
  %r = fadd float 0x7FF8000020000000, 1.0
  ret float %r
}
define float @tgt_refuted_nan_does_not_start_to_signal() {
  ret float 0x7FF0000020000000
}

define float @src_proved_fabs_of_product(float %x, float %y) {
  %a = call float @llvm.fabs.f32(float %x)
  %b = call float @llvm.fabs.f32(float %y)
  %r = fmul float %a, %b
  ret float %r
}
define float @tgt_proved_fabs_of_product(float %x, float %y) {
  %m = fmul float %x, %y
  %r = call float @llvm.fabs.f32(float %m)
  ret float %r
}

define float @src_refuted_fabs_clears_the_sign_of_a_nan(float %x, float %y) {
  %m = fmul float %x, %y
  %r = call float @llvm.fabs.f32(float %m)
  ret float %r
}
define float @tgt_refuted_fabs_clears_the_sign_of_a_nan(float %x, float %y) {
  %a = call float @llvm.fabs.f32(float %x)
  %b = call float @llvm.fabs.f32(float %y)
  %r = fmul float %a, %b
  ret float %r
}

define i1 @src_proved_canonical_nan_is_quiet(float %x) {
  %c = call float @llvm.canonicalize.f32(float %x)
  %r = call i1 @llvm.is.fpclass.f32(float %c, i32 1)
  ret i1 %r
}
define i1 @tgt_proved_canonical_nan_is_quiet(float %x) {
  ret i1 false
}

define float @src_refuted_canonicalize_is_not_nothing(float %x) {
  %r = call float @llvm.canonicalize.f32(float %x)
  ret float %r
}
define float @tgt_refuted_canonicalize_is_not_nothing(float %x) {
  ret float %x
}

; ---- nnan, ninf, nsz and nofpclass

define float @src_proved_nnan_difference(float %x) {
  %r = fsub nnan float %x, %x
  ret float %r
}
define float @tgt_proved_nnan_difference(float %x) {
  ret float 0.0
}

define float @src_refuted_ninf_difference(float %x) {
  %r = fsub ninf float %x, %x
  ret float %r
}
define float @tgt_refuted_ninf_difference(float %x) {
  ret float 0.0
}

define i1 @src_proved_ninf_comparison(float %x) {
  %r = fcmp ninf oeq float %x, 0x7FF0000000000000
  ret i1 %r
}
define i1 @tgt_proved_ninf_comparison(float %x) {
  ret i1 false
}

define float @src_refuted_ninf_covers_the_result(float %x) {
  %n = fneg ninf float %x
  %r = fmul float %n, 2.0
  ret float %r
}
define float @tgt_refuted_ninf_covers_the_result(float %x) {
  %r = fmul ninf float %x, -2.0
  ret float %r
}

define float @src_proved_nsz_add_zero(float %x) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}
define float @tgt_proved_nsz_add_zero(float %x) {
  ret float %x
}

define float @src_refuted_nsz_is_not_free(float %x, float %y) {
  %r = fmul float %x, %y
  ret float %r
}
define float @tgt_refuted_nsz_is_not_free(float %x, float %y) {
  %r = fmul nsz float %x, %y
  ret float %r
}

define float @src_proved_nsz_divisor() {
  %r = fdiv nsz float 1.0, 0.0
  ret float %r
}
define float @tgt_proved_nsz_divisor() {
  ret float 0xFFF0000000000000
}

define float @src_refuted_nsz_copysign(float noundef %x) {
  %r = call float @llvm.copysign.f32(float 1.0, float %x)
  ret float %r
}
define float @tgt_refuted_nsz_copysign(float noundef %x) {
  %r = call nsz float @llvm.copysign.f32(float 1.0, float %x)
  ret float %r
}

define float @src_proved_select_to_fabs(float %x) {
  %c = fcmp olt float %x, 0.0
  %n = fneg float %x
  %r = select nnan nsz i1 %c, float %n, float %x
  ret float %r
}
define float @tgt_proved_select_to_fabs(float %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

define float @src_refuted_select_to_fabs_needs_nnan(float %x) {
  %c = fcmp olt float %x, 0.0
  %n = fneg float %x
  %r = select nsz i1 %c, float %n, float %x
  ret float %r
}
define float @tgt_refuted_select_to_fabs_needs_nnan(float %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

define float @src_proved_nofpclass_excludes(float nofpclass(nzero) %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @tgt_proved_nofpclass_excludes(float nofpclass(nzero) %x) {
  ret float %x
}

define float @src_refuted_nofpclass_adds_poison(float %x) {
  ret float %x
}
define float @tgt_refuted_nofpclass_adds_poison(float nofpclass(sub) %x) {
  ret float %x
}

; ---- Comparisons and classes

define i1 @src_proved_inverse_predicate(float %x, float %y) {
  %c = fcmp olt float %x, %y
  %r = xor i1 %c, true
  ret i1 %r
}
define i1 @tgt_proved_inverse_predicate(float %x, float %y) {
  %r = fcmp uge float %x, %y
  ret i1 %r
}

define i1 @src_refuted_inverse_predicate_is_unordered(float %x, float %y) {
  %c = fcmp olt float %x, %y
  %r = xor i1 %c, true
  ret i1 %r
}
define i1 @tgt_refuted_inverse_predicate_is_unordered(float %x, float %y) {
  %r = fcmp oge float %x, %y
  ret i1 %r
}

define i1 @src_proved_class_of_zeros(float %x) {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}
define i1 @tgt_proved_class_of_zeros(float %x) {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

define i1 @src_refuted_class_of_one_zero(float %x) {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 64)
  ret i1 %r
}
define i1 @tgt_refuted_class_of_one_zero(float %x) {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; ---- Conversions

define half @src_proved_widen_and_narrow(half %x) {
  %w = fpext half %x to float
  %r = fptrunc float %w to half
  ret half %r
}
define half @tgt_proved_widen_and_narrow(half %x) {
  ret half %x
}

define float @src_refuted_narrow_and_widen(float %x) {
  %n = fptrunc float %x to half
  %r = fpext half %n to float
  ret float %r
}
define float @tgt_refuted_narrow_and_widen(float %x) {
  ret float %x
}

define half @src_proved_payload_keeps_its_high_bits() {
  %r = fptrunc float 0x7FF4000020000000 to half
  ret half %r
}
define half @tgt_proved_payload_keeps_its_high_bits() {
  ret half 0xH7D00
}

define half @src_refuted_narrowed_nan_is_no_infinity() {
  %r = fptrunc float 0x7FF0000020000000 to half
  ret half %r
}
define half @tgt_refuted_narrowed_nan_is_no_infinity() {
  ret half 0xH7C00
}

define i8 @src_proved_out_of_range_is_poison() {
  %r = fptoui float 256.0 to i8
  ret i8 %r
}
define i8 @tgt_proved_out_of_range_is_poison() {
  ret i8 poison
}

define i8 @src_refuted_truncated_into_range() {
  %r = fptoui float -0.5 to i8
  ret i8 %r
}
define i8 @tgt_refuted_truncated_into_range() {
  ret i8 poison
}

define i8 @src_proved_saturation() {
  %r = call i8 @llvm.fptosi.sat.i8.f32(float -300.0)
  ret i8 %r
}
define i8 @tgt_proved_saturation() {
  ret i8 -128
}

define i8 @src_refuted_saturation_is_not_poison(float %x) {
  %r = call i8 @llvm.fptosi.sat.i8.f32(float %x)
  ret i8 %r
}
define i8 @tgt_refuted_saturation_is_not_poison(float %x) {
  %r = fptosi float %x to i8
  ret i8 %r
}

define float @src_proved_nneg_conversion(i8 %n) {
  %r = uitofp nneg i8 %n to float
  ret float %r
}
define float @tgt_proved_nneg_conversion(i8 %n) {
  %r = sitofp i8 %n to float
  ret float %r
}

define float @src_refuted_signed_conversion(i8 %n) {
  %r = uitofp i8 %n to float
  ret float %r
}
define float @tgt_refuted_signed_conversion(i8 %n) {
  %r = sitofp i8 %n to float
  ret float %r
}

define float @src_proved_product_of_integers(i8 %m, i8 %n) {
  %a = uitofp i8 %m to float
  %b = uitofp i8 %n to float
  %r = fmul float %a, %b
  ret float %r
}
define float @tgt_proved_product_of_integers(i8 %m, i8 %n) {
  %a = zext i8 %m to i32
  %b = zext i8 %n to i32
  %p = mul i32 %a, %b
  %r = sitofp i32 %p to float
  ret float %r
}

define float @src_refuted_product_of_integers_has_signed_zeros(i8 %m, i8 %n) {
  %a = sitofp i8 %m to float
  %b = sitofp i8 %n to float
  %r = fmul float %a, %b
  ret float %r
}
define float @tgt_refuted_product_of_integers_has_signed_zeros(i8 %m, i8 %n) {
  %a = sext i8 %m to i32
  %b = sext i8 %n to i32
  %p = mul i32 %a, %b
  %r = sitofp i32 %p to float
  ret float %r
}

define float @src_proved_quotient_rounded_twice(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %q = fdiv double %a, %b
  %r = fptrunc double %q to float
  ret float %r
}
define float @tgt_proved_quotient_rounded_twice(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}

; ---- Minima and maxima

define float @src_proved_minnum_orders_zeros() {
  %r = call float @llvm.minnum.f32(float 0.0, float -0.0)
  ret float %r
}
define float @tgt_proved_minnum_orders_zeros() {
  ret float -0.0
}

define float @src_refuted_maxnum_orders_zeros() {
  %r = call float @llvm.maxnum.f32(float 0.0, float -0.0)
  ret float %r
}
define float @tgt_refuted_maxnum_orders_zeros() {
  ret float -0.0
}

define float @src_proved_minnum_skips_a_quiet_nan(float %x) {
  %r = call float @llvm.minnum.f32(float %x, float 0x7FF8000000000000)
  ret float %r
}
define float @tgt_proved_minnum_skips_a_quiet_nan(float %x) {
  ret float %x
}

define float @src_proved_minimumnum_refines_minnum(float %x, float %y) {
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}
define float @tgt_proved_minimumnum_refines_minnum(float %x, float %y) {
  %r = call float @llvm.minimumnum.f32(float %x, float %y)
  ret float %r
}

define float @src_refuted_minnum_sees_a_signalling_nan(float %x, float %y) {
  %r = call float @llvm.minimumnum.f32(float %x, float %y)
  ret float %r
}
define float @tgt_refuted_minnum_sees_a_signalling_nan(float %x, float %y) {
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}

define float @src_proved_maximum_with_negative_infinity(float %x) {
  %r = call float @llvm.maximum.f32(float %x, float 0xFFF0000000000000)
  ret float %r
}
define float @tgt_proved_maximum_with_negative_infinity(float %x) {
  ret float %x
}

define float @src_refuted_maximumnum_with_negative_infinity(float %x) {
  %r = call float @llvm.maximumnum.f32(float %x, float 0xFFF0000000000000)
  ret float %r
}
define float @tgt_refuted_maximumnum_with_negative_infinity(float %x) {
  ret float %x
}

; ---- Rounding, roots and fused operations

define half @src_proved_floor_of_negation(half %x) {
  %n = fneg half %x
  %r = call half @llvm.floor.f16(half %n)
  ret half %r
}
define half @tgt_proved_floor_of_negation(half %x) {
  %c = call half @llvm.ceil.f16(half %x)
  %r = fneg half %c
  ret half %r
}

define half @src_refuted_floor_is_not_trunc(half %x) {
  %r = call half @llvm.floor.f16(half %x)
  ret half %r
}
define half @tgt_refuted_floor_is_not_trunc(half %x) {
  %r = call half @llvm.trunc.f16(half %x)
  ret half %r
}

define half @src_proved_rint_rounds_to_even(half %x) {
  %r = call half @llvm.rint.f16(half %x)
  ret half %r
}
define half @tgt_proved_rint_rounds_to_even(half %x) {
  %r = call half @llvm.roundeven.f16(half %x)
  ret half %r
}

define half @src_refuted_round_rounds_away(half %x) {
  %r = call half @llvm.round.f16(half %x)
  ret half %r
}
define half @tgt_refuted_round_rounds_away(half %x) {
  %r = call half @llvm.nearbyint.f16(half %x)
  ret half %r
}

define i1 @src_proved_root_is_not_negative(half %x) {
  %s = call half @llvm.sqrt.f16(half %x)
  %r = fcmp olt half %s, 0.0
  ret i1 %r
}
define i1 @tgt_proved_root_is_not_negative(half %x) {
  ret i1 false
}

define half @src_refuted_root_of_square(half noundef %x) {
  %m = fmul half %x, %x
  %r = call half @llvm.sqrt.f16(half %m)
  ret half %r
}
define half @tgt_refuted_root_of_square(half noundef %x) {
  %r = call half @llvm.fabs.f16(half %x)
  ret half %r
}

define half @src_proved_remainder_has_the_dividends_sign() {
  %r = frem half -7.0, 4.0
  ret half %r
}
define half @tgt_proved_remainder_has_the_dividends_sign() {
  ret half -3.0
}

define half @src_refuted_remainder_is_not_the_nearest() {
  %r = frem half 7.0, 4.0
  ret half %r
}
define half @tgt_refuted_remainder_is_not_the_nearest() {
  ret half -1.0
}

define half @src_proved_ldexp_by_one(half %x) {
  %r = call half @llvm.ldexp.f16.i32(half %x, i32 1)
  ret half %r
}
define half @tgt_proved_ldexp_by_one(half %x) {
  %r = fmul half %x, 2.0
  ret half %r
}

define half @src_refuted_ldexp_rounds(half %x) {
  %a = call half @llvm.ldexp.f16.i32(half %x, i32 -1)
  %r = call half @llvm.ldexp.f16.i32(half %a, i32 1)
  ret half %r
}
define half @tgt_refuted_ldexp_rounds(half %x) {
  ret half %x
}

define half @src_proved_fmuladd_may_fuse(half %x, half %y, half %z) {
  %r = call half @llvm.fmuladd.f16(half %x, half %y, half %z)
  ret half %r
}
define half @tgt_proved_fmuladd_may_fuse(half %x, half %y, half %z) {
  %r = call half @llvm.fma.f16(half %x, half %y, half %z)
  ret half %r
}

define half @src_proved_fmuladd_may_split(half %x, half %y, half %z) {
  %r = call half @llvm.fmuladd.f16(half %x, half %y, half %z)
  ret half %r
}
define half @tgt_proved_fmuladd_may_split(half %x, half %y, half %z) {
  %m = fmul half %x, %y
  %r = fadd half %m, %z
  ret half %r
}

define half @src_refuted_fma_must_fuse(half %x, half %y, half %z) {
  %r = call half @llvm.fma.f16(half %x, half %y, half %z)
  ret half %r
}
define half @tgt_refuted_fma_must_fuse(half %x, half %y, half %z) {
  %r = call half @llvm.fmuladd.f16(half %x, half %y, half %z)
  ret half %r
}

define half @src_proved_libm_is_a_function(half %x) {
  %m = fmul half %x, 1.0
  %r = call half @llvm.exp.f16(half %m)
  ret half %r
}
define half @tgt_proved_libm_is_a_function(half %x) {
  %r = call half @llvm.exp.f16(half %x)
  ret half %r
}

define half @src_proved_zeroth_power(half %x) {
  %r = call half @llvm.pow.f16(half %x, half 0.0)
  ret half %r
}
define half @tgt_proved_zeroth_power(half %x) {
  ret half 1.0
}

define half @src_unknown_zeroth_power_of_a_signalling_nan(half noundef %x) {
  ret half 1.0
}
define half @tgt_unknown_zeroth_power_of_a_signalling_nan(half noundef %x) {
  %r = call half @llvm.powi.f16.i32(half %x, i32 0)
  ret half %r
}

define half @src_unknown_libm_is_not_known(half %x) {
  %r = call half @llvm.exp.f16(half %x)
  ret half %r
}
define half @tgt_unknown_libm_is_not_known(half %x) {
  %r = call half @llvm.exp2.f16(half %x)
  ret half %r
}

; ---- Reductions

define half @src_proved_reduction_is_sequential(half %x, <2 x half> %v) {
  %r = call half @llvm.vector.reduce.fadd.v2f16(half %x, <2 x half> %v)
  ret half %r
}
define half @tgt_proved_reduction_is_sequential(half %x, <2 x half> %v) {
  %a = extractelement <2 x half> %v, i32 0
  %b = extractelement <2 x half> %v, i32 1
  %s = fadd half %x, %a
  %r = fadd half %s, %b
  ret half %r
}

define half @src_refuted_reduction_keeps_its_order(half %x, <2 x half> %v) {
  %r = call half @llvm.vector.reduce.fmul.v2f16(half %x, <2 x half> %v)
  ret half %r
}
define half @tgt_refuted_reduction_keeps_its_order(half %x, <2 x half> %v) {
  %a = extractelement <2 x half> %v, i32 0
  %b = extractelement <2 x half> %v, i32 1
  %s = fmul half %x, %b
  %r = fmul half %s, %a
  ret half %r
}

define half @src_proved_reduce_fmax(<2 x half> %v) {
  %r = call half @llvm.vector.reduce.fmax.v2f16(<2 x half> %v)
  ret half %r
}
define half @tgt_proved_reduce_fmax(<2 x half> %v) {
  %a = extractelement <2 x half> %v, i32 0
  %b = extractelement <2 x half> %v, i32 1
  %r = call half @llvm.maxnum.f16(half %b, half %a)
  ret half %r
}

define half @src_refuted_reduce_fminimum(<2 x half> %v) {
  %r = call half @llvm.vector.reduce.fminimum.v2f16(<2 x half> %v)
  ret half %r
}
define half @tgt_refuted_reduce_fminimum(<2 x half> %v) {
  %r = call half @llvm.vector.reduce.fmin.v2f16(<2 x half> %v)
  ret half %r
}

declare float @llvm.canonicalize.f32(float)
declare half @llvm.ceil.f16(half)
declare float @llvm.copysign.f32(float, float)
declare half @llvm.exp.f16(half)
declare half @llvm.exp2.f16(half)
declare half @llvm.fabs.f16(half)
declare float @llvm.fabs.f32(float)
declare half @llvm.floor.f16(half)
declare half @llvm.fma.f16(half, half, half)
declare half @llvm.fmuladd.f16(half, half, half)
declare i8 @llvm.fptosi.sat.i8.f32(float)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare half @llvm.ldexp.f16.i32(half, i32)
declare float @llvm.maximum.f32(float, float)
declare float @llvm.maximumnum.f32(float, float)
declare half @llvm.maxnum.f16(half, half)
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.minimumnum.f32(float, float)
declare float @llvm.minnum.f32(float, float)
declare half @llvm.nearbyint.f16(half)
declare half @llvm.pow.f16(half, half)
declare half @llvm.powi.f16.i32(half, i32)
declare half @llvm.rint.f16(half)
declare half @llvm.round.f16(half)
declare half @llvm.roundeven.f16(half)
declare half @llvm.sqrt.f16(half)
declare half @llvm.trunc.f16(half)
declare half @llvm.vector.reduce.fadd.v2f16(half, <2 x half>)
declare half @llvm.vector.reduce.fmax.v2f16(<2 x half>)
declare half @llvm.vector.reduce.fmin.v2f16(<2 x half>)
declare half @llvm.vector.reduce.fminimum.v2f16(<2 x half>)
declare half @llvm.vector.reduce.fmul.v2f16(half, <2 x half>)

declare float @fminf(float, float)

define float @src_refuted_fmin_invents_a_sign() {
  %r = call float @fminf(float 0.0, float 1.0)
  ret float %r
}
define float @tgt_refuted_fmin_invents_a_sign() {
  ret float -0.0
}

define float @src_refuted_minnum_invents_a_sign() {
  %r = call nsz float @llvm.minnum.f32(float 0.0, float 0.0)
  ret float %r
}
define float @tgt_refuted_minnum_invents_a_sign() {
  ret float -0.0
}

define float @src_proved_fmin_is_minnum_nsz(float %x, float %y) {
  %r = call float @fminf(float %x, float %y)
  ret float %r
}
define float @tgt_proved_fmin_is_minnum_nsz(float %x, float %y) {
  %r = call nsz float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}

define float @src_proved_minnum_nsz_takes_either(float noundef %x, float noundef %y) {
  %r = call nnan nsz float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}
define float @tgt_proved_minnum_nsz_takes_either(float noundef %x, float noundef %y) {
  %c = fcmp olt float %x, %y
  %r = select i1 %c, float %x, float %y
  ret float %r
}

define i1 @src_unknown_reduction_in_lane_order() {
  ret i1 true
}
define i1 @tgt_unknown_reduction_in_lane_order() {
  %m = call half @llvm.vector.reduce.fmin.v3f16(<3 x half> <half 0xH7C01, half 1.0, half 2.0>)
  %r = fcmp ord half %m, 0.0
  ret i1 %r
}

define half @src_proved_reduction_may_go_in_lane_order(<3 x half> noundef %v) {
  %r = call half @llvm.vector.reduce.fmax.v3f16(<3 x half> %v)
  ret half %r
}
define half @tgt_proved_reduction_may_go_in_lane_order(<3 x half> noundef %v) {
  %a = extractelement <3 x half> %v, i32 0
  %b = extractelement <3 x half> %v, i32 1
  %c = extractelement <3 x half> %v, i32 2
  %m = call half @llvm.maxnum.f16(half %a, half %b)
  %r = call half @llvm.maxnum.f16(half %m, half %c)
  ret half %r
}

define double @src_proved_maximum_of_negations(double %x, double %y) {
  %a = fneg double %x
  %b = fneg double %y
  %r = call double @llvm.maxnum.f64(double %a, double %b)
  ret double %r
}
define double @tgt_proved_maximum_of_negations(double %x, double %y) {
  %m = call double @llvm.minnum.f64(double %x, double %y)
  %r = fneg double %m
  ret double %r
}

define double @src_proved_product_in_each_arm(i1 %c, double %x) {
  %s = select i1 %c, double %x, double 3.0
  %r = fmul double %s, 5.0
  ret double %r
}
define double @tgt_proved_product_in_each_arm(i1 %c, double %x) {
  %p = fmul double %x, 5.0
  %r = select i1 %c, double %p, double 15.0
  ret double %r
}

define double @src_refuted_product_in_one_arm(i1 %c, double %x) {
  %s = select i1 %c, double %x, double 3.0
  %r = fmul double %s, 5.0
  ret double %r
}
define double @tgt_refuted_product_in_one_arm(i1 %c, double %x) {
  %p = fmul double %x, 5.0
  %r = select i1 %c, double %p, double 3.0
  ret double %r
}

define half @src_unknown_nsz_beside_a_constant(half noundef %a, half noundef %b, half noundef %c) {
  %r = call half @llvm.minnum.f16(half %a, half 1.0)
  ret half %r
}
define half @tgt_unknown_nsz_beside_a_constant(half noundef %a, half noundef %b, half noundef %c) {
  %r = call nsz half @llvm.minnum.f16(half %a, half 1.0)
  ret half %r
}
declare half @llvm.minnum.f16(half, half)

define half @src_proved_nsz_dropped_beside_a_constant(half noundef %a, half noundef %b, half noundef %c) {
  %r = call nsz half @llvm.minnum.f16(half %a, half 1.0)
  ret half %r
}
define half @tgt_proved_nsz_dropped_beside_a_constant(half noundef %a, half noundef %b, half noundef %c) {
  %r = call half @llvm.minnum.f16(half %a, half 1.0)
  ret half %r
}

define half @src_refuted_partial_product_gains_ninf(<2 x half> noundef %v, half noundef %a) {
  %r = call ninf half @llvm.vector.reduce.fmul.v2f16(half %a, <2 x half> %v)
  ret half %r
}
define half @tgt_refuted_partial_product_gains_ninf(<2 x half> noundef %v, half noundef %a) {
  %x = extractelement <2 x half> %v, i32 0
  %y = extractelement <2 x half> %v, i32 1
  %t = fmul ninf half %a, %x
  %r = fmul ninf half %t, %y
  ret half %r
}

define half @tgt_proved_only_the_whole_product_keeps_ninf(<2 x half> noundef %v, half noundef %a) {
  %r = call ninf half @llvm.vector.reduce.fmul.v2f16(half %a, <2 x half> %v)
  ret half %r
}
define half @src_proved_only_the_whole_product_keeps_ninf(<2 x half> noundef %v, half noundef %a) {
  %x = extractelement <2 x half> %v, i32 0
  %y = extractelement <2 x half> %v, i32 1
  %t = fmul ninf half %a, %x
  %r = fmul ninf half %t, %y
  ret half %r
}
