; Pointers, provenance and memory.

@a = global i8 0
@b = global i8 0
@weak = extern_weak global i8
@squares = constant [4 x i16] [i16 0, i16 1, i16 4, i16 9]
!0 = !{!1, !1, i64 0}
!1 = !{!"one", !2, i64 0}
!2 = !{!"root"}
!3 = !{!4, !4, i64 0}
!4 = !{!"other", !2, i64 0}

define ptr @src_proved_inbounds_dropped(ptr %p, i64 %i) {
  %r = getelementptr inbounds i32, ptr %p, i64 %i
  ret ptr %r
}
define ptr @tgt_proved_inbounds_dropped(ptr %p, i64 %i) {
  %r = getelementptr nusw i32, ptr %p, i64 %i
  ret ptr %r
}

define ptr @src_refuted_inbounds_added(ptr %p, i64 %i) {
  %r = getelementptr nusw i32, ptr %p, i64 %i
  ret ptr %r
}
define ptr @tgt_refuted_inbounds_added(ptr %p, i64 %i) {
  %r = getelementptr inbounds i32, ptr %p, i64 %i
  ret ptr %r
}

define ptr @src_proved_nuw_of_forward_step(ptr %p, i64 %i) {
  %r = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %r
}
define ptr @tgt_proved_nuw_of_forward_step(ptr %p, i64 %i) {
  %r = getelementptr inbounds nuw i8, ptr %p, i64 4
  ret ptr %r
}

define ptr @src_refuted_nuw_of_any_step(ptr %p, i64 %i) {
  %r = getelementptr inbounds i8, ptr %p, i64 %i
  ret ptr %r
}
define ptr @tgt_refuted_nuw_of_any_step(ptr %p, i64 %i) {
  %r = getelementptr inbounds nuw i8, ptr %p, i64 %i
  ret ptr %r
}

define ptr @src_proved_field_offset(ptr %p, i64 %i) {
  %r = getelementptr {i8, i32}, ptr %p, i64 1, i32 1
  ret ptr %r
}
define ptr @tgt_proved_field_offset(ptr %p, i64 %i) {
  %r = getelementptr i8, ptr %p, i64 12
  ret ptr %r
}

define i1 @src_proved_inbounds_is_not_null(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  %r = icmp eq ptr %q, null
  ret i1 %r
}
define i1 @tgt_proved_inbounds_is_not_null(ptr %p) {
  ret i1 false
}

define i1 @src_refuted_offset_is_not_null(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %r = icmp eq ptr %q, null
  ret i1 %r
}
define i1 @tgt_refuted_offset_is_not_null(ptr %p) {
  ret i1 false
}

define i64 @src_proved_difference(ptr %p, i64 %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %x = ptrtoint ptr %q to i64
  %y = ptrtoint ptr %p to i64
  %r = sub i64 %x, %y
  ret i64 %r
}
define i64 @tgt_proved_difference(ptr %p, i64 %i) {
  ret i64 %i
}

define ptr @src_refuted_equal_addresses(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}
define ptr @tgt_refuted_equal_addresses(ptr noundef %p, ptr noundef %q) {
  ret ptr %q
}

define ptr @src_proved_aligned_argument(ptr align 8 %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}
define ptr @tgt_proved_aligned_argument(ptr align 8 %p) {
  ret ptr %p
}

define ptr @src_refuted_less_aligned_argument(ptr align 4 %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}
define ptr @tgt_refuted_less_aligned_argument(ptr align 4 %p) {
  ret ptr %p
}

define i1 @src_proved_globals_differ() {
  %r = icmp eq ptr @a, @b
  ret i1 %r
}
define i1 @tgt_proved_globals_differ() {
  ret i1 false
}

define i1 @src_refuted_weak_global_is_not_null() {
  %r = icmp eq ptr @weak, null
  ret i1 %r
}
define i1 @tgt_refuted_weak_global_is_not_null() {
  ret i1 false
}

define i16 @src_proved_table(i2 noundef %i) {
  %k = zext i2 %i to i16
  %p = getelementptr i16, ptr @squares, i16 %k
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @tgt_proved_table(i2 noundef %i) {
  %k = zext i2 %i to i16
  %r = mul i16 %k, %k
  ret i16 %r
}

define i8 @src_refuted_variable_is_its_initializer() {
  %r = load i8, ptr @a
  ret i8 %r
}
define i8 @tgt_refuted_variable_is_its_initializer() {
  ret i8 0
}

define i8 @src_proved_globals_do_not_alias() {
  store i8 1, ptr @a
  store i8 2, ptr @b
  %r = load i8, ptr @a
  ret i8 %r
}
define i8 @tgt_proved_globals_do_not_alias() {
  store i8 2, ptr @b
  store i8 1, ptr @a
  ret i8 1
}

define i8 @src_refuted_arguments_do_not_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_refuted_arguments_do_not_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

define i8 @src_proved_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_proved_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

define void @src_refuted_store_through_noalias_dropped(ptr noalias %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_refuted_store_through_noalias_dropped(ptr noalias %p) {
  ret void
}

define void @src_proved_store_through_byval_dropped(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_proved_store_through_byval_dropped(ptr byval(i8) %p) {
  ret void
}

define void @src_proved_dead_store(ptr %p, ptr %q) {
  store i16 1, ptr %p
  store i8 2, ptr %q
  store i32 3, ptr %p
  ret void
}
define void @tgt_proved_dead_store(ptr %p, ptr %q) {
  store i8 2, ptr %q
  store i32 3, ptr %p
  ret void
}

define void @src_refuted_partly_live_store(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i16 3, ptr %p
  ret void
}
define void @tgt_refuted_partly_live_store(ptr %p, ptr %q) {
  store i16 3, ptr %p
  ret void
}

define void @src_proved_stores_merged(ptr %p, ptr %q) {
  store i8 1, ptr %p
  %n = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %n
  ret void
}
define void @tgt_proved_stores_merged(ptr %p, ptr %q) {
  store i16 513, ptr %p, align 1
  ret void
}

define void @src_refuted_alignment_raised(ptr %p, ptr %q) {
  store i16 513, ptr %p, align 1
  ret void
}
define void @tgt_refuted_alignment_raised(ptr %p, ptr %q) {
  store i16 513, ptr %p, align 2
  ret void
}

define void @src_proved_store_of_load_dropped(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}
define void @tgt_proved_store_of_load_dropped(ptr %p, ptr %q) {
  ret void
}

define void @src_refuted_store_of_load_added(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  ret void
}
define void @tgt_refuted_store_of_load_added(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

define void @src_proved_dereferenceable_load(ptr dereferenceable(4) %p) {
  ret void
}
define void @tgt_proved_dereferenceable_load(ptr dereferenceable(4) %p) {
  %v = load i32, ptr %p, align 1
  ret void
}

define void @src_refuted_load_past_dereferenceable(ptr dereferenceable(3) %p) {
  ret void
}
define void @tgt_refuted_load_past_dereferenceable(ptr dereferenceable(3) %p) {
  %v = load i32, ptr %p, align 1
  ret void
}

define i8 @src_proved_load_of_null() {
  %r = load i8, ptr null
  ret i8 %r
}
define i8 @tgt_proved_load_of_null() {
  unreachable
}

define i8 @src_refuted_load_of_valid_null() null_pointer_is_valid {
  %r = load i8, ptr null
  ret i8 %r
}
define i8 @tgt_refuted_load_of_valid_null() null_pointer_is_valid {
  unreachable
}

define i8 @src_proved_uninitialized() {
  %a = alloca i8
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_proved_uninitialized() {
  ret i8 undef
}

define i8 @src_refuted_uninitialized() {
  %a = alloca i8
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_refuted_uninitialized() {
  ret i8 poison
}

define i8 @src_proved_load_after_lifetime() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_proved_load_after_lifetime() {
  ret i8 poison
}

define void @src_refuted_store_after_lifetime() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_refuted_store_after_lifetime() {
  %a = alloca i8
  call void @llvm.lifetime.end.p0(ptr %a)
  store i8 1, ptr %a
  ret void
}

define ptr @src_proved_pointer_through_memory(ptr %p, ptr %q) {
  %a = alloca ptr
  store ptr %q, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)
  %r = load ptr, ptr %a
  ret ptr %r
}
define ptr @tgt_proved_pointer_through_memory(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  ret ptr %q
}

define void @src_refuted_copy_as_integer(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_refuted_copy_as_integer(ptr %p, ptr %q) {
  %v = load i64, ptr %q, align 1
  store i64 %v, ptr %p, align 1
  ret void
}

define void @src_proved_memcpy_to_memmove(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
define void @tgt_proved_memcpy_to_memmove(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

define void @src_refuted_memmove_to_memcpy(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
define void @tgt_refuted_memmove_to_memcpy(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

define void @src_proved_empty_copy(ptr %p, ptr %q) {
  ret void
}
define void @tgt_proved_empty_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr null, ptr %q, i64 0, i1 false)
  ret void
}

define void @src_proved_memset_to_store(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 false)
  ret void
}
define void @tgt_proved_memset_to_store(ptr %p, ptr %q) {
  store i16 257, ptr %p, align 1
  ret void
}

define void @src_refuted_memset_shortened(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 1000, i1 false)
  ret void
}
define void @tgt_refuted_memset_shortened(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 999, i1 false)
  ret void
}

define i8 @src_proved_range_metadata_dropped(ptr %p) {
  %r = load i8, ptr %p, !range !{i8 0, i8 2}
  ret i8 %r
}
define i8 @tgt_proved_range_metadata_dropped(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define ptr @src_refuted_nonnull_metadata_added(ptr %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}
define ptr @tgt_refuted_nonnull_metadata_added(ptr %p) {
  %r = load ptr, ptr %p, !nonnull !{}
  ret ptr %r
}

define ptr @src_proved_assumed_alignment(ptr %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8)]
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}
define ptr @tgt_proved_assumed_alignment(ptr %p) {
  ret ptr %p
}

define ptr @src_refuted_nonnull_bundle_added(ptr noundef %p) {
  ret ptr %p
}
define ptr @tgt_refuted_nonnull_bundle_added(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  ret ptr %p
}

define i1 @src_proved_order_within_object(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  %b = getelementptr inbounds i8, ptr %p, i64 %j
  %r = icmp ult ptr %a, %b
  ret i1 %r
}
define i1 @tgt_proved_order_within_object(ptr %p, i64 %i, i64 %j) {
  %r = icmp slt i64 %i, %j
  ret i1 %r
}

define i1 @src_refuted_unsigned_order_within_object(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  %b = getelementptr inbounds i8, ptr %p, i64 %j
  %r = icmp ult ptr %a, %b
  ret i1 %r
}
define i1 @tgt_refuted_unsigned_order_within_object(ptr %p, i64 %i, i64 %j) {
  %r = icmp ult i64 %i, %j
  ret i1 %r
}

define void @src_proved_type_tag_kept(ptr %p, ptr %q) {
  %v = load i8, ptr %p, !tbaa !0
  %w = load i8, ptr %p, !tbaa !0
  store i8 %w, ptr %q
  ret void
}
define void @tgt_proved_type_tag_kept(ptr %p, ptr %q) {
  %v = load i8, ptr %p, !tbaa !0
  store i8 %v, ptr %q
  ret void
}

define void @src_unknown_type_tag_changed(ptr %p, ptr %q) {
  %v = load i8, ptr %p, !tbaa !0
  ret void
}
define void @tgt_unknown_type_tag_changed(ptr %p, ptr %q) {
  %v = load i8, ptr %p, !tbaa !3
  ret void
}

define ptr @src_unknown_null_for_equal_pointer(ptr noundef %p, ptr %q) {
  %c = icmp eq ptr %p, null
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}
define ptr @tgt_unknown_null_for_equal_pointer(ptr noundef %p, ptr %q) {
  %c = icmp eq ptr %p, null
  %r = select i1 %c, ptr null, ptr %q
  ret ptr %r
}

define ptr @src_unknown_round_trip_through_integer(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %r = inttoptr i64 %i to ptr
  ret ptr %r
}
define ptr @tgt_unknown_round_trip_through_integer(ptr %p) {
  ret ptr %p
}

define i8 @src_refuted_volatile_dropped(ptr %p) {
  %v = load volatile i8, ptr %p
  ret i8 0
}
define i8 @tgt_refuted_volatile_dropped(ptr %p) {
  ret i8 0
}

define void @src_refuted_store_through_readonly(ptr %p) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_refuted_store_through_readonly(ptr readonly %p) {
  store i8 0, ptr %p
  ret void
}

define void @src_unknown_pointer_stored_back(ptr %p) {
  %q = load ptr, ptr %p
  store ptr %q, ptr %p
  ret void
}
define void @tgt_unknown_pointer_stored_back(ptr %p) {
  ret void
}
