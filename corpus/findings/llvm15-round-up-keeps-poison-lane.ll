; problem: Target is more poisonous than source
; command: opt-15 -S -passes=instcombine
; version: Debian LLVM version 15.0.6
; pass: instcombine
; releases: opt-15, but not opt-19 opt-22
; Example:
; <2 x i4> %0 = < #x1 (1), #x0 (0) >
;
; Source:
; <2 x i4> %2 = < #x1 (1), #x0 (0) >
; <2 x i1> %3 = < #x0 (0), #x1 (1) >
; <2 x i4> %4 = < #x4 (4), poison >
; <2 x i4> %5 = < #x4 (4), poison >
; call @use0
; <2 x i4> %6 = < #x4 (4), #x0 (0) >
;
; Target:
; <2 x i4> %2 = < #x4 (4), poison >
; <2 x i4> %3 = < #x4 (4), poison >
; call @use0
; Source value: < #x4 (4), #x0 (0) >
; Target value: < #x4 (4), poison >

declare void @use0(<2 x i4>)

define <2 x i4> @src_finding(<2 x i4> %0) {
  %2 = and <2 x i4> %0, <i4 3, i4 3>
  %3 = icmp eq <2 x i4> %2, zeroinitializer
  %4 = add <2 x i4> %0, <i4 3, i4 poison>
  %5 = and <2 x i4> %4, <i4 -4, i4 -4>
  call void @use0(<2 x i4> %5)
  %6 = select <2 x i1> %3, <2 x i4> %0, <2 x i4> %5
  ret <2 x i4> %6
}

define <2 x i4> @tgt_finding(<2 x i4> %0) {
  %2 = add <2 x i4> %0, <i4 3, i4 poison>
  %3 = and <2 x i4> %2, <i4 -4, i4 -4>
  call void @use0(<2 x i4> %3)
  ret <2 x i4> %3
}
