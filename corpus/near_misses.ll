; Wrong changes of loops, on which a proof by parts would spend long before they were refuted.

define void @src_refuted_fill_with_unlike_bytes(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %start
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %loop ]
  %at = getelementptr inbounds i16, ptr %p, i64 %i
  store i16 256, ptr %at, align 1
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_refuted_fill_with_unlike_bytes(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %start
start:
  %size = shl nuw i64 %n, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %loop ]
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_refuted_fill_of_every_other_byte(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %start
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %loop ]
  %at = getelementptr inbounds i16, ptr %p, i64 %i
  store i8 0, ptr %at
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_refuted_fill_of_every_other_byte(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %start
start:
  %size = shl nuw i64 %n, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %loop ]
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_refuted_fill_whose_loop_traps_before_its_last_trip(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %start
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %loop ]
  %at = getelementptr inbounds i16, ptr %p, i64 %i
  store i16 0, ptr %at, align 1
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_refuted_fill_whose_loop_traps_before_its_last_trip(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %start
start:
  %size = shl nuw i64 %n, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %loop ]
  %left = sub i64 %n, %i
  %is_fine = icmp ne i64 %left, 2
  call void @llvm.assume(i1 %is_fine)
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_refuted_move_up_over_its_own_origin(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %start
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %loop ]
  %at = getelementptr inbounds i16, ptr %p, i64 %i
  %next = getelementptr inbounds i8, ptr %at, i64 2
  %v = load i16, ptr %at, align 1
  store i16 %v, ptr %next, align 1
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_refuted_move_up_over_its_own_origin(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %start
start:
  %size = shl nuw i64 %n, 1
  %q = getelementptr i8, ptr %p, i64 2
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %loop ]
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_refuted_fill_of_bytes_that_were_only_read(ptr noundef %p, i64 noundef %n, i8 noundef %v) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %n, %entry ], [ %i, %next ]
  %more = icmp ne i64 %left, 0
  br i1 %more, label %body, label %done
body:
  %i = add i64 %left, -1
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %old = load i8, ptr %at
  %same = icmp eq i8 %old, %v
  br i1 %same, label %next, label %write
write:
  store i8 %v, ptr %at
  br label %next
next:
  br label %loop
done:
  ret void
}
define void @tgt_refuted_fill_of_bytes_that_were_only_read(ptr noundef %p, i64 noundef %n, i8 noundef %v) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 %v, i64 %n, i1 false)
  ret void
}

define void @src_refuted_fill_that_leaves_early(ptr noundef %p, i64 noundef %n, i8 noundef %v) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %n, %entry ], [ %i, %next ]
  %more = icmp ne i64 %left, 0
  br i1 %more, label %body, label %done
body:
  %i = add i64 %left, -1
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 %v, ptr %at
  %stops = icmp eq i64 %i, 1
  br i1 %stops, label %done, label %next
next:
  br label %loop
done:
  ret void
}
define void @tgt_refuted_fill_that_leaves_early(ptr noundef %p, i64 noundef %n, i8 noundef %v) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 %v, i64 %n, i1 false)
  ret void
}

define void @src_refuted_global_promoted_out_of_the_inner_loop_alone(i32 noundef %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j1, %inner ]
  %old = load i32, ptr @total
  %new = add i32 %old, 1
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
define void @tgt_refuted_global_promoted_out_of_the_inner_loop_alone(i32 noundef %n) {
entry:
  %first = load i32, ptr @total
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j1, %inner ]
  %old = phi i32 [ %first, %outer ], [ %new, %inner ]
  %new = add i32 %old, 1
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

@total = global i32 0

define void @src_refuted_vectorized_behind_a_short_check(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %from = getelementptr inbounds i16, ptr %b, i64 %i
  %x = load i16, ptr %from
  %y = xor i16 %x, 5
  %to = getelementptr inbounds i16, ptr %a, i64 %i
  store i16 %y, ptr %to
  %j = add nuw nsw i64 %i, 1
  %stop = icmp eq i64 %j, %n
  br i1 %stop, label %done, label %loop
done:
  ret void
}
define void @tgt_refuted_vectorized_behind_a_short_check(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %check, label %done
check:
  %ai = ptrtoint ptr %a to i64
  %bi = ptrtoint ptr %b to i64
  %gap = sub i64 %ai, %bi
  %near = icmp ult i64 %gap, 2
  %even = and i64 %n, -2
  %few = icmp eq i64 %even, 0
  %skip = or i1 %near, %few
  br i1 %skip, label %rest, label %wide
wide:
  %k = phi i64 [ 0, %check ], [ %l, %wide ]
  %froms = getelementptr inbounds i16, ptr %b, i64 %k
  %xs = load <2 x i16>, ptr %froms, align 2
  %ys = xor <2 x i16> %xs, splat (i16 5)
  %tos = getelementptr inbounds i16, ptr %a, i64 %k
  store <2 x i16> %ys, ptr %tos, align 2
  %l = add nuw i64 %k, 2
  %full = icmp eq i64 %l, %even
  br i1 %full, label %middle, label %wide
middle:
  %all = icmp eq i64 %n, %even
  br i1 %all, label %done, label %rest
rest:
  %first = phi i64 [ 0, %check ], [ %even, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %first, %rest ], [ %j, %loop ]
  %from = getelementptr inbounds i16, ptr %b, i64 %i
  %x = load i16, ptr %from
  %y = xor i16 %x, 5
  %to = getelementptr inbounds i16, ptr %a, i64 %i
  store i16 %y, ptr %to
  %j = add nuw nsw i64 %i, 1
  %stop = icmp eq i64 %j, %n
  br i1 %stop, label %done, label %loop
done:
  ret void
}
