; Translates, on any target, to each form that the MIR front end treats in a way of its own.
@table = addrspace(1) global [4 x i32] zeroinitializer

declare i32 @external(i32, float)
declare void @stop() noreturn

define i32 @scalars(i32 %a, i8 signext %b, i16 zeroext %c, i64 %w) {
  %wide = sext i8 %b to i32
  %same = add nsw i32 %wide, 0
  %both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %same)
  %sum = extractvalue { i32, i1 } %both, 0
  %carry = extractvalue { i32, i1 } %both, 1
  %zeros = call i32 @llvm.ctlz.i32(i32 %sum, i1 true)
  %turned = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %zeros)
  %high = lshr exact i64 %w, 40
  %low = trunc nuw i64 %high to i32
  %short = zext nneg i16 %c to i32
  %joined = or disjoint i32 %low, %short
  %r = select i1 %carry, i32 %turned, i32 %joined
  ret i32 %r
}

define <2 x float> @vectors(<2 x float> %v, float %x, i32 %i) {
  %three = fadd float 1.0, 2.0
  %y = fmul nnan float %x, %three
  %set = insertelement <2 x float> %v, float %y, i32 %i
  %mixed = shufflevector <2 x float> %set, <2 x float> <float 0x7FF8000000000000, float undef>, <2 x i32> <i32 2, i32 1>
  %r = fadd <2 x float> %mixed, %set
  ret <2 x float> %r
}

define i32 @memory(ptr addrspace(1) %p, i32 %i) {
  %q = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %i
  %small = load i32, ptr addrspace(1) %q, !range !0
  %same = and i32 %small, 15
  store volatile i32 %same, ptr addrspace(1) @table
  %shared = load atomic i32, ptr addrspace(1) %p acquire, align 4
  ret i32 %shared
}

define i32 @flow(i32 %n, float %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %y = phi float [ %x, %entry ], [ %z, %latch ]
  %k = call i32 @external(i32 %i, float %y)
  switch i32 %k, label %latch [ i32 0, label %fail
                                i32 7, label %done ]
latch:
  %z = fadd float %y, %y
  %twice = mul i32 %i, 2
  %next = add i32 %twice, %k
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @stop()
  unreachable
done:
  ret i32 %i
}

!0 = !{i32 0, i32 9}
