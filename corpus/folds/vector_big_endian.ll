; On a big-endian target the first lane is the highest piece.
target datalayout = "E"

define <2 x i8> @src_pieces_are_lanes(i8 %x, i8 %y) {
  %a = zext i8 %x to i16
  %b = zext i8 %y to i16
  %c = shl i16 %b, 8
  %d = or i16 %c, %a
  %r = bitcast i16 %d to <2 x i8>
  ret <2 x i8> %r
}

define <2 x i8> @tgt_pieces_are_lanes(i8 %x, i8 %y) {
  %a = insertelement <2 x i8> poison, i8 %y, i64 0
  %r = insertelement <2 x i8> %a, i8 %x, i64 1
  ret <2 x i8> %r
}

define <2 x i8> @src_low_halves(<2 x i16> %x) {
  %a = bitcast <2 x i16> %x to <4 x i8>
  %r = shufflevector <4 x i8> %a, <4 x i8> poison, <2 x i32> <i32 1, i32 3>
  ret <2 x i8> %r
}

define <2 x i8> @tgt_low_halves(<2 x i16> %x) {
  %r = trunc <2 x i16> %x to <2 x i8>
  ret <2 x i8> %r
}

define i8 @src_piece_is_a_lane(<2 x i8> %x) {
  %a = bitcast <2 x i8> %x to i16
  %b = lshr i16 %a, 8
  %r = trunc i16 %b to i8
  ret i8 %r
}

define i8 @tgt_piece_is_a_lane(<2 x i8> %x) {
  %r = extractelement <2 x i8> %x, i64 0
  ret i8 %r
}
