; Loops of any trip count, before and after each kind of change. tests/verify/induction_test.c
; makes near misses of them.
target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(i32)
declare void @use64(i64)
declare void @note(i32) memory(inaccessiblemem: readwrite) nofree nosync
declare void @llvm.assume(i1)

define i32 @src_proved_folds_in_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %add, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %wide = sext i32 %i to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %wide
  %x = load i32, ptr %at
  %m = mul i32 %x, 8
  %add = add i32 %sum, %m
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret i32 %sum
}
define i32 @tgt_proved_folds_in_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %add, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %wide = zext nneg i32 %i to i64
  %at = getelementptr inbounds nuw i32, ptr %p, i64 %wide
  %x = load i32, ptr %at
  %m = shl i32 %x, 3
  %add = add i32 %sum, %m
  %next = add nuw nsw i32 %i, 1
  br label %loop
done:
  ret i32 %sum
}

define i32 @src_proved_rotated(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %add, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %wide = sext i32 %i to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %wide
  %x = load i32, ptr %at
  %m = mul i32 %x, 8
  %add = add i32 %sum, %m
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret i32 %sum
}
define i32 @tgt_proved_rotated(ptr noundef %p, i32 noundef %n) {
entry:
  %more1 = icmp slt i32 0, %n
  br i1 %more1, label %body.lr.ph, label %done
body.lr.ph:
  br label %body
body:
  %sum3 = phi i32 [ 0, %body.lr.ph ], [ %add, %body ]
  %i2 = phi i32 [ 0, %body.lr.ph ], [ %next, %body ]
  %wide = sext i32 %i2 to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %wide
  %x = load i32, ptr %at
  %m = mul i32 %x, 8
  %add = add i32 %sum3, %m
  %next = add nsw i32 %i2, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %loop.done_crit_edge
loop.done_crit_edge:
  %split = phi i32 [ %add, %body ]
  br label %done
done:
  %sum.lcssa = phi i32 [ %split, %loop.done_crit_edge ], [ 0, %entry ]
  ret i32 %sum.lcssa
}

define void @src_proved_rotated_with_calls(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}
define void @tgt_proved_rotated_with_calls(i32 noundef %n) {
entry:
  %more1 = icmp slt i32 0, %n
  br i1 %more1, label %body.lr.ph, label %done
body.lr.ph:
  br label %body
body:
  %i2 = phi i32 [ 0, %body.lr.ph ], [ %next, %body ]
  call void @use(i32 %i2)
  %next = add nsw i32 %i2, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %loop.done_crit_edge
loop.done_crit_edge:
  br label %done
done:
  ret void
}

define void @src_proved_hoisted_load(ptr noalias noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i32, ptr %q
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 %k, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_hoisted_load(ptr noalias noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  %k = load i32, ptr %q
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 %k, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_proved_promoted_store(ptr noalias noundef %q, ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %old = load i32, ptr %q
  %add = add i32 %old, %x
  store i32 %add, ptr %q
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_promoted_store(ptr noalias noundef %q, ptr noundef %p, i64 noundef %n) {
entry:
  %q.promoted = load i32, ptr %q
  br label %loop
loop:
  %add1 = phi i32 [ %q.promoted, %entry ], [ %add, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %add = add i32 %add1, %x
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %add.lcssa = phi i32 [ %add, %loop ]
  store i32 %add.lcssa, ptr %q
  ret void
}

define void @src_proved_load_from_last_trip(ptr noundef %p, i64 noundef %n) {
entry:
  %first = load i32, ptr %p
  call void @note(i32 %first)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %y = add i32 %x, 3
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %next
  store i32 %y, ptr %to
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_load_from_last_trip(ptr noundef %p, i64 noundef %n) {
entry:
  %first = load i32, ptr %p
  call void @note(i32 %first)
  br label %loop
loop:
  %x = phi i32 [ %first, %entry ], [ %y, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %y = add i32 %x, 3
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %next
  store i32 %y, ptr %to
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @src_proved_widened(ptr noundef %p, i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  call void @llvm.assume(i1 %any)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %add, %loop ]
  %wide = sext i32 %i to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %wide
  %x = load i32, ptr %at
  %add = add i32 %sum, %x
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %add
}
define i32 @tgt_proved_widened(ptr noundef %p, i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  call void @llvm.assume(i1 %any)
  %wide.trip.count = zext i32 %n to i64
  br label %loop
loop:
  %indvars.iv = phi i64 [ %indvars.iv.next, %loop ], [ 0, %entry ]
  %sum = phi i32 [ 0, %entry ], [ %add, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %indvars.iv
  %x = load i32, ptr %at
  %add = add i32 %sum, %x
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond = icmp ne i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond, label %loop, label %done
done:
  %add.lcssa = phi i32 [ %add, %loop ]
  ret i32 %add.lcssa
}

define void @src_proved_strength_reduced(ptr noundef %p, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  call void @llvm.assume(i1 %any)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = mul i64 %i, 12
  call void @use64(i64 %k)
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_strength_reduced(ptr noundef %p, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  call void @llvm.assume(i1 %any)
  br label %loop
loop:
  %lsr.iv1 = phi i64 [ %lsr.iv.next2, %loop ], [ 0, %entry ]
  %lsr.iv = phi i64 [ %lsr.iv.next, %loop ], [ %n, %entry ]
  call void @use64(i64 %lsr.iv1)
  %lsr.iv.next = add i64 %lsr.iv, -1
  %lsr.iv.next2 = add i64 %lsr.iv1, 12
  %more = icmp ne i64 %lsr.iv.next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @src_proved_exit_value(i32 noundef %n) mustprogress {
entry:
  %any = icmp sgt i32 %n, 0
  call void @llvm.assume(i1 %any)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
define i32 @tgt_proved_exit_value(i32 noundef %n) mustprogress {
entry:
  %any = icmp sgt i32 %n, 0
  call void @llvm.assume(i1 %any)
  br label %done
done:
  ret i32 %n
}

define i32 @src_proved_deleted(i32 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %n
}
define i32 @tgt_proved_deleted(i32 noundef %n) mustprogress {
entry:
  br label %done
done:
  ret i32 %n
}

define void @src_proved_peeled(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_peeled(i32 noundef %n) {
entry:
  br label %loop.peel.begin
loop.peel.begin:
  br label %loop.peel
loop.peel:
  call void @use(i32 0)
  %next.peel = add nsw i32 0, 1
  %more.peel = icmp slt i32 %next.peel, %n
  br i1 %more.peel, label %loop.peel.next, label %done
loop.peel.next:
  br label %loop.peel.next1
loop.peel.next1:
  br label %entry.peel.newph
entry.peel.newph:
  br label %loop
loop:
  %i = phi i32 [ %next.peel, %entry.peel.newph ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done.loopexit
done.loopexit:
  br label %done
done:
  ret void
}

define void @src_proved_unswitched(i1 noundef %c, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %left, label %right
left:
  call void @use(i32 %i)
  br label %latch
right:
  call void @use(i32 %n)
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_unswitched(i1 noundef %c, i32 noundef %n) {
entry:
  br i1 %c, label %entry.split.us, label %entry.split
entry.split.us:
  br label %loop.us
loop.us:
  %i.us = phi i32 [ 0, %entry.split.us ], [ %next.us, %latch.us ]
  br label %left.us
left.us:
  call void @use(i32 %i.us)
  br label %latch.us
latch.us:
  %next.us = add nsw i32 %i.us, 1
  %more.us = icmp slt i32 %next.us, %n
  br i1 %more.us, label %loop.us, label %done.split.us
done.split.us:
  br label %done
entry.split:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry.split ], [ %next, %latch ]
  br label %right
right:
  call void @use(i32 %n)
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done.split
done.split:
  br label %done
done:
  ret void
}

define void @src_proved_nested(ptr noundef %p, i32 noundef %n) {
entry:
  br label %rows
rows:
  %i = phi i32 [ 0, %entry ], [ %i1, %next ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %columns, label %done
columns:
  %j = phi i32 [ 0, %rows ], [ %j1, %body ]
  %again = icmp slt i32 %j, %i
  br i1 %again, label %body, label %next
body:
  %k = sub i32 %j, -5
  %at = getelementptr i32, ptr %p, i32 %k
  store i32 %i, ptr %at
  %j1 = add nsw i32 %j, 1
  br label %columns
next:
  call void @use(i32 %j)
  %i1 = add nsw i32 %i, 1
  br label %rows
done:
  ret void
}
define void @tgt_proved_nested(ptr noundef %p, i32 noundef %n) {
entry:
  %more3 = icmp sgt i32 %n, 0
  br i1 %more3, label %columns.preheader.lr.ph, label %done
columns.preheader.lr.ph:
  br label %columns.preheader
columns.preheader:
  %i4 = phi i32 [ 0, %columns.preheader.lr.ph ], [ %i1, %next ]
  %again1.not = icmp eq i32 %i4, 0
  br i1 %again1.not, label %next, label %body.lr.ph
body.lr.ph:
  br label %body
body:
  %j2 = phi i32 [ 0, %body.lr.ph ], [ %j1, %body ]
  %k = add nuw i32 %j2, 5
  %0 = sext i32 %k to i64
  %at = getelementptr i32, ptr %p, i64 %0
  store i32 %i4, ptr %at
  %j1 = add nuw nsw i32 %j2, 1
  %again = icmp samesign ult i32 %j1, %i4
  br i1 %again, label %body, label %columns.next_crit_edge
columns.next_crit_edge:
  br label %next
next:
  %j.lcssa = phi i32 [ %j1, %columns.next_crit_edge ], [ 0, %columns.preheader ]
  call void @use(i32 %j.lcssa)
  %i1 = add nuw nsw i32 %i4, 1
  %more = icmp slt i32 %i1, %n
  br i1 %more, label %columns.preheader, label %rows.done_crit_edge
rows.done_crit_edge:
  br label %done
done:
  ret void
}

define void @src_proved_unrolled_evenly() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 4000
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_unrolled_evenly() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next.3, %loop ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  call void @use(i32 %next)
  %next.1 = add nuw nsw i32 %i, 2
  call void @use(i32 %next.1)
  %next.2 = add nuw nsw i32 %i, 3
  call void @use(i32 %next.2)
  %next.3 = add nuw nsw i32 %i, 4
  %more.3 = icmp ne i32 %next.3, 4000
  br i1 %more.3, label %loop, label %done
done:
  ret void
}

define i32 @src_proved_unrolled_with_remainder(ptr noundef %p, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  call void @llvm.assume(i1 %any)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %add, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %add = xor i32 %sum, %x
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %add
}
define i32 @tgt_proved_unrolled_with_remainder(ptr noundef %p, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  call void @llvm.assume(i1 %any)
  %0 = add i64 %n, -1
  %xtraiter = and i64 %n, 3
  %1 = icmp ult i64 %0, 3
  br i1 %1, label %loop.epil.preheader, label %entry.new
entry.new:
  %unroll_iter = sub i64 %n, %xtraiter
  br label %loop
loop:
  %i = phi i64 [ 0, %entry.new ], [ %next.3, %loop ]
  %sum = phi i32 [ 0, %entry.new ], [ %add.3, %loop ]
  %niter = phi i64 [ 0, %entry.new ], [ %niter.next.3, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %add = xor i32 %sum, %x
  %next = add nuw nsw i64 %i, 1
  %at.1 = getelementptr inbounds i32, ptr %p, i64 %next
  %x.1 = load i32, ptr %at.1
  %add.1 = xor i32 %add, %x.1
  %next.1 = add nuw nsw i64 %i, 2
  %at.2 = getelementptr inbounds i32, ptr %p, i64 %next.1
  %x.2 = load i32, ptr %at.2
  %add.2 = xor i32 %add.1, %x.2
  %next.2 = add nuw nsw i64 %i, 3
  %at.3 = getelementptr inbounds i32, ptr %p, i64 %next.2
  %x.3 = load i32, ptr %at.3
  %add.3 = xor i32 %add.2, %x.3
  %next.3 = add nsw i64 %i, 4
  %niter.next.3 = add i64 %niter, 4
  %niter.ncmp.3 = icmp ne i64 %niter.next.3, %unroll_iter
  br i1 %niter.ncmp.3, label %loop, label %done.unr-lcssa
done.unr-lcssa:
  %add.lcssa.ph = phi i32 [ %add.3, %loop ]
  %i.unr = phi i64 [ %next.3, %loop ]
  %sum.unr = phi i32 [ %add.3, %loop ]
  %lcmp.mod = icmp ne i64 %xtraiter, 0
  br i1 %lcmp.mod, label %loop.epil.preheader, label %done
loop.epil.preheader:
  %i.epil.init = phi i64 [ 0, %entry ], [ %i.unr, %done.unr-lcssa ]
  %sum.epil.init = phi i32 [ 0, %entry ], [ %sum.unr, %done.unr-lcssa ]
  %lcmp.mod2 = icmp ne i64 %xtraiter, 0
  call void @llvm.assume(i1 %lcmp.mod2)
  br label %loop.epil
loop.epil:
  %i.epil = phi i64 [ %i.epil.init, %loop.epil.preheader ], [ %next.epil, %loop.epil ]
  %sum.epil = phi i32 [ %sum.epil.init, %loop.epil.preheader ], [ %add.epil, %loop.epil ]
  %epil.iter = phi i64 [ 0, %loop.epil.preheader ], [ %epil.iter.next, %loop.epil ]
  %at.epil = getelementptr inbounds i32, ptr %p, i64 %i.epil
  %x.epil = load i32, ptr %at.epil
  %add.epil = xor i32 %sum.epil, %x.epil
  %next.epil = add nsw i64 %i.epil, 1
  %more.epil = icmp ne i64 %next.epil, %n
  %epil.iter.next = add i64 %epil.iter, 1
  %epil.iter.cmp = icmp ne i64 %epil.iter.next, %xtraiter
  br i1 %epil.iter.cmp, label %loop.epil, label %done.epilog-lcssa
done.epilog-lcssa:
  %add.lcssa.ph1 = phi i32 [ %add.epil, %loop.epil ]
  br label %done
done:
  %add.lcssa = phi i32 [ %add.lcssa.ph, %done.unr-lcssa ], [ %add.lcssa.ph1, %done.epilog-lcssa ]
  ret i32 %add.lcssa
}

; Ways that join in the source and not in the target.

define i32 @src_proved_threaded_in_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %fetch, label %join
fetch:
  %v = load i32, ptr %p, !noundef !{}
  br label %join
join:
  %x = phi i32 [ %v, %fetch ], [ 0, %loop ]
  %y = add i32 %x, %i
  %has = icmp ne i32 %x, 0
  br i1 %has, label %keep, label %latch
keep:
  store i32 %y, ptr %p
  br label %latch
latch:
  %more = add i32 %sum, %y
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
define i32 @tgt_proved_threaded_in_a_loop(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %fetch, label %latch
fetch:
  %v = load i32, ptr %p, !noundef !{}
  %y = add i32 %v, %i
  %has = icmp ne i32 %v, 0
  br i1 %has, label %keep, label %latch
keep:
  store i32 %y, ptr %p
  br label %latch
latch:
  %z = phi i32 [ %i, %loop ], [ %y, %fetch ], [ %y, %keep ]
  %more = add i32 %sum, %z
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

define i32 @src_refuted_threaded_with_the_wrong_value(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %fetch, label %join
fetch:
  %v = load i32, ptr %p, !noundef !{}
  br label %join
join:
  %x = phi i32 [ %v, %fetch ], [ 0, %loop ]
  %y = add i32 %x, %i
  %has = icmp ne i32 %x, 0
  br i1 %has, label %keep, label %latch
keep:
  store i32 %y, ptr %p
  br label %latch
latch:
  %more = add i32 %sum, %y
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
define i32 @tgt_refuted_threaded_with_the_wrong_value(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %fetch, label %latch
fetch:
  %v = load i32, ptr %p, !noundef !{}
  %y = add i32 %v, %i
  %has = icmp ne i32 %v, 0
  br i1 %has, label %keep, label %latch
keep:
  store i32 %y, ptr %p
  br label %latch
latch:
  %z = phi i32 [ 0, %loop ], [ %y, %fetch ], [ %y, %keep ]
  %more = add i32 %sum, %z
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; What running cannot tell: a loop that no longer ends, and one that now must.

define i32 @src_bounded_no_longer_ends(i32 noundef %n) {
entry:
  ret i32 %n
}
define i32 @tgt_bounded_no_longer_ends(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %n
}

define i32 @src_bounded_deleted_without_progress(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %n
}
define i32 @tgt_bounded_deleted_without_progress(i32 noundef %n) {
  ret i32 %n
}

define void @src_bounded_gains_progress(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_bounded_gains_progress(i32 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare void @on_true(i1 noundef)
declare void @on_false(i1 noundef)
declare void @filler(i32)

define void @src_refuted_branch_vouches_for_itself(i32 noundef %x, i32 %y) {
  %s = and i32 %y, 0
  %x2 = add i32 %x, %s
  %c = icmp ult i32 %x2, 10
  br i1 %c, label %a, label %b
a:
  %t = icmp ult i32 %x, 10
  call void @on_true(i1 %t)
  call void @filler(i32 0)
  call void @filler(i32 0)
  ret void
b:
  %u = icmp ult i32 %x, 10
  call void @on_false(i1 %u)
  call void @filler(i32 0)
  ret void
}
define void @tgt_refuted_branch_vouches_for_itself(i32 noundef %x, i32 %y) {
  %s = sub i32 %y, %y
  %x2 = add i32 %x, %s
  %e = icmp ult i32 %x2, 10
  br i1 %e, label %a, label %b
a:
  call void @on_true(i1 %e)
  call void @filler(i32 0)
  call void @filler(i32 0)
  ret void
b:
  call void @on_false(i1 %e)
  call void @filler(i32 0)
  ret void
}

define void @src_proved_deleted_in_a_loop_that_must_progress(i32 noundef %n, i1 noundef %c) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_proved_deleted_in_a_loop_that_must_progress(i32 noundef %n, i1 noundef %c) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

define void @src_bounded_deleted_after_the_loop_around_has_progressed(i32 noundef %n, i1 noundef %c) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @use(i32 %i)
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_bounded_deleted_after_the_loop_around_has_progressed(i32 noundef %n, i1 noundef %c) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @use(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
