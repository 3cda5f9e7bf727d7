; Targets that do not refine, by what the stack, a callee or the bytes under a value may hold.

declare ptr @llvm.stacksave()
declare void @llvm.stackrestore(ptr)
declare void @usei(i64)
declare void @use(ptr)
declare void @ext()
declare void @arg_nonnull(ptr nonnull)
declare noundef i8 @res_range()
declare void @byval_pad(ptr byval(i24))
declare void @init_none(ptr initializes((0, 1)) captures(none)) memory(inaccessiblemem: write)
declare i8 @ro() memory(none)
declare i32 @pers(...)
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @signal_arg(ptr) memory(argmem: readwrite) nofree
declare i1 @more()
declare ptr @mem_loose_new() memory(inaccessiblemem: readwrite)
declare i8 @spec_read() memory(read) nounwind willreturn speculatable
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i1 @src_refuted_popped_address_is_reused() {
  ret i1 false
}
define i1 @tgt_refuted_popped_address_is_reused() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i8
  call void @llvm.stackrestore(ptr %s)
  %b = alloca i8
  %c = icmp eq ptr %a, %b
  ret i1 %c
}

define void @src_unknown_pop_moves_before_an_alloca() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i8
  %i = ptrtoint ptr %a to i64
  %b = alloca i8
  %j = ptrtoint ptr %b to i64
  %d = sub i64 %i, %j
  call void @llvm.stackrestore(ptr %s)
  call void @usei(i64 %d)
  ret void
}
define void @tgt_unknown_pop_moves_before_an_alloca() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i8
  %i = ptrtoint ptr %a to i64
  call void @llvm.stackrestore(ptr %s)
  %b = alloca i8
  %j = ptrtoint ptr %b to i64
  %d = sub i64 %i, %j
  call void @usei(i64 %d)
  ret void
}

define void @src_unsupported_restore_of_another_address() {
  %a = alloca i64
  %s = call ptr @llvm.stacksave()
  %t = getelementptr i8, ptr %s, i64 0
  call void @llvm.stackrestore(ptr %t)
  call void @use(ptr %a)
  ret void
}
define void @tgt_unsupported_restore_of_another_address() {
  %a = alloca i64
  %s = call ptr @llvm.stacksave()
  %t = getelementptr i8, ptr %s, i64 64
  call void @llvm.stackrestore(ptr %t)
  call void @use(ptr %a)
  ret void
}

define void @src_unsupported_restore_of_poison() {
  %s = call ptr @llvm.stacksave()
  call void @llvm.stackrestore(ptr %s)
  call void @ext()
  ret void
}
define void @tgt_unsupported_restore_of_poison() {
  %s = call ptr @llvm.stacksave()
  call void @llvm.stackrestore(ptr align 4096 %s)
  call void @ext()
  ret void
}

define void @src_unknown_noundef_meets_the_callees_nonnull(ptr noundef %x) {
  call void @arg_nonnull(ptr %x)
  ret void
}
define void @tgt_unknown_noundef_meets_the_callees_nonnull(ptr noundef %x) {
  call void @arg_nonnull(ptr noundef %x)
  ret void
}

define void @src_unknown_range_meets_the_callees_noundef() {
  %r = call i8 @res_range()
  ret void
}
define void @tgt_unknown_range_meets_the_callees_noundef() {
  %r = call range(i8 0, 4) i8 @res_range()
  ret void
}

define void @src_refuted_writable_covers_more(ptr dereferenceable(8) %p) {
  call void @use(ptr writable dereferenceable(4) %p)
  ret void
}
define void @tgt_refuted_writable_covers_more(ptr dereferenceable(8) %p) {
  call void @use(ptr writable dereferenceable(8) %p)
  ret void
}

define void @src_refuted_byval_copies_its_padding() {
  %a = alloca i32
  store i32 0, ptr %a
  call void @byval_pad(ptr byval(i24) %a)
  ret void
}
define void @tgt_refuted_byval_copies_its_padding() {
  %a = alloca i32
  store i32 16777216, ptr %a
  call void @byval_pad(ptr byval(i24) %a)
  ret void
}

define i8 @src_refuted_initializes_without_a_write() {
  %a = alloca i8
  call void @init_none(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_refuted_initializes_without_a_write() {
  %a = alloca i8
  call void @init_none(ptr %a)
  %v = load i8, ptr %a
  ret i8 poison
}

define void @src_unknown_second_call_may_land() personality ptr @pers {
  %a = call i8 @ro()
  ret void
}
define void @tgt_unknown_second_call_may_land() personality ptr @pers {
  %a = call i8 @ro()
  %b = invoke i8 @ro() to label %n unwind label %u
n:
  ret void
u:
  %e = landingpad { ptr, i32 } cleanup
  unreachable
}

define void @src_unknown_second_call_promises_more() {
  %a = call i8 @ro()
  ret void
}
define void @tgt_unknown_second_call_promises_more() {
  %a = call i8 @ro()
  %b = call i8 @ro() nounwind
  ret void
}

define ptr @src_unknown_calloc_where_null_is_valid() null_pointer_is_valid {
  %m = call ptr @calloc(i64 1, i64 8)
  ret ptr %m
}
define ptr @tgt_unknown_calloc_where_null_is_valid() null_pointer_is_valid {
  %m = call ptr @malloc(i64 8)
  ret ptr %m
}

define void @src_unknown_callee_has_another_thread_free(ptr noundef %p) {
  %v = load i8, ptr %p
  call void @signal_arg(ptr %p)
  ret void
}
define void @tgt_unknown_callee_has_another_thread_free(ptr noundef %p) {
  %v = load i8, ptr %p
  call void @signal_arg(ptr %p)
  %w = load i8, ptr %p
  ret void
}

define void @src_refuted_store_back_spreads_poison(ptr noundef %p, i8 %x) {
en:
  br label %l
l:
  store i8 1, ptr %p
  %t = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %t
  %k = call i1 @more()
  br i1 %k, label %l, label %o
o:
  ret void
}
define void @tgt_refuted_store_back_spreads_poison(ptr noundef %p, i8 %x) {
en:
  br label %l
l:
  store i8 1, ptr %p
  %t = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %t
  %v = load i16, ptr %p, align 1
  store i16 %v, ptr %p, align 1
  %k = call i1 @more()
  br i1 %k, label %l, label %o
o:
  ret void
}

define void @src_refuted_store_back_loses_padding(ptr noundef %p, i8 %x) {
en:
  br label %l
l:
  store i8 %x, ptr %p
  %k = call i1 @more()
  br i1 %k, label %l, label %o
o:
  ret void
}
define void @tgt_refuted_store_back_loses_padding(ptr noundef %p, i8 %x) {
en:
  br label %l
l:
  store i8 %x, ptr %p
  %v = load i1, ptr %p, align 1
  store i1 %v, ptr %p, align 1
  %k = call i1 @more()
  br i1 %k, label %l, label %o
o:
  ret void
}

define void @calls_norec_single() {
  call void @src_unsupported_norecurse_by_the_callers_of_another()
  ret void
}
define internal void @src_unsupported_norecurse_by_the_callers_of_another() {
  call void @ext()
  ret void
}
define internal void @tgt_unsupported_norecurse_by_the_callers_of_another() norecurse {
  call void @ext()
  ret void
}

define i8 @src_unknown_fresh_memory_is_inaccessible() memory(inaccessiblemem: readwrite) {
  %s = call ptr @mem_loose_new()
  store i8 0, ptr %s
  ret i8 0
}
define i8 @tgt_unknown_fresh_memory_is_inaccessible() memory(inaccessiblemem: readwrite) {
  %s = call ptr @mem_loose_new()
  store i8 0, ptr %s
  ret i8 1
}

define void @src_unknown_speculated_read_beside_noalias(ptr noalias noundef %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_unknown_speculated_read_beside_noalias(ptr noalias noundef %p) {
  store i8 1, ptr %p
  %v = call i8 @spec_read()
  ret void
}

; More objects than a set of them has bits.
define i8 @src_refuted_many_allocas_are_no_argument(ptr noalias noundef %p) {
  %a0 = alloca i8
  %a1 = alloca i8
  %a2 = alloca i8
  %a3 = alloca i8
  %a4 = alloca i8
  %a5 = alloca i8
  %a6 = alloca i8
  %a7 = alloca i8
  %a8 = alloca i8
  %a9 = alloca i8
  %a10 = alloca i8
  %a11 = alloca i8
  %a12 = alloca i8
  %a13 = alloca i8
  %a14 = alloca i8
  %a15 = alloca i8
  %a16 = alloca i8
  %a17 = alloca i8
  %a18 = alloca i8
  %a19 = alloca i8
  %a20 = alloca i8
  %a21 = alloca i8
  %a22 = alloca i8
  %a23 = alloca i8
  %a24 = alloca i8
  %a25 = alloca i8
  %a26 = alloca i8
  %a27 = alloca i8
  %a28 = alloca i8
  %a29 = alloca i8
  %a30 = alloca i8
  %a31 = alloca i8
  %a32 = alloca i8
  %a33 = alloca i8
  %a34 = alloca i8
  %a35 = alloca i8
  %a36 = alloca i8
  %a37 = alloca i8
  %a38 = alloca i8
  %a39 = alloca i8
  %a40 = alloca i8
  %a41 = alloca i8
  %a42 = alloca i8
  %a43 = alloca i8
  %a44 = alloca i8
  %a45 = alloca i8
  %a46 = alloca i8
  %a47 = alloca i8
  %a48 = alloca i8
  %a49 = alloca i8
  %a50 = alloca i8
  %a51 = alloca i8
  %a52 = alloca i8
  %a53 = alloca i8
  %a54 = alloca i8
  %a55 = alloca i8
  %a56 = alloca i8
  %a57 = alloca i8
  %a58 = alloca i8
  %a59 = alloca i8
  %a60 = alloca i8
  %a61 = alloca i8
  %a62 = alloca i8
  %a63 = alloca i8
  tail call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 false)
  ret i8 0
}
define i8 @tgt_refuted_many_allocas_are_no_argument(ptr noalias noundef %p) {
  store i8 0, ptr %p
  ret i8 1
}

define ptr @src_unknown_readable_alloca_may_be_dead(ptr noundef %p, ptr noundef %q) {
  %v = load i8, ptr %p
  store i8 1, ptr %q
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %q, ptr null
  ret ptr %r
}
define ptr @tgt_unknown_readable_alloca_may_be_dead(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %q
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr null
  ret ptr %r
}

define i8 @src_refuted_empty_store_writes_nothing(ptr readonly noundef %p) {
  store {} zeroinitializer, ptr %p
  ret i8 0
}
define i8 @tgt_refuted_empty_store_writes_nothing(ptr readonly noundef %p) {
  ret i8 1
}

declare void @llvm.va_start.p0(ptr)

define void @src_unknown_variadic_pointers_are_arguments(...) {
  %list = alloca [3 x ptr]
  call void @llvm.va_start.p0(ptr %list)
  %p = load ptr, ptr %list
  store i8 0, ptr %p
  ret void
}
define void @tgt_unknown_variadic_pointers_are_arguments(...) memory(readwrite, argmem: none) {
  %list = alloca [3 x ptr]
  call void @llvm.va_start.p0(ptr %list)
  %p = load ptr, ptr %list
  store i8 0, ptr %p
  ret void
}
