; The addresses of blocks, and branches to them.

@kept = global ptr null
@table = constant [2 x ptr] [ptr blockaddress(@src_proved_table, %a), ptr blockaddress(@src_proved_table, %b)]

define i32 @src_proved_to_select(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@src_proved_to_select, %a), ptr blockaddress(@src_proved_to_select, %b)
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt_proved_to_select(i1 %c) {
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

define i32 @src_refuted_to_select(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@src_refuted_to_select, %a), ptr blockaddress(@src_refuted_to_select, %b)
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt_refuted_to_select(i1 %c) {
  %r = select i1 %c, i32 2, i32 1
  ret i32 %r
}

define i32 @src_refuted_branch_on_poison(i1 %c) {
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}
define i32 @tgt_refuted_branch_on_poison(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@tgt_refuted_branch_on_poison, %a), ptr blockaddress(@tgt_refuted_branch_on_poison, %b)
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}

define i32 @src_refuted_block_not_listed(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@src_refuted_block_not_listed, %a), ptr blockaddress(@src_refuted_block_not_listed, %b)
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt_refuted_block_not_listed(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@tgt_refuted_block_not_listed, %a), ptr blockaddress(@tgt_refuted_block_not_listed, %b)
  indirectbr ptr %to, [label %a]
a:
  ret i32 1
b:
  ret i32 2
}

define i32 @src_proved_list_reordered(ptr %to) {
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt_proved_list_reordered(ptr %to) {
  indirectbr ptr %to, [label %b, label %a]
a:
  ret i32 1
b:
  ret i32 2
}

define i32 @src_refuted_blocks_exchanged(ptr %to) {
  store ptr blockaddress(@src_refuted_blocks_exchanged, %a), ptr @kept
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt_refuted_blocks_exchanged(ptr %to) {
  store ptr blockaddress(@tgt_refuted_blocks_exchanged, %a), ptr @kept
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 2
b:
  ret i32 1
}

define void @src_unknown_other_address_kept() {
  store ptr blockaddress(@src_unknown_other_address_kept, %a), ptr @kept
  br label %a
a:
  br label %b
b:
  ret void
}
define void @tgt_unknown_other_address_kept() {
  store ptr blockaddress(@tgt_unknown_other_address_kept, %b), ptr @kept
  br label %b
b:
  ret void
}

define i32 @src_proved_table(i1 noundef %c) {
  %i = zext i1 %c to i64
  %at = getelementptr ptr, ptr @table, i64 %i
  %to = load ptr, ptr %at
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt_proved_table(i1 noundef %c) {
  %r = select i1 %c, i32 2, i32 1
  ret i32 %r
}

define i1 @src_proved_not_null() {
  br label %a
a:
  %r = icmp eq ptr blockaddress(@src_proved_not_null, %a), null
  ret i1 %r
}
define i1 @tgt_proved_not_null() {
  ret i1 false
}

define void @src_unknown_block_is_read() {
  br label %a
a:
  ret void
}
define void @tgt_unknown_block_is_read() {
  %byte = load i8, ptr blockaddress(@tgt_unknown_block_is_read, %a)
  br label %a
a:
  ret void
}

define i32 @src_unsupported_addresses_compared(ptr %to) {
  store ptr blockaddress(@src_unsupported_addresses_compared, %a), ptr @kept
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt_unsupported_addresses_compared(ptr %to) {
  store ptr blockaddress(@tgt_unsupported_addresses_compared, %a), ptr @kept
  %is_a = icmp eq ptr %to, blockaddress(@tgt_unsupported_addresses_compared, %a)
  br i1 %is_a, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}

define i1 @src_unsupported_compared_through_memory(i1 %c) {
e:
  %s = alloca ptr
  %t = alloca ptr
  store ptr blockaddress(@src_unsupported_compared_through_memory, %a), ptr %s
  store ptr blockaddress(@src_unsupported_compared_through_memory, %b), ptr %t
  %x = load ptr, ptr %s
  %y = load ptr, ptr %t
  %z = select i1 %c, ptr %x, ptr %y
  indirectbr ptr %z, [label %a, label %b]
a:
  ret i1 0
b:
  ret i1 0
}
define i1 @tgt_unsupported_compared_through_memory(i1 %c) {
e:
  %s = alloca ptr
  %t = alloca ptr
  store ptr blockaddress(@tgt_unsupported_compared_through_memory, %a), ptr %s
  store ptr blockaddress(@tgt_unsupported_compared_through_memory, %b), ptr %t
  %x = load ptr, ptr %s
  %y = load ptr, ptr %t
  %r = icmp eq ptr %x, %y
  %z = select i1 %c, ptr %x, ptr %y
  indirectbr ptr %z, [label %a, label %b]
a:
  ret i1 %r
b:
  ret i1 %r
}
