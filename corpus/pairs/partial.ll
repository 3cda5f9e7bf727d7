; Pairs that are checked with --partial-undef: each read of an input, of memory or of a call's
; result may give any member of an unknown set.

declare i8 @source()

define i8 @src_proved_fewer_reads(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}
define i8 @tgt_proved_fewer_reads(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define i8 @src_refuted_more_reads_of_anything(i8 %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}
define i8 @tgt_refuted_more_reads_of_anything(i8 %x) {
  %d = add i8 %x, %x
  %r = add i8 %d, %x
  ret i8 %r
}

define i4 @src_refuted_divisor_read_again(i4 noundef %x, i4 %y) {
  %r = urem i4 %x, %y
  ret i4 %r
}
define i4 @tgt_refuted_divisor_read_again(i4 noundef %x, i4 %y) {
  %q = udiv i4 %x, %y
  %m = mul i4 %q, %y
  %r = sub i4 %x, %m
  ret i4 %r
}

define i4 @src_proved_divisor_frozen(i4 noundef %x, i4 %y) {
  %r = urem i4 %x, %y
  ret i4 %r
}
define i4 @tgt_proved_divisor_frozen(i4 noundef %x, i4 %y) {
  %f = freeze i4 %y
  %q = udiv i4 %x, %f
  %m = mul i4 %q, %f
  %r = sub i4 %x, %m
  ret i4 %r
}

define i8 @src_proved_reads_in_another_order(i8 %x, i8 %y) {
  %a = and i8 %x, %y
  %b = lshr i8 %x, 1
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_proved_reads_in_another_order(i8 %x, i8 %y) {
  %b = lshr i8 %x, 1
  %n = sub i8 0, %b
  %a = and i8 %y, %x
  %r = add i8 %n, %a
  ret i8 %r
}

define i8 @src_proved_common_part_reads_twice(i8 %x, i8 %y) {
  %s = mul i8 %x, %x
  %a = sub i8 %s, %y
  %r = add i8 %a, %y
  ret i8 %r
}
define i8 @tgt_proved_common_part_reads_twice(i8 %x, i8 %y) {
  %r = mul i8 %x, %x
  ret i8 %r
}

define i8 @src_refuted_load_read_again(ptr %p) {
  %x = load i8, ptr %p
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_refuted_load_read_again(ptr %p) {
  %x = load i8, ptr %p
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src_proved_loads_merged(ptr %p) {
  %x = load i8, ptr %p
  %y = load i8, ptr %p
  %r = sub i8 %x, %y
  ret i8 %r
}
define i8 @tgt_proved_loads_merged(ptr %p) {
  ret i8 0
}

define i8 @src_refuted_result_read_again() {
  %x = call i8 @source()
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_refuted_result_read_again() {
  %x = call i8 @source()
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src_proved_noundef_result_read_again() {
  %x = call noundef i8 @source()
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_proved_noundef_result_read_again() {
  %x = call noundef i8 @source()
  %r = add i8 %x, %x
  ret i8 %r
}

define i32 @src_proved_store_forwarded(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_proved_store_forwarded(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret i32 %x
}

define ptr @src_proved_offsets_merged(ptr %p) {
  %q = getelementptr inbounds i32, ptr %p, i64 1
  %r = getelementptr inbounds i8, ptr %q, i64 8
  ret ptr %r
}
define ptr @tgt_proved_offsets_merged(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 12
  ret ptr %r
}

; nnan makes a whole undef poison, but %z may be undef among numbers alone.
define float @src_refuted_distribute_under_nnan(float noundef %x, float noundef %y, float %z) {
  %a = fadd reassoc nnan nsz float %x, %y
  %r = fmul reassoc nnan nsz float %a, %z
  ret float %r
}
define float @tgt_refuted_distribute_under_nnan(float noundef %x, float noundef %y, float %z) {
  %a = fmul float %x, %z
  %b = fmul float %y, %z
  %r = fadd float %a, %b
  ret float %r
}

; Two of the many instances that are tried for the five reads of %x suffice.
define i32 @src_proved_clamped_sum(i32 %x, i31 noundef %low, i31 noundef %high) {
  %c = zext i31 %low to i32
  %k = zext i31 %high to i32
  %m = call i32 @llvm.umax.i32(i32 %x, i32 %c)
  %s = add nsw i32 %m, %x
  %wraps = icmp ult i32 %s, %x
  %clamped = call i32 @llvm.umin.i32(i32 %s, i32 %k)
  %r = select i1 %wraps, i32 %k, i32 %clamped
  ret i32 %r
}
define i32 @tgt_proved_clamped_sum(i32 %x, i31 noundef %low, i31 noundef %high) {
  %c = zext i31 %low to i32
  %k = zext i31 %high to i32
  %m = call i32 @llvm.umax.i32(i32 %x, i32 %c)
  %s = add nsw i32 %m, %x
  %r = call i32 @llvm.umin.i32(i32 %s, i32 %k)
  ret i32 %r
}

define half @src_proved_zero_follows_a_truncated_argument(i32 %x) {
  %t = trunc i32 %x to i16
  %f = bitcast i16 %t to half
  %n = fneg half %f
  %a = call half @llvm.fabs.f16(half %n)
  %r = call nsz half @llvm.fabs.f16(half %a)
  ret half %r
}
define half @tgt_proved_zero_follows_a_truncated_argument(i32 %x) {
  %t = trunc i32 %x to i16
  %f = bitcast i16 %t to half
  %r = call nsz half @llvm.fabs.f16(half %f)
  ret half %r
}

declare half @llvm.fabs.f16(half)
