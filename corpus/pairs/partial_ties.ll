; Lanes that are made of one read of an operand vary together.

declare void @see(<2 x i8>)

define <2 x i8> @src_refuted_select_mixes_lanes() {
  %r = select i1 undef, <2 x i8> <i8 1, i8 1>, <2 x i8> <i8 2, i8 2>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_refuted_select_mixes_lanes() {
  ret <2 x i8> <i8 1, i8 2>
}

define <2 x i8> @src_proved_select_takes_a_vector() {
  %r = select i1 undef, <2 x i8> <i8 1, i8 1>, <2 x i8> <i8 2, i8 2>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_proved_select_takes_a_vector() {
  ret <2 x i8> <i8 2, i8 2>
}

define { i8, i8 } @src_refuted_select_mixes_fields(i1 %c) {
  %r = select i1 %c, { i8, i8 } { i8 1, i8 1 }, { i8, i8 } { i8 2, i8 2 }
  ret { i8, i8 } %r
}
define { i8, i8 } @tgt_refuted_select_mixes_fields(i1 %c) {
  %x = select i1 %c, i8 1, i8 2
  %a = insertvalue { i8, i8 } poison, i8 %x, 0
  %r = insertvalue { i8, i8 } %a, i8 %x, 1
  ret { i8, i8 } %r
}

define <2 x i8> @src_proved_select_turned_round(i1 %c, <2 x i8> %a, <2 x i8> %b) {
  %n = xor i1 %c, true
  %r = select i1 %n, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}
define <2 x i8> @tgt_proved_select_turned_round(i1 %c, <2 x i8> %a, <2 x i8> %b) {
  %r = select i1 %c, <2 x i8> %b, <2 x i8> %a
  ret <2 x i8> %r
}

define void @src_refuted_lanes_from_two_uses(i1 %c) {
  %v = select i1 %c, <2 x i8> <i8 1, i8 1>, <2 x i8> <i8 2, i8 2>
  call void @see(<2 x i8> %v)
  ret void
}
define void @tgt_refuted_lanes_from_two_uses(i1 %c) {
  %v = select i1 %c, <2 x i8> <i8 1, i8 1>, <2 x i8> <i8 2, i8 2>
  %r = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 3>
  call void @see(<2 x i8> %r)
  ret void
}

define void @src_refuted_mixture_stored(ptr %p) {
  %v = select i1 undef, <2 x i8> <i8 1, i8 1>, <2 x i8> <i8 2, i8 2>
  store <2 x i8> %v, ptr %p
  ret void
}
define void @tgt_refuted_mixture_stored(ptr %p) {
  store <2 x i8> <i8 1, i8 2>, ptr %p
  ret void
}

define <2 x i8> @src_refuted_mixture_frozen() {
  %v = select i1 undef, <2 x i8> <i8 1, i8 1>, <2 x i8> <i8 2, i8 2>
  %r = freeze <2 x i8> %v
  ret <2 x i8> %r
}
define <2 x i8> @tgt_refuted_mixture_frozen() {
  ret <2 x i8> <i8 1, i8 2>
}

define <2 x i8> @src_refuted_halves_of_a_mask() {
  %mask = sext i1 undef to i16
  %r = bitcast i16 %mask to <2 x i8>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_refuted_halves_of_a_mask() {
  ret <2 x i8> <i8 0, i8 -1>
}

define <2 x i8> @src_proved_lanes_made_a_splat(i8 %x) {
  %v = insertelement <2 x i8> poison, i8 %x, i32 0
  %r = insertelement <2 x i8> %v, i8 %x, i32 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_proved_lanes_made_a_splat(i8 %x) {
  %v = insertelement <2 x i8> poison, i8 %x, i32 0
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}

define <2 x i8> @src_refuted_splat_lane_by_lane(i8 %x) {
  %v = insertelement <2 x i8> poison, i8 %x, i32 0
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}
define <2 x i8> @tgt_refuted_splat_lane_by_lane(i8 %x) {
  %v = insertelement <2 x i8> poison, i8 %x, i32 0
  %r = insertelement <2 x i8> %v, i8 %x, i32 1
  ret <2 x i8> %r
}

define <4 x i8> @src_refuted_splat_cast_to_narrower_lanes() {
  %s = shufflevector <2 x i16> undef, <2 x i16> poison, <2 x i32> <i32 1, i32 1>
  %b = bitcast <2 x i16> %s to <4 x i8>
  ret <4 x i8> %b
}
define <4 x i8> @tgt_refuted_splat_cast_to_narrower_lanes() {
  ret <4 x i8> <i8 1, i8 2, i8 3, i8 4>
}

define <4 x i8> @src_proved_splat_cast_to_narrower_lanes(<2 x i16> %x) {
  %s = shufflevector <2 x i16> %x, <2 x i16> poison, <2 x i32> <i32 1, i32 1>
  %b = bitcast <2 x i16> %s to <4 x i8>
  %r = shufflevector <4 x i8> %b, <4 x i8> poison, <4 x i32> <i32 0, i32 1, i32 0, i32 1>
  ret <4 x i8> %r
}
define <4 x i8> @tgt_proved_splat_cast_to_narrower_lanes(<2 x i16> %x) {
  %s = shufflevector <2 x i16> %x, <2 x i16> poison, <2 x i32> <i32 1, i32 1>
  %b = bitcast <2 x i16> %s to <4 x i8>
  ret <4 x i8> %b
}

define <2 x i8> @src_refuted_lanes_of_one_stored_word(ptr %p) {
  %t = select i1 undef, i16 0, i16 257
  store i16 %t, ptr %p
  %s = load <2 x i8>, ptr %p
  ret <2 x i8> %s
}
define <2 x i8> @tgt_refuted_lanes_of_one_stored_word(ptr %p) {
  %t = select i1 undef, i16 0, i16 257
  store i16 %t, ptr %p
  %s = load <2 x i8>, ptr %p
  %m = shufflevector <2 x i8> %s, <2 x i8> %s, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %m
}

define <2 x i8> @src_proved_lanes_of_one_stored_word(ptr %p, i16 %t) {
  store i16 %t, ptr %p
  %s = load <2 x i8>, ptr %p
  ret <2 x i8> %s
}
define <2 x i8> @tgt_proved_lanes_of_one_stored_word(ptr %p, i16 %t) {
  store i16 %t, ptr %p
  %s = bitcast i16 %t to <2 x i8>
  ret <2 x i8> %s
}

define <2 x i8> @src_refuted_lanes_of_one_memset(i8 %t) {
  %p = alloca i16
  call void @llvm.memset.p0.i64(ptr %p, i8 %t, i64 2, i1 false)
  %s = load <2 x i8>, ptr %p
  ret <2 x i8> %s
}
define <2 x i8> @tgt_refuted_lanes_of_one_memset(i8 %t) {
  %h = insertelement <2 x i8> poison, i8 %t, i32 0
  %s = insertelement <2 x i8> %h, i8 %t, i32 1
  ret <2 x i8> %s
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define <2 x i8> @src_proved_lanes_loaded_at_once(ptr noundef %p) {
  %w = load i16, ptr %p
  %s = bitcast i16 %w to <2 x i8>
  ret <2 x i8> %s
}
define <2 x i8> @tgt_proved_lanes_loaded_at_once(ptr noundef %p) {
  %s = load <2 x i8>, ptr %p, align 2
  ret <2 x i8> %s
}

define i8 @src_proved_each_extract_is_a_read(i8 %x) {
  %h = insertelement <2 x i8> poison, i8 %x, i32 0
  %s = shufflevector <2 x i8> %h, <2 x i8> poison, <2 x i32> zeroinitializer
  %a = extractelement <2 x i8> %s, i32 0
  %b = extractelement <2 x i8> %s, i32 1
  %r = add i8 %a, %b
  ret i8 %r
}
define i8 @tgt_proved_each_extract_is_a_read(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}
