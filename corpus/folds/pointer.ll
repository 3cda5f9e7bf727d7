%inner = type { i32, i32, [4 x i16] }
%outer = type { i64, %inner }
declare void @use(ptr)

define ptr @src_zeros(ptr %p) {
  %q = getelementptr inbounds %outer, ptr %p, i32 0, i32 0
  ret ptr %q
}
define ptr @tgt_zeros(ptr %p) {
  ret ptr %p
}

define ptr @src_offsets(ptr %p) {
  %a = getelementptr inbounds nuw %outer, ptr %p, i32 0, i32 1
  %b = getelementptr inbounds %inner, ptr %a, i32 0, i32 1
  ret ptr %b
}
define ptr @tgt_offsets(ptr %p) {
  %b = getelementptr inbounds i8, ptr %p, i64 12
  ret ptr %b
}

define ptr @src_nusw_is_lost(ptr %p) {
  %a = getelementptr nusw i8, ptr %p, i64 7
  %b = getelementptr nusw i8, ptr %a, i64 -3
  ret ptr %b
}
define ptr @tgt_nusw_is_lost(ptr %p) {
  %b = getelementptr i8, ptr %p, i64 4
  ret ptr %b
}

define ptr @src_inner_stays(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 7
  call void @use(ptr %a)
  %b = getelementptr i8, ptr %a, i64 1
  ret ptr %b
}

define ptr @src_indices(ptr %p, i64 %i) {
  %a = getelementptr inbounds %inner, ptr %p, i64 %i
  %b = getelementptr inbounds %inner, ptr %a, i32 0, i32 1
  ret ptr %b
}
define ptr @tgt_indices(ptr %p, i64 %i) {
  %b = getelementptr inbounds %inner, ptr %p, i64 %i, i32 1
  ret ptr %b
}

define ptr @src_there_and_back(ptr %p, i64 %i) {
  %a = getelementptr i32, ptr %p, i64 %i
  %n = sub i64 0, %i
  %b = getelementptr i32, ptr %a, i64 %n
  ret ptr %b
}
define ptr @tgt_there_and_back(ptr %p, i64 %i) {
  ret ptr %p
}

define i64 @src_difference(ptr %p, i64 %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  ret i64 %d
}
define i64 @tgt_difference(ptr %p, i64 %i) {
  ret i64 %i
}

define i1 @src_order(ptr %p, i64 %i, i64 %k) {
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  %b = getelementptr inbounds i8, ptr %p, i64 %k
  %c = icmp ult ptr %a, %b
  ret i1 %c
}
define i1 @tgt_order(ptr %p, i64 %i, i64 %k) {
  %c = icmp slt i64 %i, %k
  ret i1 %c
}

define i1 @src_order_may_wrap(ptr %p, i64 %i, i64 %k) {
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %p, i64 %k
  %c = icmp ult ptr %a, %b
  ret i1 %c
}

define i1 @src_address_is_zero(ptr %p) {
  %a = ptrtoint ptr %p to i64
  %c = icmp eq i64 %a, 0
  ret i1 %c
}
define i1 @tgt_address_is_zero(ptr %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i64 @src_integer_round_trip(i64 %x) {
  %p = inttoptr i64 %x to ptr
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}
define i64 @tgt_integer_round_trip(i64 %x) {
  ret i64 %x
}

; The way back would change the pointer's provenance.
define ptr @src_pointer_round_trip(ptr %p) {
  %a = ptrtoint ptr %p to i64
  %q = inttoptr i64 %a to ptr
  ret ptr %q
}

define i64 @src_sum_by_way_of_pointer(i64 %x, i64 %i) {
  %p = inttoptr i64 %x to ptr
  %q = getelementptr i8, ptr %p, i64 %i
  %a = ptrtoint ptr %q to i64
  ret i64 %a
}
define i64 @tgt_sum_by_way_of_pointer(i64 %x, i64 %i) {
  %a = add i64 %x, %i
  ret i64 %a
}

define i1 @src_step_to_null(ptr %p, i64 %i) {
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %c = icmp eq ptr %q, null
  ret i1 %c
}
define i1 @tgt_step_to_null(ptr %p, i64 %i) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @src_null_is_valid(ptr %p, i64 %i) null_pointer_is_valid {
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %c = icmp eq ptr %q, null
  ret i1 %c
}

define i1 @src_compare_scaled_indices(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr inbounds i32, ptr %p, i64 %j
  %r = icmp ult ptr %a, %b
  ret i1 %r
}
define i1 @tgt_compare_scaled_indices(ptr %p, i64 %i, i64 %j) {
  %r = icmp slt i64 %i, %j
  ret i1 %r
}

define i1 @src_above_is_not_null(ptr %p, ptr %q) {
  %above = icmp ugt ptr %p, %q
  %set = icmp ne ptr %p, null
  %r = and i1 %above, %set
  ret i1 %r
}
define i1 @tgt_above_is_not_null(ptr %p, ptr %q) {
  %above = icmp ugt ptr %p, %q
  ret i1 %above
}

define ptr @src_offset_in_index(ptr %p, i64 %i) {
  %back = getelementptr i8, ptr %p, i64 -8
  %next = add i64 %i, 2
  %r = getelementptr i32, ptr %back, i64 %next
  ret ptr %r
}
define ptr @tgt_offset_in_index(ptr %p, i64 %i) {
  %r = getelementptr i32, ptr %p, i64 %i
  ret ptr %r
}

define ptr @src_offsets_around_index(ptr %p, i64 %i) {
  %a = getelementptr i8, ptr %p, i64 4
  %b = getelementptr i32, ptr %a, i64 %i
  %r = getelementptr i8, ptr %b, i64 8
  ret ptr %r
}
define ptr @tgt_offsets_around_index(ptr %p, i64 %i) {
  %b = getelementptr i32, ptr %p, i64 %i
  %r = getelementptr i8, ptr %b, i64 12
  ret ptr %r
}

define ptr @src_one_of_many_addresses(ptr %p) {
  %all = getelementptr i16, ptr %p, <2 x i64> <i64 3, i64 5>
  %r = extractelement <2 x ptr> %all, i32 1
  ret ptr %r
}
define ptr @tgt_one_of_many_addresses(ptr %p) {
  %r = getelementptr i16, ptr %p, i64 5
  ret ptr %r
}
