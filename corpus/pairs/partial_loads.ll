; Loads that are forwarded, moved or merged, and stores that are merged. Each pair has calls enough
; to be proved by parts.
target triple = "x86_64-unknown-linux-gnu"

declare void @look(ptr)
declare void @tick()
declare void @take(ptr byval({ i32, i32 }))
declare noalias ptr @malloc(i64)
declare i64 @strlen(ptr)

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
