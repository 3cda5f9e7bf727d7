; Folds that rest on the analyses.

declare void @use(i32)

define i32 @src_known_bits(i32 %x) {
  %v1 = shl i32 %x, 4
  %v2 = and i32 %v1, 15
  ret i32 %v2
}
define i32 @tgt_known_bits(i32 %x) {
  ret i32 0
}

define i1 @src_known_range(i8 %a, i8 %b) {
  %v1 = zext i8 %a to i32
  %v2 = zext i8 %b to i32
  %v3 = add i32 %v1, %v2
  %v4 = icmp ult i32 %v3, 511
  ret i1 %v4
}
define i1 @tgt_known_range(i8 %a, i8 %b) {
  ret i1 true
}

define i1 @src_range_too_wide(i8 %a, i8 %b) {
  %v1 = zext i8 %a to i32
  %v2 = zext i8 %b to i32
  %v3 = add nuw nsw i32 %v1, %v2
  %v4 = icmp ult i32 %v3, 500
  ret i1 %v4
}

define i32 @src_sign_bits(i32 %x) {
  %v1 = ashr i32 %x, 24
  %v2 = call i32 @llvm.smin.i32(i32 %v1, i32 200)
  ret i32 %v2
}
define i32 @tgt_sign_bits(i32 %x) {
  %v1 = ashr i32 %x, 24
  ret i32 %v1
}

define i1 @src_power_of_two(i32 %x) {
  %v1 = shl nuw i32 1, %x
  %v2 = icmp eq i32 %v1, 6
  ret i1 %v2
}
define i1 @tgt_power_of_two(i32 %x) {
  ret i1 false
}

define i1 @src_order_by_definition(i32 %x, i32 %y, i32 %z) {
  %v1 = and i32 %x, %y
  %v2 = lshr i32 %v1, %z
  %v3 = icmp ugt i32 %v2, %x
  ret i1 %v3
}
define i1 @tgt_order_by_definition(i32 %x, i32 %y, i32 %z) {
  ret i1 false
}

define i1 @src_order_by_offsets(i32 %x) {
  %v1 = add nsw i32 %x, 3
  %v2 = add nsw i32 %x, 5
  %v3 = icmp slt i32 %v1, %v2
  ret i1 %v3
}
define i1 @tgt_order_by_offsets(i32 %x) {
  ret i1 true
}

define i32 @src_assumed_range(i32 %x) {
  %v1 = icmp ult i32 %x, 16
  call void @llvm.assume(i1 %v1)
  %v2 = and i32 %x, 255
  ret i32 %v2
}
define i32 @tgt_assumed_range(i32 %x) {
  %v1 = icmp ult i32 %x, 16
  call void @llvm.assume(i1 %v1)
  ret i32 %x
}

define i32 @src_assumed_bits(i32 %x) {
  %v1 = and i32 %x, 12
  %v2 = icmp eq i32 %v1, 4
  call void @llvm.assume(i1 %v2)
  %v3 = and i32 %x, 8
  ret i32 %v3
}
define i32 @tgt_assumed_bits(i32 %x) {
  %v1 = and i32 %x, 12
  %v2 = icmp eq i32 %v1, 4
  call void @llvm.assume(i1 %v2)
  ret i32 0
}

define i32 @src_assumed_order(i32 %x, i32 %y) {
  %v1 = icmp ult i32 %x, %y
  call void @llvm.assume(i1 %v1)
  %v2 = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  ret i32 %v2
}
define i32 @tgt_assumed_order(i32 %x, i32 %y) {
  %v1 = icmp ult i32 %x, %y
  call void @llvm.assume(i1 %v1)
  ret i32 %x
}

define i1 @src_assumed_chain(i32 %x, i32 %y, i32 %z) {
  %v1 = icmp slt i32 %x, %y
  call void @llvm.assume(i1 %v1)
  %v2 = icmp sle i32 %y, %z
  call void @llvm.assume(i1 %v2)
  %v3 = icmp slt i32 %x, %z
  ret i1 %v3
}
define i1 @tgt_assumed_chain(i32 %x, i32 %y, i32 %z) {
  %v1 = icmp slt i32 %x, %y
  call void @llvm.assume(i1 %v1)
  %v2 = icmp sle i32 %y, %z
  call void @llvm.assume(i1 %v2)
  ret i1 true
}

define i32 @src_assumed_parts(i32 %x) {
  %v1 = icmp sgt i32 %x, 0
  %v2 = icmp slt i32 %x, 10
  %v3 = and i1 %v1, %v2
  call void @llvm.assume(i1 %v3)
  %v4 = sdiv i32 %x, 10
  ret i32 %v4
}
define i32 @tgt_assumed_parts(i32 %x) {
  %1 = add i32 %x, -1
  %v3 = icmp ult i32 %1, 9
  call void @llvm.assume(i1 %v3)
  ret i32 0
}

define i32 @src_assumed_three_way(i32 %x, i32 %y) {
  %v1 = icmp ugt i32 %x, %y
  call void @llvm.assume(i1 %v1)
  %v2 = call i32 @llvm.ucmp.i32.i32(i32 %x, i32 %y)
  ret i32 %v2
}
define i32 @tgt_assumed_three_way(i32 %x, i32 %y) {
  %v1 = icmp ugt i32 %x, %y
  call void @llvm.assume(i1 %v1)
  ret i32 1
}

define i32 @src_implied_condition(i32 %x, i32 %y, i32 %z, i32 %w) {
  %v1 = icmp ult i32 %x, 5
  %v2 = icmp ult i32 %x, 9
  %v3 = select i1 %v2, i32 %y, i32 %z
  %v4 = select i1 %v1, i32 %v3, i32 %w
  ret i32 %v4
}
define i32 @tgt_implied_condition(i32 %x, i32 %y, i32 %z, i32 %w) {
  %v1 = icmp ult i32 %x, 5
  %v4 = select i1 %v1, i32 %y, i32 %w
  ret i32 %v4
}

define i32 @src_never_wraps(i32 %x, i32 %y) {
  %v1 = lshr i32 %x, 1
  %v2 = lshr i32 %y, 1
  %v3 = call i32 @llvm.uadd.sat.i32(i32 %v1, i32 %v2)
  ret i32 %v3
}
define i32 @tgt_never_wraps(i32 %x, i32 %y) {
  %v1 = lshr i32 %x, 1
  %v2 = lshr i32 %y, 1
  %v3 = add nuw i32 %v1, %v2
  ret i32 %v3
}

define i32 @src_infer_flags(i32 %x) {
  %v1 = and i32 %x, 15
  %v2 = add i32 %v1, 1
  ret i32 %v2
}
define i32 @tgt_infer_flags(i32 %x) {
  %v1 = and i32 %x, 15
  %v2 = add nuw nsw i32 %v1, 1
  ret i32 %v2
}

define i32 @src_always_poison(i32 %x, i32 %y) {
  %v1 = or i32 %y, 32
  %v2 = shl i32 %x, %v1
  ret i32 %v2
}
define i32 @tgt_always_poison(i32 %x, i32 %y) {
  ret i32 poison
}

define i32 @src_freeze_defined(i32 %x) {
  %v1 = freeze i32 %x
  %v2 = and i32 %v1, 7
  %v3 = freeze i32 %v2
  ret i32 %v3
}
define i32 @tgt_freeze_defined(i32 %x) {
  %v1 = freeze i32 %x
  %v2 = and i32 %v1, 7
  ret i32 %v2
}

define i32 @src_freeze_operand(i32 %x) {
  %v1 = add nsw i32 %x, 1
  %v2 = freeze i32 %v1
  ret i32 %v2
}
define i32 @tgt_freeze_operand(i32 %x) {
  %1 = freeze i32 %x
  %v2 = add i32 %1, 1
  ret i32 %v2
}

define i32 @src_freeze_two_inputs(i32 %x, i32 %y) {
  %v1 = add i32 %x, %y
  %v2 = freeze i32 %v1
  ret i32 %v2
}

define i32 @src_branch_range(i32 %x) {
entry:
  %small = icmp ult i32 %x, 8
  br i1 %small, label %then, label %else
then:
  %low = and i32 %x, 7
  ret i32 %low
else:
  %again = and i32 %x, 7
  ret i32 %again
}
define i32 @tgt_branch_range(i32 %x) {
entry:
  %small = icmp ult i32 %x, 8
  br i1 %small, label %then, label %else

then:
  ret i32 %x

else:
  %again = and i32 %x, 7
  ret i32 %again
}

define void @src_branch_operand(i32 %x) {
entry:
  %next = add i32 %x, 1
  switch i32 %x, label %other [
    i32 4, label %four
  ]
four:
  call void @use(i32 %next)
  ret void
other:
  ret void
}
define void @tgt_branch_operand(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 4, label %four
  ]

four:
  call void @use(i32 5)
  ret void

other:
  ret void
}

define i1 @src_through_phi(i1 %c, i32 %x, i32 %y) {
entry:
  %a = and i32 %x, 7
  br i1 %c, label %then, label %join
then:
  %b = lshr i32 %y, 29
  br label %join
join:
  %p = phi i32 [ %a, %entry ], [ %b, %then ]
  %r = icmp ult i32 %p, 8
  ret i1 %r
}
define i1 @tgt_through_phi(i1 %c, i32 %x, i32 %y) {
  ret i1 true
}

define i1 @src_attribute_range(i32 range(i32 1, 10) %x) {
  %r = icmp eq i32 %x, 0
  ret i1 %r
}
define i1 @tgt_attribute_range(i32 range(i32 1, 10) %x) {
  ret i1 false
}

define i1 @src_nonnull(ptr nonnull %p, i64 %i) {
  %q = getelementptr inbounds i8, ptr %p, i64 %i
  %r = icmp eq ptr %q, null
  ret i1 %r
}
define i1 @tgt_nonnull(ptr nonnull %p, i64 %i) {
  ret i1 false
}

define i1 @src_float_class(i8 %x) {
  %f = uitofp i8 %x to half
  %r = fcmp olt half %f, 0xH0000
  ret i1 %r
}
define i1 @tgt_float_class(i8 %x) {
  ret i1 false
}

define i1 @src_poison_of_both_results(i8 %x, i8 %y) {
  %o = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 %y)
  %product = extractvalue { i8, i1 } %o, 0
  %wraps = extractvalue { i8, i1 } %o, 1
  %large = icmp ugt i8 %product, 9
  %r = select i1 %wraps, i1 true, i1 %large
  ret i1 %r
}
define i1 @tgt_poison_of_both_results(i8 %x, i8 %y) {
  %o = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 %y)
  %product = extractvalue { i8, i1 } %o, 0
  %wraps = extractvalue { i8, i1 } %o, 1
  %large = icmp ugt i8 %product, 9
  %r = or i1 %wraps, %large
  ret i1 %r
}

; The phi may flip the sign of a zero.
define half @src_nsz_phi_has_no_known_sign(i1 %c, half %x) {
entry:
  %a = call half @llvm.fabs.f16(half %x)
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi nsz half [ 0xH0000, %then ], [ %a, %entry ]
  %r = call half @llvm.fabs.f16(half %p)
  ret half %r
}
