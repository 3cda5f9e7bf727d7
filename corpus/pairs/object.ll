; What sharing, freeing and placing objects lets a caller or a callee see.

@g = global i8 0

declare void @release(ptr captures(none))
declare void @fill(ptr captures(none)) nofree
declare void @take(ptr)
declare void @peek(i64) memory(read)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

define void @src_refuted_noalias_read_after_free(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @release(ptr %p)
  ret void
}
define void @tgt_refuted_noalias_read_after_free(ptr noalias %p) {
  call void @release(ptr %p)
  %v = load i8, ptr %p
  ret void
}

define void @src_proved_noalias_read_after_nofree(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @fill(ptr %p)
  ret void
}
define void @tgt_proved_noalias_read_after_nofree(ptr noalias %p) {
  call void @fill(ptr %p)
  %v = load i8, ptr %p
  ret void
}

; The source may place it in either half of the address space.
define i1 @src_unknown_sign_of_an_alloca() {
  %a = alloca i8
  %r = icmp sge ptr %a, null
  ret i1 %r
}
define i1 @tgt_unknown_sign_of_an_alloca() {
  ret i1 true
}

; %p may be @g, since the source writes neither.
define i8 @src_refuted_scratch_beside_noalias(ptr noalias %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_refuted_scratch_beside_noalias(ptr noalias %p) {
  %a = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @g, i64 1, i1 false)
  store i8 7, ptr @g
  %v = load i8, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %a, i64 1, i1 false)
  ret i8 %v
}

define void @src_proved_noalias_stores_merged(ptr noalias %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 1
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}
define void @tgt_proved_noalias_stores_merged(ptr noalias %p) {
  store i16 513, ptr %p, align 1
  ret void
}

define void @src_refuted_write_beside_noalias(ptr noalias %p) {
  ret void
}
define void @tgt_refuted_write_beside_noalias(ptr noalias %p) {
  store i8 7, ptr @g
  ret void
}

define void @src_refuted_bytes_of_two_reads(ptr %p) {
  %v = sext i1 undef to i16
  store i16 %v, ptr %p
  ret void
}
define void @tgt_refuted_bytes_of_two_reads(ptr %p) {
  store i16 255, ptr %p
  ret void
}

define void @src_proved_bytes_of_one_read(ptr %p) {
  %v = sext i1 undef to i16
  store i16 %v, ptr %p
  ret void
}
define void @tgt_proved_bytes_of_one_read(ptr %p) {
  store i16 -1, ptr %p
  ret void
}

define void @src_refuted_dead_alloca_passed() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 poison, ptr %a
  call void @take(ptr %a)
  ret void
}
define void @tgt_refuted_dead_alloca_passed() {
  %a = alloca i8
  call void @take(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}

define i1 @src_unknown_lifetimes_parted() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp eq ptr %a, %b
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i1 %c
}
define i1 @tgt_unknown_lifetimes_parted() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp eq ptr %a, %b
  ret i1 %c
}

define i1 @src_proved_lifetimes_kept() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp eq ptr %a, %b
  ret i1 %c
}
define i1 @tgt_proved_lifetimes_kept() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp eq ptr %b, %a
  ret i1 %c
}

define void @src_unsupported_address_without_provenance() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  call void @peek(i64 %i)
  ret void
}
define void @tgt_unsupported_address_without_provenance() {
  %a = alloca i8
  %i = ptrtoaddr ptr %a to i64
  call void @peek(i64 %i)
  ret void
}

define void @src_refuted_bytes_of_two_reads_copied(ptr %p) {
  %a = alloca i16
  %v = sext i1 undef to i16
  store i16 %v, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 2, i1 false)
  ret void
}
define void @tgt_refuted_bytes_of_two_reads_copied(ptr %p) {
  store i16 255, ptr %p, align 1
  ret void
}

define void @src_refuted_bytes_of_two_reads_set(ptr %p) {
  %v = sext i1 undef to i8
  call void @llvm.memset.p0.i64(ptr %p, i8 %v, i64 2, i1 false)
  ret void
}
define void @tgt_refuted_bytes_of_two_reads_set(ptr %p) {
  store i16 255, ptr %p, align 1
  ret void
}

define void @src_proved_copy_of_half_set(ptr %p) {
  %a = alloca i16
  store i8 1, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 2, i1 false)
  ret void
}
define void @tgt_proved_copy_of_half_set(ptr %p) {
  store i16 1793, ptr %p, align 1
  ret void
}

; The source chooses once, whichever byte is looked at.
define void @src_unknown_frozen_fill(ptr %p) {
  %f = freeze i8 poison
  call void @llvm.memset.p0.i64(ptr %p, i8 %f, i64 200, i1 false)
  ret void
}
define void @tgt_unknown_frozen_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 200, i1 false)
  store i8 2, ptr %p
  ret void
}

define void @src_proved_frozen_fill(ptr %p, i64 %n) {
  %f = freeze i8 poison
  call void @llvm.memset.p0.i64(ptr %p, i8 %f, i64 %n, i1 false)
  ret void
}
define void @tgt_proved_frozen_fill(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}

define void @src_unknown_nan_for_each_byte(ptr %p, ptr %q, i64 %n) {
  %v = fadd float 0x7FF8202020000000, 1.0
  store float %v, ptr %p
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %n, i1 false)
  ret void
}
define void @tgt_unknown_nan_for_each_byte(ptr %p, ptr %q, i64 %n) {
  store i32 u0x7FC00100, ptr %p
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %n, i1 false)
  ret void
}

define void @src_unknown_preferred_alignment_lowered() {
  %a = alloca i64
  call void @take(ptr %a)
  ret void
}
define void @tgt_unknown_preferred_alignment_lowered() {
  %a = alloca i64, align 4
  call void @take(ptr %a)
  ret void
}

define void @src_proved_preferred_alignment_spelled_out() {
  %a = alloca i64
  call void @take(ptr %a)
  ret void
}
define void @tgt_proved_preferred_alignment_spelled_out() {
  %a = alloca i64, align 8
  call void @take(ptr %a)
  ret void
}

; In these the name gives the unused alloca the target's place, which the other should have had.
define void @src_unknown_second_alloca_masked(i64 %x) {
  %unused = alloca i64
  %a = alloca i64
  %p = call ptr @llvm.ptrmask.p0.i64(ptr %a, i64 %x)
  store i8 0, ptr %p
  ret void
}
define void @tgt_unknown_second_alloca_masked(i64 %x) {
  %unused = alloca i64
  %p = call ptr @llvm.ptrmask.p0.i64(ptr %unused, i64 %x)
  store i8 0, ptr %p
  ret void
}

define void @src_unknown_second_alloca_overaligned() {
  %unused = alloca i64
  %a = alloca i64
  store i8 0, ptr %a, align 16
  ret void
}
define void @tgt_unknown_second_alloca_overaligned() {
  %unused = alloca i64
  store i8 0, ptr %unused, align 16
  ret void
}

define i1 @src_unknown_second_alloca_wrapping(i64 %x) {
  %unused = alloca i64
  %a = alloca i64
  %p = getelementptr nuw i8, ptr %a, i64 %x
  %same = icmp eq ptr %p, %a
  ret i1 %same
}
define i1 @tgt_unknown_second_alloca_wrapping(i64 %x) {
  %unused = alloca i64
  %p = getelementptr nuw i8, ptr %unused, i64 %x
  %same = icmp eq ptr %p, %unused
  ret i1 %same
}

define i1 @src_unknown_second_alloca_stepped_to_null(i64 %x) {
  %unused = alloca i64
  %a = alloca i64
  %p = getelementptr i8, ptr %a, i64 %x
  %null = icmp eq ptr %p, null
  ret i1 %null
}
define i1 @tgt_unknown_second_alloca_stepped_to_null(i64 %x) {
  %unused = alloca i64
  %p = getelementptr i8, ptr %unused, i64 %x
  %null = icmp eq ptr %p, null
  ret i1 %null
}

define i1 @src_refuted_alloca_dropped_with_its_offsets(i64 %x) {
  %a = alloca i64
  %p = getelementptr inbounds i8, ptr %a, i64 %x
  %past = icmp ugt ptr %p, %a
  ret i1 %past
}
define i1 @tgt_refuted_alloca_dropped_with_its_offsets(i64 %x) {
  ret i1 true
}

; It is right, but the allocas are paired crosswise.
define i8 @src_unknown_allocas_change_places() {
entry:
  %0 = alloca [16 x i8], align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %0, ptr %0, i64 0, i1 false)
  %1 = alloca [16 x i8], align 1
  %low = call ptr @llvm.ptrmask.p0.i64(ptr %0, i64 1)
  call void @llvm.memcpy.p0.p0.i64(ptr %1, ptr %low, i64 1, i1 false)
  %r = load i8, ptr %1, align 1
  ret i8 %r
}
define i8 @tgt_unknown_allocas_change_places() {
entry:
  %0 = alloca [16 x i8], align 1
  %1 = alloca [16 x i8], align 1
  %low = call ptr @llvm.ptrmask.p0.i64(ptr %0, i64 1)
  call void @llvm.memcpy.p0.p0.i64(ptr %1, ptr %low, i64 1, i1 false)
  %r = load i8, ptr %1, align 1
  ret i8 %r
}

declare void @is_given(ptr)

define i8 @src_refuted_started_after_it_is_popped(i8 %x) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @is_given(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.stackrestore.p0(ptr %s)
  ret i8 0
}
define i8 @tgt_refuted_started_after_it_is_popped(i8 %x) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8
  call void @llvm.stackrestore.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @is_given(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 0
}
