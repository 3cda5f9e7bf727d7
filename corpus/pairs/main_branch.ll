; What LLVM's main branch writes, and release 22 cannot read.

@bytes = constant [2 x b8] c"\01\02"

define i32 @src_proved_literal_rounded() {
  %r = bitcast float 1.000000e-01 to i32
  ret i32 %r
}
define i32 @tgt_proved_literal_rounded() {
  ret i32 u0x3DCCCCCD
}

define i64 @src_proved_literal_hexadecimal() {
  %r = bitcast double -0x1.8p+1 to i64
  ret i64 %r
}
define i64 @tgt_proved_literal_hexadecimal() {
  ret i64 u0xC008000000000000
}

define i16 @src_proved_literal_payload() {
  %r = bitcast half -nan(0x5) to i16
  ret i16 %r
}
define i16 @tgt_proved_literal_payload() {
  ret i16 u0xFE05
}

define i32 @src_proved_literal_signalling() {
  %r = bitcast float +snan(0x1) to i32
  ret i32 %r
}
define i32 @tgt_proved_literal_signalling() {
  ret i32 u0x7F800001
}

define i80 @src_proved_literal_infinity() {
  %r = bitcast x86_fp80 -inf to i80
  ret i80 %r
}
define i80 @tgt_proved_literal_infinity() {
  ret i80 u0xFFFF8000000000000000
}

define i128 @src_proved_literal_bits() {
  %r = bitcast fp128 f0x3FFF0000000000000000000000000001 to i128
  ret i128 %r
}
define i128 @tgt_proved_literal_bits() {
  ret i128 u0x3FFF0000000000000000000000000001
}

define half @src_proved_flags_dropped_from_sitofp(i32 %x) {
  %r = sitofp ninf nsz i32 %x to half
  ret half %r
}
define half @tgt_proved_flags_dropped_from_sitofp(i32 %x) {
  %r = sitofp i32 %x to half
  ret half %r
}

define half @src_refuted_nsz_on_uitofp(i32 %x) {
  %r = uitofp i32 %x to half
  ret half %r
}
define half @tgt_refuted_nsz_on_uitofp(i32 %x) {
  %r = uitofp nsz i32 %x to half
  ret half %r
}

define half @src_refuted_ninf_on_uitofp(i32 %x) {
  %r = uitofp i32 %x to half
  ret half %r
}
define half @tgt_refuted_ninf_on_uitofp(i32 %x) {
  %r = uitofp ninf i32 %x to half
  ret half %r
}

define i8 @src_proved_clmul(i8 noundef %x) {
  %r = call i8 @llvm.clmul.i8(i8 %x, i8 5)
  ret i8 %r
}
define i8 @tgt_proved_clmul(i8 noundef %x) {
  %s = shl i8 %x, 2
  %r = xor i8 %s, %x
  ret i8 %r
}

define i8 @src_refuted_clmul_carries(i8 %x) {
  %r = call i8 @llvm.clmul.i8(i8 %x, i8 5)
  ret i8 %r
}
define i8 @tgt_refuted_clmul_carries(i8 %x) {
  %r = mul i8 %x, 5
  ret i8 %r
}

define i8 @src_proved_clmul_commutes(i8 %x, i8 %y) {
  %r = call i8 @llvm.clmul.i8(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_proved_clmul_commutes(i8 %x, i8 %y) {
  %r = call i8 @llvm.clmul.i8(i8 %y, i8 %x)
  ret i8 %r
}

define i8 @src_proved_deposit_what_was_extracted(i8 %x, i8 noundef %m) {
  %e = call i8 @llvm.pext.i8(i8 %x, i8 %m)
  %r = call i8 @llvm.pdep.i8(i8 %e, i8 %m)
  ret i8 %r
}
define i8 @tgt_proved_deposit_what_was_extracted(i8 %x, i8 noundef %m) {
  %r = and i8 %x, %m
  ret i8 %r
}

define i8 @src_refuted_pext_for_pdep(i8 %x) {
  %r = call i8 @llvm.pext.i8(i8 %x, i8 12)
  ret i8 %r
}
define i8 @tgt_refuted_pext_for_pdep(i8 %x) {
  %r = call i8 @llvm.pdep.i8(i8 %x, i8 12)
  ret i8 %r
}

define i8 @src_proved_umulh(i8 %x) {
  %r = call i8 @llvm.umulh.i8(i8 %x, i8 16)
  ret i8 %r
}
define i8 @tgt_proved_umulh(i8 %x) {
  %r = lshr i8 %x, 4
  ret i8 %r
}

define i8 @src_refuted_smulh(i8 %x) {
  %r = call i8 @llvm.smulh.i8(i8 %x, i8 16)
  ret i8 %r
}
define i8 @tgt_refuted_smulh(i8 %x) {
  %r = lshr i8 %x, 4
  ret i8 %r
}

define void @src_proved_bytes_for_memcpy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 2, i1 false)
  ret void
}
define void @tgt_proved_bytes_for_memcpy(ptr %p, ptr %q) {
  %v = load b16, ptr %p, align 1
  store b16 %v, ptr %q, align 1
  ret void
}

define void @src_refuted_integer_for_bytes(ptr %p, ptr %q) {
  %v = load b16, ptr %p, align 1
  store b16 %v, ptr %q, align 1
  ret void
}
define void @tgt_refuted_integer_for_bytes(ptr %p, ptr %q) {
  %v = load i16, ptr %p, align 1
  store i16 %v, ptr %q, align 1
  ret void
}

define void @src_refuted_bytes_gain_alignment(ptr %p, ptr %q) {
  %v = load b16, ptr %p, align 1
  store b16 %v, ptr %q, align 1
  ret void
}
define void @tgt_refuted_bytes_gain_alignment(ptr %p, ptr %q) {
  %v = load b16, ptr %p, align 2
  store b16 %v, ptr %q, align 1
  ret void
}

define b16 @src_proved_bytes_forwarded(b16 %v, ptr %p) {
  store b16 %v, ptr %p
  %r = load b16, ptr %p
  ret b16 %r
}
define b16 @tgt_proved_bytes_forwarded(b16 %v, ptr %p) {
  store b16 %v, ptr %p
  ret b16 %v
}

define b16 @src_refuted_bytes_through_an_integer(b16 %v) {
  ret b16 %v
}
define b16 @tgt_refuted_bytes_through_an_integer(b16 %v) {
  %i = bitcast b16 %v to i16
  %r = bitcast i16 %i to b16
  ret b16 %r
}

define ptr @src_proved_pointer_through_bytes(ptr %p) {
  ret ptr %p
}
define ptr @tgt_proved_pointer_through_bytes(ptr %p) {
  %b = bitcast ptr %p to b64
  %r = bitcast b64 %b to ptr
  ret ptr %r
}

define b8 @src_proved_byte_of_a_global() {
  %p = getelementptr b8, ptr @bytes, i64 1
  %r = load b8, ptr %p
  ret b8 %r
}
define b8 @tgt_proved_byte_of_a_global() {
  ret b8 2
}

define b8 @src_proved_bytes_chosen(i1 noundef %c, b8 %a, b8 %b) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %r = phi b8 [ %a, %then ], [ %b, %entry ]
  ret b8 %r
}
define b8 @tgt_proved_bytes_chosen(i1 noundef %c, b8 %a, b8 %b) {
  %r = select i1 %c, b8 %a, b8 %b
  ret b8 %r
}

define b8 @src_refuted_bytes_chosen(i1 noundef %c, b8 %a, b8 %b) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %r = phi b8 [ %b, %then ], [ %a, %entry ]
  ret b8 %r
}
define b8 @tgt_refuted_bytes_chosen(i1 noundef %c, b8 %a, b8 %b) {
  %r = select i1 %c, b8 %a, b8 %b
  ret b8 %r
}

define b8 @src_proved_lane_of_bytes(b16 %v) {
  %l = bitcast b16 %v to <2 x b8>
  %m = insertelement <2 x b8> %l, b8 7, i64 1
  %r = extractelement <2 x b8> %m, i64 1
  ret b8 %r
}
define b8 @tgt_proved_lane_of_bytes(b16 %v) {
  ret b8 7
}

define b8 @src_refuted_bytes_gain_noundef(b8 %v) {
  ret b8 %v
}
define b8 @tgt_refuted_bytes_gain_noundef(b8 noundef %v) {
  ret b8 %v
}

define i8 @src_unsupported_instruction(i8 %x) {
  %r = swizzle i8 %x
  ret i8 %r
}
define i8 @tgt_unsupported_instruction(i8 %x) {
  ret i8 %x
}

define i8 @src_unsupported_flag(i8 %x) {
  %r = add gently i8 %x, 0
  ret i8 %r
}
define i8 @tgt_unsupported_flag(i8 %x) {
  ret i8 %x
}

define f8e4m3 @src_unsupported_type(f8e4m3 %x) {
  %r = fneg f8e4m3 %x
  ret f8e4m3 %r
}
define f8e4m3 @tgt_unsupported_type(f8e4m3 %x) {
  ret f8e4m3 %x
}

define i8 @src_unsupported_attribute(i8 %x) {
  ret i8 %x
}
define i8 @tgt_unsupported_attribute(i8 tidy(3) %x) {
  ret i8 %x
}
