declare void @use(i32)
declare i1 @again()

; An odd sum has terms that differ.
define i1 @src_constant_on_path(i32 noundef %x, i32 noundef %y) {
  %sum = add i32 %x, %y
  %c = icmp eq i32 %sum, 5
  br i1 %c, label %then, label %else
then:
  %r = icmp eq i32 %x, %y
  ret i1 %r
else:
  ret i1 true
}
define i1 @tgt_constant_on_path(i32 noundef %x, i32 noundef %y) {
  %sum = add i32 %x, %y
  %c = icmp eq i32 %sum, 5
  br i1 %c, label %then, label %else
then:
  ret i1 false
else:
  ret i1 true
}

; Each way into the loop's header has tested the counter.
define i1 @src_across_a_loop(i32 %start, i32 %end) {
entry:
  %empty = icmp eq i32 %start, %end
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %r = icmp eq i32 %i, %end
  %z = zext i1 %r to i32
  call void @use(i32 %z)
  %next = add i32 %i, 3
  %done = icmp eq i32 %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret i1 true
}
define i1 @tgt_across_a_loop(i32 %start, i32 %end) {
entry:
  %empty = icmp eq i32 %start, %end
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  call void @use(i32 0)
  %next = add i32 %i, 3
  %done = icmp eq i32 %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret i1 true
}

define i32 @src_counters_in_step(i32 noundef %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %i1, %loop ]
  %j = phi i32 [ %start, %entry ], [ %j1, %loop ]
  call void @use(i32 %i)
  %i1 = add i32 %i, 2
  %j1 = add i32 %j, 2
  %more = call i1 @again()
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %j
}
define i32 @tgt_counters_in_step(i32 noundef %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %i1, %loop ]
  call void @use(i32 %i)
  %i1 = add i32 %i, 2
  %more = call i1 @again()
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

define i32 @src_cases_agree_with_default(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 2, label %join
    i32 7, label %seven
  ]
seven:
  br label %join
other:
  %sum = add i32 %x, 5
  br label %join
join:
  %r = phi i32 [ 7, %entry ], [ 12, %seven ], [ %sum, %other ]
  ret i32 %r
}
define i32 @tgt_cases_agree_with_default(i32 %x) {
  %r = add i32 %x, 5
  ret i32 %r
}

define void @src_dead_case(i32 %x) {
  %even = shl i32 %x, 1
  switch i32 %even, label %exit [
    i32 3, label %never
    i32 4, label %four
  ]
never:
  call void @use(i32 3)
  br label %exit
four:
  call void @use(i32 4)
  br label %exit
exit:
  ret void
}
define void @tgt_dead_case(i32 %x) {
  %even = shl i32 %x, 1
  switch i32 %even, label %exit [
    i32 4, label %four
  ]
four:
  call void @use(i32 4)
  br label %exit
exit:
  ret void
}

define i32 @src_switch_is_arithmetic(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 1, label %b
    i32 0, label %a
    i32 2, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ -1, %entry ], [ 10, %a ], [ 17, %b ], [ 24, %c ]
  ret i32 %r
}
define i32 @tgt_switch_is_arithmetic(i32 %x) {
  %m = mul i32 %x, 7
  %a = add i32 %m, 10
  %c = icmp ult i32 %x, 3
  %r = select i1 %c, i32 %a, i32 -1
  ret i32 %r
}

define i32 @src_diamond_is_arithmetic(i1 %c) {
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %r = phi i32 [ 1, %a ], [ 0, %b ]
  ret i32 %r
}
define i32 @tgt_diamond_is_arithmetic(i1 %c) {
  %r = zext i1 %c to i32
  ret i32 %r
}

; The arms are empty, but one phi tells them apart.
define float @src_branch_is_not_idle(i1 %c, float %x, float %y) {
entry:
  br i1 %c, label %a, label %join
a:
  br label %join
join:
  %r = phi float [ %x, %a ], [ %y, %entry ]
  ret float %r
}

; The product can be followed only once its other user is gone.
define i8 @src_tried_again_without_other_users(i1 %c, i8 %x) {
entry:
  br label %loop
loop:
  %p = phi i8 [ 0, %entry ], [ %m, %loop ]
  %m = mul i8 %p, %x
  br i1 %c, label %loop, label %exit
exit:
  %z = xor i8 %m, %m
  %r = or i8 %p, %z
  ret i8 %r
}

define i8 @tgt_tried_again_without_other_users(i1 %c, i8 %x) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret i8 0
}

; What dies with the phi is part of its proof, and the shift does so only once the compare is gone.
define i8 @src_tried_again_from_nothing(i8 %x) {
entry:
  br label %outer
outer:
  %p = phi i8 [ 0, %entry ], [ %rest, %latch ]
  br label %inner
inner:
  %differs = icmp ne i8 %x, %p
  %shifted = lshr i8 -127, %x
  %never = icmp ult i8 %shifted, 0
  store i1 %never, ptr @flag
  br i1 %differs, label %inner, label %latch
latch:
  %rest = urem i8 %shifted, -127
  br label %outer
}

define i8 @tgt_tried_again_from_nothing(i8 %x) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %differs = icmp ne i8 %x, 0
  store i1 false, ptr @flag
  br i1 %differs, label %inner, label %latch
latch:
  br label %outer
}

@flag = external global i1
