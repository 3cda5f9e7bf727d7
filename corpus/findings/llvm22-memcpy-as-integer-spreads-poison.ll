; problem: Mismatch in memory
; command: opt-22 -S -passes='instcombine<no-verify-fixpoint>'
; version: Debian LLVM version 22.1.8
; seed: 1, job 20
; Example:
; ptr %0 = pointer(non-local, block_id=2, offset=0, size=8) / Address=#x0000000000000007
; ptr %1 = pointer(non-local, block_id=3, offset=0, size=8) / Address=#x0000000000000004
;
; Source:
;
; Target:
; i16 %3 = poison
;
; Mismatch in pointer(non-local, block_id=2, offset=0, size=8) / Address=#x0000000000000007
; Source value: #x00 (0)
; Target value: poison

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define void @src_finding(ptr %0, ptr %1) {
  call void @llvm.memcpy.p0.p0.i32(ptr %0, ptr %1, i32 2, i1 false)
  ret void
}

define void @tgt_finding(ptr %0, ptr %1) {
  %3 = load i16, ptr %1, align 1
  store i16 %3, ptr %0, align 1
  ret void
}

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
