; problem: Target is more poisonous than source
; command: opt-22 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 22.1.8
; seed: 1, job 8
; Example:
; half %0 = #x7c00 (inf)
;
; Source:
; i1 %2 = poison
; half %3 = poison
; i1 %4 = #x1 (1)
; half %5 = #x5bf8 (255.0)
;
; Target:
; i1 %2 = poison
; half %3 = poison
; i1 %.inv = poison
; half %4 = poison
; Source value: #x5bf8 (255.0)
; Target value: poison

target datalayout = "e-n32"

define half @src_finding(half %0) {
  %2 = fcmp ninf ogt half %0, 0xH3C00
  %3 = select i1 %2, half %0, half 0xH3C00
  %4 = fcmp nnan oge half %0, 0xH5BF8
  %5 = select i1 %4, half 0xH5BF8, half %3
  ret half %5
}

define half @tgt_finding(half %0) {
  %2 = fcmp ninf ogt half %0, 0xH3C00
  %3 = select i1 %2, half %0, half 0xH3C00
  %.inv = fcmp nnan ole half %3, 0xH5BF8
  %4 = select nnan i1 %.inv, half %3, half 0xH5BF8
  ret half %4
}
