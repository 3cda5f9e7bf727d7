; problem: Value mismatch
; command: opt-15 -force-vector-width=4 -S '-passes=function(loop-mssa(licm<allowspeculation>))'
; version: Debian LLVM version 15.0.6
; seed: 1, job 2
; pass: licm
; releases: opt-15, but not opt-19 opt-22
; Example:
; i1 %0 = poison
;
; Source:
; i1 %3 = #x1 (1)
; call @use0
;
; Target:
; i1 %2 = #x1 (1)
; call @use0
; i1 %6 = #x0 (0)
; Source value: #x1 (1)
; Target value: #x0 (0)

declare void @use0(i1)

define i1 @src_finding(i1 %0) {
  br label %2

2:
  %3 = freeze i1 %0
  call void @use0(i1 %3)
  br i1 false, label %4, label %5

4:
  br label %2

5:
  ret i1 %3
}

define i1 @tgt_finding(i1 %0) {
  %2 = freeze i1 %0
  br label %3

3:
  call void @use0(i1 %2)
  br i1 false, label %4, label %5

4:
  br label %3

5:
  %6 = freeze i1 %0
  ret i1 %6
}
