; problem: Target is more poisonous than source
; command: opt-15 -S -passes=instcombine
; version: Debian LLVM version 15.0.6
; seed: 1, job 38
; Example:
; bfloat %0 = #x4100 (8.0)
;
; Source:
; half %2 = #x4100 (2.5)
; i4 %3 = #x2 (2)
;
; Target:
; i4 %2 = poison
; Source value: #x2 (2)
; Target value: poison

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i4 @src_finding(bfloat %0) {
  %2 = bitcast bfloat %0 to half
  %3 = fptosi half %2 to i4
  ret i4 %3
}

define i4 @tgt_finding(bfloat %0) {
  %2 = fptosi bfloat %0 to i4
  ret i4 %2
}
