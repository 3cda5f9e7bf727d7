; Vectors and aggregates: each lane has its own poison and undef.

define <2 x i8> @src_proved_poison_lane(<2 x i8> %x) {
  %r = add <2 x i8> %x, <i8 0, i8 poison>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_proved_poison_lane(<2 x i8> %x) {
  ret <2 x i8> %x
}

define <2 x i8> @src_refuted_poison_lane_divides(<2 x i8> %x) {
  %r = lshr <2 x i8> %x, <i8 1, i8 poison>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_refuted_poison_lane_divides(<2 x i8> %x) {
  %r = udiv <2 x i8> %x, <i8 2, i8 poison>
  ret <2 x i8> %r
}

define <2 x i8> @src_proved_undef_lane(<2 x i8> %x) {
  %r = or <2 x i8> %x, <i8 -1, i8 undef>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_proved_undef_lane(<2 x i8> %x) {
  ret <2 x i8> <i8 -1, i8 -1>
}

define <2 x i8> @src_refuted_undef_lane(<2 x i8> %x) {
  %r = or <2 x i8> %x, <i8 -1, i8 undef>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_refuted_undef_lane(<2 x i8> %x) {
  ret <2 x i8> <i8 -1, i8 undef>
}

define <2 x i8> @src_proved_reversal(<2 x i8> %x) {
  %r = shufflevector <2 x i8> poison, <2 x i8> %x, <2 x i32> <i32 3, i32 2>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_proved_reversal(<2 x i8> %x) {
  %r = call <2 x i8> @llvm.vector.reverse.v2i8(<2 x i8> %x)
  ret <2 x i8> %r
}

define <2 x i8> @src_refuted_poison_mask(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> undef, <2 x i32> <i32 0, i32 2>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_refuted_poison_mask(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> undef, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %r
}

define i8 @src_proved_inserted_and_extracted(<2 x i8> %v, i8 %x, i8 %i) {
  %w = insertelement <2 x i8> %v, i8 %x, i8 %i
  %r = extractelement <2 x i8> %w, i8 %i
  ret i8 %r
}
define i8 @tgt_proved_inserted_and_extracted(<2 x i8> %v, i8 %x, i8 %i) {
  ret i8 %x
}

define i8 @src_refuted_index_out_of_range(i8 noundef %i) {
  ret i8 1
}
define i8 @tgt_refuted_index_out_of_range(i8 noundef %i) {
  %r = extractelement <2 x i8> <i8 1, i8 1>, i8 %i
  ret i8 %r
}

define i8 @src_proved_reduction(<2 x i8> %x) {
  %a = extractelement <2 x i8> %x, i32 0
  %b = extractelement <2 x i8> %x, i32 1
  %r = add i8 %a, %b
  ret i8 %r
}
define i8 @tgt_proved_reduction(<2 x i8> %x) {
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %x)
  ret i8 %r
}

define i8 @src_refuted_reduction_sign(<2 x i8> %x) {
  %r = call i8 @llvm.vector.reduce.smax.v2i8(<2 x i8> %x)
  ret i8 %r
}
define i8 @tgt_refuted_reduction_sign(<2 x i8> %x) {
  %r = call i8 @llvm.vector.reduce.umax.v2i8(<2 x i8> %x)
  ret i8 %r
}

define i8 @src_proved_first_lane_is_low(<2 x i8> %x) {
  %w = bitcast <2 x i8> %x to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}
define i8 @tgt_proved_first_lane_is_low(<2 x i8> %x) {
  %r = extractelement <2 x i8> %x, i32 0
  ret i8 %r
}

define i8 @src_refuted_bitcast_spreads_poison(<2 x i8> %x) {
  %r = extractelement <2 x i8> %x, i32 0
  ret i8 %r
}
define i8 @tgt_refuted_bitcast_spreads_poison(<2 x i8> %x) {
  %w = bitcast <2 x i8> %x to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}

define <2 x i8> @src_proved_subvector(<4 x i8> %x) {
  %r = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %x, i64 2)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_proved_subvector(<4 x i8> %x) {
  %r = shufflevector <4 x i8> %x, <4 x i8> poison, <2 x i32> <i32 2, i32 3>
  ret <2 x i8> %r
}

define i8 @src_proved_nested_field({i1, [2 x i8]} %s, i8 %x) {
  %t = insertvalue {i1, [2 x i8]} %s, i8 %x, 1, 1
  %r = extractvalue {i1, [2 x i8]} %t, 1, 0
  ret i8 %r
}
define i8 @tgt_proved_nested_field({i1, [2 x i8]} %s, i8 %x) {
  %r = extractvalue {i1, [2 x i8]} %s, 1, 0
  ret i8 %r
}

define i8 @src_refuted_other_field({i1, [2 x i8]} %s, i8 %x) {
  %t = insertvalue {i1, [2 x i8]} %s, i8 %x, 1, 1
  %r = extractvalue {i1, [2 x i8]} %t, 1, 0
  ret i8 %r
}
define i8 @tgt_refuted_other_field({i1, [2 x i8]} %s, i8 %x) {
  ret i8 %x
}
