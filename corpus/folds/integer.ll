; The exact integer combines.

declare void @use(i32)

define i32 @src_demanded_operand(i32 %x, i32 %y) {
  %v1 = shl i32 %y, 8
  %v2 = or i32 %x, %v1
  %v3 = and i32 %v2, 255
  ret i32 %v3
}
define i32 @tgt_demanded_operand(i32 %x, i32 %y) {
  %v3 = and i32 %x, 255
  ret i32 %v3
}

define i8 @src_demanded_through_sum(i32 %x, i32 %y) {
  %v1 = or i32 %x, 256
  %v2 = add i32 %v1, %y
  %v3 = trunc i32 %v2 to i8
  ret i8 %v3
}
define i8 @tgt_demanded_through_sum(i32 %x, i32 %y) {
  %1 = add i32 %x, %y
  %v3 = trunc i32 %1 to i8
  ret i8 %v3
}

define i32 @src_demanded_shared(i32 %x, i32 %y) {
  %v1 = shl i32 %y, 8
  %v2 = or i32 %x, %v1
  call void @use(i32 %v2)
  %v3 = and i32 %v2, 255
  ret i32 %v3
}
define i32 @tgt_demanded_shared(i32 %x, i32 %y) {
  %v1 = shl i32 %y, 8
  %v2 = or i32 %x, %v1
  call void @use(i32 %v2)
  %v3 = and i32 %x, 255
  ret i32 %v3
}

define i8 @src_narrow_tree(i8 %a, i8 %b) {
  %v1 = zext i8 %a to i32
  %v2 = zext i8 %b to i32
  %v3 = mul i32 %v1, %v2
  %v4 = add i32 %v3, 1
  %v5 = trunc i32 %v4 to i8
  ret i8 %v5
}
define i8 @tgt_narrow_tree(i8 %a, i8 %b) {
  %1 = mul i8 %a, %b
  %v5 = add i8 %1, 1
  ret i8 %v5
}

define i1 @src_narrow_compare(i8 %a, i8 %b) {
  %v1 = zext i8 %a to i32
  %v2 = zext i8 %b to i32
  %v3 = lshr i32 %v2, 1
  %v4 = xor i32 %v1, %v3
  %v5 = icmp ugt i32 %v4, 9
  ret i1 %v5
}
define i1 @tgt_narrow_compare(i8 %a, i8 %b) {
  %1 = lshr i8 %b, 1
  %2 = xor i8 %a, %1
  %v5 = icmp ugt i8 %2, 9
  ret i1 %v5
}

define i32 @src_widen_tree(i32 %x, i32 %y) {
  %v1 = trunc i32 %x to i8
  %v2 = trunc i32 %y to i8
  %v3 = add i8 %v1, %v2
  %v4 = and i8 %v3, 15
  %v5 = zext i8 %v4 to i32
  ret i32 %v5
}
define i32 @tgt_widen_tree(i32 %x, i32 %y) {
  %1 = add i32 %x, %y
  %v5 = and i32 %1, 15
  ret i32 %v5
}

define i32 @src_negate_tree(i1 %c, i32 %x, i32 %y) {
  %v1 = sub i32 %x, %y
  %v2 = select i1 %c, i32 %v1, i32 5
  %v3 = sub i32 0, %v2
  ret i32 %v3
}
define i32 @tgt_negate_tree(i1 %c, i32 %x, i32 %y) {
  %1 = sub i32 %y, %x
  %v3 = select i1 %c, i32 %1, i32 -5
  ret i32 %v3
}

define i32 @src_invert_tree(i32 %x) {
  %v1 = xor i32 %x, -1
  %v2 = call i32 @llvm.smin.i32(i32 %v1, i32 5)
  %v3 = xor i32 %v2, -1
  ret i32 %v3
}
define i32 @tgt_invert_tree(i32 %x) {
  %v3 = call i32 @llvm.smax.i32(i32 %x, i32 -6)
  ret i32 %v3
}

define i1 @src_invert_operands(i32 %x, i32 %y) {
  %v1 = xor i32 %x, -1
  %v2 = call i32 @llvm.umax.i32(i32 %v1, i32 7)
  %v3 = xor i32 %y, -1
  %v4 = icmp ult i32 %v2, %v3
  ret i1 %v4
}
define i1 @tgt_invert_operands(i32 %x, i32 %y) {
  %1 = call i32 @llvm.umin.i32(i32 %x, i32 -8)
  %v4 = icmp ult i32 %y, %1
  ret i1 %v4
}

define i32 @src_invert_conditions(i1 %c, i32 %x, i32 %y, i32 %z, i32 %w) {
  %v1 = icmp eq i32 %x, %y
  %v2 = select i1 %v1, i32 %z, i32 %w
  call void @use(i32 %v2)
  %v3 = xor i1 %c, true
  %v4 = and i1 %v1, %v3
  %v5 = select i1 %v4, i32 %x, i32 %z
  ret i32 %v5
}
define i32 @tgt_invert_conditions(i1 %c, i32 %x, i32 %y, i32 %z, i32 %w) {
  %1 = icmp ne i32 %x, %y
  %v2 = select i1 %1, i32 %w, i32 %z
  call void @use(i32 %v2)
  %2 = or i1 %1, %c
  %v5 = select i1 %2, i32 %z, i32 %x
  ret i32 %v5
}

define i32 @src_shift_tree(i1 %c, i32 %x) {
  %v1 = shl nuw i32 %x, 3
  %v2 = select i1 %c, i32 64, i32 8
  %v3 = or i32 %v1, %v2
  %v4 = lshr i32 %v3, 3
  ret i32 %v4
}
define i32 @tgt_shift_tree(i1 %c, i32 %x) {
  %1 = select i1 %c, i32 8, i32 1
  %v4 = or i32 %x, %1
  ret i32 %v4
}

define i32 @src_linear_sum(i32 %x, i32 %y) {
  %v1 = add i32 %x, %y
  %v2 = sub i32 %x, 3
  %v3 = sub i32 %v1, %v2
  ret i32 %v3
}
define i32 @tgt_linear_sum(i32 %x, i32 %y) {
  %v3 = add i32 %y, 3
  ret i32 %v3
}

define i128 @src_linear_multiples(i128 %x, i128 %y) {
  %v1 = mul i128 %x, 5
  %v2 = sub i128 %v1, %y
  %v3 = shl i128 %x, 1
  %v4 = add i128 %y, %v3
  %v5 = add i128 %v2, %v4
  ret i128 %v5
}
define i128 @tgt_linear_multiples(i128 %x, i128 %y) {
  %v5 = mul i128 %x, 7
  ret i128 %v5
}

define i1 @src_linear_equation(i32 %x, i32 %y, i32 %z) {
  %v1 = add i32 %x, %y
  %v2 = add i32 %v1, 7
  %v3 = add i32 %z, %y
  %v4 = add i32 %v3, 7
  %v5 = icmp eq i32 %v2, %v4
  ret i1 %v5
}
define i1 @tgt_linear_equation(i32 %x, i32 %y, i32 %z) {
  %v5 = icmp eq i32 %x, %z
  ret i1 %v5
}

define i32 @src_reassociate_factor(i32 %x, i32 %y, i32 %z, i32 %w) {
  %v1 = mul i32 %x, %y
  %v2 = add i32 %v1, %w
  %v3 = mul i32 %x, %z
  %v4 = add i32 %v2, %v3
  ret i32 %v4
}
define i32 @tgt_reassociate_factor(i32 %x, i32 %y, i32 %z, i32 %w) {
  %1 = add i32 %y, %z
  %2 = mul i32 %1, %x
  %v4 = add i32 %2, %w
  ret i32 %v4
}

define i32 @src_reassociate_repeat(i32 %x, i32 %y, i32 %z) {
  %v1 = call i32 @llvm.umax.i32(i32 %x, i32 %y)
  %v2 = call i32 @llvm.umax.i32(i32 %v1, i32 %z)
  %v3 = call i32 @llvm.umax.i32(i32 %v2, i32 %x)
  ret i32 %v3
}
define i32 @tgt_reassociate_repeat(i32 %x, i32 %y, i32 %z) {
  %v1 = call i32 @llvm.umax.i32(i32 %x, i32 %y)
  %v2 = call i32 @llvm.umax.i32(i32 %v1, i32 %z)
  ret i32 %v2
}

define i1 @src_split_equality(i32 %x, i32 %y, i32 %z, i32 %w) {
  %v1 = xor i32 %x, %y
  %v2 = sub i32 %z, %w
  %v3 = or i32 %v1, %v2
  %v4 = icmp eq i32 %v3, 0
  ret i1 %v4
}
define i1 @tgt_split_equality(i32 %x, i32 %y, i32 %z, i32 %w) {
  %1 = icmp eq i32 %x, %y
  %2 = icmp eq i32 %z, %w
  %v4 = and i1 %1, %2
  ret i1 %v4
}

define i1 @src_range_of_quotient(i32 %x) {
  %v1 = udiv i32 %x, 10
  %v2 = icmp ult i32 %v1, 3
  %v3 = icmp ugt i32 %x, 4
  %v4 = and i1 %v2, %v3
  ret i1 %v4
}
define i1 @tgt_range_of_quotient(i32 %x) {
  %1 = add i32 %x, -5
  %v4 = icmp ult i32 %1, 25
  ret i1 %v4
}

define i1 @src_range_of_saturated(i32 %x) {
  %v1 = lshr i32 %x, 2
  %v2 = call i32 @llvm.usub.sat.i32(i32 %v1, i32 10)
  %v3 = icmp ugt i32 %v2, 5
  ret i1 %v3
}
define i1 @tgt_range_of_saturated(i32 %x) {
  %v3 = icmp ugt i32 %x, 63
  ret i1 %v3
}

define i1 @src_range_of_select(i32 %x) {
  %v1 = icmp slt i32 %x, 0
  %v2 = icmp sgt i32 %x, -9
  %v3 = icmp ult i32 %x, 9
  %v4 = select i1 %v1, i1 %v2, i1 %v3
  ret i1 %v4
}
define i1 @tgt_range_of_select(i32 %x) {
  %1 = add i32 %x, 8
  %v4 = icmp ult i32 %1, 17
  ret i1 %v4
}

define i1 @src_range_apart(i1 %c, i32 %x) {
  %v1 = icmp ugt i32 %x, 3
  %v2 = select i1 %v1, i1 %c, i1 false
  %v3 = icmp ult i32 %x, 9
  %v4 = select i1 %v2, i1 %v3, i1 false
  ret i1 %v4
}
define i1 @tgt_range_apart(i1 %c, i32 %x) {
  %1 = add i32 %x, -4
  %2 = icmp ult i32 %1, 5
  %v4 = select i1 %2, i1 %c, i1 false
  ret i1 %v4
}

define i1 @src_range_of_letters(i8 %x) {
  %v1 = add i8 %x, -65
  %v2 = icmp ult i8 %v1, 26
  %v3 = add i8 %x, -97
  %v4 = icmp ult i8 %v3, 26
  %v5 = or i1 %v2, %v4
  ret i1 %v5
}
define i1 @tgt_range_of_letters(i8 %x) {
  %1 = and i8 %x, -33
  %2 = add i8 %1, -65
  %v5 = icmp ult i8 %2, 26
  ret i1 %v5
}

define i1 @src_masked_shift(i32 %x) {
  %v1 = lshr i32 %x, 3
  %v2 = and i32 %v1, 5
  %v3 = icmp eq i32 %v2, 1
  ret i1 %v3
}
define i1 @tgt_masked_shift(i32 %x) {
  %1 = and i32 %x, 40
  %v3 = icmp eq i32 %1, 8
  ret i1 %v3
}

define i1 @src_masked_pair(i128 %x) {
  %v1 = and i128 %x, 3
  %v2 = icmp eq i128 %v1, 1
  %v3 = icmp slt i128 %x, 0
  %v4 = and i1 %v2, %v3
  ret i1 %v4
}
define i1 @tgt_masked_pair(i128 %x) {
  %1 = and i128 %x, -170141183460469231731687303715884105725
  %v4 = icmp eq i128 %1, -170141183460469231731687303715884105727
  ret i1 %v4
}

define i1 @src_masked_conflict(i32 %x) {
  %v1 = and i32 %x, 7
  %v2 = icmp eq i32 %v1, 5
  %v3 = and i32 %x, 12
  %v4 = icmp eq i32 %v3, 8
  %v5 = and i1 %v2, %v4
  ret i1 %v5
}
define i1 @tgt_masked_conflict(i32 %x) {
  ret i1 false
}

define i1 @src_mask_of_low_bits(i1 %c, i32 %x, i32 %y) {
  %v1 = lshr i32 -1, %y
  %v2 = select i1 %c, i32 %v1, i32 255
  %v3 = and i32 %x, %v2
  %v4 = icmp eq i32 %v3, %x
  ret i1 %v4
}
define i1 @tgt_mask_of_low_bits(i1 %c, i32 %x, i32 %y) {
  %v1 = lshr i32 -1, %y
  %v2 = select i1 %c, i32 %v1, i32 255
  %v4 = icmp ule i32 %x, %v2
  ret i1 %v4
}

define i32 @src_divide_by_power(i32 %x, i32 %y) {
  %v1 = shl i32 1, %y
  %v2 = call i32 @llvm.umin.i32(i32 %v1, i32 8)
  %v3 = udiv i32 %x, %v2
  ret i32 %v3
}
define i32 @tgt_divide_by_power(i32 %x, i32 %y) {
  %1 = call i32 @llvm.umin.i32(i32 %y, i32 3)
  %v3 = lshr i32 %x, %1
  ret i32 %v3
}

define i32 @src_truth_table(i32 %x, i32 %y, i32 %z) {
  %v1 = and i32 %x, %y
  %v2 = xor i32 %y, -1
  %v3 = and i32 %x, %v2
  %v4 = and i32 %v3, %z
  %v5 = or i32 %v1, %v4
  ret i32 %v5
}
define i32 @tgt_truth_table(i32 %x, i32 %y, i32 %z) {
  %1 = or i32 %y, %z
  %v5 = and i32 %x, %1
  ret i32 %v5
}

define i128 @src_truth_table_of_four(i128 %x, i128 %y, i128 %z, i128 %w) {
  %v1 = and i128 %x, %y
  %v2 = and i128 %z, %w
  %v3 = or i128 %v1, %v2
  %v4 = and i128 %x, %y
  %v5 = and i128 %z, %w
  %v6 = xor i128 %v5, -1
  %v7 = and i128 %v4, %v6
  %v8 = xor i128 %v3, %v7
  ret i128 %v8
}
define i128 @tgt_truth_table_of_four(i128 %x, i128 %y, i128 %z, i128 %w) {
  %v8 = and i128 %z, %w
  ret i128 %v8
}

define i32 @src_provenance_bswap(i32 %x) {
  %v1 = shl i32 %x, 24
  %v2 = shl i32 %x, 8
  %v3 = and i32 %v2, 16711680
  %v4 = or i32 %v1, %v3
  %v5 = lshr i32 %x, 8
  %v6 = and i32 %v5, 65280
  %v7 = lshr i32 %x, 24
  %v8 = or i32 %v6, %v7
  %v9 = or i32 %v4, %v8
  ret i32 %v9
}
define i32 @tgt_provenance_bswap(i32 %x) {
  %1 = call i32 @llvm.bswap.i32(i32 %x)
  ret i32 %1
}

define i4 @src_provenance_bitreverse(i4 %x) {
  %v1 = shl i4 %x, 3
  %v2 = shl i4 %x, 1
  %v3 = and i4 %v2, 4
  %v4 = or i4 %v1, %v3
  %v5 = lshr i4 %x, 1
  %v6 = and i4 %v5, 2
  %v7 = lshr i4 %x, 3
  %v8 = or i4 %v6, %v7
  %v9 = or i4 %v4, %v8
  ret i4 %v9
}
define i4 @tgt_provenance_bitreverse(i4 %x) {
  %1 = call i4 @llvm.bitreverse.i4(i4 %x)
  ret i4 %1
}

define i32 @src_provenance_field(i32 %x) {
  %v1 = lshr i32 %x, 4
  %v2 = and i32 %v1, 15
  %v3 = lshr i32 %x, 8
  %v4 = and i32 %v3, 15
  %v5 = shl i32 %v4, 4
  %v6 = or i32 %v2, %v5
  ret i32 %v6
}
define i32 @tgt_provenance_field(i32 %x) {
  %v1 = lshr i32 %x, 4
  %v6 = and i32 %v1, 255
  ret i32 %v6
}

define i32 @src_into_select(i1 %c) {
  %v1 = select i1 %c, i32 3, i32 5
  %v2 = mul i32 %v1, 7
  ret i32 %v2
}
define i32 @tgt_into_select(i1 %c) {
  %v2 = select i1 %c, i32 21, i32 35
  ret i32 %v2
}

define i32 @src_into_two_selects(i1 %c, i32 %x) {
  %v1 = select i1 %c, i32 %x, i32 9
  %v2 = select i1 %c, i32 %x, i32 2
  %v3 = sub i32 %v1, %v2
  ret i32 %v3
}
define i32 @tgt_into_two_selects(i1 %c, i32 %x) {
  %v3 = select i1 %c, i32 0, i32 7
  ret i32 %v3
}

define i32 @src_select_operands(i1 %c, i32 %x, i32 %y, i32 %z) {
  %v1 = add i32 %x, %y
  %v2 = add i32 %z, %x
  %v3 = select i1 %c, i32 %v1, i32 %v2
  ret i32 %v3
}
define i32 @tgt_select_operands(i1 %c, i32 %x, i32 %y, i32 %z) {
  %1 = select i1 %c, i32 %y, i32 %z
  %v3 = add i32 %x, %1
  ret i32 %v3
}

define i32 @src_select_divisors(i1 %c, i32 %x, i32 %y, i32 %z) {
  %v1 = udiv i32 %x, %y
  %v2 = udiv i32 %x, %z
  %v3 = select i1 %c, i32 %v1, i32 %v2
  ret i32 %v3
}

define i32 @src_arm_equality(i32 %x, i32 %y, i32 %z) {
  %v1 = icmp eq i32 %x, 0
  %v2 = add i32 %y, %x
  %v3 = select i1 %v1, i32 %v2, i32 %z
  ret i32 %v3
}
define i32 @tgt_arm_equality(i32 %x, i32 %y, i32 %z) {
  %v1 = icmp eq i32 %x, 0
  %v3 = select i1 %v1, i32 %y, i32 %z
  ret i32 %v3
}

define i1 @src_arm_keeps_poison_out(i1 %c, i1 %d, i32 %x) {
  %v1 = icmp ugt i32 %x, 20
  %v2 = icmp ugt i32 %x, 10
  %v3 = select i1 %v2, i1 %c, i1 %d
  %v4 = and i1 %v1, %v3
  ret i1 %v4
}
define i1 @tgt_arm_keeps_poison_out(i1 %c, i1 %d, i32 %x) {
  %v1 = icmp ugt i32 %x, 20
  %v4 = select i1 %v1, i1 %c, i1 false
  ret i1 %v4
}

define i32 @src_arm_equal_undefs(i32 %x, i32 %y, i32 %z) {
  %v1 = icmp eq i32 %x, %y
  %v2 = or i32 %x, %y
  %v3 = select i1 %v1, i32 %v2, i32 %z
  ret i32 %v3
}

define <2 x i1> @src_range_of_splat(<2 x i8> %x) {
  %a = lshr <2 x i8> %x, splat (i8 2)
  %r = icmp ugt <2 x i8> %a, splat (i8 5)
  ret <2 x i1> %r
}
define <2 x i1> @tgt_range_of_splat(<2 x i8> %x) {
  %r = icmp ugt <2 x i8> %x, splat (i8 23)
  ret <2 x i1> %r
}

define i32 @src_nested_select(i1 %a, i1 %b, i32 %x, i32 %y, i32 %z) {
  %either = select i1 %a, i1 true, i1 %b
  %inner = select i1 %a, i32 %x, i32 %y
  %r = select i1 %either, i32 %inner, i32 %z
  ret i32 %r
}
define i32 @tgt_nested_select(i1 %a, i1 %b, i32 %x, i32 %y, i32 %z) {
  %inner = select i1 %b, i32 %y, i32 %z
  %r = select i1 %a, i32 %x, i32 %inner
  ret i32 %r
}

define <2 x i8> @src_one_lane_overflows(<2 x i1> %c) {
  %d = select <2 x i1> %c, <2 x i8> splat (i8 5), <2 x i8> <i8 -4, i8 -1>
  %r = srem <2 x i8> <i8 42, i8 -128>, %d
  ret <2 x i8> %r
}
define <2 x i8> @tgt_one_lane_overflows(<2 x i1> %c) {
  ret <2 x i8> <i8 2, i8 -3>
}

; Only the second lane of the false arm overflows.
define <2 x i8> @src_arm_is_ub_in_one_lane(<2 x i1> %c) {
  %d = select <2 x i1> %c, <2 x i8> splat (i8 1), <2 x i8> <i8 -4, i8 -1>
  %r = srem <2 x i8> <i8 42, i8 -128>, %d
  ret <2 x i8> %r
}

define i32 @src_idle_special_case(i32 %x) {
  %zero = icmp eq i32 %x, 0
  %count = call i32 @llvm.cttz.i32(i32 %x, i1 true)
  %bytes = lshr i32 %count, 3
  %rest = sub i32 9, %bytes
  %r = select i1 %zero, i32 5, i32 %rest
  ret i32 %r
}
define i32 @tgt_idle_special_case(i32 %x) {
  %count = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  %bytes = lshr i32 %count, 3
  %rest = sub nuw nsw i32 9, %bytes
  ret i32 %rest
}

define i64 @src_checked_sum_with_limit(i64 %size, i64 %more) {
  %sum = add i64 %more, %size
  %wraps = icmp ult i64 %sum, %size
  %limited = call i64 @llvm.umin.i64(i64 %sum, i64 1000)
  %r = select i1 %wraps, i64 1000, i64 %limited
  ret i64 %r
}
define i64 @tgt_checked_sum_with_limit(i64 %size, i64 %more) {
  %sum = call i64 @llvm.uadd.sat.i64(i64 %more, i64 %size)
  %r = call i64 @llvm.umin.i64(i64 %sum, i64 1000)
  ret i64 %r
}
