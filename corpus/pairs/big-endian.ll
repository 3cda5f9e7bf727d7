; A big-endian layout with narrow pointers.

target datalayout = "E-p:16:16"

define i8 @src_proved_last_lane_is_low(<2 x i8> %x) {
  %w = bitcast <2 x i8> %x to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}
define i8 @tgt_proved_last_lane_is_low(<2 x i8> %x) {
  %r = extractelement <2 x i8> %x, i32 1
  ret i8 %r
}

define i8 @src_refuted_first_lane_is_low(<2 x i8> %x) {
  %w = bitcast <2 x i8> %x to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}
define i8 @tgt_refuted_first_lane_is_low(<2 x i8> %x) {
  %r = extractelement <2 x i8> %x, i32 0
  ret i8 %r
}

define i8 @src_proved_first_byte_is_high(ptr %p) {
  store i16 258, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_proved_first_byte_is_high(ptr %p) {
  store i16 258, ptr %p
  ret i8 1
}

define i8 @src_refuted_first_byte_is_low(ptr %p) {
  store i16 258, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_refuted_first_byte_is_low(ptr %p) {
  store i16 258, ptr %p
  ret i8 2
}

define i1 @src_unknown_allocas_that_cannot_all_fit(ptr %p, ptr %q) {
  %a = alloca [30000 x i8]
  %b = alloca [30000 x i8]
  %c = alloca [30000 x i8]
  %r = icmp eq ptr %p, %q
  ret i1 %r
}
define i1 @tgt_unknown_allocas_that_cannot_all_fit(ptr %p, ptr %q) {
  ret i1 false
}

define ptr @src_proved_offset_wraps(ptr %p) {
  %r = getelementptr i8, ptr %p, i32 65536
  ret ptr %r
}
define ptr @tgt_proved_offset_wraps(ptr %p) {
  ret ptr %p
}
