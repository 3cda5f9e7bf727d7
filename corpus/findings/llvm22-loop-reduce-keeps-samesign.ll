; problem: Source is more defined than target
; command: opt-22 -force-vector-width=4 -S '-passes=function(loop(loop-reduce))'
; version: Debian LLVM version 22.1.8
; seed: 1, job 7
; pass: loop-reduce
; releases: opt-22, but not opt-15 opt-19
; Example:
; i8 %0 = #xff (255, -1)
;
; Source:
; i8 %3 = #xff (255, -1)
; i8 %4 = #x00 (0)
; i1 %5 = #x1 (1)
; i8 %3 = #x00 (0)
; i8 %4 = #x01 (1)
; i1 %5 = #x0 (0)
;
; Target:
; i8 %2 = #xfe (254, -2)
; i8 %lsr.iv = #xfe (254, -2)
; i8 %lsr.iv.next = #xff (255, -1)
; i1 %4 = poison
; br = UB triggered!

target datalayout = "e-n8:16:32:64"

define i1 @src_finding(i8 %0) {
  br label %2

2:
  %3 = phi i8 [ %0, %1 ], [ %4, %2 ]
  %4 = add i8 %3, 1
  %5 = icmp samesign ne i8 %4, 1
  br i1 %5, label %2, label %6

6:
  ret i1 false
}

define i1 @tgt_finding(i8 %0) {
  %2 = add i8 %0, -1
  br label %3

3:
  %lsr.iv = phi i8 [ %lsr.iv.next, %3 ], [ %2, %1 ]
  %lsr.iv.next = add i8 %lsr.iv, 1
  %4 = icmp samesign ne i8 %lsr.iv.next, 0
  br i1 %4, label %3, label %5

5:
  ret i1 false
}
