; The C library.
target triple = "x86_64-unknown-linux-gnu"

@hello = constant [6 x i8] c"hello\00"
@line = constant [4 x i8] c"hi\0A\00"
@hi = constant [3 x i8] c"hi\00"
@vowels = constant [3 x i8] c"eo\00"
@as_line = constant [4 x i8] c"%s\0A\00"
@as_letter = constant [3 x i8] c"%c\00"
declare i64 @strlen(ptr)
declare ptr @strchr(ptr, i32)
declare ptr @strrchr(ptr, i32)
declare i64 @strcspn(ptr, ptr)
declare ptr @memchr(ptr, i32, i64)
declare i32 @strcmp(ptr, ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
declare ptr @strcpy(ptr, ptr)
declare ptr @strncpy(ptr, ptr, i64)
declare ptr @strcat(ptr, ptr)
declare ptr @memcpy(ptr, ptr, i64)
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
declare ptr @memmove(ptr, ptr, i64)
declare i32 @printf(ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @puts(ptr)
declare i32 @putchar(i32)
declare i32 @fputs(ptr, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @isdigit(i32)
declare i32 @labs(i32)
declare double @floor(double)
declare double @sqrt(double)
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare noalias ptr @allocate()
declare void @run()
declare void @take(ptr)

define i64 @src_refuted_length_off_by_one() {
  %r = call i64 @strlen(ptr @hello)
  ret i64 %r
}
define i64 @tgt_refuted_length_off_by_one() {
  ret i64 6
}

define i1 @src_proved_length_is_zero(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}
define i1 @tgt_proved_length_is_zero(ptr %p) {
  %c = load i8, ptr %p
  %r = icmp eq i8 %c, 0
  ret i1 %r
}

define i1 @src_refuted_length_reads_further(ptr %p) {
  %c = load i8, ptr %p
  %r = icmp eq i8 %c, 0
  ret i1 %r
}
define i1 @tgt_refuted_length_reads_further(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

define i64 @src_refuted_length_across_a_far_store(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 100
  store i8 0, ptr %q
  %n = call i64 @strlen(ptr %p)
  %m = call i64 @strlen(ptr %p)
  ret i64 %n
}
define i64 @tgt_refuted_length_across_a_far_store(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %q = getelementptr i8, ptr %p, i64 100
  store i8 0, ptr %q
  ret i64 %n
}

define i64 @src_proved_string_is_dereferenceable(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}
define i64 @tgt_proved_string_is_dereferenceable(ptr %p) {
  %n = call i64 @strlen(ptr noundef nonnull dereferenceable(1) %p)
  ret i64 %n
}

define ptr @src_proved_search_for_the_end(ptr %p) {
  %r = call ptr @strchr(ptr %p, i32 256)
  ret ptr %r
}
define ptr @tgt_proved_search_for_the_end(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = getelementptr i8, ptr %p, i64 %n
  ret ptr %r
}

define ptr @src_proved_search_of_a_constant(i32 %c) {
  %r = call ptr @strchr(ptr @hello, i32 %c)
  ret ptr %r
}
define ptr @tgt_proved_search_of_a_constant(i32 %c) {
  %r = call ptr @memchr(ptr @hello, i32 %c, i64 6)
  ret ptr %r
}

define ptr @src_refuted_search_misses_the_end(i32 %c) {
  %r = call ptr @strchr(ptr @hello, i32 %c)
  ret ptr %r
}
define ptr @tgt_refuted_search_misses_the_end(i32 %c) {
  %r = call ptr @memchr(ptr @hello, i32 %c, i64 5)
  ret ptr %r
}

define ptr @src_proved_last_letter() {
  %r = call ptr @strrchr(ptr @hello, i32 108)
  ret ptr %r
}
define ptr @tgt_proved_last_letter() {
  ret ptr getelementptr (i8, ptr @hello, i64 3)
}

define ptr @src_refuted_first_letter_for_the_last() {
  %r = call ptr @strrchr(ptr @hello, i32 108)
  ret ptr %r
}
define ptr @tgt_refuted_first_letter_for_the_last() {
  ret ptr getelementptr (i8, ptr @hello, i64 2)
}

define i64 @src_proved_span() {
  %r = call i64 @strcspn(ptr @hello, ptr @vowels)
  ret i64 %r
}
define i64 @tgt_proved_span() {
  ret i64 1
}

define i32 @src_proved_order_of_constants() {
  %r = call i32 @strcmp(ptr @hello, ptr @hi)
  ret i32 %r
}
define i32 @tgt_proved_order_of_constants() {
  ret i32 -4
}

define i32 @src_refuted_order_reversed() {
  %r = call i32 @strcmp(ptr @hello, ptr @hi)
  ret i32 %r
}
define i32 @tgt_refuted_order_reversed() {
  ret i32 1
}

define i1 @src_proved_only_equality_matters(ptr %p, ptr %q, i64 %n) {
  %c = call i32 @memcmp(ptr %p, ptr %q, i64 %n)
  %r = icmp eq i32 %c, 0
  ret i1 %r
}
define i1 @tgt_proved_only_equality_matters(ptr %p, ptr %q, i64 %n) {
  %c = call i32 @bcmp(ptr %p, ptr %q, i64 %n)
  %r = icmp eq i32 %c, 0
  ret i1 %r
}

define i1 @src_refuted_order_is_lost(ptr %p, ptr %q) {
  %c = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %r = icmp slt i32 %c, 0
  ret i1 %r
}
define i1 @tgt_refuted_order_is_lost(ptr %p, ptr %q) {
  %c = call i32 @bcmp(ptr %p, ptr %q, i64 1)
  %r = icmp slt i32 %c, 0
  ret i1 %r
}

define ptr @src_proved_copy_of_a_constant(ptr %p) {
  %r = call ptr @strcpy(ptr %p, ptr @hello)
  ret ptr %r
}
define ptr @tgt_proved_copy_of_a_constant(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @hello, i64 6, i1 false)
  ret ptr %p
}

define ptr @src_refuted_copy_without_its_end(ptr %p) {
  %r = call ptr @strcpy(ptr %p, ptr @hello)
  ret ptr %r
}
define ptr @tgt_refuted_copy_without_its_end(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @hello, i64 5, i1 false)
  ret ptr %p
}

define void @src_proved_copy_is_padded(ptr %p) {
  %r = call ptr @strncpy(ptr %p, ptr @hi, i64 4)
  ret void
}
define void @tgt_proved_copy_is_padded(ptr %p) {
  store i32 26984, ptr %p, align 1
  ret void
}

define void @src_proved_append_of_a_constant(ptr %p) {
  %r = call ptr @strcat(ptr %p, ptr @hi)
  ret void
}
define void @tgt_proved_append_of_a_constant(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %e = getelementptr i8, ptr %p, i64 %n
  call void @llvm.memcpy.p0.p0.i64(ptr %e, ptr @hi, i64 3, i1 false)
  ret void
}

define void @src_refuted_move_made_a_copy(ptr %p, ptr %q) {
  %r = call ptr @memmove(ptr %p, ptr %q, i64 2)
  ret void
}
define void @tgt_refuted_move_made_a_copy(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 2)
  ret void
}

define void @src_refuted_copy_onto_itself(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}
define void @tgt_refuted_copy_onto_itself(ptr %p) {
  %r = call ptr @memcpy(ptr %p, ptr %p, i64 1)
  ret void
}

define void @src_unknown_copy_gains_a_promise(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 2)
  ret void
}
define void @tgt_unknown_copy_gains_a_promise(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr readonly %p, ptr %q, i64 2)
  ret void
}

define void @src_proved_fortified_copy_has_room(ptr %p, ptr %q) {
  %r = call ptr @__memcpy_chk(ptr %p, ptr %q, i64 4, i64 4)
  ret void
}
define void @tgt_proved_fortified_copy_has_room(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 4)
  ret void
}

define void @src_unknown_fortified_copy_lacks_room(ptr %p, ptr %q) {
  %r = call ptr @__memcpy_chk(ptr %p, ptr %q, i64 4, i64 3)
  ret void
}
define void @tgt_unknown_fortified_copy_lacks_room(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 4)
  ret void
}

define void @src_proved_line_is_put() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret void
}
define void @tgt_proved_line_is_put() {
  %r = call i32 @puts(ptr @hi)
  ret void
}

define void @src_refuted_line_is_put_with_two_ends() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret void
}
define void @tgt_refuted_line_is_put_with_two_ends() {
  %r = call i32 @puts(ptr @line)
  ret void
}

define void @src_proved_string_is_put(ptr %p) {
  %r = call i32 (ptr, ...) @printf(ptr @as_line, ptr %p)
  ret void
}
define void @tgt_proved_string_is_put(ptr %p) {
  %r = call i32 @puts(ptr %p)
  ret void
}

define void @src_proved_letter_is_put(i32 %c) {
  %r = call i32 (ptr, ...) @printf(ptr @as_letter, i32 %c)
  ret void
}
define void @tgt_proved_letter_is_put(i32 %c) {
  %r = call i32 @putchar(i32 %c)
  ret void
}

define i32 @src_unknown_count_of_printf_is_used() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret i32 %r
}
define i32 @tgt_unknown_count_of_printf_is_used() {
  %r = call i32 @puts(ptr @hi)
  ret i32 %r
}

define void @src_proved_block_is_written(ptr %f) {
  %r = call i32 @fputs(ptr @hello, ptr %f)
  ret void
}
define void @tgt_proved_block_is_written(ptr %f) {
  %r = call i64 @fwrite(ptr @hello, i64 5, i64 1, ptr %f)
  ret void
}

define i32 @src_proved_format_is_cut_short(ptr %p) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 2, ptr @hello)
  ret i32 %r
}
define i32 @tgt_proved_format_is_cut_short(ptr %p) {
  store i16 104, ptr %p, align 1
  ret i32 5
}

define i32 @src_refuted_format_counts_what_fits(ptr %p) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 2, ptr @hello)
  ret i32 %r
}
define i32 @tgt_refuted_format_counts_what_fits(ptr %p) {
  store i16 104, ptr %p, align 1
  ret i32 1
}

define i32 @src_proved_digit(i32 noundef %c) {
  %r = call i32 @isdigit(i32 %c)
  ret i32 %r
}
define i32 @tgt_proved_digit(i32 noundef %c) {
  %d = add i32 %c, -48
  %b = icmp ult i32 %d, 10
  %r = zext i1 %b to i32
  ret i32 %r
}

define i32 @src_unknown_long_is_wider_here() {
  %r = call i32 @labs(i32 -1)
  ret i32 %r
}
define i32 @tgt_unknown_long_is_wider_here() {
  ret i32 1
}

define double @src_proved_floor(double %x) {
  %r = call double @floor(double %x)
  ret double %r
}
define double @tgt_proved_floor(double %x) {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}

define double @src_proved_root_without_errno(double %x) {
  %r = call double @sqrt(double %x) memory(none)
  ret double %r
}
define double @tgt_proved_root_without_errno(double %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

define double @src_proved_root_of_a_square() {
  %r = call double @sqrt(double 4.0)
  ret double %r
}
define double @tgt_proved_root_of_a_square() {
  ret double 2.0
}

define double @src_unknown_root_may_set_errno(double noundef %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}
define double @tgt_unknown_root_may_set_errno(double noundef %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

define i8 @src_proved_allocation_dropped(i8 %x) {
  %p = call ptr @malloc(i64 4)
  store i8 %x, ptr %p
  %r = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %r
}
define i8 @tgt_proved_allocation_dropped(i8 %x) {
  ret i8 %x
}

define i8 @src_proved_allocation_is_zeroed() {
  %p = call ptr @calloc(i64 2, i64 2)
  %r = load i8, ptr %p
  call void @take(ptr %p)
  ret i8 %r
}
define i8 @tgt_proved_allocation_is_zeroed() {
  %p = call ptr @calloc(i64 2, i64 2)
  call void @take(ptr %p)
  ret i8 0
}

define i1 @src_refuted_allocation_may_fail() {
  %p = call ptr @malloc(i64 4)
  call void @take(ptr %p)
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_refuted_allocation_may_fail() {
  %p = call ptr @malloc(i64 4)
  call void @take(ptr %p)
  ret i1 false
}

define ptr @src_proved_allocation_and_fill(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  %z = icmp eq ptr %p, null
  br i1 %z, label %e, label %t
t:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  br label %e
e:
  ret ptr %p
}
define ptr @tgt_proved_allocation_and_fill(i64 %n) {
  %p = call ptr @calloc(i64 1, i64 %n)
  ret ptr %p
}

define ptr @src_refuted_allocation_no_longer_zeroed() {
  %p = call ptr @calloc(i64 1, i64 2)
  ret ptr %p
}
define ptr @tgt_refuted_allocation_no_longer_zeroed() {
  %p = call ptr @malloc(i64 2)
  ret ptr %p
}

define void @src_proved_store_before_free(ptr %p) {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt_proved_store_before_free(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @src_refuted_free_of_null_spares_its_object(ptr noundef %p, i64 noundef range(i64 0, 1) %m) {
  store i8 1, ptr %p
  %z = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 %m)
  call void @free(ptr %z)
  ret void
}
define void @tgt_refuted_free_of_null_spares_its_object(ptr noundef %p, i64 noundef range(i64 0, 1) %m) {
  %z = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 %m)
  call void @free(ptr %z)
  ret void
}

define i8 @src_refuted_load_after_free(ptr %p) {
  %r = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 0
}
define i8 @tgt_refuted_load_after_free(ptr %p) {
  call void @free(ptr %p)
  %r = load i8, ptr %p
  ret i8 0
}

define ptr @src_proved_new_object_is_hidden() {
  %p = call ptr @allocate()
  store i8 1, ptr %p
  call void @run()
  store i8 2, ptr %p
  ret ptr %p
}
define ptr @tgt_proved_new_object_is_hidden() {
  %p = call ptr @allocate()
  call void @run()
  store i8 2, ptr %p
  ret ptr %p
}

define ptr @src_refuted_returned_object_is_seen() {
  %p = call ptr @allocate()
  store i8 1, ptr %p
  ret ptr %p
}
define ptr @tgt_refuted_returned_object_is_seen() {
  %p = call ptr @allocate()
  ret ptr %p
}

define void @src_refuted_stored_object_is_seen(ptr %q) {
  %p = call ptr @malloc(i64 4)
  store i8 1, ptr %p
  store ptr %p, ptr %q
  ret void
}
define void @tgt_refuted_stored_object_is_seen(ptr %q) {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr %q
  ret void
}

define ptr @src_refuted_two_new_objects_swapped() {
  %p = call ptr @allocate()
  %q = call ptr @allocate()
  ret ptr %p
}
define ptr @tgt_refuted_two_new_objects_swapped() {
  %p = call ptr @allocate()
  %q = call ptr @allocate()
  ret ptr %q
}

define void @src_unknown_not_an_allocator(ptr %p, ptr %q) {
  call ptr @memmove(ptr %p, ptr %q, i64 4)
  ret void
}
define void @tgt_unknown_not_an_allocator(ptr %p, ptr %q) {
  call ptr @memmove(ptr %p, ptr %q, i64 4) allockind("alloc,uninitialized")
  ret void
}

define i32 @src_proved_printed_string_is_there(ptr %s) {
  %r = call i32 @puts(ptr %s)
  ret i32 %r
}
define i32 @tgt_proved_printed_string_is_there(ptr %s) {
  %r = call i32 @puts(ptr noundef nonnull dereferenceable(1) %s)
  ret i32 %r
}

define i32 @src_proved_buffer_with_room(ptr %s, ptr %f) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %s, i64 1, ptr %f)
  ret i32 %r
}
define i32 @tgt_proved_buffer_with_room(ptr %s, ptr %f) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef nonnull dereferenceable(1) %s, i64 1, ptr %f)
  ret i32 %r
}

define i32 @src_unknown_buffer_without_room(ptr %s, ptr %f) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %s, i64 0, ptr %f)
  ret i32 %r
}
define i32 @tgt_unknown_buffer_without_room(ptr %s, ptr %f) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef nonnull %s, i64 0, ptr %f)
  ret i32 %r
}

declare ptr @_Znwm(i64)

define void @src_unknown_huge_new_throws() {
  %m = call ptr @_Znwm(i64 -1)
  store i8 0, ptr %m
  ret void
}
define void @tgt_unknown_huge_new_throws() {
  unreachable
}

declare void @_ZdlPv(ptr)
declare ptr @sized(i64) allocsize(0)
declare x86_fp80 @floorl(x86_fp80)
declare x86_fp80 @llvm.floor.f80(x86_fp80)
declare fp128 @ceill(fp128)
declare fp128 @llvm.ceil.f128(fp128)
@count = global i8 0

define void @src_proved_store_before_delete(ptr %p) {
  store i8 1, ptr %p
  call void @_ZdlPv(ptr %p)
  ret void
}
define void @tgt_proved_store_before_delete(ptr %p) {
  call void @_ZdlPv(ptr %p)
  ret void
}

define i8 @src_refuted_count_kept_over_delete(ptr noalias nonnull %p) {
  store i8 1, ptr @count
  call void @_ZdlPv(ptr %p)
  %v = load i8, ptr @count
  ret i8 %v
}
define i8 @tgt_refuted_count_kept_over_delete(ptr noalias nonnull %p) {
  store i8 1, ptr @count
  call void @_ZdlPv(ptr %p)
  %v = load i8, ptr @count
  ret i8 1
}

define void @src_proved_delete_of_null_dropped() {
  call void @_ZdlPv(ptr null)
  ret void
}
define void @tgt_proved_delete_of_null_dropped() {
  ret void
}

define void @src_unknown_delete_of_null_made_up(ptr noundef %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %e, label %t
t:
  call void @_ZdlPv(ptr %p)
  br label %e
e:
  ret void
}
define void @tgt_unknown_delete_of_null_made_up(ptr noundef %p) {
  call void @_ZdlPv(ptr %p)
  br label %e
e:
  ret void
}

define i8 @src_proved_noalias_new_is_private() {
  %p = call noalias ptr @_Znwm(i64 1)
  store i8 1, ptr %p
  call void @run()
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_proved_noalias_new_is_private() {
  %p = call noalias ptr @_Znwm(i64 1)
  store i8 1, ptr %p
  call void @run()
  %v = load i8, ptr %p
  ret i8 1
}

define i8 @src_unknown_plain_new_is_private() {
  %p = call ptr @_Znwm(i64 1)
  store i8 1, ptr %p
  call void @run()
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_unknown_plain_new_is_private() {
  %p = call ptr @_Znwm(i64 1)
  store i8 1, ptr %p
  call void @run()
  %v = load i8, ptr %p
  ret i8 1
}

define ptr @src_proved_sized_result_is_readable() {
  %p = call ptr @sized(i64 6)
  ret ptr %p
}
define ptr @tgt_proved_sized_result_is_readable() {
  %p = call dereferenceable_or_null(6) ptr @sized(i64 6)
  ret ptr %p
}

define i1 @src_unknown_sized_result_is_no_constant() {
  %p = call ptr @sized(i64 6)
  %v = load i8, ptr %p
  %w = load i8, ptr @hello
  %c = icmp eq ptr %p, @hello
  ret i1 %c
}
define i1 @tgt_unknown_sized_result_is_no_constant() {
  %p = call ptr @sized(i64 6)
  %v = load i8, ptr %p
  %w = load i8, ptr @hello
  %c = icmp eq ptr %p, @hello
  ret i1 false
}

define x86_fp80 @src_proved_long_double(x86_fp80 noundef %x) {
  %r = call x86_fp80 @floorl(x86_fp80 %x)
  ret x86_fp80 %r
}
define x86_fp80 @tgt_proved_long_double(x86_fp80 noundef %x) {
  %r = call x86_fp80 @llvm.floor.f80(x86_fp80 %x)
  ret x86_fp80 %r
}

define fp128 @src_unknown_long_double_of_another_target(fp128 noundef %x) {
  %r = call fp128 @llvm.ceil.f128(fp128 %x)
  ret fp128 %r
}
define fp128 @tgt_unknown_long_double_of_another_target(fp128 noundef %x) {
  %r = call fp128 @ceill(fp128 %x)
  ret fp128 %r
}

define i1 @src_proved_long_comparison_read_once(ptr noalias noundef %p, ptr noalias noundef %q, i32 noundef %u) {
  store i32 %u, ptr %p
  store i32 %u, ptr %q
  %x = call i32 @memcmp(ptr %p, ptr %q, i64 70)
  %c = icmp ne i32 %x, 0
  %e = xor i1 %c, true
  ret i1 %e
}
define i1 @tgt_proved_long_comparison_read_once(ptr noalias noundef %p, ptr noalias noundef %q, i32 noundef %u) {
  store i32 %u, ptr %p
  store i32 %u, ptr %q
  %x = call i32 @memcmp(ptr %p, ptr %q, i64 70)
  %e = icmp eq i32 %x, 0
  ret i1 %e
}

define i1 @src_unknown_long_comparison_read_twice(ptr noalias noundef %p, ptr noalias noundef %q, i32 noundef %u) {
  store i32 %u, ptr %p
  store i32 %u, ptr %q
  %x = call i32 @memcmp(ptr %p, ptr %q, i64 70)
  %o = or i32 %x, 1
  %e = trunc i32 %o to i1
  ret i1 %e
}
define i1 @tgt_unknown_long_comparison_read_twice(ptr noalias noundef %p, ptr noalias noundef %q, i32 noundef %u) {
  store i32 %u, ptr %p
  store i32 %u, ptr %q
  %x = call i32 @memcmp(ptr %p, ptr %q, i64 70)
  %c = icmp eq i32 %x, 0
  %e = icmp eq i1 %c, %c
  ret i1 %e
}
