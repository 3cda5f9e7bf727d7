; Pairs that are large enough to be compared part by part.

declare void @sink(ptr, i32)

define void @src_proved_many_small_changes(ptr noundef %grid) {
entry:
  br label %row0
row0:
  %k0 = load i32, ptr %grid
  %d0 = sub nsw i32 %k0, 1
  %c0 = icmp slt i32 %d0, 0
  br i1 %c0, label %row1, label %set0
set0:
  %q0 = getelementptr inbounds [16 x i32], ptr %grid, i32 1
  %w0 = sext i32 %k0 to i64
  %p0 = getelementptr inbounds i32, ptr %q0, i64 %w0
  %v0 = load i32, ptr %p0
  call void @sink(ptr %p0, i32 %v0)
  br label %row1
row1:
  %k1 = load i32, ptr %grid
  %d1 = sub nsw i32 %k1, 1
  %c1 = icmp slt i32 %d1, 0
  br i1 %c1, label %row2, label %set1
set1:
  %q1 = getelementptr inbounds [16 x i32], ptr %grid, i32 2
  %w1 = sext i32 %k1 to i64
  %p1 = getelementptr inbounds i32, ptr %q1, i64 %w1
  %v1 = load i32, ptr %p1
  call void @sink(ptr %p1, i32 %v1)
  br label %row2
row2:
  %k2 = load i32, ptr %grid
  %d2 = sub nsw i32 %k2, 1
  %c2 = icmp slt i32 %d2, 0
  br i1 %c2, label %row3, label %set2
set2:
  %q2 = getelementptr inbounds [16 x i32], ptr %grid, i32 3
  %w2 = sext i32 %k2 to i64
  %p2 = getelementptr inbounds i32, ptr %q2, i64 %w2
  %v2 = load i32, ptr %p2
  call void @sink(ptr %p2, i32 %v2)
  br label %row3
row3:
  ret void
}
define void @tgt_proved_many_small_changes(ptr noundef %grid) {
entry:
  br label %row0
row0:
  %k0 = load i32, ptr %grid
  %c0 = icmp sgt i32 %k0, 0
  br i1 %c0, label %set0, label %row1
set0:
  %q0 = getelementptr inbounds nuw i8, ptr %grid, i64 64
  %w0 = zext nneg i32 %k0 to i64
  %p0 = getelementptr inbounds nuw i32, ptr %q0, i64 %w0
  %v0 = load i32, ptr %p0
  call void @sink(ptr %p0, i32 %v0)
  br label %row1
row1:
  %k1 = load i32, ptr %grid
  %c1 = icmp sgt i32 %k1, 0
  br i1 %c1, label %set1, label %row2
set1:
  %q1 = getelementptr inbounds nuw i8, ptr %grid, i64 128
  %w1 = zext nneg i32 %k1 to i64
  %p1 = getelementptr inbounds nuw i32, ptr %q1, i64 %w1
  %v1 = load i32, ptr %p1
  call void @sink(ptr %p1, i32 %v1)
  br label %row2
row2:
  %k2 = load i32, ptr %grid
  %c2 = icmp sgt i32 %k2, 0
  br i1 %c2, label %set2, label %row3
set2:
  %q2 = getelementptr inbounds nuw i8, ptr %grid, i64 192
  %w2 = zext nneg i32 %k2 to i64
  %p2 = getelementptr inbounds nuw i32, ptr %q2, i64 %w2
  %v2 = load i32, ptr %p2
  call void @sink(ptr %p2, i32 %v2)
  br label %row3
row3:
  ret void
}

define void @src_refuted_last_change_wrong(ptr noundef %grid) {
entry:
  br label %row0
row0:
  %k0 = load i32, ptr %grid
  %d0 = sub nsw i32 %k0, 1
  %c0 = icmp slt i32 %d0, 0
  br i1 %c0, label %row1, label %set0
set0:
  %q0 = getelementptr inbounds [16 x i32], ptr %grid, i32 1
  %w0 = sext i32 %k0 to i64
  %p0 = getelementptr inbounds i32, ptr %q0, i64 %w0
  %v0 = load i32, ptr %p0
  call void @sink(ptr %p0, i32 %v0)
  br label %row1
row1:
  %k1 = load i32, ptr %grid
  %d1 = sub nsw i32 %k1, 1
  %c1 = icmp slt i32 %d1, 0
  br i1 %c1, label %row2, label %set1
set1:
  %q1 = getelementptr inbounds [16 x i32], ptr %grid, i32 2
  %w1 = sext i32 %k1 to i64
  %p1 = getelementptr inbounds i32, ptr %q1, i64 %w1
  %v1 = load i32, ptr %p1
  call void @sink(ptr %p1, i32 %v1)
  br label %row2
row2:
  %k2 = load i32, ptr %grid
  %d2 = sub nsw i32 %k2, 1
  %c2 = icmp slt i32 %d2, 0
  br i1 %c2, label %row3, label %set2
set2:
  %q2 = getelementptr inbounds [16 x i32], ptr %grid, i32 3
  %w2 = sext i32 %k2 to i64
  %p2 = getelementptr inbounds i32, ptr %q2, i64 %w2
  %v2 = load i32, ptr %p2
  call void @sink(ptr %p2, i32 %v2)
  br label %row3
row3:
  ret void
}
define void @tgt_refuted_last_change_wrong(ptr noundef %grid) {
entry:
  br label %row0
row0:
  %k0 = load i32, ptr %grid
  %c0 = icmp sgt i32 %k0, 0
  br i1 %c0, label %set0, label %row1
set0:
  %q0 = getelementptr inbounds nuw i8, ptr %grid, i64 64
  %w0 = zext nneg i32 %k0 to i64
  %p0 = getelementptr inbounds nuw i32, ptr %q0, i64 %w0
  %v0 = load i32, ptr %p0
  call void @sink(ptr %p0, i32 %v0)
  br label %row1
row1:
  %k1 = load i32, ptr %grid
  %c1 = icmp sgt i32 %k1, 0
  br i1 %c1, label %set1, label %row2
set1:
  %q1 = getelementptr inbounds nuw i8, ptr %grid, i64 128
  %w1 = zext nneg i32 %k1 to i64
  %p1 = getelementptr inbounds nuw i32, ptr %q1, i64 %w1
  %v1 = load i32, ptr %p1
  call void @sink(ptr %p1, i32 %v1)
  br label %row2
row2:
  %k2 = load i32, ptr %grid
  %c2 = icmp sgt i32 %k2, 1
  br i1 %c2, label %set2, label %row3
set2:
  %q2 = getelementptr inbounds nuw i8, ptr %grid, i64 192
  %w2 = zext nneg i32 %k2 to i64
  %p2 = getelementptr inbounds nuw i32, ptr %q2, i64 %w2
  %v2 = load i32, ptr %p2
  call void @sink(ptr %p2, i32 %v2)
  br label %row3
row3:
  ret void
}
