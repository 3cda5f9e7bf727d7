; What a target may get wrong in calls and accesses whose results do not show it.

@e = constant [1 x i8] zeroinitializer
@fs = constant [3 x i8] c"%s\00"
@a1 = constant [2 x i8] c"a\00"
declare ptr @strcpy(ptr, ptr)
declare ptr @strncpy(ptr, ptr, i64)
declare i32 @sprintf(ptr, ptr, ...)
declare i32 @fputc(i32, ptr)
declare i32 @fputs(ptr, ptr)
declare i32 @abs(i32)
declare i32 @isdigit(i32)
declare float @sqrtf(float)
declare void @run()
declare i32 @spec(ptr) speculatable memory(argmem: read) nounwind willreturn
declare void @take(ptr)
declare void @num(i32)
declare i32 @pers(...)
declare extern_weak i64 @labs(i64)
declare float @rintf(float)
declare i32 @fesetround(i32)
declare i32 @sid(i32) speculatable memory(none) nounwind willreturn
declare i32 @pers2(...)

define i64 @src_unknown_call_of_an_absent_library_function() {
  ret i64 1
}
define i64 @tgt_unknown_call_of_an_absent_library_function() {
  %r = call i64 @labs(i64 -1)
  ret i64 %r
}

define float @src_unknown_rounding_past_a_change_of_mode(float %x) strictfp {
  %r = call float @rintf(float %x) strictfp
  call i32 @fesetround(i32 1024) strictfp
  ret float %r
}
define float @tgt_unknown_rounding_past_a_change_of_mode(float %x) strictfp {
  call i32 @fesetround(i32 1024) strictfp
  %r = call float @rintf(float %x) strictfp
  ret float %r
}

define void @src_unknown_new_isdigit_outside_its_domain(i32 noundef %x) {
  ret void
}
define void @tgt_unknown_new_isdigit_outside_its_domain(i32 noundef %x) {
  call i32 @isdigit(i32 %x)
  ret void
}

define void @src_unknown_new_abs_of_the_least() {
  ret void
}
define void @tgt_unknown_new_abs_of_the_least() {
  call i32 @abs(i32 -2147483648)
  ret void
}

define void @src_unknown_new_empty_write_to_no_stream() {
  ret void
}
define void @tgt_unknown_new_empty_write_to_no_stream() {
  call i32 @fputs(ptr @e, ptr null)
  ret void
}

define void @src_unknown_tail_write_to_a_stream_on_the_stack() {
  %a = alloca [256 x i8]
  call void @take(ptr %a)
  call i32 @fputs(ptr @a1, ptr %a)
  ret void
}
define void @tgt_unknown_tail_write_to_a_stream_on_the_stack() {
  %a = alloca [256 x i8]
  call void @take(ptr %a)
  tail call i32 @fputc(i32 97, ptr %a)
  ret void
}

define void @src_unknown_new_disregard_of_errno() {
  ret void
}
define void @tgt_unknown_new_disregard_of_errno() {
  call float @sqrtf(float -1.0) memory(none)
  ret void
}

define float @src_proved_intrinsic_disregards_errno(float %x) {
  %r = call float @llvm.sqrt.f32(float %x)
  ret float %r
}
define float @tgt_proved_intrinsic_disregards_errno(float %x) {
  %r = call float @sqrtf(float %x) memory(none)
  ret float %r
}

define void @src_refuted_string_copied_onto_itself(ptr %p) {
  store i16 97, ptr %p, align 1
  ret void
}
define void @tgt_refuted_string_copied_onto_itself(ptr %p) {
  store i16 97, ptr %p, align 1
  call ptr @strcpy(ptr %p, ptr %p)
  ret void
}

define void @src_refuted_padding_over_the_string(ptr %p) {
  store i32 0, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 1
  ret void
}
define void @tgt_refuted_padding_over_the_string(ptr %p) {
  store i32 0, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 1
  call ptr @strncpy(ptr %p, ptr %q, i64 3)
  ret void
}

define void @src_refuted_string_printed_onto_itself(ptr %p) {
  store i16 97, ptr %p, align 1
  ret void
}
define void @tgt_refuted_string_printed_onto_itself(ptr %p) {
  store i16 97, ptr %p, align 1
  call i32 (ptr, ptr, ...) @sprintf(ptr %p, ptr @fs, ptr %p)
  ret void
}

define i32 @src_unknown_speculated_call_returns_its_operand(i32 %x) {
  ret i32 %x
}
define i32 @tgt_unknown_speculated_call_returns_its_operand(i32 %x) {
  %r = call i32 @sid(i32 returned %x)
  ret i32 %r
}

define void @src_unknown_speculated_call_reads_nothing(ptr %p) {
  ret void
}
define void @tgt_unknown_speculated_call_reads_nothing(ptr %p) {
  call i32 @spec(ptr %p) memory(none)
  ret void
}

define void @src_unknown_speculated_tail_call() {
  ret void
}
define void @tgt_unknown_speculated_tail_call() {
  %a = alloca i32
  tail call i32 @spec(ptr %a)
  ret void
}

define void @src_proved_speculated_as_declared(i32 %x) {
  ret void
}
define void @tgt_proved_speculated_as_declared(i32 %x) {
  tail call i32 @sid(i32 signext %x) nounwind
  ret void
}

define i32 @src_refuted_exception_is_an_escaped_alloca() personality ptr @pers {
  %a = alloca i32
  invoke void @take(ptr %a) to label %n unwind label %l
  n: ret i32 0
  l: %x = landingpad {ptr, i32} catch ptr null
  %e = extractvalue {ptr, i32} %x, 0
  store i32 0, ptr %a
  store i32 1, ptr %e
  %r = load i32, ptr %a
  ret i32 %r
}
define i32 @tgt_refuted_exception_is_an_escaped_alloca() personality ptr @pers {
  %a = alloca i32
  invoke void @take(ptr %a) to label %n unwind label %l
  n: ret i32 0
  l: %x = landingpad {ptr, i32} catch ptr null
  %e = extractvalue {ptr, i32} %x, 0
  store i32 0, ptr %a
  store i32 1, ptr %e
  %r = load i32, ptr %a
  ret i32 0
}

define void @src_proved_exception_beside_an_escape(i32 %y) personality ptr @pers {
  %a = alloca i32
  invoke void @take(ptr %a) to label %n unwind label %l
  n: ret void
  l: %x = landingpad {ptr, i32} cleanup
  %e = extractvalue {ptr, i32} %x, 0
  call void @take(ptr %e)
  %z = mul i32 %y, 2
  call void @num(i32 %z)
  resume {ptr, i32} %x
}
define void @tgt_proved_exception_beside_an_escape(i32 %y) personality ptr @pers {
  %a = alloca i32
  invoke void @take(ptr %a) to label %n unwind label %l
  n: ret void
  l: %x = landingpad {ptr, i32} cleanup
  %e = extractvalue {ptr, i32} %x, 0
  call void @take(ptr %e)
  %z = shl i32 %y, 1
  call void @num(i32 %z)
  resume {ptr, i32} %x
}

define void @src_unsupported_personality_without_a_pad() personality ptr @pers {
  call void @run()
  ret void
}
define void @tgt_unsupported_personality_without_a_pad() personality ptr @pers2 {
  call void @run()
  ret void
}

define void @src_refuted_stack_restored_before_an_event() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i32
  store i32 poison, ptr %a
  store volatile i32 1, ptr %a
  ret void
}
define void @tgt_refuted_stack_restored_before_an_event() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i32
  store i32 poison, ptr %a
  call void @llvm.stackrestore(ptr %s)
  store volatile i32 1, ptr %a
  ret void
}

define void @src_unsupported_writable_operand_of_memset(ptr dereferenceable(8) %p) {
  call void @llvm.memset.p0.i64(ptr  %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt_unsupported_writable_operand_of_memset(ptr dereferenceable(8) %p) {
  call void @llvm.memset.p0.i64(ptr writable dereferenceable(8) %p, i8 0, i64 4, i1 false)
  ret void
}

define void @src_unknown_longer_read_of_readnone(ptr readnone dereferenceable(4) %p, i64 noundef range(i64 0, 1) %n) {
  %a = alloca i32
  %m = add i64 %n, 0
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 %m, i1 false)
  ret void
}
define void @tgt_unknown_longer_read_of_readnone(ptr readnone dereferenceable(4) %p, i64 noundef range(i64 0, 1) %n) {
  %a = alloca i32
  %m = add i64 %n, 4
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 %m, i1 false)
  ret void
}

define void @src_refuted_pointer_for_an_integer_in_a_copy(ptr %p) {
  %s = alloca ptr
  %i = ptrtoint ptr %p to i64
  store i64 %i, ptr %s
  call void @take(ptr byval(ptr) %s)
  ret void
}
define void @tgt_refuted_pointer_for_an_integer_in_a_copy(ptr %p) {
  %s = alloca ptr
  %i = ptrtoint ptr %p to i64
  store ptr %p, ptr %s
  call void @take(ptr byval(ptr) %s)
  ret void
}

define void @src_proved_pointer_in_a_copy(ptr %p) {
  %s = alloca ptr
  %q = getelementptr inbounds i8, ptr %p, i64 1
  store ptr %q, ptr %s
  call void @take(ptr byval(ptr) %s)
  ret void
}
define void @tgt_proved_pointer_in_a_copy(ptr %p) {
  %s = alloca ptr
  %q = getelementptr  i8, ptr %p, i64 1
  store ptr %q, ptr %s
  call void @take(ptr byval(ptr) %s)
  ret void
}

define i32 @src_unknown_unordered_reads_overlap_in_part(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %a = load atomic i32, ptr %q unordered, align 4, !noundef !12
  %w = load atomic i64, ptr %p unordered, align 8, !noundef !12
  %h = lshr i64 %w, 32
  %b = trunc i64 %h to i32
  %z = xor i32 %a, %a
  %r = and i32 %b, %z
  ret i32 %r
}
define i32 @tgt_unknown_unordered_reads_overlap_in_part(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %a = load atomic i32, ptr %q unordered, align 4, !noundef !12
  %w = load atomic i64, ptr %p unordered, align 8, !noundef !12
  %h = lshr i64 %w, 32
  %b = trunc i64 %h to i32
  %z = xor i32 %a, %a
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @src_unknown_unordered_read_may_overlap(ptr %p, i64 noundef %i) {
  %c = icmp eq i64 %i, 0
  call void @llvm.assume(i1 %c)
  %q = getelementptr i8, ptr %p, i64 %i
  store atomic i32 0, ptr %p unordered, align 4
  %b = load atomic i32, ptr %q unordered, align 4
  %r = and i32 %b, 0
  ret i32 %r
}
define i32 @tgt_unknown_unordered_read_may_overlap(ptr %p, i64 noundef %i) {
  %c = icmp eq i64 %i, 0
  call void @llvm.assume(i1 %c)
  %q = getelementptr i8, ptr %p, i64 %i
  store atomic i32 0, ptr %p unordered, align 4
  %b = load atomic i32, ptr %q unordered, align 4
  %r = and i32 %b, -1
  ret i32 %r
}

define void @src_unknown_unordered_vector_is_written_over(ptr %p) {
  store atomic <2 x i16> <i16 1, i16 1>, ptr %p unordered, align 4
  store atomic <2 x i16> <i16 2, i16 2>, ptr %p unordered, align 4
  ret void
}
define void @tgt_unknown_unordered_vector_is_written_over(ptr %p) {
  store atomic <2 x i16> <i16 3, i16 3>, ptr %p unordered, align 4
  store atomic <2 x i16> <i16 2, i16 2>, ptr %p unordered, align 4
  ret void
}

define void @src_unknown_unordered_undef_is_written_over(ptr %p, i32 %x) {
  %a = and i32 %x, 1
  %b = mul i32 %a, 2
  store atomic i32 %b, ptr %p unordered, align 4
  store atomic i32 7, ptr %p unordered, align 4
  ret void
}
define void @tgt_unknown_unordered_undef_is_written_over(ptr %p, i32 %x) {
  %a = and i32 %x, 1
  %b = add i32 %a, %a
  store atomic i32 %b, ptr %p unordered, align 4
  store atomic i32 7, ptr %p unordered, align 4
  ret void
}

define void @src_unknown_unordered_in_a_narrower_scope(ptr %p) {
  store atomic i32 1, ptr %p  unordered, align 4
  ret void
}
define void @tgt_unknown_unordered_in_a_narrower_scope(ptr %p) {
  store atomic i32 1, ptr %p syncscope("singlethread") unordered, align 4
  ret void
}

define i32 @src_unknown_plain_read_for_an_unordered_one(ptr %p) {
  %b = load i32, ptr %p
  %a = load atomic i32, ptr %p unordered, align 4
  %r = select i1 true, i32 %a, i32 %b
  ret i32 %r
}
define i32 @tgt_unknown_plain_read_for_an_unordered_one(ptr %p) {
  %b = load i32, ptr %p
  %a = load atomic i32, ptr %p unordered, align 4
  %r = add i32 %b, 0
  ret i32 %r
}

define i32 @src_proved_unordered_reads_merge(ptr %p) {
  %a = load atomic i32, ptr %p unordered, align 4
  %b = load atomic i32, ptr %p unordered, align 4
  %r = add i32 %a, %b
  ret i32 %r
}
define i32 @tgt_proved_unordered_reads_merge(ptr %p) {
  %a = load atomic i32, ptr %p unordered, align 4
  %r = add i32 %a, %a
  ret i32 %r
}

define void @src_unknown_pads_merged_across_an_escape() personality ptr @pers {
  %a = alloca i32
  invoke void @run() to label %m unwind label %k
m:
  invoke void @take(ptr %a) to label %n unwind label %l
n:
  ret void
k:
  %y = landingpad { ptr, i32 } cleanup
  call void @run()
  resume { ptr, i32 } %y
l:
  %x = landingpad { ptr, i32 } cleanup
  call void @run()
  resume { ptr, i32 } %x
}
define void @tgt_unknown_pads_merged_across_an_escape() personality ptr @pers {
  %a = alloca i32
  invoke void @run() to label %m unwind label %l
m:
  invoke void @take(ptr %a) to label %n unwind label %l
n:
  ret void
l:
  %x = landingpad { ptr, i32 } cleanup
  call void @run()
  resume { ptr, i32 } %x
}

define i32 @src_unknown_isdigit_hoisted_past_its_guard(i32 noundef %x) {
entry:
  %fits = icmp ult i32 %x, 256
  br i1 %fits, label %ask, label %done
ask:
  %is = call i32 @isdigit(i32 %x)
  br label %done
done:
  %r = phi i32 [ %is, %ask ], [ 0, %entry ]
  ret i32 %r
}
define i32 @tgt_unknown_isdigit_hoisted_past_its_guard(i32 noundef %x) {
  %is = call i32 @isdigit(i32 %x)
  ret i32 %is
}
