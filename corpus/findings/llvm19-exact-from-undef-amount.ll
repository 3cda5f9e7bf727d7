; problem: Target is more poisonous than source
; command: opt-19 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 19.1.7
; seed: 1, job 17
; note: depends on undef
; Example:
; i8 %0 = #x01 (1)
; i3 %1 = undef
;
; Source:
; i8 %3 = #x00 (0) [based on undef]
; i8 %4 = #x01 (1) [based on undef]
; i8 %5 = #x01 (1) [based on undef]
;
; Target:
; i8 %3 = #x00 (0) [based on undef]
; i8 %4 = #x01 (1) [based on undef]
; i8 %5 = #x01 (1) [based on undef]
; Source value: #x00 (0)
; Target value: poison

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i8 @src_finding(i8 %0, i3 %1) {
  %3 = zext i3 %1 to i8
  %4 = shl i8 %0, %3
  %5 = ashr i8 %4, %3
  ret i8 %5
}

define i8 @tgt_finding(i8 %0, i3 %1) {
  %3 = zext i3 %1 to i8
  %4 = shl i8 %0, %3
  %5 = ashr exact i8 %4, %3
  ret i8 %5
}
