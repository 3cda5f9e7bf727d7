; Integer operations, their flags and their UB. A pair's name starts with its verdict.

define i8 @src_proved_add_nuw_dropped(i8 %x, i8 %y) {
  %r = add nuw i8 %x, %y
  ret i8 %r
}
define i8 @tgt_proved_add_nuw_dropped(i8 %x, i8 %y) {
  %r = add i8 %y, %x
  ret i8 %r
}

define i8 @src_refuted_add_nuw_added(i8 %x, i8 %y) {
  %r = add nsw i8 %x, %y
  ret i8 %r
}
define i8 @tgt_refuted_add_nuw_added(i8 %x, i8 %y) {
  %r = add nuw i8 %x, %y
  ret i8 %r
}

define i1 @src_proved_add_nsw_orders(i8 %x) {
  %a = add nsw i8 %x, 1
  %r = icmp sgt i8 %a, %x
  ret i1 %r
}
define i1 @tgt_proved_add_nsw_orders(i8 %x) {
  ret i1 true
}

define i8 @src_refuted_add_nsw_merged(i8 %x) {
  %a = add nsw i8 %x, 100
  %r = add nsw i8 %a, 100
  ret i8 %r
}
define i8 @tgt_refuted_add_nsw_merged(i8 %x) {
  %r = add nsw i8 %x, -56
  ret i8 %r
}

define i8 @src_proved_sub_nsw_to_add(i8 %x) {
  %r = sub nsw i8 %x, 5
  ret i8 %r
}
define i8 @tgt_proved_sub_nsw_to_add(i8 %x) {
  %r = add nsw i8 %x, -5
  ret i8 %r
}

define i8 @src_refuted_sub_nsw_least(i8 %x) {
  %r = sub nsw i8 %x, -128
  ret i8 %r
}
define i8 @tgt_refuted_sub_nsw_least(i8 %x) {
  %r = add nsw i8 %x, -128
  ret i8 %r
}

define i8 @src_proved_mul_nsw_to_shl(i8 %x) {
  %r = mul nsw i8 %x, 64
  ret i8 %r
}
define i8 @tgt_proved_mul_nsw_to_shl(i8 %x) {
  %r = shl nsw i8 %x, 6
  ret i8 %r
}

define i8 @src_refuted_mul_nsw_by_sign_bit(i8 %x) {
  %r = mul nsw i8 %x, -128
  ret i8 %r
}
define i8 @tgt_refuted_mul_nsw_by_sign_bit(i8 %x) {
  %r = shl nsw i8 %x, 7
  ret i8 %r
}

define i8 @src_proved_shift_too_far(i8 %x) {
  %r = shl i8 %x, 8
  ret i8 %r
}
define i8 @tgt_proved_shift_too_far(i8 %x) {
  ret i8 poison
}

define i1 @src_refuted_doubling_one_bit(i1 noundef %x) {
  %r = add i1 %x, %x
  ret i1 %r
}
define i1 @tgt_refuted_doubling_one_bit(i1 noundef %x) {
  %r = shl i1 %x, 1
  ret i1 %r
}

define i8 @src_proved_exact_shift_undone(i8 %x) {
  %a = lshr exact i8 %x, 2
  %r = shl i8 %a, 2
  ret i8 %r
}
define i8 @tgt_proved_exact_shift_undone(i8 %x) {
  ret i8 %x
}

define i8 @src_refuted_inexact_shift_undone(i8 %x) {
  %a = ashr i8 %x, 2
  %r = shl i8 %a, 2
  ret i8 %r
}
define i8 @tgt_refuted_inexact_shift_undone(i8 %x) {
  ret i8 %x
}

define i8 @src_proved_exact_division(i8 %x) {
  %r = sdiv exact i8 %x, 4
  ret i8 %r
}
define i8 @tgt_proved_exact_division(i8 %x) {
  %r = ashr exact i8 %x, 2
  ret i8 %r
}

define i8 @src_refuted_inexact_division(i8 %x) {
  %r = sdiv i8 %x, 4
  ret i8 %r
}
define i8 @tgt_refuted_inexact_division(i8 %x) {
  %r = ashr i8 %x, 2
  ret i8 %r
}

define i1 @src_proved_division_by_zero(i8 %x, i8 %y) {
  %q = urem i8 %x, %y
  %r = icmp eq i8 %y, 0
  ret i1 %r
}
define i1 @tgt_proved_division_by_zero(i8 %x, i8 %y) {
  ret i1 false
}

define i8 @src_refuted_division_by_poison(i8 %x, i8 %y) {
  ret i8 0
}
define i8 @tgt_refuted_division_by_poison(i8 %x, i8 %y) {
  %d = or i8 %y, 1
  %q = udiv i8 %x, %d
  ret i8 0
}

define i8 @src_proved_division_overflows(i8 %x) {
  %r = sdiv i8 %x, -1
  ret i8 %r
}
define i8 @tgt_proved_division_overflows(i8 %x) {
  %r = sub nsw i8 0, %x
  ret i8 %r
}

define i8 @src_refuted_negation_to_division(i8 noundef %x) {
  %r = sub nsw i8 0, %x
  ret i8 %r
}
define i8 @tgt_refuted_negation_to_division(i8 noundef %x) {
  %r = sdiv i8 %x, -1
  ret i8 %r
}

define i8 @src_proved_disjoint_or_to_add(i8 %x, i8 %y) {
  %r = or disjoint i8 %x, %y
  ret i8 %r
}
define i8 @tgt_proved_disjoint_or_to_add(i8 %x, i8 %y) {
  %r = add nuw nsw i8 %x, %y
  ret i8 %r
}

define i8 @src_refuted_add_to_disjoint_or(i8 %x, i8 %y) {
  %r = add nuw nsw i8 %x, %y
  ret i8 %r
}
define i8 @tgt_refuted_add_to_disjoint_or(i8 %x, i8 %y) {
  %r = or disjoint i8 %x, %y
  ret i8 %r
}

define i1 @src_proved_samesign(i8 noundef %x, i8 noundef %y) {
  %r = icmp samesign ult i8 %x, %y
  ret i1 %r
}
define i1 @tgt_proved_samesign(i8 noundef %x, i8 noundef %y) {
  %r = icmp slt i8 %x, %y
  ret i1 %r
}

define i1 @src_refuted_samesign_added(i8 noundef %x, i8 noundef %y) {
  %r = icmp uge i8 %x, %y
  ret i1 %r
}
define i1 @tgt_refuted_samesign_added(i8 noundef %x, i8 noundef %y) {
  %r = icmp samesign uge i8 %x, %y
  ret i1 %r
}

define i16 @src_proved_nneg(i8 %x) {
  %r = zext nneg i8 %x to i16
  ret i16 %r
}
define i16 @tgt_proved_nneg(i8 %x) {
  %r = sext i8 %x to i16
  ret i16 %r
}

define i16 @src_refuted_nneg_added(i8 %x) {
  %r = sext i8 %x to i16
  ret i16 %r
}
define i16 @tgt_refuted_nneg_added(i8 %x) {
  %r = zext nneg i8 %x to i16
  ret i16 %r
}

define i8 @src_proved_trunc_nsw_undone(i8 %x) {
  %t = trunc nsw i8 %x to i4
  %r = sext i4 %t to i8
  ret i8 %r
}
define i8 @tgt_proved_trunc_nsw_undone(i8 %x) {
  ret i8 %x
}

define i8 @src_refuted_trunc_nuw_undone(i8 %x) {
  %t = trunc nuw i8 %x to i4
  %r = sext i4 %t to i8
  ret i8 %r
}
define i8 @tgt_refuted_trunc_nuw_undone(i8 %x) {
  ret i8 %x
}

define i1 @src_proved_and_to_select(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}
define i1 @tgt_proved_and_to_select(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

define i1 @src_refuted_select_to_and(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt_refuted_select_to_and(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

define i8 @src_proved_abs(i8 noundef %x) {
  %n = sub nsw i8 0, %x
  %c = icmp slt i8 %x, 0
  %r = select i1 %c, i8 %n, i8 %x
  ret i8 %r
}
define i8 @tgt_proved_abs(i8 noundef %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 true)
  ret i8 %r
}

define i8 @src_refuted_abs_of_least(i8 noundef %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 false)
  ret i8 %r
}
define i8 @tgt_refuted_abs_of_least(i8 noundef %x) {
  %r = call i8 @llvm.abs.i8(i8 %x, i1 true)
  ret i8 %r
}

define i8 @src_proved_count_reversed(i8 %x) {
  %b = call i8 @llvm.bitreverse.i8(i8 %x)
  %r = call i8 @llvm.ctlz.i8(i8 %b, i1 true)
  ret i8 %r
}
define i8 @tgt_proved_count_reversed(i8 %x) {
  %r = call i8 @llvm.cttz.i8(i8 %x, i1 false)
  ret i8 %r
}

define i8 @src_refuted_count_of_zero(i8 %x) {
  %r = call i8 @llvm.cttz.i8(i8 %x, i1 false)
  ret i8 %r
}
define i8 @tgt_refuted_count_of_zero(i8 %x) {
  %r = call i8 @llvm.cttz.i8(i8 %x, i1 true)
  ret i8 %r
}

define i16 @src_proved_bswap_rotates(i16 noundef %x) {
  %r = call i16 @llvm.fshl.i16(i16 %x, i16 %x, i16 24)
  ret i16 %r
}
define i16 @tgt_proved_bswap_rotates(i16 noundef %x) {
  %r = call i16 @llvm.bswap.i16(i16 %x)
  ret i16 %r
}

define i8 @src_refuted_funnel_direction(i8 %x, i8 %y) {
  %r = call i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 3)
  ret i8 %r
}
define i8 @tgt_refuted_funnel_direction(i8 %x, i8 %y) {
  %r = call i8 @llvm.fshr.i8(i8 %x, i8 %y, i8 3)
  ret i8 %r
}

define i8 @src_proved_saturating_difference(i8 noundef %x, i8 noundef %y) {
  %m = call i8 @llvm.umax.i8(i8 %x, i8 %y)
  %r = sub i8 %m, %y
  ret i8 %r
}
define i8 @tgt_proved_saturating_difference(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @src_refuted_saturating_negation(i8 %x) {
  %r = call i8 @llvm.ssub.sat.i8(i8 %x, i8 -128)
  ret i8 %r
}
define i8 @tgt_refuted_saturating_negation(i8 %x) {
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 -128)
  ret i8 %r
}

define i8 @src_proved_saturating_shift(i8 noundef %x) {
  %r = call i8 @llvm.sshl.sat.i8(i8 %x, i8 1)
  ret i8 %r
}
define i8 @tgt_proved_saturating_shift(i8 noundef %x) {
  %r = call i8 @llvm.sadd.sat.i8(i8 %x, i8 %x)
  ret i8 %r
}

define i8 @src_proved_three_way_compare(i8 noundef %x, i8 noundef %y) {
  %l = icmp slt i8 %x, %y
  %g = icmp ne i8 %x, %y
  %z = zext i1 %g to i8
  %r = select i1 %l, i8 -1, i8 %z
  ret i8 %r
}
define i8 @tgt_proved_three_way_compare(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.scmp.i8.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i8 @src_refuted_three_way_sign(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.ucmp.i8.i8(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_refuted_three_way_sign(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.scmp.i8.i8(i8 %x, i8 %y)
  ret i8 %r
}

define i1 @src_proved_borrow(i8 noundef %x, i8 noundef %y) {
  %p = call {i8, i1} @llvm.usub.with.overflow.i8(i8 %x, i8 %y)
  %r = extractvalue {i8, i1} %p, 1
  ret i1 %r
}
define i1 @tgt_proved_borrow(i8 noundef %x, i8 noundef %y) {
  %r = icmp ult i8 %x, %y
  ret i1 %r
}

define i1 @src_refuted_signed_borrow(i8 noundef %x, i8 noundef %y) {
  %p = call {i8, i1} @llvm.ssub.with.overflow.i8(i8 %x, i8 %y)
  %r = extractvalue {i8, i1} %p, 1
  ret i1 %r
}
define i1 @tgt_refuted_signed_borrow(i8 noundef %x, i8 noundef %y) {
  %r = icmp slt i8 %x, %y
  ret i1 %r
}

define i8 @src_proved_assumed(i8 %x) {
  %c = icmp ult i8 %x, 16
  call void @llvm.assume(i1 %c)
  %r = and i8 %x, 15
  ret i8 %r
}
define i8 @tgt_proved_assumed(i8 %x) {
  ret i8 %x
}

define i8 @src_refuted_assumption_added(i8 noundef %x) {
  ret i8 %x
}
define i8 @tgt_refuted_assumption_added(i8 noundef %x) {
  %c = icmp ult i8 %x, 16
  call void @llvm.assume(i1 %c)
  ret i8 %x
}

define i8 @src_proved_range_of_argument(i8 range(i8 -2, 3) %x) {
  %r = call i8 @llvm.smin.i8(i8 %x, i8 2)
  ret i8 %r
}
define i8 @tgt_proved_range_of_argument(i8 range(i8 -2, 3) %x) {
  ret i8 %x
}

define i8 @src_refuted_range_too_wide(i8 range(i8 -2, 4) %x) {
  %r = call i8 @llvm.smin.i8(i8 %x, i8 2)
  ret i8 %r
}
define i8 @tgt_refuted_range_too_wide(i8 range(i8 -2, 4) %x) {
  ret i8 %x
}

define i8 @src_proved_range_of_count(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}
define i8 @tgt_proved_range_of_count(i8 %x) {
  %r = call range(i8 0, 9) i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

define i8 @src_refuted_range_of_count(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}
define i8 @tgt_refuted_range_of_count(i8 %x) {
  %r = call range(i8 1, 9) i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

define i8 @src_proved_returned_argument(i8 returned noundef %x) {
  ret i8 %x
}
define i8 @tgt_proved_returned_argument(i8 noundef %x) {
  ret i8 %x
}

define i8 @src_refuted_returned_added(i8 noundef %x) {
  ret i8 0
}
define i8 @tgt_refuted_returned_added(i8 returned noundef %x) {
  ret i8 0
}

define zeroext i8 @src_unsupported_extension_changed(i8 %x) {
  ret i8 %x
}
define signext i8 @tgt_unsupported_extension_changed(i8 %x) {
  ret i8 %x
}

define noundef i8 @src_proved_noundef_result(i8 %x) {
  %r = freeze i8 %x
  ret i8 %r
}
define i8 @tgt_proved_noundef_result(i8 %x) {
  %r = freeze i8 %x
  ret i8 %r
}

define i8 @src_refuted_noundef_added(i8 %x) {
  ret i8 %x
}
define i8 @tgt_refuted_noundef_added(i8 noundef %x) {
  ret i8 %x
}
