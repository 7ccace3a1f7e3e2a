//! The flags of a module: the nodes that `!llvm.module.flags` lists.

use super::{FunctionFlags, Lexer, NodeTable};
use crate::error::{Fault, Offset, Result, shown};
use crate::known::{is_left_to_llc, judge, judge_honoured};
use isel_core::__private::{Features, Topic};
use isel_core::Target;

#[derive(Default)]
pub struct ModuleFlags {
    pub is_pic: bool,
    pub is_pie: bool,
    /// There are flags. A compiler that writes any also says if its code is position-independent.
    pub are_stated: bool,
    /// The stack guard is the usual variable, whatever the target.
    pub has_global_stack_guard: bool,
    /// The flag that puts the stack guard elsewhere.
    pub other_stack_guard: Option<String>,
    /// What holds for each function as if it had the attribute.
    pub of_functions: FunctionFlags,
    /// The features that they turn on.
    pub features: Features,
    pub probe_size: Option<u32>,
    pub dwarf_version: Option<u16>,
    /// A flag that asks for debug information in a form that only `llc` writes.
    pub other_debug_form: Option<String>,
    /// One on which only `llc` acts.
    pub left_to_llc: Option<(Offset, String)>,
}

impl ModuleFlags {
    /// `lists` are where the flags are listed.
    pub fn read(
        text: &[u8],
        lists: &[Offset],
        nodes: &NodeTable,
        target: &Target,
        is_retargeted: bool,
    ) -> Result<ModuleFlags> {
        let mut flags = ModuleFlags::default();
        for &list in lists {
            let mut list = Lexer::new(text, list);
            list.expect(b'!')?;
            list.expect(b'{')?;
            while !list.eat(b'}') {
                let (at, number) = (list.at(), list.number::<u32>(1)?);
                let node = nodes.get(number).map(|node| Lexer::new(text, node));
                let Some((node, (key, value))) =
                    node.and_then(|node| Some((node.at(), flag(node)?)))
                else {
                    return Err(Fault::new(at, format!("`!{number}` is not a module flag")));
                };
                // What only the IR's own target knows goes with that target's CPUs and features.
                let judge = if flags.honour(&key, &value) || is_retargeted {
                    judge_honoured
                } else {
                    judge
                };
                flags.features |=
                    judge(target, Topic::Flags, &key, &value).map_err(|objection| {
                        let value =
                            if value.is_empty() { String::new() } else { format!(" = {value}") };
                        objection.fault(
                            node,
                            format_args!("the module flag `{key}`{value}"),
                            target,
                        )
                    })?;
                if is_left_to_llc(target, Topic::Flags, &key, &value) {
                    flags.left_to_llc.get_or_insert((node, key));
                }
                flags.are_stated = true;
                list.eat(b',');
            }
        }
        Ok(flags)
    }

    /// Says whether the reader knows the flag by itself.
    fn honour(&mut self, key: &str, value: &str) -> bool {
        let is_on = value != "0";
        match key {
            "PIC Level" => self.is_pic |= is_on,
            "PIE Level" => self.is_pie |= is_on,
            "stack-protector-guard" if value == "global" => self.has_global_stack_guard = true,
            _ if key.starts_with("stack-protector-guard") => {
                self.other_stack_guard.get_or_insert_with(|| key.to_owned());
            }
            "branch-target-enforcement" => {
                self.of_functions.set(FunctionFlags::BRANCH_TARGETS, is_on)
            }
            "probe-stack" => self.of_functions |= FunctionFlags::PROBES_STACK,
            "Dwarf Version" => self.dwarf_version = value.parse().ok(),
            "DWARF64" | "CodeView" if is_on => self.other_debug_form = Some(key.to_owned()),
            "stack-probe-size" => self.probe_size = value.parse().ok(),
            // As with llc, only a target that says so goes without its procedure linkage table.
            "RtLibUseGOT" => {}
            _ => return false,
        }
        true
    }
}

/// The key and the value of `!{i32 behaviour, !"key", value}`. A value that is a node is empty.
fn flag(mut node: Lexer) -> Option<(String, String)> {
    let text = |node: &mut Lexer| node.eat(b'!').then(|| node.string().ok().map(shown))?;
    (node.eat(b'!') && node.eat(b'{') && node.eat_word("i32")).then_some(())?;
    node.number::<u32>(0).ok().filter(|_| node.eat(b','))?;
    let key = text(&mut node).filter(|_| node.eat(b','))?;
    if node.peek() == b'!' {
        return Some((key, text(&mut node).unwrap_or_default()));
    }
    node.word();
    Some((key, shown(node.literal()).replace("false", "0")))
}
