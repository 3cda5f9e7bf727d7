; problem: Value mismatch
; command: opt-22 -S -passes=early-cse
; version: Debian LLVM version 22.1.8
; pass: early-cse
; releases: opt-15 opt-19 opt-22
; Example:
;
; Source:
; <3 x i8> %1 = < #x41 (65), #x10 (16), #x04 (4) >
;
; Target:
; Source value: < #x41 (65), #x10 (16), #x04 (4) >
; Target value: < #x01 (1), #x01 (1), #x01 (1) >

target datalayout = "e-n32"

define <3 x i8> @src_finding() {
  %1 = bitcast <4 x i6> splat (i6 1) to <3 x i8>
  ret <3 x i8> %1
}

define <3 x i8> @tgt_finding() {
  ret <3 x i8> splat (i8 1)
}
