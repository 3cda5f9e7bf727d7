; problem: Value mismatch
; command: opt-15 -S -passes=instcombine
; version: Debian LLVM version 15.0.6
; seed: 1, job 3
; note: depends on the bits of a NaN
; Example:
; half %0 = #x7c01 (nan)
;
; Source:
; i1 %2 = #x0 (0)
; half %3 = #xfc01 (nan)
; half %4 = #x7c01 (nan)
;
; Target:
; half %2 = #x7c01 (nan)
; half %3 = #xfc01 (nan)
; Source value: #x7c01 (nan)
; Target value: #xfc01 (nan)

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define half @src_finding(half %0) {
  %2 = fcmp oge half %0, 0xH0000
  %3 = fneg half %0
  %4 = select nsz i1 %2, half %3, half %0
  ret half %4
}

define half @tgt_finding(half %0) {
  %2 = call nsz half @llvm.fabs.f16(half %0)
  %3 = fneg nsz half %2
  ret half %3
}

declare half @llvm.fabs.f16(half)
