; Pairs whose target has looked into a call of its source. Each name starts with what must come of it:
; `open` is a pair that must not be proved.

@table = constant [2 x ptr] [ptr @first, ptr @second]
declare i8 @first(i8) memory(none)
declare i8 @second(i8) memory(none)
declare void @effect(i8)
declare void @fill(ptr)
declare i32 @personality(...)

define internal i8 @bump(i8 noundef %a) nounwind {
  %home = alloca i8
  store i8 %a, ptr %home
  %b = load i8, ptr %home
  %c = add i8 %b, 3
  ret i8 %c
}
define i8 @src_proved_slot(i8 %x) {
  %r = call i8 @bump(i8 %x)
  ret i8 %r
}
define i8 @tgt_proved_slot(i8 noundef %x) {
  %r = add i8 %x, 3
  ret i8 %r
}
define i8 @src_refuted_slot(i8 %x) {
  %r = call i8 @bump(i8 %x)
  ret i8 %r
}
define i8 @tgt_refuted_slot(i8 %x) {
  %r = add nuw i8 %x, 3
  ret i8 %r
}

define linkonce_odr i8 @clamp(i8 %a) {
  %low = icmp slt i8 %a, 0
  br i1 %low, label %zero, label %keep
zero:
  call void @effect(i8 %a)
  ret i8 0
keep:
  %b = call i8 @bump(i8 %a)
  ret i8 %b
}
define i8 @src_proved_nested_and_partial(i8 noundef %x, i8 %y) {
  %r = call i8 @clamp(i8 %x)
  %s = call i8 @clamp(i8 %y)
  ret i8 %r
}
define i8 @tgt_proved_nested_and_partial(i8 noundef %x, i8 %y) {
entry:
  %low = icmp slt i8 %x, 0
  %b = add i8 %x, 3
  br i1 %low, label %zero, label %join
zero:
  call void @effect(i8 %x)
  br label %join
join:
  %r = phi i8 [ 0, %zero ], [ %b, %entry ]
  %s = call i8 @clamp(i8 %y)
  ret i8 %r
}

define weak i8 @replaceable() {
  ret i8 1
}
define i8 @src_open_weak() {
  %r = call i8 @replaceable()
  ret i8 %r
}
define i8 @tgt_open_weak() {
  ret i8 1
}

define internal void @clobber(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}
define void @src_open_byval(ptr %p) {
  call void @clobber(ptr byval(i8) %p)
  ret void
}
define void @tgt_open_byval(ptr %p) {
  store i8 1, ptr %p
  ret void
}

; The callee's tail call may use its caller's stack.
define internal void @pass_on(ptr %p) {
  tail call void @fill(ptr %p)
  ret void
}
define void @src_proved_tail() {
  %slot = alloca i8
  call void @pass_on(ptr %slot)
  ret void
}
define void @tgt_proved_tail() {
  %slot = alloca i8
  call void @fill(ptr %slot)
  ret void
}
define void @src_open_tail() {
  %slot = alloca i8
  call void @pass_on(ptr %slot)
  ret void
}
define void @tgt_open_tail() {
  %slot = alloca i8
  tail call void @fill(ptr %slot)
  ret void
}

; Each call has a fresh slot, which holds undef and not the poison of the call before.
define internal i8 @stale() {
  %home = alloca i8
  %old = load i8, ptr %home
  store i8 poison, ptr %home
  ret i8 %old
}
define i8 @src_refuted_fresh_slot() {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %r = call i8 @stale()
  br i1 %again, label %loop, label %done
done:
  ret i8 %r
}
define i8 @tgt_refuted_fresh_slot() {
  ret i8 poison
}

define internal i8 @at_null() null_pointer_is_valid {
  %r = load i8, ptr null
  ret i8 %r
}
define i8 @src_open_mode() {
  %r = call i8 @at_null()
  ret i8 %r
}
define i8 @tgt_open_mode() {
  unreachable
}

; The caller's mustprogress says nothing of the callee's loop.
define internal void @spin(i1 %forever) {
entry:
  br label %loop
loop:
  br i1 %forever, label %loop, label %done
done:
  ret void
}
define i1 @src_open_progress(i1 %c) mustprogress {
  call void @spin(i1 %c)
  ret i1 %c
}
define i1 @tgt_open_progress(i1 %c) {
  ret i1 false
}

define internal void @two_effects(i8 %a) {
  call void @effect(i8 %a)
  call void @effect(i8 2)
  ret void
}
define i8 @src_proved_invoke(i8 %x) personality ptr @personality {
entry:
  invoke void @two_effects(i8 %x) to label %done unwind label %pad
done:
  ret i8 0
pad:
  %r = phi i8 [ %x, %entry ]
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i8 %r
}
define i8 @tgt_proved_invoke(i8 %x) personality ptr @personality {
  invoke void @effect(i8 %x) to label %next unwind label %pad
next:
  invoke void @effect(i8 2) to label %done unwind label %pad
done:
  ret i8 0
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i8 %x
}
define i8 @src_open_invoke(i8 %x) personality ptr @personality {
  invoke void @two_effects(i8 %x) to label %done unwind label %pad
done:
  ret i8 0
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i8 1
}
define i8 @tgt_open_invoke(i8 %x) personality ptr @personality {
  invoke void @effect(i8 %x) to label %next unwind label %pad
next:
  call void @effect(i8 2)
  ret i8 0
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i8 1
}

define i8 @src_proved_direct(i8 noundef %x) {
  %f = load ptr, ptr getelementptr (i8, ptr @table, i64 8)
  %r = call i8 %f(i8 %x)
  ret i8 %r
}
define i8 @tgt_proved_direct(i8 noundef %x) {
  %r = call i8 @second(i8 %x)
  ret i8 %r
}
define i8 @src_refuted_direct(i8 noundef %x, ptr %f) {
  %r = call i8 %f(i8 %x)
  ret i8 %r
}
define i8 @tgt_refuted_direct(i8 noundef %x, ptr %f) {
  %r = call i8 @second(i8 %x)
  ret i8 %r
}
