; The lanes of an argument, of a result and of unknown memory may vary together.

declare <2 x i8> @give()
declare void @take(<2 x i8>)
declare void @event()

define <2 x i8> @src_unknown_argument_mixed(<2 x i8> %s) {
  ret <2 x i8> %s
}
define <2 x i8> @tgt_unknown_argument_mixed(<2 x i8> %s) {
  %r = shufflevector <2 x i8> %s, <2 x i8> %s, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

define <2 x i8> @src_proved_argument_unmixed(<2 x i8> %s) {
  %r = shufflevector <2 x i8> %s, <2 x i8> %s, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_proved_argument_unmixed(<2 x i8> %s) {
  ret <2 x i8> %s
}

define <2 x i8> @src_unknown_greater_of_two_reads(<2 x i8> %s) {
  ret <2 x i8> %s
}
define <2 x i8> @tgt_unknown_greater_of_two_reads(<2 x i8> %s) {
  %r = call <2 x i8> @llvm.umax.v2i8(<2 x i8> %s, <2 x i8> %s)
  ret <2 x i8> %r
}

define <2 x i8> @src_proved_rotation_of_lanes(<2 x i8> %s) {
  %h = shl <2 x i8> %s, splat (i8 3)
  %l = lshr <2 x i8> %s, splat (i8 5)
  %r = or <2 x i8> %l, %h
  ret <2 x i8> %r
}
define <2 x i8> @tgt_proved_rotation_of_lanes(<2 x i8> %s) {
  %r = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %s, <2 x i8> %s, <2 x i8> splat (i8 3))
  ret <2 x i8> %r
}

define { i8, i8 } @src_unknown_aggregate_rebuilt({ i8, i8 } %s) {
  ret { i8, i8 } %s
}
define { i8, i8 } @tgt_unknown_aggregate_rebuilt({ i8, i8 } %s) {
  %a = extractvalue { i8, i8 } %s, 0
  %r = insertvalue { i8, i8 } %s, i8 %a, 0
  ret { i8, i8 } %r
}

define i8 @src_unknown_lanes_that_agree(<2 x i8> %s) {
  %x = call noundef i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %s)
  %a = extractelement <2 x i8> %s, i32 0
  ret i8 %a
}
define noundef i8 @tgt_unknown_lanes_that_agree(<2 x i8> %s) {
  %a = extractelement <2 x i8> %s, i32 0
  %f = freeze i8 %a
  %b = extractelement <2 x i8> %s, i32 0
  %r = and i8 %f, %b
  ret i8 %r
}

define <2 x i8> @src_unknown_frozen_lane_by_lane(<2 x i8> %s) {
  %r = freeze <2 x i8> %s
  ret <2 x i8> %r
}
define <2 x i8> @tgt_unknown_frozen_lane_by_lane(<2 x i8> %s) {
  %f = freeze <2 x i8> %s
  %g = freeze <2 x i8> %s
  %r = shufflevector <2 x i8> %f, <2 x i8> %g, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

define <2 x i8> @src_refuted_result_mixed() {
  %s = call <2 x i8> @give()
  ret <2 x i8> %s
}
define <2 x i8> @tgt_refuted_result_mixed() {
  %s = call <2 x i8> @give()
  %r = shufflevector <2 x i8> %s, <2 x i8> %s, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

define <2 x i8> @src_refuted_loaded_twice(ptr %p) {
  %s = load <2 x i8>, ptr %p
  ret <2 x i8> %s
}
define <2 x i8> @tgt_refuted_loaded_twice(ptr %p) {
  %s = load <2 x i8>, ptr %p
  %t = load <2 x i8>, ptr %p
  %r = shufflevector <2 x i8> %s, <2 x i8> %t, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

define <2 x i8> @src_refuted_loaded_through_two_copies(ptr %p) {
  %s = load <2 x i8>, ptr %p
  ret <2 x i8> %s
}
define <2 x i8> @tgt_refuted_loaded_through_two_copies(ptr %p) {
  %a = alloca <2 x i8>
  %a1 = getelementptr i8, ptr %a, i64 1
  %p1 = getelementptr i8, ptr %p, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a1, ptr %p1, i64 1, i1 false)
  %s = load <2 x i8>, ptr %a
  ret <2 x i8> %s
}

define <2 x i8> @src_proved_loaded_through_one_copy(ptr %p) {
  %s = load <2 x i8>, ptr %p
  ret <2 x i8> %s
}
define <2 x i8> @tgt_proved_loaded_through_one_copy(ptr %p) {
  %a = alloca <2 x i8>
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  %s = load <2 x i8>, ptr %a
  ret <2 x i8> %s
}

define i16 @src_proved_loaded_as_lanes(ptr %p) {
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @tgt_proved_loaded_as_lanes(ptr %p) {
  %s = load <2 x i8>, ptr %p
  %r = bitcast <2 x i8> %s to i16
  ret i16 %r
}

define <2 x i8> @src_refuted_masked_load_split(ptr %p) {
  %s = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> splat (i1 true), <2 x i8> poison)
  ret <2 x i8> %s
}
define <2 x i8> @tgt_refuted_masked_load_split(ptr %p) {
  %h = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 true, i1 false>, <2 x i8> poison)
  %s = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 false, i1 true>, <2 x i8> %h)
  ret <2 x i8> %s
}

define void @src_unknown_stored_lane_by_lane(<2 x i8> %s, ptr %p) {
  store <2 x i8> %s, ptr %p
  ret void
}
define void @tgt_unknown_stored_lane_by_lane(<2 x i8> %s, ptr %p) {
  %a = extractelement <2 x i8> %s, i32 0
  store <2 x i8> %s, ptr %p
  store i8 %a, ptr %p
  ret void
}

define void @src_proved_loop_reads_fewer_times(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %sum = phi <2 x i8> [ zeroinitializer, %entry ], [ %next, %loop ]
  %s = load <2 x i8>, ptr %p
  %t = load <2 x i8>, ptr %p
  %twice = mul <2 x i8> %t, splat (i8 2)
  %both = xor <2 x i8> %s, %twice
  %next = add <2 x i8> %sum, %both
  call void @take(<2 x i8> %next)
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_loop_reads_fewer_times(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %sum = phi <2 x i8> [ zeroinitializer, %entry ], [ %next, %loop ]
  %s = load <2 x i8>, ptr %p
  %twice = shl <2 x i8> %s, splat (i8 1)
  %both = xor <2 x i8> %twice, %s
  %next = add <2 x i8> %both, %sum
  call void @take(<2 x i8> %next)
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i8 @src_refuted_carried_lanes_summed_apart(i32 noundef %n) {
entry:
  %first = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi <2 x i8> [ %first, %entry ], [ %next, %loop ]
  %next = add <2 x i8> %s, splat (i8 1)
  call void @event()
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  %r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %s)
  ret i8 %r
}
define i8 @tgt_refuted_carried_lanes_summed_apart(i32 noundef %n) {
entry:
  %first = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi <2 x i8> [ %first, %entry ], [ %next, %loop ]
  %next = add <2 x i8> %s, splat (i8 1)
  call void @event()
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  %a = extractelement <2 x i8> %s, i32 0
  %b = extractelement <2 x i8> %s, i32 1
  %r = xor i8 %a, %b
  ret i8 %r
}

define <2 x i8> @src_unknown_poison_of_another_read(<2 x i8> %s) {
  ret <2 x i8> %s
}
define <2 x i8> @tgt_unknown_poison_of_another_read(<2 x i8> %s) {
  %z = and <2 x i8> %s, zeroinitializer
  %r = or <2 x i8> %s, %z
  ret <2 x i8> %r
}

define <2 x half> @src_licensed_lanes_treated_alike(<2 x half> %x, <2 x half> %y) {
  %a = fadd reassoc nsz <2 x half> %x, %y
  %r = fadd reassoc nsz <2 x half> %a, %x
  ret <2 x half> %r
}
define <2 x half> @tgt_licensed_lanes_treated_alike(<2 x half> %x, <2 x half> %y) {
  %a = fadd reassoc nsz <2 x half> %x, %x
  %r = fadd reassoc nsz <2 x half> %a, %y
  ret <2 x half> %r
}

define <2 x half> @src_unknown_no_licence_to_untie(half %x, <2 x half> noundef %y) {
  %h = insertelement <2 x half> poison, half %x, i32 0
  %s = shufflevector <2 x half> %h, <2 x half> poison, <2 x i32> zeroinitializer
  %r = fdiv arcp <2 x half> %s, %y
  ret <2 x half> %r
}
define <2 x half> @tgt_unknown_no_licence_to_untie(half %x, <2 x half> noundef %y) {
  %h = insertelement <2 x half> poison, half %x, i32 0
  %s = insertelement <2 x half> %h, half %x, i32 1
  %i = fdiv arcp <2 x half> splat (half 1.0), %y
  %r = fmul arcp <2 x half> %s, %i
  ret <2 x half> %r
}

define <2 x half> @src_licensed_splat_read_once(half %x, <2 x half> noundef %y) {
  %h = insertelement <2 x half> poison, half %x, i32 0
  %s = shufflevector <2 x half> %h, <2 x half> poison, <2 x i32> zeroinitializer
  %r = fdiv arcp <2 x half> %s, %y
  ret <2 x half> %r
}
define <2 x half> @tgt_licensed_splat_read_once(half %x, <2 x half> noundef %y) {
  %h = insertelement <2 x half> poison, half %x, i32 0
  %s = shufflevector <2 x half> %h, <2 x half> poison, <2 x i32> zeroinitializer
  %i = fdiv arcp <2 x half> splat (half 1.0), %y
  %r = fmul arcp <2 x half> %s, %i
  ret <2 x half> %r
}

define <2 x i8> @src_refuted_volatile_lanes_mixed(ptr %p) {
  %s = load volatile <2 x i8>, ptr %p
  ret <2 x i8> %s
}
define <2 x i8> @tgt_refuted_volatile_lanes_mixed(ptr %p) {
  %s = load volatile <2 x i8>, ptr %p
  %r = shufflevector <2 x i8> %s, <2 x i8> %s, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

define { i8, i1 } @src_refuted_exchange_mixed(ptr %p) {
  %s = cmpxchg ptr %p, i8 1, i8 2 monotonic monotonic
  ret { i8, i1 } %s
}
define { i8, i1 } @tgt_refuted_exchange_mixed(ptr %p) {
  %s = cmpxchg ptr %p, i8 1, i8 2 monotonic monotonic
  %a = extractvalue { i8, i1 } %s, 0
  %r = insertvalue { i8, i1 } %s, i8 %a, 0
  ret { i8, i1 } %r
}

declare i1 @goes_on()

define void @src_proved_reads_in_another_order(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %s = load <2 x i8>, ptr %p
  %t = load <2 x i8>, ptr %q
  %h = lshr <2 x i8> %s, splat (i8 3)
  %a = xor <2 x i8> %h, %t
  %r = xor <2 x i8> %a, %s
  call void @take(<2 x i8> %r)
  %more = call noundef i1 @goes_on()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_reads_in_another_order(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %s = load <2 x i8>, ptr %p
  %t = load <2 x i8>, ptr %q
  %h = lshr <2 x i8> %s, splat (i8 3)
  %a = xor <2 x i8> %t, %s
  %r = xor <2 x i8> %a, %h
  call void @take(<2 x i8> %r)
  %more = call noundef i1 @goes_on()
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_proved_swapped_without_casts(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %s = load <2 x i8>, ptr %p
  %a = bitcast <2 x i8> %s to <4 x i4>
  %b = shufflevector <4 x i4> %a, <4 x i4> poison, <4 x i32> <i32 2, i32 3, i32 0, i32 1>
  %r = bitcast <4 x i4> %b to <2 x i8>
  call void @take(<2 x i8> %r)
  %more = call noundef i1 @goes_on()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_swapped_without_casts(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %s = load <2 x i8>, ptr %p
  %r = shufflevector <2 x i8> %s, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  call void @take(<2 x i8> %r)
  %more = call noundef i1 @goes_on()
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_refuted_each_lane_follows_another_read(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %s = load <2 x i8>, ptr %p
  %r = add <2 x i8> %s, splat (i8 1)
  call void @take(<2 x i8> %r)
  %more = call noundef i1 @goes_on()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_refuted_each_lane_follows_another_read(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %s = load <2 x i8>, ptr %p
  %m = shufflevector <2 x i8> %s, <2 x i8> %s, <2 x i32> <i32 0, i32 3>
  %r = add <2 x i8> %m, splat (i8 1)
  call void @take(<2 x i8> %r)
  %more = call noundef i1 @goes_on()
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_refuted_one_tie_read_two_ways(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %s = load <2 x i8>, ptr %p
  %z = and <2 x i8> %s, zeroinitializer
  %w = xor <2 x i8> %z, undef
  %b = shufflevector <2 x i8> %w, <2 x i8> poison, <2 x i32> zeroinitializer
  %x = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %b)
  %r = insertelement <2 x i8> zeroinitializer, i8 %x, i32 0
  call void @take(<2 x i8> %r)
  %more = call noundef i1 @goes_on()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_refuted_one_tie_read_two_ways(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %s = load <2 x i8>, ptr %p
  %z = and <2 x i8> %s, zeroinitializer
  %w = xor <2 x i8> %z, undef
  %b = shufflevector <2 x i8> %w, <2 x i8> poison, <2 x i32> zeroinitializer
  %c = insertelement <2 x i8> %b, i8 undef, i32 0
  %x = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %c)
  %r = insertelement <2 x i8> zeroinitializer, i8 %x, i32 0
  call void @take(<2 x i8> %r)
  %more = call noundef i1 @goes_on()
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_refuted_frozen_anew_on_each_trip() {
entry:
  %s = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  %f = freeze <2 x i8> %s
  br label %loop
loop:
  call void @take(<2 x i8> %f)
  %more = call noundef i1 @goes_on()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_refuted_frozen_anew_on_each_trip() {
entry:
  %s = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  br label %loop
loop:
  %f = freeze <2 x i8> %s
  call void @take(<2 x i8> %f)
  %more = call noundef i1 @goes_on()
  br i1 %more, label %loop, label %done
done:
  ret void
}

define <2 x i8> @src_refuted_frozen_in_part() {
  %s = select i1 undef, <2 x i8> <i8 0, i8 1>, <2 x i8> <i8 2, i8 3>
  %r = freeze <2 x i8> %s
  ret <2 x i8> %r
}
define <2 x i8> @tgt_refuted_frozen_in_part() {
  %s = select i1 undef, <2 x i8> <i8 0, i8 1>, <2 x i8> <i8 2, i8 3>
  %t = insertelement <2 x i8> %s, i8 3, i32 1
  %r = freeze <2 x i8> %t
  ret <2 x i8> %r
}
