; problem: Mismatch in memory
; command: opt-22 -force-vector-width=4 -S '-passes=function(loop-vectorize<no-interleave-forced-only;no-vectorize-forced-only;>)'
; version: Debian LLVM version 22.1.8
; seed: 1, job 9
; pass: loop-vectorize
; releases: opt-22, but not opt-15 opt-19
; Example:
; ptr %0 = pointer(non-local, block_id=15, offset=0, size=53) / Address=#x000000000000f000
; i8 %1 = #x01 (1)
;
; Memory:
; block_id=15, offset=0: 00 00 00 00
;
; Source:
; i8 %4 = #x01 (1)
; i8 %5 = #x00 (0)
; i8 %6 = #x01 (1)
; ptr %7 = pointer(non-local, block_id=15, offset=0, size=53) / Address=#x000000000000f000
; i8 %8 = #x00 (0)
; i1 %9 = #x1 (1)
; i8 %4 = #x00 (0)
; i8 %5 = #x01 (1)
; i8 %6 = #x02 (2)
; ptr %7 = pointer(non-local, block_id=15, offset=1, size=53) / Address=#x000000000000f001
; i8 %8 = poison
; i1 %9 = #x1 (1)
; i8 %4 = poison
; i8 %5 = #x02 (2)
; i8 %6 = #x03 (3)
; ptr %7 = pointer(non-local, block_id=15, offset=2, size=53) / Address=#x000000000000f002
; i8 %8 = poison
; i1 %9 = #x1 (1)
; i8 %4 = poison
; i8 %5 = #x03 (3)
; i8 %6 = #x04 (4)
; ptr %7 = pointer(non-local, block_id=15, offset=3, size=53) / Address=#x000000000000f003
; i8 %8 = poison
; i1 %9 = #x0 (0)
;
; Target:
;   >> Jump to %vector.ph
; <4 x i8> %broadcast.splatinsert = < #x01 (1), poison, poison, poison >
; <4 x i8> %broadcast.splat = < #x01 (1), #x01 (1), #x01 (1), #x01 (1) >
; <4 x i8> %induction = < #x01 (1), poison, #xff (255, -1), #xfe (254, -2) >
;   >> Jump to %vector.body
; i32 %index = #x00000000 (0)
; <4 x i8> %vec.ind = < #x01 (1), poison, #xff (255, -1), #xfe (254, -2) >
; i8 %offset.idx = #x00 (0)
; ptr %3 = pointer(non-local, block_id=15, offset=0, size=53) / Address=#x000000000000f000
; i32 %index.next = #x00000004 (4)
; <4 x i8> %vec.ind.next = < #xfd (253, -3), poison, poison, poison >
;   >> Jump to %middle.block
;
; Mismatch in pointer(non-local, block_id=15, offset=1, size=53) / Address=#x000000000000f001
; Source value: #x00 (0)
; Target value: poison

target datalayout = "e-n32"

define i8 @src_finding(ptr %0, i8 %1) {
  br label %3

3:
  %4 = phi i8 [ %1, %2 ], [ %8, %3 ]
  %5 = phi i8 [ 0, %2 ], [ %6, %3 ]
  %6 = add i8 %5, 1
  %7 = getelementptr i8, ptr %0, i8 %5
  store i8 %4, ptr %7, align 1
  %8 = sub nuw i8 %4, 1
  %9 = icmp ne i8 %6, 4
  br i1 %9, label %3, label %10

10:
  ret i8 0
}

define i8 @tgt_finding(ptr %0, i8 %1) {
  br label %vector.ph

vector.ph:
  %broadcast.splatinsert = insertelement <4 x i8> poison, i8 %1, i64 0
  %broadcast.splat = shufflevector <4 x i8> %broadcast.splatinsert, <4 x i8> poison, <4 x i32> zeroinitializer
  %induction = add nuw <4 x i8> %broadcast.splat, <i8 0, i8 -1, i8 -2, i8 -3>
  br label %vector.body

vector.body:
  %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.ind = phi <4 x i8> [ %induction, %vector.ph ], [ %vec.ind.next, %vector.body ]
  %offset.idx = trunc i32 %index to i8
  %3 = getelementptr i8, ptr %0, i8 %offset.idx
  store <4 x i8> %vec.ind, ptr %3, align 1
  %index.next = add nuw i32 %index, 4
  %vec.ind.next = add nuw <4 x i8> %vec.ind, splat (i8 -4)
  br i1 true, label %middle.block, label %vector.body

middle.block:
  br label %4

4:
  ret i8 0
}
