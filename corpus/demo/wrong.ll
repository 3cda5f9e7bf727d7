; Multiplying by 2^k is shifting by k, but nsw does not carry over when 2^k is the sign bit.
define i8 @src(i8 %x) {
  %r = mul nsw i8 %x, -128
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %r = shl nsw i8 %x, 7
  ret i8 %r
}
