; Folds that only the speculative combine finds.

declare void @use(i32)

define i32 @src_existing_value(i32 %x) {
  %v1 = add i32 %x, 15
  %v2 = and i32 %v1, -16
  call void @use(i32 %v2)
  %v3 = and i32 %x, 15
  %v4 = icmp eq i32 %v3, 0
  %v5 = select i1 %v4, i32 %x, i32 %v2
  ret i32 %v5
}
define i32 @tgt_existing_value(i32 %x) {
  %v1 = add i32 %x, 15
  %v2 = and i32 %v1, -16
  call void @use(i32 %v2)
  ret i32 %v2
}

define i1 @src_constant(i8 %x, i8 %y) {
  %v1 = icmp ugt i8 %y, %x
  %v2 = icmp eq i8 %x, -1
  %v3 = and i1 %v1, %v2
  ret i1 %v3
}
define i1 @tgt_constant(i8 %x, i8 %y) {
  ret i1 false
}

define i32 @src_one_instruction(i32 %x, i32 %y) {
  %v1 = add i32 %x, %y
  %v2 = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  %v3 = sub i32 %v1, %v2
  ret i32 %v3
}
define i32 @tgt_one_instruction(i32 %x, i32 %y) {
  %v3 = call i32 @llvm.umax.i32(i32 %x, i32 %y)
  ret i32 %v3
}

define i32 @src_solved_constant(i32 %x) {
  %v1 = icmp eq i32 %x, 3
  %v2 = mul i32 %x, 4
  %v3 = select i1 %v1, i32 12, i32 %v2
  ret i32 %v3
}
define i32 @tgt_solved_constant(i32 %x) {
  %v2 = shl i32 %x, 2
  ret i32 %v2
}

define i1 @src_solved_bound(i32 %x) {
  %v1 = and i32 %x, 1023
  %v2 = icmp ne i32 %v1, %x
  ret i1 %v2
}
define i1 @tgt_solved_bound(i32 %x) {
  %v2 = icmp ugt i32 %x, 1023
  ret i1 %v2
}

define i8 @src_dropped_flag(i8 %x) {
  %v1 = icmp eq i8 %x, 127
  %v2 = add nsw i8 %x, 1
  %v3 = select i1 %v1, i8 -128, i8 %v2
  ret i8 %v3
}
define i8 @tgt_dropped_flag(i8 %x) {
  %v3 = add i8 %x, 1
  ret i8 %v3
}

define i32 @src_saturation(i32 %x) {
  %v1 = icmp ugt i32 %x, -43
  %v2 = add i32 %x, 42
  %v3 = select i1 %v1, i32 -1, i32 %v2
  ret i32 %v3
}
define i32 @tgt_saturation(i32 %x) {
  %v3 = call i32 @llvm.uadd.sat.i32(i32 %x, i32 42)
  ret i32 %v3
}

define i32 @src_three_way(i32 %x, i32 %y) {
  %v1 = icmp eq i32 %x, %y
  %v2 = icmp slt i32 %x, %y
  %v3 = select i1 %v2, i32 -1, i32 1
  %v4 = select i1 %v1, i32 0, i32 %v3
  ret i32 %v4
}
define i32 @tgt_three_way(i32 %x, i32 %y) {
  %v4 = call i32 @llvm.scmp.i32.i32(i32 %x, i32 %y)
  ret i32 %v4
}

define i32 @src_clamp(i32 %x) {
  %v1 = icmp ugt i32 %x, 255
  %v2 = icmp slt i32 %x, 0
  %v3 = select i1 %v2, i32 0, i32 255
  %v4 = select i1 %v1, i32 %v3, i32 %x
  ret i32 %v4
}
define i32 @tgt_clamp(i32 %x) {
  %1 = call i32 @llvm.smax.i32(i32 %x, i32 0)
  %v4 = call i32 @llvm.umin.i32(i32 %1, i32 255)
  ret i32 %v4
}

define i1 @src_conditions(i1 %c, i1 %d, i1 %e) {
  %v1 = xor i1 %d, true
  %v2 = and i1 %c, %v1
  %v3 = select i1 %v2, i1 %e, i1 %d
  ret i1 %v3
}
define i1 @tgt_conditions(i1 %c, i1 %d, i1 %e) {
  %v2 = select i1 %d, i1 false, i1 %c
  %v3 = select i1 %v2, i1 %e, i1 %d
  ret i1 %v3
}

define i1 @src_frozen_input(i8 %x, i8 %y) {
  %v1 = icmp eq i8 %x, 0
  %v2 = icmp ule i8 %x, %y
  %v3 = select i1 %v1, i1 true, i1 %v2
  ret i1 %v3
}
define i1 @tgt_frozen_input(i8 %x, i8 %y) {
  %1 = freeze i8 %y
  %v3 = icmp ule i8 %x, %1
  ret i1 %v3
}

define i1 @src_under_assumption(i8 %x, i8 %y) {
  %v1 = icmp slt i8 %x, 0
  call void @llvm.assume(i1 %v1)
  %v2 = and i8 %x, %y
  %v3 = icmp sle i8 %v2, %x
  ret i1 %v3
}
define i1 @tgt_under_assumption(i8 %x, i8 %y) {
  %v1 = icmp slt i8 %x, 0
  call void @llvm.assume(i1 %v1)
  %v3 = icmp slt i8 %y, 0
  ret i1 %v3
}

define i32 @src_no_shorter_form(i32 %x, i32 %y) {
  %v1 = add i32 %x, %y
  %v2 = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  %v3 = xor i32 %v1, %v2
  ret i32 %v3
}
