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
