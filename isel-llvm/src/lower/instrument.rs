//! The calls that profilers ask for, at a function's start and before its returns.

use super::Lowering;
use crate::error::{Fault, Result, shown};
use crate::read::{FunctionFlags, Lexer, each_attribute, unescape};

/// Those that get the function's address, and where it returns to.
const WITH_ADDRESSES: [&[u8]; 2] = [b"__cyg_profile_func_enter", b"__cyg_profile_func_exit"];
/// These ignore that they get the return address, unless the machine's `_mcount` needs it.
const COUNTERS: [&[u8]; 5] =
    [b"mcount", b".mcount", b"_mcount", b"__mcount", b"__cyg_profile_func_enter_bare"];

impl Lowering<'_, '_> {
    /// `attribute` is how the attributes start that name the callees.
    #[inline]
    pub(super) fn instrument(&mut self, attribute: &str) -> Result<()> {
        match self.prototype.attributes.flags.contains(FunctionFlags::INSTRUMENTED) {
            true => self.call_instruments(attribute),
            false => Ok(()),
        }
    }

    #[cold]
    fn call_instruments(&mut self, attribute: &str) -> Result<()> {
        let (module, symbol, mut names) =
            (self.module, self.definition.symbol as usize, Vec::new());
        let lexer = Lexer::new(module.text, module.details[symbol].attributes);
        each_attribute(lexer, module.text, &module.contents.groups, &mut |key, value| {
            names.extend(
                (key.starts_with(attribute.as_bytes()) && !value.is_empty())
                    .then(|| unescape(value)),
            );
            Ok(())
        })?;
        for name in &names {
            let name = name.strip_prefix(b"\x01").unwrap_or(name);
            let own = self.builder.global(module.contents.symbols[symbol].global);
            let both = [own, self.return_address(0)?];
            let arguments = match () {
                _ if WITH_ADDRESSES.contains(&name) => &both[..],
                _ if COUNTERS.contains(&name) => &both[1..],
                _ => {
                    return Err(Fault::unsupported(
                        self.at,
                        format_args!("the instrument `{}`", shown(name)),
                    ));
                }
            };
            self.library_call(&shown(name), arguments, &[]);
        }
        Ok(())
    }
}
