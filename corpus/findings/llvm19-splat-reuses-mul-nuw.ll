; problem: a call of @use0 is passed another value
; command: opt-19 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 19.1.7
; seed: 1, job 5
; Example:
; <2 x i8> %0 = < #xff (255, -1), #x00 (0) >
; <2 x i8> %1 = < #xff (255, -1), #x00 (0) >
;
; Source:
; <2 x i8> %3 = < #xff (255, -1), #xff (255, -1) >
; <2 x i8> %4 = < poison, #x00 (0) >
; <2 x i8> %5 = < #x01 (1), #x00 (0) >
; <2 x i8> %6 = < #x01 (1), #x01 (1) >
; call @use0
; call @use0
;
; Target:
; <2 x i8> %3 = < #xff (255, -1), #xff (255, -1) >
; <2 x i8> %4 = < poison, #x00 (0) >
; <2 x i8> %5 = < poison, poison >
; call @use0
; call @use0
; Source value: #x01 (1)
; Target value: poison

target datalayout = "e-n32"

declare void @use0(<2 x i8>)

define void @src_finding(<2 x i8> %0, <2 x i8> %1) {
  %3 = shufflevector <2 x i8> %0, <2 x i8> zeroinitializer, <2 x i32> zeroinitializer
  %4 = mul nuw <2 x i8> %1, %3
  %5 = mul <2 x i8> %1, %0
  %6 = shufflevector <2 x i8> %5, <2 x i8> zeroinitializer, <2 x i32> zeroinitializer
  call void @use0(<2 x i8> %6)
  call void @use0(<2 x i8> %4)
  ret void
}

define void @tgt_finding(<2 x i8> %0, <2 x i8> %1) {
  %3 = shufflevector <2 x i8> %0, <2 x i8> poison, <2 x i32> zeroinitializer
  %4 = mul nuw <2 x i8> %3, %1
  %5 = shufflevector <2 x i8> %4, <2 x i8> poison, <2 x i32> zeroinitializer
  call void @use0(<2 x i8> %5)
  call void @use0(<2 x i8> %4)
  ret void
}
