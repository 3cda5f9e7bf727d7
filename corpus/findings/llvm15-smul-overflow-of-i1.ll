; problem: Value mismatch
; command: opt-15 -S -passes=instcombine
; version: Debian LLVM version 15.0.6
; seed: 1, job 5
; Example:
; i1 %0 = #x1 (1)
;
; Source:
; { i1, i1 } %2 = { #x1 (1), #x1 (1) }
;
; Target:
; { i1, i1 } %2 = { #x1 (1), #x0 (0) }
; Source value: { #x1 (1), #x1 (1) }
; Target value: { #x1 (1), #x0 (0) }

target datalayout = "e-n32"

define { i1, i1 } @src_finding(i1 %0) {
  %2 = call { i1, i1 } @llvm.smul.with.overflow.i1(i1 %0, i1 true)
  ret { i1, i1 } %2
}

define { i1, i1 } @tgt_finding(i1 %0) {
  %2 = insertvalue { i1, i1 } { i1 poison, i1 false }, i1 %0, 0
  ret { i1, i1 } %2
}

declare { i1, i1 } @llvm.smul.with.overflow.i1(i1, i1)
