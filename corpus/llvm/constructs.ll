; Constructs that compilers seldom emit. Rewriting each function from its fields must give a module
; that LLVM prints as it prints this one.
source_filename = "constructs.c"
target datalayout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

module asm "nop"

%pair = type { i32, %"odd \22name\22" }
%"odd \22name\22" = type <{ i8, [2 x ptr] }>
%unknown = type opaque
%0 = type { i1 }

$shared = comdat any

@0 = private unnamed_addr constant [4 x i8] c"a\\\00\FF", align 1
@table = constant %pair { i32 -1, %"odd \22name\22" <{ i8 2, [2 x ptr] [ptr @0, ptr null] }> }
@"spaced out" = weak thread_local(initialexec) global i128 170141183460469231731687303715884105727, section ".tdata", align 16
@far = external addrspace(270) global %unknown
@shared = linkonce_odr global %0 zeroinitializer, comdat, !annotation !5
@other = alias i32, getelementptr (i8, ptr @table, i64 4)
@labels = constant [1 x ptr] [ptr blockaddress(@jumps, %there)]

declare i32 @printf(ptr, ...)
declare fastcc noundef i8 @callee(ptr byval(%pair), i8 inreg)
declare i32 @personality(...)
declare void @llvm.assume(i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memcpy.inline.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare i8 @llvm.abs.i8(i8, i1)
declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)

define void @numbers(ptr %p) {
  store half 0xH7D01, ptr %p
  store bfloat 1.0, ptr %p
  store float 0x7FF4000020000000, ptr %p
  store float 0x36A0000000000000, ptr %p
  store double -1.0e-1, ptr %p
  store x86_fp80 0xK4000C90FDAA22168C235, ptr %p
  store fp128 0xL00000000000000014000800000000000, ptr %p
  store ppc_fp128 0xM3FF00000000000000000000000000000, ptr %p
  store i65 -18446744073709551616, ptr %p
  store i16 u0x8000, ptr %p
  store i16 s0x8F, ptr %p
  store <3 x i7> <i7 poison, i7 -64, i7 undef>, ptr %p
  store <2 x ptr> splat (ptr @0), ptr %p
  store i64 sub (i64 ptrtoint (ptr @0 to i64), i64 ptrtoint (ptr @table to i64)), ptr %p
  store ptr getelementptr inbounds inrange(-4, 8) (%pair, ptr @table, i64 0, i32 1), ptr %p
  store ptr addrspace(270) @far, ptr @"spaced out"
  ret void
}

define i32 @atomics(ptr, i32 %"new value", ...) {
  %2 = load atomic volatile i32, ptr %0 syncscope("agent") acquire, align 4
  %3 = cmpxchg weak ptr %0, i32 %2, i32 %"new value" acq_rel monotonic, align 8
  %4 = extractvalue { i32, i1 } %3, 0
  %5 = atomicrmw volatile add ptr %0, i32 %4 seq_cst
  fence release
  store atomic i32 %5, ptr %0 unordered, align 4, !nosanitize !0
  %6 = va_arg ptr %0, i32
  ret i32 %6
}

define i8 @calls(ptr noundef align(8) %p, i8 range(i8 0, 9) %x) #0 personality ptr @personality {
entry:
  %slot = alloca %pair, i8 %x, align 32
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8), "nonnull"(ptr %slot) ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %slot, ptr %p, i64 4, i1 true), !alias.scope !2
  tail call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr @0, i64 4, i1 false)
  %n = notail call i32 (ptr, ...) @printf(ptr @0, i8 signext %x) #1
  %a = tail call range(i8 0, -128) i8 @llvm.abs.i8(i8 noundef %x, i1 true)
  %b = call i8 asm sideeffect inteldialect "mov $0, $1 ; }", "=r,r"(i8 %a), !srcloc !6
  %c = invoke fastcc noundef i8 @callee(ptr byval(%pair) %slot, i8 inreg %b) cold
          to label %done unwind label %pad
done:
  %d = load i8, ptr %p, !range !1, !noundef !0, !noalias !2
  switch i8 %c, label %last [ i8 1, label %last i8 -1, label %done ], !prof !7
last:
  %e = phi i8 [ %d, %done ], [ %d, %done ]
  ret i8 %e
pad:
  %f = landingpad { ptr, i32 } cleanup catch ptr @table filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %f
}

define i32 @jumps(ptr %target, i32 %x) {
  %y = callbr i32 asm "", "=r,r,!i"(i32 %x) to label %1 [label %there]
1:
  indirectbr ptr %target, [label %there, label %1]
there:
  ret i32 %x
}

define void @funclets() personality ptr @personality {
  invoke void @funclets() to label %out unwind label %dispatch
dispatch:
  %s = catchswitch within none [label %catch] unwind label %cleanup
catch:
  %c = catchpad within %s [ptr null, i32 64, ptr null]
  call void @funclets() [ "funclet"(token %c) ]
  catchret from %c to label %out
cleanup:
  %k = cleanuppad within none []
  cleanupret from %k unwind to caller
out:
  ret void
}

define <vscale x 2 x i1> @scalable(<vscale x 2 x i64> %v, ptr %p) {
  %1 = add nsw <vscale x 2 x i64> %v, splat (i64 1)
  %2 = extractelement <vscale x 2 x i64> %1, i32 0
  %3 = getelementptr i8, ptr %p, <vscale x 2 x i64> %1
  %4 = insertelement <vscale x 2 x i64> poison, i64 %2, i32 0
  %5 = shufflevector <vscale x 2 x i64> %4, <vscale x 2 x i64> poison, <vscale x 2 x i32> zeroinitializer
  store <vscale x 2 x i64> %5, ptr %p
  %6 = icmp eq <vscale x 2 x ptr> %3, zeroinitializer
  ret <vscale x 2 x i1> %6
}

define double @strict(double %x) strictfp {
  %y = call nnan arcp double @llvm.experimental.constrained.fadd.f64(double %x, double %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %y
}

define i32 @debugged(i32 %0, i32 %5) !dbg !10 {
  %9 = add i32 %0, %5, !dbg !12
    #dbg_value(!DIArgList(i32 %9, i32 %5), !11, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !12)
    #dbg_value(!{}, !11, !DIExpression(), !12)
  ret i32 %9, !dbg !12
}

attributes #0 = { nounwind memory(read, argmem: readwrite) uwtable(sync) "frame-pointer"="all" }
attributes #1 = { nobuiltin }

!llvm.dbg.cu = !{!8}
!llvm.module.flags = !{!13}

!0 = !{}
!1 = !{i8 0, i8 2, i8 5, i8 9}
!2 = !{!3}
!3 = distinct !{!3, !4, !"a scope; with a }"}
!4 = distinct !{!4}
!5 = !{!"note"}
!6 = !{i64 7}
!7 = !{!"branch_weights", i32 1, i32 2, i32 3}
!8 = distinct !DICompileUnit(language: DW_LANG_C11, file: !9, emissionKind: FullDebug)
!9 = !DIFile(filename: "constructs.c", directory: "/")
!10 = distinct !DISubprogram(name: "debugged", file: !9, spFlags: DISPFlagDefinition, unit: !8)
!11 = !DILocalVariable(name: "sum", scope: !10)
!12 = !DILocation(line: 1,
                  scope: !10)
!13 = !{i32 2, !"Debug Info Version", i32 3}
