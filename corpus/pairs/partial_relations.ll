; Loops whose relation needs a guess beyond equal values.

declare void @hand_over(ptr)

define void @src_proved_escapes_in_turn(i32 noundef %n, i8 noundef %first) {
entry:
  %a = alloca i32
  %b = alloca i32
  %wide = zext i8 %first to i32
  br label %loop
loop:
  %v = phi i32 [ %wide, %entry ], [ %w, %loop ]
  store i32 %v, ptr %a
  call void @hand_over(ptr %a)
  call void @hand_over(ptr %b)
  %byte = load i8, ptr %b
  %w = zext i8 %byte to i32
  %more = icmp ne i32 %w, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_escapes_in_turn(i32 noundef %n, i8 noundef %first) {
entry:
  %a = alloca i32
  %b = alloca i32
  br label %loop
loop:
  %narrow = phi i8 [ %first, %entry ], [ %byte, %loop ]
  %v = zext i8 %narrow to i32
  store i32 %v, ptr %a
  call void @hand_over(ptr %a)
  call void @hand_over(ptr %b)
  %byte = load i8, ptr %b
  %w = zext i8 %byte to i32
  %more = icmp ne i32 %w, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare void @refill(ptr)

; The call may grow the object, so only the first trip's load shows that the early one is safe.
define void @src_proved_load_moved_to_the_ways_in(ptr noundef %p) {
entry:
  br label %loop
loop:
  %left = load i32, ptr %p
  %more = icmp sgt i32 %left, 7
  br i1 %more, label %body, label %done
body:
  call void @refill(ptr %p)
  %now = load i32, ptr %p
  %less = add i32 %now, -8
  store i32 %less, ptr %p
  br label %loop
done:
  ret void
}
define void @tgt_proved_load_moved_to_the_ways_in(ptr noundef %p) {
entry:
  %first = load i32, ptr %p
  br label %loop
loop:
  %left = phi i32 [ %first, %entry ], [ %less, %body ]
  %more = icmp sgt i32 %left, 7
  br i1 %more, label %body, label %done
body:
  call void @refill(ptr %p)
  %now = load i32, ptr %p
  %less = add i32 %now, -8
  store i32 %less, ptr %p
  br label %loop
done:
  ret void
}

define void @src_refuted_load_moved_above_a_call(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  call void @refill(ptr %q)
  %left = load i32, ptr %p
  %more = icmp sgt i32 %left, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_refuted_load_moved_above_a_call(ptr noundef %p, ptr noundef %q) {
entry:
  %first = load i32, ptr %p
  br label %loop
loop:
  call void @refill(ptr %q)
  %left = load i32, ptr %p
  %more = icmp sgt i32 %left, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}

; That %i is not negative holds on entry, and would excuse the flag, but fails on a step.
define void @src_refuted_flag_from_a_fact_that_fails(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 124, %entry ], [ %j, %loop ]
  %wide = zext i8 %i to i32
  store i32 %wide, ptr %p
  %j = add i8 %i, 2
  %more = icmp ne i8 %j, -126
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_refuted_flag_from_a_fact_that_fails(ptr noundef %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 124, %entry ], [ %j, %loop ]
  %wide = zext nneg i8 %i to i32
  store i32 %wide, ptr %p
  %j = add i8 %i, 2
  %more = icmp ne i8 %j, -126
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_proved_base_of_an_access_is_not_null(ptr noundef %p) {
entry:
  %field = getelementptr inbounds i8, ptr %p, i64 24
  br label %loop
loop:
  %left = load i32, ptr %field
  call void @refill(ptr noundef %p)
  %more = icmp sgt i32 %left, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_proved_base_of_an_access_is_not_null(ptr noundef %p) {
entry:
  %field = getelementptr inbounds i8, ptr %p, i64 24
  br label %loop
loop:
  %left = load i32, ptr %field
  call void @refill(ptr noundef nonnull %p)
  %more = icmp sgt i32 %left, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_refuted_base_of_a_wild_step_may_be_null(ptr noundef %p, i64 noundef %k) {
entry:
  %field = getelementptr i8, ptr %p, i64 %k
  br label %loop
loop:
  %left = load i32, ptr %field
  call void @refill(ptr noundef %p)
  %more = icmp sgt i32 %left, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_refuted_base_of_a_wild_step_may_be_null(ptr noundef %p, i64 noundef %k) {
entry:
  %field = getelementptr i8, ptr %p, i64 %k
  br label %loop
loop:
  %left = load i32, ptr %field
  call void @refill(ptr noundef nonnull %p)
  %more = icmp sgt i32 %left, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_proved_vectorized_behind_a_check(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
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
define void @tgt_proved_vectorized_behind_a_check(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %check, label %done
check:
  %ai = ptrtoint ptr %a to i64
  %bi = ptrtoint ptr %b to i64
  %gap = sub i64 %ai, %bi
  %near = icmp ult i64 %gap, 4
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

declare float @next_float(i32)

define float @src_proved_magnitude_needs_no_double(i32 noundef %n, float %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %x = call float @next_float(i32 %i)
  %wide = fpext float %x to double
  %size = call double @llvm.fabs.f64(double %wide)
  %narrow = fptrunc double %size to float
  %left = fsub float %k, %narrow
  %square = fmul float %left, %left
  %more = fadd float %sum, %square
  %j = add i32 %i, 1
  %again = icmp ult i32 %j, %n
  br i1 %again, label %loop, label %done
done:
  ret float %more
}
define float @tgt_proved_magnitude_needs_no_double(i32 noundef %n, float %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %x = call float @next_float(i32 %i)
  %narrow = call float @llvm.fabs.f32(float %x)
  %left = fsub float %k, %narrow
  %square = fmul float %left, %left
  %more = fadd float %sum, %square
  %j = add i32 %i, 1
  %again = icmp ult i32 %j, %n
  br i1 %again, label %loop, label %done
done:
  ret float %more
}

declare void @take_offset(i64)

define void @src_proved_bound_is_what_is_left(i64 noundef %a, i64 noundef %b) {
entry:
  %used = sub i64 %a, %b
  %fits = icmp ult i64 %used, 1001
  br i1 %fits, label %start, label %done
start:
  %left = sub i64 1000, %used
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %body ]
  %more = icmp ult i64 %i, %left
  br i1 %more, label %body, label %done
body:
  %at = mul i64 %i, 64
  call void @take_offset(i64 %at)
  %j = add i64 %i, 1
  br label %loop
done:
  ret void
}
define void @tgt_proved_bound_is_what_is_left(i64 noundef %a, i64 noundef %b) {
entry:
  %used = sub i64 %a, %b
  %fits = icmp ult i64 %used, 1001
  br i1 %fits, label %start, label %done
start:
  %left = sub i64 1000, %used
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %j, %body ]
  %more = icmp ult i64 %i, %left
  br i1 %more, label %body, label %done
body:
  %at = shl nuw nsw i64 %i, 6
  call void @take_offset(i64 %at)
  %j = add i64 %i, 1
  br label %loop
done:
  ret void
}
