; Aliasing metadata on accesses that are moved, merged or renumbered.

@table = constant { [3 x ptr] } zeroinitializer
@tables = constant { [3 x ptr], [3 x ptr] } zeroinitializer

define i8 @src_proved_past_another_type(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !10
  store i8 2, ptr %q, !tbaa !11
  %r = load i8, ptr %p, !tbaa !10
  ret i8 %r
}
define i8 @tgt_proved_past_another_type(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !10
  store i8 2, ptr %q, !tbaa !11
  ret i8 1
}

define i8 @src_refuted_past_a_char(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !10
  store i8 2, ptr %q, !tbaa !12
  %r = load i8, ptr %p, !tbaa !10
  ret i8 %r
}
define i8 @tgt_refuted_past_a_char(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !10
  store i8 2, ptr %q, !tbaa !12
  ret i8 1
}

define i8 @src_proved_past_another_field(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !13
  store i8 2, ptr %q, !tbaa !14
  %r = load i8, ptr %p, !tbaa !13
  ret i8 %r
}
define i8 @tgt_proved_past_another_field(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !13
  store i8 2, ptr %q, !tbaa !14
  ret i8 1
}

define i8 @src_refuted_past_the_type_of_a_field(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !13
  store i8 2, ptr %q, !tbaa !10
  %r = load i8, ptr %p, !tbaa !13
  ret i8 %r
}
define i8 @tgt_refuted_past_the_type_of_a_field(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !13
  store i8 2, ptr %q, !tbaa !10
  ret i8 1
}

define i8 @src_refuted_past_another_root(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !10
  store i8 2, ptr %q, !tbaa !15
  %r = load i8, ptr %p, !tbaa !10
  ret i8 %r
}
define i8 @tgt_refuted_past_another_root(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !10
  store i8 2, ptr %q, !tbaa !15
  ret i8 1
}

define i8 @src_proved_merged_to_the_common_type(ptr %p, i1 %c) {
  br i1 %c, label %t, label %e
t:
  %a = load i8, ptr %p, !tbaa !13
  ret i8 %a
e:
  %b = load i8, ptr %p, !tbaa !14
  ret i8 %b
}
define i8 @tgt_proved_merged_to_the_common_type(ptr %p, i1 %c) {
  %r = load i8, ptr %p, !tbaa !10
  ret i8 %r
}

define i8 @src_unknown_merged_to_one_of_the_two(ptr %p, i1 %c) {
  br i1 %c, label %t, label %e
t:
  %a = load i8, ptr %p, !tbaa !13
  ret i8 %a
e:
  %b = load i8, ptr %p, !tbaa !14
  ret i8 %b
}
define i8 @tgt_unknown_merged_to_one_of_the_two(ptr %p, i1 %c) {
  %r = load i8, ptr %p, !tbaa !13
  ret i8 %r
}

define i8 @src_unknown_type_narrowed(ptr %p) {
  %r = load i8, ptr %p, !tbaa !12
  ret i8 %r
}
define i8 @tgt_unknown_type_narrowed(ptr %p) {
  %r = load i8, ptr %p, !tbaa !10
  ret i8 %r
}

define i8 @src_unknown_type_made_constant(ptr %p) {
  %r = load i8, ptr %p, !tbaa !10
  ret i8 %r
}
define i8 @tgt_unknown_type_made_constant(ptr %p) {
  %r = load i8, ptr %p, !tbaa !16
  ret i8 %r
}

define void @src_proved_stores_merged(ptr %p) {
  store i8 0, ptr %p, !tbaa !10
  %q = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %q, !tbaa !10
  ret void
}
define void @tgt_proved_stores_merged(ptr %p) {
  store i16 0, ptr %p, align 1, !tbaa !10
  ret void
}

define void @src_unknown_stores_of_two_types_merged(ptr %p) {
  store i8 0, ptr %p, !tbaa !10
  %q = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %q, !tbaa !11
  ret void
}
define void @tgt_unknown_stores_of_two_types_merged(ptr %p) {
  store i16 0, ptr %p, align 1, !tbaa !10
  ret void
}

define void @src_proved_copy_of_one_field(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false), !tbaa.struct !17
  ret void
}
define void @tgt_proved_copy_of_one_field(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false), !tbaa !10
  ret void
}

define void @src_unknown_copy_of_another_field(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false), !tbaa.struct !17
  ret void
}
define void @tgt_unknown_copy_of_another_field(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false), !tbaa !11
  ret void
}

define i8 @src_proved_scopes_renumbered(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !30
  store i8 2, ptr %q, !noalias !30
  %r = load i8, ptr %p, !alias.scope !30
  ret i8 %r
}
define i8 @tgt_proved_scopes_renumbered(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !33
  store i8 2, ptr %q, !noalias !33
  ret i8 1
}

define i8 @src_refuted_apart_from_one_scope_of_two(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !32
  store i8 2, ptr %q, !noalias !30
  %r = load i8, ptr %p, !alias.scope !32
  ret i8 %r
}
define i8 @tgt_refuted_apart_from_one_scope_of_two(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !32
  store i8 2, ptr %q, !noalias !30
  ret i8 1
}

define i8 @src_proved_in_more_scopes(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !30
  store i8 2, ptr %q, !noalias !32
  %r = load i8, ptr %p, !alias.scope !30
  ret i8 %r
}
define i8 @tgt_proved_in_more_scopes(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !32
  store i8 2, ptr %q, !noalias !32
  %r = load i8, ptr %p, !alias.scope !32
  ret i8 %r
}

define i8 @src_unknown_in_fewer_scopes(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !32
  store i8 2, ptr %q, !noalias !30
  %r = load i8, ptr %p, !alias.scope !32
  ret i8 %r
}
define i8 @tgt_unknown_in_fewer_scopes(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !30
  store i8 2, ptr %q, !noalias !30
  %r = load i8, ptr %p, !alias.scope !30
  ret i8 %r
}

define void @src_proved_scope_declared_on_each_trip(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !30)
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !alias.scope !30
  store i8 %v, ptr %b, !noalias !30
  %j = add i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %end, label %loop
end:
  ret void
}
define void @tgt_proved_scope_declared_on_each_trip(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !30)
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !alias.scope !30
  store i8 %v, ptr %b, !noalias !30
  %j = add i64 1, %i
  %c = icmp eq i64 %j, %n
  br i1 %c, label %end, label %loop
end:
  ret void
}

define void @src_unknown_declaration_hoisted(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !30)
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !alias.scope !30
  store i8 %v, ptr %b, !noalias !30
  %j = add i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %end, label %loop
end:
  ret void
}
define void @tgt_unknown_declaration_hoisted(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !30)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !alias.scope !30
  store i8 %v, ptr %b, !noalias !30
  %j = add i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %end, label %loop
end:
  ret void
}

define void @src_proved_load_hoisted(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %v = load i8, ptr %p, !tbaa !10
  %b = getelementptr i8, ptr %q, i64 %i
  store i8 %v, ptr %b, !tbaa !11
  %j = add i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %end, label %loop
end:
  ret void
}
define void @tgt_proved_load_hoisted(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  %v = load i8, ptr %p, !tbaa !10
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %b = getelementptr i8, ptr %q, i64 %i
  store i8 %v, ptr %b, !tbaa !11
  %j = add i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %end, label %loop
end:
  ret void
}

define ptr @src_proved_whole_range_respelled() {
  ret ptr getelementptr inbounds inrange(-8, 16) ({ [3 x ptr] }, ptr @table, i32 0, i32 0, i32 1)
}
define ptr @tgt_proved_whole_range_respelled() {
  ret ptr getelementptr inbounds inrange(-8, 16) (i8, ptr @table, i64 8)
}

define ptr @src_unsupported_range_gained() {
  ret ptr getelementptr inbounds (i8, ptr @table, i64 8)
}
define ptr @tgt_unsupported_range_gained() {
  ret ptr getelementptr inbounds inrange(-8, 16) (i8, ptr @table, i64 8)
}

define ptr @src_unsupported_range_of_a_part() {
  ret ptr getelementptr inbounds inrange(-8, 16) (i8, ptr @tables, i64 8)
}
define ptr @tgt_unsupported_range_of_a_part() {
  ret ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @tables, i64 8)
}

declare ptr @fresh()

define ptr @src_proved_result_gains_noalias() {
  %p = call noalias ptr @fresh()
  ret ptr %p
}
define noalias ptr @tgt_proved_result_gains_noalias() {
  %p = call noalias ptr @fresh()
  ret ptr %p
}

define ptr @src_unsupported_kept_result_gains_noalias(ptr %q) {
  %p = call noalias ptr @fresh()
  store ptr %p, ptr %q
  ret ptr %p
}
define noalias ptr @tgt_unsupported_kept_result_gains_noalias(ptr %q) {
  %p = call noalias ptr @fresh()
  store ptr %p, ptr %q
  ret ptr %p
}

define <2 x i8> @src_unsupported_returned_at_another_type(<1 x i16> %x) {
  ret <2 x i8> zeroinitializer
}
define <2 x i8> @tgt_unsupported_returned_at_another_type(<1 x i16> returned %x) {
  ret <2 x i8> zeroinitializer
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"other root"}
!6 = !{!"float", !5, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!1, !1, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!6, !6, i64 0}
!16 = !{!2, !2, i64 0, i64 1}
!17 = !{i64 0, i64 1, !10}
!20 = distinct !{!20, !"domain"}
!21 = distinct !{!21, !20, !"a"}
!22 = distinct !{!22, !20, !"b"}
!23 = distinct !{!23, !"domain"}
!24 = distinct !{!24, !23, !"a"}
!30 = !{!21}
!32 = !{!21, !22}
!33 = !{!24}

define float @src_proved_memory_given_a_new_type(ptr %p) {
  store i32 1, ptr %p, !tbaa !10
  store float 2.0, ptr %p, !tbaa !11
  %v = load float, ptr %p, !tbaa !11
  ret float %v
}
define float @tgt_proved_memory_given_a_new_type(ptr %p) {
  store float 2.0, ptr %p, !tbaa !11
  ret float 2.0
}

define float @src_unknown_new_type_is_not_undefined(ptr %p) {
  store i32 1, ptr %p, !tbaa !10
  store float 2.0, ptr %p, !tbaa !11
  %v = load float, ptr %p, !tbaa !11
  ret float %v
}
define float @tgt_unknown_new_type_is_not_undefined(ptr %p) {
  store i32 1, ptr %p, !tbaa !10
  store float 2.0, ptr %p, !tbaa !11
  %v = load float, ptr %p, !tbaa !11
  ret float 0.0
}
