; problem: Value mismatch
; command: opt-15 -S -passes='loop-mssa(licm)'
; version: Debian LLVM version 15.0.6
; pass: licm
; releases: opt-15, but not opt-19 opt-22
; Example:
; i8 %0 = poison
; ptr %1 = pointer(non-local, block_id=2, offset=2138794749443597867, size=2199906713144918016) / Address=#x1dae867e280e666a
; i1 %2 = #x0 (0)
;
; Memory:
; block_id=2, offset=2138794749443597867: 00
;
; Source:
; i8 %5 = #x00 (0)
;
; Target:
; i8 %4 = #x00 (0)
; i8 %7 = #x01 (1)
; Source value: #x00 (0)
; Target value: #x01 (1)

define i8 @src_finding(i8 %0, ptr %1, i1 noundef %2) {
  br label %4

4:
  %5 = freeze i8 %0
  store i8 %5, ptr %1, align 1
  br i1 %2, label %4, label %6

6:
  ret i8 %5
}

define i8 @tgt_finding(i8 %0, ptr %1, i1 noundef %2) {
  %4 = freeze i8 %0
  store i8 %4, ptr %1, align 1
  br label %5

5:
  br i1 %2, label %5, label %6

6:
  %7 = freeze i8 %0
  ret i8 %7
}
