; Branches and loops.

define i8 @src_proved_phi_to_select(i1 %c, i8 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi i8 [%x, %a], [1, %entry]
  ret i8 %r
}
define i8 @tgt_proved_phi_to_select(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 1
  ret i8 %r
}

define i8 @src_refuted_select_to_branch(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 1
  ret i8 %r
}
define i8 @tgt_refuted_select_to_branch(i1 %c, i8 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi i8 [%x, %a], [1, %entry]
  ret i8 %r
}

define i8 @src_proved_select_to_frozen_branch(i1 %p, i8 %x) {
  %r = select i1 %p, i8 %x, i8 1
  ret i8 %r
}
define i8 @tgt_proved_select_to_frozen_branch(i1 %p, i8 %x) {
entry:
  %c = freeze i1 %p
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi i8 [%x, %a], [1, %entry]
  ret i8 %r
}

define i8 @src_proved_unreachable(i1 %c, i8 %x) {
  br i1 %c, label %a, label %b
a:
  unreachable
b:
  %r = zext i1 %c to i8
  ret i8 %r
}
define i8 @tgt_proved_unreachable(i1 %c, i8 %x) {
  ret i8 0
}

define i8 @src_refuted_division_hoisted(i1 %c, i8 noundef %x) {
entry:
  br i1 %c, label %a, label %b
a:
  %q = udiv i8 9, %x
  br label %b
b:
  %r = phi i8 [%q, %a], [0, %entry]
  ret i8 %r
}
define i8 @tgt_refuted_division_hoisted(i1 %c, i8 noundef %x) {
  %q = udiv i8 9, %x
  %r = select i1 %c, i8 %q, i8 0
  ret i8 %r
}

define i8 @src_proved_switch(i8 %x) {
  switch i8 %x, label %d [i8 1, label %a i8 2, label %a]
a:
  %r = and i8 %x, 3
  ret i8 %r
d:
  ret i8 %x
}
define i8 @tgt_proved_switch(i8 %x) {
  ret i8 %x
}

define i8 @src_refuted_switch(i8 %x) {
  switch i8 %x, label %d [i8 1, label %a i8 4, label %a]
a:
  %r = and i8 %x, 3
  ret i8 %r
d:
  ret i8 %x
}
define i8 @tgt_refuted_switch(i8 %x) {
  ret i8 %x
}

define i8 @src_proved_counted_loop(i8 noundef %x) {
entry:
  br label %l
l:
  %i = phi i8 [0, %entry], [%j, %l]
  %s = phi i8 [0, %entry], [%t, %l]
  %t = add i8 %s, 3
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, 40
  br i1 %more, label %l, label %done
done:
  ret i8 %t
}
define i8 @tgt_proved_counted_loop(i8 noundef %x) {
  ret i8 120
}

define i8 @src_refuted_counted_loop(i8 noundef %x) {
entry:
  br label %l
l:
  %i = phi i8 [0, %entry], [%j, %l]
  %s = phi i8 [0, %entry], [%t, %l]
  %t = add i8 %s, 3
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, 40
  br i1 %more, label %l, label %done
done:
  ret i8 %t
}
define i8 @tgt_refuted_counted_loop(i8 noundef %x) {
  ret i8 117
}

define i8 @src_proved_loop_within_bound(i8 noundef range(i8 1, 5) %x) {
entry:
  br label %l
l:
  %i = phi i8 [0, %entry], [%j, %l]
  %s = phi i8 [0, %entry], [%t, %l]
  %t = add i8 %s, 3
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, %x
  br i1 %more, label %l, label %done
done:
  ret i8 %t
}
define i8 @tgt_proved_loop_within_bound(i8 noundef range(i8 1, 5) %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}

define i8 @src_bounded_loop(i8 noundef range(i8 1, 0) %x) {
entry:
  br label %l
l:
  %i = phi i8 [0, %entry], [%j, %l]
  %s = phi i8 [0, %entry], [%t, %l]
  %t = add i8 %s, 3
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, %x
  br i1 %more, label %l, label %done
done:
  ret i8 %t
}
define i8 @tgt_bounded_loop(i8 noundef range(i8 1, 0) %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}

define i8 @src_refuted_loop_wrong_at_five_trips(i8 noundef range(i8 1, 0) %x) {
entry:
  br label %l
l:
  %i = phi i8 [0, %entry], [%j, %l]
  %s = phi i8 [0, %entry], [%t, %l]
  %t = add i8 %s, 3
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, %x
  br i1 %more, label %l, label %done
done:
  ret i8 %t
}
define i8 @tgt_refuted_loop_wrong_at_five_trips(i8 noundef range(i8 1, 0) %x) {
  %m = call i8 @llvm.umin.i8(i8 %x, i8 4)
  %r = mul i8 %m, 3
  ret i8 %r
}

define i8 @src_proved_identical_loops(i8 noundef %x) {
entry:
  br label %l
l:
  %i = phi i8 [0, %entry], [%j, %l]
  %s = phi i8 [0, %entry], [%t, %l]
  %t = add i8 %s, 3
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, %x
  br i1 %more, label %l, label %done
done:
  ret i8 %t
}
define i8 @tgt_proved_identical_loops(i8 noundef %x) {
entry:
  br label %l
l:
  %i = phi i8 [0, %entry], [%j, %l]
  %s = phi i8 [0, %entry], [%t, %l]
  %t = add i8 %s, 3
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, %x
  br i1 %more, label %l, label %done
done:
  ret i8 %t
}

define void @src_bounded_endless_loop() {
  ret void
}
define void @tgt_bounded_endless_loop() {
  br label %l
l:
  br label %l
}
