; problem: Target is more poisonous than source
; command: opt-15 -force-vector-width=4 -S '-passes=function(correlated-propagation)'
; version: Debian LLVM version 15.0.6
; seed: 1, job 12
; pass: correlated-propagation
; releases: opt-15, but not opt-19 opt-22
; Example:
; i1 %0 = #x1 (1)
; i1 %1 = #x1 (1)
;
; Source:
; i1 %3 = #x1 (1)
;
; Target:
; i1 %3 = poison
; Source value: #x1 (1)
; Target value: poison

define i1 @src_finding(i1 %0, i1 %1) {
  %3 = mul i1 %0, %1
  ret i1 %3
}

define i1 @tgt_finding(i1 %0, i1 %1) {
  %3 = mul nuw nsw i1 %0, %1
  ret i1 %3
}
