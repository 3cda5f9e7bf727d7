declare void @use(i32)
declare void @test(i1)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @may_loop(i32) nounwind memory(none)

define i32 @src_branch_on_not(i1 %c) {
  %n = xor i1 %c, true
  br i1 %n, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt_branch_on_not(i1 %c) {
  br i1 %c, label %b, label %a
a:
  ret i32 1
b:
  ret i32 2
}

define i32 @src_dead_block(i1 %c, i32 %x) {
entry:
  br i1 %c, label %again, label %exit
again:
  br i1 %c, label %exit, label %never
never:
  call void @use(i32 %x)
  br label %exit
exit:
  %p = phi i32 [ %x, %entry ], [ %x, %again ], [ 9, %never ]
  ret i32 %p
}
define i32 @tgt_dead_block(i1 %c, i32 %x) {
  ret i32 %x
}

define void @src_invert_with_users(i32 %x, i32 %y) {
  %c = icmp ult i32 %x, %y
  %n = xor i1 %c, true
  call void @test(i1 %n)
  br i1 %c, label %a, label %b
a:
  ret void
b:
  ret void
}
define void @tgt_invert_with_users(i32 %x, i32 %y) {
  %c = icmp uge i32 %x, %y
  call void @test(i1 %c)
  br i1 %c, label %b, label %a
a:
  ret void
b:
  ret void
}

define void @src_unused_calls(i32 %x) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @may_loop(i32 %x)
  call void @llvm.assume(i1 true)
  ret void
}
define void @tgt_unused_calls(i32 %x) {
  %b = call i32 @may_loop(i32 %x)
  ret void
}

; The call may exit, so it and the store before it stay.
define void @src_before_unreachable(ptr %p) {
  store i32 1, ptr %p
  call void @use(i32 0)
  store i32 2, ptr %p
  unreachable
}
define void @tgt_before_unreachable(ptr %p) {
  store i32 1, ptr %p
  call void @use(i32 0)
  unreachable
}

define void @src_assumed_twice(i1 %c) {
  call void @llvm.assume(i1 %c)
  call void @use(i32 0)
  call void @llvm.assume(i1 %c)
  ret void
}
define void @tgt_assumed_twice(i1 %c) {
  call void @llvm.assume(i1 %c)
  call void @use(i32 0)
  ret void
}

define void @src_common_drops_flags(i32 %x, i32 %y) {
  %a = add nuw nsw i32 %x, %y
  call void @use(i32 %a)
  %b = add nsw i32 %y, %x
  call void @use(i32 %b)
  ret void
}
define void @tgt_common_drops_flags(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  call void @use(i32 %a)
  call void @use(i32 %a)
  ret void
}

define void @src_common_needs_dominance(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %a, label %b
a:
  %p = udiv i32 %x, %y
  call void @use(i32 %p)
  br label %b
b:
  %q = udiv i32 %x, %y
  call void @use(i32 %q)
  ret void
}

define i32 @src_constants(i32 %x) {
  %a = mul i32 6, 7
  %b = xor i32 %a, %x
  ret i32 %b
}
define i32 @tgt_constants(i32 %x) {
  %b = xor i32 %x, 42
  ret i32 %b
}

define i32 @src_undef_operand(i32 %x) {
  %a = and i32 %x, undef
  ret i32 %a
}
define i32 @tgt_undef_operand(i32 %x) {
  ret i32 0
}

define void @src_either_way(i32 %x) {
  %c = icmp ult i32 %x, 7
  br i1 %c, label %a, label %a
a:
  ret void
}
define void @tgt_either_way(i32 %x) {
  ret void
}

define i32 @src_known_here(i32 %x) {
  %c = icmp eq i32 %x, 7
  br i1 %c, label %a, label %b
a:
  ret i32 %x
b:
  ret i32 0
}
define i32 @tgt_known_here(i32 %x) {
  %c = icmp eq i32 %x, 7
  br i1 %c, label %a, label %b
a:
  ret i32 7
b:
  ret i32 0
}

define void @src_scope_of_dead_code(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i8 0, ptr %p, !alias.scope !0
  br i1 false, label %never, label %exit
never:
  store i8 1, ptr %q, !noalias !0
  br label %exit
exit:
  ret void
}
define void @tgt_scope_of_dead_code(ptr %p, ptr %q) {
  store i8 0, ptr %p, !alias.scope !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}

define i64 @src_expectation_stays(i1 %c) {
  %z = zext i1 %c to i64
  %r = call i64 @llvm.expect.i64(i64 %z, i64 0)
  ret i64 %r
}

define void @src_test_stays_on_next_value(i32 %start) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %next, %loop ]
  call void @use(i32 %x)
  %next = lshr i32 %x, 7
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @src_heart_keeps_its_block() convergent {
entry:
  %t = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %u = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %t) ]
  call void @use(i32 0) convergent [ "convergencectrl"(token %u) ]
  br i1 false, label %loop, label %exit
exit:
  ret void
}
define void @tgt_heart_keeps_its_block() convergent {
entry:
  %t = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %u = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %t) ]
  call void @use(i32 0) convergent [ "convergencectrl"(token %u) ]
  ret void
}

declare void @told(i1)

; The call is right after the branch only once its block has been merged.
define void @src_looked_at_again_after_a_merge(i1 %c) {
entry:
  br i1 %c, label %first, label %exit
first:
  br label %second
second:
  call void @told(i1 %c)
  br label %exit
exit:
  br i1 true, label %done, label %never
never:
  unreachable
done:
  ret void
}

define void @tgt_looked_at_again_after_a_merge(i1 %c) {
entry:
  br i1 %c, label %first, label %exit
first:
  call void @told(i1 true)
  br label %exit
exit:
  ret void
}
