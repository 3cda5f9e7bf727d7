; problem: Source is more defined than target
; command: opt-22 -force-vector-width=4 -S '-passes=function(loop(indvars))'
; version: Debian LLVM version 22.1.8
; seed: 1, job 6
; pass: indvars
; releases: opt-15 opt-19 opt-22
; Example:
; ptr %0 = pointer(non-local, block_id=12, offset=0, size=254) / Address=#x000000000000c000
; i8 %1 = #x00 (0)
;
; Memory:
; block_id=12, offset=0: 00 00 00 00
;
; Source:
; i8 %4 = #xff (255, -1)
; i8 %5 = poison
; i1 %6 = #x0 (0)
;
; Target:
; i8 %umax = #xfe (254, -2)
; i8 %3 = #x00 (0)
; i8 %5 = #xff (255, -1)
; i8 %6 = poison
; i1 %exitcond = poison
; br = UB triggered!

target datalayout = "e-n8:16:32:64"

define i32 @src_finding(ptr %0, i8 %1) {
  br label %3

3:
  %4 = phi i8 [ -1, %2 ], [ %5, %3 ]
  store i32 0, ptr %0, align 1
  %5 = add nuw i8 %4, 1
  %6 = icmp ule i8 %4, %1
  br i1 %6, label %3, label %7

7:
  ret i32 0
}

define i32 @tgt_finding(ptr %0, i8 %1) {
  %umax = call i8 @llvm.umax.i8(i8 %1, i8 -2)
  %3 = add nsw i8 %umax, 2
  br label %4

4:
  %5 = phi i8 [ -1, %2 ], [ %6, %4 ]
  store i32 0, ptr %0, align 1
  %6 = add nuw nsw i8 %5, 1
  %exitcond = icmp ne i8 %6, %3
  br i1 %exitcond, label %4, label %7

7:
  ret i32 0
}

declare i8 @llvm.umax.i8(i8, i8)
