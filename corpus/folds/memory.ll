@table = constant { i8, [3 x i16] } { i8 1, [3 x i16] [i16 2, i16 3, i16 4] }
@text = constant [4 x i8] c"abcd"
@replaceable = weak constant i32 5
declare void @escape(ptr)
declare void @any(...)
declare void @bytes(i8, i8) memory(none)
declare void @reads(ptr) memory(read)

define i32 @src_forward(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %q
  call void @reads(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_forward(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %q
  call void @reads(ptr %p)
  ret i32 %x
}

define i32 @src_may_alias(ptr %p, ptr %q, i32 %x) {
  store i32 %x, ptr %p
  store i32 0, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @src_call_between(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  call void @escape(ptr null)
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @src_volatile(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %r = load volatile i32, ptr %p
  ret i32 %r
}

define float @src_through_allocas(i32 %x, i32 %y) {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %r = load float, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret float %r
}
define float @tgt_through_allocas(i32 %x, i32 %y) {
  %r = bitcast i32 %x to float
  ret float %r
}

define void @src_escapes(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @escape(ptr %a)
  ret void
}

define void @src_address_is_stored(ptr %p) {
  %a = alloca i32
  store ptr %a, ptr %p
  ret void
}

define void @src_empty_lifetime() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @escape(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_empty_lifetime() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @escape(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define ptr @src_load_twice(ptr %p, i1 %c) {
  %a = load ptr, ptr %p
  br i1 %c, label %then, label %else
then:
  %b = load ptr, ptr %p
  ret ptr %b
else:
  ret ptr %a
}
define ptr @tgt_load_twice(ptr %p, i1 %c) {
  %a = load ptr, ptr %p
  br i1 %c, label %then, label %else
then:
  ret ptr %a
else:
  ret ptr %a
}

define i16 @src_constant_member() {
  %p = getelementptr i8, ptr @table, i64 4
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @tgt_constant_member() {
  ret i16 3
}

define i16 @src_constant_bytes() {
  %r = load i16, ptr getelementptr (i8, ptr @text, i64 1), align 1
  ret i16 %r
}
define i16 @tgt_constant_bytes() {
  ret i16 25442
}

define i32 @src_replaceable() {
  %r = load i32, ptr @replaceable
  ret i32 %r
}

define void @src_overwritten(ptr %p, i32 %x, i64 %y) {
  store i32 %x, ptr %p
  store i64 %y, ptr %p
  ret void
}
define void @tgt_overwritten(ptr %p, i32 %x, i64 %y) {
  store i64 %y, ptr %p
  ret void
}

define void @src_read_before_overwritten(ptr %p, i32 %x, i32 %y) {
  store i32 %x, ptr %p
  call void @reads(ptr %p)
  store i32 %y, ptr %p
  ret void
}

define void @src_stored_back(ptr %p) {
  %x = load i32, ptr %p
  store i32 %x, ptr %p
  ret void
}
define void @tgt_stored_back(ptr %p) {
  ret void
}

define void @src_small_intrinsics(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  call void @llvm.memset.p0.i64(ptr align 2 %p, i8 1, i64 2, i1 false)
  ret void
}
define void @tgt_small_intrinsics(ptr %p, ptr %q) {
  store i16 257, ptr %p, align 2
  ret void
}

; As an i32, one poison byte would spoil the other three.
define void @src_small_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define i8 @src_load_of_either(i1 %c, ptr %p, ptr %q) {
  %x = load i8, ptr %p
  %y = load i8, ptr %q
  call void @bytes(i8 %x, i8 %y)
  %s = select i1 %c, ptr %p, ptr %q
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @tgt_load_of_either(i1 %c, ptr %p, ptr %q) {
  %x = load i8, ptr %p
  %y = load i8, ptr %q
  call void @bytes(i8 %x, i8 %y)
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

define float @src_casts_around_memory(ptr %p, ptr %q, <2 x i16> %v) {
  %x = bitcast <2 x i16> %v to i32
  store i32 %x, ptr %q
  %y = load i32, ptr %p
  %r = bitcast i32 %y to float
  ret float %r
}
define float @tgt_casts_around_memory(ptr %p, ptr %q, <2 x i16> %v) {
  store <2 x i16> %v, ptr %q, align 4
  %r = load float, ptr %p, align 4
  ret float %r
}

define i8 @src_only_one_is_known(i1 %c, ptr %p, ptr %q) {
  store i8 0, ptr %p
  %s = select i1 %c, ptr %p, ptr %q
  %r = load i8, ptr %s
  ret i8 %r
}

; Each kind of metadata may have made the first load poison.
define void @src_earlier_loads_promise_more(ptr %p) {
  %a = load half, ptr %p, !nofpclass !{i32 3}
  %b = load half, ptr %p
  call void (...) @any(half %a, half %b)
  %c = load i8, ptr %p, !range !{i8 0, i8 9}
  %d = load i8, ptr %p
  call void (...) @any(i8 %c, i8 %d)
  %e = load ptr, ptr %p, !nonnull !{}
  %f = load ptr, ptr %p
  call void (...) @any(ptr %e, ptr %f)
  %g = load ptr, ptr %p, !align !{i64 8}
  %h = load ptr, ptr %p
  call void (...) @any(ptr %g, ptr %h)
  ret void
}

define i32 @src_apart_by_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !903
  store float 2.0, ptr %q, !tbaa !904
  %r = load i32, ptr %p, !tbaa !903
  ret i32 %r
}
define i32 @tgt_apart_by_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !903
  store float 2.0, ptr %q, !tbaa !904
  ret i32 1
}

define i32 @src_apart_by_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_apart_by_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define i32 @src_apart_by_scope(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !907
  store i32 2, ptr %q, !noalias !907
  %r = load i32, ptr %p, !alias.scope !907
  ret i32 %r
}
define i32 @tgt_apart_by_scope(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !907
  store i32 2, ptr %q, !noalias !907
  ret i32 1
}

!900 = !{!"types"}
!901 = !{!"int", !900, i64 0}
!902 = !{!"float", !900, i64 0}
!903 = !{!901, !901, i64 0}
!904 = !{!902, !902, i64 0}
!905 = distinct !{!905}
!906 = distinct !{!906, !905}
!907 = !{!906}

define float @src_store_stays_before_its_memory_changes_type(ptr %p, ptr %q) {
  store float 1.5, ptr %p, !tbaa !904
  %r = load float, ptr %q, !tbaa !904
  store i32 2, ptr %p, !tbaa !903
  ret float %r
}

define void @src_store_stays_that_gives_back_a_type(ptr %p, ptr %q) {
  %v = load i32, ptr %p, !tbaa !903
  store float 1.5, ptr %q, !tbaa !904
  store i32 %v, ptr %p, !tbaa !903
  ret void
}

define void @src_store_stays_that_changes_only_a_type(ptr %p) {
  %v = load i32, ptr %p, !tbaa !903
  store i32 %v, ptr %p, !tbaa !904
  ret void
}

define void @src_store_unchanged_of_one_type(ptr %p) {
  %v = load i32, ptr %p, !tbaa !903
  store i32 %v, ptr %p, !tbaa !903
  ret void
}
define void @tgt_store_unchanged_of_one_type(ptr %p) {
  ret void
}

define float @src_store_overwritten_past_another_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !903
  %r = load float, ptr %q, !tbaa !904
  store i32 2, ptr %p, !tbaa !903
  ret float %r
}
define float @tgt_store_overwritten_past_another_type(ptr %p, ptr %q) {
  %r = load float, ptr %q, !tbaa !904
  store i32 2, ptr %p, !tbaa !903
  ret float %r
}

define i32 @src_unordered_load_forwarded(ptr %p, i32 %x) {
  store atomic i32 %x, ptr %p unordered, align 4
  %r = load atomic i32, ptr %p unordered, align 4
  ret i32 %r
}
define i32 @tgt_unordered_load_forwarded(ptr %p, i32 %x) {
  store atomic i32 %x, ptr %p unordered, align 4
  ret i32 %x
}

define i32 @src_plain_store_gives_no_atomic_load(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %r = load atomic i32, ptr %p unordered, align 4
  ret i32 %r
}

define void @src_unordered_store_overwritten(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  store i32 2, ptr %p
  ret void
}
define void @tgt_unordered_store_overwritten(ptr %p) {
  store i32 2, ptr %p
  ret void
}

define void @src_ordered_store_stays(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  store i32 2, ptr %p
  ret void
}

define i32 @src_new_alloca_is_undef() {
  %a = alloca i32
  %r = load i32, ptr %a
  ret i32 %r
}
define i32 @tgt_new_alloca_is_undef() {
  ret i32 undef
}

define void @src_undef_over_old_bytes_stays(ptr %p) {
  store i32 undef, ptr %p
  ret void
}

define i8 @src_null_is_not_loaded(i1 %c, ptr %p) {
  %q = select i1 %c, ptr null, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_null_is_not_loaded(i1 %c, ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @src_null_may_be_valid(i1 %c, ptr %p) null_pointer_is_valid {
  %q = select i1 %c, ptr null, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}

define void @src_sign_is_stored_as_float(float %x, ptr %p) {
  %b = bitcast float %x to i32
  %n = xor i32 %b, -2147483648
  store i32 %n, ptr %p
  ret void
}
define void @tgt_sign_is_stored_as_float(float %x, ptr %p) {
  %n = fneg float %x
  store float %n, ptr %p
  ret void
}

declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, <2 x i1>, <2 x i8>) nounwind willreturn memory(argmem: read)
declare void @llvm.masked.store.v2i8.p0(<2 x i8>, ptr, <2 x i1>)

define <2 x i8> @src_masked_load_takes_select(ptr %p, <2 x i1> %m, <2 x i8> %y) {
  %l = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> %m, <2 x i8> poison)
  %r = select <2 x i1> %m, <2 x i8> %l, <2 x i8> %y
  ret <2 x i8> %r
}
define <2 x i8> @tgt_masked_load_takes_select(ptr %p, <2 x i1> %m, <2 x i8> %y) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> %m, <2 x i8> %y)
  ret <2 x i8> %r
}

define void @src_masked_store_of_no_lane(ptr %p, <2 x i8> %y) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %y, ptr %p, <2 x i1> zeroinitializer)
  ret void
}
define void @tgt_masked_store_of_no_lane(ptr %p, <2 x i8> %y) {
  ret void
}
