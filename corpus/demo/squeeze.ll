; ModuleID = '<stdin>'
source_filename = "squeeze.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Stream = type { [40000 x i8], i32 }

@main.words = internal constant [6 x ptr] [ptr @.str, ptr @.str.1, ptr @.str.2, ptr @.str.3, ptr @.str.4, ptr @.str.5], align 16
@.str = private unnamed_addr constant [8 x i8] c"poison \00", align 1
@.str.1 = private unnamed_addr constant [7 x i8] c"undef \00", align 1
@.str.2 = private unnamed_addr constant [8 x i8] c"freeze \00", align 1
@.str.3 = private unnamed_addr constant [8 x i8] c"select \00", align 1
@.str.4 = private unnamed_addr constant [7 x i8] c"shift \00", align 1
@.str.5 = private unnamed_addr constant [2 x i8] c"\0A\00", align 1
@main.text = internal global [20016 x i8] zeroinitializer, align 16
@main.again = internal global [20000 x i8] zeroinitializer, align 16
@main.packed = internal global %struct.Stream zeroinitializer, align 4
@main.unpacked = internal global %struct.Stream zeroinitializer, align 4
@.str.6 = private unnamed_addr constant [33 x i8] c"%d bytes, %u digits, %08x, %08x\0A\00", align 1
@compress.last = internal global [4096 x i32] zeroinitializer, align 16

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
  br label %1

1:                                                ; preds = %3, %0
  %.012 = phi i64 [ 0, %0 ], [ %12, %3 ]
  %.011 = phi i32 [ 1, %0 ], [ %18, %3 ]
  %2 = icmp ult i64 %.012, 20000
  br i1 %2, label %3, label %19

3:                                                ; preds = %1
  %4 = udiv i32 %.011, 256
  %5 = urem i32 %4, 6
  %6 = zext i32 %5 to i64
  %7 = getelementptr inbounds nuw [6 x ptr], ptr @main.words, i64 0, i64 %6
  %8 = load ptr, ptr %7, align 8, !tbaa !9
  %9 = getelementptr inbounds nuw i8, ptr @main.text, i64 %.012
  %10 = call i64 @strlen(ptr noundef %8) #4
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %9, ptr align 1 %8, i64 %10, i1 false)
  %11 = call i64 @strlen(ptr noundef %8) #4
  %12 = add i64 %.012, %11
  %13 = mul i32 %.011, 5
  %14 = shl i32 %13, 7
  %15 = lshr i32 %13, 25
  %16 = or i32 %14, %15
  %17 = mul i32 %16, 9
  %18 = add i32 %17, 1
  br label %1, !llvm.loop !12

19:                                               ; preds = %1, %put_bits.exit43.i
  %.0.i = phi i32 [ %172, %put_bits.exit43.i ], [ 0, %1 ]
  %20 = icmp slt i32 %.0.i, 20000
  br i1 %20, label %21, label %compress.exit

21:                                               ; preds = %19
  %22 = sub nsw i32 20000, %.0.i
  %23 = icmp sge i32 %22, 3
  br i1 %23, label %24, label %.critedge.i

24:                                               ; preds = %21
  %25 = sext i32 %.0.i to i64
  %26 = getelementptr inbounds i8, ptr @main.text, i64 %25
  %27 = load i8, ptr %26, align 1, !tbaa !14
  %28 = zext i8 %27 to i32
  %29 = mul i32 %28, 256
  %30 = getelementptr inbounds i8, ptr %26, i64 1
  %31 = load i8, ptr %30, align 1, !tbaa !14
  %32 = zext i8 %31 to i32
  %33 = add i32 %29, %32
  %34 = getelementptr inbounds i8, ptr %26, i64 2
  %35 = load i8, ptr %34, align 1, !tbaa !14
  %36 = zext i8 %35 to i32
  %37 = mul i32 %36, 32
  %38 = add i32 %33, %37
  %39 = urem i32 %38, 4096
  %40 = zext i32 %39 to i64
  %41 = getelementptr inbounds nuw [4096 x i32], ptr @compress.last, i64 0, i64 %40
  %42 = load i32, ptr %41, align 4, !tbaa !5
  %43 = sub nsw i32 %42, 1
  %44 = add nsw i32 %.0.i, 1
  %45 = sext i32 %.0.i to i64
  %46 = getelementptr inbounds i8, ptr @main.text, i64 %45
  %47 = load i8, ptr %46, align 1, !tbaa !14
  %48 = zext i8 %47 to i32
  %49 = mul i32 %48, 256
  %50 = getelementptr inbounds i8, ptr %46, i64 1
  %51 = load i8, ptr %50, align 1, !tbaa !14
  %52 = zext i8 %51 to i32
  %53 = add i32 %49, %52
  %54 = getelementptr inbounds i8, ptr %46, i64 2
  %55 = load i8, ptr %54, align 1, !tbaa !14
  %56 = zext i8 %55 to i32
  %57 = mul i32 %56, 32
  %58 = add i32 %53, %57
  %59 = urem i32 %58, 4096
  %60 = zext i32 %59 to i64
  %61 = getelementptr inbounds nuw [4096 x i32], ptr @compress.last, i64 0, i64 %60
  store i32 %44, ptr %61, align 4, !tbaa !5
  br label %62

62:                                               ; preds = %81, %24
  %.1.i = phi i32 [ 0, %24 ], [ %82, %81 ]
  %63 = icmp sge i32 %43, 0
  %64 = sub nsw i32 %.0.i, %43
  %65 = icmp slt i32 %64, 4096
  %or.cond.i = select i1 %63, i1 %65, i1 false
  %66 = icmp slt i32 %.1.i, 18
  %or.cond39.i = select i1 %or.cond.i, i1 %66, i1 false
  %67 = add nsw i32 %.0.i, %.1.i
  %68 = icmp slt i32 %67, 20000
  %or.cond41.i = select i1 %or.cond39.i, i1 %68, i1 false
  br i1 %or.cond41.i, label %69, label %.critedge.i

69:                                               ; preds = %62
  %70 = add nsw i32 %43, %.1.i
  %71 = sext i32 %70 to i64
  %72 = getelementptr inbounds i8, ptr @main.text, i64 %71
  %73 = load i8, ptr %72, align 1, !tbaa !14
  %74 = zext i8 %73 to i32
  %75 = add nsw i32 %.0.i, %.1.i
  %76 = sext i32 %75 to i64
  %77 = getelementptr inbounds i8, ptr @main.text, i64 %76
  %78 = load i8, ptr %77, align 1, !tbaa !14
  %79 = zext i8 %78 to i32
  %80 = icmp eq i32 %74, %79
  br i1 %80, label %81, label %.critedge.i

81:                                               ; preds = %69
  %82 = add nsw i32 %.1.i, 1
  br label %62, !llvm.loop !15

.critedge.i:                                      ; preds = %69, %62, %21
  %.037.i = phi i32 [ 0, %21 ], [ %43, %62 ], [ %43, %69 ]
  %.036.i = phi i32 [ 0, %21 ], [ %.1.i, %62 ], [ %.1.i, %69 ]
  %83 = icmp slt i32 %.036.i, 3
  %84 = xor i1 %83, true
  %85 = zext i1 %84 to i8
  %86 = zext i1 %84 to i64
  %87 = select i1 %84, i32 1, i32 0
  br label %88

88:                                               ; preds = %108, %.critedge.i
  %.0.i.i = phi i32 [ 0, %.critedge.i ], [ %109, %108 ]
  %89 = icmp sge i32 %.0.i.i, 0
  br i1 %89, label %90, label %put_bits.exit.i

90:                                               ; preds = %88
  %91 = lshr i32 %87, %.0.i.i
  %92 = icmp ne i32 %91, 0
  br i1 %92, label %93, label %108

93:                                               ; preds = %90
  %94 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %95 = urem i32 %94, 8
  %96 = sub i32 7, %95
  %97 = shl i32 1, %96
  %98 = trunc i32 %97 to i8
  %99 = zext i8 %98 to i32
  %100 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %101 = udiv i32 %100, 8
  %102 = zext i32 %101 to i64
  %103 = getelementptr inbounds nuw [40000 x i8], ptr @main.packed, i64 0, i64 %102
  %104 = load i8, ptr %103, align 1, !tbaa !14
  %105 = zext i8 %104 to i32
  %106 = or i32 %105, %99
  %107 = trunc i32 %106 to i8
  store i8 %107, ptr %103, align 1, !tbaa !14
  br label %108

108:                                              ; preds = %93, %90
  %109 = add nsw i32 %.0.i.i, -1
  %110 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %111 = add i32 %110, 1
  store i32 %111, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  br label %88, !llvm.loop !18

put_bits.exit.i:                                  ; preds = %88
  br i1 %84, label %112, label %142

112:                                              ; preds = %put_bits.exit.i
  %113 = sub nsw i32 %.0.i, %.037.i
  %114 = mul i32 %113, 16
  %115 = sub nsw i32 %.036.i, 3
  %116 = add i32 %114, %115
  br label %117

117:                                              ; preds = %138, %112
  %.0.i42.i = phi i32 [ 15, %112 ], [ %139, %138 ]
  %118 = icmp sge i32 %.0.i42.i, 0
  br i1 %118, label %119, label %put_bits.exit43.i

119:                                              ; preds = %117
  %120 = lshr i32 %116, %.0.i42.i
  %121 = urem i32 %120, 2
  %122 = icmp ne i32 %121, 0
  br i1 %122, label %123, label %138

123:                                              ; preds = %119
  %124 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %125 = urem i32 %124, 8
  %126 = sub i32 7, %125
  %127 = shl i32 1, %126
  %128 = trunc i32 %127 to i8
  %129 = zext i8 %128 to i32
  %130 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %131 = udiv i32 %130, 8
  %132 = zext i32 %131 to i64
  %133 = getelementptr inbounds nuw [40000 x i8], ptr @main.packed, i64 0, i64 %132
  %134 = load i8, ptr %133, align 1, !tbaa !14
  %135 = zext i8 %134 to i32
  %136 = or i32 %135, %129
  %137 = trunc i32 %136 to i8
  store i8 %137, ptr %133, align 1, !tbaa !14
  br label %138

138:                                              ; preds = %123, %119
  %139 = add nsw i32 %.0.i42.i, -1
  %140 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %141 = add i32 %140, 1
  store i32 %141, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  br label %117, !llvm.loop !18

142:                                              ; preds = %put_bits.exit.i
  %143 = sext i32 %.0.i to i64
  %144 = getelementptr inbounds i8, ptr @main.text, i64 %143
  %145 = load i8, ptr %144, align 1, !tbaa !14
  %146 = zext i8 %145 to i32
  br label %147

147:                                              ; preds = %168, %142
  %.0.i44.i = phi i32 [ 7, %142 ], [ %169, %168 ]
  %148 = icmp sge i32 %.0.i44.i, 0
  br i1 %148, label %149, label %put_bits.exit43.i

149:                                              ; preds = %147
  %150 = lshr i32 %146, %.0.i44.i
  %151 = urem i32 %150, 2
  %152 = icmp ne i32 %151, 0
  br i1 %152, label %153, label %168

153:                                              ; preds = %149
  %154 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %155 = urem i32 %154, 8
  %156 = sub i32 7, %155
  %157 = shl i32 1, %156
  %158 = trunc i32 %157 to i8
  %159 = zext i8 %158 to i32
  %160 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %161 = udiv i32 %160, 8
  %162 = zext i32 %161 to i64
  %163 = getelementptr inbounds nuw [40000 x i8], ptr @main.packed, i64 0, i64 %162
  %164 = load i8, ptr %163, align 1, !tbaa !14
  %165 = zext i8 %164 to i32
  %166 = or i32 %165, %159
  %167 = trunc i32 %166 to i8
  store i8 %167, ptr %163, align 1, !tbaa !14
  br label %168

168:                                              ; preds = %153, %149
  %169 = add nsw i32 %.0.i44.i, -1
  %170 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %171 = add i32 %170, 1
  store i32 %171, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  br label %147, !llvm.loop !18

put_bits.exit43.i:                                ; preds = %147, %117
  %.036..i = select i1 %84, i32 %.036.i, i32 1
  %172 = add nsw i32 %.0.i, %.036..i
  br label %19, !llvm.loop !19

compress.exit:                                    ; preds = %19
  %173 = load i32, ptr getelementptr inbounds nuw (%struct.Stream, ptr @main.packed, i32 0, i32 1), align 4, !tbaa !16
  %174 = add i32 %173, 5
  %175 = udiv i32 %174, 6
  store i32 0, ptr getelementptr inbounds nuw (%struct.Stream, ptr @main.packed, i32 0, i32 1), align 4, !tbaa !16
  br label %176

176:                                              ; preds = %put_bits.exit, %compress.exit
  %.0 = phi i32 [ 0, %compress.exit ], [ %279, %put_bits.exit ]
  %177 = icmp ult i32 %.0, %175
  br i1 %177, label %178, label %280

178:                                              ; preds = %176, %180
  %.07.i = phi i32 [ %194, %180 ], [ 6, %176 ]
  %.0.i13 = phi i32 [ %193, %180 ], [ 0, %176 ]
  %179 = icmp sgt i32 %.07.i, 0
  br i1 %179, label %180, label %get_bits.exit

180:                                              ; preds = %178
  %181 = mul i32 %.0.i13, 2
  %182 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %183 = udiv i32 %182, 8
  %184 = zext i32 %183 to i64
  %185 = getelementptr inbounds nuw [40000 x i8], ptr @main.packed, i64 0, i64 %184
  %186 = load i8, ptr %185, align 1, !tbaa !14
  %187 = zext i8 %186 to i32
  %188 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %189 = urem i32 %188, 8
  %190 = sub i32 7, %189
  %191 = ashr i32 %187, %190
  %192 = and i32 %191, 1
  %193 = add i32 %181, %192
  %194 = add nsw i32 %.07.i, -1
  %195 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  %196 = add i32 %195, 1
  store i32 %196, ptr getelementptr inbounds nuw (i8, ptr @main.packed, i64 40000), align 4, !tbaa !16
  br label %178, !llvm.loop !20

get_bits.exit:                                    ; preds = %178
  %197 = trunc i32 %.0.i13 to i8
  %198 = zext i8 %197 to i32
  %199 = icmp slt i32 %198, 26
  br i1 %199, label %200, label %203

200:                                              ; preds = %get_bits.exit
  %201 = zext i8 %197 to i32
  %202 = add nsw i32 65, %201
  br label %to_digit.exit

203:                                              ; preds = %get_bits.exit
  %204 = zext i8 %197 to i32
  %205 = icmp slt i32 %204, 52
  br i1 %205, label %206, label %210

206:                                              ; preds = %203
  %207 = zext i8 %197 to i32
  %208 = sub nsw i32 %207, 26
  %209 = add nsw i32 97, %208
  br label %to_digit.exit

210:                                              ; preds = %203
  %211 = zext i8 %197 to i32
  %212 = icmp slt i32 %211, 62
  br i1 %212, label %213, label %217

213:                                              ; preds = %210
  %214 = zext i8 %197 to i32
  %215 = sub nsw i32 %214, 52
  %216 = add nsw i32 48, %215
  br label %to_digit.exit

217:                                              ; preds = %210
  %218 = zext i8 %197 to i32
  %219 = icmp eq i32 %218, 62
  %220 = zext i1 %219 to i64
  %221 = select i1 %219, i32 43, i32 47
  br label %to_digit.exit

to_digit.exit:                                    ; preds = %200, %206, %213, %217
  %222 = phi i32 [ %202, %200 ], [ %209, %206 ], [ %216, %213 ], [ %221, %217 ]
  %223 = trunc i32 %222 to i8
  %224 = sext i8 %223 to i32
  %225 = icmp sge i32 %224, 65
  %226 = sext i8 %223 to i32
  %227 = icmp sle i32 %226, 90
  %or.cond.i14 = and i1 %225, %227
  br i1 %or.cond.i14, label %228, label %231

228:                                              ; preds = %to_digit.exit
  %229 = sext i8 %223 to i32
  %230 = sub nsw i32 %229, 65
  br label %from_digit.exit

231:                                              ; preds = %to_digit.exit
  %232 = sext i8 %223 to i32
  %233 = icmp sge i32 %232, 97
  %234 = sext i8 %223 to i32
  %235 = icmp sle i32 %234, 122
  %or.cond13.i = and i1 %233, %235
  br i1 %or.cond13.i, label %236, label %240

236:                                              ; preds = %231
  %237 = sext i8 %223 to i32
  %238 = sub nsw i32 %237, 97
  %239 = add nsw i32 %238, 26
  br label %from_digit.exit

240:                                              ; preds = %231
  %241 = sext i8 %223 to i32
  %242 = icmp sge i32 %241, 48
  %243 = sext i8 %223 to i32
  %244 = icmp sle i32 %243, 57
  %or.cond15.i = and i1 %242, %244
  br i1 %or.cond15.i, label %245, label %249

245:                                              ; preds = %240
  %246 = sext i8 %223 to i32
  %247 = sub nsw i32 %246, 48
  %248 = add nsw i32 %247, 52
  br label %from_digit.exit

249:                                              ; preds = %240
  %250 = sext i8 %223 to i32
  %251 = icmp eq i32 %250, 43
  %252 = zext i1 %251 to i64
  %253 = select i1 %251, i32 62, i32 63
  br label %from_digit.exit

from_digit.exit:                                  ; preds = %228, %236, %245, %249
  %.0.i15 = phi i32 [ %230, %228 ], [ %239, %236 ], [ %248, %245 ], [ %253, %249 ]
  br label %254

254:                                              ; preds = %275, %from_digit.exit
  %.0.i16 = phi i32 [ 5, %from_digit.exit ], [ %276, %275 ]
  %255 = icmp sge i32 %.0.i16, 0
  br i1 %255, label %256, label %put_bits.exit

256:                                              ; preds = %254
  %257 = lshr i32 %.0.i15, %.0.i16
  %258 = urem i32 %257, 2
  %259 = icmp ne i32 %258, 0
  br i1 %259, label %260, label %275

260:                                              ; preds = %256
  %261 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %262 = urem i32 %261, 8
  %263 = sub i32 7, %262
  %264 = shl i32 1, %263
  %265 = trunc i32 %264 to i8
  %266 = zext i8 %265 to i32
  %267 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %268 = udiv i32 %267, 8
  %269 = zext i32 %268 to i64
  %270 = getelementptr inbounds nuw [40000 x i8], ptr @main.unpacked, i64 0, i64 %269
  %271 = load i8, ptr %270, align 1, !tbaa !14
  %272 = zext i8 %271 to i32
  %273 = or i32 %272, %266
  %274 = trunc i32 %273 to i8
  store i8 %274, ptr %270, align 1, !tbaa !14
  br label %275

275:                                              ; preds = %260, %256
  %276 = add nsw i32 %.0.i16, -1
  %277 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %278 = add i32 %277, 1
  store i32 %278, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  br label %254, !llvm.loop !18

put_bits.exit:                                    ; preds = %254
  %279 = add i32 %.0, 1
  br label %176, !llvm.loop !21

280:                                              ; preds = %176
  store i32 0, ptr getelementptr inbounds nuw (%struct.Stream, ptr @main.unpacked, i32 0, i32 1), align 4, !tbaa !16
  br label %281

281:                                              ; preds = %349, %get_bits.exit18.i, %280
  %.015.i = phi i32 [ 0, %280 ], [ %323, %get_bits.exit18.i ], [ %.1.i18, %349 ]
  %282 = icmp slt i32 %.015.i, 20000
  br i1 %282, label %283, label %expand.exit

283:                                              ; preds = %281, %285
  %.07.i.i = phi i32 [ %299, %285 ], [ 1, %281 ]
  %.0.i.i17 = phi i32 [ %298, %285 ], [ 0, %281 ]
  %284 = icmp sgt i32 %.07.i.i, 0
  br i1 %284, label %285, label %get_bits.exit.i

285:                                              ; preds = %283
  %286 = mul i32 %.0.i.i17, 2
  %287 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %288 = udiv i32 %287, 8
  %289 = zext i32 %288 to i64
  %290 = getelementptr inbounds nuw [40000 x i8], ptr @main.unpacked, i64 0, i64 %289
  %291 = load i8, ptr %290, align 1, !tbaa !14
  %292 = zext i8 %291 to i32
  %293 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %294 = urem i32 %293, 8
  %295 = sub i32 7, %294
  %296 = ashr i32 %292, %295
  %297 = and i32 %296, 1
  %298 = add i32 %286, %297
  %299 = add nsw i32 %.07.i.i, -1
  %300 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %301 = add i32 %300, 1
  store i32 %301, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  br label %283, !llvm.loop !20

get_bits.exit.i:                                  ; preds = %283
  %302 = icmp ne i32 %.0.i.i17, 0
  br i1 %302, label %326, label %303

303:                                              ; preds = %get_bits.exit.i, %305
  %.07.i16.i = phi i32 [ %319, %305 ], [ 8, %get_bits.exit.i ]
  %.0.i17.i = phi i32 [ %318, %305 ], [ 0, %get_bits.exit.i ]
  %304 = icmp sgt i32 %.07.i16.i, 0
  br i1 %304, label %305, label %get_bits.exit18.i

305:                                              ; preds = %303
  %306 = mul i32 %.0.i17.i, 2
  %307 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %308 = udiv i32 %307, 8
  %309 = zext i32 %308 to i64
  %310 = getelementptr inbounds nuw [40000 x i8], ptr @main.unpacked, i64 0, i64 %309
  %311 = load i8, ptr %310, align 1, !tbaa !14
  %312 = zext i8 %311 to i32
  %313 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %314 = urem i32 %313, 8
  %315 = sub i32 7, %314
  %316 = ashr i32 %312, %315
  %317 = and i32 %316, 1
  %318 = add i32 %306, %317
  %319 = add nsw i32 %.07.i16.i, -1
  %320 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %321 = add i32 %320, 1
  store i32 %321, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  br label %303, !llvm.loop !20

get_bits.exit18.i:                                ; preds = %303
  %322 = trunc i32 %.0.i17.i to i8
  %323 = add nsw i32 %.015.i, 1
  %324 = sext i32 %.015.i to i64
  %325 = getelementptr inbounds i8, ptr @main.again, i64 %324
  store i8 %322, ptr %325, align 1, !tbaa !14
  br label %281, !llvm.loop !22

326:                                              ; preds = %get_bits.exit.i, %328
  %.07.i19.i = phi i32 [ %342, %328 ], [ 16, %get_bits.exit.i ]
  %.0.i20.i = phi i32 [ %341, %328 ], [ 0, %get_bits.exit.i ]
  %327 = icmp sgt i32 %.07.i19.i, 0
  br i1 %327, label %328, label %get_bits.exit21.i

328:                                              ; preds = %326
  %329 = mul i32 %.0.i20.i, 2
  %330 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %331 = udiv i32 %330, 8
  %332 = zext i32 %331 to i64
  %333 = getelementptr inbounds nuw [40000 x i8], ptr @main.unpacked, i64 0, i64 %332
  %334 = load i8, ptr %333, align 1, !tbaa !14
  %335 = zext i8 %334 to i32
  %336 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %337 = urem i32 %336, 8
  %338 = sub i32 7, %337
  %339 = ashr i32 %335, %338
  %340 = and i32 %339, 1
  %341 = add i32 %329, %340
  %342 = add nsw i32 %.07.i19.i, -1
  %343 = load i32, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  %344 = add i32 %343, 1
  store i32 %344, ptr getelementptr inbounds nuw (i8, ptr @main.unpacked, i64 40000), align 4, !tbaa !16
  br label %326, !llvm.loop !20

get_bits.exit21.i:                                ; preds = %326
  %345 = trunc i32 %.0.i20.i to i16
  %346 = zext i16 %345 to i32
  %347 = srem i32 %346, 16
  %348 = add nsw i32 %347, 3
  br label %349

349:                                              ; preds = %351, %get_bits.exit21.i
  %.1.i18 = phi i32 [ %.015.i, %get_bits.exit21.i ], [ %361, %351 ]
  %.0.i19 = phi i32 [ %348, %get_bits.exit21.i ], [ %360, %351 ]
  %350 = icmp sgt i32 %.0.i19, 0
  br i1 %350, label %351, label %281, !llvm.loop !22

351:                                              ; preds = %349
  %352 = zext i16 %345 to i32
  %353 = sdiv i32 %352, 16
  %354 = sub nsw i32 %.1.i18, %353
  %355 = sext i32 %354 to i64
  %356 = getelementptr inbounds i8, ptr @main.again, i64 %355
  %357 = load i8, ptr %356, align 1, !tbaa !14
  %358 = sext i32 %.1.i18 to i64
  %359 = getelementptr inbounds i8, ptr @main.again, i64 %358
  store i8 %357, ptr %359, align 1, !tbaa !14
  %360 = add nsw i32 %.0.i19, -1
  %361 = add nsw i32 %.1.i18, 1
  br label %349, !llvm.loop !23

expand.exit:                                      ; preds = %281, %379
  %.014.i = phi i32 [ %.1.i20, %379 ], [ -1, %281 ]
  %.013.i = phi i32 [ %380, %379 ], [ 0, %281 ]
  %362 = icmp slt i32 %.013.i, 20000
  br i1 %362, label %363, label %checksum.exit

363:                                              ; preds = %expand.exit
  %364 = sext i32 %.013.i to i64
  %365 = getelementptr inbounds i8, ptr @main.text, i64 %364
  %366 = load i8, ptr %365, align 1, !tbaa !14
  %367 = zext i8 %366 to i32
  %368 = xor i32 %.014.i, %367
  br label %369

369:                                              ; preds = %371, %363
  %.1.i20 = phi i32 [ %368, %363 ], [ %377, %371 ]
  %.0.i21 = phi i32 [ 0, %363 ], [ %378, %371 ]
  %370 = icmp slt i32 %.0.i21, 8
  br i1 %370, label %371, label %379

371:                                              ; preds = %369
  %372 = udiv i32 %.1.i20, 2
  %373 = urem i32 %.1.i20, 2
  %374 = xor i32 %373, -1
  %375 = add i32 %374, 1
  %376 = and i32 -306674912, %375
  %377 = xor i32 %372, %376
  %378 = add nsw i32 %.0.i21, 1
  br label %369, !llvm.loop !24

379:                                              ; preds = %369
  %380 = add nsw i32 %.013.i, 1
  br label %expand.exit, !llvm.loop !25

checksum.exit:                                    ; preds = %expand.exit
  %381 = lshr i32 %.014.i, 24
  %382 = lshr i32 %.014.i, 8
  %383 = and i32 %382, 65280
  %384 = or i32 %381, %383
  %385 = shl i32 %.014.i, 8
  %386 = and i32 %385, 16711680
  %387 = or i32 %384, %386
  %388 = shl i32 %.014.i, 24
  %389 = or i32 %387, %388
  br label %390

390:                                              ; preds = %408, %checksum.exit
  %.014.i22 = phi i32 [ -1, %checksum.exit ], [ %.1.i24, %408 ]
  %.013.i23 = phi i32 [ 0, %checksum.exit ], [ %409, %408 ]
  %391 = icmp slt i32 %.013.i23, 20000
  br i1 %391, label %392, label %checksum.exit26

392:                                              ; preds = %390
  %393 = sext i32 %.013.i23 to i64
  %394 = getelementptr inbounds i8, ptr @main.again, i64 %393
  %395 = load i8, ptr %394, align 1, !tbaa !14
  %396 = zext i8 %395 to i32
  %397 = xor i32 %.014.i22, %396
  br label %398

398:                                              ; preds = %400, %392
  %.1.i24 = phi i32 [ %397, %392 ], [ %406, %400 ]
  %.0.i25 = phi i32 [ 0, %392 ], [ %407, %400 ]
  %399 = icmp slt i32 %.0.i25, 8
  br i1 %399, label %400, label %408

400:                                              ; preds = %398
  %401 = udiv i32 %.1.i24, 2
  %402 = urem i32 %.1.i24, 2
  %403 = xor i32 %402, -1
  %404 = add i32 %403, 1
  %405 = and i32 -306674912, %404
  %406 = xor i32 %401, %405
  %407 = add nsw i32 %.0.i25, 1
  br label %398, !llvm.loop !24

408:                                              ; preds = %398
  %409 = add nsw i32 %.013.i23, 1
  br label %390, !llvm.loop !25

checksum.exit26:                                  ; preds = %390
  %410 = lshr i32 %.014.i22, 24
  %411 = lshr i32 %.014.i22, 8
  %412 = and i32 %411, 65280
  %413 = or i32 %410, %412
  %414 = shl i32 %.014.i22, 8
  %415 = and i32 %414, 16711680
  %416 = or i32 %413, %415
  %417 = shl i32 %.014.i22, 24
  %418 = or i32 %416, %417
  %419 = call i32 (ptr, ...) @printf(ptr noundef @.str.6, i32 noundef 20000, i32 noundef %175, i32 noundef %389, i32 noundef %418)
  %420 = call i32 @memcmp(ptr noundef @main.text, ptr noundef @main.again, i64 noundef 20000) #4
  %421 = icmp ne i32 %420, 0
  %422 = zext i1 %421 to i32
  ret i32 %422
}

; Function Attrs: nounwind willreturn memory(read)
declare i64 @strlen(ptr noundef) #1

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

declare i32 @printf(ptr noundef, ...) #3

; Function Attrs: nounwind willreturn memory(read)
declare i32 @memcmp(ptr noundef, ptr noundef, i64 noundef) #1

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nounwind willreturn memory(read) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind willreturn memory(read) }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{!10, !10, i64 0}
!10 = !{!"p1 omnipotent char", !11, i64 0}
!11 = !{!"any pointer", !7, i64 0}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!7, !7, i64 0}
!15 = distinct !{!15, !13}
!16 = !{!17, !6, i64 40000}
!17 = !{!"", !7, i64 0, !6, i64 40000}
!18 = distinct !{!18, !13}
!19 = distinct !{!19, !13}
!20 = distinct !{!20, !13}
!21 = distinct !{!21, !13}
!22 = distinct !{!22, !13}
!23 = distinct !{!23, !13}
!24 = distinct !{!24, !13}
!25 = distinct !{!25, !13}
