; problem: Value mismatch
; command: opt-19 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 19.1.7
; seed: 1, job 9
; Example:
; half %0 = #x0000 (0.0)
;
; Source:
; i1 %2 = #x1 (1)
; half %3 = #x0000 (0.0)
;
; Target:
; i1 %.inv = #x0 (0)
; half %2 = #x8000 (-0.0)
; Source value: #x0000 (0.0)
; Target value: #x8000 (-0.0)

define half @src_finding(half %0) {
  %2 = fcmp nsz uge half %0, 0xH0000
  %3 = select i1 %2, half %0, half 0xH0000
  ret half %3
}

define half @tgt_finding(half %0) {
  %.inv = fcmp nsz olt half %0, 0xH0000
  %2 = select nsz i1 %.inv, half 0xH0000, half %0
  ret half %2
}
