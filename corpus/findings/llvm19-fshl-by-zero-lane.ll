; problem: Target is more poisonous than source
; command: opt-19 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 19.1.7
; seed: 1, job 8
; Example:
; <2 x i8> %0 = < #x00 (0), #x00 (0) >
;
; Source:
; <2 x i8> %2 = < #x00 (0), #x00 (0) >
;
; Target:
; <2 x i8> %2 = < poison, #x00 (0) >
; Source value: < #x00 (0), #x00 (0) >
; Target value: < poison, #x00 (0) >

target datalayout = "e-n32"

define <2 x i8> @src_finding(<2 x i8> %0) {
  %2 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %0, <2 x i8> <i8 0, i8 1>)
  ret <2 x i8> %2
}

define <2 x i8> @tgt_finding(<2 x i8> %0) {
  %2 = lshr <2 x i8> %0, <i8 8, i8 7>
  ret <2 x i8> %2
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
