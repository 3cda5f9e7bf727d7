; Masked accesses, the stack, exceptions, and pointers that are more than an address.
target datalayout = "e-p5:32:32-pe200:128:128:128:64-ni:7"

@a = global i8 0
@b = global i8 0
@type = external constant ptr
@table = constant [1 x ptr] [ptr @run]
declare void @run()
declare void @take(ptr)
declare void @copy(ptr byval(i16))
declare void @fill(ptr captures(none) initializes((0, 1))) nounwind
declare i8 @pure() memory(none) willreturn nounwind
declare i32 @personality(...)

define i8 @src_proved_masked_load_of_one_lane(ptr %p) {
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 false, i1 true>, <2 x i8> poison)
  %r = extractelement <2 x i8> %v, i32 1
  ret i8 %r
}
define i8 @tgt_proved_masked_load_of_one_lane(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %q
  ret i8 %r
}

define <2 x i8> @src_refuted_masked_load_made_whole(ptr %p, <2 x i1> %m) {
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> %m, <2 x i8> poison)
  ret <2 x i8> %v
}
define <2 x i8> @tgt_refuted_masked_load_made_whole(ptr %p, <2 x i1> %m) {
  %v = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %v
}

define void @src_proved_scatter_keeps_the_last(ptr %p) {
  %ps = getelementptr i8, ptr %p, <2 x i64> zeroinitializer
  call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> <i8 1, i8 2>, <2 x ptr> %ps, <2 x i1> splat (i1 true))
  ret void
}
define void @tgt_proved_scatter_keeps_the_last(ptr %p) {
  store i8 2, ptr %p
  ret void
}

define void @src_refuted_scatter_keeps_the_first(ptr %p) {
  %ps = getelementptr i8, ptr %p, <2 x i64> zeroinitializer
  call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> <i8 1, i8 2>, <2 x ptr> %ps, <2 x i1> splat (i1 true))
  ret void
}
define void @tgt_refuted_scatter_keeps_the_first(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @src_refuted_undef_lane_taken_for_ub(ptr %p) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> zeroinitializer, ptr %p, <2 x i1> <i1 true, i1 undef>)
  ret void
}
define void @tgt_refuted_undef_lane_taken_for_ub(ptr %p) {
  unreachable
}

define i1 @src_refuted_lane_beside_a_poison_one(ptr %p) {
  store <2 x i1> <i1 poison, i1 true>, ptr %p
  %v = load <2 x i1>, ptr %p
  %r = extractelement <2 x i1> %v, i32 1
  ret i1 %r
}
define i1 @tgt_refuted_lane_beside_a_poison_one(ptr %p) {
  store <2 x i1> <i1 poison, i1 true>, ptr %p
  ret i1 false
}

define void @src_proved_compressed_store(ptr %p) {
  call void @llvm.masked.compressstore.v2i8(<2 x i8> <i8 1, i8 2>, ptr %p, <2 x i1> <i1 false, i1 true>)
  ret void
}
define void @tgt_proved_compressed_store(ptr %p) {
  store i8 2, ptr %p
  ret void
}

define void @src_proved_bits_of_a_vector(ptr %p) {
  store <4 x i2> <i2 1, i2 0, i2 0, i2 2>, ptr %p, align 1
  ret void
}
define void @tgt_proved_bits_of_a_vector(ptr %p) {
  store i8 -127, ptr %p
  ret void
}

define void @src_refuted_bits_of_a_vector_reversed(ptr %p) {
  store <4 x i2> <i2 1, i2 0, i2 0, i2 2>, ptr %p, align 1
  ret void
}
define void @tgt_refuted_bits_of_a_vector_reversed(ptr %p) {
  store i8 66, ptr %p
  ret void
}

define i1 @src_refuted_fresh_bit_taken_for_poison() {
  %s = alloca i1
  %v = load i1, ptr %s
  %r = or i1 %v, true
  ret i1 %r
}
define i1 @tgt_refuted_fresh_bit_taken_for_poison() {
  ret i1 false
}

define void @src_proved_idle_stack_restore() {
  %s = call ptr @llvm.stacksave.p0()
  call void @run()
  call void @llvm.stackrestore.p0(ptr %s)
  ret void
}
define void @tgt_proved_idle_stack_restore() {
  call void @run()
  ret void
}

define void @src_refuted_load_after_stack_restore() {
  %s = call ptr @llvm.stacksave.p0()
  %x = alloca i8
  %v = load i8, ptr %x
  call void @llvm.stackrestore.p0(ptr %s)
  ret void
}
define void @tgt_refuted_load_after_stack_restore() {
  %s = call ptr @llvm.stacksave.p0()
  %x = alloca i8
  call void @llvm.stackrestore.p0(ptr %s)
  %v = load i8, ptr %x
  ret void
}

define void @src_refuted_marker_gains_a_size() {
  %x = alloca i8
  call void @llvm.lifetime.start.p0(ptr %x)
  ret void
}
define void @tgt_refuted_marker_gains_a_size() {
  %x = alloca i8
  call void @llvm.lifetime.start.p0(ptr dereferenceable(2) %x)
  ret void
}

define void @src_refuted_poison_alloca_dies_early() {
  %x = alloca i8
  call void @llvm.lifetime.start.p0(ptr %x)
  store i8 poison, ptr %x
  call void @take(ptr %x)
  call void @llvm.lifetime.end.p0(ptr %x)
  ret void
}
define void @tgt_refuted_poison_alloca_dies_early() {
  %x = alloca i8
  call void @llvm.lifetime.start.p0(ptr %x)
  call void @llvm.lifetime.end.p0(ptr %x)
  call void @take(ptr %x)
  ret void
}

define void @src_proved_copy_passed_from_its_origin(ptr %p) {
  %x = alloca i16
  call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr %p, i64 2, i1 false)
  call void @copy(ptr byval(i16) align 1 %x)
  ret void
}
define void @tgt_proved_copy_passed_from_its_origin(ptr %p) {
  call void @copy(ptr byval(i16) align 1 %p)
  ret void
}

define void @src_refuted_copy_of_other_bytes(ptr dereferenceable(2) %p, ptr dereferenceable(2) %q) {
  call void @copy(ptr byval(i16) align 1 %p)
  ret void
}
define void @tgt_refuted_copy_of_other_bytes(ptr dereferenceable(2) %p, ptr dereferenceable(2) %q) {
  call void @copy(ptr byval(i16) align 1 %q)
  ret void
}

define void @src_proved_store_before_it_is_initialized() {
  %x = alloca i16
  store i8 1, ptr %x
  call void @fill(ptr %x)
  ret void
}
define void @tgt_proved_store_before_it_is_initialized() {
  %x = alloca i16
  call void @fill(ptr %x)
  ret void
}

define void @src_refuted_store_beside_what_is_initialized() {
  %x = alloca i16
  store i16 1, ptr %x
  call void @fill(ptr %x)
  ret void
}
define void @tgt_refuted_store_beside_what_is_initialized() {
  %x = alloca i16
  call void @fill(ptr %x)
  ret void
}

define void @src_proved_call_through_a_table() {
  %f = load ptr, ptr @table
  call void %f()
  ret void
}
define void @tgt_proved_call_through_a_table() {
  call void @run()
  ret void
}

define i8 @src_unknown_pure_call_made_twice() {
  %x = call noundef i8 @pure()
  %r = sub i8 %x, %x
  ret i8 %r
}
define i8 @tgt_unknown_pure_call_made_twice() {
  %x = call noundef i8 @pure()
  %y = call noundef i8 @pure()
  %r = sub i8 %x, %y
  ret i8 %r
}

define i8 @src_proved_both_pure_calls_kept() {
  %x = call i8 @pure()
  %y = call i8 @pure()
  %r = sub i8 %x, %y
  ret i8 %r
}
define i8 @tgt_proved_both_pure_calls_kept() {
  %x = call i8 @pure()
  %y = call i8 @pure()
  %n = sub i8 0, %y
  %r = add i8 %x, %n
  ret i8 %r
}

define void @src_proved_idle_cleanup_dropped() personality ptr @personality {
  invoke void @run() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define void @tgt_proved_idle_cleanup_dropped() personality ptr @personality {
  call void @run()
  ret void
}

define void @src_refuted_cleanup_with_a_store_dropped() personality ptr @personality {
  invoke void @run() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i8 1, ptr @a
  resume { ptr, i32 } %e
}
define void @tgt_refuted_cleanup_with_a_store_dropped() personality ptr @personality {
  call void @run()
  ret void
}

define void @src_refuted_cleanup_that_returns_dropped() personality ptr @personality {
  invoke void @run() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret void
}
define void @tgt_refuted_cleanup_that_returns_dropped() personality ptr @personality {
  call void @run()
  ret void
}

define void @src_unknown_catch_becomes_cleanup() personality ptr @personality {
  invoke void @run() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}
define void @tgt_unknown_catch_becomes_cleanup() personality ptr @personality {
  invoke void @run() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret void
}

define void @src_unknown_exception_passes_the_pad() personality ptr @personality {
  invoke void @run() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @type
  ret void
}
define void @tgt_unknown_exception_passes_the_pad() nounwind personality ptr @personality {
  invoke void @run() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @type
  ret void
}

define void @src_proved_every_exception_is_caught() personality ptr @personality {
  invoke void @run() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}
define void @tgt_proved_every_exception_is_caught() nounwind personality ptr @personality {
  invoke void @run() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}

define i8 @src_proved_frame_reached_by_integers(i8 %x) {
  ret i8 %x
}
define i8 @tgt_proved_frame_reached_by_integers(i8 %x) {
  %f = alloca i32
  %i = ptrtoint ptr %f to i64
  %j = add i64 %i, 2
  %p = inttoptr i64 %j to ptr
  store i8 %x, ptr %p
  %q = getelementptr i8, ptr %f, i64 2
  %r = load i8, ptr %q
  ret i8 %r
}

define i1 @src_refuted_one_address_has_two_owners() {
  %e = getelementptr i8, ptr @a, i64 1
  %i = ptrtoint ptr %e to i64
  %j = ptrtoint ptr @b to i64
  %p = inttoptr i64 %i to ptr
  %q = inttoptr i64 %j to ptr
  %l = getelementptr inbounds i8, ptr %p, i64 -1
  %x = load i8, ptr %l
  %m = getelementptr inbounds i8, ptr %q, i64 1
  %n = getelementptr inbounds i8, ptr %m, i64 -1
  %y = load i8, ptr %n
  %r = icmp eq i64 %i, %j
  ret i1 %r
}
define i1 @tgt_refuted_one_address_has_two_owners() {
  ret i1 false
}

define void @src_unknown_pointer_stored_for_an_integer(ptr %slot, i64 %i) {
  store i64 %i, ptr %slot, align 8
  ret void
}
define void @tgt_unknown_pointer_stored_for_an_integer(ptr %slot, i64 %i) {
  %q = getelementptr i8, ptr null, i64 %i
  store ptr %q, ptr %slot, align 8
  ret void
}

define void @src_proved_null_stored_for_zero(ptr %slot) {
  store i64 0, ptr %slot, align 8
  ret void
}
define void @tgt_proved_null_stored_for_zero(ptr %slot) {
  store ptr null, ptr %slot, align 8
  ret void
}

define i8 @src_unknown_loaded_in_another_space(ptr %slot) {
  %p = load ptr addrspace(1), ptr %slot
  %r = load i8, ptr addrspace(1) %p
  ret i8 %r
}
define i8 @tgt_unknown_loaded_in_another_space(ptr %slot) {
  %p = load ptr addrspace(2), ptr %slot
  %r = load i8, ptr addrspace(2) %p
  ret i8 %r
}

define i8 @src_proved_cast_between_spaces_kept(ptr addrspace(5) %p, i8 %x) {
  %q = addrspacecast ptr addrspace(5) %p to ptr
  store i8 %x, ptr addrspace(5) %p
  %v = load i8, ptr %q
  %r = add i8 %v, 0
  ret i8 %r
}
define i8 @tgt_proved_cast_between_spaces_kept(ptr addrspace(5) %p, i8 %x) {
  store i8 %x, ptr addrspace(5) %p
  %q = addrspacecast ptr addrspace(5) %p to ptr
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @src_unknown_cast_pointer_is_the_same_place(ptr addrspace(5) %p) {
  %q = addrspacecast ptr addrspace(5) %p to ptr
  store i8 1, ptr %q
  store i8 2, ptr addrspace(5) %p
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_unknown_cast_pointer_is_the_same_place(ptr addrspace(5) %p) {
  %q = addrspacecast ptr addrspace(5) %p to ptr
  store i8 1, ptr %q
  store i8 2, ptr addrspace(5) %p
  ret i8 1
}

define ptr addrspace(200) @src_unknown_capability_through_an_integer(ptr addrspace(200) noundef %p) {
  ret ptr addrspace(200) %p
}
define ptr addrspace(200) @tgt_unknown_capability_through_an_integer(ptr addrspace(200) noundef %p) {
  %s = alloca ptr addrspace(200)
  store ptr addrspace(200) %p, ptr %s
  %h = getelementptr i8, ptr %s, i64 8
  %w = load i64, ptr %h
  store i64 %w, ptr %h
  %q = load ptr addrspace(200), ptr %s
  ret ptr addrspace(200) %q
}

define i64 @src_unknown_unstable_bits_across_a_call(ptr addrspace(7) noundef %p) {
  %s = alloca i64
  store ptr addrspace(7) %p, ptr %s
  %r = load i64, ptr %s
  call void @run()
  ret i64 %r
}
define i64 @tgt_unknown_unstable_bits_across_a_call(ptr addrspace(7) noundef %p) {
  %s = alloca i64
  store ptr addrspace(7) %p, ptr %s
  call void @run()
  %r = load i64, ptr %s
  ret i64 %r
}

define i8 @src_proved_poison_mask_bit_loads_poison(ptr dereferenceable(2) %p) {
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 true, i1 poison>, <2 x i8> zeroinitializer)
  %e = extractelement <2 x i8> %v, i32 1
  ret i8 %e
}
define i8 @tgt_proved_poison_mask_bit_loads_poison(ptr dereferenceable(2) %p) {
  ret i8 7
}

define i8 @src_unknown_poison_mask_bit_spares_others(ptr dereferenceable(2) %p) {
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 true, i1 poison>, <2 x i8> zeroinitializer)
  %e = extractelement <2 x i8> %v, i32 0
  ret i8 %e
}
define i8 @tgt_unknown_poison_mask_bit_spares_others(ptr dereferenceable(2) %p) {
  ret i8 7
}

define i1 @src_proved_two_stores_share_their_value(i1 noundef %x) {
  ret i1 true
}
define i1 @tgt_proved_two_stores_share_their_value(i1 noundef %x) {
  %a = alloca i8
  %b = alloca i8
  store i1 %x, ptr %a
  store i1 %x, ptr %b
  %u = load i1, ptr %a
  %v = load i1, ptr %b
  %c = icmp eq i1 %u, %v
  ret i1 %c
}

define i1 @src_refuted_two_stores_share_their_padding(i1 noundef %x) {
  ret i1 true
}
define i1 @tgt_refuted_two_stores_share_their_padding(i1 noundef %x) {
  %a = alloca i8
  %b = alloca i8
  store i1 %x, ptr %a
  store i1 %x, ptr %b
  %u = load i8, ptr %a
  %v = load i8, ptr %b
  %c = icmp eq i8 %u, %v
  ret i1 %c
}

define void @src_proved_neighbours_are_of_one_object(ptr noundef %p, i64 noundef %d) {
  %t = getelementptr i8, ptr %p, i64 %d
  %u = getelementptr i8, ptr %t, i64 1
  store i8 0, ptr %t
  store i8 0, ptr %u
  ret void
}
define void @tgt_proved_neighbours_are_of_one_object(ptr noundef %p, i64 noundef %d) {
  %t = getelementptr i8, ptr %p, i64 %d
  store i16 0, ptr %t, align 1
  ret void
}

define void @src_unknown_far_step_stays_in_its_object(ptr noundef %p, i64 noundef %d) {
  %t = getelementptr i8, ptr %p, i64 %d
  store i8 0, ptr %p
  store i8 0, ptr %t
  ret void
}
define void @tgt_unknown_far_step_stays_in_its_object(ptr noundef %p, i64 noundef %d) {
  %t = getelementptr inbounds i8, ptr %p, i64 %d
  store i8 0, ptr %p
  store i8 0, ptr %t
  ret void
}
