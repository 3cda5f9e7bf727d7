; Shuffles, insertions and extractions; bitcasts; reductions; constants that differ by lane.

define <4 x i8> @src_shuffles_merge(<4 x i8> %x, <4 x i8> %y) {
  %a = shufflevector <4 x i8> %x, <4 x i8> %y, <4 x i32> <i32 7, i32 0, i32 5, i32 2>
  %r = shufflevector <4 x i8> %a, <4 x i8> %x, <4 x i32> <i32 1, i32 poison, i32 0, i32 7>
  ret <4 x i8> %r
}

define <4 x i8> @tgt_shuffles_merge(<4 x i8> %x, <4 x i8> %y) {
  %r = shufflevector <4 x i8> %x, <4 x i8> %y, <4 x i32> <i32 0, i32 poison, i32 7, i32 3>
  ret <4 x i8> %r
}

define <3 x i8> @src_inserts_are_a_splat(i8 %x) {
  %a = insertelement <3 x i8> poison, i8 %x, i32 0
  %b = insertelement <3 x i8> %a, i8 %x, i32 1
  %r = insertelement <3 x i8> %b, i8 %x, i32 2
  ret <3 x i8> %r
}

define <3 x i8> @tgt_inserts_are_a_splat(i8 %x) {
  %1 = insertelement <3 x i8> poison, i8 %x, i64 0
  %r = shufflevector <3 x i8> %1, <3 x i8> poison, <3 x i32> zeroinitializer
  ret <3 x i8> %r
}

define <2 x i8> @src_undef_lane_is_not_poison(<2 x i8> %x) {
  %a = extractelement <2 x i8> %x, i32 0
  %r = insertelement <2 x i8> undef, i8 %a, i32 0
  ret <2 x i8> %r
}

define <2 x i8> @tgt_undef_lane_is_not_poison(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> <i8 poison, i8 undef>, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

define i8 @src_extract_makes_scalar(<2 x i8> %v, i8 %x) {
  %a = insertelement <2 x i8> %v, i8 %x, i32 1
  %b = mul <2 x i8> %a, <i8 3, i8 5>
  %r = extractelement <2 x i8> %b, i32 1
  ret i8 %r
}

define i8 @tgt_extract_makes_scalar(<2 x i8> %v, i8 %x) {
  %r = mul i8 %x, 5
  ret i8 %r
}

define <2 x i8> @src_blended_operations(<2 x i8> %x) {
  %a = shl <2 x i8> %x, <i8 2, i8 1>
  %b = mul nsw <2 x i8> %x, <i8 3, i8 5>
  %r = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

define <2 x i8> @tgt_blended_operations(<2 x i8> %x) {
  %r = mul <2 x i8> %x, <i8 4, i8 5>
  ret <2 x i8> %r
}

define <3 x i8> @src_unread_lane_divides_safely(<3 x i8> noundef %x) {
  %a = sdiv <3 x i8> %x, <i8 3, i8 5, i8 7>
  %r = shufflevector <3 x i8> %a, <3 x i8> %x, <3 x i32> <i32 0, i32 poison, i32 5>
  ret <3 x i8> %r
}

define <3 x i8> @tgt_unread_lane_divides_safely(<3 x i8> noundef %x) {
  %r = sdiv <3 x i8> %x, <i8 3, i8 5, i8 1>
  ret <3 x i8> %r
}

define <2 x half> @src_nan_is_chosen_once(half %x) {
  %v = insertelement <2 x half> poison, half %x, i64 0
  %a = fadd <2 x half> %v, splat (half 0xH4200)
  %r = shufflevector <2 x half> %a, <2 x half> poison, <2 x i32> zeroinitializer
  ret <2 x half> %r
}

define <2 x i8> @src_masks_blend(<2 x i8> %x, <2 x i8> %y) {
  %a = and <2 x i8> %x, <i8 -1, i8 0>
  %b = and <2 x i8> %y, <i8 0, i8 -1>
  %r = or <2 x i8> %a, %b
  ret <2 x i8> %r
}

define <2 x i8> @tgt_masks_blend(<2 x i8> %x, <2 x i8> %y) {
  %r = shufflevector <2 x i8> %x, <2 x i8> %y, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

define <2 x i8> @src_shuffle_is_hoisted(<2 x i8> %x, <2 x i8> %y) {
  %a = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %b = shufflevector <2 x i8> %y, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %r = sub nuw <2 x i8> %a, %b
  ret <2 x i8> %r
}

define <2 x i8> @tgt_shuffle_is_hoisted(<2 x i8> %x, <2 x i8> %y) {
  %1 = sub nuw <2 x i8> %x, %y
  %r = shufflevector <2 x i8> %1, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}

define <2 x i8> @src_division_is_not_hoisted(<2 x i8> %x, <2 x i8> %y) {
  %a = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  %b = shufflevector <2 x i8> %y, <2 x i8> poison, <2 x i32> zeroinitializer
  %r = udiv <2 x i8> %a, %b
  ret <2 x i8> %r
}

define <2 x i8> @src_zero_lane_divides(<2 x i8> %x) {
  %r = sdiv <2 x i8> %x, <i8 3, i8 undef>
  ret <2 x i8> %r
}

define <2 x i8> @tgt_zero_lane_divides(<2 x i8> %x) {
  ret <2 x i8> poison
}

define <2 x i1> @src_uneven_constants(<2 x i8> %x) {
  %a = udiv <2 x i8> %x, <i8 10, i8 7>
  %r = icmp ult <2 x i8> %a, <i8 3, i8 4>
  ret <2 x i1> %r
}

define <2 x i1> @tgt_uneven_constants(<2 x i8> %x) {
  %r = icmp ult <2 x i8> %x, <i8 30, i8 28>
  ret <2 x i1> %r
}

define <2 x i1> @src_lane_that_is_decided(<2 x i8> %x) {
  %a = and <2 x i8> %x, <i8 3, i8 -1>
  %r = icmp ne <2 x i8> %a, %x
  ret <2 x i1> %r
}

define <2 x i1> @tgt_lane_that_is_decided(<2 x i8> %x) {
  %r = icmp ugt <2 x i8> %x, <i8 3, i8 -1>
  ret <2 x i1> %r
}

define <2 x i8> @src_poison_lanes(<2 x i8> %x, <2 x i8> %y) {
  %a = xor <2 x i8> %x, <i8 -1, i8 poison>
  %b = xor <2 x i8> %y, splat (i8 -1)
  %r = sub <2 x i8> %a, %b
  ret <2 x i8> %r
}

define <2 x i8> @tgt_poison_lanes(<2 x i8> %x, <2 x i8> %y) {
  %r = sub <2 x i8> %y, %x
  ret <2 x i8> %r
}

define <4 x i8> @src_bitcasts_merge(<2 x i16> %x) {
  %a = bitcast <2 x i16> %x to float
  %r = bitcast float %a to <4 x i8>
  ret <4 x i8> %r
}

define <4 x i8> @tgt_bitcasts_merge(<2 x i16> %x) {
  %r = bitcast <2 x i16> %x to <4 x i8>
  ret <4 x i8> %r
}

define <2 x i16> @src_wide_lanes_move(<2 x i16> %x) {
  %a = bitcast <2 x i16> %x to <4 x i8>
  %b = shufflevector <4 x i8> %a, <4 x i8> poison, <4 x i32> <i32 2, i32 3, i32 0, i32 1>
  %r = bitcast <4 x i8> %b to <2 x i16>
  ret <2 x i16> %r
}

define <2 x i16> @tgt_wide_lanes_move(<2 x i16> %x) {
  %r = shufflevector <2 x i16> %x, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i16> %r
}

define i16 @src_bytes_reversed(i16 %x) {
  %a = bitcast i16 %x to <2 x i8>
  %b = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %r = bitcast <2 x i8> %b to i16
  ret i16 %r
}

define i16 @tgt_bytes_reversed(i16 %x) {
  %r = call i16 @llvm.bswap.i16(i16 %x)
  ret i16 %r
}

define <2 x i8> @src_pieces_are_lanes(i8 %x, i8 %y) {
  %a = zext i8 %x to i16
  %b = zext i8 %y to i16
  %c = shl i16 %b, 8
  %d = or i16 %c, %a
  %r = bitcast i16 %d to <2 x i8>
  ret <2 x i8> %r
}

define <2 x i8> @tgt_pieces_are_lanes(i8 %x, i8 %y) {
  %1 = insertelement <2 x i8> poison, i8 %x, i64 0
  %r = insertelement <2 x i8> %1, i8 %y, i64 1
  ret <2 x i8> %r
}

define <2 x i8> @src_low_halves(<2 x i16> %x) {
  %a = bitcast <2 x i16> %x to <4 x i8>
  %r = shufflevector <4 x i8> %a, <4 x i8> poison, <2 x i32> <i32 0, i32 2>
  ret <2 x i8> %r
}

define <2 x i8> @tgt_low_halves(<2 x i16> %x) {
  %r = trunc <2 x i16> %x to <2 x i8>
  ret <2 x i8> %r
}

define <2 x i8> @src_pieces_rejoin(i16 %x) {
  %h = lshr i16 %x, 8
  %a = trunc i16 %x to i8
  %b = trunc i16 %h to i8
  %c = insertelement <2 x i8> poison, i8 %a, i32 0
  %r = insertelement <2 x i8> %c, i8 %b, i32 1
  ret <2 x i8> %r
}

define <2 x i8> @tgt_pieces_rejoin(i16 %x) {
  %r = bitcast i16 %x to <2 x i8>
  ret <2 x i8> %r
}

define i8 @src_piece_is_a_lane(<2 x i8> %x) {
  %a = bitcast <2 x i8> %x to i16
  %b = lshr i16 %a, 8
  %r = trunc i16 %b to i8
  ret i8 %r
}

define i8 @tgt_piece_is_a_lane(<2 x i8> %x) {
  %r = extractelement <2 x i8> %x, i64 1
  ret i8 %r
}

define i1 @src_splat_compared(i8 %x) {
  %a = insertelement <2 x i8> poison, i8 %x, i32 0
  %b = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> zeroinitializer
  %c = bitcast <2 x i8> %b to i16
  %r = icmp slt i16 %c, 771
  ret i1 %r
}

define i1 @tgt_splat_compared(i8 %x) {
  %r = icmp slt i8 %x, 3
  ret i1 %r
}

define i8 @src_reduce_permuted(<3 x i8> %x) {
  %a = shufflevector <3 x i8> %x, <3 x i8> poison, <3 x i32> <i32 2, i32 0, i32 1>
  %r = call i8 @llvm.vector.reduce.umax.v3i8(<3 x i8> %a)
  ret i8 %r
}

define i8 @tgt_reduce_permuted(<3 x i8> %x) {
  %r = call i8 @llvm.vector.reduce.umax.v3i8(<3 x i8> %x)
  ret i8 %r
}

define i8 @src_reduce_splat(i8 %x) {
  %a = insertelement <3 x i8> poison, i8 %x, i32 0
  %b = shufflevector <3 x i8> %a, <3 x i8> poison, <3 x i32> zeroinitializer
  %r = call i8 @llvm.vector.reduce.add.v3i8(<3 x i8> %b)
  ret i8 %r
}

define i8 @tgt_reduce_splat(i8 %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}

define i8 @src_reduce_counts(<4 x i1> %m) {
  %a = zext <4 x i1> %m to <4 x i8>
  %r = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %a)
  ret i8 %r
}

define i8 @tgt_reduce_counts(<4 x i1> %m) {
  %1 = bitcast <4 x i1> %m to i4
  %2 = call i4 @llvm.ctpop.i4(i4 %1)
  %r = zext nneg i4 %2 to i8
  ret i8 %r
}

define i8 @src_reduce_all(<4 x i1> %m) {
  %a = sext <4 x i1> %m to <4 x i8>
  %r = call i8 @llvm.vector.reduce.smax.v4i8(<4 x i8> %a)
  ret i8 %r
}

define i8 @tgt_reduce_all(<4 x i1> %m) {
  %1 = bitcast <4 x i1> %m to i4
  %2 = icmp eq i4 %1, -1
  %r = sext i1 %2 to i8
  ret i8 %r
}

define i8 @src_reduce_known(<2 x i8> %x) {
  %a = or <2 x i8> %x, splat (i8 1)
  %b = call i8 @llvm.vector.reduce.smin.v2i8(<2 x i8> %a)
  %r = and i8 %b, 1
  ret i8 %r
}

define i8 @tgt_reduce_known(<2 x i8> %x) {
  ret i8 1
}

declare i16 @llvm.bswap.i16(i16)
declare i4 @llvm.ctpop.i4(i4)
declare i8 @llvm.vector.reduce.add.v3i8(<3 x i8>)
declare i8 @llvm.vector.reduce.add.v4i8(<4 x i8>)
declare i8 @llvm.vector.reduce.smax.v4i8(<4 x i8>)
declare i8 @llvm.vector.reduce.smin.v2i8(<2 x i8>)
declare i8 @llvm.vector.reduce.umax.v3i8(<3 x i8>)

; Code that clang compiles relies on the holes of a shuffle being no worse than undef.
define i32 @src_holes_are_shifted_away(<4 x i8> noundef %v) {
  %spread = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 poison, i32 poison, i32 poison, i32 0>
  %word = bitcast <4 x i8> %spread to i32
  %r = ashr i32 %word, 24
  ret i32 %r
}

define <2 x i8> @src_constant_holes() {
  %r = shufflevector <2 x i8> <i8 9, i8 2>, <2 x i8> poison, <2 x i32> <i32 1, i32 poison>
  ret <2 x i8> %r
}

define <2 x i8> @tgt_constant_holes() {
  ret <2 x i8> <i8 2, i8 undef>
}

define <3 x i8> @src_blend_with_a_hole(<3 x i8> %x) {
  %a = add <3 x i8> %x, <i8 1, i8 2, i8 3>
  %b = add <3 x i8> %x, <i8 4, i8 5, i8 6>
  %r = shufflevector <3 x i8> %a, <3 x i8> %b, <3 x i32> <i32 poison, i32 4, i32 2>
  ret <3 x i8> %r
}
define <3 x i8> @tgt_blend_with_a_hole(<3 x i8> %x) {
  %r = add <3 x i8> %x, <i8 1, i8 5, i8 3>
  ret <3 x i8> %r
}

define <2 x i1> @src_lanes_with_other_predicates(<2 x i8> %x) {
  %a = and <2 x i8> %x, <i8 -4, i8 -1>
  %r = icmp ne <2 x i8> %a, zeroinitializer
  ret <2 x i1> %r
}
define <2 x i1> @tgt_lanes_with_other_predicates(<2 x i8> %x) {
  %r = icmp ugt <2 x i8> %x, <i8 3, i8 0>
  ret <2 x i1> %r
}

; The two lanes are one lane of the undef, so they agree.
define <2 x i8> @src_one_undef_lane_twice(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> undef, <2 x i32> <i32 3, i32 3>
  ret <2 x i8> %r
}

define <2 x i8> @src_lanes_would_take_two_reads(<2 x i8> %x, <2 x i1> %c) {
  %m = sext <2 x i1> %c to <2 x i8>
  %f = xor <2 x i8> %x, %m
  %r = sub <2 x i8> %f, %m
  ret <2 x i8> %r
}

define <2 x i8> @src_lanes_take_equal_reads(<2 x i8> noundef %x, <2 x i1> %c) {
  %m = sext <2 x i1> %c to <2 x i8>
  %f = xor <2 x i8> %x, %m
  %r = sub <2 x i8> %f, %m
  ret <2 x i8> %r
}

define <2 x i8> @tgt_lanes_take_equal_reads(<2 x i8> noundef %x, <2 x i1> %c) {
  %n = sub <2 x i8> zeroinitializer, %x
  %r = select <2 x i1> %c, <2 x i8> %n, <2 x i8> %x
  ret <2 x i8> %r
}
