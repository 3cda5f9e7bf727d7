; Values that may be undef, whose bytes or lanes are tied to each other by one use of them.

define i16 @src_refuted_two_stores_are_two_uses(i8 %x) {
  %w = zext i8 %x to i16
  %r = mul i16 %w, 257
  ret i16 %r
}
define i16 @tgt_refuted_two_stores_are_two_uses(i8 %x) {
  %a = alloca i16
  %b = getelementptr i8, ptr %a, i64 1
  store i8 %x, ptr %a
  store i8 %x, ptr %b
  %r = load i16, ptr %a
  ret i16 %r
}

define i16 @src_proved_two_stores_of_one_value(i8 noundef %x) {
  %w = zext i8 %x to i16
  %r = mul i16 %w, 257
  ret i16 %r
}
define i16 @tgt_proved_two_stores_of_one_value(i8 noundef %x) {
  %a = alloca i16
  %b = getelementptr i8, ptr %a, i64 1
  store i8 %x, ptr %a
  store i8 %x, ptr %b
  %r = load i16, ptr %a
  ret i16 %r
}

define i16 @src_proved_two_stores_become_one_use(i8 %x) {
  %a = alloca i16
  %b = getelementptr i8, ptr %a, i64 1
  store i8 %x, ptr %a
  store i8 %x, ptr %b
  %r = load i16, ptr %a
  ret i16 %r
}
define i16 @tgt_proved_two_stores_become_one_use(i8 %x) {
  %w = zext i8 %x to i16
  %r = mul i16 %w, 257
  ret i16 %r
}

define i16 @src_refuted_copy_is_another_use(i8 %x) {
  %w = zext i8 %x to i16
  %r = mul i16 %w, 257
  ret i16 %r
}
define i16 @tgt_refuted_copy_is_another_use(i8 %x) {
  %a = alloca i16
  %b = getelementptr i8, ptr %a, i64 1
  store i8 %x, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 1, i1 false)
  %r = load i16, ptr %a
  ret i16 %r
}

define i16 @src_refuted_undef_lanes_loaded_together() {
  ret i16 0
}
define i16 @tgt_refuted_undef_lanes_loaded_together() {
  %a = alloca i16
  store <2 x i8> undef, ptr %a
  %v = load i16, ptr %a
  %r = urem i16 %v, 257
  ret i16 %r
}

define void @src_refuted_word_far_into_a_copy(ptr %p) {
  %a = alloca [48 x i8]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 48, i1 false)
  %b = getelementptr i8, ptr %a, i64 40
  %v = select i1 undef, i16 0, i16 257
  store i16 %v, ptr %b, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 48, i1 false)
  ret void
}
define void @tgt_refuted_word_far_into_a_copy(ptr %p) {
  %a = alloca [48 x i8]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 48, i1 false)
  %b = getelementptr i8, ptr %a, i64 40
  store i16 1, ptr %b, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 48, i1 false)
  ret void
}

define void @src_proved_word_far_into_a_copy(ptr %p) {
  %a = alloca [48 x i8]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 48, i1 false)
  %b = getelementptr i8, ptr %a, i64 40
  %v = select i1 undef, i16 0, i16 257
  store i16 %v, ptr %b, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 48, i1 false)
  ret void
}
define void @tgt_proved_word_far_into_a_copy(ptr %p) {
  %a = alloca [48 x i8]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 48, i1 false)
  %b = getelementptr i8, ptr %a, i64 40
  store i16 257, ptr %b, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 48, i1 false)
  ret void
}

define void @src_refuted_end_of_a_long_fill(ptr %p) {
  %b = and i8 undef, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 %b, i64 40, i1 false)
  ret void
}
define void @tgt_refuted_end_of_a_long_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 40, i1 false)
  %q = getelementptr i8, ptr %p, i64 39
  store i8 1, ptr %q
  ret void
}

define void @src_proved_long_fill(ptr %p) {
  %b = and i8 undef, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 %b, i64 40, i1 false)
  ret void
}
define void @tgt_proved_long_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 40, i1 false)
  ret void
}

define void @src_refuted_store_split(ptr %p, i1 %c) {
  %m = select i1 %c, i16 0, i16 257
  store i16 %m, ptr %p, align 1
  ret void
}
define void @tgt_refuted_store_split(ptr %p, i1 %c) {
  %m = select i1 %c, i16 0, i16 257
  %lo = trunc i16 %m to i8
  store i8 %lo, ptr %p
  %s = lshr i16 %m, 8
  %hi = trunc i16 %s to i8
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %hi, ptr %q
  ret void
}

define void @src_proved_store_of_one_value_split(ptr %p, i1 noundef %c) {
  %m = select i1 %c, i16 0, i16 257
  store i16 %m, ptr %p, align 1
  ret void
}
define void @tgt_proved_store_of_one_value_split(ptr %p, i1 noundef %c) {
  %m = select i1 %c, i16 0, i16 257
  %lo = trunc i16 %m to i8
  store i8 %lo, ptr %p
  %s = lshr i16 %m, 8
  %hi = trunc i16 %s to i8
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %hi, ptr %q
  ret void
}

define void @src_proved_stores_joined(ptr %p, i1 %c) {
  %m = select i1 %c, i16 0, i16 257
  %lo = trunc i16 %m to i8
  store i8 %lo, ptr %p
  %s = lshr i16 %m, 8
  %hi = trunc i16 %s to i8
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %hi, ptr %q
  ret void
}
define void @tgt_proved_stores_joined(ptr %p, i1 %c) {
  %m = select i1 %c, i16 0, i16 257
  store i16 %m, ptr %p, align 1
  ret void
}

define void @src_refuted_half_stored_again(ptr %p, i1 %c) {
  %m = select i1 %c, i16 0, i16 257
  store i16 %m, ptr %p, align 1
  ret void
}
define void @tgt_refuted_half_stored_again(ptr %p, i1 %c) {
  %m = select i1 %c, i16 0, i16 257
  store i16 %m, ptr %p, align 1
  %lo = trunc i16 %m to i8
  store i8 %lo, ptr %p
  ret void
}

define void @src_proved_half_no_longer_stored_again(ptr %p, i1 %c) {
  %m = select i1 %c, i16 0, i16 257
  store i16 %m, ptr %p, align 1
  %lo = trunc i16 %m to i8
  store i8 %lo, ptr %p
  ret void
}
define void @tgt_proved_half_no_longer_stored_again(ptr %p, i1 %c) {
  %m = select i1 %c, i16 0, i16 257
  store i16 %m, ptr %p, align 1
  ret void
}

define {i8, i1} @src_refuted_sum_and_overflow_of_two_reads() {
  %r = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 undef, i8 1)
  ret {i8, i1} %r
}
define {i8, i1} @tgt_refuted_sum_and_overflow_of_two_reads() {
  ret {i8, i1} {i8 5, i1 true}
}

define {i8, i1} @src_proved_sum_and_overflow_commuted(i8 %x, i8 %y) {
  %r = call {i8, i1} @llvm.sadd.with.overflow.i8(i8 %x, i8 %y)
  ret {i8, i1} %r
}
define {i8, i1} @tgt_proved_sum_and_overflow_commuted(i8 %x, i8 %y) {
  %r = call {i8, i1} @llvm.sadd.with.overflow.i8(i8 %y, i8 %x)
  ret {i8, i1} %r
}

define {i8, i1} @src_proved_sum_and_overflow_folded(i8 %x) {
  %a = add nsw i8 %x, 7
  %r = call {i8, i1} @llvm.sadd.with.overflow.i8(i8 %a, i8 13)
  ret {i8, i1} %r
}
define {i8, i1} @tgt_proved_sum_and_overflow_folded(i8 %x) {
  %r = call {i8, i1} @llvm.sadd.with.overflow.i8(i8 %x, i8 20)
  ret {i8, i1} %r
}

define <3 x i8> @src_refuted_freeze_of_tied_lanes_around_another() {
  %s = select i1 undef, <3 x i8> zeroinitializer, <3 x i8> splat (i8 1)
  %t = insertelement <3 x i8> %s, i8 undef, i32 1
  %r = freeze <3 x i8> %t
  ret <3 x i8> %r
}
define <3 x i8> @tgt_refuted_freeze_of_tied_lanes_around_another() {
  ret <3 x i8> <i8 0, i8 0, i8 1>
}

define {<1 x i8>, <1 x i8>} @src_unsupported_halves_of_two_reads() {
  %s = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  %r = call {<1 x i8>, <1 x i8>} @llvm.vector.deinterleave2.v2i8(<2 x i8> %s)
  ret {<1 x i8>, <1 x i8>} %r
}
define {<1 x i8>, <1 x i8>} @tgt_unsupported_halves_of_two_reads() {
  ret {<1 x i8>, <1 x i8>} {<1 x i8> zeroinitializer, <1 x i8> splat (i8 1)}
}
