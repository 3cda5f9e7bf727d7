; What a cast gives away of an alloca, and when.

declare void @before_cast()
declare void @take_address(i64)

define i8 @src_unknown_cast_sinks_past_a_call() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  call void @before_cast()
  %v = load i8, ptr %a
  call void @take_address(i64 %i)
  ret i8 %v
}
define i8 @tgt_unknown_cast_sinks_past_a_call() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @before_cast()
  %v = load i8, ptr %a
  %i = ptrtoint ptr %a to i64
  call void @take_address(i64 %i)
  ret i8 %v
}

define i8 @src_refuted_cast_is_handed_over() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  call void @take_address(i64 %i)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_refuted_cast_is_handed_over() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  call void @take_address(i64 %i)
  ret i8 1
}
