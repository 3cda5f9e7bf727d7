; problem: Target is more poisonous than source
; command: opt-19 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 19.1.7
; seed: 1, job 37
; Example:
; half %0 = #xffff (nan)
;
; Source:
; i1 %2 = #x0 (0)
; half %3 = #x0000 (0.0)
;
; Target:
; half %2 = poison
; Source value: #x0000 (0.0)
; Target value: poison

target datalayout = "E-n8:16:32:64"

define half @src_finding(half %0) {
  %2 = fcmp olt half %0, 0xH0000
  %3 = select nnan nsz i1 %2, half %0, half 0xH0000
  ret half %3
}

define half @tgt_finding(half %0) {
  %2 = call nnan nsz half @llvm.minnum.f16(half %0, half 0xH0000)
  ret half %2
}

declare half @llvm.minnum.f16(half, half)
