; x / 12 < 100. There is no @tgt, so peeprule searches for one.
define i1 @src(i32 %x) {
  %q = udiv i32 %x, 12
  %r = icmp ult i32 %q, 100
  ret i1 %r
}
