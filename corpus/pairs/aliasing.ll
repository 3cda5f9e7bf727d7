; What noalias arguments, alias scopes and lifetimes forbid a target to do.

@table = constant [2 x i8] c"ab"
@declared = external global i32
@defined = global i32 0

declare void @run()
declare void @note(ptr readnone) memory(inaccessiblemem: readwrite)

define void @src_unknown_new_read_of_noalias_after_call(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  call void @run()
  ret void
}
define void @tgt_unknown_new_read_of_noalias_after_call(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  call void @run()
  %v = load i8, ptr %p
  ret void
}

define void @src_unknown_new_read_of_noalias_beside_write(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %q
  ret void
}
define void @tgt_unknown_new_read_of_noalias_beside_write(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  %v = load i8, ptr %p
  store i8 1, ptr %q
  ret void
}

define void @src_unknown_new_read_beside_write_of_noalias(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_unknown_new_read_beside_write_of_noalias(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  %v = load i8, ptr %q
  store i8 1, ptr %p
  ret void
}

define void @src_proved_new_read_of_noalias_alone(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_proved_new_read_of_noalias_alone(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  %v = load i16, ptr %p, align 1
  store i8 1, ptr %p
  ret void
}

define void @src_proved_new_read_of_constant(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_proved_new_read_of_constant(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  %v = load i8, ptr @table
  store i8 1, ptr %p
  ret void
}

define void @src_proved_read_of_noalias_narrowed(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %q
  %v = load i16, ptr %p, align 1
  ret void
}
define void @tgt_proved_read_of_noalias_narrowed(ptr noalias dereferenceable(2) %p, ptr dereferenceable(1) %q) {
  %v = load i8, ptr %p
  store i8 1, ptr %q
  ret void
}

define void @src_unknown_both_of_the_writes_that_a_freeze_picks(ptr noalias %p) {
  %f = freeze i1 poison
  %i = zext i1 %f to i64
  %a = getelementptr i8, ptr %p, i64 %i
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %a, i64 1, i1 false)
  ret void
}
define void @tgt_unknown_both_of_the_writes_that_a_freeze_picks(ptr noalias %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 2, i1 false)
  ret void
}

define void @src_proved_one_of_the_writes_that_a_freeze_picks(ptr noalias %p) {
  %f = freeze i1 poison
  %i = zext i1 %f to i64
  %a = getelementptr i8, ptr %p, i64 %i
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %a, i64 1, i1 false)
  ret void
}
define void @tgt_proved_one_of_the_writes_that_a_freeze_picks(ptr noalias %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}

define void @src_unknown_new_write_of_declared_global() {
  ret void
}
define void @tgt_unknown_new_write_of_declared_global() {
  call void @llvm.memmove.p0.p0.i64(ptr @declared, ptr @declared, i64 4, i1 false)
  ret void
}

define void @src_proved_new_write_of_defined_global() {
  ret void
}
define void @tgt_proved_new_write_of_defined_global() {
  call void @llvm.memmove.p0.p0.i64(ptr @defined, ptr @defined, i64 4, i1 false)
  ret void
}

define void @src_unknown_callee_may_see_one_address_twice() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @note(ptr %a)
  call void @note(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}
define void @tgt_unknown_callee_may_see_one_address_twice() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @note(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @note(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

define void @src_proved_shorter_lives_still_overlap() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @note(ptr %a)
  call void @note(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}
define void @tgt_proved_shorter_lives_still_overlap() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @note(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @note(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

define void @src_unknown_scope_declared_once_for_all_trips(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %n, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %n = add i64 %i, 1
  %from = getelementptr i8, ptr %p, i64 %i
  %to = getelementptr i8, ptr %p, i64 %n
  %v = load i8, ptr %from, !alias.scope !0
  store i8 %v, ptr %to, !noalias !0
  %again = icmp ult i64 %n, 2
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_unknown_scope_declared_once_for_all_trips(ptr %p) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %n, %loop ]
  %n = add i64 %i, 1
  %from = getelementptr i8, ptr %p, i64 %i
  %to = getelementptr i8, ptr %p, i64 %n
  %v = load i8, ptr %from, !alias.scope !0
  store i8 %v, ptr %to, !noalias !0
  %again = icmp ult i64 %n, 2
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @src_proved_scope_declared_for_each_trip(ptr %p) {
entry:
  %dead = add i8 1, 2
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %n, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %n = add i64 %i, 1
  %from = getelementptr i8, ptr %p, i64 %i
  %to = getelementptr i8, ptr %p, i64 %n
  %v = load i8, ptr %from, !alias.scope !0
  store i8 %v, ptr %to, !noalias !0
  %again = icmp ult i64 %n, 2
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_scope_declared_for_each_trip(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %n, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %n = add i64 %i, 1
  %from = getelementptr i8, ptr %p, i64 %i
  %to = getelementptr i8, ptr %p, i64 %n
  %v = load i8, ptr %from, !alias.scope !0
  store i8 %v, ptr %to, !noalias !0
  %again = icmp ult i64 %n, 2
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @src_proved_unused_scope_dropped(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %n, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %n = add i64 %i, 1
  %from = getelementptr i8, ptr %p, i64 %i
  %to = getelementptr i8, ptr %p, i64 %n
  %v = load i8, ptr %from, !alias.scope !0
  store i8 %v, ptr %to, !noalias !0
  %again = icmp ult i64 %n, 2
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_unused_scope_dropped(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %n, %loop ]
  %n = add i64 %i, 1
  %from = getelementptr i8, ptr %p, i64 %i
  %to = getelementptr i8, ptr %p, i64 %n
  %v = load i8, ptr %from, !alias.scope !0
  store i8 %v, ptr %to
  %again = icmp ult i64 %n, 2
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @src_unsupported_loop_becomes_parallel(ptr %p) {
entry:
  br label %loop
loop:
  %v = load i1, ptr %p, !llvm.access.group !3
  br i1 %v, label %loop, label %done, !llvm.loop !5
done:
  ret void
}
define void @tgt_unsupported_loop_becomes_parallel(ptr %p) {
entry:
  br label %loop
loop:
  %v = load i1, ptr %p, !llvm.access.group !3
  br i1 %v, label %loop, label %done, !llvm.loop !6
done:
  ret void
}

define void @src_unsupported_access_joins_parallel_group(ptr %p) {
entry:
  br label %loop
loop:
  %v = load i1, ptr %p, !llvm.access.group !4
  br i1 %v, label %loop, label %done, !llvm.loop !6
done:
  ret void
}
define void @tgt_unsupported_access_joins_parallel_group(ptr %p) {
entry:
  br label %loop
loop:
  %v = load i1, ptr %p, !llvm.access.group !3
  br i1 %v, label %loop, label %done, !llvm.loop !6
done:
  ret void
}

define void @src_proved_same_parallel_loop(ptr %p) {
entry:
  br label %loop
loop:
  %v = load i1, ptr %p, !llvm.access.group !3
  br i1 %v, label %loop, label %done, !llvm.loop !6
done:
  ret void
}
define void @tgt_proved_same_parallel_loop(ptr %p) {
entry:
  br label %loop
loop:
  %v = load i1, ptr %p, !llvm.access.group !3
  br i1 %v, label %loop, label %done, !llvm.loop !6
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = distinct !{}
!4 = distinct !{}
!5 = distinct !{!5}
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.parallel_accesses", !3}
