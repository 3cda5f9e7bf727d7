; problem: Target is more poisonous than source
; command: opt-15 -S -passes=instcombine
; version: Debian LLVM version 15.0.6
; seed: 1, job 6
; Example:
; float %0 = #x50000000 (8589934592.0)
;
; Source:
; float %2 = #xd0000000 (-8589934592.0)
; half %3 = #xfc00 (-inf)
;
; Target:
; half %2 = #x7c00 (inf)
; half %3 = poison
; Source value: #xfc00 (-inf)
; Target value: poison

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define half @src_finding(float %0) {
  %2 = fneg ninf float %0
  %3 = fptrunc float %2 to half
  ret half %3
}

define half @tgt_finding(float %0) {
  %2 = fptrunc float %0 to half
  %3 = fneg ninf half %2
  ret half %3
}
