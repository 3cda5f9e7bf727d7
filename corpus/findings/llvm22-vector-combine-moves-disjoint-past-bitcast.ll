; problem: Target is more poisonous than source
; command: opt-22 -force-vector-width=4 -S '-passes=function(vector-combine)'
; version: Debian LLVM version 22.1.8
; seed: 1, job 8
; pass: vector-combine
; releases: opt-22, but not opt-15 opt-19
; Example:
; <2 x i16> %0 = < #x0000 (0), #x0001 (1) >
;
; Source:
; <4 x i8> %2 = < #x00 (0), #x00 (0), #x01 (1), #x00 (0) >
; <4 x i8> %3 = < #x01 (1), #x01 (1), poison, #x01 (1) >
;
; Target:
; <2 x i16> %.inner = < #x0101 (257), poison >
; <4 x i8> %2 = < #x01 (1), #x01 (1), poison, poison >
; Source value: < #x01 (1), #x01 (1), poison, #x01 (1) >
; Target value: < #x01 (1), #x01 (1), poison, poison >

target datalayout = "e-n32"

define <4 x i8> @src_finding(<2 x i16> %0) {
  %2 = bitcast <2 x i16> %0 to <4 x i8>
  %3 = or disjoint <4 x i8> %2, splat (i8 1)
  ret <4 x i8> %3
}

define <4 x i8> @tgt_finding(<2 x i16> %0) {
  %.inner = or disjoint <2 x i16> %0, splat (i16 257)
  %2 = bitcast <2 x i16> %.inner to <4 x i8>
  ret <4 x i8> %2
}
