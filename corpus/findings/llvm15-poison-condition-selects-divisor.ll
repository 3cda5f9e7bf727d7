; problem: Source is more defined than target
; command: opt-15 -S -passes=instcombine
; version: Debian LLVM version 15.0.6
; seed: 1, job 2
; Example:
; i1 %0 = poison
; i5 %1 = #x1f (31, -1)
; i5 %2 = #x00 (0)
; i5 %3 = #x00 (0)
;
; Source:
; i5 %5 = #x00 (0)
; i5 %6 = #x00 (0)
; i5 %7 = poison
;
; Target:
; i5 %.v = poison
; i5 %5 = UB triggered!

target datalayout = "e-n32"

define i5 @src_finding(i1 %0, i5 %1, i5 %2, i5 %3) {
  %5 = sdiv i5 %2, %1
  %6 = sdiv i5 %3, %1
  %7 = select i1 %0, i5 %6, i5 %5
  ret i5 %7
}

define i5 @tgt_finding(i1 %0, i5 %1, i5 %2, i5 %3) {
  %.v = select i1 %0, i5 %3, i5 %2
  %5 = sdiv i5 %.v, %1
  ret i5 %5
}
