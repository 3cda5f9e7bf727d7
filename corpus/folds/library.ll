@peep = constant [5 x i8] c"peep\00"
@peer = constant [5 x i8] c"peer\00"
@empty = constant [1 x i8] zeroinitializer

declare i64 @strlen(ptr) nounwind willreturn memory(argmem: read)
declare ptr @strrchr(ptr, i32)
declare ptr @memchr(ptr, i32, i64)
declare i32 @strcmp(ptr, ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @strcpy(ptr, ptr)
declare ptr @memset(ptr, i32, i64)
declare i32 @abs(i32)
declare float @floorf(float)

define i64 @src_length() {
  %r = call i64 @strlen(ptr @peep)
  ret i64 %r
}
define i64 @tgt_length() {
  ret i64 4
}

define i64 @src_not_builtin() {
  %r = call i64 @strlen(ptr @peep) nobuiltin
  ret i64 %r
}

define i1 @src_is_empty(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}
define i1 @tgt_is_empty(ptr %s) {
  %c = load i8, ptr %s, align 1
  %r = icmp eq i8 %c, 0
  ret i1 %r
}

define i8 @src_last_place() {
  %p = call ptr @strrchr(ptr @peer, i32 101)
  %q = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_last_place() {
  ret i8 114
}

define ptr @src_absent() {
  %r = call ptr @memchr(ptr @peer, i32 114, i64 3)
  ret ptr %r
}
define ptr @tgt_absent() {
  ret ptr null
}

define i1 @src_order() {
  %d = call i32 @strcmp(ptr @peep, ptr @peer)
  %r = icmp slt i32 %d, 0
  ret i1 %r
}
define i1 @tgt_order() {
  ret i1 true
}

define i32 @src_against_empty(ptr %s) {
  %r = call i32 @strcmp(ptr %s, ptr @empty)
  ret i32 %r
}
define i32 @tgt_against_empty(ptr %s) {
  %c = load i8, ptr %s, align 1
  %r = zext i8 %c to i32
  ret i32 %r
}

define i32 @src_same_start() {
  %r = call i32 @memcmp(ptr @peep, ptr @peer, i64 3)
  ret i32 %r
}
define i32 @tgt_same_start() {
  ret i32 0
}

define ptr @src_copy(ptr %to) {
  %r = call ptr @strcpy(ptr %to, ptr @peep)
  ret ptr %r
}
define ptr @tgt_copy(ptr %to) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr @peep, i64 5, i1 false)
  ret ptr %to
}

define ptr @src_fill(ptr %to, i64 %n) {
  %r = call ptr @memset(ptr %to, i32 7, i64 %n)
  ret ptr %r
}
define ptr @tgt_fill(ptr %to, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %to, i8 7, i64 %n, i1 false)
  ret ptr %to
}

define i32 @src_magnitude(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_magnitude(i32 %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

define float @src_round_down(float %x) {
  %r = call float @floorf(float %x)
  ret float %r
}
define float @tgt_round_down(float %x) {
  %r = call float @llvm.floor.f32(float %x)
  ret float %r
}
