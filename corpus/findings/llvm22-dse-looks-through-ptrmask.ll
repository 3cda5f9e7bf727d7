; problem: Mismatch in memory
; command: opt-22 -force-vector-width=4 -S '-passes=function(dse)'
; version: Debian LLVM version 22.1.8
; seed: 1, job 35
; pass: dse
; releases: opt-15 opt-19 opt-22
; Example:
; ptr %0 = pointer(non-local, block_id=1, offset=0, size=4) / Address=#x0000000000001000
; i64 %1 = #xfffffffffffffffe (18446744073709551614, -2)
;
; Memory:
; block_id=1, offset=0: poison 00
;
; Source:
; ptr %3 = pointer(non-local, block_id=1, offset=1, size=4) / Address=#x0000000000001001
; ptr %4 = pointer(non-local, block_id=1, offset=0, size=4) / Address=#x0000000000001000
;
; Target:
; ptr %3 = pointer(non-local, block_id=1, offset=1, size=4) / Address=#x0000000000001001
;
; Mismatch in pointer(non-local, block_id=1, offset=0, size=4) / Address=#x0000000000001000
; Source value: #x00 (0)
; Target value: poison

target datalayout = "e-n32"

define ptr @src_finding(ptr %0, i64 %1) {
  %3 = getelementptr i8, ptr %0, i8 1
  %4 = call ptr @llvm.ptrmask.p0.i64(ptr %3, i64 %1)
  store i8 0, ptr %4, align 1
  store i8 0, ptr %3, align 1
  ret ptr %3
}

define ptr @tgt_finding(ptr %0, i64 %1) {
  %3 = getelementptr i8, ptr %0, i8 1
  store i8 0, ptr %3, align 1
  ret ptr %3
}

declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
