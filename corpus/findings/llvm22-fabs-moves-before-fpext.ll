; problem: Value mismatch
; command: opt-22 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 22.1.8
; seed: 1, job 19
; note: depends on the bits of a NaN
; Example:
; half %0 = #x7d00 (nan)
;
; Source:
; float %2 = #xffc00000 (nan)
; float %3 = #x7fc00000 (nan)
;
; Target:
; half %2 = #x7d00 (nan)
; float %3 = #xffc00000 (nan)
; Source value: #x7fc00000 (nan)
; Target value: #xffc00000 (nan)

target datalayout = "e-n32"

define float @src_finding(half %0) {
  %2 = fpext half %0 to float
  %3 = call float @llvm.fabs.f32(float %2)
  ret float %3
}

define float @tgt_finding(half %0) {
  %2 = call half @llvm.fabs.f16(half %0)
  %3 = fpext half %2 to float
  ret float %3
}

declare float @llvm.fabs.f32(float)
declare half @llvm.fabs.f16(half)
