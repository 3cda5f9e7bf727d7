; problem: Source is more defined than target
; command: opt-22 -S -passes=gvn
; version: Debian LLVM version 22.1.8
; seed: 22, job 41
; pass: gvn
; releases: opt-15 opt-19 opt-22
; note: depends on bytes being read as one integer, which spreads their poison.
; LLVM has no type for bytes, and its developers know of this.
; Example:
; ptr %0 = pointer(non-local, block_id=1, offset=0, size=8) / Address=#x0000000000001000
; <2 x i8> %1 = < #x00 (0), poison >
;
; Memory:
; block_id=1, offset=0: 00 00
;
; Source:
; ptr %3 = pointer(non-local, block_id=1, offset=4, size=8) / Address=#x0000000000001004
; ptr %4 = pointer(non-local, block_id=1, offset=0, size=8) / Address=#x0000000000001000
; i8 %5 = #x00 (0)
; i1 %7 = #x0 (0)
;
; Target:
; ptr %3 = pointer(non-local, block_id=1, offset=4, size=8) / Address=#x0000000000001004
; ptr %4 = pointer(non-local, block_id=1, offset=0, size=8) / Address=#x0000000000001000
; i16 %5 = poison
; i16 %6 = poison
; i8 %7 = poison
; i1 %9 = poison
; br = UB triggered!

target datalayout = "E-n8:16:32:64"

define <2 x i1> @src_finding(ptr %0, <2 x i8> %1) {
  %3 = getelementptr i8, ptr %0, i8 4
  %4 = getelementptr i8, ptr %3, i8 -4
  store <2 x i8> %1, ptr %4, align 1
  %5 = load i8, ptr %0, align 1
  br label %6

6:
  %7 = icmp ne i8 0, %5
  br i1 %7, label %6, label %8

8:
  ret <2 x i1> zeroinitializer
}

define <2 x i1> @tgt_finding(ptr %0, <2 x i8> %1) {
  %3 = getelementptr i8, ptr %0, i8 4
  %4 = getelementptr i8, ptr %3, i8 -4
  store <2 x i8> %1, ptr %4, align 1
  %5 = bitcast <2 x i8> %1 to i16
  %6 = lshr i16 %5, 8
  %7 = trunc i16 %6 to i8
  br label %8

8:
  %9 = icmp ne i8 0, %7
  br i1 %9, label %8, label %10

10:
  ret <2 x i1> zeroinitializer
}
