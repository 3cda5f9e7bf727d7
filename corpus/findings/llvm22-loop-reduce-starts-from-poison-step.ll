; problem: Source is more defined than target
; command: opt-22 -force-vector-width=4 -S '-passes=function(loop(loop-reduce))'
; version: Debian LLVM version 22.1.8
; seed: 1, job 14
; pass: loop-reduce
; releases: opt-15 opt-19 opt-22
; Example:
; i8 %0 = #x00 (0)
; i8 %1 = poison
;
; Source:
; i8 %4 = #x00 (0)
; i8 %5 = poison
; i1 %6 = #x0 (0)
;
; Target:
; i8 %3 = poison
; i8 %lsr.iv = poison
; i8 %lsr.iv.next = poison
; i1 %5 = poison
; br = UB triggered!

target datalayout = "e-n8:16:32:64"

define i1 @src_finding(i8 %0, i8 %1) {
  br label %3

3:
  %4 = phi i8 [ 0, %2 ], [ %5, %3 ]
  %5 = add i8 %4, %1
  %6 = icmp ult i8 %4, %0
  br i1 %6, label %3, label %7

7:
  ret i1 false
}

define i1 @tgt_finding(i8 %0, i8 %1) {
  %3 = sub i8 0, %1
  br label %4

4:
  %lsr.iv = phi i8 [ %lsr.iv.next, %4 ], [ %3, %2 ]
  %lsr.iv.next = add i8 %lsr.iv, %1
  %5 = icmp ult i8 %lsr.iv.next, %0
  br i1 %5, label %4, label %6

6:
  ret i1 false
}
