; problem: Target is more poisonous than source
; command: opt-22 -force-vector-width=4 -S '-passes=function(loop(indvars))'
; version: Debian LLVM version 22.1.8
; seed: 1, job 35
; pass: indvars
; releases: opt-15 opt-19 opt-22
; Example:
; i8 %0 = #x00 (0)
; i8 %1 = poison
;
; Source:
; i8 %4 = #x00 (0)
; i8 %5 = #x00 (0)
; i8 %6 = #x01 (1)
; i1 %7 = #x0 (0)
; i8 %8 = poison
;
; Target:
; i8 %smax = #x00 (0)
; i8 %5 = poison
; i8 %6 = poison
; Source value: #x00 (0)
; Target value: poison

target datalayout = "e-n32"

define i8 @src_finding(i8 %0, i8 %1) {
  br label %3

3:
  %4 = phi i8 [ %0, %2 ], [ %8, %3 ]
  %5 = phi i8 [ 0, %2 ], [ %6, %3 ]
  %6 = add i8 %5, 1
  %7 = icmp slt i8 %5, %0
  %8 = add i8 %4, %1
  br i1 %7, label %3, label %9

9:
  ret i8 %4
}

define i8 @tgt_finding(i8 %0, i8 %1) {
  br label %3

3:
  br i1 false, label %3, label %4

4:
  %smax = call i8 @llvm.smax.i8(i8 %0, i8 0)
  %5 = mul i8 %1, %smax
  %6 = add i8 %0, %5
  ret i8 %6
}

declare i8 @llvm.smax.i8(i8, i8)
