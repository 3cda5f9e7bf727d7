; What a function promises of its own accesses and of its pointer arguments.
@g = global ptr null
declare void @run()
declare void @look(ptr readonly captures(none)) memory(argmem: read)
declare void @take(ptr)
declare ptr @same(ptr readnone captures(ret: address, provenance)) memory(none) nounwind willreturn

define void @src_proved_only_arguments(ptr %p, ptr %q, i1 %c) {
  %s = select i1 %c, ptr %p, ptr %q
  call void @look(ptr %q)
  store i8 0, ptr %s
  ret void
}
define void @tgt_proved_only_arguments(ptr writeonly captures(none) %p, ptr captures(none) %q, i1 %c) memory(argmem: readwrite) {
  %s = select i1 %c, ptr %p, ptr %q
  call void @look(ptr %q)
  store i8 0, ptr %s
  ret void
}

define void @src_refuted_loaded_pointer_is_no_argument(ptr %p) {
  %q = load ptr, ptr %p
  store i8 0, ptr %q
  ret void
}
define void @tgt_refuted_loaded_pointer_is_no_argument(ptr %p) memory(argmem: readwrite) {
  %q = load ptr, ptr %p
  store i8 0, ptr %q
  ret void
}

define void @src_unknown_callee_writes_a_kept_argument(ptr %p) {
  store ptr %p, ptr @g
  call void @run()
  ret void
}
define void @tgt_unknown_callee_writes_a_kept_argument(ptr %p) memory(readwrite, argmem: none) {
  store ptr %p, ptr @g
  call void @run()
  ret void
}

define void @src_proved_write_that_is_never_reached(ptr %p, i8 noundef %x) {
  %o = or i8 %x, 1
  %c = icmp eq i8 %o, 0
  br i1 %c, label %t, label %e
t:
  store i8 0, ptr %p
  ret void
e:
  ret void
  ret void
}
define void @tgt_proved_write_that_is_never_reached(ptr readonly %p, i8 noundef %x) {
  %o = or i8 %x, 1
  %c = icmp eq i8 %o, 0
  br i1 %c, label %t, label %e
t:
  store i8 0, ptr %p
  ret void
e:
  ret void
  ret void
}

define void @src_proved_source_breaks_its_promise(ptr readonly %p) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_proved_source_breaks_its_promise(ptr readonly %p) {
  unreachable
}

define void @src_refuted_equal_pointer_is_readonly(ptr noundef readonly %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %t, label %e
t:
  %v = load i8, ptr %p
  store i8 0, ptr %q
  ret void
e:
  ret void
  ret void
}
define void @tgt_refuted_equal_pointer_is_readonly(ptr noundef readonly %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %t, label %e
t:
  store i8 0, ptr %p
  ret void
e:
  ret void
  ret void
}

define void @src_proved_doubtful_call_is_the_sources(ptr readonly captures(none) %p, i8 %x) {
  %y = add i8 %x, 0
  call void @take(ptr %p)
  ret void
}
define void @tgt_proved_doubtful_call_is_the_sources(ptr readonly captures(none) %p, i8 %x) {
  call void @take(ptr %p)
  ret void
}

define ptr @src_proved_captured_in_the_result(ptr %p) {
  %q = call ptr @same(ptr %p)
  %r = getelementptr i8, ptr %q, i64 1
  ret ptr %r
}
define ptr @tgt_proved_captured_in_the_result(ptr readnone captures(ret: address, provenance) %p) {
  %q = call ptr @same(ptr %p)
  %r = getelementptr i8, ptr %q, i64 1
  ret ptr %r
}

define ptr @src_unknown_returned_is_captured(ptr %p) {
  %q = call ptr @same(ptr %p)
  ret ptr %q
}
define ptr @tgt_unknown_returned_is_captured(ptr captures(address) %p) {
  %q = call ptr @same(ptr %p)
  ret ptr %q
}

define i1 @src_proved_only_nullness_shows(ptr %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_proved_only_nullness_shows(ptr captures(address_is_null) %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define void @src_proved_initialized_on_both_paths(ptr %p, i1 %c) {
  %q = getelementptr i8, ptr %p, i64 1
  br i1 %c, label %t, label %e
t:
  store i16 0, ptr %p
  ret void
e:
  store i8 1, ptr %q
  %v = load i8, ptr %q
  store i8 %v, ptr %p
  ret void
}
define void @tgt_proved_initialized_on_both_paths(ptr initializes((0, 2)) %p, i1 %c) {
  %q = getelementptr i8, ptr %p, i64 1
  br i1 %c, label %t, label %e
t:
  store i16 0, ptr %p
  ret void
e:
  store i8 1, ptr %q
  %v = load i8, ptr %q
  store i8 %v, ptr %p
  ret void
}

define void @src_unknown_initialized_in_part(ptr %p) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_unknown_initialized_in_part(ptr initializes((0, 2)) %p) {
  store i8 0, ptr %p
  ret void
}

define i8 @src_unknown_read_before_it_is_initialized(ptr %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}
define i8 @tgt_unknown_read_before_it_is_initialized(ptr initializes((0, 1)) %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}

define void @src_proved_store_dead_on_unwind(ptr noalias dead_on_unwind %p) {
  store i8 1, ptr %p
  call void @run()
  store i8 2, ptr %p
  ret void
}
define void @tgt_proved_store_dead_on_unwind(ptr noalias dead_on_unwind %p) {
  call void @run()
  store i8 2, ptr %p
  ret void
}

define void @src_refuted_store_alive_on_unwind(ptr noalias %p) {
  store i8 1, ptr %p
  call void @run()
  store i8 2, ptr %p
  ret void
}
define void @tgt_refuted_store_alive_on_unwind(ptr noalias %p) {
  call void @run()
  store i8 2, ptr %p
  ret void
}

define void @src_proved_store_dead_on_return(ptr dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_proved_store_dead_on_return(ptr dead_on_return %p) {
  ret void
}

define void @src_proved_result_slot_can_be_read(ptr sret(i16) align 2 %p) {
  ret void
}
define void @tgt_proved_result_slot_can_be_read(ptr sret(i16) align 2 %p) {
  %v = load i16, ptr %p
  ret void
}

define void @src_refuted_result_slot_is_no_larger(ptr sret(i16) align 2 %p) {
  ret void
}
define void @tgt_refuted_result_slot_is_no_larger(ptr sret(i16) align 2 %p) {
  %v = load i32, ptr %p, align 2
  ret void
}
