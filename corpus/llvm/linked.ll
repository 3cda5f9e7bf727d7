; Many kinds of linkage, attribute and metadata in few tokens, for tests/verify/token_test.c.
target triple = "x86_64-unknown-linux-gnu"
module asm "marker:"

$shared = comdat any
$largest = comdat largest
%pair = type { i32, ptr }
%packed = type <{ i8, i64 }>

@plain = global i32 1, align 4
@weak = weak global i32 2, section "data"
@shared = linkonce_odr hidden constant [2 x ptr] [ptr @plain, ptr @leaf], comdat
@largest = weak_odr global %packed <{ i8 1, i64 2 }>, comdat
@own = internal thread_local(initialexec) global i8 3
@maybe = extern_weak global i16
@copy = available_externally constant i8 4
@other = alias i32, ptr @plain
@text = private unnamed_addr constant [3 x i8] c"ab\00"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 9, ptr @start, ptr null }]

declare noalias ptr @make(i64 noundef) allocsize(0) allockind("alloc,zeroed") "alloc-family"="ours"
declare fastcc void @pass(ptr sret(%packed), ptr byval(%pair) align 8, i8 zeroext) #1
declare void @sink(ptr captures(address, ret: provenance) initializes((0, 4)), ...) #0
declare i32 @personality(...)

define internal void @start() section "start" {
  store ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @shared, i64 8), ptr @weak, align 4
  store i8 1, ptr @own, align 1
  call void (ptr, ...) @sink(ptr @text, ptr @maybe, ptr @copy, ptr @other) #1
  ret void
}

define range(i8 0, 9) i8 @leaf(ptr noalias nonnull readonly dereferenceable(8) %p, float nofpclass(nan) %f) #2 {
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  %a = load i8, ptr %p, align 1, !range !0, !noundef !1, !tbaa !2, !alias.scope !5
  %q = load ptr, ptr %p, align 8, !nonnull !1, !align !10, !invariant.load !1
  store volatile float %f, ptr %q, align 4, !noalias !5, !nontemporal !11
  %b = atomicrmw add ptr %q, i8 %a syncscope("agent") acquire, align 1
  %c = cmpxchg weak ptr %q, i8 %a, i8 %b seq_cst monotonic, align 1
  %n = fmul nnan contract float %f, 5.000000e-01
  %m = call ninf float @llvm.fabs.f32(float %n)
  %i = fptoui float %m to i8
  %r = add nuw nsw i8 %i, %b
  ret i8 %r
}

define weak void @caller(ptr %p, i1 %again) #0 personality ptr @personality {
entry:
  %slot = alloca %pair, align 8
  br label %loop

loop:
  %new = notail call dereferenceable_or_null(4) ptr @make(i64 4) [ "deopt"(i8 1) ]
  tail call void @llvm.memcpy.p0.p0.i64(ptr align 4 %new, ptr %p, i64 4, i1 false)
  %field = getelementptr inbounds nuw %pair, ptr %new, i64 0, i32 1
  call void asm sideeffect "nop", "r"(ptr %field)
  br i1 %again, label %loop, label %last, !llvm.loop !8, !prof !12

last:
  invoke void (ptr, ...) @sink(ptr noundef %slot) to label %done unwind label %pad

done:
  call fastcc void @pass(ptr sret(%packed) %p, ptr byval(%pair) align 8 %slot, i8 zeroext 1)
  ret void

pad:
  %thrown = landingpad { ptr, i32 } cleanup catch ptr @plain
  resume { ptr, i32 } %thrown
}

attributes #0 = { cold memory(read, argmem: readwrite, errnomem: write) uwtable "target-cpu"="x86-64" }
attributes #1 = { nobuiltin nofree nounwind willreturn "no-builtins" }
attributes #2 = { mustprogress norecurse nosync vscale_range(1, 2) "denormal-fp-math"="preserve-sign,ieee" }

!llvm.linker.options = !{!13}
!0 = !{i8 0, i8 4}
!1 = !{}
!2 = !{!3, !3, i64 0}
!3 = !{!"char", !4, i64 0}
!4 = !{!"root"}
!5 = !{!6}
!6 = distinct !{!6, !7, !"scope"}
!7 = distinct !{!7, !"domain"}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.mustprogress"}
!10 = !{i64 8}
!11 = !{i32 1}
!12 = !{!"branch_weights", i32 1, i32 9}
!13 = !{!"-lm"}
