; problem: Target is more poisonous than source
; command: opt-15 -S -passes=instcombine
; version: Debian LLVM version 15.0.6
; seed: 1, job 9
; Example:
; <2 x i1> %0 = < #x1 (1), #x0 (0) >
; <2 x i4> %1 = < #x1 (1), #x0 (0) >
;
; Source:
; <2 x i4> %3 = < #xf (15, -1), poison >
; <2 x i4> %4 = < #xf (15, -1), #x0 (0) >
; <2 x i4> %5 = < #x1 (1), #x0 (0) >
;
; Target:
; <2 x i4> %3 = < #xf (15, -1), poison >
; <2 x i4> %4 = < #x1 (1), poison >
; Source value: < #x1 (1), #x0 (0) >
; Target value: < #x1 (1), poison >

define <2 x i4> @src_finding(<2 x i1> %0, <2 x i4> %1) {
  %3 = sub <2 x i4> <i4 0, i4 poison>, %1
  %4 = select <2 x i1> %0, <2 x i4> %3, <2 x i4> %1
  %5 = sub <2 x i4> zeroinitializer, %4
  ret <2 x i4> %5
}

define <2 x i4> @tgt_finding(<2 x i1> %0, <2 x i4> %1) {
  %3 = sub <2 x i4> <i4 0, i4 poison>, %1
  %4 = select <2 x i1> %0, <2 x i4> %1, <2 x i4> %3
  ret <2 x i4> %4
}
