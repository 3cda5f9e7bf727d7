; problem: Source is more defined than target
; command: opt-22 -force-vector-width=4 -S '-passes=function(loop-vectorize<no-interleave-forced-only;no-vectorize-forced-only;>)'
; version: Debian LLVM version 22.1.8
; seed: 1, job 7
; pass: loop-vectorize
; releases: opt-22, but not opt-15 opt-19
; Example:
; i4 %0 = poison
; i1 %1 = #x0 (0)
;
; Source:
; i4 %4 = #x0 (0)
;
; Target:
; i4 %3 = poison
; i32 %4 = poison
; i32 %5 = poison
; i1 %min.iters.check = poison
; br = UB triggered!

target datalayout = "e-n8:16:32:64"

define i4 @src_finding(i4 %0, i1 %1) {
  br label %3

3:
  %4 = phi i4 [ 0, %2 ], [ %6, %5 ]
  br i1 %1, label %5, label %9

5:
  %6 = add i4 %4, 1
  %7 = icmp ne i4 %6, %0
  br i1 %7, label %3, label %8

8:
  br label %10

9:
  br label %10

10:
  ret i4 0
}

define i4 @tgt_finding(i4 %0, i1 %1) {
  %3 = add i4 %0, -1
  %4 = zext i4 %3 to i32
  %5 = add nuw nsw i32 %4, 1
  %min.iters.check = icmp ult i32 %5, 4
  br i1 %min.iters.check, label %scalar.ph, label %vector.ph

vector.ph:
  %n.mod.vf = urem i32 %5, 4
  %n.vec = sub i32 %5, %n.mod.vf
  %broadcast.splatinsert = insertelement <4 x i1> poison, i1 %1, i64 0
  %broadcast.splat = shufflevector <4 x i1> %broadcast.splatinsert, <4 x i1> poison, <4 x i32> zeroinitializer
  %6 = trunc i32 %n.vec to i4
  %7 = xor <4 x i1> %broadcast.splat, splat (i1 true)
  %8 = freeze <4 x i1> %7
  %9 = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %8)
  br label %vector.body

vector.body:
  %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %index.next = add nuw i32 %index, 4
  %10 = icmp eq i32 %index.next, %n.vec
  %11 = or i1 %9, %10
  br i1 %11, label %middle.split, label %vector.body

middle.split:
  br i1 %9, label %vector.early.exit, label %middle.block

middle.block:
  %cmp.n = icmp eq i32 %5, %n.vec
  br i1 %cmp.n, label %17, label %scalar.ph

vector.early.exit:
  br label %18

scalar.ph:
  %bc.resume.val = phi i4 [ %6, %middle.block ], [ 0, %2 ]
  br label %12

12:
  %13 = phi i4 [ %bc.resume.val, %scalar.ph ], [ %15, %14 ]
  br i1 %1, label %14, label %18

14:
  %15 = add i4 %13, 1
  %16 = icmp ne i4 %15, %0
  br i1 %16, label %12, label %17

17:
  br label %19

18:
  br label %19

19:
  ret i4 0
}

declare i1 @llvm.vector.reduce.or.v4i1(<4 x i1>)
