; problem: Value mismatch
; command: opt-22 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 22.1.8
; seed: 1, job 4
; note: depends on undef
; Example:
; i4 %0 = undef
; i4 %1 = #x0 (0)
; i4 %2 = #x1 (1)
;
; Source:
; i4 %4 = #xe (14, -2)
; i4 %5 = #x0 (0) [based on undef]
; i4 %6 = #x0 (0) [based on undef]
; i4 %7 = #x0 (0) [based on undef]
;
; Target:
; i4 %4 = #x0 (0) [based on undef]
; i4 %5 = #x0 (0) [based on undef]
; i4 %6 = #x0 (0) [based on undef]
; Source value: #x0 (0)
; Target value: #x1 (1)

target datalayout = "E-n8:16:32:64"

define i4 @src_finding(i4 %0, i4 %1, i4 %2) {
  %4 = xor i4 %2, -1
  %5 = xor i4 %0, %1
  %6 = and i4 %5, %4
  %7 = xor i4 %6, %1
  ret i4 %7
}

define i4 @tgt_finding(i4 %0, i4 %1, i4 %2) {
  %4 = xor i4 %0, %1
  %5 = and i4 %4, %2
  %6 = xor i4 %5, %0
  ret i4 %6
}
