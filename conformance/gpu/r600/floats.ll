; The float operations that every generation has. Each result feeds the next, so that none is dead.
target triple = "r600-unknown-unknown"

define float @arithmetic(float %a, float %b, float %c) {
  %sum = fadd float %a, %b
  %product = fmul float %sum, %c
  %quotient = fdiv float %product, %b
  %both = call float @llvm.fmuladd.f32(float %quotient, float 3.0, float %c)
  %negated = fneg float %both
  %least = call float @llvm.minnum.f32(float %negated, float %a)
  %magnitude = call float @llvm.fabs.f32(float %least)
  %most = call float @llvm.maxnum.f32(float %magnitude, float %b)
  ret float %most
}

define float @rounding(float %a, float %b) {
  %down = call float @llvm.floor.f32(float %a)
  %fraction = fsub float %a, %down
  %scaled = fmul float %fraction, %b
  %up = call float @llvm.ceil.f32(float %scaled)
  %1 = fmul float %up, %b
  %whole = call float @llvm.trunc.f32(float %1)
  %2 = fmul float %whole, %b
  %even = call float @llvm.rint.f32(float %2)
  %3 = fmul float %even, %b
  %r = call float @llvm.floor.f32(float %3)
  ret float %r
}

define float @conversions(float %a) {
  %signed = fptosi float %a to i32
  %1 = uitofp i32 %signed to float
  %unsigned = fptoui float %1 to i32
  %2 = sitofp i32 %unsigned to float
  ret float %2
}

define float @functions(float %a, float %b) {
  %1 = call float @llvm.pow.f32(float %a, float %b)
  %2 = call float @llvm.sqrt.f32(float %1)
  %3 = call float @llvm.r600.recipsqrt.clamped.f32(float %2)
  %4 = call float @llvm.sin.f32(float %3)
  %5 = call float @llvm.cos.f32(float %4)
  ret float %5
}

define float @compares(float %a, float %b, float %c) {
  %oeq = fcmp oeq float %a, %b
  %1 = select i1 %oeq, float 1.0, float 0.0
  %une = fcmp une float %1, %b
  %2 = uitofp i1 %une to float
  %ogt = fcmp ogt float %2, %b
  %3 = select i1 %ogt, float 1.0, float 0.0
  %oge = fcmp oge float %3, %b
  %4 = select i1 %oge, float 1.0, float 0.0
  %less = fcmp olt float %4, %a
  %5 = select i1 %less, float %4, float %a
  %more = fcmp oge float %5, %b
  %6 = select i1 %more, float %5, float %b
  %zero = fcmp oeq float %6, 0.0
  %7 = select i1 %zero, float %a, float %c
  %positive = fcmp ogt float %7, 0.0
  %8 = select i1 %positive, float %a, float %c
  %not_negative = fcmp oge float %8, 0.0
  %9 = select i1 %not_negative, float %b, float %c
  %ord = fcmp ord float %9, %b
  %10 = select i1 %ord, float %a, float %c
  %uno = fcmp uno float %10, %b
  %11 = select i1 %uno, float %a, float %c
  %ult = fcmp ult float %11, %b
  %12 = select i1 %ult, float %a, float %c
  %ugt = fcmp ugt float %12, %b
  %13 = select i1 %ugt, float %a, float %c
  %olt = fcmp olt float %13, %b
  %14 = select i1 %olt, float %a, float %c
  ret float %14
}
