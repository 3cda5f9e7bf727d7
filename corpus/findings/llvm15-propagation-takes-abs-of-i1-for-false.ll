; problem: Value mismatch
; command: opt-15 -S -passes=correlated-propagation
; version: Debian LLVM version 15.0.6
; pass: correlated-propagation
; releases: opt-15, but not opt-19 opt-22
; Example:
; i1 %0 = #x1 (1)
; i1 %1 = #x1 (1)
;
; Source:
; i1 %3 = #x1 (1)
; i1 %4 = #x1 (1)
;
; Target:
; i1 %3 = #x1 (1)
; i1 %4 = #x1 (1)
; Source value: #x1 (1)
; Target value: #x0 (0)

target datalayout = "E-n8:16:32:64"

define i1 @src_finding(i1 %0, i1 %1) {
  %3 = call i1 @llvm.abs.i1(i1 %0, i1 false)
  %4 = select i1 %1, i1 %3, i1 false
  ret i1 %4
}

define i1 @tgt_finding(i1 %0, i1 %1) {
  %3 = call i1 @llvm.abs.i1(i1 %0, i1 false)
  %4 = select i1 %1, i1 %3, i1 false
  ret i1 false
}

declare i1 @llvm.abs.i1(i1, i1)
