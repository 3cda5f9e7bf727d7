; Undef, poison and freeze, where an argument is wholly undef or not at all.

define i8 @src_proved_fewer_reads(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}
define i8 @tgt_proved_fewer_reads(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define i8 @src_refuted_more_reads(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_refuted_more_reads(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src_refuted_as_many_reads(i8 %x) {
  %z = and i8 %x, 0
  %d = shl i8 %x, 1
  %r = add i8 %z, %d
  ret i8 %r
}
define i8 @tgt_refuted_as_many_reads(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src_proved_more_reads_of_noundef(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_proved_more_reads_of_noundef(i8 noundef %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src_proved_more_reads_of_frozen(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_proved_more_reads_of_frozen(i8 %x) {
  %f = freeze i8 %x
  %r = add i8 %f, %f
  ret i8 %r
}

define i8 @src_proved_more_reads_of_anything(i8 %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}
define i8 @tgt_proved_more_reads_of_anything(i8 %x) {
  %d = add i8 %x, %x
  %r = add i8 %d, %x
  ret i8 %r
}

define i4 @src_proved_divisor_is_not_undef(i4 noundef %x, i4 %y) {
  %r = urem i4 %x, %y
  ret i4 %r
}
define i4 @tgt_proved_divisor_is_not_undef(i4 noundef %x, i4 %y) {
  %q = udiv i4 %x, %y
  %m = mul i4 %q, %y
  %r = sub i4 %x, %m
  ret i4 %r
}

define i8 @src_proved_address_is_not_undef(ptr %p) {
  %q = getelementptr i8, ptr %p, i8 0
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_proved_address_is_not_undef(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define i32 @src_proved_sum_with_undef(i32 %x) {
  %r = add i32 %x, undef
  ret i32 %r
}
define i32 @tgt_proved_sum_with_undef(i32 %x) {
  ret i32 undef
}

define i8 @src_refuted_or_with_undef(i8 %x) {
  %r = or i8 %x, undef
  ret i8 %r
}
define i8 @tgt_refuted_or_with_undef(i8 %x) {
  ret i8 undef
}

define i8 @src_proved_poison_to_undef(i8 %x) {
  ret i8 poison
}
define i8 @tgt_proved_poison_to_undef(i8 %x) {
  ret i8 undef
}

define i8 @src_refuted_undef_to_poison(i8 %x) {
  ret i8 undef
}
define i8 @tgt_refuted_undef_to_poison(i8 %x) {
  ret i8 poison
}

define i8 @src_proved_select_of_poison(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 poison
  ret i8 %r
}
define i8 @tgt_proved_select_of_poison(i1 %c, i8 %x) {
  ret i8 %x
}

define i8 @src_refuted_select_of_undef(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 undef
  ret i8 %r
}
define i8 @tgt_refuted_select_of_undef(i1 %c, i8 %x) {
  ret i8 %x
}

define i8 @src_proved_freeze_added(i8 %x) {
  ret i8 %x
}
define i8 @tgt_proved_freeze_added(i8 %x) {
  %r = freeze i8 %x
  ret i8 %r
}

define i8 @src_refuted_freeze_dropped(i8 %x) {
  %r = freeze i8 %x
  ret i8 %r
}
define i8 @tgt_refuted_freeze_dropped(i8 %x) {
  ret i8 %x
}

define i8 @src_refuted_freeze_of_undef_dropped(i8 %x) {
  %r = freeze i8 undef
  ret i8 %r
}
define i8 @tgt_refuted_freeze_of_undef_dropped(i8 %x) {
  ret i8 undef
}

define i32 @src_proved_freeze_pushed_up(i32 %x, i32 %y) {
  %a = add nsw i32 %x, 1
  %f = freeze i32 %a
  %r = xor i32 %f, %y
  ret i32 %r
}
define i32 @tgt_proved_freeze_pushed_up(i32 %x, i32 %y) {
  %f = freeze i32 %x
  %a = add i32 %f, 1
  %r = xor i32 %a, %y
  ret i32 %r
}

define i8 @src_proved_frozen_poison_becomes_zero(i8 %x) {
  %f = freeze i8 poison
  %r = and i8 %f, %x
  ret i8 %r
}
define i8 @tgt_proved_frozen_poison_becomes_zero(i8 %x) {
  ret i8 0
}

define i8 @src_refuted_freeze_pushed_past_flag(i8 %x) {
  %a = add nsw i8 %x, 1
  %r = freeze i8 %a
  ret i8 %r
}
define i8 @tgt_refuted_freeze_pushed_past_flag(i8 %x) {
  %f = freeze i8 %x
  %r = add nsw i8 %f, 1
  ret i8 %r
}

define i8 @src_proved_freezes_merged(i8 %x) {
  %a = freeze i8 %x
  %b = freeze i8 %x
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_proved_freezes_merged(i8 %x) {
  ret i8 0
}

define i8 @src_refuted_freeze_split(i8 %x) {
  %a = freeze i8 %x
  %r = sub i8 %a, %a
  ret i8 %r
}
define i8 @tgt_refuted_freeze_split(i8 %x) {
  %a = freeze i8 %x
  %b = freeze i8 %x
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @src_proved_lone_freeze_chosen(i8 %x) {
  %s = shl nuw i8 %x, 1
  %f = freeze i8 %s
  %r = and i8 %f, 1
  ret i8 %r
}
define i8 @tgt_proved_lone_freeze_chosen(i8 %x) {
  ret i8 0
}

define {i8, i8} @src_refuted_shared_freeze_chosen(i8 %x) {
  %s = shl nuw i8 %x, 1
  %f = freeze i8 %s
  %b = and i8 %f, 1
  %p = insertvalue {i8, i8} poison, i8 %f, 0
  %r = insertvalue {i8, i8} %p, i8 %b, 1
  ret {i8, i8} %r
}
define {i8, i8} @tgt_refuted_shared_freeze_chosen(i8 %x) {
  %s = shl nuw i8 %x, 1
  %f = freeze i8 %s
  %r = insertvalue {i8, i8} zeroinitializer, i8 %f, 0
  ret {i8, i8} %r
}

; The freeze moves to an operand of another width.
define i1 @src_proved_freeze_before_sext(i16 %x, i16 %y) {
  %below = icmp ult i16 %x, %y
  %mask = sext i1 %below to i16
  %fixed = freeze i16 %mask
  %r = icmp ult i16 %fixed, %y
  ret i1 %r
}
define i1 @tgt_proved_freeze_before_sext(i16 %x, i16 %y) {
  %below = icmp ult i16 %x, %y
  %fixed = freeze i1 %below
  %some = icmp ne i16 %y, 0
  %clear = xor i1 %fixed, true
  %r = and i1 %clear, %some
  ret i1 %r
}

; An undef amount lets the source shift too far, but an undef word does not.
define i8 @src_proved_undef_amount(i8 %n) {
  %bit = shl i8 1, %n
  %r = shl i8 %bit, 1
  ret i8 %r
}
define i8 @tgt_proved_undef_amount(i8 %n) {
  %bit = shl i8 1, %n
  %r = add i8 %bit, %bit
  ret i8 %r
}

define i8 @src_refuted_undef_word_beside_amount(i8 %x, i8 %n) {
  %bit = shl i8 %x, %n
  %r = shl i8 %bit, 1
  ret i8 %r
}
define i8 @tgt_refuted_undef_word_beside_amount(i8 %x, i8 %n) {
  %bit = shl i8 %x, %n
  %r = add i8 %bit, %bit
  ret i8 %r
}

define float @src_refuted_one_nan_becomes_undef(float %x, float %y) {
  %r = fadd float %x, 0x7FF8000000000000
  ret float %r
}
define float @tgt_refuted_one_nan_becomes_undef(float %x, float %y) {
  %r = select i1 undef, float 0x7FF8000000000000, float 0xFFF8000000000000
  ret float %r
}

define float @src_refuted_one_zero_follows_another_argument(float %x, float %y) {
  %r = fmul nnan nsz float %x, 0.0
  %b = bitcast float %y to i32
  %z = and i32 %b, 0
  %c = bitcast float %r to i32
  %o = or i32 %c, %z
  %s = bitcast i32 %o to float
  ret float %s
}
define float @tgt_refuted_one_zero_follows_another_argument(float %x, float %y) {
  %r = call float @llvm.copysign.f32(float 0.0, float %y)
  ret float %r
}

define i32 @src_refuted_branch_on_one_zero_becomes_undef(float noundef %x, i32 %y) {
  %a = fmul nnan nsz float 1.0, 0.0
  %b = bitcast float %a to i32
  %k = icmp eq i32 %b, 0
  br i1 %k, label %t, label %f
t:
  %u = and i32 %y, 1
  ret i32 %u
f:
  %v = or i32 %y, 2
  ret i32 %v
}
define i32 @tgt_refuted_branch_on_one_zero_becomes_undef(float noundef %x, i32 %y) {
  %u = and i32 %y, 1
  %v = or i32 %y, 2
  %r = select i1 undef, i32 %u, i32 %v
  ret i32 %r
}

define half @src_refuted_one_zero_follows_masked_bits(i16 %x) {
  %m = and i16 %x, 0
  %z = bitcast i16 %m to half
  %r = fmul nnan nsz half %z, 1.0
  ret half %r
}
define half @tgt_refuted_one_zero_follows_masked_bits(i16 %x) {
  %s = and i16 %x, -32768
  %r = bitcast i16 %s to half
  ret half %r
}

define half @src_proved_nan_of_two_arguments_meets_a_third(half %x, half %y, half %z) {
  %n = fneg half %x
  %p = fmul half %y, %n
  %r = fadd half %p, %z
  ret half %r
}
define half @tgt_proved_nan_of_two_arguments_meets_a_third(half %x, half %y, half %z) {
  %p = fmul half %y, %x
  %r = fsub half %z, %p
  ret half %r
}
