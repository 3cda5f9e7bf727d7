define i8 @src_extract_inserted({ i8, i32 } %s, i8 %x, i32 %y) {
  %a = insertvalue { i8, i32 } %s, i8 %x, 0
  %b = insertvalue { i8, i32 } %a, i32 %y, 1
  %r = extractvalue { i8, i32 } %b, 0
  ret i8 %r
}
define i8 @tgt_extract_inserted({ i8, i32 } %s, i8 %x, i32 %y) {
  ret i8 %x
}

define i8 @src_extract_nested({ i1, { i8, i8 } } %s, { i8, i8 } %x) {
  %a = insertvalue { i1, { i8, i8 } } %s, { i8, i8 } %x, 1
  %r = extractvalue { i1, { i8, i8 } } %a, 1, 0
  ret i8 %r
}
define i8 @tgt_extract_nested({ i1, { i8, i8 } } %s, { i8, i8 } %x) {
  %r = extractvalue { i8, i8 } %x, 0
  ret i8 %r
}

define { ptr, i32 } @src_reassemble({ ptr, i32 } %s) {
  %x = extractvalue { ptr, i32 } %s, 0
  %y = extractvalue { ptr, i32 } %s, 1
  %a = insertvalue { ptr, i32 } undef, ptr %x, 0
  %b = insertvalue { ptr, i32 } %a, i32 %y, 1
  ret { ptr, i32 } %b
}
define { ptr, i32 } @tgt_reassemble({ ptr, i32 } %s) {
  ret { ptr, i32 } %s
}

; The other member is undef here, and may be poison in %s.
define { i8, i8 } @src_half_assembled({ i8, i8 } %s) {
  %x = extractvalue { i8, i8 } %s, 0
  %a = insertvalue { i8, i8 } undef, i8 %x, 0
  ret { i8, i8 } %a
}

define [2 x i8] @src_overwritten([2 x i8] %s, i8 %x, i8 %y, i8 %z) {
  %a = insertvalue [2 x i8] %s, i8 %x, 0
  %b = insertvalue [2 x i8] %a, i8 %y, 1
  %c = insertvalue [2 x i8] %b, i8 %z, 0
  ret [2 x i8] %c
}
define [2 x i8] @tgt_overwritten([2 x i8] %s, i8 %x, i8 %y, i8 %z) {
  %b = insertvalue [2 x i8] %s, i8 %y, 1
  %c = insertvalue [2 x i8] %b, i8 %z, 0
  ret [2 x i8] %c
}

define i8 @src_selected(i1 %c, { i8, i8 } %s) {
  %a = select i1 %c, { i8, i8 } { i8 3, i8 4 }, { i8, i8 } %s
  %r = extractvalue { i8, i8 } %a, 1
  ret i8 %r
}
define i8 @tgt_selected(i1 %c, { i8, i8 } %s) {
  %x = extractvalue { i8, i8 } %s, 1
  %r = select i1 %c, i8 4, i8 %x
  ret i8 %r
}
