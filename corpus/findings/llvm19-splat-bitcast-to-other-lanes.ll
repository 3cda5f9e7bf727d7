; problem: Value mismatch
; command: opt-19 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 19.1.7
; seed: 1, job 21
; Example:
;
; Source:
; <3 x i4> %1 = < #x9 (9, -7), #x4 (4), #x2 (2) >
;
; Target:
; Source value: < #x9 (9, -7), #x4 (4), #x2 (2) >
; Target value: < #x1 (1), #x1 (1), #x1 (1) >

define <3 x i4> @src_finding() {
  %1 = bitcast <4 x i3> splat (i3 1) to <3 x i4>
  ret <3 x i4> %1
}

define <3 x i4> @tgt_finding() {
  ret <3 x i4> splat (i4 1)
}
