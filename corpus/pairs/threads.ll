; Atomic and volatile accesses, and what another thread may see of plain ones.
@g = global i8 0
@word = global i32 0
declare void @run()
declare void @take(ptr)
declare void @hand_over(ptr) nofree
declare void @keep_alive(ptr) nofree nosync
declare void @map(i64) willreturn nounwind

define void @src_refuted_store_made_certain(i1 noundef %c, ptr noalias dereferenceable(1) %p) {
  br i1 %c, label %t, label %e
t:
  store i8 1, ptr @g
  br label %e
e:
  ret void
  ret void
}
define void @tgt_refuted_store_made_certain(i1 noundef %c, ptr noalias dereferenceable(1) %p) {
  %v = load i8, ptr @g
  %s = select i1 %c, i8 1, i8 %v
  store i8 %s, ptr @g
  ret void
}

define void @src_proved_store_made_certain_where_writable(i1 noundef %c, ptr writable dereferenceable(1) %p) {
  br i1 %c, label %t, label %e
t:
  store i8 1, ptr %p
  br label %e
e:
  ret void
  ret void
}
define void @tgt_proved_store_made_certain_where_writable(i1 noundef %c, ptr writable dereferenceable(1) %p) {
  br i1 %c, label %t, label %f
t:
  store i8 1, ptr %p
  ret void
f:
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}

define i8 @src_refuted_writable_gained(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_refuted_writable_gained(ptr writable dereferenceable(1) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define void @src_refuted_store_back_before_the_lock() {
  call void @run()
  store i8 1, ptr @g
  ret void
}
define void @tgt_refuted_store_back_before_the_lock() {
  call void @llvm.memmove.p0.p0.i64(ptr @g, ptr @g, i64 1, i1 false)
  call void @run()
  store i8 1, ptr @g
  ret void
}

define void @src_unknown_store_back_to_a_shared_alloca() {
  %a = alloca i8
  call void @take(ptr %a)
  ret void
}
define void @tgt_unknown_store_back_to_a_shared_alloca() {
  %a = alloca i8
  call void @take(ptr %a)
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %a, i64 1, i1 false)
  ret void
}

define void @src_unknown_another_thread_frees(ptr %p) {
  %v = load i8, ptr %p
  call void @hand_over(ptr %p)
  ret void
}
define void @tgt_unknown_another_thread_frees(ptr %p) {
  call void @hand_over(ptr %p)
  %v = load i8, ptr %p
  ret void
}

define void @src_proved_no_thread_frees(ptr %p) {
  %v = load i8, ptr %p
  call void @keep_alive(ptr %p)
  ret void
}
define void @tgt_proved_no_thread_frees(ptr %p) {
  call void @keep_alive(ptr %p)
  %v = load i8, ptr %p
  ret void
}

define void @src_unknown_load_before_it_is_mapped(ptr %p) {
  %h = load i8, ptr %p
  call void @map(i64 0)
  %q = getelementptr i8, ptr %p, i64 4096
  %v = load i8, ptr %q
  ret void
}
define void @tgt_unknown_load_before_it_is_mapped(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4096
  %v = load i8, ptr %q
  call void @map(i64 0)
  ret void
}

define i8 @src_proved_update_that_is_an_exchange(ptr %p) {
  %r = atomicrmw and ptr %p, i8 0 acquire
  ret i8 %r
}
define i8 @tgt_proved_update_that_is_an_exchange(ptr %p) {
  %r = atomicrmw xchg ptr %p, i8 0 acquire
  ret i8 %r
}

define i8 @src_refuted_update_of_another_kind(ptr %p) {
  %r = atomicrmw umax ptr %p, i8 1 acquire
  ret i8 %r
}
define i8 @tgt_refuted_update_of_another_kind(ptr %p) {
  %r = atomicrmw or ptr %p, i8 1 acquire
  ret i8 %r
}

define i8 @src_proved_increment_that_wraps_at_once(ptr %p) {
  %r = atomicrmw uinc_wrap ptr %p, i8 0 monotonic
  ret i8 %r
}
define i8 @tgt_proved_increment_that_wraps_at_once(ptr %p) {
  %r = atomicrmw xchg ptr %p, i8 0 monotonic
  ret i8 %r
}

define i8 @src_proved_ordering_strengthened(ptr %p) {
  %r = load atomic i8, ptr %p monotonic, align 1
  ret i8 %r
}
define i8 @tgt_proved_ordering_strengthened(ptr %p) {
  %r = load atomic i8, ptr %p seq_cst, align 1
  ret i8 %r
}

define void @src_refuted_release_for_acquire() {
  fence acquire
  ret void
}
define void @tgt_refuted_release_for_acquire() {
  fence release
  ret void
}

define void @src_proved_weaker_fence_dropped() {
  fence acquire
  fence seq_cst
  fence seq_cst
  ret void
}
define void @tgt_proved_weaker_fence_dropped() {
  fence seq_cst
  ret void
}

define void @src_unknown_other_fence_dropped() {
  fence acquire
  fence release
  ret void
}
define void @tgt_unknown_other_fence_dropped() {
  fence release
  ret void
}

define void @src_unknown_scope_narrowed() {
  fence seq_cst
  ret void
}
define void @tgt_unknown_scope_narrowed() {
  fence syncscope("singlethread") seq_cst
  ret void
}

define i8 @src_proved_exchange_gives_what_it_expected(ptr %p, i8 noundef %a, i8 %b) {
  %x = cmpxchg ptr %p, i8 %a, i8 %b seq_cst monotonic
  %v = extractvalue { i8, i1 } %x, 0
  %ok = extractvalue { i8, i1 } %x, 1
  %r = select i1 %ok, i8 %a, i8 %v
  ret i8 %r
}
define i8 @tgt_proved_exchange_gives_what_it_expected(ptr %p, i8 noundef %a, i8 %b) {
  %x = cmpxchg ptr %p, i8 %a, i8 %b seq_cst monotonic
  %v = extractvalue { i8, i1 } %x, 0
  ret i8 %v
}

define void @src_unknown_exchange_made_weak(ptr %p, i8 %a, i8 %b) {
  %x = cmpxchg ptr %p, i8 %a, i8 %b seq_cst monotonic
  ret void
}
define void @tgt_unknown_exchange_made_weak(ptr %p, i8 %a, i8 %b) {
  %x = cmpxchg weak ptr %p, i8 %a, i8 %b seq_cst monotonic
  ret void
}

define void @src_refuted_other_value_released(ptr %p, ptr %flag) {
  store i8 1, ptr %p
  store atomic i8 1, ptr %flag release, align 1
  ret void
}
define void @tgt_refuted_other_value_released(ptr %p, ptr %flag) {
  store i8 2, ptr %p
  store atomic i8 1, ptr %flag release, align 1
  ret void
}

define void @src_unknown_store_sinks_below_a_release(ptr %flag) {
  store i8 1, ptr @g
  store atomic i8 1, ptr %flag release, align 1
  ret void
}
define void @tgt_unknown_store_sinks_below_a_release(ptr %flag) {
  store atomic i8 1, ptr %flag release, align 1
  store i8 1, ptr @g
  ret void
}

define i8 @src_unknown_load_rises_above_an_acquire(ptr %flag) {
  %f = load atomic i8, ptr %flag acquire, align 1
  %r = load i8, ptr @g
  ret i8 %r
}
define i8 @tgt_unknown_load_rises_above_an_acquire(ptr %flag) {
  %r = load i8, ptr @g
  %f = load atomic i8, ptr %flag acquire, align 1
  ret i8 %r
}

define i8 @src_proved_store_forwarded_past_a_relaxed_load(ptr noalias %p, ptr %flag) {
  store i8 1, ptr %p
  %f = load atomic i8, ptr %flag monotonic, align 1
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_proved_store_forwarded_past_a_relaxed_load(ptr noalias %p, ptr %flag) {
  store i8 1, ptr %p
  %f = load atomic i8, ptr %flag monotonic, align 1
  ret i8 1
}

define i8 @src_proved_unordered_loads_merged(ptr %p) {
  %a = load atomic i8, ptr %p unordered, align 1
  %b = load atomic i8, ptr %p unordered, align 1
  %r = add i8 %a, %b
  ret i8 %r
}
define i8 @tgt_proved_unordered_loads_merged(ptr %p) {
  %a = load atomic i8, ptr %p unordered, align 1
  %r = add i8 %a, %a
  ret i8 %r
}

define i8 @src_refuted_unordered_load_made_plain(ptr %p) {
  %r = load atomic i8, ptr %p unordered, align 1
  ret i8 %r
}
define i8 @tgt_refuted_unordered_load_made_plain(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define void @src_refuted_unordered_store_of_a_new_value(ptr %p) {
  store atomic i8 0, ptr %p unordered, align 1
  store atomic i8 1, ptr %p unordered, align 1
  ret void
}
define void @tgt_refuted_unordered_store_of_a_new_value(ptr %p) {
  store atomic i8 7, ptr %p unordered, align 1
  store atomic i8 1, ptr %p unordered, align 1
  ret void
}

define i8 @src_unknown_unordered_load_repeated(ptr %p, ptr %q) {
  %a = load atomic i8, ptr %p unordered, align 1, !noundef !{}
  %d = load atomic i8, ptr %q unordered, align 1
  %r = sub i8 %a, %a
  ret i8 %r
}
define i8 @tgt_unknown_unordered_load_repeated(ptr %p, ptr %q) {
  %a = load atomic i8, ptr %p unordered, align 1, !noundef !{}
  %b = load atomic i8, ptr %p unordered, align 1
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @src_unknown_relaxed_load_made_again_plainly(ptr %p) {
  %a = load atomic i8, ptr %p monotonic, align 1
  ret i8 %a
}
define i8 @tgt_unknown_relaxed_load_made_again_plainly(ptr %p) {
  %a = load atomic i8, ptr %p monotonic, align 1
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @src_unknown_failing_exchange_acquires(ptr noalias %p) {
  %x = cmpxchg ptr %p, i8 0, i8 1 monotonic acquire
  %r = load i8, ptr @g
  ret i8 %r
}
define i8 @tgt_unknown_failing_exchange_acquires(ptr noalias %p) {
  %r = load i8, ptr @g
  %x = cmpxchg ptr %p, i8 0, i8 1 monotonic acquire
  ret i8 %r
}

define void @src_refuted_unordered_store_split(ptr %p) {
  store atomic i16 257, ptr %p unordered, align 2
  ret void
}
define void @tgt_refuted_unordered_store_split(ptr %p) {
  store atomic i8 1, ptr %p unordered, align 1
  %q = getelementptr i8, ptr %p, i64 1
  store atomic i8 1, ptr %q unordered, align 1
  ret void
}

define i8 @src_proved_volatile_leaves_other_bytes(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  store volatile i8 2, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_proved_volatile_leaves_other_bytes(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  store volatile i8 2, ptr %p
  ret i8 1
}

define i8 @src_refuted_volatile_loads_merged(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret i8 %b
}
define i8 @tgt_refuted_volatile_loads_merged(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret i8 %a
}

define void @src_unknown_volatile_shows_no_object(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = add i8 %a, 0
  ret void
}
define void @tgt_unknown_volatile_shows_no_object(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = load i8, ptr %p
  ret void
}

define void @src_refuted_unordered_store_of_another_provenance(ptr %p, ptr %a, ptr %b) {
  %c = icmp eq ptr %a, %b
  call void @llvm.assume(i1 %c)
  store atomic ptr %a, ptr %p unordered, align 8
  store atomic ptr null, ptr %p unordered, align 8
  ret void
}
define void @tgt_refuted_unordered_store_of_another_provenance(ptr %p, ptr %a, ptr %b) {
  %c = icmp eq ptr %a, %b
  call void @llvm.assume(i1 %c)
  store atomic ptr %b, ptr %p unordered, align 8
  store atomic ptr null, ptr %p unordered, align 8
  ret void
}

define void @src_refuted_unordered_store_of_poison(ptr %p, i32 noundef %x) {
  %y = add i32 %x, 1
  store atomic i32 %y, ptr %p unordered, align 4
  store atomic i32 0, ptr %p unordered, align 4
  ret void
}
define void @tgt_refuted_unordered_store_of_poison(ptr %p, i32 noundef %x) {
  %y = add nsw i32 %x, 1
  store atomic i32 %y, ptr %p unordered, align 4
  store atomic i32 0, ptr %p unordered, align 4
  ret void
}

define i32 @src_refuted_later_read_for_a_monotonic_one(ptr %p) {
  %m = load atomic i32, ptr %p monotonic, align 4
  %u = load atomic i32, ptr %p unordered, align 4
  store i32 %u, ptr @word
  ret i32 %m
}
define i32 @tgt_refuted_later_read_for_a_monotonic_one(ptr %p) {
  %m = load atomic i32, ptr %p monotonic, align 4
  %u = load atomic i32, ptr %p unordered, align 4
  store i32 %u, ptr @word
  ret i32 %u
}

define i32 @src_unknown_unordered_read_for_the_stored_value(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  %u = load atomic i32, ptr %p unordered, align 4
  store i32 %u, ptr @word
  ret i32 1
}
define i32 @tgt_unknown_unordered_read_for_the_stored_value(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  %u = load atomic i32, ptr %p unordered, align 4
  store i32 %u, ptr @word
  ret i32 %u
}

define i32 @src_refuted_plain_read_after_an_atomic_store(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  %u = load i32, ptr %p
  %d = add i32 %u, 1
  ret i32 1
}
define i32 @tgt_refuted_plain_read_after_an_atomic_store(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @src_refuted_volatile_made_plain(ptr %p) {
  %r = load volatile i32, ptr %p
  ret i32 %r
}
define i32 @tgt_refuted_volatile_made_plain(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

declare void @other()
declare void @number(i32)

define i32 @src_unknown_unordered_does_not_race(ptr noundef %p, i64 noundef %n) {
e:
  %a = load atomic i32, ptr %p acquire, align 4
  %one = icmp eq i32 %a, 1
  br i1 %one, label %x, label %r
x:
  ret i32 0
r:
  %b = load i32, ptr %p, align 4
  %u = load atomic i32, ptr %p unordered, align 4
  %n0 = icmp ne i64 %n, 0
  br i1 %n0, label %x, label %w
w:
  call void @other()
  call void @other()
  call void @number(i32 %u)
  ret i32 %u
}
define i32 @tgt_unknown_unordered_does_not_race(ptr noundef %p, i64 noundef %n) {
e:
  %a = load atomic i32, ptr %p acquire, align 4
  %one = icmp eq i32 %a, 1
  br i1 %one, label %x, label %r
x:
  ret i32 0
r:
  %n0 = icmp ne i64 %n, 0
  br i1 %n0, label %x, label %w
w:
  %pp = getelementptr i8, ptr %p, i64 %n
  %u = load atomic i32, ptr %pp unordered, align 4
  %t = add i32 %a, 0
  call void @other()
  call void @other()
  call void @number(i32 %t)
  ret i32 %u
}

define i8 @src_proved_store_passes_release_if_kept() {
  %m = alloca i8
  store i8 1, ptr %m
  fence release
  %v = load i8, ptr %m
  ret i8 %v
}
define i8 @tgt_proved_store_passes_release_if_kept() {
  %m = alloca i8
  fence release
  store i8 1, ptr %m
  %v = load i8, ptr %m
  ret i8 %v
}

define void @src_unknown_store_passes_release_before_publishing(ptr %p) {
  %m = alloca i8
  store i8 1, ptr %m
  fence release
  store atomic ptr %m, ptr %p monotonic, align 8
  call void @run()
  ret void
}
define void @tgt_unknown_store_passes_release_before_publishing(ptr %p) {
  %m = alloca i8
  fence release
  store i8 1, ptr %m
  store atomic ptr %m, ptr %p monotonic, align 8
  call void @run()
  ret void
}
