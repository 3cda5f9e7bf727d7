; Promises of a function that its body may break, in ways that the source's promises do not excuse.

@g = global i32 0
@errno = external global i32
@a1 = constant [2 x i8] c"a\00"

declare void @arg(ptr captures(none)) memory(argmem: readwrite) nounwind willreturn
declare void @take(ptr)
declare void @take2(ptr, ptr)
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)

!7 = distinct !{!7, !8}
!8 = distinct !{!8}
!9 = !{!7}

define void @src_unknown_memory_also_denies_reads(ptr %p) memory(argmem: read) {
  call void @arg(ptr %p)
  ret void
}
define void @tgt_unknown_memory_also_denies_reads(ptr %p) memory(none) {
  call void @arg(ptr %p)
  ret void
}

define i32 @src_unknown_memory_denies_another_place(ptr %p, i1 %c) memory(argmem: read) {
  %s = select i1 %c, ptr %p, ptr @g
  %r = load i32, ptr %s
  ret i32 %r
}
define i32 @tgt_unknown_memory_denies_another_place(ptr %p, i1 %c) memory(read, argmem: none) {
  %s = select i1 %c, ptr %p, ptr @g
  %r = load i32, ptr %s
  ret i32 %r
}

define void @src_unknown_readonly_to_readnone(ptr readonly %p) {
  call void @arg(ptr %p)
  ret void
}
define void @tgt_unknown_readonly_to_readnone(ptr readnone %p) {
  call void @arg(ptr %p)
  ret void
}

define void @src_unknown_captures_less(ptr captures(address) %p) {
  call void @take(ptr %p)
  ret void
}
define void @tgt_unknown_captures_less(ptr captures(none) %p) {
  call void @take(ptr %p)
  ret void
}

define i32 @src_refuted_store_to_errno_is_defined() memory(errnomem: write) {
  store i32 1, ptr @errno
  ret i32 1
}
define i32 @tgt_refuted_store_to_errno_is_defined() memory(errnomem: write) {
  store i32 1, ptr @errno
  ret i32 2
}

define void @src_unknown_global_may_be_errno() {
  store i32 1, ptr @errno
  ret void
}
define void @tgt_unknown_global_may_be_errno() memory(write, errnomem: none) {
  store i32 1, ptr @errno
  ret void
}

define i32 @src_unknown_argmem_through_an_aggregate({ptr} %s) {
  %p = extractvalue {ptr} %s, 0
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_unknown_argmem_through_an_aggregate({ptr} %s) memory(argmem: read) {
  %p = extractvalue {ptr} %s, 0
  %r = load i32, ptr %p
  ret i32 %r
}

define i1 @src_unknown_compared_with_its_mask(ptr %p) {
  %m = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -16)
  %r = icmp eq ptr %m, %p
  ret i1 %r
}
define i1 @tgt_unknown_compared_with_its_mask(ptr captures(none) %p) {
  %m = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -16)
  %r = icmp eq ptr %m, %p
  ret i1 %r
}

define i1 @src_unknown_compared_through_a_select(ptr %p, i1 %c, i64 %x) {
  %n = getelementptr i8, ptr null, i64 %x
  %m = select i1 %c, ptr %p, ptr %n
  %r = icmp eq ptr %m, %p
  ret i1 %r
}
define i1 @tgt_unknown_compared_through_a_select(ptr captures(none) %p, i1 %c, i64 %x) {
  %n = getelementptr i8, ptr null, i64 %x
  %m = select i1 %c, ptr %p, ptr %n
  %r = icmp eq ptr %m, %p
  ret i1 %r
}

define i1 @src_unknown_sign_is_more_than_nullness(ptr %p) {
  %r = icmp slt ptr %p, null
  ret i1 %r
}
define i1 @tgt_unknown_sign_is_more_than_nullness(ptr captures(address_is_null) %p) {
  %r = icmp slt ptr %p, null
  ret i1 %r
}

define void @src_unknown_initialized_beside_a_reader(ptr %p) {
  call void (ptr, ptr) @take2(ptr %p, ptr initializes((0,4)) %p)
  ret void
}
define void @tgt_unknown_initialized_beside_a_reader(ptr initializes((0,4)) %p) {
  call void (ptr, ptr) @take2(ptr %p, ptr initializes((0,4)) %p)
  ret void
}

define i32 @src_unsupported_stronger_under_nosync(ptr %p) nosync {
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}
define i32 @tgt_unsupported_stronger_under_nosync(ptr %p) nosync {
  %r = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %r
}

define void @src_proved_stronger_in_one_thread() nosync {
  fence syncscope("singlethread") acquire
  ret void
}
define void @tgt_proved_stronger_in_one_thread() nosync {
  fence syncscope("singlethread") seq_cst
  ret void
}

define void @src_unknown_fence_gains_a_scope(ptr %p) {
  store i32 1, ptr %p, !alias.scope !9
  fence seq_cst
  ret void
}
define void @tgt_unknown_fence_gains_a_scope(ptr %p) {
  store i32 1, ptr %p, !alias.scope !9
  fence seq_cst, !noalias !9
  ret void
}

define void @src_unknown_output_gains_a_scope(ptr %p) {
  store i32 1, ptr %p, !alias.scope !9
  call i32 (ptr, ...) @printf(ptr @a1)
  ret void
}
define void @tgt_unknown_output_gains_a_scope(ptr %p) {
  store i32 1, ptr %p, !alias.scope !9
  call i32 @putchar(i32 97), !noalias !9
  ret void
}

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare void @quiet() memory(none)

define i32 @src_refuted_store_to_own_allocation_is_defined() null_pointer_is_valid memory(inaccessiblemem: readwrite) {
  %p = call nonnull ptr @malloc(i64 4)
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret i32 1
}
define i32 @tgt_refuted_store_to_own_allocation_is_defined() null_pointer_is_valid memory(inaccessiblemem: readwrite) {
  %p = call nonnull ptr @malloc(i64 4)
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret i32 2
}

define ptr @src_unknown_calloc_of_another_family() {
  %r = call ptr @malloc(i64 4)
  ret ptr %r
}
define ptr @tgt_unknown_calloc_of_another_family() {
  %r = call ptr @calloc(i64 1, i64 4) "alloc-family"="_Znwm"
  ret ptr %r
}

define i1 @src_unknown_huge_allocation_fails() {
  %p = call ptr @malloc(i64 -1)
  %r = icmp eq ptr %p, null
  br i1 %r, label %a, label %b
  a: ret i1 true
  b: %q = getelementptr i8, ptr %p, i64 -2
  store i8 0, ptr %q
  ret i1 false
}
define i1 @tgt_unknown_huge_allocation_fails() {
  unreachable
}

define void @src_proved_allocation_of_any_size_dropped(i64 noundef %n) {
  %p = call ptr @malloc(i64 %n)
  store i8 0, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt_proved_allocation_of_any_size_dropped(i64 noundef %n) {
  ret void
}

define void @src_unknown_call_repeated_after_a_store(ptr %p) {
  call void @quiet()
  store i8 1, ptr %p
  ret void
}
define void @tgt_unknown_call_repeated_after_a_store(ptr %p) {
  call void @quiet()
  store i8 1, ptr %p
  call void @quiet()
  ret void
}

define i1 @src_unknown_address_in_place_of_undef(ptr captures(none) %p, ptr %q) {
  ret i1 undef
}
define i1 @tgt_unknown_address_in_place_of_undef(ptr captures(none) %p, ptr %q) {
  %c = icmp ult ptr %p, %q
  %r = freeze i1 %c
  ret i1 %r
}

define i8 @src_unknown_address_chooses_for_poison(ptr noundef captures(none) %p, ptr noundef %q, i8 noundef %x) {
  %r = add nuw i8 %x, 1
  ret i8 %r
}
define i8 @tgt_unknown_address_chooses_for_poison(ptr noundef captures(none) %p, ptr noundef %q, i8 noundef %x) {
  %c = icmp ult ptr %p, %q
  br i1 %c, label %below, label %above
below:
  %s = call i8 @llvm.uadd.sat.i8(i8 %x, i8 1)
  ret i8 %s
above:
  %r = add i8 %x, 1
  ret i8 %r
}

define i8 @src_proved_address_chooses_a_version(ptr noundef captures(none) %p, ptr noundef %q, i8 noundef %x) {
  %r = add nuw i8 %x, 1
  ret i8 %r
}
define i8 @tgt_proved_address_chooses_a_version(ptr noundef captures(none) %p, ptr noundef %q, i8 noundef %x) {
  %c = icmp ult ptr %p, %q
  br i1 %c, label %below, label %above
below:
  %s = sub i8 %x, -1
  ret i8 %s
above:
  %r = add nuw i8 %x, 1
  ret i8 %r
}

define void @src_proved_loaded_before_it_is_captured(ptr %p, ptr %q) {
  %l = load ptr, ptr %q
  %v = load i8, ptr %l
  store i8 %v, ptr %p
  store ptr %p, ptr %q
  ret void
}
define void @tgt_proved_loaded_before_it_is_captured(ptr initializes((0, 1)) %p, ptr %q) {
  %l = load ptr, ptr %q
  %v = load i8, ptr %l
  store i8 %v, ptr %p
  store ptr %p, ptr %q
  ret void
}

define void @src_unknown_loaded_after_it_is_captured(ptr %p, ptr %q) {
  store ptr %p, ptr %q
  %l = load ptr, ptr %q
  %v = load i8, ptr %l
  store i8 %v, ptr %p
  ret void
}
define void @tgt_unknown_loaded_after_it_is_captured(ptr initializes((0, 1)) %p, ptr %q) {
  store ptr %p, ptr %q
  %l = load ptr, ptr %q
  %v = load i8, ptr %l
  store i8 %v, ptr %p
  ret void
}
