; Loops that have become memset, memcpy or memmove. The target may keep the emptied loop.

define void @src_proved_fill(ptr noundef %p, i64 noundef %n) {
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
define void @tgt_proved_fill(ptr noundef %p, i64 noundef %n) {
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

define void @src_refuted_fill_of_one_byte_more(ptr noundef %p, i64 noundef %n) {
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
define void @tgt_refuted_fill_of_one_byte_more(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %start
start:
  %twice = shl nuw i64 %n, 1
  %size = or i64 %twice, 1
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

define void @src_proved_move_down(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %start
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %loop ]
  %at = getelementptr inbounds i16, ptr %p, i64 %i
  %next = getelementptr inbounds i8, ptr %at, i64 2
  %v = load i16, ptr %next, align 1
  store i16 %v, ptr %at, align 1
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_move_down(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %start
start:
  %size = shl nuw i64 %n, 1
  %q = getelementptr i8, ptr %p, i64 2
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %size, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %loop ]
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_proved_fill_downward_that_tests_first(ptr noundef %p, i64 noundef %n, i8 noundef %v) {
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
  br label %next
next:
  br label %loop
done:
  ret void
}
define void @tgt_proved_fill_downward_that_tests_first(ptr noundef %p, i64 noundef %n, i8 noundef %v) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 %v, i64 %n, i1 false)
  ret void
}

define void @src_proved_fill_between_pointers(ptr noundef %p, ptr noundef %end) {
entry:
  %none = icmp eq ptr %p, %end
  br i1 %none, label %done, label %start
start:
  br label %loop
loop:
  %at = phi ptr [ %p, %start ], [ %next, %loop ]
  store i8 1, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_fill_between_pointers(ptr noundef %p, ptr noundef %end) {
entry:
  %none = icmp eq ptr %p, %end
  br i1 %none, label %done, label %start
start:
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %end to i64
  %size = sub i64 %b, %a
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %size, i1 false)
  br label %done
done:
  ret void
}
