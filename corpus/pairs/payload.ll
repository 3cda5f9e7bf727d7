; A target whose NaNs have payloads of its own.
target triple = "sparc64-unknown-linux-gnu"

define i32 @src_unknown_payload_need_not_be_zero() {
  ret i32 0
}
define i32 @tgt_unknown_payload_need_not_be_zero() {
  %n = fdiv float 0.0, 0.0
  %b = bitcast float %n to i32
  %r = and i32 %b, 4194303
  ret i32 %r
}

define float @src_unknown_payload_may_be_all_ones() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}
define float @tgt_unknown_payload_may_be_all_ones() {
  ret float 0x7FFFFFFFE0000000
}

define float @src_proved_same_payloads_on_both_sides(float noundef %x, float noundef %y) {
  %n = fneg float %y
  %r = fadd float %x, %n
  ret float %r
}
define float @tgt_proved_same_payloads_on_both_sides(float noundef %x, float noundef %y) {
  %r = fsub float %x, %y
  ret float %r
}

define float @src_proved_preferred_payload() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}
define float @tgt_proved_preferred_payload() {
  ret float 0x7FF8000000000000
}

define float @src_refuted_numbers_differ(float noundef %x, float noundef %y) {
  %r = fadd float %x, %y
  ret float %r
}
define float @tgt_refuted_numbers_differ(float noundef %x, float noundef %y) {
  %r = fsub float %x, %y
  ret float %r
}
