//! The machine that this process runs on.

use isel_codegen::__private::Stub;
use isel_codegen::{Module, for_machine_code};
use isel_core::__private::Features;
use isel_core::{Error, ErrorKind, Subtarget, Target};

pub struct Host {
    pub subtarget: Subtarget,
    pub stub: Stub,
    /// Those that need hardware which it lacks.
    lacking: Features,
}

impl Host {
    /// `features` says of each whether the machine has it.
    #[allow(dead_code, reason = "some systems have no JIT")]
    pub fn new(
        target: &'static Target,
        features: &[(&str, bool)],
        stub: Stub,
    ) -> Result<Host, Error> {
        let (mut subtarget, mut lacking) =
            (for_machine_code(Subtarget::new(target)), Features::NONE);
        for &(name, _) in features.iter().filter(|own| own.1) {
            subtarget.set_feature(name, true)?;
        }
        for (index, name) in target.features().enumerate() {
            if features.contains(&(name, false)) {
                subtarget.set_feature(name, false)?;
                lacking |= Features::only(index);
            }
        }
        Ok(Host { subtarget, stub, lacking })
    }

    /// Refuses a module with code that this machine cannot run.
    pub fn check(&self, module: &Module) -> Result<(), Error> {
        let (target, other) = (self.subtarget.target(), module.subtarget().target());
        if !std::ptr::eq(target, other) {
            let message = format!(
                "the module is for {}, and this machine is {}",
                other.name(),
                target.name()
            );
            return Err(Error::new(ErrorKind::Misuse, message));
        }
        for (symbol, code) in module.functions() {
            let lacking = code.subtarget().feature_set() & self.lacking;
            if !lacking.is_empty() {
                let (name, features) =
                    (module.name(symbol), Vec::from_iter(lacking.pick(target.features())));
                let message =
                    format!("`{name}` needs what this machine lacks: {}", features.join(", "));
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        }
        Ok(())
    }
}
