; Conditions on floats, exact conversions, negations, and what reassoc licenses.

define i1 @src_compares_join(half %x, half %y) {
  %a = fcmp olt half %x, %y
  %b = fcmp ueq half %y, %x
  %r = select i1 %a, i1 true, i1 %b
  ret i1 %r
}

define i1 @tgt_compares_join(half %x, half %y) {
  %r = fcmp ule half %x, %y
  ret i1 %r
}

define i1 @src_both_ordered(half %x, half %y) {
  %a = fcmp ord half %x, 0xH0000
  %b = fcmp ord half %y, 0xH0000
  %r = and i1 %a, %b
  ret i1 %r
}

define i1 @tgt_both_ordered(half %x, half %y) {
  %r = fcmp ord half %x, %y
  ret i1 %r
}

define i1 @src_guarded_poison_stays(half %x, half %y) {
  %a = fcmp ord half %x, 0xH0000
  %b = fcmp ord half %y, 0xH0000
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

define i1 @src_magnitude(float %x) {
  %a = fcmp olt float %x, 2.500000e+00
  %b = fcmp ogt float %x, -2.500000e+00
  %r = and i1 %a, %b
  ret i1 %r
}

define i1 @tgt_magnitude(float %x) {
  %1 = call float @llvm.fabs.f32(float %x)
  %r = fcmp olt float %1, 2.500000e+00
  ret i1 %r
}

define i1 @src_class_of_bits(float %x) {
  %a = bitcast float %x to i32
  %r = icmp eq i32 %a, 0
  ret i1 %r
}

define i1 @tgt_class_of_bits(float %x) {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 64)
  ret i1 %r
}

define i1 @src_converted_integer(i8 %x) {
  %a = sitofp i8 %x to float
  %r = fcmp ole float %a, -2.500000e+00
  ret i1 %r
}

define i1 @tgt_converted_integer(i8 %x) {
  %r = icmp slt i8 %x, -2
  ret i1 %r
}

define i1 @src_compare_is_narrowed(half %x, float %y) {
  %a = fpext half %x to double
  %b = fpext float %y to double
  %r = fcmp ult double %a, %b
  ret i1 %r
}

define i1 @tgt_compare_is_narrowed(half %x, float %y) {
  %1 = fpext half %x to float
  %r = fcmp ult float %1, %y
  ret i1 %r
}

define float @src_rounded_once(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %c = fdiv double %a, %b
  %r = fptrunc double %c to float
  ret float %r
}

define float @tgt_rounded_once(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}

define half @src_narrowing_drops_ninf(half %x, half %y) {
  %a = fpext half %x to float
  %b = fpext half %y to float
  %c = fmul nnan ninf float %a, %b
  %r = fptrunc float %c to half
  ret half %r
}

define half @tgt_narrowing_drops_ninf(half %x, half %y) {
  %r = fmul nnan half %x, %y
  ret half %r
}

define float @src_inexact_constant_stays(float %x) {
  %a = fpext float %x to double
  %b = fmul double %a, 1.000000e-01
  %r = fptrunc double %b to float
  ret float %r
}

define i32 @src_round_trip(i16 %x) {
  %a = sitofp i16 %x to float
  %r = fptosi float %a to i32
  ret i32 %r
}

define i32 @tgt_round_trip(i16 %x) {
  %r = sext i16 %x to i32
  ret i32 %r
}

define i32 @src_lossy_trip_stays(i32 %x) {
  %a = sitofp i32 %x to float
  %r = fptosi float %a to i32
  ret i32 %r
}

define half @src_integer_is_whole(i8 %x) {
  %a = sitofp i8 %x to half
  %r = call half @llvm.floor.f16(half %a)
  ret half %r
}

define half @tgt_integer_is_whole(i8 %x) {
  %a = sitofp i8 %x to half
  ret half %a
}

define i16 @src_result_is_narrowed(half %x) {
  %a = fptoui half %x to i32
  %r = trunc i32 %a to i16
  ret i16 %r
}

define i16 @tgt_result_is_narrowed(half %x) {
  %r = fptoui half %x to i16
  ret i16 %r
}

define half @src_sum_of_integers(i8 %x, i8 %y) {
  %a = and i8 %x, 63
  %b = and i8 %y, 127
  %c = uitofp i8 %a to half
  %d = uitofp i8 %b to half
  %r = fadd half %c, %d
  ret half %r
}

define half @tgt_sum_of_integers(i8 %x, i8 %y) {
  %a = and i8 %x, 63
  %b = and i8 %y, 127
  %1 = add nuw i8 %a, %b
  %r = uitofp i8 %1 to half
  ret half %r
}

define half @src_minus_zero_stays(i8 %x) {
  %a = and i8 %x, 7
  %b = uitofp i8 %a to half
  %r = fmul half %b, 0xHC200
  ret half %r
}

define half @src_negation_is_subtracted(half %x, half %y, half %z) {
  %a = fneg half %x
  %b = fdiv half %y, %a
  %r = fadd half %b, %z
  ret half %r
}

define half @tgt_negation_is_subtracted(half %x, half %y, half %z) {
  %1 = fdiv half %y, %x
  %r = fsub half %z, %1
  ret half %r
}

define half @src_negation_into_constant(half %x) {
  %a = fmul half %x, 0xH4200
  %r = fneg half %a
  ret half %r
}

define half @tgt_negation_into_constant(half %x) {
  %r = fmul half %x, 0xHC200
  ret half %r
}

define half @src_shared_choice_stays(half %x, ptr %p) {
  %a = fneg nsz half %x
  store half %a, ptr %p, align 2
  %r = fneg half %a
  ret half %r
}

define half @src_reciprocal(half %x) {
  %r = fdiv half %x, 0xHC400
  ret half %r
}

define half @tgt_reciprocal(half %x) {
  %r = fmul half %x, 0xHB400
  ret half %r
}

define half @src_inexact_reciprocal_stays(half %x) {
  %r = fdiv half %x, 0xH4200
  ret half %r
}

define half @src_into_select(i1 %c) {
  %a = select i1 %c, half 0xH3C00, half 0xH4000
  %r = fsub half 0xH4500, %a
  ret half %r
}

define half @tgt_into_select(i1 %c) {
  %r = select i1 %c, half 0xH4400, half 0xH4200
  ret half %r
}

define float @src_like_terms(float %x, float %y) {
  %a = fmul reassoc nsz float %x, 3.000000e+00
  %b = fsub reassoc nsz float %a, %y
  %r = fadd reassoc nsz float %b, %x
  ret float %r
}

define float @tgt_like_terms(float %x, float %y) {
  %1 = fmul reassoc nsz float %x, 4.000000e+00
  %r = fsub reassoc nsz float %1, %y
  ret float %r
}

define float @src_unlicensed_terms_stay(float %x) {
  %a = fmul float %x, 3.000000e+00
  %r = fadd reassoc nsz float %a, %x
  ret float %r
}

define float @src_common_factor(float %x, float %y, float %z) {
  %a = fmul reassoc nsz float %x, %z
  %b = fmul reassoc nsz float %z, %y
  %r = fsub reassoc nsz float %a, %b
  ret float %r
}

define float @tgt_common_factor(float %x, float %y, float %z) {
  %1 = fsub reassoc nsz float %x, %y
  %r = fmul reassoc nsz float %1, %z
  ret float %r
}

; Neither of these is proved, and neither counts as a fault of the optimizer.
define <2 x half> @src_no_licence_for_a_nan_lane(<2 x half> %x) {
  %p = fmul reassoc <2 x half> %x, <half -1.5, half 0xHFE00>
  %r = fdiv reassoc nnan <2 x half> %p, %x
  ret <2 x half> %r
}
define <2 x half> @tgt_no_licence_for_a_nan_lane(<2 x half> %x) {
  %p = fmul reassoc <2 x half> %x, <half -1.5, half 0xHFE00>
  %r = fdiv reassoc nnan <2 x half> %p, %x
  ret <2 x half> %r
}

define half @src_one_nan_stays_one(i1 %c, half %x) {
  %s = select i1 %c, half %x, half -3.0
  %r = call noundef half @llvm.sqrt.f16(half %s)
  ret half %r
}
define half @tgt_one_nan_stays_one(i1 %c, half %x) {
  %s = select i1 %c, half %x, half -3.0
  %r = call noundef half @llvm.sqrt.f16(half %s)
  ret half %r
}

declare float @llvm.fabs.f32(float)
declare half @llvm.floor.f16(half)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare half @llvm.sqrt.f16(half)

define i1 @src_class_in_strict_code(float %x) strictfp {
  %b = bitcast float %x to i32
  %r = icmp eq i32 %b, 0
  ret i1 %r
}
define i1 @tgt_class_in_strict_code(float %x) strictfp {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 64) strictfp
  ret i1 %r
}
