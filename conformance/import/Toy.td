// A machine with one of each thing that an import carries over, and one of each that it must not.
include "llvm/Target/Target.td"

def FeatureMul : SubtargetFeature<"mul", "HasMul", "true", "Products">;
def FeatureWide : SubtargetFeature<"wide", "HasWide", "true", "Pairs", [FeatureMul]>;
def HasMul : Predicate<"Subtarget->hasMul()">;
def HasEither : Predicate<"Subtarget->hasMul() || Subtarget->hasWide()">;
def WantsSize : Predicate<"shouldOptForSize(MF)">;
def : ProcessorModel<"generic", NoSchedModel, []>;
def : ProcessorModel<"big-1", NoSchedModel, [FeatureWide]>;

let Namespace = "Toy" in {
  def lo : SubRegIndex<32>;
  def hi : SubRegIndex<32>;
  foreach n = 0...7 in
    def R#n : Register<"r"#n> { let HWEncoding = n; }
  def CARRY : Register<"carry">;
}
def GPR : RegisterClass<"Toy", [i32], 32, (sequence "R%u", 0, 7)>;
def Twos : RegisterTuples<[lo, hi], [(decimate GPR, 2), (decimate (shl GPR, 1), 2)]>;
def Pair : RegisterClass<"Toy", [v2i32], 64, (add Twos)>;

def simm8 : Operand<i32>, ImmLeaf<i32, [{ return isInt<8>(Imm); }]>;
def Quarter : SDNodeXForm<imm, [{
  return CurDAG->getTargetConstant(N->getZExtValue() >> 2, SDLoc(N), MVT::i32);
}]>;
def scaled : Operand<i32>, ImmLeaf<i32, [{ return isShiftedUInt<8, 2>(Imm); }], Quarter>;
def Negated : SDNodeXForm<imm, [{ return getI32Imm(-N->getSExtValue(), SDLoc(N)); }]>;
def negative : ImmLeaf<i32, [{ return Imm < 0 && Imm >= -127; }], Negated>;
def magic : ImmLeaf<i32, [{ return Toy::isMagic(Imm); }]>;
def Address : ComplexPattern<i32, 2, "selectAddress">;
def nand : PatFrag<(ops node:$a, node:$b), (not (and node:$a, node:$b))>;
def toy_mix : SDNode<"ToyISD::MIX", SDTIntBinOp, [SDNPCommutative]>;

class Word<bits<8> op, dag outs, dag ins, list<dag> pattern> : Instruction {
  bits<3> d;
  bits<3> a;
  bits<8> b;
  bits<32> Inst = 0;
  let Inst{31-24} = op;
  let Inst{18-16} = d;
  let Inst{10-8} = a;
  let Inst{7-0} = b;
  let Namespace = "Toy";
  let Size = 4;
  let OutOperandList = outs;
  let InOperandList = ins;
  let Pattern = pattern;
}
class Three<bits<8> op, SDPatternOperator node>
  : Word<op, (outs GPR:$d), (ins GPR:$a, GPR:$b), [(set GPR:$d, (node GPR:$a, GPR:$b))]>;
class Short<bits<8> op, SDPatternOperator node, Operand kind>
  : Word<op, (outs GPR:$d), (ins GPR:$a, kind:$b), [(set GPR:$d, (node GPR:$a, kind:$b))]>;

let Defs = [CARRY] in def ADD : Three<1, add>;
def SUB : Three<2, sub>;
def NAND : Three<3, nand>;
def MIX : Three<4, toy_mix>;
def XOR : Three<5, xor>;
let Predicates = [HasMul], Constraints = "$d = $a" in def MUL : Three<6, mul>;
def ADDI : Short<7, add, simm8>;
def ORI : Short<8, or, scaled>;
def SHLI : Short<9, shl, simm8>;
def UNUSED : Three<10, null_frag>;
let mayLoad = 1 in {
  def LDW : Word<11, (outs GPR:$d), (ins GPR:$a, simm8:$b), []>;
  def LDB : Word<12, (outs GPR:$d), (ins GPR:$a, simm8:$b), []>;
}
def CLZ : Word<13, (outs GPR:$d), (ins GPR:$a), []> { let b = 0; }

def : Pat<(xor GPR:$x, GPR:$y), (XOR $y, $x)>;
def : Pat<(not GPR:$x), (NAND $x, $x)>, Requires<[WantsSize]>;
def : Pat<(and GPR:$x, GPR:$y), (NAND (NAND $x, $y), (NAND $x, $y))>;
let AddedComplexity = 9 in def : Pat<(shl GPR:$x, (i32 1)), (ADD $x, $x)>, Requires<[HasEither]>;
def : Pat<(shl (shl GPR:$x, (i32 1)), (i32 1)), (SHLI $x, 2)>;
def : Pat<(add (xor GPR:$x, -1), negative:$c), (SUB (NAND $x, $x), (ADDI (XOR $x, $x), negative:$c))>;
def : Pat<(mul GPR:$x, (i32 3)), (ADD $x, (SHLI $x, 2))>;
def : Pat<(v2i32 (build_vector GPR:$x, GPR:$y)), (REG_SEQUENCE Pair, $x, lo, $y, hi)>;
def : Pat<(i32 (extractelt (v2i32 Pair:$v), (i32 1))), (EXTRACT_SUBREG $v, hi)>;
def : Pat<(v2i32 (insertelt Pair:$v, GPR:$x, (i32 0))), (INSERT_SUBREG $v, $x, lo)>;
def : Pat<(i32 (int_ctpop GPR:$x)), (COPY_TO_REGCLASS (CLZ $x), GPR)>;
def : Pat<(i32 (ctlz_zero_undef GPR:$x)), (CLZ $x)>;
def : Pat<(i32 (extloadi8 GPR:$p)), (LDB $p, 0)>;
def : Pat<(i32 (sextloadi8 GPR:$p)), (LDB $p, 0)>;
def : Pat<(i32 (atomic_load_32 GPR:$p)), (LDW $p, 0)>;
def : Pat<(i32 (load (Address GPR:$base, simm8:$offset))), (LDW $base, $offset)>;
def : Pat<(sdiv GPR:$x, magic:$c), (MIX $x, $x)>;

foreach n = [2, 3] in def Level#n : SubtargetFeature<"level"#n, "Level", !cast<string>(n), "A level">;
def HasLevel2 : Predicate<"Subtarget->getLevel() >= 2">;
def CurrentLevel : SDNodeXForm<imm, [{ return getI32Imm(Subtarget->getLevel(), SDLoc(N)); }]>;
def toy_stamp : SDNode<"ToyISD::STAMP", SDTIntUnaryOp>;
let Predicates = [HasLevel2] in def : Pat<(toy_stamp GPR:$x), (ADDI $x, (CurrentLevel (i32 0)))>;

def ToyInstructions : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstructions; }
