; problem: Target is more poisonous than source
; command: opt-22 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 22.1.8
; seed: 1, job 4
; Example:
; half %0 = #x7c00 (inf)
;
; Source:
; half %2 = #xfe00 (nan)
; half %3 = #x7e00 (nan)
;
; Target:
; half %2 = poison
; Source value: #x7e00 (nan)
; Target value: poison

define half @src_finding(half %0) {
  %2 = fsub half %0, %0
  %3 = fneg ninf nsz half %2
  ret half %3
}

define half @tgt_finding(half %0) {
  %2 = fsub ninf nsz half %0, %0
  ret half %2
}
