; Wrong pairs that look right if each loop is run for one trip, or if the source goes on with what
; the target has. The last is right.
declare void @out(i8) memory(inaccessiblemem: readwrite) nounwind willreturn nofree nosync
declare void @outv(<2 x i8>) memory(inaccessiblemem: readwrite) nounwind willreturn nofree nosync
declare void @poke(ptr captures(none)) memory(argmem: readwrite) nounwind willreturn nofree nosync
declare i8 @pure(i8) memory(none) nounwind willreturn
declare noalias ptr @malloc(i64)

define i8 @src_unknown_pure_call_sunk_into_a_loop(i8 noundef %n, i8 noundef %x) {
entry:
  %f = call i8 @pure(i8 %x)
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  call void @out(i8 %f)
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  ret i8 0
}
define i8 @tgt_unknown_pure_call_sunk_into_a_loop(i8 noundef %n, i8 noundef %x) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %f = call i8 @pure(i8 %x)
  call void @out(i8 %f)
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  ret i8 0
}

define i8 @src_unknown_unordered_load_sunk_into_a_loop(i8 noundef %n, ptr noundef %p, ptr noundef %q) {
entry:
  %f = load atomic i8, ptr %p unordered, align 1
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  call void @out(i8 %f)
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  ret i8 0
}
define i8 @tgt_unknown_unordered_load_sunk_into_a_loop(i8 noundef %n, ptr noundef %p, ptr noundef %q) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %f = load atomic i8, ptr %p unordered, align 1
  call void @out(i8 %f)
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  ret i8 0
}

define i8 @src_unknown_read_after_noalias_writes(i8 noundef %n, ptr noalias noundef %p, ptr dereferenceable(1) %q) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  store i8 %i, ptr %p
  %next = add i8 %i, 1
  br label %head
exit:
  ret i8 0
}
define i8 @tgt_unknown_read_after_noalias_writes(i8 noundef %n, ptr noalias noundef %p, ptr dereferenceable(1) %q) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  store i8 %i, ptr %p
  %next = add i8 %i, 1
  br label %head
exit:
  %v = load i8, ptr %q
  ret i8 0
}

define i8 @src_unknown_noalias_read_after_calls(i8 noundef %n, ptr noalias dereferenceable(1) %p, ptr noundef %q) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  call void @poke(ptr %q)
  %next = add i8 %i, 1
  br label %head
exit:
  ret i8 0
}
define i8 @tgt_unknown_noalias_read_after_calls(i8 noundef %n, ptr noalias dereferenceable(1) %p, ptr noundef %q) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  call void @poke(ptr %q)
  %next = add i8 %i, 1
  br label %head
exit:
  %v = load i8, ptr %p
  ret i8 0
}

define i8 @src_unknown_read_after_noalias_writes_by_select(i8 noundef %n, ptr noalias noundef %p, ptr noundef %q, ptr dereferenceable(1) %z) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %j = add i8 %i, 1
  %l = icmp eq i8 %j, %n
  %r = select i1 %l, ptr %q, ptr %p
  store i8 %i, ptr %r
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  ret i8 0
}
define i8 @tgt_unknown_read_after_noalias_writes_by_select(i8 noundef %n, ptr noalias noundef %p, ptr noundef %q, ptr dereferenceable(1) %z) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %j = add i8 %i, 1
  %l = icmp eq i8 %j, %n
  %r = select i1 %l, ptr %q, ptr %p
  store i8 %i, ptr %r
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  %v = load i8, ptr %z
  ret i8 0
}

define i8 @src_unknown_scoped_load_past_declarations(i8 noundef %n, ptr noundef %p, ptr noundef %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %v = load i8, ptr %p, !alias.scope !7
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %next = add i8 %i, 1
  br label %head
exit:
  store i8 1, ptr %q, !noalias !7
  ret i8 %v
}
define i8 @tgt_unknown_scoped_load_past_declarations(i8 noundef %n, ptr noundef %p, ptr noundef %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %next = add i8 %i, 1
  br label %head
exit:
  %v = load i8, ptr %p, !alias.scope !7
  store i8 1, ptr %q, !noalias !7
  ret i8 %v
}

define i8 @src_refuted_tbaa_that_vouches_for_itself(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
entry:
  %old = load i8, ptr %q, !tbaa !3, !noundef !13
  store i8 1, ptr %p
  call void @out(i8 0)
  %v = load i8, ptr %q, !tbaa !3
  %same = icmp eq i8 %v, %old
  br i1 %same, label %again, label %exit
again:
  store i8 1, ptr %p, !tbaa !4
  br label %exit
exit:
  ret i8 %v
}
define i8 @tgt_refuted_tbaa_that_vouches_for_itself(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
entry:
  %old = load i8, ptr %q, !tbaa !3, !noundef !13
  store i8 1, ptr %p, !tbaa !4
  call void @out(i8 0)
  %v = load i8, ptr %q, !tbaa !3
  %same = icmp eq i8 %v, %old
  br i1 %same, label %again, label %exit
again:
  store i8 1, ptr %p, !tbaa !4
  br label %exit
exit:
  ret i8 %old
}

define i8 @src_refuted_tbaa_on_a_store_that_differs(ptr noundef %p, ptr noundef %q) {
entry:
  %old = load i8, ptr %q, !tbaa !3, !noundef !13
  store i8 1, ptr %p
  call void @out(i8 0)
  %v = load i8, ptr %q, !tbaa !3
  %same = icmp eq i8 %v, %old
  br i1 %same, label %again, label %exit
again:
  store i8 1, ptr %p, !tbaa !4
  br label %exit
exit:
  ret i8 %v
}
define i8 @tgt_refuted_tbaa_on_a_store_that_differs(ptr noundef %p, ptr noundef %q) {
entry:
  %old = load i8, ptr %q, !tbaa !3, !noundef !13
  store i8 2, ptr %p, !tbaa !4
  store i8 1, ptr %p, !tbaa !4
  call void @out(i8 0)
  %v = load i8, ptr %q, !tbaa !3
  %same = icmp eq i8 %v, %old
  br i1 %same, label %again, label %exit
again:
  store i8 1, ptr %p, !tbaa !4
  br label %exit
exit:
  ret i8 %old
}

define i8 @src_unknown_lives_that_met_in_a_trip(i8 noundef %n) {
entry:
  %a = alloca i8
  %b = alloca i8
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %a)
  %next = add i8 %i, 1
  br label %head
exit:
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  %e = icmp eq ptr %a, %b
  %r = zext i1 %e to i8
  ret i8 %r
}
define i8 @tgt_unknown_lives_that_met_in_a_trip(i8 noundef %n) {
entry:
  %a = alloca i8
  %b = alloca i8
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  %next = add i8 %i, 1
  br label %head
exit:
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  %e = icmp eq ptr %a, %b
  %r = zext i1 %e to i8
  ret i8 %r
}

define i8 @src_refuted_alloca_after_a_loop(i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  call void @out(i8 %i)
  %next = add i8 %i, 1
  br label %head
exit:
  %a = alloca i8
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_refuted_alloca_after_a_loop(i8 noundef %n) {
entry:
  %a = alloca i8
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  store i8 poison, ptr %a
  call void @out(i8 %i)
  %next = add i8 %i, 1
  br label %head
exit:
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @src_unknown_tied_lanes_in_a_phi(i8 noundef %n) {
entry:
  %t = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %s = phi <2 x i8> [ %t, %entry ], [ %s, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  call void @outv(<2 x i8> %s)
  %next = add i8 %i, 1
  br label %head
exit:
  ret i8 0
}
define i8 @tgt_unknown_tied_lanes_in_a_phi(i8 noundef %n) {
entry:
  %t = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %s = phi <2 x i8> [ %t, %entry ], [ %s, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  %m = shufflevector <2 x i8> %s, <2 x i8> %s, <2 x i32> <i32 0, i32 3>
  call void @outv(<2 x i8> %m)
  %next = add i8 %i, 1
  br label %head
exit:
  ret i8 0
}

define void @src_refuted_tied_lanes_in_memory(ptr noundef %p, ptr noundef %q) {
entry:
  %t = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  store <2 x i8> %t, ptr %p
  store i8 0, ptr %q
  %s = load <2 x i8>, ptr %p
  call void @outv(<2 x i8> %s)
  ret void
}
define void @tgt_refuted_tied_lanes_in_memory(ptr noundef %p, ptr noundef %q) {
entry:
  %t = select i1 undef, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)
  store <2 x i8> %t, ptr %p
  store i8 0, ptr %q
  %s = load <2 x i8>, ptr %p
  %m = shufflevector <2 x i8> %s, <2 x i8> %s, <2 x i32> <i32 0, i32 3>
  call void @outv(<2 x i8> %m)
  ret void
}

define i8 @src_unknown_padding_read_twice(i8 noundef %n, ptr noundef %p, ptr noundef %q) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  store i8 2, ptr %p
  store i8 3, ptr %q
  %s = load i1, ptr %p
  %d = and i1 %s, false
  %z = zext i1 %d to i8
  call void @out(i8 %z)
  %next = add i8 %i, 1
  br label %head
exit:
  ret i8 0
}
define i8 @tgt_unknown_padding_read_twice(i8 noundef %n, ptr noundef %p, ptr noundef %q) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  store i8 2, ptr %p
  store i8 3, ptr %q
  %s = load i1, ptr %p
  %d = xor i1 %s, %s
  %z = zext i1 %d to i8
  call void @out(i8 %z)
  %next = add i8 %i, 1
  br label %head
exit:
  ret i8 0
}

define i8 @src_refuted_allocation_after_a_loop(i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  %next = add i8 %i, 1
  br label %head
exit:
  %m = call ptr @malloc(i64 1)
  %s = load i8, ptr %m
  %d = mul i8 %s, 2
  ret i8 %d
}
define i8 @tgt_refuted_allocation_after_a_loop(i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %exit
body:
  %next = add i8 %i, 1
  br label %head
exit:
  %m = call ptr @malloc(i64 1)
  %s = load i8, ptr %m
  %d = add i8 %s, %s
  ret i8 %d
}

define i8 @src_refuted_stack_restored_before_a_load() {
entry:
  %sp = call ptr @llvm.stacksave.p0()
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @out(i8 0)
  %v = load i8, ptr %a
  ret i8 0
}
define i8 @tgt_refuted_stack_restored_before_a_load() {
entry:
  %sp = call ptr @llvm.stacksave.p0()
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.stackrestore.p0(ptr %sp)
  call void @out(i8 0)
  %v = load i8, ptr %a
  ret i8 0
}

define i8 @src_refuted_promoted_by_a_tbaa_that_is_not_used(i8 noundef %n, ptr dereferenceable(1) %p, ptr noundef %q, i1 noundef %c) {
entry:
  %e = icmp eq ptr %p, %q
  %z = select i1 %e, i8 2, i8 1
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %join ]
  %w = load i8, ptr %q, !tbaa !4
  call void @out(i8 %w)
  store i8 1, ptr %q, !tbaa !4
  br i1 %c, label %yes, label %no
yes:
  %s = load i8, ptr %p, !tbaa !3
  %t = add i8 %s, 1
  store i8 %t, ptr %p, !tbaa !3
  br label %join
no:
  br label %join
join:
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  store i8 0, ptr %p
  store i8 0, ptr %q
  ret i8 0
}
define i8 @tgt_refuted_promoted_by_a_tbaa_that_is_not_used(i8 noundef %n, ptr dereferenceable(1) %p, ptr noundef %q, i1 noundef %c) {
entry:
  %e = icmp eq ptr %p, %q
  %z = select i1 %e, i8 2, i8 1
  %v0 = load i8, ptr %p
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %join ]
  %s = phi i8 [ %v0, %entry ], [ %u, %join ]
  %w = load i8, ptr %q, !tbaa !4
  call void @out(i8 %w)
  store i8 %z, ptr %q, !tbaa !4
  br i1 %c, label %yes, label %no
yes:
  %t = add i8 %s, 1
  br label %join
no:
  br label %join
join:
  %u = phi i8 [ %t, %yes ], [ %s, %no ]
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  store i8 0, ptr %p
  store i8 0, ptr %q
  ret i8 0
}

define i8 @src_refuted_pure_call_that_suits_one_arm(i1 noundef %c, i8 noundef %y, i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %join ]
  br i1 %c, label %then, label %else
then:
  %a = call i8 @pure(i8 7)
  br label %join
else:
  %b = call i8 @pure(i8 7)
  br label %join
join:
  %r = phi i8 [ %a, %then ], [ %b, %else ]
  call void @out(i8 %r)
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  ret i8 0
}
define i8 @tgt_refuted_pure_call_that_suits_one_arm(i1 noundef %c, i8 noundef %y, i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %join ]
  %x = select i1 %c, i8 7, i8 %y
  %r = call i8 @pure(i8 %x)
  br label %join
join:
  call void @out(i8 %r)
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  ret i8 0
}

define i8 @src_proved_promoted_by_tbaa(i8 noundef %n, ptr noundef %p, ptr noundef %q) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %s = load i8, ptr %p, !tbaa !3
  %t = add i8 %s, 1
  store i8 %t, ptr %p, !tbaa !3
  %w = load i8, ptr %q, !tbaa !4
  %x = add i8 %w, %t
  store i8 %x, ptr %q, !tbaa !4
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  ret i8 0
}
define i8 @tgt_proved_promoted_by_tbaa(i8 noundef %n, ptr noundef %p, ptr noundef %q) {
entry:
  %v0 = load i8, ptr %p, !tbaa !3
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %s = phi i8 [ %v0, %entry ], [ %t, %head ]
  %t = add i8 %s, 1
  %w = load i8, ptr %q, !tbaa !4
  %x = add i8 %w, %t
  store i8 %x, ptr %q, !tbaa !4
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %exit
exit:
  store i8 %t, ptr %p, !tbaa !3
  ret i8 0
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
!13 = !{}
