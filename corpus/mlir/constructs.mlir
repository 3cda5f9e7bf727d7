// Each form of syntax that the MLIR front end treats in a way of its own. Every value is used, and
// each function has something to fold.
#identity = affine_map<(d0) -> (d0)>
!word = i32
module @outer attributes {test.note = "}"} {
  func.func private @external(i32) -> (i32, f32)
  memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]>

  func.func @integers(%a: !word {test.mark}, %b: i32, %i: index) -> (i32, i1, i8, index {test.mark}) {
    %zero = arith.constant 0 : i32
    %same = arith.addi %a, %zero : i32
    // This comment stays with its operation.
    %sum = arith.addi %same, %b overflow<nsw, nuw> {test.kept} : i32 // So does this one.
    %s, %carry = arith.addui_extended %sum, %b : i32, i1
    %wide:2 = arith.mulsi_extended %s, %a : i32
    %quotient = arith.divsi %wide#0, %wide#1 exact : i32
    %up = arith.ceildivsi %quotient, %b : i32
    %count = math.ctpop %up : i32
    %byte = arith.trunci %up overflow<nsw> : i32 to i8
    %j = arith.index_castui %a : i32 to index
    %k = arith.maxui %i, %j : index
    return %count, %carry, %byte, %k : i32, i1, i8, index
  }

  func.func @floats(%x: f32, %n: i32, %p: i1) -> (f32, f16, f8E5M2, i1) {
    %tenth = arith.constant 0.1 : f32
    %huge = arith.constant 1.0e30 : f32
    %folded = arith.mulf %tenth, %huge : f32
    %fused = math.fma %x, %folded, %x fastmath<contract> : f32
    %power = math.fpowi %fused, %n : f32, i32
    %unknown = math.tanh %power : f32
    %down = arith.truncf %unknown downward : f32 to f16
    %tiny = arith.truncf %x : f32 to f8E5M2
    %less = arith.cmpf olt, %x, %power fastmath<nnan,ninf> : f32
    %nan = math.isnan %unknown : f32
    %either = arith.select %p, %less, %nan : i1
    return %unknown, %down, %tiny, %either : f32, f16, f8E5M2, i1
  }

  func.func @shapes(%v: vector<2x2xi8>, %t: tensor<?x100xi16>, %s: vector<[4]xi8>)
      -> (vector<2x2xi8>, tensor<?x100xi16>, vector<[4]xi8>) {
    %rows = arith.constant dense<[[1, 2], [3, -4]]> : vector<2x2xi8>
    %doubled = arith.addi %rows, %rows : vector<2x2xi8>
    %mixed = arith.xori %v, %doubled : vector<2x2xi8>
    %below = arith.cmpi ult, %v, %mixed : vector<2x2xi8>
    %chosen = arith.select %below, %rows, %mixed : vector<2x2xi1>, vector<2x2xi8>
    %same = arith.andi %t, %t : tensor<?x100xi16>
    %no_constant = arith.subi %same, %t : tensor<?x100xi16>
    %scalable = arith.addi %s, %s : vector<[4]xi8>
    return %chosen, %no_constant, %scalable : vector<2x2xi8>, tensor<?x100xi16>, vector<[4]xi8>
  }

  func.func @regions(%a: i32, %p: i1, %n: index, %m: memref<?xi32>, %t: tensor<?xi32>)
      -> (i32, tensor<?xi32>, tensor<i32>) {
    %one = arith.constant 1 : i32
    %step = arith.constant 1 : index
    %pair:2 = call @external(%a) : (i32) -> (i32, f32)
    %r:2 = scf.for %i = %step to %n step %step iter_args(%u = %a, %w = %pair#0) -> (i32, i32) {
      %c = arith.constant 8 : i32
      %scaled = arith.muli %u, %c : i32
      %picked = scf.if %p -> i32 { scf.yield %scaled : i32 } else { scf.yield %w : i32 }
      scf.yield %scaled, %picked : i32, i32
    } {test.kept}
    %last = scf.while (%q = %r#1) : (i32) -> i32 {
      %c = arith.constant 9 : i32
      %more = arith.cmpi slt, %q, %c : i32
      scf.condition(%more) %q : i32
    } do {
    ^bb0(%q: i32):
      %next = arith.muli %q, %one : i32
      scf.yield %next : i32
    }
    %case = scf.index_switch %n -> i32
    case 2 {
      scf.yield %last : i32
    }
    default {
      scf.yield %one : i32
    }
    affine.for %i = 0 to 10 {
      %old = affine.load %m[%i + symbol(%n)] : memref<?xi32>
      %new = arith.divui %old, %one : i32
      affine.store %new, %m[%i] : memref<?xi32>
    }
    scf.for %i = %step to %n step %step {
    }
    %mapped = linalg.generic {indexing_maps = [#identity, #identity], iterator_types = ["parallel"]}
        ins(%t : tensor<?xi32>)
        outs(%t : tensor<?xi32>) {
    ^bb0(%in: i32, %out: i32):
      %x = arith.xori %in, %out : i32
      %y = arith.xori %x, %out : i32
      linalg.yield %y : i32
    } -> tensor<?xi32>
    %start = tensor.from_elements %case : tensor<i32>
    %total = linalg.reduce { arith.addi {overflowFlags = #arith.overflow<none>} }
        ins(%mapped : tensor<?xi32>) outs(%start : tensor<i32>) dimensions = [0]
    return %case, %mapped, %total : i32, tensor<?xi32>, tensor<i32>
  }

  func.func @branches(%a: i32, %p: i1, %m: memref<4xi8>) -> (i32, memref<4xi8>) {
    %true = arith.constant true
    %poison = ub.poison : i32
    %not = arith.xori %p, %true : i1
    cf.assert %p, "a message"
    cf.cond_br %not weights([1, 9]), ^loop(%a, %m : i32, memref<4xi8>), ^again
  ^loop(%x: i32, %carried: memref<4xi8>):
    %y = arith.muli %x, %x : i32
    cf.switch %y : i32, [
      default: ^again,
      4: ^loop(%y, %carried : i32, memref<4xi8>),
      -1: ^done
    ]
  ^again:
    cf.br ^loop(%poison, %m : i32, memref<4xi8>)
  ^done:
    return %x, %carried : i32, memref<4xi8>
  }

  func.func @two_edges(%a: i32, %b: i32, %p: i1) -> i32 {
    %same = arith.ori %a, %a : i32
    cf.cond_br %p, ^join(%same : i32), ^join(%b : i32)
  ^join(%x: i32):
    return %x : i32
  }

  llvm.func @idle(%a: i32) {
    llvm.return
  }

  llvm.func @foreign(%a: i32) -> i32 {
    %same = arith.andi %a, %a : i32
    llvm.br ^exit(%same : i32)
  ^exit(%x: i32):
    llvm.return %x : i32
  }
}
