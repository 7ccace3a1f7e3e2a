//! Globals in other address spaces, and casts between address spaces.

use super::Lowering;
use crate::error::{Fault, Result};
use crate::types::Ty;
use isel_core::{Signature, Type, Value};

impl Lowering<'_, '_> {
    /// This thread's copy of a variable whose symbol is only a record of it.
    #[cold]
    pub(super) fn emulated_address(&mut self, id: u32) -> Value {
        let symbol = &self.module.contents.symbols[id as usize];
        let (record, pointer) = (self.builder.global(symbol.global), self.builder.pointer_type());
        let (finder, arguments) = match symbol.is_defined(&self.module.details[id as usize]) {
            true => ("__emutls_get_address", &[record][..]),
            false => ("dlsym", &[self.builder.int(pointer, 0), record][..]),
        };
        let signature = Signature::new(&[pointer; 2][..arguments.len()], &[pointer]);
        let finder = self.builder.library_function(finder);
        self.builder.call(&signature, finder, arguments).first().copied().unwrap_or(record)
    }

    #[cold]
    pub(super) fn global_in_space(&mut self, id: u32, ty: Type) -> Result<Value> {
        let (target, symbol) = (self.module.target(), &self.module.contents.symbols[id as usize]);
        let space = target.device().space(symbol.space);
        match symbol.address {
            Some(address) if space.is_local => Ok(self.builder.int(ty, address as i64)),
            // Preparation leaves a variable out only if no kernel reaches its use. LLVM traps too.
            None if space.is_local
                && target.device().plans_launch
                && self.module.contents.has_placed_variables
                && !self.prototype.convention.ends_with(b"_kernel") =>
            {
                self.builder.trap();
                // Unlike an undefined address, this keeps the divergence of an index.
                Ok(self.builder.int(ty, 0))
            }
            None if space.is_local => {
                let problem = format!(
                    "`@{}` has no address in local memory, and can get one if it has a fixed size \
                     and no initializer",
                    symbol.name
                );
                Err(self.fault(target.unprepared(&problem)))
            }
            _ if space.variables.is_some() && ty == self.builder.pointer_type() => {
                Ok(self.builder.global(symbol.global))
            }
            _ => {
                let what = format!("a global in address space {}", symbol.space);
                Err(Fault::unsupported(self.at, what))
            }
        }
    }

    /// A target has the casts for which it declares an intrinsic such as `addrspacecast.p0.p3`.
    #[cold]
    pub(super) fn space_cast(&mut self, pointer: Value, from: Ty, to: Ty) -> Result<Value> {
        let result = self.scalar_type(to)?;
        if let (Some(from), Some(to)) = (self.types.lane(from).space(), self.types.lane(to).space())
            && let Some(op) =
                self.module.target().intrinsic(&format!("addrspacecast.p{to}.p{from}"))
            && result.is_vector() == pointer.ty().is_vector()
            && result.lanes() == pointer.ty().lanes()
            && let Some(&[cast]) = self
                .each_lane(&[pointer], &[result], |this, own, _| {
                    Some(this.builder.target_op(op, own).into())
                })
                .as_deref()
        {
            return Ok(cast);
        }
        let (from, to) = (self.types.spell(from), self.types.spell(to));
        Err(Fault::unsupported(self.at, format!("`addrspacecast` from `{from}` to `{to}`")))
    }
}
