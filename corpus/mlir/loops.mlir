// A program with foldable arithmetic in loops and linalg bodies. It returns a checksum.
#rows = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

func.func @mix(%h: i32, %x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c32 = arith.constant 32 : i32
  %c37 = arith.constant 37 : i32
  %ones = arith.constant -1 : i32
  %scaled = arith.muli %h, %c32 : i32
  %sum = arith.addi %scaled, %h : i32
  %not = arith.xori %x, %ones : i32
  %again = arith.xori %not, %ones : i32
  %rest = arith.remsi %again, %c37 : i32
  %down = arith.floordivsi %sum, %c32 : i32
  %up = arith.ceildivsi %again, %c5 : i32
  %low, %high = arith.mului_extended %sum, %again : i32
  %a = arith.xori %sum, %rest : i32
  %b = arith.addi %a, %down : i32
  %c = arith.subi %b, %up : i32
  %d = arith.xori %c, %high : i32
  %e = arith.addi %d, %low : i32
  return %e : i32
}

func.func @main() -> i32 {
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i16 = arith.constant 16 : index
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  %c24 = arith.constant 24 : i32
  %seed = arith.constant -1640531535 : i32
  %grid = memref.alloca() : memref<16x16xi32>
  %sums = memref.alloca() : memref<16xi32>
  linalg.fill ins(%c0 : i32) outs(%sums : memref<16xi32>)
  scf.for %i = %i0 to %i16 step %i1 {
    scf.for %j = %i0 to %i16 step %i1 {
      %base = arith.muli %i, %i16 : index
      %place = arith.addi %base, %j : index
      %same = arith.divui %place, %i1 : index
      %number = arith.index_cast %same : index to i32
      %value = arith.muli %number, %seed : i32
      memref.store %value, %grid[%i, %j] : memref<16x16xi32>
    }
  }
  linalg.generic {indexing_maps = [#rows, #row], iterator_types = ["parallel", "reduction"]}
      ins(%grid : memref<16x16xi32>) outs(%sums : memref<16xi32>) {
  ^bb0(%in: i32, %out: i32):
    %left = arith.shli %in, %c24 : i32
    %byte = arith.shrui %left, %c24 : i32
    %odd = arith.ori %byte, %c1 : i32
    %top = arith.shrui %in, %c24 : i32
    %ratio = arith.divui %top, %odd : i32
    %seventh = arith.divui %in, %c7 : i32
    %wide = arith.extsi %in : i32 to i64
    %c40 = arith.constant 40 : i64
    %square = arith.muli %wide, %wide : i64
    %shifted = arith.shrsi %square, %c40 : i64
    %narrow = arith.trunci %shifted : i64 to i32
    %a = arith.addi %out, %ratio : i32
    %b = arith.addi %a, %seventh : i32
    %c = arith.xori %b, %narrow : i32
    linalg.yield %c : i32
  }
  %checksum = scf.for %i = %i0 to %i16 step %i1 iter_args(%h = %c1) -> i32 {
    %x = memref.load %sums[%i] : memref<16xi32>
    %negative = arith.cmpi slt, %x, %c0 : i32
    %y = scf.if %negative -> i32 {
      %minus = arith.subi %c0, %x : i32
      %back = arith.subi %c7, %minus : i32
      scf.yield %back : i32
    } else {
      %same = arith.maxui %x, %c0 : i32
      scf.yield %same : i32
    }
    %next = func.call @mix(%h, %y) : (i32, i32) -> i32
    scf.yield %next : i32
  }
  return %checksum : i32
}
