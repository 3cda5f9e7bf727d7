; problem: Value mismatch
; command: opt-15 -S -passes=instcombine
; version: Debian LLVM version 15.0.6
; seed: 1, job 25
; note: depends on undef
; Example:
; i1 %0 = #x1 (1)
; i8 %1 = undef
;
; Source:
; i8 %3 = #xff (255, -1)
; i8 %4 = #x00 (0) [based on undef]
;
; Target:
; i1 %3 = #x0 (0) [based on undef]
; i8 %4 = #x00 (0) [based on undef]
; Source value: #x00 (0)
; Target value: #xff (255, -1)
;
; NOTE: The example was not replayed: the source has too many behaviours to try.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i8 @src_finding(i1 %0, i8 %1) {
  %3 = sext i1 %0 to i8
  %4 = urem i8 %1, %3
  ret i8 %4
}

define i8 @tgt_finding(i1 %0, i8 %1) {
  %3 = icmp eq i8 %1, -1
  %4 = select i1 %3, i8 0, i8 %1
  ret i8 %4
}
