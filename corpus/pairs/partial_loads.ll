; Loads that are forwarded, moved or merged, and stores that are merged. Each pair has calls enough
; to be proved by parts.
target triple = "x86_64-unknown-linux-gnu"

declare void @look(ptr)
declare void @tick()
declare void @take(ptr byval({ i32, i32 }))
declare noalias ptr @malloc(i64)
declare i64 @strlen(ptr)

define i32 @src_proved_load_through_a_phi(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
entry:
  call void @tick()
  br i1 %c, label %stored, label %loaded
stored:
  %p4 = getelementptr i8, ptr %p, i64 4
  store i32 7, ptr %p4
  store i32 1, ptr %p
  br label %join
loaded:
  br label %join
join:
  %r = phi ptr [ %p, %stored ], [ %q, %loaded ]
  %r4 = getelementptr i8, ptr %r, i64 4
  %v = load i32, ptr %r4
  call void @look(ptr %r)
  ret i32 %v
}
define i32 @tgt_proved_load_through_a_phi(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
entry:
  call void @tick()
  br i1 %c, label %stored, label %loaded
stored:
  %p4 = getelementptr i8, ptr %p, i64 4
  store i32 7, ptr %p4
  store i32 1, ptr %p
  br label %join
loaded:
  %q4 = getelementptr i8, ptr %q, i64 4
  %early = load i32, ptr %q4
  br label %join
join:
  %r = phi ptr [ %p, %stored ], [ %q, %loaded ]
  %v = phi i32 [ 7, %stored ], [ %early, %loaded ]
  call void @look(ptr %r)
  ret i32 %v
}

define i32 @src_refuted_load_through_a_phi_of_a_store_cut_into(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
entry:
  call void @tick()
  br i1 %c, label %stored, label %loaded
stored:
  %p4 = getelementptr i8, ptr %p, i64 4
  store i32 7, ptr %p4
  store i64 1, ptr %p, align 4
  br label %join
loaded:
  br label %join
join:
  %r = phi ptr [ %p, %stored ], [ %q, %loaded ]
  %r4 = getelementptr i8, ptr %r, i64 4
  %v = load i32, ptr %r4
  call void @look(ptr %r)
  ret i32 %v
}
define i32 @tgt_refuted_load_through_a_phi_of_a_store_cut_into(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
entry:
  call void @tick()
  br i1 %c, label %stored, label %loaded
stored:
  %p4 = getelementptr i8, ptr %p, i64 4
  store i32 7, ptr %p4
  store i64 1, ptr %p, align 4
  br label %join
loaded:
  %q4 = getelementptr i8, ptr %q, i64 4
  %early = load i32, ptr %q4
  br label %join
join:
  %r = phi ptr [ %p, %stored ], [ %q, %loaded ]
  %v = phi i32 [ 7, %stored ], [ %early, %loaded ]
  call void @look(ptr %r)
  ret i32 %v
}

define i32 @src_refuted_load_through_a_phi_before_a_store(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
entry:
  call void @tick()
  br i1 %c, label %stored, label %loaded
stored:
  %p4 = getelementptr i8, ptr %p, i64 4
  store i32 7, ptr %p4
  store i32 1, ptr %p
  br label %join
loaded:
  store i8 1, ptr %p
  br label %join
join:
  %r = phi ptr [ %p, %stored ], [ %q, %loaded ]
  %r4 = getelementptr i8, ptr %r, i64 4
  %v = load i32, ptr %r4
  call void @look(ptr %r)
  ret i32 %v
}
define i32 @tgt_refuted_load_through_a_phi_before_a_store(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
entry:
  call void @tick()
  br i1 %c, label %stored, label %loaded
stored:
  %p4 = getelementptr i8, ptr %p, i64 4
  store i32 7, ptr %p4
  store i32 1, ptr %p
  br label %join
loaded:
  %q4 = getelementptr i8, ptr %q, i64 4
  %early = load i32, ptr %q4
  store i8 1, ptr %p
  br label %join
join:
  %r = phi ptr [ %p, %stored ], [ %q, %loaded ]
  %v = phi i32 [ 7, %stored ], [ %early, %loaded ]
  call void @look(ptr %r)
  ret i32 %v
}

define i32 @src_proved_dead_store_before_a_copy(ptr noundef %p, ptr noundef %q, ptr noundef %r) {
  call void @tick()
  store i32 1, ptr %p
  store i32 2, ptr %p
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %r, i64 8, i1 false)
  %v = load i32, ptr %q
  ret i32 %v
}
define i32 @tgt_proved_dead_store_before_a_copy(ptr noundef %p, ptr noundef %q, ptr noundef %r) {
  call void @tick()
  store i32 2, ptr %p
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %r, i64 8, i1 false)
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @src_refuted_dead_store_that_a_copy_has_read(ptr noundef %p, ptr noalias noundef %q, ptr noalias noundef %r) {
  call void @tick()
  store i32 1, ptr %p
  call void @llvm.memmove.p0.p0.i64(ptr %r, ptr %p, i64 4, i1 false)
  store i32 2, ptr %p
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %r, i64 8, i1 false)
  %v = load i32, ptr %q
  ret i32 %v
}
define i32 @tgt_refuted_dead_store_that_a_copy_has_read(ptr noundef %p, ptr noalias noundef %q, ptr noalias noundef %r) {
  call void @tick()
  call void @llvm.memmove.p0.p0.i64(ptr %r, ptr %p, i64 4, i1 false)
  store i32 2, ptr %p
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %r, i64 8, i1 false)
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @src_refuted_dead_store_overwritten_in_part(ptr noundef %p, ptr noalias noundef %q, ptr noalias noundef %r) {
  call void @tick()
  store i32 1, ptr %p
  store i16 2, ptr %p
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %r, i64 8, i1 false)
  %v = load i32, ptr %q
  call void @tick()
  ret i32 %v
}
define i32 @tgt_refuted_dead_store_overwritten_in_part(ptr noundef %p, ptr noalias noundef %q, ptr noalias noundef %r) {
  call void @tick()
  store i16 2, ptr %p
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %r, i64 8, i1 false)
  %v = load i32, ptr %q
  call void @tick()
  ret i32 %v
}

define i32 @src_proved_stores_as_a_memset(ptr noundef %p, ptr noundef %q) {
  call void @tick()
  %p8 = getelementptr i8, ptr %p, i64 8
  %p16 = getelementptr i8, ptr %p, i64 16
  store ptr null, ptr %p
  store i64 0, ptr %p8
  store i32 0, ptr %p16
  %v = load i32, ptr %q
  call void @tick()
  ret i32 %v
}
define i32 @tgt_proved_stores_as_a_memset(ptr noundef %p, ptr noundef %q) {
  call void @tick()
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 20, i1 false)
  %v = load i32, ptr %q
  call void @tick()
  ret i32 %v
}

define i32 @src_refuted_stores_as_a_memset_too_long(ptr noundef %p, ptr noalias noundef %q) {
  call void @tick()
  %p8 = getelementptr i8, ptr %p, i64 8
  %p16 = getelementptr i8, ptr %p, i64 16
  store ptr null, ptr %p
  store i64 0, ptr %p8
  store i32 0, ptr %p16
  %v = load i32, ptr %q
  call void @tick()
  ret i32 %v
}
define i32 @tgt_refuted_stores_as_a_memset_too_long(ptr noundef %p, ptr noalias noundef %q) {
  call void @tick()
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 21, i1 false)
  %v = load i32, ptr %q
  call void @tick()
  ret i32 %v
}

define void @src_proved_copy_passed_from_its_origin(ptr noundef %p) {
  %a = alloca { i32, i32 }
  call void @look(ptr %p)
  call void @tick()
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)
  call void @take(ptr byval({ i32, i32 }) align 1 %a)
  ret void
}
define void @tgt_proved_copy_passed_from_its_origin(ptr noundef %p) {
  %a = alloca { i32, i32 }
  call void @look(ptr %p)
  call void @tick()
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)
  call void @take(ptr byval({ i32, i32 }) align 1 %p)
  ret void
}

define void @src_refuted_copy_passed_from_an_origin_since_written(ptr noundef %p) {
  %a = alloca { i32, i32 }
  call void @look(ptr %p)
  call void @tick()
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)
  %last = getelementptr i8, ptr %p, i64 7
  store i8 0, ptr %last
  call void @take(ptr byval({ i32, i32 }) align 1 %a)
  ret void
}
define void @tgt_refuted_copy_passed_from_an_origin_since_written(ptr noundef %p) {
  %a = alloca { i32, i32 }
  call void @look(ptr %p)
  call void @tick()
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)
  %last = getelementptr i8, ptr %p, i64 7
  store i8 0, ptr %last
  call void @take(ptr byval({ i32, i32 }) align 1 %p)
  ret void
}

define i32 @src_proved_allocation_after_a_loop_is_new(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  call void @tick()
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %m
  store i32 2, ptr %p
  %v = load i32, ptr %m
  ret i32 %v
}
define i32 @tgt_proved_allocation_after_a_loop_is_new(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  call void @tick()
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %m
  store i32 2, ptr %p
  ret i32 1
}

define i32 @src_refuted_allocation_after_a_loop_is_read_back(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  call void @tick()
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  %m = call ptr @malloc(i64 4)
  store ptr %m, ptr %p
  call void @tick()
  %o = load ptr, ptr %p
  store i32 1, ptr %m
  store i32 2, ptr %o
  %v = load i32, ptr %m
  ret i32 %v
}
define i32 @tgt_refuted_allocation_after_a_loop_is_read_back(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  call void @tick()
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  %m = call ptr @malloc(i64 4)
  store ptr %m, ptr %p
  call void @tick()
  %o = load ptr, ptr %p
  store i32 1, ptr %m
  store i32 2, ptr %o
  ret i32 1
}

define i64 @src_proved_string_is_not_null(ptr noundef %p) {
  call void @tick()
  %s = load ptr, ptr %p
  call void @tick()
  %n = call i64 @strlen(ptr %s)
  ret i64 %n
}
define i64 @tgt_proved_string_is_not_null(ptr noundef %p) {
  call void @tick()
  %s = load ptr, ptr %p
  call void @tick()
  %n = call i64 @strlen(ptr noundef nonnull dereferenceable(1) %s)
  ret i64 %n
}

define void @src_proved_alloca_dropped_before_its_like(ptr noundef %p) {
  %1 = alloca i64
  %2 = alloca i64
  call void @tick()
  store i64 1, ptr %1
  store i64 2, ptr %2
  call void @look(ptr %2)
  call void @tick()
  ret void
}
define void @tgt_proved_alloca_dropped_before_its_like(ptr noundef %p) {
  %1 = alloca i64
  call void @tick()
  store i64 2, ptr %1
  call void @look(ptr %1)
  call void @tick()
  ret void
}

declare i32 @personality(...)
@kind = external global ptr

define void @src_proved_cleanup_beside_a_catch_of_all() personality ptr @personality {
entry:
  invoke void @tick() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null
  call void @look(ptr null)
  br label %done
done:
  ret void
}
define void @tgt_proved_cleanup_beside_a_catch_of_all() personality ptr @personality {
entry:
  invoke void @tick() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  call void @look(ptr null)
  br label %done
done:
  ret void
}

define void @src_unknown_cleanup_beside_a_catch_of_some() personality ptr @personality {
entry:
  invoke void @tick() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @kind
  call void @look(ptr null)
  br label %done
done:
  ret void
}
define void @tgt_unknown_cleanup_beside_a_catch_of_some() personality ptr @personality {
entry:
  invoke void @tick() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @kind
  call void @look(ptr null)
  br label %done
done:
  ret void
}

define i32 @src_proved_load_with_a_weaker_tag(ptr noundef %p, ptr noundef %q) {
  call void @tick()
  store float 1.0, ptr %q, !tbaa !4
  call void @look(ptr null)
  store float 2.0, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  call void @tick()
  ret i32 %v
}
define i32 @tgt_proved_load_with_a_weaker_tag(ptr noundef %p, ptr noundef %q) {
  call void @tick()
  store float 1.0, ptr %q, !tbaa !4
  call void @look(ptr null)
  store float 2.0, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !5
  call void @tick()
  ret i32 %v
}

define i32 @src_unknown_load_with_a_stronger_tag(ptr noundef %p, ptr noundef %q) {
  call void @tick()
  store float 1.0, ptr %q, !tbaa !4
  call void @look(ptr null)
  store float 2.0, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !5
  call void @tick()
  ret i32 %v
}
define i32 @tgt_unknown_load_with_a_stronger_tag(ptr noundef %p, ptr noundef %q) {
  call void @tick()
  store float 1.0, ptr %q, !tbaa !4
  call void @look(ptr null)
  store float 2.0, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  call void @tick()
  ret i32 %v
}

define i32 @src_refuted_store_that_would_excuse_itself(ptr noundef %p, ptr noundef %q) {
entry:
  call void @tick()
  %old = load i32, ptr %p, !noundef !{}
  %is_zero = icmp eq i32 %old, 0
  call void @llvm.assume(i1 %is_zero)
  %v = load i32, ptr %p, !tbaa !3
  %c = icmp eq i32 %v, 1
  br i1 %c, label %write, label %done
write:
  store i32 1, ptr %p, !tbaa !4
  br label %done
done:
  ret i32 %v
}
define i32 @tgt_refuted_store_that_would_excuse_itself(ptr noundef %p, ptr noundef %q) {
entry:
  call void @tick()
  %old = load i32, ptr %p, !noundef !{}
  %is_zero = icmp eq i32 %old, 0
  call void @llvm.assume(i1 %is_zero)
  store i32 1, ptr %p, !tbaa !4
  %v = load i32, ptr %p, !tbaa !5
  %c = icmp eq i32 %v, 1
  br i1 %c, label %write, label %done
write:
  br label %done
done:
  ret i32 %v
}

@total = global i32 0

define void @src_proved_global_promoted_out_of_two_loops(ptr noundef %p, i32 noundef %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j1, %inner ]
  %old = load i32, ptr @total
  %new = xor i32 %old, %j
  store i32 %new, ptr @total
  %j1 = add i32 %j, 1
  %more = icmp ne i32 %j1, %n
  br i1 %more, label %inner, label %latch
latch:
  %i1 = add i32 %i, 1
  %again = icmp ne i32 %i1, %n
  br i1 %again, label %outer, label %done
done:
  ret void
}
define void @tgt_proved_global_promoted_out_of_two_loops(ptr noundef %p, i32 noundef %n) {
entry:
  %first = load i32, ptr @total
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  %held = phi i32 [ %first, %entry ], [ %new, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j1, %inner ]
  %old = phi i32 [ %held, %outer ], [ %new, %inner ]
  %new = xor i32 %old, %j
  %j1 = add i32 %j, 1
  %more = icmp ne i32 %j1, %n
  br i1 %more, label %inner, label %latch
latch:
  %i1 = add i32 %i, 1
  %again = icmp ne i32 %i1, %n
  br i1 %again, label %outer, label %done
done:
  store i32 %new, ptr @total
  ret void
}

define i32 @src_proved_initialized_with_a_loaded_pointer(ptr noundef initializes((0, 8)) %p, ptr noundef %q) {
  %v = load ptr, ptr %q
  store ptr %v, ptr %p
  call void @look(ptr %p)
  call void @tick()
  %r = add i32 0, 1
  ret i32 %r
}
define i32 @tgt_proved_initialized_with_a_loaded_pointer(ptr noundef initializes((0, 8)) %p, ptr noundef %q) {
  %v = load ptr, ptr %q
  store ptr %v, ptr %p
  call void @look(ptr %p)
  call void @tick()
  ret i32 1
}

define i32 @src_proved_plain_load_after_an_atomic_one(ptr noundef %p) {
entry:
  %a = load atomic i64, ptr %p acquire, align 8
  %one = icmp eq i64 %a, 1
  br i1 %one, label %done, label %rest
rest:
  %v = load i32, ptr %p
  call void @tick()
  call void @tick()
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_proved_plain_load_after_an_atomic_one(ptr noundef %p) {
entry:
  %a = load atomic i64, ptr %p acquire, align 8
  %one = icmp eq i64 %a, 1
  br i1 %one, label %done, label %rest
rest:
  %v = trunc i64 %a to i32
  call void @tick()
  call void @tick()
  ret i32 %v
done:
  ret i32 0
}

define i32 @src_unknown_plain_load_after_a_volatile_one(ptr noundef %p) {
entry:
  %a = load atomic volatile i64, ptr %p acquire, align 8
  %one = icmp eq i64 %a, 1
  br i1 %one, label %done, label %rest
rest:
  %v = load i32, ptr %p
  call void @tick()
  call void @tick()
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_unknown_plain_load_after_a_volatile_one(ptr noundef %p) {
entry:
  %a = load atomic volatile i64, ptr %p acquire, align 8
  %one = icmp eq i64 %a, 1
  br i1 %one, label %done, label %rest
rest:
  %v = trunc i64 %a to i32
  call void @tick()
  call void @tick()
  ret i32 %v
done:
  ret i32 0
}

define i32 @src_refuted_plain_load_after_an_atomic_one_and_a_call(ptr noundef %p) {
entry:
  %a = load atomic i64, ptr %p acquire, align 8
  %one = icmp eq i64 %a, 1
  br i1 %one, label %done, label %rest
rest:
  call void @tick()
  %v = load i32, ptr %p
  call void @tick()
  call void @tick()
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt_refuted_plain_load_after_an_atomic_one_and_a_call(ptr noundef %p) {
entry:
  %a = load atomic i64, ptr %p acquire, align 8
  %one = icmp eq i64 %a, 1
  br i1 %one, label %done, label %rest
rest:
  call void @tick()
  %v = trunc i64 %a to i32
  call void @tick()
  call void @tick()
  ret i32 %v
done:
  ret i32 0
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!6 = !{!"float", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{!6, !6, i64 0}
!5 = !{!1, !1, i64 0}
