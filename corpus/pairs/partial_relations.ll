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
