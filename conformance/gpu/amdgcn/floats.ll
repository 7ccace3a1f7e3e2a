; Float arithmetic and conversions at each width.
target triple = "amdgcn-amd-amdhsa"

define float @single(float %a, float %b, i64 %n) {
  %quotient = fdiv float %a, %b
  %root = call float @llvm.sqrt.f32(float %quotient)
  %number = sitofp i64 %n to float
  %size = call float @llvm.fabs.f32(float %number)
  %least = call float @llvm.minnum.f32(float %root, float %size)
  %sine = call float @llvm.sin.f32(float %least)
  %cosine = call float @llvm.cos.f32(float %sine)
  %power = call float @llvm.exp2.f32(float %cosine)
  %near = call float @llvm.round.f32(float %power)
  ret float %near
}

define i64 @double(double %a, double %b, i64 %n) {
  %quotient = fdiv double %a, %b
  %root = call double @llvm.sqrt.f64(double %quotient)
  %number = uitofp i64 %n to double
  %less = fcmp ult double %root, %number
  %negative = fneg double %root
  %chosen = select i1 %less, double %negative, double %number
  %parts = call { double, i32 } @llvm.frexp.f64.i32(double %chosen)
  %mantissa = extractvalue { double, i32 } %parts, 0
  %exponent = extractvalue { double, i32 } %parts, 1
  %scaled = call double @llvm.ldexp.f64.i32(double %mantissa, i32 %exponent)
  %even = call double @llvm.rint.f64(double %scaled)
  %up = call double @llvm.ceil.f64(double %even)
  %whole = fptosi double %up to i64
  ret i64 %whole
}

define half @half(half %a, half %b) {
  %difference = fsub half %a, %b
  %product = fmul half %difference, %b
  ret half %product
}

declare float @llvm.sqrt.f32(float)
declare float @llvm.fabs.f32(float)
declare float @llvm.minnum.f32(float, float)
declare float @llvm.sin.f32(float)
declare float @llvm.cos.f32(float)
declare float @llvm.exp2.f32(float)
declare float @llvm.round.f32(float)
declare double @llvm.sqrt.f64(double)
declare double @llvm.rint.f64(double)
declare double @llvm.ceil.f64(double)
declare { double, i32 } @llvm.frexp.f64.i32(double)
declare double @llvm.ldexp.f64.i32(double, i32)
