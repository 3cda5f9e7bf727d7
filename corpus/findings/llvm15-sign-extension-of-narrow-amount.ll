; problem: Value mismatch
; command: opt-15 -S -passes=instcombine
; version: Debian LLVM version 15.0.6
; seed: 1, job 27
; Example:
; i8 %0 = #x10 (16)
; i2 %1 = #x1 (1)
;
; Source:
; i2 %3 = #x3 (3, -1)
; i8 %4 = #x03 (3)
; i8 %5 = #x02 (2)
; i4 %6 = #x2 (2)
; i2 %7 = #x3 (3, -1)
; i4 %8 = #x3 (3)
; i4 %9 = #x0 (0)
; i4 %10 = #x0 (0)
;
; Target:
; i2 %3 = #x3 (3, -1)
; i8 %4 = #x03 (3)
; i8 %5 = #x02 (2)
; i4 %6 = #x2 (2)
; Source value: #x0 (0)
; Target value: #x2 (2)

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i4 @src_finding(i8 %0, i2 %1) {
  %3 = sub i2 0, %1
  %4 = zext i2 %3 to i8
  %5 = lshr i8 %0, %4
  %6 = trunc i8 %5 to i4
  %7 = sub i2 0, %1
  %8 = zext i2 %7 to i4
  %9 = shl i4 %6, %8
  %10 = ashr i4 %9, %8
  ret i4 %10
}

define i4 @tgt_finding(i8 %0, i2 %1) {
  %3 = sub i2 0, %1
  %4 = zext i2 %3 to i8
  %5 = ashr i8 %0, %4
  %6 = trunc i8 %5 to i4
  ret i4 %6
}
