//! What the attributes of a function or a variable ask of the back half.

use super::refusal;
use crate::Module;
use crate::error::{Offset, Result, shown};
use crate::known::is_left_to_llc;
use crate::read::{FunctionAttributes, FunctionFlags, Lexer, each_attribute};
use isel_codegen::{FramePointer, FunctionOptions};
use isel_core::__private::{Tables, Topic};

#[derive(Clone, Default)]
pub struct Wishes {
    pub options: FunctionOptions,
    /// A larger frame deserves a warning.
    pub frame_limit: Option<u64>,
}

/// Calls `visit` with each key and value from `at` on, unless only `llc` acts on one.
pub fn read<'m>(
    module: &'m Module,
    at: Offset,
    blamed: Offset,
    mut visit: impl FnMut(&str, &'m [u8]),
) -> Result<()> {
    each_attribute(
        Lexer::new(module.text, at),
        module.text,
        &module.contents.groups,
        &mut |key, value| {
            let key = String::from_utf8_lossy(key);
            if is_left_to_llc(
                module.target(),
                Topic::Attributes,
                &key,
                &String::from_utf8_lossy(value),
            ) || (key == "probe-stack" && value != b"inline-asm")
            {
                return Err(refusal(
                    blamed,
                    format_args!("the attribute `{}`", shown(key.as_bytes())),
                ));
            }
            visit(&key, value);
            Ok(())
        },
    )
}

impl Wishes {
    pub fn of(
        module: &Module,
        at: Offset,
        blamed: Offset,
        attributes: &FunctionAttributes,
    ) -> Result<Wishes> {
        if let Some(feature) = module.machine.feature_left_to_llc(attributes) {
            return Err(refusal(blamed, format_args!("the feature `{feature}`")));
        }
        let mut wishes = Wishes::default();
        let options = &mut wishes.options;
        options.unwinds = !attributes.flags.contains(FunctionFlags::NO_UNWIND);
        options.has_landing_pad = !attributes.flags.contains(FunctionFlags::UNTRACKED);
        options.is_small = attributes.flags.contains(FunctionFlags::COLD);
        (options.verify, options.listing) = (module.options.verify, module.options.listing);
        read(module, at, blamed, |key, value| {
            let number = || Lexer::new(value, 0).eat_digits(0);
            match (key, value) {
                (_, b"false") => {}
                ("frame-pointer", b"all") | ("no-frame-pointer-elim", _) => {
                    options.frame_pointer = FramePointer::Always
                }
                ("frame-pointer", b"non-leaf" | b"non-leaf-no-reserve")
                | ("no-frame-pointer-elim-non-leaf", _) => {
                    options.frame_pointer = FramePointer::IfCalling
                }
                ("frame-pointer", b"reserved") => options.frame_pointer = FramePointer::Reserved,
                ("alignstack", _) => {
                    options.realign =
                        options.realign.max(number().and_then(|bytes| {
                            u32::try_from(bytes.checked_next_power_of_two()?).ok()
                        }))
                }
                ("stackrealign", _) => {
                    options.realign =
                        options.realign.max(Some(Tables::of(module.target()).stack_align))
                }
                ("optnone", _) => options.keeps_order = true,
                ("uwtable", _) => options.unwinds = true,
                ("optsize" | "minsize", _) => options.is_small = true,
                ("warn-stack-size", _) => wishes.frame_limit = number(),
                _ => {}
            }
        })?;
        wishes.options.probe = module.machine.probed_page(attributes);
        Ok(wishes)
    }
}
