; Calls of functions whose bodies are not known.

declare void @sink(i8)
declare void @other(i8)
declare i8 @source()
declare void @take(ptr)
declare void @peek(ptr readonly nocapture) memory(argmem: read)
declare void @fill(ptr) memory(argmem: readwrite)
declare i8 @pure(i8) memory(none) willreturn nounwind
declare i8 @reads(ptr) memory(read) willreturn nounwind
declare void @returns() willreturn nounwind
declare void @stops() noreturn
declare i64 @strlen(ptr)
declare i32 @ffs(i32)
declare ptr @malloc(i64)
@text = constant [2 x i8] c"a\00"

define i8 @src_proved_argument_refined(i8 %x) {
  %a = add nsw i8 %x, %x
  call void @sink(i8 %a)
  ret i8 0
}
define i8 @tgt_proved_argument_refined(i8 %x) {
  %a = shl i8 %x, 1
  call void @sink(i8 %a)
  ret i8 0
}

define i8 @src_refuted_argument_more_poisonous(i8 noundef %x) {
  %a = add i8 %x, 1
  call void @sink(i8 %a)
  ret i8 0
}
define i8 @tgt_refuted_argument_more_poisonous(i8 noundef %x) {
  %a = add nsw i8 %x, 1
  call void @sink(i8 %a)
  ret i8 0
}

define i8 @src_refuted_call_dropped(i8 %x) {
  call void @sink(i8 %x)
  ret i8 0
}
define i8 @tgt_refuted_call_dropped(i8 %x) {
  ret i8 0
}

define i8 @src_refuted_calls_swapped(i8 %x) {
  call void @sink(i8 %x)
  call void @other(i8 %x)
  ret i8 0
}
define i8 @tgt_refuted_calls_swapped(i8 %x) {
  call void @other(i8 %x)
  call void @sink(i8 %x)
  ret i8 0
}

define i8 @src_refuted_results_differ() {
  %a = call i8 @source()
  %b = call i8 @source()
  ret i8 %a
}
define i8 @tgt_refuted_results_differ() {
  %a = call i8 @source()
  %b = call i8 @source()
  ret i8 %b
}

define void @src_proved_calls_merged(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @sink(i8 1)
  ret void
b:
  call void @sink(i8 2)
  ret void
}
define void @tgt_proved_calls_merged(i1 %c) {
  %v = select i1 %c, i8 1, i8 2
  call void @sink(i8 %v)
  ret void
}

define i8 @src_proved_frozen_value_seen_once() {
  %v = freeze i8 poison
  call void @sink(i8 %v)
  ret i8 %v
}
define i8 @tgt_proved_frozen_value_seen_once() {
  call void @sink(i8 4)
  ret i8 4
}

define i8 @src_refuted_frozen_value_seen_two_ways() {
  %v = freeze i8 poison
  call void @sink(i8 %v)
  ret i8 %v
}
define i8 @tgt_refuted_frozen_value_seen_two_ways() {
  call void @sink(i8 4)
  ret i8 9
}

define i8 @src_proved_ub_before_call_that_returns(i8 %x) {
  call void @returns()
  %r = udiv i8 1, %x
  ret i8 %r
}
define i8 @tgt_proved_ub_before_call_that_returns(i8 %x) {
  %r = udiv i8 1, %x
  call void @returns()
  ret i8 %r
}

define i8 @src_refuted_ub_before_call_that_may_exit(i8 %x) {
  call void @sink(i8 0)
  %r = udiv i8 1, %x
  ret i8 %r
}
define i8 @tgt_refuted_ub_before_call_that_may_exit(i8 %x) {
  %r = udiv i8 1, %x
  call void @sink(i8 0)
  ret i8 %r
}

define i8 @src_proved_after_noreturn(i8 %x) {
  call void @stops()
  ret i8 %x
}
define i8 @tgt_proved_after_noreturn(i8 %x) {
  call void @stops()
  unreachable
}

define i8 @src_refuted_nounwind_added(i8 %x) {
  call void @sink(i8 %x)
  ret i8 0
}
define i8 @tgt_refuted_nounwind_added(i8 %x) {
  call void @sink(i8 %x) nounwind
  ret i8 0
}

define void @src_refuted_promise_added(ptr %p) {
  call void @take(ptr %p)
  ret void
}
define void @tgt_refuted_promise_added(ptr %p) {
  call void @take(ptr readonly %p)
  ret void
}

define i8 @src_proved_pure_calls_merged(i8 %x) {
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_proved_pure_calls_merged(i8 %x) {
  ret i8 0
}

define i8 @src_proved_pure_argument_refined(i8 %x) {
  %a = add nsw i8 %x, 1
  %r = call i8 @pure(i8 %a)
  ret i8 %r
}
define i8 @tgt_proved_pure_argument_refined(i8 %x) {
  %a = add i8 %x, 1
  %r = call i8 @pure(i8 %a)
  ret i8 %r
}

define i8 @src_refuted_freeze_dropped_from_pure_argument(i8 %x) {
  %f = freeze i8 %x
  %e = shl i8 %f, 1
  %r = call i8 @pure(i8 %e)
  ret i8 %r
}
define i8 @tgt_refuted_freeze_dropped_from_pure_argument(i8 %x) {
  %s = select i1 undef, i8 0, i8 2
  %r = call i8 @pure(i8 %s)
  ret i8 %r
}

define i8 @src_proved_reader_repeated() {
  %a = call i8 @source() memory(read)
  %b = call i8 @source() memory(read)
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_proved_reader_repeated() {
  %a = call i8 @source() memory(read)
  ret i8 0
}

define i8 @src_proved_call_promoted(ptr %f) {
  %r = call i8 %f()
  ret i8 %r
}
define i8 @tgt_proved_call_promoted(ptr %f) {
  %c = icmp eq ptr %f, @source
  br i1 %c, label %a, label %b
a:
  %s = call i8 @source()
  ret i8 %s
b:
  %r = call i8 %f()
  ret i8 %r
}

define void @src_proved_handler_simplified(i8 %x) personality ptr @source {
  invoke void @other(i8 %x) to label %fine unwind label %caught
fine:
  ret void
caught:
  %e = landingpad {ptr, i32} cleanup
  %d = add i8 %x, %x
  call void @sink(i8 %d)
  resume {ptr, i32} %e
}
define void @tgt_proved_handler_simplified(i8 %x) personality ptr @source {
  invoke void @other(i8 %x) to label %fine unwind label %caught
fine:
  ret void
caught:
  %e = landingpad {ptr, i32} cleanup
  %d = shl i8 %x, 1
  call void @sink(i8 %d)
  resume {ptr, i32} %e
}

define void @src_refuted_handler_changed(i8 %x) personality ptr @source {
  invoke void @other(i8 %x) to label %fine unwind label %caught
fine:
  ret void
caught:
  %e = landingpad {ptr, i32} cleanup
  call void @sink(i8 1)
  resume {ptr, i32} %e
}
define void @tgt_refuted_handler_changed(i8 %x) personality ptr @source {
  invoke void @other(i8 %x) to label %fine unwind label %caught
fine:
  ret void
caught:
  %e = landingpad {ptr, i32} cleanup
  call void @sink(i8 2)
  resume {ptr, i32} %e
}

define i8 @src_proved_atomic_operand_refined(ptr %p, i8 %x) {
  %d = add i8 %x, %x
  %r = atomicrmw add ptr %p, i8 %d seq_cst
  ret i8 %r
}
define i8 @tgt_proved_atomic_operand_refined(ptr %p, i8 %x) {
  %d = shl i8 %x, 1
  %r = atomicrmw add ptr %p, i8 %d seq_cst
  ret i8 %r
}

define i8 @src_refuted_atomic_order_weakened(ptr %p, i8 %x) {
  %r = atomicrmw add ptr %p, i8 %x seq_cst
  ret i8 %r
}
define i8 @tgt_refuted_atomic_order_weakened(ptr %p, i8 %x) {
  %r = atomicrmw add ptr %p, i8 %x monotonic
  ret i8 %r
}

define ptr @src_proved_size_of_allocation() {
  %r = call ptr @malloc(i64 8)
  ret ptr %r
}
define ptr @tgt_proved_size_of_allocation() {
  %r = call dereferenceable_or_null(8) ptr @malloc(i64 8)
  ret ptr %r
}

define ptr @src_refuted_allocation_too_small() {
  %r = call ptr @malloc(i64 8)
  ret ptr %r
}
define ptr @tgt_refuted_allocation_too_small() {
  %r = call dereferenceable_or_null(9) ptr @malloc(i64 8)
  ret ptr %r
}

define i8 @src_proved_identical_assembly(i8 %x) {
  %r = call i8 asm "nop", "=r,0"(i8 %x)
  ret i8 %r
}
define i8 @tgt_proved_identical_assembly(i8 %x) {
  %r = call i8 asm "nop", "=r,0"(i8 %x)
  ret i8 %r
}

define i8 @src_refuted_other_assembly(i8 %x) {
  %r = call i8 asm "nop", "=r,0"(i8 %x)
  ret i8 %r
}
define i8 @tgt_refuted_other_assembly(i8 %x) {
  %r = call i8 asm "inc $0", "=r,0"(i8 %x)
  ret i8 %r
}

define void @src_refuted_trap_dropped() {
  call void @llvm.trap()
  unreachable
}
define void @tgt_refuted_trap_dropped() {
  unreachable
}

define i32 @src_proved_ffs(i32 noundef %x) {
  %r = call i32 @ffs(i32 %x)
  ret i32 %r
}
define i32 @tgt_proved_ffs(i32 noundef %x) {
  %z = call i32 @llvm.cttz.i32(i32 %x, i1 true)
  %n = add i32 %z, 1
  %c = icmp eq i32 %x, 0
  %r = select i1 %c, i32 0, i32 %n
  ret i32 %r
}

define i32 @src_refuted_ffs() {
  %r = call i32 @ffs(i32 8)
  ret i32 %r
}
define i32 @tgt_refuted_ffs() {
  ret i32 3
}

define i32 @src_unknown_ffs_that_is_no_builtin() {
  %r = call i32 @ffs(i32 8) nobuiltin
  ret i32 %r
}
define i32 @tgt_unknown_ffs_that_is_no_builtin() {
  ret i32 4
}

define i8 @src_refuted_pure_call_added(i8 %x) {
  ret i8 %x
}
define i8 @tgt_refuted_pure_call_added(i8 %x) {
  %a = call i8 @pure(i8 %x)
  ret i8 %x
}

define i8 @src_proved_reader_moved_past_nothing(ptr %p) {
  %a = alloca i8
  store i8 1, ptr %a
  %r = call i8 @reads(ptr %p)
  ret i8 %r
}
define i8 @tgt_proved_reader_moved_past_nothing(ptr %p) {
  %r = call i8 @reads(ptr %p)
  ret i8 %r
}

define i8 @src_refuted_reader_moved_past_store(ptr %p) {
  store i8 1, ptr %p
  %r = call i8 @reads(ptr %p)
  ret i8 %r
}
define i8 @tgt_refuted_reader_moved_past_store(ptr %p) {
  %r = call i8 @reads(ptr %p)
  store i8 1, ptr %p
  ret i8 %r
}

define i8 @src_proved_hidden_alloca_survives(i8 %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  call void @sink(i8 0)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_proved_hidden_alloca_survives(i8 %x) {
  call void @sink(i8 0)
  ret i8 %x
}

define i8 @src_refuted_escaped_alloca_survives(i8 %x) {
  %a = alloca i8
  call void @take(ptr %a)
  store i8 %x, ptr %a
  call void @sink(i8 0)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_refuted_escaped_alloca_survives(i8 %x) {
  %a = alloca i8
  call void @take(ptr %a)
  store i8 %x, ptr %a
  call void @sink(i8 0)
  ret i8 %x
}

define i8 @src_proved_alloca_only_read(i8 %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  call void @peek(ptr %a)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_proved_alloca_only_read(i8 %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  call void @peek(ptr %a)
  ret i8 %x
}

define void @src_refuted_store_seen_by_call(ptr %p) {
  store i8 1, ptr %p
  call void @sink(i8 0)
  store i8 2, ptr %p
  ret void
}
define void @tgt_refuted_store_seen_by_call(ptr %p) {
  call void @sink(i8 0)
  store i8 2, ptr %p
  ret void
}

define void @src_refuted_load_after_possible_free(ptr %p) {
  %a = load i8, ptr %p
  call void @take(ptr %p)
  ret void
}
define void @tgt_refuted_load_after_possible_free(ptr %p) {
  call void @take(ptr %p)
  %a = load i8, ptr %p
  ret void
}

define i64 @src_proved_library_function_folded() {
  %r = call i64 @strlen(ptr @text)
  ret i64 %r
}
define i64 @tgt_proved_library_function_folded() {
  ret i64 1
}

define i8 @src_proved_pure_call_follows_its_own_twin(ptr noundef %p, ptr noundef %q) {
  %dead = add i8 1, 2
  %a = call i8 @reads(ptr %q)
  %b = call i8 @reads(ptr %p)
  ret i8 %b
}
define i8 @tgt_proved_pure_call_follows_its_own_twin(ptr noundef %p, ptr noundef %q) {
  %a = call i8 @reads(ptr %q)
  %b = call i8 @reads(ptr %p)
  ret i8 %b
}

define void @src_proved_nothing_is_written_through_null(ptr %p) {
  %q = select i1 true, ptr null, ptr %p
  call void @fill(ptr %q)
  ret void
}
define void @tgt_proved_nothing_is_written_through_null(ptr %p) {
  call void @fill(ptr null)
  ret void
}

define void @src_refuted_null_passed_for_a_pointer(ptr %p) {
  call void @fill(ptr %p)
  ret void
}
define void @tgt_refuted_null_passed_for_a_pointer(ptr %p) {
  call void @fill(ptr null)
  ret void
}

define void @src_unknown_pointer_passed_for_poison(ptr %p, i1 %c) {
  %q = select i1 %c, ptr poison, ptr %p
  call void @fill(ptr %q)
  ret void
}
define void @tgt_unknown_pointer_passed_for_poison(ptr %p, i1 %c) {
  call void @fill(ptr %p)
  ret void
}

declare extern_weak void @optional()

define void @src_proved_function_is_not_null() {
  call void @take(ptr @sink)
  ret void
}
define void @tgt_proved_function_is_not_null() {
  call void @take(ptr nonnull @sink)
  ret void
}

define void @src_refuted_weak_function_may_be_null() {
  call void @take(ptr @optional)
  ret void
}
define void @tgt_refuted_weak_function_may_be_null() {
  call void @take(ptr nonnull @optional)
  ret void
}

declare void @llvm.sideeffect()

define void @src_proved_side_effect_that_denies_it() {
  call void @llvm.sideeffect() memory(none)
  ret void
}
define void @tgt_proved_side_effect_that_denies_it() {
  ret void
}

define void @src_refuted_side_effect_denied() {
  call void @llvm.sideeffect()
  ret void
}
define void @tgt_refuted_side_effect_denied() {
  call void @llvm.sideeffect() memory(none)
  ret void
}

declare i1 @llvm.is.constant.i8(i8) convergent nocallback nofree nosync nounwind willreturn memory(none)

define i1 @src_proved_fold_beside_is_constant(i8 %x) {
  %y = add i8 %x, 0
  %r = call i1 @llvm.is.constant.i8(i8 %y)
  ret i1 %r
}
define i1 @tgt_proved_fold_beside_is_constant(i8 %x) {
  %r = call i1 @llvm.is.constant.i8(i8 %x)
  ret i1 %r
}

declare i1 @vote(i8) convergent nocallback nofree nosync nounwind willreturn memory(none)

define i1 @src_unsupported_convergent_call_sunk(i8 %x, i1 noundef %c) {
entry:
  %v = call i1 @vote(i8 %x)
  br i1 %c, label %yes, label %no
yes:
  ret i1 %v
no:
  ret i1 false
}
define i1 @tgt_unsupported_convergent_call_sunk(i8 %x, i1 noundef %c) {
entry:
  br i1 %c, label %yes, label %no
yes:
  %v = call i1 @vote(i8 %x)
  ret i1 %v
no:
  ret i1 false
}
