; problem: Target is more poisonous than source
; command: opt-19 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 19.1.7
; seed: 1, job 2
; Example:
; bfloat %0 = #xffff (nan)
;
; Source:
; i1 %2 = #x1 (1)
; bfloat %3 = poison
; bfloat %4 = #xffff (nan)
;
; Target:
; i1 %2 = #x1 (1)
; bfloat %3 = poison
; bfloat %4 = poison
; Source value: #xffff (nan)
; Target value: poison

target datalayout = "e-n32"

define bfloat @src_finding(bfloat %0) {
  %2 = fcmp uge bfloat %0, 0xR0000
  %3 = fneg nnan bfloat %0
  %4 = select i1 %2, bfloat %0, bfloat %3
  ret bfloat %4
}

define bfloat @tgt_finding(bfloat %0) {
  %2 = fcmp uge bfloat %0, 0xR0000
  %3 = fneg nnan bfloat %0
  %4 = select nnan i1 %2, bfloat %0, bfloat %3
  ret bfloat %4
}
