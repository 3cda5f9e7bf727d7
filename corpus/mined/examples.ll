target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define float @src_uitofp-860b3b1a(i64 %0) {
  %2 = lshr i64 %0, 48
  %3 = trunc nuw nsw i64 %2 to i32
  %4 = uitofp nneg i32 %3 to float
  ret float %4
}

define float @tgt_uitofp-860b3b1a(i64 %0) {
  %2 = lshr i64 %0, 48
  %3 = uitofp i64 %2 to float
  ret float %3
}

define i8 @src_zext-47b1ab38(i8 %0) {
  %2 = icmp ne i8 %0, 0
  %3 = zext i1 %2 to i8
  ret i8 %3
}

define i8 @tgt_zext-47b1ab38(i8 %0) {
  %2 = call i8 @llvm.ucmp.i8.i8(i8 %0, i8 0)
  ret i8 %2
}

define i64 @src_select-8467279f(i64 %0) {
  %2 = call i64 @llvm.umax.i64(i64 %0, i64 1)
  %3 = add i64 %2, %0
  %4 = icmp ult i64 %3, %0
  %5 = call i64 @llvm.umin.i64(i64 %3, i64 9223372036854775807)
  %6 = select i1 %4, i64 9223372036854775807, i64 %5
  ret i64 %6
}

define i64 @tgt_select-8467279f(i64 %0) {
  %2 = call i64 @llvm.umax.i64(i64 %0, i64 1)
  %3 = call i64 @llvm.uadd.sat.i64(i64 %2, i64 %0)
  %4 = call i64 @llvm.umin.i64(i64 %3, i64 9223372036854775807)
  ret i64 %4
}

define i1 @src_or-1e92c9d5(i64 %0, i64 %1, i64 %2) {
  %4 = xor i64 %1, -1
  %5 = icmp ugt i64 %0, %4
  %6 = xor i64 %2, -1
  %7 = icmp ugt i64 %0, %6
  %8 = or i1 %5, %7
  ret i1 %8
}

define i1 @tgt_or-1e92c9d5(i64 %0, i64 %1, i64 %2) {
  %4 = xor i64 %2, -1
  %5 = xor i64 %1, -1
  %6 = call i64 @llvm.umin.i64(i64 %4, i64 %5)
  %7 = icmp ult i64 %6, %0
  ret i1 %7
}

define i64 @src_sub-5b7ff46e(i64 %0, i64 %1) {
  %3 = add i64 %0, %1
  %4 = add i64 %1, 16
  %5 = call i64 @llvm.umax.i64(i64 %3, i64 %4)
  %6 = add i64 %5, -9
  %7 = sub i64 %6, %1
  ret i64 %7
}

define i64 @tgt_sub-5b7ff46e(i64 %0, i64 %1) {
  %3 = add i64 %0, %1
  %4 = add i64 %1, 16
  %5 = call i64 @llvm.usub.sat.i64(i64 %3, i64 %4)
  %6 = add i64 %5, 7
  ret i64 %6
}

define i64 @src_add-f97a5bab(i64 %0, i64 %1, i64 %2) {
  %4 = sub i64 %0, %1
  %5 = add nuw i64 %2, 8
  %6 = call i64 @llvm.umax.i64(i64 %4, i64 %5)
  %7 = xor i64 %2, -1
  %8 = add i64 %6, %7
  ret i64 %8
}

define i64 @tgt_add-f97a5bab(i64 %0, i64 %1, i64 %2) {
  %4 = sub i64 %0, %1
  %5 = add nuw i64 %2, 8
  %6 = call i64 @llvm.usub.sat.i64(i64 %4, i64 %5)
  %7 = add i64 %6, 7
  ret i64 %7
}

define i1 @src_icmp-6f2bec54(i32 %0) {
  %2 = and i32 %0, 1
  %3 = icmp ne i32 %2, 0
  ret i1 %3
}

define i1 @tgt_icmp-6f2bec54(i32 %0) {
  %2 = trunc i32 %0 to i1
  ret i1 %2
}

define i32 @src_sub-4d0e54c8(i64 %0, i64 %1) {
  %3 = trunc i64 %0 to i32
  %4 = add i32 %3, -270
  %5 = trunc i64 %1 to i32
  %6 = sub i32 %4, %5
  ret i32 %6
}

define i32 @tgt_sub-4d0e54c8(i64 %0, i64 %1) {
  %3 = sub i64 %0, %1
  %4 = trunc i64 %3 to i32
  %5 = add i32 %4, -270
  ret i32 %5
}

define i8 @src_trunc-11b6e0aa(i32 %0) {
  %2 = trunc nsw i32 %0 to i16
  %3 = urem i16 %2, 10
  %4 = trunc nuw nsw i16 %3 to i8
  ret i8 %4
}

define i8 @tgt_trunc-11b6e0aa(i32 %0) {
  %2 = urem i32 %0, 10
  %3 = trunc i32 %2 to i8
  ret i8 %3
}

define i1 @src_icmp-3922ccc4(i8 %0) {
  %2 = sext i8 %0 to i32
  %3 = add nsw i32 %2, -58
  %4 = icmp ult i32 %3, -10
  ret i1 %4
}

define i1 @tgt_icmp-3922ccc4(i8 %0) {
  %2 = add i8 %0, -58
  %3 = icmp ult i8 %2, -10
  ret i1 %3
}

define i32 @src_zext-69ddf48c(i32 %0) {
  %2 = icmp eq i32 %0, 0
  %3 = zext i1 %2 to i32
  ret i32 %3
}

define i32 @tgt_zext-69ddf48c(i32 %0) {
  %2 = call i32 @llvm.usub.sat.i32(i32 1, i32 %0)
  ret i32 %2
}

define i64 @src_zext-35c5084e(i32 %0, i64 %1) {
  %3 = trunc i64 %1 to i32
  %4 = and i32 %0, %3
  %5 = zext nneg i32 %4 to i64
  ret i64 %5
}

define i64 @tgt_zext-35c5084e(i32 %0, i64 %1) {
  %3 = zext i32 %0 to i64
  %4 = and i64 %3, %1
  ret i64 %4
}

define i64 @src_zext-e4722887(i64 %0, i32 %1) {
  %3 = trunc nuw nsw i64 %0 to i32
  %4 = xor i32 %1, -1
  %5 = or i32 %4, 1
  %6 = urem i32 %3, %5
  %7 = zext nneg i32 %6 to i64
  ret i64 %7
}

define i64 @tgt_zext-e4722887(i64 %0, i32 %1) {
  %3 = xor i32 %1, -1
  %4 = or i32 %3, 1
  %5 = zext i32 %4 to i64
  %6 = urem i64 %0, %5
  ret i64 %6
}

define i64 @src_or-e75a6618(i64 %0) {
  %2 = mul i64 %0, 5
  %3 = lshr i64 %2, 57
  %4 = mul i64 %0, 640
  %5 = or disjoint i64 %3, %4
  ret i64 %5
}

define i64 @tgt_or-e75a6618(i64 %0) {
  %2 = mul i64 %0, 5
  %3 = call i64 @llvm.fshl.i64(i64 %2, i64 %2, i64 7)
  ret i64 %3
}

define i32 @src_select-28a8fc63(i32 %0, i32 %1) {
  %3 = and i32 %0, 3
  %4 = icmp eq i32 %3, 0
  %5 = shl i32 %0, 3
  %6 = call i32 @llvm.fshl.i32(i32 %1, i32 %1, i32 %5)
  %7 = select i1 %4, i32 %1, i32 %6
  ret i32 %7
}

define i32 @tgt_select-28a8fc63(i32 %0, i32 %1) {
  %3 = shl i32 %0, 3
  %4 = call i32 @llvm.fshl.i32(i32 %1, i32 %1, i32 %3)
  ret i32 %4
}

define i32 @src_select-99fdf64c(i32 %0) {
  %2 = and i32 %0, 1
  %3 = icmp eq i32 %2, 0
  %4 = lshr i32 %0, 1
  %5 = xor i32 %4, -306674912
  %6 = select i1 %3, i32 %4, i32 %5
  ret i32 %6
}

define i32 @tgt_select-99fdf64c(i32 %0) {
  %2 = and i32 %0, 1
  %3 = mul i32 %2, -306674912
  %4 = lshr i32 %0, 1
  %5 = xor i32 %3, %4
  ret i32 %5
}

define i64 @src_zext-92b54e65(i1 %0) {
  %2 = xor i1 %0, true
  %3 = zext i1 %2 to i64
  ret i64 %3
}

define i64 @tgt_zext-92b54e65(i1 %0) {
  %2 = select i1 %0, i64 0, i64 1
  ret i64 %2
}

define i64 @src_zext-c4a078e9(i64 %0) {
  %2 = trunc i64 %0 to i32
  %3 = call i32 @llvm.bswap.i32(i32 %2)
  %4 = zext i32 %3 to i64
  ret i64 %4
}

define i64 @tgt_zext-c4a078e9(i64 %0) {
  %2 = call i64 @llvm.bswap.i64(i64 %0)
  %3 = lshr i64 %2, 32
  ret i64 %3
}

define i64 @src_zext-c362bb05(i32 %0, i64 %1) {
  %3 = lshr i64 %1, 8
  %4 = trunc nuw nsw i64 %3 to i32
  %5 = xor i32 %0, %4
  %6 = zext i32 %5 to i64
  ret i64 %6
}

define i64 @tgt_zext-c362bb05(i32 %0, i64 %1) {
  %3 = lshr i64 %1, 8
  %4 = zext i32 %0 to i64
  %5 = xor i64 %4, %3
  ret i64 %5
}

define i1 @src_icmp-237eddb0(i64 %0, i64 %1) {
  %3 = add i64 %0, 3
  %4 = sub i64 %3, %1
  %5 = icmp ult i64 %4, 3
  ret i1 %5
}

define i1 @tgt_icmp-237eddb0(i64 %0, i64 %1) {
  %3 = sub i64 %0, %1
  %4 = icmp ugt i64 %3, -4
  ret i1 %4
}

define i64 @src_zext-92a4acb9(i8 %0) {
  %2 = zext nneg i8 %0 to i32
  %3 = shl nuw i32 1, %2
  %4 = zext i32 %3 to i64
  ret i64 %4
}

define i64 @tgt_zext-92a4acb9(i8 %0) {
  %2 = zext i8 %0 to i64
  %3 = shl i64 1, %2
  ret i64 %3
}

define i64 @src_zext-c0b1db14(i32 %0, i8 %1) {
  %3 = and i32 %0, 255
  %4 = zext i8 %1 to i32
  %5 = xor i32 %3, %4
  %6 = zext nneg i32 %5 to i64
  ret i64 %6
}

define i64 @tgt_zext-c0b1db14(i32 %0, i8 %1) {
  %3 = trunc i32 %0 to i8
  %4 = xor i8 %3, %1
  %5 = zext i8 %4 to i64
  ret i64 %5
}

define i64 @src_add-817c5697(i64 %0, i64 %1, i64 %2) {
  %4 = srem i64 %1, %2
  %5 = icmp ne i64 %4, 0
  %6 = sext i1 %5 to i64
  %7 = add nsw i64 %0, %6
  ret i64 %7
}

define i64 @tgt_add-817c5697(i64 %0, i64 %1, i64 %2) {
  %4 = srem i64 %1, %2
  %5 = call i64 @llvm.umin.i64(i64 %4, i64 1)
  %6 = sub i64 %0, %5
  ret i64 %6
}

define i64 @src_sext-8db6beef(i64 %0) {
  %2 = trunc nsw i64 %0 to i32
  %3 = ashr i32 %2, 3
  %4 = sext i32 %3 to i64
  ret i64 %4
}

define i64 @tgt_sext-8db6beef(i64 %0) {
  %2 = ashr i64 %0, 3
  ret i64 %2
}

define i64 @src_shl-fcab7330(i64 %0) {
  %2 = trunc i64 %0 to i32
  %3 = call i32 @llvm.bswap.i32(i32 %2)
  %4 = zext i32 %3 to i64
  %5 = shl nuw i64 %4, 32
  ret i64 %5
}

define i64 @tgt_shl-fcab7330(i64 %0) {
  %2 = call i64 @llvm.bswap.i64(i64 %0)
  %3 = and i64 %2, -4294967296
  ret i64 %3
}

define i32 @src_zext-4d6c860d(i8 %0) {
  %2 = icmp ne i8 %0, 1
  %3 = and i8 %0, 15
  %4 = icmp ne i8 %3, 0
  %5 = and i1 %2, %4
  %6 = zext i1 %5 to i32
  ret i32 %6
}

define i32 @tgt_zext-4d6c860d(i8 %0) {
  %2 = and i8 %0, 15
  %3 = call i32 @llvm.ucmp.i32.i8(i8 %2, i8 0)
  %4 = icmp eq i8 %0, 1
  %5 = select i1 %4, i32 0, i32 %3
  ret i32 %5
}

define i64 @src_add-a9c6d0a1(i64 %0) {
  %2 = shl i64 %0, 18
  %3 = xor i64 %0, -1
  %4 = add i64 %2, %3
  ret i64 %4
}

define i64 @tgt_add-a9c6d0a1(i64 %0) {
  %2 = mul i64 %0, 262143
  %3 = add i64 %2, -1
  ret i64 %3
}

define i1 @src_icmp-2058d1db(i32 %0, i8 %1) {
  %3 = shl i32 %0, 24
  %4 = ashr exact i32 %3, 24
  %5 = sext i8 %1 to i32
  %6 = icmp eq i32 %4, %5
  ret i1 %6
}

define i1 @tgt_icmp-2058d1db(i32 %0, i8 %1) {
  %3 = trunc i32 %0 to i8
  %4 = icmp eq i8 %3, %1
  ret i1 %4
}

define i64 @src_sext-3bf23107(i16 %0, i16 %1) {
  %3 = call i8 @llvm.scmp.i8.i16(i16 %0, i16 %1)
  %4 = sext i8 %3 to i64
  ret i64 %4
}

define i64 @tgt_sext-3bf23107(i16 %0, i16 %1) {
  %3 = call i64 @llvm.scmp.i64.i16(i16 %0, i16 %1)
  ret i64 %3
}

define i64 @src_sub-fbda689f(i64 %0, i32 %1) {
  %3 = shl nsw i64 %0, 3
  %4 = add nsw i64 %3, 32
  %5 = zext i32 %1 to i64
  %6 = shl nuw nsw i64 %5, 3
  %7 = sub nsw i64 %4, %6
  ret i64 %7
}

define i64 @tgt_sub-fbda689f(i64 %0, i32 %1) {
  %3 = zext i32 %1 to i64
  %4 = sub i64 %0, %3
  %5 = shl i64 %4, 3
  %6 = add i64 %5, 32
  ret i64 %6
}

define i32 @src_select-6dd3d0db(i1 %0, i32 %1) {
  %3 = icmp eq i32 %1, 0
  %4 = and i1 %0, %3
  %5 = select i1 %4, i32 1, i32 %1
  ret i32 %5
}

define i32 @tgt_select-6dd3d0db(i1 %0, i32 %1) {
  %3 = call i32 @llvm.umax.i32(i32 %1, i32 1)
  %4 = select i1 %0, i32 %3, i32 %1
  ret i32 %4
}

define i1 @src_and-6b1bc709(i32 %0, i32 %1) {
  %3 = icmp ult i32 %0, 65536
  %4 = icmp ult i32 %0, %1
  %5 = and i1 %3, %4
  ret i1 %5
}

define i1 @tgt_and-6b1bc709(i32 %0, i32 %1) {
  %3 = call i32 @llvm.umin.i32(i32 %1, i32 65536)
  %4 = icmp ugt i32 %3, %0
  ret i1 %4
}

define i8 @src_mul-cc8e1ca0(i64 %0, i64 %1) {
  %3 = trunc i64 %0 to i8
  %4 = trunc i64 %1 to i8
  %5 = mul i8 %3, %4
  ret i8 %5
}

define i8 @tgt_mul-cc8e1ca0(i64 %0, i64 %1) {
  %3 = mul i64 %0, %1
  %4 = trunc i64 %3 to i8
  ret i8 %4
}

define i1 @src_icmp-25180daf(i8 %0, i8 %1) {
  %3 = zext i8 %0 to i32
  %4 = zext i8 %1 to i32
  %5 = add nuw nsw i32 %3, %4
  %6 = icmp samesign ult i32 %5, 33
  ret i1 %6
}

define i1 @tgt_icmp-25180daf(i8 %0, i8 %1) {
  %3 = call i8 @llvm.uadd.sat.i8(i8 %1, i8 %0)
  %4 = icmp ult i8 %3, 33
  ret i1 %4
}

define i8 @src_trunc-1e030146(i8 %0, i32 %1) {
  %3 = zext i8 %0 to i32
  %4 = mul nuw nsw i32 %3, %1
  %5 = trunc nuw i32 %4 to i16
  %6 = udiv i16 %5, 255
  %7 = trunc i16 %6 to i8
  ret i8 %7
}

define i8 @tgt_trunc-1e030146(i8 %0, i32 %1) {
  %3 = zext i8 %0 to i32
  %4 = mul nuw nsw i32 %3, %1
  %5 = udiv i32 %4, 255
  %6 = trunc i32 %5 to i8
  ret i8 %6
}

define i64 @src_sub-343f184a(i32 %0) {
  %2 = zext i32 %0 to i64
  %3 = and i64 %2, 7
  %4 = icmp eq i64 %3, 0
  %5 = select i1 %4, i64 8, i64 %3
  %6 = sub nsw i64 %2, %5
  ret i64 %6
}

define i64 @tgt_sub-343f184a(i32 %0) {
  %2 = zext i32 %0 to i64
  %3 = add nsw i64 %2, -1
  %4 = and i64 %3, -8
  ret i64 %4
}

define i1 @src_icmp-cd3f129c(i16 %0, i16 %1) {
  %3 = zext i16 %0 to i64
  %4 = add nuw nsw i64 %3, 1
  %5 = zext nneg i16 %1 to i64
  %6 = add nuw nsw i64 %4, %5
  %7 = icmp samesign ult i64 %6, 12
  ret i1 %7
}

define i1 @tgt_icmp-cd3f129c(i16 %0, i16 %1) {
  %3 = call i16 @llvm.uadd.sat.i16(i16 %1, i16 %0)
  %4 = icmp ult i16 %3, 11
  ret i1 %4
}

define i64 @src_fshl-593d3968(i64 %0) {
  %2 = shl i64 %0, 18
  %3 = xor i64 %0, -1
  %4 = add i64 %2, %3
  %5 = call i64 @llvm.fshl.i64(i64 %4, i64 %4, i64 33)
  ret i64 %5
}

define i64 @tgt_fshl-593d3968(i64 %0) {
  %2 = mul i64 %0, 262143
  %3 = add i64 %2, -1
  %4 = call i64 @llvm.fshl.i64(i64 %3, i64 %3, i64 33)
  ret i64 %4
}

define i64 @src_sext-3c26347f(i1 %0) {
  %2 = xor i1 %0, true
  %3 = sext i1 %2 to i64
  ret i64 %3
}

define i64 @tgt_sext-3c26347f(i1 %0) {
  %2 = select i1 %0, i64 0, i64 -1
  ret i64 %2
}

define i1 @src_and-64b81d91(i32 %0, i32 %1, i32 %2) {
  %4 = add nsw i32 %0, %1
  %5 = icmp sgt i32 %4, -1
  %6 = icmp slt i32 %4, %2
  %7 = and i1 %5, %6
  ret i1 %7
}

define i1 @tgt_and-64b81d91(i32 %0, i32 %1, i32 %2) {
  %4 = call i32 @llvm.smax.i32(i32 %2, i32 0)
  %5 = add nsw i32 %0, %1
  %6 = icmp ugt i32 %4, %5
  ret i1 %6
}

define i32 @src_add-d6fd9068(i32 %0) {
  %2 = add i32 %0, -1
  %3 = and i32 %0, 1
  %4 = add i32 %2, %3
  ret i32 %4
}

define i32 @tgt_add-d6fd9068(i32 %0) {
  %2 = add i32 %0, -1
  %3 = or i32 %2, 1
  ret i32 %3
}

define float @src_uitofp-7e990879(i64 %0) {
  %2 = trunc nuw nsw i64 %0 to i32
  %3 = call i32 @llvm.umax.i32(i32 %2, i32 8)
  %4 = uitofp nneg i32 %3 to float
  ret float %4
}

define float @tgt_uitofp-7e990879(i64 %0) {
  %2 = call i64 @llvm.umax.i64(i64 %0, i64 8)
  %3 = uitofp i64 %2 to float
  ret float %3
}

define i32 @src_add-93658e96(i32 %0) {
  %2 = lshr exact i32 %0, 3
  %3 = shl i32 %0, 7
  %4 = add i32 %2, %3
  ret i32 %4
}

define i32 @tgt_add-93658e96(i32 %0) {
  %2 = lshr exact i32 %0, 3
  %3 = mul i32 %2, 1025
  ret i32 %3
}

define i32 @src_not-7f6cfdce(i32 %0) {
  %2 = sub nuw i32 -2147483648, %0
  %3 = udiv i32 %2, %0
  %4 = xor i32 %3, -1
  ret i32 %4
}

define i32 @tgt_not-7f6cfdce(i32 %0) {
  %2 = udiv i32 -2147483648, %0
  %3 = sub i32 0, %2
  ret i32 %3
}

define i32 @src_zext-f6ad7556(i32 %0) {
  %2 = trunc i32 %0 to i16
  %3 = call i16 @llvm.bitreverse.i16(i16 %2)
  %4 = zext i16 %3 to i32
  ret i32 %4
}

define i32 @tgt_zext-f6ad7556(i32 %0) {
  %2 = call i32 @llvm.bitreverse.i32(i32 %0)
  %3 = lshr i32 %2, 16
  ret i32 %3
}

define i1 @src_icmp-9039554e(i32 %0, i32 %1) {
  %3 = shl nuw nsw i32 %0, 8
  %4 = or disjoint i32 %3, %1
  %5 = trunc nuw i32 %4 to i16
  %6 = urem i16 %5, 31
  %7 = icmp eq i16 %6, 0
  ret i1 %7
}

define i1 @tgt_icmp-9039554e(i32 %0, i32 %1) {
  %3 = shl nuw nsw i32 %0, 8
  %4 = or disjoint i32 %3, %1
  %5 = urem i32 %4, 31
  %6 = icmp eq i32 %5, 0
  ret i1 %6
}

define i1 @src_and-863c6136(i32 %0, i32 %1) {
  %3 = and i32 %0, 1
  %4 = icmp eq i32 %3, 0
  %5 = icmp sgt i32 %1, 0
  %6 = and i1 %4, %5
  ret i1 %6
}

define i1 @tgt_and-863c6136(i32 %0, i32 %1) {
  %3 = call i32 @llvm.smin.i32(i32 %1, i32 1)
  %4 = and i32 %0, 1
  %5 = icmp sgt i32 %3, %4
  ret i1 %5
}

define i32 @src_select-d51d3af1(i32 %0) {
  %2 = icmp slt i32 %0, 0
  %3 = sub i32 1, %0
  %4 = select i1 %2, i32 %3, i32 1
  ret i32 %4
}

define i32 @tgt_select-d51d3af1(i32 %0) {
  %2 = call i32 @llvm.smin.i32(i32 %0, i32 0)
  %3 = sub i32 1, %2
  ret i32 %3
}

define i64 @src_add-7a78e5eb(i64 %0, i32 %1) {
  %3 = add i64 %0, 4
  %4 = icmp eq i32 %1, 0
  %5 = select i1 %4, i64 0, i64 4
  %6 = add i64 %3, %5
  ret i64 %6
}

define i64 @tgt_add-7a78e5eb(i64 %0, i32 %1) {
  %3 = icmp eq i32 %1, 0
  %4 = select i1 %3, i64 4, i64 8
  %5 = add i64 %4, %0
  ret i64 %5
}

define i1 @src_icmp-2c92cf57(i32 %0, i8 %1) {
  %3 = icmp samesign ult i32 %0, 2
  %4 = select i1 %3, i32 0, i32 255
  %5 = zext i8 %1 to i32
  %6 = icmp eq i32 %4, %5
  ret i1 %6
}

define i1 @tgt_icmp-2c92cf57(i32 %0, i8 %1) {
  %3 = icmp ugt i32 %0, 1
  %4 = sext i1 %3 to i8
  %5 = icmp eq i8 %4, %1
  ret i1 %5
}

define i1 @src_icmp-eb5f10e4(i64 %0) {
  %2 = sub i64 128, %0
  %3 = sub i64 127, %0
  %4 = or i64 %2, %3
  %5 = icmp ult i64 %4, 256
  ret i1 %5
}

define i1 @tgt_icmp-eb5f10e4(i64 %0) {
  %2 = sub i64 127, %0
  %3 = icmp ult i64 %2, 255
  ret i1 %3
}

define i1 @src_icmp-3da84b4f(i64 %0, i8 %1) {
  %3 = shl nuw nsw i64 %0, 7
  %4 = add nsw i64 %3, -1
  %5 = zext nneg i8 %1 to i64
  %6 = add nsw i64 %4, %5
  %7 = icmp ult i64 %6, 7
  ret i1 %7
}

define i1 @tgt_icmp-3da84b4f(i64 %0, i8 %1) {
  %3 = shl nuw nsw i64 %0, 7
  %4 = zext nneg i8 %1 to i64
  %5 = sub i64 %3, %4
  %6 = icmp ugt i64 %5, -8
  ret i1 %6
}

define i64 @src_sext-de8ec0a9(i64 %0, i64 %1) {
  %3 = call i8 @llvm.ucmp.i8.i64(i64 %0, i64 %1)
  %4 = sext i8 %3 to i64
  ret i64 %4
}

define i64 @tgt_sext-de8ec0a9(i64 %0, i64 %1) {
  %3 = call i64 @llvm.ucmp.i64.i64(i64 %0, i64 %1)
  ret i64 %3
}

define i64 @src_add-fffa2b83(i64 %0, i64 %1) {
  %3 = xor i64 %0, %1
  %4 = mul i64 %3, 562949953683456
  %5 = mul i64 %3, 2147483649
  %6 = xor i64 %5, -1
  %7 = add i64 %4, %6
  ret i64 %7
}

define i64 @tgt_add-fffa2b83(i64 %0, i64 %1) {
  %3 = xor i64 %0, %1
  %4 = mul i64 %3, 562947806199807
  %5 = add i64 %4, -1
  ret i64 %5
}

define i8 @src_select-14ef9aaf(i64 %0, i64 %1, i64 %2) {
  %4 = icmp eq i64 %0, 0
  %5 = icmp eq i64 %1, %2
  %6 = zext i1 %5 to i8
  %7 = select i1 %5, i8 1, i8 2
  %8 = select i1 %4, i8 %6, i8 %7
  ret i8 %8
}

define i8 @tgt_select-14ef9aaf(i64 %0, i64 %1, i64 %2) {
  %4 = icmp eq i64 %0, 0
  %5 = icmp eq i64 %1, %2
  %6 = select i1 %4, i8 0, i8 2
  %7 = select i1 %5, i8 1, i8 %6
  ret i8 %7
}

define i32 @src_trunc-9f566259(i64 %0, i32 %1, i32 %2) {
  %4 = zext i32 %1 to i64
  %5 = zext i32 %2 to i64
  %6 = add nuw nsw i64 %4, %5
  %7 = sub i64 %0, %6
  %8 = trunc i64 %7 to i32
  ret i32 %8
}

define i32 @tgt_trunc-9f566259(i64 %0, i32 %1, i32 %2) {
  %4 = trunc i64 %0 to i32
  %5 = add i32 %1, %2
  %6 = sub i32 %4, %5
  ret i32 %6
}

define i1 @src_and-f5f98377(i32 %0, i32 %1) {
  %3 = icmp ne i32 %0, 0
  %4 = icmp ne i32 %0, 4
  %5 = icmp eq i32 %1, 1
  %6 = or i1 %4, %5
  %7 = and i1 %3, %6
  ret i1 %7
}

define i1 @tgt_and-f5f98377(i32 %0, i32 %1) {
  %3 = icmp ne i32 %0, 0
  %4 = icmp ne i32 %0, 4
  %5 = icmp eq i32 %1, 1
  %6 = select i1 %4, i1 %3, i1 %5
  ret i1 %6
}

define i32 @src_zext-69c6f0f0(i32 %0) {
  %2 = trunc nuw nsw i32 %0 to i16
  %3 = udiv i16 5000, %2
  %4 = zext nneg i16 %3 to i32
  ret i32 %4
}

define i32 @tgt_zext-69c6f0f0(i32 %0) {
  %2 = udiv i32 5000, %0
  ret i32 %2
}

define i1 @src_icmp-90ea5546(i32 %0, i64 %1, i32 %2) {
  %4 = zext i32 %0 to i64
  %5 = sub nsw i64 %4, %1
  %6 = zext i32 %2 to i64
  %7 = sub nsw i64 0, %6
  %8 = icmp eq i64 %5, %7
  ret i1 %8
}

define i1 @tgt_icmp-90ea5546(i32 %0, i64 %1, i32 %2) {
  %4 = zext i32 %0 to i64
  %5 = zext i32 %2 to i64
  %6 = add nuw nsw i64 %4, %5
  %7 = icmp eq i64 %6, %1
  ret i1 %7
}

define i64 @src_select-11b4a524(i64 %0, i64 %1) {
  %3 = add i64 %0, -1
  %4 = icmp ugt i64 %3, %1
  %5 = add i64 %1, 1
  %6 = select i1 %4, i64 %5, i64 %3
  ret i64 %6
}

define i64 @tgt_select-11b4a524(i64 %0, i64 %1) {
  %3 = call i64 @llvm.uadd.sat.i64(i64 %1, i64 1)
  %4 = add i64 %0, -1
  %5 = call i64 @llvm.umin.i64(i64 %3, i64 %4)
  ret i64 %5
}

define i1 @src_or-2a4f97c2(i16 %0, i16 %1) {
  %3 = icmp eq i16 %0, 0
  %4 = icmp eq i16 %1, 0
  %5 = or i1 %3, %4
  ret i1 %5
}

define i1 @tgt_or-2a4f97c2(i16 %0, i16 %1) {
  %3 = call i16 @llvm.umin.i16(i16 %1, i16 %0)
  %4 = icmp eq i16 %3, 0
  ret i1 %4
}

define i32 @src_add-7c3ca955(i32 %0) {
  %2 = icmp eq i32 %0, 5
  %3 = select i1 %2, i32 -9, i32 0
  %4 = shl nuw nsw i32 %0, 1
  %5 = add nsw i32 %3, %4
  ret i32 %5
}

define i32 @tgt_add-7c3ca955(i32 %0) {
  %2 = icmp eq i32 %0, 5
  %3 = shl nuw nsw i32 %0, 1
  %4 = select i1 %2, i32 1, i32 %3
  ret i32 %4
}

define i64 @src_sext-698e648f(i8 %0) {
  %2 = zext i8 %0 to i32
  %3 = shl nuw i32 %2, 24
  %4 = sext i32 %3 to i64
  ret i64 %4
}

define i64 @tgt_sext-698e648f(i8 %0) {
  %2 = sext i8 %0 to i64
  %3 = shl i64 %2, 24
  ret i64 %3
}

define i32 @src_add-0fafaf57(i32 %0, i8 %1) {
  %3 = and i32 %0, 2
  %4 = or disjoint i32 %3, 1
  %5 = icmp samesign ugt i8 %1, 3
  %6 = zext i1 %5 to i32
  %7 = add nuw nsw i32 %4, %6
  ret i32 %7
}

define i32 @tgt_add-0fafaf57(i32 %0, i8 %1) {
  %3 = and i32 %0, 2
  %4 = icmp samesign ugt i8 %1, 3
  %5 = select i1 %4, i32 2, i32 1
  %6 = add nuw nsw i32 %5, %3
  ret i32 %6
}

define i64 @src_ashr-04f119c2(i64 %0) {
  %2 = shl nuw nsw i64 %0, 56
  %3 = sub nsw i64 2233785415175766016, %2
  %4 = ashr exact i64 %3, 56
  ret i64 %4
}

define i64 @tgt_ashr-04f119c2(i64 %0) {
  %2 = sub i64 31, %0
  ret i64 %2
}

define i1 @src_or-32e7e766(i32 %0, i32 %1) {
  %3 = icmp sgt i32 %0, 0
  %4 = icmp sgt i32 %1, 0
  %5 = or i1 %3, %4
  ret i1 %5
}

define i1 @tgt_or-32e7e766(i32 %0, i32 %1) {
  %3 = call i32 @llvm.smax.i32(i32 %1, i32 %0)
  %4 = icmp sgt i32 %3, 0
  ret i1 %4
}

define i1 @src_icmp-74f63a0e(i1 %0, i64 %1, i8 %2) {
  %4 = icmp slt i64 %1, 0
  %5 = select i1 %0, i1 %4, i1 false
  %6 = select i1 %5, i32 255, i32 0
  %7 = zext i8 %2 to i32
  %8 = icmp eq i32 %6, %7
  ret i1 %8
}

define i1 @tgt_icmp-74f63a0e(i1 %0, i64 %1, i8 %2) {
  %4 = icmp slt i64 %1, 0
  %5 = select i1 %0, i1 %4, i1 false
  %6 = sext i1 %5 to i8
  %7 = icmp eq i8 %6, %2
  ret i1 %7
}

define i1 @src_or-a9fdae37(i32 %0, i32 %1) {
  %3 = icmp slt i32 %0, 1
  %4 = icmp slt i32 %1, 1
  %5 = or i1 %3, %4
  ret i1 %5
}

define i1 @tgt_or-a9fdae37(i32 %0, i32 %1) {
  %3 = call i32 @llvm.smin.i32(i32 %1, i32 %0)
  %4 = icmp slt i32 %3, 1
  ret i1 %4
}

define i1 @src_or-c6d16411(i32 %0, i32 %1) {
  %3 = icmp ult i32 %0, 3
  %4 = icmp ugt i32 %1, %0
  %5 = or i1 %3, %4
  ret i1 %5
}

define i1 @tgt_or-c6d16411(i32 %0, i32 %1) {
  %3 = call i32 @llvm.umax.i32(i32 %1, i32 3)
  %4 = icmp ugt i32 %3, %0
  ret i1 %4
}

define i64 @src_or-257b538b(i64 %0) {
  %2 = xor i64 %0, -1
  %3 = shl nuw i64 %2, 1
  %4 = or disjoint i64 %3, 1
  ret i64 %4
}

define i64 @tgt_or-257b538b(i64 %0) {
  %2 = shl i64 %0, 1
  %3 = sub i64 -1, %2
  ret i64 %3
}

define i1 @src_icmp-13ee9320(i16 %0, i8 %1) {
  %3 = sext i16 %0 to i32
  %4 = zext i8 %1 to i32
  %5 = icmp eq i32 %3, %4
  ret i1 %5
}

define i1 @tgt_icmp-13ee9320(i16 %0, i8 %1) {
  %3 = zext i8 %1 to i16
  %4 = icmp eq i16 %0, %3
  ret i1 %4
}

define i64 @src_select-fd012ab9(i64 %0, i64 %1) {
  %3 = add nsw i64 %1, -9223372036854775807
  %4 = icmp slt i64 %0, %3
  %5 = sub nsw i64 %0, %1
  %6 = select i1 %4, i64 -9223372036854775807, i64 %5
  ret i64 %6
}

define i64 @tgt_select-fd012ab9(i64 %0, i64 %1) {
  %3 = call i64 @llvm.ssub.sat.i64(i64 %1, i64 %0)
  %4 = sub i64 0, %3
  ret i64 %4
}

define i1 @src_or-58ce903f(i32 %0, i32 %1) {
  %3 = icmp sgt i32 %0, 2113929216
  %4 = or i32 %0, %1
  %5 = icmp slt i32 %4, 0
  %6 = or i1 %3, %5
  ret i1 %6
}

define i1 @tgt_or-58ce903f(i32 %0, i32 %1) {
  %3 = or i32 %0, %1
  %4 = call i32 @llvm.smin.i32(i32 %3, i32 %0)
  %5 = icmp ugt i32 %4, 2113929216
  ret i1 %5
}

define i32 @src_or-45a33013(i32 %0, i32 %1) {
  %3 = shl i32 %0, 7
  %4 = shl i32 %1, 16
  %5 = add i32 %4, -65536
  %6 = or i32 %3, %5
  %7 = or disjoint i32 %6, 8
  ret i32 %7
}

define i32 @tgt_or-45a33013(i32 %0, i32 %1) {
  %3 = shl i32 %0, 7
  %4 = shl i32 %1, 16
  %5 = add i32 %4, -65528
  %6 = or i32 %3, %5
  ret i32 %6
}

define i1 @src_and-db607f88(i32 %0, i8 %1) {
  %3 = and i32 %0, 16711680
  %4 = icmp eq i32 %3, 0
  %5 = and i8 %1, 32
  %6 = icmp ne i8 %5, 0
  %7 = and i1 %4, %6
  ret i1 %7
}

define i1 @tgt_and-db607f88(i32 %0, i8 %1) {
  %3 = and i8 %1, 32
  %4 = zext i8 %3 to i32
  %5 = and i32 %0, 16711680
  %6 = icmp ugt i32 %4, %5
  ret i1 %6
}

define i32 @src_trunc-67fce331(i32 %0) {
  %2 = zext nneg i32 %0 to i64
  %3 = shl nsw i64 -1, %2
  %4 = trunc nsw i64 %3 to i32
  ret i32 %4
}

define i32 @tgt_trunc-67fce331(i32 %0) {
  %2 = shl nsw i32 -1, %0
  ret i32 %2
}

define i1 @src_fcmp-e21632e5(float %0) {
  %2 = fpext float %0 to double
  %3 = fcmp ogt double %2, 9.000000e-01
  ret i1 %3
}

define i1 @tgt_fcmp-e21632e5(float %0) {
  %2 = fcmp ogt float %0, 0x3FECCCCCC0000000
  ret i1 %2
}

define i1 @src_icmp-43786ccf(i64 %0) {
  %2 = trunc nuw nsw i64 %0 to i32
  %3 = add nsw i32 %2, -28
  %4 = icmp ult i32 %3, -20
  ret i1 %4
}

define i1 @tgt_icmp-43786ccf(i64 %0) {
  %2 = add i64 %0, -28
  %3 = icmp ult i64 %2, -20
  ret i1 %3
}

define i32 @src_select-e5f9a164(i32 %0) {
  %2 = add i32 %0, -3
  %3 = icmp ult i32 %2, -9
  %4 = sub nsw i32 2, %0
  %5 = select i1 %3, i32 9, i32 %4
  ret i32 %5
}

define i32 @tgt_select-e5f9a164(i32 %0) {
  %2 = sub i32 2, %0
  %3 = call i32 @llvm.umin.i32(i32 %2, i32 9)
  ret i32 %3
}

define i64 @src_xor-9e15b582(i64 %0) {
  %2 = shl i64 %0, 21
  %3 = xor i64 %0, -1
  %4 = add i64 %2, %3
  %5 = call i64 @llvm.fshl.i64(i64 %4, i64 %4, i64 40)
  %6 = xor i64 %5, %4
  ret i64 %6
}

define i64 @tgt_xor-9e15b582(i64 %0) {
  %2 = mul i64 %0, 2097151
  %3 = add i64 %2, -1
  %4 = call i64 @llvm.fshl.i64(i64 %3, i64 %3, i64 40)
  %5 = xor i64 %4, %3
  ret i64 %5
}

define i1 @src_and-a22448d9(i64 %0, i64 %1) {
  %3 = shl nuw nsw i64 1, %1
  %4 = sub nsw i64 0, %3
  %5 = icmp sge i64 %0, %4
  %6 = icmp slt i64 %0, %3
  %7 = and i1 %5, %6
  ret i1 %7
}

define i1 @tgt_and-a22448d9(i64 %0, i64 %1) {
  %3 = ashr i64 %0, %1
  %4 = add i64 %3, -1
  %5 = icmp ugt i64 %4, -3
  ret i1 %5
}

define i32 @src_or-6d745fbd(i32 %0, i8 %1) {
  %3 = and i32 %0, -2621441
  %4 = icmp eq i8 %1, 0
  %5 = select i1 %4, i32 0, i32 524288
  %6 = or disjoint i32 %3, %5
  %7 = or disjoint i32 %6, 2097152
  ret i32 %7
}

define i32 @tgt_or-6d745fbd(i32 %0, i8 %1) {
  %3 = and i32 %0, -2621441
  %4 = icmp eq i8 %1, 0
  %5 = select i1 %4, i32 2097152, i32 2621440
  %6 = or disjoint i32 %5, %3
  ret i32 %6
}

define i1 @src_or-ea49bd59(i32 %0, i1 %1) {
  %3 = icmp ult i32 %0, 32
  %4 = icmp ugt i32 %0, 126
  %5 = select i1 %1, i1 %4, i1 false
  %6 = or i1 %3, %5
  ret i1 %6
}

define i1 @tgt_or-ea49bd59(i32 %0, i1 %1) {
  %3 = icmp ult i32 %0, 32
  %4 = icmp ugt i32 %0, 126
  %5 = select i1 %4, i1 %1, i1 %3
  ret i1 %5
}

define i32 @src_zext-6a0b69ce(i32 %0) {
  %2 = trunc nuw nsw i32 %0 to i8
  %3 = add nuw nsw i8 %2, 9
  %4 = udiv i8 %3, 3
  %5 = zext nneg i8 %4 to i32
  ret i32 %5
}

define i32 @tgt_zext-6a0b69ce(i32 %0) {
  %2 = udiv i32 %0, 3
  %3 = add i32 %2, 3
  ret i32 %3
}

define i1 @src_icmp-3121b379(i32 %0, i64 %1) {
  %3 = icmp eq i64 %1, 0
  %4 = zext i1 %3 to i32
  %5 = or i32 %0, %4
  %6 = icmp eq i32 %5, 0
  ret i1 %6
}

define i1 @tgt_icmp-3121b379(i32 %0, i64 %1) {
  %3 = icmp eq i32 %0, 0
  %4 = icmp ne i64 %1, 0
  %5 = select i1 %4, i1 %3, i1 false
  ret i1 %5
}

define i1 @src_select-8f96b574(i32 %0, i32 %1) {
  %3 = icmp eq i32 %0, 24
  %4 = icmp eq i32 %1, -16777216
  %5 = select i1 %3, i1 %4, i1 false
  %6 = icmp eq i32 %1, 0
  %7 = select i1 %5, i1 true, i1 %6
  ret i1 %7
}

define i1 @tgt_select-8f96b574(i32 %0, i32 %1) {
  %3 = icmp eq i32 %0, 24
  %4 = icmp eq i32 %1, -16777216
  %5 = icmp eq i32 %1, 0
  %6 = select i1 %4, i1 %3, i1 %5
  ret i1 %6
}

define i1 @src_icmp-e8c510fa(i8 %0, i8 %1) {
  %3 = sext i8 %0 to i32
  %4 = zext nneg i8 %1 to i32
  %5 = add nsw i32 %3, %4
  %6 = icmp eq i32 %5, 23
  ret i1 %6
}

define i1 @tgt_icmp-e8c510fa(i8 %0, i8 %1) {
  %3 = add i8 %0, %1
  %4 = icmp eq i8 %3, 23
  ret i1 %4
}

define i1 @src_icmp-189cbc16(i64 %0) {
  %2 = shl nuw nsw i64 %0, 3
  %3 = add nsw i64 %2, -17
  %4 = icmp ult i64 %3, -9
  ret i1 %4
}

define i1 @tgt_icmp-189cbc16(i64 %0) {
  %2 = add i64 %0, -3
  %3 = icmp ult i64 %2, -2
  ret i1 %3
}

define i64 @src_sext-f8a6e9ba(i32 %0) {
  %2 = add i32 %0, -3
  %3 = icmp ult i32 %2, -9
  %4 = sub nsw i32 2, %0
  %5 = select i1 %3, i32 9, i32 %4
  %6 = sext i32 %5 to i64
  ret i64 %6
}

define i64 @tgt_sext-f8a6e9ba(i32 %0) {
  %2 = sub i32 2, %0
  %3 = call i32 @llvm.umin.i32(i32 %2, i32 9)
  %4 = zext nneg i32 %3 to i64
  ret i64 %4
}

define i1 @src_icmp-200ac0c7(i8 %0) {
  %2 = zext i8 %0 to i32
  %3 = add nsw i32 %2, -3
  %4 = and i32 %3, -9
  %5 = icmp eq i32 %4, 0
  ret i1 %5
}

define i1 @tgt_icmp-200ac0c7(i8 %0) {
  %2 = and i8 %0, -9
  %3 = icmp eq i8 %2, 3
  ret i1 %3
}

define i1 @src_icmp-523220c8(i8 %0) {
  %2 = zext i8 %0 to i32
  %3 = add nsw i32 %2, -8
  %4 = and i32 %3, -9
  %5 = icmp eq i32 %4, 0
  ret i1 %5
}

define i1 @tgt_icmp-523220c8(i8 %0) {
  %2 = add i8 %0, -1
  %3 = and i8 %2, -9
  %4 = icmp eq i8 %3, 7
  ret i1 %4
}

declare i8 @llvm.ucmp.i8.i8(i8, i8)
declare i64 @llvm.umax.i64(i64, i64)
declare i64 @llvm.umin.i64(i64, i64)
declare i64 @llvm.uadd.sat.i64(i64, i64)
declare i64 @llvm.usub.sat.i64(i64, i64)
declare i32 @llvm.usub.sat.i32(i32, i32)
declare i64 @llvm.fshl.i64(i64, i64, i64)
declare i32 @llvm.fshl.i32(i32, i32, i32)
declare i32 @llvm.bswap.i32(i32)
declare i64 @llvm.bswap.i64(i64)
declare i32 @llvm.ucmp.i32.i8(i8, i8)
declare i8 @llvm.scmp.i8.i16(i16, i16)
declare i64 @llvm.scmp.i64.i16(i16, i16)
declare i32 @llvm.umax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
declare i8 @llvm.uadd.sat.i8(i8, i8)
declare i16 @llvm.uadd.sat.i16(i16, i16)
declare i32 @llvm.smax.i32(i32, i32)
declare i16 @llvm.bitreverse.i16(i16)
declare i32 @llvm.bitreverse.i32(i32)
declare i32 @llvm.smin.i32(i32, i32)
declare i8 @llvm.ucmp.i8.i64(i64, i64)
declare i64 @llvm.ucmp.i64.i64(i64, i64)
declare i16 @llvm.umin.i16(i16, i16)
declare i64 @llvm.ssub.sat.i64(i64, i64)
