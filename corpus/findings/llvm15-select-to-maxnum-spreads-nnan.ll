; problem: Target is more poisonous than source
; command: opt-15 -S -passes=instcombine
; version: Debian LLVM version 15.0.6
; seed: 1, job 31
; Example:
; half %0 = #xffff (nan)
; half %1 = #x0000 (0.0)
;
; Source:
; i1 %3 = #x0 (0)
; half %4 = #x0000 (0.0)
;
; Target:
; half %3 = poison
; Source value: #x0000 (0.0)
; Target value: poison

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define half @src_finding(half %0, half %1) {
  %3 = fcmp oge half %0, %1
  %4 = select nnan nsz i1 %3, half %0, half %1
  ret half %4
}

define half @tgt_finding(half %0, half %1) {
  %3 = call nnan nsz half @llvm.maxnum.f16(half %0, half %1)
  ret half %3
}

declare half @llvm.maxnum.f16(half, half)
