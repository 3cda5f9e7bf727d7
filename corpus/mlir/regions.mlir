// Each operation of scf that the verifier knows, in the shapes that its syntax allows.
func.func private @sink(i8)

func.func @choose(%p: i1, %q: i1, %x: i8, %y: i8) -> i8 {
  %r:2 = scf.if %p -> (i8, i8) {
    %s = scf.if %q -> i8 {
      scf.yield %x : i8
    } else {
      %t = arith.subi %x, %y : i8
      scf.yield %t : i8
    }
    scf.yield %s, %y : i8, i8
  } else {
    scf.yield %y, %x : i8, i8
  }
  scf.if %q {
    func.call @sink(%r#1) : (i8) -> ()
  }
  return %r#0 : i8
}

func.func @swap_thrice(%x: i8, %y: i8, %m: memref<4xi8>) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %y) -> (i8, i8) {
    scf.for %j = %i to %c3 step %c1 {
      memref.store %a, %m[%j] : memref<4xi8>
    }
    scf.yield %b, %a : i8, i8
  }
  return %r#0 : i8
}

func.func @past_the_sign(%x: i8) -> i8 {
  %low = arith.constant 120 : i8
  %high = arith.constant 135 : i8
  %step = arith.constant 5 : i8
  %r = scf.for unsigned %i = %low to %high step %step iter_args(%sum = %x) -> i8 : i8 {
    %next = arith.addi %sum, %i : i8
    scf.yield %next : i8
  }
  %s = scf.for %i = %low to %high step %step iter_args(%sum = %r) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %s : i8
}

func.func @halve(%x: i4) -> i4 {
  %zero = arith.constant 0 : i4
  %one = arith.constant 1 : i4
  %r:2 = scf.while (%rest = %x, %count = %zero) : (i4, i4) -> (i4, i4) {
    %more = arith.cmpi ne, %rest, %zero : i4
    scf.condition(%more) %count, %rest : i4, i4
  } do {
  ^bb0(%n: i4, %left: i4):
    %half = scf.execute_region -> i4 {
      %h = arith.shrui %left, %one : i4
      scf.yield %h : i4
    }
    %m = arith.addi %n, %one : i4
    scf.yield %half, %m : i4, i4
  }
  return %r#0 : i4
}
