; Scalable vectors: proved for every vscale where the work is lane by lane or its range is known.

define <vscale x 2 x i8> @src_proved_lane_by_lane(<vscale x 2 x i8> %x) {
  %r = mul <vscale x 2 x i8> %x, splat (i8 4)
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_proved_lane_by_lane(<vscale x 2 x i8> %x) {
  %r = shl <vscale x 2 x i8> %x, splat (i8 2)
  ret <vscale x 2 x i8> %r
}

define <vscale x 2 x i8> @src_refuted_lane_by_lane(<vscale x 2 x i8> %x) {
  %r = mul <vscale x 2 x i8> %x, splat (i8 4)
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_refuted_lane_by_lane(<vscale x 2 x i8> %x) {
  %r = shl nsw <vscale x 2 x i8> %x, splat (i8 2)
  ret <vscale x 2 x i8> %r
}

define <vscale x 2 x i8> @src_proved_splat(i8 noundef %x) {
  %i = insertelement <vscale x 2 x i8> poison, i8 %x, i64 0
  %s = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %r = add <vscale x 2 x i8> %s, splat (i8 1)
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_proved_splat(i8 noundef %x) {
  %y = add i8 %x, 1
  %i = insertelement <vscale x 2 x i8> poison, i8 %y, i64 0
  %s = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  ret <vscale x 2 x i8> %s
}

define i8 @src_proved_within_the_range() vscale_range(1,16) {
  %r = call i8 @llvm.vector.reduce.add.nxv2i8(<vscale x 2 x i8> splat (i8 1))
  ret i8 %r
}
define i8 @tgt_proved_within_the_range() vscale_range(1,16) {
  %v = call i8 @llvm.vscale.i8()
  %r = shl i8 %v, 1
  ret i8 %r
}

define i8 @src_bounded_without_a_range() {
  %r = call i8 @llvm.vector.reduce.add.nxv2i8(<vscale x 2 x i8> splat (i8 1))
  ret i8 %r
}
define i8 @tgt_bounded_without_a_range() {
  %v = call i8 @llvm.vscale.i8()
  %r = shl i8 %v, 1
  ret i8 %r
}

define i1 @src_refuted_at_the_last_vscale() vscale_range(1,16) {
  %v = call i8 @llvm.vscale.i8()
  %r = icmp ult i8 %v, 16
  ret i1 %r
}
define i1 @tgt_refuted_at_the_last_vscale() vscale_range(1,16) {
  ret i1 true
}

define i1 @src_bounded_though_wrong_later() {
  %v = call i8 @llvm.vscale.i8()
  %r = icmp ult i8 %v, 16
  ret i1 %r
}
define i1 @tgt_bounded_though_wrong_later() {
  ret i1 true
}

define i8 @src_unsupported_range_gained() {
  %v = call i8 @llvm.vscale.i8()
  %r = shl i8 %v, 1
  ret i8 %r
}
define i8 @tgt_unsupported_range_gained() vscale_range(1,2) {
  %v = call i8 @llvm.vscale.i8()
  %r = shl i8 %v, 1
  ret i8 %r
}

define ptr @src_refuted_size_in_memory(ptr %p) vscale_range(1,2) {
  %r = getelementptr <vscale x 2 x i8>, ptr %p, i64 1
  ret ptr %r
}
define ptr @tgt_refuted_size_in_memory(ptr %p) vscale_range(1,2) {
  %r = getelementptr i8, ptr %p, i64 2
  ret ptr %r
}

define <vscale x 2 x i8> @src_proved_index_counts_in_vscales() vscale_range(1,4) {
  %s = call <vscale x 4 x i8> @llvm.stepvector.nxv4i8()
  %r = call <vscale x 2 x i8> @llvm.vector.extract.nxv2i8.nxv4i8(<vscale x 4 x i8> %s, i64 2)
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_proved_index_counts_in_vscales() vscale_range(1,4) {
  %v = call i8 @llvm.vscale.i8()
  %n = shl i8 %v, 1
  %i = insertelement <vscale x 2 x i8> poison, i8 %n, i64 0
  %s = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %t = call <vscale x 2 x i8> @llvm.stepvector.nxv2i8()
  %r = add <vscale x 2 x i8> %t, %s
  ret <vscale x 2 x i8> %r
}

define <vscale x 4 x i8> @src_proved_part_put_back(<vscale x 4 x i8> noundef %x) vscale_range(1,2) {
  %h = call <vscale x 2 x i8> @llvm.vector.extract.nxv2i8.nxv4i8(<vscale x 4 x i8> %x, i64 2)
  %r = call <vscale x 4 x i8> @llvm.vector.insert.nxv4i8.nxv2i8(<vscale x 4 x i8> %x, <vscale x 2 x i8> %h, i64 2)
  ret <vscale x 4 x i8> %r
}
define <vscale x 4 x i8> @tgt_proved_part_put_back(<vscale x 4 x i8> noundef %x) vscale_range(1,2) {
  ret <vscale x 4 x i8> %x
}

define i1 @src_proved_lane_mask(i8 %b, i8 %n) {
  %m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 %b, i8 %n)
  %r = extractelement <4 x i1> %m, i64 2
  ret i1 %r
}
define i1 @tgt_proved_lane_mask(i8 %b, i8 %n) {
  %i = call i8 @llvm.uadd.sat.i8(i8 %b, i8 2)
  %r = icmp ult i8 %i, %n
  ret i1 %r
}

define i1 @src_refuted_lane_mask_wraps(i8 %b, i8 %n) {
  %m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 %b, i8 %n)
  %r = extractelement <4 x i1> %m, i64 2
  ret i1 %r
}
define i1 @tgt_refuted_lane_mask_wraps(i8 %b, i8 %n) {
  %i = add i8 %b, 2
  %r = icmp ult i8 %i, %n
  ret i1 %r
}

define <2 x i8> @src_proved_interleaved_and_back(<2 x i8> %a, <2 x i8> %b) {
  %w = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %a, <2 x i8> %b)
  %d = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8> %w)
  %r = extractvalue { <2 x i8>, <2 x i8> } %d, 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_proved_interleaved_and_back(<2 x i8> %a, <2 x i8> %b) {
  ret <2 x i8> %b
}

define <2 x i8> @src_refuted_interleaved_and_back(<2 x i8> %a, <2 x i8> %b) {
  %w = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %a, <2 x i8> %b)
  %d = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8> %w)
  %r = extractvalue { <2 x i8>, <2 x i8> } %d, 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_refuted_interleaved_and_back(<2 x i8> %a, <2 x i8> %b) {
  ret <2 x i8> %a
}

define <4 x i8> @src_proved_splice(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.vector.splice.right.v4i8(<4 x i8> %a, <4 x i8> %b, i32 1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_proved_splice(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
  ret <4 x i8> %r
}

define <4 x i8> @src_refuted_splice(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.vector.splice.right.v4i8(<4 x i8> %a, <4 x i8> %b, i32 1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_refuted_splice(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i8> %r
}

define <vscale x 1 x i8> @src_refuted_one_choice_for_all_lanes(<vscale x 1 x i8> noundef %a, <vscale x 1 x i8> noundef %b, <vscale x 1 x i1> noundef %m) {
  %r = select i1 undef, <vscale x 1 x i8> %a, <vscale x 1 x i8> %b
  ret <vscale x 1 x i8> %r
}
define <vscale x 1 x i8> @tgt_refuted_one_choice_for_all_lanes(<vscale x 1 x i8> noundef %a, <vscale x 1 x i8> noundef %b, <vscale x 1 x i1> noundef %m) {
  %r = select <vscale x 1 x i1> %m, <vscale x 1 x i8> %a, <vscale x 1 x i8> %b
  ret <vscale x 1 x i8> %r
}

define <vscale x 1 x i8> @src_refuted_splat_of_one_lane_untied() {
  %a = and i8 undef, 1
  %v = insertelement <vscale x 1 x i8> poison, i8 %a, i32 0
  %r = shufflevector <vscale x 1 x i8> %v, <vscale x 1 x i8> poison, <vscale x 1 x i32> zeroinitializer
  ret <vscale x 1 x i8> %r
}
define <vscale x 1 x i8> @tgt_refuted_splat_of_one_lane_untied() {
  %r = and <vscale x 1 x i8> undef, splat (i8 1)
  ret <vscale x 1 x i8> %r
}

define <vscale x 2 x i1> @src_refuted_one_choice_misses_two_lanes(<vscale x 2 x i2> noundef %v) {
  %i = insertelement <vscale x 2 x i2> poison, i2 undef, i32 0
  %s = shufflevector <vscale x 2 x i2> %i, <vscale x 2 x i2> poison, <vscale x 2 x i32> zeroinitializer
  %r = icmp ne <vscale x 2 x i2> %v, %s
  ret <vscale x 2 x i1> %r
}
define <vscale x 2 x i1> @tgt_refuted_one_choice_misses_two_lanes(<vscale x 2 x i2> noundef %v) {
  ret <vscale x 2 x i1> splat (i1 true)
}

define void @src_refuted_aligned_as_the_least(ptr %p) vscale_range(2, 2) {
  store <vscale x 2 x i32> zeroinitializer, ptr %p
  ret void
}
define void @tgt_refuted_aligned_as_the_least(ptr %p) vscale_range(2, 2) {
  store <vscale x 2 x i32> zeroinitializer, ptr %p, align 16
  ret void
}

define ptr @src_unsupported_padded_lanes(ptr %p) vscale_range(2, 2) {
  %r = getelementptr <vscale x 2 x i1>, ptr %p, i64 1
  ret ptr %r
}
define ptr @tgt_unsupported_padded_lanes(ptr %p) vscale_range(2, 2) {
  %r = getelementptr i8, ptr %p, i64 1
  ret ptr %r
}

@undefined = constant i2 undef

define <vscale x 2 x i1> @src_refuted_one_loaded_choice(<vscale x 2 x i2> noundef %v) {
  %x = load i2, ptr @undefined
  %i = insertelement <vscale x 2 x i2> poison, i2 %x, i32 0
  %s = shufflevector <vscale x 2 x i2> %i, <vscale x 2 x i2> poison, <vscale x 2 x i32> zeroinitializer
  %r = icmp ne <vscale x 2 x i2> %v, %s
  ret <vscale x 2 x i1> %r
}
define <vscale x 2 x i1> @tgt_refuted_one_loaded_choice(<vscale x 2 x i2> noundef %v) {
  ret <vscale x 2 x i1> splat (i1 true)
}

define i8 @src_refuted_copy_grows(ptr byval(<vscale x 1 x i8>) %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_refuted_copy_grows(ptr byval(<vscale x 1 x i8>) %p) {
  ret i8 7
}
