; problem: Source is more defined than target
; command: opt-22 -S -passes=simplifycfg
; version: Debian LLVM version 22.1.8
; pass: simplifycfg
; releases: opt-15 opt-19 opt-22
; note: depends on undef, of which all bits, or only some, may differ at each use.
; LLVM is phasing undef out, and its developers may not take this for a bug.
; Example:
; i8 %0 = undef
; i8 %1 = #xc0 (192, -64)
;
; Source:
; i8 %3 = #xc0 (192, -64) [based on undef]
; i1 %4 = #x0 (0) [based on undef]
; i1 %5 = #x0 (0) [based on undef]
; i1 %6 = #x0 (0)
;
; Target:
; i8 %3 = #xc0 (192, -64) [based on undef]
; switch = UB triggered!
;
; NOTE: The example was not replayed: the source has too many behaviours to try.

declare void @use0()

define void @src_finding(i8 %0, i8 %1) {
  %3 = and i8 %0, %1
  %4 = icmp eq i8 %3, 1
  %5 = icmp eq i8 %3, -1
  %6 = or i1 %4, %5
  br i1 %6, label %7, label %8

7:
  call void @use0()
  br label %8

8:
  ret void
}

define void @tgt_finding(i8 %0, i8 %1) {
  %3 = and i8 %0, %1
  switch i8 %3, label %5 [
    i8 -1, label %4
    i8 1, label %4
  ]

4:
  call void @use0()
  br label %5

5:
  ret void
}
