declare i1 @again()
declare i32 @get()
declare void @use(i32)

define i32 @src_never_changes(i32 %x) {
entry:
  br label %loop
loop:
  %p = phi i32 [ %x, %entry ], [ %p, %loop ]
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %p
}
define i32 @tgt_never_changes(i32 %x) {
entry:
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %x
}

; %x may be poison, which undef is not.
define i32 @src_undef_input(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i32 [ %x, %then ], [ undef, %entry ]
  ret i32 %p
}
define i32 @tgt_undef_input(i1 %c, i32 %x) {
  %p = select i1 %c, i32 %x, i32 undef
  ret i32 %p
}

define i32 @src_equal_on_edge(i32 %x) {
entry:
  %c = icmp eq i32 %x, 7
  br i1 %c, label %join, label %other
other:
  call void @use(i32 %x)
  br label %join
join:
  %p = phi i32 [ 7, %entry ], [ %x, %other ]
  ret i32 %p
}
define i32 @tgt_equal_on_edge(i32 %x) {
entry:
  %c = icmp eq i32 %x, 7
  br i1 %c, label %join, label %other
other:
  call void @use(i32 %x)
  br label %join
join:
  ret i32 %x
}

define i1 @src_condition(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i1 [ true, %then ], [ false, %entry ]
  ret i1 %p
}
define i1 @tgt_condition(i1 %c) {
  ret i1 %c
}

define i32 @src_sink_in_loop(i32 %x) {
entry:
  %a = add nuw nsw i32 %x, 5
  br label %loop
loop:
  %p = phi i32 [ %a, %entry ], [ %b, %loop ]
  call void @use(i32 %p)
  %y = call i32 @get()
  %b = add nsw i32 %y, 5
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}
define i32 @tgt_sink_in_loop(i32 %x) {
entry:
  br label %loop
loop:
  %q = phi i32 [ %x, %entry ], [ %y, %loop ]
  %p = add nsw i32 %q, 5
  call void @use(i32 %p)
  %y = call i32 @get()
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}

define i32 @src_fold_into(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = call i32 @get()
  br label %join
join:
  %p = phi i32 [ %x, %then ], [ 2, %entry ]
  %r = mul i32 %p, 11
  ret i32 %r
}
define i32 @tgt_fold_into(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = call i32 @get()
  %m = mul i32 %x, 11
  br label %join
join:
  %r = phi i32 [ %m, %then ], [ 22, %entry ]
  ret i32 %r
}

define i32 @src_dead_counter() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %n, %loop ]
  %n = add i32 %i, 1
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}
define i32 @tgt_dead_counter() {
entry:
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}

; The loop has two entries, so which of its edges leads back must not depend on the swapped branch.
define half @src_loop_with_two_entries(i2 %0, i2 %1, half %2) {
  %4 = icmp ne i2 %0, %1
  br i1 %4, label %10, label %5

5:
  %6 = phi half [ 0xH0000, %3 ], [ %2, %10 ]
  %7 = sub i1 %4, true
  br i1 %7, label %8, label %10

8:
  %9 = call half @llvm.fabs.f16(half %6)
  ret half %9

10:
  br label %5
}
define half @tgt_loop_with_two_entries(i2 %0, i2 %1, half %2) {
  %4 = icmp eq i2 %0, %1
  br i1 %4, label %5, label %8

5:
  %6 = phi half [ 0xH0000, %3 ], [ %9, %8 ]
  br i1 %4, label %7, label %8

7:
  ret half %6

8:
  %9 = call half @llvm.fabs.f16(half %2)
  br label %5
}

declare half @llvm.fabs.f16(half)

define i8 @src_sink_past_poison(i8 %s, i8 %x, i8 %y) {
entry:
  switch i8 %s, label %join [ i8 0, label %a
                              i8 1, label %b ]
a:
  %p = xor i8 %x, 3
  br label %join
b:
  %q = xor i8 %y, 3
  br label %join
join:
  %r = phi i8 [ poison, %entry ], [ %p, %a ], [ %q, %b ]
  ret i8 %r
}

define i8 @tgt_sink_past_poison(i8 %s, i8 %x, i8 %y) {
entry:
  switch i8 %s, label %join [ i8 0, label %a
                              i8 1, label %b ]
a:
  br label %join
b:
  br label %join
join:
  %z = phi i8 [ poison, %entry ], [ %x, %a ], [ %y, %b ]
  %r = xor i8 %z, 3
  ret i8 %r
}
